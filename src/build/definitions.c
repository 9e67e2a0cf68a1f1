/* What the language servers read, for a program or for an engine. */
#include "build/program.h"
#include "core/engine_state.h"
#include "lang/angelscript/angelscript.h"
#include "lang/lua/provider.h"

#include <string.h>

/* Frees the arena. With no text, its writer has reported why. */
static bool save(chb_arena *arena, const char *text, const char *path, chb_diagnostics *diagnostics) {
    const int error = text ? chb_file_update(path, (chb_bytes){text, strlen(text)}) : 0;
    chb_arena_free(arena);
    if (error)
        chb_diagnose_error(diagnostics, (chb_location){.file = path}, "cannot write it: %s", chb_file_error(error));
    return text && !error;
}

bool chb_write_definitions(const as_options *options, const char *path, chb_diagnostics *diagnostics) {
    chb_arena arena = {0};
    return save(&arena, as_write_definitions(&arena, options, diagnostics), path, diagnostics);
}

bool chb_write_lua_definitions(const chb_module *const *modules, uint32_t count, const char *path,
                               chb_diagnostics *diagnostics) {
    chb_arena arena = {0};
    return save(&arena, lua_write_definitions(&arena, modules, count), path, diagnostics);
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
    chb_diagnostics diagnostics = {.callback = fail, .user = engine};
    const bool is_written = lua_is_path(path)
                                ? chb_write_lua_definitions(modules, options.import_count, path, &diagnostics)
                                : chb_write_definitions(&options, path, &diagnostics);
    chb_arena_free(&arena);
    return is_written ? CHB_OK : CHB_ERROR_LOAD;
}
