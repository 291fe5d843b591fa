//! Random rule files, compiled by every back end and held against the oracle.
//!
//! `PLYGROUND_SEEDS=1000..2000` tries other files. `PLYGROUND_SHOW=1` with `--nocapture` prints
//! each before it runs, which finds one that crashes. `PLYGROUND_SHRINK` is the most smaller files
//! to try for each failure.

mod blocks;
mod playouts;
mod positions;
mod shrink;
mod verdict;
mod writer;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use plyground_compile::{Backend, RuleGame};
use plyground_core::{Game, Rng};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, agree, conformance};

use positions::{Pair, whole_moves};
use verdict::{Record, Stop, Verdict, is_limit, wrong};
use writer::Faults;

const SEEDS: Range<u64> = 0..216;

/// What the files came to, so that the test can't pass by checking next to nothing.
#[derive(Debug, Default)]
struct Totals {
    files: u64,
    /// Those with a mistake, or too much work.
    unchecked: u64,
    too_large: u64,
    /// Those that became machine code.
    native: u64,
    /// Those with a game of ten actions or more.
    long: u64,
    /// Playouts that were replayed.
    replayed: u64,
    /// Files that went through the shared suites too.
    suites: u64,
}

fn check_file(text: &str, faults: Faults, seed: u64, totals: &mut Totals) -> Verdict {
    let rules = match check(&Source::new("random.game", text), &[]) {
        Ok(checked) => checked.rules,
        Err(problems) => {
            totals.unchecked += 1;
            return wrong("the file has a mistake", problems.to_string());
        }
    };
    let oracle = Oracle::new(rules.clone())
        .or_else(|fault| wrong("the oracle's setup faults", fault.to_string()))?;
    let (rng, may_fault) = (&mut Rng::new(seed), faults != Faults::Nowhere);
    let cells = oracle.info().board.map_or(0, |board| board.cells.len());
    let mut longest = 0;
    let machine = if seed % 5 < 2 { Backend::Baseline } else { Backend::Native };
    for backend in [machine, Backend::Interpreter] {
        let game = &match RuleGame::compile(rules.clone(), backend) {
            Ok(game) => game,
            Err(error) if is_limit(&error.to_string()) => return Err(Stop::TooLarge),
            Err(error) => return wrong("the file doesn't compile", error.to_string()),
        };
        let native = game.backend() != Backend::Interpreter;
        totals.native += u64::from(native);
        // Positions for the oracle, shared among as many games as it takes to find them.
        let mut left = (1500 / (cells + 50)).max(3) / if native { 1 } else { 3 };
        let mut records = Vec::new();
        while left > 0 && records.len() < 6 {
            let record = Record::play(game, rng, 2 * cells + 100)?;
            let count = left.min(15).min(record.states.len());
            Pair::follow(&oracle, game, &record, may_fault, count, rng)?;
            (left, longest) = (left - count, longest.max(record.actions.len()));
            records.push(record);
        }
        if faults != Faults::Anywhere {
            totals.replayed += random_play(game, &records[0], may_fault, text.len() < 1200, rng)?;
        }
        if native && cells <= 36 && is_narrow(game, &records) {
            shared_suites(&oracle, game, may_fault, seed)?;
            totals.suites += 1;
        }
    }
    totals.long += u64::from(longest >= 10);
    Ok(())
}

/// Checks random play from three positions of a game. `short` rules are quick to compile again.
fn random_play(
    game: &RuleGame,
    record: &Record,
    may_fault: bool,
    short: bool,
    rng: &mut Rng,
) -> Verdict<u64> {
    let (native, last) = (game.backend() != Backend::Interpreter, record.actions.len());
    // Near the end a wrong result is least diluted, and fast paths meet positions they didn't make.
    let late = last.saturating_sub(1 + rng.below(4) as usize);
    let starts = [0, rng.below(last as u64) as usize, late];
    let (favourite, mut replayed) = (rng.below(3) as usize, 0);
    for (turn, at) in starts.into_iter().enumerate() {
        let (state, cx) = (&record.states[at], &mut record.context(game, at));
        let favourite = turn == favourite;
        // Each replay compiles again, so the interpreter does most of them.
        let replays = match (native, short && record.ends) {
            (true, _) => u64::from(favourite),
            (false, true) => 8,
            (false, false) => u64::from(record.ends),
        };
        let mut checks = || {
            if native || favourite {
                playouts::uniform(game, state, if native { 600 } else { 60 }, rng, cx)?;
            }
            if !may_fault && native && record.ends {
                playouts::tallies(game, state, if short { 10_000 } else { 2500 }, rng, cx)?;
            }
            for replay in 0..replays {
                let games = if !native && favourite && replay == 0 { 2 + rng.below(3) } else { 1 };
                if !playouts::replay(game, state, games, may_fault, rng.word(), cx)? {
                    break;
                }
                replayed += 1;
            }
            Ok(())
        };
        record.locate(game, at, checks())?;
    }
    Ok(replayed)
}

/// Whether these games were short, with few whole moves in each position.
fn is_narrow(game: &RuleGame, records: &[Record]) -> bool {
    records.iter().all(|record| {
        let mut budget = 1000;
        record.actions.len() < 70
            && record.states[..record.actions.len()].iter().enumerate().all(|(at, state)| {
                whole_moves(game, state, &mut budget, &mut record.context(game, at)).is_some()
            })
    })
}

fn shared_suites(oracle: &Oracle, game: &RuleGame, may_fault: bool, seed: u64) -> Verdict {
    let conforms = || if may_fault { Ok(()) } else { conformance(game, seed, 1) };
    for (what, result) in [("`agree`", agree(oracle, game, seed, 1)), ("`conformance`", conforms())]
    {
        match result.map_err(|failure| failure.to_string()) {
            Err(text) if is_limit(&text) => return Err(Stop::TooLarge),
            // Nothing makes the texts of random moves differ.
            Err(text) if !text.contains("a text of its own") => return wrong(what, text),
            _ => {}
        }
    }
    Ok(())
}

fn verdict(text: &str, faults: Faults, seed: u64, totals: &mut Totals) -> Verdict {
    catch_unwind(AssertUnwindSafe(|| check_file(text, faults, seed, totals))).unwrap_or_else(
        |panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            wrong("a panic", message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default())
        },
    )
}

/// The report on a failure, with as small a file as fails in the same way.
fn report(file: &writer::File, seed: u64, what: &str, mut detail: String) -> String {
    let tries = std::env::var("PLYGROUND_SHRINK").map_or(1500, |n| n.parse().expect("a number"));
    let text = shrink::shrink(&file.marked, tries, |text| {
        match verdict(text, file.faults, seed, &mut Totals::default()) {
            Err(Stop::Wrong { what: found, detail: smaller }) if found == what => detail = smaller,
            _ => return false,
        }
        true
    });
    format!("seed {seed} (faults: {:?}): {what}\n{detail}\n\n{text}", file.faults)
}

#[test]
fn compiled_rules_agree_with_the_oracle() {
    let seeds = std::env::var("PLYGROUND_SEEDS").map_or(SEEDS, |text| {
        let ends =
            text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
        ends.expect("PLYGROUND_SEEDS is like 100..200")
    });
    let (mut totals, mut failed) = (Totals::default(), Vec::new());
    for seed in seeds {
        let file = writer::file(seed);
        let text = shrink::plain(&file.marked);
        if std::env::var_os("PLYGROUND_SHOW").is_some() {
            println!("# seed {seed}\n{text}");
        }
        totals.files += 1;
        match verdict(&text, file.faults, seed, &mut totals) {
            Ok(()) => {}
            Err(Stop::TooLarge) => totals.too_large += 1,
            Err(Stop::Wrong { what, detail }) => {
                println!("{}", report(&file, seed, &what, detail));
                failed.push(seed);
            }
        }
    }
    println!("{totals:?}");
    assert!(failed.is_empty(), "the files of these seeds fail, as printed above: {failed:?}");
    if totals.files >= 50 {
        let Totals { files, too_large, native, long, replayed, suites, .. } = totals;
        assert!(too_large * 10 <= files, "too many files are left unfinished");
        assert!(native * 10 >= files * 9, "too few files become machine code");
        assert!(long * 10 >= files * 6, "too few games last");
        assert!(replayed >= files && suites > 0, "too few files go through every check");
    }
}
