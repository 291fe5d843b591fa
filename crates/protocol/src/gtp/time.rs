//! Time limits, and the clocks under them.

use std::time::Duration;

use plyground_core::Player;
use plyground_search::Clock;

use super::request::Request;
use super::{Failure, SYNTAX};

/// What a move loses on its way, unless the player's own clock says otherwise.
const OVERHEAD: Duration = Duration::from_millis(50);
/// Main time is paced as if at least this many moves were left.
const FEWEST_MOVES: u32 = 25;

/// What follows the main time.
#[derive(Clone, Copy)]
enum Overtime {
    None,
    /// This long for each run of so many stones.
    Canadian(Duration, u32),
    /// This long for each move. The periods are kept in reserve.
    Japanese(Duration),
}

#[derive(Clone, Copy)]
enum Rule {
    /// The interface has set none.
    Unknown,
    Unlimited,
    Timed(Duration, Overtime),
}

/// One player's time.
#[derive(Clone, Copy)]
struct Left {
    time: Duration,
    /// The moves to make in it, or 0 in the main time.
    stones: u32,
}

pub(super) struct Clocks {
    rule: Rule,
    left: [Option<Left>; 2],
    /// The clock in the player's settings, which runs if the interface gives none.
    first_own: Option<Clock>,
    own: [Option<Clock>; 2],
}

impl Clocks {
    pub fn new(own: Option<Clock>) -> Clocks {
        Clocks { rule: Rule::Unknown, left: [None; 2], first_own: own, own: [own; 2] }
    }

    /// Winds them up for a new game.
    pub fn reset(&mut self) {
        let main = match self.rule {
            Rule::Timed(time, _) => Some(Left { time, stones: 0 }),
            _ => None,
        };
        (self.left, self.own) = ([main; 2], [self.first_own; 2]);
    }

    /// `time_settings` and `kgs-time_settings`.
    pub fn set(&mut self, request: &Request) -> Result<(), Failure> {
        let (system, at) = match request.name.as_str() {
            "time_settings" => ("canadian".into(), 0),
            _ => (request.word(0)?.to_lowercase(), 1),
        };
        let overtime = || Ok::<_, Failure>((seconds(request, at + 1)?, request.number(at + 2)?));
        let overtime = match system.as_str() {
            "none" => None,
            "absolute" => Some(Overtime::None),
            "canadian" => match overtime()? {
                (Duration::ZERO, _) => Some(Overtime::None),
                (_, 0) => None,
                (time, stones) => Some(Overtime::Canadian(time, stones)),
            },
            "byoyomi" => match overtime()? {
                (Duration::ZERO, _) | (_, 0) => Some(Overtime::None),
                (time, _) => Some(Overtime::Japanese(time)),
            },
            _ => return Err(SYNTAX.into()),
        };
        let main = if system == "none" { Duration::ZERO } else { seconds(request, at)? };
        self.rule = match (main, overtime) {
            (_, None) | (Duration::ZERO, Some(Overtime::None)) => Rule::Unlimited,
            (_, Some(overtime)) => Rule::Timed(main, overtime),
        };
        self.reset();
        Ok(())
    }

    /// `time_left`.
    pub fn tell(&mut self, player: Player, request: &Request) -> Result<(), Failure> {
        let (time, stones) = (seconds(request, 1)?, request.number::<u32>(2)?);
        self.left[player.index()] = match self.rule {
            Rule::Unlimited if time.is_zero() => None,
            // Here the count is of periods.
            Rule::Timed(_, Overtime::Japanese(_)) => Some(Left { time, stones: stones.min(1) }),
            _ => Some(Left { time, stones }),
        };
        Ok(())
    }

    /// A fresh period of overtime.
    fn period(&self) -> Option<Left> {
        match self.rule {
            Rule::Timed(_, Overtime::Canadian(time, stones)) => Some(Left { time, stones }),
            Rule::Timed(_, Overtime::Japanese(time)) => Some(Left { time, stones: 1 }),
            _ => None,
        }
    }

    /// The clock to search by, with so many cells still empty.
    pub fn clock(&self, player: Player, empty: usize) -> Option<Clock> {
        let Some(left) = self.left[player.index()] else { return self.own[player.index()] };
        let left =
            self.period().filter(|_| left.stones == 0 && left.time.is_zero()).unwrap_or(left);
        let mut clock = Clock::new(left.time);
        clock.overhead = self.first_own.map_or(OVERHEAD, |own| own.overhead);
        clock.moves_to_go = Some(left.stones);
        if left.stones == 0 {
            clock.moves_to_go = Some(FEWEST_MOVES.max(empty as u32 / 2));
            clock.increment = self.period().map_or(Duration::ZERO, |it| it.time / it.stones);
            clock.remaining = left.time.saturating_add(clock.increment);
        }
        Some(clock)
    }

    /// Charges a move, since an interface need not send `time_left`.
    pub fn spend(&mut self, player: Player, spent: Duration) {
        let (period, own) = (self.period(), &mut self.own[player.index()]);
        *own = own.zip(self.first_own).map(|(clock, first)| clock.after_move(spent, first));
        let Some(left) = &mut self.left[player.index()] else { return };
        let mut spent = spent;
        if let Some(period) = period.filter(|_| left.stones == 0 && spent >= left.time) {
            (spent, *left) = (spent - left.time, period);
        }
        let time = left.time.saturating_sub(spent);
        *left = match left.stones {
            1 => period.unwrap_or(*left),
            stones => Left { time, stones: stones.saturating_sub(1) },
        };
    }
}

/// An interface may report a clock that has run out as below zero.
fn seconds(request: &Request, at: usize) -> Result<Duration, Failure> {
    let seconds: f64 = request.number(at)?;
    Duration::try_from_secs_f64(seconds.clamp(0.0, 1e9)).map_err(|_| SYNTAX.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(line: &str) -> Request {
        Request::read(&mut line.as_bytes()).unwrap().unwrap()
    }

    fn clocks(settings: &str) -> Clocks {
        let mut clocks = Clocks::new(None);
        clocks.set(&request(settings)).unwrap();
        clocks
    }

    #[test]
    fn a_long_game_uses_its_time_and_keeps_to_it() {
        // Each with its main time, and the time and the stones of a period.
        for (settings, main, period, stones) in [
            ("time_settings 60 0 0", 60.0, 0.0, 1),
            ("time_settings 10 30 10", 10.0, 30.0, 10),
            ("time_settings 0 2 1", 0.0, 2.0, 1),
            ("kgs-time_settings byoyomi 20 3 5", 20.0, 3.0, 1),
        ] {
            let mut clocks = clocks(settings);
            let (mut left, mut to_play, mut thought) = (main, 0, 0.0);
            for played in 0..170 {
                let share = clocks.clock(Player::First, 361 - 2 * played).unwrap().share();
                let spent = share + Duration::from_millis(10);
                clocks.spend(Player::First, spent);
                (left, thought) = (left - spent.as_secs_f64(), thought + share.as_secs_f64());
                if left <= 0.0 && to_play == 0 {
                    (left, to_play) = (left + period, stones);
                }
                assert!(left > 0.0, "{settings}: move {played}");
                if to_play == 1 {
                    (left, to_play) = (period, stones);
                } else if to_play > 1 {
                    to_play -= 1;
                }
            }
            assert!(thought > (main + 170.0 * period / f64::from(stones)) / 2.0, "{settings}");
        }
    }

    #[test]
    fn time_left_outranks_our_own_count() {
        for (settings, left, wanted) in [
            ("time_settings 600 30 5", "time_left b 8 4", Some((8, 4))),
            ("time_settings 600 30 5", "time_left b 0 0", Some((30, 5))),
            ("kgs-time_settings byoyomi 600 30 5", "time_left b 30 4", Some((30, 1))),
            ("kgs-time_settings absolute 600", "time_left b -1 0", Some((0, 25))),
            ("time_settings 0 1 0", "time_left b 0 0", None),
            ("kgs-time_settings none", "time_left b 0 0", None),
        ] {
            let mut clocks = clocks(settings);
            clocks.tell(Player::First, &request(left)).unwrap();
            let clock = clocks.clock(Player::First, 0);
            let found = clock.map(|it| (it.remaining.as_secs(), it.moves_to_go.unwrap()));
            assert_eq!(found, wanted, "{settings}, {left}");
        }
    }
}
