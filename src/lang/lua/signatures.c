/* Decides which functions the other languages can call, and with what types. */
#include "lang/lua/provider.h"
#include "lang/lua/shapes.h"

#include <ctype.h>

static bool returns_a_value(const lua_node *statement) {
    if (!statement) return false;
    if (statement->kind == LUA_NODE_RETURN) return statement->values.count;
    for (uint32_t i = 0; statement->kind == LUA_NODE_BLOCK && i < statement->values.count; i++)
        if (returns_a_value(statement->values.items[i])) return true;
    return returns_a_value(statement->body) || (statement->kind == LUA_NODE_IF && returns_a_value(statement->right));
}

bool lua_is_constructor(const lua_function *function) {
    return function && function->is_method && as_same_text(function->name, "new") &&
           !returns_a_value(function->node->body);
}

static const char *annotated_result(lua_generator *g, const lua_function *function) {
    const lua_member_hints results = function->annotations.results;
    if (!results.count) return returns_a_value(function->node->body) ? NULL : "void";
    const lua_hint *hint = results.items[0].hint;
    if (results.count > 1) return NULL;
    if (hint->kind == LUA_HINT_NAME && (as_same_text(hint->name, "nil") || as_same_text(hint->name, "void")))
        return "void";
    const lua_shape *shape = lua_shape_of_hint(g, hint);
    return shape ? lua_spell_shared(g, shape) : NULL;
}

static const lua_signature *annotated_signature(lua_generator *g, const lua_function *function) {
    const char *result = annotated_result(g, function);
    if (!result || function->node->is_vararg) return NULL;
    chb_text parameters = {.arena = g->arena}, arguments = {.arena = g->arena};
    chb_map names = {0};
    chb_text_add(&parameters, "(");
    chb_text_add(&arguments, "");
    for (uint32_t i = function->is_method; i < function->node->variables.count; i++) {
        const char *name = function->node->variables.items[i]->name, *separator = arguments.size ? ", " : "";
        const lua_member_hint *said = lua_find_member_hint(&function->annotations.parameters, name);
        const lua_shape *shape = said ? lua_shape_of_hint(g, said->hint) : NULL;
        if (!shape) return NULL;
        name = chb_map_get_text(&names, name) ? chb_arena_format(g->arena, "%s%u", name, i) : lua_spell_name(g, name);
        chb_map_set_text(g->arena, &names, name, name);
        chb_text_format(&parameters, "%s%s %s", separator, lua_spell_shared(g, shape), name);
        chb_text_format(&arguments, "%s%s", separator, name);
    }
    chb_text_add(&parameters, ")");
    return chb_arena_copy(g->arena, &(lua_signature){result, parameters.data, arguments.data}, sizeof(lua_signature));
}

/* Its types as Lua sees them, so without the widths of numbers, `const` and `&in`. */
static const char *outline(lua_generator *g, const lua_signature *signature) {
    chb_text text = {.arena = g->arena};
    chb_text_add(&text, "");
    for (const char *at = chb_arena_format(g->arena, "%s%s", signature->result, signature->parameters); *at;) {
        size_t size = 0;
        while (isalnum((unsigned char)at[size]) || at[size] == '_' || at[size] == ':') size++;
        const char *word = chb_arena_text(g->arena, at, size);
        const lua_shape *shape = size ? lua_shape_named(g, word) : NULL;
        if (shape && (shape->kind == LUA_SHAPE_INTEGER || shape->kind == LUA_SHAPE_REAL))
            chb_text_add(&text, shape->kind == LUA_SHAPE_INTEGER ? "integer " : "number ");
        else if (shape || as_same_text(word, "out") || as_same_text(word, "array"))
            chb_text_format(&text, "%s ", word);
        else if (*at == '(' || *at == ',')
            chb_text_add_bytes(&text, at, 1);
        at += size ? size : 1;
    }
    return text.data;
}

/* Other engines call `update`. Here that would never run, unless its own file calls it. */
static void warn_of_small_initial(lua_generator *g, const lua_function *method) {
    char *name = chb_arena_text(g->arena, method->name, strlen(method->name));
    *name = (char)toupper((unsigned char)*name);
    const lua_function meant = {.name = name, .node = method->node};
    if (chb_map_get_text(&method->owner->functions_by_name, name) || !lua_inherited_signature(g, method->owner, &meant))
        return;
    const char *use = chb_arena_format(g->arena, ":%s(", method->name),
               *first = strstr(method->file->chunk->text.data, use);
    if (first && !strstr(first + 1, use))
        chb_diagnose(g->unit->diagnostics, CHB_SEVERITY_WARNING, lua_locate(method->file->chunk, method->statement),
                     "%s overrides nothing; did you mean %s?", method->title, name);
}

const lua_signature *lua_find_signature(lua_generator *g, const lua_function *function) {
    const lua_annotations *said = &function->annotations;
    if (!function->owner)
        return said->attributes || said->parameters.count || said->results.count ? annotated_signature(g, function)
                                                                                 : NULL;
    const bool is_replaced = chb_map_get_text(&function->owner->functions_by_name, function->name) != function;
    if (is_replaced || strncmp(function->name, "__", 2) == 0) return NULL;
    if (lua_is_constructor(function)) return annotated_signature(g, function);
    const lua_signature *inherited = lua_inherited_signature(g, function->owner, function);
    if (function->is_method) {
        if (inherited) return inherited;
        warn_of_small_initial(g, function);
        const lua_signature *own = annotated_signature(g, function), *override = lua_descendant_signature(g, function);
        return !own || (override && as_same_text(outline(g, own), outline(g, override))) ? override : own;
    }
    if (inherited)
        lua_generator_error(g, lua_locate(function->file->chunk, function->statement),
                            "%s is a method, so write it with a colon: `function %s:%s`", function->name,
                            function->owner->variable->name, function->name);
    return NULL;
}

static bool seems_to_call(const char *script, const lua_function *function) {
    const size_t size = strlen(function->name);
    for (const char *at = script; (at = strstr(at, function->name)); at++) {
        const unsigned char before = at > script ? (unsigned char)at[-1] : ' ';
        if (at[size] == '(' && !isalnum(before) && before != '_' && (before != '.' || function->owner)) return true;
    }
    return false;
}

static const char *what_it_lacks(chb_arena *arena, const lua_function *function) {
    const lua_annotations *said = &function->annotations;
    if (function->node->is_vararg) return "it has named parameters in place of `...`";
    for (uint32_t i = function->is_method; i < function->node->variables.count; i++) {
        const char *name = function->node->variables.items[i]->name;
        if (!lua_find_member_hint(&said->parameters, name))
            return chb_arena_format(arena, "'%s' has a ---@param", name);
    }
    if (said->results.count > 1) return "it has only one result";
    if (!said->results.count && returns_a_value(function->node->body)) return "its result has a ---@return";
    return said->parameters.count || said->results.count
               ? "each ---@param and ---@return names a type of the registry's"
               : "it has an annotation, such as ---@return nil";
}

static void explain(const lua_program *program, const lua_function *function, const char *script,
                    chb_diagnostics *diagnostics) {
    if (function->is_typed || !seems_to_call(script, function)) return;
    chb_diagnose(diagnostics, CHB_SEVERITY_NOTE, lua_locate(function->file->chunk, function->statement),
                 "only Lua can call %s, until %s", function->title, what_it_lacks(program->arena, function));
}

void lua_explain_untyped(const lua_program *program, const char *script, chb_diagnostics *diagnostics) {
    FOR_EACH (i, program->files) {
        const lua_file *file = program->files.items[i];
        FOR_EACH (n, file->globals) explain(program, file->globals.items[n], script, diagnostics);
        for (uint32_t n = 0; file->class && n < file->class->functions.count; n++)
            explain(program, file->class->functions.items[n], script, diagnostics);
    }
}
