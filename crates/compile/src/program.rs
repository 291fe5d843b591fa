//! Runs the stages of the compiler, from the checked tree to the word IR.

use std::ops::RangeInclusive;

use plyground_lang::Span;
use plyground_lang::tree::Rules;

use crate::flow::{FunctionId, Inst};
use crate::front::{Built, Coding, Entry, Front};
use crate::layout::Layout;
use crate::lower::{Tables, lower};
use crate::prune::prune;
use crate::words::{Program, Routine};

/// The most operations that rules may compile to.
pub const MOST_OPERATIONS: usize = 1_000_000;
/// The most operations for each entry that only makes things faster.
const MOST_FOR_SHORTCUT: usize = 60_000;
/// The work on the tree that may go into one operation, with trials and folded constants.
const WORK_PER_OPERATION: usize = 12;

/// Rules in word IR, with what it takes to read their states, actions and faults.
pub struct Compiled {
    pub program: Program,
    /// By [`Entry`].
    pub entries: [Option<FunctionId>; Entry::COUNT],
    pub layout: Layout,
    pub codings: Vec<Coding>,
    pub sites: Vec<(Span, String)>,
    pub payoffs: RangeInclusive<i64>,
}

/// The rules are too large; this part was being built when that showed.
pub struct TooLarge(pub Span);

/// Compiles the `needed` entries, and those `shortcuts` that stay small.
pub fn compile(rules: &Rules, needed: &[Entry], shortcuts: &[Entry]) -> Result<Compiled, TooLarge> {
    let mut stages = Stages {
        front: Front::new(rules, MOST_OPERATIONS * WORK_PER_OPERATION),
        tables: Tables::default(),
        routines: Vec::new(),
        room: MOST_OPERATIONS,
        start: rules.rules.first().map_or(Span::default(), |rule| rule.body.span),
    };
    let mut entries = [None; _];
    for &entry in needed {
        entries[entry as usize] = stages.entry(entry)?;
    }
    for &entry in shortcuts {
        stages.room = MOST_FOR_SHORTCUT;
        stages.front.allow(MOST_FOR_SHORTCUT * WORK_PER_OPERATION);
        // A failure leaves subroutines half built, so no later shortcut can be trusted.
        let Ok(id) = stages.entry(entry) else { break };
        entries[entry as usize] = id;
    }
    let Stages { front, tables, mut routines, .. } = stages;
    drop_idle_refills(&mut routines);
    Ok(Compiled {
        program: Program { routines, tables: tables.words },
        entries,
        layout: front.layout,
        codings: front.codings,
        sites: front.sites,
        payoffs: front.payoffs.0..=front.payoffs.1,
    })
}

struct Stages<'r> {
    front: Front<'r>,
    tables: Tables,
    routines: Vec<Routine>,
    /// How many more operations there may be.
    room: usize,
    start: Span,
}

impl Stages<'_> {
    /// Compiles an entry and all that it calls.
    fn entry(&mut self, entry: Entry) -> Result<Option<FunctionId>, TooLarge> {
        let Some(built) = self.front.entry(entry) else { return Ok(None) };
        let id = self.front.functions;
        self.front.functions += 1;
        self.lower(id, built)?;
        while let Some((id, built)) = self.front.next_subroutine() {
            self.lower(id, built)?;
        }
        Ok(Some(id))
    }

    fn lower(&mut self, id: FunctionId, mut built: Built) -> Result<(), TooLarge> {
        if let Some(span) = self.front.exhausted {
            return Err(TooLarge(span));
        }
        let graph = &mut self.front.graph;
        prune(&mut built.function, |value| graph.node(value).operands());
        // Lowering makes operations that turn out to be dead, hence the slack.
        let routine = lower(
            graph,
            &mut self.tables,
            &built.function,
            &built.results,
            self.room + self.room / 2,
        );
        let routine = routine.ok_or(TooLarge(self.start))?;
        self.room = self.room.checked_sub(routine.size()).ok_or(TooLarge(self.start))?;
        self.routines.resize_with(self.front.functions, Routine::default);
        self.routines[id] = Routine { recursive: built.recursive, ..routine };
        Ok(())
    }
}

/// A routine that never takes from the budget needn't refill it.
fn drop_idle_refills(routines: &mut [Routine]) {
    for blocks in routines.iter_mut().map(|routine| &mut routine.function.blocks) {
        let spends = |inst: &Inst| matches!(inst, Inst::Charge(..) | Inst::Call { .. });
        if !blocks.iter().flat_map(|block| &block.insts).any(spends) {
            blocks.iter_mut().for_each(|block| block.insts.retain(|inst| *inst != Inst::Refill));
        }
    }
}
