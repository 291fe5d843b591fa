//! `analyze --review`: each move of a game against the best.

mod marks;
mod outside;
mod writer;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use plyground::{
    Analysis, Engine, Evaluation, Game, Judgement, Limits, Line, Method, Move, Player, Remark,
    Settings,
};
use plyground_protocol::client::OutsideSettings;

use super::report::{Failure, Report};
use super::start::Start;
use super::{Session, interrupt};
pub use marks::Scale;
use outside::OutsideJudge;
use writer::Writer;

/// For each search if the player has no limit, and for a second look before a move is marked.
const FIRST_LOOK: Duration = Duration::from_millis(250);
const SECOND_LOOK: Duration = Duration::from_secs(1);
/// The move played may take this many times the time to reach the depth of the best.
const TO_CATCH_UP: u32 = 4;
/// Between the reports that are left for Ctrl-C, each of which holds all the moves so far.
const REPORT_GAP: Duration = Duration::from_millis(100);

/// One move of the game. Its values are for the player who made it.
struct Entry<A> {
    mover: Player,
    text: String,
    /// Whether there was no other legal move.
    forced: bool,
    played: Analysis<A>,
    /// The best move, if that is another.
    better: Option<Analysis<A>>,
    /// How much of the mover's chances the move gave away, from 0 to 1.
    loss: f64,
    mark: Option<Judgement>,
}

/// The report, and a remark on each marked move by its index. An `outside` engine takes the
/// place of our search.
pub fn run<G: Game>(
    start: Start<'_, G>,
    mut settings: Settings,
    outside: Option<OutsideSettings>,
    quiet: bool,
    session: &Session,
) -> Result<(Report, BTreeMap<usize, Remark>), Failure> {
    let (game, moves) = (start.line.game(), start.line.moves());
    if moves.is_empty() {
        return Err(Failure::new("there are no moves to review; give --moves or --record"));
    }
    if settings.method == Method::Random {
        return Err(Failure::new("in --player: `random` can't judge moves; try `auto`"));
    }
    let mut outside = outside.map(|it| OutsideJudge::new(it, FIRST_LOOK, session)).transpose()?;
    let mut looks = vec![settings.limits];
    if settings.limits == Limits::default() && outside.is_none() {
        looks.push(settings.limits);
        (looks[0].time, looks[1].time) = (Some(FIRST_LOOK), Some(SECOND_LOOK));
    }
    // A trap may be worse than the best move.
    settings.traps = false;
    let writer = Writer::new(&start.line, &start.info.players);
    interrupt::so_far(writer.report(&[]));

    let (scale, mut engine) = (Scale::of(game), Engine::new(game, settings));
    let mut search = |limits, line: &Line<'_, G>, only: &[Move<G::Action>]| match &mut outside {
        Some(judge) => judge.search(line, only),
        None => {
            engine.set_limits(limits);
            Ok(engine.analyze_among(line, only, &interrupt::STOP, |_| {})?)
        }
    };
    let mut line = Line::starting_at(game, start.line.states()[0].clone());
    let (mut entries, mut reported) = (Vec::new(), None::<Instant>);
    for played in moves {
        let mut entry = weigh(&mut search, looks[0], &mut line, played, &scale)?;
        if let Some(&limits) = looks.get(1).filter(|_| entry.mark.is_some()) {
            entry = weigh(&mut search, limits, &mut line, played, &scale)?;
        }
        // A search that was cut short would mark the move wrongly.
        if interrupt::stopped() {
            break;
        }
        let progress = writer.progress(entries.len(), &entry);
        entries.push(entry);
        if reported.is_none_or(|at| at.elapsed() >= REPORT_GAP) {
            interrupt::so_far(writer.report(&entries));
            reported = Some(Instant::now());
        }
        if !quiet {
            session.output.note(&progress);
        }
        line.play(&played.actions).map_err(Failure::new)?;
    }
    // Freeing large tables takes time that the end of the program doesn't.
    std::mem::forget(engine);
    Ok((interrupt::marked(writer.report(&entries)), writer.remarks(&entries)))
}

/// Searches for the best move and then, if that is another, the move played. Both searches start
/// from the same position, so they see equally far, and an extra turn changes no sign.
fn weigh<G: Game>(
    search: &mut impl FnMut(
        Limits,
        &Line<'_, G>,
        &[Move<G::Action>],
    ) -> Result<Analysis<G::Action>, Failure>,
    mut limits: Limits,
    line: &mut Line<'_, G>,
    played: &Move<G::Action>,
    scale: &Scale,
) -> Result<Entry<G::Action>, Failure> {
    let forced = line.legal_moves()?.len() == 1;
    let best = search(limits, line, &[])?;
    let (mover, text) = (line.to_move(), played.text.clone());
    let mut entry =
        Entry { mover, text, forced, played: best, better: None, loss: 0.0, mark: None };
    if entry.played.best.as_ref() == Some(played) {
        return Ok(entry);
    }

    // Estimates swing from one depth to the next, so only those of one depth can be compared. The
    // best move's own may come from an unfinished deeper pass.
    if let Evaluation::Estimate(_) = entry.played.value {
        limits.depth = Some(entry.played.depth);
        limits.time = limits.time.map(|time| time.saturating_mul(TO_CATCH_UP));
        entry.played = search(limits, line, entry.played.best.as_slice())?;
    }
    let own = search(limits, line, std::slice::from_ref(played))?;
    let best = std::mem::replace(&mut entry.played, own);
    if scale.is_worse(&entry.played, &best) {
        (entry.loss, entry.mark) = scale.judge(&entry.played, &best);
        entry.better = Some(best);
    }
    Ok(entry)
}
