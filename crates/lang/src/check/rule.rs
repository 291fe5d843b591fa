//! Moves and steps.

use super::frame::{Act, Frame, Role, Site};
use super::name::Meaning;
use super::recursion::Node;
use super::{Checker, Global, all, node};
use crate::Span;
use crate::suggest::{counted, did_you_mean, listed};
use crate::syntax::{self, DeclKind, Domain, Word};
use crate::tree::{Expr, ExprKind, Parameter, Rule, RuleId, StmtKind, Target, TextPart, Type};

/// What is known of a rule before its effect is checked.
pub(super) struct Declared<'a> {
    pub syntax: &'a syntax::Rule,
    head: Span,
    tier: Option<usize>,
    /// The types of its parameters, once they are checked.
    types: Vec<Option<Type>>,
    /// How many of its first parameters have no choices.
    fixed: usize,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_rules(&mut self) {
        // `open` is the last `otherwise`, until a move follows it.
        let (mut tier, mut open, mut has_moves) = (0, None, false);
        for decl in &self.file.decls {
            match &decl.kind {
                DeclKind::Otherwise => {
                    if !has_moves || open.is_some() {
                        self.complain(
                            decl.head,
                            "this `otherwise` has no move above it",
                            "it stands between moves: those below apply when none above is legal",
                        );
                    }
                    (tier, open) = (tier + 1, Some(decl.head));
                }
                DeclKind::Broken(None | Some("move")) => (open, has_moves) = (None, true),
                DeclKind::Rule(rule) => {
                    let name = &rule.name;
                    if let Some(&first) = self.rule_ids.get(name.text.as_str()) {
                        let line = self.line(self.declared_rules[first].head);
                        let help = format!(
                            "it is first declared on line {line}; give one of them another name"
                        );
                        self.complain(
                            name.span,
                            format!("the rule `{}` is declared twice", name.text),
                            help,
                        );
                    }
                    self.rule_ids.entry(&name.text).or_insert(self.declared_rules.len());
                    let parameters = rule.parameters.iter().flatten();
                    let fixed = parameters
                        .take_while(|p| rule.step && matches!(p.domain, Domain::Type(_)))
                        .count();
                    let tier = (!rule.step).then_some(tier);
                    self.declared_rules.push(Declared {
                        syntax: rule,
                        head: decl.head,
                        tier,
                        types: Vec::new(),
                        fixed,
                    });
                    if !rule.step {
                        (open, has_moves) = (None, true);
                    }
                }
                _ => {}
            }
        }
        if let (Some(head), true) = (open, has_moves) {
            self.complain(
                head,
                "this `otherwise` has no move below it",
                "add a move after it, or remove it",
            );
        }
    }

    /// Checks every rule. `illegal_after` is a place where `after move` may say `illegal`.
    pub(super) fn rules(&mut self, illegal_after: Option<Span>) -> Option<Vec<Rule>> {
        // All parameters come first, since any effect may continue with any rule.
        let ids = 0..self.declared_rules.len();
        let frame = |id| Frame::new(Site::Effect, Some(Node::Rule(id)));
        let heads: Vec<_> =
            ids.clone().map(|id| self.in_frame(frame(id), |c| c.rule_parameters(id))).collect();
        let rules = all(heads.into_iter().enumerate().map(|(id, (parameters, frame))| {
            self.calls.add(Some(Node::Rule(id)), Node::AfterMove);
            let (rule, frame) = self.in_frame(frame, |c| c.rule(id, parameters));
            if let (Some(ending), Some(illegal)) = (frame.acts[Act::Ends as usize], illegal_after) {
                self.warn_of_skipped_illegal(ending, illegal);
            }
            rule.map(|rule| Rule { body: frame.into_body(rule.body.stmts, rule.body.span), ..rule })
        }));

        for id in ids.filter(|id| !self.continued.contains(id)) {
            if let Declared { syntax, tier: None, .. } = self.declared_rules[id] {
                let name = &syntax.name.text;
                let help =
                    format!("write `continue with {name}(...)` in a move, or make it a `move`");
                self.report.warning(
                    syntax.name.span,
                    format!("no move leads to the step `{name}`"),
                    help,
                );
            }
        }
        if self.declared_rules.is_empty() {
            let players = self.globals.get(self.info.players[0].as_str()).map(|&(_, span)| span);
            let help = "add one, such as `move place(to in empty) { put(stone, to) }`";
            self.report.warning(
                players.unwrap_or_default(),
                "the players have no `move`, so the game is over at once",
                help,
            );
        }
        rules
    }

    fn rule_parameters(&mut self, id: RuleId) -> Option<Vec<Parameter>> {
        let Declared { syntax: rule, fixed, .. } = self.declared_rules[id];
        all(rule.parameters.as_ref()?.iter().enumerate().map(|(position, parameter)| {
            let name = &parameter.name;
            let checked = match &parameter.domain {
                Domain::Choices(choices) => {
                    let what = "a parameter's choices";
                    let members = self.at_site(Site::Pure(what), |c| c.members(choices, what));
                    members.map(|(choices, ty)| (Some(choices), ty))
                }
                Domain::Type(ty) if position < fixed => self.named_type(ty).map(|ty| (None, ty)),
                _ => {
                    let mut help = match self.meaning(&name.text) {
                        Meaning::Builtin(_) => format!("name the choice: `to in {}`; ", name.text),
                        _ => format!(
                            "write `{0} in empty` or `{0} in 1..3`, for example; ",
                            name.text
                        ),
                    };
                    help += if rule.step {
                        "fixed parameters are written `name: type`, and come first"
                    } else {
                        "only a `step` has fixed parameters"
                    };
                    self.error(
                        name.span,
                        format!("the parameter `{}` needs choices", name.text),
                        help,
                    )
                }
            };
            let ty = checked.as_ref().map(|(_, ty)| ty.clone());
            self.declared_rules[id].types.push(ty.clone());
            let local = self.declare_local(name, ty, Role::Parameter(position));
            Some(Parameter { name: name.text.clone(), local, choices: checked?.0 })
        }))
    }

    /// The rule, whose body still lacks its locals.
    fn rule(&mut self, id: RuleId, parameters: Option<Vec<Parameter>>) -> Option<Rule> {
        let Declared { syntax: rule, head, tier, .. } = self.declared_rules[id];
        let guard = self.clause(rule.guard.as_ref(), &Type::Bool, "a move's condition");
        let stmts = self.block(&rule.effect).stmts;
        // Text and hints play no part in what is legal, so `can` never reaches them.
        self.frame.caller = None;
        let priority = self.clause(rule.priority.as_ref(), &Type::Int, "`priority`");
        let noisy = self.clause(rule.noisy.as_ref(), &Type::Bool, "`noisy`");
        let text = match &rule.written {
            Some(parts) => all(parts
                .iter()
                .map(|part| self.at_site(Site::Pure("move text"), |c| c.text_part(part)))),
            None => self.default_text(rule, parameters.as_ref()?),
        };
        Some(Rule {
            name: rule.name.text.clone(),
            tier,
            parameters: parameters?,
            guard: guard?,
            text: text?,
            priority: priority?,
            noisy: noisy?,
            body: crate::tree::Body { locals: Vec::new(), stmts, span: head },
        })
    }

    /// The outer `None` is for a mistake, the inner for a clause left out.
    fn clause(
        &mut self,
        expr: Option<&'a syntax::Expr>,
        ty: &Type,
        what: &'static str,
    ) -> Option<Option<Expr>> {
        expr.map_or(Some(None), |expr| {
            self.at_site(Site::Pure(what), |c| c.typed(expr, ty, what)).map(Some)
        })
    }

    fn default_text(&self, rule: &syntax::Rule, parameters: &[Parameter]) -> Option<Vec<TextPart>> {
        if parameters.is_empty() {
            return Some(vec![TextPart::Literal(rule.name.text.clone())]);
        }
        let written = rule.parameters.as_ref()?;
        all(parameters.iter().zip(written).enumerate().map(|(position, (parameter, written))| {
            let ty = self.frame.locals[parameter.local].0.clone()?;
            let value = node(ExprKind::Read(Target::Local(parameter.local)), ty, written.name.span);
            Some(TextPart::Placeholder { value, letter: false, hidden_from: Some(position + 1) })
        }))
    }

    fn text_part(&mut self, part: &'a syntax::TextPart) -> Option<TextPart> {
        let expr = match part {
            syntax::TextPart::Literal(word) if word.text.contains(char::is_whitespace) => {
                let help = "spaces separate one move from the next; use `-` or `:` instead";
                return self.error(word.span, "move text can't have a space", help);
            }
            syntax::TextPart::Literal(word) => return Some(TextPart::Literal(word.text.clone())),
            syntax::TextPart::Placeholder(expr) => expr,
        };
        self.frame.parameters_read = None;
        let (value, letter) = match self.letter_call(expr) {
            Some(cell) => (self.typed(cell, &Type::Cell, "`c` of `letter`")?, true),
            None => (self.value(expr)?, false),
        };
        if !matches!(value.ty, Type::Int | Type::Cell | Type::Piece) {
            let help = self.bridge(&value, &Type::Cell).or_else(|| self.bridge(&value, &Type::Int));
            let help = help.unwrap_or(
                "write the cell that it leads to, or a number that stands for it".into(),
            );
            return self.mismatch(&value, "a number, a cell or a piece", "a placeholder", &help);
        }
        Some(TextPart::Placeholder { value, letter, hidden_from: self.frame.parameters_read })
    }

    fn named_rule(&mut self, name: &Word) -> Option<RuleId> {
        let text = name.text.as_str();
        if let Some(&id) = self.rule_ids.get(text) {
            return Some(id);
        }
        if self.file.doubtful.contains(text) || self.report.is_full() {
            return None;
        }
        let names = self.declared_rules.iter().map(|rule| rule.syntax.name.text.as_str());
        let help = match self.globals.get(text) {
            Some((Global::Def(_), _)) => {
                format!("`{text}` is a `def`; only a `move` or a `step` fits here")
            }
            _ if self.declared_rules.is_empty() => "declare it with `move` or `step`".into(),
            _ => did_you_mean(
                text,
                names.clone(),
                &format!("the rules are {}", listed(names, "and")),
            ),
        };
        self.error(name.span, format!("there is no move or step `{text}`"), help)
    }

    pub(super) fn can(&mut self, rule: &syntax::Expr, span: Span) -> Option<Expr> {
        let syntax::ExprKind::Name(name) = &rule.kind else {
            return self.error(
                rule.span,
                "`can` takes just the name of a rule",
                "write `can(place)`, without parameters",
            );
        };
        self.act(Act::ReadsState, span, None)?;
        let id = self.named_rule(name)?;
        if self.declared_rules[id].fixed > 0 {
            let message =
                format!("`can` has no values for the fixed parameters of `{}`", name.text);
            return self.error(name.span, message, "ask about a `move`; `continue with` already does nothing if the step has no legal choice");
        }
        self.calls.add_can(self.frame.caller, id, span);
        Some(node(ExprKind::Can(id), Type::Bool, span))
    }

    pub(super) fn continue_with(
        &mut self,
        name: &Word,
        values: &'a [syntax::Expr],
        span: Span,
    ) -> Option<StmtKind> {
        let values = all(values.iter().map(|value| self.value(value)));
        if self.frame.site != Site::Effect {
            let message = format!("`continue with` can't stand in {}", self.frame.site.name());
            return self.error(
                span,
                message,
                "write it in the block of a `move` or a `step` itself",
            );
        }
        let id = self.named_rule(name)?;
        self.continued.insert(id);
        self.calls.add(self.frame.caller, Node::Rule(id));
        let Declared { syntax, fixed, .. } = self.declared_rules[id];
        let (values, parameters) = (values?, syntax.parameters.as_ref()?);
        if !(fixed..=parameters.len()).contains(&values.len()) {
            let wanted = match values.len() < fixed {
                true => format!("at least {}", counted(fixed, "value")),
                false if parameters.is_empty() => counted(0, "value"),
                false => format!("at most {}", counted(parameters.len(), "value")),
            };
            let message = format!("`{}` takes {wanted}, but has {} here", name.text, values.len());
            return self.error(
                span,
                message,
                "the values fix the rule's first parameters, and the player chooses the rest",
            );
        }
        let mut converted = Vec::new();
        for (position, (value, parameter)) in values.into_iter().zip(parameters).enumerate() {
            let ty = self.declared_rules[id].types[position].clone()?;
            converted.push(self.coerce(
                value,
                &ty,
                &format!("`{}` of `{}`", parameter.name.text, name.text),
            )?);
        }
        Some(StmtKind::Continue(id, converted))
    }
}
