/* What a Lua class inherits from classes of any language, before the compiler has seen those of the scripts. */
#include "lang/lua/shapes.h"

/* Interfaces and mixins may name each other in a cycle, which the compiler will report. */
enum { MAX_BASE_DEPTH = 8 };

static const char *resolve_base(const lua_generator *g, const as_declaration *class, uint32_t index) {
    const char *written = class->bases.items[index].name;
    const char *name = as_resolve_name(g->arena, &g->shapes, class->space, written);
    return name ? name : as_resolve_name(g->arena, &g->unit->declared, class->space, written);
}

const lua_shape *lua_parent_shape(lua_generator *g, const lua_shape *shape) {
    if (shape->class) return shape->class->parent_name ? lua_shape_named(g, shape->class->parent_name) : NULL;
    if (shape->imported) return shape->imported->parent ? lua_shape_named(g, shape->imported->parent->name) : NULL;
    for (uint32_t i = 0; shape->declared && i < shape->declared->bases.count; i++) {
        const char *name = resolve_base(g, shape->declared, i);
        const lua_shape *base = name ? chb_map_get_text(&g->shapes, name) : NULL;
        if (base && base->kind == LUA_SHAPE_CLASS) return base;
    }
    return NULL;
}

/* In the class itself, or its interfaces and mixins. */
static const as_declaration *find_member(const lua_generator *g, const as_declaration *class, const char *name,
                                         uint32_t depth) {
    const as_declaration *member = chb_map_get_text(&g->unit->declared, as_qualify(g->arena, class->name, name));
    for (uint32_t i = 0; !member && depth < MAX_BASE_DEPTH && i < class->bases.count; i++) {
        const char *base_name = resolve_base(g, class, i);
        const as_declaration *base = base_name ? chb_map_get_text(&g->unit->declared, base_name) : NULL;
        if (base && (base->kind == AS_DECLARES_MIXIN || as_token_is(base->name_token - 1, "interface")))
            member = find_member(g, base, name, depth + 1);
    }
    return member;
}

/* With each type's full name, since the copy stands outside the namespace. */
static const char *copy_tokens(const lua_generator *g, const char *space, const as_token *token, const as_token *end) {
    chb_text text = {.arena = g->arena};
    chb_text_add(&text, "");
    for (; token < end; token++) {
        const char *word = chb_arena_text(g->arena, token->text, token->size);
        const bool may_be_type = token->kind == AS_TOKEN_WORD && token[-1].kind != AS_TOKEN_SCOPE;
        const char *type = may_be_type ? as_resolve_name(g->arena, &g->shapes, space, word) : NULL;
        if (as_same_text(word, "private") || as_same_text(word, "protected") || strchr(word, '\n')) continue;
        chb_text_format(&text, "%s%s", token->comment_size && text.size ? " " : "", type ? type : word);
    }
    return text.data;
}

static uint32_t count_parameters(const as_token *opening) {
    uint32_t count = opening->partner > 1;
    for (const as_token *token = opening + 1; token < opening + opening->partner; token++) {
        count += token->kind == ',';
        if (token->partner > 0) token += token->partner;
    }
    return count;
}

static const lua_signature *declared_signature(const lua_generator *g, const as_declaration *class,
                                               const lua_function *method) {
    const as_declaration *best = NULL;
    for (const as_declaration *other = find_member(g, class, method->name, 0); other; other = other->overload) {
        const as_token *opening = other->name_token + 1;
        if (other->kind != AS_DECLARES_FUNCTION || opening->kind != '(' || other->first == other->name_token) continue;
        if (!best || count_parameters(opening) + 1 == method->node->variables.count) best = other;
    }
    if (!best) return NULL;
    const as_token *opening = best->name_token + 1, *end = opening + opening->partner + 1;
    const char *parameters = copy_tokens(g, best->space, opening, end + as_token_is(end, "const"));
    const lua_signature signature = {
        copy_tokens(g, best->space, best->first, best->name_token),
        best->is_accessor ? chb_arena_format(g->arena, "%s property", parameters) : parameters, NULL};
    return chb_arena_copy(g->arena, &signature, sizeof signature);
}

static const lua_signature *imported_signature(const lua_generator *g, const chb_type *type,
                                               const lua_function *method) {
    const chb_function *best = NULL;
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *other = type->functions[i];
        if (!(other->flags & CHB_FUNCTION_METHOD) || !as_same_text(other->name, method->name)) continue;
        if (!best || other->parameter_count == method->node->variables.count) best = other;
    }
    if (!best) return NULL;
    as_speller result = {{.arena = g->arena}, .owner = type}, parameters = result;
    as_spell_type(&result, as_result_seen(best));
    as_spell_parameters(&parameters, best);
    if (as_method_is_const(best)) chb_text_add(&parameters.text, " const");
    return chb_arena_copy(g->arena, &(lua_signature){result.text.data, parameters.text.data, NULL},
                          sizeof(lua_signature));
}

static const lua_signature *signature_in(const lua_generator *g, const lua_shape *shape, const lua_function *method) {
    if (shape->declared) return declared_signature(g, shape->declared, method);
    if (shape->imported) return imported_signature(g, shape->imported, method);
    return chb_map_get_pointer(&g->signatures, chb_map_get_text(&shape->class->functions_by_name, method->name));
}

const lua_signature *lua_inherited_signature(lua_generator *g, const lua_class *class, const lua_function *method) {
    const lua_signature *found = NULL;
    for (const lua_shape *shape = lua_shape_named(g, class->name); !found && (shape = lua_parent_shape(g, shape));)
        found = signature_in(g, shape, method);
    for (uint32_t i = 0; !found && i < class->annotations.interfaces.count; i++) {
        const lua_shape *shape = lua_shape_of_hint(g, class->annotations.interfaces.items[i].hint);
        if (shape && shape->kind == LUA_SHAPE_INTERFACE) found = signature_in(g, shape, method);
    }
    return found;
}

void lua_find_descendants(lua_generator *g) {
    FOR_EACH (i, g->unit->declarations) {
        const as_declaration *class = g->unit->declarations.items[i];
        const lua_shape *shape = class->bases.count ? chb_map_get_text(&g->shapes, class->name) : NULL;
        for (uint32_t depth = 0; shape && depth < LUA_MAX_ANCESTORS; shape = lua_parent_shape(g, shape), depth++) {
            if (!shape->class) continue;
            lua_declarations *found = chb_map_get_pointer(&g->descendants, shape->class);
            if (!found)
                chb_map_set_pointer(g->arena, &g->descendants, shape->class, found = NEW(g->arena, lua_declarations));
            APPEND(g->arena, *found, class);
        }
    }
}

const lua_signature *lua_descendant_signature(lua_generator *g, const lua_function *method) {
    const lua_declarations *descendants = chb_map_get_pointer(&g->descendants, method->owner);
    const lua_signature *found = NULL;
    for (uint32_t i = 0; descendants && !found && i < descendants->count; i++)
        found = declared_signature(g, descendants->items[i], method);
    return found;
}

static bool has_field(lua_generator *g, const lua_shape *owner, const char *name, const lua_shape **shape) {
    if (owner->class)
        return (*shape = chb_map_get_pointer(&g->field_shapes, chb_map_get_text(&owner->class->fields_by_name, name)));
    if (owner->declared) {
        const as_declaration *field = find_member(g, owner->declared, name, 0);
        if (!field || field->kind != AS_DECLARES_VARIABLE) return false;
        *shape = lua_shape_named(g, copy_tokens(g, field->space, field->first, field->name_token));
        return true;
    }
    for (uint32_t i = 0; i < owner->imported->field_count; i++) {
        if (!as_same_text(owner->imported->fields[i].name, name)) continue;
        *shape = lua_shape_named(g, owner->imported->fields[i].type->name);
        return true;
    }
    return false;
}

bool lua_inherits_field(lua_generator *g, const lua_class *class, const char *name, const lua_shape **shape) {
    for (const lua_shape *owner = lua_shape_named(g, class->name); (owner = lua_parent_shape(g, owner));)
        if (has_field(g, owner, name, shape)) return true;
    return false;
}
