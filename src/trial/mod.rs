//! Trying a game out, for the mistakes that show only in play.
//!
//! A trial looks at the first moves in full, plays seeded random games, and then goes looking for
//! any rule that they missed. Its effort is counted in moves, so one seed gives one result, unless
//! the rules are so slow that a limit on time comes first.

mod advice;
mod examine;
mod games;
mod hunt;
#[cfg(feature = "cli")]
pub mod missing;
mod promises;
#[cfg(feature = "rules")]
mod rules;
mod shorten;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

#[cfg(feature = "rules")]
pub use rules::check_rules;

use crate::{Fault, Game, Place, Rng, RuleInfo, Tally};

/// What a trial found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// Each different fault, with the fewest moves that were found to lead to it.
    pub faults: Vec<Finding>,
    /// What is allowed, but probably not meant. Faults hide these, since they cut games short.
    pub warnings: Vec<Finding>,
    /// The results of the random games.
    pub tally: Tally,
}

/// A fault or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of thing it is.
    pub kind: FindingKind,
    /// What is wrong.
    pub message: String,
    /// Where in the rules, if they are a file.
    pub place: Option<Place>,
    /// Moves from the start that show it, if any do. The last may be the one that fails.
    pub moves: Option<Vec<String>>,
    /// What to do about it. It may be empty.
    pub help: String,
}

/// The sorts of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    /// The rules fail, two moves share a text, or a promise of the [`Game`] trait is broken.
    Fault,
    /// A rule was never legal.
    UnusedRule,
    /// Games go on without an end.
    Unfinished,
    /// The first player has no move.
    NoMoves,
    /// The rules are too slow to try.
    Slow,
}

impl FindingKind {
    /// Its name for scripts.
    pub fn name(self) -> &'static str {
        match self {
            FindingKind::Fault => "fault",
            FindingKind::UnusedRule => "unused_rule",
            FindingKind::Unfinished => "unfinished",
            FindingKind::NoMoves => "no_moves",
            FindingKind::Slow => "slow",
        }
    }
}

/// Tries out any game. Once `stop` is set, it returns soon, with faults but no warnings.
///
/// ```
/// use std::sync::atomic::AtomicBool;
///
/// use plyground::native::Reversi;
/// use plyground::check;
///
/// let trial = check(&Reversi::new(), 0, &AtomicBool::new(false));
/// assert!(trial.faults.is_empty() && trial.warnings.is_empty());
/// ```
pub fn check<G: Game>(game: &G, seed: u64, stop: &AtomicBool) -> Trial {
    Tester::new(game, seed, stop).run(|_| ())
}

/// The most time for each part of a trial. Only slow rules get here before the count of moves.
const TIME: Duration = Duration::from_secs(3);
/// The effort that it takes to run into a limit, such as that on the turns of a loop.
const LIMIT_EFFORT: usize = 100_000;
const MOST_FAULTS: usize = 10;

/// A trial under way.
struct Tester<'g, G: Game> {
    game: &'g G,
    rng: Rng,
    stop: &'g AtomicBool,
    /// The moves that the part in hand may still list.
    effort: usize,
    deadline: Instant,
    faults: Vec<Fault>,
    /// The rules that have not been legal yet.
    unused: Vec<RuleInfo>,
    /// Whether `from_view` takes the view of the start, and so must take every view.
    reads_views: bool,
    /// Whether every position of the game has been examined.
    seen_all: bool,
    circle: Option<games::Circle>,
    tally: Tally,
}

impl<'g, G: Game> Tester<'g, G> {
    fn new(game: &'g G, seed: u64, stop: &'g AtomicBool) -> Self {
        Tester {
            game,
            rng: Rng::new(seed),
            stop,
            effort: 0,
            deadline: Instant::now(),
            faults: Vec::new(),
            unused: game.info().rules,
            reads_views: game.from_view(&game.view(&game.start())).is_ok(),
            seen_all: false,
            circle: None,
            tally: Tally::default(),
        }
    }

    /// `excuse` may strike rules off the unused ones, before the long search for them.
    fn run(mut self, excuse: impl FnOnce(&mut Vec<RuleInfo>)) -> Trial {
        self.survey_openings();
        // The survey meets each fault by the shortest way there is.
        let shortest = self.faults.len();
        if shortest == 0 || !(self.seen_all || self.faults.iter().any(is_limit)) {
            self.play_games();
        }
        if self.faults.is_empty() && !self.unused.is_empty() {
            excuse(&mut self.unused);
            self.hunt(hunt::LONG);
        }
        self.shorten_trails(shortest);
        let sound = self.faults.is_empty() && !self.stop.load(Ordering::Relaxed);
        let warnings = if sound { self.warnings() } else { Vec::new() };
        Trial {
            faults: self.faults.iter().map(advice::fault).collect(),
            warnings,
            tally: self.tally,
        }
    }

    fn warnings(&self) -> Vec<Finding> {
        if self.tally.games() == 0 {
            return vec![advice::slow()];
        }
        if self.tally.moves == 0 {
            return vec![advice::no_moves(self.unused.first())];
        }
        let unused = self.unused.iter().map(|rule| advice::unused(rule, self.seen_all));
        let unfinished = self.tally.unfinished > 0;
        let unfinished = unfinished.then(|| advice::unfinished(&self.tally, self.circle.as_ref()));
        unused.chain(unfinished).collect()
    }

    /// Starts a part of the trial, which may list this many moves.
    fn allow(&mut self, effort: usize) {
        (self.effort, self.deadline) = (effort, Instant::now() + TIME);
    }

    fn goes_on(&self) -> bool {
        self.effort > 0 && Instant::now() < self.deadline && !self.stop.load(Ordering::Relaxed)
    }

    /// Keeps a fault if it is new, or has a shorter trail than before.
    fn note(&mut self, fault: Fault) {
        if is_limit(&fault) {
            self.spend(LIMIT_EFFORT);
        }
        match self.faults.iter().position(|known| alike(known, &fault)) {
            Some(at) if length(&fault) < length(&self.faults[at]) => self.faults[at] = fault,
            None if self.faults.len() < MOST_FAULTS => self.faults.push(fault),
            _ => {}
        }
    }
}

/// Whether two faults are one mistake: at one place or, without places, with one opening clause.
fn alike(a: &Fault, b: &Fault) -> bool {
    let gist = |fault: &Fault| -> String {
        let clause = fault.message.chars().take_while(|c| !":\"".contains(*c));
        clause.filter(|c| !c.is_ascii_digit()).collect()
    };
    a.place == b.place && (a.place.is_some() || gist(a) == gist(b))
}

fn is_limit(fault: &Fault) -> bool {
    fault.message.contains(" in one ")
}

fn length(fault: &Fault) -> usize {
    fault.trail.split_whitespace().count()
}
