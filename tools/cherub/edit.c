#include "editor/editor.h"
#include "host.h"

#include <stdio.h>

#ifdef CHERUB_EDITOR
static void print_url(const char *url) {
    puts(url);
    fflush(stdout);
    fputs("cherub: open that in a browser. Ctrl+C ends the editor, and keeps unsaved edits for the next time.\n",
          stderr);
}
#endif

static int edit(const cli_arguments *arguments) {
    cli_host host = {0};
    uint64_t port = 0;
    if (!cli_read_count(arguments, "port", &port)) return CLI_BAD_INPUT;
#ifdef CHERUB_EDITOR
    if (port > UINT16_MAX)
        chb_diagnose_error(&host.diagnostics, (chb_location){0}, "--port is at most 65535");
    else
        chb_editor_run(&(chb_editor_desc){cli_describe_project(&host, arguments->operand, CHB_MODE_VM), (uint16_t)port,
                                          print_url});
#else
    chb_diagnose_error(&host.diagnostics, (chb_location){0}, "Cherub was built without CHERUB_EDITOR");
#endif
    return cli_host_close(&host);
}

const cli_command cli_edit = {
    .name = "edit",
    .operand = "PROJECT",
    .summary = "Serve the editor to a browser on this machine, and print its URL",
    .details = "The URL holds a secret token. Whoever has it can change and run the project.",
    .options = {{.name = "port", .value = "N", .help = "listen on this port of 127.0.0.1; default: any that is free"}},
    .run = edit,
};
