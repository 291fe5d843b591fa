//! Known traps, and the choices that `auto` makes.

use plyground_core::Player::{First, Second};
use plyground_core::{Checked, Context, Line, MAX_PAYOFF};
use plyground_search::{Engine, Evaluation, Evaluator, Method, Objective};

use crate::games::{Chase, Nim, TicTacToe};
use crate::graph::{Graph, Spot};
use crate::{SEARCHES, after, analyze, settings};

fn assert_solved(spots: Vec<Spot>, payoff: i64, best: &str) {
    let game = Graph::new(spots);
    for method in SEARCHES {
        let mut settings = settings(method, |_| ());
        settings.objective = Some(Objective::Payoff);
        let analysis = analyze(&Line::new(&game), settings);
        let found = (analysis.value, analysis.proven, &analysis.line[0][..]);
        assert_eq!(found, (Evaluation::Payoff(payoff), true, best), "{method:?}");
    }
}

#[test]
fn a_stored_bound_is_not_taken_as_exact() {
    let turns = [(First, &[1, 2, 6][..]), (Second, &[4, 3]), (Second, &[3, 5]), (First, &[7, 8])];
    let turns = turns.map(|(mover, exits)| Spot::turn(mover, exits));
    assert_solved([&turns[..], &[3, 8, 6, 4, 9].map(Spot::end)].concat(), 8, "b");
}

#[test]
fn the_sign_stays_on_an_extra_turn() {
    let turns = [Spot::turn(First, &[1, 4]), Spot::turn(First, &[2, 3])];
    assert_solved([&turns[..], &[1, -1, 0].map(Spot::end)].concat(), 1, "a");
}

#[test]
fn a_bound_is_not_taken_for_a_tie() {
    for (order, best) in [([1, 2, 3], "a"), ([2, 1, 3], "b"), ([3, 2, 1], "c")] {
        let mut spots = vec![Spot::turn(First, &order)];
        spots.extend([[4, 5], [6, 7], [8, 9]].map(|exits| Spot::turn(Second, &exits)));
        spots.extend([5, 7, 5, 1, 2, 9].map(Spot::end));
        assert_solved(spots, 5, best);
    }
}

/// The first move ends the game with `payoff`; the second goes on for ever.
fn end_or_go_on(payoff: i64, estimate: i32) -> Graph {
    let endless = Spot { estimate, ..Spot::turn(First, &[2]) };
    Graph::new(vec![Spot::turn(First, &[1, 2]), Spot::end(payoff), endless])
}

#[test]
fn a_win_outranks_every_estimate_but_is_not_proven_without_its_margin() {
    for method in SEARCHES {
        let game = end_or_go_on(1, i32::MAX);
        let analysis = analyze(&Line::new(&game), settings(method, |to| to.nodes = Some(500)));
        assert_eq!((analysis.value, analysis.proven), (Evaluation::Payoff(1), false), "{method:?}");
        assert_eq!((analysis.bounds, analysis.distance), (1..=1000, Some(1)));
        assert_eq!(analysis.line, ["a"]);
    }
}

#[test]
fn a_draw_among_estimates_or_at_the_move_limit_is_not_proven() {
    for method in [Method::Minimax, Method::AlphaBeta] {
        for depth in [3, 100_000] {
            let game = end_or_go_on(0, -5);
            let analysis =
                analyze(&Line::new(&game), settings(method, |to| to.depth = Some(depth)));
            assert_eq!((analysis.value, analysis.proven), (Evaluation::Estimate(0), false));
            assert_eq!((analysis.bounds, analysis.depth), (0..=1000, depth.min(10_000)));
        }
    }
}

#[test]
fn unfinished_playouts_count_as_half_and_prove_nothing() {
    let game = end_or_go_on(-1, 0);
    let analysis = analyze(&Line::new(&game), settings(Method::Mcts, |to| to.playouts = Some(20)));
    assert_eq!((analysis.value, analysis.proven), (Evaluation::WinRate(0.5), false));
    assert_eq!((&analysis.line[0][..], analysis.playouts), ("b", 20));
}

#[test]
fn the_objective_chooses_between_a_likely_win_and_a_large_one() {
    // Either move leads through a long corridor, to chances that only playouts can judge.
    let mut spots = vec![Spot::turn(First, &[5, 6]), Spot::end(1), Spot::end(-1), Spot::end(90)];
    spots.push(Spot::end(-10));
    spots.extend((5..2005).map(|at| Spot::turn(First, &[at + 2])));
    spots.extend([Spot::turn(Second, &[1, 1, 1, 1, 1, 2]), Spot::turn(Second, &[3, 4, 4])]);
    let game = Graph { bounds: -MAX_PAYOFF..=MAX_PAYOFF, ..Graph::new(spots) };
    for (objective, best, about) in [(None, "a", 0.83), (Some(Objective::Payoff), "b", 23.3)] {
        let mut settings = settings(Method::Mcts, |to| to.playouts = Some(600));
        settings.objective = objective;
        let analysis = analyze(&Line::new(&game), settings);
        assert_eq!(analysis.line[0], best);
        assert!((analysis.value.number(&game) / about - 1.0).abs() < 0.25, "{:?}", analysis.value);
    }
}

#[test]
fn auto_proves_small_games_cheaply() {
    let analysis = analyze(&Line::new(&TicTacToe), settings(Method::Auto, |_| ()));
    assert_eq!((analysis.value, analysis.proven), (Evaluation::Payoff(0), true));
    assert!(analysis.nodes < 20_000 && analysis.line.len() == 9, "{analysis:?}");
    for (pile, payoff, distance) in [(21, 1, 11), (999, 1, 499), (1000, -1, 500)] {
        let analysis = analyze(&Line::new(&Nim::new(pile, 3)), settings(Method::Auto, |_| ()));
        assert_eq!(
            (analysis.value, analysis.distance),
            (Evaluation::Payoff(payoff), Some(distance))
        );
        assert!(analysis.proven && analysis.nodes < 1000 * u64::from(pile), "{}", analysis.nodes);
    }
}

#[test]
fn auto_counts_material_only_where_it_wins() {
    for (giveaway, method) in [(false, Method::AlphaBeta), (true, Method::Mcts)] {
        let settings = settings(Method::Auto, |to| to.nodes = Some(3000));
        assert_eq!(analyze(&Line::new(&Chase { giveaway }), settings).method, method);
    }
    let game = Chase { giveaway: false };
    let line = Line::starting_at(&game, ([0b1_0000_0001, 1 << 10 | 1 << 20], First));
    let analysis = analyze(&line, settings(Method::AlphaBeta, |to| to.depth = Some(1)));
    assert_eq!(analysis.line, ["(8,10)"]);
}

#[test]
fn the_evaluator_is_a_parameter() {
    struct Likes(u32);
    impl Evaluator<Nim> for Likes {
        fn evaluate(
            &mut self,
            _: &Nim,
            state: &<Nim as plyground_core::Game>::State,
            _: &mut Context,
        ) -> Checked<i32> {
            Ok(if state.0 == self.0 { -7 } else { 0 })
        }
    }
    let game = Nim::new(50, 3);
    let settings = settings(Method::Auto, |to| to.depth = Some(1));
    let mut engine = Engine::with_evaluator(&game, settings, Likes(48));
    let analysis = engine.analyze(&Line::new(&game), &false.into(), |_| {}).unwrap();
    assert_eq!((analysis.value, &analysis.line[0][..]), (Evaluation::Estimate(7), "2"));
}

#[test]
fn a_finished_game_gives_its_payoff_for_the_player_to_move() {
    for (moves, payoff) in [("a1 a2 b1 b2 c1", -1), ("a1 b2 b1 c1 a3 a2 c2 b3 c3", 0)] {
        for &method in Method::ALL {
            let analysis = analyze(&after(&TicTacToe, moves), settings(method, |_| ()));
            assert_eq!((analysis.value, analysis.proven), (Evaluation::Payoff(payoff), true));
        }
    }
}
