//! The board, which is built in stages because its size and holes may use `def`s.

use plyground_core::{Board, Cell, Shape};

use super::{Checker, node};
use crate::Span;
use crate::suggest::did_you_mean;
use crate::syntax::{self, DeclKind, Word};
use crate::tree::{Expr, ExprKind, Type};

/// How much is known of the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Its size is being computed, so there are no cells yet.
    Sizing(Shape),
    /// The game has none.
    Absent,
    /// It has a mistake, or its absence has been reported. The largest board stands in.
    Broken,
    /// [`Checker::info`] has it: the whole rectangle while `only` is computed.
    Known,
}

impl<'a> Checker<'a> {
    pub(super) fn build_board(&mut self) {
        let declared = self.only_one("board", |kind| match kind {
            DeclKind::Board(board) => Some(board),
            _ => None,
        });
        match declared {
            None if !self.has_broken("board") => self.board = Stage::Absent,
            None => self.stand_in_board(),
            Some((board, head)) => {
                if self.declared_board(board, head).is_none() {
                    self.stand_in_board();
                }
                self.forget_defs();
            }
        }
    }

    fn stand_in_board(&mut self) {
        self.board = Stage::Broken;
        self.info.board = Some(Board::new(self.shape(), Board::MAX_SIDE, Board::MAX_SIDE));
    }

    pub(super) fn shape(&self) -> Shape {
        match (self.board, &self.info.board) {
            (Stage::Sizing(shape), _) | (_, &Some(Board { shape, .. })) => shape,
            _ => Shape::Square,
        }
    }

    fn declared_board(&mut self, declared: &'a syntax::Board, head: Span) -> Option<()> {
        let shape = match declared.shape.text.as_str() {
            "square" => Some(Shape::Square),
            "hex" => Some(Shape::Hex),
            other => {
                let help = "write `square` for any rectangle, or `hex`; `only` cuts other outlines";
                let message = format!("there is no board shape `{other}`");
                self.error(
                    declared.shape.span,
                    message,
                    did_you_mean(other, ["square", "hex"], help),
                )
            }
        };
        self.board = Stage::Sizing(shape.unwrap_or(Shape::Square));
        let width = self.side(&declared.width, "the board's width");
        let height = self.side(&declared.height, "the board's height");
        let mut board = Board::new(shape?, width?, height?);
        (board.flipped, board.without_i) = (declared.flipped, declared.without_i);
        if board.without_i && board.width == Board::MAX_SIDE {
            let message = "a board `without_i` has letters for at most 25 columns";
            return self.error(head, message, "make it narrower, or leave out `without_i`");
        }
        (self.board, self.info.board) = (Stage::Known, Some(board));
        let Some(only) = &declared.only else { return Some(()) };
        self.forget_defs();
        let kept = self.constant(only, &Type::Cells, "`only`")?;
        if kept.cells().is_empty() {
            return self.error(
                only.span,
                "`only` leaves the board without cells",
                "name the cells to keep; to name the holes, write `only all - HOLES`",
            );
        }
        self.info.board.as_mut()?.cells = kept.cells().iter().copied().collect();
        Some(())
    }

    fn side(&mut self, expr: &'a syntax::Expr, what: &'static str) -> Option<u8> {
        let (length, most) = (self.constant(expr, &Type::Int, what)?.int(), Board::MAX_SIDE);
        u8::try_from(length).ok().filter(|length| (1..=most).contains(length)).or_else(|| {
            let message = format!("{what} must be from 1 to {most}, but it is {length}");
            self.error(expr.span, message, format!("a board is at most {most} by {most}"))
        })
    }

    pub(super) fn needs_board_for(&mut self, ty: &Type, span: Span) -> Option<()> {
        match self.board {
            _ if !matches!(ty, Type::Cell | Type::Cells) => {}
            Stage::Known | Stage::Broken => {}
            Stage::Sizing(_) => {
                return self.error(
                    span,
                    "the board's size can't depend on its cells",
                    "use numbers and options",
                );
            }
            Stage::Absent => {
                let message =
                    format!("`{}` needs a board, and this game has none", self.quote(span, "..."));
                self.complain(span, message, "add a line such as `board square(8, 8)`");
                self.stand_in_board();
            }
        }
        Some(())
    }

    /// The cell of a name that [`is_cell_name`].
    pub(super) fn named_cell(&mut self, name: &Word) -> Option<Expr> {
        self.needs_board_for(&Type::Cell, name.span)?;
        let (board, text) = (self.info.board.as_ref()?, &name.text);
        if let Some(cell) = board.cell_named(text) {
            return Some(node(ExprKind::Cell(cell), Type::Cell, name.span));
        }
        if self.board == Stage::Broken {
            return None;
        }
        let mut rectangle = Board::new(board.shape, board.width, board.height);
        rectangle.without_i = board.without_i;
        let last = board.name(Cell::new(board.width - 1, board.height - 1));
        let (message, help) = if rectangle.cell_named(text).is_some() {
            (
                format!("`{text}` is a hole in the board"),
                "the board's `only` leaves it out; name a cell that it keeps".into(),
            )
        } else if board.without_i && text.starts_with('i') {
            (
                format!("`{text}` is off the board"),
                "a board `without_i` has no column i: j comes after h".into(),
            )
        } else {
            (format!("`{text}` is off the board"), format!("the cells run from `a1` to `{last}`"))
        };
        self.error(name.span, message, help)
    }
}

/// Whether a name is a small letter and then digits.
pub fn is_cell_name(name: &str) -> bool {
    matches!(name.as_bytes(), [b'a'..=b'z', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}
