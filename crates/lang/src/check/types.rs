//! Types: their names, what converts to what, and what to say when nothing does.

use super::{Checker, prim};
use crate::suggest::did_you_mean;
use crate::syntax::Word;
use crate::tree::{Expr, Prim, Type};
use crate::{MAX_NESTING, Span};

/// The most values in a list, those of lists inside it included.
const MAX_LIST: usize = 100_000;

const MAX_SPENT: usize = 1_000_000;

/// The types that a file can name.
pub const TYPES: [(&str, Type); 7] = [
    ("int", Type::Int),
    ("bool", Type::Bool),
    ("cell", Type::Cell),
    ("cells", Type::Cells),
    ("dir", Type::Dir),
    ("piece", Type::Piece),
    ("player", Type::Player),
];

/// A type in a sentence.
pub(super) fn describe(ty: &Type) -> String {
    match ty {
        Type::Int => "a number".into(),
        Type::Bool => "true or false".into(),
        Type::Cell => "a cell".into(),
        Type::Cells => "a set of cells".into(),
        Type::Dir => "a direction".into(),
        Type::Piece => "a kind of piece".into(),
        Type::Player => "a player".into(),
        Type::Range => "a range".into(),
        Type::Nothing => "no value".into(),
        Type::List(member, length) => {
            let noun = match **member {
                Type::Int => "number",
                Type::Cells => "set",
                Type::Dir => "direction",
                Type::Piece => "piece",
                Type::Player => "player",
                Type::Range => "range",
                Type::List(..) => "list",
                _ => "value",
            };
            format!("a list of {}", crate::suggest::counted(*length, noun))
        }
    }
}

/// How many plain values a type holds, and inside how many lists.
pub(super) fn extent(mut ty: &Type) -> (usize, usize) {
    let (mut values, mut depth) = (1usize, 0);
    while let Type::List(member, length) = ty {
        (ty, values, depth) = (member, values.saturating_mul(*length), depth + 1);
    }
    (values, depth)
}

/// The type that values of both types can stand for.
pub(super) fn common(a: &Type, b: &Type) -> Option<Type> {
    match (a, b) {
        (Type::Cell, Type::Cells) | (Type::Cells, Type::Cell) => Some(Type::Cells),
        _ => (a == b).then(|| a.clone()),
    }
}

pub(super) fn fits(found: &Type, wanted: &Type) -> bool {
    found == wanted || (*found == Type::Cell && *wanted == Type::Cells)
}

/// The value as a `wanted`, which it [`fits`].
pub(super) fn convert(value: Expr, wanted: &Type) -> Expr {
    let span = value.span;
    if value.ty == *wanted { value } else { prim(Prim::SetOf, vec![value], Type::Cells, span) }
}

impl Checker<'_> {
    pub(super) fn named_type(&mut self, name: &Word) -> Option<Type> {
        if let Some((_, ty)) = TYPES.into_iter().find(|(known, _)| *known == name.text) {
            return self.needs_board_for(&ty, name.span).map(|()| ty);
        }
        let help = match name.text.as_str() {
            "number" | "integer" => "write `int`",
            "boolean" => "write `bool`",
            "set" => "write `cells`",
            "direction" => "write `dir`",
            _ => "the types are `int`, `bool`, `cell`, `cells`, `dir`, `piece` and `player`",
        };
        let help = did_you_mean(&name.text, TYPES.map(|(name, _)| name), help);
        self.error(name.span, format!("there is no type `{}`", name.text), help)
    }

    pub(super) fn list_type(&mut self, member: Type, length: usize, span: Span) -> Option<Type> {
        let ty = Type::List(Box::new(member), length);
        let (values, depth) = extent(&ty);
        if values > MAX_LIST {
            let message = format!("this list is longer than the limit of {MAX_LIST} values");
            return self.error(span, message, "a range such as `1..n` can be of any length");
        }
        if depth > MAX_NESTING {
            let message =
                format!("this list is nested deeper than the limit of {MAX_NESTING} levels");
            return self.error(span, message, "join lists with `+` instead");
        }
        Some(ty)
    }

    /// Allows for nodes that the checked tree has, but the file doesn't spell out. Without this, a
    /// short name for a huge type could fill the memory.
    pub(super) fn spend(&mut self, nodes: usize, span: Span) -> Option<()> {
        let before = self.spent;
        self.spent += nodes;
        if before <= MAX_SPENT && self.spent > MAX_SPENT {
            let message = "the lists in this file go past the limit of a million operations";
            self.complain(span, message, "use shorter lists, or fewer lists inside lists");
        }
        (nodes == 0 || self.spent <= MAX_SPENT).then_some(())
    }

    /// The value as a `wanted`. `what` names its place in messages.
    pub(super) fn coerce(&mut self, value: Expr, wanted: &Type, what: &str) -> Option<Expr> {
        if fits(&value.ty, wanted) {
            return Some(convert(value, wanted));
        }
        let help = self.bridge(&value, wanted).unwrap_or_else(|| example(wanted));
        self.mismatch(&value, &describe(wanted), what, &help)
    }

    pub(super) fn mismatch<T>(
        &mut self,
        value: &Expr,
        wanted: &str,
        what: &str,
        help: &str,
    ) -> Option<T> {
        let message = format!("{what} must be {wanted}, but this is {}", describe(&value.ty));
        self.error(value.span, message, help)
    }

    /// The usual way to get from this value to a `wanted`, if there is one.
    pub(super) fn bridge(&self, value: &Expr, wanted: &Type) -> Option<String> {
        let it = self.quote(value.span, "...");
        Some(match (&value.ty, wanted) {
            (Type::Cells, Type::Bool) => {
                format!("write `any({it})` to ask whether it has a cell, or `none({it})`")
            }
            (Type::Cells, Type::Int) => format!("write `count({it})` for the number of its cells"),
            (Type::Cells, Type::Cell) => format!(
                "write `first({it})` for its first cell, or go through it with `for c in {it}`"
            ),
            (Type::Cell, Type::Int) => format!("write `row_of({it})` or `column_of({it})`"),
            (Type::Cell, Type::Bool) => format!("ask where it is: `{it} in empty`, for example"),
            (Type::Cell, Type::Piece) => format!("write `kind_at({it})` for the piece on it"),
            (Type::Int, Type::Bool) => format!("compare it: `{it} > 0`, for example"),
            (Type::Int, Type::Cell | Type::Cells) => {
                "write `cell(column, row)` for one cell, or `row(n)` or `column(n)`".into()
            }
            (Type::Bool, Type::Int) => format!("write `if {it} then 1 else 0`"),
            (Type::Piece, Type::Cells) => format!(
                "write `my.{it}`, `their.{it}` or `pieces({it})` for the cells that hold it"
            ),
            (Type::Player, Type::Cells) => {
                "write `mine` or `theirs` for the cells that a player holds".into()
            }
            (Type::Player, Type::Bool) => "to ask whose turn it is, write `me == NAME`".into(),
            (Type::List(member, _), Type::Cells) if **member == Type::Cells => {
                format!("join sets with `|`, or write `union(s for s in {it})`")
            }
            (Type::List(member, _), _) if **member == *wanted => {
                format!("go through it with `for x in {it}`")
            }
            _ => return None,
        })
    }
}

fn example(ty: &Type) -> String {
    let example = match ty {
        Type::Int => "`3` or `count(mine)`",
        Type::Bool => "`true` or `n > 0`",
        Type::Cell => "`a1` or `cell(1, 1)`",
        Type::Cells => "`empty` or `[a1, b1]`",
        Type::Dir => "`north` or `dir(1, 2)`",
        Type::Piece => "a name declared with `piece`",
        Type::Player => "`me` or a name declared with `players`",
        Type::Range => "`1..6`",
        Type::List(..) | Type::Nothing => return "a list's length is part of its type".into(),
    };
    format!("write something like {example}")
}
