//! The games that come with Plyground.

macro_rules! games {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../games/", $name, ".game")))),*]
    };
}

/// Each game's name and rules.
pub(crate) const GAMES: &[(&str, &str)] = games![
    "amazons",
    "breakthrough",
    "checkers",
    "chess",
    "connect4",
    "go",
    "gomoku",
    "hex",
    "kalah",
    "market",
    "morris",
    "nim",
    "reversi",
    "russian-draughts",
    "tictactoe",
];

/// The names of the bundled games, in alphabetical order.
pub fn bundled_games() -> impl Iterator<Item = &'static str> + Clone {
    GAMES.iter().map(|&(name, _)| name)
}
