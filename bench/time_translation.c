/* Usage: time_translation CHERUB_COMPILE FILE.as FOLDER
 * Translates a script into C files in FOLDER, and prints the CPU seconds of each stage as JSON. */
#include <cherub/standard.h>
#include <stdio.h>
#include <sys/resource.h>

#include "build/process.h"
#include "emit/emit.h"
#include "lang/angelscript/angelscript.h"

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

static double cpu_seconds(int whose) {
    struct rusage usage;
    getrusage(whose, &usage);
    return seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
}

/* The time that this process and its children have used since the last call. */
static double lap(double *used) {
    double before = *used;
    *used = cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN);
    return *used - before;
}

static bool write_files(chb_arena *arena, emit_files files, const char *folder, chb_diagnostics *diagnostics) {
    FOR_EACH (index, files) {
        const char *path = chb_path_join(arena, folder, files.items[index].name);
        int error = chb_file_write(path, files.items[index].text);
        if (error) return chb_diagnose_error(diagnostics, (chb_location){.file = path}, "%s", chb_file_error(error));
    }
    return true;
}

static bool time_stages(chb_arena *arena, const char *helper, const char *script, const char *folder) {
    chb_diagnostics diagnostics = {0};
    const chb_module *standard = &chb_standard_module;
    const as_options options = {.files = &script, .file_count = 1, .imports = &standard, .import_count = 1};
    double used = 0;
    lap(&used);

    const as_job *job = as_prepare(arena, &options, &diagnostics);
    if (!job) return false;
    double reading = lap(&used);

    chb_process compiler = {.input = job->request};
    APPEND(arena, compiler.arguments, helper);
    chb_processes_run(arena, &compiler, 1, NULL, NULL);
    if (!chb_process_succeeded(&compiler)) {
        as_report_failure(job, compiler.output, compiler.failure ? compiler.failure : "failed", &diagnostics);
        return false;
    }
    double compiling = lap(&used);

    ir_module *module = as_translate(job, compiler.output, &diagnostics);
    if (!module) return false;
    double lowering = lap(&used);
    ir_finish(module, &(ir_options){0});
    double optimising = lap(&used);
    emit_files files = emit_module(module, NULL);
    double emitting = lap(&used);

    printf("{\"read\": %f, \"compile and save\": %f, \"lower\": %f, \"optimise\": %f, \"emit\": %f}\n", reading,
           compiling, lowering, optimising, emitting);
    return write_files(arena, files, folder, &diagnostics);
}

int main(int count, char **arguments) {
    if (count != 4) {
        fputs("usage: time_translation CHERUB_COMPILE FILE.as FOLDER\n", stderr);
        return 2;
    }
    chb_arena arena = {0};
    bool succeeded = time_stages(&arena, arguments[1], arguments[2], arguments[3]);
    chb_arena_free(&arena);
    return succeeded ? 0 : 1;
}
