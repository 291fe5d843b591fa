//! Writes random, well-typed rule files.

/// Computes one of the arms, chosen by weight. An arm with a false condition is left out.
macro_rules! one_of {
    ($writer:expr, $($weight:literal $(if $condition:expr)? => $arm:expr,)+) => {{
        let weights = [$(if true $(&& $condition)? { $weight } else { 0usize }),+];
        let ticket = $writer.below(weights.iter().sum());
        let mut passed = weights.iter().scan(0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        $(if passed.next() > Some(ticket) { $arm } else)+ { unreachable!("some arm has a weight") }
    }};
}

mod board;
mod classics;
mod idioms;
mod numbers;
mod paths;
mod placing;
mod rules;
mod sets;
mod statements;
mod values;

use std::cell::RefCell;

use plyground_core::Rng;

use crate::shrink::{LINES, mark};
use board::{Board, Size};

/// Where a file may fault. Look-ahead visits candidates in no fixed order, so a file never has a
/// fault where it looks ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faults {
    Nowhere,
    /// In effects, `when` blocks, hints and text. No move is illegal, so no effect is tried ahead.
    InEffects,
    /// In choices and guards too. Nothing looks ahead.
    Anywhere,
}

pub struct File {
    /// The text, with the marks of [`crate::shrink`].
    pub marked: String,
    pub faults: Faults,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Type {
    Int,
    Bool,
    Cell,
    Cells,
    Dir,
    Piece,
    Player,
}

impl Type {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// No number that a variable holds, or that a `def` takes or gives, is larger either way.
const STORED: u64 = 10_000;

/// A local or a variable.
#[derive(Clone)]
struct Name {
    text: String,
    ty: Type,
    /// The largest size of a number.
    bound: u64,
    changes: bool,
}

/// What code may do at a place, and so what a `def` needs of its caller.
#[derive(Clone, Copy, Default)]
struct Rights {
    reads: bool,
    writes: bool,
    ends: bool,
    rejects: bool,
    asks: bool,
    faults: bool,
}

impl Rights {
    fn cover(self, needs: Rights) -> bool {
        let list = |r: Rights| [r.reads, r.writes, r.ends, r.rejects, r.asks, r.faults];
        list(self).into_iter().zip(list(needs)).all(|(has, needs)| has || !needs)
    }

    fn pure(self) -> Rights {
        Rights { writes: false, ends: false, rejects: false, ..self }
    }
}

/// The place being written.
#[derive(Clone, Default)]
struct Scope {
    rights: Rights,
    locals: Vec<Name>,
    /// About how often it runs in one call, which keeps the oracle's work within bounds.
    turns: usize,
    in_loop: bool,
    /// What `return` takes here.
    result: Option<Type>,
}

#[derive(Clone)]
struct Def {
    name: String,
    parameters: Vec<Type>,
    result: Option<Type>,
    needs: Rights,
    turns: usize,
}

#[derive(Default)]
struct Writer {
    rng: RefCell<Option<Rng>>,
    board: Option<Board>,
    /// Kinds that players own, and then the neutral ones.
    kinds: Vec<&'static str>,
    owned: usize,
    /// Rights that some place in this file has.
    allowed: Rights,
    looks_ahead: bool,
    variables: Vec<Name>,
    arrays: Vec<(String, Type)>,
    defs: Vec<Def>,
    /// The rules that `can` may name.
    askable: Vec<String>,
    scope: Scope,
    /// The most turns of any place since this was last cleared.
    most_turns: usize,
    names: usize,
    ballasts: usize,
    declarations: String,
    moves: Vec<String>,
    endings: Vec<String>,
}

/// The file of a seed. A third are of no particular kind; the rest aim at the fast paths.
pub fn file(seed: u64) -> File {
    let mut writer = Writer { rng: RefCell::new(Some(Rng::new(seed))), ..Writer::default() };
    let faults = one_of!(writer,
        15 => Faults::Nowhere,
        3 => Faults::InEffects,
        2 => Faults::Anywhere,
    );
    writer.looks_ahead = faults != Faults::Anywhere;
    writer.allowed = Rights {
        reads: true,
        writes: true,
        ends: true,
        rejects: faults == Faults::Nowhere && writer.one_in(2),
        asks: writer.looks_ahead,
        faults: faults != Faults::Nowhere,
    };
    writer.declarations += "players Red, Blue\n";
    match seed % 6 {
        0 | 3 => writer.free_game(),
        1 | 4 => writer.placing_game(),
        2 => writer.idiom_game(),
        _ => writer.paths_game(),
    }
    File { marked: writer.finish(), faults }
}

impl Writer {
    fn below(&self, n: usize) -> usize {
        self.rng.borrow_mut().as_mut().map_or(0, |rng| rng.below(n as u64) as usize)
    }

    fn one_in(&self, n: usize) -> bool {
        self.below(n) == 0
    }

    fn between(&self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }

    fn pick<T: Clone>(&self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }

    fn word(&self, among: &[&str]) -> String {
        self.pick(among).to_owned()
    }

    fn shuffled<T>(&self, mut all: Vec<T>) -> Vec<T> {
        (1..all.len()).for_each(|last| all.swap(last, self.below(last + 1)));
        all
    }

    /// Whether to leave an operation unguarded.
    fn dares(&self) -> bool {
        self.scope.rights.faults && self.one_in(4)
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
    }

    fn declare(&mut self, text: impl AsRef<str>) {
        self.declarations += &line(text);
    }

    fn bind(&mut self, text: &str, ty: Type, bound: u64) {
        self.scope.locals.push(Name { text: text.into(), ty, bound, changes: false });
    }

    /// Writes something whose changes to the scope end with it.
    fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let written = write(self);
        self.scope = outer;
        written
    }

    /// Writes a declaration's part, in a scope of its own.
    fn at<T>(&mut self, rights: Rights, write: impl FnOnce(&mut Self) -> T) -> T {
        self.nested(|this| {
            this.scope = Scope { rights, turns: 1, ..Scope::default() };
            write(this)
        })
    }

    fn purely<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.nested(|this| {
            this.scope.rights = this.scope.rights.pure();
            write(this)
        })
    }

    /// The rights of choices and guards.
    fn choosing(&self) -> Rights {
        Rights { faults: !self.looks_ahead, ..self.allowed.pure() }
    }

    fn affords(&self, turns: usize) -> bool {
        turns <= 1 || self.scope.turns * turns <= self.size().max(300)
    }

    fn repeats(&mut self, turns: usize) {
        self.scope.turns *= turns.max(1);
        self.most_turns = self.most_turns.max(self.scope.turns);
    }

    fn finish(mut self) -> String {
        let moves = std::mem::take(&mut self.moves);
        let endings = std::mem::take(&mut self.endings);
        let mut text = std::mem::take(&mut self.declarations);
        if self.ballasts > 0 {
            text += &line(format!("def grain = {}", ["0"; 18].join(" + ")));
            text +=
                &line(format!("def ballast = if false then {} else 0", ["grain"; 36].join(" + ")));
        }
        text + &moves.concat() + &self.shuffled(endings).concat()
    }
}

/// A statement or a declaration.
fn line(text: impl AsRef<str>) -> String {
    mark(LINES, format!("{}\n", text.as_ref()))
}

fn block(lines: impl AsRef<str>) -> String {
    format!("{{\n{}}}", lines.as_ref())
}
