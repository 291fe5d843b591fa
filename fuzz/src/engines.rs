//! What an interface says to our engine, and what an outside engine says to us. The first line of
//! the input names the game.

use std::io::Cursor;
use std::time::Duration;

use plyground_compile::RuleGame;
use plyground_core::Line;
use plyground_protocol::client::News;
use plyground_protocol::gtp::{Next, Server};
use plyground_search::{Method, Settings};

use crate::games::{bundled, named};

fn settings() -> Settings {
    let mut settings = Settings::new(Method::AlphaBeta);
    (settings.limits.depth, settings.limits.nodes) = (Some(2), Some(50));
    (settings.threads, settings.memory) = (Some(1), 1 << 20);
    settings
}

/// Any bytes as UCI commands, after which the engine must still answer; and as `info` lines.
pub fn uci(data: &[u8]) {
    let Some((name, commands)) = named(data) else { return };
    let Ok(game) = bundled(name, &[]) else { return };
    let text = String::from_utf8_lossy(commands).replace('\0', "").to_lowercase();
    hear(&game, &text);
    // Asking for much memory or many threads is no finding.
    let is_large = |word: &str| word.parse().is_ok_and(|number: u128| number > 8);
    let sets_much =
        |line: &str| line.contains("setoption") && line.split_whitespace().any(is_large);
    if text.lines().any(sets_much) {
        return;
    }
    let (input, mut said) = (Cursor::new([commands, b"\nisready\n"].concat()), Vec::new());
    plyground_protocol::uci::serve(&*game, None, settings(), input, &mut said).expect("no I/O");
    let said = String::from_utf8(said).expect("the engine writes text");
    assert!(text.contains("quit") || said.lines().any(|line| line == "readyok"), "{said}");
}

fn hear(game: &RuleGame, text: &str) {
    let (mut news, mut line) = (News::default(), Line::new(game));
    text.lines().for_each(|said| _ = news.read(said.split_whitespace(), 3));
    let first = line.legal_moves().expect("no fault").swap_remove(0);
    let choice = news.choice(&line, first.clone(), Duration::ZERO, 3).expect("no fault");
    assert_eq!(choice.variations[0].line[0], first.text);
}

/// Any bytes as GTP commands. Every reply must be well formed.
pub fn gtp(data: &[u8]) {
    let Some((name, mut input)) = named(data) else { return };
    let Ok(mut game) = bundled(name, &[]) else { return };
    // This keeps `loadsgf` within the current folder.
    if input.contains(&b'/') || input.contains(&b'\\') {
        return;
    }
    let (mut server, mut said) = (Server::new(settings()), Vec::new());
    while let Ok(Next::Load(options)) = server.serve(&*game, &mut input, &mut said, &mut |_| {}) {
        match bundled(name, &options) {
            Ok(loaded) => game = loaded,
            Err(cause) => server.refuse(cause),
        }
    }
    let said = String::from_utf8(said).expect("the engine writes text");
    assert!(said.is_empty() || said.ends_with("\n\n"), "{said}");
    assert!(said.split_terminator("\n\n").all(|reply| reply.starts_with(['=', '?'])), "{said}");
}
