//! Whoever chooses moves by itself, ours or outside.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use plyground_core::{Game, Line};
use plyground_formats::record::{Ending, RecordedRules};
use plyground_search::{Clock, Engine, Settings};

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

/// A player with its clock, for one game at a time.
pub struct Competitor<'g, G: Game>(Kind<'g, G>);

enum Kind<'g, G: Game> {
    Own(Box<Own<'g, G>>),
    Outside(Box<OutsideEngine<G>>),
}

struct Own<'g, G: Game> {
    engine: Engine<'g, G>,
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
                own.engine = Engine::new(line.game(), settings);
                own.timer.reset();
                Ok(())
            }
            Kind::Outside(engine) => engine.new_game(line, stop),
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
        let analysis = self.engine.search(line, stop, |_| {})?;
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
