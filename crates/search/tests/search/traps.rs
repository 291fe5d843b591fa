//! Traps, against exact models of the opponent.

use std::collections::HashMap;

use plyground_core::Player::{First, Second};
use plyground_core::{Game, Line, Move, Payoff};
use plyground_search::{Evaluation, Method, Settings};

use crate::depth::{games, judges};
use crate::games::TicTacToe;
use crate::graph::{Graph, Spot, worth};
use crate::{analyze, settings};

fn trappers(risk: f64) -> [Settings; 4] {
    let [minimax, plain, tuned] = judges(Some(100));
    [minimax, plain, tuned, settings(Method::Auto, |_| ())].map(|mut settings| {
        (settings.traps, settings.risk) = (true, risk);
        settings
    })
}

type Marks<'g> = Line<'g, TicTacToe>;

fn then<T>(line: &mut Marks<'_>, choice: &Move<u8>, look: impl FnOnce(&mut Marks<'_>) -> T) -> T {
    line.play(&choice.actions).unwrap();
    let seen = look(line);
    line.undo();
    seen
}

/// The first player's payoff as far as `depth` shows it.
fn sight(line: &mut Marks<'_>, depth: u32, known: &mut HashMap<([u16; 2], u32), Payoff>) -> Payoff {
    let (key, payoff) = ((*line.state(), depth), line.payoff().unwrap());
    if let Some(payoff) = payoff.or((depth == 0).then_some(0)).or(known.get(&key).copied()) {
        return payoff;
    }
    let sign = TicTacToe.to_move(line.state()).sign();
    let moves = line.legal_moves().unwrap();
    let values = moves.iter().map(|m| sign * then(line, m, |line| sight(line, depth - 1, known)));
    let value = sign * values.max().unwrap();
    *known.entry(key).or_insert(value)
}

fn best_moves(line: &mut Marks<'_>, depth: u32) -> Vec<Move<u8>> {
    let (mut moves, known) = (line.legal_moves().unwrap(), &mut HashMap::new());
    let best = sight(line, depth, known);
    moves.retain(|choice| then(line, choice, |line| sight(line, depth - 1, known)) == best);
    moves
}

/// The chances of a win and of a loss against a second player who looks two moves ahead. Each
/// player chooses evenly among the moves that it likes.
fn chances(
    line: &mut Marks<'_>,
    first: &impl Fn(&mut Marks<'_>) -> Vec<Move<u8>>,
    known: &mut HashMap<[u16; 2], [f64; 2]>,
) -> [f64; 2] {
    let ended = line.payoff().unwrap().map(|payoff| [payoff > 0, payoff < 0].map(f64::from));
    if let Some(chances) = ended.or(known.get(line.state()).copied()) {
        return chances;
    }
    let moves = if line.moves().len() % 2 == 0 { first(line) } else { best_moves(line, 2) };
    let each: Vec<_> =
        moves.iter().map(|m| then(line, m, |line| chances(line, first, known))).collect();
    let mean = [0, 1].map(|at| each.iter().map(|both| both[at]).sum::<f64>() / each.len() as f64);
    *known.entry(*line.state()).or_insert(mean)
}

#[test]
fn traps_raise_wins_at_tic_tac_toe_from_77_to_92_percent() {
    let percent = |chances: [f64; 2]| ((100.0 * chances[0]).round(), chances[1]);
    let line = &mut Line::new(&TicTacToe);
    assert_eq!(
        percent(chances(line, &|line| best_moves(line, 9), &mut HashMap::new())),
        (77.0, 0.0)
    );
    for settings in trappers(0.0) {
        let player = |line: &mut Marks<'_>| Vec::from_iter(analyze(line, settings.clone()).best);
        // The choice among equal traps moves the figure a little.
        let (wins, losses) = percent(chances(line, &player, &mut HashMap::new()));
        assert!((92.0..=93.0).contains(&wins) && losses == 0.0, "{wins} {losses}: {settings:?}");
    }
}

#[test]
fn a_trap_is_named() {
    for settings in trappers(0.0) {
        let analysis = analyze(&Line::new(&TicTacToe), settings);
        assert_eq!((analysis.value, analysis.proven), (Evaluation::Payoff(0), true));
        assert!(["a1", "a3", "c1", "c3"].contains(&&analysis.line[0][..]), "{analysis:?}");
        let trap = analysis.trap.unwrap();
        assert_eq!((trap.likely_replies, trap.mistakes.len()), (8, 7));
        assert_eq!((trap.value, trap.mean), (Evaluation::Payoff(0), Evaluation::MeanPayoff(0.875)));
        assert!(
            trap.mistakes
                .iter()
                .all(|wrong| wrong.reply != "b2" && wrong.value == Evaluation::Payoff(1))
        );
    }
}

/// `a` ends at 5. After `b` the opponent's right reply ends at `defended`, and the one that looks
/// better at 9.
fn bait(defended: Payoff, traps: &Settings) -> (String, Evaluation, Option<Evaluation>) {
    let mut spots = vec![Spot::turn(First, &[1, 2]), Spot::end(5), Spot::turn(Second, &[3, 6])];
    for (estimate, payoff) in [(0, defended), (30, 9)] {
        let at = spots.len();
        let in_sight = Spot { estimate, ..Spot::turn(Second, &[at + 2]) };
        spots.extend([Spot::turn(First, &[at + 1]), in_sight, Spot::end(payoff)]);
    }
    let analysis = analyze(&Line::new(&Graph::new(spots)), traps.clone());
    (analysis.line[0].clone(), analysis.value, analysis.trap.map(|trap| trap.value))
}

#[test]
fn a_trap_gives_up_no_more_than_its_risk() {
    let payoff = Evaluation::Payoff;
    for (defended, risk, sets_it) in [
        (5, 0.0, true),
        (4, 0.0, false),
        (3, 1.5, false),
        (3, 2.0, true),
        (-1, 5.0, false),
        (-1, 6.0, true),
    ] {
        for settings in trappers(risk) {
            let expected = (
                ["a", "b"][usize::from(sets_it)].into(),
                payoff(5),
                sets_it.then(|| payoff(defended)),
            );
            assert_eq!(bait(defended, &settings), expected, "{defended}, {settings:?}");
        }
    }
}

/// The sum and the count of the exact payoffs after the replies to `choice` that look best, or
/// `None` after an extra turn.
fn after_likely_replies(line: &Line<'_, Graph>, choice: &str) -> Option<(i128, i128)> {
    let (game, mut line) = (line.game(), line.clone());
    let (mover, own) = (game.to_move(line.state()), worth(&line, Some(choice), 1000).0);
    line.play_text(choice).unwrap();
    let mut replies = line.legal_moves().unwrap();
    if replies.is_empty() || game.to_move(line.state()) == mover {
        return replies.is_empty().then_some((own.into(), 1));
    }
    replies.retain(|reply| worth(&line, Some(&reply.text), 2) == worth(&line, None, 2));
    let payoffs = replies.iter().map(|reply| -i128::from(worth(&line, Some(&reply.text), 1000).0));
    Some((payoffs.sum(), replies.len() as i128))
}

#[test]
fn the_trap_has_the_best_mean_of_the_moves_within_the_risk() {
    let mut found = 0;
    for (seed, game) in games(700).filter(|(_, game)| game.bounds.clone().all(|n| n.abs() < 20)) {
        let (mut line, risk) = (Line::new(&game), seed as i64 % 2 * 2);
        let (value, legal) = (worth(&line, None, 1000).0, line.legal_moves().unwrap());
        let keeps = |text: &str| worth(&line, Some(text), 1000).0 >= value - risk;
        for settings in trappers(risk as f64) {
            let analysis = analyze(&line, settings.clone());
            let case = format!("seed {seed}, {settings:?}: {analysis:?}");
            assert!(
                keeps(&analysis.line[0]) && analysis.value == Evaluation::Payoff(value),
                "{case}"
            );
            found += usize::from(analysis.trap.is_some());
            let Some((sum, count)) = after_likely_replies(&line, &analysis.line[0]) else {
                continue;
            };
            assert!(sum >= i128::from(value) * count, "{case}");
            let rivals = legal.iter().filter(|rival| keeps(&rival.text));
            for (other, of) in rivals.filter_map(|rival| after_likely_replies(&line, &rival.text)) {
                assert!(sum * of >= other * count, "{case}");
            }
        }
    }
    assert!(found > 40, "{found}");
}

#[test]
fn a_trap_that_is_cut_short_still_keeps_a_proven_value() {
    for (seed, game) in games(200) {
        let line = Line::new(&game);
        for (mut settings, nodes) in
            trappers(0.0).into_iter().flat_map(|s| [4, 40, 120].map(|n| (s.clone(), n)))
        {
            (settings.limits.depth, settings.limits.nodes) = (None, Some(nodes));
            let analysis = analyze(&line, settings);
            let kept = worth(&line, Some(&analysis.line[0]), 1000).0;
            let promises = analysis.proven || *analysis.bounds.start() > 0;
            assert!(analysis.nodes <= nodes, "seed {seed}: {analysis:?}");
            assert!(!promises || kept >= *analysis.bounds.start(), "seed {seed}: {analysis:?}");
        }
    }
}
