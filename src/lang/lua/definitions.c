/* Writes the file from which lua-language-server learns what scripts may use. */
#include "lang/lua/provider.h"
#include "lang/lua/shapes.h"
#include "support/attributes.h"
#include "support/characters.h"

#include <cherub/string.h>

#include <inttypes.h>

static const char prelude[] = "---@meta\n"
                              "-- Written by `cherub defs` for lua-language-server. Changes will be lost.\n\n"
                              "---@alias bool boolean\n---@alias float number\n---@alias double number\n"
                              "---@alias int integer\n---@alias int8 integer\n---@alias int16 integer\n"
                              "---@alias int32 integer\n---@alias int64 integer\n---@alias uint integer\n"
                              "---@alias uint8 integer\n---@alias uint16 integer\n---@alias uint32 integer\n"
                              "---@alias uint64 integer\n\n"
                              "---The parent of a class that needs no other.\n"
                              "---@class Object\n---@field super any\nObject = {}\n\n"
                              "---Declares the class of a file.\n---@return any\nfunction Object:extend() end\n\n"
                              "---@param class Object\n---@return boolean\nfunction Object:is(class) end\n\n"
                              "function Object:new(...) end\n\n";

typedef struct writer {
    chb_arena *arena;
    chb_text text;
    chb_map types;   /* by name; of two, the later hides the earlier */
    chb_map tables;  /* the names that have been given a table */
    chb_map written; /* many overloads are one in Lua */
} writer;

static bool is_lua_class(const chb_type *type) { return type->provider && as_same_text(type->provider, "lua"); }

/* Whether it is a dotted name that Lua can write and has not taken. */
static bool is_free_name(const char *name) {
    static const char *const taken[] = {"assert", "coroutine", "debug",   "error", "io",    "ipairs", "load",
                                        "math",   "next",      "os",      "pairs", "pcall", "print",  "require",
                                        "select", "string",    "package", "table", "type",  "utf8",   "Object"};
    for (size_t i = 0; i < CHB_COUNT(taken); i++)
        if (strcspn(name, ".") == strlen(taken[i]) && strncmp(name, taken[i], strlen(taken[i])) == 0) return false;
    for (size_t size; *name; name += size + (name[size] == '.'))
        if (lua_is_keyword(name, size = strcspn(name, ".")) || memchr(name, '<', size) || memchr(name, ' ', size))
            return false;
    return true;
}

static const char *spell_type(const writer *w, const chb_type *type) {
    if (type->kind == CHB_KIND_BOOL) return "boolean";
    if (type->kind != CHB_KIND_ENUM && chb_type_is_number(type)) return chb_type_is_real(type) ? "number" : "integer";
    if (type == &chb_string_type) return "string";
    if (type->kind == CHB_KIND_DICTIONARY) return "table<string, any>";
    if (type->kind == CHB_KIND_ARRAY && type->element)
        return chb_arena_format(w->arena, "%s[]", spell_type(w, type->element));
    const char *name = lua_dotted_name(w->arena, type->name);
    return chb_map_get_text(&w->types, type->name) == type && is_free_name(name) ? name : "any";
}

static const char *spell_argument_type(const writer *w, const chb_parameter *parameter) {
    const bool takes_nil = (parameter->flags & CHB_HANDLE) || as_same_text(parameter->type->name, "Entity");
    return chb_arena_format(w->arena, "%s%s", spell_type(w, parameter->type), takes_nil ? "|nil" : "");
}

static void write_documentation(chb_text *text, const chb_metadata *metadata) {
    for (const char *line = metadata ? metadata->documentation : NULL; line && *line; line += strspn(line, "\r\n")) {
        const size_t size = strcspn(line, "\r\n");
        chb_text_format(text, "---%s%.*s\n", line[strspn(line, " \t")] == '@' ? "\\" : "", (int)size, line);
        line += size;
    }
}

static void open_namespaces(writer *w, const char *name) {
    for (const char *dot = name; (dot = strchr(dot, '.')); dot++) {
        const char *space = chb_arena_text(w->arena, name, (size_t)(dot - name));
        if (!chb_map_get_text(&w->tables, space)) chb_text_format(&w->text, "%s = {}\n\n", space);
        chb_map_set_text(w->arena, &w->tables, space, space);
    }
}

static bool is_argument(const chb_function *function, uint32_t index) {
    return as_parameter_is_written(function, index) && !(function->parameters[index].flags & CHB_OUT);
}

static const char *parameter_name(const writer *w, const chb_function *function, uint32_t index) {
    const char *name = function->parameters[index].name;
    if (!name || !lua_is_name(name)) return chb_arena_format(w->arena, "value%u", index + 1);
    return lua_is_keyword(name, strlen(name)) || as_same_text(name, "self") ? chb_arena_format(w->arena, "%s_", name)
                                                                            : name;
}

static const chb_type *result_of(const chb_function *function) {
    const chb_type *type = function->result.type;
    return type && type->kind != CHB_KIND_VOID ? type : NULL;
}

static const char *spell_function_type(const writer *w, const chb_function *function) {
    chb_text text = {.arena = w->arena};
    chb_text_add(&text, "fun(");
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (is_argument(function, i))
            chb_text_format(&text, "%s%s%s: %s", text.size > strlen("fun(") ? ", " : "", parameter_name(w, function, i),
                            function->parameters[i].default_text ? "?" : "",
                            spell_type(w, function->parameters[i].type));
    chb_text_add(&text, ")");
    if (result_of(function)) chb_text_format(&text, ": %s", spell_type(w, result_of(function)));
    return text.data;
}

static void write_once(writer *w, const chb_metadata *metadata, const char *text) {
    if (chb_map_get_text(&w->written, text)) return;
    chb_map_set_text(w->arena, &w->written, text, text);
    write_documentation(&w->text, metadata);
    chb_text_add(&w->text, text);
}

/* With `generic`, that is the type of the last parameter, which names the class of the result. */
static void write_form(writer *w, const chb_function *function, const char *name, const char *generic) {
    chb_text text = {.arena = w->arena}, names = {.arena = w->arena};
    const bool passes_more = as_same_text(name, "StartCoroutine");
    chb_text_add(&names, "");
    chb_text_add(&text, generic ? "---@generic T\n" : "");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        if (!is_argument(function, i)) continue;
        const char *type = passes_more                                     ? "function"
                           : generic && i + 1 == function->parameter_count ? generic
                                                                           : spell_argument_type(w, parameter);
        chb_text_format(&text, "---@param %s%s %s\n", parameter_name(w, function, i),
                        parameter->default_text ? "?" : "", type);
        chb_text_format(&names, "%s%s", names.size ? ", " : "", parameter_name(w, function, i));
    }
    if (result_of(function))
        chb_text_format(&text, "---@return %s\n", generic ? "T" : spell_type(w, result_of(function)));
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].flags & (CHB_OUT | CHB_IN_OUT))
            chb_text_format(&text, "---@return %s\n", spell_type(w, function->parameters[i].type));
    chb_text_format(&text, "function %s(%s%s) end\n\n", name, names.data, passes_more ? ", ..." : "");
    write_once(w, function->metadata, text.data);
}

static void write_function(writer *w, const chb_function *function, const char *name) {
    const chb_metadata *metadata = function->metadata;
    if (metadata && chb_attributes_find(metadata->attributes, metadata->attribute_count, "Generic")) {
        write_form(w, function, name, "`T`");
        chb_text_format(&w->text, "---@param class Object\n---@return any\nfunction %s(class) end\n\n", name);
    } else {
        write_form(w, function, name, NULL);
    }
}

static void write_field(writer *w, const char *name, const chb_type *type, const chb_metadata *metadata) {
    write_documentation(&w->text, metadata);
    chb_text_format(&w->text, "---@field public %s %s\n", name, spell_type(w, type));
}

/* Null unless it reads a property. */
static const char *property_name(const chb_function *function) {
    const char *bare = as_bare_name(function->name);
    return (function->flags & CHB_FUNCTION_ACCESSOR) && strncmp(bare, "get_", 4) == 0 && result_of(function) ? bare + 4
                                                                                                             : NULL;
}

static bool is_operator(const chb_function *function) {
    const char *name = function->name;
    return (function->flags & CHB_FUNCTION_OPERATOR) || (strncmp(name, "op", 2) == 0 && chb_is_capital(name[2]));
}

static void write_operator(writer *w, const chb_function *function) {
    static const char *const operators[][3] = {{"opAdd", "+", "add"}, {"opSub", "-", "sub"}, {"opMul", "*", "mul"},
                                               {"opDiv", "/", "div"}, {"opMod", "%", "mod"}, {"opNeg", "-", "unm"}};
    const bool is_unary = function->parameter_count == 1;
    for (size_t i = 0; i < CHB_COUNT(operators) && result_of(function); i++) {
        if (!as_same_text(function->name, operators[i][0]) && !as_same_text(function->name, operators[i][1])) continue;
        if (is_unary != as_same_text(operators[i][2], "unm") || function->parameter_count > 2) continue;
        chb_text_format(&w->text, "---@operator %s", operators[i][2]);
        if (!is_unary) chb_text_format(&w->text, "(%s)", spell_type(w, function->parameters[1].type));
        chb_text_format(&w->text, ": %s\n", spell_type(w, result_of(function)));
    }
}

static void write_members_above(writer *w, const chb_type *type, const char *name) {
    const chb_type *holder = chb_type_field_holder(type);
    for (uint32_t i = 0; i < holder->field_count; i++)
        if (!(holder->fields[i].flags & (CHB_PRIVATE | CHB_HIDDEN)))
            write_field(w, holder->fields[i].name, holder->fields[i].type, holder->fields[i].metadata);
    if (type->kind == CHB_KIND_VALUE || type->create) chb_text_format(&w->text, "---@overload fun(): %s\n", name);
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *function = type->functions[i];
        if (function->flags & CHB_FUNCTION_PRIVATE) continue;
        if (property_name(function)) write_field(w, property_name(function), result_of(function), function->metadata);
        if (is_operator(function)) write_operator(w, function);
        if ((function->flags & CHB_FUNCTION_CONSTRUCTOR) && function->parameter_count)
            chb_text_format(&w->text, "---@overload %s\n", spell_function_type(w, function));
    }
}

/* A Lua class's own file declares its members. */
static void write_class(writer *w, const chb_type *type, const char *name) {
    const bool is_lua = is_lua_class(type);
    const char *parent = type->parent ? spell_type(w, type->parent) : "any";
    if (as_same_text(parent, "any")) parent = "Object";
    if (!is_lua) write_documentation(&w->text, type->metadata);
    chb_text_format(&w->text, "---@class %s", name);
    if (type->kind != CHB_KIND_VALUE) chb_text_format(&w->text, " : %s", parent);
    for (uint32_t i = 0; i < type->interface_count; i++)
        chb_text_format(&w->text, ", %s", spell_type(w, type->interfaces[i].interface_type));
    chb_text_add(&w->text, "\n");
    if (is_lua)
        chb_text_format(&w->text, "---@field super %s\n---@overload fun(...): %s\n", parent, name);
    else
        write_members_above(w, type, name);
    chb_text_format(&w->text, "%s = {}\n\n", name);
    for (uint32_t i = 0; i < type->function_count && !is_lua; i++) {
        const chb_function *method = type->functions[i];
        const uint32_t unlisted = CHB_FUNCTION_PRIVATE | CHB_FUNCTION_ACCESSOR;
        if ((method->flags & (CHB_FUNCTION_METHOD | unlisted)) == CHB_FUNCTION_METHOD && !is_operator(method) &&
            method != type->guard && lua_is_name(method->name) && !lua_is_keyword(method->name, strlen(method->name)))
            write_function(w, method, chb_arena_format(w->arena, "%s:%s", name, method->name));
    }
}

static void write_enum(writer *w, const chb_type *type, const char *name) {
    write_documentation(&w->text, type->metadata);
    chb_text_format(&w->text, "---@enum %s\n%s = {\n", name, name);
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        chb_text_format(&w->text, "    [\"%s\"] = %" PRId32 ",\n", type->enumerators[i].name,
                        type->enumerators[i].value);
    chb_text_add(&w->text, "}\n");
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        const char *own = type->enumerators[i].name;
        const char *outer = lua_dotted_name(w->arena, as_qualify(w->arena, as_space_of(w->arena, type->name), own));
        if (is_free_name(outer) && !chb_map_get_text(&w->types, lua_registry_name(w->arena, outer)))
            chb_text_format(&w->text, "%s = %s.%s\n", outer, name, own);
    }
    chb_text_add(&w->text, "\n");
}

static void write_type(writer *w, const chb_type *type) {
    const char *name = lua_dotted_name(w->arena, type->name);
    if (!as_same_text(spell_type(w, type), name) || type == &chb_string_type) return;
    open_namespaces(w, name);
    chb_map_set_text(w->arena, &w->tables, name, name);
    if (type->signature)
        chb_text_format(&w->text,
                        "---@alias %s %s\n\n---@param callback %s\n---@return %s\nfunction %s(callback) end\n\n", name,
                        spell_function_type(w, type->signature), name, name, name);
    else if (type->kind == CHB_KIND_ENUM)
        write_enum(w, type, name);
    else
        write_class(w, type, name);
}

static void write_variable(writer *w, const char *registry_name, const chb_type *type, const chb_metadata *metadata) {
    const char *name = lua_dotted_name(w->arena, registry_name);
    if (!is_free_name(name)) return;
    open_namespaces(w, name);
    write_once(w, metadata, chb_arena_format(w->arena, "---@type %s\n%s = nil\n\n", spell_type(w, type), name));
}

static void write_global_function(writer *w, const chb_function *function) {
    const char *name = lua_dotted_name(w->arena, function->name);
    const char *file = function->metadata ? function->metadata->location.file : NULL;
    if (file && lua_is_path(file)) return;
    if (function->flags & CHB_FUNCTION_VARIABLE) {
        write_variable(w, function->name, function->result.type, function->metadata);
    } else if (property_name(function)) {
        write_variable(w, as_qualify(w->arena, as_space_of(w->arena, function->name), property_name(function)),
                       result_of(function), function->metadata);
    } else if (!(function->flags & (CHB_FUNCTION_PRIVATE | CHB_FUNCTION_ACCESSOR)) && is_free_name(name)) {
        open_namespaces(w, name);
        write_function(w, function, name);
    }
}

const char *lua_write_definitions(chb_arena *arena, const chb_module *const *modules, uint32_t module_count) {
    writer w = {arena, .text.arena = arena};
    const chb_module *const *end = modules + module_count;
    chb_text_add(&w.text, prelude);
    for (const chb_module *const *module = modules; module < end; module++)
        for (uint32_t i = 0; i < (*module)->type_count; i++)
            chb_map_set_text(arena, &w.types, (*module)->types[i]->name, (*module)->types[i]);
    for (const chb_module *const *module = modules; module < end; module++)
        for (uint32_t i = 0; i < (*module)->type_count; i++) write_type(&w, (*module)->types[i]);
    for (const chb_module *const *module = modules; module < end; module++) {
        for (uint32_t i = 0; i < (*module)->function_count; i++) write_global_function(&w, (*module)->functions[i]);
        for (const chb_field *global = (*module)->globals; global < (*module)->globals + (*module)->global_count;
             global++)
            if (!(global->flags & (CHB_PRIVATE | CHB_HIDDEN)))
                write_variable(&w, global->name, global->type, global->metadata);
    }
    return w.text.data;
}
