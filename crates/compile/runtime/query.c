/* Answers the host's questions, and among them those about an action. */

#include <stdarg.h>
#include <stdio.h>

#include "runtime.h"

int32_t refuse(PlyHost *host, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *message = length < 0 ? NULL : (char *)host->services->scratch(host, length / 8 + 1);
    if (!message) return ply_fail(host, format);
    va_start(arguments, format);
    vsnprintf(message, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return ply_fail(host, message);
}

const Word *put_cells(const Word *set, PlyHost *host) {
    for (Word at = 0; at < RULES.cells.count; at++) {
        for (Word rest = set[at]; rest != 0; rest &= rest - 1) {
            put_number(host, PLY_CELL, cell_at(64 * at + __builtin_ctzll(rest)));
        }
    }
    return set + RULES.cells.count;
}

const Word *put_value(const Type *type, const Word *words, PlyHost *host) {
    switch (type->tag) {
    case PLY_BOOL:
        put_number(host, PLY_BOOL, words[0] != 0);
        return words + 1;
    case PLY_CELL:
        put_number(host, PLY_CELL, cell_at(words[0]));
        return words + 1;
    case PLY_DIRECTION:
        ply_put(host, PLY_DIRECTION, (int32_t)words[0], (int32_t)words[1], 0, NULL);
        return words + 2;
    case PLY_CELLS:
        put_number(host, PLY_CELLS, 0);
        words = put_cells(words, host);
        break;
    case PLY_LIST:
        put_number(host, PLY_LIST, 0);
        for (Word i = 0; i < type->length; i++) words = put_value(type->member, words, host);
        break;
    default:
        put_number(host, (uint32_t)type->tag, (int32_t)words[0]);
        return words + 1;
    }
    put_number(host, PLY_END, 0);
    return words;
}

static void write_direction(int32_t dx, int32_t dy, PlyHost *host) {
    static const char *const names[3][3] = {
        {"southwest", "south", "southeast"},
        {"west", "(0,0)", "east"},
        {"northwest", "north", "northeast"},
    };
    char pair[32];
    bool near = -1 <= dx && dx <= 1 && -1 <= dy && dy <= 1;
    if (!near) snprintf(pair, sizeof pair, "(%d,%d)", dx, dy);
    put_text(host, PLY_TEXT, near ? names[dy + 1][dx + 1] : pair);
}

/* Like `put_value`, as a move's text has it. */
static const Word *write_value(const Type *type, bool letter, const Word *words, PlyHost *host) {
    switch (type->tag) {
    case PLY_BOOL:
        put_text(host, PLY_TEXT, words[0] ? "true" : "false");
        return words + 1;
    case PLY_KIND:
        put_text(host, PLY_TEXT, RULES.kinds.at[words[0]].text);
        return words + 1;
    case PLY_PLAYER:
        put_text(host, PLY_TEXT, RULES.players[words[0]]);
        return words + 1;
    case PLY_DIRECTION:
        write_direction((int32_t)words[0], (int32_t)words[1], host);
        return words + 2;
    case PLY_CELLS:
        return put_cells(words, host);
    case PLY_LIST:
        for (Word i = 0; i < type->length; i++) words = write_value(type->member, false, words, host);
        return words;
    case PLY_CELL:
        if (!letter) break;
        put_text(host, PLY_TEXT, (char[]){RULES.letters[words[0] % RULES.stride], 0});
        return words + 1;
    }
    return put_value(type, words, host);
}

/* Puts the text of an action, or else its description. */
static int32_t put_action(const PlyQuery *query, bool as_text, PlyHost *host) {
    const char *foreign = "the action is not one of this position's";
    if (!allows(query->state, query->action)) return ply_fail(host, foreign);
    const Form *form = &RULES.forms.at[query->action >> FORM_SHIFT];
    const Template *template = as_text ? &form->text : &form->parameters;
    Word known, *values = host->services->scratch(host, template->words + 1);
    if (!values) return ply_fail(host, "the values of the action are too large");
    const Entry *entry = as_text ? &RULES.text : &RULES.describe;
    if (!call_entry(entry, query->state, values, query->action, &known, host)) return PLY_FAULT;
    if (!known) return ply_fail(host, foreign);

    if (!as_text) put_items(host, form->heading);
    const Word *rest = values;
    for (Word i = 0; i < template->parts.count; i++) {
        const Part *part = &template->parts.at[i];
        if (part->text) put_text(host, as_text ? PLY_TEXT : PLY_NAME, part->text);
        if (!part->type) continue;
        rest = as_text ? write_value(part->type, part->letter, rest, host)
                       : put_value(part->type, rest, host);
    }
    return PLY_YES;
}

int32_t answer(const PlyGame *game, const PlyQuery *query, PlyHost *host) {
    (void)game;
    switch (query->question) {
    case PLY_ASK_INFO:
        put_items(host, RULES.info);
        return PLY_YES;
    case PLY_ASK_ACTION_TEXT:
        return put_action(query, true, host);
    case PLY_ASK_DESCRIPTION:
        return put_action(query, false, host);
    case PLY_ASK_VIEW:
        return put_view(query->state, host);
    case PLY_ASK_FROM_VIEW:
        return from_view(query, host);
    default:
        return PLY_NO;
    }
}
