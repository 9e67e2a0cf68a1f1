/* Which fields a scene or a template has set. They keep their values when a reload changes their defaults. */
#ifndef CHERUB_TOOL_OVERRIDES_H
#define CHERUB_TOOL_OVERRIDES_H

#include "support/map.h"

#include <cherub/scene.h>

/* Zero is none. It holds only names, so it outlasts descriptors. */
typedef struct cli_overrides {
    chb_arena arena, scratch;
    LIST(struct cli_origin) origins; /* by the entity's index */
    chb_map lists;                   /* entities with the same overrides share one */
} cli_overrides;

void cli_overrides_note(cli_overrides *overrides, chb_entity entity, const chb_entity_data *data);
bool cli_overrides_have(cli_overrides *overrides, const chb_object *object, const chb_field *field);
void cli_overrides_free(cli_overrides *overrides);

#endif
