//! `analyze`: progress, rankings, traps and clocks.

use plyground::{Engine, Game, Method, Settings};
use serde_json::{Value as Json, json};

use crate::support::{failure, json, load, random_games, run};

fn column(rows: &Json, key: &str) -> Json {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn progress_has_a_row_for_each_depth() {
    let args = ["analyze", "reversi", "--player", "alphabeta:depth=4", "--json"];
    let shown = run(&args);
    let rows: Vec<_> = shown.err.lines().collect();
    assert_eq!(rows.len(), 4, "{shown:?}");
    let line = shown.json()["line"][0].as_str().unwrap().to_owned();
    assert!(["depth 4", "estimate", &line].iter().all(|part| rows[3].contains(part)), "{shown:?}");
    assert_eq!(run(&[&args[..], &["--quiet"]].concat()).err, "");
}

#[test]
fn moves_are_ranked_and_restricted() {
    let analyze = |more: &[&str]| json(&[&["analyze", "[[5,7],[2,9],[6,-1],8]"], more].concat());
    for player in ["auto", "minimax", "alphabeta", "alphabeta:plain=true"] {
        let moves = &analyze(&["--all", "--player", player])["moves"];
        assert_eq!(column(moves, "value"), json!([8, 5, 2, -1]), "{player}");
        assert_eq!(column(moves, "proven"), json!([true, true, true, true]), "{player}");
        let only = format!("{}, {}", moves[3]["move"], moves[2]["move"]).replace('"', "");
        let among = analyze(&["--top", "1", "--only", &only, "--player", player]);
        assert_eq!(
            (&among["value"], column(&among["moves"], "move")),
            (&json!(2), json!([moves[2]["move"]]))
        );
    }
    let text = run(&["analyze", "tictactoe", "--moves", "a1 b2 b1", "--top", "2"]).out;
    assert!(
        text.contains("1. c1  proven draw") && text.contains("proven loss in 2 moves"),
        "{text}"
    );
    failure(&["analyze", "tictactoe", "--only", "a1 z9"], 1, "in --only: `z9` is not legal");
    failure(&["analyze", "tictactoe", "--top", "0"], 2, "--top");
}

#[test]
fn a_trap_is_named_in_text_and_in_json() {
    let args = ["analyze", "tictactoe", "--player", "auto:traps=true"];
    let (text, found) = (run(&args).out, json(&args));
    assert!(text.contains("Trap:") && text.contains("7 of the 8"), "{text}");
    assert_eq!((&found["trap"]["move"], &found["trap"]["mean"]), (&found["best"], &json!(0.875)));
    assert_eq!(column(&found["trap"]["mistakes"], "value"), json!([1, 1, 1, 1, 1, 1, 1]));

    // The second move is worth only 1, but its refutation looks like a loss and the other reply doesn't.
    let best = |player| json(&["analyze", "[2,[1,[[9]]]]", "--player", player])["trap"].clone();
    assert_eq!(best("alphabeta:traps=true"), Json::Null);
    let trap = best("alphabeta:traps=true,risk=1");
    assert_eq!((&trap["value"], &trap["mean"]), (&json!(1), &json!(9)));
}

#[test]
fn every_method_plays_a_whole_game_on_a_clock() {
    for kind in ["auto", "minimax", "alphabeta", "montecarlo", "mcts"] {
        let player = format!("{kind}:clock=60ms,increment=1ms,moves_to_go=5,overhead=0");
        assert_eq!(
            json(&["play", "connect4", "--first", &player, "--second", "random"])["over"],
            true
        );
    }
}

#[test]
fn material_is_counted_as_the_view_shows_it() {
    for name in ["chess", "checkers", "amazons", "breakthrough", "kalah"] {
        let (game, worth) = (load(name), [1, 30, 900, 27_000, 810_000, 24_300_000]);
        random_games(&game, 1, |line| {
            let (state, mover) = (line.state(), game.to_move(line.state()));
            assert_eq!(
                game.material(state, &worth),
                game.view(state).material(&worth, mover),
                "{name}"
            );
        });
    }
}

#[test]
fn alphabeta_gives_minimaxs_value_in_random_positions() {
    // Extra turns, transpositions at unequal depths, moves of several steps and repetition.
    for (name, depth) in
        [("kalah", 5), ("nim", 8), ("checkers", 4), ("morris", 3), ("go:size=3", 4)]
    {
        let game = load(name);
        let mut engines = [Method::Minimax, Method::AlphaBeta].map(|method| {
            let mut settings = Settings::new(method);
            (settings.limits.depth, settings.quiescence) = (Some(depth), false);
            Engine::new(&game, settings)
        });
        random_games(&game, 1, |line| {
            let [slow, fast] = engines.each_mut().map(|engine| {
                engine.analyze(line, &false.into(), |_| {}).unwrap().value.number(&game)
            });
            assert_eq!(slow, fast, "{name}: {:?}", line.moves());
        });
    }
}

#[test]
fn parts_repeat_on_any_threads_and_add_up() {
    for method in ["montecarlo", "mcts"] {
        let analyze = |threads: u32| {
            let player = format!("--player={method}:playouts=7001,threads={threads}");
            let mut found =
                json(&["analyze", "connect4", &player, "--parts=5", "--all", "--seed=1"]);
            found["seconds"].take();
            found
        };
        let found = analyze(1);
        assert_eq!(found, analyze(3));
        assert_eq!([&found["best"], &found["playouts"]], [&json!("d"), &json!(7001)], "{found}");
        let counts = column(&found["moves"], "playouts");
        let sum: u64 = counts.as_array().unwrap().iter().filter_map(Json::as_u64).sum();
        // A walk that ends in a proved position counts for its move, without a playout.
        assert!((6900..=7100).contains(&sum), "{found}");
    }
    failure(&["analyze", "connect4", "--parts=2"], 1, "only `montecarlo` and `mcts`");
}

#[test]
fn merged_proofs_agree_with_the_solver() {
    for name in ["tictactoe", "kalah:stock=1"] {
        let mut proofs = 0;
        random_games(&load(name), 3, |line| {
            let moves: Vec<_> = line.moves().iter().map(|it| it.text.as_str()).collect();
            let at = |more: &str| format!("--moves={} {more}", moves.join(" "));
            let player = "--player=mcts:playouts=120";
            let found = json(&["analyze", name, &at(""), player, "--parts=3", "--all", "--seed=1"]);
            let value = json(&["solve", name, &at("")])["value"].as_f64().unwrap();
            let within = |found: &Json, value: f64| {
                let [least, most] = [0, 1].map(|end| found["bounds"][end].as_f64().unwrap());
                least <= value && value <= most
            };
            assert!(within(&found, value), "{moves:?}: {found}");
            if found["value_kind"] == "payoff" && found["best"].is_string() {
                let only = format!("--only={}", found["best"].as_str().unwrap());
                let after = json(&["analyze", name, &at(""), &only, "--player=alphabeta:depth=99"]);
                assert!(within(&found, after["value"].as_f64().unwrap()), "{moves:?}: {found}");
                proofs += 1;
            }
        });
        assert!(proofs > 3, "{name}");
    }
}

#[test]
fn a_textbook_pass_that_is_cut_short_tells_what_it_has_found() {
    let player = "minimax:depth=9,nodes=100";
    let found = json(&["analyze", "tictactoe", "--moves", "a1 b1 a2 b2", "--player", player]);
    assert!(found["best"] == "a3" && found["value"] == 1, "{found}");
}
