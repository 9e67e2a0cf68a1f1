/* A project as a standalone C project. Every function reports its failures. */
#ifndef CHERUB_EXPORT_EXPORT_H
#define CHERUB_EXPORT_EXPORT_H

#include "export/output.h"
#include "runtime/features.h"

#include <cherub/scene.h>

typedef struct export_target {
    const char *name;
    /* Folders of platforms/, with spaces between. A Makefile and a README.md go to the top, and the rest to platform/.
     */
    const char *folders;
    const char *libraries;    /* that a project may bind, with spaces between; null for any */
    const char *parser_flags; /* with which its headers are read, if not as for the host */
    bool lacks_float, shows_images, has_player;
} export_target;

/* Null after the last. */
const export_target *export_target_at(uint32_t index);
const export_target *export_find_target(const char *name, chb_diagnostics *diagnostics);

typedef struct export_scene {
    const char *path; /* from the project's folder */
    const chb_scene_data *data;
} export_scene;

typedef struct export_image {
    const char *name; /* as scripts write it */
    uint16_t width, height;
    chb_bytes pixels;
} export_image;

/* The project is the current folder, so that nothing that is written depends on where it lies. */
typedef struct export_game {
    const export_target *target;
    chb_program *program; /* translated, and not yet finished */
    const chb_registry *registry;
    LIST(export_scene) scenes, templates; /* the first scene is the one to start with */
    LIST(export_image) images;

    /* Set by export_find_needs. */
    LIST(const chb_type *) named_classes; /* those that it may look up by name */
    uint32_t features;                    /* those of runtime/features.h that it uses */
} export_game;

/* `output->out` is a folder that is empty or does not exist. The export appears there whole, or not at all. */
bool export_game_write(export_output *output, export_game *game);

/* Its steps. */
bool export_check_lua(const export_target *target, chb_program *program, chb_diagnostics *diagnostics);
bool export_check_libraries(const export_target *target, const chb_config *config, chb_arena *arena,
                            chb_diagnostics *diagnostics);
bool export_check_floats(export_output *output, const export_game *game);
void export_find_needs(chb_arena *arena, export_game *game);
chb_bytes export_spell_needs(chb_arena *arena, const export_game *game);
/* An emit_options.add_data, whose user is the game. */
void export_add_data(void *game, const struct emit_printer *printer);
chb_bytes export_spell_display(chb_arena *arena, const export_game *game);

#endif
