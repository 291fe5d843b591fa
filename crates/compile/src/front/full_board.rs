//! A full board has no move in games whose moves all need an empty cell. Most positions of an
//! exact search lie at the end of the game, so it pays to see that first.

use super::Front;

impl Front<'_> {
    /// Gives 0 if the board is full, where that alone proves that there is no legal move.
    pub(super) fn give_nothing_if_full(&mut self) -> Option<()> {
        let (start, saved) = (self.flow.checkpoint()?, self.save());
        let (zero, empty) = (self.graph.zero, self.empty());
        self.full = Some(self.occupied());
        let is_stuck = (0..self.layout.moves()).all(|form| self.can_any([form]) == Some(zero));
        let is_sure = is_stuck && !self.flow.may_fault_since(start);
        self.full = None;
        self.flow.undo(start);
        self.restore(&saved);
        if is_sure {
            let (open, has_room) = (self.label(), self.graph.any(empty));
            self.goto_if(has_room, open, &[]).and_then(|()| self.give::<()>(&[zero]));
            self.land(open)?;
        }
        Some(())
    }
}
