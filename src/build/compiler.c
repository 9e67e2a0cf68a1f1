#include "build/compiler.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIME_LIMIT_MS = 10 * 60 * 1000 };

/* Without -ffp-contract=off, C would round differently from the interpreter. */
#define COMPILE_FLAGS \
    "-std=gnu11 -O2 -fPIC -fno-plt -fno-semantic-interposition -ffp-contract=off -fno-math-errno -pipe"
/* -Bsymbolic: a project's function that shares a name with one of the C library is the project's. */
#define LINK_FLAGS "-shared -Wl,-Bsymbolic -lm"
#ifdef CHERUB_SANITIZE
#define CHECKING_FLAGS "-fsanitize=address,undefined -fno-sanitize-recover=all -g1"
#else
#define CHECKING_FLAGS ""
#endif

/* macOS does so unasked, and AddressSanitizer forbids it. */
#if defined(RTLD_DEEPBIND) && !defined(CHERUB_SANITIZE)
#define PREFER_LINKED RTLD_DEEPBIND
#else
#define PREFER_LINKED 0
#endif

typedef struct unit {
    const char *name; /* of the user's file, or of a generated one */
    const chb_generated_file *generated;
    chb_hash key;
    uint32_t position; /* among the objects */
} unit;

typedef struct compilation {
    chb_workspace *workspace;
    const chb_c_job *job;
    chb_tool compiler;
    chb_names flags;
    chb_hash key; /* of what all units share */
    bool keeps_lines;
    LIST(unit) stale;
    const char *scratch;
    chb_c_objects *objects;
} compilation;

/* A file of /proc has no size to go by. It is empty if it cannot be read. */
static const char *read_start(chb_arena *arena, const char *path) {
    enum { SIZE = 1024 };
    char *text = chb_arena_allocate(arena, SIZE + 1);
    FILE *file = fopen(path, "r");
    if (!file) return text;
    text[fread(text, 1, SIZE, file)] = 0;
    fclose(file);
    return text;
}

/* Only Linux says so. */
static bool is_under_debugger(chb_arena *arena) {
    static const char label[] = "TracerPid:";
    const char *found = strstr(read_start(arena, "/proc/self/status"), label);
    const long tracer = found ? strtol(found + strlen(label), NULL, 10) : 0;
    const char *name = tracer ? read_start(arena, chb_arena_format(arena, "/proc/%ld/comm", tracer)) : "";
    return strstr(name, "gdb") || strstr(name, "lldb");
}

static void add_user_flags(chb_arena *arena, chb_names *flags) {
    chb_names_add_words(arena, flags, CHECKING_FLAGS);
    if (is_under_debugger(arena)) chb_names_add_words(arena, flags, "-g -O0");
    chb_names_add_words(arena, flags, getenv("CHERUB_CFLAGS"));
}

static bool wants_debug_information(chb_names flags) {
    bool is_wanted = false;
    FOR_EACH (i, flags)
        if (strncmp(flags.items[i], "-g", 2) == 0) is_wanted = strcmp(flags.items[i], "-g0") != 0;
    return is_wanted;
}

/* Line numbers reach only debug information, so without that, code that has merely moved need not be compiled. */
static void add_generated_text(compilation *self, chb_hash *key, chb_bytes text) {
    const char *rest = text.data, *end = text.data + text.size;
    for (const char *line = rest, *next; !self->keeps_lines && (next = memchr(line, '\n', (size_t)(end - line)));
         line = next + 1) {
        if (next - line < 6 || memcmp(line, "#line ", 6)) continue;
        chb_hash_add(key, rest, (size_t)(line - rest));
        rest = next + 1;
    }
    chb_hash_add(key, rest, (size_t)(end - rest));
}

static void add_unit(compilation *self, const char *name, const chb_generated_file *generated) {
    chb_cache *cache = &self->workspace->cache;
    unit added = {name, generated, self->key, self->objects->paths.count};
    chb_hash_add_text(&added.key, name);
    if (generated) add_generated_text(self, &added.key, generated->content);
    chb_hash key = added.key;
    if (!chb_cache_recall_inputs(cache, &key, &self->objects->inputs) || !chb_cache_has(cache, key, "o"))
        APPEND(cache->arena, self->stale, added);
    APPEND(cache->arena, self->objects->paths, chb_cache_path(cache, key, "o"));
}

static bool write_generated(compilation *self, const chb_generated_file *file) {
    const char *path = chb_path_join(self->workspace->arena, self->scratch, file->name);
    const int error = chb_file_write(path, file->content);
    return !error || chb_diagnose_error(self->workspace->diagnostics, (chb_location){.file = path},
                                        "cannot write it: %s", chb_file_error(error));
}

static const char *product_path(compilation *self, const unit *source, const char *kind) {
    return chb_arena_format(self->workspace->arena, "%s/%u.%s", self->scratch, source->position, kind);
}

static chb_process compile_command(compilation *self, const unit *source) {
    chb_arena *arena = self->workspace->arena;
    chb_process process = chb_tool_process(self->workspace, &self->compiler, TIME_LIMIT_MS);
    const char *const arguments[] = {"-iquote",
                                     self->scratch,
                                     "-MD",
                                     "-MT",
                                     "object",
                                     "-MF",
                                     product_path(self, source, "d"),
                                     "-o",
                                     product_path(self, source, "o"),
                                     "-c",
                                     source->generated ? chb_path_join(arena, self->scratch, source->name)
                                                       : source->name};
    for (size_t i = 0; i < CHB_COUNT(arguments); i++) APPEND(arena, process.arguments, arguments[i]);
    chb_names_add_all(arena, &process.arguments, self->flags);
    return process;
}

static bool keep_object(compilation *self, unit *source) {
    chb_cache *cache = &self->workspace->cache;
    chb_names read = {0}, inputs = {0};
    chb_bytes object;
    if (chb_dependencies_read(cache->arena, product_path(self, source, "d"), &read) ||
        chb_file_read(cache->arena, product_path(self, source, "o"), &object))
        return chb_diagnose_error(cache->diagnostics, (chb_location){.file = source->name},
                                  "%s wrote no object file; Cherub needs a C compiler that takes gcc's options",
                                  self->compiler.command.items[0]);
    FOR_EACH (i, read)
        if (strncmp(read.items[i], self->scratch, strlen(self->scratch))) APPEND(cache->arena, inputs, read.items[i]);
    chb_cache_record_inputs(cache, &source->key, inputs);
    chb_names_add_all(cache->arena, &self->objects->inputs, inputs);
    self->objects->paths.items[source->position] = chb_cache_path(cache, source->key, "o");
    return chb_cache_write(cache, source->key, "o", object);
}

static bool compile_stale(compilation *self) {
    chb_workspace *workspace = self->workspace;
    const char *purpose = self->job->sources.count ? "compile the project's C" : "compile generated C";
    if (!chb_require_tool(workspace, &self->compiler, purpose)) return false;
    if (!(self->scratch = chb_cache_scratch(&workspace->cache))) return false;
    FOR_EACH (i, self->job->generated)
        if (!write_generated(self, &self->job->generated.items[i])) return false;
    chb_process *processes = NEW_ARRAY(workspace->arena, chb_process, self->stale.count);
    FOR_EACH (i, self->stale) processes[i] = compile_command(self, &self->stale.items[i]);
    chb_processes_run(workspace->arena, processes, self->stale.count, workspace->progress, workspace->progress_user);
    bool ok = true;
    FOR_EACH (i, self->stale) {
        unit *source = &self->stale.items[i];
        ok &= chb_report_process(workspace, &self->compiler, &processes[i], source->name) && keep_object(self, source);
    }
    return ok;
}

bool chb_c_compile(chb_workspace *workspace, const chb_c_job *job, chb_c_objects *objects) {
    chb_arena *arena = workspace->arena;
    const char *headers = chb_find_headers(workspace);
    if (!headers) return false;
    compilation self = {workspace, job, chb_find_c_compiler(workspace), .key = job->key, .objects = objects};
    chb_names_add_words(arena, &self.flags, COMPILE_FLAGS " -I");
    APPEND(arena, self.flags, headers);
    chb_names_add_all(arena, &self.flags, workspace->definitions);
    chb_names_add_all(arena, &self.flags, job->flags);
    add_user_flags(arena, &self.flags);
    self.keeps_lines = wants_debug_information(self.flags);
    chb_hash_add_names(&self.key, self.flags);
    chb_hash_add(&self.key, &self.compiler.identity, sizeof self.compiler.identity);
    FOR_EACH (i, job->generated) {
        const chb_generated_file *file = &job->generated.items[i];
        if (!chb_path_ends_with(file->name, ".c")) chb_hash_add(&self.key, file->content.data, file->content.size);
    }
    FOR_EACH (i, job->sources) add_unit(&self, job->sources.items[i], NULL);
    FOR_EACH (i, job->generated) {
        const chb_generated_file *file = &job->generated.items[i];
        if (chb_path_ends_with(file->name, ".c")) add_unit(&self, file->name, file);
    }
    return !self.stale.count || compile_stale(&self);
}

static chb_hash library_key(chb_workspace *workspace, const chb_tool *compiler, chb_hash key) {
    chb_names flags = {0};
    add_user_flags(workspace->arena, &flags);
    chb_hash_add_names(&key, flags);
    chb_hash_add_names(&key, workspace->definitions);
    chb_hash_add(&key, &compiler->identity, sizeof compiler->identity);
    return key;
}

/* Gives the path of the library, or null. */
static const char *run_linker(chb_workspace *workspace, const chb_tool *compiler, const chb_c_objects *objects,
                              const char *options, chb_process *process) {
    chb_arena *arena = workspace->arena;
    const char *scratch = chb_require_tool(workspace, compiler, "link C") ? chb_cache_scratch(&workspace->cache) : NULL;
    if (!scratch) return NULL;
    const char *output = chb_path_join(arena, scratch, "library.so");
    *process = chb_tool_process(workspace, compiler, TIME_LIMIT_MS);
    APPEND(arena, process->arguments, "-o");
    APPEND(arena, process->arguments, output);
    chb_names_add_all(arena, &process->arguments, objects->paths);
    chb_names_add_all(arena, &process->arguments, objects->link_options);
    chb_names_add_words(arena, &process->arguments, LINK_FLAGS);
    chb_names_add_words(arena, &process->arguments, options);
    add_user_flags(arena, &process->arguments);
    chb_processes_run(arena, process, 1, NULL, NULL);
    return output;
}

/* GNU's linkers write "undefined reference to `name'", and the others "undefined symbol: name". */
static const char *next_undefined(chb_arena *arena, const char **text) {
    while ((*text = strstr(*text, "undefined "))) {
        const char *at = *text += strlen("undefined ");
        const size_t skipped = !strncmp(at, "reference to ", 13) ? 14 : !strncmp(at, "symbol: ", 8) ? 8 : 0;
        if (skipped) return chb_arena_text(arena, at + skipped, strcspn(at + skipped, "'\n"));
    }
    return NULL;
}

bool chb_c_find_undefined(chb_workspace *workspace, const chb_c_objects *objects, const char *subject,
                          chb_names *names) {
    const chb_tool compiler = chb_find_c_compiler(workspace);
    chb_process process;
    if (!run_linker(workspace, &compiler, objects, "-Wl,--no-undefined -Wl,--warn-unresolved-symbols", &process))
        return false;
    if (!chb_process_succeeded(&process)) return chb_report_process(workspace, &compiler, &process, subject);
    chb_map seen = {0};
    void *program = dlopen(NULL, RTLD_LAZY);
    for (const char *text = process.errors.data, *name; (name = next_undefined(workspace->arena, &text));) {
        if (!chb_map_get_text(&seen, name) && !dlsym(program, name)) APPEND(workspace->arena, *names, name);
        chb_map_set_text(workspace->arena, &seen, name, name);
    }
    dlclose(program);
    return true;
}

const char *chb_c_link(chb_workspace *workspace, chb_hash key, const chb_c_objects *objects) {
    chb_arena *arena = workspace->arena;
    const chb_tool compiler = chb_find_c_compiler(workspace);
    /* Another library may leave threads or exit handlers behind, so its code must stay. */
    const char *options = objects->link_options.count ? "-Wl,-z,nodelete" : "";
    chb_process process;
    const char *output = run_linker(workspace, &compiler, objects, options, &process);
    if (!output || !chb_report_process(workspace, &compiler, &process, NULL)) return NULL;
    chb_bytes library;
    const int error = chb_file_read(arena, output, &library);
    if (error) {
        chb_diagnose_error(workspace->diagnostics, (chb_location){.file = output}, "%s", chb_file_error(error));
        return NULL;
    }
    key = library_key(workspace, &compiler, key);
    chb_cache_record_inputs(&workspace->cache, &key, objects->inputs);
    return chb_cache_write(&workspace->cache, key, "so", library) ? chb_cache_path(&workspace->cache, key, "so") : NULL;
}

const char *chb_c_find_library(chb_workspace *workspace, chb_hash key) {
    chb_cache *cache = &workspace->cache;
    const chb_tool compiler = chb_find_c_compiler(workspace);
    key = library_key(workspace, &compiler, key);
    if (!chb_cache_recall_inputs(cache, &key, NULL) || !chb_cache_has(cache, key, "so")) return NULL;
    return chb_cache_path(cache, key, "so");
}

void *chb_library_open(chb_arena *arena, const char *path, bool prefers_linked, const char **error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | (prefers_linked ? PREFER_LINKED : 0));
    if (!library) *error = chb_arena_format(arena, "%s", dlerror());
    return library;
}

void chb_library_close(void *library) {
    if (library) dlclose(library);
}

const void *chb_library_find(void *library, const char *name) { return dlsym(library, name); }
