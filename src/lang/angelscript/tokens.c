/* Splits source text far enough to find declarations and directives. Mistakes in it are left to the compiler. */
#include "lang/angelscript/unit.h"
#include "support/characters.h"

/* The compiler recurses for each bracket, doubles its time with each template in a template, and keeps a line number in
 * 20 bits. */
enum { MAX_NESTING = 1000, MAX_TEMPLATE_NESTING = 16, MAX_LINES = (1 << 20) - 1 };

typedef struct scanner {
    as_unit *unit;
    as_file *file;
    char *at, *line_start;
    uint32_t line;
    uint32_t open_conditions;
} scanner;

void as_blank(char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\n') text[i] = ' ';
}

static void advance_to(scanner *s, char *end) {
    for (; s->at < end; s->at++)
        if (*s->at == '\n') s->line++, s->line_start = s->at + 1;
}

static char *past(char *text, const char *closer) {
    char *found = strstr(text, closer);
    return found ? found + strlen(closer) : text + strlen(text);
}

static char *skip_space(char *at) {
    for (;;) {
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') at++;
        if (at[0] == '\xEF' && strncmp(at, AS_BYTE_ORDER_MARK, 3) == 0)
            at += 3; /* left by joining two files */
        else if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            at = past(at + 2, at[1] == '/' ? "\n" : "*/");
        else
            return at;
    }
}

static char *string_end(char *start) {
    if (strncmp(start, "\"\"\"", 3) == 0) return past(start + 3, "\"\"\"");
    char *at = start + 1;
    while (*at && *at != *start) at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

static as_token scan(scanner *s) {
    char *before = s->at;
    advance_to(s, skip_space(s->at));
    char *start = s->at, *end = start + (*start != 0);
    as_token token = {.text = start, .line = s->line, .column = (uint32_t)(start - s->line_start) + 1, .kind = *start};
    if (chb_is_name_character(*start)) {
        token.kind = chb_is_digit(*start) ? AS_TOKEN_NUMBER : AS_TOKEN_WORD;
        while (chb_is_name_character(*end) || (token.kind == AS_TOKEN_NUMBER && *end == '.')) end++;
    } else if (*start == '"' || *start == '\'') {
        token.kind = AS_TOKEN_STRING;
        end = string_end(start);
    } else if (start[0] == ':' && start[1] == ':') {
        token.kind = AS_TOKEN_SCOPE;
        end++;
    }
    token.size = (uint32_t)(end - start);
    token.comment_size = (uint32_t)(start - before);
    advance_to(s, end);
    return token;
}

static bool is_directive(const as_token *token, const char *name) {
    size_t size = strlen(name);
    if (token->kind != '#' || strncmp(token->text + 1, name, size) != 0) return false;
    return !chb_is_name_character(token->text[size + 1]);
}

static bool is_defined(const as_options *options, const as_token *word) {
    for (uint32_t i = 0; i < options->define_count; i++)
        if (as_token_is(word, options->defines[i])) return true;
    return false;
}

static void skip_excluded_code(scanner *s, const as_token *directive) {
    for (uint32_t depth = 1; depth;) {
        as_token token = scan(s);
        if (token.kind == AS_TOKEN_END) {
            as_note note = {CHB_SEVERITY_WARNING, as_token_location(s->file, directive),
                            "this #if has no #endif, so it leaves out the rest of the file"};
            APPEND(s->unit->arena, s->unit->warnings, note);
            return;
        }
        if (depth == 1 && is_directive(&token, "else"))
            APPEND(s->unit->arena, s->unit->warnings,
                   (as_note){CHB_SEVERITY_WARNING, as_token_location(s->file, &token),
                             "AngelScript has no #else, so the lines after it are left out too"});
        depth += (uint32_t)(is_directive(&token, "if") - is_directive(&token, "endif"));
    }
    scan(s);
}

/* True if the token began an #if or #endif, which is now gone. */
static bool apply_condition(scanner *s, const as_token *token) {
    if (is_directive(token, "endif") && s->open_conditions) {
        s->open_conditions--;
        scan(s);
    } else if (is_directive(token, "if")) {
        scanner ahead = *s;
        scan(&ahead);
        as_token word = scan(&ahead);
        if (word.kind != AS_TOKEN_WORD) return false;
        *s = ahead;
        if (is_defined(&s->unit->options, &word))
            s->open_conditions++;
        else
            skip_excluded_code(s, token);
    } else {
        return false;
    }
    as_blank(token->text, (size_t)(s->at - token->text));
    return true;
}

static bool closes(char opener, char closer) {
    return (opener == '(' && closer == ')') || (opener == '[' && closer == ']') || (opener == '{' && closer == '}');
}

static bool match_brackets(as_unit *unit, const as_file *file) {
    as_token *open[MAX_NESTING];
    uint32_t depth = 0, template_depth = 0;
    for (as_token *token = file->tokens; token->kind; token++) {
        if (token->kind == '<' && token[-1].kind == AS_TOKEN_WORD)
            template_depth++;
        else if (token->kind != AS_TOKEN_WORD && token->kind != AS_TOKEN_SCOPE)
            template_depth = 0;
        if (template_depth > MAX_TEMPLATE_NESTING)
            return chb_diagnose_error(unit->diagnostics, as_token_location(file, token),
                                      "types are nested more than %d deep", MAX_TEMPLATE_NESTING);
        if (token->kind == '(' || token->kind == '[' || token->kind == '{') {
            if (depth == MAX_NESTING)
                return chb_diagnose_error(unit->diagnostics, as_token_location(file, token),
                                          "brackets are nested more than %d deep", MAX_NESTING);
            open[depth++] = token;
        } else if (depth && closes(open[depth - 1]->kind, token->kind)) {
            as_token *opener = open[--depth];
            opener->partner = (int32_t)(token - opener);
            token->partner = -opener->partner;
        } else if (depth && (token->kind == ')' || token->kind == ']' || token->kind == '}')) {
            depth--;
        }
    }
    return true;
}

bool as_tokenise(as_unit *unit, as_file *file) {
    if (strncmp(file->text, "#!", 2) == 0) as_blank(file->text, strcspn(file->text, "\n"));
    scanner s = {.unit = unit, .file = file, .at = file->text, .line_start = file->text, .line = 1};
    /* Counting them first halves the memory, since a list that grows leaves its old copies in the arena. */
    LIST(as_token) tokens = {.capacity = 2};
    for (scanner counter = s; scan(&counter).kind;) tokens.capacity++;
    tokens.items = NEW_ARRAY(unit->arena, as_token, tokens.capacity);
    APPEND(unit->arena, tokens, (as_token){.text = file->text});
    as_token token;
    do {
        token = scan(&s);
        if (token.kind != '#' || !apply_condition(&s, &token)) APPEND(unit->arena, tokens, token);
    } while (token.kind != AS_TOKEN_END);
    file->tokens = tokens.items + 1;
    file->token_count = tokens.count - 2;
    if (s.line > MAX_LINES)
        return chb_diagnose_error(unit->diagnostics, (chb_location){file->path, MAX_LINES, 1},
                                  "a script can have at most %d lines; split this one", MAX_LINES);
    return match_brackets(unit, file);
}

const as_token *as_template_opening(const as_token *close) {
    uint32_t depth = 0;
    for (const as_token *at = close; at->kind && strchr("ws<>@[]", at->kind); at--) {
        depth += (uint32_t)((at->kind == '>') - (at->kind == '<'));
        if (!depth) return at;
    }
    return NULL;
}
