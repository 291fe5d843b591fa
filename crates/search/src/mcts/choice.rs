//! Reading the best line out of the threads' trees, as if they were one.

use std::collections::HashMap;
use std::hash::Hash;

use plyground_core::{Game, Player};

use super::tree::{Node, Proof, Tree};
use crate::path::Step;
use crate::report::Finding;
use crate::score::Stakes;
use crate::{Method, Objective, Value};

/// An action, with what all the trees know of it.
struct Choice<A> {
    step: Step<A>,
    visits: u64,
    total: f64,
    proof: Proof,
}

impl<A> Choice<A> {
    fn mean(&self) -> f64 {
        self.total / self.visits.max(1) as f64
    }
}

/// A position, as a node in each tree that has it.
type Spot<'t, A> = Vec<(&'t [Node<A>], &'t Node<A>)>;

pub(crate) fn best_line<G: Game>(
    game: &G,
    trees: &[Tree<G::Action>],
    stakes: Stakes,
    mover: Player,
) -> Finding<G::Action> {
    let mut found = Finding::nothing(Method::Mcts, stakes.range(mover));
    let mut spot: Spot<'_, _> = trees.iter().filter_map(|t| Some((&t[..], t.first()?))).collect();
    let mut mean = 0.0;
    loop {
        let choices = choices(&spot);
        let proof = Proof::of_choices(choices.iter().map(|choice| choice.proof));
        let Some((best, reward)) = pick(&choices, proof, stakes) else { break };
        if found.steps.is_empty() {
            (found.bounds, mean) = ((proof.least, proof.most), reward);
            // Where the game's bounds alone name the winner, no ending has been seen.
            let (least, most) = stakes.range(mover);
            let decided = proof.least > least.max(0) || proof.most < most.min(0);
            found.distance = decided.then_some(best.proof.distance.into());
        } else if best.visits == 0 && !best.proof.is_settled(stakes) {
            break;
        }
        found.steps.push(best.step);
        found.depth += u32::from(best.step.ends_move);
        spot.retain_mut(|(tree, node)| {
            let child = tree[node.children()].iter().find(|child| child.action == best.step.action);
            child.map(|child| *node = child).is_some()
        });
    }
    found.guess = match stakes.objective {
        Objective::Outcome => Value::WinRate((mean + 1.0) / 2.0),
        Objective::Payoff => {
            let (whole, part) = (mean.floor() as i64, mean - mean.floor());
            let (below, above) = (game.payoff_number(whole), game.payoff_number(whole + 1));
            Value::MeanPayoff(below + part * (above - below))
        }
    };
    found
}

fn choices<A: Copy + Eq + Hash>(spot: &Spot<'_, A>) -> Vec<Choice<A>> {
    let (mut choices, mut places) = (Vec::new(), HashMap::new());
    for child in spot.iter().flat_map(|(tree, node)| &tree[node.children()]) {
        let place = *places.entry(child.action).or_insert(choices.len());
        if place == choices.len() {
            let step = Step { action: child.action, ends_move: child.ends_move };
            choices.push(Choice { step, visits: 0, total: 0.0, proof: child.proof() });
        }
        let choice = &mut choices[place];
        choice.visits += u64::from(child.visits);
        choice.total += child.total;
        choice.proof = choice.proof.and(child.proof());
    }
    choices
}

/// The best choice and the reward to expect of it. `proof` is that of all the choices together.
fn pick<A>(choices: &[Choice<A>], proof: Proof, stakes: Stakes) -> Option<(&Choice<A>, f64)> {
    let assured = stakes.worth(proof.least);
    if proof.most < 0 && proof.least < proof.most && stakes.objective == Objective::Outcome {
        let longest =
            choices.iter().max_by_key(|choice| (choice.proof.distance, choice.proof.most));
        return longest.map(|choice| (choice, -1.0));
    }
    let safest = choices.iter().max_by_key(|choice| choice.proof.rank())?;
    let open = choices.iter().filter(|choice| stakes.worth(choice.proof.most) > assured);
    let favourite = open.max_by(|a, b| a.visits.cmp(&b.visits).then(a.total.total_cmp(&b.total)));
    // A proved win outranks any playouts. A lesser guarantee, such as a draw, competes with them.
    let is_a_guarantee = choices.iter().any(|choice| stakes.worth(choice.proof.least) < assured);
    Some(match favourite {
        Some(choice) if !is_a_guarantee || proof.least <= 0 && choice.mean() > assured as f64 => {
            (choice, choice.mean().max(assured as f64))
        }
        _ => (safest, assured as f64),
    })
}
