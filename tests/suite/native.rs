//! The hand-written games, against their rule files.

use std::sync::atomic::AtomicBool;

use plyground::native::{Builtin, Connect4, Reversi, TicTacToe};
use plyground::{Buffers, Cell, Game, Line, Piece, Player, Rng, Tally, Value, View, perft};
use plyground_testkit::{agree, conformance};

use crate::support::{failure, json, legal, load};

/// Each game by its name, with and without optional instructions.
fn all() -> impl Iterator<Item = (&'static str, Builtin)> {
    let named = Builtin::NAMES.iter().map(|&name| (name, Builtin::named(name).unwrap()));
    named.chain([("reversi", Builtin::Reversi(Reversi::baseline()))])
}

#[test]
fn they_keep_the_promises_of_the_trait() {
    conformance(&TicTacToe::new(), 1, 200).unwrap();
    conformance(&Connect4::new(), 1, 100).unwrap();
    conformance(&Reversi::new(), 1, 30).unwrap();
    all().for_each(|(_, game)| conformance(&game, 2, 30).unwrap());
}

#[test]
fn they_agree_with_the_rule_files() {
    all().for_each(|(name, game)| agree(&game, &load(name), 3, 150).unwrap());
}

fn playouts<G: Game>(line: &mut Line<'_, G>, games: u64) -> Tally {
    let buffers = &mut Buffers::new(line.game());
    line.ask(|game, state, cx| game.playouts(state, games, &mut Rng::new(4), buffers, cx)).unwrap()
}

#[track_caller]
fn assert_alike(a: Tally, b: Tally) {
    let shares = |tally: Tally| {
        let counts = [tally.first_wins, tally.second_wins, tally.draws, tally.moves / 20];
        counts.map(|count| count as f64 / tally.games() as f64)
    };
    // Over five standard errors.
    let margin = 4.0 / (a.games() as f64).sqrt();
    assert!(shares(a).iter().zip(shares(b)).all(|(a, b)| (a - b).abs() < margin), "{a:?} {b:?}");
}

#[test]
fn their_playouts_are_as_random_as_those_of_the_rule_files() {
    for (name, game) in all() {
        let games = if name == "reversi" { 10_000 } else { 200_000 };
        let rules = load(name);
        assert_alike(
            playouts(&mut Line::new(&game), games),
            playouts(&mut Line::new(&rules), games),
        );
    }
}

/// Play never reaches most of these: lines that ended nothing, uneven numbers.
#[test]
fn they_agree_on_positions_that_were_set_up() {
    let mut rng = Rng::new(5);
    for (name, game) in all() {
        let (rules, cells) = (load(name), game.info().board.unwrap().cells);
        for _ in 0..150 {
            let (mut view, fullness) =
                (View::new(Player::BOTH[rng.below(2) as usize]), rng.below(9));
            for &cell in &cells {
                let below = Cell::new(cell.column, cell.row.wrapping_sub(1));
                let rests = name != "connect4" || cell.row == 0 || view.pieces.contains_key(&below);
                if rests && rng.below(8) < fullness {
                    view.pieces
                        .insert(cell, Piece::new(0, Some(Player::BOTH[rng.below(2) as usize])));
                }
            }
            view.ended = (rng.below(10) == 0).then_some(-1);
            let mut ours = Line::starting_at(&game, game.from_view(&view).unwrap());
            let mut theirs = Line::starting_at(&rules, rules.from_view(&view).unwrap());
            assert_eq!(game.view(ours.state()), view);
            assert_eq!((legal(&mut ours), ours.payoff()), (legal(&mut theirs), theirs.payoff()));
            assert_eq!(leaves(&ours), leaves(&theirs), "{view:?}");
            assert_alike(playouts(&mut ours, 200), playouts(&mut theirs, 200));
        }
    }
}

fn leaves<G: Game>(line: &Line<'_, G>) -> Option<u64> {
    perft(line, 3, &AtomicBool::new(false)).unwrap()
}

#[test]
fn they_refuse_the_views_that_the_rule_files_refuse() {
    let (a1, first) = (Cell::new(0, 0), Some(Player::First));
    let spoilers: [&dyn Fn(&mut View); 6] = [
        &|view| _ = view.pieces.insert(Cell::new(8, 0), Piece::new(0, first)),
        &|view| _ = view.pieces.insert(Cell::new(0, 200), Piece::new(0, first)),
        &|view| _ = view.pieces.insert(a1, Piece::new(1, first)),
        &|view| _ = view.pieces.insert(a1, Piece::new(0, None)),
        &|view| view.set_variable("score", Value::Int(1)),
        &|view| view.ended = Some(1 << 40),
    ];
    for (name, game) in all() {
        let rules = load(name);
        for spoil in spoilers {
            let mut view = View::new(Player::First);
            spoil(&mut view);
            assert_eq!(game.from_view(&view).unwrap_err(), rules.from_view(&view).unwrap_err());
        }
    }
}

#[test]
fn a_disc_in_the_air_is_refused() {
    let mut view = View::new(Player::First);
    view.pieces.insert(Cell::new(2, 1), Piece::new(0, Some(Player::Second)));
    let error = Connect4::new().from_view(&view).unwrap_err();
    assert_eq!(error.to_string(), "the disc on c2 has nothing under it");
}

#[test]
fn commands_give_the_same_answers() {
    for (name, moves) in [
        ("tictactoe", "b2"),
        ("connect4", "d d d d d d c c c c c c g g g g g g"),
        ("reversi", "d3 c3 b3 b2 f5 a3 a1 c1"),
    ] {
        let both = |args: &[&str], keys: &[&str]| {
            let [ours, theirs] = [&format!("native:{name}"), name]
                .map(|game| json(&[&[args[0], game, "--moves", moves], &args[1..]].concat()));
            for &key in keys {
                assert!(!ours[key].is_null() && ours[key] == theirs[key], "{key}: {ours} {theirs}");
            }
        };
        both(&["show"], &["position", "general_position", "moves"]);
        both(&["perft", "6"], &["leaves"]);
        both(&["tree", "--depth", "2"], &["value", "nodes"]);
        both(&["analyze", "--player", "minimax:depth=3"], &["value", "best", "nodes"]);
        if name != "reversi" {
            both(&["solve", "--threads", "1"], &["value"]);
        }
    }
}

#[test]
fn every_method_plays_them() {
    for player in
        ["auto:nodes=200", "alphabeta:depth=3", "montecarlo:playouts=50", "mcts:playouts=50"]
    {
        for name in Builtin::NAMES {
            let game = format!("native:{name}");
            assert_eq!(
                json(&["play", &game, "--first", player, "--second", "random"])["over"],
                true
            );
        }
    }
}

#[test]
fn wrong_names_get_advice() {
    for (game, part) in [
        ("native:revrsi", "did you mean `native:reversi`?"),
        ("native:chess", "just `chess`"),
        ("native:", "native:connect4, native:reversi, native:tictactoe"),
        ("native", "needs a name"),
        ("native:connect4:width=5", "has no options"),
        ("native:connect4,width=5", "has no options"),
    ] {
        failure(&["show", game], 1, part);
    }
    assert_eq!(json(&["perft", "Native:TicTacToe", "2"])["leaves"], 72);
    assert_eq!(json(&["games"])["native"][1], "native:reversi");
}
