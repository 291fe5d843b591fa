//! PGN, PDN and Othello transcripts.

mod damage;
mod othello;
mod pdn;
mod peer;
mod pgn;

use std::sync::LazyLock;

use plyground_compile::{Backend, RuleGame};
use plyground_core::{Line, Rng};
use plyground_formats::read_position;
use plyground_formats::record::{
    Record, RecordError, RecordFormat, RecordInfo, Records, StoredGame, write_record,
};
use plyground_lang::{Source, check};

static CHESS: LazyLock<RuleGame> = LazyLock::new(|| compile(&source("chess"), &[]));
/// Chess without the draws that players have to claim.
static ENDLESS: LazyLock<RuleGame> =
    LazyLock::new(|| compile(&source("chess"), &[("draw_rules".into(), "false".into())]));
static CHECKERS: LazyLock<RuleGame> = LazyLock::new(|| compile(&source("checkers"), &[]));
static RUSSIAN: LazyLock<RuleGame> = LazyLock::new(|| compile(&source("russian-draughts"), &[]));
static REVERSI: LazyLock<RuleGame> = LazyLock::new(|| compile(&source("reversi"), &[]));

fn source(name: &str) -> String {
    plyground_testkit::bundled().into_iter().find(|(known, _)| known == name).unwrap().1
}

fn compile(text: &str, options: &[(String, String)]) -> RuleGame {
    let checked = check(&Source::new("test.game", text), options).unwrap_or_else(|e| panic!("{e}"));
    RuleGame::compile(checked.rules, Backend::Native).unwrap()
}

/// A bundled game with some of its text replaced.
fn variant(name: &str, changes: &[(&str, &str)]) -> RuleGame {
    let change = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    compile(&changes.iter().fold(source(name), change), &[])
}

fn games(bytes: impl AsRef<[u8]>) -> Vec<Result<StoredGame, RecordError>> {
    Records::new(bytes.as_ref(), None).unwrap().collect()
}

/// The only game of a file.
fn try_read(game: &RuleGame, bytes: impl AsRef<[u8]>) -> Result<Record<'_, RuleGame>, RecordError> {
    let mut games = games(&bytes);
    assert_eq!(games.len(), 1, "{}", String::from_utf8_lossy(bytes.as_ref()));
    games.remove(0)?.replay(game, None)
}

fn read(game: &RuleGame, bytes: impl AsRef<[u8]>) -> Record<'_, RuleGame> {
    try_read(game, &bytes)
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(bytes.as_ref())))
}

fn refusal(game: &RuleGame, text: &str) -> String {
    try_read(game, text).err().unwrap_or_else(|| panic!("{text} is read")).to_string()
}

fn texts(line: &Line<'_, RuleGame>) -> String {
    line.moves().iter().map(|played| played.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The moves of each game of a file, or its error.
fn all_moves(game: &RuleGame, text: &str) -> Vec<String> {
    let replay = |stored: Result<StoredGame, _>| stored?.replay(game, None);
    let shown = |stored| replay(stored).map_or_else(|e| e.to_string(), |it| texts(&it.line));
    games(text).into_iter().map(shown).collect()
}

fn line<'g>(game: &'g RuleGame, position: &str, moves: &str) -> Line<'g, RuleGame> {
    let mut line = Line::starting_at(game, read_position(game, position).unwrap().state);
    moves.split_whitespace().for_each(|text| line.play_text(text).unwrap());
    line
}

fn play_randomly(line: &mut Line<'_, RuleGame>, most: u64, rng: &mut Rng) {
    for _ in 0..most {
        let legal = line.legal_moves().unwrap();
        let Some(chosen) = legal.get(rng.below(legal.len() as u64) as usize) else { break };
        line.play(&chosen.actions).unwrap();
    }
}

/// Random games of up to `most` moves. Every third begins in the middle of another.
fn random_lines(game: &RuleGame, count: usize, most: u64) -> Vec<Line<'_, RuleGame>> {
    let mut rng = Rng::new(7);
    let random = |index| {
        let mut line = Line::new(game);
        if index % 3 == 2 {
            play_randomly(&mut line, rng.below(40), &mut rng);
            line = Line::starting_at(game, line.state().clone());
        }
        play_randomly(&mut line, most, &mut rng);
        line
    };
    (0..count).map(random).collect()
}

fn written(format: RecordFormat, line: &Line<'_, RuleGame>) -> String {
    write_record(format, line, &RecordInfo::default()).unwrap()
}

/// Writes random games as one collection, and reads each back.
fn round_trip(game: &RuleGame, format: RecordFormat, count: usize, most: u64) -> String {
    let lines = random_lines(game, count, most);
    let text: String = lines.iter().map(|line| written(format, line)).collect();
    let stored = games(&text);
    assert_eq!(stored.len(), count);
    for (stored, line) in stored.into_iter().zip(&lines) {
        let (stored, shown) = (stored.unwrap(), written(format, line));
        assert_eq!(stored.format(), format);
        let record = stored.replay(game, None).unwrap_or_else(|error| panic!("{error}\n{shown}"));
        assert!(record.line.states() == line.states(), "{shown}");
        assert_eq!(record.notes, [""; 0], "{shown}");
        assert_eq!(write_record(format, &record.line, &record.info).unwrap(), shown);
    }
    text
}
