//! `new`, and what `check` finds in play.

use std::fs;
use std::sync::atomic::AtomicBool;

use plyground::check;
use plyground::{
    Checked, Context, Game, Payoff, Played, Player, Value, View, ViewError, bundled_games,
};
use serde_json::{Value as Json, json};

use crate::support::{Folder, Run, failure, json, program, run};

fn run_in(folder: &Folder, args: &[&str]) -> Run {
    program(args).current_dir(folder.root()).output().unwrap().into()
}

#[test]
fn a_new_game_runs_whatever_its_name() {
    let folder = Folder::new();
    for (name, file, title, typed) in [
        ("stones", "stones.game", "Stones", "stones.game"),
        ("two_words.GAME", "two_words.GAME", "Two words", "two_words.GAME"),
        ("моя игра", "моя игра.game", "Моя игра", "\"моя игра.game\""),
        ("deep/er/v1.2", "deep/er/v1.2.game", "V1.2", "deep/er/v1.2.game"),
        ("-x", "-x.game", "-x", "./-x.game"),
        ("chess", "chess.game", "Chess", "chess.game"),
        #[cfg(unix)]
        (
            r#"Al's "{a}\" #1"#,
            r#"Al's "{a}\" #1.game"#,
            "Al's '{a}/' #1",
            r#"'Al'\''s "{a}\" #1.game'"#,
        ),
    ] {
        let made = run_in(&folder, &["new", "--", name]);
        assert!(made.status == 0 && made.out.contains(&format!("play {typed}\n")), "{made:?}");
        assert_eq!(made.err.contains("--from chess"), name == "chess");
        let checked = run(&["check", &folder.path(file)]);
        assert!(checked.out.starts_with(&format!("{title}: no problems")), "{checked:?}");
        assert_eq!(checked.err, "");
        assert_eq!(run(&["fmt", "--check", &folder.path(file)]).status, 0);
    }
    for name in ["", " ", ".", "..", "folder/", ".game", "two\nlines"] {
        let refused = run_in(&folder, &["new", name]);
        assert!(refused.status == 1 && refused.err.contains("no name for a game"), "{refused:?}");
    }
}

#[test]
fn new_copies_a_bundled_game_and_never_overwrites() {
    let folder = Folder::new();
    let (name, file) = (folder.path("mine"), folder.path("mine.game"));
    failure(&["new", &name, "--from", "revrsi"], 1, "did you mean `reversi`?");
    assert_eq!(json(&["new", &name, "--from", "reversi"])["file"], file);
    failure(&["new", &name], 1, "already there");
    assert_eq!(fs::read_to_string(&file).unwrap(), include_str!("../../games/reversi.game"));
    failure(&["new", &format!("{file}/inner")], 1, "can't write");
}

/// The warnings on rules that start at line 3.
fn warnings(rules: &str) -> Vec<Json> {
    let folder = Folder::new();
    let path = folder.file("test.game", format!("game \"Test\"\nplayers A, B\n{rules}"));
    json(&["check", &path])["warnings"].as_array().unwrap().clone()
}

#[test]
fn rules_that_never_fire_are_named() {
    let found = warnings(
        "var n = 0\n\
         move add { n += 1; if n == 5 { win } }\n\
         move late if n > 5 { continue with more() }\n\
         step more written \"+\" {}\n\
         move undone { if n < 9 { illegal } }\n\
         otherwise\n\
         move pass {}",
    );
    let lines: Vec<_> = found.iter().map(|warning| warning["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [5, 6, 7, 9], "{found:?}");
    assert_eq!(found[0]["kind"], "unused_rule");
    assert!(found[0]["message"].as_str().unwrap().contains("`late` never fires"));
    assert!(found[1]["help"].as_str().unwrap().contains("continue with more"));
}

#[test]
fn rare_rules_are_found() {
    // Random play would take about 3^30 games to climb this far.
    let climb =
        "var n = 0\nmove up if n < 40 { n += 1 }\nmove fall { n = 0 }\nmove quit { lose }\n";
    assert_eq!(warnings(&format!("{climb}move top if n == 40 {{ win }}")), [] as [Json; 0]);
    let crowd = "board square(8, 3)\npiece man\n\
                 move place(to in empty) { put(man, to) }\n\
                 move claim if none(row(1) - mine) { win }";
    assert_eq!(warnings(crowd), [] as [Json; 0]);
}

#[test]
fn a_rule_may_wait_for_an_option() {
    let rules = "option extra = false\noption size = 3 in 1..9\n\
                 move go { win }\nmove more if extra { win }\nmove large if size > 7 { win }\n\
                 move never if size > 9 { win }";
    let found = warnings(rules);
    assert!(found.len() == 1 && found[0]["line"] == 8, "{found:?}");
}

#[test]
fn no_seed_gives_a_bundled_game_a_warning() {
    let rare = ["chess", "hex", "morris", "reversi"];
    for name in bundled_games().filter(|name| rare.contains(name)) {
        for seed in ["1", "2"] {
            assert_eq!(json(&["check", name, "--seed", seed])["warnings"], json!([]), "{name}");
        }
    }
}

#[test]
fn games_without_an_end_or_a_start_get_advice() {
    let found = warnings("var on = false\nmove flip { on = not on }");
    assert_eq!([&found[0]["kind"], &found[0]["line"]], [&json!("unfinished"), &json!(4)]);
    assert_eq!(found[0]["moves"], json!(["flip", "flip"]));
    assert!(found[0]["help"].as_str().unwrap().contains("when repeated 3"));

    let found = warnings("var n = 0\nmove add { n += 1 }");
    assert!(found[0]["help"].as_str().unwrap().contains("turns >= 200"), "{found:?}");

    let found = warnings(
        "board square(3, 3)\npiece man; setup { put(man, a1, opponent(me)) }\nmove take(at in mine) { remove(at) }",
    );
    assert!(
        found.len() == 1 && found[0]["kind"] == "no_moves" && found[0]["line"] == 5,
        "{found:?}"
    );
}

#[test]
fn each_fault_has_a_short_trail_that_replays() {
    let folder = Folder::new();
    let path = folder.file(
        "deep.game",
        "players A, B\nboard square(9, 9)\npiece man\nvar n = 0\n\
         move place(to in empty) {\n  put(man, to)\n\
           if count(mine & row(1)) == 5 { n = 1 / n }\n\
           if count(mine & row(9)) == 5 { carry(first(empty), a1) }\n}\n",
    );
    let checked = failure(&["check", &path], 1, "help: test the divisor");
    assert!(checked["error"].as_str().unwrap().contains("help: choose the cell"));
    let problems = checked["problems"].as_array().unwrap();
    assert_eq!((problems.len(), &checked["ok"]), (2, &json!(false)));
    for problem in problems {
        let moves = problem["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
        let moves: Vec<_> = moves.collect();
        // Nine is the least. A random game takes about fifty.
        assert!(moves.len() <= 14, "{problem}");
        let replayed = failure(&["show", &path, "--moves", &moves.join(" ")], 1, "deep.game");
        assert_eq!(replayed["problems"][0]["line"], problem["line"]);
    }
}

/// Counting down from 9 by 1 or 2, with one promise of the trait broken if it is named.
struct Careless(&'static str);

impl Game for Careless {
    type State = (i32, Player);
    type Action = i32;

    fn start(&self) -> (i32, Player) {
        (9, Player::First)
    }

    fn to_move(&self, state: &(i32, Player)) -> Player {
        state.1
    }

    fn outcome(&self, state: &(i32, Player), _: &mut Context) -> Checked<Option<Payoff>> {
        let size = if self.0 == "payoff_bounds" { 2 } else { 1 };
        Ok((state.0 <= 0).then(|| size * state.1.sign()))
    }

    fn actions(&self, state: &(i32, Player), out: &mut Vec<i32>, _: &mut Context) -> Checked<()> {
        if self.0 == "append" {
            out.clear();
        }
        out.extend(if self.0 == "twice" && state.0 == 4 { [1, 1] } else { [1, 2] });
        Ok(())
    }

    fn play(
        &self,
        from: &(i32, Player),
        taken: i32,
        to: &mut (i32, Player),
        _: &mut Context,
    ) -> Checked<Played> {
        let pile = if self.0 == "all of `to`" { to.0 } else { from.0 };
        *to = (pile - taken, from.1.opponent());
        Ok(Played::Legal)
    }

    fn payoff_bounds(&self) -> std::ops::RangeInclusive<Payoff> {
        -1..=1
    }

    fn action_text(&self, _: &(i32, Player), taken: i32, _: &mut Context) -> Checked<String> {
        Ok(if self.0 == "share the text" { 0 } else { taken }.to_string())
    }

    fn view(&self, state: &(i32, Player)) -> View {
        let mut view = View::new(state.1);
        view.set_variable("pile", Value::Int(state.0));
        view
    }

    fn from_view(&self, view: &View) -> Result<(i32, Player), ViewError> {
        let Some(&Value::Int(pile)) = view.variable("pile") else { unreachable!() };
        Ok((pile, if self.0 == "from_view" { Player::First } else { view.to_move }))
    }

    fn action_count(&self) -> Option<usize> {
        (self.0 == "action_index").then_some(2)
    }

    fn count_moves(&self, _: &(i32, Player), _: &mut Context) -> Option<u64> {
        (self.0 == "count_moves").then_some(3)
    }
}

#[test]
fn broken_promises_of_the_trait_are_faults() {
    let stop = &AtomicBool::new(false);
    let sound = check(&Careless(""), 0, stop);
    assert!(sound.faults.is_empty() && sound.warnings.is_empty(), "{sound:?}");
    for (promise, moves) in [
        ("payoff_bounds", 5),
        ("append", 0),
        ("twice", 3),
        ("all of `to`", 1),
        ("share the text", 0),
        ("from_view", 1),
        ("action_index", 0),
        ("count_moves", 0),
    ] {
        let faults = check(&Careless(promise), 0, stop).faults;
        assert!(faults.len() == 1 && faults[0].message.contains(promise), "{promise}: {faults:?}");
        assert_eq!(faults[0].moves.as_ref().unwrap().len(), moves, "{faults:?}");
    }
}

#[test]
fn check_takes_hand_written_games() {
    for game in ["native:tictactoe", "native:connect4", "native:reversi"] {
        assert_eq!(json(&["check", game])["warnings"], json!([]));
    }
}

#[test]
fn a_strict_check_fails_on_a_warning() {
    let folder = Folder::new();
    let endless = folder.file("endless.game", "players A, B\nmove wait { }");
    let found = failure(&["check", &endless, "--strict"], 1, "`--strict` allows none");
    assert!(found["ok"] == false && found["problems"][0]["kind"] == "unfinished", "{found}");
    assert_eq!(json(&["check", "nim", "--strict"])["ok"], true);
}
