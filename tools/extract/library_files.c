/* A library's own files are its headers, and those that they include which lie beside them or outside the system. */
#include "library.h"
#include "support/paths.h"

#include <stdio.h>
#include <string.h>

static bool is_shared_folder(chb_arena *arena, const char *header) {
    static const char *const signs[] = {"stdio.h", "stddef.h", "bits/types.h"};
    const int length = (int)(chb_path_name(header) - header);
    for (size_t i = 0; i < CHB_COUNT(signs); i++) {
        FILE *file = fopen(chb_arena_format(arena, "%.*s%s", length, header, signs[i]), "rb");
        if (file) return fclose(file), true;
    }
    return false;
}

/* In a folder that it shares with the C library, only names tell:
 * png.h has pngconf.h, zlib.h has zconf.h, math.h has bits/mathcalls.h, and WASI's string.h has __header_string.h. */
static bool is_beside(chb_arena *arena, const char *header, const char *path) {
    const char *name = chb_path_name(header), *other = chb_path_name(path);
    const bool is_below = strncmp(header, path, (size_t)(name - header)) == 0;
    if (!is_shared_folder(arena, header)) return is_below;
    const size_t stem = strcspn(name, "._-0123456789");
    if (is_below && strncmp(name, path + (name - header), stem) == 0) return true;
    if (is_below && (strstr(other, "__header_") == other || strstr(other, "__functions_") == other)) return true;
    return (strstr(path, "/bits/") && strncmp(name, other, stem) == 0) ||
           (is_below && *name == *other && strstr(other, "conf"));
}

static bool is_system_file(const extract_unit *unit, CXFile file) {
    return clang_Location_isInSystemHeader(clang_getLocationForOffset(unit->tree, file, 0));
}

typedef struct search {
    library_reader *reader;
    const bind_entry *entry;
    const char *header;
} search;

static const char *path_of(library_reader *self, CXFile file) {
    return extract_text(self->unit, clang_getFileName(file));
}

static void claim(library_reader *self, const char *path, const bind_entry *entry) {
    chb_map_set_text(self->unit->arena, &self->owners, path, entry);
}

static enum CXChildVisitResult visit_inclusion(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    search *found = user;
    library_reader *self = found->reader;
    const CXFile file = cursor.kind == CXCursor_InclusionDirective ? clang_getIncludedFile(cursor) : NULL;
    if (!file) return CXChildVisit_Continue;
    const char *includer = extract_location(self->unit, clang_getCursorLocation(cursor), NULL).file;
    const char *path = path_of(self, file);
    if (includer && chb_map_get_text(&self->owners, includer) == found->entry &&
        !chb_map_get_text(&self->owners, path) &&
        (!is_system_file(self->unit, file) || is_beside(self->unit->arena, found->header, path)))
        claim(self, path, found->entry);
    return CXChildVisit_Continue;
}

typedef struct header_search {
    library_reader *reader;
    LIST(search) headers;
} header_search;

static enum CXChildVisitResult visit_header(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    header_search *found = user;
    library_reader *self = found->reader;
    const CXFile file = cursor.kind == CXCursor_InclusionDirective ? clang_getIncludedFile(cursor) : NULL;
    if (!file || !clang_Location_isFromMainFile(clang_getCursorLocation(cursor))) return CXChildVisit_Continue;
    const char *written = extract_text(self->unit, clang_getCursorSpelling(cursor));
    FOR_EACH (i, self->entries) {
        const bind_entry *entry = self->entries.items[i];
        FOR_EACH (j, entry->headers) {
            if (strcmp(entry->headers.items[j], written)) continue;
            claim(self, path_of(self, file), entry);
            APPEND(self->unit->arena, found->headers, (search){self, entry, path_of(self, file)});
        }
    }
    return CXChildVisit_Continue;
}

void library_find_own_files(library_reader *self) {
    const CXCursor root = clang_getTranslationUnitCursor(self->unit->tree);
    header_search found = {.reader = self};
    clang_visitChildren(root, visit_header, &found);
    FOR_EACH (i, found.headers) clang_visitChildren(root, visit_inclusion, &found.headers.items[i]);
}
