/* A project's own C: its annotated headers become descriptors, which are compiled with its sources and loaded. */
#ifndef CHERUB_BUILD_PROJECT_C_H
#define CHERUB_BUILD_PROJECT_C_H

#include "build/bindings.h"

/* The `const chb_module` in any library that holds the objects of a project with annotations. */
#define CHB_PROJECT_MODULE_SYMBOL "chb_project_module"

/* Zero is a project with no C. */
typedef struct chb_project_c {
    const char *folder; /* holds the files */
    chb_names headers, sources, yaml_files;
    chb_bindings bindings; /* its entries, folder and built-in modules */

    /* Set by chb_project_c_load. */
    chb_c_job declarations; /* what another job starts from, so that it can include the module's headers */
    chb_c_job job, bindings_job;
    chb_hash key; /* changes with the descriptors, but not always with what the sources hold or include */
    void *library;
    const char *library_path;
    const chb_module *module;          /* none if nothing is annotated */
    const chb_module *bindings_module; /* none if no library is bound */
} chb_project_c;

bool chb_project_c_load(chb_workspace *workspace, chb_project_c *project);

/* Appends the objects of a project that has been loaded. */
bool chb_project_c_compile(chb_workspace *workspace, const chb_project_c *project, chb_c_objects *objects);

#endif
