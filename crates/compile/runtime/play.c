/* Opens the game, and calls the entries that search needs. */

#include <stdlib.h>
#include <string.h>

#include "runtime.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

/* The report of playouts: see `src/front/playout.rs`. */
enum { SEED, SECOND_WINS, DRAWS, FIRST_WINS, UNFINISHED, MOVES, PAYOFF, PLAYED, TRYING, LOG };
enum { LOG_LENGTH = 1 << 18, LOGGED_PLAYER_SHIFT = 63 };

/* What generated code calls. */

Word plyground_count(Frame *frame, Word key) {
    return frame->host->services->occurrences(frame->host, key);
}

Word plyground_returns_to(Frame *frame, Word key) {
    return frame->host->services->returns_to(frame->host, key) == PLY_YES;
}

Word plyground_push(Frame *frame, Word key) {
    frame->host->services->push(frame->host, key);
    return plyground_count(frame, key);
}

Word plyground_rewind(Frame *frame, Word unused) {
    (void)unused;
    frame->host->services->rewind(frame->host);
    return 0;
}

/* The twin of `nth_bit` in `src/arith.rs`. */
Word plyground_nth_bit(Word word, Word n) {
    const Word bytes = 0x0101010101010101;
    n %= 64;
    Word pairs = word - (word >> 1 & 0x55 * bytes);
    Word nibbles = (pairs & 0x33 * bytes) + (pairs >> 2 & 0x33 * bytes);
    Word totals = ((nibbles + (nibbles >> 4)) & 0x0f * bytes) * bytes;
    Word passed = ((n | 0x80) * bytes - totals) >> 7 & bytes;
    Word shift = (passed * bytes >> 56) * 8 % 64;
    Word rank = (n - (totals << 8 >> shift & 0xff)) % 8;
    return (Word)RULES.bit_in_byte[8 * (word >> shift & 0xff) + rank] << shift;
}

#ifdef __x86_64__
__attribute__((target("bmi2"))) Word plyground_deposit(Word word, Word n) {
    return __builtin_ia32_pdep_di((Word)1 << n % 64, word);
}
#endif

/* Calling generated code. */

static inline Frame frame_for(PlyHost *host) {
    int64_t budget = host->step_budget > INT64_MAX ? INT64_MAX : (int64_t)host->step_budget;
    return (Frame){budget, budget, 0, host};
}

__attribute__((cold, noinline)) static int32_t report_fault(const Entry *entry, const Frame *frame) {
    const Site *site = &entry->sites[frame->fault - 1];
    put_items(frame->host, site->place);
    return ply_fail(frame->host, site->message);
}

static inline bool call(const Entry *entry, const void *source, void *target, Word argument,
                        Word *result, PlyHost *host) {
    Frame frame = frame_for(host);
    *result = entry->code(&frame, source, target, argument);
    if (frame.fault == 0) return true;
    report_fault(entry, &frame);
    return false;
}

bool call_entry(const Entry *entry, const void *source, void *target, Word argument, Word *result,
                PlyHost *host) {
    return call(entry, source, target, argument, result, host);
}

/* A key only hashes the state, so it needs no host and never faults. */
static inline Word key(const Entry *entry, const void *state) {
    Frame frame = {INT64_MAX, INT64_MAX, 0, NULL};
    return entry->code(&frame, state, NULL, 0);
}

/* The functions of `PlyGame`. A module holds one game, so none looks at its first argument. */
#define GAME __attribute__((unused)) const PlyGame *game

static void start(GAME, void *state) {
    memcpy(state, RULES.start.at, sizeof(Word) * RULES.start.count);
}

static int32_t to_move(GAME, const void *state) {
    return *(const Word *)state & MOVER ? PLY_SECOND : PLY_FIRST;
}

static int32_t mid_move(GAME, const void *state) {
    return phase_of(state) != 0;
}

static int32_t outcome(GAME, const void *state, int64_t *payoff, PlyHost *host) {
    if (*(const Word *)state & ENDED) {
        *payoff = payoff_of(state);
        return PLY_YES;
    }
    if (phase_of(state) != 0 || !RULES.outcome.code) return PLY_NO;
    Word tagged;
    if (!call(&RULES.outcome, state, NULL, 0, &tagged, host)) return PLY_FAULT;
    *payoff = (int64_t)tagged >> 1;
    return tagged & 1;
}

static int32_t stuck(GAME, const void *state, int64_t *payoff, PlyHost *host) {
    return call(&RULES.stuck, state, NULL, 0, (Word *)payoff, host) ? PLY_YES : PLY_FAULT;
}

static int64_t actions(GAME, const void *state, uint64_t *out, size_t room, PlyHost *host) {
    /* Only a list that doesn't fit is held against the limit. */
    Word count, allowed = room < RULES.most_actions ? room : RULES.most_actions;
    return call(&RULES.actions, state, out, allowed, &count, host) ? (int64_t)count : PLY_FAULT;
}

static int32_t play(GAME, const void *from, uint64_t action, void *to, PlyHost *host) {
    Word legal;
    if (!allows(from, action)) return PLY_NO;
    return call(&RULES.play, from, to, action, &legal, host) ? legal != 0 : PLY_FAULT;
}

static uint64_t repetition_key(GAME, const void *state) {
    return key(&RULES.repetition_key, state);
}

static uint64_t board_key(GAME, const void *state) {
    return key(&RULES.board_key, state);
}

static int32_t estimate(GAME, const void *state, int32_t *out, PlyHost *host) {
    Word result;
    if (!call(&RULES.estimate, state, NULL, 0, &result, host)) return PLY_FAULT;
    *out = (int32_t)result;
    return PLY_YES;
}

static int32_t priority(GAME, const void *state, uint64_t action, int32_t *out, PlyHost *host) {
    Word result = 0;
    if (allows(state, action) && !call(&RULES.priority, state, NULL, action, &result, host)) {
        return PLY_FAULT;
    }
    *out = (int32_t)result;
    return PLY_YES;
}

static int32_t noisy(GAME, const void *state, uint64_t action, PlyHost *host) {
    Word result;
    if (!allows(state, action)) return PLY_NO;
    return call(&RULES.noisy, state, NULL, action, &result, host) ? result != 0 : PLY_FAULT;
}

static uint64_t action_index(GAME, uint64_t action) {
    Word form = action >> FORM_SHIFT;
    return form < RULES.forms.count ? RULES.forms.at[form].first_index + (uint32_t)action : 0;
}

static int64_t count_moves(GAME, const void *state, PlyHost *host) {
    /* After a fault the host goes the long way, and finds the move that has it. */
    Frame frame = frame_for(host);
    Word count = RULES.count.code(&frame, state, NULL, 0);
    return frame.fault == 0 && count <= RULES.most_actions ? (int64_t)count : -1;
}

static int32_t play_random(GAME, const void *from, uint64_t seed, uint64_t *action, void *to,
                           PlyHost *host) {
    Word drawn;
    if (!call(&RULES.play_random, from, to, seed | 1, &drawn, host)) return PLY_FAULT;
    if (drawn == 0) return PLY_NO;
    *action = drawn - 1;
    return PLY_YES;
}

/* Generated playouts begin between moves, in a game that hasn't ended. */
static inline bool can_play_out(const Word *from, uint64_t games) {
    return games > 0 && phase_of(from) == 0 && !(from[0] & ENDED);
}

static inline int32_t add_up(const Word *report, PlyTally *tally) {
    *tally = (PlyTally){
        .first_wins = report[FIRST_WINS],
        .second_wins = report[SECOND_WINS],
        .draws = report[DRAWS],
        .unfinished = report[UNFINISHED],
        .moves = report[MOVES],
        .payoff = (int64_t)report[PAYOFF],
    };
    return PLY_YES;
}

static int32_t playouts(GAME, const void *from, uint64_t games, uint64_t seed, PlyTally *tally,
                        PlyHost *host) {
    if (!can_play_out(from, games)) return PLY_NO;
    Word unused, report[PLAYED] = {[SEED] = seed | 1};
    if (!call(&RULES.playouts, from, report, games, &unused, host)) return PLY_FAULT;
    return add_up(report, tally);
}

static int32_t listed_playouts(GAME, const void *from, uint64_t games, uint64_t seed,
                               PlyTally *tally, PlyHost *host) {
    if (!can_play_out(from, games)) return PLY_NO;
    Word *report = host->services->scratch(host, LOG + LOG_LENGTH);
    if (!report) return PLY_NO;
    memset(report, 0, sizeof(Word) * LOG);
    report[SEED] = seed | 1;
    Frame frame = frame_for(host);
    RULES.logged_playouts.code(&frame, from, report, games);
    Word length = report[PLAYED] + report[TRYING];
    for (Word i = 0; i < length && i < LOG_LENGTH - 1; i++) {
        Word logged = report[LOG + i], player = logged >> LOGGED_PLAYER_SHIFT;
        host->services->list(host, (int32_t)player, logged ^ player << LOGGED_PLAYER_SHIFT);
    }
    return frame.fault == 0 ? add_up(report, tally) : report_fault(&RULES.logged_playouts, &frame);
}

static bool has_feature(const Feature *feature) {
#ifdef __x86_64__
    unsigned out[4];
    return __get_cpuid_count((unsigned)feature->leaf, 0, &out[0], &out[1], &out[2], &out[3]) &&
           out[feature->output] >> feature->bit & 1;
#else
    (void)feature;
    return false;
#endif
}

static void close_game(const PlyGame *game) {
    free((void *)game);
}

static const PlyGame *open_game(PlyHost *host) {
    for (Word i = 0; i < RULES.features.count; i++) {
        if (has_feature(&RULES.features.at[i])) continue;
        refuse(host,
               "it was built for a processor with %s, which this one lacks; "
               "build it again here, or without `--cpu native`",
               RULES.features.at[i].name);
        return NULL;
    }
    PlyGame *game = malloc(sizeof *game);
    if (!game) {
        ply_fail(host, "there is no memory left");
        return NULL;
    }
    *game = (PlyGame){
        .state_size = sizeof(Word) * RULES.start.count,
        .state_align = sizeof(Word),
        .stack_size = RULES.stack_size,
        .start = start,
        .to_move = to_move,
        .outcome = outcome,
        .actions = actions,
        .play = play,
        .stuck = stuck,
        .mid_move = RULES.forms.count > RULES.moves ? mid_move : NULL,
        .repetition_key = RULES.repetition_key.code ? repetition_key : NULL,
        .board_key = RULES.board_key.code ? board_key : NULL,
        .query = answer,
        .close = close_game,
        .estimate = RULES.estimate.code ? estimate : NULL,
        .priority = RULES.priority.code ? priority : NULL,
        .noisy = RULES.noisy.code ? noisy : NULL,
        .action_index = RULES.has_indexes ? action_index : NULL,
        .material = material,
        .count_moves = RULES.count.code ? count_moves : NULL,
        .play_random = RULES.play_random.code ? play_random : NULL,
        .playouts = RULES.playouts.code ? playouts : NULL,
        .listed_playouts = RULES.logged_playouts.code ? listed_playouts : NULL,
    };
    return game;
}

PLY_EXPORT(open_game)
