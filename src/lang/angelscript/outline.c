/* Walks a file's declarations, without entering any body or initialiser. What it cannot follow it skips, and the
 * compiler then reports. */
#include "lang/angelscript/unit.h"
#include "support/attributes.h"

typedef struct walker {
    as_unit *unit;
    as_file *file;
    const as_token *at;
    const char *space;
    const as_declaration *owner; /* the class that we are in */
    /* Of the declaration that we are in. */
    const as_token *lead, *first; /* with its attributes, and without */
    chb_attribute_list attributes;
    bool has_failed;
} walker;

static void walk_scope(walker *w);

static const char *text_of(const walker *w, const as_token *token) {
    return chb_arena_text(w->unit->arena, token->text, token->size);
}

/* Past one token, or one bracketed group. */
static void skip(walker *w) {
    if (w->at->kind) w->at += (w->at->partner > 0 ? w->at->partner : 0) + 1;
}

static bool ends_declaration(const as_token *token) { return !token->kind || token->kind == ';' || token->kind == '}'; }

static void blank_through(const as_token *first, const as_token *last) {
    as_blank(first->text, (size_t)(last->text - first->text) + last->size);
}

/* The `//` lines just above the declaration. */
static const char *documentation_of(const walker *w) {
    const char *limit = w->lead->text - w->lead->comment_size, *end = w->lead->text;
    while (end > limit && end[-1] != '\n') end--;
    const char *start = end;
    while (start > limit) {
        const char *line = start - 1;
        while (line > limit && line[-1] != '\n') line--;
        bool starts_its_line = line == w->file->text || line[-1] == '\n';
        if (!starts_its_line || strncmp(line + strspn(line, " \t"), "//", 2) != 0) break;
        start = line;
    }
    chb_text text = {.arena = w->unit->arena};
    while (start < end) {
        start += strspn(start, " \t");
        start += strspn(start, "/");
        start += *start == ' ';
        size_t size = strcspn(start, "\n"), kept = size;
        while (kept && (start[kept - 1] == ' ' || start[kept - 1] == '\t')) kept--;
        chb_text_format(&text, "%s%.*s", text.size ? "\n" : "", (int)kept, start);
        start += size + 1;
    }
    return text.size ? text.data : NULL;
}

void as_set_attributes(as_declaration *declaration, const chb_attribute *attributes, uint32_t count) {
    const chb_attribute *id = chb_attributes_find(attributes, count, "Id");
    const bool has_id = id && id->argument_count == 1 && id->arguments[0].kind == CHB_ARGUMENT_STRING;
    declaration->metadata.id = has_id ? id->arguments[0].text : NULL;
    declaration->metadata.attributes = attributes;
    declaration->metadata.attribute_count = count;
}

static as_declaration *declare(walker *w, as_declaration_kind kind, const as_token *name) {
    as_unit *unit = w->unit;
    as_declaration *declaration = NEW(unit->arena, as_declaration);
    const char *bare = name[-1].kind == '~' ? chb_arena_format(unit->arena, "~%s", text_of(w, name)) : text_of(w, name);
    *declaration = (as_declaration){
        .kind = kind,
        .name_token = name,
        .name = as_qualify(unit->arena, w->owner ? w->owner->name : w->space, bare),
        .space = w->space,
        .metadata = {.documentation = documentation_of(w), .location = as_token_location(w->file, name)},
        .file = w->file,
        .first = w->first,
    };
    as_set_attributes(declaration, w->attributes.items, w->attributes.count);
    APPEND(unit->arena, unit->declarations, declaration);
    return declaration;
}

static void read_attributes(walker *w) {
    as_unit *unit = w->unit;
    const as_token *open = w->at, *close = open + open->partner;
    for (const as_token *token = open + 1; token <= close; token++)
        as_blank(token->text - token->comment_size, token->comment_size);
    chb_bytes text = {open->text + 1, (size_t)(close->text - open->text) - 1};
    const char *fault = chb_attributes_parse(unit->arena, text, &w->attributes);
    /* Stock AngelScript allows any text here, so this cannot be an error. */
    if (fault)
        APPEND(unit->arena, unit->warnings,
               (as_note){CHB_SEVERITY_WARNING, as_token_location(w->file, open),
                         chb_arena_format(unit->arena, "this attribute is ignored: %s", fault)});
    blank_through(open, close);
    skip(w);
}

static void read_directive(walker *w) {
    const as_token *hash = w->at++, *word = w->at;
    chb_location location = as_token_location(w->file, hash);
    const char *fault = "unknown directive; there are only #include \"file\", and #if WORD with its #endif";
    if (as_token_is(word, "include")) {
        const as_token *name = word + 1;
        fault = "#include needs a file name in quotes";
        if (name->kind == AS_TOKEN_STRING && name->size > 2 && name->text[name->size - 1] == name->text[0]) {
            const char *path = chb_arena_text(w->unit->arena, name->text + 1, name->size - 2);
            APPEND(w->unit->arena, w->file->includes, (as_include){path, location});
            blank_through(hash, name);
            w->at = name + 1;
            return;
        }
    }
    if (as_token_is(word, "endif")) fault = "this #endif has no #if";
    chb_diagnose_error(w->unit->diagnostics, location, "%s", fault);
    w->has_failed = true;
    while (w->at->kind && w->at->line == hash->line) w->at++;
}

static const char *read_qualified_name(walker *w) {
    chb_text name = {.arena = w->unit->arena};
    chb_text_add(&name, "");
    for (char previous = 0; (w->at->kind == AS_TOKEN_WORD || w->at->kind == AS_TOKEN_SCOPE) && w->at->kind != previous;
         previous = w->at++->kind)
        chb_text_add_bytes(&name, w->at->text, w->at->size);
    return name.data;
}

static void enter_namespace(walker *w, const char *space) {
    w->space = space;
    APPEND(w->unit->arena, w->file->scopes, (as_scope_change){w->at, space});
}

static void walk_namespace(walker *w) {
    w->at++;
    const char *outer = w->space, *name = read_qualified_name(w);
    if (w->at->kind != '{') return;
    w->at++;
    enter_namespace(w, as_qualify(w->unit->arena, outer, name));
    walk_scope(w);
    enter_namespace(w, outer);
}

static void walk_class(walker *w, as_declaration_kind kind) {
    as_declaration *class = declare(w, kind, ++w->at);
    for (w->at++; w->at->kind == ':' || w->at->kind == ',';) {
        w->at++;
        const char *name = read_qualified_name(w);
        APPEND(w->unit->arena, class->bases, (as_base){name, w->at - 1});
    }
    if (w->at->kind != '{') return;
    w->at++;
    w->owner = class;
    walk_scope(w);
    w->owner = NULL;
}

static bool follows_a_name(const as_token *token) { return token->kind && strchr("(=,;{", token->kind); }

/* Moves past the type and the name, and gives the name if there is one. */
static const as_token *find_name(walker *w) {
    for (; !ends_declaration(w->at) && w->at->kind != '{'; skip(w))
        if (w->at->kind == AS_TOKEN_WORD && follows_a_name(w->at + 1)) return w->at++;
    skip(w);
    return NULL;
}

static void walk_variables(walker *w, const as_token *name) {
    declare(w, AS_DECLARES_VARIABLE, name);
    for (; !ends_declaration(w->at); skip(w))
        if (w->at->kind == ',' && w->at[1].kind == AS_TOKEN_WORD) declare(w, AS_DECLARES_VARIABLE, w->at + 1);
}

static void walk_enumerators(walker *w) {
    const as_token *end = w->at + w->at->partner;
    for (const as_token *token = w->at; token < end; token++)
        if ((token->kind == '{' || token->kind == ',') && token[1].kind == AS_TOKEN_WORD)
            chb_map_set(w->unit->arena, &w->unit->enumerators, token[1].text, token[1].size, token);
}

static void walk_member(walker *w) {
    bool is_type = as_token_is(w->at, "funcdef") || as_token_is(w->at, "typedef") || as_token_is(w->at, "enum");
    bool is_import = as_token_is(w->at, "import");
    const as_token *name = find_name(w);
    if (!name) return;
    if (is_type && w->at->kind == '{') walk_enumerators(w);
    if (is_type || w->at->kind == '{') { /* the second is a property with `get` and `set` */
        declare(w, is_type ? AS_DECLARES_TYPE : AS_DECLARES_FUNCTION, name);
        skip(w);
        return;
    }
    if (w->at->kind != '(' || !w->at->partner) {
        walk_variables(w, name);
        return;
    }
    const as_token *after = w->at + w->at->partner + 1;
    while (after->kind == AS_TOKEN_WORD) after++;
    const bool is_in_interface = w->owner && as_token_is(w->owner->name_token - 1, "interface");
    if (after->kind != '{' && !is_in_interface && !is_import) {
        walk_variables(w, name);
        return;
    }
    as_declaration *function = declare(w, AS_DECLARES_FUNCTION, name);
    for (skip(w); w->at < after; w->at++) {
        function->is_final |= as_token_is(w->at, "final");
        function->is_accessor |= as_token_is(w->at, "property");
    }
    if (w->at->kind == '{') function->body = w->at;
    if (w->at->kind != '}') skip(w);
}

static bool is_modifier(const as_token *token) {
    static const char *const words[] = {"shared", "external", "abstract", "final", "mixin", "private", "protected"};
    for (size_t i = 0; i < CHB_COUNT(words); i++)
        if (as_token_is(token, words[i])) return token[1].kind == AS_TOKEN_WORD;
    return false;
}

static void walk_declaration(walker *w) {
    w->lead = w->at;
    w->attributes = (chb_attribute_list){0};
    while (w->at->kind == '[' && w->at->partner) read_attributes(w);
    if (w->at->kind == '#') return;
    w->first = w->at;
    bool is_mixin = false;
    for (; is_modifier(w->at); w->at++) is_mixin |= as_token_is(w->at, "mixin");
    bool is_class = as_token_is(w->at, "class") || as_token_is(w->at, "interface");
    if (!w->owner && as_token_is(w->at, "namespace"))
        walk_namespace(w);
    else if (!w->owner && is_class && w->at[1].kind == AS_TOKEN_WORD)
        walk_class(w, is_mixin ? AS_DECLARES_MIXIN : AS_DECLARES_TYPE);
    else if (w->at->kind != '}')
        walk_member(w);
}

/* To just past the closing brace. */
static void walk_scope(walker *w) {
    while (w->at->kind && w->at->kind != '}') {
        if (w->at->kind == '#')
            read_directive(w);
        else
            walk_declaration(w);
    }
    skip(w);
}

bool as_outline(as_unit *unit, as_file *file) {
    walker w = {.unit = unit, .file = file, .at = file->tokens};
    enter_namespace(&w, "");
    while (w.at->kind) walk_scope(&w);
    return !w.has_failed;
}
