//! What is kept of one game.

use plyground_formats::record::Ending;
use serde::{Deserialize, Serialize};

/// Why a game stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// By the rules.
    Normal,
    /// At the limit on moves, without a result.
    Unfinished,
    /// The loser gave up.
    Resignation,
    /// The loser's move was late.
    Time,
    /// The loser's move was illegal.
    IllegalMove,
    /// The loser's program ended.
    Crash,
    /// The loser's program stopped answering.
    Stall,
    /// The loser's program wrote too much.
    Flood,
    /// The loser refused to go on.
    Forfeit,
}

impl End {
    /// Every way of losing but by the rules.
    pub const LOSSES: [End; 7] = {
        use End::{Crash, Flood, Forfeit, IllegalMove, Resignation, Stall, Time};
        [Resignation, Time, IllegalMove, Crash, Stall, Flood, Forfeit]
    };

    /// Whether the loser failed, rather than was beaten.
    pub fn is_forfeit(self) -> bool {
        !matches!(self, End::Normal | End::Unfinished | End::Resignation)
    }
}

impl From<Ending> for End {
    fn from(ending: Ending) -> End {
        match ending {
            Ending::Normal => End::Normal,
            Ending::Resignation => End::Resignation,
            Ending::Time => End::Time,
            Ending::IllegalMove => End::IllegalMove,
            Ending::Crash => End::Crash,
            Ending::Stall => End::Stall,
            Ending::Flood => End::Flood,
            _ => End::Forfeit,
        }
    }
}

/// The moves that a player chose, and the time that they took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thinking {
    /// Not those of openings.
    pub moves: u64,
    /// For all of them.
    pub seconds: f64,
}

impl Thinking {
    /// The mean time of a move, if there was one.
    pub fn seconds_per_move(self) -> Option<f64> {
        (self.moves > 0).then(|| self.seconds / self.moves as f64)
    }

    pub(super) fn add(&mut self, more: Thinking) {
        self.moves = self.moves.saturating_add(more.moves);
        self.seconds += more.seconds;
    }
}

/// One game. Its arrays go by side: the first player's, then the second's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    /// Its number in the [`Plan`](super::Plan).
    pub number: u64,
    /// The names of the players.
    pub players: [String; 2],
    /// The side that won, 0 or 1.
    pub winner: Option<usize>,
    /// Why it stopped.
    pub ending: End,
    /// What the loser did, where that ended the game.
    pub reason: Option<String>,
    /// The first player's payoff in shown units, where the rules ended the game.
    pub payoff: Option<f64>,
    /// Where the opening starts, unless that is the game's own start.
    pub position: Option<String>,
    /// The moves of the opening, with spaces between.
    pub opening: String,
    /// The moves after those.
    pub moves: String,
    /// What the players spent.
    pub thinking: [Thinking; 2],
    /// What each outside engine calls itself.
    pub engines: [Option<String>; 2],
}

impl GameResult {
    /// 2 for a side's win, 1 for a draw and 0 for a loss, unless the game is unfinished.
    pub fn half_points(&self, side: usize) -> Option<u8> {
        let decided = self.winner.map(|winner| if winner == side { 2 } else { 0 });
        (self.ending != End::Unfinished).then_some(decided.unwrap_or(1))
    }
}

/// A game as it comes from the referee.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finished {
    /// For the standings.
    pub result: GameResult,
    /// The text of its record, if that was asked for.
    pub record: Option<String>,
    /// What the user should know of how the engines took their settings.
    pub notes: Vec<String>,
}
