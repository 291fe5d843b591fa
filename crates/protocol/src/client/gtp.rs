//! Our side of a talk with a GTP engine.

use std::time::Duration;

use plyground_core::{Game, Line, Move, Notation, Player};
use plyground_formats::record::Ending;

use super::link::Link;
use super::outside::Call;
use super::{Choice, NoMove, excerpt};
use crate::gtp::vertex::{Vertex, Vocabulary, legal_vertices};

const SECOND: Duration = Duration::from_secs(1);

/// The first line of a success or of a refusal.
type Reply = Result<String, String>;

pub(super) struct Gtp<G: Game> {
    pub name: String,
    words: Vocabulary,
    /// That of the last command.
    id: u64,
    /// The game on the engine's board: its first position and its moves.
    first: Option<G::State>,
    moves: Vec<Move<G::Action>>,
    /// Whether it was told of a second a move, since it refused a fraction of one.
    rounded_up: bool,
}

impl<G: Game> Gtp<G> {
    pub fn greet(call: &mut Call<'_>, game: &G, komi: Option<&str>) -> Result<Self, NoMove> {
        let info = game.info();
        let boardless =
            || call.link.unusable(&format!("needs a board, and {} has none", info.title));
        let words = Vocabulary::new(&info).ok_or_else(boardless)?;
        let size = match (words.board().width, words.board().height) {
            (width, height) if width == height => width.to_string(),
            (width, height) => format!("{width} {height}"),
        };
        let (name, moves) = (String::new(), Vec::new());
        let mut gtp = Gtp { name, words, id: 0, first: None, moves, rounded_up: false };
        if let Ok(name) = gtp.command(call, "name")? {
            let version = gtp.command(call, "version")?.unwrap_or_default();
            gtp.name = format!("{name} {version}").trim().into();
        }
        gtp.demand(call, &format!("boardsize {size}"))?;
        komi.map(|komi| gtp.demand(call, &format!("komi {komi}"))).transpose()?;
        for (name, value) in &call.settings.options {
            gtp.demand(call, format!("{name} {value}").trim())?;
        }
        Ok(gtp)
    }

    pub fn note(&self) -> Option<&'static str> {
        self.rounded_up.then_some("counts in whole seconds, so it has 1 s a move")
    }

    pub fn new_game(&mut self, call: &mut Call<'_>, line: &Line<'_, G>) -> Result<(), NoMove> {
        self.first = None;
        self.follow(call, line)
    }

    pub fn choose(
        &mut self,
        call: &mut Call<'_>,
        line: &Line<'_, G>,
        legal: &[Move<G::Action>],
    ) -> Result<Choice<G::Action>, NoMove> {
        // Engines differ on whose turn it is at a forced pass, so none is asked for one.
        if let [only] = legal
            && is_forced_pass(&mut line.onward())?
        {
            return Ok(Choice::bare(only.clone(), Duration::ZERO));
        }
        self.follow(call, line)?;
        let colour = self.words.colour(line.to_move());
        let mut wait = call.wait(None);
        if self.rounded_up {
            wait.timer.limits.time = Some(SECOND);
        }
        let limits = wait.timer.limits;
        let by_clock = limits.clock.map(|clock| (clock.remaining, clock.moves_to_go.unwrap_or(0)));
        let left = match (limits.time, by_clock) {
            (Some(time), Some((left, _))) => Some((time.min(left), 1)),
            // `time_settings` has said it all, and a fraction would be lost here.
            (_, left) => left,
        };
        if let Some((left, stones)) = left.filter(|_| limits.time.is_none_or(|it| it >= SECOND)) {
            // It is optional. Rounding down never promises time that isn't there.
            let _ =
                self.command(call, &format!("time_left {colour} {} {stones}", seconds(left)))?;
        }
        self.send(call.link, &format!("genmove {colour}"));
        let reply = loop {
            if let Some(reply) = reply(&wait.line(call.link, call.stop)?, self.id) {
                break reply;
            }
        };
        let spent = wait.end(call.link)?;
        let refusal = |why: String| format!("refused to move: {}", excerpt(&why));
        let answer = reply.map_err(|why| call.link.lost(Ending::Forfeit, &refusal(why)))?;
        let word = answer.split_whitespace().next().unwrap_or("");
        let found = self.words.find(&mut line.onward(), word).map_err(|fault| line.trace(fault))?;
        let play = found.ok_or_else(|| call.not_a_move(word))?;
        self.moves.push(play.clone());
        Ok(Choice::bare(play, spent))
    }

    /// Brings the engine's board to the end of the line. Moves are taken back by starting again,
    /// since `undo` is optional.
    fn follow(&mut self, call: &mut Call<'_>, line: &Line<'_, G>) -> Result<(), NoMove> {
        let first = &line.states()[0];
        if self.first.as_ref() != Some(first) || !line.moves().starts_with(&self.moves) {
            self.demand(call, "clear_board")?;
            self.set_time(call)?;
            self.set_up(call, line.game(), first)?;
            (self.first, self.moves) = (Some(first.clone()), Vec::new());
        }
        let (mut known, news) = (line.clone(), &line.moves()[self.moves.len()..]);
        for _ in news {
            known.undo();
        }
        for played in news {
            let word = self.words.name(&mut known, &played.actions)?.unwrap_or(played.text.clone());
            let command = format!("play {} {word}", self.words.colour(known.to_move()));
            if let Err(why) = self.command(call, &command)?
                && !is_forced_pass(&mut known)?
            {
                let how = format!("refused a legal move, `{command}`: {}", excerpt(&why));
                return Err(call.link.lost(Ending::Forfeit, &how));
            }
            known.try_play(&played.actions)?;
            self.moves.push(played.clone());
        }
        Ok(())
    }

    /// Stones can be put down in any order only where doing so changes no others.
    fn set_up(&mut self, call: &mut Call<'_>, game: &G, first: &G::State) -> Result<(), NoMove> {
        if *first == game.start() {
            return Ok(());
        }
        let info = game.info();
        let stones = game.view(first).pieces.into_iter().map(|(at, it)| Some((at, it.owner?)));
        let is_simple =
            matches!(info.notation, Some(Notation::Go | Notation::Gomoku | Notation::Hex))
                && game.view(&game.start()).pieces.is_empty();
        let stones: Option<Vec<(_, Player)>> = stones.collect();
        let Some(stones) = stones.filter(|_| is_simple) else {
            return Err(call.link.unusable(&format!(
                "speaks GTP, which can't set up a position of {}; give the moves that lead to it",
                info.title
            )));
        };
        stones.into_iter().try_for_each(|(cell, owner)| {
            let vertex = self.words.text(&Vertex::Cell(cell));
            self.demand(call, &format!("play {} {vertex}", self.words.colour(owner)))
        })
    }

    /// GTP counts whole seconds, but some engines take fractions. One that knows no time at all is
    /// simply held to ours.
    fn set_time(&mut self, call: &mut Call<'_>) -> Result<(), NoMove> {
        let limits = call.settings.limits;
        if let Some(time) = limits.time.filter(|&time| time < SECOND) {
            let exact = self.command(call, &format!("time_settings 0 {} 1", time.as_secs_f64()))?;
            self.rounded_up = exact.is_err() && self.command(call, "time_settings 0 1 1")?.is_ok();
            return Ok(());
        }
        let clock = limits.clock.map(|it| (seconds(it.remaining).max(1), it.moves_to_go));
        let times = match (limits.time, clock) {
            (Some(time), _) => format!("0 {} 1", seconds(time)),
            (_, Some((period, Some(moves)))) => format!("0 {period} {moves}"),
            (_, Some((all, None))) => format!("{all} 0 0"),
            (None, None) => return Ok(()),
        };
        self.command(call, &format!("time_settings {times}")).map(drop)
    }

    fn send(&mut self, link: &mut Link, command: &str) {
        self.id += 1;
        link.ask(command, &format!("{} {command}", self.id));
    }

    fn command(&mut self, call: &mut Call<'_>, command: &str) -> Result<Reply, NoMove> {
        self.send(call.link, command);
        loop {
            if let Some(reply) = reply(&call.link.prompt_line(call.stop)?, self.id) {
                return Ok(reply);
            }
        }
    }

    /// A command without which the engine is of no use.
    fn demand(&mut self, call: &mut Call<'_>, command: &str) -> Result<(), NoMove> {
        let refusal = |why: String| format!("refused `{command}`: {}", excerpt(&why));
        self.command(call, command)?.map(drop).map_err(|why| call.link.unusable(&refusal(why)))
    }
}

fn seconds(time: Duration) -> u64 {
    time.as_secs().min(i32::MAX as u64)
}

fn is_forced_pass<G: Game>(line: &mut Line<'_, G>) -> Result<bool, NoMove> {
    Ok(matches!(legal_vertices(line)?[..], [(Vertex::Pass, _)]))
}

/// The reply to command `id`, if the line begins it. Banners and further lines of a reply don't.
fn reply(line: &str, id: u64) -> Option<Reply> {
    let rest = line.strip_prefix(['=', '?']).filter(|rest| !rest.starts_with(['=', '?', '-']))?;
    let (word, after) =
        rest.trim_start().split_once([' ', '\t']).unwrap_or((rest.trim_start(), ""));
    let text = match word.parse::<u64>() {
        Ok(given) if given == id => after,
        Ok(_) if rest.starts_with(word) => return None,
        _ if rest.ends_with('=') => return None,
        _ => rest,
    };
    let text = text.trim().to_owned();
    Some(if line.starts_with('=') { Ok(text) } else { Err(text) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_told_from_other_lines() {
        for line in ["=7 D4", "= 7 D4", "=7\tD4", "= D4", "=D4"] {
            assert_eq!(reply(line, 7), Some(Ok("D4".into())), "{line}");
        }
        assert_eq!(reply("?7 illegal move", 7), Some(Err("illegal move".into())));
        assert_eq!(reply("=7", 7), Some(Ok(String::new())));
        for line in ["", "D4", "=6 D4", "=======", "= Welcome ="] {
            assert_eq!(reply(line, 7), None, "{line}");
        }
    }
}
