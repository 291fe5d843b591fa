//! The order in which candidates are tried: the table's, then by priority, noise, killers and history.

use plyground_core::{Game, Player, hash_of};

use crate::halt::Going;
use crate::path::{Path, noisy, priority};

const SLOTS: usize = 1 << 12;
/// Credits tend to this, either way, so that recent cut-offs count most.
const MOST_CREDIT: i32 = 1 << 14;
const KILLER: i32 = 1 << 20;
const NOISY: i32 = 1 << 24;
/// Most cut-offs come early, so this many candidates are picked out before the rest are sorted.
const PICKED: usize = 3;

/// How well each player's actions have done at causing cut-offs, weighted by depth.
#[derive(Clone)]
pub(super) struct Credits {
    credits: Vec<[i32; 2]>,
    dense: bool,
}

impl Credits {
    pub fn new<G: Game>(game: &G) -> Credits {
        let count = game.action_count().filter(|&count| count <= SLOTS);
        let slots = count.unwrap_or(SLOTS).next_power_of_two();
        Credits { credits: vec![[0; 2]; slots], dense: count.is_some() }
    }

    #[inline]
    fn of<G: Game>(&mut self, game: &G, player: Player, action: G::Action) -> &mut i32 {
        let slot = if self.dense { game.action_index(action) } else { hash_of(&action) as usize };
        let mask = self.credits.len() - 1;
        &mut self.credits[slot & mask][player.index()]
    }

    #[inline]
    fn add<G: Game>(&mut self, game: &G, player: Player, action: G::Action, amount: i32) {
        let credit = self.of(game, player, action);
        *credit += amount - *credit * amount.abs() / MOST_CREDIT;
    }
}

/// The candidates of one position. They are ranked only if the first doesn't cause a cut-off.
pub(super) struct Order<A> {
    actions: Vec<A>,
    first: Option<usize>,
    /// The untried candidates but `first`: priority, credit and index, packed so the best is greatest.
    ranks: Vec<u128>,
    /// How many candidates have been asked for.
    asked: usize,
    /// The rank of the last one given; the greatest for `first`.
    rank: u128,
    /// Those that were searched without a cut-off.
    failed: Vec<A>,
    /// Those that another thread was searching, and how many of them have been given again.
    put_off: Vec<u128>,
    resumed: usize,
    /// The last actions to cause a cut-off at this distance from the root.
    killers: [Option<A>; 2],
}

impl<A: Copy + Eq> Order<A> {
    pub fn new() -> Self {
        Order {
            actions: Vec::new(),
            first: None,
            ranks: Vec::new(),
            asked: 0,
            rank: 0,
            failed: Vec::new(),
            put_off: Vec::new(),
            resumed: 0,
            killers: [None; 2],
        }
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
        (self.asked, self.resumed) = (usize::from(self.first.is_none()), 0);
        self.failed.clear();
        self.put_off.clear();
        Ok(())
    }

    /// Makes this action the first, if it is a candidate.
    pub fn begin_with(&mut self, action: A) {
        if let Some(index) = self.actions.iter().position(|&listed| listed == action) {
            (self.first, self.asked) = (Some(index), 0);
        }
    }

    pub fn len(&self) -> usize {
        self.actions.len()
    }

    /// Whether some candidate is legal and not noisy.
    #[inline]
    pub fn has_quiet<G: Game<Action = A>>(&self, path: &mut Path<'_, G>) -> Going<bool> {
        for &action in &self.actions {
            if !noisy(path, action)? && path.attempt(action)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Drops the candidates that aren't noisy.
    #[inline]
    pub fn keep_noisy<G: Game<Action = A>>(&mut self, path: &mut Path<'_, G>) -> Going<()> {
        let mut kept = 0;
        for index in 0..self.actions.len() {
            let action = self.actions[index];
            self.actions[kept] = action;
            kept += usize::from(noisy(path, action)?);
        }
        self.actions.truncate(kept);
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
        let rank = if self.asked == 1 || self.ranks.is_empty() {
            None
        } else if self.asked < 2 + PICKED {
            let best = (0..self.ranks.len()).max_by_key(|&at| self.ranks[at]);
            best.map(|at| self.ranks.swap_remove(at))
        } else {
            if self.asked == 2 + PICKED {
                self.ranks.sort_unstable();
            }
            self.ranks.pop()
        };
        let rank = match rank {
            None if self.asked > 1 => {
                self.resumed += 1;
                self.put_off.get(self.resumed - 1).copied()
            }
            rank => rank,
        };
        self.rank = rank.unwrap_or(u128::MAX);
        let index =
            if self.asked == 1 { self.first } else { rank.map(|rank| !(rank as u32) as usize) };
        Ok(index.map(|index| (index, self.actions[index])))
    }

    /// Whether the last candidate may be put off. None is put off twice, and the first never.
    #[inline]
    pub fn can_put_off(&self) -> bool {
        self.resumed == 0 && self.asked > 1
    }

    /// Gives the last candidate again after all the others.
    pub fn put_off(&mut self) {
        self.put_off.push(self.rank);
    }

    /// Whether the last candidate is neither the first nor noisy.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        self.credit() < NOISY / 2
    }

    /// Whether it is no killer either.
    #[inline]
    pub fn is_ordinary(&self) -> bool {
        self.credit() < KILLER / 4
    }

    #[inline]
    fn credit(&self) -> i32 {
        i32::MIN.wrapping_add_unsigned((self.rank >> 64) as u32)
    }

    fn rank<G: Game<Action = A>>(
        &mut self,
        path: &mut Path<'_, G>,
        credits: &mut Credits,
    ) -> Going<()> {
        let (game, mover) = (path.game, path.mover());
        let may_be_noisy = game.has_noisy_moves();
        self.ranks.clear();
        for (index, &action) in self.actions.iter().enumerate() {
            if self.first == Some(index) {
                continue;
            }
            let mut credit = *credits.of(game, mover, action);
            if let Some(age) = self.killers.iter().position(|&killer| killer == Some(action)) {
                credit += KILLER >> age;
            }
            if may_be_noisy && noisy(path, action)? {
                credit += NOISY;
            }
            path.halt.check()?;
            let (state, cx) = path.here();
            let priority = priority(game, state, action, cx)?;
            let rank =
                u64::from(priority.abs_diff(i32::MIN)) << 32 | u64::from(credit.abs_diff(i32::MIN));
            self.ranks.push(u128::from(rank) << 64 | u128::from(!(index as u32)));
        }
        Ok(())
    }

    #[inline]
    pub fn note_failure(&mut self, action: A) {
        self.failed.push(action);
    }

    /// Credits the action that cut off a search of this depth, at the cost of those before it.
    #[inline]
    pub fn note_cut_off<G: Game<Action = A>>(
        &mut self,
        path: &Path<'_, G>,
        credits: &mut Credits,
        action: A,
        depth: u32,
    ) {
        if self.killers[0] != Some(action) {
            self.killers = [Some(action), self.killers[0]];
        }
        let (game, mover, amount) = (path.game, path.mover(), 8 * depth.min(16).pow(2) as i32);
        credits.add(game, mover, action, amount);
        self.failed.iter().for_each(|&failed| credits.add(game, mover, failed, -amount / 2));
    }
}
