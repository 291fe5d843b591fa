//! The questions of searches to the end of the game.
//!
//! A proof costs more the nearer its target is to the value, and far more after a wrong first move.
//! So the solver rehearses: it solves a smaller game, in which both players have only their
//! likeliest moves. That gives a guess of the value, and leaves good moves in the table.

use plyground_core::{Payoff, Player};

use super::knowledge::Knowledge;
use super::question::{Bound, Question};
use crate::Objective;

/// Targets go from the guess a step at a time. After this many, the rest is done by halves.
const MOST_STEPS: u32 = 32;

pub(super) struct Dive {
    /// The ply at which the game would be stopped as unfinished.
    horizon: u32,
    /// The question in hand.
    question: Option<Question>,
    /// What the rehearsal has found, until it is over.
    rehearsal: Option<Knowledge>,
    guess: Payoff,
    steps: u32,
    /// Neither player could settle a question within the limit on moves.
    pub is_useless: bool,
}

impl Dive {
    pub fn new(known: &Knowledge, horizon: u32, objective: Objective) -> Dive {
        // Where there is no margin to guess, the first question is who wins.
        let (least, most) = known.bounds();
        let rehearses = objective == Objective::Payoff && most - least > 2;
        let rehearsal = rehearses.then_some(*known);
        Dive { horizon, question: None, rehearsal, guess: 1, steps: 0, is_useless: false }
    }

    /// The question to work on.
    pub fn question(&mut self, known: &Knowledge) -> Question {
        if let Some(found) = self.rehearsal.take_if(|found| found.is_enough(Objective::Payoff)) {
            (self.guess, self.steps) = (found.bounds().0, 0);
        }
        let (least, most) = self.rehearsal.unwrap_or(*known).bounds();
        let open = self.question.filter(|old| least < old.target && old.target <= most);
        *self.question.insert(open.unwrap_or_else(|| {
            self.steps += 1;
            let target = if self.steps > MOST_STEPS { least.midpoint(most) } else { self.guess };
            Question {
                target: target.clamp(least + 1, most),
                horizon: self.horizon,
                prover: known.mover,
                is_rehearsal: self.rehearsal.is_some(),
                is_promised: false,
            }
        }))
    }

    /// Takes in the answer to the question in hand.
    pub fn answered(&mut self, question: Question, bound: Bound, mover: Player) {
        self.question = None;
        match &mut self.rehearsal {
            Some(found) => _ = found.learn(question, bound),
            None if bound.is_proved() => {}
            // The limit on moves stopped one player's proof. It may not stop the other's.
            None if question.prover == mover => {
                self.question = Some(Question { prover: mover.opponent(), ..question })
            }
            None => self.is_useless = true,
        }
    }
}
