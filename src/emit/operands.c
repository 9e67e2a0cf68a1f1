/* Constants and places as C expressions. */
#include "emit/body.h"

#include <string.h>

/* A place in C. Its declared type may differ from the operand's in sign. */
typedef struct place {
    const char *text;
    const chb_type *type;
    bool is_foreign; /* a member of a C struct, which may be declared as any enum, integer or pointer that fits */
} place;

const char *emit_variable_name(emit_body *body, ir_id id) {
    emit_variable *variable = &body->variables[id];
    if (variable->name) return variable->name;
    const chb_function *descriptor = body->function->descriptor;
    const char *name = body->function->variables.items[id].name;
    if (!name && id < descriptor->parameter_count) name = descriptor->parameters[id].name;
    if (!name && id == 0 && descriptor->flags & CHB_FUNCTION_METHOD) name = "this";
    if (!name || !*name) name = TEXT(body, "t%u", ++body->temporary_count);
    return variable->name = emit_claim_plain_name(&body->scope, name);
}

static const char *read_variable(emit_body *body, ir_id id) {
    body->variables[id].is_read = true;
    return emit_variable_name(body, id);
}

static const chb_type *declared_type(const emit_body *body, ir_id id) {
    const chb_function *descriptor = body->function->descriptor;
    return id < descriptor->parameter_count ? descriptor->parameters[id].type
                                            : body->function->variables.items[id].type;
}

static bool same_c_type(const chb_type *a, const chb_type *b) { return strcmp(emit_c_type(a), emit_c_type(b)) == 0; }

static place pointed_root(emit_body *body, const ir_operand *operand, const chb_type *type) {
    const char *pointer = read_variable(body, operand->variable);
    if (!same_c_type(declared_type(body, operand->variable), type))
        pointer = TEXT(body, "((%s)%s)", emit_pointer_to(body->arena, emit_c_type(type)), pointer);
    return (place){TEXT(body, operand->path ? "%s->" : "(*%s)", pointer), type, false};
}

const char *emit_index(emit_body *body, const ir_operand *element) {
    return element->index == IR_NO_ID ? TEXT(body, "%u", (uint32_t)element->bits) : read_variable(body, element->index);
}

const char *emit_view(const emit_body *body, const ir_operand *array) {
    const emit_hoist *view = ir_is_variable(array) ? emit_view_in(body->loop, array->variable) : NULL;
    return view ? view->name : NULL;
}

static place element_root(emit_body *body, const ir_operand *operand, const chb_type *type) {
    const emit_hoist *view = emit_view_in(body->loop, operand->variable);
    const char *array = view ? view->name : read_variable(body, operand->variable);
    return (place){TEXT(body, "%s(%s, %s, %s)%s", view ? "CHB_VIEWED" : "CHB_ELEMENT", emit_c_type(type), array,
                        emit_index(body, operand), operand->path ? "." : ""),
                   type, false};
}

/* If a path follows, the text ends with the operator that selects its first field. */
static place root_of(emit_body *body, const ir_operand *operand, const chb_field *first) {
    const chb_type *type = first ? first->owner : operand->type;
    switch (operand->kind) {
    case IR_GLOBAL:
        body->uses_globals = true;
        emit_use_struct(body->unit, NULL);
        return (place){"globals->", NULL, false};
    case IR_MEMBER:
        return (place){
            TEXT(body, "((%s *)%s)->", emit_use_struct(body->unit, type), read_variable(body, operand->variable)), type,
            false};
    case IR_POINTED: return pointed_root(body, operand, type);
    case IR_ELEMENT: return element_root(body, operand, type);
    default:
        return (place){TEXT(body, "%s%s", emit_variable_name(body, operand->variable), first ? "." : ""),
                       declared_type(body, operand->variable), false};
    }
}

static place follow(emit_body *body, const ir_operand *operand, const ir_path *path) {
    if (!path) return root_of(body, operand, NULL);
    const chb_field *field = path->field;
    place outer = path->outer ? follow(body, operand, path->outer) : root_of(body, operand, field);
    const char *text =
        TEXT(body, "%s%s%s", outer.text, path->outer ? "." : "", emit_member_name(body->unit->program, field));
    bool is_loose = chb_type_is_integer(field->type) || chb_type_is_object(field->type);
    return (place){text, field->type, is_loose && field->owner && field->owner->symbol};
}

static place read_place(emit_body *body, const ir_operand *operand) {
    if (operand->kind == IR_LOCAL) body->variables[operand->variable].is_read = true;
    return follow(body, operand, operand->path);
}

const char *emit_place(emit_body *body, const ir_operand *operand) {
    return emit_bare(body, read_place(body, operand).text);
}

bool emit_is_pointer(const emit_body *body, const ir_operand *operand) {
    return ir_is_variable(operand) && body->function->variables.items[operand->variable].is_pointer;
}

const char *emit_assignment(emit_body *body, const ir_operand *result) {
    if (result->kind == IR_NOTHING) return "";
    place target = follow(body, result, result->path);
    bool needs_cast = emit_is_pointer(body, result) || (target.is_foreign && chb_type_is_object(target.type));
    return TEXT(body, "%s = %s", emit_bare(body, target.text), needs_cast ? "(void *)" : "");
}

const char *emit_zero(emit_body *body, const chb_type *type) {
    if (chb_type_is_number(type)) return emit_number(body->arena, type, 0);
    return type->kind == CHB_KIND_VALUE ? TEXT(body, "(%s){0}", type->c_name) : "NULL";
}

static const char *cast(emit_body *body, const char *text, const chb_type *from, const chb_type *to) {
    if (!chb_type_is_number(from) || !chb_type_is_number(to) || same_c_type(from, to)) return text;
    return TEXT(body, "(%s)%s", emit_c_type(to), text);
}

static const char *stored_value(emit_body *body, const ir_operand *operand) {
    if (ir_is_variable(operand) && body->variables[operand->variable].is_folded)
        return cast(body, body->variables[operand->variable].expression, declared_type(body, operand->variable),
                    operand->type);
    const emit_hoist *hoist = chb_map_get_pointer(&body->loops.hoisted, operand);
    if (hoist) return hoist->variable == IR_NO_ID ? hoist->name : read_variable(body, hoist->variable);
    place source = read_place(body, operand);
    if (emit_is_pointer(body, operand)) return source.text;
    chb_kind kind = source.type->kind;
    if (source.is_foreign && (chb_type_is_object(source.type) || kind == CHB_KIND_ENUM || kind == CHB_KIND_INT8))
        return TEXT(body, "(%s)%s", emit_c_type(operand->type), source.text);
    return cast(body, source.text, source.type, operand->type);
}

const char *emit_value(emit_body *body, const ir_operand *operand, const chb_type *type) {
    if (!type || type->kind == CHB_KIND_GENERIC || type->kind == CHB_KIND_VOID) type = operand->type;
    switch (operand->kind) {
    case IR_NUMBER:
        if (operand->type->kind == CHB_KIND_VALUE)
            return TEXT(body, "(%s){%s}", operand->type->c_name,
                        emit_number(body->arena, operand->type->fields->type, operand->bits));
        if (chb_type_is_real(operand->type) || chb_type_is_real(type))
            return cast(body, emit_number(body->arena, operand->type, operand->bits), operand->type, type);
        return emit_number(body->arena, type, operand->bits);
    case IR_ZERO: return emit_zero(body, type);
    case IR_TEXT: return emit_use_literal(body->unit, operand->text);
    case IR_TYPE: return emit_use_type(body->unit, operand->described_type);
    case IR_FUNCTION: return emit_use_function(body->unit, operand->function);
    default:
        if (emit_is_pointer(body, operand)) return stored_value(body, operand);
        return cast(body, stored_value(body, operand), operand->type, type);
    }
}

const char *emit_address(emit_body *body, const ir_operand *operand, const chb_type *type) {
    if (operand->kind == IR_TEXT) return TEXT(body, "(chb_string *)&%s", emit_use_literal(body->unit, operand->text));
    if (!ir_is_place(operand)) return "NULL";
    place target = read_place(body, operand);
    bool converts = !target.is_foreign && type && (same_c_type(target.type, type) || type->kind == CHB_KIND_GENERIC);
    const char *conversion = converts ? "" : "(void *)";
    if (emit_is_pointer(body, operand)) return TEXT(body, "%s%s", conversion, target.text);
    if (operand->kind == IR_POINTED && !operand->path)
        return TEXT(body, "%s%s", conversion, emit_bare(body, target.text) + 1);
    return TEXT(body, "%s&%s", conversion, target.text);
}

void emit_clear(emit_body *body, const ir_operand *operand) {
    emit_statement(body, "%s = %s;", emit_place(body, operand), emit_zero(body, operand->type));
}

const char *emit_take(emit_body *body, const ir_operand *operand) {
    const char *taken = emit_temporary(body, emit_c_type(operand->type), "taken");
    emit_statement(body, "%s = %s;", taken, emit_bare(body, emit_value(body, operand, NULL)));
    emit_clear(body, operand);
    if (chb_type_is_object(operand->type) && operand->kind != IR_LOCAL && operand->kind != IR_GLOBAL)
        emit_statement(body, "chb_note_move(%s);", taken);
    return taken;
}

const char *emit_bare(emit_body *body, const char *expression) {
    if (*expression != '(') return expression;
    const char *at = expression;
    for (int depth = 1; depth;) {
        at++;
        depth += (*at == '(') - (*at == ')');
    }
    return at[1] ? expression : chb_arena_text(body->arena, expression + 1, (size_t)(at - expression) - 1);
}
