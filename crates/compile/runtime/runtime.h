/* The part of a module that is the same for every game: it speaks the plug-in ABI for the
 * generated entries, led by the tables below. It is the twin of `src/game`.
 *
 * `src/module/tables.rs` writes these structs field by field. Every field is 64 bits. */
#pragma once

#include <stdbool.h>

#include "plyground.h"

#pragma GCC visibility push(hidden)

typedef uint64_t Word;

#define LIST(type)      \
    struct {            \
        const type *at; \
        Word count;     \
    }

/* The header of a state, and an action: see `src/layout.rs`. */
enum { MOVER = 1, ENDED = 2, PHASE_SHIFT = 8, PHASE_MASK = (1 << 24) - 1, PAYOFF_SHIFT = 32 };
enum { FORM_SHIFT = 40 };

typedef LIST(PlyItem) Items;

/* A mistake that the rules can make. */
typedef struct {
    const char *message;
    Items place;
} Site;

/* What generated code takes first: see `src/run/native.rs`. */
typedef struct {
    int64_t steps_left;
    int64_t budget;
    /* One more than the site of the fault, or 0. */
    Word fault;
    PlyHost *host;
} Frame;

typedef struct {
    /* NULL if the rules have no use for it. */
    Word (*code)(Frame *frame, const Word *source, Word *target, Word argument);
    const Site *sites;
} Entry;

typedef struct Type {
    /* The tag of its values. */
    Word tag;
    /* For a list. */
    Word length;
    const struct Type *member;
} Type;

/* A parameter with its name, or a part of a move's text: a literal, or else a placeholder. */
typedef struct {
    const char *text;
    const Type *type;
    /* Whether a cell is written as its column's letter. */
    Word letter;
} Part;

/* Parts, and the words that an entry writes for their values. */
typedef struct {
    LIST(Part) parts;
    Word words;
} Template;

typedef struct {
    /* The rule's name and place. */
    Items heading;
    Template parameters;
    Template text;
    Word first_index;
} Form;

typedef struct {
    const char *name;
    /* As a move's text has it. */
    const char *text;
    Word neutral;
    /* Where its set is in a state, or 0 for the only kind that players own. */
    Word offset;
} Kind;

typedef struct {
    const char *name;
    const Type *type;
    /* `PLY_PER_PLAYER`, `PLY_PER_CELL` or 0. */
    Word per;
    Word offset;
    /* The words from one player's or cell's value to the next. */
    Word stride;
} Variable;

/* An optional instruction that the code uses, as `cpuid` reports it. */
typedef struct {
    const char *name;
    Word leaf;
    /* From 0 for eax to 3 for edx. */
    Word output;
    Word bit;
} Feature;

typedef struct {
    Entry outcome, stuck, actions, play, estimate, priority, noisy, repetition_key, board_key;
    Entry describe, text, count, play_random, playouts, logged_playouts;
    Word stack_size;
    LIST(Feature) features;
    Items info;

    LIST(Word) start;
    /* An empty board, with every variable at its first value. */
    const Word *bare;
    int64_t least_payoff, most_payoff, payoff_scale;
    Word most_actions;

    LIST(Form) forms;
    /* How many forms begin a move. */
    Word moves;
    Word has_indexes;

    /* The set of all cells. The width is 0 without a board. */
    LIST(Word) cells;
    Word width, height, stride;
    const char *letters;
    const char *players[2];
    /* Where each player's set is in a state. */
    Word owned[2];
    LIST(Kind) kinds;
    LIST(Variable) variables;

    /* The nth set bit of a byte, at `8 * byte + n`. */
    const uint8_t *bit_in_byte;
} Rules;

_Static_assert(sizeof(Rules) == 61 * sizeof(Word), "`FIELDS` in tables.rs is this number");

extern const Rules plyground_rules;
#define RULES plyground_rules

/* Calls an entry. It gives false after telling the host of a fault. */
bool call_entry(const Entry *entry, const void *source, void *target, Word argument, Word *result,
                PlyHost *host);
int32_t answer(const PlyGame *game, const PlyQuery *query, PlyHost *host);
int32_t put_view(const Word *state, PlyHost *host);
int32_t from_view(const PlyQuery *query, PlyHost *host);
int32_t material(const PlyGame *game, const void *state, const int32_t *worth, size_t kinds);
/* Puts the value at the front of some words, and gives the rest. */
const Word *put_value(const Type *type, const Word *words, PlyHost *host);
/* Puts each cell of a set, and gives the words after it. */
const Word *put_cells(const Word *set, PlyHost *host);
/* `ply_fail`, with a message in the manner of `printf`. */
__attribute__((format(printf, 2, 3))) int32_t refuse(PlyHost *host, const char *format, ...);

#pragma GCC visibility pop

/* One more than the form that the move in hand goes on with, or 0 between moves. */
static inline Word phase_of(const Word *state) {
    return state[0] >> PHASE_SHIFT & PHASE_MASK;
}

/* The payoff of a state that has `ENDED`. */
static inline int64_t payoff_of(const Word *state) {
    return (int64_t)state[0] >> PAYOFF_SHIFT;
}

/* Whether an action is of a form that the state allows. Entries trust that it is. */
static inline bool allows(const Word *state, Word action) {
    Word phase = phase_of(state), form = action >> FORM_SHIFT;
    return phase == 0 ? form < RULES.moves : form + 1 == phase;
}

static inline bool contains(const Word *set, Word index) {
    return set[index / 64] >> index % 64 & 1;
}

/* The cell at an index into sets. */
static inline int64_t cell_at(Word index) {
    return ply_cell(index % RULES.stride, index / RULES.stride);
}

static inline void put_number(PlyHost *host, uint32_t tag, int64_t a) {
    ply_put(host, tag, a, 0, 0, NULL);
}

static inline void put_text(PlyHost *host, uint32_t tag, const char *text) {
    ply_put(host, tag, 0, 0, 0, text);
}

static inline void put_items(PlyHost *host, Items items) {
    for (Word i = 0; i < items.count; i++) host->services->put(host, &items.at[i]);
}
