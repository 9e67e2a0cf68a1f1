#include "build/project_c.h"

#include "build/c_text.h"
#include "build/extraction.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

static bool extract(extraction *self) {
    chb_workspace *workspace = self->workspace;
    chb_arena *arena = workspace->arena;
    chb_project_c *project = self->project;
    chb_extraction run = {.stem = OUTPUT,
                          .names = output_names,
                          .count = OUTPUT_COUNT,
                          .subject = self->annotated.items[0],
                          .outputs = self->outputs};
    chb_names_add_words(arena, &run.arguments,
                        "--name project --module " CHB_PROJECT_MODULE_SYMBOL " --import cherub/cherub.h");
    if (!chb_add_parser_flags(workspace, &run.arguments)) return false;
    chb_names_add_all(arena, &run.arguments, project->declarations.flags);
    FOR_EACH (i, self->sidecars) {
        APPEND(arena, run.arguments, "--sidecar");
        APPEND(arena, run.arguments, self->sidecars.items[i]);
    }
    APPEND(arena, run.arguments, "--");
    FOR_EACH (i, self->annotated) APPEND(arena, run.arguments, self->annotated.items[i] + strlen(project->folder) + 1);
    if (!chb_extract(workspace, &run, &project->key)) return false;
    for (int i = REGISTRATION; i <= PRELUDE; i++) {
        const chb_generated_file file = {output_names[i], self->outputs[i]};
        APPEND(workspace->arena, project->job.generated, file);
        if (i != REGISTRATION) APPEND(workspace->arena, project->declarations.generated, file);
    }
    chb_names_add_words(workspace->arena, &project->job.flags, "-DCHB_LISTS_MEMBERS -include " OUTPUT "_prelude.h");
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

static void report_undefined(extraction *self, const char *name) {
    chb_workspace *workspace = self->workspace;
    chb_location location = find_declaration(self, name);
    chb_names files = {0};
    chb_names_add_all(workspace->arena, &files, self->project->sources);
    chb_names_add_all(workspace->arena, &files, self->project->headers);
    for (uint32_t i = 0; !location.line && i < files.count; i++) {
        chb_bytes text;
        chb_file_read(workspace->arena, files.items[i], &text);
        location = chb_c_find_use(files.items[i], text.data, (chb_names){&name, 1, 1});
    }
    chb_diagnose_error(workspace->diagnostics, location, "'%s' is declared, but no .c file of the project defines it",
                       name);
}

/* The loader names only the first symbol that it misses, so the linker is asked for them all. */
static bool report_loading_error(extraction *self, const char *error) {
    chb_workspace *workspace = self->workspace;
    chb_c_objects objects = {0};
    chb_names undefined = {0};
    if (strstr(error, "undefined symbol") && chb_project_c_compile(workspace, self->project, &objects))
        chb_c_find_undefined(workspace, &objects, NULL, &undefined);
    FOR_EACH (i, undefined) report_undefined(self, undefined.items[i]);
    return !undefined.count && chb_diagnose_error(workspace->diagnostics, (chb_location){.file = self->project->folder},
                                                  "cannot load the project's C: %s", error);
}

static bool compile(chb_workspace *workspace, const chb_c_job *job, chb_c_objects *objects) {
    return !(job->sources.count + job->generated.count) || chb_c_compile(workspace, job, objects);
}

bool chb_project_c_compile(chb_workspace *workspace, const chb_project_c *project, chb_c_objects *objects) {
    objects->link_options = project->bindings.libraries.link_options;
    chb_names_add_all(workspace->arena, &objects->inputs, project->bindings.libraries.inputs);
    return compile(workspace, &project->job, objects) && compile(workspace, &project->bindings_job, objects);
}

static bool bind_libraries(chb_workspace *workspace, chb_project_c *project) {
    chb_arena *arena = workspace->arena;
    chb_bindings *bindings = &project->bindings;
    if (bindings->implementation.content.size) APPEND(arena, project->job.generated, bindings->implementation);
    bindings->key = project->key;
    if (!chb_bindings_extract(workspace, bindings, &project->job)) return false;
    project->key = bindings->key;
    chb_hash_add_names(&project->key, bindings->libraries.link_options);
    chb_hash_add(&project->key, bindings->implementation.content.data, bindings->implementation.content.size);
    APPEND(arena, project->declarations.generated, bindings->header);
    APPEND(arena, project->bindings_job.generated, bindings->header);
    APPEND(arena, project->bindings_job.generated, bindings->source);
    chb_names_add_all(arena, &project->bindings_job.flags, project->declarations.flags);
    /* There may be thousands of wrappers here. Translated code has its own copies of those that it calls. */
    APPEND(arena, project->bindings_job.flags, "-Og");
    /* Wrappers for another target's C library never run here, and need only compile against this machine's. */
    if (workspace->parser_flags.count)
        chb_names_add_words(arena, &project->bindings_job.flags,
                            "-D_GNU_SOURCE -w -Wno-int-conversion -Wno-incompatible-pointer-types");
    return true;
}

bool chb_project_c_load(chb_workspace *workspace, chb_project_c *project) {
    chb_arena *arena = workspace->arena;
    extraction self = {.workspace = workspace, .project = project};
    if (!find_annotated_headers(&self) || !chb_bindings_prepare(workspace, &project->bindings)) return false;
    if (!self.annotated.count && !project->sources.count && !project->bindings.entries.count) return true;

    /* A new header may hide one that was found further along the search path. */
    chb_hash_add_names(&project->key, project->headers);
    project->job = (chb_c_job){.sources = project->sources, .key = project->key};
    project->declarations.key = project->bindings_job.key = project->key;
    APPEND(arena, project->declarations.flags, "-iquote");
    APPEND(arena, project->declarations.flags, project->folder);
    chb_names_add_all(arena, &project->declarations.flags, project->bindings.flags);
    chb_names_add_all(arena, &project->job.flags, project->declarations.flags);
    chb_names_add_words(arena, &project->job.flags, "-g -fno-strict-aliasing -Werror=implicit-function-declaration");
    if (self.annotated.count && !extract(&self)) return false;
    if (project->bindings.entries.count && !bind_libraries(workspace, project)) return false;
    chb_hash_add_names(&project->key, project->sources);

    const char *path = chb_c_find_library(workspace, project->key), *error;
    chb_c_objects objects = {0};
    if (!path && chb_project_c_compile(workspace, project, &objects))
        path = chb_c_link(workspace, project->key, &objects);
    if (!path) return false;
    if (!(project->library = chb_library_open(arena, path, false, &error))) return report_loading_error(&self, error);
    project->library_path = path;
    project->module = chb_library_find(project->library, CHB_PROJECT_MODULE_SYMBOL);
    project->bindings_module = chb_library_find(project->library, CHB_BINDINGS_MODULE_SYMBOL);
    return true;
}
