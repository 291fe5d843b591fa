//! The trace of textbook alpha-beta, against the algorithm as textbooks print it.

use std::sync::atomic::AtomicBool;

use plyground_core::{Game, Line, Player};
use plyground_search::{
    Bound, Event, Method, MoveOrder, Pruning, Trace, TraceError, TraceSettings,
};

use crate::graph::{Graph, Spot, oracle};
use crate::{after, analyze, settings};

/// A payoff for the first player, and then an estimate.
type Rank = (i64, i64);

fn trace(line: &Line<'_, Graph>, change: impl FnOnce(&mut TraceSettings)) -> Trace {
    let mut settings = TraceSettings::default();
    change(&mut settings);
    Trace::new(line, settings, &AtomicBool::new(false)).unwrap()
}

/// Seeded games whose estimates the oracle knows, each with a depth.
fn games() -> impl Iterator<Item = (Graph, u32)> {
    (0..150).map(|seed| (Graph { has_estimate: true, ..Graph::random(seed) }, 1 + seed as u32 % 5))
}

fn minimax(line: &mut Line<'_, Graph>, depth: u32) -> Rank {
    let (payoff, estimate) = oracle(line, depth, 0, &mut 0);
    (payoff, if payoff == 0 { estimate } else { 0 })
}

/// `counts` are nodes, leaves and cut-offs.
fn textbook(
    line: &mut Line<'_, Graph>,
    depth: u32,
    [mut alpha, mut beta]: [Rank; 2],
    strict: bool,
    counts: &mut [usize; 3],
) -> Rank {
    counts[0] += 1;
    let moves = line.legal_moves().unwrap();
    if depth == 0 || moves.is_empty() {
        counts[1] += 1;
        return minimax(line, 0);
    }
    let maximises = line.game().to_move(line.state()) == Player::First;
    let mut best = (if maximises { i64::MIN } else { i64::MAX }, 0);
    for choice in moves {
        if alpha > beta || alpha == beta && !strict {
            counts[2] += 1;
            break;
        }
        line.play(&choice.actions).unwrap();
        let value = textbook(line, depth - 1, [alpha, beta], strict, counts);
        line.undo();
        match maximises {
            true => (best, alpha) = (best.max(value), alpha.max(value)),
            false => (best, beta) = (best.min(value), beta.min(value)),
        }
    }
    best
}

#[test]
fn a_trace_does_what_the_textbook_does() {
    let mut cutoffs = 0;
    for (game, depth) in games() {
        for pruning in [Pruning::OnTies, Pruning::Strict] {
            let (mut line, mut counts) = (Line::new(&game), [0; 3]);
            let found = trace(&line, |it| (it.depth, it.pruning) = (Some(depth), pruning));
            let window = [(i64::MIN, 0), (i64::MAX, 0)];
            let value = textbook(&mut line, depth, window, pruning == Pruning::Strict, &mut counts);
            assert_eq!(found.value().rank(Player::First), value, "{game:?}");
            assert_eq!([found.visited, found.leaves, found.cutoffs.len()], counts, "{game:?}");
            cutoffs += counts[2];
        }
    }
    assert!(cutoffs > 200);
}

#[test]
fn a_trace_visits_as_many_nodes_as_plain_alpha_beta() {
    for seed in 0..300 {
        let (game, depth) = (Graph::random(seed), 1 + seed as u32 % 6);
        let mut plain = settings(Method::AlphaBeta, |limits| limits.depth = Some(depth));
        plain.plain = true;
        let line = Line::new(&game);
        let traced = trace(&line, |it| it.depth = Some(depth)).visited;
        assert_eq!(traced as u64, analyze(&line, plain).nodes, "{game:?}");
    }
}

#[test]
fn every_value_and_bound_is_true_in_any_order() {
    use MoveOrder::{BestFirst, Given, Reversed, WorstFirst};
    for (index, (game, depth)) in games().enumerate() {
        let order = [Given, Reversed, BestFirst, WorstFirst][index % 4];
        for pruning in [Pruning::OnTies, Pruning::Strict, Pruning::Off] {
            let found = trace(&Line::new(&game), |it| {
                (it.depth, it.pruning, it.order, it.unfold) = (Some(depth), pruning, order, 40);
            });
            for (index, node) in found.nodes.iter().enumerate().filter(|(_, node)| !node.pruned) {
                let mut line = after(&game, &found.moves_to(index).join(" "));
                let truth = minimax(&mut line, depth - node.depth as u32);
                let value = node.value.unwrap().rank(Player::First);
                let holds = match node.bound {
                    Bound::Exact => truth == value,
                    Bound::AtLeast => truth >= value,
                    Bound::AtMost => truth <= value,
                };
                assert!(holds, "{node:?} is worth {truth:?} in {game:?}");
                if order == BestFirst && node.bound == Bound::Exact {
                    assert_eq!(node.best, node.children.first().copied());
                }
            }
            for node in found.best_line().into_iter().chain([0]).map(|node| &found.nodes[node]) {
                assert_eq!((node.bound, node.value), (Bound::Exact, Some(found.value())));
            }
            if found.unfolded {
                let mut all = 0;
                oracle(&mut Line::new(&game), depth, 0, &mut all);
                assert_eq!(found.nodes.len() as u64, all);
            }
        }
    }
}

#[test]
fn steps_retell_the_search() {
    for (game, depth) in games() {
        let found = trace(&Line::new(&game), |it| it.depth = Some(depth));
        let (mut path, mut arrivals) = (Vec::new(), 0);
        for step in &found.steps {
            let node = &found.nodes[step.node];
            assert!(!node.pruned && found.sentence(step).ends_with('.'));
            match step.event {
                Event::Enter | Event::Leaf => {
                    assert_eq!((node.parent, node.window), (path.last().copied(), step.window));
                    path.extend((step.event == Event::Enter).then_some(step.node));
                    arrivals += 1;
                }
                Event::Leave => assert_eq!((path.pop(), step.value), (Some(step.node), node.value)),
                Event::Cut(index) => {
                    let cutoff = &found.cutoffs[index];
                    let reached = [step.window.beta, step.window.alpha][node.mover.index()];
                    assert_eq!(found.nodes[cutoff.rival].value, reached);
                    assert!(path.contains(&found.nodes[cutoff.rival].parent.unwrap()));
                }
                _ => assert_eq!(path.last(), Some(&step.node)),
            }
        }
        assert_eq!((path.len(), arrivals), (0, found.visited));
    }
}

#[test]
fn limits_and_faults_end_a_trace() {
    let spots = vec![Spot::turn(Player::First, &[1]), Spot::turn(Player::Second, &[2, 0])];
    let mut game = Graph::new([spots, vec![Spot::turn(Player::First, &[0])]].concat());
    let error = |game: &Graph, stop| {
        Trace::new(&after(game, "a"), TraceSettings::default(), &AtomicBool::new(stop)).unwrap_err()
    };
    assert_eq!(error(&game, false), TraceError::TooLarge(Trace::MOST_NODES));
    assert_eq!(error(&game, true), TraceError::Stopped);
    game.faulty = Some(2);
    let TraceError::Fault(fault) = error(&game, false) else { panic!("no fault") };
    assert_eq!(fault.trail, "a a a");
}
