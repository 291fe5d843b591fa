//! What `--help` says after the flags: examples, and how to write a GAME and a PLAYER.

use clap::CommandFactory;

use super::args::Cli;

const GAME: &str = "\
GAME is a bundled name or a path, with options after a colon:
  reversi    go:size=13,komi=6.5    my/rules.game
It may also be a hand-written game, a classic script, a plug-in or a tree:
  native:reversi    old.sgs    ./mine.so    lecture.efg    \"[[3,5],[2,9]]\"";

const PLAYER: &str = "\
PLAYER is human, auto, random, minimax, alphabeta, montecarlo or mcts, with settings after a colon:
  auto:time=250ms    alphabeta:depth=6    mcts:playouts=10000,threads=1
Or an outside engine:
  uci:cmd=stockfish,time=100ms    \"gtp:cmd=gnugo --mode gtp\"";

/// The words after `plyground`, and what they do.
type Example = (&'static str, &'static str);

const FIRST: &[Example] = &[
    ("studio", "Play and edit in a browser"),
    ("play reversi", "Play in the terminal"),
    ("new stones", "Start a game of your own"),
    ("analyze --help", "Each command has examples"),
];

/// Each goes with the command that it begins with.
const EXAMPLES: &[Example] = &[
    ("games", "Names and options"),
    ("games --json", "With rules in words, and ranges"),
    ("studio", "The gallery"),
    ("studio my.game", "Edits are saved to this file"),
    ("play reversi", "You move first"),
    ("play go:size=13 --first mcts:time=5s --second human", "You move second"),
    ("play chess --save game.pgn", "Saved after every move"),
    ("play --record game.pgn --save game.pgn", "Go on with it"),
    ("show chess --moves \"e2e4 e7e5\"", "The board after these moves"),
    ("show hex -o hex.svg", "As a picture"),
    ("show games.pgn --game 12 --move 40", "A position from a collection"),
    ("analyze connect4", "Think for a second"),
    ("analyze chess --player auto:time=5s --top 3", "The three best moves"),
    ("analyze game.pgn --review", "Mark the mistakes"),
    ("tree \"[[3,5],[2,9]]\" --steps", "Each step in a sentence"),
    ("tree tictactoe --depth 2 -o tree.svg", "As a picture"),
    ("compare reversi minimax:depth=5 alphabeta:depth=5", "What pruning saves"),
    ("match reversi alphabeta:depth=4 mcts:playouts=2000", "100 games"),
    ("match hex auto:time=10ms random --out hex-match", "Kept, and resumed by this command"),
    ("solve tictactoe --moves \"b2 b1\"", "Who wins, and how"),
    ("solve connect4 --time 30s", "Or else the bounds found"),
    ("perft chess 5", "4,865,609 of them"),
    ("bench reversi", "For a second"),
    ("bench my.game --games 100000 --seed 1", "The same games each time"),
    ("check my.game", "Mistakes, and faults in play"),
    ("check my.game --strict", "Warnings fail too"),
    ("playtest my.game", "Half a minute, and a report"),
    ("playtest go:size=5 --sweep komi=0.5,12.5,24.5", "Which value is fairest?"),
    ("uci", "Chess"),
    ("uci my.game --player mcts", "Any other game"),
    ("gtp", "Go"),
    ("gtp hex --player mcts:time=5s", "Any game of placed pieces"),
    ("new stones", "Writes stones.game"),
    ("new flips --from reversi", "A copy to change"),
    ("fmt my.game", "Rewrite it"),
    ("fmt --check my.game", "Only show the changes"),
    ("convert old.sgs -o old.game", "Comments are kept"),
    ("build reversi -o reversi.so", "For any processor"),
    ("build go:size=13 -o go13.so --cpu native", "For this one"),
    ("header > plyground.h", "Then include it from C"),
    ("completions bash > ~/.local/share/bash-completion/completions/plyground", ""),
    ("completions zsh > ~/.zfunc/_plyground", ""),
    ("completions fish > ~/.config/fish/completions/plyground.fish", ""),
];

/// The commands and flags, with their whole help.
pub fn command() -> clap::Command {
    let all = format!("{}\n\n{GAME}\n\n{PLAYER}", listed(FIRST));
    Cli::command().after_help(all).mut_subcommands(|command| {
        let is_own = |(words, _): &Example| words.split(' ').next() == Some(command.get_name());
        let takes = |value: &str| {
            let mut names = command.get_arguments().flat_map(|it| it.get_value_names()).flatten();
            names.any(|name| name == value)
        };
        let own: Vec<_> = EXAMPLES.iter().copied().filter(is_own).collect();
        let syntax = if takes("PLAYER") { format!("\n\n{GAME}\n\n{PLAYER}") } else { "".into() };
        command.after_help(listed(&own) + &syntax)
    })
}

fn listed(examples: &[Example]) -> String {
    let width = examples.iter().map(|(words, _)| words.len()).max().unwrap_or(0);
    let line = |(words, what): &Example| match what.is_empty() {
        true => format!("\n  plyground {words}"),
        false => format!("\n  plyground {words:width$}  # {what}"),
    };
    format!("Examples:{}", examples.iter().map(line).collect::<String>())
}
