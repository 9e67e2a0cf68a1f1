/* Expressions in the syntax that C-like languages share, computed as they are parsed. */
#include "debug/values.h"
#include "state/json.h"
#include "support/characters.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH_MAX = 64, ARGUMENTS_MAX = 8, LENGTH_MAX = 16384 };

typedef struct parser {
    debug_view *view;
    const debug_scope *scope;
    const char *next;
    uint32_t depth;
    uint32_t skipping; /* above zero in a branch that is not taken, where every value is none */
} parser;

static const debug_value none;

static debug_value parse_expression(parser *p);

static bool is_live(const parser *p) { return !p->skipping && !p->view->problem; }
static void skip_space(parser *p) { p->next += strspn(p->next, " \t\r\n"); }

static bool is_next(parser *p, const char *token) {
    skip_space(p);
    const size_t length = strlen(token);
    if (p->view->problem || strncmp(p->next, token, length) != 0) return false;
    return !chb_is_name_start(token[length - 1]) || !chb_is_name_character(p->next[length]);
}

static bool accept(parser *p, const char *token) {
    if (!is_next(p, token)) return false;
    p->next += strlen(token);
    return true;
}

static debug_value expected(parser *p, const char *what) {
    if (!*p->next) return debug_fail(p->view, "expected %s at the end", what);
    return debug_fail(p->view, "expected %s at '%.20s'", what, p->next);
}

static void require(parser *p, const char *token) {
    if (!accept(p, token)) expected(p, chb_arena_format(&p->view->arena, "'%s'", token));
}

static const char *parse_name(parser *p) {
    accept(p, "::");
    const char *start = p->next;
    if (!chb_is_name_start(*start)) expected(p, "a name or a value");
    while (chb_is_name_character(*p->next) || !strncmp(p->next, "::", 2)) p->next += *p->next == ':' ? 2 : 1;
    return chb_arena_text(&p->view->arena, start, (size_t)(p->next - start));
}

static debug_value parse_real(parser *p) {
    const size_t whole = strspn(p->next, "0123456789");
    const char *digits = p->next + whole + (p->next[whole] == '.');
    const size_t fraction = strspn(digits, "0123456789");
    char *end = (char *)digits + fraction;
    const long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, &end, 10) : 0;
    if (exponent < -1000 || exponent > 1000) return debug_fail(p->view, "the number is out of range");
    /* With no point in it, the locale makes no difference. */
    const double number = strtod(chb_arena_format(&p->view->arena, "%.*s%.*se%ld", (int)whole, p->next, (int)fraction,
                                                  digits, exponent - (long)fraction),
                                 NULL);
    p->next = end + (*end == 'f');
    return debug_convert(p->view, debug_constant(p->view, &chb_double_type, &number),
                         *end == 'f' ? &chb_float_type : &chb_double_type);
}

static debug_value parse_number(parser *p) {
    char *end;
    errno = 0;
    const uint64_t number = strtoull(p->next, &end, !strncmp(p->next, "0x", 2) ? 16 : 10);
    if (*end && strchr(".eEf", *end)) return parse_real(p);
    if (errno) return debug_fail(p->view, "the number is out of range");
    p->next = end;
    return debug_constant(p->view, number > INT64_MAX ? &chb_uint64_type : &chb_int64_type, &number);
}

static debug_value parse_string(parser *p) {
    static const char escapes[] = "nrt0", meanings[] = "\n\r\t";
    const char quote = *p->next++;
    chb_text text = {.arena = &p->view->arena};
    for (; *p->next && *p->next != quote; p->next++) {
        const bool is_escaped = *p->next == '\\' && p->next[1];
        const char *escape = is_escaped ? strchr(escapes, *++p->next) : NULL;
        chb_text_add_bytes(&text, escape ? &meanings[escape - escapes] : p->next, 1);
    }
    require(p, (char[]){quote, 0});
    return debug_string(p->view, text.data, text.size);
}

/* A namespace may be left out. */
static bool is_named(const char *full, const char *name, bool is_exact) {
    const size_t length = strlen(full), wanted = strlen(name);
    if (is_exact) return !strcmp(full, name);
    return length > wanted && full[length - wanted - 1] == ':' && !strcmp(full + length - wanted, name);
}

static debug_value find_enumerator(debug_view *view, const chb_type *type, const char *name) {
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        const char *full = chb_arena_format(&view->arena, "::%s::%s", type->name, type->enumerators[i].name);
        if (is_named(full, name, false)) return debug_constant(view, type, &type->enumerators[i].value);
    }
    return none;
}

static debug_value find_in_module(debug_view *view, const chb_module *module, const char *name, bool is_exact) {
    debug_values globals = {0};
    debug_list_globals(view, module, &globals);
    FOR_EACH (i, globals)
        if (is_named(globals.items[i].name, name, is_exact)) return globals.items[i];
    for (uint32_t i = 0; i < module->function_count; i++) {
        const chb_function *function = module->functions[i];
        if ((function->flags & CHB_FUNCTION_VARIABLE) && is_named(function->name, name, is_exact))
            return debug_call(view, function, NULL, 0);
    }
    debug_value found = none;
    for (uint32_t i = 0; !is_exact && !found.type && i < module->type_count; i++)
        found = find_enumerator(view, module->types[i], name);
    return found;
}

debug_value debug_find_local(const debug_scope *scope, const char *name) {
    for (uint32_t i = scope->locals.count; i-- > 0;)
        if (!strcmp(scope->locals.items[i].name, name)) return scope->locals.items[i];
    return none;
}

debug_value debug_find_global(debug_view *view, const debug_scope *scope, const char *name) {
    debug_value found = none;
    for (int is_exact = 1; is_exact >= 0; is_exact--)
        for (uint32_t i = scope->module_count; !found.type && i-- > 0;)
            found = find_in_module(view, scope->modules[i], name, is_exact);
    return found;
}

static debug_value find(const parser *p, const char *name, bool is_global) {
    const debug_value self = is_global ? none : debug_find_local(p->scope, "this");
    debug_value found = is_global ? none : debug_find_local(p->scope, name);
    if (!found.type && self.type) found = debug_member(p->view, self, name);
    if (!found.type) found = debug_find_global(p->view, p->scope, name);
    return found.type ? found : debug_fail(p->view, "there is no '%s' here", name);
}

/* Functions and constructors. */
static bool try_overloads(debug_view *view, const chb_function *const *functions, uint32_t count, const char *name,
                          const debug_values *arguments, debug_value *result) {
    for (uint32_t i = 0; i < count; i++) {
        const chb_function *function = functions[i];
        if (name ? strcmp(function->name, name) != 0 : !(function->flags & CHB_FUNCTION_CONSTRUCTOR)) continue;
        view->problem = NULL;
        *result = debug_call(view, function, arguments->items, arguments->count);
        if (result->type) return true;
    }
    return false;
}

debug_value debug_call_global(debug_view *view, const debug_scope *scope, const char *name,
                              const debug_values *arguments) {
    debug_value result;
    for (uint32_t m = scope->module_count; m-- > 0;) {
        const chb_module *module = scope->modules[m];
        if (try_overloads(view, module->functions, module->function_count, name, arguments, &result)) return result;
        for (uint32_t i = 0; i < module->type_count; i++) {
            const chb_type *type = module->types[i];
            if (!strcmp(type->name, name) &&
                try_overloads(view, type->functions, type->function_count, NULL, arguments, &result))
                return result;
        }
    }
    return debug_fail(view, "there is no function '%s' that can be called here", name);
}

static void parse_arguments(parser *p, debug_values *arguments) {
    if (accept(p, ")")) return;
    do {
        const debug_value argument = parse_expression(p);
        APPEND(&p->view->arena, *arguments, argument);
    } while (arguments->count < ARGUMENTS_MAX && accept(p, ","));
    require(p, ")");
}

static debug_value parse_primary(parser *p) {
    if (accept(p, "(")) {
        const debug_value inner = parse_expression(p);
        require(p, ")");
        return inner;
    }
    if (chb_is_digit(*p->next) || (*p->next == '.' && chb_is_digit(p->next[1]))) return parse_number(p);
    if (*p->next == '"' || *p->next == '\'') return parse_string(p);
    if (accept(p, "null")) return debug_null();
    const bool is_true = accept(p, "true");
    if (is_true || accept(p, "false")) return debug_constant(p->view, &chb_bool_type, &is_true);
    const bool is_global = is_next(p, "::");
    const char *name = parse_name(p);
    if (!accept(p, "(")) return is_live(p) ? find(p, name, is_global) : none;
    debug_values arguments = {0};
    parse_arguments(p, &arguments);
    return is_live(p) ? debug_call_global(p->view, p->scope, name, &arguments) : none;
}

static debug_value parse_member(parser *p, debug_value holder) {
    const char *name = parse_name(p);
    debug_values arguments = {0};
    APPEND(&p->view->arena, arguments, holder);
    const bool is_call = accept(p, "(");
    if (is_call) parse_arguments(p, &arguments);
    if (!is_live(p)) return none;
    if (chb_type_is_object(holder.type) && !debug_object_of(holder)) return debug_fail(p->view, "Null pointer access");
    if (is_call) return debug_call_method(p->view, name, arguments.items, arguments.count);
    const debug_value member = debug_member(p->view, holder, name);
    return member.type ? member : debug_fail(p->view, "%s has no member '%s'", debug_type_of(holder)->name, name);
}

static debug_value parse_postfix(parser *p) {
    debug_value value = parse_primary(p);
    for (;;) {
        if (accept(p, ".")) {
            value = parse_member(p, value);
        } else if (accept(p, "[")) {
            const debug_value key = parse_expression(p);
            require(p, "]");
            value = is_live(p) ? debug_element(p->view, value, key) : none;
        } else {
            return value;
        }
    }
}

static debug_value nested(parser *p, debug_value (*parse)(parser *)) {
    if (p->depth == DEPTH_MAX) return debug_fail(p->view, "the expression is nested too deeply");
    p->depth++;
    const debug_value value = parse(p);
    p->depth--;
    return value;
}

static debug_value parse_unary(parser *p) {
    const bool is_not = accept(p, "!") || accept(p, "not");
    const char *symbol = is_not ? "" : accept(p, "-") ? "*" : accept(p, "~") ? "^" : NULL;
    if (!symbol) return accept(p, "@") ? nested(p, parse_unary) : parse_postfix(p);
    const debug_value value = nested(p, parse_unary);
    if (!is_live(p)) return none;
    if (is_not) return debug_constant(p->view, &chb_bool_type, &(bool){!debug_truth_of(p->view, value)});
    return debug_apply(p->view, symbol, value, debug_constant(p->view, &chb_int64_type, &(int64_t){-1}));
}

typedef struct binary_operator {
    const char *token, *symbol;
    int level;
} binary_operator;

/* A token comes before those that it starts with. */
static const binary_operator operators[] = {
    {"||", "||", 1}, {"or", "||", 1},  {"&&", "&&", 2}, {"and", "&&", 2}, {"==", "==", 3}, {"is", "==", 3},
    {"!=", "!=", 3}, {"!is", "!=", 3}, {"<<", "<<", 8}, {">>", ">>", 8},  {"<=", "<=", 4}, {">=", ">=", 4},
    {"<", "<", 4},   {">", ">", 4},    {"|", "|", 5},   {"^", "^", 6},    {"&", "&", 7},   {"+", "+", 9},
    {"-", "-", 9},   {"*", "*", 10},   {"/", "/", 10},  {"%", "%", 10}};

enum { LEVEL_OF_OR = 1, LEVEL_OF_AND = 2 };

static const binary_operator *next_operator(parser *p) {
    for (size_t i = 0; i < CHB_COUNT(operators); i++)
        if (is_next(p, operators[i].token)) return &operators[i];
    return NULL;
}

static debug_value parse_binary(parser *p, int least) {
    debug_value left = parse_unary(p);
    for (const binary_operator *found; (found = next_operator(p)) && found->level >= least;) {
        accept(p, found->token);
        const bool is_logical = found->level <= LEVEL_OF_AND;
        const bool is_decided =
            is_logical && is_live(p) && debug_truth_of(p->view, left) == (found->level == LEVEL_OF_OR);
        p->skipping += is_decided;
        const debug_value right = parse_binary(p, found->level + 1);
        p->skipping -= is_decided;
        if (!is_live(p)) continue;
        left = is_logical ? debug_constant(p->view, &chb_bool_type,
                                           &(bool){debug_truth_of(p->view, is_decided ? left : right)})
                          : debug_apply(p->view, found->symbol, left, right);
    }
    return left;
}

static debug_value parse_branch(parser *p, bool is_taken) {
    p->skipping += !is_taken;
    const debug_value value = parse_expression(p);
    p->skipping -= !is_taken;
    return value;
}

static debug_value parse_choice(parser *p) {
    const debug_value first = parse_binary(p, LEVEL_OF_OR);
    if (!accept(p, "?")) return first;
    const bool holds = is_live(p) && debug_truth_of(p->view, first);
    const debug_value yes = parse_branch(p, holds);
    require(p, ":");
    const debug_value no = parse_branch(p, !holds);
    return holds ? yes : no;
}

static debug_value parse_expression(parser *p) { return nested(p, parse_choice); }

debug_value debug_evaluate(debug_view *view, const debug_scope *scope, const char *expression) {
    if (strlen(expression) > LENGTH_MAX) return debug_fail(view, "the expression is too long");
    if (scope->is_lua) return debug_evaluate_lua(view, scope, expression);
    parser p = {.view = view, .scope = scope, .next = expression};
    const debug_value value = parse_choice(&p);
    const bool assigns = scope->retired && accept(&p, "=");
    const debug_value source = assigns ? parse_expression(&p) : none;
    accept(&p, ";");
    skip_space(&p);
    if (*p.next) expected(&p, "an operator");
    if (assigns && !view->problem) debug_assign(view, value, source, scope->retired);
    return view->problem ? none : value;
}
