#include "lang/lua/shapes.h"

#include "lang/lua/provider.h"
#include "support/reserved_words.h"

#include <cherub/string.h>

enum { MAX_HINT_DEPTH = 32 };

void lua_generator_error(lua_generator *g, chb_location location, const char *format, ...) {
    chb_text message = {.arena = g->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&message, format, arguments);
    va_end(arguments);
    g->has_failed = !chb_diagnose_error(g->unit->diagnostics, location, "%s", message.data);
}

const chb_type *lua_primitive_type(const char *name) {
    const struct {
        const char *name;
        const chb_type *type;
    } primitives[] = {{"integer", &chb_int64_type}, {"number", &chb_double_type}, {"boolean", &chb_bool_type},
                      {"string", &chb_string_type}, {"bool", &chb_bool_type},     {"float", &chb_float_type},
                      {"double", &chb_double_type}, {"int", &chb_int32_type},     {"int8", &chb_int8_type},
                      {"int16", &chb_int16_type},   {"int32", &chb_int32_type},   {"int64", &chb_int64_type},
                      {"uint", &chb_uint32_type},   {"uint8", &chb_uint8_type},   {"uint16", &chb_uint16_type},
                      {"uint32", &chb_uint32_type}, {"uint64", &chb_uint64_type}};
    for (size_t i = 0; i < CHB_COUNT(primitives); i++)
        if (as_same_text(primitives[i].name, name)) return primitives[i].type;
    return NULL;
}

const char *lua_registry_name(chb_arena *arena, const char *name) {
    const char *dot = strchr(name, '.');
    if (!dot) return name;
    chb_text text = {.arena = arena};
    for (; dot; name = dot + 1, dot = strchr(name, '.')) chb_text_format(&text, "%.*s::", (int)(dot - name), name);
    chb_text_add(&text, name);
    return text.data;
}

const char *lua_dotted_name(chb_arena *arena, const char *name) {
    chb_text text = {.arena = arena};
    for (const char *colons; (colons = strstr(name, "::")); name = colons + 2)
        chb_text_format(&text, "%.*s.", (int)(colons - name), name);
    chb_text_add(&text, name);
    return text.data;
}

static lua_shape_kind kind_of(const chb_type *type) {
    if (type == &chb_string_type) return LUA_SHAPE_STRING;
    switch (type->kind) {
    case CHB_KIND_BOOL: return LUA_SHAPE_BOOLEAN;
    case CHB_KIND_ENUM: return LUA_SHAPE_ENUM;
    case CHB_KIND_VALUE: return LUA_SHAPE_VALUE;
    case CHB_KIND_CLASS: return LUA_SHAPE_CLASS;
    case CHB_KIND_INTERFACE: return LUA_SHAPE_INTERFACE;
    default:
        return chb_type_is_integer(type) ? LUA_SHAPE_INTEGER
               : chb_type_is_real(type)  ? LUA_SHAPE_REAL
                                         : LUA_SHAPE_OTHER_OBJECT;
    }
}

static lua_shape *add_shape(lua_generator *g, lua_shape shape) {
    lua_shape *added = chb_arena_copy(g->arena, &shape, sizeof shape);
    chb_map_set_text(g->arena, &g->shapes, shape.name, added);
    return added;
}

static void add_enumerator(lua_generator *g, const lua_shape *shape, const char *name) {
    chb_map_set_text(g->arena, &g->enumerators, as_qualify(g->arena, shape->name, name), shape);
    chb_map_set_text(g->arena, &g->enumerators, as_qualify(g->arena, as_space_of(g->arena, shape->name), name), shape);
}

static const lua_shape *add_imported(lua_generator *g, const chb_type *type) {
    const lua_shape *shape = add_shape(g, (lua_shape){kind_of(type), type->name, .imported = type});
    for (uint32_t i = 0; i < type->enumerator_count; i++) add_enumerator(g, shape, type->enumerators[i].name);
    return shape;
}

static void add_declared(lua_generator *g, const as_declaration *declaration) {
    const as_token *name = declaration->name_token;
    if (as_token_is(declaration->first, "typedef")) return;
    const lua_shape_kind kind = as_token_is(name - 1, "class")       ? LUA_SHAPE_CLASS
                                : as_token_is(name - 1, "interface") ? LUA_SHAPE_INTERFACE
                                : as_token_is(name - 1, "enum")      ? LUA_SHAPE_ENUM
                                                                     : LUA_SHAPE_OTHER_OBJECT;
    const lua_shape *shape = add_shape(g, (lua_shape){kind, declaration->name, .declared = declaration});
    for (const as_token *token = name + 1; kind == LUA_SHAPE_ENUM && token < name + 1 + name[1].partner; token++)
        if ((token->kind == '{' || token->kind == ',') && token[1].kind == AS_TOKEN_WORD)
            add_enumerator(g, shape, chb_arena_text(g->arena, token[1].text, token[1].size));
}

void lua_collect_shapes(lua_generator *g) {
    const as_unit *unit = g->unit;
    for (uint32_t m = 0; m < unit->options.import_count; m++) {
        const chb_module *module = unit->options.imports[m];
        for (uint32_t i = 0; i < module->type_count; i++)
            if (!module->types[i]->instance_of && !(module->types[i]->flags & CHB_TYPE_TEMPLATE))
                add_imported(g, module->types[i]);
    }
    FOR_EACH (i, unit->declarations)
        if (unit->declarations.items[i]->kind == AS_DECLARES_TYPE) add_declared(g, unit->declarations.items[i]);
    FOR_EACH (i, g->program->files) {
        lua_class *class = g->program->files.items[i]->class;
        if (!class) continue;
        const lua_shape *twin = chb_map_get_text(&g->shapes, class->name);
        const chb_location location = lua_locate(class->file->chunk, class->statement);
        if (twin && twin->declared)
            lua_generator_error(g, location, "the name %s is taken by the type at %s:%u", class->name,
                                twin->declared->metadata.location.file, twin->declared->metadata.location.line);
        else if (chb_is_reserved_word(class->name, strlen(class->name)) || lua_primitive_type(class->name))
            lua_generator_error(g, location, "'%s' is a reserved word, and cannot name a class", class->name);
        add_shape(g, (lua_shape){LUA_SHAPE_CLASS, class->name, .class = class});
    }
}

const lua_shape *lua_shape_named(lua_generator *g, const char *name) {
    const chb_type *primitive = lua_primitive_type(name);
    const lua_shape *shape =
        chb_map_get_text(&g->shapes, primitive ? primitive->name : lua_registry_name(g->arena, name));
    return shape || !primitive ? shape : add_imported(g, primitive);
}

const char *lua_spell_shared(const lua_generator *g, const lua_shape *shape) {
    return shape->kind >= LUA_SHAPE_CLASS ? chb_arena_format(g->arena, "%s@", shape->name) : shape->name;
}

static const lua_shape *container_of(lua_generator *g, lua_shape_kind kind, const lua_shape *element) {
    if (!element || (kind == LUA_SHAPE_MAP && element->kind >= LUA_SHAPE_ARRAY)) return NULL;
    const char *name =
        kind == LUA_SHAPE_MAP ? "dictionary" : chb_arena_format(g->arena, "array<%s>", lua_spell_shared(g, element));
    return chb_arena_copy(g->arena, &(lua_shape){kind, name, .element = element}, sizeof(lua_shape));
}

static const lua_shape *shape_of_hint(lua_generator *g, const lua_hint *hint, uint32_t depth) {
    const lua_shape *shape = NULL;
    if (!hint || depth > MAX_HINT_DEPTH) return NULL;
    if (hint->kind == LUA_HINT_NAME && !(shape = lua_shape_named(g, hint->name)))
        shape = shape_of_hint(g, chb_map_get_text(&g->program->aliases, hint->name), depth + 1);
    if (hint->kind == LUA_HINT_ARRAY)
        shape = container_of(g, LUA_SHAPE_ARRAY, shape_of_hint(g, hint->element, depth + 1));
    if (hint->kind == LUA_HINT_MAP && hint->key->kind == LUA_HINT_NAME && as_same_text(hint->key->name, "string"))
        shape = container_of(g, LUA_SHAPE_MAP, shape_of_hint(g, hint->element, depth + 1));
    const bool takes_nil = shape && (shape->kind >= LUA_SHAPE_CLASS || as_same_text(shape->name, "Entity"));
    return !hint->is_optional || takes_nil ? shape : NULL;
}

const lua_shape *lua_shape_of_hint(lua_generator *g, const lua_hint *hint) { return shape_of_hint(g, hint, 0); }

const char *lua_spell_name(const lua_generator *g, const char *name) {
    static const char *const taken[] = {"this", "super", "array", "weakref", "const_weakref"};
    bool is_taken = chb_is_reserved_word(name, strlen(name)) || chb_map_get_text(&g->shapes, name);
    for (size_t i = 0; i < CHB_COUNT(taken); i++) is_taken |= as_same_text(name, taken[i]);
    return is_taken ? chb_arena_format(g->arena, "%s_", name) : name;
}
