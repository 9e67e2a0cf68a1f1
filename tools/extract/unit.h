/* The annotated headers, parsed together by libclang. */
#ifndef CHERUB_EXTRACT_UNIT_H
#define CHERUB_EXTRACT_UNIT_H

#include "lang/c/declarations.h"
#include "sidecar.h"
#include "support/diagnostics.h"
#include "support/map.h"

#include <clang-c/Index.h>

/* It exists only in memory, and in a folder where no header of the user's can be found beside it. */
#define EXTRACT_MAIN_FILE "/cherub-extract/headers.c"

typedef LIST(const char *) extract_words;

typedef struct extract_file {
    const char *path;
    uint32_t inclusion_count, depth;
    bool is_imported, has_error;
} extract_file;

typedef struct extract_unit {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    extract_words flags, imports, headers, sidecars;
    LIST(chb_location) header_origins; /* where each header is named, if that is in a file */

    /* Set by extract_parse. */
    CXIndex index;
    CXTranslationUnit tree;
    chb_text includes; /* the source that was parsed */
    LIST(extract_file *) files;
    chb_map files_by_handle;

    chb_map field_counts; /* of structs and unions, for extract_check_fields */
} extract_unit;

/* Each reports its errors, and is false if there were any. */
bool extract_parse(extract_unit *unit);
/* Gives the annotated types and functions. */
bool extract_declarations(extract_unit *unit, c_declarations *declarations);
/* Turns the C expressions in the fields' Default and Range attributes into their values. */
bool extract_constants(extract_unit *unit, c_declarations declarations);
void extract_dispose(extract_unit *unit);

/* Null after reporting that libclang failed. Errors in the source are left in the tree. */
CXTranslationUnit extract_parse_text(extract_unit *unit, const chb_text *source);
/* Disposes of the string. */
const char *extract_text(extract_unit *unit, CXString string);
/* Where a macro is concerned, the place of its use. `file`, which may be null, gets null for the main source. */
chb_location extract_location(extract_unit *unit, CXSourceLocation location, extract_file **file);
/* The scripts' type for a canonical number, bool or void, or null. */
const chb_type *extract_primitive(CXType type);
/* False after reporting that a struct or union has too many fields for their offsets to be asked for. */
bool extract_check_fields(extract_unit *unit, CXCursor record);
c_data extract_data(extract_unit *unit, CXType type);
/* The macros without arguments that the user's own headers define. */
extract_words extract_own_macros(extract_unit *unit);

/* Each reports a failure. */
bool extract_write(const extract_unit *unit, const char *stem, const char *suffix, chb_text text);
bool extract_write_dump(const extract_unit *unit, const char *path, const chb_module *module);
bool extract_write_dependencies(const extract_unit *unit, const char *stem);

#endif
