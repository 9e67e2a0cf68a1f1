/* `cherub run --profile`: samples of the interpreter's stack, by processor time and by allocation. */
#ifndef CHERUB_TOOL_PROFILER_H
#define CHERUB_TOOL_PROFILER_H

#include "host.h"

typedef enum cli_measure { CLI_NANOSECONDS, CLI_ALLOCATIONS, CLI_BYTES, CLI_MEASURE_COUNT } cli_measure;

typedef struct cli_cost {
    uint64_t of[CLI_MEASURE_COUNT];
} cli_cost;

/* A function; or in the report, a class. */
typedef struct cli_hot_spot {
    const char *name, *file;
    uint32_t line, index;
    cli_cost own;
    uint64_t total_nanoseconds; /* with what it calls */
    uint32_t last_sample;       /* that it was counted in, plus one: a recursive function counts once */
} cli_hot_spot;

typedef struct cli_call_path {
    const struct cli_call_path *caller;
    cli_hot_spot *function;
} cli_call_path;

typedef struct cli_sample {
    const cli_call_path *path;
    cli_cost cost;
} cli_sample;

typedef struct cli_profile {
    chb_arena arena;
    LIST(cli_hot_spot *) functions;
    LIST(cli_sample) samples; /* in the order of time */
} cli_profile;

typedef struct cli_profiler cli_profiler;

/* The host is open, with a program that `is_profiled`. One runs at a time, on the thread that started it. */
cli_profiler *cli_profiler_start(cli_host *host);
/* Frees the profiler. The caller frees the profile's arena. */
cli_profile cli_profiler_stop(cli_profiler *profiler);

/* The tables of the hottest functions and classes. */
void cli_profile_summarise(cli_profile *profile, const chb_registry *registry, chb_text *text);
/* In speedscope's format. */
void cli_profile_format(const cli_profile *profile, chb_text *text);

#endif
