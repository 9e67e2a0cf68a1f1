/* Runs the provider's steps and the real compiler, as far as a bound program. */
#ifndef CHERUB_TESTS_ANGELSCRIPT_COMPILE_H
#define CHERUB_TESTS_ANGELSCRIPT_COMPILE_H

#include "build/process.h"
#include "lang/angelscript/angelscript.h"
#include "lang/angelscript/program.h"

static inline chb_process run_compiler(chb_arena *arena, const as_job *job, int seconds) {
    chb_process process = {.input = job->request, .time_limit_ms = 120 * 1000};
    APPEND(arena, process.arguments, CHERUB_COMPILE);
    APPEND(arena, process.arguments, chb_arena_format(arena, "%d", seconds));
    chb_processes_run(arena, &process, 1, NULL, NULL);
    return process;
}

static inline as_program *compile_program(chb_arena *arena, const as_options *options, int seconds,
                                          chb_diagnostics *diagnostics) {
    const as_job *job = as_prepare(arena, options, diagnostics);
    if (!job) return NULL;
    chb_process process = run_compiler(arena, job, seconds);
    if (chb_process_succeeded(&process)) return as_read_reply(job, process.output, arena, diagnostics);
    as_report_failure(job, process.output, process.failure ? process.failure : "failed", diagnostics);
    return NULL;
}

#endif
