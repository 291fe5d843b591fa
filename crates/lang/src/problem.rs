//! Mistakes and warnings as data, and the one place where they become text.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use plyground_core::Place;

use crate::source::printable;
use crate::{Source, Span};

/// How many errors, and how many warnings, are listed.
const MAX_LISTED: usize = 200;

/// Whether a problem stops the game from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// The rules run, but perhaps not as meant.
    Warning,
}

/// One mistake or warning. Its texts are single lines without control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Whether it stops the game from loading.
    pub severity: Severity,
    /// Where it is, unless it lies outside the file, like an option that the game lacks.
    pub place: Option<Place>,
    /// What is wrong.
    pub message: String,
    /// What to do about it. It may be empty.
    pub help: String,
    /// The bytes of the place's source line to underline.
    marked: Range<usize>,
}

impl Problem {
    fn new(severity: Severity, at: Option<(&Source, Span)>, message: &str, help: &str) -> Problem {
        let (place, marked) = at.map(|(source, span)| source.excerpt(span)).unzip();
        let (message, help) = (one_line(message), one_line(help));
        Problem { severity, place, message, help, marked: marked.unwrap_or_default() }
    }

    /// How many characters of its line it is about, from its place on.
    #[doc(hidden)]
    pub fn length(&self) -> usize {
        self.place.as_ref().map_or(0, |at| at.source_line[self.marked.clone()].chars().count())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        let mut origin = None;
        if let Some(place) = &self.place {
            // The renderer would count the column within the excerpt, which may be cut.
            let shown = place.source_line[..self.marked.start].chars().count() + 1;
            let at = |column| format!("{}:{}:{column}", place.file, place.line);
            origin = Some((at(shown), at(place.column)));
            group = group.element(
                Snippet::source(&place.source_line)
                    .path(&place.file)
                    .line_start(place.line)
                    .annotation(AnnotationKind::Primary.span(self.marked.clone())),
            );
        }
        if !self.help.is_empty() {
            group = group.element(Level::HELP.message(&self.help));
        }
        let text = renderer.render(&[group]);
        match origin {
            Some((shown, real)) => text.replacen(&shown, &real, 1),
            None => text,
        }
    }
}

/// A message may quote a name of any length, and whatever a user typed.
fn one_line(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(600)];
    printable(kept) + if kept.len() < text.len() { "..." } else { "" }
}

/// Problems in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// One error at a place.
    #[doc(hidden)]
    pub fn error(
        source: &Source,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Problems {
        let at = Some((source, span));
        Problems(vec![Problem::new(Severity::Error, at, &message.into(), &help.into())])
    }

    /// Each problem.
    pub fn iter(&self) -> std::slice::Iter<'_, Problem> {
        self.0.iter()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The problems for a terminal, each with its source line, and without a final line end.
    pub fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        self.iter().map(|problem| problem.render(&renderer)).collect::<Vec<_>>().join("\n\n")
    }
}

impl<'a> IntoIterator for &'a Problems {
    type Item = &'a Problem;
    type IntoIter = std::slice::Iter<'a, Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Problems {}

/// Gathers problems, each once, however often its text is looked at.
pub(crate) struct Report<'s> {
    source: &'s Source,
    problems: Vec<Problem>,
    seen: HashSet<(Option<Span>, String)>,
    errors: usize,
    warnings: usize,
    /// Whether it only notes that there are problems.
    trial: bool,
}

impl<'s> Report<'s> {
    pub fn new(source: &'s Source) -> Self {
        Report {
            source,
            problems: Vec::new(),
            seen: HashSet::new(),
            errors: 0,
            warnings: 0,
            trial: false,
        }
    }

    /// A report for finding out whether some text has errors. It lists none.
    pub fn trial(&self) -> Self {
        Report { trial: true, ..Report::new(self.source) }
    }

    pub fn is_trial(&self) -> bool {
        self.trial
    }

    pub fn error(&mut self, span: Span, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.add(Severity::Error, Some(span), message.as_ref(), help.as_ref());
    }

    pub fn warning(&mut self, span: Span, message: impl AsRef<str>, help: impl AsRef<str>) {
        self.add(Severity::Warning, Some(span), message.as_ref(), help.as_ref());
    }

    pub fn add(&mut self, severity: Severity, span: Option<Span>, message: &str, help: &str) {
        let count = match severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        if self.trial {
            *count = MAX_LISTED + 1;
        }
        if *count > MAX_LISTED || !self.seen.insert((span, one_line(message))) {
            return;
        }
        *count += 1;
        if *count <= MAX_LISTED {
            let at = span.map(|span| (self.source, span));
            self.problems.push(Problem::new(severity, at, message, help));
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors go unlisted, so that no work should go into their wording.
    pub fn is_full(&self) -> bool {
        self.errors > MAX_LISTED
    }

    /// Warnings are dropped if there are errors, which may be their only cause.
    pub fn finish(mut self) -> Problems {
        if self.has_errors() {
            self.problems.retain(|problem| problem.severity == Severity::Error);
        }
        self.problems.sort_by_key(|problem| problem.place.as_ref().map(|at| (at.line, at.column)));
        if self.is_full() {
            let message = format!("there are more mistakes than the {MAX_LISTED} listed");
            let help = "mend these, and check the file again";
            self.problems.push(Problem::new(Severity::Error, None, &message, help));
        }
        Problems(self.problems)
    }
}
