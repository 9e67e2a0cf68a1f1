/* Hot reload for `cherub run`: --watch and --reload-at. */
#ifndef CHERUB_TOOL_RELOADER_H
#define CHERUB_TOOL_RELOADER_H

#include "build/builder.h"
#include "host.h"
#include "overrides.h"

#include <signal.h>

typedef struct cli_reloader {
    cli_host *host;
    chb_program_desc desc;
    chb_builder *builder;  /* with --watch */
    LIST(uint64_t) frames; /* those of --reload-at */
    chb_build *first;      /* until the engine has it */

    chb_reload_listener listener;
    cli_overrides overrides;
    /* What takes the place of the host's own, if the reload that is under way succeeds. */
    chb_program *next_program;
    chb_registry *next_registry;
    chb_templates *next_templates;
} cli_reloader;

/* Of --watch. */
typedef enum cli_reload_outcome { CLI_NO_RELOAD, CLI_RELOADED, CLI_RELOAD_FAILED } cli_reload_outcome;

/* With neither option, the functions below do as a plain run does. */
bool cli_reloader_open(cli_reloader *reloader, cli_host *host, const chb_program_desc *desc,
                       const cli_arguments *arguments);
/* It comes after the host's game has ended. */
void cli_reloader_close(cli_reloader *reloader);

/* For cli_host_open. With --watch it waits for the next build, or gives up once `*stop` is set. */
chb_program *cli_reloader_first_program(cli_reloader *reloader, const volatile sig_atomic_t *stop);
/* In place of cli_host_attach. */
bool cli_reloader_attach(cli_reloader *reloader);

/* Swaps in any new code. It comes before the frame of that number. */
cli_reload_outcome cli_reloader_attend(cli_reloader *reloader, uint64_t frame);

#endif
