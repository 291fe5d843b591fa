//! The textbook search, quiescence, rankings and restricted roots, against oracles.

use plyground_core::Player::{First, Second};
use plyground_core::{Game, Line, Payoff};
use plyground_search::{Engine, Evaluation, Method, Settings};

use crate::games::{Nim, TicTacToe};
use crate::graph::{Graph, Spot, Worth, worth};
use crate::{after, analyze, settings};

/// Minimax, plain alpha-beta and tuned alpha-beta.
pub fn judges(depth: Option<u32>) -> [Settings; 3] {
    let kinds = [(Method::Minimax, false), (Method::AlphaBeta, true), (Method::AlphaBeta, false)];
    kinds.map(|(method, plain)| {
        let mut settings = settings(method, |to| to.depth = depth);
        settings.plain = plain;
        settings
    })
}

pub fn games(seeds: u64) -> impl Iterator<Item = (u64, Graph)> {
    let games = (0..seeds).map(|seed| (seed, Graph { has_estimate: true, ..Graph::random(seed) }));
    games.filter(|(_, game)| Line::new(game).payoff().unwrap().is_none())
}

/// A worth without its distance.
fn plainly((payoff, rest): Worth) -> Worth {
    (payoff, if payoff == 0 { rest } else { 0 })
}

/// The same for a value, unless the game's bounds have replaced its estimate.
fn worth_of(value: Evaluation) -> Worth {
    match value {
        Evaluation::Payoff(payoff) => (payoff, 0),
        Evaluation::Estimate(estimate) => (0, estimate.into()),
        other => panic!("{other:?}"),
    }
}

/// Alpha-beta as books print it, for the first player. It cuts on equality.
fn textbook(
    line: &mut Line<'_, Graph>,
    depth: u32,
    mut window: [Worth; 2],
    nodes: &mut u64,
) -> Worth {
    *nodes += 1;
    let spot = &line.game().spots[*line.state()];
    match line.payoff().unwrap() {
        Some(payoff) => return (payoff, 0),
        None if depth == 0 => return (0, i64::from(spot.estimate) * spot.mover.sign()),
        None => {}
    }
    let mut best = (Payoff::MAX * -spot.mover.sign(), 0);
    for choice in line.legal_moves().unwrap() {
        line.play(&choice.actions).unwrap();
        let value = textbook(line, depth - 1, window, nodes);
        line.undo();
        match spot.mover {
            First => (best, window[0]) = (best.max(value), window[0].max(value)),
            Second => (best, window[1]) = (best.min(value), window[1].min(value)),
        }
        if window[0] >= window[1] {
            break;
        }
    }
    best
}

#[test]
fn plain_alphabeta_visits_the_textbooks_nodes() {
    for (seed, game) in games(400) {
        for depth in 1..=6 {
            let (mut line, mut nodes) = (Line::new(&game), 0);
            textbook(&mut line, depth, [(Payoff::MIN, 0), (Payoff::MAX, 0)], &mut nodes);
            let [_, plain, _] = judges(Some(depth));
            let (analysis, best) = (analyze(&line, plain), plainly(worth(&line, None, depth)));
            let case = format!("seed {seed}, depth {depth}: {analysis:?}");
            assert_eq!(analysis.nodes, nodes, "{case}");
            assert_eq!(worth_of(analysis.value), best, "{case}");
            assert_eq!(plainly(worth(&line, Some(&analysis.line[0]), depth)), best, "{case}");
            assert!(analysis.bounds.contains(&worth(&line, None, 1000).0), "{case}");
        }
    }
    let [minimax, plain, _] = judges(Some(9)).map(|judge| analyze(&Line::new(&TicTacToe), judge));
    assert_eq!((minimax.nodes, plain.nodes, plain.proven), (549_946, 18_297, true));
}

#[test]
fn every_judge_takes_a_win_at_once() {
    for judge in judges(Some(5)) {
        assert_eq!(analyze(&after(&TicTacToe, "b2 b1 c1 c2"), judge).line, ["a3"]);
    }
}

/// Minimax that goes on past its depth with the noisy moves, and stands pat only on a quiet one.
fn quiescent(line: &mut Line<'_, Graph>, depth: u32) -> Worth {
    let (game, at) = (line.game(), *line.state());
    if let Some(payoff) = line.payoff().unwrap() {
        return (payoff, 0);
    }
    let spot = &game.spots[at];
    let worths = line.legal_moves().unwrap().into_iter().map(|choice| {
        if depth == 0 && !line.ask(|game, at, cx| game.noisy(at, choice.actions[0], cx)).unwrap() {
            return (0, i64::from(spot.estimate) * spot.mover.sign());
        }
        line.play(&choice.actions).unwrap();
        let worth = quiescent(line, depth.saturating_sub(1));
        line.undo();
        worth
    });
    if spot.mover == First { worths.max() } else { worths.min() }.unwrap()
}

#[test]
fn quiescence_follows_noisy_moves_and_can_be_turned_off() {
    let mut changed = 0;
    for (seed, game) in games(400) {
        let game = Graph { has_noise: true, ..game };
        let (mut line, sign) = (Line::new(&game), game.spots[0].mover.sign());
        let exact = worth(&line, None, 1000).0;
        for depth in 1..=4 {
            let [minimax, _, mut tuned] = judges(Some(depth));
            let (loud, (payoff, estimate)) =
                (analyze(&line, tuned.clone()), quiescent(&mut line, depth));
            let case = format!("seed {seed}, depth {depth}: {loud:?}");
            assert!(loud.bounds.contains(&exact), "{case}");
            if !loud.proven {
                assert_eq!(worth_of(loud.value), (sign * payoff, sign * estimate), "{case}");
            }
            tuned.quiescence = false;
            let (quiet, slow) = (analyze(&line, tuned), analyze(&line, minimax));
            assert!(quiet.proven || slow.proven || quiet.value == slow.value, "{case}");
            changed += usize::from(quiet.value != loud.value);
        }
    }
    assert!(changed > 200, "{changed}");
}

#[test]
fn quiescence_ends_where_noisy_moves_never_do() {
    for most in [1, 3, 300] {
        let game = Nim { noisy: true, ..Nim::new(1_000_000, most) };
        let analysis =
            analyze(&Line::new(&game), settings(Method::AlphaBeta, |to| to.depth = Some(1)));
        assert!(
            analysis.depth == 1 && analysis.nodes < 200_000 && !analysis.proven,
            "{analysis:?}"
        );
        assert!(analysis.line.len() > 2, "{analysis:?}");
    }
}

#[test]
fn a_ranking_gives_each_move_its_own_value() {
    for (seed, game) in games(200) {
        let mut line = Line::new(&game);
        let legal = line.legal_moves().unwrap();
        for (depth, rank) in [(1, usize::MAX), (3, 1), (3, 2), (4, usize::MAX), (1000, 3)] {
            let of = |text: &str| plainly(worth(&line, Some(text), depth));
            let mut expected: Vec<_> = legal.iter().map(|choice| of(&choice.text)).collect();
            expected.sort_by(|a, b| b.cmp(a));
            expected.truncate(rank);
            for mut judge in judges(Some(depth)) {
                let (is_tuned, unranked) =
                    (judge.method == Method::AlphaBeta && !judge.plain, judge.clone());
                judge.top = rank;
                let analysis = analyze(&line, judge);
                let case = format!("seed {seed}, depth {depth}, {unranked:?}: {analysis:?}");
                assert_eq!(analysis.moves.len(), expected.len(), "{case}");
                assert_eq!(analysis.moves[0].line, analysis.line, "{case}");
                for (ranked, &expected) in analysis.moves.iter().zip(&expected) {
                    let exact = worth(&line, Some(&ranked.play.text), 1000).0;
                    assert!(
                        ranked.bounds.contains(&exact) && (ranked.proven || depth < 1000),
                        "{case}"
                    );
                    // A proof may end the tuned search before the depth.
                    if !is_tuned || analysis.depth == depth || depth == 1000 {
                        assert_eq!(
                            [worth_of(ranked.value), of(&ranked.play.text)],
                            [expected; 2],
                            "{case}"
                        );
                    }
                }
                if unranked.method == Method::Minimax {
                    assert_eq!(analysis.nodes, analyze(&line, unranked).nodes, "{case}");
                }
            }
        }
    }
}

#[test]
fn every_method_ranks_all_moves_with_its_choice_first() {
    let mut line = after(&TicTacToe, "a1 b2 b1");
    let mut legal: Vec<_> =
        line.legal_moves().unwrap().into_iter().map(|legal| legal.text).collect();
    legal.sort();
    for &method in Method::ALL {
        let mut settings = settings(method, |to| to.playouts = Some(3000));
        settings.top = usize::MAX;
        let analysis = analyze(&line, settings);
        let mut ranked: Vec<_> =
            analysis.moves.iter().map(|ranked| ranked.play.text.clone()).collect();
        assert_eq!(ranked[0], analysis.line[0], "{method:?}");
        ranked.sort();
        assert_eq!(ranked, legal, "{method:?}");
    }
}

#[test]
fn a_restricted_search_keeps_to_its_moves_and_spoils_no_later_one() {
    for (seed, game) in games(150) {
        let mut line = Line::new(&game);
        let legal = line.legal_moves().unwrap();
        for &method in Method::ALL {
            let mut engine = Engine::new(&game, settings(method, |to| to.playouts = Some(50)));
            for only in [&legal[legal.len() / 2..], &legal[..1], &[]] {
                let analysis = engine.analyze_among(&line, only, &false.into(), |_| {}).unwrap();
                let allowed = if only.is_empty() { &legal[..] } else { only };
                let exact =
                    allowed.iter().map(|choice| worth(&line, Some(&choice.text), 1000).0).max();
                let case = format!("seed {seed}, {method:?}, {only:?}: {analysis:?}");
                assert!(allowed.contains(analysis.best.as_ref().unwrap()), "{case}");
                assert!(analysis.bounds.contains(&exact.unwrap()), "{case}");
                assert!(analysis.proven || method != Method::AlphaBeta, "{case}");
            }
        }
    }
}

#[test]
fn a_player_whose_moves_are_all_noisy_cannot_stand_pat() {
    // The second player seems far ahead after `a`, but has only one move, and it loses.
    let ahead = Spot { estimate: 50, ..Spot::turn(Second, &[3]) };
    let spots = vec![Spot::turn(First, &[1, 2]), ahead, Spot::end(0), Spot::end(1)];
    let game = Graph { all_noisy: true, ..Graph::new(spots) };
    let analysis = analyze(&Line::new(&game), settings(Method::AlphaBeta, |to| to.depth = Some(1)));
    assert_eq!((analysis.value, analysis.proven), (Evaluation::Payoff(1), true));
    assert_eq!(analysis.line, ["a", "a"]);
}
