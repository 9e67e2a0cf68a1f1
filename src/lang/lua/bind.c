/* Joins the declarations to the descriptors that the compiler made of them, and Lua's start to the module's. */
#include "ir/build.h"
#include "lang/lua/provider.h"
#include "lang/lua/shapes.h"

#include <cherub/delegate.h>

static void index_types(lua_program *program, const chb_module *module) {
    for (uint32_t i = 0; i < module->type_count; i++)
        chb_map_set_text(program->arena, &program->types_by_name, module->types[i]->name, module->types[i]);
}

const chb_type *lua_find_type(const lua_program *program, const char *name) {
    const chb_type *primitive = lua_primitive_type(name);
    return primitive ? primitive : chb_map_get_text(&program->types_by_name, lua_registry_name(program->arena, name));
}

lua_class *lua_class_of(const lua_program *program, const chb_type *type) {
    lua_class *class = chb_map_get_text(&program->classes_by_name, type->name);
    return class && class->type == type ? class : NULL;
}

chb_type *lua_add_listener_type(ir_module *module, const chb_type *message) {
    const char *name = chb_arena_format(module->arena, "listener of %s", message->name);
    const chb_parameter parameter = {"message", message, chb_type_is_object(message) ? CHB_HANDLE : 0, NULL};
    const chb_function signature = {.name = name,
                                    .module = module->descriptor,
                                    .result.type = &chb_void_type,
                                    .parameter_count = 1,
                                    .parameters = chb_arena_copy(module->arena, &parameter, sizeof parameter)};
    const chb_type type = {.kind = CHB_KIND_DELEGATE,
                           .size = sizeof(chb_delegate),
                           .alignment = _Alignof(chb_delegate),
                           .name = name,
                           .c_name = "chb_delegate",
                           .signature = chb_arena_copy(module->arena, &signature, sizeof signature)};
    chb_type *added = chb_arena_copy(module->arena, &type, sizeof type);
    APPEND(module->arena, module->types, added);
    return added;
}

/* A name that AngelScript reserves got an underscore. */
static bool is_spelling_of(const char *spelled, const char *name) {
    const size_t size = strlen(name);
    return strncmp(spelled, name, size) == 0 && (!spelled[size] || as_same_text(spelled + size, "_"));
}

static bool is_at(const chb_metadata *metadata, chb_location location) {
    return metadata && metadata->location.file == location.file && metadata->location.line == location.line &&
           metadata->location.column == location.column;
}

static void bind_functions(lua_function *const *functions, uint32_t count, const chb_function *const *descriptors,
                           uint32_t descriptor_count) {
    for (uint32_t i = 0; i < count; i++) {
        lua_function *function = functions[i];
        const chb_location location = lua_locate(function->file->chunk, function->statement);
        for (uint32_t n = 0; n < descriptor_count && !function->descriptor; n++)
            if (is_at(descriptors[n]->metadata, location) && is_spelling_of(descriptors[n]->name, function->name))
                function->descriptor = (chb_function *)descriptors[n];
        if (function->descriptor) function->descriptor->name = function->name;
    }
}

static void bind_field(const chb_type *type, lua_field *field) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        chb_field *own = (chb_field *)&type->fields[i];
        if (!is_at(own->metadata, field->location) || !is_spelling_of(own->name, field->name)) continue;
        own->name = field->name;
        field->descriptor = own;
        return;
    }
    while (!field->descriptor && (type = type->parent))
        for (uint32_t i = 0; i < type->field_count; i++)
            if (as_same_text(type->fields[i].name, field->name)) field->descriptor = &type->fields[i];
}

static void bind_class(const lua_program *program, lua_class *class) {
    chb_type *type = class->type = chb_map_get_text(&program->types_by_name, class->name);
    FOR_EACH (i, class->fields) bind_field(type, class->fields.items[i]);
    bind_functions(class->functions.items, class->functions.count, type->functions, type->function_count);
    const uint32_t blank = CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_PROTECTED;
    class->allocate = type->create;
    for (uint32_t i = 0; i < type->function_count; i++)
        if ((type->functions[i]->flags & blank) == blank) class->allocate = type->functions[i];
}

typedef struct search {
    const lua_program *program;
    chb_map lua_names; /* of the functions that are written in Lua */
    chb_map seen;
    LIST(const chb_function *) pending;
} search;

/* Asked before Lua's functions have bodies. A virtual call may lead to any method of its name. */
static bool reaches_lua(search *s, const chb_function *first) {
    chb_arena *arena = s->program->arena;
    APPEND(arena, s->pending, first);
    while (s->pending.count) {
        const chb_function *function = s->pending.items[--s->pending.count];
        const ir_function *body = ir_body_of(s->program->module, function);
        const bool may_be_lua = !function->symbol && (!body || (function->flags & CHB_FUNCTION_EVENT));
        if (may_be_lua && chb_map_get_text(&s->lua_names, function->name)) return true;
        if (!body || chb_map_get_pointer(&s->seen, body)) continue;
        chb_map_set_pointer(arena, &s->seen, body, body);
        IR_EACH_BLOCK (block, body)
            IR_EACH_INSTRUCTION (instruction, block)
                if (ir_is_call(instruction)) APPEND(arena, s->pending, instruction->callee);
    }
    return false;
}

static void note_names(search *s, lua_function *const *functions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (functions[i]->descriptor) chb_map_set_text(s->program->arena, &s->lua_names, functions[i]->name, s);
}

/* Lua starts as late as it can, so that it sees the other globals, but before any initialiser that may call it. */
static void call_start(const lua_program *program, ir_function *initialise) {
    search s = {.program = program};
    FOR_EACH (i, program->files)
        note_names(&s, program->files.items[i]->globals.items, program->files.items[i]->globals.count);
    FOR_EACH (i, program->classes)
        note_names(&s, program->classes.items[i]->functions.items, program->classes.items[i]->functions.count);
    ir_instruction call = ir_make(program->arena, IR_CALL, NULL, 0, NULL);
    call.callee = program->start;
    call.site = chb_arena_copy(program->arena,
                               &(chb_site){initialise->site->function, program->files.items[0]->chunk->path, 1, NULL},
                               sizeof(chb_site));
    ir_block *entry = initialise->blocks.items[0];
    uint32_t at = 0;
    for (const ir_instruction *next; at + 1 < entry->instructions.count; at++)
        if (ir_is_call(next = &entry->instructions.items[at]) && reaches_lua(&s, next->callee)) break;
    call.handler = ir_add_block(program->arena, initialise);
    call.handler->is_cold = true;
    APPEND(program->arena, call.handler->instructions, (ir_instruction){.op = IR_UNWIND, .site = call.site});
    ir_insert(program->arena, entry, at, call);
}

static void add_start(lua_program *program) {
    chb_module *module = program->module->descriptor;
    program->start = NEW(program->arena, chb_function);
    *program->start = (chb_function){.name = "start Lua", .module = module, .result.type = &chb_void_type};
    if (module->initialise)
        call_start(program, ir_body_of(program->module, module->initialise));
    else
        module->initialise = program->start;
}

bool lua_bind(lua_program *program, ir_module *module, lua_back_end *back_end, chb_diagnostics *diagnostics) {
    if (!program->files.count) return true;
    program->module = module;
    for (uint32_t i = 0; i < module->import_count; i++) index_types(program, module->imports[i]);
    index_types(program, module->descriptor);
    FOR_EACH (i, program->classes) bind_class(program, program->classes.items[i]);
    FOR_EACH (i, program->files)
        bind_functions(program->files.items[i]->globals.items, program->files.items[i]->globals.count,
                       module->descriptor->functions, module->descriptor->function_count);
    add_start(program);
    if (!back_end(program, diagnostics)) return false;
    chb_types_find_cyclic(module->types.items, module->types.count,
                          NEW_ARRAY(program->arena, uint32_t, CHB_CYCLIC_SCRATCH(module->types.count)));
    return true;
}
