// A plug-in that goes wrong in the way that its option `sin` names. Without one it is a sound game:
// players add 1 or 2 to a count, and whoever reaches 6 wins.

#include <stdio.h>
#include <string.h>

#include "plyground.h"

typedef struct {
    int32_t count, mover;
} State;

static char chosen[64];

static int sins(const char *sin) { return strcmp(chosen, sin) == 0; }
// Most sins wait until the game is under way.
static int late(const char *sin, const void *state) {
    return sins(sin) && ((const State *)state)->count >= 2;
}

static void start(const PlyGame *game, void *state) {}

static int32_t to_move(const PlyGame *game, const void *state) {
    return sins("first_player") ? -1 : late("player", state) ? 2 : ((const State *)state)->mover;
}

static int32_t mid_move(const PlyGame *game, const void *state) {
    return sins("starts_mid_move") || late("mid_move_player", state);
}

static int32_t outcome(const PlyGame *game, const void *state, int64_t *payoff, PlyHost *host) {
    const State *s = state;
    if (late("status", s)) return 7;
    if (late("silent_fault", s)) return PLY_FAULT;
    if (late("fault", s)) {
        ply_put(host, PLY_PLACE, 12, 3, 0, "count.c");
        return ply_fail(host, "the count is too \x1b[31mhigh");
    }
    *payoff = sins("payoff") ? 5 : s->mover ? 1 : -1;
    return s->count >= 6;
}

static int64_t actions(const PlyGame *game, const void *state, uint64_t *out, size_t room,
                       PlyHost *host) {
    if (late("negative_count", state)) return -5;
    if (late("huge_count", state)) return INT64_MAX;
    if (late("growing_count", state)) return room + 1;
    out[0] = 1;
    out[1] = 2;
    return 2;
}

static int32_t play(const PlyGame *game, const void *from, uint64_t action, void *to,
                    PlyHost *host) {
    const State *s = from;
    *(State *)to = (State){s->count + action, !s->mover};
    return PLY_YES;
}

static int64_t count_moves(const PlyGame *game, const void *state, PlyHost *host) {
    return late("count_moves", state) ? -9 : 2;
}

static uint64_t action_index(const PlyGame *game, uint64_t action) {
    return sins("index") ? 99 : action;
}

static int32_t playouts(const PlyGame *game, const void *from, uint64_t games, uint64_t seed,
                        PlyTally *tally, PlyHost *host) {
    tally->draws = games + 1;
    return sins("tally");
}

static int32_t no_estimate(const PlyGame *game, const void *state, int32_t *out, PlyHost *host) {
    return PLY_NO;
}

static int32_t query(const PlyGame *game, const PlyQuery *query, PlyHost *host) {
    static char endless[(1 << 20) + 2];
    const State *s = query->state;
    switch (query->question) {
    case PLY_ASK_INFO:
        ply_put(host, PLY_TITLE, 0, 0, 0, sins("null_title") ? NULL : "Count");
        ply_put(host, PLY_BOARD, sins("board") ? 27 : 2, 1, 0, NULL);
        ply_put(host, PLY_KIND_NAME, 0, 0, 0, "stone");
        ply_put(host, PLY_PAYOFF_BOUNDS, -1, sins("bounds") ? -2 : 1, 0, NULL);
        ply_put(host, PLY_ACTION_COUNT, 3, 0, 0, NULL);
        if (sins("third_player")) ply_put(host, PLY_PLAYER_NAME, 2, 0, 0, "Third");
        if (sins("tag")) ply_put(host, 999, 0, 0, 0, NULL);
        return PLY_YES;
    case PLY_ASK_ACTION_TEXT:
        if (late("long_text", s)) ply_put(host, PLY_TEXT, 0, 0, 0, memset(endless, 'x', sizeof endless - 1));
        if (late("latin_text", s)) ply_put(host, PLY_TEXT, 0, 0, 0, "caf\xe9");
        if (late("control_text", s)) ply_put(host, PLY_TEXT, 0, 0, 0, "\x1b[2J");
        if (late("spaced_text", s)) ply_put(host, PLY_TEXT, 0, 0, 0, "add ");
        if (!late("empty_text", s)) ply_put(host, PLY_INT, late("same_text", s) ? 1 : query->action, 0, 0, NULL);
        return PLY_YES;
    case PLY_ASK_VIEW:
        ply_put(host, PLY_PIECE, late("cell", s) ? 2 : 0, late("kind", s), late("owner", s) ? 3 : 0, NULL);
        ply_put(host, PLY_NAME, 0, 0, 0, "count");
        for (int depth = 0; late("nesting", s) && depth < 100000; depth++)
            ply_put(host, PLY_LIST, 0, 0, 0, NULL);
        if (!late("no_value", s)) ply_put(host, PLY_INT, s->count, 0, 0, NULL);
        return PLY_YES;
    default:
        return PLY_NO;
    }
}

static const PlyGame *open_game(PlyHost *host) {
    static PlyGame game;
    const char *sin = host->services->option(host, "sin");
    snprintf(chosen, sizeof chosen, "%s", sin ? sin : "");
    game = (PlyGame){
        .state_size = sins("huge_state") ? SIZE_MAX : sins("no_state") ? 0 : sizeof(State),
        .state_align = sins("align") ? 3 : 0,
        .start = start,
        .to_move = to_move,
        .outcome = outcome,
        .actions = actions,
        .play = sins("no_play") ? NULL : play,
        .mid_move = mid_move,
        .query = query,
        .estimate = no_estimate,
        .action_index = action_index,
        .count_moves = count_moves,
        .playouts = playouts,
    };
    return sins("no_game") ? NULL : &game;
}

#if defined(VERSION)
PLY_VISIBLE const PlyPlugin *plyground_plugin(void) {
    static const PlyPlugin plugin = {VERSION, GAME_SIZE, open_game};
    return &plugin;
}
#elif defined(IMPORT)
void nowhere_to_be_found(void);
PLY_VISIBLE const PlyPlugin *plyground_plugin(void) {
    nowhere_to_be_found();
    return NULL;
}
#elif !defined(NO_ENTRY)
PLY_EXPORT(open_game)
#endif
