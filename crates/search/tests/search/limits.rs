//! Limits, stopping, repeatability and faults.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use plyground_core::Player::{First, Second};
use plyground_core::{Fault, Line};
use plyground_search::{Analysis, Clock, Engine, Evaluation, Method};

use crate::games::{Chase, Nim, TicTacToe};
use crate::graph::{Graph, Spot};
use crate::{SEARCHES, after, analyze, ask, settings};

#[test]
fn there_is_a_legal_move_under_any_limit() {
    let game = Chase { giveaway: true };
    for &method in Method::ALL {
        let cases = [
            settings(method, |to| to.nodes = Some(0)),
            settings(method, |to| (to.depth, to.playouts) = (Some(0), Some(0))),
            settings(method, |to| (to.time, to.nodes) = (Some(Duration::ZERO), None)),
            settings(method, |to| (to.time, to.nodes) = (Some(Duration::from_millis(1)), None)),
            settings(method, |to| (to.clock, to.nodes) = (Some(Clock::new(Duration::ZERO)), None)),
            settings(method, |to| {
                (to.clock, to.nodes) = (Some(Clock::new(Duration::MAX)), Some(200))
            }),
            settings(method, |to| (to.time, to.nodes) = (Some(Duration::MAX), Some(200))),
        ];
        for mut settings in cases {
            for (memory, threads) in [(0, 0), (4000, 2), (usize::MAX, usize::MAX)] {
                (settings.memory, settings.threads) = (memory, Some(threads));
                assert!(analyze(&Line::new(&game), settings.clone()).best.is_some());
            }
        }
    }
}

#[test]
fn stop_is_heeded_within_a_node_or_a_playout() {
    for method in SEARCHES {
        let (stop, plays) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicU64::new(0)));
        let (flag, count) = (stop.clone(), plays.clone());
        let on_play = Box::new(move || flag.store(count.fetch_add(1, SeqCst) >= 30_000, SeqCst));
        let game = Nim { on_play, ..Nim::new(1_000_000, 200) };
        let mut engine = Engine::new(&game, settings(method, |_| ()));
        let analysis = engine.analyze(&Line::new(&game), &stop, |_| {}).unwrap();
        assert!(analysis.best.is_some());
        assert!((30_000..30_030).contains(&plays.load(SeqCst)), "{method:?} {plays:?}");
    }
}

#[test]
fn auto_without_end_gives_up_on_a_proof() {
    let (game, stop) = (Nim::new(1_000_000, 200), AtomicBool::new(false));
    let endless = settings(Method::Auto, |to| (to.time, to.nodes) = (Some(Duration::MAX), None));
    let until_playouts = |so_far: &Analysis<_>| stop.store(so_far.playouts > 0, SeqCst);
    let analysis = Engine::new(&game, endless).analyze(&Line::new(&game), &stop, until_playouts);
    assert_eq!(analysis.unwrap().method, Method::Mcts);
}

#[test]
fn the_longest_games_fit_a_small_stack() {
    let work = || {
        for method in [Method::Auto, Method::Minimax, Method::AlphaBeta] {
            for (pile, proven) in [(10_000, true), (10_001, false)] {
                let settings = settings(method, |to| to.depth = Some(100_000));
                let analysis = analyze(&Line::new(&Nim::new(pile, 1)), settings);
                assert_eq!((analysis.proven, analysis.line.len()), (proven, 10_000), "{method:?}");
                assert!(analysis.nodes < 50_000);
            }
        }
        for mut judge in crate::depth::judges(Some(100_000)) {
            (judge.traps, judge.top) = (true, 2);
            assert_eq!(analyze(&Line::new(&Nim::new(10_000, 1)), judge).distance, Some(10_000));
        }
        let analysis = analyze(&Line::new(&Nim::new(1001, 1)), settings(Method::Mcts, |_| ()));
        assert_eq!((analysis.value, analysis.distance), (Evaluation::Payoff(1), Some(1001)));
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn one_seed_gives_one_result() {
    let game = Chase { giveaway: true };
    for &method in Method::ALL {
        let run = |seed| {
            let mut settings = settings(method, |to| to.nodes = Some(2000));
            settings.seed = seed;
            let Analysis { line, value, nodes, playouts, .. } =
                analyze(&Line::new(&game), settings);
            format!("{line:?} {value:?} {nodes} {playouts}")
        };
        assert_eq!(run(1), run(1));
        let differs = (2..6).any(|seed| run(seed) != run(1));
        assert_eq!(differs, !matches!(method, Method::Minimax | Method::AlphaBeta), "{method:?}");
    }
}

#[test]
fn random_reaches_every_move() {
    let line = after(&TicTacToe, "b2 a1");
    let mut engine = Engine::new(&TicTacToe, settings(Method::Random, |_| ()));
    let seen: BTreeSet<_> = (0..100).map(|_| ask(&mut engine, &line).unwrap().line).collect();
    assert_eq!(seen.len(), 7);
}

#[test]
fn threads_share_the_playouts_exactly_even_when_the_tree_is_full() {
    let game = Nim::new(400, 40);
    for (threads, memory) in [(1, 3000), (3, 3 << 20)] {
        let mut settings = settings(Method::Mcts, |to| to.playouts = Some(30_001));
        (settings.threads, settings.memory) = (Some(threads), memory);
        let analysis = analyze(&Line::new(&game), settings);
        assert_eq!(analysis.playouts, 30_001);
        assert_eq!(analysis.depth == 1, memory == 3000, "only the root's children fit");
    }
}

#[test]
fn progress_comes_at_each_depth() {
    let mut engine = Engine::new(&TicTacToe, settings(Method::AlphaBeta, |to| to.depth = Some(4)));
    let mut depths = Vec::new();
    engine
        .analyze(&Line::new(&TicTacToe), &false.into(), |so_far| depths.push(so_far.depth))
        .unwrap();
    assert_eq!(depths, [1, 2, 3, 4]);
}

fn faults(line: &Line<'_, Graph>) -> impl Iterator<Item = Fault> {
    SEARCHES.into_iter().flat_map(move |method| {
        [1, 2].map(|threads| {
            let mut settings = settings(method, |_| ());
            settings.threads = Some(threads);
            ask(&mut Engine::new(line.game(), settings), line).unwrap_err()
        })
    })
}

#[test]
fn a_fault_has_the_moves_that_led_to_it() {
    // A corridor in which the nth position's only legal action is the nth letter.
    let corridor = (0..7).map(|at| {
        let mut exits = vec![None; at];
        exits.push(Some(at + 1));
        let mover = [First, Second, First, First, Second, First, Second][at];
        Spot { exits, mid_move: at == 3, ..Spot::turn(mover, &[]) }
    });
    let mut spots: Vec<_> = corridor.collect();
    spots[6].exits = vec![Some(0)];
    for has_estimate in [true, false] {
        let game = Graph { faulty: Some(6), has_estimate, ..Graph::new(spots.clone()) };
        for fault in faults(&after(&game, "a")) {
            assert_eq!((&fault.message[..], &fault.trail[..]), ("broken", "a b cd e f a"));
        }
    }
}

#[test]
fn an_endless_move_is_a_fault() {
    let endless = Spot { mid_move: true, ..Spot::turn(Second, &[2]) };
    let game = Graph::new(vec![Spot::turn(First, &[1]), Spot::turn(Second, &[2]), endless]);
    let mut line = Line::new(&game);
    for _ in 0..2 {
        for fault in faults(&line) {
            assert_eq!(fault.message, Fault::endless_move().message);
            assert_eq!(fault.trail, format!("a {}", "a".repeat(1023)));
        }
        line = after(&game, "a");
    }
}
