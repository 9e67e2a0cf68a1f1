/* Writes the files, and the Makefile rule that says what they were made from. */
#include "state/dump.h"
#include "unit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool extract_write(const extract_unit *unit, const char *stem, const char *suffix, chb_text text) {
    const char *path = chb_arena_format(unit->arena, "%s%s", stem, suffix);
    FILE *file = fopen(path, "wb");
    bool ok = file && (!text.size || fwrite(text.data, text.size, 1, file));
    if (file && fclose(file)) ok = false;
    return ok ||
           chb_diagnose_error(unit->diagnostics, (chb_location){.file = path}, "cannot write it: %s", strerror(errno));
}

bool extract_write_dump(const extract_unit *unit, const char *path, const chb_module *module) {
    chb_text text = {.arena = unit->arena};
    chb_dump_write(&module, 1, &text);
    return extract_write(unit, path, "", text);
}

bool extract_write_dependencies(const extract_unit *unit, const char *stem) {
    chb_text rule = {.arena = unit->arena};
    chb_text_add_make_word(&rule, stem);
    chb_text_add(&rule, ".c:");
    FOR_EACH (i, unit->files) {
        chb_text_add(&rule, " \\\n  ");
        chb_text_add_make_word(&rule, unit->files.items[i]->path);
    }
    FOR_EACH (i, unit->sidecars) {
        chb_text_add(&rule, " \\\n  ");
        chb_text_add_make_word(&rule, unit->sidecars.items[i]);
    }
    chb_text_add(&rule, "\n");
    return extract_write(unit, stem, ".d", rule);
}
