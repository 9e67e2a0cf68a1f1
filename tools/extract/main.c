/* cherub-extract: reads annotated C headers, and writes the C that registers what they declare. */
#include "lang/c/provider.h"
#include "library.h"
#include "support/paths.h"

#include <stdio.h>
#include <string.h>

enum { EXIT_BAD_INPUT = 2 };

static const char usage[] =
    "usage: cherub-extract --out STEM --name NAME --module SYMBOL [OPTION...] -- HEADER...\n"
    "Writes STEM.c, STEM.h, STEM_prelude.h, STEM.functions and STEM.d. A header is named as after #include.\n"
    "  --dump FILE        gets the registry dump of the module\n"
    "  --import HEADER    what this declares belongs to other modules\n"
    "  --sidecar FILE     YAML that describes a struct with no annotations\n"
    "  --include TEXT     what follows #include where translated code includes STEM.h\n"
    "  --root FOLDER      is left out of the file names in descriptors\n"
    "Other options, such as -I and -D, go to the C parser.\n";

typedef struct command {
    const char *out, *dump;
    c_options options;
    extract_unit unit;
} command;

static const char **option_value(command *self, const char *option) {
    if (strcmp(option, "--out") == 0) return &self->out;
    if (strcmp(option, "--dump") == 0) return &self->dump;
    if (strcmp(option, "--name") == 0) return &self->options.module_name;
    if (strcmp(option, "--module") == 0) return &self->options.module_symbol;
    if (strcmp(option, "--include") == 0) return &self->options.include;
    if (strcmp(option, "--root") == 0) return &self->options.location_root;
    extract_words *list = !strcmp(option, "--import")    ? &self->unit.imports
                          : !strcmp(option, "--sidecar") ? &self->unit.sidecars
                                                         : NULL;
    if (!list) return NULL;
    APPEND(self->unit.arena, *list, NULL);
    return &list->items[list->count - 1];
}

static bool read_arguments(command *self, char **arguments) {
    extract_unit *unit = &self->unit;
    for (; *arguments && strcmp(*arguments, "--"); arguments++) {
        const char **value = option_value(self, *arguments);
        if (!value)
            APPEND(unit->arena, unit->flags, *arguments);
        else if (!(*value = *++arguments))
            return false;
    }
    while (*arguments && *++arguments) APPEND(unit->arena, unit->headers, *arguments);
    return self->out && self->options.module_name && self->options.module_symbol && unit->headers.count;
}

static bool run(command *self) {
    extract_unit *unit = &self->unit;
    c_declarations declarations = {0};
    if (!extract_parse(unit) || !extract_declarations(unit, &declarations) || !extract_constants(unit, declarations))
        return false;
    c_options *options = &self->options;
    options->file_stem = chb_path_name(self->out);
    options->includes = unit->includes.data;
    const extract_words macros = extract_own_macros(unit);
    options->macros = macros.items;
    options->macro_count = macros.count;
    if (!options->include) options->include = chb_arena_format(unit->arena, "\"%s.h\"", options->file_stem);
    c_files files;
    return c_generate(unit->arena, declarations, options, &files, unit->diagnostics) &&
           extract_write(unit, self->out, ".h", files.header) &&
           extract_write(unit, self->out, "_prelude.h", files.prelude) &&
           extract_write(unit, self->out, ".functions", files.functions) &&
           extract_write_dependencies(unit, self->out) &&
           (!self->dump || extract_write_dump(unit, self->dump, &files.module)) &&
           extract_write(unit, self->out, ".c", files.source);
}

int main(int count, char **arguments) {
    chb_arena arena = {0};
    chb_diagnostics diagnostics = {0};
    command self = {.unit = {.arena = &arena, .diagnostics = &diagnostics}};
    bool ok = false;
    if (count > 1 && strcmp(arguments[1], "--bind") == 0)
        ok = library_run(&self.unit, arguments + 2);
    else if (count > 1 && read_arguments(&self, arguments + 1))
        ok = run(&self);
    else
        fputs(usage, stderr);
    extract_dispose(&self.unit);
    chb_arena_free(&arena);
    return ok ? 0 : EXIT_BAD_INPUT;
}
