/* --debug and --wait. */
#ifndef CHERUB_TOOL_DEBUGGING_H
#define CHERUB_TOOL_DEBUGGING_H

#include "host.h"

#include <cherub/debugger.h>

/* clang-format off */
#define CLI_DEBUG_OPTIONS \
    {"debug", "PORT", "serve a debugger on this port of 127.0.0.1; 0 takes any that is free", false}, \
    {"wait", NULL, "with --debug, run no script until a debugger has set its breakpoints", false}
/* clang-format on */

/* Checks the options, and has the program compiled for them. */
bool cli_prepare_debugging(const cli_arguments *arguments, chb_program_desc *program);
/* Does nothing without --debug. `may_hold` is as in chb_debugger_desc. */
bool cli_start_debugger(cli_host *host, const cli_arguments *arguments, bool (*may_hold)(void *user), void *user);

#endif
