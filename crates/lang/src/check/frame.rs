//! The body being checked: its locals, and what it is allowed to do.

use std::collections::{HashMap, HashSet};
use std::mem::{replace, take};

use super::Checker;
use super::recursion::Node;
use crate::syntax::Word;
use crate::tree::{Body, LocalId, Stmt, Type};
use crate::{Span, with_stack};

/// The most levels in the checked tree, so that cloning it fits a thread's usual 2 MiB of stack.
const MAX_HEIGHT: usize = 1500;

/// Something that code may do, and that isn't allowed everywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Act {
    Changes,
    Illegal,
    Again,
    Ends,
    ReadsState,
    TakesSides,
}

impl Act {
    pub const ALL: [Act; 6] =
        [Act::Changes, Act::Illegal, Act::Again, Act::Ends, Act::ReadsState, Act::TakesSides];

    fn verb(self) -> &'static str {
        match self {
            Act::Changes => "change the state",
            Act::Illegal => "use `illegal`",
            Act::Again => "use `again`",
            Act::Ends => "end the game",
            Act::ReadsState => "depend on the state",
            Act::TakesSides => "depend on whose turn it is",
        }
    }
}

/// The first place where a body does each [`Act`], itself or through a call.
pub(super) type Acts = [Option<Span>; Act::ALL.len()];

/// The kind of place where code stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Effect,
    AfterMove,
    Procedure,
    Setup,
    When,
    Formula,
    /// Code that only looks, and what messages call it.
    Pure(&'static str),
    /// Code that is computed once, before the game.
    Constant(&'static str),
}

impl Site {
    fn allows(self, act: Act) -> bool {
        match (self, act) {
            (Site::Constant(_), _) => false,
            (Site::Effect | Site::AfterMove | Site::Procedure, _) => true,
            (Site::Setup, Act::Changes) | (Site::When, Act::Ends) => true,
            (_, act) => matches!(act, Act::ReadsState | Act::TakesSides),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Site::Effect => "a move's effect",
            Site::AfterMove => "`after move`",
            Site::Procedure => "a procedure",
            Site::Setup => "`setup`",
            Site::When => "a `when` block",
            Site::Formula => "a formula",
            Site::Pure(name) | Site::Constant(name) => name,
        }
    }

    fn advice(self, act: Act) -> &'static str {
        match (self, act) {
            (Site::Constant(_), _) => {
                "it is a constant, made of numbers, options and cells; anything else can be set in `setup` or `setup each player`"
            }
            (Site::Formula, _) => "make it a procedure: `def name { ... }`",
            (_, Act::Changes) => {
                "only `setup`, a move's effect and `after move` can, and the procedures that they call"
            }
            (_, Act::Ends) => "only a move's effect, `after move` and `when` blocks can",
            _ => "only a move's effect and `after move` can",
        }
    }
}

/// How a local was declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Let,
    Var,
    /// With its position among the parameters.
    Parameter(usize),
    Member,
}

pub(super) struct Frame<'a> {
    pub site: Site,
    /// Who makes the calls, for finding recursion. `None` for what nothing calls in turn.
    pub caller: Option<Node>,
    /// A local's type is `None` if its declaration has a mistake.
    pub locals: Vec<(Option<Type>, Role)>,
    pub scopes: Vec<HashMap<&'a str, LocalId>>,
    /// The name of every local so far, even if its block has ended.
    pub named: HashSet<&'a str>,
    /// Locals below this lie outside the constant being checked.
    pub first_constant_local: LocalId,
    /// One more than the position of the last parameter read.
    pub parameters_read: Option<usize>,
    pub acts: Acts,
    /// An ending that may have come before the code in hand.
    pub ending_before: Option<Span>,
    /// For each loop round the code in hand, whether it has a `break`.
    pub loops: Vec<bool>,
    /// The type of each `return`; `None` for one with a mistake.
    pub returns: Vec<(Option<Type>, Span)>,
    /// Whether the end of the body looks reachable in the checked tree, even if it isn't.
    pub end_looks_reachable: bool,
    /// Whether it has a mistake or calls something that has, and so can't be run.
    pub broken: bool,
    /// The height of the tallest subtree finished at the level in hand.
    pub height: usize,
}

impl Frame<'_> {
    pub fn new(site: Site, caller: Option<Node>) -> Self {
        Frame {
            site,
            caller,
            locals: Vec::new(),
            scopes: vec![HashMap::new()],
            named: HashSet::new(),
            first_constant_local: 0,
            parameters_read: None,
            acts: Acts::default(),
            ending_before: None,
            loops: Vec::new(),
            returns: Vec::new(),
            end_looks_reachable: false,
            broken: false,
            height: 0,
        }
    }

    pub fn local(&self, name: &str) -> Option<LocalId> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name).copied())
    }

    /// A local that the file doesn't name.
    pub fn temporary(&mut self, ty: Type) -> LocalId {
        self.locals.push((Some(ty), Role::Let));
        self.locals.len() - 1
    }

    pub fn into_body(self, stmts: Vec<Stmt>, span: Span) -> Body {
        let locals = self.locals.into_iter().map(|(ty, _)| ty.unwrap_or(Type::Nothing)).collect();
        Body { locals, stmts, span }
    }
}

impl<'a> Checker<'a> {
    /// Checks something in a frame of its own, and hands the frame back.
    pub(super) fn in_frame<T>(
        &mut self,
        frame: Frame<'a>,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> (T, Frame<'a>) {
        let outer = replace(&mut self.frame, frame);
        let result = with_stack(|| inner(self));
        (result, replace(&mut self.frame, outer))
    }

    pub(super) fn at_site<T>(&mut self, site: Site, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.frame.site, site);
        let result = inner(self);
        self.frame.site = outer;
        result
    }

    pub(super) fn in_scope<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.scopes.push(HashMap::new());
        let result = inner(self);
        self.frame.scopes.pop();
        result
    }

    pub(super) fn declare_local(
        &mut self,
        name: &'a Word,
        ty: Option<Type>,
        role: Role,
    ) -> LocalId {
        let id = self.frame.locals.len();
        self.frame.broken |= ty.is_none();
        self.survey_type(name.span, ty.as_ref());
        self.frame.locals.push((ty, role));
        self.frame.named.insert(&name.text);
        if self.frame.scopes.last_mut().is_some_and(|scope| scope.insert(&name.text, id).is_some())
        {
            let help = match role {
                Role::Parameter(_) => "give each parameter its own name".into(),
                _ => format!(
                    "choose another name, or declare it once with `var` and then write `{} = ...`",
                    name.text
                ),
            };
            self.complain(name.span, format!("`{}` is declared twice here", name.text), help);
        }
        id
    }

    /// Notes what the code at `span` does, through a call of `via` if that is given.
    pub(super) fn act(&mut self, act: Act, span: Span, via: Option<&str>) -> Option<()> {
        let site = self.frame.site;
        if !site.allows(act) {
            let (place, verb) = (site.name(), act.verb());
            let cause = via.map_or(String::new(), |name| format!(", as `{name}` does"));
            return self.error(span, format!("{place} can't {verb}{cause}"), site.advice(act));
        }
        self.frame.acts[act as usize].get_or_insert(span);
        match (act, self.frame.ending_before) {
            (Act::Ends, None) => self.frame.ending_before = Some(span),
            (Act::Illegal, Some(ending)) => self.warn_of_skipped_illegal(ending, span),
            _ => {}
        }
        Some(())
    }

    pub(super) fn warn_of_skipped_illegal(&mut self, ending: Span, illegal: Span) {
        self.report.warning(
            ending,
            "this ending skips an `illegal`, so a move that should be illegal can end the game",
            format!("nothing runs after an ending; test for the `illegal` of line {} first, or end the game in a `when` block", self.source.line(illegal)),
        );
    }

    /// Builds one level of the checked tree, and keeps count of the tree's height.
    pub(super) fn level<T>(
        &mut self,
        span: Span,
        inner: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let beside = take(&mut self.frame.height);
        let built = with_stack(|| inner(self)).filter(|_| self.grow(1, span).is_some());
        self.frame.broken |= built.is_none();
        self.frame.height = if built.is_some() { self.frame.height.max(beside) } else { beside };
        built
    }

    /// Allows for levels about to be put on top of what has been built.
    pub(super) fn grow(&mut self, levels: usize, span: Span) -> Option<()> {
        self.frame.height += levels;
        if self.frame.height <= MAX_HEIGHT {
            return Some(());
        }
        let message =
            format!("this chain is too long: it goes past the limit of {MAX_HEIGHT} levels");
        self.error(span, message, "split it up, and name the parts with `def`")
    }
}
