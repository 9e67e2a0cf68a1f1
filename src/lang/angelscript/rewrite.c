/* Turns the forms that stock AngelScript lacks into ones that it has:
 *
 *     x.GetScript<Planet>()    into    cast<Planet>(x.GetScript("Planet"))
 *     x.Get<Health>()          into    x.Get__of__Health(), where the host has a function of that very name
 *     handle.health++;         into    handle.health += 1;  where the compiler may see an accessor
 *     Listen(function(Hit h))  into    Listen(Lambda__of__Hit(function(Hit h))),  with that funcdef among the stubs
 *     class A : Behaviour      into    class A : Behaviour__stub,  and likewise Behaviour::Start()
 *
 * No line moves, and the insertions are kept so that a column can be traced back. */
#include "lang/angelscript/imports.h"
#include "support/reserved_words.h"

#include <stdlib.h>

typedef struct rewriter {
    as_unit *unit;
    as_file *file;
    const char *space;
    bool has_failed;
} rewriter;

static void insert(as_unit *unit, as_file *file, const as_token *before, const char *text) {
    APPEND(unit->arena, file->insertions, (as_insertion){before, text, file->insertions.count, NULL});
}

/* A token of no size just after another, since an insertion always comes before one. */
static void add_stub_suffix(as_unit *unit, as_file *file, const as_token *name) {
    as_token end = {.text = name->text + name->size, .line = name->line, .column = name->column + name->size};
    insert(unit, file, chb_arena_copy(unit->arena, &end, sizeof end), AS_STUB_SUFFIX);
}

static const char *text_between(chb_arena *arena, const as_token *first, const as_token *end) {
    chb_text text = {.arena = arena};
    for (; first < end; first++) chb_text_add_bytes(&text, first->text, first->size);
    return text.data;
}

static bool has_interface(const as_unit *unit, const char *space, const char *written) {
    const char *name = as_resolve_name(unit->arena, &unit->imports->by_name, space, written);
    if (!name) return false;
    const char *own = as_resolve_name(unit->arena, &unit->declared, space, written);
    const as_import *import = chb_map_get_text(&unit->imports->by_name, name);
    return import->form == AS_FORM_INTERFACE_AND_STUB && !(own && strlen(own) > strlen(name));
}

static bool is_name(const as_token *token) {
    return token->kind == AS_TOKEN_WORD && !chb_is_reserved_word(token->text, token->size);
}

static const as_token *start_of_name(const as_token *last) {
    while (last[-1].kind == AS_TOKEN_SCOPE) {
        if (!is_name(last - 2)) return last - 1;
        last -= 2;
    }
    return last;
}

static void rewrite_parent_call(rewriter *r, const as_token *scope) {
    const char *class = text_between(r->unit->arena, start_of_name(scope), scope + 1);
    if (!has_interface(r->unit, r->space, class)) return;
    const char *member = text_between(r->unit->arena, start_of_name(scope), scope + 3);
    bool is_static = as_resolve_name(r->unit->arena, &r->unit->imports->overloads, r->space, member) ||
                     as_resolve_name(r->unit->arena, &r->unit->declared, r->space, member);
    if (!is_static) add_stub_suffix(r->unit, r->file, scope);
}

static bool is_condition(const as_token *open) {
    return as_token_is(open - 1, "if") || as_token_is(open - 1, "while") || as_token_is(open - 1, "for");
}

/* The first token of the chain of names, calls and indices that ends with the name `at`. */
static const as_token *start_of_chain(const as_token *at) {
    for (at = start_of_name(at); at[-1].kind == '.';) {
        at--;
        while (at[-1].partner < 0 && at[-1].kind != '}' && !is_condition(at - 1 + at[-1].partner))
            at += at[-1].partner - 1;
        const as_token *opening = at->kind == '(' && at[-1].kind == '>' ? as_template_opening(at - 1) : NULL;
        if (opening && (as_token_is(opening - 1, "cast") || is_name(opening - 1)))
            at = start_of_name(opening - 1);
        else if (is_name(at - 1))
            at = start_of_name(at - 1);
    }
    return at;
}

static void rewrite_generic_call(rewriter *r, const as_token *name) {
    as_unit *unit = r->unit;
    const as_token *close = name + 2;
    while (close->kind == AS_TOKEN_WORD || close->kind == AS_TOKEN_SCOPE) close++;
    if (close == name + 2 || close->kind != '>' || close[1].kind != '(' || !close[1].partner) return;
    const char *written = text_between(unit->arena, name + 2, close);
    const char *class = as_resolve_name(unit->arena, &unit->declared, r->space, written);
    if (!class) class = as_resolve_name(unit->arena, &unit->imports->by_name, r->space, written);
    const char *special =
        chb_arena_format(unit->arena, "%.*s<%s>", (int)name->size, name->text, class ? class : written);
    if (chb_map_get_text(&unit->imports->specialisations, special) ||
        !chb_map_get(&unit->imports->generic_names, name->text, name->size)) {
        insert(unit, r->file, name, as_spell_name(unit->arena, special));
        as_blank(name->text, (size_t)(close->text + 1 - name->text));
        return;
    }
    const as_token *end = close + 1 + close[1].partner;
    insert(unit, r->file, start_of_chain(name), chb_arena_format(unit->arena, "cast<%s>(", written));
    insert(unit, r->file, end,
           chb_arena_format(unit->arena, "%s\"%s\")", end == close + 2 ? "" : ", ", class ? class : written));
    as_blank(name[1].text, (size_t)(close->text + 1 - name[1].text));
}

static bool takes_any_type(const rewriter *r, const as_token *name) {
    const as_imports *imports = r->unit->imports;
    const char *written = text_between(r->unit->arena, start_of_name(name), name + 1);
    const char *found = as_resolve_name(r->unit->arena, &imports->overloads, r->space, written);
    const as_overloads *overloads = found ? chb_map_get_text(&imports->overloads, found) : NULL;
    return overloads && overloads->count == 1 && overloads->items[0]->parameter_count &&
           overloads->items[0]->parameters[0].type == &chb_any_type;
}

/* Only a funcdef gives a lambda its type, and the compiler fails on one that has none. The funcdef's name comes from
 * the parameter's type alone, so that a reload finds it again. */
static void rewrite_untyped_lambda(rewriter *r, const as_token *function) {
    chb_arena *arena = r->unit->arena;
    const as_token *open = function + 1, *close = open + open->partner;
    if (close[1].kind != '{' || !close[1].partner) return;
    if (open->partner < 3 || !is_name(close - 1) || close[-2].kind == AS_TOKEN_SCOPE) {
        r->has_failed = !chb_diagnose_error(r->unit->diagnostics, as_token_location(r->file, function),
                                            "this lambda needs the type of its parameter, as in function(Hit@ hit)");
        return;
    }
    chb_text name = {.arena = arena}, type = {.arena = arena};
    chb_text_add(&name, "Lambda" AS_SPECIALISED);
    for (const as_token *token = open + 1; token < close - 1; token++) {
        chb_text_format(&type, "%.*s ", (int)token->size, token->text);
        chb_text_add_bytes(&name, token->kind == AS_TOKEN_WORD ? token->text : "_",
                           token->kind == AS_TOKEN_WORD ? token->size : 1);
    }
    insert(r->unit, r->file, function, chb_arena_format(arena, "%s(", name.data));
    insert(r->unit, r->file, close + 2 + close[1].partner, ")");
    const as_lambda_type added = {
        as_qualify(arena, r->space, name.data), type.data, {.location = as_token_location(r->file, open + 1)}};
    APPEND(arena, r->unit->imports->lambda_types, added);
    /* The compiler takes few forms of type here. */
    as_blank(open[1].text, (size_t)(close[-1].text - open[1].text));
}

static void rewrite_alias(rewriter *r, const as_token *name) {
    const as_token *first = start_of_name(name);
    if (first[-1].kind == '.') return;
    const char *written = text_between(r->unit->arena, first, name + 1);
    const char *found = as_resolve_name(r->unit->arena, &r->unit->imports->aliases, r->space, written);
    if (!found) return;
    const chb_alias *alias = chb_map_get_text(&r->unit->imports->aliases, found);
    insert(r->unit, r->file, name, as_bare_name(alias->type->name));
    as_blank(name->text, name->size);
}

static bool is_step(const as_token *token) {
    return (token->kind == '+' || token->kind == '-') && token[1].kind == token->kind &&
           token[1].text == token->text + 1;
}

/* Whether the value of the expression between these tokens is not used. */
static bool is_statement(const as_token *before, const as_token *after) {
    if (after->kind == ')')
        return before->kind == ';' && after->partner && as_token_is(after + after->partner - 1, "for");
    if (before->kind == ')') return after->kind == ';' && before->partner && is_condition(before + before->partner);
    return after->kind == ';' && ((before->kind && strchr(";{}", before->kind)) || as_token_is(before, "else"));
}

/* An accessor allows `+=` but not `++`. */
static void rewrite_step(rewriter *r, const as_token *field) {
    const as_token *first = start_of_chain(field), *step = field + 1, *end = field + 3;
    if (!is_step(step) && first[-1].kind && is_step(first - 2)) {
        step = first -= 2;
        end = field + 1;
    }
    if (!is_step(step) || !is_statement(first - 1, end)) return;
    insert(r->unit, r->file, end, step->kind == '+' ? " += 1" : " -= 1");
    as_blank(step->text, 2);
}

/* Where two calls of a chain start at one token, the later is the outer. */
static int compare_insertions(const void *left, const void *right) {
    const as_insertion *a = left, *b = right;
    if (a->before->text != b->before->text) return a->before->text < b->before->text ? -1 : 1;
    return a->order > b->order ? -1 : 1;
}

static void drop_insertions_in_omitted_text(as_file *file) {
    const char *resumes = file->text;
    uint32_t count = 0;
    FOR_EACH (i, file->insertions) {
        const as_insertion insertion = file->insertions.items[i];
        if (insertion.before->text < resumes) continue;
        if (insertion.resumes) resumes = insertion.resumes->text + 1;
        file->insertions.items[count++] = insertion;
    }
    file->insertions.count = count;
}

static bool rewrite_file(as_unit *unit, as_file *file) {
    rewriter r = {.unit = unit, .file = file};
    uint32_t next_scope = 0;
    for (const as_token *token = file->tokens; token->kind; token++) {
        while (next_scope < file->scopes.count && file->scopes.items[next_scope].first <= token)
            r.space = file->scopes.items[next_scope++].space;
        if (token->kind != AS_TOKEN_WORD || *token->text == ' ') continue;
        if (token[1].kind == '<' && (chb_map_get(&unit->imports->generic_names, token->text, token->size) ||
                                     chb_map_get(&unit->imports->specialisations, token->text, token->size)))
            rewrite_generic_call(&r, token);
        if (token[1].kind == AS_TOKEN_SCOPE && token[2].kind == AS_TOKEN_WORD && token[3].kind == '(')
            rewrite_parent_call(&r, token);
        if (token[-1].kind == '.' && chb_map_get(&unit->imports->accessed_numbers, token->text, token->size))
            rewrite_step(&r, token);
        if (token[1].kind == '(' && as_token_is(token + 2, "function") && token[3].kind == '(' &&
            takes_any_type(&r, token))
            rewrite_untyped_lambda(&r, token + 2);
        if (unit->imports->aliases.count) rewrite_alias(&r, token);
    }
    if (file->insertions.count)
        qsort(file->insertions.items, file->insertions.count, sizeof(as_insertion), compare_insertions);
    drop_insertions_in_omitted_text(file);
    return !r.has_failed;
}

/* The least body that suits a result whose type ends with this token, or null if that takes more than a glance. */
static const char *least_body(const as_token *result) {
    static const char *const numbers[] = {"int",   "int8",   "int16",  "int32",  "int64", "uint",
                                          "uint8", "uint16", "uint32", "uint64", "float", "double"};
    for (size_t i = 0; i < CHB_COUNT(numbers); i++)
        if (as_token_is(result, numbers[i])) return "{return 0;";
    if (as_token_is(result, "bool")) return "{return false;";
    if (as_token_is(result, "string") && result[-1].kind != AS_TOKEN_SCOPE) return "{return \"\";";
    return result->kind == '@' ? "{return null;" : as_token_is(result, "void") ? "{" : NULL;
}

static void omit_body(as_unit *unit, const as_declaration *function) {
    const as_token *open = function->body, *close = open + open->partner;
    const char *body = least_body(function->name_token - 1);
    if (!body || close->line == open->line) return;
    as_file *file = function->file;
    APPEND(unit->arena, file->insertions, (as_insertion){open, body, file->insertions.count, close});
}

bool as_rewrite(as_unit *unit) {
    FOR_EACH (i, unit->declarations) {
        const as_declaration *declared = unit->declarations.items[i];
        if (unit->options.omits_bodies && declared->body) omit_body(unit, declared);
        FOR_EACH (j, declared->bases)
            if (declared->kind == AS_DECLARES_TYPE &&
                has_interface(unit, declared->space, declared->bases.items[j].name))
                add_stub_suffix(unit, declared->file, declared->bases.items[j].last);
    }
    bool succeeded = true;
    FOR_EACH (i, unit->files) succeeded &= rewrite_file(unit, unit->files.items[i]);
    return succeeded;
}

const char *as_rewritten_text(chb_arena *arena, const as_file *file) {
    if (!file->insertions.count) return file->text;
    chb_text text = {.arena = arena};
    const char *copied = file->text;
    FOR_EACH (i, file->insertions) {
        const as_insertion *insertion = &file->insertions.items[i];
        chb_text_add_bytes(&text, copied, (size_t)(insertion->before->text - copied));
        chb_text_add(&text, insertion->text);
        copied = insertion->before->text;
        if (!insertion->resumes) continue;
        for (uint32_t line = insertion->before->line; line < insertion->resumes->line; line++)
            chb_text_add(&text, "\n");
        chb_text_format(&text, "%*s", (int)insertion->resumes->column - 1, "");
        copied = insertion->resumes->text;
    }
    chb_text_add(&text, copied);
    return text.data;
}

uint32_t as_original_column(const as_file *file, uint32_t line, uint32_t column) {
    const as_insertion *insertions = file->insertions.items;
    uint32_t first = 0;
    for (uint32_t end = file->insertions.count; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (insertions[middle].before->line < line)
            first = middle + 1;
        else
            end = middle;
    }
    for (uint32_t i = first; i < file->insertions.count && insertions[i].before->line == line; i++) {
        uint32_t start = insertions[i].before->column, size = (uint32_t)strlen(insertions[i].text);
        if (column <= start) break;
        column = column < start + size ? start : column - size;
    }
    return column;
}
