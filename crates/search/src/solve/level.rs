//! Working space for each level of the recursion, made once and then reused.

use plyground_core::Game;

use super::order::Choice;

pub(super) struct Level<G: Game> {
    /// The position after the action in hand.
    pub next: G::State,
    pub actions: Vec<G::Action>,
    pub choices: Vec<Choice>,
    deeper: Option<Box<Level<G>>>,
}

impl<G: Game> Level<G> {
    pub fn new(like: &G::State) -> Self {
        Level { next: like.clone(), actions: Vec::new(), choices: Vec::new(), deeper: None }
    }

    /// The position after the action in hand, and the space for searching it.
    #[inline]
    pub fn down(&mut self) -> (&G::State, &mut Level<G>) {
        (&self.next, self.deeper.get_or_insert_with(|| Box::new(Level::new(&self.next))))
    }
}

impl<G: Game> Drop for Level<G> {
    /// One at a time, since a long chain would overflow the stack.
    fn drop(&mut self) {
        let mut deeper = self.deeper.take();
        while let Some(mut level) = deeper {
            deeper = level.deeper.take();
        }
    }
}
