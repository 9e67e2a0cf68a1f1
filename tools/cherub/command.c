#include "command.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH_OPTION(option, command)                                                                                   \
    for (const cli_option *option = (command)->options; option < (command)->options + CLI_MAX_OPTIONS && option->name; \
         option++)

static void print_usage(FILE *stream, const cli_command *command) {
    fprintf(stream, "usage: cherub %s %s", command->name, command->operand);
    if (command->others.usage) fprintf(stream, " %s", command->others.usage);
    EACH_OPTION(option, command) {
        fprintf(stream, " %s--%s%s%s%s", option->is_required ? "" : "[", option->name, option->value ? " " : "",
                option->value ? option->value : "", option->is_required ? "" : "]");
    }
    fputc('\n', stream);
}

void cli_print_help(const cli_command *command) {
    print_usage(stdout, command);
    printf("\n%s.\n", command->summary);
    if (command->details) printf("%s\n", command->details);
    printf("\noptions:\n");
    EACH_OPTION(option, command) {
        const int width = printf("  --%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", width < 21 ? 22 - width : 1, "", option->help);
    }
    printf("  %-20s%s\n", "--help", "show this text");
}

CHB_PRINTF(2, 3) static bool refuse(const cli_command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("cherub: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    print_usage(stderr, command);
    return false;
}

static const cli_option *find_option(const cli_command *command, const char *name, size_t length) {
    EACH_OPTION(option, command) {
        if (strlen(option->name) == length && !memcmp(option->name, name, length)) return option;
    }
    return NULL;
}

/* Takes `--name`, `--name=value` or `--name value`, and leaves `*word` at the last word that it used. */
static bool parse_option(cli_arguments *arguments, char ***word) {
    const cli_command *command = arguments->command;
    const char *written = **word;
    const size_t length = strcspn(written, "=");
    const cli_option *option = written[1] == '-' ? find_option(command, written + 2, length - 2) : NULL;
    if (!option) return refuse(command, "unknown option '%.*s'", (int)length, written);
    if (!option->value && written[length]) return refuse(command, "--%s takes no value", option->name);
    const char *value = !option->value ? option->name : written[length] ? written + length + 1 : *++*word;
    if (!value || !*value || !strncmp(value, "--", 2))
        return refuse(command, "--%s needs a value: %s", option->name, option->value);
    arguments->values[option - command->options] = value;
    return true;
}

bool cli_parse(const cli_command *command, char **words, cli_arguments *arguments) {
    *arguments = (cli_arguments){.command = command, .words = words};
    bool options_ended = false;
    for (char **word = words; *word; word++) {
        const bool is_number = arguments->operand && **word == '-' && strspn(*word + 1, "0123456789.I");
        if (options_ended || **word != '-' || is_number) {
            if (arguments->operand && arguments->other_count == command->others.most)
                return refuse(command, "unexpected argument '%s'", *word);
            *(arguments->operand ? &arguments->others[arguments->other_count++] : &arguments->operand) = *word;
        } else if (!strcmp(*word, "--")) {
            options_ended = true;
        } else if (!strcmp(*word, "--help") || !strcmp(*word, "-h")) {
            return arguments->wants_help = true;
        } else if (!parse_option(arguments, &word)) {
            return false;
        }
    }
    if (!arguments->operand || !*arguments->operand) return refuse(command, "%s is missing", command->operand);
    if (arguments->other_count < command->others.least)
        return refuse(command, "%s must follow %s", command->others.usage, command->operand);
    EACH_OPTION(option, command) {
        if (option->is_required && !cli_value(arguments, option->name))
            return refuse(command, "--%s is required", option->name);
    }
    return true;
}

const char *cli_value(const cli_arguments *arguments, const char *name) {
    const cli_option *option = find_option(arguments->command, name, strlen(name));
    return option ? arguments->values[option - arguments->command->options] : NULL;
}

chb_names cli_values(chb_arena *arena, const cli_arguments *arguments, const char *name) {
    chb_names values = {0};
    for (char **word = arguments->words; *word && strcmp(*word, "--"); word++) {
        cli_arguments one = {.command = arguments->command};
        if (**word == '-' && parse_option(&one, &word) && cli_value(&one, name))
            APPEND(arena, values, cli_value(&one, name));
    }
    return values;
}

bool cli_read_mode(const cli_arguments *arguments, chb_mode *mode) { return cli_read_way(arguments, "mode", mode); }

bool cli_read_way(const cli_arguments *arguments, const char *name, chb_mode *mode) {
    const char *value = cli_value(arguments, name);
    if (!value) return true;
    if (strcmp(value, "vm") && strcmp(value, "native"))
        return refuse(arguments->command, "--%s is vm or native, not '%s'", name, value);
    *mode = strcmp(value, "vm") ? CHB_MODE_NATIVE : CHB_MODE_VM;
    return true;
}

bool cli_read_count(const cli_arguments *arguments, const char *name, uint64_t *count) {
    const char *value = cli_value(arguments, name);
    return !value || cli_parse_count(arguments, name, value, count);
}

bool cli_parse_count(const cli_arguments *arguments, const char *name, const char *value, uint64_t *count) {
    errno = 0;
    *count = strtoull(value, NULL, 10);
    if (!errno && !value[strspn(value, "0123456789")]) return true;
    return refuse(arguments->command, "--%s takes a whole number, not '%s'", name, value);
}
