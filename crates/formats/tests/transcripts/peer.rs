//! PGN against python-chess, both ways.

use std::process::Command;

use plyground_formats::line_position_text;
use plyground_formats::record::{RecordFormat, RecordInfo, Remark, write_record};
use plyground_testkit::outside::python;

use crate::{CHESS, ENDLESS, games, random_lines, written};

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The moves of a game that we wrote without comments.
fn san(text: &str) -> String {
    let words = text.split_once("\n\n").unwrap().1.split_whitespace();
    words.filter(|word| word.starts_with(char::is_alphabetic)).collect::<Vec<_>>().join(" ")
}

#[test]
fn python_chess_reads_our_games() {
    let Some(mut python) = python("chess", "pgn_peer.py") else { return };
    let (mut text, mut expected) = (String::new(), Vec::new());
    for (index, line) in random_lines(&CHESS, 200, 100).iter().enumerate() {
        let (mut info, mut remark) = (RecordInfo::default(), Remark::default());
        remark.comment = ["Qh5 (is) ; better", "} 1-0 {"][index % 2].into();
        info.remarks.insert(index % 50, remark);
        text += &write_record(RecordFormat::Pgn, line, &info).unwrap();
        expected.push(line_position_text(line, 1));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    std::fs::write(&path, text).unwrap();
    let found = output(python.arg("read").arg(path));
    assert_eq!(found.lines().count(), expected.len());
    for (found, expected) in found.lines().zip(expected) {
        assert_eq!(found, expected);
    }
}

#[test]
fn we_read_its_games_and_write_the_same_san() {
    let Some(mut python) = python("chess", "pgn_peer.py") else { return };
    let text = output(python.args(["write", "200"]));
    let games = games(&text);
    assert_eq!(games.len(), 200);
    for stored in games {
        let record = stored.unwrap().replay(&*ENDLESS, None).unwrap();
        let tag = |name| record.info.tags.iter().find(|it| it.0 == name).map_or("", |it| &it.1);
        assert_eq!(line_position_text(&record.line, record.info.first_move_number), tag("Last"));
        assert_eq!(san(&written(RecordFormat::Pgn, &record.line)), tag("Moves"));
    }
    for rare in ["O-O-O", "O-O ", "=N", "#"] {
        assert!(text.contains(rare), "no game has {rare}");
    }
}
