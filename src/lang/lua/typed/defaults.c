/* Default arguments, which the registry keeps as AngelScript's source. */
#include "lang/lua/typed/lowering.h"
#include "support/characters.h"

/* The next of these characters that is in no brackets and no string. */
static const char *find_outermost(const char *text, const char *wanted) {
    for (int depth = 0; *text && (depth || !strchr(wanted, *text)); text++) {
        depth += (*text == '(') - (*text == ')');
        if (*text == '"' && strchr(text + 1, '"')) text = strchr(text + 1, '"');
    }
    return text;
}

const char *typed_default_text(lowering *l, const chb_function *function, uint32_t index) {
    if (function->parameters[index].default_text) return function->parameters[index].default_text;
    const char *at = function->declaration ? strchr(function->declaration, '(') : NULL;
    const uint32_t first = function->flags & CHB_FUNCTION_METHOD ? 1 : 0;
    if (!at || index < first) return NULL;
    for (uint32_t i = first; i < index && *at; i++)
        if (!(function->parameters[i].flags & CHB_HIDDEN)) at = find_outermost(at + 1, ",)");
    if (*at) at = find_outermost(at + 1, "=,)");
    if (*at != '=') return NULL;
    at += 1 + strspn(at + 1, " ");
    return chb_arena_text(l->arena, at, (size_t)(find_outermost(at, ",)") - at));
}

static bool is_word_character(char character) { return chb_is_name_character(character) || character == '.'; }

static chb_text as_lua(chb_arena *arena, const char *text) {
    static const char *const casts[] = {"int", "uint", "int64", "uint64", "float", "double"};
    chb_text source = {.arena = arena};
    chb_text_add(&source, "return ");
    for (size_t length = 1; *text && *text != '"'; text += length) {
        for (length = 1; is_word_character(*text) && is_word_character(text[length]);) length++;
        const char *word = chb_arena_text(arena, text, length);
        for (size_t i = 0; i < CHB_COUNT(casts); i++)
            if (typed_same(word, casts[i])) word = "";
        if (*text == ':') word = ".", length += text[1] == ':';
        const bool has_suffix = chb_is_digit(*text) && text[length - 1] == 'f' && text[1] != 'x';
        chb_text_format(&source, "%.*s", (int)strlen(word) - has_suffix, typed_same(word, "null") ? "nil " : word);
    }
    chb_text_add(&source, text);
    return source;
}

const value *typed_default_value(lowering *l, const chb_function *function, uint32_t index) {
    const char *text = typed_default_text(l, function, index), *colon = strrchr(text, ':');
    const chb_type *type = function->parameters[index].type;
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        if (typed_same(type->enumerators[i].name, colon ? colon + 1 : text))
            return typed_scalar(l, typed_whole(type->enumerators[i].value));
    const lua_chunk **parsed = NOTE(l, l->node, &function->parameters[index], const lua_chunk *);
    if (!*parsed) {
        const chb_text source = as_lua(l->whole->arena, text);
        chb_diagnostics quiet = {.callback = chb_ignore_diagnostic};
        *parsed = lua_parse(l->whole->arena, "default", (chb_bytes){source.data, source.size}, &quiet);
    }
    const lua_nodes *returned = *parsed ? &(*parsed)->function->body->values.items[0]->values : NULL;
    if (!returned || returned->count != 1)
        return typed_refuse(l, "typed Lua cannot work out the default '%s' of %s; give that argument", text,
                            function->name);
    const lua_node *node = l->node;
    const bool was_library = l->closure->is_library;
    l->closure->is_library = true;
    const value *result = typed_expression(l, returned->items[0]);
    l->closure->is_library = was_library;
    l->node = node;
    return result;
}
