/* What `cherub test` learns, and the files that it makes of that. */
#ifndef CHERUB_TOOL_TEST_RESULTS_H
#define CHERUB_TOOL_TEST_RESULTS_H

#include "vm/inspect.h"

#include "support/text.h"

typedef struct cli_test_case {
    const chb_function *function;
    const char *scene; /* its path; default: an empty world */
    uint64_t frame_limit;
    chb_text output, failure; /* it passed if `failure` is empty */
    uint64_t microseconds;
} cli_test_case;

typedef LIST(cli_test_case) cli_test_cases;

void cli_format_junit(cli_test_cases tests, const char *suite, chb_text *text);

/* Counts how often each line is reached, in any engine that has it for an observer. */
typedef struct cli_coverage {
    vm_observer observer;
    LIST(struct cli_line_count *) counts;
} cli_coverage;

/* The module must be interpreted, with its statements marked. */
void cli_coverage_start(cli_coverage *coverage, chb_arena *arena, const chb_module *module);
/* Writes LCOV. Gives the numbers of lines that were reached, and that have code. */
void cli_coverage_format(cli_coverage *coverage, chb_text *text, uint32_t *reached, uint32_t *total);

#endif
