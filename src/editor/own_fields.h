/* An entity's name, switch and transform, described as fields are, so that the Inspector needs nothing else for them.
 */
#ifndef CHERUB_EDITOR_OWN_FIELDS_H
#define CHERUB_EDITOR_OWN_FIELDS_H

#include <cherub/world.h>

typedef struct editor_own_values {
    chb_string name;
    bool active;
    chb_vector position, rotation, scale;
} editor_own_values;

enum { EDITOR_OWN_FIELD_COUNT = 5 };

/* Their offsets are in an editor_own_values. */
static inline chb_field editor_own_field(uint32_t index) {
    static const bool yes = true;
    const chb_field fields[EDITOR_OWN_FIELD_COUNT] = {
        {.name = "name", .type = &chb_string_type, .flags = CHB_COMPUTED, .offset = offsetof(editor_own_values, name)},
        {.name = "active",
         .type = &chb_bool_type,
         .offset = offsetof(editor_own_values, active),
         .default_value = &yes},
        {.name = "position", .type = chb_vector_type, .offset = offsetof(editor_own_values, position)},
        {.name = "rotation", .type = chb_vector_type, .offset = offsetof(editor_own_values, rotation)},
        {.name = "scale",
         .type = chb_vector_type,
         .offset = offsetof(editor_own_values, scale),
         .default_value = &chb_unit_scale}};
    return fields[index];
}

#endif
