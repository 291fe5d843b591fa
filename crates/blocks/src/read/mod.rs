//! From text to blocks.

mod declarations;
mod steps;
mod values;

use std::collections::HashSet;

use plyground_lang::format::{Comment, format, line_ends_before};
use plyground_lang::syntax::{File, Word};
use plyground_lang::{Source, Span, Survey, parse, survey, with_stack};
use serde::Serialize;

use crate::program::{Remark, Row, Spans};
use crate::write::{Bare, Ink};
use crate::{Error, Fill, Findings, Node, Program, words};

/// Text as blocks.
#[derive(Debug, Serialize)]
pub struct Read {
    pub program: Program,
    #[serde(flatten)]
    pub findings: Findings,
}

/// The blocks of a text that parses. [`write`](crate::write()) makes its standard layout of them.
pub fn read(text: &str) -> Result<Read, Error> {
    with_stack(|| {
        // Comments are taken from where the layout puts them, and places from the text as it is.
        let source = Source::new("", text);
        let tidy = Source::new("", &format(&source)?);
        let [file, tidy_file] = [&source, &tidy].map(|source| parse(source).0);
        let (mut reader, mut original) =
            (Reader::new(&tidy, &tidy_file), Reader::new(&source, &file));
        let mut program = reader.program(&tidy_file);
        if program.nodes.len() > crate::program::MOST_BLOCKS {
            return Err(Error::TooMany(program.nodes.len()));
        }
        let nodes = original.program(&file).nodes;
        let mut spans = original.spans.iter().zip(&nodes).filter(|(_, node)| !node.is_note());
        let span =
            |node: &Node| if node.is_note() { None } else { spans.next().map(|it| it.0.clone()) };
        let spans: Vec<_> = program.nodes.iter().map(span).map(Option::unwrap_or_default).collect();

        reader.place_remarks(&mut program)?;
        loosen_drafts(&mut program);
        Ok(Read { findings: Findings::new(&source, &original.survey, &spans), program })
    })
}

struct Reader<'a> {
    text: &'a str,
    ink: Ink,
    survey: Survey,
    /// The comments that are still to come.
    comments: &'a [Span],
    /// Those passed that aren't blocks.
    remarks: Vec<Comment<'a>>,
    /// The names that hide built-ins and cells: those of the file, and locals so far.
    globals: HashSet<&'a str>,
    locals: HashSet<&'a str>,
    procedures: HashSet<&'a str>,
    nodes: Vec<Node>,
    spans: Vec<Spans>,
}

fn word(word: &Word) -> Fill {
    Fill::Word(word.text.clone())
}

fn said(text: &str) -> Fill {
    Fill::Word(text.into())
}

fn row(way: usize, fills: impl Into<Vec<Fill>>) -> Row {
    Row { way, fills: fills.into() }
}

fn once(fills: impl Into<Vec<Fill>>) -> Vec<Row> {
    vec![row(0, fills)]
}

/// A row for each.
fn each(fills: impl IntoIterator<Item = Fill>) -> Vec<Row> {
    fills.into_iter().map(|fill| row(0, [fill])).collect()
}

/// A block without its place.
struct Made {
    form: String,
    parts: Vec<Vec<Row>>,
    names: Vec<Span>,
}

fn made(form: &str, parts: impl Into<Vec<Vec<Row>>>) -> Made {
    Made { form: form.into(), parts: parts.into(), names: Vec::new() }
}

impl Made {
    fn declaring<'w>(self, names: impl IntoIterator<Item = &'w Word>) -> Made {
        Made { names: names.into_iter().map(|name| name.span).collect(), ..self }
    }
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, file: &'a File) -> Self {
        Reader {
            text: source.text(),
            ink: Ink::of(source.text(), &file.comments),
            survey: survey(source, file, &[], None),
            comments: &file.comments,
            remarks: Vec::new(),
            globals: file
                .decls
                .iter()
                .flat_map(declarations::names)
                .map(|it| it.text.as_str())
                .collect(),
            locals: HashSet::new(),
            procedures: file.decls.iter().filter_map(declarations::procedure).collect(),
            nodes: Vec::new(),
            spans: Vec::new(),
        }
    }

    fn program(&mut self, file: &'a File) -> Program {
        let all = self.declarations(&file.decls, Span { start: 0, end: self.text.len() as u32 });
        let stacks: Vec<_> =
            all.chunk_by(|_, &next| !self.nodes[next].blank).map(Vec::from).collect();
        all.iter().for_each(|&id| self.nodes[id].blank = false);
        Program { nodes: std::mem::take(&mut self.nodes), stacks }
    }

    fn add(&mut self, Made { form, parts, names }: Made, whole: Span) -> usize {
        self.nodes.push(Node { form, parts, ..Node::default() });
        self.spans.push(Spans { whole, names });
        self.nodes.len() - 1
    }

    fn comment_before(&mut self, place: u32) -> Option<Comment<'a>> {
        self.comments.first().filter(|next| next.start < place)?;
        Some(Comment::at(self.text, *self.comments.split_off_first()?))
    }

    /// The items within a span. Comments on lines of their own among them become the form `note`.
    fn stack<T>(
        &mut self,
        items: &'a [T],
        within: Span,
        note: &str,
        span: impl Fn(&T) -> Span,
        read: impl Fn(&mut Self, &'a T) -> Made,
    ) -> Vec<usize> {
        let (mut stack, mut free_from) = (Vec::new(), within.start);
        for item in items.iter().map(Some).chain([None]) {
            let start = item.map_or(within.end, |item| span(item).start);
            while let Some(comment) = self.comment_before(start) {
                if comment.place < free_from || comment.line_ends == 0 {
                    self.remarks.push(comment);
                    continue;
                }
                let id = self
                    .add(made(note, [once([said(&words::note(comment.text))])]), Span::default());
                self.nodes[id].blank = comment.line_ends > 1;
                stack.push(id);
            }
            let Some(item) = item else { break };
            let block = with_stack(|| read(self, item));
            let id = self.add(block, span(item));
            self.nodes[id].blank = line_ends_before(self.text, start) > 1;
            stack.push(id);
            free_from = span(item).end;
        }
        stack
    }

    /// Gives each remaining comment to the outermost block that has something just before it, and
    /// forgets the brackets that would be written anyway.
    fn place_remarks(&self, program: &mut Program) -> Result<(), Error> {
        let bare = Bare::of(program)?;
        let ink = Ink::of_text(&bare.text);
        for comment in &self.remarks {
            let before = self.ink.before(comment.place);
            let passed = bare.anchors.partition_point(|it| ink.before(it.place) <= before);
            let anchor = &bare.anchors[passed.saturating_sub(1)];
            let (text, own_line) = (words::note(comment.text), comment.line_ends > 0);
            program.nodes[anchor.node].remarks.push(Remark { text, after: anchor.after, own_line });
        }
        for (node, &needed) in program.nodes.iter_mut().zip(&bare.bracketed) {
            node.brackets -= usize::from(needed && node.brackets == 1);
        }
        Ok(())
    }
}

/// Takes steps and values out of each draft that is a paragraph of its own.
fn loosen_drafts(Program { nodes, stacks }: &mut Program) {
    let inside = |stack: &[usize], form: &str| {
        let [only] = *stack else { return None };
        let node = Some(&nodes[only]).filter(|it| it.form == form && it.remarks.is_empty())?;
        match &node.parts[0][0].fills[0] {
            Fill::Stack(steps) => Some(steps.clone()),
            Fill::Value(value) => Some(vec![(*value)?]),
            Fill::Word(_) => None,
        }
    };
    for stack in stacks {
        if let Some(steps) = inside(stack, "draft_steps") {
            *stack = inside(&steps, "discard").unwrap_or(steps);
        }
    }
}
