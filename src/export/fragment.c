/* cherub.mk, which a Makefile includes. */
#include "export/output.h"

#include <string.h>

const char *export_relative_path(chb_arena *arena, const char *from, const char *to) {
    from = chb_arena_format(arena, "%s/", from);
    to = chb_arena_format(arena, "%s/", to);
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/') common = i + 1;
    chb_text path = {.arena = arena};
    for (const char *at = from + common; *at; at++)
        if (*at == '/') chb_text_add(&path, "../");
    chb_text_add(&path, to + common);
    return path.data;
}

/* As one word of a shell command, in the value of a variable. */
static void add_make_word(chb_text *text, const char *word) {
    chb_text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'' || *word == '\\')
            chb_text_format(text, "'\"%s\"'", *word == '\'' ? "'" : "\\\\");
        else
            chb_text_format(text, "%s%c", *word == '$' ? "$" : *word == '#' ? "\\" : "", *word);
    }
    chb_text_add(text, "'");
}

static void add_make_list(chb_text *text, const char *variable, chb_names files) {
    chb_text_format(text, "%s :=", variable);
    FOR_EACH (i, files) chb_text_format(text, " \\\n    $(CHERUB_DIR)/%s", files.items[i]);
    chb_text_add(text, "\n");
}

/* From the output's folder to a real path within the project, or to its copy. It ends with a slash. */
static const char *reach(export_output *self, const char *path) {
    if (!self->copied_project) return export_relative_path(self->arena, chb_path_real(self->arena, self->out), path);
    return chb_arena_format(self->arena, EXPORT_PROJECT_COPY "/%s",
                            export_relative_path(self->arena, self->copied_project, path));
}

/* A path within the project is written from the output's folder, so that the two can move together. */
static void add_options(export_output *self, chb_text *text, const char *start, chb_names options,
                        const char *project) {
    const char *root = chb_path_real(self->arena, project);
    if (!options.count) return;
    chb_text_add(text, start);
    FOR_EACH (i, options) {
        const char *word = options.items[i];
        const bool is_within = *word == '/' && strncmp(export_relative_path(self->arena, root, word), "../", 3) &&
                               (self->copied_project || !(i && !strcmp(options.items[i - 1], "-Xlinker")));
        char *relative = is_within ? chb_arena_format(self->arena, "./%s", reach(self, word)) : NULL;
        if (relative) relative[strlen(relative) - 1] = 0;
        chb_text_add(text, relative ? " $(CHERUB_DIR)/" : " ");
        add_make_word(text, relative ? relative : word);
    }
    chb_text_add(text, "\n");
}

static bool add_project_rules(export_output *self, chb_text *text, const chb_project_c *project) {
    const char *real = chb_path_real(self->arena, project->folder);
    const char *folder = real ? reach(self, real) : ".";
    if (strchr(folder, '\n'))
        return chb_diagnose_error(self->diagnostics, (chb_location){.file = project->folder},
                                  "a Makefile cannot name a folder with a line break in its path");
    chb_text_add(text, "CHERUB_COMPILE_FLAGS += -iquote $(CHERUB_DIR)/");
    add_make_word(text, folder);
    chb_text_format(text, "\n$(CHERUB_PROJECT_SOURCES:.c=.o): CHERUB_COMPILE_FLAGS += -fno-strict-aliasing%s\n",
                    project->module ? " -include chb_project_prelude.h" : "");
    const chb_bindings *bindings = &project->bindings;
    add_options(self, text, "CHERUB_COMPILE_FLAGS +=", bindings->flags, bindings->folder);
    add_options(self, text, "CHERUB_LIBS +=", bindings->libraries.link_options, bindings->folder);
    return true;
}

static const char settings[] =
    "# Without -ffp-contract=off, the C would round differently from the interpreter.\n"
    "CHERUB_COMPILE_FLAGS := -I$(CHERUB_DIR)/cherub/include -iquote $(CHERUB_DIR)/translated "
    "-ffp-contract=off -fno-math-errno $(CHERUB_NUMBERS)\n"
    "CHERUB_LIBS := -lm\n\n"
    "# With -ffreestanding in CFLAGS before this file is included, it needs no C library and no floating point.\n"
    "ifneq ($(filter -ffreestanding,$(CFLAGS)),)\n"
    "CHERUB_RUNTIME_SOURCES := $(foreach file,$(CHERUB_RUNTIME_SOURCES),$(if $(findstring "
    "/hosted/,$(file)),,$(file)))\n"
    "CHERUB_COMPILE_FLAGS += -DCHB_NO_FLOAT -ffunction-sections -fdata-sections\n"
    "CHERUB_LIBS := -Wl,--gc-sections\n"
    "$(CHERUB_RUNTIME_SOURCES:.c=.o): CHERUB_COMPILE_FLAGS += -DCHB_NO_REFLECTION\n"
    "$(CHERUB_DIR)/cherub/src/runtime/builtins.o: CHERUB_COMPILE_FLAGS += -fno-lto -fno-builtin\n"
    "endif\n\n"
    "CHERUB_SOURCES := $(CHERUB_SCRIPT_SOURCES) $(CHERUB_PROJECT_SOURCES) $(CHERUB_RUNTIME_SOURCES) "
    "$(CHERUB_WORLD_SOURCES)\n"
    "CHERUB_OBJECTS := $(CHERUB_SOURCES:.c=.o)\n"
    "$(CHERUB_OBJECTS): CHERUB_COMPILE_FLAGS += -iquote $(CHERUB_DIR)/cherub/src\n"
    "$(CHERUB_WORLD_SOURCES:.c=.o): CHERUB_COMPILE_FLAGS += -include cherub/$(CHERUB_WORLD)_descriptors_prelude.h\n";

static const char lua_settings[] =
    "\n# The Lua classes run on liblua 5.4.\n"
    "LUA_PACKAGE ?= $(firstword $(foreach name,lua5.4 lua-5.4 lua54 lua,$(shell pkg-config --exists $(name) && echo "
    "$(name))))\n"
    "LUA_CFLAGS ?= $(shell pkg-config --cflags $(LUA_PACKAGE))\n"
    "LUA_LIBS ?= $(shell pkg-config --libs $(LUA_PACKAGE))\n"
    "$(filter $(CHERUB_DIR)/cherub/src/lua/%,$(CHERUB_OBJECTS)): CHERUB_COMPILE_FLAGS += $(LUA_CFLAGS)\n"
    "CHERUB_LIBS := $(LUA_LIBS) $(CHERUB_LIBS)\n";

bool export_write_fragment(export_output *self, const chb_project_c *project) {
    chb_text text = {.arena = self->arena};
    chb_text_add(&text,
                 "# Written by `cherub translate`. Include it, compile your own files with $(CHERUB_COMPILE_FLAGS),\n"
                 "# and link $(CHERUB_OBJECTS) and $(CHERUB_LIBS).\n"
                 "CHERUB_DIR := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))\n"
                 "CHERUB_OUTER_GOAL := $(.DEFAULT_GOAL)\n\n");
    add_make_list(&text, "CHERUB_SCRIPT_SOURCES", self->scripts);
    add_make_list(&text, "CHERUB_PROJECT_SOURCES", self->project);
    add_make_list(&text, "CHERUB_RUNTIME_SOURCES", self->runtime);
    add_make_list(&text, "CHERUB_WORLD_SOURCES", self->world);
    chb_text_format(&text, "\nCHERUB_NUMBERS :=%s\nCHERUB_WORLD := %s\n\n%s",
                    self->has_fixed_numbers ? " -DCHB_FIXED_NUMBERS" : "",
                    self->has_fixed_numbers ? "fixed_world" : "world", settings);
    if (self->has_lua_vm) chb_text_add(&text, lua_settings);
    if (self->project.count && !add_project_rules(self, &text, project)) return false;
    chb_text_add(&text, "\n$(CHERUB_OBJECTS): %.o: %.c\n"
                        "\t$(CC) $(CPPFLAGS) $(CFLAGS) $(CHERUB_COMPILE_FLAGS) -MMD -MP -c $< -o $@\n\n"
                        "-include $(CHERUB_OBJECTS:.o=.d)\n"
                        ".DEFAULT_GOAL := $(CHERUB_OUTER_GOAL)\n");
    return export_write(self, "cherub.mk", (chb_bytes){text.data, text.size}, NULL);
}
