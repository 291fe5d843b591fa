//! The solver against oracles.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plyground_core::{Game, Line, Payoff, Player, Rng};
use plyground_search::{Objective, Settings, Solution, solve};

use crate::graph::{Graph, Spot, worth};

const TO_THE_END: u32 = 1000;

fn on(threads: usize) -> Settings {
    let mut settings = Settings::default();
    settings.threads = Some(threads);
    settings
}

/// Solves, and gives the position at the end of the line too.
fn solved<'g>(line: &Line<'g, Graph>, settings: &Settings) -> (Solution<u8>, Line<'g, Graph>) {
    let solution = solve(line, settings, &AtomicBool::new(false), |_| ()).unwrap();
    assert_eq!(solution.best.as_ref().map(|best| &best.text), solution.line.first());
    let mut end = line.clone();
    solution.line.iter().for_each(|text| end.play_text(text).unwrap());
    (solution, end)
}

#[test]
fn every_position_of_random_games_gets_minimaxs_value_and_a_line_that_reaches_it() {
    for seed in 0..600 {
        let (game, mut rng) = (Graph::random(seed), Rng::new(seed));
        let (mut line, mut settings) = (Line::new(&game), on(1 + seed as usize % 2));
        settings.memory = [0, 300, 1 << 20, 1 << 20, 1 << 28][seed as usize % 5];
        loop {
            let ((solution, mut end), exact) =
                (solved(&line, &settings), worth(&line, None, TO_THE_END));
            let case = format!("seed {seed}, {:?}: {exact:?} {solution:?}", line.states());
            let sign = game.to_move(line.state()).sign();
            assert_eq!(solution.value, Some(exact.0), "{case}");
            assert_eq!(end.payoff().unwrap(), Some(exact.0 * sign), "{case}");
            assert!(
                solution.distance.is_none_or(|moves| u64::from(moves) >= exact.1.unsigned_abs()),
                "{case}"
            );
            let moves = line.legal_moves().unwrap();
            let Some(best) = solution.best else { break assert!(moves.is_empty(), "{case}") };
            let kept = worth(&line, Some(&best.text), TO_THE_END);
            assert_eq!(kept.0, exact.0, "{case}");
            // Where only speed is at stake, a small game gets the shortest win and the longest loss.
            if game.bounds == (-1..=1) && exact.0 != 0 {
                assert_eq!(kept, exact, "{case}");
                assert_eq!(solution.distance, Some(exact.1.unsigned_abs() as u32), "{case}");
                assert_eq!(solution.line.len() as u64, exact.1.unsigned_abs(), "{case}");
            }
            line.play(&moves[rng.below(moves.len() as u64) as usize].actions).unwrap();
        }
    }
}

#[test]
fn a_search_that_is_cut_short_gives_true_bounds_and_a_move_that_keeps_them() {
    for seed in 0..300 {
        let (game, mut settings) = (Graph::random(seed), on(1));
        let line = Line::new(&game);
        for nodes in [1, 3, 10, 30, 100, 300, u64::MAX] {
            settings.limits.nodes = Some(nodes);
            settings.objective = (nodes == u64::MAX).then_some(Objective::Outcome);
            let (solution, _) = solved(&line, &settings);
            let (case, bounds) = (format!("seed {seed}: {solution:?}"), &solution.bounds);
            assert!(solution.nodes <= nodes, "{case}");
            assert!(bounds.contains(&worth(&line, None, TO_THE_END).0), "{case}");
            let kept = worth(&line, solution.line.first().map(String::as_str), TO_THE_END);
            assert!(kept.0 >= *bounds.start(), "{case}");
            assert!(nodes < u64::MAX || bounds.start().signum() == bounds.end().signum(), "{case}");
        }
    }
}

/// A game of many positions, in which a move leads at most `back` positions back.
fn large(seed: u64, size: usize, back: usize) -> Graph {
    let (rng, most) = (&mut Rng::new(seed), [1, 1, 50, 1 << 40][seed as usize % 4]);
    let spots = (0..size).map(|at| {
        let reach = size / 8;
        if at + reach >= size || at > 0 && rng.below(if back > 0 { 8 } else { 200 }) == 0 {
            return Spot::end(rng.below(2 * most + 1) as i64 - most as i64);
        }
        let exits = (0..2 + rng.below(3))
            .map(|_| (at + 1 + rng.below((reach + back) as u64) as usize).saturating_sub(back));
        let exits: Vec<_> = exits.collect();
        Spot {
            estimate: rng.below(9) as i32,
            ..Spot::turn(Player::BOTH[rng.below(2) as usize], &exits)
        }
    });
    Graph { bounds: -(most as i64)..=most as i64, ..Graph::new(spots.collect()) }
}

/// For each position, what the first player can force if endless play is worth `endless`.
fn backwards(game: &Graph, endless: Payoff) -> Vec<Payoff> {
    let mut values = vec![endless; game.spots.len()];
    loop {
        let before = values.clone();
        for (at, spot) in game.spots.iter().enumerate().rev() {
            let sign = spot.mover.sign();
            let best = spot.exits.iter().flatten().map(|&to| values[to] * sign).max();
            values[at] = best.map_or(spot.payoff, |best| best * sign);
        }
        if values == before {
            return values;
        }
    }
}

#[test]
fn large_games_get_their_value_on_one_thread_and_on_two() {
    let mut shared = 0;
    for seed in 0..24 {
        let game = large(seed, 40_000, 0);
        let (line, values) = (Line::new(&game), backwards(&game, 0));
        for threads in [1, 2] {
            let mut settings = on(threads);
            settings.memory = [1 << 28, 1 << 28, 1 << 12][seed as usize % 3];
            let (solution, end) = solved(&line, &settings);
            assert_eq!(solution.value, Some(values[0] * game.spots[0].mover.sign()), "seed {seed}");
            assert!(end.states().iter().all(|&at| values[at] == values[0]), "seed {seed}");
            assert!(game.spots[*end.state()].over, "seed {seed}");
            shared += usize::from(threads == 2 && solution.nodes > 50_000);
        }
    }
    assert!(shared >= 6, "only {shared} games are large enough for a second thread");
}

#[test]
fn many_threads_with_hardly_a_table_get_the_value() {
    let game = large(2, 40_000, 0);
    let mut settings = on(256);
    (settings.memory, settings.limits.nodes) = (1 << 10, Some(20_000_000));
    let value = backwards(&game, 0)[0] * game.spots[0].mover.sign();
    assert_eq!(solved(&Line::new(&game), &settings).0.value, Some(value));
}

#[test]
fn play_that_can_go_on_for_ever_is_never_called_a_draw() {
    let (mut endless, mut ending) = (0, 0);
    for seed in 0..300 {
        let game = large(seed, 32, 1 + seed as usize % 3);
        let (least, most) = game.bounds.clone().into_inner();
        let sign = game.spots[0].mover.sign();
        let [low, high] = [least, most].map(|endless| backwards(&game, endless * sign)[0] * sign);
        // Each endless game is searched to the limit on moves, which takes a while.
        if low < high && seed >= 4 {
            continue;
        }
        let (solution, mut end) = solved(&Line::new(&game), &on(1 + seed as usize % 2));
        assert_eq!(solution.bounds, low..=high, "seed {seed}");
        assert_eq!((solution.value, solution.endless), ((low == high).then_some(low), low < high));
        assert!(solution.endless || end.payoff().unwrap() == Some(low * sign), "seed {seed}");
        *if solution.endless { &mut endless } else { &mut ending } += 1;
    }
    assert!(endless >= 2 && ending >= 20, "{endless} {ending}");
}

#[test]
fn the_limit_on_moves_is_exact_and_needs_no_large_stack() {
    for (moves, value) in [(10_000, Some(7)), (10_001, None)] {
        let turns = (0..moves).map(|at| Spot::turn(Player::BOTH[at % 2], &[at + 1]));
        let game = Graph::new(turns.chain([Spot::end(7)]).collect());
        let small = std::thread::Builder::new().stack_size(128 << 10);
        let (solution, _) = std::thread::scope(|scope| {
            small.spawn_scoped(scope, || solved(&Line::new(&game), &on(2))).unwrap().join().unwrap()
        });
        assert_eq!((solution.value, solution.endless), (value, value.is_none()));
        assert_eq!(solution.line.len(), if value.is_some() { moves } else { 1 });
    }
}

#[test]
fn a_stored_bound_is_not_taken_as_exact() {
    // max(min(3, X), min(X, 8), 6), where X = max(4, 9).
    let (first, second) = (Player::First, Player::Second);
    let mut spots = vec![
        Spot::turn(first, &[1, 2, 6]),
        Spot::turn(second, &[4, 3]),
        Spot::turn(second, &[3, 5]),
        Spot::turn(first, &[7, 8]),
    ];
    spots.extend([3, 8, 6, 4, 9].map(Spot::end));
    let (solution, _) = solved(&Line::new(&Graph::new(spots)), &on(1));
    assert_eq!((solution.value, solution.line), (Some(8), vec!["b".into(), "b".into()]));
}

#[test]
fn a_fault_comes_with_the_moves_that_lead_to_it() {
    let turns = (0..300).map(|at| Spot::turn(Player::BOTH[at % 2], &[at + 1]));
    let game = Graph { faulty: Some(200), ..Graph::new(turns.chain([Spot::end(1)]).collect()) };
    let fault =
        solve(&crate::after(&game, "a a"), &on(2), &AtomicBool::new(false), |_| ()).unwrap_err();
    assert_eq!((fault.message.as_str(), fault.trail.split_whitespace().count()), ("broken", 201));
}

#[test]
fn progress_narrows_the_bounds_and_can_stop_the_search() {
    let (game, stop) = (large(2, 40_000, 0), AtomicBool::new(false));
    let mut seen = Vec::new();
    let solution = solve(&Line::new(&game), &on(1), &stop, |so_far| {
        seen.push(so_far.bounds.clone());
        stop.store(so_far.bounds != game.bounds, Relaxed);
    });
    let solution = solution.unwrap();
    assert!(solution.value.is_none() && solution.best.is_some() && !solution.endless);
    assert_eq!((&seen[0], seen.last()), (&game.bounds, Some(&solution.bounds)));
}
