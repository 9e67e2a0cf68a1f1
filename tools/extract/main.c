/* cherub-extract: reads annotated C headers, and writes the C that registers what they declare. */
#include "lang/c/provider.h"
#include "state/dump.h"
#include "unit.h"

#include <errno.h>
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

static chb_text dependency_rule(const command *self) {
    chb_text rule = {.arena = self->unit.arena};
    chb_text_add_make_word(&rule, self->out);
    chb_text_add(&rule, ".c:");
    FOR_EACH (i, self->unit.files) {
        chb_text_add(&rule, " \\\n  ");
        chb_text_add_make_word(&rule, self->unit.files.items[i]->path);
    }
    FOR_EACH (i, self->unit.sidecars) {
        chb_text_add(&rule, " \\\n  ");
        chb_text_add_make_word(&rule, self->unit.sidecars.items[i]);
    }
    chb_text_add(&rule, "\n");
    return rule;
}

static bool write_file(const command *self, const char *path, chb_text text) {
    FILE *file = fopen(path, "wb");
    bool ok = file && (!text.size || fwrite(text.data, text.size, 1, file));
    if (file && fclose(file)) ok = false;
    return ok || chb_diagnose_error(self->unit.diagnostics, (chb_location){.file = path}, "cannot write it: %s",
                                    strerror(errno));
}

static bool write_output(const command *self, const char *suffix, chb_text text) {
    return write_file(self, chb_arena_format(self->unit.arena, "%s%s", self->out, suffix), text);
}

static bool write_dump(const command *self, const chb_module *module) {
    chb_text text = {.arena = self->unit.arena};
    chb_dump_write(&module, 1, &text);
    return write_file(self, self->dump, text);
}

static bool run(command *self) {
    extract_unit *unit = &self->unit;
    c_declarations declarations = {0};
    if (!extract_parse(unit) || !extract_declarations(unit, &declarations) || !extract_constants(unit, declarations))
        return false;
    c_options *options = &self->options;
    const char *slash = strrchr(self->out, '/');
    options->file_stem = slash ? slash + 1 : self->out;
    options->includes = unit->includes.data;
    if (!options->include) options->include = chb_arena_format(unit->arena, "\"%s.h\"", options->file_stem);
    c_files files;
    return c_generate(unit->arena, declarations, options, &files, unit->diagnostics) &&
           write_output(self, ".h", files.header) && write_output(self, "_prelude.h", files.prelude) &&
           write_output(self, ".functions", files.functions) && write_output(self, ".d", dependency_rule(self)) &&
           (!self->dump || write_dump(self, &files.module)) && write_output(self, ".c", files.source);
}

int main(int count, char **arguments) {
    chb_arena arena = {0};
    chb_diagnostics diagnostics = {0};
    command self = {.unit = {.arena = &arena, .diagnostics = &diagnostics}};
    bool ok = count > 1 && read_arguments(&self, arguments + 1);
    if (ok)
        ok = run(&self);
    else
        fputs(usage, stderr);
    extract_dispose(&self.unit);
    chb_arena_free(&arena);
    return ok ? 0 : EXIT_BAD_INPUT;
}
