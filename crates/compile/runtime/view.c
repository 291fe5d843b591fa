/* Between states and views. */

#include <string.h>

#include "runtime.h"

static void put_pieces(const Word *state, Word kind, PlyHost *host) {
    const Word *first = state + RULES.owned[0], *second = state + RULES.owned[1];
    Word offset = RULES.kinds.at[kind].offset;
    for (Word at = 0; at < RULES.cells.count; at++) {
        Word rest = offset ? state[offset + at] : first[at] | second[at];
        for (; rest != 0; rest &= rest - 1) {
            Word index = 64 * at + __builtin_ctzll(rest);
            int32_t owner = contains(first, index)    ? PLY_FIRST
                            : contains(second, index) ? PLY_SECOND
                                                      : PLY_NOBODY;
            ply_put(host, PLY_PIECE, cell_at(index), (int64_t)kind, owner, NULL);
        }
    }
}

static void put_variable(const Word *state, const Variable *variable, PlyHost *host) {
    const Word *words = state + variable->offset;
    put_text(host, PLY_NAME, variable->name);
    if (!variable->per) {
        put_value(variable->type, words, host);
        return;
    }
    put_number(host, (uint32_t)variable->per, 0);
    bool per_cell = variable->per == PLY_PER_CELL;
    for (Word index = 0; index < (per_cell ? 64 * RULES.cells.count : 2); index++) {
        if (per_cell && !contains(RULES.cells.at, index)) continue;
        if (per_cell) put_number(host, PLY_CELL, cell_at(index));
        put_value(variable->type, words + index * variable->stride, host);
    }
    put_number(host, PLY_END, 0);
}

int32_t put_view(const Word *state, PlyHost *host) {
    for (Word kind = 0; kind < RULES.kinds.count; kind++) put_pieces(state, kind, host);
    for (Word i = 0; i < RULES.variables.count; i++) put_variable(state, &RULES.variables.at[i], host);
    if (state[0] & ENDED) put_number(host, PLY_ENDED, payoff_of(state));
    return PLY_YES;
}

int32_t material(const PlyGame *game, const void *position, const int32_t *worth, size_t kinds) {
    (void)game;
    const Word *state = position, mover = state[0] & MOVER;
    const Word *mine = state + RULES.owned[mover], *theirs = state + RULES.owned[!mover];
    uint32_t lead = 0;
    for (Word kind = 0; kind < kinds && kind < RULES.kinds.count; kind++) {
        Word offset = RULES.kinds.at[kind].offset;
        for (Word at = 0; at < RULES.cells.count; at++) {
            Word set = offset ? state[offset + at] : ~(Word)0;
            int more = __builtin_popcountll(set & mine[at]) - __builtin_popcountll(set & theirs[at]);
            lead += (uint32_t)worth[kind] * (uint32_t)more;
        }
    }
    return (int32_t)lead;
}

/* The functions below give false once they have refused the view. */

typedef struct {
    const PlyItem *next, *end;
    PlyHost *host;
} Reader;

#define REFUSE(reader, ...) (refuse((reader)->host, __VA_ARGS__), false)

/* Takes the next item, if it has this tag. */
static const PlyItem *take(Reader *reader, Word tag) {
    return reader->next != reader->end && reader->next->tag == tag ? reader->next++ : NULL;
}

/* Finds the index of a cell. A variable's `name`, if there is one, leads the message. */
static bool find_cell(Reader *reader, const char *name, int64_t cell, Word *index) {
    const char *open = name ? "`" : "", *close = name ? "`: " : "";
    name = name ? name : "";
    if (!RULES.width) return REFUSE(reader, "%s%s%sthis game has no board", open, name, close);
    Word column = (Word)cell % PLY_ROW, row = (Word)cell / PLY_ROW;
    *index = row * RULES.stride + column;
    if (column < RULES.width && row < RULES.height && contains(RULES.cells.at, *index)) return true;
    return REFUSE(reader, "%s%s%s%c%llu is not a cell of the board", open, name, close,
                  RULES.letters[column], (unsigned long long)row + 1);
}

static void add_cell(Word *set, Word index) {
    set[index / 64] |= (Word)1 << index % 64;
}

static bool read_piece(Reader *reader, const PlyItem *piece, Word *state) {
    Word index;
    if (!find_cell(reader, NULL, piece->a, &index)) return false;
    if ((Word)piece->b >= RULES.kinds.count) {
        return REFUSE(reader, "this game has no such kind of piece");
    }
    const Kind *kind = &RULES.kinds.at[piece->b];
    bool owned = piece->c == PLY_FIRST || piece->c == PLY_SECOND;
    if (kind->neutral && owned) {
        return REFUSE(reader, "`%s` is neutral, so no player can own one", kind->name);
    }
    if (!kind->neutral && !owned) {
        return REFUSE(reader, "each `%s` must belong to a player", kind->name);
    }
    if (owned) add_cell(state + RULES.owned[piece->c], index);
    if (kind->offset) add_cell(state + kind->offset, index);
    return true;
}

static bool read_value(Reader *reader, const Variable *variable, Word *words) {
    Word tag = variable->type->tag, index;
    const PlyItem *item = take(reader, tag);
    if (item && tag != PLY_CELLS) {
        words[0] = tag == PLY_BOOL ? item->a != 0 : (Word)(int32_t)item->a;
        return true;
    }
    if (item) {
        memset(words, 0, sizeof(Word) * RULES.cells.count);
        while ((item = take(reader, PLY_CELL))) {
            if (!find_cell(reader, variable->name, item->a, &index)) return false;
            add_cell(words, index);
        }
        if (take(reader, PLY_END)) return true;
    }
    const char *wanted = tag == PLY_INT    ? "a whole number"
                         : tag == PLY_BOOL ? "true or false"
                                           : "a set of cells";
    return REFUSE(reader, "`%s`: the value must be %s", variable->name, wanted);
}

static bool read_variable(Reader *reader, const char *name, Word *state) {
    const Variable *variable = NULL;
    for (Word i = 0; i < RULES.variables.count; i++) {
        if (strcmp(RULES.variables.at[i].name, name) == 0) variable = &RULES.variables.at[i];
    }
    if (!variable) return REFUSE(reader, "this game has no variable `%s`", name);
    Word *words = state + variable->offset, index;
    if (!variable->per) return read_value(reader, variable, words);
    bool per_cell = variable->per == PLY_PER_CELL;
    if (take(reader, variable->per)) {
        for (Word player = 0; !per_cell && player < 2; player++) {
            if (!read_value(reader, variable, words + player * variable->stride)) return false;
        }
        for (const PlyItem *cell; per_cell && (cell = take(reader, PLY_CELL));) {
            if (!find_cell(reader, NULL, cell->a, &index)) return false;
            if (!read_value(reader, variable, words + index * variable->stride)) return false;
        }
        if (take(reader, PLY_END)) return true;
    }
    return REFUSE(reader, "`%s` needs a value for each %s", name, per_cell ? "cell" : "player");
}

static bool read_ending(Reader *reader, int64_t payoff, Word *state) {
    if (payoff < RULES.least_payoff || payoff > RULES.most_payoff) {
        double shown = (double)payoff / (double)RULES.payoff_scale;
        return REFUSE(reader, "this game can't end with the payoff %.16g", shown);
    }
    state[0] = (state[0] & MOVER) | ENDED | (Word)payoff << PAYOFF_SHIFT;
    return true;
}

static bool read_item(Reader *reader, Word *state) {
    const PlyItem *item = reader->next++;
    switch (item->tag) {
    case PLY_TURN:
        state[0] = (state[0] & ~(Word)MOVER) | (item->a == PLY_SECOND);
        return true;
    case PLY_PIECE:
        return read_piece(reader, item, state);
    case PLY_NAME:
        return read_variable(reader, item->text ? item->text : "", state);
    case PLY_ENDED:
        return read_ending(reader, item->a, state);
    default:
        /* A later host may tell more than these rules can hold. */
        return true;
    }
}

int32_t from_view(const PlyQuery *query, PlyHost *host) {
    memcpy(query->target, RULES.bare, sizeof(Word) * RULES.start.count);
    Reader reader = {query->items, query->items + query->item_count, host};
    while (reader.next != reader.end) {
        if (!read_item(&reader, query->target)) return PLY_FAULT;
    }
    return PLY_YES;
}
