/* Resolves the indices in a function's bytecode, and works out its lines and the scopes of its variables. */
#include "lang/angelscript/bind.h"

#include <string.h>

/* An instruction has 16 bits for the index of a field. */
enum { FIELD_INDEX_MASK = 0xFFFF };

/* Glue has sites of its own, so that the statement after it starts its line. `origin` is null but in generated text. */
static const chb_site *site_at(as_binder *b, const as_binding *binding, saved_place place,
                               const as_line_origin *origin) {
    chb_location location = as_locate(b->unit, place);
    const char *subject = origin ? origin->subject : NULL;
    uintptr_t key[] = {(uintptr_t)binding, (uintptr_t)location.file, location.line, (uintptr_t)subject,
                       origin && origin->is_glue};
    chb_site *site = chb_map_get(&b->sites, key, sizeof key);
    if (site) return site;
    site = NEW(b->arena, chb_site);
    const char *title = subject ? chb_arena_format(b->arena, "%s, %s", binding->title, subject) : binding->title;
    *site = (chb_site){title, location.file ? location.file : "", location.line, NULL};
    chb_map_set(b->arena, &b->sites, key, sizeof key, site);
    return site;
}

static chb_location location_of(const as_instruction *in) { return (chb_location){in->site->file, in->site->line, 1}; }

static bool is_in_table(as_binder *b, const as_instruction *in, int64_t index, uint32_t count) {
    if (index >= 0 && index < count) return true;
    as_bind_error(b, location_of(in), "the compiler's bytecode is damaged; delete the cache and try again");
    return false;
}

static void bind_callee(as_binder *b, as_instruction *in, int64_t index) {
    if (!is_in_table(b, in, index, b->saved->used_functions.count)) return;
    const saved_function *signature = b->saved->used_functions.items[index];
    if (!b->callees[index] && signature) b->callees[index] = as_bind_callee(b, signature, location_of(in));
    in->callee = b->callees[index];
}

static void bind_type(as_binder *b, as_instruction *in, int64_t index) {
    if (is_in_table(b, in, index, b->saved->used_types.count))
        in->type = as_bind_plain(b, b->saved->used_types.items[index]);
}

static void bind_type_id(as_binder *b, as_instruction *in, int64_t index) {
    if (is_in_table(b, in, index, b->saved->used_type_ids.count))
        in->type = as_bind_use(b, b->saved->used_type_ids.items[index]);
}

static void bind_field(as_binder *b, as_instruction *in, int32_t word) {
    bind_type_id(b, in, in->value);
    uint32_t index = (uint32_t)word & FIELD_INDEX_MASK;
    if (in->type.is_list) {
        in->value = index;
        return;
    }
    if (!is_in_table(b, in, index, b->saved->used_fields.count)) return;
    const saved_member *member = &b->saved->used_fields.items[index];
    if (!b->used_fields[index]) b->used_fields[index] = as_find_field(b, as_bind_type(b, member->owner), member->name);
    in->field = b->used_fields[index];
    is_in_table(b, in, 0, in->field != NULL);
}

/* The lowest bit tells a global from a string constant. */
static void bind_address(as_binder *b, as_instruction *in) {
    int64_t index = in->value >> 1;
    if (!(in->value & 1)) {
        if (is_in_table(b, in, index, b->saved->used_texts.count)) in->text = &b->saved->used_texts.items[index];
    } else if (is_in_table(b, in, index, b->saved->used_globals.count)) {
        const char *name = b->saved->used_globals.items[index];
        const as_variable_import *import = chb_map_get_text(&b->unit->imports->variables_by_name, name);
        in->locate = import ? import->locate : NULL;
        in->field = in->locate ? &import->field : as_find_field(b, NULL, name);
        is_in_table(b, in, 0, in->field != NULL);
    }
    in->value = (int32_t)in->count;
}

static void bind_instruction(as_binder *b, const saved_body *body, uint32_t index) {
    as_instruction *in = &body->instructions.items[index];
    switch (in->op) {
    case AS_ALLOC:
        bind_type(b, in, in->value);
        if (in->count) bind_callee(b, in, in->count - 1);
        break;
    case AS_FREE:
    case AS_REFCPY:
    case AS_RefCpyV:
    case AS_OBJTYPE: bind_type(b, in, in->value); break;
    case AS_TYPEID:
    case AS_Cast:
    case AS_COPY: bind_type_id(b, in, in->value); break;
    case AS_SetListType: bind_type_id(b, in, in->count); break;
    case AS_ADDSi:
    case AS_LoadThisR: bind_field(b, in, in->a); break;
    case AS_LoadRObjR:
    case AS_LoadVObjR: bind_field(b, in, in->b); break;
    case AS_CALL:
    case AS_CALLSYS:
    case AS_CALLINTF:
    case AS_Thiscall1:
    case AS_FuncPtr: bind_callee(b, in, in->value); break;
    case AS_CALLBND:
        if (is_in_table(b, in, in->value, b->saved->imports.count))
            in->callee = as_bind_callee(b, b->saved->imports.items[in->value], location_of(in));
        break;
    case AS_PGA:
    case AS_PshGPtr:
    case AS_LDG:
    case AS_PshG4:
    case AS_LdGRdR4:
    case AS_CpyGtoV4:
    case AS_CpyVtoG4:
    case AS_SetG4: bind_address(b, in); break;
    case AS_JMP:
    case AS_JZ:
    case AS_JNZ:
    case AS_JS:
    case AS_JNS:
    case AS_JP:
    case AS_JNP:
    case AS_JLowZ:
    case AS_JLowNZ:
        in->value += index + 1;
        is_in_table(b, in, in->value, body->instructions.count);
        break;
    default: break;
    }
}

static void bind_instructions(as_binder *b, const saved_function *saved, as_function *function) {
    const saved_body *body = saved->body;
    const chb_site *site =
        body->lines.count ? site_at(b, saved->binding, body->lines.items[0].place, NULL) : function->site;
    uint32_t next_line = 0;
    FOR_EACH (i, body->instructions) {
        while (next_line < body->lines.count && body->lines.items[next_line].first <= i) {
            const saved_place place = body->lines.items[next_line++].place;
            const as_line_origin *origin = as_generated_origin(b->unit, place);
            site = site_at(b, saved->binding, place, origin);
            const bool is_authors = origin ? !origin->is_glue : !as_origin_of(b->unit, place);
            body->instructions.items[i].starts_statement = site->line != 0 && is_authors;
        }
        body->instructions.items[i].site = site;
        bind_instruction(b, body, i);
    }
    function->instructions.items = body->instructions.items;
    function->instructions.count = function->instructions.capacity = body->instructions.count;
}

typedef struct scope_walk {
    as_function *function;
    const saved_body *body;
    uint32_t next_mark;
    LIST(uint32_t) open; /* the variables in scope, with BLOCK before the first of each block */
} scope_walk;

#define BLOCK UINT32_MAX

static void pass_marks(chb_arena *arena, scope_walk *walk, uint32_t end) {
    for (; walk->next_mark < end; walk->next_mark++) {
        const saved_mark *mark = &walk->body->marks.items[walk->next_mark];
        if (mark->kind == SAVED_BLOCK_BEGIN) APPEND(arena, walk->open, BLOCK);
        while (mark->kind == SAVED_BLOCK_END && walk->open.count) {
            uint32_t variable = walk->open.items[--walk->open.count];
            if (variable == BLOCK) break;
            walk->function->variables.items[variable].end = mark->instruction;
        }
    }
}

/* How many marks precede the declaration, or UINT32_MAX if it is in dead code. Several may be at its instruction: its
 * own mark then settles which block it is in, and without one it is taken to be in the innermost. */
static uint32_t marks_before(const scope_walk *walk, const saved_variable *variable) {
    const saved_body *body = walk->body;
    bool has_mark = body->tries.count && variable->use->type->kind != SAVED_PRIMITIVE;
    uint32_t index = walk->next_mark;
    for (; index < body->marks.count && body->marks.items[index].instruction <= variable->first; index++) {
        const saved_mark *mark = &body->marks.items[index];
        if (mark->kind != SAVED_DECLARATION || mark->slot <= 0) continue;
        if (!has_mark) return index;
        if (mark->slot == variable->slot && mark->instruction == variable->first) return index + 1;
    }
    return has_mark ? UINT32_MAX : index;
}

static void bind_variables(as_binder *b, const saved_body *body, as_function *function) {
    scope_walk walk = {.function = function, .body = body};
    FOR_EACH (i, body->variables) {
        const saved_variable *saved = &body->variables.items[i];
        uint32_t marks = saved->slot > 0 ? marks_before(&walk, saved) : UINT32_MAX;
        if (marks == UINT32_MAX) continue;
        pass_marks(b->arena, &walk, marks);
        APPEND(b->arena, walk.open, function->variables.count);
        APPEND(b->arena, function->variables,
               (as_variable){saved->name, saved->slot, as_bind_use(b, saved->use), saved->first,
                             body->instructions.count, 0});
    }
    pass_marks(b->arena, &walk, body->marks.count);
}

/* Whether the first part of a `for`, which starts at `token`, declares the name. */
static bool declares(const as_token *token, const char *name) {
    if (!token || token[-1].kind != '(' || !as_token_is(token - 2, "for")) return false;
    for (token++; token->kind != ';' && token->kind != AS_TOKEN_END;
         token += 1 + (token->partner > 0 ? token->partner : 0))
        if (as_token_is(token, name) && strchr("w@>],", token[-1].kind) && strchr("=,;(", token[1].kind)) return true;
    return false;
}

/* A `for` is its first part, a jump to its condition, and a body that the condition jumps back to. */
static void find_loop_variables(const as_binder *b, const saved_body *body, as_function *function) {
    const as_instruction *code = body->instructions.items;
    for (uint32_t end = 1; end <= body->instructions.count; end++) {
        const as_instruction *back = &code[end - 1];
        const bool jumps = (back->op >= AS_JMP && back->op <= AS_JNP) || back->op == AS_JLowZ || back->op == AS_JLowNZ;
        if (!jumps || back->value >= end || back->value < 1) continue;
        const saved_line *start = NULL;
        for (uint32_t i = 0; i < body->lines.count && body->lines.items[i].first < back->value; i++)
            start = &body->lines.items[i];
        const as_token *token = start ? as_token_at(b->unit, start->place) : NULL;
        for (uint32_t i = 0; token && i < function->variables.count; i++) {
            as_variable *variable = &function->variables.items[i];
            if (variable->first >= start->first && variable->first < back->value && declares(token, variable->name))
                variable->loop_end = end;
        }
    }
}

/* A factory has no place of its own. */
static saved_place place_of(const saved_function *saved) {
    const saved_body *body = saved->body;
    const saved_class *class = saved->result->type->declaration;
    for (uint32_t i = 0; !body->place.line && class && i < class->factories.count; i++)
        if (class->factories.items[i] == saved) body = class->constructors.items[i]->body;
    return body->place.line || !body->lines.count ? body->place : body->lines.items[0].place;
}

as_function *as_bind_body(as_binder *b, const saved_function *saved) {
    const saved_body *body = saved->body;
    as_function *function = NEW(b->arena, as_function);
    function->descriptor = saved->binding->own;
    as_bind_signature(b, saved, &function->signature);
    function->signature.function = function->descriptor;
    function->site = site_at(b, saved->binding, place_of(saved), NULL);
    const as_line_origin *origin = as_generated_origin(b->unit, place_of(saved));
    function->is_foreign = origin && origin->is_foreign;
    function->shape = as_shape_of(b->unit, saved);
    bind_instructions(b, saved, function);
    FOR_EACH (i, body->slots) {
        const saved_slot *slot = &body->slots.items[i];
        APPEND(b->arena, function->object_slots,
               (as_object_slot){slot->slot, as_bind_plain(b, slot->type), slot->is_on_heap});
    }
    bind_variables(b, body, function);
    if (b->unit->options.marks_statements) find_loop_variables(b, body, function);
    FOR_EACH (i, body->tries) APPEND(b->arena, function->tries, body->tries.items[i]);
    return function;
}
