/* Creating a class, as one transaction that the real compiler validates. */
#ifndef CHERUB_AUTHORING_NEW_CLASS_H
#define CHERUB_AUTHORING_NEW_CLASS_H

#include "authoring/document.h"
#include "authoring/project.h"

typedef struct chb_new_class {
    const char *name;
    const char *parent;   /* default: Behaviour */
    const char *language; /* default: "as" */
    const char *folder;   /* within scripts/ */

    /* To attach the class. That is an edit of its own, whose undo keeps the files. */
    chb_document *scene;
    chb_node *entity;
    bool saves_scene; /* as a part of the transaction */
} chb_new_class;

/* Hold the project's lock. On success it replaces `classes`, which the scene then uses, and appends the new files'
 * paths, in `arena`. On failure all is as it was. */
bool chb_project_add_class(const chb_program_desc *project, chb_classes *classes, const chb_new_class *request,
                           chb_arena *arena, chb_names *paths);

#endif
