//! The checked tree: rules with options applied, names resolved and every conversion explicit.
//!
//! Whatever reads it may rely on its types being right, on there being no recursion except through
//! [`StmtKind::Continue`], and on each statement standing where it is allowed. Everything is
//! evaluated from left to right.

use plyground_core::{Cell, Info, Player, Value};

use crate::{Source, Span};

/// An index into [`Rules::vars`].
pub type VarId = usize;
/// An index into [`Rules::defs`].
pub type DefId = usize;
/// An index into [`Rules::rules`].
pub type RuleId = usize;
/// An index into the locals of the enclosing [`Def`], [`Rule`], [`When`] or [`Body`]. Each
/// parameter, `let`, `var` and loop variable has its own.
pub type LocalId = usize;

/// A whole game.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The text that spans point into.
    pub source: Source,
    /// The title, players, board, pieces and notation. Without a board, nothing is a cell or a set.
    pub info: Info,
    /// Counted payoff units in one shown unit; at least 1.
    pub payoff_scale: i32,
    /// Variables and clocks, in file order.
    pub vars: Vec<Var>,
    /// Formulas and procedures.
    pub defs: Vec<Def>,
    /// The `setup` blocks, in file order.
    pub setup: Vec<Setup>,
    /// Moves and steps, in file order.
    pub rules: Vec<Rule>,
    /// The `after move` blocks, in file order.
    pub after_move: Vec<Body>,
    /// The `when` blocks, in file order.
    pub whens: Vec<When>,
    /// Whether the file says `forbid repeated board`.
    pub forbid_repeated_board: bool,
    /// The estimate; it returns an `int` on every path.
    pub evaluate: Option<Body>,
}

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// 32 bits, signed.
    Int,
    /// True or false.
    Bool,
    /// One cell of the board; never a hole.
    Cell,
    /// A set of cells.
    Cells,
    /// Columns and rows, each an `int`. The same direction for both players.
    Dir,
    /// A kind of piece.
    Piece,
    /// A player.
    Player,
    /// That many members of one type; at least one.
    List(Box<Type>, usize),
    /// Two `int`s, both included.
    Range,
    /// What a procedure without a result gives.
    Nothing,
}

/// A variable or clock of the state.
#[derive(Clone, Debug)]
pub struct Var {
    /// Its name.
    pub name: String,
    /// `Int`, `Bool` or `Cells`.
    pub ty: Type,
    /// How many values it has.
    pub per: Per,
    /// Whether it is left out when positions are compared for repetition.
    pub clock: bool,
    /// The first value of each: an `Int`, a `Bool` or `Cells`.
    pub initial: Value,
}

/// How many values a variable has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Per {
    /// One.
    Game,
    /// One for each player.
    Player,
    /// One for each cell.
    Cell,
}

/// Statements with their own locals.
#[derive(Clone, Debug)]
pub struct Body {
    /// The type of each local.
    pub locals: Vec<Type>,
    /// The statements.
    pub stmts: Vec<Stmt>,
    /// The head of the declaration.
    pub span: Span,
}

/// A procedure, or a formula as a procedure that only returns it.
#[derive(Clone, Debug)]
pub struct Def {
    /// Its name.
    pub name: String,
    /// How many of the first locals are parameters.
    pub parameters: usize,
    /// Unless this is `Nothing`, no path reaches the end of the body.
    pub result: Type,
    /// What it does.
    pub body: Body,
}

/// A `setup` block.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Whether it runs again as the second player, before the next block.
    pub each_player: bool,
    /// What it does. It can't end the game, or use `illegal` or `again`.
    pub body: Body,
}

/// A `move` or a `step`.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its name.
    pub name: String,
    /// The number of `otherwise` lines above a `move`; `None` for a `step`.
    pub tier: Option<usize>,
    /// Its parameters. Those without choices come first.
    pub parameters: Vec<Parameter>,
    /// Tested once all parameters are chosen.
    pub guard: Option<Expr>,
    /// Its text, with the default spelt out where there is no `written`.
    pub text: Vec<TextPart>,
    /// An `int`.
    pub priority: Option<Expr>,
    /// A `bool`.
    pub noisy: Option<Expr>,
    /// The effect. Its locals also serve every expression above.
    pub body: Body,
}

/// A parameter of a rule.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// The local that holds it.
    pub local: LocalId,
    /// A set, list or range. Not consulted when `continue with` fixes the parameter. Equal members
    /// of a list are separate choices.
    pub choices: Option<Expr>,
}

/// A part of an action's text.
#[derive(Clone, Debug)]
pub enum TextPart {
    /// Text as it stands.
    Literal(String),
    /// A value, computed before the step.
    Placeholder {
        /// An `int`, `cell` or `piece`; in a default text, any parameter.
        value: Expr,
        /// Whether to write only the column letter of a cell.
        letter: bool,
        /// The fewest fixed parameters that leave it out: one more than the position of the last
        /// parameter that it uses. `None` if it uses none, and so is always written.
        hidden_from: Option<usize>,
    },
}

/// A `when` block.
#[derive(Clone, Debug)]
pub struct When {
    /// When it runs. An expression here uses the body's locals.
    pub trigger: Trigger,
    /// It may end the game, and can't change the state.
    pub body: Body,
}

/// What makes a `when` block run.
#[derive(Clone, Debug)]
pub enum Trigger {
    /// A `bool` holds.
    Holds(Expr),
    /// There is no legal move.
    Stuck,
    /// The position has occurred at least this often.
    Repeated(u32),
}

/// A statement.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// Where it is written.
    pub span: Span,
}

/// What a statement does.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Also `let` and `var`. The cell of a target is computed before the value. `x += e` arrives
    /// as `x = x + e`, with the cell of a target first put in a local.
    Assign(Target, Expr),
    /// A condition, and what to do if it holds and if not.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// A loop over a set, list or range, which is computed once.
    For(LocalId, Expr, Vec<Stmt>),
    /// A loop.
    While(Expr, Vec<Stmt>),
    /// Leaves the innermost loop.
    Break,
    /// Leaves the enclosing body. In an effect, the move goes on to `after move`.
    Return(Option<Expr>),
    /// Computes a value and drops it: a call of a procedure, `put`, `remove` or `carry`.
    Do(Expr),
    /// The move was never legal.
    Illegal,
    /// The mover has the next turn too. It holds until the whole move is complete.
    Again,
    /// Ends the game with an `int` payoff for `me`; also `win`, `lose` and `draw`. After a move
    /// that ends the game, the other player is to move, whatever `again` said.
    Finish(Expr),
    /// `continue with`: a rule and values for its first parameters. Only directly in an effect.
    Continue(RuleId, Vec<Expr>),
}

/// Something that can be read and assigned.
#[derive(Clone, Debug)]
pub enum Target {
    /// A local.
    Local(LocalId),
    /// A variable with one value.
    Var(VarId),
    /// `my.x`.
    My(VarId),
    /// `their.x`.
    Their(VarId),
    /// `x[c]`.
    At(VarId, Box<Expr>),
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Its type.
    pub ty: Type,
    /// Where it is written.
    pub span: Span,
}

/// What an expression computes.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A number, or an option.
    Int(i32),
    /// A truth value, or an option.
    Bool(bool),
    /// A cell of the board.
    Cell(Cell),
    /// A constant set, sorted.
    Cells(Vec<Cell>),
    /// A constant direction.
    Dir(i32, i32),
    /// An index into [`Info::kinds`].
    Piece(usize),
    /// A player by name.
    Player(Player),
    /// A list. `orthogonal`, `diagonal`, `compass` and `leaps` arrive as lists of constants.
    List(Vec<Expr>),
    /// A local or a variable.
    Read(Target),
    /// An operator or built-in. All its arguments are computed first.
    Prim(Prim, Vec<Expr>),
    /// A formula or procedure, as the same player.
    Call(DefId, Vec<Expr>),
    /// `if C then A else B`. `a and b` arrives as `if a then b else false`, and `or` likewise.
    If(Box<[Expr; 3]>),
    /// `opponent(E)`. E neither changes the state nor ends the move or the game.
    Opponent(Box<Expr>),
    /// `can(rule)`, for a rule whose parameters all have choices.
    Can(RuleId),
    /// Computes `body` for each member of a set, list or range, and joins the results.
    Fold {
        /// How the results are joined.
        fold: Fold,
        /// The local that holds the member.
        local: LocalId,
        /// The set, list or range; a set for [`Fold::Filter`].
        over: Box<Expr>,
        /// What to compute for each.
        body: Box<Expr>,
    },
}

/// How a comprehension joins its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// The cells for which a `bool` holds.
    Filter,
    /// The union of sets.
    Union,
    /// The sum of `int`s. Each partial sum may overflow.
    Sum,
    /// Whether some `bool` holds; stops at the first that does.
    Any,
    /// Whether every `bool` holds; stops at the first that doesn't.
    Every,
}

/// Operators and built-ins, with their argument types. `dirs` is always a list of directions,
/// even where the file gave one direction or left the default. Arithmetic faults on overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prim {
    /// `(int, int)` or `(dir, dir)`.
    Add,
    /// `(int, int)` or `(dir, dir)`.
    Subtract,
    /// `(int, int)` or `(int, dir)`.
    Multiply,
    /// `(int, int)`, rounding down.
    Divide,
    /// `(int, int)`, with the divisor's sign.
    Remainder,
    /// `(int)` or `(dir)`.
    Negate,
    /// `(int, int)`.
    Min,
    /// `(int, int)`.
    Max,
    /// `(int)`.
    Abs,
    /// Two values of one type.
    Equal,
    /// `(int, int)`.
    Less,
    /// `(int, int)`.
    LessOrEqual,
    /// `(int, int)`.
    Greater,
    /// `(int, int)`.
    GreaterOrEqual,
    /// `(bool)`. Also part of `!=`, `not in` and `none`.
    Not,
    /// `(cell, cells)`, `(int, range)` or `(T, list of T)`.
    In,
    /// `(int, int)`: a range.
    Range,
    /// Two lists with one type of member.
    Join,
    /// Any number of `cell`s: the set of them. With one, the conversion of `cell` to `cells`.
    SetOf,
    /// `(cells, cells)`.
    Union,
    /// `(cells, cells)`.
    Intersection,
    /// `(cells, cells)`.
    Difference,
    /// `()`.
    Me,
    /// `()`: north for the first player, south for the second. `backward` is its negation.
    Forward,
    /// `(int, int)`: `dir(dx, dy)`.
    Dir,
    /// `(int, int)`: `cell(column, row)`, counted from 1.
    Cell,
    /// `()`.
    All,
    /// `()`.
    Empty,
    /// `()`.
    Occupied,
    /// `()`.
    Mine,
    /// `()`.
    Theirs,
    /// `(piece)`: `my.pawn`. Empty for a neutral kind.
    MyPieces,
    /// `(piece)`: `their.pawn`. Empty for a neutral kind.
    TheirPieces,
    /// `(piece)`.
    Pieces,
    /// `(int)`.
    Row,
    /// `(int)`.
    Column,
    /// `(int)`.
    Rank,
    /// `(cell)` or `(cells)`. Either faults if any cell lands in a hole.
    Home,
    /// `(cell)`.
    RowOf,
    /// `(cell)`.
    ColumnOf,
    /// `()`.
    Dark,
    /// `()`.
    Light,
    /// `(cells, dirs)`. `around(S)` arrives as this, with the board's neighbours.
    Shift,
    /// `(cells, dirs, cells)`. With the zero direction, `S & T`.
    Run,
    /// `(cells, dirs)`: for each direction, `shift(S | run(S, d, empty), d)`.
    Slide,
    /// `(cells, cells, dirs)`: `S & T`, and what steps in those directions reach from it within T.
    Flood,
    /// `(cell, cell)`, without the holes.
    Between,
    /// `(cells, int, dirs)`. For `n <= 1` it is S. The zero direction makes no longer line.
    Lines,
    /// `(cells, int, dirs)`: whether [`Prim::Lines`] has any cell.
    HasLine,
    /// `(cells)`.
    Count,
    /// `(cells)`.
    Any,
    /// `(cells)`.
    First,
    /// `(cell)`.
    KindAt,
    /// `(piece, cells, player)`. The player is ignored for a neutral kind.
    Put,
    /// `(cells)`.
    Remove,
    /// `(cell, cell)`. Carrying a piece to its own cell changes nothing.
    Carry,
}
