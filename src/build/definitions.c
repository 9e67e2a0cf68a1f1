/* as.predefined, for a program or for an engine. */
#include "build/program.h"
#include "core/engine_state.h"
#include "lang/angelscript/angelscript.h"

#include <string.h>

bool chb_write_definitions(const as_options *options, const char *path, chb_diagnostics *diagnostics) {
    chb_arena arena = {0};
    const char *text = as_write_definitions(&arena, options, diagnostics);
    const int error = text ? chb_file_update(path, (chb_bytes){text, strlen(text)}) : 0;
    chb_arena_free(&arena);
    if (error)
        chb_diagnose_error(diagnostics, (chb_location){.file = path}, "cannot write it: %s", chb_file_error(error));
    return text && !error;
}

static void fail(void *engine, const chb_diagnostic *diagnostic) {
    const char *file = diagnostic->location.file;
    chb_engine_fail(engine, CHB_ERROR_LOAD, "%s: %s", file ? file : "as.predefined", diagnostic->message);
}

chb_status chb_engine_write_definitions(chb_engine *engine, const char *path) {
    if (!path) return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "the definitions need a path");
    chb_arena arena = {0};
    const chb_module **modules = NEW_ARRAY(&arena, const chb_module *, chb_engine_modules(engine, false, NULL));
    const as_options options = {.imports = modules, .import_count = chb_engine_modules(engine, false, modules)};
    const bool is_written = chb_write_definitions(&options, path, &(chb_diagnostics){.callback = fail, .user = engine});
    chb_arena_free(&arena);
    return is_written ? CHB_OK : CHB_ERROR_LOAD;
}
