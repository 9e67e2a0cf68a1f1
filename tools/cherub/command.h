/* The commands of the `cherub` tool, and their arguments. Each command has a file of its own. */
#ifndef CHERUB_TOOL_COMMAND_H
#define CHERUB_TOOL_COMMAND_H

#include "build/config.h"
#include "build/files.h"

enum { CLI_SUCCESS = 0, CLI_SCRIPT_FAILED = 1, CLI_BAD_INPUT = 2 };
enum { CLI_MAX_OPTIONS = 24, CLI_MAX_OTHERS = 4 };

typedef struct cli_option {
    const char *name;  /* without its dashes */
    const char *value; /* what help calls its value; none for a switch */
    const char *help;
    bool is_required;
} cli_option;

#define CLI_MODE_OPTION \
    { .name = "mode", .value = "vm|native", .help = "interpret the scripts, or translate them to C and compile that" }

#define CLI_SCENE_OPTION \
    { .name = "scene", .value = "FILE", .help = "start with this scene, named from here or from the project" }

#define CLI_SEED_OPTION \
    { .name = "seed", .value = "N", .help = "start the random numbers from N" }

typedef struct cli_arguments cli_arguments;

typedef struct cli_command {
    const char *name;    /* one word or two */
    const char *operand; /* what help calls the first argument that is no option */
    struct {
        const char *usage;
        uint32_t least, most;
    } others; /* the arguments after it */
    const char *summary, *details;
    cli_option options[CLI_MAX_OPTIONS];
    int (*run)(const cli_arguments *arguments); /* gives the exit status */
} cli_command;

struct cli_arguments {
    const cli_command *command;
    char **words;
    const char *operand;
    const char *others[CLI_MAX_OTHERS];
    uint32_t other_count;
    const char *values[CLI_MAX_OPTIONS];
    bool wants_help;
    size_t stack_size; /* that the command has for scripts */
};

extern const cli_command cli_exec, cli_run, cli_check, cli_verify, cli_classes, cli_translate, cli_export, cli_edit,
    cli_new_project, cli_bind, cli_reflect, cli_scripts, cli_defs, cli_test;
extern const cli_command cli_new_class, cli_scene_save, cli_scene_set, cli_scene_reset, cli_scene_attach,
    cli_scene_detach, cli_scene_discard, cli_scene_migrate, cli_scene_merge;

/* `words` are what follows the command's name, and end with null. Reports what is wrong with them. */
bool cli_parse(const cli_command *command, char **words, cli_arguments *arguments);
void cli_print_help(const cli_command *command);

/* Null if the option was not given. A switch that was given has its own name for a value. */
const char *cli_value(const cli_arguments *arguments, const char *name);
/* Every value of an option that may be repeated. */
chb_names cli_values(chb_arena *arena, const cli_arguments *arguments, const char *name);
/* These report a wrong value, and leave the result alone if the option was not given. */
bool cli_read_mode(const cli_arguments *arguments, chb_mode *mode);
bool cli_read_way(const cli_arguments *arguments, const char *name, chb_mode *mode); /* any option like --mode */
bool cli_read_count(const cli_arguments *arguments, const char *name, uint64_t *count);
/* The same for one of the values of an option that is repeated. */
bool cli_parse_count(const cli_arguments *arguments, const char *name, const char *value, uint64_t *count);

#endif
