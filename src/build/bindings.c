#include "build/bindings.h"

#include "build/c_text.h"
#include "build/extraction.h"

#include <cherub/standard.h>

#include <stdlib.h>
#include <string.h>

#define STEM "chb_bindings"
enum { HEADER, SOURCE, SKIPPED, SYMBOLS, DUMP, OUTPUT_COUNT };

static void add_option(chb_arena *arena, chb_names *list, const char *option, const char *value) {
    APPEND(arena, *list, option);
    APPEND(arena, *list, value);
}

/* An absolute path is the same from wherever the tool runs, and cannot be taken for an option. */
static const char *find_path(chb_workspace *workspace, const chb_bindings *self, const chb_bind_entry *entry,
                             const char *written, const char *kind) {
    const char *path = chb_path_real(workspace->arena, chb_path_join(workspace->arena, self->folder, written));
    if (!path) chb_diagnose_error(workspace->diagnostics, entry->location, "the %s '%s' does not exist", kind, written);
    return path;
}

static void add_library(chb_workspace *workspace, chb_bindings *self, const chb_bind_entry *entry, const char *name) {
    chb_arena *arena = workspace->arena;
    chb_names *options = &self->libraries.link_options;
    const bool is_archive = chb_path_ends_with(name, ".a") || chb_path_ends_with(name, ".o");
    if (!is_archive && !strchr(name, '/') && !chb_path_ends_with(name, ".so")) {
        APPEND(arena, *options, chb_arena_format(arena, "-l%s", name));
        return;
    }
    const char *path = find_path(workspace, self, entry, name, "library");
    if (!path) return;
    APPEND(arena, *options, path);
    APPEND(arena, self->libraries.inputs, path);
    if (is_archive) return;
    add_option(arena, options, "-Xlinker", "-rpath");
    add_option(arena, options, "-Xlinker", chb_path_folder(arena, path));
}

/* Such a definition must reach exactly one file. */
static bool asks_for_implementation(chb_arena *arena, const char *definition) {
    const char *name = chb_arena_text(arena, definition, strcspn(definition, "="));
    return chb_path_ends_with(name, "_IMPLEMENTATION") || chb_path_ends_with(name, "_IMPL");
}

static void add_definitions(chb_arena *arena, chb_bindings *self, const chb_bind_entry *entry,
                            chb_text *implementation) {
    const size_t size_before = implementation->size;
    FOR_EACH (i, entry->defines) {
        const char *definition = entry->defines.items[i];
        if (asks_for_implementation(arena, definition))
            chb_text_format(implementation, "#define %.*s 1\n", (int)strcspn(definition, "="), definition);
        else
            APPEND(arena, self->flags, chb_arena_format(arena, "-D%s", definition));
    }
    for (uint32_t i = 0, count = implementation->size > size_before ? entry->headers.count : 0; i < count; i++)
        chb_text_format(implementation, "#include \"%s\"\n", entry->headers.items[i]);
}

bool chb_bindings_prepare(chb_workspace *workspace, chb_bindings *self) {
    chb_arena *arena = workspace->arena;
    const uint32_t errors_before = workspace->diagnostics->error_count;
    chb_text implementation = {.arena = arena};
    FOR_EACH (i, self->entries) {
        const chb_bind_entry *entry = &self->entries.items[i];
        if (!i) add_option(arena, &self->flags, "-iquote", find_path(workspace, self, entry, ".", "folder"));
        if (!i && chb_folder_exists(chb_path_join(arena, self->folder, "scripts")))
            add_option(arena, &self->flags, "-iquote", find_path(workspace, self, entry, "scripts", "folder"));
        FOR_EACH (j, entry->include)
            add_option(arena, &self->flags, "-I", find_path(workspace, self, entry, entry->include.items[j], "folder"));
        FOR_EACH (j, entry->link) add_library(workspace, self, entry, entry->link.items[j]);
        add_definitions(arena, self, entry, &implementation);
    }
    self->implementation = (chb_generated_file){STEM "_implementation.c", {implementation.data, implementation.size}};
    return workspace->diagnostics->error_count == errors_before;
}

static void add_taken_name(chb_arena *arena, chb_names *arguments, const char *name) {
    add_option(arena, arguments, "--taken", chb_arena_text(arena, name, strcspn(name, ":")));
}

static chb_names extractor_arguments(chb_arena *arena, const chb_bindings *self, chb_names flags) {
    chb_names arguments = {0};
    add_option(arena, &arguments, "--config", self->entries.items->location.file);
    if (self->name) add_option(arena, &arguments, "--name", self->name);
    FOR_EACH (i, flags) add_option(arena, &arguments, "--flag", flags.items[i]);
    FOR_EACH (i, self->entries) {
        const chb_bind_entry *entry = &self->entries.items[i];
        add_option(arena, &arguments, "--entry", entry->space ? entry->space : "");
        FOR_EACH (j, entry->headers)
            add_option(arena, &arguments, "--header",
                       chb_arena_format(arena, "%u %s", entry->location.line, entry->headers.items[j]));
        FOR_EACH (j, entry->hints) add_option(arena, &arguments, "--hint", entry->hints.items[j]);
    }
    for (uint32_t i = 0; i < self->built_in_count; i++) {
        const chb_module *module = self->built_in[i];
        if (module == &chb_standard_module) continue;
        for (uint32_t j = 0; j < module->type_count; j++)
            if (!(module->types[j]->flags & CHB_TYPE_ADDITION))
                add_taken_name(arena, &arguments, module->types[j]->name);
        for (uint32_t j = 0; j < module->function_count; j++)
            add_taken_name(arena, &arguments, module->functions[j]->name);
    }
    return arguments;
}

static bool extract(chb_workspace *workspace, chb_bindings *self, chb_names arguments) {
    static const char *const suffixes[OUTPUT_COUNT] = {".h", ".c", ".skipped", ".symbols", ".json"};
    const char *stem = self->name ? chb_arena_format(workspace->arena, "%s_reflected", self->name) : STEM,
               *names[OUTPUT_COUNT];
    for (int i = 0; i < OUTPUT_COUNT; i++) names[i] = chb_arena_format(workspace->arena, "%s%s", stem, suffixes[i]);
    chb_bytes outputs[OUTPUT_COUNT] = {0};
    chb_extraction extraction = {
        "--bind",          arguments, stem, names, self->name ? OUTPUT_COUNT : DUMP, self->entries.items->location.file,
        .outputs = outputs};
    if (!chb_extract(workspace, &extraction, &self->key)) return false;
    self->header = (chb_generated_file){names[HEADER], outputs[HEADER]};
    self->source = (chb_generated_file){names[SOURCE], outputs[SOURCE]};
    self->dump = (chb_generated_file){names[DUMP], outputs[DUMP]};
    self->skipped = outputs[SKIPPED];
    self->symbols = outputs[SYMBOLS];
    self->inputs = extraction.inputs;
    return true;
}

static chb_names lines_of(chb_arena *arena, const char *text) {
    chb_names lines = {0};
    for (size_t length; text && *text; text += length + (text[length] == '\n'))
        APPEND(arena, lines, chb_arena_text(arena, text, length = strcspn(text, "\n")));
    return lines;
}

/* Links a file that names every symbol. A header often declares what its library was built without. */
static bool probe(chb_workspace *workspace, const chb_bindings *self, const chb_c_job *definitions, chb_hash key,
                  chb_text *missing) {
    chb_arena *arena = workspace->arena;
    const chb_names symbols = lines_of(arena, self->symbols.data);
    chb_text source = {.arena = arena};
    FOR_EACH (i, symbols)
        chb_text_format(&source, "extern char chb_symbol_%u[] __asm__(\"%s\");\nvoid *chb_use_%u = chb_symbol_%u;\n", i,
                        symbols.items[i], i, i);
    chb_c_job job = {0};
    APPEND(arena, job.generated, (chb_generated_file){STEM "_probe.c", {source.data, source.size}});
    chb_c_objects objects = {.link_options = self->libraries.link_options};
    chb_names_add_all(arena, &objects.inputs, self->libraries.inputs);
    chb_names undefined = {0};
    if (!chb_c_compile(workspace, &job, &objects) || !chb_c_compile(workspace, definitions, &objects) ||
        !chb_c_find_undefined(workspace, &objects, self->entries.items->location.file, &undefined))
        return false;
    FOR_EACH (i, undefined) chb_text_format(missing, "%s\n", undefined.items[i]);
    chb_cache_record_inputs(&workspace->cache, &key, objects.inputs);
    return chb_cache_write(&workspace->cache, key, "missing", (chb_bytes){missing->data, missing->size});
}

static bool find_missing(chb_workspace *workspace, const chb_bindings *self, const chb_c_job *definitions,
                         chb_names *names) {
    chb_hash key = self->key;
    chb_hash_add_names(&key, self->libraries.link_options);
    chb_hash_add_names(&key, definitions->sources);
    chb_hash_add_text(&key, getenv("CHERUB_CFLAGS") ? getenv("CHERUB_CFLAGS") : "");
    chb_hash_add(&key, self->implementation.content.data, self->implementation.content.size);
    chb_hash whole = key;
    chb_bytes known;
    chb_text found = {.arena = workspace->arena};
    const bool is_known = chb_cache_recall_inputs(&workspace->cache, &whole, NULL) &&
                          chb_cache_read(&workspace->cache, whole, "missing", &known);
    if (!is_known && !probe(workspace, self, definitions, key, &found)) return false;
    *names = lines_of(workspace->arena, is_known ? known.data : found.data);
    return true;
}

bool chb_bindings_extract(chb_workspace *workspace, chb_bindings *self, const chb_c_job *definitions) {
    chb_arena *arena = workspace->arena;
    chb_names flags = {0}, missing = {0};
    if (!chb_add_parser_flags(workspace, &flags)) return false;
    chb_names_add_all(arena, &flags, self->flags);
    chb_names arguments = extractor_arguments(arena, self, flags);
    if (!extract(workspace, self, arguments)) return false;
    if (definitions && self->symbols.size && !find_missing(workspace, self, definitions, &missing)) return false;
    FOR_EACH (i, missing) add_option(arena, &arguments, "--missing", missing.items[i]);
    return !missing.count || extract(workspace, self, arguments);
}

chb_skipped_list chb_bindings_skipped(chb_arena *arena, const chb_bindings *self) {
    chb_skipped_list list = {0};
    const chb_names lines = lines_of(arena, self->skipped.data);
    FOR_EACH (i, lines) {
        char *name = (char *)lines.items[i], *file = strchr(name, '\t'), *line = strchr(file + 1, '\t'), *reason;
        *file++ = *line++ = 0;
        const chb_location location = {file, (uint32_t)strtoul(line, &reason, 10), 1};
        APPEND(arena, list, (chb_skipped){name, reason + 1, location});
    }
    return list;
}

void chb_bindings_list_skipped(const chb_bindings *self, const char *indent, chb_text *text) {
    const chb_skipped_list skipped = chb_bindings_skipped(text->arena, self);
    FOR_EACH (i, skipped) {
        const chb_skipped *item = &skipped.items[i];
        chb_text_format(text, "%s%s: %s  (%s:%u)\n", indent, item->name, item->reason, item->location.file,
                        item->location.line);
    }
}

void chb_bindings_explain(chb_workspace *workspace, const chb_bindings *self, const char *path, const char *script) {
    const chb_skipped_list skipped = chb_bindings_skipped(workspace->arena, self);
    FOR_EACH (i, skipped) {
        const chb_skipped *item = &skipped.items[i];
        const char *dot = strchr(item->name, '.'), *word = dot ? dot + 1 : item->name;
        if (!strstr(script, dot ? dot : word) ||
            (dot && !strstr(script, chb_arena_text(workspace->arena, item->name, (size_t)(dot - item->name)))))
            continue;
        const chb_location use = chb_c_find_use(path, script, (chb_names){&word, 1, 1});
        if (use.line)
            chb_diagnose(workspace->diagnostics, CHB_SEVERITY_NOTE, use, "'%s' is not bound: %s", item->name,
                         item->reason);
    }
}
