//! Recursion through `can`. That of `def`s alone is found as they are checked.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::Span;
use crate::tree::RuleId;

/// Something that calls and is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// An index into [`Checker::declared_defs`].
    Def(usize),
    /// What decides whether a move is legal: its choices, guard and effect.
    Rule(RuleId),
    AfterMove,
}

/// Who calls whom. A loop of `continue with` is fine; a loop with a `can` in it is recursion.
#[derive(Default)]
pub(super) struct Calls {
    callees: HashMap<Node, Vec<Node>>,
    callers: HashMap<Node, Vec<Node>>,
    cans: Vec<(Node, RuleId, Span)>,
}

impl Calls {
    pub fn add(&mut self, caller: Option<Node>, callee: Node) {
        if let Some(caller) = caller {
            self.callees.entry(caller).or_default().push(callee);
            self.callers.entry(callee).or_default().push(caller);
        }
    }

    pub fn add_can(&mut self, caller: Option<Node>, rule: RuleId, span: Span) {
        self.add(caller, Node::Rule(rule));
        self.cans.extend(caller.map(|caller| (caller, rule, span)));
    }

    /// Gives the same value to nodes that can reach one another (Kosaraju's algorithm).
    fn components(&self) -> HashMap<Node, Node> {
        let (mut seen, mut finished) = (HashSet::new(), Vec::new());
        let mut stack: Vec<_> = self.cans.iter().map(|&(caller, ..)| (caller, false)).collect();
        while let Some((node, done)) = stack.pop() {
            if done {
                finished.push(node);
            } else if seen.insert(node) {
                stack.push((node, true));
                stack.extend(
                    self.callees.get(&node).into_iter().flatten().map(|&next| (next, false)),
                );
            }
        }
        let mut components = HashMap::new();
        for &root in finished.iter().rev() {
            let mut stack = vec![root];
            while let Some(node) = stack.pop() {
                if seen.remove(&node) {
                    components.insert(node, root);
                    stack.extend(self.callers.get(&node).into_iter().flatten());
                }
            }
        }
        components
    }
}

impl Checker<'_> {
    pub(super) fn find_recursion(&mut self) {
        let calls = std::mem::take(&mut self.calls);
        let components = calls.components();
        let mut reported = HashSet::new();
        for &(caller, rule, span) in &calls.cans {
            let component = components[&caller];
            if component != components[&Node::Rule(rule)] || !reported.insert(component) {
                continue;
            }
            let name = &self.declared_rules[rule].syntax.name.text;
            let help = if components.get(&Node::AfterMove) == Some(&component) {
                "`can` runs `after move` too, so that can't use it; end the game in a `when` block, or test the cells directly"
            } else {
                "`can` runs the rule's choices, condition, effect and continuations; test the cells directly, with a `def` that both share"
            };
            self.complain(
                span,
                format!("recursion: to answer `can({name})`, the rules must ask it again"),
                help,
            );
        }
    }
}
