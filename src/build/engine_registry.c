/* In a file of its own, so that a program that only writes the dump links no compiler. */
#include "build/files.h"
#include "core/engine_state.h"
#include "state/dump.h"

#include <cherub/source.h>

chb_status chb_engine_write_registry(chb_engine *engine, const char *path) {
    if (!path) return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "the registry dump needs a path");
    chb_arena arena = {0};
    chb_text text = {.arena = &arena};
    const chb_module **modules = NEW_ARRAY(&arena, const chb_module *, chb_engine_modules(engine, false, NULL));
    const uint32_t count = chb_engine_modules(engine, false, modules);
    chb_dump_write(modules + 2, count - 2, &text); /* without the standard library and its tasks */
    const int error = chb_file_update(path, (chb_bytes){text.data, text.size});
    chb_arena_free(&arena);
    return error ? chb_engine_fail(engine, CHB_ERROR_LOAD, "cannot write '%s': %s", path, chb_file_error(error))
                 : CHB_OK;
}
