/* How a module's Lua state begins and ends. */
#include "lua/binding.h"
#include "lua/image.h"

bool chb_lua_try(guest_state *state, lua_CFunction work, void *user) {
    lua_pushcfunction(state->main, work);
    lua_pushlightuserdata(state->main, user);
    return lua_pcall(state->main, 1, 0, 0) == LUA_OK;
}

bool chb_lua_protect(guest_state *state, lua_CFunction work, void *user) {
    chb_context *cx = state->cx;
    const uint32_t held_count = state->held.count;
    if (cx->failed || chb_lua_try(state, work, user)) return !cx->failed;
    if (cx->call_depth && cx->timed_out) chb_raise_fault(cx, CHB_FAULT_TIMEOUT);
    if (state->is_out_of_memory || state->refused_size) chb_raise_fault(cx, CHB_FAULT_MEMORY);
    chb_raise(cx, lua_type(state->main, -1) == LUA_TSTRING ? lua_tostring(state->main, -1) : "Lua failed");
    lua_pop(state->main, 1);
    guest_let_go(state, held_count);
    if (!state->host->innermost) state->is_out_of_memory = false, state->refused_size = 0;
    return false;
}

guest_state *chb_lua_running_state(chb_context *cx) {
    guest_state *state = cx->guest ? guest_host_of(cx)->states : NULL;
    while (state && state->module != cx->module) state = state->next;
    if (!state) chb_raise(cx, "This Lua code has been unloaded");
    return state;
}

static void free_bindings(guest_state *state) {
    for (uint32_t i = 0; i < state->bindings.capacity; i++) {
        guest_binding *binding = state->bindings.pairs[i].value;
        if (binding && state->bindings.pairs[i].key == binding) chb_lua_map_free(state, &binding->members);
    }
}

/* It is out of the list first, so that no destructor can call into it. */
void chb_lua_close(guest_state *state) {
    guest_state **link = &state->host->states;
    while (*link != state) link = &(*link)->next;
    *link = state->next;
    state->is_closing = true;
    free_bindings(state);
    if (state->main) lua_close(state->main);
    for (uint32_t i = 0; i < state->anchors.count; i++) chb_lua_release_anchor(state, state->anchors.items[i]);
    guest_map *const maps[] = {&state->anchors_by_object, &state->bindings, &state->bodies,
                               &state->callees,           &state->adapters, &state->class_tables};
    for (size_t i = 0; i < CHB_COUNT(maps); i++) chb_lua_map_free(state, maps[i]);
    GUEST_FREE_LIST(state, state->anchors);
    GUEST_FREE_LIST(state, state->held);
    GUEST_FREE_LIST(state, state->idle_threads);
    chb_host_reallocate(state->cx, state, sizeof *state, 0);
}

static void step(chb_context *cx) {
    for (guest_state *state = guest_host_of(cx)->states; state; state = state->next) chb_lua_step(state);
}

static void note_retired(chb_context *cx, const chb_object *owner) {
    for (guest_state *state = guest_host_of(cx)->states; state; state = state->next)
        state->has_retired |= guest_map_get(&state->anchors_by_object, owner) != NULL;
}

static void collect(chb_context *cx) {
    for (guest_state *state = guest_host_of(cx)->states; state; state = state->next) chb_lua_collect(state);
}

static guest_state *state_of_module(const guest_host *host, const chb_module *module) {
    guest_state *state = host->states;
    while (state && module && state->module != module) state = state->next;
    return state;
}

/* At the context's end each `__gc` runs, as when Lua itself ends. After a reload its table lives on elsewhere. */
static void release(chb_context *cx, const chb_module *module) {
    guest_host *host = guest_host_of(cx);
    for (guest_state *state; (state = state_of_module(host, module)); chb_lua_close(state)) {
        if (module || !state->main || chb_runtime_of(cx)->skips_destructors) continue;
        chb_enter(cx);
        if (chb_lua_try(state, chb_lua_doom_all, NULL)) chb_lua_run_finalizers(state);
        chb_leave(cx);
    }
    if (module) return;
    cx->guest = NULL;
    chb_host_reallocate(cx, host, sizeof *host, 0);
}

guest_host *chb_lua_require_host(chb_context *cx) {
    if (cx->guest) return guest_host_of(cx);
    guest_host *host =
        chb_state_add_part(cx, &chb_lua_state_part) ? chb_host_reallocate(cx, NULL, 0, sizeof *host) : NULL;
    if (!host) return NULL;
    memset(host, 0, sizeof *host);
    host->hooks = (chb_guest){step, note_retired, collect, release};
    cx->guest = &host->hooks;
    return host;
}

static int prepare(lua_State *L) {
    static const char *const weakness[GUEST_LAST_TABLE + 1] = {
        [GUEST_WARDENS] = "k", [GUEST_PATHS] = "k", [GUEST_COUNTED] = "v"};
    luaL_checkversion(L);
    chb_lua_check_blocks(L);
    /* Some releases of Lua keep the list of free references in the place after the last of their own. */
    if (lua_rawgeti(L, LUA_REGISTRYINDEX, GUEST_KEPT - 1) == LUA_TNIL)
        lua_pushinteger(L, 0), lua_rawseti(L, LUA_REGISTRYINDEX, GUEST_KEPT - 1);
    for (int place = GUEST_KEPT; place <= GUEST_LAST_TABLE; place++) {
        if (weakness[place])
            chb_lua_new_weak_table(L, weakness[place]);
        else
            lua_newtable(L);
        lua_rawseti(L, LUA_REGISTRYINDEX, place);
    }
    if (guest_state_of(L)->counts_turns) chb_lua_make_ring(L);
    GUEST_RESERVE(L, guest_state_of(L)->held);
    chb_lua_open_library(L);
    return 0;
}

void chb_lua_open(chb_context *cx, const chb_function *start, const chb_type *holder, bool is_observed) {
    guest_host *host = chb_lua_require_host(cx);
    guest_state *state = host ? chb_host_reallocate(cx, NULL, 0, sizeof *state) : NULL;
    if (state) {
        const bool has_timeout = cx->host.timeout_ms && cx->host.clock;
        /* Polls in the source would show in a debugger, and bytecode has none. */
        const bool needs_hook = is_observed || cx->host.lua_grants & (CHB_LUA_DEBUG | CHB_LUA_BYTECODE);
        *state = (guest_state){.next = host->states,
                               .cx = cx,
                               .host = host,
                               .module = cx->module,
                               .start = start,
                               .holder = holder,
                               .counts_turns = has_timeout && !needs_hook,
                               .uses_count_hook = has_timeout && needs_hook};
        host->states = state;
        state->main = chb_lua_new_state(state);
        if (state->main && chb_lua_protect(state, prepare, NULL)) {
            chb_lua_rest(state);
            return;
        }
        chb_lua_close(state);
    }
    chb_raise_fault(cx, CHB_FAULT_MEMORY);
}

static void in_running_state(chb_context *cx, lua_CFunction work, const void *user) {
    guest_state *state = chb_lua_running_state(cx);
    if (state) chb_lua_protect(state, work, (void *)user);
}

/* During a reload, the latest module of a name is the new one. */
static int add_import(lua_State *L) {
    const char *name = chb_string_text(lua_touserdata(L, 1));
    const chb_attachment *each = chb_runtime_of(guest_state_of(L)->cx)->last_attachment;
    while (each && strcmp(each->module->name, name) != 0) each = each->previous;
    if (each) chb_lua_bind_module(L, each->module);
    return 0;
}

void chb_lua_add_import(chb_context *cx, const chb_string *module) { in_running_state(cx, add_import, module); }

static int add_file(lua_State *L) {
    const chb_string *const *texts = lua_touserdata(L, 1);
    const char *chunk_name = lua_pushfstring(L, "@%s", chb_string_text(texts[1]));
    const size_t size = chb_string_length(texts[2]);
    /* A long constant lasts as long as its module. */
    const char *text = chb_string_text(texts[2]);
    chb_lua_new_file(L, chb_string_text(texts[0]), chunk_name,
                     chb_string_form(texts[2]) == CHB_STRING_CONSTANT ? text : chb_lua_keep_text(L, text, size), size);
    return 0;
}

void chb_lua_add_file(chb_context *cx, const chb_string *name, const chb_string *path, const chb_string *text) {
    in_running_state(cx, add_file, (const chb_string *const[]){name, path, text});
}

void chb_lua_add_class(chb_context *cx, const chb_type *type) {
    const guest_state *state = chb_lua_running_state(cx);
    if (state) state->last_file->class = type;
}

void chb_lua_add_allocator(chb_context *cx, const chb_function *allocate) {
    const guest_state *state = chb_lua_running_state(cx);
    if (state) state->last_file->allocate = allocate;
}

static int add_listener(lua_State *L) {
    guest_file *file = guest_state_of(L)->last_file;
    guest_listener *listener = memcpy(GUEST_NEW(L, guest_listener), lua_touserdata(L, 1), sizeof *listener);
    listener->next = file->listeners;
    file->listeners = listener;
    return 0;
}

void chb_lua_add_listener(chb_context *cx, const chb_type *funcdef, int32_t line, int32_t last_line) {
    in_running_state(cx, add_listener, &(guest_listener){NULL, funcdef, line, last_line});
}

static int add_title(lua_State *L) {
    const guest_function *given = lua_touserdata(L, 1);
    const guest_file *file = guest_state_of(L)->last_file;
    guest_function *each = file->functions + 1, *end = file->functions + file->function_count;
    while (each < end && (each->line != given->line || each->outer || each->title)) each++;
    if (each < end) each->title = chb_lua_keep_text(L, given->title, strlen(given->title));
    return 0;
}

void chb_lua_add_title(chb_context *cx, int32_t line, const chb_string *title) {
    in_running_state(cx, add_title, &(guest_function){.title = chb_string_text(title), .line = (uint32_t)line});
}

static bool is_plain(const chb_parameter *parameter) {
    const chb_kind kind = parameter->type->kind;
    return (chb_type_is_number(parameter->type) || kind == CHB_KIND_CLASS || kind == CHB_KIND_INTERFACE) &&
           !(parameter->flags & (CHB_BY_ADDRESS | CHB_HIDDEN));
}

static int add_body(lua_State *L) {
    const void *const *given = lua_touserdata(L, 1);
    const chb_function *function = given[0];
    guest_body *body = GUEST_NEW(L, guest_body);
    body->table = function->owner ? chb_lua_class_table(L, function->owner) : LUA_RIDX_GLOBALS;
    chb_lua_push(L, &chb_string_type, given[1]);
    body->key = luaL_ref(L, LUA_REGISTRYINDEX);
    body->has_plain_parameters = function->parameter_count + 4 < LUA_MINSTACK;
    body->is_method = function->owner;
    body->parameter_count = (uint8_t)function->parameter_count;
    body->result_kind = (uint8_t)(guest_has_result(function) ? function->result.type->kind : CHB_KIND_VOID);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        body->has_plain_parameters &= is_plain(&function->parameters[i]);
        body->kinds[i] = (uint8_t)function->parameters[i].type->kind;
    }
    chb_lua_map_set(L, &guest_state_of(L)->bodies, function, body);
    return 0;
}

void chb_lua_add_body(chb_context *cx, const chb_function *function, const chb_string *name) {
    in_running_state(cx, add_body, (const void *const[]){function, name});
}

static int bind_scripts(lua_State *L) {
    chb_lua_bind_module(L, guest_state_of(L)->module);
    chb_lua_count_library(L);
    return 0;
}

void chb_lua_run_files(chb_context *cx) {
    guest_state *state = chb_lua_running_state(cx);
    if (state && chb_lua_protect(state, bind_scripts, NULL) && chb_lua_run(state, chb_lua_run_all, NULL) &&
        chb_lua_protect(state, chb_lua_take_census, NULL))
        chb_lua_rest(state);
}
