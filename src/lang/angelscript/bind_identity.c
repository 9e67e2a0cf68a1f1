/* What lets a save or a reload know a function again: the words of its body, and for a lambda also its place. */
#include "ir/build.h"
#include "lang/angelscript/bind.h"

#include <inttypes.h>

/* The opening brace that follows a heading. Null if the function has none, as a factory does. */
static const as_token *find_body(const as_token *token) {
    while (token && token->kind && token->kind != '{' && token->kind != ';')
        token += 1 + (token->partner > 0 ? token->partner : 0);
    return token && token->kind == '{' ? token : NULL;
}

static bool is_constant(const as_unit *unit, const as_token *word) {
    const bool is_qualified = word[-1].kind == AS_TOKEN_SCOPE || word[1].kind == AS_TOKEN_SCOPE;
    return word[1].kind != '(' && (is_qualified || as_token_is(word, "true") || as_token_is(word, "false") ||
                                   chb_map_get(&unit->enumerators, word->text, word->size));
}

static bool is_only_a_stop(const as_unit *unit, saved_place place, const as_token *token) {
    place.line = token->line;
    return as_generated_origin(unit, place)->is_only_a_stop;
}

uint64_t as_shape_of(const as_unit *unit, const saved_function *function) {
    const saved_place place = function->body->place;
    const as_token *open = find_body(as_token_at(unit, place));
    const bool is_generated = as_generated_origin(unit, place) != NULL;
    uint64_t shape = 0;
    for (const as_token *token = open; open && token < open + open->partner; token++) {
        const as_token *lambda = as_token_is(token, "function") && token[1].kind == '(' ? find_body(token) : NULL;
        if (lambda)
            token = lambda + lambda->partner;
        else if (token->kind == AS_TOKEN_WORD && !is_constant(unit, token) &&
                 !(is_generated && is_only_a_stop(unit, place, token)))
            shape = ir_add_to_shape(shape, (chb_bytes){token->text, token->size});
    }
    return shape;
}

static uint64_t hash_whole_body(const as_unit *unit, const saved_function *function) {
    const as_token *open = find_body(as_token_at(unit, function->body->place));
    uint64_t hash = 0;
    for (const as_token *token = open; open && token < open + open->partner; token++)
        hash = ir_add_to_shape(hash, (chb_bytes){token->text, token->size});
    return hash;
}

/* The compiler calls a lambda `$void main()$0`, or `$global$0`, and nests those names. */
static const char *enclosing_name(chb_arena *arena, const char *name) {
    const char *end = name + 1;
    while (*end && *end != '(' && !(*end == '$' && end[1] >= '0' && end[1] <= '9')) end++;
    const char *start = end;
    while (start > name && !strchr(" $", start[-1])) start--;
    return chb_arena_text(arena, start, (size_t)(end - start));
}

static uint32_t *counter_of(chb_arena *arena, chb_map *counters, const char *key) {
    uint32_t *counter = chb_map_get_text(counters, key);
    if (!counter) chb_map_set_text(arena, counters, key, counter = NEW(arena, uint32_t));
    return counter;
}

/* An id outranks a name. So a lambda is known by its text wherever it moves within its function, and an edited one by
 * its place, as long as none was added or removed. */
void as_define_lambdas(as_binder *b, saved_functions lambdas) {
    chb_arena *arena = b->arena;
    chb_map totals = {0}, places = {0}, twins = {0};
    FOR_EACH (i, lambdas) ++*counter_of(arena, &totals, enclosing_name(arena, lambdas.items[i]->name));
    FOR_EACH (i, lambdas) {
        saved_function *lambda = lambdas.items[i];
        const char *home = enclosing_name(arena, lambda->name);
        const char *name = chb_arena_format(arena, "lambda %u of %u in %s", ++*counter_of(arena, &places, home),
                                            *counter_of(arena, &totals, home), home);
        const char *text = chb_arena_format(arena, "#%s %016" PRIx64, home, hash_whole_body(b->unit, lambda));
        chb_metadata *metadata = NEW(arena, chb_metadata);
        metadata->id = chb_arena_format(arena, "%s %u", text, ++*counter_of(arena, &twins, text));
        metadata->location = as_locate(b->unit, lambda->body->place);
        as_define_function(b, lambda, name, chb_arena_format(arena, "a lambda in %s", home))->metadata = metadata;
    }
}
