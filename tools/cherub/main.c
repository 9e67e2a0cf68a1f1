#include "command.h"
#include "twin.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static const cli_command *const commands[] = {
    &cli_exec,          &cli_run,         &cli_check,       &cli_test,         &cli_defs,         &cli_verify,
    &cli_classes,       &cli_translate,   &cli_export,      &cli_edit,         &cli_new_project,  &cli_new_class,
    &cli_scene_save,    &cli_scene_set,   &cli_scene_reset, &cli_scene_attach, &cli_scene_detach, &cli_scene_discard,
    &cli_scene_migrate, &cli_scene_merge, &cli_reflect,     &cli_bind,         &cli_scripts};

/* Only the part of a stack that is used takes memory. The reserve is for the tool, and for C that scripts call. */
enum { LARGEST_STACK = 256 << 20, SMALLEST_STACK = 4 << 20, STACK_RESERVE = 1 << 20 };

static void print_overview(FILE *stream) {
    fputs("usage: cherub COMMAND [ARGUMENTS]\n\nGameplay scripting for engines written in C.\n\ncommands:\n", stream);
    for (size_t i = 0; i < CHB_COUNT(commands); i++)
        fprintf(stream, "  %-15s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`cherub COMMAND --help` describes a command, and `cherub --version` gives the version.\n"
          "The exit status is 0 for success, 1 if a script failed, and 2 for a compile, data or usage error.\n",
          stream);
}

static bool starts_name(const cli_command *command, const char *word) {
    const size_t length = strcspn(command->name, " ");
    return strlen(word) == length && !memcmp(word, command->name, length);
}

/* The words after the command's name, or null if `words` do not start with it. */
static char **match(const cli_command *command, char **words) {
    if (!starts_name(command, words[0])) return NULL;
    const char *second = strchr(command->name, ' ');
    return !second ? words + 1 : words[1] && !strcmp(words[1], second + 1) ? words + 2 : NULL;
}

typedef struct job {
    cli_arguments arguments;
    int status;
} job;

static void run_job(void *data) {
    job *self = data;
    self->status = self->arguments.command->run(&self->arguments);
}

static int run_on_large_stack(const cli_arguments *arguments) {
#ifdef __GLIBC__
    /* A second thread's heap would grow a page at a time, with a system call for each. */
    mallopt(M_ARENA_MAX, 1);
    /* Fast bins make freeing a large scene take as long as reading it. A game's small blocks come from its pools. */
    mallopt(M_MXFAST, 0);
#endif
    job self = {.arguments = *arguments};
    int error = 0;
    for (size_t size = LARGEST_STACK; size >= SMALLEST_STACK; size /= 4) {
        const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = size};
        self.arguments.stack_size = size - STACK_RESERVE;
        uv_thread_t thread;
        if ((error = uv_thread_create_ex(&thread, &options, run_job, &self))) continue;
        uv_thread_join(&thread);
        return self.status;
    }
    fprintf(stderr, "cherub: error: cannot start a thread: %s\n", uv_strerror(error));
    return CLI_BAD_INPUT;
}

static int run_command(const cli_command *command, char **words, char **all_words) {
    cli_arguments arguments;
    if (!cli_parse(command, words, &arguments)) return CLI_BAD_INPUT;
    if (!arguments.wants_help)
        return cli_match_numbers(arguments.operand, all_words) ? run_on_large_stack(&arguments) : CLI_BAD_INPUT;
    cli_print_help(command);
    return CLI_SUCCESS;
}

static bool asks_for_help(const char *word) {
    return word && (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"));
}

/* Of the commands that start with `word`, or of the whole tool if there are none. */
static int print_help(const char *word) {
    size_t printed = 0;
    for (size_t i = 0; word && i < CHB_COUNT(commands); i++) {
        if (!starts_name(commands[i], word)) continue;
        if (printed++) putchar('\n');
        cli_print_help(commands[i]);
    }
    if (!printed) print_overview(stdout);
    return CLI_SUCCESS;
}

static int dispatch(char **words) {
    if (!words[0]) {
        print_overview(stderr);
        return CLI_BAD_INPUT;
    }
    if (asks_for_help(words[0])) return print_help(words[1]);
    if (!strcmp(words[0], "--version")) {
        puts("cherub " CHB_VERSION);
        return CLI_SUCCESS;
    }
    bool needs_second_word = false;
    for (size_t i = 0; i < CHB_COUNT(commands); i++) {
        char **rest = match(commands[i], words);
        if (rest) return run_command(commands[i], rest, words);
        needs_second_word |= starts_name(commands[i], words[0]);
    }
    if (needs_second_word && asks_for_help(words[1])) return print_help(words[0]);
    const char *second = needs_second_word && words[1] ? words[1] : "";
    fprintf(stderr, "cherub: error: unknown command '%s%s%s'\n", words[0], *second ? " " : "", second);
    print_overview(stderr);
    return CLI_BAD_INPUT;
}

int main(int count, char **words) {
    /* A write past the limit on a file's size is then reported, as on a full disk, and leaves no draft behind. */
    signal(SIGXFSZ, SIG_IGN);
    const int status = dispatch(count ? words + 1 : words);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("cherub: error: cannot write the output\n", stderr);
    return CLI_BAD_INPUT;
}
