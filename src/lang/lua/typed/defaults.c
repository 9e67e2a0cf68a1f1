/* Default arguments, which the registry keeps as AngelScript's source. */
#include "lua/defaults.h"
#include "lang/lua/typed/lowering.h"

static chb_text as_lua(chb_arena *arena, chb_lua_default text) {
    chb_text source = {.arena = arena};
    chb_text_add(&source, "return ");
    while (text.start < text.end) {
        const chb_lua_default token = chb_lua_default_take(&text);
        chb_text_add_bytes(&source, token.start, (size_t)(token.end - token.start));
    }
    return source;
}

const value *typed_default_value(lowering *l, const chb_function *function, uint32_t index) {
    const chb_lua_default text = chb_lua_default_of(function, index);
    const chb_enumerator *enumerator = chb_lua_default_enumerator(text, function->parameters[index].type);
    if (enumerator) return typed_scalar(l, typed_whole(enumerator->value));
    const lua_chunk **parsed = NOTE(l, l->node, &function->parameters[index], const lua_chunk *);
    if (!*parsed) {
        const chb_text source = as_lua(l->whole->module->arena, text);
        chb_diagnostics quiet = {.callback = chb_ignore_diagnostic};
        *parsed = lua_parse(l->whole->module->arena, "default", (chb_bytes){source.data, source.size}, &quiet);
    }
    const lua_nodes *returned = *parsed ? &(*parsed)->function->body->values.items[0]->values : NULL;
    if (!returned || returned->count != 1)
        return typed_refuse(l, "typed Lua cannot work out the default '%.*s' of %s; give that argument",
                            (int)(text.end - text.start), text.start, function->name);
    const lua_node *node = l->node;
    const bool was_library = l->closure->is_library;
    l->closure->is_library = true;
    const value *result = typed_expression(l, returned->items[0]);
    l->closure->is_library = was_library;
    l->node = node;
    return result;
}
