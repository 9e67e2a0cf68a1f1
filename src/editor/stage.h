/* A world that lasts for one request, in which a scene's entities are placed and drawn by the code that a game uses.
 * It has only the built-in components, so none of the project's code runs. */
#ifndef CHERUB_EDITOR_STAGE_H
#define CHERUB_EDITOR_STAGE_H

#include "editor/state.h"

#include <cherub/draw.h>

typedef struct editor_point {
    double x, y;
} editor_point;

typedef struct editor_stage {
    chb_context *context;
    chb_arena *arena;
    chb_map stand_ins; /* of the entities that are parents */

    chb_vector right, up; /* the view's axes */
    editor_point middle;
    double zoom;
    uint16_t width, height;
} editor_stage;

/* How large an entity is drawn, before its scale. */
typedef struct editor_extent {
    double radius;
    bool is_drawn, is_on_hud;
    int64_t depth; /* the sum of its layers, with the HUD above them all */
} editor_extent;

/* It looks the way of the scene's `camera`, at the request's "view" if that has one. */
void editor_stage_open(editor_stage *stage, chb_editor *editor, const editor_scene *scene, chb_request *request);
void editor_stage_close(editor_stage *stage);

/* Adds the entity with what it draws. */
chb_entity editor_stage_add(editor_stage *stage, chb_node *node);
chb_vector editor_stage_world_position(editor_stage *stage, chb_node *node);
/* The position, within its parent, that moves the entity by so many units along the view's axes, or pixels on the HUD.
 */
chb_vector editor_stage_shift(editor_stage *stage, chb_node *node, editor_point by);
/* Along the view's axes. */
editor_point editor_stage_flatten(const editor_stage *stage, chb_vector position);
editor_point editor_stage_pixel(editor_stage *stage, chb_node *node, bool is_on_hud);

/* Where the entity's own three axes point on the screen, with y down, once it is turned by so many degrees about one of
 * them. One that lies in the screen has the length 1. */
void editor_stage_axes(editor_stage *stage, chb_node *node, uint32_t turned, double degrees, editor_point axes[3]);

editor_extent editor_measure(const scene_entity *entity);
/* Gives the entity's first camera, and is false if it has none. */
bool editor_read_camera(const scene_entity *entity, chb_camera *camera);

static inline double editor_real(chb_scalar number) {
#ifdef CHB_FIXED_NUMBERS
    return chb_fixed_to_double(number);
#else
    return number;
#endif
}

#endif
