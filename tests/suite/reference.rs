//! Counts and statistics from other programs: see `tests/data/README.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use plyground::{Backend, Buffers, Engine, Game, Line, Method, Rng, RuleFile, Settings, perft};

use crate::support::{ROOT, line_at, load};

/// The first `columns` fields of each row of a file in `tests/data`, and of its fuller twin in
/// `../shared/data` if that is there.
pub fn rows(file: &str, columns: usize) -> BTreeSet<Vec<String>> {
    let root = Path::new(ROOT);
    let own = std::fs::read_to_string(root.join("tests/data").join(file)).unwrap();
    let shared =
        std::fs::read_to_string(root.join("../shared/data").join(file)).unwrap_or_default();
    let lines = own.lines().skip(1).chain(shared.lines().skip(1));
    lines.map(|line| line.split('\t').take(columns).map(String::from).collect()).collect()
}

fn check_perft(backend: Backend, most_leaves: u64) {
    let (mut games, mut wrong, mut checked) = (BTreeMap::new(), Vec::new(), 0);
    for row in rows("perft.tsv", 5) {
        let [name, position, moves, depth, leaves] = &row[..] else { panic!("{row:?}") };
        let (depth, leaves) = (depth.parse().unwrap(), leaves.parse().unwrap());
        if leaves > most_leaves {
            continue;
        }
        let game = &*games.entry(name.clone()).or_insert_with(|| {
            let mut rules = RuleFile::bundled(name).unwrap();
            if rules.text().contains("option draw_rules") {
                rules = rules.with_option("draw_rules", "false");
            }
            rules.compile(backend).unwrap().game
        });
        assert_eq!(game.backend(), backend);
        let stop = AtomicBool::new(false);
        let found = perft(&line_at(game, position, moves), depth, &stop);
        if found != Ok(Some(leaves)) {
            wrong.push(format!("{row:?} gave {found:?}"));
        }
        checked += 1;
    }
    assert!(checked > 150, "only {checked} rows were checked");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// `PLYGROUND_FULL_PERFT=1` adds the rows above 30 million leaves, which take some minutes.
#[test]
fn perft_in_machine_code() {
    let full = std::env::var_os("PLYGROUND_FULL_PERFT").is_some_and(|value| value != "0");
    check_perft(Backend::Native, if full { u64::MAX } else { 30_000_000 });
}

#[test]
fn perft_in_the_interpreter() {
    check_perft(Backend::Interpreter, 100_000);
}

#[test]
fn random_games_have_the_known_statistics() {
    const GAMES: f64 = 20_000.0;
    let rows = rows("playouts.tsv", 7);
    assert!(rows.len() >= 8);
    for row in rows {
        let numbers: Vec<f64> = row[1..].iter().map(|field| field.parse().unwrap()).collect();
        let [plies, deviation, first, second, draws, games] = numbers[..] else {
            panic!("{row:?}")
        };
        let game = load(&row[0]);
        let (mut rng, mut buffers) = (Rng::new(1), Buffers::new(&game));
        let tally = Line::new(&game)
            .ask(|game, start, cx| game.playouts(start, GAMES as u64, &mut rng, &mut buffers, cx))
            .unwrap();
        assert_eq!((tally.games(), tally.unfinished), (GAMES as u64, 0), "{}", row[0]);
        let agree = |what, total: u64, mean: f64, deviation: f64| {
            let error = deviation * (1.0 / GAMES + 1.0 / games).sqrt();
            let ours = total as f64 / GAMES;
            assert!((ours - mean).abs() <= 4.0 * error, "{} {what}: {ours}, not {mean}", row[0]);
        };
        agree("plies", tally.moves, plies, deviation);
        for (what, ours, theirs) in [
            ("first wins", tally.first_wins, first),
            ("second wins", tally.second_wins, second),
            ("draws", tally.draws, draws),
        ] {
            let share = theirs / games;
            agree(what, ours, share, (share * (1.0 - share)).sqrt());
        }
    }
}

#[test]
fn minimax_counts_the_articles_nodes_and_alphabeta_beats_its_total() {
    let (game, mut tuned_nodes) = (load("reversi"), 0);
    let rows = rows("article.tsv", 2);
    assert_eq!(rows.len(), 10);
    for row in rows {
        let line = line_at(&game, "", &row[0]);
        let kinds =
            [(Method::Minimax, false), (Method::AlphaBeta, true), (Method::AlphaBeta, false)];
        let [minimax, plain, tuned] = kinds.map(|(method, plain)| {
            let mut settings = Settings::new(method);
            (settings.limits.depth, settings.plain) = (Some(6), plain);
            Engine::new(&game, settings).analyze(&line, &false.into(), |_| {}).unwrap()
        });
        assert_eq!(minimax.nodes.to_string(), row[1], "{row:?}");
        assert_eq!([plain.value, tuned.value], [minimax.value; 2], "{row:?}");
        tuned_nodes += tuned.nodes;
    }
    assert!(tuned_nodes < 150_522, "{tuned_nodes}");
}
