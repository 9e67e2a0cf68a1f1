#include "build/workspace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

bool chb_workspace_open(chb_workspace *workspace, const char *project_folder) {
    char executable[4096];
    size_t size = sizeof executable;
    chb_hash version = {0};
    uv_utsname_t system;
    if (uv_exepath(executable, &size) || !chb_hash_add_program(&version, executable) || uv_os_uname(&system))
        return chb_diagnose_error(workspace->diagnostics, (chb_location){0}, "cannot find its own executable");
    chb_hash_add_text(&version, CHB_VERSION);
    chb_hash_add_text(&version, system.sysname);
    chb_hash_add_text(&version, system.machine);
    if (!workspace->tools_folder) workspace->tools_folder = chb_path_folder(workspace->arena, executable);
    return chb_cache_open(&workspace->cache, workspace->arena, project_folder, version, workspace->diagnostics);
}

static const char *find_program(chb_arena *arena, const char *name) {
    if (strchr(name, '/')) return chb_file_exists(name) && chb_path_allows(name, X_OK) ? name : NULL;
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        const int length = (int)strcspn(folders, ":");
        const char *path =
            length ? find_program(arena, chb_arena_format(arena, "%.*s/%s", length, folders, name)) : NULL;
        if (path) return path;
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

const char *chb_find_installed_tools(chb_arena *arena) {
    char executable[4096] = ".";
    uv_exepath(executable, &(size_t){sizeof executable});
    const char *own = chb_path_folder(arena, executable);
    if (chb_file_exists(chb_path_join(arena, own, "cherub-compile"))) return own;
    const char *tool = find_program(arena, "cherub"), *real = tool ? chb_path_real(arena, tool) : NULL;
    return real ? chb_path_folder(arena, real) : own;
}

/* The cache remembers what a tool was, so that its results outlive it. */
static void identify(chb_workspace *workspace, chb_tool *tool) {
    chb_hash key = {0};
    chb_hash_add_text(&key, tool->name);
    chb_bytes last;
    const bool is_known = chb_cache_read(&workspace->cache, key, "tool", &last) && last.size == sizeof tool->identity;
    if (!tool->command.count) {
        if (is_known) memcpy(&tool->identity, last.data, last.size);
        return;
    }
    chb_hash_add_names(&tool->identity, tool->command);
    chb_hash_add_program(&tool->identity, tool->command.items[0]);
    if (!is_known || memcmp(&tool->identity, last.data, last.size))
        chb_cache_write(&workspace->cache, key, "tool", (chb_bytes){(char *)&tool->identity, sizeof tool->identity});
}

chb_tool chb_find_helper(chb_workspace *workspace, const char *name) {
    chb_arena *arena = workspace->arena;
    chb_tool helper = {.name = name};
    helper.remedy = chb_arena_format(arena, "it belongs in %s", workspace->tools_folder);
    const char *path = find_program(arena, chb_arena_format(arena, "%s/%s", workspace->tools_folder, name));
    if (path) APPEND(arena, helper.command, path);
    identify(workspace, &helper);
    return helper;
}

chb_tool chb_find_c_compiler(chb_workspace *workspace) {
    static const char *const usual_names[] = {"cc", "gcc", "clang"};
    chb_arena *arena = workspace->arena;
    chb_tool compiler = {.name = "a C compiler", .remedy = "install cc, gcc or clang, or name one in CC"};
    const char *chosen = getenv("CC"), *path = NULL;
    if (chosen && find_program(arena, chosen))
        APPEND(arena, compiler.command, chosen);
    else
        chb_names_add_words(arena, &compiler.command, chosen);
    if (compiler.command.count) {
        compiler.name = chb_arena_format(arena, "the C compiler '%s'", chosen);
        compiler.remedy = "the environment variable CC names it";
        path = find_program(arena, compiler.command.items[0]);
    } else {
        for (size_t i = 0; !path && i < CHB_COUNT(usual_names); i++) path = find_program(arena, usual_names[i]);
        APPEND(arena, compiler.command, path);
    }
    compiler.command.items[0] = path;
    if (!path) compiler.command.count = 0;
    identify(workspace, &compiler);
    return compiler;
}

const char *chb_find_headers(chb_workspace *workspace) {
    chb_arena *arena = workspace->arena;
    const char *expected = chb_path_join(arena, workspace->tools_folder, "../include");
    const char *folder = chb_path_real(arena, expected);
    if (folder && chb_file_exists(chb_path_join(arena, folder, "cherub/runtime.h"))) return folder;
    chb_diagnose_error(workspace->diagnostics, (chb_location){0},
                       "Cherub's headers are needed to compile C, and were not found; they belong in %s", expected);
    return NULL;
}

bool chb_require_tool(chb_workspace *workspace, const chb_tool *tool, const char *purpose) {
    return tool->command.count ||
           chb_diagnose_error(workspace->diagnostics, (chb_location){0}, "%s is needed to %s, and was not found; %s",
                              tool->name, purpose, tool->remedy);
}

chb_process chb_tool_process(chb_workspace *workspace, const chb_tool *tool, uint32_t time_limit_ms) {
    chb_process process = {.time_limit_ms = time_limit_ms};
    chb_names_add_all(workspace->arena, &process.arguments, tool->command);
    return process;
}
