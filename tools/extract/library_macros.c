/* What a library's macros stand for: constants, other names for functions, and calls of functions. */
#include "library.h"

#include <stdlib.h>
#include <string.h>

#define PROBE "chb_probe_"

static bool is_token(extract_words tokens, uint32_t at, const char *text) {
    return at < tokens.count && strcmp(tokens.items[at], text) == 0;
}

void library_note_macro(library_reader *self, CXCursor cursor) {
    extract_unit *unit = self->unit;
    library_macro read = {.item = library_declare(self, cursor, BIND_ITEM_NUMBER),
                          .takes_arguments = clang_Cursor_isMacroFunctionLike(cursor)};
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit->tree, clang_getCursorExtent(cursor), &tokens, &count);
    bool is_in_head = read.takes_arguments;
    for (unsigned i = 1; i < count; i++) {
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment) continue;
        const char *text = extract_text(unit, clang_getTokenSpelling(unit->tree, tokens[i]));
        while (*text == '\\' && strchr("\r\n", text[1])) text += 1 + strspn(text + 1, "\r\n");
        if (!is_in_head)
            APPEND(unit->arena, read.body, text);
        else if (!strchr("(,)", *text))
            APPEND(unit->arena, read.parameters, text);
        is_in_head &= *text != ')';
    }
    clang_disposeTokens(unit->tree, tokens, count);
    read.item->is_macro = true;
    library_macro *macro = chb_map_get_text(&self->macro_set, read.item->name);
    if (!macro) {
        macro = NEW(unit->arena, library_macro);
        chb_map_set_text(unit->arena, &self->macro_set, read.item->name, macro);
        APPEND(unit->arena, self->macros, macro);
    }
    *macro = read;
}

/* The index after the bracket that closes the one at `at`, or zero if none does. */
static uint32_t skip_brackets(extract_words tokens, uint32_t at) {
    for (int depth = 0; at < tokens.count; at++) {
        depth += (strchr("([{", *tokens.items[at]) != NULL) - (strchr(")]}", *tokens.items[at]) != NULL);
        if (depth <= 0) return depth ? 0 : at + 1;
    }
    return 0;
}

static extract_words without_brackets(extract_words tokens) {
    while (is_token(tokens, 0, "(") && skip_brackets(tokens, 0) == tokens.count)
        tokens = (extract_words){tokens.items + 1, tokens.count - 2, 0};
    return tokens;
}

static const bind_item *function_named(const library_reader *self, const char *name) {
    const bind_item *item = chb_map_get_text(&self->by_name, name);
    return item && item->kind == BIND_ITEM_FUNCTION ? item : NULL;
}

/* Gives the function, if the tokens are one call of it. A parameter of the macro that is a whole argument of that call,
 * or of one within it, takes that argument's type. */
static const bind_item *read_call(library_reader *self, const library_macro *macro, extract_words tokens,
                                  bind_item **parameters) {
    tokens = without_brackets(tokens);
    const bind_item *callee = tokens.count ? function_named(self, tokens.items[0]) : NULL;
    if (!callee || !is_token(tokens, 1, "(") || skip_brackets(tokens, 1) != tokens.count) return NULL;
    if (callee->type->is_variadic || (callee->symbol && chb_map_get_text(&self->library->missing, callee->symbol)))
        return NULL;
    for (uint32_t first = 2, end, index = 0; index < callee->type->parameters.count; first = end + 1, index++) {
        if (first >= tokens.count) return NULL;
        for (end = first; end < tokens.count - 1 && !is_token(tokens, end, ",");) end = skip_brackets(tokens, end);
        const extract_words argument = without_brackets((extract_words){tokens.items + first, end - first, 0});
        read_call(self, macro, argument, parameters);
        FOR_EACH (i, macro->parameters)
            if (argument.count == 1 && is_token(argument, 0, macro->parameters.items[i]))
                parameters[i] = callee->type->parameters.items[index];
    }
    return callee;
}

static void read_forwarder(library_reader *self, const library_macro *macro) {
    chb_arena *arena = self->unit->arena;
    const uint32_t count = macro->parameters.count;
    bind_item **parameters = NEW_ARRAY(arena, bind_item *, count + 1);
    const bind_item *callee = read_call(self, macro, macro->body, parameters);
    for (uint32_t i = 0; callee && i < count; i++)
        if (!parameters[i]) callee = NULL;
    if (!callee) {
        macro->item->problem = "it is a macro with arguments, whose types C does not state";
        return;
    }
    bind_type *type = chb_arena_copy(arena, callee->type, sizeof *type);
    type->parameters = (bind_items){parameters, count, count};
    macro->item->kind = BIND_ITEM_FUNCTION;
    macro->item->type = type;
}

/* Anything else could swallow the probes after it. */
static bool could_be_expression(const library_reader *self, const library_macro *macro, uint32_t depth) {
    for (uint32_t at = 0; at < macro->body.count;)
        if (!(at = skip_brackets(macro->body, at))) return false;
    FOR_EACH (i, macro->body) {
        const library_macro *inner = depth ? chb_map_get_text(&self->macro_set, macro->body.items[i]) : NULL;
        if (is_token(macro->body, i, ";") || (inner && !could_be_expression(self, inner, depth - 1))) return false;
    }
    return true;
}

typedef struct prober {
    library_reader *reader;
    uint32_t first_line;
    bind_items probes;
    bool *has_failed;
} prober;

/* Looks through brackets and the conversion to a pointer, which libclang does not expose. */
static enum CXChildVisitResult visit_operand(CXCursor cursor, CXCursor parent, CXClientData found) {
    (void)parent;
    if (cursor.kind == CXCursor_DeclRefExpr) *(CXCursor *)found = clang_getCursorReferenced(cursor);
    return cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr ? CXChildVisit_Recurse
                                                                                      : CXChildVisit_Continue;
}

/* The name may be pasted together, or come through other macros. */
static bool take_other_name(library_reader *self, bind_item *item, CXCursor cursor) {
    CXCursor named = clang_getNullCursor();
    clang_visitChildren(cursor, visit_operand, &named);
    const bind_item *function = function_named(self, extract_text(self->unit, clang_getCursorSpelling(named)));
    if (!function) return false;
    item->kind = BIND_ITEM_FUNCTION;
    item->type = function->type;
    item->symbol = function->symbol;
    item->documentation = function->documentation;
    return true;
}

static void take_value(library_reader *self, bind_item *item, CXCursor cursor) {
    item->problem = NULL;
    if (take_other_name(self, item, cursor)) return;
    const bind_type *type = item->type = library_read_type(self, clang_getCursorType(cursor), clang_getNullCursor());
    const CXEvalResult value = type->primitive ? clang_Cursor_Evaluate(cursor) : NULL;
    const CXEvalResultKind kind = value ? clang_EvalResult_getKind(value) : CXEval_UnExposed;
    if (kind == CXEval_Int) item->integer = clang_EvalResult_getAsLongLong(value);
    if (kind == CXEval_Float) item->number = clang_EvalResult_getAsDouble(value);
    if (value) clang_EvalResult_dispose(value);
    if (kind != CXEval_Int && kind != CXEval_Float) item->kind = BIND_ITEM_VALUE;
}

/* A variable would hold only a pointer to an array, or to a function such as `sqrt`. */
static void take_type(library_reader *self, bind_item *item, CXCursor cursor) {
    if (item->kind != BIND_ITEM_VALUE) return;
    const bind_type *type = library_read_type(self, clang_getTypedefDeclUnderlyingType(cursor), clang_getNullCursor());
    bool is_arithmetic = type->form == BIND_FUNCTION && type->inner->primitive;
    FOR_EACH (i, type->parameters) is_arithmetic &= type->parameters.items[i]->type->primitive != NULL;
    if (is_arithmetic) item->kind = BIND_ITEM_FUNCTION;
    if (is_arithmetic || (type->form == BIND_ARRAY && !type->inner->is_char)) item->type = type;
}

static enum CXChildVisitResult visit_probe(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    const prober *self = user;
    const bool is_variable = cursor.kind == CXCursor_VarDecl;
    if ((!is_variable && cursor.kind != CXCursor_TypedefDecl) || clang_isInvalidDeclaration(cursor))
        return CXChildVisit_Continue;
    const char *name = extract_text(self->reader->unit, clang_getCursorSpelling(cursor));
    const size_t index = strncmp(name, PROBE, strlen(PROBE)) ? SIZE_MAX : strtoul(name + strlen(PROBE), NULL, 10);
    if (index < self->probes.count && !self->has_failed[index])
        (is_variable ? take_value : take_type)(self->reader, self->probes.items[index], cursor);
    return CXChildVisit_Continue;
}

/* The headers are parsed again, followed by a variable and a typedef for each macro, a line each. */
static bool evaluate(prober *self) {
    extract_unit *unit = self->reader->unit;
    chb_text source = {.arena = unit->arena};
    chb_text_add(&source, unit->includes.data);
    for (const char *at = source.data; *at; at++) self->first_line += *at == '\n';
    FOR_EACH (i, self->probes)
        chb_text_format(&source, "static __auto_type " PROBE "%u = (%s); typedef __typeof__(%s) " PROBE "%u_type;\n", i,
                        self->probes.items[i]->name, self->probes.items[i]->name, i);
    const CXTranslationUnit tree = extract_parse_text(unit, &source);
    if (!tree) return false;
    self->has_failed = NEW_ARRAY(unit->arena, bool, self->probes.count);
    for (unsigned i = 0, count = clang_getNumDiagnostics(tree), line; i < count; i++) {
        const CXDiagnostic diagnostic = clang_getDiagnostic(tree, i);
        clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), NULL, &line, NULL, NULL);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            line - self->first_line < self->probes.count)
            self->has_failed[line - self->first_line] = true;
        clang_disposeDiagnostic(diagnostic);
    }
    clang_visitChildren(clang_getTranslationUnitCursor(tree), visit_probe, self);
    library_read_members(self->reader);
    clang_disposeTranslationUnit(tree);
    return true;
}

bool library_read_macros(library_reader *self) {
    enum { NESTING_LIMIT = 3 };
    chb_arena *arena = self->unit->arena;
    prober probing = {.reader = self, .first_line = 1};
    FOR_EACH (i, self->macros) {
        const library_macro *macro = self->macros.items[i];
        bind_item *item = macro->item;
        if (!macro->takes_arguments) APPEND(arena, self->library->macros, item->name);
        if (!macro->body.count || chb_map_get_text(&self->by_name, item->name)) continue;
        APPEND(arena, self->library->items, item);
        if (macro->takes_arguments) {
            read_forwarder(self, macro);
            continue;
        }
        /* libclang tells of no #undef, so only a probe shows that the name is still there. */
        const bool renames = macro->body.count == 1 && function_named(self, macro->body.items[0]);
        item->problem = renames ? "it is a macro that the header takes back" : "it is a macro that is not a constant";
        if (could_be_expression(self, macro, NESTING_LIMIT)) APPEND(arena, probing.probes, item);
    }
    return !probing.probes.count || evaluate(&probing);
}
