//! Seeded random games against the oracle.

use plyground_core::{Line, Rng};
use plyground_search::{Analysis, Engine, Evaluation, Method, Objective};

use crate::graph::{Graph, Worth, oracle, worth};
use crate::{SEARCHES, analyze, ask, settings};

const SEEDS: u64 = 600;
const TO_THE_END: u32 = 1000;

fn games() -> impl Iterator<Item = (u64, Graph)> {
    let games = (0..SEEDS).map(|seed| (seed, Graph::random(seed)));
    games.filter(|(_, game)| Line::new(game).payoff().unwrap().is_none())
}

/// Whatever an analysis claims must be so, and its move must keep what it promises.
fn assert_sound(line: &Line<'_, Graph>, analysis: &Analysis<u8>, exact: Worth, case: &str) {
    assert!(analysis.bounds.contains(&exact.0), "{case}: {exact:?} {analysis:?}");
    assert_eq!(analysis.proven, analysis.bounds == (exact.0..=exact.0), "{case}");
    assert!(!analysis.proven || analysis.value == Evaluation::Payoff(exact.0), "{case}");
    if analysis.proven || *analysis.bounds.start() > 0 {
        let kept = worth(line, Some(&analysis.line[0]), TO_THE_END);
        assert!(kept.0 >= *analysis.bounds.start(), "{case}: {kept:?} {analysis:?}");
    }
}

#[test]
fn minimax_and_alphabeta_give_the_oracles_value_at_each_depth() {
    for (seed, game) in games() {
        let line = Line::new(&game);
        for depth in 1..=7 {
            let search = |method| analyze(&line, settings(method, |to| to.depth = Some(depth)));
            let (slow, fast) = (search(Method::Minimax), search(Method::AlphaBeta));
            let case = format!("seed {seed}, depth {depth}: {slow:?} {fast:?}");
            let mut nodes = 0;
            oracle(&mut line.clone(), depth, 0, &mut nodes);
            assert_eq!(slow.nodes, nodes, "{case}");
            // Where one side can't win, the game's bounds can prove a result that estimates hide.
            if (slow.proven || fast.proven)
                && (*game.bounds.start() >= 0 || *game.bounds.end() <= 0)
            {
                continue;
            }
            // Either may prove a draw where the other has only an estimate of 0.
            assert_eq!(slow.value.number(&game), fast.value.number(&game), "{case}");
            if game.has_estimate && !slow.proven && !fast.proven {
                let expected = worth(&line, None, depth);
                let value = match expected {
                    (0, estimate) => Evaluation::Estimate(estimate as i32),
                    (payoff, _) => Evaluation::Payoff(payoff),
                };
                assert_eq!(slow.value, value, "{case}");
                assert_eq!(worth(&line, Some(&fast.line[0]), depth), expected, "{case}");
            }
        }
    }
}

#[test]
fn deepening_proves_the_value_by_the_shortest_win_or_the_longest_loss() {
    for (seed, game) in games() {
        // One engine plays the whole game, so its table holds entries with other roots and histories.
        let mut settings =
            settings([Method::AlphaBeta, Method::Auto][seed as usize / 12 % 2], |_| ());
        settings.memory = [0, 300, 1 << 20, 1 << 20][seed as usize % 4];
        let (mut engine, mut line) = (Engine::new(&game, settings), Line::new(&game));
        let mut rng = Rng::new(seed);
        while let moves @ [_, ..] = &line.legal_moves().unwrap()[..] {
            let (analysis, exact) =
                (ask(&mut engine, &line).unwrap(), worth(&line, None, TO_THE_END));
            let case = format!("seed {seed}, {:?}: {exact:?} {analysis:?}", line.states());
            assert!(analysis.proven && analysis.depth < 40, "{case}");
            assert_sound(&line, &analysis, exact, &case);
            if let Some(distance) = analysis.distance {
                assert_eq!(u64::from(distance), exact.1.unsigned_abs(), "{case}");
                assert_eq!(analysis.line.len(), distance as usize, "{case}");
                assert_eq!(worth(&line, Some(&analysis.line[0]), TO_THE_END), exact, "{case}");
            }
            line.play(&moves[rng.below(moves.len() as u64) as usize].actions).unwrap();
        }
    }
}

#[test]
fn no_method_claims_too_much_when_cut_short() {
    for (seed, game) in games() {
        let line = Line::new(&game);
        let exact = worth(&line, None, TO_THE_END);
        for method in SEARCHES {
            let mut settings = settings(method, |_| ());
            settings.objective = Some([Objective::Outcome, Objective::Payoff][seed as usize % 2]);
            let mut engine = Engine::new(&game, settings.clone());
            for nodes in [1, 3, 10, 30, 100, 300, 20] {
                settings.limits.nodes = Some(nodes);
                engine.set_limits(settings.limits);
                let analysis = ask(&mut engine, &line).unwrap();
                assert!(analysis.nodes <= nodes);
                line.clone().play(&analysis.best.as_ref().unwrap().actions).unwrap();
                assert_sound(&line, &analysis, exact, &format!("seed {seed}, {method:?}, {nodes}"));
            }
        }
    }
}

#[test]
fn mcts_and_auto_solve_small_games_on_one_thread_and_on_two() {
    for (seed, game) in games() {
        let line = Line::new(&game);
        let exact = worth(&line, None, TO_THE_END);
        for (method, objective) in [
            (Method::Mcts, Objective::Outcome),
            (Method::Mcts, Objective::Payoff),
            (Method::Auto, Objective::Payoff),
        ] {
            let mut settings = settings(method, |_| ());
            (settings.objective, settings.threads) = (Some(objective), Some(1 + seed as usize % 2));
            let analysis = analyze(&line, settings);
            let case = format!("seed {seed}: {exact:?} {analysis:?}");
            assert_sound(&line, &analysis, exact, &case);
            assert_eq!(analysis.bounds.start().signum(), analysis.bounds.end().signum(), "{case}");
            assert!(analysis.proven || objective == Objective::Outcome, "{case}");
        }
    }
}
