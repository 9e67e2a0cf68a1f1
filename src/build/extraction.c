#include "build/extraction.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_LIMIT_MS = 120 * 1000 };

/* Such an option changes what the headers mean, so the extractor must see it as the compiler does. */
static bool changes_meaning(const char *option) {
    static const char *const prefixes[] = {
        "-D",    "-U",       "-I",      "-isystem",  "-iquote",     "-idirafter",      "-include",
        "-std=", "-fshort-", "-fpack-", "-fsigned-", "-funsigned-", "-fms-extensions", "-pthread"};
    for (size_t i = 0; i < CHB_COUNT(prefixes); i++)
        if (strncmp(option, prefixes[i], strlen(prefixes[i])) == 0) return true;
    return false;
}

bool chb_add_parser_flags(chb_workspace *workspace, chb_names *flags) {
    chb_arena *arena = workspace->arena;
    const char *headers = chb_find_headers(workspace);
    if (!headers) return false;
    APPEND(arena, *flags, "-I");
    APPEND(arena, *flags, headers);
    chb_names_add_all(arena, flags, workspace->definitions);
    chb_names_add_all(arena, flags, workspace->parser_flags);
    chb_names users = {0};
    chb_names_add_words(arena, &users, getenv("CHERUB_CFLAGS"));
    bool is_taken = false;
    FOR_EACH (i, users) {
        /* A word that is no option is the value of the one before it. */
        if (*users.items[i] == '-') is_taken = changes_meaning(users.items[i]);
        if (is_taken) APPEND(arena, *flags, users.items[i]);
    }
    return true;
}

static bool run(chb_workspace *workspace, chb_extraction *self, const chb_tool *extractor, chb_hash *key) {
    chb_arena *arena = workspace->arena;
    if (!chb_require_tool(workspace, extractor,
                          self->mode ? "read a library's headers with libclang"
                                     : "read annotated C headers with libclang"))
        return false;
    const char *scratch = chb_cache_scratch(&workspace->cache);
    if (!scratch) return false;
    const char *stem = chb_path_join(arena, scratch, self->stem);
    chb_process process = chb_tool_process(workspace, extractor, TIME_LIMIT_MS);
    if (self->mode) APPEND(arena, process.arguments, self->mode);
    APPEND(arena, process.arguments, "--out");
    APPEND(arena, process.arguments, stem);
    chb_names_add_all(arena, &process.arguments, self->arguments);
    chb_processes_run(arena, &process, 1, NULL, NULL);
    if (!chb_report_process(workspace, extractor, &process, self->subject)) return false;
    int error = chb_dependencies_read(arena, chb_arena_format(arena, "%s.d", stem), &self->inputs);
    for (uint32_t i = 0; !error && i < self->count; i++)
        error = chb_file_read(arena, chb_path_join(arena, scratch, self->names[i]), &self->outputs[i]);
    if (error)
        return chb_diagnose_error(workspace->diagnostics, (chb_location){.file = scratch},
                                  "cannot read what %s wrote: %s", extractor->name, chb_file_error(error));
    chb_cache_record_inputs(&workspace->cache, key, self->inputs);
    for (uint32_t i = 0; i < self->count; i++)
        if (!chb_cache_write(&workspace->cache, *key, self->names[i], self->outputs[i])) return false;
    return true;
}

static bool recall(chb_cache *cache, chb_extraction *self, chb_hash *key) {
    chb_hash whole = *key;
    chb_names inputs = {0};
    if (!chb_cache_recall_inputs(cache, &whole, &inputs)) return false;
    for (uint32_t i = 0; i < self->count; i++)
        if (!chb_cache_read(cache, whole, self->names[i], &self->outputs[i])) return false;
    self->inputs = inputs;
    *key = whole;
    return true;
}

bool chb_extract(chb_workspace *workspace, chb_extraction *extraction, chb_hash *key) {
    const chb_tool extractor = chb_find_helper(workspace, "cherub-extract");
    chb_hash_add(key, &extractor.identity, sizeof extractor.identity);
    const chb_tool compiler = chb_find_c_compiler(workspace);
    chb_hash_add(key, &compiler.identity, sizeof compiler.identity);
    chb_hash_add_names(key, extraction->arguments);
    return recall(&workspace->cache, extraction, key) || run(workspace, extraction, &extractor, key);
}
