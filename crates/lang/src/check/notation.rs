//! What each `notation` needs of a game. Variants are welcome: the general position text takes
//! over wherever the conventional one can't express a position.

use plyground_core::{Board, Notation, Shape};

use super::board::Stage;
use super::{Checker, Global};
use crate::suggest::{did_you_mean, listed};
use crate::syntax::DeclKind;
use crate::tree::{Per, Type};

/// What may follow `notation`.
pub const NOTATIONS: [(&str, Notation); 6] = [
    ("chess", Notation::Chess),
    ("draughts", Notation::Draughts),
    ("go", Notation::Go),
    ("gomoku", Notation::Gomoku),
    ("hex", Notation::Hex),
    ("othello", Notation::Othello),
];

impl Checker<'_> {
    pub(super) fn notation(&mut self) {
        let declared = self.only_one("notation", |kind| {
            if let DeclKind::Notation(name) = kind { Some(name) } else { None }
        });
        let Some((name, head)) = declared else { return };
        let Some((_, notation)) = NOTATIONS.into_iter().find(|(known, _)| *known == name.text)
        else {
            let names = NOTATIONS.map(|(name, _)| name);
            let help = did_you_mean(
                &name.text,
                names,
                &format!("the notations are {}", listed(names, "and")),
            );
            return self.complain(name.span, format!("there is no notation `{}`", name.text), help);
        };
        self.info.notation = Some(notation);
        let missing = self.missing_for(notation);
        if !missing.is_empty() {
            let message = format!("`notation {}` needs {}", name.text, missing.join("; "));
            self.complain(
                head,
                message,
                "declare what is missing, or remove this line to use the general position text",
            );
        }
    }

    fn missing_for(&self, notation: Notation) -> Vec<String> {
        let square = matches!(notation, Notation::Chess | Notation::Draughts | Notation::Othello);
        let suits = |board: &Board| !square || board.shape == Shape::Square;
        let mut missing = Vec::new();
        if self.board != Stage::Broken && !self.info.board.as_ref().is_some_and(suits) {
            missing.push(if square { "a `square` board" } else { "a `board`" }.into());
        }

        let kinds = &self.info.kinds;
        let names: &[&str] = match notation {
            Notation::Chess => &["pawn", "knight", "bishop", "rook", "queen", "king"],
            Notation::Draughts => &["man", "king"],
            _ => &[],
        };
        let absent = |name: &&str| !kinds.iter().any(|kind| kind.name == *name && !kind.neutral);
        let absent: Vec<_> = names.iter().copied().filter(absent).collect();
        if !self.has_broken("piece") {
            if !absent.is_empty() {
                missing.push(format!("`piece {}`", absent.join(", ")));
            } else if kinds.iter().all(|kind| kind.neutral) {
                missing.push("a kind of `piece` that isn't neutral".into());
            }
        }

        if notation == Notation::Chess {
            let vars = [
                ("castling", Type::Cells, "`var castling: cells`, the rooks that may castle"),
                ("passed", Type::Cells, "`var passed: cells`, the en passant cell"),
                ("quiet", Type::Int, "`clock quiet`, the moves since a capture or a pawn's move"),
            ];
            for (name, ty, text) in vars {
                let suits = match self.globals.get(name) {
                    Some(&(Global::Var(id), _)) => self.vars[id]
                        .as_ref()
                        .is_none_or(|var| var.ty == ty && var.per == Per::Game),
                    _ => self.file.doubtful.contains(name),
                };
                if !suits {
                    missing.push(text.into());
                }
            }
        }
        missing
    }
}
