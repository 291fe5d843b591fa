//! Our side of a talk with a UCI engine.

use std::ops::RangeInclusive;
use std::time::Duration;

use plyground_core::{Game, Line, Move, MoveError, Notation, Player};
use plyground_formats::position_text;
use plyground_formats::record::Ending;
use plyground_search::{Clock, Limits};

use super::info::News;
use super::outside::{Call, Progress};
use super::{Choice, NoMove, Question, excerpt};

/// What `startpos` means to a chess engine.
const USUAL_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const MOST_OPTIONS: usize = 1000;

pub(super) struct Uci {
    pub name: String,
    options: Vec<EngineOption>,
    /// The `MultiPV` that we last set.
    rank: usize,
}

struct EngineOption {
    name: String,
    values: Values,
}

enum Values {
    Button,
    Number(RangeInclusive<i64>),
    OneOf(Vec<String>),
    Any,
}

impl Uci {
    pub fn greet(call: &mut Call<'_>) -> Result<Uci, NoMove> {
        let mut uci = Uci { name: String::new(), options: Vec::new(), rank: 1 };
        call.link.ask("uci", "uci");
        loop {
            let line = call.link.prompt_line(call.stop)?;
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["uciok", ..] => break,
                ["id", "name", name @ ..] => uci.name = name.join(" "),
                ["option", "name", words @ ..] if uci.options.len() < MOST_OPTIONS => {
                    uci.options.push(EngineOption::read(words));
                }
                _ => {}
            }
        }
        for (name, value) in &call.settings.options {
            let command = uci.option(name).and_then(|option| option.command(value));
            call.link.tell(&command.map_err(|how| call.link.unusable(&how))?);
        }
        Ok(uci)
    }

    fn option(&self, name: &str) -> Result<&EngineOption, String> {
        let wanted = name.split_whitespace().collect::<Vec<_>>().join(" ");
        let found = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(&wanted));
        found.ok_or_else(|| {
            let names: Vec<_> = self.options.iter().map(|option| excerpt(&option.name)).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("has no option `{name}`; it has: {names}")
        })
    }

    pub fn new_game(call: &mut Call<'_>) -> Result<(), NoMove> {
        call.link.tell("ucinewgame");
        catch_up(call)
    }

    pub fn choose<G: Game>(
        &mut self,
        call: &mut Call<'_>,
        line: &Line<'_, G>,
        legal: &[Move<G::Action>],
        question: &Question<G::Action>,
        mut progress: Progress<'_, G::Action>,
    ) -> Result<Choice<G::Action>, NoMove> {
        let allowed = if question.only.is_empty() { legal } else { &question.only };
        let rank = self.set_rank(call, question.rank.clamp(1, allowed.len()))?;
        call.link.tell(&position(line));
        catch_up(call)?;
        call.link.ask("go", &go(call.timer.limits, line.to_move(), question));
        let (mut wait, mut news) = (call.wait(Some("stop")), News::default());
        let answer = loop {
            let said = wait.line(call.link, call.stop)?;
            let mut words = said.split_whitespace();
            match words.next() {
                Some("bestmove") => break words.next().unwrap_or("(none)").to_owned(),
                Some("info") if news.read(words, rank) => {
                    if let Some(progress) = &mut progress
                        && let Some(play) = named(line, news.favourite().unwrap_or(""))?
                    {
                        progress(&news.choice(line, play, call.link.spent(), rank)?);
                    }
                }
                _ => {}
            }
        };
        let spent = wait.end(call.link)?;
        let is_null = ["0000", "(none)", "none", "null"].contains(&answer.as_str());
        let play = match named(line, &answer)? {
            None if is_null => named(line, "pass")?,
            play => play,
        };
        match play {
            Some(play) if allowed.contains(&play) => Ok(news.choice(line, play, spent, rank)?),
            Some(play) => Err(call.link.unusable(&format!(
                "can't be kept to some moves: it ignored `searchmoves`, and chose {play}"
            ))),
            None if is_null => Err(call.link.lost(
                Ending::IllegalMove,
                &format!("played an illegal move: `{answer}`, though it has a legal one"),
            )),
            None => Err(call.not_a_move(&answer)),
        }
    }

    /// Asks for this many lines, or as many as the engine can give.
    fn set_rank(&mut self, call: &Call<'_>, wanted: usize) -> Result<usize, NoMove> {
        if wanted != self.rank {
            let lacking = |_| call.link.unusable("can't rank moves: it has no option `MultiPV`");
            let option = self.option("MultiPV").map_err(lacking)?;
            let rank = match &option.values {
                Values::Number(range) => (wanted as i64).min(*range.end()).max(1) as usize,
                _ => wanted,
            };
            call.link.tell(&format!("setoption name {} value {rank}", option.name));
            self.rank = rank;
        }
        Ok(self.rank)
    }
}

impl EngineOption {
    /// From the words after `option name`.
    fn read(words: &[&str]) -> EngineOption {
        let (name, rest) =
            words.split_at(words.iter().position(|&w| w == "type").unwrap_or(words.len()));
        let number = |key| rest.windows(2).find(|pair| pair[0] == key)?[1].parse().ok();
        let values = match rest.get(1).copied() {
            Some("button") => Values::Button,
            Some("check") => Values::OneOf(vec!["true".into(), "false".into()]),
            Some("spin") => Values::Number(
                number("min").unwrap_or(i64::MIN)..=number("max").unwrap_or(i64::MAX),
            ),
            Some("combo") if rest.contains(&"var") => Values::OneOf(
                rest.split(|&w| w == "var").skip(1).map(|var| var.join(" ")).collect(),
            ),
            _ => Values::Any,
        };
        EngineOption { name: name.join(" "), values }
    }

    /// The command that sets it. Engines ignore a wrong value in silence, so it is refused here.
    fn command(&self, value: &str) -> Result<String, String> {
        let name = &self.name;
        let refusal =
            |wanted: String| format!("takes {wanted} for its option `{name}`, not `{value}`");
        let value = match &self.values {
            Values::Button => return Ok(format!("setoption name {name}")),
            Values::Number(range) if !value.parse().is_ok_and(|number| range.contains(&number)) => {
                return Err(refusal(format!(
                    "a whole number from {} to {}",
                    range.start(),
                    range.end()
                )));
            }
            Values::OneOf(known) => {
                let found = known.iter().find(|known| known.eq_ignore_ascii_case(value));
                found.ok_or_else(|| refusal(known.join(" or ")))?
            }
            _ => value,
        };
        Ok(format!("setoption name {name} value {value}"))
    }
}

/// Waits until the engine has done all that it was told, and drops what it said meanwhile.
fn catch_up(call: &mut Call<'_>) -> Result<(), NoMove> {
    call.link.ask("isready", "isready");
    while call.link.prompt_line(call.stop)? != "readyok" {}
    Ok(())
}

fn named<G: Game>(line: &Line<'_, G>, text: &str) -> Result<Option<Move<G::Action>>, NoMove> {
    let mut onward = line.onward();
    match onward.play_text(text) {
        Err(MoveError::Fault(fault)) => Err(line.trace(fault).into()),
        _ => Ok(onward.undo()),
    }
}

/// The whole line is sent, since the engine needs it to see repetitions.
fn position<G: Game>(line: &Line<'_, G>) -> String {
    let (game, first) = (line.game(), &line.states()[0]);
    let text = position_text(game, first, 1);
    let is_start = match game.info().notation {
        Some(Notation::Chess) if text.split(' ').count() == 6 => text == USUAL_START,
        _ => *first == game.start(),
    };
    let start = if is_start { "position startpos".into() } else { format!("position fen {text}") };
    start + &listed("moves", line.moves())
}

fn listed<A>(key: &str, moves: &[Move<A>]) -> String {
    let texts: Vec<_> = moves.iter().map(|played| played.text.as_str()).collect();
    if texts.is_empty() { String::new() } else { format!(" {key} {}", texts.join(" ")) }
}

fn go<A>(mut limits: Limits, mover: Player, question: &Question<A>) -> String {
    // To many engines 0 means no limit, and their numbers have 32 bits.
    let ms = |time: Duration| time.as_millis().clamp(1, i32::MAX as u128) as u64;
    limits.playouts = None;
    if limits == Limits::default() {
        limits.time = Some(Limits::DEFAULT_TIME);
    }
    let other = limits.clock.map(|own| question.other_clock.unwrap_or(own));
    let [white, black] =
        if mover == Player::First { [limits.clock, other] } else { [other, limits.clock] };
    let increment = |clock: Clock| (!clock.increment.is_zero()).then(|| ms(clock.increment));
    let fields = [
        ("wtime", white.map(|clock| ms(clock.remaining))),
        ("btime", black.map(|clock| ms(clock.remaining))),
        ("winc", white.and_then(increment)),
        ("binc", black.and_then(increment)),
        ("movestogo", limits.clock.and_then(|clock| clock.moves_to_go).map(u64::from)),
        ("depth", limits.depth.map(u64::from)),
        ("nodes", limits.nodes),
        ("movetime", limits.time.map(ms)),
    ];
    let fields = fields.iter().filter_map(|&(key, value)| Some(format!(" {key} {}", value?)));
    format!("go{}{}", fields.collect::<String>(), listed("searchmoves", &question.only))
}
