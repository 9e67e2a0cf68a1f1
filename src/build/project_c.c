#include "build/project_c.h"

#include "build/c_text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { EXTRACT_TIME_LIMIT_MS = 60 * 1000 };

/* What cherub-extract writes. */
#define OUTPUT "chb_project"
enum { REGISTRATION, DECLARATIONS, PRELUDE, FUNCTIONS, OUTPUT_COUNT };
static const char *const output_names[OUTPUT_COUNT] = {OUTPUT ".c", OUTPUT ".h", OUTPUT "_prelude.h",
                                                       OUTPUT ".functions"};

typedef struct extraction {
    chb_workspace *workspace;
    chb_project_c *project;
    chb_names annotated; /* among the headers; a sidecar counts as annotations */
    chb_names sidecars;
    chb_bytes outputs[OUTPUT_COUNT];
} extraction;

static bool read_source(chb_workspace *workspace, const char *path, chb_bytes *text) {
    const chb_location location = {.file = path};
    const int error = chb_file_read(workspace->arena, path, text);
    if (error) return chb_diagnose_error(workspace->diagnostics, location, "cannot read it: %s", chb_file_error(error));
    return strlen(text->data) == text->size ||
           chb_diagnose_error(workspace->diagnostics, location, "this is not UTF-8 text; save it in that encoding");
}

/* A sidecar is named as its header is, but for the ending. */
static bool find_sidecars(extraction *self, const char *header) {
    const uint32_t count_before = self->sidecars.count;
    FOR_EACH (i, self->project->yaml_files) {
        const char *path = self->project->yaml_files.items[i];
        if (!strncasecmp(path, header, strlen(header) - strlen("h")))
            APPEND(self->workspace->arena, self->sidecars, path);
    }
    return self->sidecars.count > count_before;
}

static void report_stray_yaml(const extraction *self) {
    FOR_EACH (i, self->project->yaml_files) {
        const char *path = self->project->yaml_files.items[i];
        bool is_sidecar = false;
        FOR_EACH (j, self->sidecars) is_sidecar |= self->sidecars.items[j] == path;
        if (!is_sidecar)
            chb_diagnose(self->workspace->diagnostics, CHB_SEVERITY_WARNING, (chb_location){.file = path},
                         "this is ignored: a sidecar needs a header of the same name beside it");
    }
}

/* Only these are parsed by themselves, since other headers may be meant for one place, as lists of macro calls are. */
static bool find_annotated_headers(extraction *self) {
    chb_workspace *workspace = self->workspace;
    const chb_names headers = self->project->headers, sources = self->project->sources;
    chb_bytes *texts = NEW_ARRAY(workspace->arena, chb_bytes, headers.count + 1);
    chb_names macros = {0};
    chb_names_add_words(workspace->arena, &macros, "CHB_CLASS CHB_STRUCT CHB_ENUM CHB_PROPERTY CHB_FUNCTION CHB_EVENT");
    bool ok = true;
    FOR_EACH (i, headers) {
        ok &= read_source(workspace, headers.items[i], &texts[i]);
        chb_c_find_aliases(workspace->arena, texts[i].data, &macros);
    }
    FOR_EACH (i, headers)
        if (find_sidecars(self, headers.items[i]) || chb_c_find_use(headers.items[i], texts[i].data, macros).line)
            APPEND(workspace->arena, self->annotated, headers.items[i]);
    report_stray_yaml(self);
    FOR_EACH (i, sources) {
        chb_bytes text;
        ok &= read_source(workspace, sources.items[i], &text);
        const chb_location use = chb_c_find_use(sources.items[i], text.data, macros);
        if (use.line)
            chb_diagnose(workspace->diagnostics, CHB_SEVERITY_WARNING, use,
                         "an annotation has no effect in a .c file; scripts see only what headers declare");
    }
    return ok;
}

/* Such an option changes what the headers mean, so the extractor must see it as the compiler does. */
static bool changes_meaning(const char *option) {
    static const char *const prefixes[] = {
        "-D", "-U", "-I", "-std=", "-fshort-", "-fpack-", "-fsigned-", "-funsigned-"};
    for (size_t i = 0; i < CHB_COUNT(prefixes); i++)
        if (strncmp(option, prefixes[i], strlen(prefixes[i])) == 0 && option[strlen(prefixes[i])]) return true;
    return false;
}

static chb_names extractor_arguments(extraction *self, const char *cherub_headers) {
    chb_arena *arena = self->workspace->arena;
    chb_names arguments = {0};
    chb_names_add_words(arena, &arguments,
                        "--name project --module " CHB_PROJECT_MODULE_SYMBOL " --import cherub/cherub.h -I");
    APPEND(arena, arguments, cherub_headers);
    chb_names_add_all(arena, &arguments, self->workspace->definitions);
    chb_names_add_all(arena, &arguments, self->project->declarations.flags);
    chb_names flags = {0};
    chb_names_add_words(arena, &flags, getenv("CHERUB_CFLAGS"));
    FOR_EACH (i, flags)
        if (changes_meaning(flags.items[i])) APPEND(arena, arguments, flags.items[i]);
    FOR_EACH (i, self->sidecars) {
        APPEND(arena, arguments, "--sidecar");
        APPEND(arena, arguments, self->sidecars.items[i]);
    }
    APPEND(arena, arguments, "--");
    FOR_EACH (i, self->annotated)
        APPEND(arena, arguments, self->annotated.items[i] + strlen(self->project->folder) + 1);
    return arguments;
}

static bool run_extractor(extraction *self, const chb_tool *extractor, chb_names arguments, chb_hash *key) {
    chb_workspace *workspace = self->workspace;
    chb_arena *arena = workspace->arena;
    if (!chb_require_tool(workspace, extractor, "read annotated C headers with libclang")) return false;
    const char *scratch = chb_cache_scratch(&workspace->cache);
    if (!scratch) return false;
    chb_process process = chb_tool_process(workspace, extractor, EXTRACT_TIME_LIMIT_MS);
    APPEND(arena, process.arguments, "--out");
    APPEND(arena, process.arguments, chb_path_join(arena, scratch, OUTPUT));
    chb_names_add_all(arena, &process.arguments, arguments);
    chb_processes_run(arena, &process, 1, NULL, NULL);
    if (!chb_report_process(workspace, extractor, &process, self->annotated.items[0])) return false;
    chb_names inputs = {0};
    int error = chb_dependencies_read(arena, chb_path_join(arena, scratch, OUTPUT ".d"), &inputs);
    for (int i = 0; !error && i < OUTPUT_COUNT; i++)
        error = chb_file_read(arena, chb_path_join(arena, scratch, output_names[i]), &self->outputs[i]);
    if (error)
        return chb_diagnose_error(workspace->diagnostics, (chb_location){.file = scratch},
                                  "cannot read what %s wrote: %s", extractor->name, chb_file_error(error));
    chb_cache_record_inputs(&workspace->cache, key, inputs);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (!chb_cache_write(&workspace->cache, *key, output_names[i], self->outputs[i])) return false;
    return true;
}

static bool recall_extraction(extraction *self, chb_hash *key) {
    chb_cache *cache = &self->workspace->cache;
    chb_hash whole = *key;
    if (!chb_cache_recall_inputs(cache, &whole, NULL)) return false;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (!chb_cache_read(cache, whole, output_names[i], &self->outputs[i])) return false;
    *key = whole;
    return true;
}

static bool extract(extraction *self) {
    chb_workspace *workspace = self->workspace;
    chb_project_c *project = self->project;
    const char *cherub_headers = chb_find_headers(workspace);
    if (!cherub_headers) return false;
    const chb_tool extractor = chb_find_helper(workspace, "cherub-extract");
    const chb_names arguments = extractor_arguments(self, cherub_headers);
    chb_hash_add(&project->key, &extractor.identity, sizeof extractor.identity);
    const chb_tool compiler = chb_find_c_compiler(workspace);
    chb_hash_add(&project->key, &compiler.identity, sizeof compiler.identity);
    chb_hash_add_names(&project->key, arguments);
    if (!recall_extraction(self, &project->key) && !run_extractor(self, &extractor, arguments, &project->key))
        return false;
    for (int i = REGISTRATION; i <= PRELUDE; i++) {
        const chb_generated_file file = {output_names[i], self->outputs[i]};
        APPEND(workspace->arena, project->job.generated, file);
        if (i != REGISTRATION) APPEND(workspace->arena, project->declarations.generated, file);
    }
    chb_names_add_words(workspace->arena, &project->job.flags, "-include " OUTPUT "_prelude.h");
    return true;
}

/* Each line of the list is `name line column file`. */
static chb_location find_declaration(extraction *self, const char *name) {
    const size_t length = strlen(name);
    for (const char *line = self->outputs[FUNCTIONS].data; line && *line; line = strchr(line, '\n') + 1) {
        if (strncmp(line, name, length) || line[length] != ' ') continue;
        char *rest;
        chb_location location = {.line = (uint32_t)strtoul(line + length, &rest, 10)};
        location.column = (uint32_t)strtoul(rest, &rest, 10);
        location.file = chb_arena_text(self->workspace->arena, rest + 1, strcspn(rest + 1, "\n"));
        return location;
    }
    return (chb_location){0};
}

static bool report_loading_error(extraction *self, const char *error) {
    static const char marker[] = "undefined symbol: ";
    chb_workspace *workspace = self->workspace;
    const char *name = strstr(error, marker);
    chb_location location = {.file = self->project->folder};
    if (!name) return chb_diagnose_error(workspace->diagnostics, location, "cannot load the project's C: %s", error);
    name += sizeof marker - 1;
    location = find_declaration(self, name);
    chb_names files = {0};
    chb_names_add_all(workspace->arena, &files, self->project->sources);
    chb_names_add_all(workspace->arena, &files, self->project->headers);
    for (uint32_t i = 0; !location.line && i < files.count; i++) {
        chb_bytes text;
        chb_file_read(workspace->arena, files.items[i], &text);
        location = chb_c_find_use(files.items[i], text.data, (chb_names){&name, 1, 1});
    }
    return chb_diagnose_error(workspace->diagnostics, location,
                              "'%s' is declared, but no .c file of the project defines it", name);
}

bool chb_project_c_compile(chb_workspace *workspace, const chb_project_c *project, chb_c_objects *objects) {
    return !(project->job.sources.count + project->job.generated.count) ||
           chb_c_compile(workspace, &project->job, objects);
}

bool chb_project_c_load(chb_workspace *workspace, chb_project_c *project) {
    chb_arena *arena = workspace->arena;
    extraction self = {.workspace = workspace, .project = project};
    if (!find_annotated_headers(&self)) return false;
    if (!self.annotated.count && !project->sources.count) return true;

    /* A new header may hide one that was found further along the search path. */
    chb_hash_add_names(&project->key, project->headers);
    project->job = (chb_c_job){.sources = project->sources, .key = project->key};
    project->declarations.key = project->key;
    APPEND(arena, project->declarations.flags, "-iquote");
    APPEND(arena, project->declarations.flags, project->folder);
    chb_names_add_all(arena, &project->job.flags, project->declarations.flags);
    chb_names_add_words(arena, &project->job.flags, "-g -fno-strict-aliasing -Werror=implicit-function-declaration");
    if (self.annotated.count && !extract(&self)) return false;
    chb_hash_add_names(&project->key, project->sources);

    const char *path = chb_c_find_library(workspace, project->key), *error;
    chb_c_objects objects = {0};
    if (!path && chb_project_c_compile(workspace, project, &objects))
        path = chb_c_link(workspace, project->key, &objects);
    if (!path) return false;
    if (!(project->library = chb_library_open(arena, path, &error))) return report_loading_error(&self, error);
    project->module = chb_library_find(project->library, CHB_PROJECT_MODULE_SYMBOL);
    return true;
}
