/* The tool as a host: a program, and an engine that prints to the standard streams. */
#ifndef CHERUB_TOOL_HOST_H
#define CHERUB_TOOL_HOST_H

#include "build/program.h"
#include "command.h"
#include "templates.h"

#include <cherub/context.h>
#include <cherub/engine.h>

typedef struct cli_host {
    chb_arena arena;
    chb_diagnostics diagnostics;
    chb_program *program;
    chb_engine *engine;
    chb_context *context;
    chb_registry *registry;
    chb_templates *templates;
    bool borrows_program; /* which is then the reloader's or the engine's */
    bool script_failed;   /* an exception was reported */
} cli_host;

/* One script, with the standard library alone. */
chb_program_desc cli_describe_script(cli_host *host, const char *file, chb_mode mode);
/* A project, with the world too. */
chb_program_desc cli_describe_project(cli_host *host, const char *folder, chb_mode mode);

/* Takes the program, which is null if loading it failed, and makes the context and the registry. It runs no script. */
bool cli_host_open(cli_host *host, chb_program *program, const cli_arguments *arguments, bool is_timed);
/* The path that --scene gives, or else the project's own choice. */
const char *cli_first_scene(cli_host *host, const cli_arguments *arguments, const chb_config *config);
/* Runs the initialisers of the globals, and reports an exception. */
bool cli_host_attach(cli_host *host);
/* Undoes cli_host_open and all that came after it, so that it can be called again. */
void cli_host_reset(cli_host *host);
/* Frees everything, however far opening got, which runs destructors. Gives the exit status. */
int cli_host_close(cli_host *host);

/* As cli_host_attach, for another engine. */
bool cli_load_program(chb_engine *engine, const chb_program *program);

/* These report what is wrong. */

/* For an option that looks into the running interpreter. */
bool cli_require_interpreter(cli_host *host, chb_program_desc *program, const char *option);
/* It leaves `seed` alone without --seed. */
bool cli_read_seed(cli_host *host, const cli_arguments *arguments, uint64_t *seed);
/* Before the game, so that a slip does not cost a whole run. Takes null. */
bool cli_check_output_path(cli_host *host, const char *path);
void cli_write_output(cli_host *host, const char *path, chb_text text);

#endif
