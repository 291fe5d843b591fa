//! Whoever chooses moves by itself, ours or outside.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use plyground_core::{Game, Line, Move};
use plyground_formats::record::{Ending, RecordedRules};
use plyground_search::{Clock, Engine, Hints, Opinion, Settings};

use super::timer::Timer;
use super::{Choice, NoMove, OutsideEngine, OutsideSettings, Question};

/// What a [`Competitor`] is made from. One entrant may have many, each in its own thread.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Entrant {
    /// One of our methods.
    Own(Settings),
    /// Another program.
    Outside(OutsideSettings),
}

/// Code of the caller's own, as a part of a player for one game.
pub enum Guest<G: Game> {
    /// It chooses the moves, in place of a method.
    Chooser(Chooser<G>),
    /// It judges positions for a method.
    Evaluator(Opinion<G>),
}

/// Gives a legal move. Each line that it sees continues the one before.
pub type Chooser<G> =
    Box<dyn FnMut(&Line<'_, G>) -> Result<Move<<G as Game>::Action>, NoMove> + Send>;

/// A player with its clock, for one game at a time.
pub struct Competitor<'g, G: Game>(Kind<'g, G>);

enum Kind<'g, G: Game> {
    Own(Box<Own<'g, G>>),
    Outside(Box<OutsideEngine<G>>),
}

struct Own<'g, G: Game> {
    engine: Engine<'g, G>,
    chooser: Option<Chooser<G>>,
    timer: Timer,
    margin: Option<Duration>,
}

impl<'g, G: Game> Competitor<'g, G> {
    /// A player of `game`, whose options are in `rules`. Nothing is started yet.
    pub fn new(game: &'g G, entrant: Entrant, rules: &RecordedRules) -> Self {
        Competitor(match entrant {
            Entrant::Own(settings) => {
                let timer = Timer::new(settings.limits);
                Kind::Own(Box::new(Own {
                    engine: Engine::new(game, settings),
                    chooser: None,
                    timer,
                    margin: None,
                }))
            }
            Entrant::Outside(settings) => {
                Kind::Outside(Box::new(OutsideEngine::new(settings, rules)))
            }
        })
    }

    /// Lets one of our methods lose on time too, when it is later than `margin`. An outside engine
    /// has the margin of its settings.
    pub fn hold_to_time(&mut self, margin: Duration) {
        if let Kind::Own(own) = &mut self.0 {
            own.margin = Some(margin);
        }
    }

    /// The outside engine, if it is one.
    pub fn outside(&self) -> Option<&OutsideEngine<G>> {
        match &self.0 {
            Kind::Own(_) => None,
            Kind::Outside(engine) => Some(engine),
        }
    }

    /// Its clock for the next move.
    pub fn clock(&self) -> Option<Clock> {
        match &self.0 {
            Kind::Own(own) => own.timer.limits.clock,
            Kind::Outside(engine) => engine.clock(),
        }
    }

    /// Gets it ready for a game that goes on from `line`, with a fresh clock and no memory of
    /// other games. Our methods take `seed` in place of that of their settings.
    pub fn new_game(
        &mut self,
        line: &Line<'g, G>,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<(), NoMove> {
        match &mut self.0 {
            Kind::Own(own) => {
                let mut settings = own.engine.settings().clone();
                settings.seed = seed;
                (own.engine, own.chooser) = (Engine::new(line.game(), settings), None);
                own.timer.reset();
                Ok(())
            }
            Kind::Outside(engine) => engine.new_game(line, stop),
        }
    }

    /// Gives one of our methods a guest, until the next [`Competitor::new_game`].
    pub fn invite(&mut self, game: &'g G, guest: Guest<G>) {
        let Kind::Own(own) = &mut self.0 else { return };
        match guest {
            Guest::Chooser(chooser) => own.chooser = Some(chooser),
            Guest::Evaluator(opinion) => {
                let settings = own.engine.settings().clone();
                own.engine = Engine::with_evaluator(game, settings, Hints::asking(game, opinion));
            }
        }
    }

    /// Its move at the end of `line`. The time goes off its clock.
    pub fn choose(
        &mut self,
        line: &Line<'_, G>,
        other_clock: Option<Clock>,
        stop: &AtomicBool,
    ) -> Result<Choice<G::Action>, NoMove> {
        match &mut self.0 {
            Kind::Own(own) => own.choose(line, stop),
            Kind::Outside(engine) => {
                engine.choose(line, &Question { other_clock, ..Question::default() }, stop, None)
            }
        }
    }

    /// Ends an outside engine's program, as dropping does.
    pub fn quit(&mut self) {
        if let Kind::Outside(engine) = &mut self.0 {
            engine.quit();
        }
    }
}

impl<G: Game> Own<'_, G> {
    fn choose(
        &mut self,
        line: &Line<'_, G>,
        stop: &AtomicBool,
    ) -> Result<Choice<G::Action>, NoMove> {
        self.engine.set_limits(self.timer.limits);
        let began = Instant::now();
        if let Some(chooser) = &mut self.chooser {
            return Ok(Choice::bare(chooser(line)?, began.elapsed()));
        }
        let analysis = self.engine.analyze(line, stop, |_| {})?;
        let spent = began.elapsed();
        if stop.load(Relaxed) {
            return Err(NoMove::Interrupted);
        }
        let mut choice = Choice::bare(analysis.best.ok_or(NoMove::Over)?, spent);
        if let Some(how) = self.margin.and_then(|margin| self.timer.lateness(spent, margin)) {
            let method = self.engine.settings().method.name();
            return Err(NoMove::Lost(Ending::Time, format!("`{method}` {how}")));
        }
        self.timer.charge(spent);
        (choice.depth, choice.nodes) = (Some(analysis.depth), Some(analysis.nodes));
        choice.variations[0].line = analysis.line;
        Ok(choice)
    }
}
