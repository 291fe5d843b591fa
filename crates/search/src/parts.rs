//! One search in independent parts, which may run anywhere, and the merging of their counts.

use std::cmp::Ordering;
use std::collections::HashMap;

use plyground_core::{Fault, Game, Line, Move, Payoff};

use crate::report::Finding;
use crate::{Analysis, Evaluation, Method, RankedMove, Settings, crew};

/// What one part found. It is plain data, and has moves as text.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Part {
    /// Best first.
    moves: Vec<Count>,
    /// What is proved: no move gets more than this.
    most: Payoff,
    nodes: u64,
    playouts: u64,
}

/// What is known of one move.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Count {
    /// It starts with the move.
    line: Vec<String>,
    playouts: u64,
    /// Their mean, unless a proof took its place.
    mean: Option<Mean>,
    bounds: (Payoff, Payoff),
    distance: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Mean {
    number: f64,
    is_win_rate: bool,
}

impl Part {
    /// The settings for part `index` of `parts`, but for its seed and its time.
    pub fn settings(whole: &Settings, index: u64, parts: u64) -> Settings {
        let top = if parts == 1 { whole.top.max(1) } else { usize::MAX };
        let mut settings = Settings { threads: Some(1), top, ..whole.clone() };
        for limit in [&mut settings.limits.playouts, &mut settings.limits.nodes] {
            *limit = limit.map(|all| crew::share(all, index, parts));
        }
        settings
    }

    /// The counts of a search that had [`Part::settings`].
    pub fn of<A>(analysis: Analysis<A>) -> Part {
        let count = |ranked: RankedMove<A>| Count {
            line: ranked.line,
            playouts: ranked.playouts,
            mean: match ranked.value {
                Evaluation::WinRate(number) => Some(Mean { number, is_win_rate: true }),
                Evaluation::MeanPayoff(number) => Some(Mean { number, is_win_rate: false }),
                _ => None,
            },
            bounds: ranked.bounds.into_inner(),
            distance: ranked.distance,
        };
        let Analysis { moves, bounds, nodes, playouts, .. } = analysis;
        Part { moves: moves.into_iter().map(count).collect(), most: *bounds.end(), nodes, playouts }
    }

    /// The analysis of all the parts together, without its `seconds`. There is at least one part, and
    /// the game isn't over.
    pub fn merge<G: Game>(
        line: &Line<'_, G>,
        whole: &Settings,
        parts: &[Part],
    ) -> Result<Analysis<G::Action>, Fault> {
        let (game, method) = (line.game(), whole.method);
        let mut moves = totals(parts);
        moves.iter_mut().for_each(|total| total.count.keep_within_bounds(game));
        let rates = moves.iter().find_map(|total| total.count.mean).is_none_or(|it| it.is_win_rate);
        let reward = |total: &Total| total.count.reward(game, rates);
        moves.sort_by(|a, b| b.compare(a, &reward));
        let best = choose(&moves, method, &reward);
        moves[..=best].rotate_right(1);

        let legal = line.onward().legal_moves().map_err(|fault| line.trace(fault))?;
        let legal: HashMap<_, _> = legal.iter().map(|play| (&play.text, play)).collect();
        let ranked = moves.iter().take(whole.top.max(1)).map(|Total { count, .. }| {
            let refused = || line.trace(Fault::refused_move());
            Ok(count.ranked(legal.get(&count.line[0]).ok_or_else(refused)?))
        });
        let mut ranked = ranked.collect::<Result<Vec<_>, Fault>>()?;
        let best = &moves[0].count;
        let most = parts.iter().map(|part| part.most).fold(Payoff::MAX, Payoff::min);
        let mean = Some(Mean { number: reward(&moves[0]), is_win_rate: rates });
        let root = Count { bounds: (best.bounds.0, most), mean, ..best.clone() };
        let play = ranked[0].play.clone();
        ranked.truncate(whole.top);
        Ok(Analysis {
            best: Some(play),
            value: root.value(),
            proven: root.bounds.0 == most,
            bounds: root.bounds.0..=most,
            distance: root.distance.filter(|_| root.band() != 0),
            method,
            depth: root.line.len() as u32,
            line: root.line,
            nodes: parts.iter().map(|part| part.nodes).sum(),
            playouts: parts.iter().map(|part| part.playouts).sum(),
            seconds: 0.0,
            moves: ranked,
            trap: None,
        })
    }
}

/// One move over all parts.
struct Total {
    count: Count,
    /// The most playouts that one part gave it. That part's line is kept.
    most_playouts: u64,
    /// The sum of its places in the parts, which know more than their means tell.
    places: usize,
}

fn totals(parts: &[Part]) -> Vec<Total> {
    let (mut totals, mut known) = (Vec::<Total>::new(), HashMap::new());
    for (place, count) in parts.iter().flat_map(|part| part.moves.iter().enumerate()) {
        let at = *known.entry(&count.line[0]).or_insert(totals.len());
        match totals.get_mut(at) {
            Some(total) => total.add(count, place),
            None => {
                totals.push(Total {
                    count: count.clone(),
                    most_playouts: count.playouts,
                    places: place,
                });
            }
        }
    }
    totals
}

impl Total {
    fn add(&mut self, more: &Count, place: usize) {
        let own = &mut self.count;
        let width = |of: &Count| of.bounds.1.abs_diff(of.bounds.0);
        let proves_more = (more.mean.is_some(), width(more), more.distance)
            < (own.mean.is_some(), width(own), own.distance);
        if more.mean.is_none() && proves_more
            || own.mean.is_some() && more.playouts > self.most_playouts
        {
            (own.line, own.distance) = (more.line.clone(), more.distance);
        }
        own.playouts += more.playouts;
        let weight = more.playouts as f64 / own.playouts.max(1) as f64;
        own.mean = own.mean.zip(more.mean).map(|(old, new)| Mean {
            number: old.number + (new.number - old.number) * weight,
            ..old
        });
        own.bounds = (own.bounds.0.max(more.bounds.0), own.bounds.1.min(more.bounds.1));
        self.most_playouts = self.most_playouts.max(more.playouts);
        self.places += place;
    }

    /// Proved wins come before the rest, the soonest first, and proved losses after.
    fn compare(&self, other: &Total, reward: &dyn Fn(&Total) -> f64) -> Ordering {
        let haste = |of: &Count| -i64::from(of.band()) * i64::from(of.distance.unwrap_or(0));
        (self.count.band().cmp(&other.count.band()))
            .then(reward(self).total_cmp(&reward(other)))
            .then(haste(&self.count).cmp(&haste(&other.count)))
            .then(other.places.cmp(&self.places))
    }
}

/// The place of the best of the sorted moves. Among those that MCTS hasn't settled, it trusts the
/// one that it played most.
fn choose(moves: &[Total], method: Method, reward: &dyn Fn(&Total) -> f64) -> usize {
    if method != Method::Mcts {
        return 0;
    }
    let settled = moves.iter().position(|total| total.count.mean.is_none());
    let open = (0..moves.len()).rev().filter(|&at| moves[at].count.mean.is_some());
    match (settled, open.max_by_key(|&at| moves[at].count.playouts)) {
        (Some(settled), Some(favourite)) => match moves[settled].count.band() {
            1 => settled,
            0 if reward(&moves[settled]) >= reward(&moves[favourite]) => settled,
            _ => favourite,
        },
        (settled, favourite) => settled.or(favourite).unwrap_or(0),
    }
}

impl Count {
    /// 1 for a proved win, -1 for a proved loss, and otherwise 0.
    fn band(&self) -> i8 {
        let ends = self.distance.is_some();
        i8::from(ends && self.bounds.0 > 0) - i8::from(ends && self.bounds.1 < 0)
    }

    /// One part's proof may rule out what the playouts of another suggest.
    fn keep_within_bounds<G: Game>(&mut self, game: &G) {
        let (least, most) = self.bounds;
        self.mean = self.mean.filter(|_| least < most).map(|mean| {
            let [least, most] = [least, most].map(|end| worth(game, end, mean.is_win_rate));
            Mean { number: mean.number.max(least).min(most), ..mean }
        });
    }

    /// What to expect, as a win rate or else as a payoff in shown units.
    fn reward<G: Game>(&self, game: &G, as_rate: bool) -> f64 {
        let proved = if self.band() < 0 { self.bounds.1 } else { self.bounds.0 };
        self.mean.map_or(worth(game, proved, as_rate), |mean| mean.number)
    }

    fn value(&self) -> Evaluation {
        let guess = match self.mean {
            Some(Mean { number, is_win_rate: true }) => Evaluation::WinRate(number),
            Some(Mean { number, .. }) => Evaluation::MeanPayoff(number),
            None => Evaluation::Estimate(0),
        };
        let nothing = Finding::<()>::nothing(Method::Mcts, self.bounds);
        Finding { guess, distance: self.distance, ..nothing }.value()
    }

    fn ranked<A: Clone>(&self, play: &Move<A>) -> RankedMove<A> {
        RankedMove {
            play: play.clone(),
            value: self.value(),
            proven: self.bounds.0 == self.bounds.1,
            bounds: self.bounds.0..=self.bounds.1,
            distance: self.distance,
            line: self.line.clone(),
            playouts: self.playouts,
        }
    }
}

fn worth<G: Game>(game: &G, payoff: Payoff, as_rate: bool) -> f64 {
    if as_rate { (payoff.signum() + 1) as f64 / 2.0 } else { game.payoff_number(payoff) }
}
