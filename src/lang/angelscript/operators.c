/* The methods that stand for a C function that is an operator. */
#include "lang/angelscript/imports.h"

typedef struct spelling {
    const char *symbol, *method;
    bool commutes, has_compound;
} spelling;

static const spelling binary[] = {{"+", "opAdd", true, true},     {"-", "opSub", false, true},
                                  {"*", "opMul", true, true},     {"/", "opDiv", false, true},
                                  {"%", "opMod", false, true},    {"**", "opPow", false, true},
                                  {"&", "opAnd", true, true},     {"|", "opOr", true, true},
                                  {"^", "opXor", true, true},     {"<<", "opShl", false, true},
                                  {">>", "opShr", false, true},   {"==", "opEquals", false, false},
                                  {"<=>", "opCmp", false, false}, {0}};
static const spelling unary[] = {{"-", "opNeg", false, false}, {"~", "opCom", false, false}, {0}};

static const spelling *find_spelling(const char *symbol, uint32_t operand_count) {
    for (const spelling *at = operand_count == 1 ? unary : binary; at->symbol; at++)
        if (as_same_text(at->symbol, symbol)) return at;
    return NULL;
}

const char *as_operator_method(const char *symbol, uint32_t operand_count) {
    const spelling *spelled = find_spelling(symbol, operand_count);
    return spelled ? spelled->method : NULL;
}

static bool is_declared(const as_import *import, const chb_function *method) {
    const uint32_t last = method->parameter_count - 1;
    FOR_EACH (i, import->functions) {
        const chb_function *other = import->functions.items[i];
        if (as_same_text(other->name, method->name) && other->parameter_count == last + 1 &&
            other->parameters[last].type == method->parameters[last].type)
            return true;
    }
    return false;
}

static void add_form(chb_arena *arena, as_import *import, as_operator form, const char *name, const char *suffix) {
    const chb_function *function = form.function;
    as_operator *added = chb_arena_copy(arena, &form, sizeof form);
    chb_parameter *parameters = NEW_ARRAY(arena, chb_parameter, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) parameters[i] = function->parameters[i ^ form.is_swapped];
    parameters[0].flags = form.is_compound ? CHB_BY_ADDRESS : parameters[0].flags & ~(uint32_t)CHB_HANDLE;
    added->method = *function;
    added->method.name = chb_arena_format(arena, "%s%s", name, suffix);
    added->method.parameters = parameters;
    added->method.flags |= CHB_FUNCTION_METHOD | (form.is_compound ? CHB_FUNCTION_RETURNS_SELF : 0u);
    if (!is_declared(import, &added->method)) APPEND(arena, import->functions, &added->method);
}

static as_operator plain_form(const chb_function *function) {
    return (as_operator){.function = function, .is_swapped = function->parameters[0].type != function->owner};
}

bool as_add_operator(as_unit *unit, as_import *import, const chb_function *function) {
    const spelling *spelled = find_spelling(function->name, function->parameter_count);
    const as_operator form = plain_form(function);
    if (!spelled || (form.is_swapped && as_same_text(spelled->method, "opCmp")))
        return chb_diagnose_error(unit->diagnostics,
                                  function->metadata ? function->metadata->location : (chb_location){0},
                                  "%s cannot have the operator '%s' with those operands", import->name, function->name);
    add_form(unit->arena, import, form, spelled->method, form.is_swapped && spelled->has_compound ? "_r" : "");
    return true;
}

/* Only with a number may the operands change places: a matrix and a vector must keep theirs. */
void as_derive_operators(as_unit *unit, as_import *import, const chb_function *function) {
    const spelling *spelled = find_spelling(function->name, function->parameter_count);
    if (!spelled || !spelled->has_compound) return;
    as_operator form = plain_form(function);
    const bool commutes = spelled->commutes && chb_type_is_number(function->parameters[!form.is_swapped].type);
    if (commutes) add_form(unit->arena, import, form, spelled->method, form.is_swapped ? "" : "_r");
    form.is_compound = true;
    if ((commutes || !form.is_swapped) && import->type->kind == CHB_KIND_VALUE && function->result.type == import->type)
        add_form(unit->arena, import, form, spelled->method, "Assign");
}
