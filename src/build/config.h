/* A project's cherub.json. */
#ifndef CHERUB_BUILD_CONFIG_H
#define CHERUB_BUILD_CONFIG_H

#include "build/bind_config.h"
#include "player/player.h"

typedef enum chb_mode {
    CHB_MODE_DEFAULT, /* what the project asks for */
    CHB_MODE_VM,
    CHB_MODE_NATIVE
} chb_mode;

typedef struct chb_config {
    const char *scene; /* named from the project's folder */
    chb_mode mode;     /* never CHB_MODE_DEFAULT */
    chb_mode lua;      /* CHB_MODE_DEFAULT follows `mode` */
    bool has_fixed_numbers;
    uint32_t timeout_ms; /* zero for no limit */
    struct {
        const char *title;
        uint16_t width, height;
    } window;
    LIST(chb_key_binding) keys;
    chb_bind_entries bind;
} chb_config;

static inline chb_mode chb_config_lua_mode(const chb_config *config) {
    return config->lua ? config->lua : config->mode;
}

/* Gives the defaults if `project_folder` is null or has no cherub.json. Reports every problem in the file. */
bool chb_config_load(chb_arena *arena, const char *project_folder, chb_config *config, chb_diagnostics *diagnostics);
/* The same for a file that must exist. */
bool chb_config_read(chb_arena *arena, const char *path, chb_config *config, chb_diagnostics *diagnostics);

#endif
