/* Prints a checksum, and the CPU milliseconds of a reload's pause, a save and a load: transfer TOOLS COUNT */
#include "build/program.h"
#include "script.h"

#include <cherub/engine.h>
#include <cherub/standard.h>
#include <cherub/state.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct save {
    void *bytes;
    size_t size;
} save;

static bool write_save(void *user, const char *name, const void *bytes, size_t size) {
    (void)name;
    save *kept = user;
    *kept = (save){malloc(size), size};
    return kept->bytes && memcpy(kept->bytes, bytes, size);
}

static size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    (void)name;
    const save *kept = user;
    memcpy(bytes, kept->bytes, capacity < kept->size ? capacity : kept->size);
    return kept->size;
}

static const chb_module *compile(const char *text, const char *tools, chb_diagnostics *diagnostics) {
    static const chb_module *const built_in[] = {&chb_standard_module};
    const chb_source_desc source = {.buffers = &(chb_source_buffer){"units.as", text, 0}, .buffer_count = 1};
    const chb_program *program = chb_program_load(&(chb_program_desc){.source = &source,
                                                                      .mode = CHB_MODE_VM,
                                                                      .built_in = built_in,
                                                                      .built_in_count = 1,
                                                                      .diagnostics = diagnostics,
                                                                      .tools_folder = tools});
    if (!program) exit(1);
    return program->modules[program->module_count - 1];
}

static int call(chb_context *cx, const chb_module *module, const char *name, int argument) {
    chb_slot result = {.i32 = 0};
    for (uint32_t i = 0; i < module->function_count; i++)
        if (!strcmp(module->functions[i]->name, name))
            chb_call(cx, module->functions[i], &(chb_slot){.i32 = argument}, &result);
    return result.i32;
}

static double lap(clock_t *start) {
    const clock_t before = *start;
    *start = clock();
    return (double)(*start - before) * 1000 / CLOCKS_PER_SEC;
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    chb_diagnostics diagnostics = {0};
    const chb_module *old = compile(OLD_SCRIPT, arguments[1], &diagnostics);
    const chb_module *next = compile(NEW_SCRIPT, arguments[1], &diagnostics);
    chb_context *cx = chb_engine_context(chb_engine_create(&(chb_engine_desc){0}));
    chb_module_attach(cx, old);
    call(cx, old, "Fill", (int)strtol(arguments[2], NULL, 10));

    const chb_storage storage = {&(save){0}, write_save, read_save, NULL};
    clock_t start = clock();
    chb_state_transfer(cx, &(chb_transfer_desc){.removed = &old, .added = &next, .removed_count = 1, .added_count = 1});
    const double pause = lap(&start);
    chb_state_save(cx, &storage, "units");
    const double saving = lap(&start);
    chb_state_load(cx, &storage, "units");
    const double loading = lap(&start);
    printf("%d %f %f %f\n", call(cx, next, "Check", 0), pause, saving, loading);
    return cx->failed;
}
