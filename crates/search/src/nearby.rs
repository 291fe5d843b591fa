//! Which actions are next to each other on the board.
//!
//! Asking every candidate for its priority would cost a playout most of its speed. But an action is
//! mostly made urgent by one beside it, so those few are worth asking.

use plyground_core::{Cell, Checked, Context, Game, Value};

/// A game with more actions than this moves pieces about, and each would have many neighbours.
const MOST_ACTIONS: usize = 1 << 12;

/// The neighbours among the actions played so far that name just one cell.
pub(crate) struct Nearby<A> {
    /// By the index of an action, once it has been played.
    neighbours: Vec<Option<Vec<A>>>,
    placed: Vec<(A, Cell)>,
}

impl<A: Copy> Nearby<A> {
    pub fn new<G: Game<Action = A>>(game: &G) -> Option<Self> {
        let count = game.action_count().filter(|&count| count <= MOST_ACTIONS)?;
        Some(Nearby { neighbours: vec![None; count], placed: Vec::new() })
    }

    #[inline]
    pub fn to<G: Game<Action = A>>(&self, game: &G, action: A) -> &[A] {
        self.neighbours.get(game.action_index(action)).and_then(Option::as_deref).unwrap_or(&[])
    }

    /// Takes note of a legal action of `state`.
    #[inline]
    pub fn note<G: Game<Action = A>>(
        &mut self,
        game: &G,
        state: &G::State,
        action: A,
        cx: &mut Context,
    ) -> Checked<()> {
        if let Some(None) = self.neighbours.get(game.action_index(action)) {
            let parameters = game.describe(state, action, cx)?.parameters;
            let mut cells = parameters.iter().filter_map(|(_, value)| match value {
                Value::Cell(cell) => Some(*cell),
                _ => None,
            });
            self.add(game, action, cells.next().filter(|_| cells.next().is_none()));
        }
        Ok(())
    }

    #[cold]
    fn add<G: Game<Action = A>>(&mut self, game: &G, action: A, cell: Option<Cell>) {
        let touches = |&&(_, other): &&(A, Cell)| {
            cell.is_some_and(|it| {
                it.column.abs_diff(other.column).max(it.row.abs_diff(other.row)) == 1
            })
        };
        let own: Vec<A> = self.placed.iter().filter(touches).map(|&(other, _)| other).collect();
        for &other in &own {
            self.neighbours[game.action_index(other)].get_or_insert_default().push(action);
        }
        self.neighbours[game.action_index(action)] = Some(own);
        self.placed.extend(cell.map(|cell| (action, cell)));
    }
}
