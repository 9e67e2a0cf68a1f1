/* Annotations reach libclang as text. To learn what `Default = 2 * MAX_HEALTH` is worth, the headers are parsed again,
 * followed by one variable for each such expression, a line each. */
#include "unit.h"

#include <string.h>

enum { DEEPEST_LIST = 16 };

typedef LIST(chb_argument) argument_list;

typedef struct probe {
    const c_declaration *field;
    const chb_attribute *attribute;
    chb_argument *argument;
    const char *problem;
    bool is_evaluated;
} probe;

typedef struct prober {
    extract_unit *unit;
    chb_text source;
    uint32_t first_line;
    LIST(probe) probes;
} prober;

/* What is in the brackets of `(1, 2)`, `{1, 2}`, `vec2(1, 2)` or `(chb_vec2){1, 2}`, or null. */
static const char *items_of(chb_arena *arena, const char *text) {
    static const char *const constructors[] = {"vec2(", "vec3(", "fixed(", "fixed2(", "fixed3(", "CHB_FIXED("};
    for (size_t i = 0; i < CHB_COUNT(constructors); i++)
        if (strncmp(text, constructors[i], strlen(constructors[i])) == 0) text = strchr(text, '(');
    const char *last = text + strlen(text) - 1;
    if (*text == '(' && *last == '}' && strchr(text, '{')) text = strchr(text, '{');
    const bool is_list = (*text == '(' && *last == ')') || (*text == '{' && *last == '}');
    return is_list ? chb_arena_text(arena, text + 1, (size_t)(last - text - 1)) : NULL;
}

/* Appends the values, with those of a list in its place. */
static void flatten(chb_arena *arena, const chb_attribute *attribute, uint32_t depth, argument_list *values) {
    for (uint32_t i = 0; i < attribute->argument_count; i++) {
        const chb_argument *argument = &attribute->arguments[i];
        const char *items = argument->kind == CHB_ARGUMENT_WORD && depth ? items_of(arena, argument->text) : NULL;
        const char *list = items ? chb_arena_format(arena, "list(%s)", items) : NULL;
        chb_attribute_list parsed = {0};
        if (list && !chb_attributes_parse(arena, (chb_bytes){list, strlen(list)}, &parsed) && parsed.count == 1)
            flatten(arena, parsed.items, depth - 1, values);
        else
            APPEND(arena, *values, *argument);
    }
}

static void add_probes(prober *self, const c_declaration *field, chb_attribute *attribute) {
    argument_list values = {0};
    flatten(self->unit->arena, attribute, DEEPEST_LIST, &values);
    attribute->arguments = values.items;
    attribute->argument_count = values.count;
    FOR_EACH (i, values) {
        chb_argument *argument = &values.items[i];
        const bool is_character = argument->kind == CHB_ARGUMENT_STRING && field->type.primitive &&
                                  chb_type_is_integer(field->type.primitive) && strlen(argument->text) <= 1;
        if (is_character) {
            argument->kind = CHB_ARGUMENT_INTEGER;
            argument->number = (double)(argument->integer = (unsigned char)argument->text[0]);
        }
        if (is_character || argument->kind == CHB_ARGUMENT_STRING || argument->kind == CHB_ARGUMENT_BOOL) continue;
        if (*argument->text == '.' && argument->kind == CHB_ARGUMENT_WORD) argument->name = argument->text;
        if (argument->name && strcmp(attribute->name, "Default") == 0) {
            chb_diagnose_error(self->unit->diagnostics, field->location,
                               "the Default of '%s' lists its values in order, without names", field->name);
            return;
        }
        /* One that holds these could swallow the probes after it. */
        const char *expression = strpbrk(argument->text, "{};") ? "" : argument->text;
        chb_text_format(&self->source, "static const __auto_type chb_probe_%u = %s;\n", self->probes.count, expression);
        APPEND(self->unit->arena, self->probes, (probe){field, attribute, argument, NULL, false});
    }
}

static probe *probe_at(prober *self, CXSourceLocation location) {
    CXFile file;
    unsigned line, offset;
    clang_getExpansionLocation(location, &file, &line, NULL, &offset);
    const uint32_t index = line - self->first_line;
    if (!file || index >= self->probes.count) return NULL;
    return strcmp(extract_text(self->unit, clang_getFileName(file)), EXTRACT_MAIN_FILE) ? NULL
                                                                                        : &self->probes.items[index];
}

static bool take_value(extract_unit *unit, CXEvalResult value, chb_argument *argument) {
    switch (clang_EvalResult_getKind(value)) {
    case CXEval_Int:
        argument->kind = CHB_ARGUMENT_INTEGER;
        argument->integer = clang_EvalResult_getAsLongLong(value);
        argument->number = clang_EvalResult_isUnsignedInt(value) ? (double)clang_EvalResult_getAsUnsigned(value)
                                                                 : (double)argument->integer;
        return true;
    case CXEval_Float:
        argument->kind = CHB_ARGUMENT_NUMBER;
        /* A literal keeps its decimal value, which `0.1f` would lose on the way through a float. */
        if (!argument->number) argument->number = clang_EvalResult_getAsDouble(value);
        return true;
    case CXEval_StrLiteral:
        argument->kind = CHB_ARGUMENT_STRING;
        argument->text = chb_arena_format(unit->arena, "%s", clang_EvalResult_getAsStr(value));
        return true;
    default: return false;
    }
}

static enum CXChildVisitResult visit_probe(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    prober *self = user;
    probe *found = cursor.kind == CXCursor_VarDecl ? probe_at(self, clang_getCursorLocation(cursor)) : NULL;
    const CXEvalResult value = found && !found->problem ? clang_Cursor_Evaluate(cursor) : NULL;
    if (value) {
        found->is_evaluated = take_value(self->unit, value, found->argument);
        clang_EvalResult_dispose(value);
    }
    return CXChildVisit_Continue;
}

static void evaluate(prober *self, CXTranslationUnit tree) {
    for (unsigned i = 0, count = clang_getNumDiagnostics(tree); i < count; i++) {
        const CXDiagnostic diagnostic = clang_getDiagnostic(tree, i);
        probe *found = probe_at(self, clang_getDiagnosticLocation(diagnostic));
        if (found && !found->problem && clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            found->problem = extract_text(self->unit, clang_getDiagnosticSpelling(diagnostic));
        clang_disposeDiagnostic(diagnostic);
    }
    clang_visitChildren(clang_getTranslationUnitCursor(tree), visit_probe, self);
    FOR_EACH (i, self->probes) {
        const probe *tried = &self->probes.items[i];
        if (!tried->is_evaluated)
            chb_diagnose_error(self->unit->diagnostics, tried->field->location,
                               "the %s of '%s', %s, is not a constant%s%s", tried->attribute->name, tried->field->name,
                               tried->argument->text, tried->problem ? ": " : "", tried->problem ? tried->problem : "");
    }
}

bool extract_constants(extract_unit *unit, c_declarations declarations) {
    prober self = {unit, {.arena = unit->arena}, .first_line = 1};
    chb_text_add(&self.source, unit->includes.data);
    for (const char *at = self.source.data; *at; at++) self.first_line += *at == '\n';
    FOR_EACH (i, declarations)
        FOR_EACH (j, declarations.items[i]->members) {
            const c_declaration *field = declarations.items[i]->members.items[j];
            FOR_EACH (k, field->attributes) {
                chb_attribute *attribute = &field->attributes.items[k];
                const bool holds_values =
                    strcmp(attribute->name, "Default") == 0 || strcmp(attribute->name, "Range") == 0;
                if (holds_values && !field->type.pointer_count && !field->type.problem)
                    add_probes(&self, field, attribute);
            }
        }
    const CXTranslationUnit tree = self.probes.count ? extract_parse_text(unit, &self.source) : NULL;
    if (tree) {
        evaluate(&self, tree);
        clang_disposeTranslationUnit(tree);
    }
    return unit->diagnostics->error_count == 0;
}
