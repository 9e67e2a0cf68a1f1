/* The collection of both heaps as one.
 *
 * Between collections every box of an object is anchored, so Lua's own collector frees only what is purely Lua's, and
 * an object keeps its identity and its undeclared fields. A collection walks the objects that boxes lead to. Those
 * with references from elsewhere, and all that they reach, are held. The boxes of the rest lose their anchors, and get
 * a copy of the references between them. Then Lua collects, and each box that is gone releases its object. */
#include "core/state/image.h"
#include "lua/binding.h"

enum { ALLOWANCE = 1 << 20, BYTES_PER_STEP = 256 * 1024 };

typedef struct node {
    chb_object *object;
    uint32_t known_references;
    uint32_t first_out, first_in; /* edges count from one */
    int reference;                /* of its box */
    bool is_held, is_needed;
} node;

typedef struct edge {
    uint32_t from, to, next_out, next_in;
} edge;

typedef struct guest_collection {
    guest_state *state;
    guest_map numbers; /* of the nodes, from one */
    GUEST_LIST(node) nodes;
    GUEST_LIST(edge) edges;
    GUEST_LIST(uint32_t) pending;
    GUEST_LIST(guest_anchor) dead;
    chb_object *found[64]; /* what a visit has met; a visitor cannot raise an error */
    uint32_t found_count, skipped_count;
} collection;

static uint32_t node_of(lua_State *L, collection *self, chb_object *object) {
    const uint32_t known = (uint32_t)(uintptr_t)guest_map_get(&self->numbers, object);
    if (known) return known - 1;
    GUEST_RESERVE(L, self->nodes);
    self->nodes.items[self->nodes.count++] = (node){.object = object};
    chb_lua_map_set(L, &self->numbers, object, (void *)(uintptr_t)self->nodes.count);
    return self->nodes.count - 1;
}

static void meet(chb_context *cx, chb_object **reference) {
    collection *self = guest_host_of(cx)->collection;
    const uint32_t at = self->found_count++ - self->skipped_count;
    if (at < CHB_COUNT(self->found)) self->found[at] = *reference;
}

static void add_edge(lua_State *L, collection *self, uint32_t from, chb_object *object) {
    const uint32_t to = node_of(L, self, object);
    GUEST_RESERVE(L, self->edges);
    node *source = &self->nodes.items[from], *target = &self->nodes.items[to];
    self->edges.items[self->edges.count++] = (edge){from, to, source->first_out, target->first_in};
    source->first_out = target->first_in = self->edges.count;
    target->known_references++;
}

/* A part with more references than there is room for is visited again for the rest. */
static bool follow_part(lua_State *L, collection *self, uint32_t from, size_t part) {
    self->skipped_count = 0;
    do {
        self->found_count = 0;
        if (!chb_object_visit(self->state->cx, self->nodes.items[from].object, part, meet)) return false;
        for (uint32_t i = 0; i < CHB_COUNT(self->found) && self->skipped_count < self->found_count; i++)
            add_edge(L, self, from, self->found[i]), self->skipped_count++;
    } while (self->skipped_count < self->found_count);
    return true;
}

static void find_nodes(lua_State *L, collection *self) {
    const guest_state *state = self->state;
    for (const guest_anchor *each = state->anchors.items; each < state->anchors.items + state->anchors.count; each++) {
        if (each->value_type) continue;
        const uint32_t number = node_of(L, self, each->owned);
        self->nodes.items[number] = (node){.object = each->owned, .known_references = 1, .reference = each->reference};
    }
    for (uint32_t from = 0; from < self->nodes.count; from++)
        for (size_t part = 0; follow_part(L, self, from, part);) part++;
}

/* Forward from what is held, or backward from a box through what is not. */
static void spread(lua_State *L, collection *self, uint32_t start, bool is_forward) {
    node *nodes = self->nodes.items;
    *(is_forward ? &nodes[start].is_held : &nodes[start].is_needed) = true;
    for (uint32_t at = start;; at = self->pending.items[--self->pending.count]) {
        for (uint32_t number = is_forward ? nodes[at].first_out : nodes[at].first_in; number;) {
            const edge each = self->edges.items[number - 1];
            const uint32_t other = is_forward ? each.to : each.from;
            number = is_forward ? each.next_out : each.next_in;
            if (nodes[other].is_held || nodes[other].is_needed) continue;
            *(is_forward ? &nodes[other].is_held : &nodes[other].is_needed) = true;
            GUEST_RESERVE(L, self->pending);
            self->pending.items[self->pending.count++] = other;
        }
        if (!self->pending.count) return;
    }
}

/* The stack has the lists of edges by node, and the boxes that are loose. */
enum { LISTS = 2, LOOSE };

static void push_edge_list(lua_State *L, uint32_t number) {
    if (lua_rawgeti(L, LISTS, number + 1) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, LISTS, number + 1);
}

static void copy_edges(lua_State *L, const collection *self) {
    for (const edge *each = self->edges.items; each < self->edges.items + self->edges.count; each++) {
        const node *target = &self->nodes.items[each->to];
        if (!target->is_needed) continue;
        push_edge_list(L, each->from);
        if (target->reference)
            guest_push_reference(L, target->reference);
        else
            push_edge_list(L, each->to);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        lua_pop(L, 1);
    }
}

static void list_loose_boxes(lua_State *L, const collection *self) {
    const guest_state *state = self->state;
    const node *next = self->nodes.items;
    for (const guest_anchor *each = state->anchors.items; each < state->anchors.items + state->anchors.count; each++) {
        if (!each->value_type && next++->is_held) continue;
        guest_push_reference(L, each->reference);
        lua_pushinteger(L, each->reference);
        lua_rawset(L, LOOSE);
    }
}

/* From here on nothing is allocated, and so nothing fails. */
static void loosen(lua_State *L, const collection *self) {
    for (uint32_t i = 0; i < self->nodes.count && self->nodes.items[i].reference; i++) {
        guest_push_reference(L, self->nodes.items[i].reference);
        lua_rawgeti(L, LISTS, i + 1);
        lua_setiuservalue(L, -2, GUEST_EDGES);
        lua_pop(L, 1);
    }
    for (lua_pushnil(L); lua_next(L, LOOSE); lua_pop(L, 1)) {
        lua_pushboolean(L, false);
        lua_rawseti(L, LUA_REGISTRYINDEX, lua_tointeger(L, -2));
    }
    lua_pushnil(L);
    lua_replace(L, LISTS);
}

static void anchor_survivors(lua_State *L, collection *self) {
    guest_state *state = self->state;
    for (lua_pushnil(L); lua_next(L, LOOSE); lua_pop(L, 1)) {
        lua_pushnil(L);
        lua_setiuservalue(L, -3, GUEST_EDGES);
        lua_pushvalue(L, -2);
        lua_rawseti(L, LUA_REGISTRYINDEX, lua_tointeger(L, -2));
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->anchors.count; i++, lua_pop(L, 1)) {
        const guest_anchor anchor = state->anchors.items[i];
        if (lua_rawgeti(L, LUA_REGISTRYINDEX, anchor.reference) == LUA_TUSERDATA) {
            state->anchors.items[count++] = anchor;
            if (!anchor.value_type && count <= i)
                guest_map_place(&state->anchors_by_object, anchor.owned)->value = (void *)(uintptr_t)count;
            continue;
        }
        luaL_unref(L, LUA_REGISTRYINDEX, anchor.reference);
        if (!anchor.value_type) chb_lua_map_remove(&state->anchors_by_object, anchor.owned);
        self->dead.items[self->dead.count++] = anchor;
    }
    state->anchors.count = count;
    state->last_called = 0;
}

static int find_garbage(lua_State *L) {
    collection *self = lua_touserdata(L, 1);
    find_nodes(L, self);
    for (uint32_t i = 0; i < self->nodes.count; i++) {
        const node *each = &self->nodes.items[i];
        if (!each->is_held && each->object->references > each->known_references) spread(L, self, i, true);
    }
    for (uint32_t i = 0; i < self->nodes.count && self->nodes.items[i].reference; i++)
        if (!self->nodes.items[i].is_held && !self->nodes.items[i].is_needed) spread(L, self, i, false);
    lua_newtable(L);
    chb_lua_new_weak_table(L, "k");
    copy_edges(L, self);
    list_loose_boxes(L, self);
    while (self->dead.capacity < self->state->anchors.count)
        self->dead.items = chb_lua_grow(L, self->dead.items, &self->dead.capacity, sizeof(guest_anchor));
    loosen(L, self);
    lua_gc(L, LUA_GCCOLLECT);
    anchor_survivors(L, self);
    return 0;
}

void chb_lua_release_anchor(guest_state *state, guest_anchor anchor) {
    if (!anchor.value_type) {
        chb_release(state->cx, anchor.owned);
    } else if (anchor.owned) {
        chb_value_release(state->cx, anchor.value_type, anchor.owned);
        chb_lua_reallocate(state, anchor.owned, anchor.value_type->size, 0);
    }
}

/* False if there was no memory for it. */
static bool collect_once(guest_state *state) {
    collection self = {.state = state};
    state->host->collection = &self;
    const bool succeeded = chb_lua_try(state, find_garbage, &self);
    if (!succeeded) lua_pop(state->main, 1), lua_gc(state->main, LUA_GCCOLLECT);
    state->host->collection = NULL;
    state->refused_size = 0;
    chb_lua_map_free(state, &self.numbers);
    GUEST_FREE_LIST(state, self.nodes);
    GUEST_FREE_LIST(state, self.edges);
    GUEST_FREE_LIST(state, self.pending);
    for (uint32_t i = 0; i < self.dead.count; i++) chb_lua_release_anchor(state, self.dead.items[i]);
    GUEST_FREE_LIST(state, self.dead);
    return succeeded;
}

/* Lua's own collector starts when its heap has doubled, so this one is needed only if that does not keep up. */
void chb_lua_rest(guest_state *state) {
    const chb_context *cx = state->cx;
    const size_t live = cx->live_bytes, allowance = live < SIZE_MAX / 4 ? 2 * live + ALLOWANCE : 0;
    const size_t room = (cx->host.memory_limit > live ? cx->host.memory_limit - live : 0) / 4 + 1024;
    state->collect_at = live + (allowance < room ? allowance : room);
}

void chb_lua_collect(guest_state *state) {
    chb_context *cx = state->cx;
    const chb_keeping *keeping = chb_runtime_of(cx)->keeping;
    if (state->is_collecting || state->is_finalizing || cx->failed || (keeping && keeping->is_busy)) return;
    state->is_collecting = true;
    chb_enter(cx);
    if (!collect_once(state)) collect_once(state);
    /* What a finalizer was given is garbage only once that has run. */
    if (chb_lua_run_finalizers(state)) collect_once(state);
    chb_leave(cx);
    state->is_collecting = state->has_retired = false;
    state->steps_since_collection = 0;
    chb_lua_rest(state);
}

/* After a behaviour that Lua knows is destroyed: at once in a small heap, and ever more rarely in a larger one. */
void chb_lua_step(guest_state *state) {
    const uint64_t size = state->cx->live_bytes / BYTES_PER_STEP;
    if (++state->steps_since_collection > size * size && state->has_retired) chb_collect(state->cx);
    guest_safe_point(state);
    if (!state->doomed_count) return;
    chb_enter(state->cx);
    chb_lua_run_finalizers(state);
    chb_leave(state->cx);
}
