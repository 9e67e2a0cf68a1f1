/* What a class's fields start with, read from its constructors: the initialisers that are constants, which are the
 * defaults, and what is assigned after them. */
#include "lang/angelscript/imports.h"
#include "lang/angelscript/lower/lower.h"

#include <cherub/primitives.h>
#include <cherub/runtime.h>

#include <string.h>

enum { MOST_FOLDED_ARGUMENTS = 4 };

/* A number's `bits`, or a value's or an array's `bytes`. */
typedef struct constant {
    const ir_block *known_in;
    uint64_t bits;
    void *bytes;
} constant;

typedef struct folder {
    chb_arena *arena;
    const chb_type *class;
    const ir_block *block;
    constant *variables;
    bool *is_settled;        /* by field */
    const char *initialised; /* the global, if there is no class */
} folder;

static constant value_of(const folder *f, const ir_operand *operand) {
    const chb_type *type = operand->type;
    if (operand->kind == IR_NUMBER) return (constant){f->block, operand->bits, NULL};
    if (operand->kind == IR_ZERO && type->kind == CHB_KIND_VALUE)
        return (constant){f->block, 0, chb_arena_allocate(f->arena, type->size)};
    if (operand->kind == IR_TEXT) {
        const chb_bytes *text = operand->text;
        const chb_string string = chb_string_constant(chb_arena_text(f->arena, text->data, text->size), text->size);
        return (constant){f->block, 0, chb_arena_copy(f->arena, &string, sizeof string)};
    }
    return ir_is_variable(operand) ? f->variables[operand->variable] : (constant){0};
}

/* False if the value is not known. */
static bool write_value(const folder *f, const ir_operand *source, const chb_type *type, void *target) {
    const constant value = value_of(f, source);
    if (value.known_in != f->block || chb_type_is_number(type) == (value.bytes != NULL)) return false;
    chb_slot stored = {.u64 = value.bits};
    if (type->size == 1) stored.u8 = (uint8_t)value.bits;
    if (type->size == 2) stored.u16 = (uint16_t)value.bits;
    if (type->size == 4) stored.u32 = (uint32_t)value.bits;
    if (chb_type_is_object(type)) stored.address = value.bytes;
    memcpy(target, type->kind == CHB_KIND_VALUE ? value.bytes : &stored, chb_type_stored_size(type));
    return true;
}

static void *fold_list(const folder *f, const ir_instruction *call) {
    const chb_type *type = call->operands[0].described_type;
    const size_t length = (size_t)call->operands[1].bits;
    const chb_array array = {
        {type, 1, 0}, length, chb_arena_allocate(f->arena, length * type->element_size + 1), length, 0};
    return chb_arena_copy(f->arena, &array, sizeof array);
}

/* The host's code never runs here, but a vector's constructor takes its components. */
static void *fold_vector(const folder *f, const ir_instruction *call, const chb_type *type) {
    char *vector = chb_arena_allocate(f->arena, type->size);
    if (call->operand_count != type->field_count) return NULL;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const chb_field *field = &type->fields[i];
        if (call->callee->parameters[i].type != field->type ||
            !write_value(f, &call->operands[i], field->type, vector + field->offset))
            return NULL;
    }
    return vector;
}

static void *fold_standard_call(const folder *f, const ir_instruction *call, const chb_type *type) {
    const chb_function *callee = call->callee;
    const uint32_t total = CHB_FUNCTION_PURE | CHB_FUNCTION_NEVER_FAILS;
    chb_slot arguments[MOST_FOLDED_ARGUMENTS];
    if ((callee->flags & (total | CHB_FUNCTION_TAKES_CONTEXT)) != total || call->operand_count > CHB_COUNT(arguments))
        return NULL;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const chb_parameter *parameter = &callee->parameters[i];
        void *storage = &arguments[i];
        if (parameter->type->kind == CHB_KIND_VALUE || (parameter->flags & CHB_BY_ADDRESS))
            storage = arguments[i].address = chb_arena_allocate(f->arena, parameter->type->size);
        if (parameter->type->kind > CHB_KIND_VALUE || !write_value(f, &call->operands[i], parameter->type, storage))
            return NULL;
    }
    void *result = chb_arena_allocate(f->arena, type->size);
    callee->invoke(NULL, callee, arguments, result);
    return result;
}

/* <cherub/register.h> names its adapters so, but they run the host's code. */
static bool is_own_code(const chb_function *function) {
    return function->invoke && as_is_cherubs(function->c_name) && strncmp(function->c_name, "chb_call_", 9) != 0;
}

static void *fold_call(const folder *f, const ir_instruction *call) {
    const chb_function *callee = call->callee;
    const chb_type *type = callee->result.type;
    if (callee == &chb_array_unfilled_function) return fold_list(f, call);
    if (!callee->owner || !type || type->kind != CHB_KIND_VALUE || type->release || callee->result.flags) return NULL;
    if (!callee->owner->provider || is_own_code(callee)) return fold_standard_call(f, call, type);
    return (callee->flags & CHB_FUNCTION_CONSTRUCTOR) && chb_type_is_vector(type) ? fold_vector(f, call, type) : NULL;
}

/* A constant needs no default: it always has the value of its initialiser. */
static void settle_global(const folder *f, const ir_operand *place, const ir_operand *source) {
    chb_field *global = (chb_field *)place->path->field;
    const char *name = f->initialised;
    if (strcmp(global->name, name) != 0 || (global->flags & (CHB_CONST | CHB_READ_ONLY))) return;
    void *value = chb_arena_allocate(f->arena, chb_type_stored_size(global->type));
    const bool is_known = source && !place->path->outer && write_value(f, source, global->type, value);
    /* A second store means that the initialiser has branches. */
    global->default_value = is_known && !*f->is_settled ? value : NULL;
    *f->is_settled = true;
}

/* With no `source`, the field gets something unknown. */
static void settle(folder *f, const ir_operand *place, const ir_operand *source) {
    chb_field *field = (chb_field *)place->path->field;
    if (place->variable != 0 || place->path->outer || field->owner != f->class) return;
    bool *is_settled = &f->is_settled[field - f->class->fields];
    if (*is_settled || !(field->flags & CHB_COMPUTED) || (source && source->kind == IR_ZERO)) return;
    *is_settled = true;
    void *value = chb_arena_allocate(f->arena, chb_type_stored_size(field->type));
    if (!source || !write_value(f, source, field->type, value)) return;
    field->default_value = value;
    field->flags &= ~(uint32_t)CHB_COMPUTED;
}

static void store(folder *f, const ir_operand *place, const ir_operand *source) {
    if (place->kind == IR_MEMBER && f->class) settle(f, place, source);
    if (place->kind == IR_GLOBAL && f->initialised) settle_global(f, place, source);
    if (place->kind != IR_LOCAL && place->kind != IR_ELEMENT) return;
    constant *held = &f->variables[place->variable];
    if (source && ir_is_variable(place)) {
        *held = value_of(f, source);
        return;
    }
    const chb_array *array = place->kind == IR_ELEMENT && held->known_in == f->block ? held->bytes : NULL;
    const bool is_listed = array && source && !place->path && place->index == IR_NO_ID && place->bits < array->length;
    if (!is_listed ||
        !write_value(f, source, place->type, (char *)array->items + place->bits * array->object.type->element_size))
        held->known_in = NULL;
}

static void follow(folder *f, const ir_instruction *in) {
    if (in->op == IR_MOVE || in->op == IR_INIT || in->op == IR_ASSIGN) {
        store(f, &in->result, &in->operands[0]);
        return;
    }
    void *folded = in->op == IR_CALL ? fold_call(f, in) : NULL;
    for (uint32_t i = 0; ir_is_call(in) && i < in->callee->parameter_count; i++)
        if (chb_is_writable_address(in->callee->parameters[i].flags)) store(f, &in->operands[i], NULL);
    store(f, &in->result, NULL);
    if (folded && ir_is_variable(&in->result)) f->variables[in->result.variable] = (constant){f->block, 0, folded};
}

static bool is_constructor(const chb_function *function) {
    const chb_type *class = function->owner;
    if (!class || class->symbol || !(function->flags & CHB_FUNCTION_METHOD)) return false;
    const char *bare = strrchr(class->name, ':');
    return strcmp(function->name, bare ? bare + 1 : class->name) == 0;
}

/* Every constructor starts with the same initialisers, so a field's first store in any of them is its own. */
void as_fold_defaults(lowering *l) {
    const chb_function *descriptor = l->function->descriptor;
    const chb_type *class = descriptor->owner;
    const char *title = l->function->site->function;
    const size_t length = strlen(AS_INITIALISER_TITLE);
    const char *global = !class && !strncmp(title, AS_INITIALISER_TITLE, length) ? title + length : NULL;
    if (!global && !is_constructor(descriptor)) return;
    folder f = {l->whole->arena,
                class,
                NULL,
                NEW_ARRAY(l->arena, constant, l->function->variables.count),
                NEW_ARRAY(l->arena, bool, class ? class->field_count + 1 : 1),
                global};
    IR_EACH_BLOCK (block, l->function) {
        f.block = block;
        IR_EACH_INSTRUCTION (instruction, block) follow(&f, instruction);
    }
}

/* Follows the creation of one object through the calls that are given it. */
typedef struct construction {
    const ir_module *module;
    const chb_type *class;
    chb_arena *arena;
    chb_map changed;
    uint32_t calls_left;
} construction;

typedef struct activation {
    const struct activation *caller; /* null for the class's factory */
    const ir_function *body;
    folder constants;
    const chb_field **holds;     /* by variable: the field whose object it has, or &itself */
    const chb_type *initialises; /* if it is a constructor */
    chb_map initialised;
    bool is_certain; /* the present block always runs */
} activation;

static const chb_field itself;

/* The field that the operand is or lies in; &itself for the new object; or else null. */
static const chb_field *field_at(const activation *a, const ir_operand *operand) {
    const chb_field *held = ir_is_place(operand) && operand->kind != IR_GLOBAL ? a->holds[operand->variable] : NULL;
    if (held != &itself || operand->kind != IR_MEMBER) return held;
    const ir_path *path = operand->path;
    while (path->outer) path = path->outer;
    return path->field;
}

/* With no `source`, the field gets something unknown. */
static void change(construction *c, const activation *a, const chb_field *field, const ir_operand *source) {
    chb_field *copy = chb_arena_copy(c->arena, field, sizeof *field);
    void *value = chb_arena_allocate(c->arena, chb_type_stored_size(field->type));
    const bool is_known = source && a->is_certain && write_value(&a->constants, source, field->type, value);
    copy->default_value = is_known ? value : NULL;
    copy->flags = is_known ? field->flags & ~(uint32_t)CHB_COMPUTED : field->flags | CHB_COMPUTED;
    chb_map_set_pointer(c->arena, &c->changed, field, copy);
}

static void change_all(construction *c, const activation *a, const chb_type *type) {
    for (; type; type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++) change(c, a, &type->fields[i], NULL);
}

/* Whether the store only makes the field blank, or is its initialiser. */
static bool initialises(construction *c, activation *a, const chb_field *field, const ir_operand *source) {
    if (field->owner != a->initialises || chb_map_get_pointer(&a->initialised, field)) return false;
    if (source && source->kind == IR_ZERO) return true;
    chb_map_set_pointer(c->arena, &a->initialised, field, field);
    const bool is_embedded = chb_type_is_object(field->type) && !(field->flags & CHB_HANDLE);
    if (!field->default_value && !(field->flags & CHB_COMPUTED) && !is_embedded) return false;
    /* It replaces what an override has assigned while the parent was constructed. */
    chb_map_set_pointer(c->arena, &c->changed, field, field);
    return true;
}

static void follow_result(construction *c, activation *a, const ir_instruction *in) {
    const bool copies = in->op == IR_MOVE || in->op == IR_INIT || in->op == IR_ASSIGN || in->op == IR_CAST;
    const ir_operand *place = &in->result, *source = copies ? &in->operands[0] : NULL;
    if (ir_is_variable(place)) {
        const chb_field *held = source && chb_type_is_object(source->type) ? field_at(a, source) : NULL;
        a->holds[place->variable] = in->op == IR_NEW && !a->caller ? &itself : held;
        return;
    }
    const chb_field *field = field_at(a, place);
    const bool is_whole = field && place->kind == IR_MEMBER && place->path->field == field;
    if (field && !(is_whole && initialises(c, a, field, source))) change(c, a, field, is_whole ? source : NULL);
}

static void follow_body(construction *c, const ir_function *body, const activation *caller, const ir_instruction *call);

/* The standard library changes no object's fields, and a method in C only those that it knows. */
static void pass_itself(construction *c, const activation *a, const ir_instruction *call, uint32_t index) {
    const chb_function *callee = call->callee;
    const bool is_receiver = !index && callee->flags & CHB_FUNCTION_METHOD;
    if (is_receiver && call->op == IR_CALL_VIRTUAL) callee = chb_type_resolve(c->class, callee);
    const ir_function *body = ir_body_of(c->module, callee);
    const chb_type *owner = callee->owner;
    uint32_t depth = 0; /* a second round of a recursion shows all that later ones can do */
    for (const activation *each = a; each; each = each->caller) depth += each->body == body;
    if (depth > 1 || callee == &chb_delegate_create_function) return;
    if (body && c->calls_left)
        follow_body(c, body, a, call);
    else if (body || !owner || (owner->provider && callee != owner->initialise))
        change_all(c, a, is_receiver && !body ? owner : c->class);
}

static void follow_call(construction *c, const activation *a, const ir_instruction *call) {
    const chb_function *callee = call->callee;
    for (uint32_t i = 0; i < callee->parameter_count && !(callee->flags & CHB_FUNCTION_PURE); i++) {
        const chb_field *field = field_at(a, &call->operands[i]);
        const chb_parameter *parameter = &callee->parameters[i];
        if (!field || parameter->flags & CHB_CONST) continue;
        const bool copies_list = !i && call->type == field->type && !strcmp(callee->name, "opAssign");
        if (field == &itself)
            pass_itself(c, a, call, i);
        else if (chb_type_is_object(call->operands[i].type) || chb_is_writable_address(parameter->flags))
            change(c, a, field, copies_list ? &call->operands[call->operand_count - 1] : NULL);
    }
}

/* Null if it has several. */
static const ir_block *find_exit(const ir_function *body) {
    const ir_block *exit = NULL;
    IR_EACH_BLOCK (block, body) {
        if (ir_terminator(block)->op != IR_RETURN) continue;
        if (exit) return NULL;
        exit = block;
    }
    return exit;
}

/* Whether the parameter may come to hold anything but its argument. */
static bool is_written(const ir_function *body, ir_id parameter) {
    IR_EACH_BLOCK (block, body)
        IR_EACH_INSTRUCTION (in, block) {
            if (ir_is_place(&in->result) && in->result.variable == parameter) return true;
            for (uint32_t i = 0; ir_is_call(in) && i < in->callee->parameter_count; i++)
                if (chb_is_writable_address(in->callee->parameters[i].flags) && in->operands[i].variable == parameter)
                    return true;
        }
    return body->variables.items[parameter].is_pointer;
}

static void follow_body(construction *c, const ir_function *body, const activation *caller,
                        const ir_instruction *call) {
    const ir_block *first = body->blocks.items[0], *exit = find_exit(body);
    activation a = {.caller = caller,
                    .body = body,
                    .constants = {.arena = c->arena, .variables = NEW_ARRAY(c->arena, constant, body->variables.count)},
                    .holds = NEW_ARRAY(c->arena, const chb_field *, body->variables.count),
                    .initialises = is_constructor(body->descriptor) ? body->descriptor->owner : NULL};
    c->calls_left--;
    const uint32_t count = call ? call->callee->parameter_count : 0;
    constant *arguments = NEW_ARRAY(c->arena, constant, count);
    for (uint32_t i = 0; i < count; i++) {
        const constant given = value_of(&caller->constants, &call->operands[i]);
        if (given.known_in == caller->constants.block && !is_written(body, i)) arguments[i] = given;
        if (field_at(caller, &call->operands[i]) == &itself) a.holds[i] = &itself;
    }
    IR_EACH_BLOCK (block, body) {
        a.constants.block = block;
        for (uint32_t i = 0; i < count; i++)
            if (arguments[i].known_in)
                a.constants.variables[i] = (constant){block, arguments[i].bits, arguments[i].bytes};
        a.is_certain = (!caller || caller->is_certain) && (block == first || block == exit);
        IR_EACH_INSTRUCTION (instruction, block) {
            if (ir_is_call(instruction)) follow_call(c, &a, instruction);
            follow_result(c, &a, instruction);
            follow(&a.constants, instruction);
        }
    }
}

chb_map as_constructed_fields(chb_arena *arena, const ir_module *module, const chb_type *class_type) {
    enum { MOST_CALLS = 500 };
    construction c = {module, class_type, arena, .calls_left = MOST_CALLS};
    const ir_function *factory = class_type->create ? ir_body_of(module, class_type->create) : NULL;
    if (factory) follow_body(&c, factory, NULL, NULL);
    return c.changed;
}
