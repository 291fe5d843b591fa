//! From two values to a mark, in any game.
//!
//! Every value becomes the mover's chances, from 0 for a loss to 1 for a win. So the same slip
//! counts for much in a close game, and for little in one that is decided.

use plyground::{Analysis, Checked, Context, Evaluation, Evaluator, Game, Hints, Judgement, Rng};

use crate::cli::interrupt;

/// The least loss of chances that earns each mark.
const MARKS: [(f64, Judgement); 3] =
    [(0.2, Judgement::Blunder), (0.12, Judgement::Mistake), (0.06, Judgement::Dubious)];
/// Missing a win within this many moves earns a mark, however good the position stays.
const SHORT_WIN: u32 = 5;
/// The random games that show the usual size of a lead.
const GAMES: u64 = 32;
const ACTIONS_PER_GAME: usize = 200;
/// The log-odds of a win with the usual lead of random play, which is a large one.
const USUAL_ODDS: f64 = 2.0;

/// The size of a game's numbers, which no rule states.
pub struct Scale {
    /// The mean sizes of an estimate and of a shown payoff, in random games.
    estimate: f64,
    payoff: f64,
    /// What all those estimates are multiples of.
    step: u32,
    /// The shown payoff of a draw.
    even: f64,
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, number: f64) {
        (self.sum, self.count) = (self.sum + number.abs(), self.count + 1.0);
    }

    fn or_one(&self) -> f64 {
        if self.sum > 0.0 { self.sum / self.count } else { 1.0 }
    }
}

impl Scale {
    /// It is the same on every run.
    pub fn of<G: Game>(game: &G) -> Scale {
        let (mut hints, even) = (Hints::new(game), game.payoff_number(0));
        hints.prepare(game, &|| !interrupt::stopped());
        let (mut estimates, mut payoffs) = (Mean::default(), Mean::default());
        let mut step = 0;
        let mut watch = |rng: &mut Rng| -> Checked<()> {
            let (mut here, mut next, mut spare) = (game.start(), game.start(), Vec::new());
            let cx = &mut Context::starting_at(game, &here);
            for _ in (0..ACTIONS_PER_GAME).take_while(|_| !interrupt::stopped()) {
                let mut payoff = game.outcome(&here, cx)?;
                if payoff.is_none()
                    && game.play_random(&here, &mut next, rng, &mut spare, cx)?.is_none()
                {
                    payoff = Some(game.stuck(&here, cx)?);
                }
                if let Some(payoff) = payoff {
                    payoffs.add(game.payoff_number(payoff) - even);
                    break;
                }
                if !game.mid_move(&here) {
                    let estimate = hints.evaluate(game, &here, cx)?;
                    estimates.add(estimate.into());
                    step = common_divisor(step, estimate.unsigned_abs());
                }
                std::mem::swap(&mut here, &mut next);
                cx.enter(game, &here);
            }
            Ok(())
        };
        for seed in 0..GAMES {
            // A fault that lies within the reach of the review is for its searches to report.
            let _ = watch(&mut Rng::new(seed));
        }
        Scale { estimate: estimates.or_one().max(1.0), payoff: payoffs.or_one(), step, even }
    }

    /// The mover's chances, were an estimate higher by `allowance`.
    pub fn chances<A>(&self, analysis: &Analysis<A>, allowance: f64) -> f64 {
        let of_lead = |lead: f64| 1.0 / (1.0 + (-USUAL_ODDS * lead).exp());
        let guess = match analysis.value {
            Evaluation::Payoff(payoff) => of_sign(payoff),
            Evaluation::WinRate(rate) => rate,
            Evaluation::MeanPayoff(mean) => of_lead((mean - self.even) / self.payoff),
            Evaluation::Estimate(estimate) => {
                of_lead((f64::from(estimate) + allowance) / self.estimate)
            }
            _ => 0.5,
        };
        guess.max(of_sign(*analysis.bounds.start())).min(of_sign(*analysis.bounds.end()))
    }

    /// Whether a move is worth less than the best. Winning later is no worse.
    pub fn is_worse<A>(&self, played: &Analysis<A>, best: &Analysis<A>) -> bool {
        is_proved_worse(played, best)
            || misses_a_win(played, best)
            || self.chances(played, 0.0) < self.chances(best, 0.0)
    }

    /// The chances that a worse move gave away, and its mark.
    pub fn judge<A>(&self, played: &Analysis<A>, best: &Analysis<A>) -> (f64, Option<Judgement>) {
        // Coarse estimates may differ by a step through rounding alone.
        let allowance = f64::from(self.step) / 2.0;
        let loss = (self.chances(best, 0.0) - self.chances(played, allowance)).max(0.0);
        let by_loss = MARKS.iter().find(|&&(least, _)| loss >= least).map(|&(_, mark)| mark);
        let mark = if played.bounds.end().signum() < best.bounds.start().signum() {
            Some(Judgement::Blunder)
        } else if is_proved_worse(played, best) || misses_a_win(played, best) {
            by_loss.or(Some(Judgement::Dubious))
        } else {
            by_loss
        };
        (loss, mark)
    }
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// The chances that a payoff stands for.
fn of_sign(payoff: i64) -> f64 {
    (payoff.signum() + 1) as f64 / 2.0
}

fn is_proved_worse<A>(played: &Analysis<A>, best: &Analysis<A>) -> bool {
    played.bounds.end() < best.bounds.start()
}

/// Whether a short win was proved, and after the move no longer is.
fn misses_a_win<A>(played: &Analysis<A>, best: &Analysis<A>) -> bool {
    let is_short = best.distance.is_some_and(|moves| moves <= SHORT_WIN);
    is_short && *best.bounds.start() > 0 && *played.bounds.start() <= 0
}
