/* The tool is linked twice, as `cherub` with the floating-point world and as `cherub-fixed` with the other. */
#ifndef CHERUB_TOOL_TWIN_H
#define CHERUB_TOOL_TWIN_H

#include <stdbool.h>

/* If `operand` is a project, or a scene of one, that has the other numbers, the twin takes over this process and runs
 * the command `words`. False, after reporting it, if the twin could not be started. */
bool cli_match_numbers(const char *operand, char **words);

#endif
