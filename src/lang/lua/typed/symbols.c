/* The global names of the registry and of the library. */
#include "lang/lua/typed/lowering.h"
#include "support/integers.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A hash, so that a saved function is the same one after an edit. Each name gets another. */
uint32_t typed_code_of(inference *whole, const char *name) {
    uint32_t *code = chb_map_get_text(&whole->codes, name);
    if (code) return *code;
    chb_map_set_text(whole->arena, &whole->codes, name, code = NEW(whole->arena, uint32_t));
    *code = (uint32_t)XXH3_64bits(name, strlen(name)) >> 1;
    while (!*code || chb_map_get(&whole->codes_in_use, code, sizeof *code)) ++*code;
    chb_map_set(whole->arena, &whole->codes_in_use, code, sizeof *code, code);
    return *code;
}

symbol *typed_add_symbol(inference *whole, const char *name) {
    symbol *named = chb_map_get_text(&whole->symbols, name);
    if (named) return named;
    named = NEW(whole->arena, symbol);
    named->name = chb_arena_format(whole->arena, "%s", name);
    named->code = typed_code_of(whole, name);
    chb_map_set_text(whole->arena, &whole->symbols, name, named);
    return named;
}

static symbol *add_qualified(inference *whole, const char *name) {
    chb_text dotted = {.arena = whole->arena};
    for (size_t length = strcspn(name, ":."); name[length]; length = strcspn(name, ":.")) {
        chb_text_add_bytes(&dotted, name, length);
        typed_add_symbol(whole, dotted.data)->has_members = true;
        chb_text_add(&dotted, ".");
        name += length + strspn(name + length, ":.");
    }
    chb_text_add(&dotted, name);
    return typed_add_symbol(whole, dotted.data);
}

symbol *typed_type_symbol(lowering *l, const chb_type *type) {
    symbol **known = NOTE(l, type, "symbol", symbol *);
    if (*known) return *known;
    *known = add_qualified(l->whole, type->name);
    if ((*known)->type != type)
        *known = typed_add_symbol(l->whole, chb_arena_format(l->arena, "the class %s", type->name));
    (*known)->type = type;
    return *known;
}

void typed_add_definer(inference *whole, const char *name, const chb_type *type) {
    type_list *definers = chb_map_get_text(&whole->definers, name);
    if (!definers) {
        chb_map_set_text(whole->arena, &whole->definers, name, definers = NEW(whole->arena, type_list));
        APPEND(whole->arena, whole->member_names, chb_arena_format(whole->arena, "%s", name));
    }
    if (!definers->count || definers->items[definers->count - 1] != type) APPEND(whole->arena, *definers, type);
}

static void add_members(inference *whole, const chb_type *type) {
    const lua_class *class = lua_class_of(whole->program, type);
    for (uint32_t i = 0; class && i < class->functions.count; i++)
        typed_add_definer(whole, class->functions.items[i]->name, type);
    const chb_type *holder = chb_type_field_holder(type);
    for (uint32_t i = 0; i < holder->field_count; i++) typed_add_definer(whole, holder->fields[i].name, type);
    for (uint32_t i = 0; i < type->function_count; i++) {
        const char *name = type->functions[i]->name;
        const bool is_accessor = !strncmp(name, "get_", 4) || !strncmp(name, "set_", 4);
        if (type->functions[i]->flags & CHB_FUNCTION_METHOD)
            typed_add_definer(whole, is_accessor ? name + 4 : name, type);
    }
}

static void add_type(inference *whole, const chb_type *type) {
    if (type->element || (type->flags & CHB_TYPE_TEMPLATE)) return;
    symbol *named = add_qualified(whole, type->name);
    named->type = type;
    const char *dot = strrchr(named->name, '.');
    const int outer = dot ? (int)(dot + 1 - named->name) : 0;
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        const chb_enumerator *each = &type->enumerators[i];
        add_qualified(whole, chb_arena_format(whole->arena, "%s.%s", named->name, each->name))->enumerator = each;
        add_qualified(whole, chb_arena_format(whole->arena, "%.*s%s", outer, named->name, each->name))->enumerator =
            each;
    }
    if (type->kind == CHB_KIND_CLASS) add_members(whole, type);
}

static void add_module(inference *whole, const chb_module *module) {
    for (uint32_t i = 0; i < module->alias_count; i++)
        if (!chb_type_is_number(module->aliases[i].type))
            add_qualified(whole, module->aliases[i].name)->type = module->aliases[i].type;
    for (uint32_t i = 0; i < module->type_count; i++) add_type(whole, module->types[i]);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const chb_function *function = module->functions[i];
        function_list *overloads = &add_qualified(whole, function->name)->functions;
        const bool hides = overloads->count && (overloads->items[0]->flags & ~function->flags & CHB_FUNCTION_ADDITION);
        if (hides && !function->symbol) overloads->count = 0;
        if (function != whole->program->start) APPEND(whole->arena, *overloads, function);
    }
    for (uint32_t i = 0; i < module->global_count; i++)
        if (module == whole->module->descriptor || chb_field_is_constant(&module->globals[i]))
            add_qualified(whole, module->globals[i].name)->global = &module->globals[i];
}

void typed_list_symbols(inference *whole) {
    for (uint32_t i = 0; i < whole->module->import_count; i++) add_module(whole, whole->module->imports[i]);
    add_module(whole, whole->module->descriptor);
    typed_add_symbol(whole, "_G")->has_members = true;
    const library_entry *const libraries[] = {typed_base_library,  typed_math_library,      typed_string_library,
                                              typed_table_library, typed_coroutine_library, typed_utf8_library};
    for (size_t i = 0; i < CHB_COUNT(libraries); i++) {
        for (const library_entry *entry = libraries[i]; entry->name; entry++) {
            symbol *named = add_qualified(whole, entry->name);
            *named = (symbol){.name = named->name,
                              .code = named->code,
                              .builtin = entry->builtin,
                              .detail = entry->detail,
                              .source = entry->source,
                              .is_constant = entry->is_constant};
            typed_add_symbol(whole, chb_arena_text(whole->arena, entry->name, strcspn(entry->name, ".")))
                ->is_of_library = true;
        }
    }
}

static ir_operand constant_of(const chb_field *global) {
    return ir_number(global->type, chb_stored_bits(global->default_value, global->type->size));
}

static const symbol *accessor_of(lowering *l, const char *name, const char *prefix) {
    const char *dot = strrchr(name, '.'), *last = dot ? dot + 1 : name;
    const symbol *found = chb_map_get_text(
        &l->whole->symbols, chb_arena_format(l->arena, "%.*s%s%s", (int)(last - name), name, prefix, last));
    return found && found->functions.count ? found : NULL;
}

/* Nothing unless it is a variable. */
static ir_operand place_of(lowering *l, const symbol *named, uint32_t *flags) {
    const chb_function *locate = named->functions.count ? named->functions.items[0] : NULL;
    if (named->global) {
        *flags = named->global->flags;
        return ir_field_of(l->arena, ir_constant(IR_GLOBAL, NULL), named->global);
    }
    if (!locate || !(locate->flags & CHB_FUNCTION_VARIABLE)) return (ir_operand){0};
    *flags = locate->result.flags;
    return typed_emit_call(l, IR_CALL, locate, NULL, &(ir_operand){0});
}

const value *typed_get_symbol(lowering *l, const char *name) {
    symbol *named = chb_map_get_text(&l->whole->symbols, name);
    if (!named) {
        const symbol *getter = accessor_of(l, name, "get_");
        return getter ? typed_at(l, typed_call_overloads(l, name, getter->functions, (values){0}, false), 0) : NULL;
    }
    if (named->is_constant) return typed_at(l, named->builtin(l, &(invocation){.callee = named}), 0);
    if (named->global && chb_field_is_constant(named->global))
        return typed_from_registry(l, constant_of(named->global), named->global->type, 0);
    uint32_t flags = 0;
    const ir_operand place = place_of(l, named, &flags);
    if (place.kind) {
        const value *holder = typed_symbol(l, typed_add_symbol(l->whole, ""));
        typed_add_symbol(l->whole, "")->has_members = true;
        return typed_from_place(l, place, flags, flags & (CHB_CONST | CHB_READ_ONLY) ? NULL : holder,
                                typed_name(l, name));
    }
    if (named->enumerator && !named->type && !named->functions.count)
        return typed_scalar(l, typed_whole(named->enumerator->value));
    return typed_symbol(l, named);
}

bool typed_set_symbol(lowering *l, const char *name, const value *stored) {
    const symbol *named = chb_map_get_text(&l->whole->symbols, name), *setter = accessor_of(l, name, "set_");
    if (!named && setter) return typed_call_overloads(l, name, setter->functions, typed_one(l, stored), false), true;
    if (!named || !typed_is_variable(named)) return false;
    const chb_type *type = named->global ? named->global->type : named->functions.items[0]->result.type;
    const ir_operand source =
        typed_to_registry(l, stored, type, chb_arena_format(l->arena, "bad value for '%s'", name));
    uint32_t flags = 0;
    const ir_operand place = place_of(l, named, &flags);
    if ((flags & CHB_READ_ONLY) || (flags & (CHB_CONST | CHB_HANDLE)) == CHB_CONST)
        typed_refuse(l, "'%s' is read-only", name);
    typed_store_in_registry(l, place, flags, source);
    return true;
}

bool typed_is_variable(const symbol *named) {
    return named->global || (named->functions.count && (named->functions.items[0]->flags & CHB_FUNCTION_VARIABLE));
}
