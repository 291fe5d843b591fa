//! An outside engine as the judge of a review.

use std::time::Duration;

use plyground::{Analysis, Engine, Evaluation, Game, Limits, Line, Method, Move, Settings};
use plyground_protocol::client::{Claim, OutsideEngine, OutsideSettings, Protocol, Question};

use crate::cli::report::Failure;
use crate::cli::{Session, interrupt};

/// The lead, in hundredths of a pawn, that multiplies the odds of a win by e.
const CENTIPAWNS: f64 = 270.0;

pub struct OutsideJudge<G: Game>(OutsideEngine<G>);

impl<G: Game> OutsideJudge<G> {
    /// `time` is for each search, if the engine has no limit of its own.
    pub fn new(
        mut settings: OutsideSettings,
        time: Duration,
        session: &Session,
    ) -> Result<Self, Failure> {
        if settings.protocol != Protocol::Uci {
            return Err(Failure::new("in --player: GTP gives no scores to review by; try `auto`"));
        }
        if settings.limits == Limits::default() {
            // It can't be late for a limit that the user didn't give.
            (settings.limits.time, settings.margin) = (Some(time), Duration::from_secs(10));
        }
        Ok(OutsideJudge(OutsideEngine::new(settings, session.rules)))
    }

    /// Its score is given as a win rate, since its units are not those of the game's estimates.
    /// After Ctrl-C the result means nothing.
    pub fn search(
        &mut self,
        line: &Line<'_, G>,
        only: &[Move<G::Action>],
    ) -> Result<Analysis<G::Action>, Failure> {
        let stop = &interrupt::STOP;
        // A random choice proves nothing, and neither does a claim.
        let mut analysis =
            Engine::new(line.game(), Settings::new(Method::Random)).analyze(line, stop, |_| {})?;
        let mut question = Question::default();
        question.only = only.to_vec();
        let ready = self.0.new_game(line, stop);
        let mut choice = match ready.and_then(|()| self.0.choose(line, &question, stop, None)) {
            Err(_) if interrupt::stopped() => return Ok(analysis),
            choice => choice?,
        };
        let best = choice.variations.swap_remove(0);
        analysis.value = Evaluation::WinRate(match best.claim {
            Some(Claim::Estimate(lead)) => 1.0 / (1.0 + (-f64::from(lead) / CENTIPAWNS).exp()),
            Some(Claim::Mate(moves)) => f64::from(moves > 0),
            _ => {
                let (name, play) = (self.0.name(), choice.play);
                return Err(Failure::new(format!("{name} gave no score for its move {play}")));
            }
        });
        (analysis.best, analysis.line) = (Some(choice.play), best.line);
        Ok(analysis)
    }
}
