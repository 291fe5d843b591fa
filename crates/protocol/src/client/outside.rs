//! An outside engine through any number of games.

use std::sync::atomic::AtomicBool;

use plyground_core::{Game, Line};
use plyground_formats::record::{Ending, RecordedRules};
use plyground_search::Clock;

use super::gtp::Gtp;
use super::link::Link;
use super::timer::{Timer, Wait};
use super::uci::Uci;
use super::{Choice, NoMove, OutsideSettings, Protocol, Question, excerpt};

pub(super) type Progress<'a, A> = Option<&'a mut dyn FnMut(&Choice<A>)>;

/// A program that plays one game with one set of options.
///
/// It is started when it is first needed. After any failure but a resignation it is killed, and the
/// next call starts it again. Dropping this ends it, and all that it has started.
pub struct OutsideEngine<G: Game> {
    settings: OutsideSettings,
    komi: Option<String>,
    name: String,
    timer: Timer,
    running: Option<(Link, Talk<G>)>,
}

enum Talk<G: Game> {
    Uci(Uci),
    Gtp(Gtp<G>),
}

/// What each exchange with a running engine needs.
pub(super) struct Call<'a> {
    pub link: &'a mut Link,
    pub settings: &'a OutsideSettings,
    pub timer: Timer,
    pub stop: &'a AtomicBool,
}

impl<'a> Call<'a> {
    pub fn wait(&self, reminder: Option<&'static str>) -> Wait<'a> {
        Wait { timer: self.timer, settings: self.settings, reminder }
    }

    /// The verdict on an answer that names no legal move.
    pub fn not_a_move(&self, answer: &str) -> NoMove {
        if answer.eq_ignore_ascii_case("resign") {
            return self.link.lost(Ending::Resignation, "resigned");
        }
        let how = format!("played an illegal move: `{}`", excerpt(answer));
        self.link.lost(Ending::IllegalMove, &how)
    }
}

impl<G: Game> OutsideEngine<G> {
    /// An engine for the game that has these options. GTP passes on its `komi`.
    pub fn new(settings: OutsideSettings, rules: &RecordedRules) -> Self {
        OutsideEngine {
            komi: rules.option("komi").map(String::from),
            name: settings.command.clone(),
            timer: Timer::new(settings.limits),
            running: None,
            settings,
        }
    }

    /// What it calls itself or, until it has, its command.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its clock for the next move.
    pub fn clock(&self) -> Option<Clock> {
        self.timer.limits.clock
    }

    /// What its user should know of how it took its settings.
    pub fn note(&self) -> Option<String> {
        let Some((_, Talk::Gtp(gtp))) = &self.running else { return None };
        gtp.note().map(|note| format!("`{}` {note}", self.settings.command))
    }

    /// Gets it ready for a game that goes on from `line`, with a fresh clock.
    pub fn new_game(&mut self, line: &Line<'_, G>, stop: &AtomicBool) -> Result<(), NoMove> {
        self.timer.reset();
        let was_running = self.running.is_some();
        let begin = |talk: &mut Talk<G>, call: &mut Call<'_>| match talk {
            Talk::Uci(_) => Uci::new_game(call),
            Talk::Gtp(gtp) => gtp.new_game(call, line),
        };
        match self.exchange(line.game(), stop, begin) {
            // Some engines leave after a game, which is no fault in the next.
            Err(NoMove::Lost(..)) if was_running => self.exchange(line.game(), stop, begin),
            ready => ready,
        }
    }

    /// Its move at the end of `line`, which needn't continue the line of the last call. The time
    /// goes off its clock. `progress` hears of each new best line.
    pub fn choose(
        &mut self,
        line: &Line<'_, G>,
        question: &Question<G::Action>,
        stop: &AtomicBool,
        progress: Progress<'_, G::Action>,
    ) -> Result<Choice<G::Action>, NoMove> {
        let legal = line.onward().legal_moves().map_err(|fault| line.trace(fault))?;
        if legal.is_empty() {
            return Err(NoMove::Over);
        }
        let choice = self.exchange(line.game(), stop, |talk, call| match talk {
            Talk::Uci(uci) => uci.choose(call, line, &legal, question, progress),
            Talk::Gtp(_) if question.rank > 1 || !question.only.is_empty() => {
                Err(call.link.unusable("speaks GTP, which can neither rank moves nor keep to some"))
            }
            Talk::Gtp(gtp) => gtp.choose(call, line, &legal),
        })?;
        self.timer.charge(choice.spent);
        Ok(choice)
    }

    /// Ends the program, giving it a moment to do so itself.
    pub fn quit(&mut self) {
        if let Some((link, _)) = self.running.take() {
            link.quit();
        }
    }

    fn exchange<T>(
        &mut self,
        game: &G,
        stop: &AtomicBool,
        work: impl FnOnce(&mut Talk<G>, &mut Call<'_>) -> Result<T, NoMove>,
    ) -> Result<T, NoMove> {
        let (mut link, mut talk) =
            self.running.take().map_or_else(|| self.start(game, stop), Ok)?;
        let mut call = Call { link: &mut link, settings: &self.settings, timer: self.timer, stop };
        let result = work(&mut talk, &mut call);
        if matches!(result, Ok(_) | Err(NoMove::Lost(Ending::Resignation, _))) {
            self.running = Some((link, talk));
        }
        result
    }

    fn start(&mut self, game: &G, stop: &AtomicBool) -> Result<(Link, Talk<G>), NoMove> {
        let settings = &self.settings;
        let mut texts = settings.options.iter().flat_map(|(name, value)| [name, value]);
        if let Some(text) = texts.find(|text| text.contains(char::is_control)) {
            return Err(NoMove::Unusable(format!(
                "an option can't hold a line end or another control character: {text:?}"
            )));
        }
        let mut link = Link::start(settings)?;
        let call = &mut Call { link: &mut link, settings, timer: self.timer, stop };
        let talk = match settings.protocol {
            Protocol::Uci => Talk::Uci(Uci::greet(call)?),
            Protocol::Gtp => Talk::Gtp(Gtp::greet(call, game, self.komi.as_deref())?),
        };
        let (Talk::Uci(Uci { name, .. }) | Talk::Gtp(Gtp { name, .. })) = &talk;
        if !name.is_empty() {
            self.name = excerpt(name);
        }
        Ok((link, talk))
    }
}

impl<G: Game> Drop for OutsideEngine<G> {
    fn drop(&mut self) {
        self.quit();
    }
}
