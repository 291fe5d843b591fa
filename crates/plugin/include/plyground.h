/* The plug-in ABI of Plyground. MIT OR Apache-2.0.
 * Generated from abi.rs: `PLYGROUND_WRITE_HEADER=1 cargo test -p plyground-plugin header`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct PlyHost;

// The version of this ABI. A host loads plug-ins of its own version and of every earlier one.
#define PLY_VERSION 1

// The call failed, and has told `fail` why.
#define PLY_FAULT -1

// No: the game goes on, the action is illegal, or the question is not understood.
#define PLY_NO 0

// Yes, or done.
#define PLY_YES 1

// The player whom positive payoffs favour.
#define PLY_FIRST 0

// The other player.
#define PLY_SECOND 1

// The owner of a neutral piece.
#define PLY_NOBODY -1

// A cell is `row * PLY_ROW + column`, both counted from 0, so `a1` is 0.
#define PLY_ROW 32

// `actions` always has room for this many.
#define PLY_LEAST_ROOM 256

// Question: what stays the same throughout a game. Answer with any of the tags from
// `PLY_TITLE` to `PLY_SOURCE_LINE`.
#define PLY_ASK_INFO 1

// Question: the text of a legal `action` of `state`, without spaces. Answer with `PLY_TEXT`,
// `PLY_INT` and `PLY_CELL`, which are joined. By default it is the action's number.
#define PLY_ASK_ACTION_TEXT 2

// Question: the rule behind a legal `action` of `state`. Answer with `PLY_RULE`, perhaps its
// place, and then a `PLY_NAME` and a value for each parameter.
#define PLY_ASK_DESCRIPTION 3

// Question: what a player sees of `state`. Answer with a `PLY_PIECE` for each piece, a
// `PLY_NAME` and a value for each variable, and `PLY_ENDED` if it applies.
#define PLY_ASK_VIEW 4

// Request: make `target`, which holds the start, the position between moves that `items` show.
// They are `PLY_TURN` and then a view, whose pieces fit the board and the kinds. Variables that
// are left out have their first values. Refuse an impossible position with `fail`.
#define PLY_ASK_FROM_VIEW 5

// Question: `payoff` in the units that players see, as the `PLY_TEXT` of a decimal number.
// By default it is divided by `PLY_PAYOFF_SCALE`.
#define PLY_ASK_PAYOFF_NUMBER 6

// Question: `payoff` as players write it, as `PLY_TEXT`. By default it is the number.
#define PLY_ASK_PAYOFF_TEXT 7

// Question: the name that a drawing gives `state`, as `PLY_TEXT`.
#define PLY_ASK_STATE_LABEL 8

// Question: the name that a drawing gives `action` of `state`, as `PLY_TEXT`.
#define PLY_ASK_ACTION_LABEL 9

// `text` is the game's name.
#define PLY_TITLE 1

// `text` is the rules in words.
#define PLY_ABOUT 2

// `text` is the name of player `a`.
#define PLY_PLAYER_NAME 3

// The board has `a` columns and `b` rows, from 1 to 26, and `c` is a sum of `PLY_BOARD_` flags.
#define PLY_BOARD 4

// Cell `a` of the board, which comes first, is a hole.
#define PLY_HOLE 5

// The next kind of piece, counted from 0, is called `text`. `a` is its letter or 0, and `b` is 1
// if nobody owns it.
#define PLY_KIND_NAME 6

// `text` is `chess`, `draughts`, `go`, `gomoku`, `hex` or `othello`: the formats that suit the game.
#define PLY_NOTATION 7

// Payoffs lie from `a` to `b`. Tight bounds let search stop sooner.
#define PLY_PAYOFF_BOUNDS 8

// Payoffs are counted in parts, `a` to the point: 2 for halves.
#define PLY_PAYOFF_SCALE 9

// `action_index` is always below `a`.
#define PLY_ACTION_COUNT 10

// Minimax and alpha-beta look `a` moves ahead when they are given no limit.
#define PLY_DEPTH 11

// `text` is the name of a rule.
#define PLY_RULE 12

// The last rule, or the fault that is about to be reported, is in the file `text`, at line `a`
// and column `b`.
#define PLY_PLACE 13

// `text` is the line of the last place.
#define PLY_SOURCE_LINE 14

// `text` is the moves from the given state to the fault that is about to be reported.
#define PLY_TRAIL 15

// `text` is the name of a drawing hint, as after `look` in a rule file. Its values follow, then a
// `PLY_TEXT` with its word if it has one, and then `PLY_END`. The board and the kinds come first.
#define PLY_LOOK 16

// Player `a` is to move.
#define PLY_TURN 32

// Cell `a` holds a piece of kind `b` that belongs to player `c`.
#define PLY_PIECE 33

// The last move ended the game, with the payoff `a`, in a way that the position doesn't show.
#define PLY_ENDED 34

// `text` is the name of a variable or a parameter. One value follows.
#define PLY_NAME 35

// Some `text`.
#define PLY_TEXT 36

// A value: the 32-bit number `a`.
#define PLY_INT 64

// A value: `a` is 0 for false or 1 for true.
#define PLY_BOOL 65

// A value: the cell `a`.
#define PLY_CELL 66

// A value: the direction of `a` columns and `b` rows.
#define PLY_DIRECTION 67

// A value: the kind of piece `a`.
#define PLY_KIND 68

// A value: the player `a`.
#define PLY_PLAYER 69

// A value: a set of cells. Each is a `PLY_CELL`, up to `PLY_END`.
#define PLY_CELLS 70

// A value: a list of values, up to `PLY_END`.
#define PLY_LIST 71

// A value: the first player's value, the second player's, and `PLY_END`.
#define PLY_PER_PLAYER 72

// A value: pairs of a `PLY_CELL` and its value, up to `PLY_END`.
#define PLY_PER_CELL 73

// Closes a value that holds others.
#define PLY_END 74

// The cells are hexagons: each also touches those at (+1, -1) and (-1, +1).
#define PLY_BOARD_HEX 1

// Row 1 is drawn at the top.
#define PLY_BOARD_FLIPPED 2

// Column letters skip `i`.
#define PLY_BOARD_WITHOUT_I 4

// One part of an answer. Its tag says which of the other fields count.
typedef struct PlyItem {
    // What it is, such as `PLY_TITLE`.
    uint32_t tag;
    // The first number.
    int64_t a;
    // The second number.
    int64_t b;
    // The third number.
    int64_t c;
    // UTF-8 that ends with a zero byte, of at most 1 MiB; or `NULL`.
    const char *text;
} PlyItem;

// What a plug-in can ask of its host. The host copies any text at once.
typedef struct PlyServices {
    // Says why the call is about to give `PLY_FAULT`. `put` may give a place and a trail first.
    void (*fail)(struct PlyHost *host, const char *message);
    // Adds an item to the answer.
    void (*put)(struct PlyHost *host, const struct PlyItem *item);
    // In `open`: the value that the user gave an option, or `NULL`. The host refuses the options
    // that `open` never asks for.
    const char *(*option)(struct PlyHost *host, const char *name);
    // How many positions so far had this key, the last one between moves included.
    uint64_t (*occurrences)(struct PlyHost *host, uint64_t key);
    // `PLY_YES` if a board key differs from the current position's, and yet has occurred.
    int32_t (*returns_to)(struct PlyHost *host, uint64_t board_key);
    // The keys so far, oldest first, and their count. They last until `push` or `rewind`.
    const uint64_t *(*history)(struct PlyHost *host, size_t *count);
    // In playouts: adds a key to the history, until the call ends.
    void (*push)(struct PlyHost *host, uint64_t key);
    // In playouts: forgets the keys that this call has pushed.
    void (*rewind)(struct PlyHost *host);
    // In `listed_playouts`: notes the next action, and its player.
    void (*list)(struct PlyHost *host, int32_t player, uint64_t action);
    // Working space of at least this many words, with any contents. It lasts until the call ends
    // or asks again. `NULL` past 2^27 words.
    uint64_t *(*scratch)(struct PlyHost *host, size_t words);
} PlyServices;

// The caller, for the length of one call.
typedef struct PlyHost {
    // What it can do.
    const struct PlyServices *services;
    // How many loop turns the call may take before it should fail.
    uint64_t step_budget;
} PlyHost;

// A question, with what it is about. Fields that it doesn't mention are zero.
typedef struct PlyQuery {
    // One of the `PLY_ASK_` numbers.
    uint32_t question;
    // A state.
    const void *state;
    // An action of that state.
    uint64_t action;
    // A payoff.
    int64_t payoff;
    // A state to write over.
    void *target;
    // What the host has to tell.
    const struct PlyItem *items;
    // How many items there are.
    size_t item_count;
} PlyQuery;

// How to handle states that own memory or have padding. All four are required. A state may
// outlive its game, so these must work after `close`.
typedef struct PlyStateMethods {
    // Writes a copy over bytes that hold no state.
    void (*copy)(const void *from, void *to);
    // Frees what a state owns.
    void (*drop)(void *state);
    // `PLY_YES` if two states are the same position.
    int32_t (*equal)(const void *a, const void *b);
    // Writes two independent 64-bit hashes of the whole position. Proofs rest on them.
    void (*digest)(const void *state, uint64_t *two);
} PlyStateMethods;

// The results of some games.
typedef struct PlyTally {
    // Games with a positive payoff.
    uint64_t first_wins;
    // Games with a negative payoff.
    uint64_t second_wins;
    // Games with a payoff of zero.
    uint64_t draws;
    // Games stopped after 10,000 moves.
    uint64_t unfinished;
    // Whole moves in all the games.
    uint64_t moves;
    // The sum of the payoffs.
    int64_t payoff;
} PlyTally;

// The rules of a game. Everything from `stuck` on may be `NULL`.
//
// Any thread may call any function at any time, so none may change shared data. Payoffs are the
// first player's. An action is any 64 bits, and has a meaning only in the state that gave it.
typedef struct PlyGame {
    // For the plug-in's own use.
    void *data;
    // The bytes in a state. Without `state_methods`, states are copied and compared as bytes, so
    // equal positions must have equal bytes, padding included.
    size_t state_size;
    // The alignment of a state, or 0 for 16.
    size_t state_align;
    // The bytes of stack that one call may need, or 0 if that is under 32 KiB.
    // `to_move`, `mid_move`, `action_index` and the state methods must stay under that.
    size_t stack_size;
    // Writes the position before the first move over zeroed bytes.
    void (*start)(const struct PlyGame *game, void *state);
    // `PLY_FIRST` or `PLY_SECOND`. A player may move several times in a row.
    int32_t (*to_move)(const struct PlyGame *game, const void *state);
    // `PLY_YES` with the payoff if the game is over. It may say `PLY_NO` where the player to
    // move merely has no legal action: see `stuck`.
    int32_t (*outcome)(const struct PlyGame *game,
                       const void *state,
                       int64_t *payoff,
                       struct PlyHost *host);
    // Writes the candidate actions, each once, and gives their count or `PLY_FAULT`. They include
    // every legal action. If they don't fit, it writes no more than `room` and gives any larger
    // count, and is called again with more room.
    int64_t (*actions)(const struct PlyGame *game,
                       const void *state,
                       uint64_t *out,
                       size_t room,
                       struct PlyHost *host);
    // Writes the position after a candidate over `to`, which holds some other state, and gives
    // `PLY_YES`; or gives `PLY_NO` if it is illegal. A step is legal only if it leads to a whole move.
    int32_t (*play)(const struct PlyGame *game,
                    const void *from,
                    uint64_t action,
                    void *to,
                    struct PlyHost *host);
    // `PLY_YES` with the payoff when the player to move has no legal action. By default a draw.
    int32_t (*stuck)(const struct PlyGame *game,
                     const void *state,
                     int64_t *payoff,
                     struct PlyHost *host);
    // `PLY_YES` if the player has begun a move of several steps, and must go on with it.
    int32_t (*mid_move)(const struct PlyGame *game, const void *state);
    // For rules on repeated positions: a hash of the state without its clocks. The host puts it
    // in the history after each whole move.
    uint64_t (*repetition_key)(const struct PlyGame *game, const void *state);
    // For rules such as superko: an unrelated hash of the pieces alone, which goes in next.
    uint64_t (*board_key)(const struct PlyGame *game, const void *state);
    // Answers one of the `PLY_ASK_` questions through `put`, and gives `PLY_YES`. For any
    // question that it doesn't know, it gives `PLY_NO`.
    int32_t (*query)(const struct PlyGame *game, const struct PlyQuery *query, struct PlyHost *host);
    // Frees what `open` made. No function of the game is called afterwards.
    void (*close)(const struct PlyGame *game);
    // For states that are more than their bytes.
    const struct PlyStateMethods *state_methods;
    // Hint: `PLY_YES` with how good a position between moves is for the player to move.
    int32_t (*estimate)(const struct PlyGame *game,
                        const void *state,
                        int32_t *estimate,
                        struct PlyHost *host);
    // Hint: `PLY_YES` with a priority. Search tries candidates of higher priority first.
    int32_t (*priority)(const struct PlyGame *game,
                        const void *state,
                        uint64_t action,
                        int32_t *priority,
                        struct PlyHost *host);
    // Hint: `PLY_YES` if search should follow this candidate past its depth, as with a capture.
    int32_t (*noisy)(const struct PlyGame *game,
                     const void *state,
                     uint64_t action,
                     struct PlyHost *host);
    // Hint: a number below `PLY_ACTION_COUNT` that differs among the actions of one state.
    uint64_t (*action_index)(const struct PlyGame *game, uint64_t action);
    // Hint: the worth of the mover's pieces less the opponent's, given that of the first `kinds`.
    int32_t (*material)(const struct PlyGame *game,
                        const void *state,
                        const int32_t *worth,
                        size_t kinds);
    // Hint: the number of legal whole moves of a position between moves, or -1 if it isn't known.
    int64_t (*count_moves)(const struct PlyGame *game, const void *state, struct PlyHost *host);
    // Hint: like `play`, for one legal action that it draws evenly with `seed` and writes to
    // `action`. `PLY_NO` if there is none.
    int32_t (*play_random)(const struct PlyGame *game,
                           const void *from,
                           uint64_t seed,
                           uint64_t *action,
                           void *to,
                           struct PlyHost *host);
    // Hint: plays from 1 to 16,384 games to their end, each legal action equally likely, and adds
    // them to a zeroed `tally`. With `PLY_NO`, the host plays them itself.
    int32_t (*playouts)(const struct PlyGame *game,
                        const void *from,
                        uint64_t games,
                        uint64_t seed,
                        struct PlyTally *tally,
                        struct PlyHost *host);
    // Hint: like `playouts`, and tells `list` each action of the last game that it began, with
    // one that faults. If one seed gives both the same games, a fault in `playouts` gets its trail.
    int32_t (*listed_playouts)(const struct PlyGame *game,
                               const void *from,
                               uint64_t games,
                               uint64_t seed,
                               struct PlyTally *tally,
                               struct PlyHost *host);
} PlyGame;

// What the one exported function, `plyground_plugin`, points to.
typedef struct PlyPlugin {
    // `PLY_VERSION`.
    uint32_t version;
    // `sizeof(PlyGame)`.
    uint32_t game_size;
    // Gives the game, or `NULL` after `fail`. It may be called again, with other options.
    const struct PlyGame *(*open)(struct PlyHost *host);
} PlyPlugin;

// The cell in a column and a row, both counted from 0.
static inline int64_t ply_cell(int64_t column, int64_t row) {
    return row * PLY_ROW + column;
}

// Adds an item to the answer.
static inline void ply_put(PlyHost *host, uint32_t tag, int64_t a, int64_t b, int64_t c,
                           const char *text) {
    PlyItem item = {tag, a, b, c, text};
    host->services->put(host, &item);
}

// Says why a call fails: `return ply_fail(host, "...");`.
static inline int32_t ply_fail(PlyHost *host, const char *message) {
    host->services->fail(host, message);
    return PLY_FAULT;
}

#ifdef __cplusplus
#define PLY_LINKAGE extern "C"
#else
#define PLY_LINKAGE
#endif
#ifdef _WIN32
#define PLY_VISIBLE PLY_LINKAGE __declspec(dllexport)
#else
#define PLY_VISIBLE PLY_LINKAGE __attribute__((visibility("default")))
#endif

// Makes this file a plug-in, given its function `const PlyGame *open(PlyHost *host)`.
#define PLY_EXPORT(open)                                                      \
    PLY_VISIBLE const PlyPlugin *plyground_plugin(void) {                     \
        static const PlyPlugin plugin = {PLY_VERSION, sizeof(PlyGame), open}; \
        return &plugin;                                                       \
    }
