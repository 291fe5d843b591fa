//! What an interface may say.

use std::time::{Duration, Instant};

use plyground_core::Player;
use plyground_search::{Clock, Limits};

use super::info::quoted;
use super::input::MOST_BYTES;

/// With less time than this, or less on the clock, the move would be a random one.
const LEAST_TIME: Duration = Duration::from_millis(1);
const LEAST_CLOCK: Duration = Duration::from_millis(8);

pub enum Command {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// A position, or why the line names none.
    Position(Result<Setup, String>),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    /// A line without a command, by its first word.
    Unknown(String),
}

/// The words of `position`.
pub struct Setup {
    /// Position text; empty for the start.
    pub text: String,
    pub moves: Vec<String>,
}

/// The words of `go`.
#[derive(Default)]
pub struct Go {
    /// When the interface's clock began to run, if that is known.
    pub heard: Option<Instant>,
    /// The time left and the increment of the first and the second player.
    times: [Option<Duration>; 2],
    increments: [Option<Duration>; 2],
    moves_to_go: Option<u32>,
    depth: Option<u32>,
    nodes: Option<u64>,
    time: Option<Duration>,
    pub mate: Option<u32>,
    pub infinite: bool,
    pub ponder: bool,
    pub only: Vec<String>,
    /// Whether `stop` came before its turn did.
    pub stopped: bool,
    pub complaints: Vec<String>,
}

impl Command {
    /// The first command in a line, if it needs any answer. A line that was `cut` lacks its end.
    pub fn parse(line: &str, cut: bool) -> Option<Command> {
        let mut words = line.split_whitespace();
        let first = words.clone().next()?;
        while let Some(word) = words.next() {
            return Some(match word.to_ascii_lowercase().as_str() {
                "uci" => Command::Uci,
                "isready" => Command::IsReady,
                "ucinewgame" => Command::NewGame,
                "setoption" => option(&words.collect::<Vec<_>>()),
                "position" if cut => {
                    Command::Position(Err(format!("the line is over {} MiB", MOST_BYTES >> 20)))
                }
                "position" => Command::Position(Setup::parse(&words.collect::<Vec<_>>())),
                "go" => Command::Go(Go::parse(words).into()),
                "stop" => Command::Stop,
                "ponderhit" => Command::PonderHit,
                "quit" => Command::Quit,
                "debug" | "register" => return None,
                _ => continue,
            });
        }
        Some(Command::Unknown(quoted(first)))
    }
}

/// The words before a keyword, and those after it if it is there.
fn around<'a, 'w>(words: &'a [&'w str], key: &str) -> (&'a [&'w str], Option<&'a [&'w str]>) {
    let at = words.iter().position(|word| word.eq_ignore_ascii_case(key));
    at.map_or((words, None), |at| (&words[..at], Some(&words[at + 1..])))
}

fn option(words: &[&str]) -> Command {
    let (name, value) = around(words, "value");
    let name = around(name, "name").1.unwrap_or(name).join(" ");
    Command::SetOption { name, value: value.unwrap_or_default().join(" ") }
}

impl Setup {
    fn parse(words: &[&str]) -> Result<Setup, String> {
        let (start, moves) = around(words, "moves");
        let text = match (around(start, "fen").1, around(start, "startpos").1) {
            (Some(text @ [_, ..]), _) => text.join(" "),
            (None, Some([])) => String::new(),
            // They may be moves, and skipping those would leave a wrong position.
            (None, Some([word, ..])) if moves.is_none() => {
                return Err(format!("`moves` must come before {}", quoted(word)));
            }
            (None, Some(_)) => String::new(),
            _ => return Err("write `startpos`, or `fen` and a position".into()),
        };
        Ok(Setup { text, moves: moves.unwrap_or_default().iter().map(|&m| m.into()).collect() })
    }
}

impl Go {
    fn parse<'w>(words: impl Iterator<Item = &'w str>) -> Go {
        let mut go = Go { heard: Some(Instant::now()), ..Go::default() };
        let (mut words, mut in_moves) = (words.peekable(), false);
        while let Some(word) = words.next() {
            // A number below 0 counts as 0, and a huge one as the most there can be.
            let mut number = || {
                let number = words.peek().and_then(|word| word.parse::<f64>().ok());
                let number = number.filter(|number| !number.is_nan());
                match number {
                    Some(_) => drop(words.next()),
                    None => go.complaints.push(format!("`{word}` needs a number after it")),
                }
                number.map(|number| number as u64)
            };
            let count = |number: u64| number.try_into().unwrap_or(u32::MAX);
            let key = word.to_ascii_lowercase();
            match key.as_str() {
                "wtime" => go.times[0] = number().map(Duration::from_millis),
                "btime" => go.times[1] = number().map(Duration::from_millis),
                "winc" => go.increments[0] = number().map(Duration::from_millis),
                "binc" => go.increments[1] = number().map(Duration::from_millis),
                "movetime" => go.time = number().map(Duration::from_millis),
                "movestogo" => go.moves_to_go = number().map(count).filter(|&moves| moves > 0),
                "depth" => go.depth = number().map(count),
                "mate" => go.mate = number().map(|moves| count(moves).max(1)),
                "nodes" => go.nodes = number(),
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => {}
                _ if in_moves => {
                    go.only.push(word.into());
                    continue;
                }
                _ => {}
            }
            in_moves = key == "searchmoves";
        }
        go
    }

    /// Whether `bestmove` must wait for a word from the interface.
    pub fn waits(&self) -> bool {
        self.infinite || self.ponder
    }

    /// The limits for the player to move, within the player's `own`.
    pub fn limits(&self, mover: Player, own: Limits, overhead: Duration) -> Limits {
        let mut limits = own;
        // The loser may be the one who makes the last move.
        let to_mate = self.mate.map(|moves| moves.saturating_mul(2));
        limits.depth = [own.depth, self.depth, to_mate].into_iter().flatten().min();
        limits.nodes = own.nodes.into_iter().chain(self.nodes).min();
        limits.time = own.time.into_iter().chain(self.time).min().map(|time| time.max(LEAST_TIME));
        // The opponent's clock is a better guide to the pace than nothing.
        let guide = (limits == Limits::default()).then(|| self.clock(mover.opponent(), overhead));
        limits.clock = self.clock(mover, overhead).or(guide.flatten()).or(own.clock);
        limits
    }

    fn clock(&self, player: Player, overhead: Duration) -> Option<Clock> {
        let gone = self.heard.map_or(Duration::ZERO, |heard| heard.elapsed());
        let mut clock =
            Clock::new(self.times[player.index()]?.saturating_sub(gone).max(LEAST_CLOCK));
        clock.increment = self.increments[player.index()].unwrap_or_default();
        (clock.moves_to_go, clock.overhead) = (self.moves_to_go, overhead);
        Some(clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(words: &str, mover: Player) -> Limits {
        let go = Go { heard: None, ..Go::parse(words.split(' ')) };
        go.limits(mover, Limits::default(), Duration::from_millis(7))
    }

    #[test]
    fn each_player_gets_the_right_clock() {
        let both = "btime 2000 wtime 1000 winc 10 binc 20 movestogo 5";
        for (words, mover, expected) in [
            (both, Player::First, Some((1000, 10, Some(5)))),
            (both, Player::Second, Some((2000, 20, Some(5)))),
            ("wtime -50 winc -1 movestogo 0", Player::First, Some((8, 0, None))),
            ("what wtime 900.5 ever", Player::Second, Some((900, 0, None))),
            ("wtime 900 depth 3", Player::Second, None),
        ] {
            let clock = limits(words, mover).clock;
            assert!(clock.is_none_or(|clock| clock.overhead.as_millis() == 7));
            let parts = clock.map(|clock| {
                (clock.remaining.as_millis(), clock.increment.as_millis(), clock.moves_to_go)
            });
            assert_eq!(parts, expected, "{words}");
        }
    }

    #[test]
    fn a_missing_number_swallows_no_keyword() {
        let limits = limits("movetime depth 99999999999999999999999 nodes 5", Player::First);
        assert_eq!((limits.time, limits.depth, limits.nodes), (None, Some(u32::MAX), Some(5)));
    }
}
