/* <cherub/inspector.h>: each instance that the host holds is an entity with one part. */
#include "core/engine_state.h"
#include "inspector/live.h"
#include "inspector/outline.h"
#include "inspector/server.h"
#include "state/json_build.h"

#include <cherub/inspector.h>

#include <stdlib.h>

enum { PATIENCE_MS = 5000 };

typedef struct inspector {
    chb_observer observer; /* first, so that the engine's pointer leads back here */
    chb_engine *engine;
    chb_inspector_desc host;
    chb_server *server;
    bool is_serving;
    chb_arena arena;
} inspector;

static uint64_t id_of(chb_instance instance) { return (uint64_t)instance.generation << 32 | instance.index; }
static chb_instance instance_of(uint64_t id) { return (chb_instance){(uint32_t)id, (uint32_t)(id >> 32)}; }

/* Null for one that is not shown. */
static chb_object *object_of(const inspector *self, uint64_t id) {
    chb_object *object = chb_engine_object(self->engine, instance_of(id));
    return object && object->type->kind == CHB_KIND_CLASS ? object : NULL;
}

static const char *name_of(const inspector *self, uint64_t id, chb_arena *arena) {
    const char *name = self->host.name_instance ? self->host.name_instance(self->host.user, instance_of(id)) : NULL;
    return name ? chb_arena_format(arena, "%s", name) : object_of(self, id)->type->name;
}

static chb_branch *find_none(void *user, uint64_t id) {
    (void)user, (void)id;
    return NULL;
}

static void summarise(void *user, chb_branch *branch, const chb_type *accepts, chb_arena *arena, chb_summary *summary) {
    (void)accepts;
    *summary = (chb_summary){.name = name_of(user, branch->id, arena), .is_active = true};
    APPEND(arena, summary->classes, object_of(user, branch->id)->type->name);
}

/* A host may hold several handles to one object, which gets one row. */
static bool list_instances(inspector *self, chb_request *request) {
    const chb_engine *engine = self->engine;
    chb_branch root = {0}, *branches = NEW_ARRAY(&request->arena, chb_branch, engine->slot_count + 1);
    chb_map listed = {0};
    for (uint32_t i = 0; i < engine->slot_count; i++) {
        branches[i].id = id_of((chb_instance){i, engine->slots[i].generation});
        const chb_object *object = object_of(self, branches[i].id);
        if (!object || chb_map_get_pointer(&listed, object)) continue;
        chb_map_set_pointer(&request->arena, &listed, object, object);
        chb_branch_move(&request->arena, &branches[i], &root, i);
    }
    return chb_outline_serve(&(chb_outline){.root = &root, .find = find_none, .summarise = summarise, .user = self},
                             request);
}

static void describe_session(const inspector *self, json_object *session) {
    static const char *const empty_lists[] = {"scenes", "dirtyScenes", "languages", "targets"};
    chb_json_add_text(session, "kind", "host");
    chb_json_add_text(session, "name", self->host.title);
    chb_json_add_text(session, "folder", "");
    for (size_t i = 0; i < CHB_COUNT(empty_lists); i++) chb_json_add_list(session, empty_lists[i]);
    json_object *play = chb_json_add(session, "play", json_object_new_object());
    chb_json_add_text(play, "status", "playing");
    chb_json_add_text(play, "scene", NULL);
    chb_json_add_flag(play, "isDebugging", false);
}

static json_object *inspect(const inspector *self, const chb_live *live, uint64_t id) {
    chb_sheet sheet = {.registry = live->registry};
    chb_sheet_begin(&sheet, id, name_of(self, id, &sheet.arena));
    chb_live_add_part(live, &sheet, "0", object_of(self, id), false);
    return chb_sheet_end(&sheet);
}

static void handle(inspector *self, chb_request *request) {
    const chb_live live = {.context = self->engine->context, .registry = chb_engine_registry(self->engine)};
    uint64_t id = 0;
    chb_object *object = chb_id_from_json(chb_json_get(request->params, "entity"), &id) ? object_of(self, id) : NULL;
    if (!live.registry)
        chb_request_refuse(request, "the engine is out of memory");
    else if (chb_request_is(request, "session.get"))
        describe_session(self, request->result);
    else if (chb_request_is(request, "hierarchy.rows"))
        list_instances(self, request);
    else if (chb_request_is(request, "entity.inspect"))
        chb_request_give(request, object ? inspect(self, &live, id) : NULL);
    else if (!chb_live_is_change(request))
        chb_request_refuse(request, "a host's Inspector has no request '%s'", request->method);
    else if (object)
        chb_live_change(&live, request, object);
    else
        chb_request_refuse(request, "the instance has been destroyed");
}

static void stepping(chb_observer *observer) {
    inspector *self = (inspector *)observer;
    const chb_context *cx = self->engine->context;
    if (cx->call_depth || cx->failed || self->is_serving) return;
    self->is_serving = true;
    chb_mailbox *mailbox = chb_server_mailbox(self->server);
    for (chb_request *request; (request = chb_mailbox_take(mailbox)); chb_mailbox_answer(mailbox, request))
        handle(self, request);
    self->is_serving = false;
}

static void closing(chb_observer *observer) {
    inspector *self = (inspector *)observer;
    self->engine->inspector = NULL;
    chb_server_stop(self->server);
    chb_arena_free(&self->arena);
    free(self);
}

const char *chb_inspector_start(chb_engine *engine, const chb_inspector_desc *desc) {
    if (engine->inspector) return chb_server_url(((inspector *)engine->inspector)->server);
    const chb_inspector_desc host = desc ? *desc : (chb_inspector_desc){0};
    chb_server *server =
        chb_server_start(&(chb_server_desc){.port = host.port, .patience_ms = PATIENCE_MS},
                         &(chb_diagnostics){.callback = chb_engine_forward_diagnostic, .user = engine});
    if (!server) return NULL;
    inspector *self = malloc(sizeof *self);
    if (!self) abort();
    *self = (inspector){.observer = {stepping, closing}, .engine = engine, .host = host, .server = server};
    self->host.title = chb_arena_format(&self->arena, "%s", host.title ? host.title : "Inspector");
    engine->inspector = &self->observer;
    return chb_server_url(server);
}

void chb_inspector_poll(chb_engine *engine) {
    if (engine->inspector) stepping(engine->inspector);
}
