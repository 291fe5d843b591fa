//! Calls, and uses of the built-ins.

use std::collections::BTreeSet;

use super::frame::{Act, Site};
use super::name::Meaning;
use super::types::{convert, describe, fits};
use super::{Checker, Global, all, node, prim};
use crate::builtins::{Builtin, Form, Implied, Signature, Slot};
use crate::suggest::{counted, listed};
use crate::syntax::{self, Each, Word};
use crate::tree::{Expr, ExprKind, Prim, StmtKind, Type};
use crate::{Span, eval};

/// The type of a slot that has just one.
fn slot_type(slot: Slot) -> Type {
    match slot {
        Slot::Int => Type::Int,
        Slot::Bool => Type::Bool,
        Slot::Cell => Type::Cell,
        Slot::Cells => Type::Cells,
        Slot::Dir | Slot::Dirs => Type::Dir,
        Slot::Piece => Type::Piece,
        Slot::Player => Type::Player,
        Slot::Rule | Slot::Text | Slot::Value | Slot::Nothing => Type::Nothing,
    }
}

fn fits_slot(ty: &Type, slot: Slot) -> bool {
    fits(ty, &slot_type(slot))
        || (slot == Slot::Dirs && matches!(ty, Type::List(member, _) if **member == Type::Dir))
}

fn dir_list(members: Vec<Expr>, span: Span) -> Expr {
    let ty = Type::List(Box::new(Type::Dir), members.len());
    node(ExprKind::List(members), ty, span)
}

fn constant_dirs(dirs: impl IntoIterator<Item = (i32, i32)>, span: Span) -> Expr {
    dir_list(
        dirs.into_iter().map(|(dx, dy)| node(ExprKind::Dir(dx, dy), Type::Dir, span)).collect(),
        span,
    )
}

fn act_of(prim: Prim) -> Option<Act> {
    match prim {
        Prim::Put | Prim::Remove | Prim::Carry => Some(Act::Changes),
        Prim::Empty
        | Prim::Occupied
        | Prim::Mine
        | Prim::Theirs
        | Prim::Pieces
        | Prim::KindAt
        | Prim::Slide => Some(Act::ReadsState),
        Prim::Me | Prim::Forward | Prim::Rank | Prim::Home => Some(Act::TakesSides),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// "write `a(b)` or `a(b, c)`", with an example for those that people meet first.
    fn usages(&self, builtin: &Builtin) -> String {
        let usages: Vec<_> =
            builtin.signatures.iter().map(|signature| builtin.usage(signature)).collect();
        let usages = listed(usages.iter().map(String::as_str), "or");
        let kind = self.info.kinds.first().map_or("stone", |kind| &kind.name);
        match builtin.name {
            "put" => format!(
                "write the kind of piece and then where it goes: `put({kind}, to)`, `put({kind}, [a1, b1])` or `put({kind}, to, {})`",
                self.info.players[1]
            ),
            "remove" => "write only the cells to empty: `remove(to)` or `remove([a1, b1])`".into(),
            "has_line" | "lines" => format!("write {usages}, as in `{}(mine, 4)`", builtin.name),
            "shift" => format!("write {usages}, as in `shift(to, north)`"),
            "win" | "lose" => format!("write {usages} alone: it speaks of the player to move"),
            _ => format!("write {usages}"),
        }
    }

    /// `name(values)`.
    pub(super) fn call(
        &mut self,
        name: &'a Word,
        values: &'a [syntax::Expr],
        span: Span,
    ) -> Option<Expr> {
        match self.meaning(&name.text) {
            Meaning::Global(Global::Def(index)) => self.call_def(index, name, values, span),
            Meaning::Builtin(builtin) => self.builtin(builtin, values, span),
            Meaning::Unknown => {
                all(values.iter().map(|value| self.value(value)));
                self.unknown(name)
            }
            _ => {
                let help = match self.meaning(&name.text) {
                    Meaning::Global(Global::Var(_)) => {
                        "write its name alone, or for a variable `per cell`, `name[c]`"
                    }
                    _ => "write its name alone",
                };
                let help = self.unless_hiding(&name.text, help);
                self.error(name.span, format!("`{}` takes no values in brackets", name.text), help)
            }
        }
    }

    /// The signatures that take this many values, or an error if there are none.
    fn signatures(
        &mut self,
        builtin: &'static Builtin,
        count: usize,
        span: Span,
    ) -> Option<Vec<&'static Signature>> {
        let plain = builtin.signatures.iter().filter(|signature| !signature.loops());
        let fitting: Vec<_> =
            plain.clone().filter(|signature| signature.parameters.len() == count).collect();
        if !fitting.is_empty() {
            return Some(fitting);
        }
        let counts: BTreeSet<_> = plain.map(|signature| signature.parameters.len()).collect();
        let name = builtin.name;
        let message = match (counts.first(), counts.last()) {
            (Some(least), Some(&most)) if *least < most => {
                format!("`{name}` takes {least} or {most} values, but has {count} here")
            }
            (Some(&only), _) => {
                format!("`{name}` takes {}, but has {count} here", counted(only, "value"))
            }
            _ => format!("`{name}` needs a `for` in its brackets"),
        };
        let help = match name {
            "opponent" if count == 0 => {
                "write `opponent(me)` for the other player, or `theirs` for their pieces".into()
            }
            "empty" | "occupied" | "mine" | "theirs" => {
                format!("it is a set: write `c in {name}` to ask about a cell")
            }
            "union" => format!("{}, or join two sets with `|`", self.usages(builtin)),
            _ => self.usages(builtin),
        };
        self.error(span, message, help)
    }

    /// Checks and converts the values for the first signature that they fit.
    fn arguments(
        &mut self,
        builtin: &Builtin,
        signatures: &[&'static Signature],
        values: &'a [syntax::Expr],
    ) -> Option<(&'static Signature, Vec<Expr>)> {
        let slots = signatures[0].parameters.iter().map(|&(_, slot)| slot);
        let values = all(values.iter().zip(slots).map(|(value, slot)| match &value.kind {
            syntax::ExprKind::Name(name)
                if slot == Slot::Piece && matches!(self.meaning(&name.text), Meaning::Unknown) =>
            {
                self.unknown_piece(name)
            }
            _ => self.value(value),
        }))?;
        let misfit = |signature: &Signature| {
            values
                .iter()
                .zip(signature.parameters)
                .position(|(value, &(_, slot))| !fits_slot(&value.ty, slot))
        };
        let signature = *signatures
            .iter()
            .find(|signature| misfit(signature).is_none())
            .or(signatures.last())?;
        if let Some(position) = misfit(signature) {
            let (value, (name, slot)) = (&values[position], signature.parameters[position]);
            let wanted = if slot == Slot::Dirs {
                "a direction or a list of them".into()
            } else {
                describe(&slot_type(slot))
            };
            let out_of_order = values.iter().any(|other| fits_slot(&other.ty, slot))
                && signature.parameters.iter().any(|&(_, other)| fits_slot(&value.ty, other));
            let bridge = match (builtin.name, &value.ty) {
                ("count", Type::Int) => Some("it is a number already: leave out `count`".into()),
                _ => self.bridge(value, &slot_type(slot)),
            };
            let bridge = bridge.filter(|_| !out_of_order || value.ty == Type::Cells);
            let what = format!("`{name}` in `{}`", builtin.usage(signature));
            return self.mismatch(
                value,
                &wanted,
                &what,
                &bridge.unwrap_or_else(|| self.usages(builtin)),
            );
        }
        let converted = values.into_iter().zip(signature.parameters).map(|(value, &(_, slot))| {
            match (slot, value.span) {
                (Slot::Dirs, span) if value.ty == Type::Dir => dir_list(vec![value], span),
                (Slot::Cells, _) => convert(value, &Type::Cells),
                _ => value,
            }
        });
        Some((signature, converted.collect()))
    }

    /// A built-in as a value, or as `put`, `remove` or `carry`.
    pub(super) fn builtin(
        &mut self,
        builtin: &'static Builtin,
        values: &'a [syntax::Expr],
        span: Span,
    ) -> Option<Expr> {
        let signatures = self.signatures(builtin, values.len(), span)?;
        match signatures[0].form {
            Form::Can => return self.can(&values[0], span),
            Form::Leaps => return self.leaps(values, span),
            Form::Opponent => {
                let site = if let Site::Constant(_) = self.frame.site {
                    self.frame.site
                } else {
                    Site::Pure("`opponent(...)`")
                };
                let inner = self.at_site(site, |c| c.value(&values[0]))?;
                let ty = inner.ty.clone();
                return Some(node(ExprKind::Opponent(Box::new(inner)), ty, span));
            }
            Form::Letter => {
                let help = "write `written \"{letter(to)}\"`; for the column as a number, write `column_of(c)`";
                return self.error(
                    span,
                    "`letter` is only for a whole placeholder of move text",
                    help,
                );
            }
            Form::Illegal | Form::Again | Form::Finish(_) => {
                let message = format!("`{}` is a statement, not a value", builtin.name);
                return self.error(
                    span,
                    message,
                    format!(
                        "write it in a block: `if CONDITION {{ {} }}`",
                        builtin.usage(signatures[0])
                    ),
                );
            }
            _ => {}
        }
        let (signature, mut values) = self.arguments(builtin, &signatures, values)?;
        let ty = slot_type(signature.result);
        let op = match signature.form {
            Form::Plain(op) => op,
            Form::Plus(op, implied) => {
                values.push(self.implied(implied, span));
                op
            }
            Form::Value(implied) => return Some(self.implied(implied, span)),
            Form::Dir(dx, dy) => return Some(node(ExprKind::Dir(dx, dy), ty, span)),
            Form::Backward => {
                self.act(Act::TakesSides, span, None)?;
                values.push(prim(Prim::Forward, Vec::new(), Type::Dir, span));
                Prim::Negate
            }
            Form::None => {
                values = vec![prim(Prim::Any, values, Type::Bool, span)];
                Prim::Not
            }
            form => unreachable!("{form:?} is dealt with above"),
        };
        match op {
            Prim::Put => self.puts = true,
            Prim::Mine | Prim::Theirs => {
                self.looks_for_pieces = self.looks_for_pieces.or(Some(span))
            }
            _ => {}
        }
        if let Some(act) = act_of(op) {
            self.act(act, span, None)?;
        }
        Some(prim(op, values, ty, span))
    }

    fn implied(&self, implied: Implied, span: Span) -> Expr {
        match implied {
            Implied::Orthogonal => constant_dirs(eval::ORTHOGONAL, span),
            Implied::Diagonal => constant_dirs(eval::DIAGONAL, span),
            Implied::Compass => constant_dirs(eval::compass(self.shape()), span),
            Implied::Neighbours => constant_dirs(eval::neighbours(self.shape()), span),
            Implied::Me => prim(Prim::Me, Vec::new(), Type::Player, span),
        }
    }

    fn leaps(&mut self, values: &'a [syntax::Expr], span: Span) -> Option<Expr> {
        let lengths = all(values.iter().map(|value| {
            let length = self.constant(value, &Type::Int, "a length of `leaps`")?.int();
            length.checked_abs().or_else(|| {
                self.error(
                    value.span,
                    "overflow: this leap is too long",
                    "a board is at most 26 by 26",
                )
            })
        }))?;
        let (a, b) = (lengths[0], lengths[1]);
        let reflections = |(dx, dy): (i32, i32)| [(dx, dy), (-dx, dy), (dx, -dy), (-dx, -dy)];
        let dirs: BTreeSet<_> = [(a, b), (b, a)].into_iter().flat_map(reflections).collect();
        Some(constant_dirs(dirs, span))
    }

    /// The built-in that an expression names or calls, and its values.
    pub(super) fn builtin_use(
        &self,
        expr: &'a syntax::Expr,
    ) -> Option<(&'static Builtin, &'a [syntax::Expr])> {
        let (name, values) = match &expr.kind {
            syntax::ExprKind::Name(name) => (name, &[][..]),
            syntax::ExprKind::Call(name, values) => (name, values.as_slice()),
            _ => return None,
        };
        let Meaning::Builtin(builtin) = self.meaning(&name.text) else { return None };
        Some((builtin, values))
    }

    /// The `c` of `letter(c)`.
    pub(super) fn letter_call(&self, expr: &'a syntax::Expr) -> Option<&'a syntax::Expr> {
        match self.builtin_use(expr)? {
            (builtin, [cell]) if builtin.signatures[0].form == Form::Letter => Some(cell),
            _ => None,
        }
    }

    /// An ending, `illegal` or `again`.
    pub(super) fn builtin_stmt(
        &mut self,
        builtin: &'static Builtin,
        values: &'a [syntax::Expr],
        span: Span,
    ) -> Option<StmtKind> {
        let signatures = self.signatures(builtin, values.len(), span)?;
        let (signature, mut values) = self.arguments(builtin, &signatures, values)?;
        let (act, kind) = match signature.form {
            Form::Illegal => (Act::Illegal, StmtKind::Illegal),
            Form::Again => (Act::Again, StmtKind::Again),
            Form::Finish(Some(payoff)) => {
                (Act::Ends, StmtKind::Finish(node(ExprKind::Int(payoff), Type::Int, span)))
            }
            _ => (Act::Ends, StmtKind::Finish(values.pop()?)),
        };
        self.act(act, span, None)?;
        Some(kind)
    }

    /// `name(body for member in over)`.
    pub(super) fn fold(&mut self, name: &'a Word, each: &'a Each, span: Span) -> Option<Expr> {
        let signatures = match self.meaning(&name.text) {
            Meaning::Builtin(builtin) => builtin.signatures,
            Meaning::Unknown => return self.unknown(name),
            _ => &[],
        };
        if let Some(&Signature {
            form: Form::Fold(fold), parameters: &[(_, slot)], result, ..
        }) = signatures.iter().find(|signature| signature.loops())
        {
            let what = format!("what `{}` goes through", name.text);
            let over = self.members(&each.over, &what);
            let what = format!("each value of `{}`", name.text);
            return self
                .each_member(fold, each, over, &slot_type(slot), &what)
                .map(|kind| node(kind, slot_type(result), span));
        }
        let help = match name.text.as_str() {
            "all" => "write `every(C for x in L)`",
            "none" => "write `not any(C for x in L)`",
            "count" => "write `count([c in S if C])`, or `sum(if C then 1 else 0 for x in L)`",
            _ => {
                "only `union`, `sum`, `any` and `every` do; for anything else, use a `for` loop in a procedure"
            }
        };
        let help = self.unless_hiding(&name.text, help);
        self.error(name.span, format!("`{}` doesn't take a `for`", name.text), help)
    }
}
