//! What a caller asks of a search.

use std::time::Duration;

use crate::{Clock, MctsSettings};

/// A way of choosing a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Alpha-beta or MCTS, whichever suits the game and the position.
    #[default]
    Auto,
    /// Any legal move, each action equally likely.
    Random,
    /// Full negamax, without pruning or a table.
    Minimax,
    /// Principal variation search with a shared table or, with [`Settings::plain`], the textbook's.
    AlphaBeta,
    /// Flat Monte Carlo: random games after each move, and no tree.
    MonteCarlo,
    /// Monte Carlo tree search that also proves wins and losses.
    Mcts,
}

impl Method {
    /// Every method.
    pub const ALL: &[Method] = &[
        Method::Auto,
        Method::Random,
        Method::Minimax,
        Method::AlphaBeta,
        Method::MonteCarlo,
        Method::Mcts,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Method::Auto => "auto",
            Method::Random => "random",
            Method::Minimax => "minimax",
            Method::AlphaBeta => "alphabeta",
            Method::MonteCarlo => "montecarlo",
            Method::Mcts => "mcts",
        }
    }

    /// Whether it judges positions by random games alone.
    pub(crate) fn plays_out(self) -> bool {
        matches!(self, Method::MonteCarlo | Method::Mcts)
    }
}

/// What a player tries to get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// A win, by any margin.
    Outcome,
    /// The greatest payoff.
    Payoff,
}

/// When a search stops: at the first of these that it reaches, or when it has nothing left to prove.
///
/// The default is no limit. A search with no limit that applies to its method takes
/// [`Limits::DEFAULT_TIME`]; to search until stopped, set `time` to [`Duration::MAX`]. Minimax and
/// alpha-beta take the game's own [`depth`](plyground_core::Info::depth) instead, if it has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Whole moves to look ahead. It doesn't apply to the Monte Carlo methods.
    pub depth: Option<u32>,
    /// Positions to visit between moves, over all threads.
    pub nodes: Option<u64>,
    /// Random games to play, over all threads. It applies only to the Monte Carlo methods.
    pub playouts: Option<u64>,
    /// Time for this move.
    pub time: Option<Duration>,
    /// Time for the rest of the game, of which this move takes a share.
    pub clock: Option<Clock>,
}

impl Limits {
    /// How long a search takes if nothing else limits it.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(1);

    /// The limits that apply to a method. A count of 0 is taken as 1, and `time` is at most the
    /// clock's share. `usual_depth` is the game's own.
    pub(crate) fn for_method(self, method: Method, usual_depth: Option<u32>) -> Limits {
        let plays_out = method == Method::Auto || method.plays_out();
        let limits = Limits {
            depth: self.depth.filter(|_| !method.plays_out()).map(|depth| depth.max(1)),
            nodes: self.nodes.map(|nodes| nodes.max(1)),
            playouts: self.playouts.filter(|_| plays_out).map(|playouts| playouts.max(1)),
            time: self.time.into_iter().chain(self.clock.map(Clock::share)).min(),
            clock: self.clock,
        };
        match method {
            Method::Random => Limits::default(),
            _ if limits != Limits::default() => limits,
            Method::Minimax | Method::AlphaBeta if usual_depth.is_some() => {
                Limits { depth: usual_depth.map(|depth| depth.max(1)), ..limits }
            }
            _ => Limits { time: Some(Self::DEFAULT_TIME), ..limits },
        }
    }
}

/// How an [`Engine`](crate::Engine) searches. The default is `auto` for a second on all cores.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The way of choosing a move.
    pub method: Method,
    /// When to stop.
    pub limits: Limits,
    /// The most threads to use, or `None` for one on each core.
    pub threads: Option<usize>,
    /// The most bytes to spend on tables and trees.
    pub memory: usize,
    /// What to play for. By default the Monte Carlo methods play for the outcome, unless one
    /// player always wins. The others play for the payoff.
    pub objective: Option<Objective>,
    /// With one thread and no time limit, one seed gives one result.
    pub seed: u64,
    /// The finer settings of MCTS.
    pub mcts: MctsSettings,
    /// How many of the best moves to list in [`Analysis::moves`](crate::Analysis::moves): none by
    /// default, and `usize::MAX` for all.
    pub top: usize,
    /// Makes [`Method::AlphaBeta`] the textbook algorithm, in the game's own move order.
    pub plain: bool,
    /// Whether tuned alpha-beta follows noisy moves past its depth, as it does by default.
    pub quiescence: bool,
    /// Whether tuned alpha-beta spends less on lines that look bad, as it does by default. It never
    /// does under a limit on depth.
    pub selective: bool,
    /// Among the best moves, prefer the one that does best against an opponent who looks only two
    /// moves ahead. Playouts give no exact ties, so they set no traps.
    pub traps: bool,
    /// How much value a trap may give up: a payoff in shown units or, where the value is an
    /// estimate, that much of it.
    pub risk: f64,
}

impl Settings {
    /// The default settings, with this method.
    pub fn new(method: Method) -> Settings {
        Settings { method, ..Settings::default() }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            method: Method::Auto,
            limits: Limits::default(),
            threads: None,
            memory: 256 << 20,
            objective: None,
            seed: 0,
            mcts: MctsSettings::default(),
            top: 0,
            plain: false,
            quiescence: true,
            selective: true,
            traps: false,
            risk: 0.0,
        }
    }
}
