//! The order in which candidates are tried: the table's, then by priority, killers and history.

use plyground_core::{Game, Player, hash_of};

use crate::halt::Going;
use crate::path::{Path, priority};

const SLOTS: usize = 1 << 12;
/// Credits are halved on reaching this, so they stay below the killers' and favour recent cut-offs.
const MOST_CREDIT: u32 = 1 << 24;
/// Most cut-offs come early, so this many candidates are picked out before the rest are sorted.
const PICKED: usize = 3;

/// How often each player's actions have caused a cut-off, weighted by depth.
pub(crate) struct Credits {
    credits: Vec<[u32; 2]>,
    dense: bool,
}

impl Credits {
    pub fn new<G: Game>(game: &G) -> Credits {
        let dense = game.action_count().is_some_and(|count| count <= SLOTS);
        Credits { credits: vec![[0; 2]; SLOTS], dense }
    }

    #[inline]
    fn of<G: Game>(&mut self, game: &G, player: Player, action: G::Action) -> &mut u32 {
        let slot = if self.dense { game.action_index(action) } else { hash_of(&action) as usize };
        &mut self.credits[slot % SLOTS][player.index()]
    }

    #[inline]
    pub fn add<G: Game>(&mut self, game: &G, player: Player, action: G::Action, depth: u32) {
        let credit = self.of(game, player, action);
        *credit += depth.min(64).pow(2);
        if *credit >= MOST_CREDIT {
            self.credits.as_flattened_mut().iter_mut().for_each(|credit| *credit /= 2);
        }
    }
}

/// The candidates of one position. They are ranked only if the first doesn't cause a cut-off.
pub(crate) struct Order<A> {
    actions: Vec<A>,
    first: Option<usize>,
    /// The untried candidates but `first`: priority, credit and index, packed so the best is greatest.
    ranks: Vec<u128>,
    /// How many candidates have been asked for.
    asked: usize,
    /// The last actions to cause a cut-off at this distance from the root.
    killers: [Option<A>; 2],
}

impl<A: Copy + Eq> Order<A> {
    pub fn new() -> Self {
        Order { actions: Vec::new(), first: None, ranks: Vec::new(), asked: 0, killers: [None; 2] }
    }

    /// Lists the candidates of the position in hand. `first` is a hint, and may be out of range.
    #[inline]
    pub fn open<G: Game<Action = A>>(
        &mut self,
        path: &mut Path<'_, G>,
        first: Option<usize>,
    ) -> Going<()> {
        path.list(&mut self.actions)?;
        self.first = first.filter(|&index| index < self.actions.len());
        self.asked = usize::from(self.first.is_none());
        Ok(())
    }

    /// The next candidate and its index in the game's own order.
    #[inline]
    pub fn next<G: Game<Action = A>>(
        &mut self,
        path: &mut Path<'_, G>,
        credits: &mut Credits,
    ) -> Going<Option<(usize, A)>> {
        self.asked += 1;
        if self.asked == 2 {
            self.rank(path, credits)?;
        }
        let index = if self.asked == 1 {
            self.first
        } else if self.asked < 2 + PICKED {
            let best = (0..self.ranks.len()).max_by_key(|&at| self.ranks[at]);
            best.map(|at| !(self.ranks.swap_remove(at) as u32) as usize)
        } else {
            if self.asked == 2 + PICKED {
                self.ranks.sort_unstable();
            }
            self.ranks.pop().map(|rank| !(rank as u32) as usize)
        };
        Ok(index.map(|index| (index, self.actions[index])))
    }

    fn rank<G: Game<Action = A>>(
        &mut self,
        path: &mut Path<'_, G>,
        credits: &mut Credits,
    ) -> Going<()> {
        let (game, halt, mover) = (path.game, path.halt, path.mover());
        let (state, cx) = path.here();
        self.ranks.clear();
        for (index, &action) in self.actions.iter().enumerate() {
            if self.first == Some(index) {
                continue;
            }
            halt.check()?;
            let priority = priority(game, state, action, cx)?.abs_diff(i32::MIN);
            let credit = match self.killers.iter().position(|&killer| killer == Some(action)) {
                Some(age) => u32::MAX - age as u32,
                None => *credits.of(game, mover, action),
            };
            let rank = u64::from(priority) << 32 | u64::from(credit);
            self.ranks.push(u128::from(rank) << 64 | u128::from(!(index as u32)));
        }
        Ok(())
    }

    #[inline]
    pub fn note_killer(&mut self, action: A) {
        if self.killers[0] != Some(action) {
            self.killers = [Some(action), self.killers[0]];
        }
    }
}
