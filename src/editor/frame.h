/* A canvas that writes down what a world paints, for the page to draw. */
#ifndef CHERUB_EDITOR_FRAME_H
#define CHERUB_EDITOR_FRAME_H

#include "state/json.h"
#include "support/map.h"

#include <cherub/canvas.h>
#include <cherub/world.h>

/* Set the first four members. */
typedef struct editor_frame {
    chb_arena *arena;
    const char *folder; /* the project's */
    json_object *json;  /* the Frame to fill */
    bool is_change;     /* and so has no background */

    chb_text primitives;
    uint32_t primitive_count, omitted, last_omitted;
    json_object *entities, *images;
    LIST(uint32_t) owners; /* by an entity's index: its place in `entities`, from one */
    chb_map known_images;
    /* If it is set, an entity that has no place when it is drawn gets one from it. */
    void (*introduce)(struct editor_frame *frame, chb_world *world, uint32_t entity_index, chb_point near);
} editor_frame;

void editor_frame_begin(editor_frame *frame, uint16_t width, uint16_t height, uint64_t revision);
/* `entity_index` is zero for one that the world does not have. */
void editor_frame_add_entity(editor_frame *frame, uint32_t entity_index, uint64_t id, const char *name, double x,
                             double y);
/* Paints, and ends the frame. */
void editor_frame_paint(editor_frame *frame, chb_world *world);

#endif
