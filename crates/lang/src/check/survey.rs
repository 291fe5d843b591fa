//! What checking finds out on its way, for editors. A file with mistakes still yields much of it.

use std::collections::HashMap;

use plyground_core::Board;

use super::Checker;
use super::board::Stage;
use super::frame::Role;
use crate::problem::Report;
use crate::syntax::File;
use crate::tree::{Expr, LocalId, Rules, Type};
use crate::{Source, Span, with_stack};

/// What is known of a file.
#[derive(Debug, Default)]
pub struct Survey {
    /// The type of each value, and of each local, variable and `def` at its declaration.
    pub types: HashMap<Span, Type>,
    /// The board, if it has no mistake.
    pub board: Option<Board>,
    /// The rules, if the checker finds no mistake. They lack any statement that didn't parse.
    pub rules: Option<Rules>,
    /// The value that was asked about, if it has no mistake.
    pub watched: Option<Watched>,
    watch: Option<Span>,
}

/// A value, as the checked tree has it.
#[derive(Debug)]
pub struct Watched {
    /// Its span there, which leaves out brackets at its ends.
    pub span: Span,
    /// The parameters and members of loops that are in scope, outermost first.
    pub choices: Vec<(String, LocalId)>,
}

/// Checks the tree that [`parse`](crate::parse) gave. `watch` is the span of a value in it.
pub fn survey(
    source: &Source,
    file: &File,
    options: &[(String, String)],
    watch: Option<Span>,
) -> Survey {
    with_stack(|| {
        let mut checker = Checker::new(source, file, Report::new(source));
        checker.survey = Some(Survey { watch, ..Survey::default() });
        let checked = checker.file(options).filter(|_| !checker.report.has_errors());
        Survey {
            rules: checked.map(|(rules, _)| rules),
            board: checker.info.board.filter(|_| checker.board == Stage::Known),
            ..checker.survey.unwrap_or_default()
        }
    })
}

impl Checker<'_> {
    pub(super) fn survey_type(&mut self, span: Span, ty: Option<&Type>) {
        if let (Some(survey), Some(ty)) = (&mut self.survey, ty) {
            survey.types.insert(span, ty.clone());
        }
    }

    pub(super) fn survey_value(&mut self, written: Span, checked: &Expr) {
        self.survey_type(written, Some(&checked.ty));
        let Some(survey) = self.survey.as_mut().filter(|it| it.watch == Some(written)) else {
            return;
        };
        let named = self.frame.scopes.iter().flatten();
        let mut choices: Vec<_> = named
            .filter(|&(_, &id)| {
                matches!(self.frame.locals[id].1, Role::Parameter(_) | Role::Member)
            })
            .map(|(&name, &id)| (name.to_owned(), id))
            .collect();
        choices.sort_by_key(|&(_, id)| id);
        survey.watched = Some(Watched { span: checked.span, choices });
    }
}
