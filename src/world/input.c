/* Controls, and which step or frame sees each press and release. */
#include "world/state.h"

static world_control *find_control(const chb_world *world, const chb_string *name) {
    for (uint32_t i = 0; world && i < world->controls.count; i++)
        if (chb_string_equals(&world->controls.items[i].name, name)) return &world->controls.items[i];
    return NULL;
}

static world_control *add_control(chb_world *world, const chb_string *name) {
    if (world->controls.count == CHB_MAX_CONTROLS) return NULL;
    world_control *items = chb_world_make_room(world, world->controls.items, world->controls.count,
                                               &world->controls.capacity, sizeof *items);
    if (items) {
        world->controls.items = items;
        items[world->controls.count] = (world_control){
            .name = chb_string_from_bytes(world->context, chb_string_text(name), chb_string_length(name))};
    }
    if (!world->context->failed) return &items[world->controls.count++];
    chb_report_exception(world->context);
    return NULL;
}

bool chb_input_set_axis(chb_world *world, const char *name, chb_fixed value) {
    size_t length = 0;
    while (name[length]) length++;
    const chb_string text = chb_string_constant(name, length);
    world_control *control = find_control(world, &text);
    value = chb_fixed_clamp(value, chb_fixed_from_int(-1), chb_fixed_from_int(1));
    if (value.raw == (control ? control->value.raw : 0)) return true;
    if (!control && !(control = add_control(world, &text))) return false;
    if (!value.raw || !control->value.raw) {
        world_edge *edge = &control->edges[value.raw ? WORLD_PRESS : WORLD_RELEASE];
        edge->is_new = true;
        if (edge->unstepped < CHB_MAX_STEPS_PER_FRAME) edge->unstepped++;
    }
    control->value = value;
    if (world->host.input_changed) world->host.input_changed(world->host.user, name, value);
    return true;
}

static void show_edge(const chb_world *world, world_edge *edge, world_moment moment) {
    const bool is_paused = world->clock.is_paused;
    switch (moment) {
    case WORLD_STEP:
        edge->is_visible = edge->unstepped != 0;
        edge->unstepped -= edge->is_visible;
        edge->was_stepped |= edge->is_visible;
        break;
    case WORLD_FRAME:
        /* The press that made a step pause the game must not reach the pause menu too... */
        edge->is_visible = edge->is_new && !(is_paused && edge->was_stepped);
        /* ...nor one that was meant for the menu reach the game. */
        if (is_paused) edge->unstepped = 0;
        break;
    case WORLD_BETWEEN_FRAMES: edge->is_visible = edge->is_new = edge->was_stepped = false;
    }
}

void chb_world_show_input(chb_world *world, world_moment moment) {
    for (uint32_t i = 0; i < world->controls.count; i++)
        for (int kind = 0; kind < WORLD_EDGE_KINDS; kind++)
            show_edge(world, &world->controls.items[i].edges[kind], moment);
}

bool chb_input_is_held(chb_context *cx, const chb_string *action) {
    const world_control *control = find_control(cx->world, action);
    return control && control->value.raw;
}

bool chb_input_was_pressed(chb_context *cx, const chb_string *action) {
    const world_control *control = find_control(cx->world, action);
    return control && control->edges[WORLD_PRESS].is_visible;
}

bool chb_input_was_released(chb_context *cx, const chb_string *action) {
    const world_control *control = find_control(cx->world, action);
    return control && control->edges[WORLD_RELEASE].is_visible;
}

chb_scalar chb_input_axis(chb_context *cx, const chb_string *axis) {
    const world_control *control = find_control(cx->world, axis);
    return control ? chb_scalar_from_fixed(control->value) : CHB_SCALAR(0);
}
