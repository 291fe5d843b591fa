//! Flat Monte Carlo and MCTS.

use std::sync::atomic::AtomicBool;

use plyground_core::Player::{First, Second};
use plyground_core::{Line, Rng};
use plyground_search::{Engine, Evaluation, Method, Objective, Settings};

use crate::games::{Nim, TicTacToe};
use crate::graph::{Graph, Spot, worth};
use crate::{after, analyze, ask, settings};

const TO_THE_END: u32 = 1000;

fn playing(method: Method, playouts: u64, change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = settings(method, |to| to.playouts = Some(playouts));
    change(&mut settings);
    settings
}

/// Two choices, of which the first is a move of two steps with two endings.
fn three_whole_moves() -> Graph {
    let step = Spot { mid_move: true, ..Spot::turn(First, &[2, 3]) };
    let replies = [[5, 5, 5, 6], [5, 6, 6, 6], [7, 6, 6, 6]].map(|to| Spot::turn(Second, &to));
    let start = [Spot::turn(First, &[1, 4]), step];
    Graph::new([&start[..], &replies, &[1, -1, 43].map(Spot::end)].concat())
}

#[test]
fn flat_playouts_are_shared_among_whole_moves_at_least_one_each() {
    let game = three_whole_moves();
    for (playouts, threads, expected) in
        [(1, 1, [1, 1, 1]), (10, 1, [3, 3, 4]), (1001, 2, [333, 334, 334]), (999, 7, [333; 3])]
    {
        let change = |to: &mut Settings| (to.top, to.threads) = (usize::MAX, Some(threads));
        let analysis = analyze(&Line::new(&game), playing(Method::MonteCarlo, playouts, change));
        let mut shares: Vec<_> = analysis.moves.iter().map(|ranked| ranked.playouts).collect();
        shares.sort();
        assert_eq!((&shares[..], analysis.playouts), (&expected[..], expected.iter().sum()));
    }
}

#[test]
fn flat_values_are_those_of_uniform_play() {
    let game = three_whole_moves();
    for (objective, expected) in [
        (None, [("aa", 0.75), ("ab", 0.25), ("b", 0.25)]),
        (Some(Objective::Payoff), [("b", 10.0), ("aa", 0.5), ("ab", -0.5)]),
    ] {
        let change = |to: &mut Settings| (to.top, to.objective) = (3, objective);
        let analysis = analyze(&Line::new(&game), playing(Method::MonteCarlo, 60_000, change));
        assert_eq!((&analysis.line[0][..], analysis.proven), (expected[0].0, false));
        for (text, mean) in expected {
            let ranked = analysis.moves.iter().find(|ranked| ranked.play.text == text).unwrap();
            assert!((ranked.value.number(&game) / mean - 1.0).abs() < 0.06, "{ranked:?}");
        }
    }
}

#[test]
fn flat_plays_for_either_side_and_takes_the_quicker_of_two_sure_wins() {
    for (moves, best) in [("a1 a2 b1 b2", "c1"), ("a1 a2 b1 b2 a3", "c2")] {
        for (seed, playouts) in (0..40).zip([1, 200].into_iter().cycle()) {
            let settings = playing(Method::MonteCarlo, playouts, |to| to.seed = seed);
            let analysis = analyze(&after(&TicTacToe, moves), settings);
            assert_eq!((&analysis.line[0][..], analysis.value), (best, Evaluation::WinRate(1.0)));
        }
    }
}

#[test]
fn mcts_sees_the_obvious_for_every_seed() {
    for moves in ["a1 a2 b1 b2", "a1 b2 b1"] {
        for (seed, playouts) in (0..300).zip([1, 2, 7, 30, 100, 10_000].into_iter().cycle()) {
            let change = |to: &mut Settings| (to.seed, to.threads) = (seed, Some(2));
            let analysis =
                analyze(&after(&TicTacToe, moves), playing(Method::Mcts, playouts, change));
            assert_eq!(analysis.line[0], "c1", "seed {seed}");
        }
    }
}

/// A graph in which each of the first player's moves leads to an ending, after so many more moves.
fn corridors(endings: &[(usize, i64)]) -> Graph {
    let mut spots = vec![Spot::turn(First, &[])];
    for &(length, payoff) in endings {
        let first = spots.len();
        spots[0].exits.push(Some(first));
        spots.extend((1..=length).map(|at| Spot::turn(Second, &[first + at])));
        spots.push(Spot::end(payoff));
    }
    Graph::new(spots)
}

#[test]
fn mcts_takes_the_shortest_win_and_the_longest_loss() {
    for (endings, objective, best, distance) in [
        (&[(1, -1), (6, -9), (3, -1)][..], Objective::Outcome, "b", 7),
        (&[(1, -1), (6, -9), (3, -1)], Objective::Payoff, "c", 4),
        (&[(4, 9), (0, 1), (2, 1)], Objective::Outcome, "b", 1),
        (&[(5, 9), (0, 1), (2, 9)], Objective::Payoff, "c", 3),
    ] {
        let game = corridors(endings);
        for seed in 0..20 {
            let change = |to: &mut Settings| (to.seed, to.objective) = (seed, Some(objective));
            let analysis = analyze(&Line::new(&game), playing(Method::Mcts, 1000, change));
            assert_eq!((&analysis.line[0][..], analysis.distance), (best, Some(distance)));
        }
    }
}

#[test]
fn a_kept_tree_stays_sound_through_moves_undoing_and_other_starts() {
    for seed in 0..300 {
        let (game, mut rng) = (Graph::random(seed), Rng::new(seed));
        let mut settings = playing(Method::Mcts, 1, |to| to.seed = seed);
        settings.objective = Some([Objective::Outcome, Objective::Payoff][seed as usize % 2]);
        settings.memory = [3000, 8000, 1 << 20, 1 << 20, 1 << 20][seed as usize % 5];
        settings.mcts.rave = Some(100 * rng.below(2) as u32);
        let (mut engine, mut line) = (Engine::new(&game, settings.clone()), Line::new(&game));
        for _ in 0..12 {
            let moves = line.legal_moves().unwrap();
            let any = moves.get(rng.below(moves.len() as u64) as usize);
            let among = any.filter(|_| rng.below(5) == 0);
            settings.limits.playouts = Some(1 << rng.below(8));
            engine.set_limits(settings.limits);
            let only = among.map_or(&[][..], std::slice::from_ref);
            let found = engine.analyze_among(&line, only, &AtomicBool::new(false), |_| {}).unwrap();
            let exact = worth(&line, among.map(|only| &only.text[..]), TO_THE_END);
            assert!(found.bounds.contains(&exact.0), "seed {seed}: {exact:?} {found:?}");
            if let Some(best) = found.line.first().filter(|_| *found.bounds.start() > 0) {
                let kept = worth(&line, Some(best), TO_THE_END);
                assert!(kept.0 >= *found.bounds.start(), "seed {seed}: {kept:?} {found:?}");
            }
            match (rng.below(8), any) {
                (0, _) => line = Line::starting_at(&game, *line.state()),
                (1, _) => line = Line::starting_at(&game, rng.below(6) as usize),
                (2, _) | (_, None) => drop(line.undo()),
                (3, _) => {}
                (_, Some(any)) => line.play(&any.actions).unwrap(),
            }
        }
    }
}

#[test]
fn a_proof_is_kept_across_the_reply() {
    let game = Nim::new(13, 3);
    for reuse in [true, false] {
        let mut engine =
            Engine::new(&game, playing(Method::Mcts, 100_000, |to| to.mcts.reuse = reuse));
        assert_eq!(ask(&mut engine, &Line::new(&game)).unwrap().line[0], "1");
        let next = ask(&mut engine, &after(&game, "1 2")).unwrap();
        assert_eq!(
            (&next.line[0][..], next.value, next.distance),
            ("2", Evaluation::Payoff(1), Some(5))
        );
        assert_eq!(next.playouts == 0, reuse);
    }
}

#[test]
fn threads_that_share_their_proofs_solve_nim() {
    for (seed, pile) in (0..8).zip(16..) {
        let game = Nim::new(pile, 4);
        let change =
            |to: &mut Settings| (to.seed, to.threads) = (seed, Some(2 + seed as usize % 2));
        let mut engine = Engine::new(&game, playing(Method::Mcts, 10_000_000, change));
        let mut line = Line::new(&game);
        while let pile @ 1.. = line.state().0 {
            let analysis = ask(&mut engine, &line).unwrap();
            let (payoff, distance) = match pile % 5 {
                0 => (-1, pile / 5 * 2),
                _ => (1, pile / 5 * 2 + 1),
            };
            assert_eq!(
                (analysis.value, analysis.distance),
                (Evaluation::Payoff(payoff), Some(distance))
            );
            assert!(payoff < 0 || analysis.line[0] == (pile % 5).to_string());
            line.play_text(&analysis.line[0]).unwrap();
        }
    }
}

#[test]
fn a_small_tree_moves_on_through_a_long_game() {
    // It holds about 100 nodes. Each search needs the room that the one before has filled.
    let game = Nim::new(400, 2);
    let settings = playing(Method::Mcts, 500, |to| to.memory = 40_000);
    let (mut engine, mut line) = (Engine::new(&game, settings), Line::new(&game));
    while let pile @ 1.. = line.state().0 {
        let analysis = ask(&mut engine, &line).unwrap();
        assert!(analysis.depth > 1 || pile <= 2, "{pile}: {analysis:?}");
        assert!(analysis.proven || pile > 7, "{pile}: {analysis:?}");
        line.play_text(&analysis.line[0]).unwrap();
    }
}

#[test]
fn an_mcts_ranking_solves_every_whole_move() {
    for seed in 0..300 {
        let game = Graph::random(seed);
        let mut line = Line::new(&game);
        let change = |to: &mut Settings| {
            (to.top, to.threads) = (usize::MAX, Some(1 + seed as usize % 2));
            to.objective = Some(Objective::Payoff);
        };
        let analysis = analyze(&line, playing(Method::Mcts, 1_000_000, change));
        assert_eq!(analysis.moves.len(), line.legal_moves().unwrap().len(), "seed {seed}");
        assert_eq!(analysis.moves.first().map(|first| &first.play), analysis.best.as_ref());
        let exact = |text| worth(&line, Some(text), TO_THE_END).0;
        for ranked in &analysis.moves {
            let expected = (Evaluation::Payoff(exact(&ranked.play.text)), true);
            assert_eq!((ranked.value, ranked.proven), expected, "seed {seed}");
        }
        assert!(analysis.moves.is_sorted_by_key(|ranked| -exact(&ranked.play.text)), "seed {seed}");
    }
}
