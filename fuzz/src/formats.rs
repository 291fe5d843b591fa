//! Positions, records and trees.

use std::sync::atomic::AtomicBool;

use plyground_compile::RuleGame;
use plyground_core::{Buffers, Game, Line, Rng};
use plyground_draw::{Colour, Picture};
use plyground_formats::record::{Record, RecordFormat, Records, write_record};
use plyground_formats::{TreeGame, general_position_text, position_text, read_position};
use plyground_search::{Method, Settings, solve};

use crate::games::{bundled, compile, named};

/// The name of a game on one line, and then a position. One that is accepted must be written so
/// that it reads back, and can be drawn and played on.
pub fn positions(data: &[u8]) {
    let Some((name, text)) = named(data) else { return };
    let Ok(game) = bundled(name, &[]) else { return };
    let Ok(read) = read_position(&*game, &String::from_utf8_lossy(text)) else { return };
    let general = general_position_text(&*game, &read.state);
    let again = read_position(&*game, &general).expect("our own text is read");
    assert_eq!(game.view(&again.state), game.view(&read.state), "{general}");
    let usual = position_text(&*game, &read.state, read.move_number);
    read_position(&*game, &usual).expect("our own text is read");
    let mut line = Line::starting_at(&*game, read.state);
    let picture = Picture::new(&line);
    let _ = (picture.text(Colour::On), picture.svg(""));
    let (mut rng, mut buffers) = (Rng::new(0), Buffers::new(&*game));
    let _ = line.ask(|game, state, cx| game.playouts(state, 1, &mut rng, &mut buffers, cx));
}

/// Any bytes as a file of games. One that is accepted must be written so that it reads back.
pub fn records(data: &[u8]) {
    let Ok(games) = Records::new(data, None) else { return };
    for stored in games.take(4).flatten() {
        let wanted = stored.rules();
        let game = match &wanted.text {
            Some(text) => compile(text, &wanted.options),
            None => bundled(&wanted.name, &wanted.options).or_else(|_| bundled(&wanted.name, &[])),
        };
        let Ok(game) = game else { continue };
        let Ok(record) = stored.replay(&*game, None) else { continue };
        write_and_read(&record, stored.format());
        write_and_read(&record, RecordFormat::Plyground);
    }
}

fn write_and_read(record: &Record<'_, RuleGame>, format: RecordFormat) {
    let Ok(text) = write_record(format, &record.line, &record.info) else { return };
    let games = Records::new(text.as_bytes(), Some(format));
    let stored = games.and_then(|mut games| games.next().expect("a game was written"));
    let again = stored.and_then(|stored| stored.replay(record.line.game(), None));
    let again = again.unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(again.line.moves(), record.line.moves(), "{text}");
}

/// Any bytes as an `.efg` file and as nested lists. The solver must find the value of minimax.
pub fn trees(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    for tree in [TreeGame::from_efg("fuzz.efg", &text), TreeGame::from_lists(&text)] {
        let Ok(tree) = tree.map_err(|error| error.to_string()) else { continue };
        let mut line = Line::new(&tree);
        let mut settings = Settings::new(Method::AlphaBeta);
        (settings.threads, settings.memory) = (Some(1), 1 << 16);
        let solution = solve(&line, &settings, &AtomicBool::new(false), |_| {});
        let value = line.to_move().sign() * minimax(&mut line);
        assert_eq!(solution.expect("a tree has no faults").bounds, value..=value);
        tree.payoff_text(value);
    }
}

/// The first player's payoff under best play.
fn minimax(line: &mut Line<'_, TreeGame>) -> i64 {
    let sign = line.to_move().sign();
    let values = line.legal_moves().expect("moves have their own texts").into_iter().map(|legal| {
        line.play(&legal.actions).expect("it is legal");
        let value = sign * plyground_lang::with_stack(|| minimax(line));
        line.undo();
        value
    });
    let best = values.max().map(|best| sign * best);
    best.or_else(|| line.payoff().ok()?).expect("a leaf has a payoff")
}
