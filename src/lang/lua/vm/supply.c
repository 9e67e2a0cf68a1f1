#include "lang/lua/vm/supply.h"

#include "ir/build.h"
#include "runtime/describe.h"

#include <cherub/lua_calls.h>
#include <cherub/primitives.h>
#include <string.h>

#define TEXT(name) \
    { name, &chb_string_type, CHB_BY_ADDRESS | CHB_CONST, NULL }
#define TYPE(name) \
    { name, &chb_type_type, 0, NULL }
#define FUNCTION(name) \
    { name, &chb_function_type, 0, NULL }
#define STEP(c_function, arguments, ...)                                                              \
    CHB_THUNK(c_function##_invoke, c_function arguments)                                              \
    static CHB_ALIAS(c_function, c_function, .name = #c_function, .result = {.type = &chb_void_type}, \
                     .flags = CHB_FUNCTION_TAKES_CONTEXT, __VA_ARGS__)

STEP(chb_lua_open, (cx, a[0].function, a[1].type, a[2].boolean),
     CHB_PARAMETERS(FUNCTION("start"), TYPE("holder"), {"is_observed", &chb_bool_type, 0, NULL}));
STEP(chb_lua_add_import, (cx, a[0].address), CHB_PARAMETERS(TEXT("module")));
STEP(chb_lua_add_file, (cx, a[0].address, a[1].address, a[2].address),
     CHB_PARAMETERS(TEXT("name"), TEXT("path"), TEXT("text")));
STEP(chb_lua_add_class, (cx, a[0].type), CHB_PARAMETERS(TYPE("type")));
STEP(chb_lua_add_allocator, (cx, a[0].function), CHB_PARAMETERS(FUNCTION("allocate")));
STEP(chb_lua_add_listener, (cx, a[0].type, a[1].i32, a[2].i32),
     CHB_PARAMETERS(TYPE("funcdef"), {"line", &chb_int32_type, 0, NULL}, {"last_line", &chb_int32_type, 0, NULL}));
STEP(chb_lua_add_title, (cx, a[0].i32, a[1].address),
     CHB_PARAMETERS({"line", &chb_int32_type, 0, NULL}, TEXT("title")));
STEP(chb_lua_add_body, (cx, a[0].function, a[1].address), CHB_PARAMETERS(FUNCTION("function"), TEXT("name")));
STEP(chb_lua_run_files, (cx), .parameter_count = 0);

typedef struct supplier {
    lua_program *program;
    ir_module *module;
    chb_diagnostics *diagnostics;
    chb_type *holder;
    chb_map signatures;     /* those that have an adapter */
    chb_map listener_types; /* by the type of their message */
    bool may_listen;
    ir_observed observed;

    chb_arena scratch;
    ir_function *function;
    ir_block *block, *handler;
    const chb_site *site; /* the trace passes over it, since it has no name */
} supplier;

static const chb_site *new_site(const supplier *self, const char *title, chb_location location) {
    return chb_arena_copy(self->module->arena, &(chb_site){title, location.file, location.line, NULL},
                          sizeof(chb_site));
}

static void add(supplier *self, ir_block *block, ir_instruction instruction) {
    instruction.site = self->site;
    APPEND(&self->scratch, block->instructions, instruction);
}

static void begin(supplier *self, chb_function *descriptor, const char *title, chb_location location) {
    self->function = ir_add_function(self->module, descriptor, new_site(self, title, location));
    self->site = new_site(self, "", location);
    self->block = ir_add_block(&self->scratch, self->function);
    self->handler = ir_add_block(&self->scratch, self->function);
    self->handler->is_cold = true;
    add(self, self->handler, (ir_instruction){.op = IR_UNWIND});
}

static void add_call(supplier *self, const chb_function *callee, const ir_operand *operands) {
    ir_instruction call = ir_make(&self->scratch, IR_CALL, NULL, callee->parameter_count, operands);
    call.callee = callee;
    call.handler = callee->flags & CHB_FUNCTION_NEVER_FAILS ? NULL : self->handler;
    add(self, self->block, call);
}

static void end(supplier *self, const ir_operand *result) {
    add(self, self->block,
        ir_make(&self->scratch, IR_RETURN, result ? result->type : &chb_void_type, result != NULL, result));
    ir_accept(self->module, self->function, &self->observed, &self->scratch);
    chb_arena_reset(&self->scratch);
}

static ir_operand function_operand(const chb_function *function) {
    ir_operand operand = ir_constant(IR_FUNCTION, &chb_function_type);
    operand.function = function;
    return operand;
}

static ir_operand bytes_operand(const supplier *self, chb_bytes bytes) {
    ir_operand operand = ir_constant(IR_TEXT, &chb_string_type);
    operand.text = chb_arena_copy(self->module->arena, &bytes, sizeof bytes);
    return operand;
}

static ir_operand text_operand(const supplier *self, const char *text) {
    return bytes_operand(self, (chb_bytes){text, strlen(text)});
}

static ir_operand new_variable(supplier *self, const chb_type *type, bool is_owner) {
    const ir_variable variable = {.type = type, .is_owner = is_owner && chb_type_is_counted(type)};
    return ir_local(self->function, ir_add_variable(&self->scratch, self->function, variable));
}

static bool has_result(const chb_function *function) {
    return function->result.type && function->result.type->kind != CHB_KIND_VOID;
}

/* chb_lua_call, as it is for this signature. */
static const chb_function *describe_call(const supplier *self, const chb_function *function) {
    const uint32_t count = 1 + function->parameter_count + has_result(function);
    chb_parameter *parameters = NEW_ARRAY(self->module->arena, chb_parameter, count);
    parameters[0] = (chb_parameter)FUNCTION("function");
    for (uint32_t i = 1; i < count; i++) {
        const bool is_result = i > function->parameter_count;
        parameters[i] = is_result ? function->result : function->parameters[i - 1];
        const uint32_t flags = parameters[i].flags;
        parameters[i].flags = is_result                ? CHB_BY_ADDRESS | CHB_OUT | CHB_HANDLE
                              : flags & CHB_BY_ADDRESS ? flags
                                                       : CHB_BY_ADDRESS | CHB_CONST | CHB_HANDLE;
    }
    const chb_function call = {.invoke = chb_lua_call_invoke,
                               .name = "Lua",
                               .c_name = "chb_lua_call",
                               .symbol = "chb_lua_call",
                               .parameters = parameters,
                               .parameter_count = count,
                               .result.type = &chb_void_type,
                               .flags = CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_WAITS};
    return chb_arena_copy(self->module->arena, &call, sizeof call);
}

static void supply_body(supplier *self, chb_function *function, const char *title, chb_location location) {
    begin(self, function, title, location);
    ir_operand operands[CHB_LUA_MOST_PARAMETERS + 2] = {function_operand(function)};
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        operands[i + 1] =
            parameter->flags & CHB_BY_ADDRESS ? ir_place(IR_POINTED, i, parameter->type) : ir_local(self->function, i);
    }
    const chb_type *type = function->result.type;
    ir_operand *result = has_result(function) ? &operands[function->parameter_count + 1] : NULL;
    if (result) {
        *result = new_variable(self, type, true);
        add(self, self->block, ir_make_store(&self->scratch, IR_INIT, *result, ir_zero(type)));
    }
    add_call(self, describe_call(self, function), operands);
    if (result) *result = ir_taken(*result);
    if (result && chb_type_is_object(type) && !(function->result.flags & CHB_OWNED)) {
        const ir_operand lent = new_variable(self, type, false);
        add(self, self->block,
            ir_make_store(&self->scratch, IR_MOVE, lent, ir_local(self->function, result->variable)));
        add_call(self, &chb_release_later_function, result);
        *result = lent;
    }
    end(self, result);
}

/* Null if Lua can implement it. */
static const char *obstacle(const chb_function *function) {
    if (function->parameter_count >= CHB_LUA_MOST_PARAMETERS) return "it has too many parameters";
    if (function->result.flags & CHB_BY_ADDRESS) return "it returns a reference";
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_kind kind = function->parameters[i].type->kind;
        if (kind == CHB_KIND_GENERIC || kind == CHB_KIND_DESCRIPTOR) return "it takes a value of any type";
    }
    return NULL;
}

static const char *spell_signature(supplier *self, const chb_function *signature) {
    chb_text text = {.arena = &self->scratch};
    for (uint32_t i = 0; i <= signature->parameter_count; i++) {
        const chb_parameter *use = i ? &signature->parameters[i - 1] : &signature->result;
        chb_text_format(&text, "%s %u,", use->type ? use->type->name : "void", use->flags);
    }
    return text.data;
}

static void supply_adapter(supplier *self, const chb_type *funcdef, chb_location location) {
    const chb_function *signature = funcdef->kind == CHB_KIND_DELEGATE ? funcdef->signature : NULL;
    if (!signature || obstacle(signature)) return;
    chb_arena *arena = self->module->arena;
    const char *key = spell_signature(self, signature);
    if (chb_map_get_text(&self->signatures, key)) return;
    key = chb_arena_format(arena, "%s", key);
    chb_map_set_text(arena, &self->signatures, key, key);
    chb_parameter *parameters = NEW_ARRAY(arena, chb_parameter, signature->parameter_count + 1);
    parameters[0] = (chb_parameter){"holder", self->holder, 0, NULL};
    for (uint32_t i = 0; i < signature->parameter_count; i++) parameters[i + 1] = signature->parameters[i];
    chb_function *adapter = NEW(arena, chb_function);
    *adapter = (chb_function){.module = self->module->descriptor,
                              .name = CHB_LUA_ADAPTER,
                              .parameters = parameters,
                              .parameter_count = signature->parameter_count + 1,
                              .result = signature->result,
                              .flags = CHB_FUNCTION_METHOD};
    if (!adapter->result.type) adapter->result.type = &chb_void_type;
    supply_body(self, adapter, CHB_LUA_ADAPTER, location);
}

static void supply_adapters(supplier *self, chb_location location) {
    const ir_module *module = self->module;
    FOR_EACH (i, module->types) supply_adapter(self, module->types.items[i], location);
    for (uint32_t m = 0; m < module->import_count; m++)
        for (uint32_t i = 0; i < module->imports[m]->type_count; i++)
            supply_adapter(self, module->imports[m]->types[i], location);
}

static void add_registration(supplier *self, const lua_function *function) {
    const lua_node *node = function->node;
    const bool has_heading = node->line == function->statement->line && node->column == function->statement->column;
    if (!has_heading || node->is_method != function->is_method ||
        (function->owner && strcmp(function->owner->name, function->owner->variable->name) != 0))
        add_call(self, &chb_lua_add_title_function,
                 (const ir_operand[]){ir_number(&chb_int32_type, node->line), text_operand(self, function->title)});
    if (function->descriptor)
        add_call(self, &chb_lua_add_body_function,
                 (const ir_operand[]){function_operand(function->descriptor), text_operand(self, function->name)});
}

static const chb_type *listener_type(supplier *self, const chb_type *message) {
    const chb_type *funcdef = chb_map_get_pointer(&self->listener_types, message);
    if (funcdef) return funcdef;
    funcdef = lua_add_listener_type(self->module, message);
    chb_map_set_pointer(self->module->arena, &self->listener_types, message, funcdef);
    return funcdef;
}

/* The parser has bounded the height of the tree. */
static void add_listeners(supplier *self, const lua_file *file, const lua_node *node) {
    if (!node) return;
    if (node->kind == LUA_NODE_FUNCTION && node->variables.count && node->comment_count) {
        const lua_annotations notes = lua_annotations_of(&self->scratch, file->chunk, node);
        const lua_member_hint *last =
            lua_find_member_hint(&notes.parameters, node->variables.items[node->variables.count - 1]->name);
        const chb_type *message =
            last && last->hint->kind == LUA_HINT_NAME ? lua_find_type(self->program, last->hint->name) : NULL;
        if (message)
            add_call(self, &chb_lua_add_listener_function,
                     (const ir_operand[]){ir_type_operand(listener_type(self, message)),
                                          ir_number(&chb_int32_type, node->line),
                                          ir_number(&chb_int32_type, node->last_line)});
    }
    const lua_node *const parts[] = {node->left, node->right, node->body};
    for (size_t i = 0; i < CHB_COUNT(parts); i++) add_listeners(self, file, parts[i]);
    FOR_EACH (i, node->values) add_listeners(self, file, node->values.items[i]);
}

static void add_file(supplier *self, const lua_file *file) {
    add_call(self, &chb_lua_add_file_function,
             (const ir_operand[]){text_operand(self, file->name), text_operand(self, file->chunk->path),
                                  bytes_operand(self, file->chunk->text)});
    FOR_EACH (i, file->globals) add_registration(self, file->globals.items[i]);
    if (self->may_listen) add_listeners(self, file, file->chunk->function);
    const lua_class *class = file->class;
    if (!class) return;
    add_call(self, &chb_lua_add_class_function, (const ir_operand[]){ir_type_operand(class->type)});
    if (class->allocate)
        add_call(self, &chb_lua_add_allocator_function, (const ir_operand[]){function_operand(class->allocate)});
    FOR_EACH (i, class->functions) add_registration(self, class->functions.items[i]);
}

static void supply_start(supplier *self, chb_location location) {
    lua_program *program = self->program;
    begin(self, program->start, program->start->name, location);
    add_call(self, &chb_lua_open_function,
             (const ir_operand[]){function_operand(program->start), ir_type_operand(self->holder),
                                  ir_number(&chb_bool_type, self->module->is_marked)});
    for (uint32_t i = 0; i < self->module->import_count; i++)
        add_call(self, &chb_lua_add_import_function,
                 (const ir_operand[]){text_operand(self, self->module->imports[i]->name)});
    FOR_EACH (i, program->files) add_file(self, program->files.items[i]);
    add_call(self, &chb_lua_run_files_function, NULL);
    end(self, NULL);
}

static bool supply_functions(supplier *self, lua_function *const *functions, uint32_t count) {
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        const lua_function *function = functions[i];
        if (!function->descriptor) continue;
        const chb_location location = lua_locate(function->file->chunk, function->statement);
        const char *problem = obstacle(function->descriptor);
        if (problem)
            ok = chb_diagnose_error(self->diagnostics, location, "'%s' cannot be written in Lua: %s", function->name,
                                    problem);
        else
            supply_body(self, function->descriptor, function->title, location);
    }
    return ok;
}

bool lua_vm_supply(lua_program *program, chb_diagnostics *diagnostics) {
    ir_module *module = program->module;
    supplier self = {
        .program = program, .module = module, .diagnostics = diagnostics, .holder = NEW(module->arena, chb_type)};
    *self.holder = (chb_type){.kind = CHB_KIND_CLASS,
                              .flags = CHB_TYPE_FINAL,
                              .size = sizeof(chb_object),
                              .alignment = _Alignof(chb_object),
                              .name = "Lua value"};
    APPEND(module->arena, module->types, self.holder);
    self.observed = ir_find_observed(module, program->arena);
    bool ok = true;
    FOR_EACH (i, program->files) {
        const lua_file *file = program->files.items[i];
        self.may_listen |= strstr(file->chunk->text.data, "Listen") != NULL;
        ok &= supply_functions(&self, file->globals.items, file->globals.count);
        if (file->class) ok &= supply_functions(&self, file->class->functions.items, file->class->functions.count);
    }
    const chb_location first_line = {program->files.items[0]->chunk->path, 1, 1};
    supply_start(&self, first_line);
    supply_adapters(&self, first_line);
    chb_arena_free(&self.scratch);
    return ok;
}

static bool can_be_direct(const chb_function *function) {
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        if (parameter->flags & (CHB_BY_ADDRESS | CHB_OWNED) || parameter->type->kind == CHB_KIND_VALUE) return false;
    }
    return !has_result(function);
}

/* A debugger and a profiler find Lua's frames through the bodies. */
void lua_vm_shorten_calls(const lua_program *program) {
    for (uint32_t c = 0; !program->module->is_marked && c < program->classes.count; c++) {
        const lua_class *class = program->classes.items[c];
        FOR_EACH (i, class->functions) {
            chb_function *function = class->functions.items[i]->descriptor;
            if (function && can_be_direct(function)) function->invoke = chb_lua_invoke_directly;
        }
    }
}
