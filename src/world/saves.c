/* What scripts ask of save games. It waits for the end of the frame, when no script is in the middle of anything. */
#include "world/state.h"

#include <cherub/saves.h>

enum { LONGEST_NAME = 100 };

/* The name may become a file's, and a script must not choose its folder. */
static bool is_plain(const chb_string *name) {
    const uint32_t length = chb_string_length(name);
    for (uint32_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)chb_string_text(name)[i];
        const bool is_letter = c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
        if (!is_letter && !(c >= '0' && c <= '9') && c != ' ' && c != '-' && c != '_') return false;
    }
    return length && length <= LONGEST_NAME;
}

static chb_world *require_storage(chb_context *cx, const chb_string *name) {
    chb_world *world = chb_world_require(cx);
    if (world && !is_plain(name))
        chb_raise(cx, "A save's name has 1 to 100 letters, digits, spaces, '-' or '_'");
    else if (world && !world->host.storage.write)
        chb_raise(cx, "This game has nowhere to keep saves");
    return cx->failed ? NULL : world;
}

/* A constant's text would end with its module. */
static void keep_name(chb_context *cx, chb_string *place, const chb_string *name) {
    chb_string_release(cx, place);
    *place = chb_string_from_text(cx, chb_string_text(name));
}

void chb_save_write(chb_context *cx, const chb_string *name) {
    chb_world *world = require_storage(cx, name);
    if (!world) return;
    if (chb_string_length(&world->saves.to_write) && !chb_string_equals(&world->saves.to_write, name))
        chb_raise(cx, "Only one save can be written in a frame");
    else
        keep_name(cx, &world->saves.to_write, name);
}

void chb_save_load(chb_context *cx, const chb_string *name) {
    if (require_storage(cx, name)) keep_name(cx, &cx->world->saves.to_load, name);
}

bool chb_save_exists(chb_context *cx, const chb_string *name) {
    const chb_world *world = require_storage(cx, name);
    char first;
    return world && world->host.storage.read(world->host.storage.user, chb_string_text(name), &first, 1);
}

chb_string chb_save_error(chb_context *cx) {
    return chb_world_require(cx) ? chb_string_copy(&cx->world->saves.error) : (chb_string){0};
}

uint32_t chb_save_load_count(chb_context *cx) { return chb_world_require(cx) ? cx->world->saves.load_count : 0; }

static void serve(chb_world *world, chb_string *request,
                  bool (*act)(chb_context *, const chb_storage *, const char *)) {
    chb_context *cx = world->context;
    chb_string name = *request;
    if (!chb_string_length(&name)) return;
    *request = (chb_string){0};
    chb_string_replace(cx, &world->saves.error, (chb_string){0});
    const chb_storage storage = world->host.storage;
    const bool succeeded = act(cx, &storage, chb_string_text(&name));
    chb_string_release(cx, &name);
    if (succeeded) return;
    world->saves.error = chb_string_from_text(cx, cx->exception.message);
    if (storage.note) storage.note(storage.user, cx->exception.message);
    if (!chb_catch(cx)) chb_report_exception(cx);
}

void chb_world_serve_saves(chb_world *world) {
    serve(world, &world->saves.to_write, chb_state_save);
    serve(world, &world->saves.to_load, chb_state_load);
}
