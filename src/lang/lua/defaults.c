/* A field's default: the type that it implies, and how AngelScript writes it. */
#include "emit/spelling.h"
#include "lang/lua/constants.h"
#include "lang/lua/provider.h"
#include "lang/lua/shapes.h"

#include <inttypes.h>
#include <math.h>

/* A local that holds a table may be named many times, so only a table that is written in place is a default. */
static const lua_node *fold(const lua_generator *g, const lua_node *value) {
    const lua_node *folded = lua_fold(g->arena, value);
    return folded->kind == LUA_NODE_TABLE ? value : folded;
}

static const lua_hint *named(const lua_generator *g, const char *name) {
    return chb_arena_copy(g->arena, &(lua_hint){LUA_HINT_NAME, .name = name}, sizeof(lua_hint));
}

static const lua_shape *enum_of(const lua_generator *g, const lua_node *value) {
    const char *path = lua_global_path(g->arena, value);
    return path ? chb_map_get_text(&g->enumerators, lua_registry_name(g->arena, path)) : NULL;
}

static const lua_shape *constructed_by(lua_generator *g, const lua_node *value) {
    const char *path = value->kind == LUA_NODE_CALL ? lua_global_path(g->arena, value->left) : NULL;
    const lua_shape *shape = path ? lua_shape_named(g, path) : NULL;
    return shape && shape->kind == LUA_SHAPE_VALUE ? shape : NULL;
}

static bool is_named(const lua_hint *hint, const char *name) { return hint->name && as_same_text(hint->name, name); }

/* Null unless one type holds both. */
static const lua_hint *unite(const lua_hint *a, const lua_hint *b) {
    if (!a || !b || a->kind != b->kind) return NULL;
    if (a->kind == LUA_HINT_ARRAY) {
        const lua_hint *element = unite(a->element, b->element);
        return !element ? NULL : element == a->element ? a : b;
    }
    if (is_named(a, "integer") && is_named(b, "number")) return b;
    return is_named(a, b->name) || (is_named(a, "number") && is_named(b, "integer")) ? a : NULL;
}

static const lua_hint *hint_of_list(lua_generator *g, const lua_node *table) {
    const lua_hint *element = NULL;
    FOR_EACH (i, table->values) {
        const lua_node *entry = table->values.items[i];
        const lua_hint *own = entry->left ? NULL : lua_hint_of_default(g, entry->right);
        if (!(element = i ? unite(element, own) : own)) return NULL;
    }
    return element ? chb_arena_copy(g->arena, &(lua_hint){LUA_HINT_ARRAY, .element = element}, sizeof *element) : NULL;
}

const lua_hint *lua_hint_of_default(lua_generator *g, const lua_node *value) {
    value = fold(g, value);
    if (value->kind == LUA_NODE_TRUE || value->kind == LUA_NODE_FALSE) return named(g, "boolean");
    if (value->kind == LUA_NODE_INTEGER) return named(g, "integer");
    if (value->kind == LUA_NODE_FLOAT) return named(g, "number");
    if (value->kind == LUA_NODE_STRING) return named(g, "string");
    if (value->kind == LUA_NODE_TABLE) return hint_of_list(g, value);
    const lua_shape *shape = value->kind == LUA_NODE_CALL ? constructed_by(g, value) : enum_of(g, value);
    return shape ? named(g, lua_dotted_name(g->arena, shape->name)) : NULL;
}

static const char *spell_integer(const lua_generator *g, const lua_node *value) {
    const bool is_whole =
        value->kind == LUA_NODE_FLOAT && fabs(value->number) < 0x1p63 && floor(value->number) == value->number;
    if (value->kind != LUA_NODE_INTEGER && !is_whole) return NULL;
    const int64_t integer = is_whole ? (int64_t)value->number : value->integer;
    if (integer > INT32_MIN && integer <= INT32_MAX) return chb_arena_format(g->arena, "%" PRId64, integer);
    return chb_arena_format(g->arena, "int64(uint64(0x%016" PRIX64 "))", (uint64_t)integer);
}

static const char *spell_real(const lua_generator *g, const lua_node *value) {
    if (value->kind != LUA_NODE_INTEGER && value->kind != LUA_NODE_FLOAT) return NULL;
    const double number = value->kind == LUA_NODE_FLOAT ? value->number : (double)value->integer;
    if (isfinite(number)) return emit_stored_number(g->arena, &chb_double_type, &number);
    return chb_arena_format(g->arena, "fpFromIEEE(uint64(0x%s000000000000))",
                            isnan(number) ? "7FF8"
                            : number > 0  ? "7FF0"
                                          : "FFF0");
}

static const char *spell_string(const lua_generator *g, chb_bytes content) {
    chb_text text = {.arena = g->arena};
    chb_text_add(&text, "\"");
    for (const char *at = content.data; at < content.data + content.size; at++) {
        if (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\')
            chb_text_add_bytes(&text, at, 1);
        else
            chb_text_format(&text, "\\x%02X", (unsigned char)*at);
    }
    chb_text_add(&text, "\"");
    return text.data;
}

static const char *spell_construction(lua_generator *g, const lua_node *call, const lua_shape *shape) {
    chb_text text = {.arena = g->arena};
    chb_text_format(&text, "%s(", shape->name);
    FOR_EACH (i, call->values) {
        const lua_node *argument = call->values.items[i];
        const lua_shape *own = lua_shape_of_hint(g, lua_hint_of_default(g, argument));
        const bool is_nested_in_place = argument->kind == LUA_NODE_CALL || (own && own->kind < LUA_SHAPE_VALUE);
        const char *spelled = own && is_nested_in_place ? lua_spell_default(g, argument, own) : NULL;
        if (!spelled) return NULL;
        chb_text_format(&text, "%s%s", i ? ", " : "", spelled);
    }
    chb_text_add(&text, ")");
    return text.data;
}

static const char *spell_table(lua_generator *g, const lua_node *table, const lua_shape *shape) {
    chb_text text = {.arena = g->arena};
    chb_text_add(&text, "{");
    FOR_EACH (i, table->values) {
        const lua_node *entry = table->values.items[i], *key = entry->left ? fold(g, entry->left) : NULL;
        const char *value = lua_spell_default(g, entry->right, shape->element);
        if (!value || (shape->kind == LUA_SHAPE_MAP ? !key || key->kind != LUA_NODE_STRING : key != NULL)) return NULL;
        chb_text_add(&text, i ? ", " : "");
        if (key)
            chb_text_format(&text, "{%s, %s}", spell_string(g, key->text), value);
        else
            chb_text_add(&text, value);
    }
    chb_text_add(&text, "}");
    return text.data;
}

static const char *spell_enumerator(const lua_generator *g, const lua_node *value, const lua_shape *shape) {
    const char *number = spell_integer(g, value);
    if (number) return chb_arena_format(g->arena, "%s(%s)", shape->name, number);
    if (enum_of(g, value) != shape) return NULL;
    return as_qualify(g->arena, shape->name, (value->kind == LUA_NODE_INDEX ? value->right : value)->text.data);
}

const char *lua_spell_default(lua_generator *g, const lua_node *value, const lua_shape *shape) {
    value = fold(g, value);
    switch (shape->kind) {
    case LUA_SHAPE_BOOLEAN:
        return value->kind == LUA_NODE_TRUE ? "true" : value->kind == LUA_NODE_FALSE ? "false" : NULL;
    case LUA_SHAPE_INTEGER: return spell_integer(g, value);
    case LUA_SHAPE_REAL: return spell_real(g, value);
    case LUA_SHAPE_STRING: return value->kind == LUA_NODE_STRING ? spell_string(g, value->text) : NULL;
    case LUA_SHAPE_ENUM: return spell_enumerator(g, value, shape);
    case LUA_SHAPE_VALUE:
        if (as_same_text(shape->name, "fixed") && spell_real(g, value))
            return chb_arena_format(g->arena, "fixed(%s)",
                                    value->kind == LUA_NODE_INTEGER ? spell_integer(g, value) : spell_real(g, value));
        return constructed_by(g, value) == shape ? spell_construction(g, value, shape) : NULL;
    case LUA_SHAPE_ARRAY:
    case LUA_SHAPE_MAP: return value->kind == LUA_NODE_TABLE ? spell_table(g, value, shape) : NULL;
    default: return NULL;
    }
}
