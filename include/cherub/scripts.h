/* What `cherub scripts` writes its C in terms of. Hosts have no need of it. */
#ifndef CHERUB_SCRIPTS_H
#define CHERUB_SCRIPTS_H

#include <cherub/engine.h>

typedef enum chb_import_kind { CHB_IMPORT_TYPE, CHB_IMPORT_FUNCTION, CHB_IMPORT_GLOBAL } chb_import_kind;

/* A declaration of the host's, as it was when the scripts were translated. */
typedef struct chb_import {
    chb_import_kind kind;
    const char *module;
    const char *name;
    bool is_member; /* of the nearest type before it in the list */
    uint32_t fingerprint;
} chb_import;

typedef enum chb_loading { CHB_LOADING_ONCE, CHB_LOADING_AGAIN, CHB_LOADING_WATCHED } chb_loading;

struct chb_scripts {
    chb_status (*load)(chb_engine *engine, const chb_scripts *scripts, chb_loading loading);
    const chb_module *const *reflected; /* annotated C, which is added first */
    uint32_t reflected_count;

    const struct chb_source_desc *source; /* for chb_scripts_compile */

    const chb_module *module; /* for chb_scripts_link */
    const chb_import *imports;
    uint32_t import_count;
};

CHB_API chb_status chb_scripts_compile(chb_engine *engine, const chb_scripts *scripts, chb_loading loading);
/* Finds each import in the host's modules, and refuses if any is missing or has changed. */
CHB_API chb_status chb_scripts_link(chb_engine *engine, const chb_scripts *scripts, chb_loading loading);

/* The `invoke` of a stand-in for a function with no linkable name. Its `code` is its chb_import, and its `module` that
 * of the scripts. */
CHB_API void chb_invoke_import(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result);

#endif
