//! Within a playout, answers about lines and connections are kept up to date as pieces are
//! placed, instead of being worked out from the whole board.
//!
//! The playout is built twice. The first time only notes which questions the rules ask and how
//! they change the board; the second has a register for each answer worth keeping.

use plyground_core::Player;

use super::line_words::LineWords;
use super::pool::PoolPlan;
use super::{FIELDS, Front};
use crate::flow::{Inst, Value};
use crate::grid::Dir;
use crate::prune::needed;
use crate::sets::{Id, Node, Sort};

/// The most answers to keep; each costs something at every move.
const MOST_TRACKED: usize = 8;
/// This many answers cost more to keep than a flood of one group.
const MANY_QUESTIONS: usize = 3;

/// A player's pieces: all of them, or those in the set of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Subject {
    side: Player,
    kind: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    /// Which of the pieces are connected to a constant set, by directions that go both ways?
    Reach(Subject, Value, Id),
    /// Are that many of the pieces in a row, along any of these axes?
    Line(Subject, u32, Id),
}

impl Question {
    fn subject(self) -> Subject {
        let (Question::Reach(subject, ..) | Question::Line(subject, ..)) = self;
        subject
    }
}

/// A test of whether the group of one cell meets a set, and all that is connected to that set.
#[derive(Clone, Copy, Debug)]
struct Met {
    test: Value,
    group: Value,
    reach: Value,
    question: Question,
}

/// What building a playout has shown.
#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    questions: Vec<Question>,
    met: Vec<Met>,
    /// Whether a piece is ever put on one empty cell.
    places: bool,
    /// Whether the board ever changes in another way.
    rearranges: bool,
    pub pool: PoolPlan,
}

impl Survey {
    pub fn only_places(&self) -> bool {
        self.places && !self.rearranges
    }
}

#[derive(Clone)]
pub(super) struct Tracker {
    question: Question,
    /// The register of the answer.
    pub register: usize,
    lines: Option<LineWords>,
}

impl Front<'_> {
    /// The questions of a survey that are worth tracking.
    pub(super) fn worth_tracking(&self, survey: &Survey) -> Vec<Question> {
        // Line words are in memory, where nothing takes an illegal move back.
        let only_grows =
            survey.only_places() && !(0..self.layout.forms.len()).any(|f| self.fallible(f));
        let worth = |question: &Question| match question {
            Question::Reach(..) => survey.places,
            Question::Line(..) => only_grows && self.graph.grid.words > 1,
        };
        let needless = self.answered_by_groups(survey);
        let questions = survey.questions.iter().copied().filter(worth);
        questions.filter(|question| !needless.contains(question)).take(MOST_TRACKED).collect()
    }

    /// The questions about a group that is flooded anyway, if they are many.
    fn answered_by_groups(&self, survey: &Survey) -> Vec<Question> {
        let asked = |group| survey.met.iter().filter(move |met| met.group == group);
        let many: Vec<&Met> =
            survey.met.iter().filter(|met| asked(met.group).count() >= MANY_QUESTIONS).collect();
        if many.is_empty() {
            return Vec::new();
        }
        let is_test = |value| survey.met.iter().any(|met| met.test == value);
        let operands = |value| self.graph.node(value).operands().filter(move |_| !is_test(value));
        let needed = needed(&self.flow.function, operands);
        many.iter().filter(|met| needed.contains(&met.group)).map(|met| met.question).collect()
    }

    /// Gives each question a register, with its answer for the current state.
    pub(super) fn start_tracking(&mut self, questions: &[Question]) -> Option<()> {
        for &question in questions {
            let (answer, pieces) = (self.answer(question), self.pieces_of(question.subject()));
            self.flow.push(Inst::Compute(answer));
            let (sort, lines) = match question {
                Question::Reach(..) => (Sort::Set, None),
                Question::Line(_, _, axes) => (Sort::BOOL, Some(self.line_words(pieces, axes)?)),
            };
            let register = self.register(sort, answer);
            self.trackers.push(Tracker { question, register, lines });
        }
        Some(())
    }

    /// Sets what is kept in memory back to how it was at the start.
    pub(super) fn reset_trackers(&mut self) -> Option<()> {
        self.trackers
            .clone()
            .iter()
            .flat_map(|t| &t.lines)
            .try_for_each(|lines| self.reset_lines(lines))
    }

    fn pieces_of(&mut self, Subject { side, kind }: Subject) -> Value {
        let owned = self.env[FIELDS + side.index()];
        kind.map_or(owned, |kind| self.graph.and(owned, self.env[FIELDS + kind]))
    }

    fn subject_of(&mut self, set: Value) -> Option<Subject> {
        let kinds = [None].into_iter().chain((2..self.layout.planes).map(Some));
        let subjects = kinds.flat_map(|kind| Player::BOTH.map(|side| Subject { side, kind }));
        subjects
            .take(if self.layout.planes > 0 { 32 } else { 0 })
            .find(|&s| self.pieces_of(s) == set)
    }

    /// Whether a set is a player's pieces of one of several kinds.
    pub(super) fn is_one_kind(&mut self, set: Value) -> bool {
        matches!(self.graph.node(set), Node::And(..))
            && self.subject_of(set).is_some_and(|subject| subject.kind.is_some())
    }

    /// An answer, from the whole board.
    fn answer(&mut self, question: Question) -> Value {
        let pieces = self.pieces_of(question.subject());
        self.graph.make(match question {
            Question::Reach(_, anchor, dirs) => Node::Flood(anchor, pieces, dirs),
            Question::Line(_, n, axes) => Node::HasLine(pieces, n, axes),
        })
    }

    fn tracked(&mut self, question: Question) -> Option<Value> {
        let questions = &mut self.survey.as_mut()?.questions;
        if !questions.contains(&question) {
            questions.push(question);
        }
        let tracker = self.trackers.iter().find(|tracker| tracker.question == question)?;
        Some(self.env[tracker.register])
    }

    fn trackable(&mut self, anchor: Value, within: Value, dirs: Id) -> Option<Question> {
        let fits = self.graph.reversed(dirs) == dirs && self.graph.is_const(anchor);
        Some(Question::Reach(self.subject_of(within).filter(|_| fits)?, anchor, dirs))
    }

    fn reach(&mut self, anchor: Value, within: Value, dirs: Id) -> Option<Value> {
        let question = self.trackable(anchor, within, dirs)?;
        self.tracked(question)
    }

    /// The tracked answer that equals a value, or else the value.
    pub(super) fn by_tracking(&mut self, value: Value) -> Value {
        self.survey.is_some().then(|| self.try_tracking(value)).flatten().unwrap_or(value)
    }

    fn try_tracking(&mut self, value: Value) -> Option<Value> {
        match self.graph.node(value) {
            Node::HasLine(set, n, axes) => {
                let subject = self.subject_of(set)?;
                self.tracked(Question::Line(subject, n, axes))
            }
            Node::Flood(from, within, dirs) => match self.graph.node(from) {
                Node::And(same, anchor) if same == within => self.reach(anchor, within, dirs),
                _ => self.reach(from, within, dirs),
            },
            // A group meets a set if what is connected to that set meets the group's seeds.
            Node::Any(met) => {
                let Node::And(group, anchor) = self.graph.node(met) else { return None };
                let Node::Flood(from, within, dirs) = self.graph.node(group) else { return None };
                // Where the group is known to meet one set, it meets another only if they are connected.
                let known = self
                    .survey
                    .as_ref()?
                    .met
                    .iter()
                    .find(|met| met.group == group && self.assumed.contains(&met.test));
                if let Some(&Met { reach, .. }) = known {
                    let connected = self.graph.and(reach, anchor);
                    let connected = self.graph.any(connected);
                    return Some(self.graph.both(connected, value));
                }
                let tracked = self.reach(anchor, within, dirs);
                let reach =
                    tracked.unwrap_or_else(|| self.graph.make(Node::Flood(anchor, within, dirs)));
                let seeds = self.graph.and(reach, from);
                let test = if tracked.is_some() { self.graph.any(seeds) } else { value };
                if self.graph.only_cell(from).is_some()
                    && let Some(question) = self.trackable(anchor, within, dirs)
                {
                    self.survey.as_mut()?.met.push(Met { test, group, reach, question });
                }
                Some(test)
            }
            _ => None,
        }
    }

    /// Brings the answers up to date after a change of the pieces from `before`. `placed` is the
    /// cell, if the change was to put a piece on one empty cell.
    pub(super) fn track(&mut self, before: &[Value], placed: Option<Value>) {
        let changed = |at: usize| self.env[FIELDS + at] != before[at];
        let Some(survey) = self.survey.as_mut().filter(|_| (0..before.len()).any(changed)) else {
            return;
        };
        survey.places |= placed.is_some();
        survey.rearranges |= placed.is_none();
        for tracker in self.trackers.clone() {
            let subject = tracker.question.subject();
            let planes = [Some(subject.side.index()), subject.kind];
            if planes.into_iter().flatten().all(|at| self.env[FIELDS + at] == before[at]) {
                continue;
            }
            let (old, pieces) = (self.env[tracker.register], self.pieces_of(subject));
            self.env[tracker.register] = match (placed, tracker.question, &tracker.lines) {
                (Some(cell), Question::Reach(_, anchor, dirs), _) => {
                    self.reach_after(old, cell, pieces, anchor, dirs)
                }
                (Some(cell), Question::Line(_, n, _), Some(lines)) => {
                    let joins = self.graph.holds(pieces, cell);
                    let made = self.add_to_lines(lines, cell, joins, n);
                    self.graph.binary(crate::arith::Binary::Or, old, made)
                }
                _ => self.answer(tracker.question),
            };
            if placed.is_some() {
                // Once, here, rather than on each path that asks.
                self.flow.push(Inst::Compute(self.env[tracker.register]));
            }
        }
    }

    /// What is connected to the anchor once a cell may have joined the pieces. A flood is needed
    /// only where that cell brings others with it.
    fn reach_after(
        &mut self,
        old: Value,
        cell: Value,
        pieces: Value,
        anchor: Value,
        dirs: Id,
    ) -> Value {
        let graph = &mut self.graph;
        let (single, steps) = (graph.single(cell), graph.dirs(dirs));
        let near: Vec<Value> = steps.iter().map(|&dir: &Dir| graph.shift(single, dir)).collect();
        let near = graph.union(&near);
        let (touching, anchored) = (graph.and(near, old), graph.and(single, anchor));
        let links = graph.or(touching, anchored);
        let (linked, present) = (graph.any(links), graph.holds(pieces, cell));
        let linked = graph.both(present, linked);
        let loose = graph.minus(pieces, old);
        let brought = graph.and(near, loose);
        let brought = graph.select(linked, brought, graph.none);
        let (joined, more) = (graph.select(linked, single, graph.none), graph.any(brought));
        let (grown, group) = (graph.or(old, joined), graph.make(Node::Flood(brought, loose, dirs)));
        let group = graph.select(more, group, graph.none);
        graph.or(grown, group)
    }
}
