//! Playing one game of a match.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use plyground_core::{Fault, Game, Line, Move, Player};
use plyground_formats::general_position_text;
use plyground_formats::record::{
    RecordFormat, RecordInfo, RecordedRules, Remark, Verdict, write_record,
};
use plyground_protocol::client::{Competitor, Entrant, Guest, NoMove};

use super::{ArenaError, Book, End, Finished, GameResult, Plan, Thinking};
use crate::SentLine;
use crate::openings::RandomOpenings;
use crate::pool::Worker;

/// How far one of our methods may overdraw its clock against another.
const MARGIN: Duration = Duration::from_millis(200);

/// Where the games of a match begin.
pub enum Openings<'g, G: Game> {
    /// After random moves, or none.
    Random(Box<Mutex<RandomOpenings<'g, G>>>),
    /// As a file says.
    Book(Book<'g, G>),
    /// As [`Referee::openings_for`] gave them, on another machine.
    Sent(&'g G, BTreeMap<u64, SentLine>),
}

impl<'g, G: Game> Openings<'g, G> {
    /// Random moves after `start`: see [`RandomOpenings::new`].
    pub fn random(start: Line<'g, G>, length: Option<usize>, plan: &Plan) -> Self {
        let openings = RandomOpenings::new(start, length, plan.opening_seed());
        Openings::Random(Box::new(Mutex::new(openings)))
    }

    fn get(&self, pair: u64, stop: &AtomicBool) -> Result<Line<'g, G>, NoMove> {
        match self {
            Openings::Random(openings) => {
                let mut openings = openings.lock().unwrap_or_else(PoisonError::into_inner);
                openings.get(pair, stop)?.ok_or(NoMove::Interrupted)
            }
            Openings::Book(book) => Ok(book.get(pair)?),
            Openings::Sent(game, openings) => {
                let missing = || format!("opening {pair} wasn't sent").into();
                let line = openings.get(&pair).ok_or_else(missing).and_then(|it| it.line(*game));
                line.map_err(|error| NoMove::Unusable(error.to_string()))
            }
        }
    }
}

/// Makes a new guest for the player with this index, if it has one.
pub type Guests<'a, G> = &'a (dyn Fn(usize) -> Option<Guest<G>> + Sync);

/// All that it takes to play any game of a plan.
pub struct Referee<'g, G: Game> {
    /// The schedule.
    pub plan: &'g Plan,
    /// For each of the plan's players.
    pub entrants: &'g [Entrant],
    /// Their guests.
    pub guests: Guests<'g, G>,
    /// The game's name, text and options.
    pub rules: &'g RecordedRules,
    /// One for each pair of games.
    pub openings: Openings<'g, G>,
    /// Whether games come with their records.
    pub records: bool,
}

/// The players of one thread, where they outlast a game.
type Bench<'g, G> = Vec<Option<Competitor<'g, G>>>;

impl<'g, G: Game> Referee<'g, G> {
    /// Plays games by their numbers. It keeps its outside engines running between them.
    pub fn worker(&self) -> Worker<'_, Result<Finished, ArenaError>> {
        let mut bench: Bench<'g, G> = self.entrants.iter().map(|_| None).collect();
        Box::new(move |number, stop| unless_stopped(self.play(number, &mut bench, stop)))
    }

    /// The openings of some games, by pair. They may be too few if `stop` is set.
    pub fn openings_for(
        &self,
        numbers: &[u64],
        stop: &AtomicBool,
    ) -> Result<BTreeMap<u64, SentLine>, ArenaError> {
        let pairs = numbers.iter().filter_map(|&number| Some(self.plan.fixture(number)?.pair));
        let opening = |pair| self.openings.get(pair, stop).map(|line| (pair, SentLine::of(&line)));
        pairs.map_while(|pair| unless_stopped(opening(pair))).collect()
    }

    fn play(
        &self,
        number: u64,
        bench: &mut Bench<'g, G>,
        stop: &AtomicBool,
    ) -> Result<Finished, NoMove> {
        let missing = || NoMove::Unusable(format!("the match has no game {number}"));
        let fixture = self.plan.fixture(number).ok_or_else(missing)?;
        let mut line = self.openings.get(fixture.pair, stop)?;
        let mut seat = |side: usize| {
            let [player, opponent] = [fixture.players[side], fixture.players[1 - side]];
            let seed = self.plan.player_seed(number, side);
            self.seat(bench[player].take(), [player, opponent], &line, seed, stop)
        };
        let mut seats = [seat(0)?, seat(1)?];
        let (game, begun) = (line.game(), line.moves().len());
        let outside = seats.each_ref().map(Competitor::outside);
        let notes = outside.iter().flatten().filter_map(|engine| engine.note()).collect();
        let engines = outside.map(|engine| Some(engine?.name().to_owned()));

        let mut thinking = [Thinking::default(); 2];
        let loss = contest(&mut line, &mut seats, &mut thinking, self.plan.max_moves, stop)?;
        for (player, seat) in fixture.players.into_iter().zip(seats) {
            // Our own methods begin each game afresh, so their memory is freed at once.
            bench[player] = Some(seat).filter(|seat| seat.outside().is_some());
        }

        let (verdict, reason) = match loss {
            Some((verdict, reason)) => (Some(verdict), Some(reason)),
            None => (Verdict::of_line(&line)?, None),
        };
        let start = &line.states()[0];
        let result = GameResult {
            number,
            players: fixture.players.map(|player| self.plan.players[player].clone()),
            winner: verdict.and_then(|verdict| verdict.winner).map(Player::index),
            ending: verdict.map_or(End::Unfinished, |verdict| verdict.ending.into()),
            reason,
            position: (*start != game.start()).then(|| general_position_text(game, start)),
            opening: texts(&line.moves()[..begun]),
            moves: texts(&line.moves()[begun..]),
            payoff: line.payoff()?.map(|payoff| game.payoff_number(payoff)),
            thinking,
            engines,
        };
        let record = self.records.then(|| {
            let info = record_info(&result, self.rules, verdict, begun);
            write_record(RecordFormat::Plyground, &line, &info)
        });
        let record = record.transpose().map_err(|error| NoMove::Unusable(error.to_string()))?;
        Ok(Finished { result, record, notes })
    }

    /// Gets a player ready. An engine that fails in this has lost no game, so that is an error.
    fn seat(
        &self,
        known: Option<Competitor<'g, G>>,
        [player, opponent]: [usize; 2],
        line: &Line<'g, G>,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Competitor<'g, G>, NoMove> {
        let (entrant, has_played) = (&self.entrants[player], known.is_some());
        let mut seat =
            known.unwrap_or_else(|| Competitor::new(line.game(), entrant.clone(), self.rules));
        match &self.entrants[opponent] {
            Entrant::Outside(other) => seat.hold_to_time(other.margin),
            _ if seat.clock().is_some() => seat.hold_to_time(MARGIN),
            _ => {}
        }
        let ready = match seat.new_game(line, seed, stop) {
            Err(NoMove::Lost(..)) if has_played => seat.new_game(line, seed, stop),
            ready => ready,
        };
        match ready {
            Err(NoMove::Lost(_, why) | NoMove::Unusable(why)) => {
                Err(NoMove::Unusable(format!("in player `{}`: {why}", self.plan.players[player])))
            }
            other => other.map(|()| {
                (self.guests)(player).into_iter().for_each(|it| seat.invite(line.game(), it));
                seat
            }),
        }
    }
}

fn unless_stopped<T>(result: Result<T, NoMove>) -> Option<Result<T, ArenaError>> {
    match result {
        Ok(done) => Some(Ok(done)),
        Err(NoMove::Interrupted) => None,
        Err(NoMove::Fault(fault)) => Some(Err(fault.into())),
        Err(other) => Some(Err(other.to_string().into())),
    }
}

/// Plays to the end, to the limit on moves, or to a resignation or forfeit, which it gives.
fn contest<G: Game>(
    line: &mut Line<'_, G>,
    seats: &mut [Competitor<'_, G>; 2],
    thinking: &mut [Thinking; 2],
    max_moves: usize,
    stop: &AtomicBool,
) -> Result<Option<(Verdict, String)>, NoMove> {
    while line.payoff()?.is_none() && line.moves().len() < max_moves {
        line.check_texts()?;
        let mover = line.to_move();
        let other_clock = seats[mover.opponent().index()].clock();
        let choice = match seats[mover.index()].choose(line, other_clock, stop) {
            _ if stop.load(Relaxed) => return Err(NoMove::Interrupted),
            Err(NoMove::Lost(ending, reason)) => {
                return Ok(Some((Verdict::new(Some(mover.opponent()), ending), reason)));
            }
            choice => choice?,
        };
        thinking[mover.index()].add(Thinking { moves: 1, seconds: choice.spent.as_secs_f64() });
        if !line.try_play(&choice.play.actions)? {
            let message = format!("the rules offer `{}`, but then refuse it", choice.play);
            return Err(line.trace(Fault::new(message)).into());
        }
    }
    Ok(None)
}

fn texts<A>(moves: &[Move<A>]) -> String {
    moves.iter().map(|played| played.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn record_info(
    result: &GameResult,
    rules: &RecordedRules,
    verdict: Option<Verdict>,
    opening_moves: usize,
) -> RecordInfo {
    let mut info = RecordInfo::default();
    (info.rules, info.players, info.verdict) = (rules.clone(), result.players.clone(), verdict);
    let [first, second] = result.engines.clone();
    let round = ("Round", Some(result.number.to_string()));
    let tags = [
        round,
        ("FirstEngine", first),
        ("SecondEngine", second),
        ("Reason", result.reason.clone()),
    ];
    info.tags.extend(tags.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
    if let Some(last) = opening_moves.checked_sub(1) {
        let mut remark = Remark::default();
        remark.comment = "end of the opening".into();
        info.remarks.insert(last, remark);
    }
    info
}
