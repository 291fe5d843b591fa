//! The moves that go with a proof. They are found by asking again, which the table makes quick.

use plyground_core::{Fault, Game, Line, MoveError, Player};

use super::crew::{Answer, Crew, Spot};
use super::knowledge::Knowledge;
use super::question::{Bound, Place, Question};
use crate::random;

/// Plays on from the position being solved, with each player keeping what was proved for them.
pub(super) struct Walk<'g, G: Game> {
    pub line: Line<'g, G>,
    /// Moves played here.
    ply: u32,
    forced: [Bound; 2],
    /// The player who can force the greatest payoff of the game, so that only speed is at stake.
    hurrying: Option<Player>,
    /// The work left for making that win shorter.
    spare: u64,
}

impl<'g, G: Game> Walk<'g, G> {
    pub fn new(line: &Line<'g, G>, known: &Knowledge, spare: u64) -> Self {
        let forced = Player::BOTH.map(|player| known.forced(player));
        let (least, most) = known.bounds();
        let hurrying = known
            .winner()
            .filter(|&winner| least == most && !known.forced(winner.opponent()).is_proved());
        Walk { line: line.clone(), ply: 0, forced, hurrying, spare }
    }

    pub fn spot(&self) -> Spot<G> {
        let mover = self.line.game().to_move(self.line.state());
        let history = self.line.context().history().digest(None);
        let place = Place { mover, target: 0, ply: self.ply, steps: 0, history, recent: [0; 2] };
        Spot { state: self.line.state().clone(), cx: self.line.context().clone(), place }
    }

    /// The ply by which a player can force what was proved.
    pub fn end(&self, player: Player) -> Option<u32> {
        Some(self.forced[player.index()])
            .filter(|forced| forced.is_proved())
            .map(|forced| forced.end)
    }

    /// Plays a move, unless a limit is reached first. The game must not be over.
    pub fn step(&mut self, crew: &mut Crew<'_, G>) -> Result<bool, Fault> {
        let spot = self.spot();
        let (delay, mover) = (self.hurry(crew, &spot)?, spot.place.mover);
        // A player with nothing to keep holds out for as long as is known to be possible.
        let [own, other] = [mover, mover.opponent()].map(|player| {
            let end = self.end(player).filter(|&end| self.ply < end)?;
            let question = Question::new(player, self.forced[player.index()].payoff, end, mover);
            Some(Question { is_promised: true, ..question })
        });
        self.answer(crew, own.or(delay).or(other))
    }

    /// Plays the best move for a question or, without one, any move.
    pub fn answer(
        &mut self,
        crew: &mut Crew<'_, G>,
        question: Option<Question>,
    ) -> Result<bool, Fault> {
        let (game, mut spot, mut actions) = (crew.game, self.spot(), Vec::new());
        let mover = spot.place.mover;
        while let Some(question) = question {
            let Some(Answer { bound, action }) =
                crew.ask(&spot, question, u64::MAX).map_err(|fault| self.trace(fault, &actions))?
            else {
                return Ok(false);
            };
            if question.is_granted(bound, mover) {
                self.forced[question.prover.index()].end = bound.end;
            } else if question.prover == mover {
                return Ok(false);
            }
            let Some(action) = action else { break };
            actions.push(action);
            let from = spot.state.clone();
            let played = game.play(&from, action, &mut spot.state, &mut spot.cx);
            _ = played.map_err(|proof| self.line.trace(spot.cx.take_fault(proof)))?;
            if !game.mid_move(&spot.state) {
                break;
            }
            spot.place.steps += 1;
        }
        let actions = random::finish_move(&mut self.line, actions)?;
        self.line.play(&actions).map_err(|error| match error {
            MoveError::Fault(fault) => fault,
            _ => self.line.trace(Fault::refused_move()),
        })?;
        self.ply += 1;
        Ok(true)
    }

    /// Looks for the shortest win from here, while there is work to spare. Gives the question of the
    /// furthest horizon by which there is none.
    fn hurry(&mut self, crew: &mut Crew<'_, G>, spot: &Spot<G>) -> Result<Option<Question>, Fault> {
        let Some(winner) = self.hurrying else { return Ok(None) };
        let (forced, mover, mut failed) =
            (&mut self.forced[winner.index()], spot.place.mover, None);
        // Each move may have half of what is left.
        let last = crew.effort.work + self.spare / 2;
        for horizon in self.ply + 1..forced.end.min(self.ply + 200) {
            let (question, before) =
                (Question::new(winner, forced.payoff, horizon, mover), crew.effort.work);
            let answer = crew
                .ask(spot, question, last.saturating_sub(before))
                .map_err(|fault| self.line.trace(fault))?;
            self.spare = self.spare.saturating_sub(crew.effort.work - before);
            let Some(answer) = answer else { break };
            if question.is_granted(answer.bound, mover) {
                forced.end = answer.bound.end;
                break;
            }
            failed = Some(question);
        }
        Ok(failed.filter(|_| mover != winner))
    }

    /// Puts the moves so far, and the actions of the move in hand, before the trail of a fault.
    fn trace(&self, fault: Fault, begun: &[G::Action]) -> Fault {
        let mut cx = self.line.context().clone();
        let proof = cx.fail(fault);
        let proof = cx.blame_all(proof, self.line.game(), self.line.state(), begun);
        self.line.trace(cx.take_fault(proof))
    }
}
