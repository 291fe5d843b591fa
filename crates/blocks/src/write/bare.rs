//! The tokens of blocks, with a line for each statement, and the brackets that values need.

use plyground_lang::syntax::Op;
use plyground_lang::{MAX_NESTING, Span, with_stack};

use crate::form::{Binding, Part, Place};
use crate::program::{Row, Spans};
use crate::{Error, Fill, Form, Node, Program, Shape, Slot, table, words};

/// The most blocks inside one another. Operators nest without counting towards the language's limit.
const MAX_DEPTH: usize = 12 * MAX_NESTING;

type Done = Result<(), Error>;

/// A place in the text where a comment may be kept by a block.
pub(crate) struct Anchor {
    pub place: u32,
    pub node: usize,
    /// As in [`crate::program::Remark`].
    pub after: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Bare {
    pub text: String,
    /// The place and text of each comment that isn't in the text, and whether it has its own line.
    pub remarks: Vec<(u32, String, bool)>,
    /// For each node.
    pub spans: Vec<Spans>,
    /// For each node, whether it must have brackets.
    pub bracketed: Vec<bool>,
    /// In the order of the text; at one place, the outermost block is last.
    pub anchors: Vec<Anchor>,
}

/// What stands round a value.
#[derive(Clone, Copy, Default)]
struct Beside {
    /// The weakest operator that may be outermost in it.
    least: u8,
    /// The strength of the operator after it.
    followed: Option<u8>,
    starts_statement: bool,
}

struct Writer<'p> {
    nodes: &'p [Node],
    out: Bare,
    used: Vec<bool>,
    depth: usize,
}

/// The block being written.
struct Open<'p> {
    id: usize,
    node: &'p Node,
    /// How many of its tokens and slots are done.
    pieces: usize,
    /// The strength of the operator after it.
    followed: Option<u8>,
}

impl Bare {
    pub fn of(program: &Program) -> Result<Bare, Error> {
        let mut writer = Writer::new(program);
        program.stacks.iter().try_for_each(|stack| writer.paragraph(stack))?;
        Ok(writer.out)
    }

    pub fn of_value(program: &Program) -> Result<Bare, Error> {
        let mut writer = Writer::new(program);
        writer.value(program.nodes.len().checked_sub(1), Beside::default())?;
        Ok(writer.out)
    }
}

fn wrong<T>(node: &Node, cause: impl AsRef<str>) -> Result<T, Error> {
    Err(Error::Block(format!("in a block `{}`: {}", node.form.escape_debug(), cause.as_ref())))
}

impl<'p> Writer<'p> {
    fn new(program: &'p Program) -> Self {
        let count = program.nodes.len();
        let (spans, bracketed) = (vec![Spans::default(); count], vec![false; count]);
        let out = Bare { spans, bracketed, ..Bare::default() };
        Writer { nodes: &program.nodes, out, used: vec![false; count], depth: 0 }
    }

    fn here(&self) -> u32 {
        self.out.text.len() as u32
    }

    fn get(&self, id: usize) -> Result<(&'p Node, &'static Form), Error> {
        let node = self.nodes.get(id).ok_or(Error::Block(format!("there is no block {id}")))?;
        table::form(&node.form)
            .map_or_else(|| wrong(node, "there is none such"), |it| Ok((node, it)))
    }

    fn paragraph(&mut self, stack: &[usize]) -> Done {
        let Some(&first) = stack.first() else { return Ok(()) };
        let only_notes = stack.iter().all(|&id| self.nodes.get(id).is_some_and(Node::is_note));
        self.out.text += "\n";
        match self.get(first)?.1.shape {
            shape if shape == Shape::Declaration || only_notes => self.stack(stack, shape)?,
            shape => {
                self.out.text += "draft {";
                match stack {
                    &[value] if shape == Shape::Value => self.value(
                        Some(value),
                        Beside { starts_statement: true, ..Beside::default() },
                    )?,
                    _ => self.stack(stack, Shape::Step)?,
                }
                self.out.text += " }\n";
            }
        }
        Ok(())
    }

    /// Each block on a new line. The last line is ended.
    fn stack(&mut self, stack: &[usize], shape: Shape) -> Done {
        self.out.text += "\n";
        for &id in stack {
            let (node, _) = self.get(id)?;
            self.out.text += if node.blank { "\n" } else { "" };
            self.block(id, shape, Beside::default())?;
            self.out.text += if node.is_note() { "\n" } else { ";\n" };
        }
        Ok(())
    }

    fn value(&mut self, id: Option<usize>, beside: Beside) -> Done {
        match id {
            Some(id) => self.block(id, Shape::Value, beside),
            None => {
                self.out.text += " ?";
                Ok(())
            }
        }
    }

    fn block(&mut self, id: usize, shape: Shape, beside: Beside) -> Done {
        let (node, form) = self.get(id)?;
        if form.shape != shape || node.parts.len() != form.parts.len() {
            return wrong(node, "it doesn't fit where it is");
        }
        if std::mem::replace(&mut self.used[id], true) {
            return wrong(node, "it is in two places");
        }
        if self.depth == MAX_DEPTH || node.brackets > MAX_NESTING {
            return wrong(
                node,
                format!("it is nested deeper than the limit of {MAX_NESTING} levels"),
            );
        }
        self.out.bracketed[id] = needs_brackets(node, form, beside);
        let written = if shape == Shape::Value { node.brackets } else { 0 };
        let brackets = written.max(usize::from(self.out.bracketed[id]));
        let followed = beside.followed.filter(|_| brackets == 0);
        let (start, open) = (self.here(), &mut Open { id, node, pieces: 0, followed });

        self.depth += 1;
        (0..brackets).for_each(|_| self.token(open, "(", true));
        for (at, (part, rows)) in form.parts.iter().zip(&node.parts).enumerate() {
            let is_last = node.parts[at + 1..].iter().all(Vec::is_empty);
            with_stack(|| self.part(open, part, rows, is_last))?;
        }
        (0..brackets).for_each(|_| self.token(open, ")", true));
        self.depth -= 1;

        self.out.spans[id].whole = Span { start, end: self.here() };
        self.remarks(node, |after| after.is_none_or(|after| after > open.pieces));
        if !node.is_note() {
            self.out.anchors.push(Anchor { place: self.here(), node: id, after: None });
        }
        Ok(())
    }

    fn part(&mut self, open: &mut Open<'p>, part: &Part, rows: &[Row], is_last: bool) -> Done {
        if rows.len() < part.least || (rows.len() > 1 && !part.many) {
            return wrong(open.node, format!("a part can't have {} rows", rows.len()));
        }
        if rows.is_empty() && !part.always {
            return Ok(());
        }
        let [opener, between, closer] = part.marks;
        opener.split_whitespace().for_each(|token| self.token(open, token, true));
        for (at, row) in rows.iter().enumerate() {
            if at > 0 && !between.is_empty() {
                self.token(open, between, true);
            }
            self.row(open, part, row, is_last && at + 1 == rows.len())?;
        }
        closer.split_whitespace().for_each(|token| self.token(open, token, !part.quoted));
        Ok(())
    }

    fn row(&mut self, open: &mut Open<'p>, part: &Part, row: &Row, is_last: bool) -> Done {
        let Some(way) = part.ways.get(row.way).filter(|it| it.slots.len() == row.fills.len())
        else {
            return wrong(open.node, "a row has other slots than it should");
        };
        for token in way.text.split_whitespace() {
            let Some(number) = token.strip_prefix('%').and_then(|it| it.parse::<usize>().ok())
            else {
                self.token(open, token, !part.quoted);
                continue;
            };
            match (&way.slots[number - 1], &row.fills[number - 1]) {
                (&Slot::Value { place, .. }, &Fill::Value(value)) => {
                    self.value(value, beside(place, open.followed, is_last))?;
                    self.piece(open);
                }
                (&Slot::Stack { of }, Fill::Stack(stack)) => self.stack(stack, of)?,
                (slot, Fill::Word(word)) => {
                    let start = self.here();
                    for token in words::tokens(slot, word).or_else(|it| wrong(open.node, it))? {
                        self.token(open, &token, !part.quoted);
                    }
                    let end = self.here();
                    let names = &mut self.out.spans[open.id].names;
                    names.extend(
                        matches!(slot, Slot::Declare { .. }).then_some(Span { start, end }),
                    );
                }
                _ => return wrong(open.node, "a slot holds what doesn't belong in it"),
            }
        }
        Ok(())
    }

    fn token(&mut self, open: &mut Open<'p>, token: &str, spaced: bool) {
        self.out.text += if spaced { " " } else { "" };
        self.out.text += token;
        self.piece(open);
    }

    fn piece(&mut self, open: &mut Open<'p>) {
        open.pieces += 1;
        self.remarks(open.node, |after| after.map(|after| after.max(1)) == Some(open.pieces));
        if !open.node.is_note() {
            let after = Some(open.pieces);
            self.out.anchors.push(Anchor { place: self.here(), node: open.id, after });
        }
    }

    fn remarks(&mut self, node: &Node, due: impl Fn(Option<usize>) -> bool) {
        for remark in node.remarks.iter().filter(|remark| due(remark.after)) {
            self.out.remarks.push((self.here(), words::comment(&remark.text), remark.own_line));
        }
    }
}

/// `followed` is of the whole block that has the slot.
fn beside(place: Place, followed: Option<u8>, is_last: bool) -> Beside {
    match place {
        Place::Free => Beside::default(),
        Place::Alone => Beside { starts_statement: true, ..Beside::default() },
        Place::Operand { least, before } => {
            Beside { least, followed: if is_last { followed } else { before }, ..Beside::default() }
        }
    }
}

fn needs_brackets(node: &Node, form: &Form, beside: Beside) -> bool {
    match form.binding {
        Binding::Tight => false,
        Binding::Chain(strength) => {
            let in_union = beside.least == Op::Union.strength() + 1;
            strength < beside.least || (in_union && clashes_with_union(node, form))
        }
        Binding::Prefix(takes) => {
            beside.followed.is_some_and(|next| next >= takes)
                || (beside.starts_statement && takes == 0)
        }
    }
}

/// Whether a chain has `&` or `-`, which the language doesn't let meet `|`.
fn clashes_with_union(node: &Node, form: &Form) -> bool {
    let mut fills = node.parts.iter().flatten().flat_map(|row| &row.fills);
    matches!(form.name.as_str(), "intersection" | "difference")
        || fills.any(|fill| matches!(fill, Fill::Word(symbol) if symbol == Op::Subtract.symbol()))
}
