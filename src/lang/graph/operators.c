/* Operators: those of numbers are the language's, and all others are functions of the registry's. */
#include "lang/angelscript/imports.h"
#include "lang/graph/kinds.h"

static const graph_operator operators[] = {{"+", "Add", 2, GRAPH_ARITHMETIC},
                                           {"-", "Subtract", 2, GRAPH_ARITHMETIC},
                                           {"*", "Multiply", 2, GRAPH_ARITHMETIC},
                                           {"/", "Divide", 2, GRAPH_ARITHMETIC},
                                           {"%", "Remainder", 2, GRAPH_ARITHMETIC},
                                           {"**", "Power", 2, GRAPH_ARITHMETIC},
                                           {"negate", "Negate", 1, GRAPH_ARITHMETIC},
                                           {"==", "Equal", 2, GRAPH_EQUALITY},
                                           {"!=", "Not Equal", 2, GRAPH_EQUALITY},
                                           {"<", "Less", 2, GRAPH_ORDER},
                                           {"<=", "Less or Equal", 2, GRAPH_ORDER},
                                           {">", "Greater", 2, GRAPH_ORDER},
                                           {">=", "Greater or Equal", 2, GRAPH_ORDER},
                                           {"&&", "And", 2, GRAPH_LOGIC},
                                           {"||", "Or", 2, GRAPH_LOGIC},
                                           {"!", "Not", 1, GRAPH_LOGIC},
                                           {"&", "Bitwise And", 2, GRAPH_BITWISE},
                                           {"|", "Bitwise Or", 2, GRAPH_BITWISE},
                                           {"^", "Bitwise Xor", 2, GRAPH_BITWISE},
                                           {"<<", "Shift Left", 2, GRAPH_BITWISE},
                                           {">>", "Shift Right", 2, GRAPH_BITWISE},
                                           {"~", "Bitwise Not", 1, GRAPH_BITWISE}};

static const char *const operand_names[] = {"a", "b"};

const graph_operator *graph_operator_at(uint32_t index) {
    return index < CHB_COUNT(operators) ? &operators[index] : NULL;
}

static const char *spelling_of(const graph_operator *operator) {
    return graph_same_text(operator->symbol, "negate") ? "-" : operator->symbol;
}

static bool compares(const graph_operator *operator) {
    return operator->family == GRAPH_EQUALITY || operator->family == GRAPH_ORDER;
}

/* Null for one that no type can give. */
static const char *method_of(const graph_operator *wanted) {
    const char *symbol = wanted->family == GRAPH_EQUALITY ? "=="
                         : wanted->family == GRAPH_ORDER  ? "<=>"
                                                          : spelling_of(wanted);
    return as_operator_method(symbol, wanted->operand_count);
}

/* Whether the function gives the operator, and with its operands in which order. */
static bool implements(const chb_function *function, const graph_operator *wanted, bool *is_straight,
                       bool *is_swapped) {
    const char *name = function->name, *method = method_of(wanted);
    const size_t size = strlen(method);
    if (function->flags & CHB_FUNCTION_OPERATOR) {
        const bool orders = graph_same_text(name, "<=>"), equates = graph_same_text(name, "==");
        *is_straight = compares(wanted) ? orders || (equates && wanted->family == GRAPH_EQUALITY)
                                        : graph_same_text(name, spelling_of(wanted));
        *is_swapped =
            *is_straight && function->parameter_count == 2 &&
            (compares(wanted) ||
             (strchr("+*&|^", *name) && !name[1] &&
              (chb_type_is_number(function->parameters[0].type) || chb_type_is_number(function->parameters[1].type))));
    } else {
        *is_straight =
            graph_same_text(name, method) || (wanted->family == GRAPH_EQUALITY && graph_same_text(name, "opCmp"));
        *is_swapped =
            compares(wanted) ? *is_straight : !strncmp(name, method, size) && graph_same_text(name + size, "_r");
    }
    return *is_straight || *is_swapped;
}

static void add_forms(graph_library *library, const chb_type *type, const chb_function *function,
                      const graph_operator *wanted, graph_operations *operations) {
    bool is_straight, is_swapped;
    if (!implements(function, wanted, &is_straight, &is_swapped)) return;
    const graph_parameters parameters = graph_parameters_of(library, function, type);
    const uint32_t first = (function->flags & CHB_FUNCTION_METHOD) != 0;
    graph_operation operation = {{type}, compares(wanted) ? &chb_bool_type : graph_result_of(library, function, type)};
    if (first + parameters.count != wanted->operand_count || !operation.result) return;
    FOR_EACH (i, parameters) operation.operands[first + i] = parameters.items[i].type;
    if (is_straight) APPEND(library->arena, *operations, operation);
    if (is_swapped && operation.operands[1] && !(is_straight && operation.operands[0] == operation.operands[1]))
        APPEND(library->arena, *operations,
               (graph_operation){{operation.operands[1], operation.operands[0]}, operation.result});
}

void graph_list_operations(graph_library *library, const chb_type *type, const graph_operator *wanted,
                           graph_operations *operations) {
    for (const chb_type *holder = type->instance_of ? type->instance_of : type; holder && method_of(wanted);
         holder = graph_parent_of(library, holder))
        for (uint32_t i = 0; i < holder->function_count; i++)
            add_forms(library, type, holder->functions[i], wanted, operations);
}

/* As in C, but an int and a uint make an int, and no number is narrower than that. */
static const chb_type *wider_number(const chb_type *a, const chb_type *b) {
    if (chb_type_is_real(a) != chb_type_is_real(b)) return chb_type_is_real(a) ? a : b;
    const chb_type *wider = a->size != b->size ? (a->size > b->size ? a : b) : a->kind < b->kind ? a : b;
    return wider->size < chb_int32_type.size ? &chb_int32_type : wider;
}

static void add_built_in(const graph_node *node, const chb_type *const given[2], graph_operations *operations) {
    const graph_operator *operator= node->is.operator;
    graph_library *library = node->graph->library;
    const chb_type *a = given[0], *b = given[1], *type = NULL;
    if (operator->family == GRAPH_LOGIC) {
        type = &chb_bool_type;
    } else if (graph_is_number(a) && graph_is_number(b)) {
        type = wider_number(a, b);
        if (operator->family == GRAPH_BITWISE && chb_type_is_real(type)) type = &chb_int32_type;
        if (graph_same_text(operator->symbol, "negate") && chb_type_is_integer(type))
            type = type->size == 8 ? &chb_int64_type : &chb_int32_type;
    } else if (compares(operator) &&
               (a->kind == CHB_KIND_ENUM || (a == &chb_bool_type && operator->family == GRAPH_EQUALITY))) {
        type = a;
    } else if (operator->family == GRAPH_EQUALITY && chb_type_is_object(a) && !graph_is_container(a)) {
        type = graph_is_a(library, a, b) ? b : a;
    }
    if (type)
        APPEND(library->arena, *operations,
               (graph_operation){{type, type}, compares(operator) ? &chb_bool_type : type});
}

/* A link tells an operand's type first, then the node's signature. A value takes that of the other operand if it can.
 */
static void find_given(const graph_node *node, const chb_type *given[2]) {
    graph_library *library = node->graph->library;
    const char *signature = chb_json_text(node->json, "signature");
    const chb_type *known[2] = {0};
    for (uint32_t i = 0; i < node->is.operator->operand_count; i++) {
        const size_t size = signature ? strcspn(signature, ",") : 0;
        known[i] = graph_linked_type(node, operand_names[i]);
        if (!known[i] && size)
            known[i] = graph_find_type(library, chb_arena_text(library->arena, signature, size), NULL);
        if (size) signature += size + strspn(signature + size, ", ");
    }
    for (uint32_t i = 0; i < 2; i++) {
        given[i] = known[i];
        if (!given[i] && known[!i] && graph_misfit(node, operand_names[i], known[!i]) != GRAPH_NO_FIT)
            given[i] = known[!i];
        if (!given[i]) given[i] = graph_given_type(node, operand_names[i]);
    }
    for (uint32_t i = 0; i < 2; i++)
        if (!given[i])
            given[i] = given[!i]                                    ? given[!i]
                       : node->is.operator->family == GRAPH_BITWISE ? &chb_int32_type
                                                                    : library->scalar;
}

static uint32_t misfit_of(const graph_node *node, const graph_operation *operation, const chb_type *const given[2]) {
    uint32_t misfit = 0;
    for (uint32_t i = 0; i < node->is.operator->operand_count; i++)
        misfit += 2 * graph_misfit(node, operand_names[i], operation->operands[i]) +
                  !graph_same_type(node->graph->library, given[i], operation->operands[i]);
    return misfit;
}

static void add_operands(graph_node *node) {
    graph_library *library = node->graph->library;
    const graph_operator *operator= node->is.operator;
    const chb_type *given[2];
    find_given(node, given);
    graph_operations operations = {0};
    add_built_in(node, given, &operations);
    const bool is_built_in = operations.count;
    for (uint32_t i = 0; i < 2 && !is_built_in; i++) graph_list_operations(library, given[i], operator, & operations);
    const graph_operation *best = NULL;
    FOR_EACH (i, operations)
        if (!best || misfit_of(node, &operations.items[i], given) < misfit_of(node, best, given))
            best = &operations.items[i];
    for (uint32_t i = 0; i < operator->operand_count; i++) {
        graph_pin *operand = graph_add_input(node, operand_names[i], best ? best->operands[i] : &chb_any_type);
        if (!best) operand->wants = chb_arena_format(library->arena, "a type that has '%s'", operator->symbol);
    }
    graph_add_output(node, "result", best ? best->result : &chb_any_type);
}

static void resolve_operator(graph_node *node) {
    const char *symbol = chb_json_text(node->json, "name");
    for (size_t i = 0; i < CHB_COUNT(operators); i++)
        if (graph_same_text(operators[i].symbol, symbol)) node->is.operator= & operators[i];
    if (!node->is.operator) {
        graph_break(node, "there is no operator '%s'", symbol ? symbol : "");
        return;
    }
    node->is.title = spelling_of(node->is.operator);
    node->is.subtitle = node->is.operator->title;
    add_operands(node);
}

static const char *spell_operand(graph_writer *writer, const graph_pin *operand) {
    const char *text = graph_expression(writer->library, operand);
    return *text == '-' || (!operand->link && graph_is_container(operand->type))
               ? chb_arena_format(writer->arena, "(%s)", text)
               : text;
}

static const graph_pin *write_operator(graph_writer *writer, graph_node *node, const graph_pin *input) {
    const graph_operator *operator= node->is.operator;
    const graph_pin *a = node->is.inputs.items[0];
    const char *symbol = spelling_of(operator);
    if (operator->family == GRAPH_EQUALITY && chb_type_is_object(a->type) && !graph_is_container(a->type))
        symbol = *symbol == '=' ? "is" : "!is";
    if (operator->operand_count == 1)
        graph_store(writer, graph_output(node, "result"), "%s%s", symbol, spell_operand(writer, a));
    else
        graph_store(writer, graph_output(node, "result"), "%s %s %s", spell_operand(writer, a), symbol,
                    spell_operand(writer, node->is.inputs.items[1]));
    return input;
}

const graph_kind graph_operator_kind = {"operator", "Operator",       NULL,          GRAPH_PURE,
                                        NULL,       resolve_operator, write_operator};
