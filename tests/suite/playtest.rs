//! `playtest`, on games whose balance is known.

use std::fs;

use serde_json::Value as Json;

use crate::support::{Folder, Run, failure, json, program};

fn tested(game: &str, games: &str, more: &[&str]) -> Json {
    json(&[&["playtest", game, "--games", games, "--seed", "3"], more].concat())
}

#[track_caller]
fn assert_covers(found: &Json, key: &str, truth: f64) {
    let [low, high] = ["low", "high"].map(|end| found[format!("{key}_{end}")].as_f64().unwrap());
    assert!(low <= truth && truth <= high && high - low < 0.15, "{key}: {low} to {high}");
}

#[test]
fn tic_tac_toe_is_drawn_with_skill_and_lopsided_without() {
    let found = tested("tictactoe", "60", &[]);
    assert!(found["draws"] == 1.0 && found["mean_plies"] == 9.0, "{found}");
    assert!(found["distinct"].as_u64() > Some(30) && found["proof"]["result"] == "draw", "{found}");
    assert_eq!(
        found["branching_by_move"],
        serde_json::json!([9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0])
    );
    for (key, truth) in [("first_wins", 737.0), ("second_wins", 363.0), ("draws", 160.0)] {
        assert_covers(&found["random"], key, truth / 1260.0);
    }
    assert!(
        found["ladder"][0]["against"] == "random"
            && found["ladder"][0]["score_low"].as_f64() > Some(0.5)
    );
}

#[test]
fn fixed_games_repeat_on_any_number_of_jobs() {
    let [one, three] = ["1", "3"].map(|jobs| {
        let mut found = tested("reversi", "6", &["--player", "auto:nodes=200", "--jobs", jobs]);
        found["seconds"].take();
        found
    });
    assert_eq!(one, three);
    assert!(one["distinct"] == 6 && one["proof"].is_null(), "{one}");
}

const RACE: &str = r#"
game "<script>Race</script> & co"
option goal = 7 in 1..20
players Hare, Snail
var total = 0
move add(n in 1..2) {
  total += n
  if total >= goal { win }
}
move leap if total > 50 { total += 9 }
"#;

#[test]
fn the_page_stands_alone_and_names_a_rule_that_never_fires() {
    let folder = Folder::new();
    let (game, page) = (folder.file("race.game", RACE), folder.path("race.html"));
    let found = tested(&game, "20", &["-o", &page]);
    assert!(found["first_wins"] == 1.0 && found["proof"]["result"] == "first_wins", "{found}");
    assert_eq!([0, 1].map(|at| &found["rules"][at]["status"]), ["played", "never"]);
    let page = fs::read_to_string(page).unwrap();
    assert!(
        page.contains("&lt;script&gt;Race") && page.contains("<code>leap</code> (line 10) never")
    );
    assert!(["<script", "src=", "href=", "url("].iter().all(|outside| !page.contains(outside)));
    let charts = page.split("<svg").skip(1).map(|rest| rest.split_once("</svg>").unwrap().0);
    let is_sound = |chart: &&str| roxmltree::Document::parse(&format!("<svg{chart}</svg>")).is_ok();
    assert!(charts.clone().count() >= 6 && charts.clone().all(|chart| is_sound(&chart)));
    assert!(!page.contains("NaN"));
}

#[test]
fn a_sweep_finds_who_wins_under_each_value() {
    let folder = Folder::new();
    let found = tested(&folder.file("race.game", RACE), "10", &["--sweep", "goal=5..7"]);
    let values = found["values"].as_array().unwrap();
    let wins: Vec<_> =
        values.iter().map(|it| (it["value"].as_u64(), it["first_wins"].as_f64())).collect();
    assert_eq!(wins, [(5, 1.0), (6, 0.0), (7, 1.0)].map(|(goal, wins)| (Some(goal), Some(wins))));
}

#[test]
fn a_game_that_seldom_ends_isnt_the_fairest() {
    let folder = Folder::new();
    let rules = "option slow = 0 in 0..1\nplayers A, B\nvar turn = 0\nvar sum = 0\n\
        move go(n in 1..2) { turn += 1; sum += n\n\
        if turn == 3 and (slow == 0 or sum == 6) { win } }";
    let found = tested(&folder.file("slow.game", rules), "2", &["--sweep", "slow=0..1"]);
    assert_eq!(found["fairest"], 0, "{}", found["verdict"]);
}

#[test]
fn the_usual_name_replaces_only_an_earlier_report() {
    let folder = Folder::new();
    let mine = folder.file("nim-playtest.html", "my notes");
    for _ in 0..2 {
        let mut command = program(&["playtest", "nim", "--games", "2"]);
        let run = Run::from(command.current_dir(folder.root()).output().unwrap());
        assert!(run.status == 0 && run.out.contains("nim-playtest-2.html"), "{run:?}");
    }
    assert_eq!(fs::read_to_string(mine).unwrap(), "my notes");
}

#[test]
fn games_that_never_end_are_no_draws() {
    let folder = Folder::new();
    let game = folder.file("loop.game", "game \"Loop\"\nplayers A, B\nmove wait {}\n");
    let found = tested(&game, "1", &["--player", "alphabeta:depth=1"]);
    assert!(found["unfinished"] == 1.0 && found["random"]["draws"] == 0.0, "{found}");
}

#[test]
fn mistakes_are_explained_before_any_game() {
    for (args, part) in [
        (&["go", "--sweep", "kmoi=1,2"][..], "komi"),
        (&["go", "--sweep", "size=9,99"], "99"),
        (&["native:reversi", "--sweep", "size=4"], "no options"),
        (&["go", "--player", "random"], "a player that thinks"),
        (&["go", "-o", "go.game"], "must end in `.html`"),
    ] {
        failure(&[&["playtest"], args].concat(), 1, part);
    }
}
