/* Reads what SaveByteCode of AngelScript 2.35.1 writes, with debug information. */
#include "lang/angelscript/stream.h"

#include <string.h>

enum { TOKEN_NONE = 0, TOKEN_IDENTIFIER = 5, TOKEN_LIMIT = 93 };
enum { TYPE_SHARED = 1 << 22, TYPE_FINAL = 1 << 23, TYPE_ENUM = 1 << 26, TYPE_ABSTRACT = 1 << 29 };
enum { BODY_HAS_SLOTS = 8, BODY_HAS_TRIES = 16 };
enum { USE_HANDLE = 1, USE_HANDLE_TO_CONST = 2, USE_REFERENCE = 4, USE_CONST = 8 };
enum { FIELD_PRIVATE = 1, FIELD_PROTECTED = 2, FIELD_INHERITED = 4 };
enum { METHOD_CONST = 1, METHOD_PRIVATE = 2, METHOD_PROTECTED = 4 };
enum { LINE_BITS = 20, MAX_TYPE_DEPTH = 4096 };

/* After a fault it gives zeros, and so empty lists, until the caller looks at `is_broken`. */
typedef struct reader {
    chb_arena *arena, *code;
    const uint8_t *at, *end;
    bool is_broken;
    uint32_t depth;
    LIST(chb_bytes) strings;
    LIST(saved_use *) uses;
    chb_map types;
    saved_type *primitives[TOKEN_LIMIT];
    saved_module *module;
} reader;

static void fail(reader *r) {
    r->is_broken = true;
    r->at = r->end;
}

static uint64_t read_bytes(reader *r, uint32_t count) {
    if ((size_t)(r->end - r->at) < count) return fail(r), 0;
    uint64_t value = 0;
    while (count--) value = value << 8 | *r->at++;
    return value;
}

static uint8_t read_byte(reader *r) { return (uint8_t)read_bytes(r, 1); }

/* A sign bit, a run of ones that counts the bytes that follow, and then the magnitude. */
static int64_t read_number(reader *r) {
    uint8_t first = read_byte(r);
    if (first == 0x80) return INT64_MIN; /* whose magnitude the writer cannot form; also the bits of -0.0 */
    uint32_t extra = 0;
    while (extra < 7 && (first & (0x40 >> extra))) extra++;
    uint64_t magnitude =
        extra == 7 ? read_bytes(r, 8) : (uint64_t)(first & (0x3F >> extra)) << 8 * extra | read_bytes(r, extra);
    return (int64_t)(first & 0x80 ? 0 - magnitude : magnitude);
}

/* A number below `limit`. */
static uint32_t read_index(reader *r, uint64_t limit) {
    uint64_t index = (uint64_t)read_number(r);
    if (index >= limit) return fail(r), 0;
    return (uint32_t)index;
}

/* Each item takes at least a byte. */
static uint32_t read_count(reader *r) { return read_index(r, (uint64_t)(r->end - r->at)); }

#define REPEAT(r) for (uint32_t remaining = read_count(r); remaining && !(r)->is_broken; remaining--)

static chb_bytes read_text(reader *r) {
    uint32_t code = read_index(r, UINT32_MAX), size = code / 2;
    if (code & 1) {
        if (size < r->strings.count) return r->strings.items[size];
        fail(r);
    } else if (size > (size_t)(r->end - r->at)) {
        fail(r);
    } else if (size) {
        chb_bytes text = {chb_arena_text(r->arena, (const char *)r->at, size), size};
        r->at += size;
        APPEND(r->arena, r->strings, text);
        return text;
    }
    return (chb_bytes){"", 0};
}

static const char *read_name(reader *r) { return read_text(r).data; }

static const char *qualify(reader *r, const char *space, const char *name) {
    return *space ? chb_arena_format(r->arena, "%s::%s", space, name) : name;
}

static const char *read_qualified_name(reader *r) {
    const char *name = read_name(r);
    return qualify(r, read_name(r), name);
}

/* The stream holds each text once, so the address of a name identifies it. */
static saved_type *intern_type(reader *r, saved_type type, const char *space) {
    const saved_use *element = type.element;
    uintptr_t key[] = {type.kind, (uintptr_t)type.name, *space ? (uintptr_t)space : (uintptr_t)type.bound,
                       (uintptr_t)(element ? element->type : type.outer),
                       element ? element->is_handle + 2u * element->is_const : 0};
    saved_type *known = chb_map_get(&r->types, key, sizeof key);
    if (known) return known;
    known = chb_arena_copy(r->arena, &type, sizeof type);
    known->name = qualify(r, space, type.name);
    chb_map_set(r->arena, &r->types, key, sizeof key, known);
    return known;
}

static saved_type *primitive(reader *r, uint32_t token) {
    static const chb_type *const types[TOKEN_LIMIT] = {
        [TOKEN_NONE] = &chb_void_type, [59] = &chb_any_type,    [65] = &chb_bool_type,   [68] = &chb_int32_type,
        [69] = &chb_int8_type,         [70] = &chb_int16_type,  [71] = &chb_int64_type,  [75] = &chb_uint32_type,
        [76] = &chb_uint8_type,        [77] = &chb_uint16_type, [78] = &chb_uint64_type, [79] = &chb_float_type,
        [80] = &chb_void_type,         [92] = &chb_double_type};
    if (!types[token]) return fail(r), primitive(r, TOKEN_NONE);
    if (!r->primitives[token]) {
        r->primitives[token] = NEW(r->arena, saved_type);
        *r->primitives[token] = (saved_type){.kind = SAVED_PRIMITIVE, .name = "", .bound = types[token]};
    }
    return r->primitives[token];
}

static saved_type *read_optional_type(reader *r);

static saved_type *read_type(reader *r) {
    saved_type *type = read_optional_type(r);
    return type ? type : primitive(r, TOKEN_NONE);
}

static saved_use *read_use(reader *r) {
    uint32_t index = read_index(r, r->uses.count + 1);
    if (index) return r->uses.items[index - 1];
    saved_use *use = NEW(r->arena, saved_use);
    use->type = primitive(r, TOKEN_NONE);
    APPEND(r->arena, r->uses, use);
    uint32_t token = read_index(r, TOKEN_LIMIT);
    use->type = token == TOKEN_IDENTIFIER ? read_type(r) : primitive(r, token);
    uint8_t bits = read_byte(r);
    use->is_handle = bits & USE_HANDLE;
    use->is_const = bits & (use->is_handle ? USE_HANDLE_TO_CONST : USE_CONST);
    use->is_reference = bits & USE_REFERENCE;
    return use;
}

static saved_use *read_template_argument(reader *r) {
    if (read_number(r) != 1) fail(r);
    if (read_byte(r) == 's') return read_use(r);
    saved_use *use = NEW(r->arena, saved_use);
    use->type = primitive(r, read_index(r, TOKEN_LIMIT));
    return use;
}

static saved_type *read_optional_type(reader *r) {
    uint8_t tag = read_byte(r);
    if (!tag) return NULL;
    if (++r->depth > MAX_TYPE_DEPTH) fail(r);
    saved_type type = {.kind = SAVED_NAMED, .name = tag == 'l' ? "" : read_name(r)};
    const char *space = tag == 'o' || tag == 'a' ? read_name(r) : "";
    if (tag == 'a') {
        type.kind = SAVED_INSTANCE;
        type.element = read_template_argument(r);
    } else if (tag == 'l' || tag == 'c') {
        type.kind = tag == 'l' ? SAVED_LIST : SAVED_CHILD;
        type.outer = read_type(r);
    } else if (tag == 's') {
        type.bound = &chb_element_type;
    } else if (tag != 'o') {
        fail(r);
    }
    r->depth--;
    return intern_type(r, type, space);
}

static void read_parameters(reader *r, saved_function *function) {
    uint32_t count = function->parameter_count = read_count(r);
    saved_parameter *parameters = function->parameters = NEW_ARRAY(r->arena, saved_parameter, count);
    for (uint32_t i = 0; i < count; i++) parameters[i].use = read_use(r);
    uint32_t directed = count ? read_index(r, count + 1) : 0;
    for (uint32_t i = 0; i < directed; i++) parameters[i].direction = (as_direction)(read_number(r) & AS_INOUT);
    function->kind = (saved_function_kind)read_index(r, SAVED_IMPORT + 1);
    uint32_t defaulted = count ? read_index(r, count + 1) : 0;
    for (uint32_t i = 1; i <= defaulted; i++) parameters[count - i].default_text = read_name(r);
}

static void read_signature(reader *r, saved_function *function) {
    function->name = read_name(r);
    function->space = "";
    if (strcmp(function->name, "$dlgte") == 0) return;
    function->result = read_use(r);
    read_parameters(r, function);
    function->owner = read_optional_type(r);
    if (function->owner) {
        uint8_t bits = read_byte(r);
        function->is_const = bits & METHOD_CONST;
        function->is_private = bits & METHOD_PRIVATE;
        function->is_protected = bits & METHOD_PROTECTED;
    } else if (function->kind == SAVED_FUNCDEF && read_byte(r) == 'o') {
        function->outer = read_type(r);
    } else {
        function->space = read_name(r);
    }
}

static void read_instruction(reader *r, as_instruction *instruction) {
#define ARGUMENTS_OF(name, arguments) arguments,
    static const char arguments[][4] = {AS_OPCODES(ARGUMENTS_OF)};
    uint8_t op = read_byte(r);
    if (op >= AS_OPCODE_COUNT) {
        fail(r);
        return;
    }
    instruction->op = (as_opcode)op;
    int32_t *words[] = {&instruction->a, &instruction->b, &instruction->c};
    const char *argument = arguments[op];
    for (int32_t **word = words; *argument == 'w'; argument++) **word++ = (int32_t)read_number(r);
    if (argument[0]) instruction->value = read_number(r);
    if (argument[0] && argument[1]) instruction->count = (uint32_t)read_number(r);
}

static uint32_t read_position(reader *r) { return (uint32_t)read_number(r); }

static void read_slots(reader *r, saved_body *body) {
    REPEAT(r) {
        saved_type *type = read_type(r);
        APPEND(r->arena, body->slots, (saved_slot){.type = type, .slot = (int32_t)read_number(r)});
    }
    uint32_t on_heap = body->slots.count ? read_index(r, body->slots.count + 1) : 0;
    for (uint32_t i = 0; i < on_heap; i++) body->slots.items[i].is_on_heap = true;
    REPEAT(r) {
        saved_mark mark = {.instruction = read_position(r)};
        mark.slot = (int32_t)read_number(r);
        uint32_t kind = read_index(r, SAVED_DECLARATION + 1);
        mark.kind = (saved_mark_kind)kind;
        if (kind >= SAVED_BLOCK_BEGIN) APPEND(r->arena, body->marks, mark);
    }
}

static void read_line_and_column(reader *r, saved_place *place) {
    uint32_t packed = (uint32_t)read_number(r);
    place->line = packed & ((1u << LINE_BITS) - 1);
    place->column = packed >> LINE_BITS;
}

/* Sections come in a table of their own, which lists only the changes; the rest get the function's afterwards. */
static void read_lines(reader *r, saved_body *body) {
    for (uint32_t count = read_count(r) / 2; count; count--) {
        saved_line line = {.first = read_position(r)};
        read_line_and_column(r, &line.place);
        APPEND(r->arena, body->lines, line);
    }
    uint32_t next = 0;
    for (uint32_t count = read_count(r) / 2; count; count--) {
        uint32_t first = read_position(r);
        const char *section = read_name(r);
        while (next < body->lines.count && body->lines.items[next].first < first) next++;
        if (next < body->lines.count) body->lines.items[next].place.section = section;
    }
}

static void read_debug_information(reader *r, saved_function *function) {
    saved_body *body = function->body;
    read_lines(r, body);
    REPEAT(r) {
        saved_variable variable = {.first = read_position(r)};
        variable.slot = (int32_t)read_number(r);
        variable.name = read_name(r);
        variable.use = read_use(r);
        APPEND(r->arena, body->variables, variable);
    }
    const char *section = body->place.section = read_name(r);
    read_line_and_column(r, &body->place);
    FOR_EACH (i, body->lines) {
        saved_place *place = &body->lines.items[i].place;
        section = place->section = place->section ? place->section : section;
    }
    uint32_t named = read_index(r, function->parameter_count + 1);
    for (uint32_t i = 0; i < named; i++) function->parameters[i].name = read_name(r);
}

static void read_body(reader *r, saved_function *function) {
    saved_body *body = function->body = NEW(r->arena, saved_body);
    uint8_t bits = read_byte(r);
    body->instructions.count = body->instructions.capacity = read_count(r);
    body->instructions.items = NEW_ARRAY(r->code, as_instruction, body->instructions.count);
    FOR_EACH (i, body->instructions) read_instruction(r, &body->instructions.items[i]);
    read_number(r); /* the size of the frame */
    if (bits & BODY_HAS_SLOTS) read_slots(r, body);
    if (bits & BODY_HAS_TRIES) {
        REPEAT(r) {
            uint32_t first = read_position(r);
            APPEND(r->arena, body->tries, (as_try){first, read_position(r)});
        }
    }
    read_debug_information(r, function);
}

static saved_function *read_optional_function(reader *r) {
    saved_functions *functions = &r->module->functions;
    uint8_t tag = read_byte(r);
    if (tag == 'r') {
        uint32_t index = read_index(r, functions->count);
        return r->is_broken ? NULL : functions->items[index];
    }
    if (tag != 'f') return tag ? fail(r), NULL : NULL;
    saved_function *function = NEW(r->arena, saved_function);
    APPEND(r->arena, *functions, function);
    read_signature(r, function);
    if (function->kind == SAVED_SCRIPT) read_body(r, function);
    if (function->kind == SAVED_VIRTUAL || function->kind == SAVED_INTERFACE_METHOD)
        function->index = read_index(r, UINT32_MAX);
    if (function->kind == SAVED_FUNCDEF) read_byte(r);
    return function;
}

static void read_function_into(reader *r, saved_functions *list) {
    saved_function *function = read_optional_function(r);
    if (!function) fail(r);
    if (function) APPEND(r->arena, *list, function);
}

static saved_class *read_class_name(reader *r) {
    const char *name = read_name(r);
    uint64_t flags = read_bytes(r, 4);
    bool has_size = read_number(r);
    saved_class *class = NEW(r->arena, saved_class);
    class->type = intern_type(r, (saved_type){.kind = SAVED_NAMED, .name = name}, read_name(r));
    class->kind = flags & TYPE_ENUM ? CHB_KIND_ENUM : has_size ? CHB_KIND_CLASS : CHB_KIND_INTERFACE;
    class->is_abstract = flags & TYPE_ABSTRACT;
    class->is_final = flags & TYPE_FINAL;
    if ((flags & TYPE_SHARED) && read_byte(r) != ' ') fail(r); /* external, but there is no other module */
    return class;
}

static saved_class *declare_class(reader *r) {
    saved_class *class = read_class_name(r);
    class->type->declaration = class;
    APPEND(r->arena, r->module->classes, class);
    return class;
}

static void read_enum(reader *r) {
    saved_class *class = declare_class(r);
    REPEAT(r) {
        const char *name = read_name(r);
        APPEND(r->arena, class->enumerators, (chb_enumerator){name, (int32_t)read_bytes(r, 4)});
    }
}

static void read_funcdef(reader *r) {
    const saved_function *funcdef = read_optional_function(r);
    if (!funcdef) return;
    saved_type type = {.kind = funcdef->outer ? SAVED_CHILD : SAVED_NAMED, .name = funcdef->name};
    type.outer = funcdef->outer;
    APPEND(r->arena, r->module->funcdefs, intern_type(r, type, funcdef->space));
    r->module->funcdefs.items[r->module->funcdefs.count - 1]->funcdef = funcdef;
}

static void read_methods(reader *r, saved_class *class) {
    bool is_class = class->kind == CHB_KIND_CLASS;
    class->parent = read_optional_type(r);
    REPEAT(r) {
        saved_type *type = read_type(r);
        APPEND(r->arena, class->interfaces, (saved_implementation){type, is_class ? read_position(r) : 0});
    }
    if (is_class) {
        class->destructor = read_optional_function(r);
        REPEAT(r) {
            read_function_into(r, &class->constructors);
            read_function_into(r, &class->factories);
        }
    }
    REPEAT(r) read_function_into(r, &class->methods);
    REPEAT(r) read_function_into(r, &class->vtable);
}

static void read_fields(reader *r, saved_class *class) {
    REPEAT(r) {
        saved_field field = {.name = read_name(r)};
        field.use = read_use(r);
        int64_t bits = read_number(r);
        field.is_private = bits & FIELD_PRIVATE;
        field.is_protected = bits & FIELD_PROTECTED;
        if (!(bits & FIELD_INHERITED)) APPEND(r->arena, class->fields, field);
    }
}

static void read_each_class(reader *r, chb_kind kind, void (*read)(reader *, saved_class *)) {
    FOR_EACH (i, r->module->classes)
        if (r->module->classes.items[i]->kind == kind) read(r, r->module->classes.items[i]);
}

static void read_types(reader *r) {
    REPEAT(r) read_enum(r);
    REPEAT(r) declare_class(r);
    REPEAT(r) read_funcdef(r);
    read_each_class(r, CHB_KIND_INTERFACE, read_methods);
    read_each_class(r, CHB_KIND_CLASS, read_methods);
    read_each_class(r, CHB_KIND_CLASS, read_fields);
    REPEAT(r) { /* typedefs, which the compiler has already replaced */
        read_class_name(r);
        read_number(r);
    }
}

static void read_globals(reader *r) {
    saved_module *module = r->module;
    REPEAT(r) {
        saved_field global = {.name = read_qualified_name(r)};
        global.use = read_use(r);
        global.initialiser = read_optional_function(r);
        APPEND(r->arena, module->globals, global);
    }
    REPEAT(r) read_optional_function(r);
    REPEAT(r) read_optional_function(r); /* the global ones among them, again */
    REPEAT(r) {
        read_function_into(r, &module->imports);
        read_name(r);
    }
}

static void read_tables(reader *r) {
    saved_module *module = r->module;
    REPEAT(r) APPEND(r->arena, module->used_types, read_type(r));
    REPEAT(r) APPEND(r->arena, module->used_type_ids, read_use(r));
    REPEAT(r) {
        saved_function *function = read_byte(r) == 'n' ? NULL : NEW(r->arena, saved_function);
        if (function) read_signature(r, function);
        APPEND(r->arena, module->used_functions, function);
    }
    REPEAT(r) {
        APPEND(r->arena, module->used_globals, read_qualified_name(r));
        read_use(r);
        read_byte(r);
    }
    REPEAT(r) APPEND(r->arena, module->used_texts, read_text(r));
    REPEAT(r) {
        saved_type *owner = read_type(r);
        APPEND(r->arena, module->used_fields, (saved_member){owner, read_name(r)});
    }
}

saved_module *as_read_stream(chb_arena *arena, chb_arena *code, chb_bytes bytes) {
    const uint8_t *start = (const uint8_t *)bytes.data;
    reader r = {
        .arena = arena, .code = code, .at = start, .end = start + bytes.size, .module = NEW(arena, saved_module)};
    bool lacks_debug_information = read_number(&r);
    if (lacks_debug_information) return NULL;
    read_types(&r);
    read_globals(&r);
    read_tables(&r);
    return r.is_broken || r.at != r.end ? NULL : r.module;
}
