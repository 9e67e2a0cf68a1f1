/* A project, as tools that change it see it. */
#ifndef CHERUB_AUTHORING_PROJECT_H
#define CHERUB_AUTHORING_PROJECT_H

#include "build/program.h"

#include <cherub/registry.h>

/* The nearest folder at or above `path` that has cherub.json, scripts/ or scenes/. Null if none has. */
const char *chb_project_find(chb_arena *arena, const char *path);

/* The first scene and those under scenes/. A project need have none, unless its configuration names one. */
chb_names chb_project_scenes(chb_arena *arena, const char *project, const chb_config *config,
                             chb_diagnostics *diagnostics);

/* A project's classes, to be inspected and never run. Zero has none. */
typedef struct chb_classes {
    chb_registry *registry;
    bool is_whole; /* everything compiled */
    chb_program *program;
    chb_context *context;
    struct chb_class_loader *loader;
} chb_classes;

/* Reports the errors, and then gives no classes. */
bool chb_classes_load(chb_classes *classes, const chb_program_desc *desc);
/* Reports the errors as warnings, and gives the classes that compile without the files that have errors. */
void chb_classes_salvage(chb_classes *classes, const chb_program_desc *desc);
void chb_classes_free(chb_classes *classes);

/* Whether the class's name, or that of a field or event that it has or inherits, holds `text` in any case of letters.
 */
bool chb_class_matches(const chb_type *type, const char *text);

#endif
