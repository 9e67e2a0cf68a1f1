/* A program's source files on their way to the compiler, and what they say that its bytecode will not. */
#ifndef CHERUB_ANGELSCRIPT_UNIT_H
#define CHERUB_ANGELSCRIPT_UNIT_H

#include "lang/angelscript/angelscript.h"

#include <string.h>

#define AS_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Any other kind of token is the character itself. */
enum { AS_TOKEN_END = 0, AS_TOKEN_WORD = 'w', AS_TOKEN_NUMBER = '0', AS_TOKEN_STRING = '"', AS_TOKEN_SCOPE = 's' };

typedef struct as_token {
    char *text; /* in the file's text */
    uint32_t size, line, column;
    uint32_t comment_size; /* of the space and comments before it */
    int32_t partner;       /* for a bracket, the distance to the one that matches it; zero if none does */
    char kind;
} as_token;

/* Text that the compiler sees before a token, and the author does not. */
typedef struct as_insertion {
    const as_token *before;
    const char *text;
    uint32_t order;
    const as_token
        *resumes; /* if set, the compiler does not see what lies before this token, which is on a later line */
} as_insertion;

/* The namespace from the token `first` on. */
typedef struct as_scope_change {
    const as_token *first;
    const char *space;
} as_scope_change;

typedef struct as_include {
    const char *name;
    chb_location location;
} as_include;

/* What the compiler must not see is overwritten with spaces, so that lines and columns stay as they are. */
typedef struct as_file {
    const char *path;
    const as_generated *generated; /* null for what an author wrote */
    char *text;
    size_t size;
    as_token *tokens; /* an AS_TOKEN_END comes before the first and after the last */
    uint32_t token_count;
    LIST(as_include) includes;
    LIST(as_scope_change) scopes;
    LIST(as_insertion) insertions;
} as_file;

typedef enum as_declaration_kind {
    AS_DECLARES_TYPE,
    AS_DECLARES_MIXIN,
    AS_DECLARES_VARIABLE,
    AS_DECLARES_FUNCTION
} as_declaration_kind;

typedef struct as_base {
    const char *name; /* as written */
    const as_token *last;
} as_base;

typedef struct as_declaration {
    as_declaration_kind kind;
    const char *name, *space; /* `name` includes the namespace and the class */
    chb_metadata metadata;    /* its location is that of the name; `id` is only set by an attribute */
    as_file *file;
    const as_token *first, *name_token;
    const as_token *body; /* a function's opening brace, if it has one */
    bool is_final, is_accessor;
    struct as_declaration *overload; /* the next of the same name */
    LIST(as_base) bases;
} as_declaration;

typedef struct as_note {
    chb_severity severity;
    chb_location location;
    const char *message;
} as_note;

typedef struct as_unit {
    chb_arena *arena;
    as_options options;
    chb_diagnostics *diagnostics;
    LIST(as_file *) files; /* each is the section that is named by its index */
    LIST(as_source) sources;
    LIST(as_declaration *) declarations;
    chb_map declared;       /* from a name to its first declaration */
    chb_map enumerators;    /* the set of their bare names */
    LIST(as_note) warnings; /* held back until the errors are out */
    struct as_imports *imports;
    bool only_declares;
} as_unit;

/* Reads the unit's files and those that they include, as far as their outlines. */
bool as_read_files(as_unit *unit);
/* The same, and then all that is generated from them. It fills `declared`. */
bool as_outline_all(as_unit *unit);
/* Adds one more file, and outlines it. It must outlive the unit. */
bool as_add_generated(as_unit *unit, const as_generated *generated);
void as_set_attributes(as_declaration *declaration, const chb_attribute *attributes, uint32_t count);
/* Splits the file into tokens, and applies #if. */
bool as_tokenise(as_unit *unit, as_file *file);
/* Finds the file's includes and declarations, and takes its attributes away. */
bool as_outline(as_unit *unit, as_file *file);
/* Inserts what turns Cherub's forms into stock AngelScript. False after reporting errors. */
bool as_rewrite(as_unit *unit);
/* The file's text with its insertions. */
const char *as_rewritten_text(chb_arena *arena, const as_file *file);
/* From a column of the rewritten text back to the author's. */
uint32_t as_original_column(const as_file *file, uint32_t line, uint32_t column);

/* A note for one of the compiler's errors, or null. */
const char *as_advice_for(const as_unit *unit, const char *message);
void as_report_warnings(const as_unit *unit);

/* The `<` that matches, if the tokens between could be a type. */
const as_token *as_template_opening(const as_token *close);
void as_blank(char *text, size_t size);
const char *as_qualify(chb_arena *arena, const char *space, const char *name);
/* What follows the last `::` that is outside template arguments. */
const char *as_bare_name(const char *name);
/* What precedes it, or "". */
const char *as_space_of(chb_arena *arena, const char *name);
/* The full name that `name` has in `names` when it is written inside the namespace `space`, or null. */
const char *as_resolve_name(chb_arena *arena, const chb_map *names, const char *space, const char *name);

static inline bool as_same_text(const char *a, const char *b) { return strcmp(a, b) == 0; }

static inline bool as_token_is(const as_token *token, const char *word) {
    return token->kind == AS_TOKEN_WORD && token->size == strlen(word) && memcmp(token->text, word, token->size) == 0;
}

/* Null unless the file is generated. */
static inline const as_line_origin *as_origin_of_line(const as_file *file, uint32_t line) {
    const as_generated *generated = file ? file->generated : NULL;
    if (!generated || !generated->line_count || !line) return NULL;
    return &generated->lines[(line < generated->line_count ? line : generated->line_count) - 1];
}

/* Where the author would look for a place in the file's text. */
static inline chb_location as_file_location(const as_file *file, uint32_t line, uint32_t column) {
    const as_line_origin *origin = as_origin_of_line(file, line);
    return (chb_location){file->path, origin ? origin->line : line, origin ? origin->column : column};
}

static inline chb_location as_token_location(const as_file *file, const as_token *token) {
    return as_file_location(file, token->line, token->column);
}

static inline const char *as_provider_of(const as_declaration *declaration) {
    return declaration && declaration->file->generated ? declaration->file->generated->provider : "angelscript";
}

#endif
