/* Parses the headers as one source, and keeps track of the files that they include. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ERRORS = 20 };

const char *extract_text(extract_unit *unit, CXString string) {
    const char *text = clang_getCString(string), *copy = chb_arena_format(unit->arena, "%s", text ? text : "");
    clang_disposeString(string);
    return copy;
}

chb_location extract_location(extract_unit *unit, CXSourceLocation location, extract_file **file) {
    CXFile handle;
    unsigned line, column;
    clang_getExpansionLocation(location, &handle, &line, &column, NULL);
    extract_file *found = handle ? chb_map_get_pointer(&unit->files_by_handle, handle) : NULL;
    if (file) *file = found;
    return found ? (chb_location){found->path, line, column} : (chb_location){0};
}

CXTranslationUnit extract_parse_text(extract_unit *unit, const chb_text *source) {
    static const char *const own_flags[] = {"-xc", "-std=gnu11", "-DCHB_EXTRACTING", "-fparse-all-comments",
                                            "-ferror-limit=0", "-fno-spell-checking", "-resource-dir",
                                            EXTRACT_RESOURCES,
                                            /* A target with no operating system would not look there. */
                                            "-idirafter", (EXTRACT_RESOURCES "/include")};
    extract_words flags = {0};
    for (size_t i = 0; i < CHB_COUNT(own_flags); i++) APPEND(unit->arena, flags, own_flags[i]);
    FOR_EACH (i, unit->flags) APPEND(unit->arena, flags, unit->flags.items[i]);
    struct CXUnsavedFile file = {EXTRACT_MAIN_FILE, source->data, source->size};
    CXTranslationUnit tree = NULL;
    const enum CXErrorCode error = clang_parseTranslationUnit2(
        unit->index, file.Filename, flags.items, (int)flags.count, &file, 1,
        CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_DetailedPreprocessingRecord, &tree);
    if (!error) return tree;
    chb_diagnose_error(unit->diagnostics, (chb_location){.file = unit->headers.items[0]},
                       "libclang failed to parse this header or one after it (code %d)", error);
    return NULL;
}

static void note_inclusion(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData user) {
    extract_unit *unit = user;
    if (!depth) return;
    extract_file *file = chb_map_get_pointer(&unit->files_by_handle, handle);
    if (!file) {
        unsigned line;
        clang_getExpansionLocation(stack[depth - 1], NULL, &line, NULL, NULL);
        file = NEW(unit->arena, extract_file);
        file->path = extract_text(unit, clang_getFileName(handle));
        file->is_imported = line <= unit->imports.count;
        chb_map_set_pointer(unit->arena, &unit->files_by_handle, handle, file);
        APPEND(unit->arena, unit->files, file);
    }
    file->inclusion_count++;
    if (depth > file->depth) file->depth = depth;
}

/* Clang only warns of an annotation in a place where it means nothing. */
static bool is_misplaced_annotation(const char *message) { return strstr(message, "'annotate' is ignored") != NULL; }

static void report_notes(extract_unit *unit, CXDiagnosticSet notes) {
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        const CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        const chb_location location = extract_location(unit, clang_getDiagnosticLocation(note), NULL);
        if (location.file)
            chb_diagnose(unit->diagnostics, CHB_SEVERITY_NOTE, location, "%s",
                         extract_text(unit, clang_getDiagnosticSpelling(note)));
    }
}

static chb_location origin_of(const extract_unit *unit, CXSourceLocation in_main_source) {
    unsigned line;
    clang_getExpansionLocation(in_main_source, NULL, &line, NULL, NULL);
    const uint32_t index = line - 1 - unit->imports.count, last = unit->header_origins.count - 1;
    return unit->header_origins.items[index < last ? index : last];
}

/* Marks the files that hold them. */
static uint32_t count_errors(extract_unit *unit, bool reports) {
    uint32_t count = 0;
    for (unsigned i = 0, total = clang_getNumDiagnostics(unit->tree); i < total; i++) {
        const CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, i);
        const char *message = extract_text(unit, clang_getDiagnosticSpelling(diagnostic));
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error || is_misplaced_annotation(message)) {
            extract_file *file;
            chb_location location = extract_location(unit, clang_getDiagnosticLocation(diagnostic), &file);
            if (file) file->has_error = true;
            /* The end of the main source is where an unclosed bracket is noticed. */
            if (!file && unit->files.count)
                location = (chb_location){.file = unit->headers.items[unit->headers.count - 1]};
            if (!file && unit->header_origins.count)
                location = origin_of(unit, clang_getDiagnosticLocation(diagnostic));
            if (is_misplaced_annotation(message))
                message = "the annotation belongs after `struct` or `enum`, before the name";
            if (++count <= MAX_ERRORS && reports) {
                chb_diagnose_error(unit->diagnostics, location, "%s", message);
                report_notes(unit, clang_getChildDiagnostics(diagnostic));
            }
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return count;
}

/* The name by which the main source can include a file that it has already reached. */
static const char *include_name(extract_unit *unit, const char *path) {
    for (uint32_t i = 1; i < unit->flags.count; i++) {
        const char *option = unit->flags.items[i - 1], *folder = unit->flags.items[i];
        const size_t length = strlen(folder);
        if ((!strcmp(option, "-iquote") || !strcmp(option, "-I")) && !strncmp(path, folder, length) &&
            path[length] == '/')
            return path + length + 1;
    }
    return path;
}

static int deepest_first(const void *left, const void *right) {
    const extract_file *a = *(extract_file *const *)left, *b = *(extract_file *const *)right;
    return a->depth != b->depth ? (a->depth < b->depth ? 1 : -1) : strcmp(a->path, b->path);
}

/* Headers with no include guard work one C file at a time, but here they all meet. #import, which gcc and clang both
 * have, gives a file a guard from outside; it must reach each file before those that include it do. */
static const char *guard_repeated_files(extract_unit *unit) {
    chb_text lines = {.arena = unit->arena};
    if (unit->files.count) qsort(unit->files.items, unit->files.count, sizeof *unit->files.items, deepest_first);
    FOR_EACH (i, unit->files) {
        const extract_file *file = unit->files.items[i];
        if (file->has_error && file->inclusion_count > 1)
            chb_text_format(&lines, "#import \"%s\" /* it has no include guard */\n", include_name(unit, file->path));
    }
    return lines.data ? chb_arena_format(unit->arena, "#pragma GCC system_header\n%s", lines.data) : NULL;
}

static bool parse_headers(extract_unit *unit, const char *guards) {
    if (unit->tree) clang_disposeTranslationUnit(unit->tree);
    unit->includes = (chb_text){.arena = unit->arena};
    FOR_EACH (i, unit->imports) chb_text_format(&unit->includes, "#include <%s>\n", unit->imports.items[i]);
    chb_text_add(&unit->includes, guards);
    FOR_EACH (i, unit->headers) chb_text_format(&unit->includes, "#include \"%s\"\n", unit->headers.items[i]);
    if (!(unit->tree = extract_parse_text(unit, &unit->includes))) return false;
    unit->files.count = 0;
    unit->files_by_handle = (chb_map){0};
    clang_getInclusions(unit->tree, note_inclusion, unit);
    return true;
}

bool extract_parse(extract_unit *unit) {
    FOR_EACH (i, unit->headers)
        if (strpbrk(unit->headers.items[i], "\"\\\n\r"))
            return chb_diagnose_error(unit->diagnostics, (chb_location){.file = unit->headers.items[i]},
                                      "C cannot include a file with a quote, backslash or line break in its name");
    unit->index = clang_createIndex(false, false);
    if (!parse_headers(unit, "")) return false;
    if (!count_errors(unit, false)) return true;
    const char *guards = guard_repeated_files(unit);
    return (!guards || parse_headers(unit, guards)) && !count_errors(unit, true);
}

typedef struct macro_search {
    extract_unit *unit;
    extract_words names;
} macro_search;

static enum CXChildVisitResult visit_macro(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    macro_search *search = user;
    if (cursor.kind != CXCursor_MacroDefinition || clang_Cursor_isMacroFunctionLike(cursor))
        return CXChildVisit_Continue;
    extract_file *file;
    extract_location(search->unit, clang_getCursorLocation(cursor), &file);
    if (file && !file->is_imported && !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        APPEND(search->unit->arena, search->names, extract_text(search->unit, clang_getCursorSpelling(cursor)));
    return CXChildVisit_Continue;
}

extract_words extract_own_macros(extract_unit *unit) {
    macro_search search = {.unit = unit};
    clang_visitChildren(clang_getTranslationUnitCursor(unit->tree), visit_macro, &search);
    return search.names;
}

void extract_dispose(extract_unit *unit) {
    if (unit->tree) clang_disposeTranslationUnit(unit->tree);
    if (unit->index) clang_disposeIndex(unit->index);
}
