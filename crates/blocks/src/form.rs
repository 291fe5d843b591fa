//! What a kind of block is: its phrase, its slots, and the text that it stands for.
//!
//! A block is a sequence of parts. A part has some rows, and each row takes one of the part's
//! ways. In a way's phrase and text, `%1` is its first slot.

use plyground_lang::tree::Type;
use serde::Serialize;

/// The type of a value, as far as slots tell types apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Int,
    Bool,
    Cell,
    Cells,
    Dir,
    Dirs,
    Piece,
    Player,
    /// A list of anything but directions.
    List,
    Range,
    /// Part of a move's text.
    Text,
    /// What a procedure without a result gives.
    Nothing,
}

impl Kind {
    pub(crate) fn of(ty: &Type) -> Kind {
        match ty {
            Type::Int => Kind::Int,
            Type::Bool => Kind::Bool,
            Type::Cell => Kind::Cell,
            Type::Cells => Kind::Cells,
            Type::Dir => Kind::Dir,
            Type::Piece => Kind::Piece,
            Type::Player => Kind::Player,
            Type::List(member, _) if **member == Type::Dir => Kind::Dirs,
            Type::List(..) => Kind::List,
            Type::Range => Kind::Range,
            Type::Nothing => Kind::Nothing,
        }
    }
}

/// A drawer of the toolbox, and a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Category {
    Game,
    Moves,
    Endings,
    Control,
    Questions,
    Cells,
    Directions,
    Lines,
    Numbers,
    Names,
    Looks,
    Hints,
    Notes,
}

/// Where a block fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Declaration,
    Step,
    Value,
}

/// A kind of block.
#[derive(Debug, Serialize)]
pub struct Form {
    pub name: String,
    pub category: Category,
    pub shape: Shape,
    /// `None` for a value whose type depends on what is in it.
    pub gives: Option<Kind>,
    pub tip: &'static str,
    pub parts: Vec<Part>,
    /// Whether the toolbox has it. The others show what a text says, most often by mistake.
    pub offered: bool,
    #[serde(skip)]
    pub(crate) binding: Binding,
}

/// How a value holds together beside operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Tight,
    /// Operators of this strength.
    Chain(u8),
    /// A prefix, which takes in any following operators of at least this strength.
    Prefix(u8),
}

#[derive(Debug, Default, Serialize)]
pub struct Part {
    /// The fewest rows.
    pub least: usize,
    /// Whether it can have more than one.
    pub many: bool,
    /// How many it has in the toolbox.
    pub usual: usize,
    /// The words before the first row, and before each of the others.
    pub lead: &'static str,
    pub joiner: &'static str,
    pub ways: Vec<Way>,
    /// The text before, between and after the rows, if there are any.
    #[serde(skip)]
    pub(crate) marks: [&'static str; 3],
    /// Whether the first and last marks are written even without rows.
    #[serde(skip)]
    pub(crate) always: bool,
    /// Whether it is inside quotes, where spaces would count.
    #[serde(skip)]
    pub(crate) quoted: bool,
}

#[derive(Debug, Serialize)]
pub struct Way {
    /// A line end in it starts a new line of the block.
    pub phrase: String,
    /// What a menu calls such a row. Empty if it isn't offered.
    pub label: &'static str,
    pub slots: Vec<Slot>,
    /// Its tokens, with spaces between.
    #[serde(skip)]
    pub(crate) text: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "slot", rename_all = "snake_case")]
pub enum Slot {
    Value {
        /// Empty if it takes any.
        takes: &'static [Kind],
        /// Rule text for what the toolbox puts in it, if anything.
        example: &'static str,
        /// Whether it sees the name that its own row declares.
        inner: bool,
        /// Whether only a variable fits.
        target: bool,
        #[serde(skip)]
        place: Place,
    },
    Stack {
        of: Shape,
    },
    /// Pairs of a phrase and its text. A file may have other words there.
    Menu {
        options: Vec<(String, String)>,
    },
    /// A new name. The examples, with spaces between, are for one row after another.
    Declare {
        role: Role,
        examples: &'static str,
    },
    /// A name that is declared elsewhere.
    Use {
        of: Usage,
    },
    Number,
    /// Text between quotes.
    Text {
        example: &'static str,
    },
    /// Text inside that of a move.
    Literal,
    Note,
    /// One cell by its name.
    Cell,
    /// Names of cells, with spaces between.
    Cells,
    /// Steps as `columns,rows`, with spaces between. With `facing`, rows count forward.
    Directions {
        facing: bool,
    },
    /// The braces of a draft that can't be read, and all between them.
    Raw,
}

/// What a slot demands of a value that has no brackets round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Free,
    /// At the start of a statement.
    Alone,
    /// It must bind at least this tightly. If a row follows, that starts with an operator of the
    /// strength `before`.
    Operand {
        least: u8,
        before: Option<u8>,
    },
}

/// What a declared name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Player,
    Piece,
    Option,
    Variable,
    Definition,
    Rule,
    /// Known in the rows after its own.
    Member,
    /// Known in the steps after its own.
    Local,
}

/// Which names a slot offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    /// Any that is a value by itself.
    Value,
    /// What can follow `my.`.
    Owned,
    PerCell,
    Variable,
    /// A definition with parameters.
    Call,
    Procedure,
    Rule,
}

impl Form {
    fn new(name: &str, category: Category, shape: Shape, tip: &'static str) -> Form {
        let (name, parts) = (name.into(), Vec::new());
        Form {
            name,
            category,
            shape,
            gives: None,
            tip,
            parts,
            offered: true,
            binding: Binding::Tight,
        }
    }

    pub(crate) fn declaration(name: &str, category: Category, tip: &'static str) -> Form {
        Form::new(name, category, Shape::Declaration, tip)
    }

    pub(crate) fn step(name: &str, category: Category, tip: &'static str) -> Form {
        Form::new(name, category, Shape::Step, tip)
    }

    pub(crate) fn value(
        name: &str,
        category: Category,
        gives: impl Into<Option<Kind>>,
        tip: &'static str,
    ) -> Form {
        Form { gives: gives.into(), ..Form::new(name, category, Shape::Value, tip) }
    }

    pub(crate) fn hidden(self) -> Form {
        Form { offered: false, ..self }
    }

    pub(crate) fn binds(self, binding: Binding) -> Form {
        Form { binding, ..self }
    }

    pub(crate) fn part(mut self, part: Part) -> Form {
        self.parts.push(part);
        self
    }

    pub(crate) fn once(self, phrase: &str, text: &str, slots: impl Into<Vec<Slot>>) -> Form {
        self.part(Part::one_of([way("", phrase, text, slots)]))
    }

    pub(crate) fn maybe(self, way: Way) -> Form {
        self.part(Part { ways: vec![way], ..Part::default() })
    }

    /// The statements in braces that end many blocks.
    pub(crate) fn body(self) -> Form {
        self.once("%1", "{ %1 }", [STEPS])
    }
}

impl Part {
    pub(crate) fn one_of(ways: impl Into<Vec<Way>>) -> Part {
        Part { least: 1, usual: 1, ways: ways.into(), ..Part::default() }
    }

    pub(crate) fn many(least: usize, usual: usize, ways: impl Into<Vec<Way>>) -> Part {
        Part { least, usual, many: true, ways: ways.into(), ..Part::default() }
    }

    pub(crate) fn read(self, lead: &'static str, joiner: &'static str) -> Part {
        Part { lead, joiner, ..self }
    }

    pub(crate) fn marked(self, marks: [&'static str; 3]) -> Part {
        Part { marks, ..self }
    }

    pub(crate) fn always(self) -> Part {
        Part { always: true, ..self }
    }
}

pub(crate) fn way(
    label: &'static str,
    phrase: &str,
    text: &str,
    slots: impl Into<Vec<Slot>>,
) -> Way {
    Way { phrase: phrase.into(), label, slots: slots.into(), text: text.into() }
}

pub(crate) const ROUND: [&str; 3] = ["(", ",", ")"];
pub(crate) const STEPS: Slot = Slot::Stack { of: Shape::Step };

pub(crate) const ANY: &[Kind] = &[];
pub(crate) const INT: &[Kind] = &[Kind::Int];
pub(crate) const BOOL: &[Kind] = &[Kind::Bool];
pub(crate) const CELLS: &[Kind] = &[Kind::Cells, Kind::Cell];
pub(crate) const DIRS: &[Kind] = &[Kind::Dirs, Kind::Dir];
/// What a loop can go through.
pub(crate) const MEMBERS: &[Kind] = &[Kind::Cells, Kind::Cell, Kind::Dirs, Kind::List, Kind::Range];

pub(crate) fn value(takes: &'static [Kind], example: &'static str) -> Slot {
    Slot::Value { takes, example, inner: false, target: false, place: Place::Free }
}

pub(crate) fn declare(role: Role, examples: &'static str) -> Slot {
    Slot::Declare { role, examples }
}

pub(crate) fn menu<'a>(options: impl IntoIterator<Item = (&'a str, &'a str)>) -> Slot {
    let options = options.into_iter().map(|(phrase, text)| (phrase.into(), text.into()));
    Slot::Menu { options: options.collect() }
}

/// A menu whose phrases are the words themselves.
pub(crate) fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Slot {
    menu(words.into_iter().map(|word| (word, word)))
}

impl Slot {
    pub(crate) fn at(mut self, demands: Place) -> Slot {
        if let Slot::Value { place, .. } = &mut self {
            *place = demands;
        }
        self
    }

    pub(crate) fn inner(mut self) -> Slot {
        if let Slot::Value { inner, .. } = &mut self {
            *inner = true;
        }
        self
    }
}
