//! Compiled rules as a [`Game`].

mod calls;
mod playouts;
mod text;
mod view;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use plyground_core::{
    Buffers, Checked, Context, Description, Fault, Game, Info, Payoff, Played, Player, Rng, Tally,
    View, ViewError, hash_of, limits, play_random_by_list,
};
use plyground_lang::Problems;
use plyground_lang::tree::Rules;

use crate::front::Entry;
use crate::layout::{ENDED, FORM_SHIFT, MOVER, PAYOFF_SHIFT, PHASE_MASK, PHASE_SHIFT};
use crate::program::{Compiled, MOST_OPERATIONS, TooLarge, compile};
use crate::run::{Features, Machine, Native};

/// The entries that are called too seldom to be worth machine code.
const COLD: [Entry; 3] = [Entry::Setup, Entry::Describe, Entry::Text];
const HOT: [Entry; 9] = [
    Entry::Play,
    Entry::Actions,
    Entry::Outcome,
    Entry::Stuck,
    Entry::Estimate,
    Entry::Priority,
    Entry::Noisy,
    Entry::RepetitionKey,
    Entry::BoardKey,
];
/// The entries for which the trait's slower defaults can stand in.
const SHORTCUTS: [Entry; 3] = [Entry::Playouts, Entry::Count, Entry::PlayRandom];
/// The most values of [`Game::action_index`].
const MOST_INDEXES: usize = 1 << 21;

/// What runs the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Machine code for this processor; the interpreter where there can be none.
    #[default]
    Native,
    /// Machine code without optional instructions, such as those of BMI2 and AVX2.
    Baseline,
    /// A portable interpreter, which makes no machine code.
    Interpreter,
}

/// Why checked rules can't be played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum CompileError {
    /// They are past a limit.
    Problems(Problems),
    /// Their `setup` fails.
    Fault(Fault),
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CompileError::Problems(problems) => problems.fmt(f),
            CompileError::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for CompileError {}

/// A position of a [`RuleGame`]. Giving it to any other game is a bug, and panics.
#[derive(Debug, PartialEq, Eq)]
pub struct RuleState {
    game: u64,
    words: Box<[u64]>,
}

impl Clone for RuleState {
    fn clone(&self) -> RuleState {
        RuleState { game: self.game, words: self.words.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &RuleState) {
        self.game = source.game;
        self.words.clone_from(&source.words);
    }
}

impl std::hash::Hash for RuleState {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.words.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl RuleState {
    /// One more than the form that the move in hand goes on with, or 0 between moves.
    #[inline]
    fn phase(&self) -> usize {
        (self.words[0] >> PHASE_SHIFT & PHASE_MASK) as usize
    }

    #[inline]
    fn ended(&self) -> Option<Payoff> {
        (self.words[0] & ENDED != 0).then(|| self.words[0] as i64 >> PAYOFF_SHIFT)
    }
}

/// A step of a move in a [`RuleGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct RuleAction(u64);

impl RuleAction {
    #[inline]
    fn form(self) -> usize {
        (self.0 >> FORM_SHIFT) as usize
    }
}

/// A game from a rule file.
pub struct RuleGame {
    rules: Rules,
    code: Code,
    logging: playouts::Logging,
    /// Tells this game's states from those of others.
    id: u64,
    start: RuleState,
    /// The first index of each form's actions and then their count, unless there are too many.
    indexes: Option<Vec<usize>>,
}

impl fmt::Debug for RuleGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RuleGame").field(&self.rules.info.title).finish()
    }
}

/// Compiled entries, and their machine code if there is any.
struct Code {
    compiled: Compiled,
    /// For each entry. The addresses point into `_owner`.
    machine: [Option<Machine>; Entry::COUNT],
    _owner: Option<Native>,
    backend: Backend,
}

impl Code {
    fn new(compiled: Compiled, hot: &[Entry], backend: Backend) -> Code {
        let ids: Vec<_> =
            hot.iter().filter_map(|&entry| compiled.entries[entry as usize]).collect();
        let native = match backend {
            Backend::Native => Native::compile(&compiled.program, &ids, Features::Detected).ok(),
            Backend::Baseline => Native::compile(&compiled.program, &ids, Features::Baseline).ok(),
            Backend::Interpreter => None,
        };
        Code {
            backend: native.as_ref().map_or(Backend::Interpreter, |_| backend),
            machine: std::array::from_fn(|entry| native.as_ref()?.entry(compiled.entries[entry]?)),
            compiled,
            _owner: native,
        }
    }

    #[inline]
    fn has(&self, entry: Entry) -> bool {
        self.compiled.entries[entry as usize].is_some()
    }
}

impl RuleGame {
    /// Compiles checked rules, and runs their `setup`.
    #[doc(hidden)]
    pub fn compile(rules: Rules, backend: Backend) -> Result<RuleGame, CompileError> {
        static GAMES: AtomicU64 = AtomicU64::new(0);
        let compiled = compile(&rules, &[&HOT[..], &COLD].concat(), &SHORTCUTS).map_err(
            |TooLarge(span)| {
                let message = format!(
                    "the rules go past the limit of {MOST_OPERATIONS} operations once compiled"
                );
                let help =
                    "make them shorter, with loops or with definitions for the parts that repeat";
                CompileError::Problems(Problems::error(&rules.source, span, message, help))
            },
        )?;
        if compiled.layout.size() * size_of::<u64>() > limits::BYTES_PER_STATE {
            let message = "a position of this game goes past the limit of 1 MiB";
            let help = "use fewer variables `per cell`, above all of `cells`, or a smaller board";
            let problems = Problems::error(&rules.source, Default::default(), message, help);
            return Err(CompileError::Problems(problems));
        }
        let mut indexes = vec![0];
        for coding in &compiled.codings {
            indexes.push(indexes[indexes.len() - 1] + (1 << coding.bits().min(31)));
        }
        let id = GAMES.fetch_add(1, Ordering::Relaxed);
        let mut game = RuleGame {
            start: RuleState { game: id, words: vec![0; compiled.layout.size()].into() },
            indexes: Some(indexes).filter(|indexes| indexes[indexes.len() - 1] <= MOST_INDEXES),
            code: Code::new(compiled, &[&HOT[..], &SHORTCUTS].concat(), backend),
            logging: playouts::Logging::default(),
            rules,
            id,
        };
        let (bare, mut start, cx) =
            (game.bare_state(), game.start.clone(), &mut Context::default());
        if let Err(proof) = game.advance(Entry::Setup, &bare, &mut start, 0, cx) {
            return Err(CompileError::Fault(cx.take_fault(proof)));
        }
        game.start = start;
        Ok(game)
    }

    /// What runs the rules.
    pub fn backend(&self) -> Backend {
        self.code.backend
    }

    /// The word IR of the rules, for people who work on the compiler. Its form may change.
    #[doc(hidden)]
    pub fn word_ir(&self) -> String {
        let routines = self.code.compiled.program.routines.iter().enumerate();
        routines.map(|(id, routine)| format!("f{id}: {routine}\n")).collect()
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn compiled(&self) -> &Compiled {
        &self.code.compiled
    }

    /// The least [`Game::action_index`] of a form's actions.
    pub(crate) fn first_index(&self, form: usize) -> usize {
        self.action_index(RuleAction((form as u64) << FORM_SHIFT))
    }

    /// Whether an action is of a form that the state allows.
    #[inline]
    fn allows(&self, state: &RuleState, action: RuleAction) -> bool {
        match state.phase() {
            0 => action.form() < self.code.compiled.layout.moves(),
            phase => action.form() + 1 == phase,
        }
    }

    #[inline]
    fn hint(
        &self,
        entry: Entry,
        state: &RuleState,
        action: RuleAction,
        cx: &mut Context,
    ) -> Checked<u64> {
        if self.code.has(entry) && self.allows(state, action) {
            return self.ask(entry, state, action.0, cx);
        }
        Ok(0)
    }

    #[inline]
    fn key(&self, entry: Entry, state: &RuleState) -> Option<u64> {
        self.code.has(entry).then(|| self.query(entry, state, 0, None).ok())?
    }
}

impl Game for RuleGame {
    type State = RuleState;
    type Action = RuleAction;

    fn start(&self) -> RuleState {
        self.start.clone()
    }

    #[inline]
    fn to_move(&self, state: &RuleState) -> Player {
        if state.words[0] & MOVER == 0 { Player::First } else { Player::Second }
    }

    #[inline(always)]
    fn outcome(&self, state: &RuleState, cx: &mut Context) -> Checked<Option<Payoff>> {
        if state.ended().is_some() || state.phase() != 0 || !self.code.has(Entry::Outcome) {
            return Ok(state.ended());
        }
        let tagged = self.ask(Entry::Outcome, state, 0, cx)? as i64;
        Ok((tagged & 1 == 1).then_some(tagged >> 1))
    }

    #[inline(always)]
    fn actions(
        &self,
        state: &RuleState,
        out: &mut Vec<RuleAction>,
        cx: &mut Context,
    ) -> Checked<()> {
        self.list(state, out, cx)
    }

    #[inline(always)]
    fn play(
        &self,
        from: &RuleState,
        action: RuleAction,
        to: &mut RuleState,
        cx: &mut Context,
    ) -> Checked<Played> {
        let legal =
            self.allows(from, action) && self.advance(Entry::Play, from, to, action.0, cx)? != 0;
        Ok(if legal { Played::Legal } else { Played::Illegal })
    }

    #[inline]
    fn stuck(&self, state: &RuleState, cx: &mut Context) -> Checked<Payoff> {
        Ok(self.ask(Entry::Stuck, state, 0, cx)? as Payoff)
    }

    #[inline]
    fn mid_move(&self, state: &RuleState) -> bool {
        state.phase() != 0
    }

    #[inline]
    fn hash(&self, state: &RuleState) -> u64 {
        hash_of(state)
    }

    #[inline]
    fn repetition_key(&self, state: &RuleState) -> Option<u64> {
        self.key(Entry::RepetitionKey, state)
    }

    #[inline]
    fn board_key(&self, state: &RuleState) -> Option<u64> {
        self.key(Entry::BoardKey, state)
    }

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        self.code.compiled.payoffs.clone()
    }

    fn payoff_number(&self, payoff: Payoff) -> f64 {
        payoff as f64 / f64::from(self.rules.payoff_scale)
    }

    fn info(&self) -> Info {
        self.rules.info.clone()
    }

    fn action_text(
        &self,
        state: &RuleState,
        action: RuleAction,
        cx: &mut Context,
    ) -> Checked<String> {
        self.text(state, action, cx)
    }

    fn describe(
        &self,
        state: &RuleState,
        action: RuleAction,
        cx: &mut Context,
    ) -> Checked<Description> {
        self.description(state, action, cx)
    }

    fn view(&self, state: &RuleState) -> View {
        self.read_view(state)
    }

    fn from_view(&self, view: &View) -> Result<RuleState, ViewError> {
        self.write_view(view)
    }

    fn action_count(&self) -> Option<usize> {
        self.indexes.as_ref()?.last().copied()
    }

    #[inline]
    fn action_index(&self, action: RuleAction) -> usize {
        let first = self.indexes.as_ref().and_then(|indexes| indexes.get(action.form()));
        first.map_or(0, |first| first + action.0 as u32 as usize)
    }

    #[inline]
    fn estimate(&self, state: &RuleState, cx: &mut Context) -> Checked<Option<i32>> {
        let estimate = || Ok(self.ask(Entry::Estimate, state, 0, cx)? as i32);
        self.code.has(Entry::Estimate).then(estimate).transpose()
    }

    #[inline]
    fn priority(&self, state: &RuleState, action: RuleAction, cx: &mut Context) -> Checked<i32> {
        Ok(self.hint(Entry::Priority, state, action, cx)? as i32)
    }

    #[inline]
    fn noisy(&self, state: &RuleState, action: RuleAction, cx: &mut Context) -> Checked<bool> {
        Ok(self.hint(Entry::Noisy, state, action, cx)? != 0)
    }

    #[inline]
    fn has_noisy_moves(&self) -> bool {
        self.code.has(Entry::Noisy)
    }

    #[inline]
    fn material(&self, state: &RuleState, worth: &[i32]) -> i32 {
        self.count_material(state, worth)
    }

    #[inline]
    fn count_moves(&self, state: &RuleState, cx: &mut Context) -> Option<u64> {
        // After a fault the caller goes the long way, and finds the move that has it.
        let count =
            self.code.has(Entry::Count).then(|| self.query(Entry::Count, state, 0, Some(cx)));
        count?.ok().filter(|&count| count <= limits::ACTIONS_PER_POSITION as u64)
    }

    #[inline]
    fn play_random(
        &self,
        from: &RuleState,
        to: &mut RuleState,
        rng: &mut Rng,
        spare: &mut Vec<RuleAction>,
        cx: &mut Context,
    ) -> Checked<Option<RuleAction>> {
        if !self.code.has(Entry::PlayRandom) {
            return play_random_by_list(self, from, to, rng, spare, cx);
        }
        match self.advance(Entry::PlayRandom, from, to, rng.word() | 1, cx) {
            Ok(drawn) => Ok(drawn.checked_sub(1).map(RuleAction)),
            // Trying every action finds one with that fault, and so names it in the trail.
            Err(proof) => {
                let fault = cx.take_fault(proof);
                plyground_core::legal_actions(self, from, cx)?;
                Err(cx.fail(fault))
            }
        }
    }

    #[inline]
    fn playouts(
        &self,
        from: &RuleState,
        games: u64,
        rng: &mut Rng,
        buffers: &mut Buffers<RuleGame>,
        cx: &mut Context,
    ) -> Checked<Tally> {
        self.play_out(from, games, rng, buffers, cx)
    }

    #[inline]
    fn listed_playout(
        &self,
        from: &RuleState,
        list: &mut Vec<(Player, RuleAction)>,
        rng: &mut Rng,
        buffers: &mut Buffers<RuleGame>,
        cx: &mut Context,
    ) -> Checked<Option<Tally>> {
        self.play_out_listed(from, list, rng, buffers, cx)
    }
}
