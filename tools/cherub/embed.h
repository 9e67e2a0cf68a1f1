/* What the commands for hosts that embed Cherub have in common. */
#ifndef CHERUB_TOOL_EMBED_H
#define CHERUB_TOOL_EMBED_H

#include "host.h"
#include "state/dump.h"

#define CLI_REGISTRY_OPTION \
    { .name = "registry", .value = "FILE", .help = "a host's registry dump; may be repeated" }
#define CLI_FIXED_SECONDS_OPTION \
    { .name = "fixed-seconds", .help = "the host's waits, timers and tweens take `fixed`" }
#define CLI_DEFINE_OPTION \
    { .name = "define", .value = "WORD", .help = "a word that the scripts' #if accepts; may be repeated" }
#define CLI_LUA_OPTION \
    { .name = "lua", .value = "vm|native", .help = "the host runs Lua on liblua, or typed; default: as --mode" }

/* Reads --lua, which follows --mode. */
bool cli_read_typed_lua(const cli_arguments *arguments, bool *typed_lua);
/* Adds each --registry to the dump. */
bool cli_read_registries(cli_host *host, const cli_arguments *arguments, chb_dump *dump);
/* The scripts in the operand, a folder or a file, with the standard library and the dump's modules. */
chb_program_desc cli_describe_embedded(cli_host *host, const cli_arguments *arguments, const chb_dump *dump,
                                       const char *module_name, bool typed_lua);
/* Reports a name that is not an identifier of C. */
bool cli_check_identifier(cli_host *host, const char *name);

#endif
