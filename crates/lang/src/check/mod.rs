//! From the syntax tree to the checked tree.
//!
//! A part that has a mistake checks to `None`, and whatever is built on it does so in silence, so
//! that one mistake gives one message. A `def` is checked when it is first needed.

mod board;
mod call;
mod constant;
mod decl;
mod def;
mod expr;
mod frame;
mod look;
mod name;
mod notation;
mod operator;
mod option;
mod recursion;
mod rule;
mod stmt;
mod survey;
mod types;
mod unknown;

use std::collections::{HashMap, HashSet};

use plyground_core::{Info, Player};

use crate::problem::Report;
use crate::syntax::{self, File};
use crate::tree::{self, RuleId, Rules, VarId};
use crate::{MAX_FILE_BYTES, Problems, Source, Span, decode, parse, with_stack};
pub use board::is_cell_name;
pub use notation::NOTATIONS;
pub use option::GameOption;
pub use survey::{Survey, Watched, survey};
pub use types::TYPES;

/// A rule file without mistakes.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The rules, with the options applied.
    pub rules: Rules,
    /// What runs, but perhaps not as meant.
    pub warnings: Problems,
    /// The options that the file declares, in its order.
    pub options: Vec<GameOption>,
}

/// Checks a rule file, with the options that a user set as `(name, value)`.
///
/// The error has every mistake found.
pub fn check(source: &Source, options: &[(String, String)]) -> Result<Checked, Problems> {
    if source.text().len() > MAX_FILE_BYTES {
        return Err(decode::too_large(source.name()));
    }
    with_stack(|| {
        let mut report = Report::new(source);
        let file = parse::file(source, &mut report);
        if file.cut_short {
            return Err(report.finish());
        }
        let mut checker = Checker::new(source, &file, report);
        let checked = checker.file(options);
        let failed = checker.report.has_errors();
        let problems = checker.report.finish();
        match checked {
            Some((rules, options)) if !failed => Ok(Checked { rules, warnings: problems, options }),
            _ => Err(problems),
        }
    })
}

/// What a declared name stands for.
#[derive(Clone, Copy)]
enum Global {
    /// `None` until its value is known, and for good if it has a mistake.
    Option(Option<option::Setting>),
    Player(Player),
    Piece(usize),
    Var(VarId),
    /// An index into [`Checker::declared_defs`].
    Def(usize),
}

/// Operations that all the constants of a file may take together.
const CONSTANT_FUEL: u64 = 20_000_000;

struct Checker<'a> {
    source: &'a Source,
    file: &'a File,
    report: Report<'a>,
    info: Info,
    board: board::Stage,
    globals: HashMap<&'a str, (Global, Span)>,
    /// The names of `globals` in file order, so that suggestions never vary.
    global_names: Vec<&'a str>,
    /// Each variable, once it has been checked.
    vars: Vec<Option<tree::Var>>,
    declared_defs: Vec<(&'a syntax::Def, Span)>,
    def_states: Vec<def::State>,
    /// The `def`s being checked, outermost first.
    def_path: Vec<&'a str>,
    /// The finished ones, by [`tree::DefId`].
    defs: Vec<tree::Def>,
    declared_rules: Vec<rule::Declared<'a>>,
    rule_ids: HashMap<&'a str, RuleId>,
    /// The rules that a `continue with` names.
    continued: HashSet<RuleId>,
    calls: recursion::Calls,
    frame: frame::Frame<'a>,
    /// Whether the file has a `put`.
    puts: bool,
    /// A use of `mine` or `theirs`.
    looks_for_pieces: Option<Span>,
    /// What is left of [`CONSTANT_FUEL`].
    fuel: u64,
    /// See [`Checker::spend`].
    spent: usize,
    /// What an editor wants to know, if one asks.
    survey: Option<Survey>,
}

impl<'a> Checker<'a> {
    fn new(source: &'a Source, file: &'a File, report: Report<'a>) -> Self {
        Checker {
            source,
            file,
            report,
            info: Info::default(),
            board: board::Stage::Sizing(plyground_core::Shape::Square),
            globals: HashMap::new(),
            global_names: Vec::new(),
            vars: Vec::new(),
            declared_defs: Vec::new(),
            def_states: Vec::new(),
            def_path: Vec::new(),
            defs: Vec::new(),
            declared_rules: Vec::new(),
            rule_ids: HashMap::new(),
            continued: HashSet::new(),
            calls: recursion::Calls::default(),
            frame: frame::Frame::new(frame::Site::Formula, None),
            puts: false,
            looks_for_pieces: None,
            fuel: CONSTANT_FUEL,
            spent: 0,
            survey: None,
        }
    }

    /// Reports an error, and gives the `None` to pass up.
    fn error<T>(
        &mut self,
        span: Span,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Option<T> {
        self.complain(span, message, help);
        None
    }

    fn complain(&mut self, span: Span, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.frame.broken = true;
        self.report.error(span, message, help);
    }

    /// Source text to quote in a message: itself if it is short, or else `stand_in`.
    fn quote(&self, span: Span, stand_in: &'a str) -> &'a str {
        let text = &self.source.text()[span.range()];
        if text.len() <= 40 && !text.contains('\n') { text } else { stand_in }
    }

    fn line(&self, span: Span) -> usize {
        self.source.line(span)
    }
}

fn node(kind: tree::ExprKind, ty: tree::Type, span: Span) -> tree::Expr {
    tree::Expr { kind, ty, span }
}

fn prim(prim: tree::Prim, values: Vec<tree::Expr>, ty: tree::Type, span: Span) -> tree::Expr {
    node(tree::ExprKind::Prim(prim, values), ty, span)
}

/// All the parts, or `None` if one has a mistake. Unlike `collect`, it checks every one.
fn all<T>(parts: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    parts.into_iter().collect::<Vec<_>>().into_iter().collect()
}
