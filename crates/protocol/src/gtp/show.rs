//! The board and the result as text.

use std::collections::BTreeSet;

use plyground_core::{Cell, Fault, Game, Line, Payoff, Player, Shape};
use plyground_formats::Symbols;

use super::vertex::{Vertex, Vocabulary, legal_vertices};

/// How many passes may be needed to end a game.
const MOST_PASSES: usize = 4;

/// The board with the column letters of the protocol.
pub(super) fn board<G: Game>(line: &Line<'_, G>, words: &Vocabulary) -> String {
    let (board, game) = (words.board(), line.game());
    let (symbols, pieces) = (Symbols::new(&game.info()), game.view(line.state()).pieces);
    let letters = (0..board.width).map(|column| format!(" {}", board.letter(column)));
    let mut text = format!("\n  {}", letters.collect::<String>().to_uppercase());
    for down in 0..board.height {
        let row = if board.flipped { down } else { board.height - 1 - down };
        let indent = if board.shape == Shape::Hex { usize::from(row) } else { 0 };
        text += &format!("\n{:indent$}{:2}", "", row + 1);
        for cell in (0..board.width).map(|column| Cell::new(column, row)) {
            let empty = if board.contains(cell) { '.' } else { ' ' };
            text.extend([
                ' ',
                pieces.get(&cell).map_or(empty, |&it| symbols.of(it).unwrap_or('?')),
            ]);
        }
    }
    text
}

/// A line for each group of one player's stones that touch.
pub(super) fn groups<G: Game>(line: &Line<'_, G>, words: &Vocabulary) -> String {
    let (board, mut pieces) = (words.board(), line.game().view(line.state()).pieces);
    let steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)];
    let steps = &steps[..if board.shape == Shape::Hex { 6 } else { 4 }];
    let mut lines = Vec::new();
    while let Some((first, piece)) = pieces.pop_first() {
        let (mut group, mut open) = (BTreeSet::new(), vec![first]);
        while let Some(cell) = open.pop() {
            group.insert(cell);
            for (across, up) in steps {
                let next = board.cell_at(i64::from(cell.column) + across, i64::from(cell.row) + up);
                if let Some(next) = next.filter(|next| pieces.get(next) == Some(&piece)) {
                    pieces.remove(&next);
                    open.push(next);
                }
            }
        }
        let names: Vec<_> = group.into_iter().map(|cell| words.text(&Vertex::Cell(cell))).collect();
        lines.push(names.join(" "));
    }
    lines.join("\n")
}

/// The payoff if the game is over, or if passes would end it.
pub(super) fn passed_out<G: Game>(line: &Line<'_, G>) -> Result<Option<Payoff>, Fault> {
    let mut line = line.onward();
    for _ in 0..MOST_PASSES {
        let legal = legal_vertices(&mut line)?;
        let Some((_, pass)) = legal.iter().find(|(vertex, _)| *vertex == Vertex::Pass) else {
            break;
        };
        line.try_play(&pass.actions)?;
    }
    line.payoff()
}

/// The winner's colour, and the margin.
fn winner<G: Game>(game: &G, payoff: Payoff, words: &Vocabulary) -> Option<(String, f64)> {
    let colour = words.colour(Player::BOTH[usize::from(payoff < 0)]);
    let capital = colour[..1].to_uppercase() + &colour[1..];
    (payoff != 0).then(|| (capital, game.payoff_number(payoff).abs()))
}

/// Such as `B+7.5`, or `0`.
pub(super) fn score<G: Game>(game: &G, payoff: Payoff, words: &Vocabulary) -> String {
    winner(game, payoff, words)
        .map_or("0".into(), |(who, margin)| format!("{}+{margin}", &who[..1]))
}

/// The result for a person to read.
pub(super) fn result<G: Game>(game: &G, payoff: Option<Payoff>, words: &Vocabulary) -> String {
    let scored = *game.payoff_bounds().start() < -1 || *game.payoff_bounds().end() > 1;
    match payoff.map(|payoff| winner(game, payoff, words)) {
        None => "The game is not over.".into(),
        Some(None) => "Draw.".into(),
        Some(Some((who, margin))) if scored => format!("{who} wins by {margin}."),
        Some(Some((who, _))) => format!("{who} wins."),
    }
}
