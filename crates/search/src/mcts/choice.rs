//! Reading the best moves out of the threads' trees, as if they were one.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::Hash;

use plyground_core::Game;

use super::proof::Proof;
use super::tree::{Id, Results, Tree};
use crate::Method;
use crate::path::Step;
use crate::playout::reward_value;
use crate::report::Finding;
use crate::score::Stakes;
use crate::task::Task;

/// A position, as a node in each tree that has it.
type Spot<'t, A> = Vec<(&'t Tree<A>, Id)>;

/// An action, with what all the trees know of it.
struct Choice<'t, A> {
    step: Step<A>,
    /// From the tree that has the most, since that includes what the others told it.
    results: Results,
    proof: Proof,
    next: Spot<'t, A>,
}

impl<A> Choice<'_, A> {
    fn is_searched(&self, stakes: Stakes) -> bool {
        self.results.games > 0 || self.proof.is_settled(stakes)
    }

    /// The reward to expect.
    fn reward(&self, stakes: Stakes) -> f64 {
        let [least, most] = [self.proof.least, self.proof.most].map(|end| stakes.worth(end) as f64);
        self.results.mean().max(least).min(most)
    }

    /// Proved wins come before the rest, and proved losses after.
    fn compare(&self, other: &Self, stakes: Stakes) -> Ordering {
        let band = |of: &Self| i8::from(of.proof.least > 0) - i8::from(of.proof.most < 0);
        let by_reward = self.reward(stakes).total_cmp(&other.reward(stakes));
        let by_proof = self.proof.floor(stakes).cmp(&other.proof.floor(stakes));
        band(self).cmp(&band(other)).then(by_reward).then(by_proof)
    }
}

/// The best line, and as much of a ranking as the task asks for.
pub(crate) fn read<G: Game>(task: &Task<'_, G>, trees: &[Tree<G::Action>]) -> Finding<G::Action> {
    let stakes = task.stakes;
    let options = choices(&trees.iter().map(|tree| (tree, tree.root)).collect(), stakes);
    let Some((best, proof, reward)) = pick(&options, stakes) else {
        return finding(task, Vec::new(), Proof::between(stakes.range(task.mover())), 0.0);
    };
    let mut found = finding(task, follow(vec![best.step], best, stakes, true), proof, reward);
    if task.rank > 0 {
        found.ranking = ranking(task, options, &found.steps);
    }
    found
}

fn finding<G: Game>(
    task: &Task<'_, G>,
    steps: Vec<Step<G::Action>>,
    proof: Proof,
    reward: f64,
) -> Finding<G::Action> {
    // Where the game's bounds alone name the winner, no ending has been seen.
    let (least, most) = task.stakes.range(task.mover());
    let decided = proof.least > least.max(0) || proof.most < most.min(0);
    Finding {
        guess: reward_value(task.line.game(), reward, task.stakes.objective),
        distance: decided.then_some(proof.distance.into()),
        depth: steps.iter().filter(|step| step.ends_move).count() as u32,
        steps,
        ..Finding::nothing(Method::Mcts, (proof.least, proof.most))
    }
}

/// The whole moves that have been searched: the one that starts `best`, and then the rest by value.
fn ranking<G: Game>(
    task: &Task<'_, G>,
    options: Vec<Choice<'_, G::Action>>,
    best: &[Step<G::Action>],
) -> Vec<Finding<G::Action>> {
    let (stakes, mut moves) = (task.stakes, Vec::new());
    let mut waiting: Vec<_> =
        options.into_iter().map(|choice| (vec![choice.step], choice)).collect();
    while let Some((steps, choice)) = waiting.pop() {
        let rest = if choice.step.ends_move { Vec::new() } else { choices(&choice.next, stakes) };
        if rest.is_empty() && (choice.is_searched(stakes) || best.starts_with(&steps)) {
            moves.push((steps, choice));
        } else {
            waiting
                .extend(rest.into_iter().map(|next| ([&steps[..], &[next.step]].concat(), next)));
        }
    }
    moves.reverse();
    moves.sort_by(|(a, first), (b, second)| {
        best.starts_with(b).cmp(&best.starts_with(a)).then(second.compare(first, stakes))
    });
    // Past the first few, lines are left out once time is up: there may be thousands.
    let ranked = moves.into_iter().take(task.rank).enumerate().map(|(place, (steps, choice))| {
        let in_full = place < 16 || !task.halt.is_due();
        let steps = if in_full { follow(steps, &choice, stakes, false) } else { steps };
        let found = finding(task, steps, choice.proof, choice.reward(stakes));
        Finding { playouts: choice.results.games, ..found }
    });
    ranked.collect()
}

/// Adds the expected play to `steps`, which end with `last`.
fn follow<A: Copy + Eq + Hash>(
    mut steps: Vec<Step<A>>,
    last: &Choice<'_, A>,
    stakes: Stakes,
    finish_move: bool,
) -> Vec<Step<A>> {
    let (mut spot, mut in_first_move) = (last.next.clone(), finish_move && !last.step.ends_move);
    loop {
        let options = choices(&spot, stakes);
        match pick(&options, stakes) {
            Some((best, ..)) if in_first_move || best.is_searched(stakes) => {
                steps.push(best.step);
                in_first_move &= !best.step.ends_move;
                spot.clone_from(&best.next);
            }
            _ => return steps,
        }
    }
}

fn choices<'t, A: Copy + Eq + Hash>(spot: &Spot<'t, A>, stakes: Stakes) -> Vec<Choice<'t, A>> {
    let (mut choices, mut places) = (Vec::<Choice<'t, A>>::new(), HashMap::new());
    for &(tree, id) in spot {
        for (order, edge) in tree.edges(id).enumerate() {
            let (step, proof, results) =
                (tree.step(edge), tree.proof(id, edge), tree.results(edge));
            // The trees mostly list their actions in the same order.
            let place = match choices.get(order) {
                Some(choice) if choice.step == step => order,
                _ => *places.entry(step.action).or_insert(choices.len()),
            };
            if place == choices.len() {
                choices.push(Choice { step, results, proof, next: Vec::new() });
            }
            let choice = &mut choices[place];
            choice.proof = choice.proof.and(proof, stakes);
            if results.games > choice.results.games {
                choice.results = results;
            }
            choice.next.extend(tree.child(edge).map(|child| (tree, child)));
        }
    }
    choices
}

/// The best choice, the proof for all of them together, and the reward to expect.
fn pick<'c, 't, A>(
    choices: &'c [Choice<'t, A>],
    stakes: Stakes,
) -> Option<(&'c Choice<'t, A>, Proof, f64)> {
    let mut proof = choices.iter().map(|choice| choice.proof).reduce(|a, b| a.or(b, stakes))?;
    let assured = stakes.worth(proof.least);
    let safest = choices.iter().max_by_key(|choice| choice.proof.floor(stakes))?;
    let open = choices.iter().filter(|choice| stakes.worth(choice.proof.most) > assured);
    let favourite = open.max_by(|a, b| {
        a.results.games.cmp(&b.results.games).then(a.results.total.total_cmp(&b.results.total))
    });
    // A proved win outranks any playouts. A lesser guarantee, such as a draw, competes with them.
    let is_a_guarantee = choices.iter().any(|choice| stakes.worth(choice.proof.least) < assured);
    let beats = |choice: &Choice<'_, A>| proof.least <= 0 && choice.results.mean() > assured as f64;
    if let Some(choice) = favourite.filter(|choice| !is_a_guarantee || beats(choice)) {
        return Some((choice, proof, choice.reward(stakes).max(assured as f64)));
    }
    // The longest loss may not be the least, and the bounds must allow for the move that is played.
    proof.least = safest.proof.least;
    Some((safest, proof, assured as f64))
}
