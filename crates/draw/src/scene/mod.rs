//! A position as shapes and text, with its `look` hints applied. SVG files and the studio draw this.

mod counters;
mod figure;
mod ground;
mod mark;
mod style;

use plyground_core::{Cell, Piece, Player, Value};

use crate::Picture;
use crate::sheet::Point;
use ground::Ground;
pub use mark::{Mark, Rgb};
pub(crate) use style::hints;
use style::{Style, named};

/// What to draw, from the back to the front: the ground, and then each spot.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The width and the height, in which a cell is 48 wide. Both are 0 if there is nothing to draw.
    pub size: Point,
    /// The empty board.
    pub ground: Vec<Mark>,
    /// One for each cell, in the board's order.
    pub spots: Vec<Spot>,
    /// Each kind of piece of each player, round the origin: see [`Scene::figure_of`].
    pub figures: Vec<Vec<Mark>>,
    /// A figure that stands for each player.
    pub emblems: [Vec<Mark>; 2],
    /// Whether pieces are dropped into columns.
    pub drops: bool,
}

/// A cell, and what is on it.
#[derive(Clone, Debug)]
pub struct Spot {
    /// Which.
    pub cell: Cell,
    /// Where its piece stands.
    pub centre: Point,
    /// An SVG path round it.
    pub outline: String,
    /// What goes under the piece: the sign of the last move.
    pub under: Vec<Mark>,
    /// The piece, if there is one.
    pub piece: Option<Piece>,
    /// What goes over the piece: seeds, numbers and signs.
    pub over: Vec<Mark>,
    /// The numbers that variables put here, as text.
    pub numbers: String,
}

impl Scene {
    /// The index of a piece in [`Scene::figures`].
    pub fn figure_of(piece: Piece) -> usize {
        2 * piece.kind + piece.owner.map_or(0, Player::index)
    }
}

impl Picture {
    /// The scene as the first player sees it or, `turned`, the second.
    #[doc(hidden)]
    pub fn scene(&self, turned: bool) -> Scene {
        let picture = &self.without_hidden();
        let figure = |piece| figure::figure(&self.piece_shape(piece), self.piece_colour(piece));
        let pieces = self.info.kinds.iter().enumerate().flat_map(|(index, kind)| {
            Player::BOTH.map(|player| Piece::new(index, (!kind.neutral).then_some(player)))
        });
        let owned = self.info.kinds.iter().position(|kind| !kind.neutral);
        let emblems = Player::BOTH.map(|player| match owned {
            Some(kind) => figure(Piece::new(kind, Some(player))),
            None => figure::figure("disc", self.player_colour(player)),
        });
        let mut scene =
            Scene { figures: pieces.map(figure).collect(), emblems, ..Scene::default() };
        if let Some(board) = &self.info.board {
            let ground = Ground::new(picture, board, turned);
            (scene.size, scene.ground) = (ground.size, ground.marks());
            scene.spots = board.cells.iter().map(|&cell| picture.spot(&ground, cell)).collect();
            scene.drops = ground.style == Style::Rack;
        }
        scene.ground.extend(counters::rows(self, &mut scene.size));
        scene
    }

    fn spot(&self, ground: &Ground<'_>, cell: Cell) -> Spot {
        let (centre, outline) = (ground.centre(cell), ground.outline(cell));
        let piece = self.view.pieces.get(&cell).copied();
        let piece = piece.filter(|piece| piece.kind < self.info.kinds.len());
        let (numbers, (x, y)) = (self.numbers(cell), centre);
        let (mut under, mut over) = (Vec::new(), Vec::new());
        match (ground.style, piece) {
            _ if !self.marked.contains(&cell) => {}
            (Style::Crossings | Style::Points | Style::Rack, Some(piece)) => {
                let ink = self.piece_colour(piece).ink();
                over.push(Mark::stroked(mark::circle(centre, 8.0), ink, 2.2));
            }
            (Style::Crossings | Style::Points | Style::Rack, None) => {
                under.push(Mark::filled(mark::circle(centre, 12.0), named("white")).faded(0.45));
            }
            (Style::Pits, _) => under.push(Mark::stroked(outline.clone(), named("yellow"), 1.6)),
            _ => under.push(Mark::filled(outline.clone(), named("#f5e642")).faded(0.42)),
        }
        match ground.style {
            _ if numbers.is_empty() => {}
            Style::Pits => {
                let tall = ground.is_store(cell);
                over.extend(counters::seeds(numbers.parse().unwrap_or(0), centre, tall));
                let down = if tall { y - 24.0 } else { 15.5 };
                over.extend(counters::badge(&numbers, (x + 15.5, y + down), 7.0));
            }
            Style::Squares | Style::Chequered if piece.is_none() => {
                let size = 62.0 / numbers.chars().count().max(3) as f64;
                let ink =
                    if ground.style == Style::Squares { ground.colour } else { Rgb::WHITE }.ink();
                over.push(Mark::text(&numbers, centre, size, ink));
            }
            _ => over.extend(counters::badge(&numbers, (x + 13.0, y + 13.0), 9.0)),
        }
        if self.view.variables.iter().any(|(_, value)| holds(value, cell)) {
            let dot = mark::circle((x + 16.0, y - 16.0), 4.5);
            over.push(Mark::outlined(dot, named("pink"), named("purple"), 1.2));
        }
        Spot { cell, centre, outline, under, piece, over, numbers }
    }
}

/// Whether a variable singles this cell out.
fn holds(value: &Value, cell: Cell) -> bool {
    match value {
        Value::Cells(cells) => cells.contains(&cell),
        Value::PerCell(values) => values.get(&cell) == Some(&Value::Bool(true)),
        Value::PerPlayer(both) => both.iter().any(|value| holds(value, cell)),
        _ => false,
    }
}
