//! Which question to work on next.
//!
//! Two lines of work take turns. *Deepening* asks whether either player can force more within a few
//! moves, and so finds short wins in long games. *Diving* searches to the end of the game.

use plyground_core::Player;

use super::dive::Dive;
use super::effort::Effort;
use super::knowledge::Knowledge;
use super::question::{Bound, Question};
use crate::Objective;

/// Deepening does this much before diving starts.
const HEAD_START: u64 = 20_000;
/// The work that asking any question is worth.
const ASKING: u64 = 100;

pub(super) struct Plan {
    /// The ply at which the game would be stopped as unfinished.
    last_ply: u32,
    /// Games tend to last too long for diving.
    is_long: bool,
    /// The horizon of deepening, and its prover. The players take turns, the mover first.
    depth: u32,
    prover: Player,
    /// How many players have failed at the last ply.
    exhausted: u8,
    dive: Dive,
    is_diving: bool,
    deepened: Effort,
    dived: Effort,
}

impl Plan {
    pub fn new(known: &Knowledge, objective: Objective, last_ply: u32, is_long: bool) -> Plan {
        Plan {
            last_ply,
            is_long,
            depth: 1,
            prover: known.mover,
            exhausted: 0,
            dive: Dive::new(known, last_ply, objective),
            is_diving: false,
            deepened: Effort::default(),
            dived: Effort::default(),
        }
    }

    /// The work that is due to deepening after this much diving. It gets little where games seldom
    /// end early.
    fn deepening_due(&self, dived: u64) -> u64 {
        let ends_early = self.deepened.ended * 200 > self.deepened.cut_short;
        HEAD_START
            + match (self.is_long, ends_early) {
                (true, _) => dived * 8,
                (false, true) => dived / 5,
                (false, false) => dived / 64,
            }
    }

    /// The work to spend on making a win shorter, once it is proved.
    pub fn work_to_hurry(&self) -> u64 {
        // In a long game, a dive can prove a win that is far from the shortest.
        let least = if self.is_long { 4_000_000 } else { 2 * HEAD_START };
        least + self.deepened.work
    }

    /// The next question, and how much work it may have for now. There is none once neither player
    /// can force more within the limit on moves.
    pub fn next(&mut self, known: &Knowledge) -> Option<(Question, u64)> {
        let (deepened, dived) = (self.deepened.work, self.dived.work);
        self.is_diving = !self.dive.is_useless && deepened > self.deepening_due(dived);
        let (question, so_far) = match self.is_diving {
            true => (self.dive.question(known), dived),
            false => (known.next_aim(self.prover, self.depth.min(self.last_ply)), deepened),
        };
        (self.exhausted < 2).then_some((question, (HEAD_START + so_far) / 4))
    }

    /// Takes in the work on the last question, and its answer if there is one yet.
    pub fn note(
        &mut self,
        question: Question,
        effort: Effort,
        answer: Option<Bound>,
        mover: Player,
    ) {
        let effort = Effort { work: effort.work + ASKING, ..effort };
        *if self.is_diving { &mut self.dived } else { &mut self.deepened } += effort;
        match answer {
            Some(bound) if self.is_diving => self.dive.answered(question, bound, mover),
            Some(bound) if !bound.is_proved() => {
                self.exhausted += u8::from(question.horizon == self.last_ply);
                self.prover = self.prover.opponent();
                // Only a game with few positions can come so far that depths are skipped.
                self.depth += 1 + self.depth / 64 * 8;
            }
            _ => {}
        }
    }
}
