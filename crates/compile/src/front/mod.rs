//! Turns the checked tree into set IR, by running it on symbols once for each player.
//!
//! Definitions are inlined, short loops unrolled and constants folded on the way. A method that
//! gives `None` has left the flow: no path goes on from it.

mod batches;
mod calls;
mod census;
mod choices;
mod codes;
mod control;
mod counters;
mod draw;
mod effects;
mod endings;
mod entries;
mod expr;
mod few_choices;
mod flatten;
mod full_board;
mod geometry;
mod inside_out;
mod keys;
mod legal;
mod line_words;
mod lone_piece;
mod loops;
mod numbers;
mod pieces;
mod playout;
mod pool;
mod state;
mod stmt;
mod summary;
mod tabled;
mod tracking;

use std::collections::BTreeSet;
use std::ops::Range;

use plyground_core::Player;
use plyground_lang::Span;
use plyground_lang::tree::{DefId, Rules};
use rustc_hash::FxHashMap;

use crate::flow::{Flow, Function, FunctionId, Site, Value};
use crate::layout::{FormId, Layout};
use crate::sets::{Graph, Id, Sort};
use control::{Label, LabelId};
use effects::Ends;
use summary::Summaries;
use tracking::{Survey, Tracker};

pub use codes::Coding;
pub use entries::Entry;
pub use playout::report;

/// The values that make up one value of the language.
type Values = Vec<Value>;

/// Where `again` lies in the environment.
const AGAIN: usize = 0;
/// Where the pointer to the state that holds the per-cell variables lies.
const MEMORY: usize = 1;
/// Where the fields begin.
const FIELDS: usize = 2;
/// A local that has no value here.
const UNSET: Value = Value(u32::MAX);

/// A function that other functions call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subroutine {
    Def(DefId, Player),
    /// Counts the legal whole moves that go on with a form.
    Moves(FormId, Player),
}

/// A function in set IR.
pub struct Built {
    pub function: Function,
    pub results: Vec<Sort>,
    pub recursive: bool,
}

/// The body of the rules that is being run.
#[derive(Clone, Default)]
struct Scope {
    /// Where each local lies in the environment.
    locals: Vec<Range<usize>>,
    on_return: Option<LabelId>,
    on_break: Option<LabelId>,
}

pub struct Front<'r> {
    rules: &'r Rules,
    summaries: Summaries<'r>,
    pub layout: Layout,
    pub graph: Graph,
    pub codings: Vec<Coding>,
    /// Each fault that the code can raise.
    pub sites: Vec<(Span, String)>,
    site_ids: FxHashMap<(Span, String), Site>,
    /// Bounds on the payoffs met so far.
    pub payoffs: (i64, i64),
    /// The subroutines that have an id, and those of them still to build.
    subroutines: FxHashMap<Subroutine, FunctionId>,
    unbuilt: Vec<(Subroutine, FunctionId)>,
    /// The tables of calls by their constant arguments, where they can have any.
    def_tables: FxHashMap<(DefId, Player, Values), Option<Vec<Id>>>,
    /// Whether an argument of a definition is worth a version for one piece.
    lone_pieces: FxHashMap<(DefId, usize), bool>,
    /// How many functions have an id.
    pub functions: usize,
    /// How much has been built, trials included, and how much may be.
    work: usize,
    most_work: usize,
    /// The part of the rules that was being built when the work ran out.
    pub exhausted: Option<Span>,

    flow: Flow,
    work_before: usize,
    /// `again`, the memory and the fields, and then the locals and registers in scope.
    env: Vec<Value>,
    /// What each of those may hold.
    sorts: Vec<Sort>,
    labels: Vec<Label>,
    me: Player,
    scope: Scope,
    ends: Ends,
    /// Only while a playout is being built.
    survey: Option<Survey>,
    trackers: Vec<Tracker>,
    /// The tests that are true wherever this place is reached.
    assumed: Vec<Value>,
    /// Occupied cells that are taken to be the whole board, in a trial.
    full: Option<Value>,
    /// How many loops enclose this place; a subroutine counts as one.
    depth: usize,
    /// The most turns that the loops around this place can take, since a census began.
    repeats: usize,
    /// How many copies of this place unrolling makes.
    copies: usize,
    /// Unrolled turns and inlined calls that the budget hasn't been charged for.
    owed: u32,
}

impl<'r> Front<'r> {
    pub fn new(rules: &'r Rules, most_work: usize) -> Front<'r> {
        let summaries = Summaries::new(rules);
        let continued = summaries.effects.iter().flat_map(|effect| &effect.continues);
        let continued: BTreeSet<_> = continued.chain(&summaries.asked_steps).collect();
        let layout = Layout::new(rules, &continued.into_iter().copied().collect::<Vec<_>>());
        let mut front = Front {
            graph: Graph::new(layout.grid.clone()),
            rules,
            summaries,
            layout,
            codings: Vec::new(),
            sites: Vec::new(),
            site_ids: FxHashMap::default(),
            payoffs: (0, 0),
            subroutines: FxHashMap::default(),
            unbuilt: Vec::new(),
            def_tables: FxHashMap::default(),
            lone_pieces: FxHashMap::default(),
            functions: 0,
            work: 0,
            most_work,
            exhausted: None,
            flow: Flow::new("", Vec::new()),
            work_before: 0,
            env: Vec::new(),
            sorts: Vec::new(),
            labels: Vec::new(),
            me: Player::First,
            scope: Scope::default(),
            ends: Ends::default(),
            survey: None,
            trackers: Vec::new(),
            assumed: Vec::new(),
            full: None,
            depth: 0,
            repeats: 1,
            copies: 1,
            owed: 0,
        };
        front.codings = (0..front.layout.forms.len()).map(|form| front.coding(form)).collect();
        front
    }

    /// Allows this much more work, and forgets that it ran out.
    pub fn allow(&mut self, work: usize) {
        (self.most_work, self.exhausted) = (self.work + self.graph.size() + work, None);
    }

    /// Starts a function, and gives its parameters. The state is yet to be set.
    fn begin(&mut self, name: &str, params: &[Sort]) -> Values {
        let params: Values = params.iter().map(|&sort| self.graph.given(sort)).collect();
        self.flow = Flow::new(name, params.clone());
        self.sorts = vec![Sort::BOOL, Sort::ANY];
        self.sorts.extend(self.layout.fields.iter().map(|field| field.sort));
        self.env = vec![UNSET; self.sorts.len()];
        self.labels.clear();
        (self.scope, self.ends, self.survey, self.trackers) = Default::default();
        (self.depth, self.copies, self.owed, self.work_before) = (0, 1, 0, self.work);
        params
    }

    fn end(&mut self, results: Vec<Sort>, recursive: bool) -> Built {
        Built { function: std::mem::take(&mut self.flow.function), results, recursive }
    }

    /// Counts work, and leaves the flow once there has been too much.
    fn labour(&mut self, amount: usize, span: Span) -> Option<()> {
        self.work += amount;
        if self.work + self.graph.size() > self.most_work {
            self.exhausted.get_or_insert(span);
            self.flow.current = None;
        }
        self.flow.current.map(drop)
    }

    fn site(&mut self, span: Span, message: impl Into<String>) -> Site {
        *self.site_ids.entry((span, message.into())).or_insert_with_key(|site| {
            self.sites.push(site.clone());
            self.sites.len() as Site - 1
        })
    }

    /// Builds something as a player.
    fn playing<T>(&mut self, me: Player, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.me, me);
        let result = build(self);
        self.me = outer;
        result
    }
}
