// Tapatan, as a plug-in in C. Each player puts three stones on a 3x3 board, and then slides them.
//
//     plyground header > plyground.h
//     cc -O2 -shared -fPIC -I. tapatan.c -o tapatan.so
//     plyground play tapatan.so

#include <stdlib.h>
#include <string.h>

#include "plyground.h"

// States are compared as bytes, so this has no padding.
typedef struct {
    uint16_t stones[2]; // For each player, bit 3 * row + column.
    uint8_t mover;
    uint8_t lifted; // In the middle of a slide, one more than the point that it began on.
} State;

typedef struct {
    PlyGame table;
    uint64_t repeats; // A position that occurs this often is a draw.
} Tapatan;

static const uint16_t LINES[8] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
static const uint16_t NEIGHBOURS[9] = {0032, 0025, 0062, 0121, 0757, 0424, 0230, 0520, 0260};

static int count(unsigned points) { return points ? 1 + count(points & (points - 1)) : 0; }
static unsigned empty(const State *s) { return 0777 & ~(s->stones[0] | s->stones[1]); }
static int placing(const State *s) { return !s->lifted && count(s->stones[s->mover]) < 3; }
static int64_t cell(int point) { return ply_cell(point % 3, point / 3); }
static int64_t win_for(int player) { return player == PLY_FIRST ? 1 : -1; }

static int has_line(unsigned stones) {
    for (int i = 0; i < 8; i++)
        if ((stones & LINES[i]) == LINES[i]) return 1;
    return 0;
}

// ---- The rules. An action is a point: to put a stone on, to lift one from, or to slide it to.

static void start(const PlyGame *game, void *state) {
    // The bytes are zero already, which is the empty board.
}

static int32_t to_move(const PlyGame *game, const void *state) {
    return ((const State *)state)->mover;
}

static int32_t mid_move(const PlyGame *game, const void *state) {
    return ((const State *)state)->lifted ? PLY_YES : PLY_NO;
}

static uint64_t repetition_key(const PlyGame *game, const void *state) {
    const State *s = state;
    uint64_t key = (s->stones[0] | s->stones[1] << 9 | s->mover << 18) * 0x9e3779b97f4a7c15;
    return key ^ key >> 32;
}

static int32_t outcome(const PlyGame *game, const void *state, int64_t *payoff, PlyHost *host) {
    const State *s = state;
    const Tapatan *rules = game->data;
    if (s->lifted) return PLY_NO;
    if (has_line(s->stones[!s->mover])) {
        *payoff = win_for(!s->mover);
        return PLY_YES;
    }
    *payoff = 0;
    return host->services->occurrences(host, repetition_key(game, s)) >= rules->repeats;
}

static int32_t stuck(const PlyGame *game, const void *state, int64_t *payoff, PlyHost *host) {
    *payoff = win_for(!to_move(game, state));
    return PLY_YES;
}

// Nine actions always fit: the room is at least PLY_LEAST_ROOM.
static int64_t actions(const PlyGame *game, const void *state, uint64_t *out, size_t room,
                       PlyHost *host) {
    const State *s = state;
    unsigned points = s->lifted    ? NEIGHBOURS[s->lifted - 1] & empty(s)
                      : placing(s) ? empty(s)
                                   : s->stones[s->mover];
    int64_t listed = 0;
    for (int point = 0; point < 9; point++)
        if (points >> point & 1) out[listed++] = point;
    return listed;
}

static int32_t play(const PlyGame *game, const void *from, uint64_t point, void *to,
                    PlyHost *host) {
    State s = *(const State *)from;
    if (s.lifted || placing(&s)) {
        s.stones[s.mover] |= 1 << point;
        s.mover = !s.mover;
        s.lifted = 0;
    } else if (NEIGHBOURS[point] & empty(&s)) {
        s.stones[s.mover] &= ~(1 << point);
        s.lifted = point + 1;
    } else {
        return PLY_NO; // A stone that can't slide can't be lifted.
    }
    *(State *)to = s;
    return PLY_YES;
}

// A hint: the centre is on the most lines.
static int32_t estimate(const PlyGame *game, const void *state, int32_t *value, PlyHost *host) {
    const State *s = state;
    *value = (s->stones[s->mover] >> 4 & 1) - (s->stones[!s->mover] >> 4 & 1);
    return PLY_YES;
}

// ---- What people see. All of this is optional.

static const char *rule(const State *s) { return placing(s) ? "put" : s->lifted ? "slide" : "lift"; }

static int32_t from_view(const PlyQuery *query, PlyHost *host) {
    State *s = query->target;
    for (size_t i = 0; i < query->item_count; i++) {
        PlyItem item = query->items[i];
        if (item.tag == PLY_TURN)
            s->mover = item.a;
        else if (item.tag == PLY_PIECE)
            s->stones[item.c] |= 1 << (item.a / PLY_ROW * 3 + item.a % PLY_ROW);
        else
            return ply_fail(host, "a position of Tapatan is only stones");
    }
    if (count(s->stones[0]) > 3 || count(s->stones[1]) > 3)
        return ply_fail(host, "a player has only three stones");
    if (has_line(s->stones[s->mover])) return ply_fail(host, "the player to move has won already");
    return PLY_YES;
}

static int32_t query(const PlyGame *game, const PlyQuery *query, PlyHost *host) {
    const State *s = query->state;
    switch (query->question) {
    case PLY_ASK_INFO:
        ply_put(host, PLY_TITLE, 0, 0, 0, "Tapatan");
        ply_put(host, PLY_ABOUT, 0, 0, 0,
                "Put your three stones on the board. Then slide one a step along a row, a column "
                "or a long diagonal. Three in a line wins.");
        ply_put(host, PLY_PLAYER_NAME, PLY_FIRST, 0, 0, "White");
        ply_put(host, PLY_PLAYER_NAME, PLY_SECOND, 0, 0, "Black");
        ply_put(host, PLY_BOARD, 3, 3, 0, NULL);
        ply_put(host, PLY_KIND_NAME, 0, 0, 0, "stone");
        ply_put(host, PLY_PAYOFF_BOUNDS, -1, 1, 0, NULL);
        return PLY_YES;
    case PLY_ASK_ACTION_TEXT:
        if (s->lifted) ply_put(host, PLY_TEXT, 0, 0, 0, "-");
        ply_put(host, PLY_CELL, cell(query->action), 0, 0, NULL);
        return PLY_YES;
    case PLY_ASK_DESCRIPTION:
        ply_put(host, PLY_RULE, 0, 0, 0, rule(s));
        ply_put(host, PLY_NAME, 0, 0, 0, "point");
        ply_put(host, PLY_CELL, cell(query->action), 0, 0, NULL);
        return PLY_YES;
    case PLY_ASK_VIEW:
        for (int player = 0; player < 2; player++)
            for (int point = 0; point < 9; point++)
                if (s->stones[player] >> point & 1)
                    ply_put(host, PLY_PIECE, cell(point), 0, player, NULL);
        return PLY_YES;
    case PLY_ASK_FROM_VIEW:
        return from_view(query, host);
    default:
        return PLY_NO;
    }
}

// ---- Opening and closing. A game without options can return a static table instead.

static void close_game(const PlyGame *game) { free(game->data); }

static const PlyGame *open_game(PlyHost *host) {
    const char *repeats = host->services->option(host, "repeats");
    if (repeats && (strlen(repeats) != 1 || *repeats < '2' || *repeats > '9')) {
        ply_fail(host, "`repeats` takes a number from 2 to 9");
        return NULL;
    }
    Tapatan *rules = malloc(sizeof(Tapatan));
    if (!rules) {
        ply_fail(host, "there is no memory left");
        return NULL;
    }
    rules->repeats = repeats ? *repeats - '0' : 3;
    rules->table = (PlyGame){
        .data = rules,
        .state_size = sizeof(State),
        .start = start,
        .to_move = to_move,
        .outcome = outcome,
        .actions = actions,
        .play = play,
        .stuck = stuck,
        .mid_move = mid_move,
        .repetition_key = repetition_key,
        .query = query,
        .close = close_game,
        .estimate = estimate,
    };
    return &rules->table;
}

PLY_EXPORT(open_game)
