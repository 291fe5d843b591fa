//! Where Go puts handicap stones.

use plyground_core::{Board, Cell};

/// The customary points for a handicap of `stones`, as GTP lays them down. A square board from 7x7
/// takes two to four, and one with an odd side from 9 takes up to nine.
pub fn fixed_handicap(board: &Board, stones: usize) -> Option<Vec<Cell>> {
    let side = board.width;
    let most = if side >= 9 && side % 2 == 1 { 9 } else { 4 };
    if side != board.height || side < 7 || !(2..=most).contains(&stones) {
        return None;
    }
    let low = if side >= 13 { 3 } else { 2 };
    let (middle, high) = (side / 2, side - 1 - low);
    let corners = [(low, low), (high, high), (low, high), (high, low)];
    let sides = [(low, middle), (high, middle), (middle, low), (middle, high)];
    let centre = (stones > 4 && stones % 2 == 1).then_some((middle, middle));
    let around = corners.into_iter().chain(sides).take(stones - usize::from(centre.is_some()));
    around.chain(centre).map(|(column, row)| board.cell_at(column.into(), row.into())).collect()
}
