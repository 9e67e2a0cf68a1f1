#include "debugging.h"

#include <signal.h>
#include <stdio.h>

static bool refuse(chb_program_desc *program, const char *problem) {
    return chb_diagnose_error(program->diagnostics, (chb_location){0}, "%s", problem);
}

bool cli_prepare_debugging(const cli_arguments *arguments, chb_program_desc *program) {
    if (!cli_value(arguments, "debug"))
        return !cli_value(arguments, "wait") || refuse(program, "--wait needs --debug PORT");
    uint64_t port = 0;
    if (!cli_read_count(arguments, "debug", &port)) {
        program->diagnostics->error_count++;
        return false;
    }
    if (port > UINT16_MAX) return refuse(program, "the port of --debug is at most 65535");
    if (program->mode == CHB_MODE_NATIVE) return refuse(program, "--debug needs --mode vm; in native mode, use gdb");
    program->mode = CHB_MODE_VM;
    program->marks_statements = true;
    /* What a script has printed must show while it is stopped. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    return true;
}

static void terminate(void *unused) {
    (void)unused;
    raise(SIGTERM);
}

bool cli_start_debugger(cli_host *host, const cli_arguments *arguments, bool (*may_hold)(void *user), void *user) {
    uint64_t port = 0;
    if (!cli_value(arguments, "debug") || !cli_read_count(arguments, "debug", &port)) return true;
    const chb_debugger_desc desc = {.port = (uint16_t)port,
                                    .wait = cli_value(arguments, "wait"),
                                    .user = user,
                                    .may_hold = may_hold,
                                    .terminate = terminate};
    if (chb_debugger_start(host->engine, &desc) != CHB_OK) {
        host->diagnostics.error_count++;
        return false;
    }
    if (cli_value(arguments, "editor")) return true; /* which connects by itself */
    fprintf(stderr, "cherub: %s a debugger on 127.0.0.1:%u\n", desc.wait ? "waiting for" : "listening for",
            chb_debugger_port(host->engine));
    return true;
}
