/* Reads a program's files, each once, in the order of the stock script builder: a file, and then its includes. */
#include "lang/angelscript/unit.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MAX_FILE_MEGABYTES = 64 };

typedef struct loader {
    as_unit *unit;
    chb_map seen;             /* by identity, so that links and `..` do not make a file new */
    chb_map buffers;          /* by tidy path */
    LIST(as_include) pending; /* the next one last */
} loader;

static const char *path_on_disk(const as_unit *unit, const char *path) {
    const char *folder = unit->options.folder;
    return folder && path[0] != '/' ? chb_arena_format(unit->arena, "%s/%s", folder, path) : path;
}

/* Null, or else why not. */
static const char *read_content(chb_arena *arena, const char *path, const struct stat *status, chb_bytes *content) {
    if (!S_ISREG(status->st_mode)) return S_ISDIR(status->st_mode) ? "it is a folder" : "it is not a regular file";
    if (status->st_size > MAX_FILE_MEGABYTES << 20)
        return chb_arena_format(arena, "it is larger than %d MB", MAX_FILE_MEGABYTES);
    FILE *stream = fopen(path, "rb");
    if (!stream) return strerror(errno);
    char *data = chb_arena_allocate(arena, (size_t)status->st_size + 1);
    *content = (chb_bytes){data, fread(data, 1, (size_t)status->st_size, stream)};
    const char *fault = ferror(stream) ? strerror(errno) : NULL;
    fclose(stream);
    return fault;
}

static bool check_encoding(const as_unit *unit, const char *path, chb_bytes content) {
    const char *data = content.data, *nul = memchr(data, 0, content.size);
    bool has_wide_mark = strncmp(data, "\xFF\xFE", 2) == 0 || strncmp(data, "\xFE\xFF", 2) == 0;
    if (has_wide_mark || (nul && nul < data + 2))
        return chb_diagnose_error(unit->diagnostics, (chb_location){path, 1, 1},
                                  "the file is encoded as UTF-16 or UTF-32; save it as UTF-8");
    if (!nul) return true;
    chb_location location = {path, 1, 1};
    for (; data < nul; data++)
        location = *data == '\n' ? (chb_location){path, location.line + 1, 1}
                                 : (chb_location){path, location.line, location.column + 1};
    return chb_diagnose_error(unit->diagnostics, location, "the file holds a NUL byte, so it is not UTF-8 text");
}

/* Without its byte order mark, and with one kind of line end, so that no literal depends on the editor. */
static void set_text(chb_arena *arena, as_file *file, chb_bytes content) {
    const char *at = content.data + (strncmp(content.data, AS_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    bool return_ends_lines = !strchr(at, '\n');
    char *next = file->text = chb_arena_allocate(arena, content.size + 1);
    for (; *at; at++)
        if (at[0] != '\r' || at[1] != '\n') *next++ = *at == '\r' && return_ends_lines ? '\n' : *at;
    file->size = (size_t)(next - file->text);
}

/* The compiler would only call such a character unrecognised. */
static bool check_characters(const as_unit *unit, const as_file *file) {
    for (const as_token *token = file->tokens; token->kind; token++) {
        const char *text = token->text;
        if (*text >= ' ' && *text <= '~') continue;
        return chb_diagnose_error(unit->diagnostics, as_token_location(file, token),
                                  "this is %s, which can only be in a string or a comment",
                                  chb_describe_stray_character(text));
    }
    return true;
}

static const char *included_path(chb_arena *arena, const char *from, const char *name) {
    while (strncmp(name, "./", 2) == 0) name += 2;
    const char *slash = name[0] == '/' ? NULL : strrchr(from, '/');
    char *path = chb_arena_format(arena, "%.*s%s", slash ? (int)(slash + 1 - from) : 0, from, name);
    for (char *at = path + strlen(path) - strlen(name); *at; at++)
        if (*at == '\\') *at = '/';
    return path;
}

/* Translated code depends on both. */
static chb_bytes text_and_origins(chb_arena *arena, const as_generated *generated) {
    chb_text all = {.arena = arena};
    chb_text_add_bytes(&all, generated->text.data, generated->text.size + 1);
    for (const as_line_origin *origin = generated->lines; origin < generated->lines + generated->line_count; origin++)
        chb_text_format(&all, "%u:%u %s\n", origin->line, origin->column, origin->subject ? origin->subject : "");
    return (chb_bytes){all.data, all.size};
}

static bool add_file(loader *l, const char *path, chb_bytes content, const as_generated *generated) {
    as_unit *unit = l->unit;
    APPEND(unit->arena, unit->sources,
           (as_source){path, generated ? text_and_origins(unit->arena, generated) : content});
    if (!check_encoding(unit, path, content)) return false;
    as_file *file = NEW(unit->arena, as_file);
    file->path = path;
    file->generated = generated;
    set_text(unit->arena, file, content);
    APPEND(unit->arena, unit->files, file);
    if (!as_tokenise(unit, file) || !as_outline(unit, file) || !check_characters(unit, file)) return false;
    for (uint32_t i = file->includes.count; i--;) {
        as_include include = file->includes.items[i];
        include.name = included_path(unit->arena, path, include.name);
        APPEND(unit->arena, l->pending, include);
    }
    return true;
}

/* Without `.` and `..`, so that a buffer has one name, as a file has one identity. */
static const char *tidy_path(chb_arena *arena, const char *path) {
    char *tidy = chb_arena_allocate(arena, strlen(path) + 2), *end = tidy;
    for (size_t size; *path; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        if (size == 2 && strncmp(path, "..", 2) == 0 && end > tidy) {
            while (*--end != '/') continue;
        } else if (size > 1 || (size == 1 && *path != '.')) {
            *end++ = '/';
            end = (char *)memcpy(end, path, size) + size;
        }
    }
    *end = 0;
    return tidy;
}

static bool load(loader *l, as_include wanted) {
    as_unit *unit = l->unit;
    const as_source *buffer =
        l->buffers.count ? chb_map_get_text(&l->buffers, tidy_path(unit->arena, wanted.name)) : NULL;
    if (buffer) {
        if (chb_map_get_pointer(&l->seen, buffer)) return true;
        chb_map_set_pointer(unit->arena, &l->seen, buffer, buffer);
        return add_file(l, buffer->path, buffer->content, NULL);
    }
    const char *path = path_on_disk(unit, wanted.name);
    if (unit->options.opens) unit->options.opens(unit->options.user, path);
    struct stat status;
    chb_bytes content = {0};
    const char *fault = stat(path, &status) != 0 ? strerror(errno) : NULL;
    if (!fault) {
        uint64_t identity[] = {(uint64_t)status.st_dev, (uint64_t)status.st_ino};
        if (chb_map_get(&l->seen, identity, sizeof identity)) return true;
        chb_map_set(unit->arena, &l->seen, identity, sizeof identity, path);
        fault = read_content(unit->arena, path, &status, &content);
    }
    if (!fault) return add_file(l, wanted.name, content, NULL);
    if (wanted.location.file)
        return chb_diagnose_error(unit->diagnostics, wanted.location, "cannot include '%s': %s", wanted.name, fault);
    return chb_diagnose_error(unit->diagnostics, (chb_location){.file = wanted.name}, "cannot read the file: %s",
                              fault);
}

bool as_add_generated(as_unit *unit, const as_generated *generated) {
    return add_file(&(loader){.unit = unit}, generated->path, generated->text, generated);
}

bool as_read_files(as_unit *unit) {
    loader l = {.unit = unit};
    for (uint32_t i = 0; i < unit->options.buffer_count; i++) {
        const as_source *buffer = &unit->options.buffers[i];
        const char *name = tidy_path(unit->arena, buffer->path);
        if (chb_map_get_text(&l.buffers, name))
            return chb_diagnose_error(unit->diagnostics, (chb_location){.file = buffer->path},
                                      "two buffers have this name");
        chb_map_set_text(unit->arena, &l.buffers, name, buffer);
    }
    for (uint32_t i = unit->options.file_count; i--;)
        APPEND(unit->arena, l.pending, (as_include){.name = unit->options.files[i]});
    bool succeeded = true;
    while (l.pending.count) succeeded &= load(&l, l.pending.items[--l.pending.count]);
    for (uint32_t i = 0; i < unit->options.generated_count; i++)
        succeeded &= as_add_generated(unit, &unit->options.generated[i]);
    return succeeded;
}
