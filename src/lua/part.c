/* Lua's part of a game's image: which states are written, which replace them, and the coroutines that wait. */
#include "lua/image.h"

#include <cherub/tasks.h>

static guest_state *first_state(const chb_context *cx) { return cx->guest ? guest_host_of(cx)->states : NULL; }

typedef struct wait_search {
    const chb_task *first;
    lua_State *thread;
} wait_search;

/* The one that has waited longest, so that no address decides which is named. */
static void look_at_task(void *user, chb_task *task) {
    wait_search *search = user;
    for (const chb_object *frame = task->frames; frame; frame = ((const chb_frame *)frame)->inner)
        if (chb_lua_thread_of_frame(frame) && (!search->first || task->turn < search->first->turn))
            search->first = task, search->thread = chb_lua_thread_of_frame(frame);
}

static void refuse_waits(chb_context *cx) {
    wait_search search = {NULL, NULL};
    char name[GUEST_DESCRIPTION_SIZE];
    chb_tasks_visit(cx, look_at_task, &search);
    if (!search.thread) return;
    chb_lua_describe_wait(search.thread, name, sizeof name);
    chb_raise_joined(cx,
                     (const char *const[]){"The game cannot be saved while the coroutine ", name,
                                           " waits on the Lua VM: stop it first, or choose \"lua\": \"native\"", NULL});
}

static void write_states(chb_context *cx, chb_image_writer *writer) {
    if (!chb_image_is_live(writer)) refuse_waits(cx);
    chb_image_put_number(writer, 0); /* unused */
    bool has_changes = chb_image_is_live(writer);
    const uint32_t object_count = writer->object_count;
    for (guest_state *state = first_state(cx); state && !cx->failed; state = state->next) {
        chb_image_put_number(writer, 1);
        chb_image_add_text(cx, &writer->body, state->module->name);
        has_changes |= chb_lua_write_state(state, writer);
    }
    /* A game whose Lua keeps everything in declared fields can then be loaded by typed Lua too. */
    writer->drops_part = !has_changes && writer->object_count == object_count;
    chb_image_put_number(writer, 0);
}

static guest_state *successor_in(const chb_context *cx, const char *module) {
    guest_state *state = first_state(cx);
    while (state && (state->is_outgoing || strcmp(state->module->name, module) != 0)) state = state->next;
    return state;
}

/* A module that is reloaded has started its new state. One that stays has to start again. */
static void start_successors(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)staged;
    for (const guest_state *state = first_state(cx); state; state = state->next)
        for (uint32_t i = 0; i < reader->program.module_count && !cx->failed; i++)
            if (reader->program.modules[i] == state->module && !successor_in(cx, state->module->name))
                chb_call(cx, state->start, NULL, &(chb_slot){0});
}

/* The thread that its box keeps in a new state, if that could be made to wait again. */
static lua_State *find_new_thread(const chb_context *cx, const chb_object *frame) {
    lua_State *L = chb_lua_push_own(cx, frame), *thread = L ? lua_tothread(L, -1) : NULL;
    if (L) lua_pop(L, 1);
    return thread && lua_status(thread) == LUA_YIELD ? thread : NULL;
}

static void read_states(chb_context *cx, chb_image_reader *reader, void *staged) {
    start_successors(cx, reader, staged);
    chb_image_get_number(reader, 0);
    while (chb_image_get_number(reader, 1)) chb_lua_read_state(successor_in(cx, chb_image_get_text(reader)), reader);
    for (chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++)
        if (each->type == &chb_lua_frame_type)
            each->is_cancelled = !(((guest_frame *)each->content)->thread = find_new_thread(cx, each->object));
}

static void check(chb_context *cx, chb_image_reader *reader, void *staged) {
    start_successors(cx, reader, staged);
    if (!reader->lua_directory && reader->has_typed_lua && first_state(cx))
        chb_raise(cx, "The save has Lua values that load only with \"lua\": \"native\"");
    for (guest_state *state = first_state(cx); reader->lua_directory && state; state = state->next)
        if (!state->is_outgoing && chb_lua_protect(state, chb_lua_read_typed, reader)) chb_lua_rest(state);
}

static void rehearse(chb_context *cx, void *staged, bool begins) {
    (void)staged;
    for (guest_state *state = begins ? first_state(cx) : NULL; state; state = state->next) state->is_outgoing = true;
}

static void close_states(chb_context *cx, bool outgoing) {
    for (guest_state *state = first_state(cx), *next; state; state = next) {
        next = state->next;
        if (state->is_outgoing == outgoing) chb_lua_close(state);
    }
}

static void commit(chb_context *cx, chb_image_reader *reader, void *is_committed) {
    (void)cx, (void)reader;
    *(bool *)is_committed = true;
}

static void discard(chb_context *cx, void *is_committed) {
    close_states(cx, *(bool *)is_committed);
    for (guest_state *state = first_state(cx); state; state = state->next) state->is_outgoing = false;
}

const chb_state_part chb_lua_state_part = {.name = IMAGE_LUA_PART,
                                           .staged_size = sizeof(bool),
                                           .is_optional = true,
                                           .live_class = &chb_lua_frame_type,
                                           .write = write_states,
                                           .read = read_states,
                                           .rehearse = rehearse,
                                           .check = check,
                                           .commit = commit,
                                           .discard = discard};
