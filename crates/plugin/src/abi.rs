//! The C ABI. `include/plyground.h` is generated from this file, comments included.
//!
//! Later versions only append: fields to the end of a struct, and new numbers for questions and tags.

use std::ffi::{c_char, c_void};

/// The version of this ABI. A host loads plug-ins of its own version and of every earlier one.
pub const PLY_VERSION: u32 = 1;

/// The call failed, and has told `fail` why.
pub const PLY_FAULT: i32 = -1;
/// No: the game goes on, the action is illegal, or the question is not understood.
pub const PLY_NO: i32 = 0;
/// Yes, or done.
pub const PLY_YES: i32 = 1;

/// The player whom positive payoffs favour.
pub const PLY_FIRST: i32 = 0;
/// The other player.
pub const PLY_SECOND: i32 = 1;
/// The owner of a neutral piece.
pub const PLY_NOBODY: i32 = -1;

/// A cell is `row * PLY_ROW + column`, both counted from 0, so `a1` is 0.
pub const PLY_ROW: i64 = 32;

/// `actions` always has room for this many.
pub const PLY_LEAST_ROOM: usize = 256;

/// Question: what stays the same throughout a game. Answer with any of the tags from
/// `PLY_TITLE` to `PLY_SOURCE_LINE`.
pub const PLY_ASK_INFO: u32 = 1;
/// Question: the text of a legal `action` of `state`, without spaces. Answer with `PLY_TEXT`,
/// `PLY_INT` and `PLY_CELL`, which are joined. By default it is the action's number.
pub const PLY_ASK_ACTION_TEXT: u32 = 2;
/// Question: the rule behind a legal `action` of `state`. Answer with `PLY_RULE`, perhaps its
/// place, and then a `PLY_NAME` and a value for each parameter.
pub const PLY_ASK_DESCRIPTION: u32 = 3;
/// Question: what a player sees of `state`. Answer with a `PLY_PIECE` for each piece, a
/// `PLY_NAME` and a value for each variable, and `PLY_ENDED` if it applies.
pub const PLY_ASK_VIEW: u32 = 4;
/// Request: make `target`, which holds the start, the position between moves that `items` show.
/// They are `PLY_TURN` and then a view, whose pieces fit the board and the kinds. Variables that
/// are left out have their first values. Refuse an impossible position with `fail`.
pub const PLY_ASK_FROM_VIEW: u32 = 5;
/// Question: `payoff` in the units that players see, as the `PLY_TEXT` of a decimal number.
/// By default it is divided by `PLY_PAYOFF_SCALE`.
pub const PLY_ASK_PAYOFF_NUMBER: u32 = 6;
/// Question: `payoff` as players write it, as `PLY_TEXT`. By default it is the number.
pub const PLY_ASK_PAYOFF_TEXT: u32 = 7;
/// Question: the name that a drawing gives `state`, as `PLY_TEXT`.
pub const PLY_ASK_STATE_LABEL: u32 = 8;
/// Question: the name that a drawing gives `action` of `state`, as `PLY_TEXT`.
pub const PLY_ASK_ACTION_LABEL: u32 = 9;

/// `text` is the game's name.
pub const PLY_TITLE: u32 = 1;
/// `text` is the rules in words.
pub const PLY_ABOUT: u32 = 2;
/// `text` is the name of player `a`.
pub const PLY_PLAYER_NAME: u32 = 3;
/// The board has `a` columns and `b` rows, from 1 to 26, and `c` is a sum of `PLY_BOARD_` flags.
pub const PLY_BOARD: u32 = 4;
/// Cell `a` of the board, which comes first, is a hole.
pub const PLY_HOLE: u32 = 5;
/// The next kind of piece, counted from 0, is called `text`. `a` is its letter or 0, and `b` is 1
/// if nobody owns it.
pub const PLY_KIND_NAME: u32 = 6;
/// `text` is `chess`, `draughts`, `go`, `gomoku`, `hex` or `othello`: the formats that suit the game.
pub const PLY_NOTATION: u32 = 7;
/// Payoffs lie from `a` to `b`. Tight bounds let search stop sooner.
pub const PLY_PAYOFF_BOUNDS: u32 = 8;
/// Payoffs are counted in parts, `a` to the point: 2 for halves.
pub const PLY_PAYOFF_SCALE: u32 = 9;
/// `action_index` is always below `a`.
pub const PLY_ACTION_COUNT: u32 = 10;
/// Minimax and alpha-beta look `a` moves ahead when they are given no limit.
pub const PLY_DEPTH: u32 = 11;
/// `text` is the name of a rule.
pub const PLY_RULE: u32 = 12;
/// The last rule, or the fault that is about to be reported, is in the file `text`, at line `a`
/// and column `b`.
pub const PLY_PLACE: u32 = 13;
/// `text` is the line of the last place.
pub const PLY_SOURCE_LINE: u32 = 14;
/// `text` is the moves from the given state to the fault that is about to be reported.
pub const PLY_TRAIL: u32 = 15;
/// `text` is the name of a drawing hint, as after `look` in a rule file. Its values follow, then a
/// `PLY_TEXT` with its word if it has one, and then `PLY_END`. The board and the kinds come first.
pub const PLY_LOOK: u32 = 16;

/// Player `a` is to move.
pub const PLY_TURN: u32 = 32;
/// Cell `a` holds a piece of kind `b` that belongs to player `c`.
pub const PLY_PIECE: u32 = 33;
/// The last move ended the game, with the payoff `a`, in a way that the position doesn't show.
pub const PLY_ENDED: u32 = 34;
/// `text` is the name of a variable or a parameter. One value follows.
pub const PLY_NAME: u32 = 35;
/// Some `text`.
pub const PLY_TEXT: u32 = 36;

/// A value: the 32-bit number `a`.
pub const PLY_INT: u32 = 64;
/// A value: `a` is 0 for false or 1 for true.
pub const PLY_BOOL: u32 = 65;
/// A value: the cell `a`.
pub const PLY_CELL: u32 = 66;
/// A value: the direction of `a` columns and `b` rows.
pub const PLY_DIRECTION: u32 = 67;
/// A value: the kind of piece `a`.
pub const PLY_KIND: u32 = 68;
/// A value: the player `a`.
pub const PLY_PLAYER: u32 = 69;
/// A value: a set of cells. Each is a `PLY_CELL`, up to `PLY_END`.
pub const PLY_CELLS: u32 = 70;
/// A value: a list of values, up to `PLY_END`.
pub const PLY_LIST: u32 = 71;
/// A value: the first player's value, the second player's, and `PLY_END`.
pub const PLY_PER_PLAYER: u32 = 72;
/// A value: pairs of a `PLY_CELL` and its value, up to `PLY_END`.
pub const PLY_PER_CELL: u32 = 73;
/// Closes a value that holds others.
pub const PLY_END: u32 = 74;

/// The cells are hexagons: each also touches those at (+1, -1) and (-1, +1).
pub const PLY_BOARD_HEX: i64 = 1;
/// Row 1 is drawn at the top.
pub const PLY_BOARD_FLIPPED: i64 = 2;
/// Column letters skip `i`.
pub const PLY_BOARD_WITHOUT_I: i64 = 4;

/// What the one exported function, `plyground_plugin`, points to.
#[repr(C)]
pub struct PlyPlugin {
    /// `PLY_VERSION`.
    pub version: u32,
    /// `sizeof(PlyGame)`.
    pub game_size: u32,
    /// Gives the game, or `NULL` after `fail`. It may be called again, with other options.
    pub open: Option<unsafe extern "C" fn(host: *mut PlyHost) -> *const PlyGame>,
}

/// The rules of a game. Everything from `stuck` on may be `NULL`.
///
/// Any thread may call any function at any time, so none may change shared data. Payoffs are the
/// first player's. An action is any 64 bits, and has a meaning only in the state that gave it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlyGame {
    /// For the plug-in's own use.
    pub data: *mut c_void,
    /// The bytes in a state. Without `state_methods`, states are copied and compared as bytes, so
    /// equal positions must have equal bytes, padding included.
    pub state_size: usize,
    /// The alignment of a state, or 0 for 16.
    pub state_align: usize,
    /// The bytes of stack that one call may need, or 0 if that is under 32 KiB.
    /// `to_move`, `mid_move`, `action_index` and the state methods must stay under that.
    pub stack_size: usize,

    /// Writes the position before the first move over zeroed bytes.
    pub start: Option<unsafe extern "C" fn(game: *const PlyGame, state: *mut c_void)>,
    /// `PLY_FIRST` or `PLY_SECOND`. A player may move several times in a row.
    pub to_move: Option<unsafe extern "C" fn(game: *const PlyGame, state: *const c_void) -> i32>,
    /// `PLY_YES` with the payoff if the game is over. It may say `PLY_NO` where the player to
    /// move merely has no legal action: see `stuck`.
    pub outcome: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            state: *const c_void,
            payoff: *mut i64,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// Writes the candidate actions, each once, and gives their count or `PLY_FAULT`. They include
    /// every legal action. If they don't fit, it writes no more than `room` and gives any larger
    /// count, and is called again with more room.
    pub actions: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            state: *const c_void,
            out: *mut u64,
            room: usize,
            host: *mut PlyHost,
        ) -> i64,
    >,
    /// Writes the position after a candidate over `to`, which holds some other state, and gives
    /// `PLY_YES`; or gives `PLY_NO` if it is illegal. A step is legal only if it leads to a whole move.
    pub play: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            from: *const c_void,
            action: u64,
            to: *mut c_void,
            host: *mut PlyHost,
        ) -> i32,
    >,

    /// `PLY_YES` with the payoff when the player to move has no legal action. By default a draw.
    pub stuck: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            state: *const c_void,
            payoff: *mut i64,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// `PLY_YES` if the player has begun a move of several steps, and must go on with it.
    pub mid_move: Option<unsafe extern "C" fn(game: *const PlyGame, state: *const c_void) -> i32>,
    /// For rules on repeated positions: a hash of the state without its clocks. The host puts it
    /// in the history after each whole move.
    pub repetition_key:
        Option<unsafe extern "C" fn(game: *const PlyGame, state: *const c_void) -> u64>,
    /// For rules such as superko: an unrelated hash of the pieces alone, which goes in next.
    pub board_key: Option<unsafe extern "C" fn(game: *const PlyGame, state: *const c_void) -> u64>,
    /// Answers one of the `PLY_ASK_` questions through `put`, and gives `PLY_YES`. For any
    /// question that it doesn't know, it gives `PLY_NO`.
    pub query: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            query: *const PlyQuery,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// Frees what `open` made. No function of the game is called afterwards.
    pub close: Option<unsafe extern "C" fn(game: *const PlyGame)>,
    /// For states that are more than their bytes.
    pub state_methods: *const PlyStateMethods,

    /// Hint: `PLY_YES` with how good a position between moves is for the player to move.
    pub estimate: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            state: *const c_void,
            estimate: *mut i32,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// Hint: `PLY_YES` with a priority. Search tries candidates of higher priority first.
    pub priority: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            state: *const c_void,
            action: u64,
            priority: *mut i32,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// Hint: `PLY_YES` if search should follow this candidate past its depth, as with a capture.
    pub noisy: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            state: *const c_void,
            action: u64,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// Hint: a number below `PLY_ACTION_COUNT` that differs among the actions of one state.
    pub action_index: Option<unsafe extern "C" fn(game: *const PlyGame, action: u64) -> u64>,
    /// Hint: the worth of the mover's pieces less the opponent's, given that of the first `kinds`.
    pub material: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            state: *const c_void,
            worth: *const i32,
            kinds: usize,
        ) -> i32,
    >,
    /// Hint: the number of legal whole moves of a position between moves, or -1 if it isn't known.
    pub count_moves: Option<
        unsafe extern "C" fn(game: *const PlyGame, state: *const c_void, host: *mut PlyHost) -> i64,
    >,
    /// Hint: like `play`, for one legal action that it draws evenly with `seed` and writes to
    /// `action`. `PLY_NO` if there is none.
    pub play_random: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            from: *const c_void,
            seed: u64,
            action: *mut u64,
            to: *mut c_void,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// Hint: plays from 1 to 16,384 games to their end, each legal action equally likely, and adds
    /// them to a zeroed `tally`. With `PLY_NO`, the host plays them itself.
    pub playouts: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            from: *const c_void,
            games: u64,
            seed: u64,
            tally: *mut PlyTally,
            host: *mut PlyHost,
        ) -> i32,
    >,
    /// Hint: like `playouts`, and tells `list` each action of the last game that it began, with
    /// one that faults. If one seed gives both the same games, a fault in `playouts` gets its trail.
    pub listed_playouts: Option<
        unsafe extern "C" fn(
            game: *const PlyGame,
            from: *const c_void,
            games: u64,
            seed: u64,
            tally: *mut PlyTally,
            host: *mut PlyHost,
        ) -> i32,
    >,
}

/// How to handle states that own memory or have padding. All four are required. A state may
/// outlive its game, so these must work after `close`.
#[repr(C)]
pub struct PlyStateMethods {
    /// Writes a copy over bytes that hold no state.
    pub copy: Option<unsafe extern "C" fn(from: *const c_void, to: *mut c_void)>,
    /// Frees what a state owns.
    pub drop: Option<unsafe extern "C" fn(state: *mut c_void)>,
    /// `PLY_YES` if two states are the same position.
    pub equal: Option<unsafe extern "C" fn(a: *const c_void, b: *const c_void) -> i32>,
    /// Writes two independent 64-bit hashes of the whole position. Proofs rest on them.
    pub digest: Option<unsafe extern "C" fn(state: *const c_void, two: *mut u64)>,
}

/// The results of some games.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct PlyTally {
    /// Games with a positive payoff.
    pub first_wins: u64,
    /// Games with a negative payoff.
    pub second_wins: u64,
    /// Games with a payoff of zero.
    pub draws: u64,
    /// Games stopped after 10,000 moves.
    pub unfinished: u64,
    /// Whole moves in all the games.
    pub moves: u64,
    /// The sum of the payoffs.
    pub payoff: i64,
}

/// A question, with what it is about. Fields that it doesn't mention are zero.
#[repr(C)]
#[derive(Default)]
pub struct PlyQuery {
    /// One of the `PLY_ASK_` numbers.
    pub question: u32,
    /// A state.
    pub state: *const c_void,
    /// An action of that state.
    pub action: u64,
    /// A payoff.
    pub payoff: i64,
    /// A state to write over.
    pub target: *mut c_void,
    /// What the host has to tell.
    pub items: *const PlyItem,
    /// How many items there are.
    pub item_count: usize,
}

/// One part of an answer. Its tag says which of the other fields count.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PlyItem {
    /// What it is, such as `PLY_TITLE`.
    pub tag: u32,
    /// The first number.
    pub a: i64,
    /// The second number.
    pub b: i64,
    /// The third number.
    pub c: i64,
    /// UTF-8 that ends with a zero byte, of at most 1 MiB; or `NULL`.
    pub text: *const c_char,
}

/// The caller, for the length of one call.
#[repr(C)]
pub struct PlyHost {
    /// What it can do.
    pub services: *const PlyServices,
    /// How many loop turns the call may take before it should fail.
    pub step_budget: u64,
}

/// What a plug-in can ask of its host. The host copies any text at once.
#[repr(C)]
pub struct PlyServices {
    /// Says why the call is about to give `PLY_FAULT`. `put` may give a place and a trail first.
    pub fail: unsafe extern "C" fn(host: *mut PlyHost, message: *const c_char),
    /// Adds an item to the answer.
    pub put: unsafe extern "C" fn(host: *mut PlyHost, item: *const PlyItem),
    /// In `open`: the value that the user gave an option, or `NULL`. The host refuses the options
    /// that `open` never asks for.
    pub option: unsafe extern "C" fn(host: *mut PlyHost, name: *const c_char) -> *const c_char,
    /// How many positions so far had this key, the last one between moves included.
    pub occurrences: unsafe extern "C" fn(host: *mut PlyHost, key: u64) -> u64,
    /// `PLY_YES` if a board key differs from the current position's, and yet has occurred.
    pub returns_to: unsafe extern "C" fn(host: *mut PlyHost, board_key: u64) -> i32,
    /// The keys so far, oldest first, and their count. They last until `push` or `rewind`.
    pub history: unsafe extern "C" fn(host: *mut PlyHost, count: *mut usize) -> *const u64,
    /// In playouts: adds a key to the history, until the call ends.
    pub push: unsafe extern "C" fn(host: *mut PlyHost, key: u64),
    /// In playouts: forgets the keys that this call has pushed.
    pub rewind: unsafe extern "C" fn(host: *mut PlyHost),
    /// In `listed_playouts`: notes the next action, and its player.
    pub list: unsafe extern "C" fn(host: *mut PlyHost, player: i32, action: u64),
    /// Working space of at least this many words, with any contents. It lasts until the call ends
    /// or asks again. `NULL` past 2^27 words.
    pub scratch: unsafe extern "C" fn(host: *mut PlyHost, words: usize) -> *mut u64,
}
