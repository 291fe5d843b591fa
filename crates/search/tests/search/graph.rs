//! Games given as graphs, seeded random ones, and an oracle that shares no code with the crate.

use std::ops::RangeInclusive;

use plyground_core::{Checked, Context, Fault, Game, Line, Payoff, Played, Player, Rng, hash_of};

#[derive(Clone, Debug)]
pub struct Spot {
    pub mover: Player,
    pub mid_move: bool,
    /// Whether `outcome` ends the game here. If not, `payoff` is for being stuck or repeating.
    pub over: bool,
    pub payoff: Payoff,
    pub estimate: i32,
    /// Where each candidate leads, or `None` if it is illegal.
    pub exits: Vec<Option<usize>>,
}

impl Spot {
    pub fn end(payoff: Payoff) -> Spot {
        Spot { over: true, payoff, ..Spot::turn(Player::First, &[]) }
    }

    pub fn turn(mover: Player, exits: &[usize]) -> Spot {
        let exits = exits.iter().copied().map(Some).collect();
        Spot { mover, mid_move: false, over: false, payoff: 0, estimate: 0, exits }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeats {
    Unseen,
    /// The game ends when a position occurs again.
    End,
    Forbidden,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub spots: Vec<Spot>,
    pub repeats: Repeats,
    pub bounds: RangeInclusive<Payoff>,
    pub has_estimate: bool,
    pub has_priority: bool,
    /// Whether some actions are noisy, or all.
    pub has_noise: bool,
    pub all_noisy: bool,
    /// How many different hashes there are.
    pub hashes: u64,
    /// Any action of this position fails.
    pub faulty: Option<usize>,
}

impl Graph {
    pub fn new(spots: Vec<Spot>) -> Graph {
        let (repeats, bounds) = (Repeats::Unseen, -1000..=1000);
        Graph {
            spots,
            repeats,
            bounds,
            has_estimate: true,
            has_priority: false,
            has_noise: false,
            all_noisy: false,
            hashes: u64::MAX,
            faulty: None,
        }
    }

    /// A game with transpositions at unequal depths, extra turns, moves of several steps, illegal
    /// candidates and, for some seeds, cycles, tight bounds, no estimate or a very bad hash.
    pub fn random(seed: u64) -> Graph {
        let rng = &mut Rng::new(seed);
        let repeats = [Repeats::Unseen, Repeats::End, Repeats::Forbidden][seed as usize % 3];
        let size = if repeats == Repeats::Unseen { 24 } else { 14 };
        let (least, most) = [(-1, 1), (-1, 1), (-4, 4), (0, 3), (-9, -2)][rng.below(5) as usize];
        let unit = if rng.below(6) == 0 { 1 << 57 } else { 1 };
        let mut spots: Vec<_> = (0..size)
            .map(|at| Spot {
                mover: Player::BOTH[rng.below(2) as usize],
                mid_move: false,
                over: at > 5 && rng.below(8) == 0,
                payoff: unit * (least + rng.below((most - least + 1) as u64) as i64),
                estimate: [0, -3, 2, 7, i32::MAX, -i32::MAX, 1, -1][rng.below(8) as usize],
                exits: Vec::new(),
            })
            .collect();
        for at in 0..size - 1 {
            for _ in 0..=rng.below(4) {
                let to = match rng.below(5) {
                    0 if repeats != Repeats::Unseen => rng.below(size as u64) as usize,
                    _ => (at + 1 + rng.below(7) as usize).min(size - 1),
                };
                let mut exit = (rng.below(6) > 0).then_some(to);
                if repeats != Repeats::Forbidden && rng.below(5) == 0 {
                    let other = (at + 1 + rng.below(4) as usize).min(size - 1);
                    let mut step = Spot::turn(spots[at].mover, &[to, other]);
                    step.exits.insert(0, None);
                    exit = Some(spots.len());
                    spots.push(Spot { mid_move: true, ..step });
                }
                spots[at].exits.push(exit);
            }
        }
        let slack = rng.below(2) as i64;
        Graph {
            spots,
            repeats,
            bounds: unit * least - slack..=unit * most + slack,
            has_estimate: rng.below(4) > 0,
            has_priority: rng.below(2) == 0,
            has_noise: false,
            all_noisy: false,
            hashes: if rng.below(4) == 0 { 3 } else { u64::MAX },
            faulty: None,
        }
    }
}

impl Game for Graph {
    type State = usize;
    type Action = u8;

    fn start(&self) -> usize {
        0
    }

    fn to_move(&self, &at: &usize) -> Player {
        self.spots[at].mover
    }

    fn outcome(&self, at: &usize, cx: &mut Context) -> Checked<Option<Payoff>> {
        let repeated = self.repetition_key(at).is_some_and(|key| cx.history().count(key) > 1);
        Ok((self.spots[*at].over || repeated).then_some(self.spots[*at].payoff))
    }

    fn actions(&self, &at: &usize, out: &mut Vec<u8>, _: &mut Context) -> Checked<()> {
        out.extend(0..self.spots[at].exits.len() as u8);
        Ok(())
    }

    fn play(&self, &from: &usize, exit: u8, to: &mut usize, cx: &mut Context) -> Checked<Played> {
        if self.faulty == Some(from) {
            return Err(cx.fail(Fault::new("broken")));
        }
        *to = usize::MAX;
        let seen =
            |next: &usize| self.board_key(next).is_some_and(|key| cx.history().count(key) > 0);
        let Some(next) = self.spots[from].exits[usize::from(exit)].filter(|next| !seen(next))
        else {
            return Ok(Played::Illegal);
        };
        *to = next;
        Ok(Played::Legal)
    }

    fn stuck(&self, &at: &usize, _: &mut Context) -> Checked<Payoff> {
        Ok(self.spots[at].payoff)
    }

    fn mid_move(&self, &at: &usize) -> bool {
        self.spots[at].mid_move
    }

    fn hash(&self, at: &usize) -> u64 {
        hash_of(at) % self.hashes
    }

    fn repetition_key(&self, at: &usize) -> Option<u64> {
        (self.repeats == Repeats::End).then(|| hash_of(at))
    }

    fn board_key(&self, at: &usize) -> Option<u64> {
        (self.repeats == Repeats::Forbidden).then(|| hash_of(at))
    }

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        self.bounds.clone()
    }

    fn action_text(&self, _: &usize, exit: u8, _: &mut Context) -> Checked<String> {
        Ok(char::from(b'a' + exit).into())
    }

    fn estimate(&self, &at: &usize, _: &mut Context) -> Checked<Option<i32>> {
        Ok(self.has_estimate.then_some(self.spots[at].estimate))
    }

    fn noisy(&self, &at: &usize, exit: u8, _: &mut Context) -> Checked<bool> {
        Ok(self.all_noisy || self.has_noise && hash_of(&(exit, at)).is_multiple_of(2))
    }

    fn priority(&self, &at: &usize, exit: u8, _: &mut Context) -> Checked<i32> {
        Ok(if self.has_priority { (hash_of(&(at, exit)) % 3) as i32 - 1 } else { 0 })
    }
}

/// The first player's payoff, and then an estimate or, in a won game, minus its length for the winner.
pub type Worth = (Payoff, i64);

/// Textbook minimax over whole moves. It adds the positions that it visits to `nodes`.
pub fn oracle(line: &mut Line<'_, Graph>, depth: u32, ply: i64, nodes: &mut u64) -> Worth {
    *nodes += 1;
    let spot = &line.game().spots[*line.state()];
    if let Some(payoff) = line.payoff().unwrap() {
        return (payoff, -payoff.signum() * ply);
    }
    if depth == 0 {
        return (0, i64::from(spot.estimate) * spot.mover.sign());
    }
    let worths = line.legal_moves().unwrap().into_iter().map(|choice| {
        line.play(&choice.actions).unwrap();
        let worth = oracle(line, depth - 1, ply + 1, nodes);
        line.undo();
        worth
    });
    if spot.mover == Player::First { worths.max() } else { worths.min() }.unwrap()
}

/// The worth to the player to move of playing `choice` or, if there is none, the best move.
pub fn worth(line: &Line<'_, Graph>, choice: Option<&str>, depth: u32) -> Worth {
    let (mut line, ply) = (line.clone(), u32::from(choice.is_some()));
    let sign = line.game().to_move(line.state()).sign();
    choice.into_iter().for_each(|text| line.play_text(text).unwrap());
    let (payoff, rest) = oracle(&mut line, depth - ply, ply.into(), &mut 0);
    (sign * payoff, sign * rest)
}
