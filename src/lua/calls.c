/* Calls from Lua to the registry's functions. */
#include "lua/binding.h"

#include <cherub/runtime.h>
#include <cherub/tasks.h>

typedef struct argument {
    chb_parameter parameter; /* as this call settles it */
    void *storage;
    int index;     /* on Lua's stack, or zero */
    uint32_t held; /* the place of what the callee may replace */
    bool is_owned;
    guest_scratch scratch;
} argument;

typedef struct call {
    lua_State *L;
    guest_state *state;
    const chb_function *function;
    const chb_type *instance;
    argument *arguments;
    chb_slot *slots;
    int next_index;
    uint32_t count; /* of the arguments that are ready */
} call;

static void refuse_argument(const call *self, const argument *each) {
    lua_State *L = self->L;
    const char *name = chb_lua_bare_name(self->function->name);
    const char *misfit = chb_lua_misfit(L, each->index, each->parameter.type);
    const int number = each->index - (self->function->flags & CHB_FUNCTION_METHOD ? 1 : 0);
    if (!number) luaL_error(L, "calling '%s' on bad self (%s): call a method with a colon", name, misfit);
    lua_Debug frame;
    const bool has_colon =
        lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) && !strcmp(frame.namewhat, "method");
    luaL_error(L, "bad argument #%d to '%s' (%s)%s", number, name, misfit,
               has_colon && each->index == 1 ? ": call it with a dot" : "");
}

static void prepare_output(const call *self, argument *each) {
    const chb_type *type = each->parameter.type;
    if (chb_lua_is_struct(type)) {
        each->storage = chb_lua_new_struct(self->L, type)->value;
        return;
    }
    each->storage = memset(&each->scratch, 0, sizeof each->scratch);
    if (!chb_type_is_counted(type)) return;
    if (chb_is_embedded(type, each->parameter.flags))
        each->scratch.slot.object = chb_object_create(self->state->cx, type);
    each->held = chb_lua_hold(self->L, type, each->storage);
    each->is_owned = true;
    guest_check(self->L, self->state->cx);
}

/* The callee gets a value of its own if it may change or replace it. */
static void take_over(const call *self, argument *each) {
    const chb_type *type = each->parameter.type;
    chb_object **object = &each->scratch.slot.object;
    if (each->parameter.flags & CHB_COPIED && chb_type_is_object(type) && *object) {
        *object = chb_object_clone(self->state->cx, type, *object);
        chb_lua_hold(self->L, type, object);
        guest_check(self->L, self->state->cx);
    } else if (chb_lua_is_struct(type)) {
        const bool is_changed = chb_is_writable_address(each->parameter.flags);
        /* Otherwise a callback could change what is lent, or the callee a box that is shared. */
        if (is_changed ? !guest_binding_of(self->L, type)->shared : !type->release) return;
        each->storage = memcpy(chb_lua_new_struct(self->L, type)->value, each->storage, type->size);
        chb_value_retain(type, each->storage);
    } else if (chb_lua_is_returned(&each->parameter) && chb_type_is_counted(type)) {
        chb_value_retain(type, each->storage);
        each->held = chb_lua_hold(self->L, type, each->storage);
        each->is_owned = true;
    }
}

/* Between numbers and strings, as Lua's own library does. */
static void coerce(lua_State *L, int index, const chb_type *type) {
    if (type == &chb_string_type && lua_type(L, index) == LUA_TNUMBER) lua_tostring(L, index);
    if (type->kind > CHB_KIND_BOOL && type->kind < CHB_KIND_VALUE && lua_type(L, index) == LUA_TSTRING &&
        lua_isnumber(L, index) && lua_stringtonumber(L, lua_tostring(L, index)))
        lua_replace(L, index);
}

/* The values above the function are its first arguments. */
static const chb_type *funcdef_of_listener(lua_State *L, int index) {
    lua_Debug about;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">Su", &about);
    if (about.nparams != lua_gettop(L) - index + 1)
        luaL_error(L, "a listener takes one message; pass a method as `Events.Listen(self.OnHit, self)`");
    const guest_file *file = chb_lua_file_of_chunk(guest_state_of(L), about.source);
    for (const guest_listener *each = file ? file->listeners : NULL; each; each = each->next)
        if (each->line == about.linedefined && each->last_line == about.lastlinedefined) return each->funcdef;
    luaL_error(L, "say what this function takes, with `---@param name Type` above it");
    return &chb_void_type;
}

static void prepare_argument(call *self, uint32_t i) {
    lua_State *L = self->L;
    argument *each = &self->arguments[i];
    chb_parameter *parameter = &each->parameter;
    *parameter = chb_lua_settle(self->function->parameters[i], self->instance);
    each->is_owned = false;
    each->index = chb_lua_is_written(parameter) ? self->next_index++ : 0;
    if (parameter->flags & CHB_HIDDEN) {
        const bool is_type = parameter->type == &chb_type_type;
        const argument *any = i >= 2u - is_type ? each - 2 + is_type : NULL;
        if (any && self->function->parameters[any - self->arguments].type != &chb_any_type) any = NULL;
        if (is_type)
            self->slots[i].type = any ? any->parameter.type : self->instance;
        else
            self->slots[i].u64 = 0, self->slots[i].u32 = any ? any->parameter.flags & CHB_HANDLE : 0;
        return;
    }
    if (!each->index) {
        prepare_output(self, each);
    } else if (self->function == &chb_listen_function && lua_isfunction(L, each->index)) {
        parameter->type = funcdef_of_listener(L, each->index);
        if (lua_gettop(L) > each->index) chb_lua_bind_rest(L, each->index);
        each->storage = chb_lua_lend(L, each->index, parameter->type, CHB_HANDLE, &each->scratch);
    } else if (parameter->type == &chb_any_type) {
        uint32_t flags;
        each->storage = chb_lua_lend_any(L, each->index, &parameter->type, &flags, &each->scratch);
        parameter->flags |= flags;
    } else {
        coerce(L, each->index, parameter->type);
        const uint32_t flags = !i && self->function->flags & CHB_FUNCTION_METHOD ? CHB_CONST : parameter->flags;
        if (!(each->storage = chb_lua_lend(L, each->index, parameter->type, flags, &each->scratch)) ||
            (chb_type_is_object(parameter->type) && chb_lua_is_too_const(L, each->index, flags)))
            refuse_argument(self, each);
    }
    if (each->index && parameter->type->kind >= CHB_KIND_VALUE) take_over(self, each);
    if (parameter->flags & CHB_BY_ADDRESS || parameter->type->kind == CHB_KIND_VALUE)
        self->slots[i].address = each->storage;
    else
        self->slots[i] = each->scratch.slot;
}

/* The closure is written in Lua, so that an image can carry it. */
void chb_lua_bind_rest(lua_State *L, int index) {
    lua_getfield(L, LUA_REGISTRYINDEX, "bind");
    lua_insert(L, index);
    lua_call(L, lua_gettop(L) - index, 1);
}

static void fit_arguments(lua_State *L, const guest_callee *callee) {
    const chb_function *function = callee->function;
    const int count = lua_gettop(L), most = (int)callee->most;
    luaL_checkstack(L, 2 * (int)function->parameter_count + LUA_MINSTACK, NULL);
    if (function == &chb_listen_function && lua_isfunction(L, 1)) return;
    if (count > most && most && function->parameters[function->parameter_count - 1].type->kind == CHB_KIND_DELEGATE)
        chb_lua_bind_rest(L, most);
    if (count < (int)callee->least) lua_settop(L, (int)callee->least);
    if (count < most && callee->least < callee->most) chb_lua_push_defaults(L, callee);
    if (count > most) lua_settop(L, most);
}

static void check_receiver(call *self) {
    const guest_box *box = guest_box_at(self->L, 1);
    const chb_type *type = box ? box->binding->type : &chb_void_type;
    if (lua_isnil(self->L, 1)) refuse_argument(self, &(argument){self->function->parameters[0], .index = 1});
    if (box && !(self->function->parameters[0].flags & CHB_CONST) && !(self->function->flags & CHB_FUNCTION_PURE))
        guest_require_changeable(self->L, box);
    if (type->instance_of && type->instance_of == self->function->owner) self->instance = type;
    if (type->guard && self->state->cx->flow == CHB_FLOW_RUNNING) chb_lua_guard(self->L, box);
    if (box && (!self->function->invoke || self->function->flags & CHB_FUNCTION_ABSTRACT) && self->function->owner &&
        self->function->owner->kind == CHB_KIND_INTERFACE)
        self->function = chb_type_resolve(type, self->function);
}

/* A table that stood for an array gets what the callee made of that. */
static void copy_back(lua_State *L, const argument *each) {
    const chb_array *array = (const chb_array *)each->scratch.slot.object;
    const chb_type *type = array->object.type;
    for (size_t i = lua_rawlen(L, each->index); i > array->length; i--)
        lua_pushnil(L), lua_rawseti(L, each->index, (lua_Integer)i);
    for (size_t i = 0; i < array->length; i++) {
        chb_lua_push_as(L, type->element, type->element_flags, (const char *)array->items + i * type->element_size);
        lua_rawseti(L, each->index, (lua_Integer)i + 1);
    }
}

static int push_outputs(const call *self) {
    lua_State *L = self->L;
    int count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const argument *each = &self->arguments[i];
        const uint32_t flags = each->parameter.flags;
        if (flags & (CHB_HIDDEN | CHB_CONST) || each->parameter.type->kind == CHB_KIND_VOID) continue;
        if (chb_lua_is_returned(&each->parameter)) {
            chb_lua_push(L, each->parameter.type, each->storage);
            count++;
        } else if (flags & CHB_BY_ADDRESS) {
            const guest_box *box = guest_box_at(L, each->index);
            if (box && box->origin && !(self->function->flags & CHB_FUNCTION_PURE))
                chb_lua_write_back(L, each->index, NULL);
        } else if (each->parameter.type->kind == CHB_KIND_ARRAY && !(flags & CHB_COPIED) && !self->function->entry &&
                   !self->function->code && lua_istable(L, each->index)) {
            copy_back(L, each);
        }
    }
    return count;
}

static int repeat_call(lua_State *L, int status, lua_KContext callee) {
    (void)status;
    return chb_lua_call_function(L, (const guest_callee *)callee, GUEST_CALL_OR_WAIT);
}

/* The same call ends the wait, and must get the very objects that this one was given. */
static int await(const call *self, const guest_callee *callee, uint32_t held_count) {
    for (uint32_t i = 0; i < self->count; i++) {
        const argument *each = &self->arguments[i];
        if (!each->index || !chb_type_is_object(each->parameter.type) || !each->scratch.slot.object) continue;
        chb_lua_push_box(self->L, each->scratch.slot.object, each->scratch.slot.object->type);
        lua_replace(self->L, each->index);
    }
    lua_settop(self->L, (int)callee->most);
    guest_let_go(self->state, held_count);
    return chb_lua_suspend(self->L, (lua_KContext)callee, repeat_call);
}

static bool can_wait(lua_State *L, const chb_function *function, guest_call_mode mode) {
    const chb_lua_activation *activation = guest_state_of(L)->host->innermost;
    const bool is_free = mode == GUEST_CALL_OR_WAIT && activation && activation->is_entry && lua_isyieldable(L);
    if (is_free || !(function->flags & CHB_FUNCTION_WAITS)) return is_free;
    return luaL_error(L, "%s cannot wait inside a metamethod, or a function that a library called", function->name);
}

/* A task ends with the behaviour whose method started it, whoever called that. */
static chb_object *choose_owner(const call *self) {
    const guest_box *box = self->function->result.type == &chb_task_type ? chb_lua_find_self(self->L) : NULL;
    chb_object *object = box && box->binding->type->kind == CHB_KIND_CLASS ? box->value : NULL;
    return object && (object->state & CHB_STATE_OWNER || !self->state->cx->owner) ? object : self->state->cx->owner;
}

static void invoke(const call *self, guest_call_mode mode, void *result) {
    chb_context *cx = self->state->cx;
    const chb_function *function = self->function;
    if (!function->invoke) luaL_error(self->L, "'%s' is abstract", function->name);
    const bool waits = (function->flags & CHB_FUNCTION_WAITS || function->entry || function->code) &&
                       can_wait(self->L, function, mode);
    if (!chb_check_stack(cx)) chb_lua_throw(self->L);
    for (uint32_t i = 0; i < self->count; i++)
        if (function->parameters[i].flags & CHB_OWNED) chb_retain(self->slots[i].object);
    chb_object *outer_owner = cx->owner;
    cx->owner = choose_owner(self);
    cx->call_depth -= waits;
    function->invoke(cx, function, self->slots, result);
    cx->call_depth += waits;
    cx->owner = outer_owner;
    for (const argument *each = self->arguments; each < self->arguments + self->count; each++)
        if (each->is_owned) self->state->held.items[each->held].value = each->scratch;
}

/* A misspelt method is nil, which the callee knows only as a null handle. */
static void explain_failure(const call *self) {
    chb_context *cx = self->state->cx;
    if (self->function->entry || self->function->code || cx->exception.depth ||
        !chb_exception_is_fault(&cx->exception, CHB_FAULT_NULL))
        return;
    for (const argument *each = self->arguments; each < self->arguments + self->count; each++)
        if (each->index && each->parameter.type->kind == CHB_KIND_DELEGATE && lua_isnil(self->L, each->index) &&
            chb_catch(cx))
            refuse_argument(self, each);
}

static void push_result(const call *self, chb_parameter returned, void *result, guest_call_mode mode) {
    if (returned.flags & CHB_BY_ADDRESS && !(result = *(void **)result)) chb_lua_fail(self->L, CHB_FAULT_NULL);
    if (mode == GUEST_CALL_FOR_ADDRESS)
        lua_pushlightuserdata(self->L, result);
    else
        chb_lua_push_as(self->L, returned.type, returned.flags, result);
}

/* A const method of an array gives a handle as the array has it. */
static chb_parameter settle_result(const call *self) {
    chb_parameter result = chb_lua_settle(self->function->result, self->instance);
    if (self->instance && self->function->result.type == &chb_element_type && result.flags & CHB_HANDLE)
        result.flags = (result.flags & ~(uint32_t)CHB_CONST) | self->instance->element_flags;
    return result;
}

int chb_lua_call_function(lua_State *L, const guest_callee *callee, guest_call_mode mode) {
    argument arguments[GUEST_MOST_PARAMETERS];
    chb_slot slots[GUEST_MOST_PARAMETERS];
    call self = {L, guest_state_of(L), callee->function, NULL, arguments, slots, 1, 0};
    const chb_context *cx = self.state->cx;
    const uint32_t held_count = self.state->held.count;
    if (cx->flow == CHB_FLOW_RUNNING) guest_safe_point(self.state);
    if (CHB_UNLIKELY(self.state->doomed_count)) chb_lua_run_finalizers(self.state);
    fit_arguments(L, callee);
    if (self.function->flags & CHB_FUNCTION_METHOD) check_receiver(&self);
    while (self.count < self.function->parameter_count) prepare_argument(&self, self.count++);

    const bool has_result = guest_has_result(self.function);
    const chb_parameter returned = settle_result(&self);
    const bool is_copy = has_result && !(returned.flags & CHB_BY_ADDRESS);
    const bool is_boxed = is_copy && chb_lua_is_struct(returned.type) && !guest_binding_of(L, returned.type)->shared;
    guest_scratch scratch;
    void *result = is_boxed ? chb_lua_new_struct(L, returned.type)->value : &scratch;
    invoke(&self, mode, result);
    if (is_copy && !is_boxed &&
        (chb_type_is_object(returned.type) ? returned.flags & CHB_OWNED : !!returned.type->release))
        chb_lua_hold(L, returned.type, result);
    if (CHB_UNLIKELY(cx->failed)) explain_failure(&self), chb_lua_throw(L);
    if (CHB_UNLIKELY(cx->flow == CHB_FLOW_SUSPENDING)) return await(&self, callee, held_count);
    if (has_result && !is_boxed) push_result(&self, returned, result, mode);
    const int count = has_result + (mode == GUEST_CALL_FOR_ADDRESS ? 0 : push_outputs(&self));
    guest_let_go(self.state, held_count);
    return count;
}

static int call_overloads(lua_State *L) {
    const guest_callee *callee = chb_lua_require_callee(L, guest_upvalue(L));
    if (!(callee->function->flags & CHB_FUNCTION_WAITS) || guest_is_own_thread(L) || !lua_isyieldable(L))
        return chb_lua_call_function(L, callee, GUEST_CALL_OR_WAIT);
    lua_Debug frame;
    lua_getstack(L, 0, &frame);
    lua_getinfo(L, "f", &frame);
    lua_insert(L, 1);
    return chb_lua_park(L);
}

/* One function of numbers, which are all of one kind unless `uniform` is void. Whatever is unusual takes the general
 * way. */
static CHB_INLINE int call_with_numbers(lua_State *L, chb_kind uniform) {
    const guest_callee *callee = guest_upvalue(L);
    chb_slot slots[GUEST_PLAIN_PARAMETERS], result;
    for (int i = (int)callee->most; i; i--)
        if (!guest_convert_number(L, i, uniform ? uniform : (chb_kind)callee->kinds[i - 1], &slots[i - 1]))
            return call_overloads(L);
    chb_context *cx = guest_state_of(L)->cx;
    if (chb_poll(cx)) callee->function->invoke(cx, callee->function, slots, &result);
    guest_check(L, cx);
    if (!callee->result_kind) return 0;
    guest_push_number(L, uniform ? uniform : (chb_kind)callee->result_kind, &result);
    return 1;
}

static int call_with_any(lua_State *L) { return call_with_numbers(L, CHB_KIND_VOID); }
static int call_with_ints(lua_State *L) { return call_with_numbers(L, CHB_KIND_INT32); }
static int call_with_floats(lua_State *L) { return call_with_numbers(L, CHB_KIND_FLOAT); }

static lua_CFunction way_to_call(const guest_callee *list) {
    if (!list->is_plain || list->next) return call_overloads;
    chb_kind kind = (chb_kind)(list->result_kind ? list->result_kind : list->kinds[0]);
    for (uint32_t i = 0; i < list->most; i++)
        if (list->kinds[i] != kind) kind = CHB_KIND_VOID;
    return kind == CHB_KIND_INT32 ? call_with_ints : kind == CHB_KIND_FLOAT ? call_with_floats : call_with_any;
}

void chb_lua_push_overloads(lua_State *L, guest_callee *list) {
    lua_pushlightuserdata(L, list);
    lua_pushcclosure(L, way_to_call(list), 1);
}

guest_callee *chb_lua_overloads_at(lua_State *L, int index) {
    const lua_CFunction function = lua_tocfunction(L, index);
    if (function != call_overloads && function != call_with_any && function != call_with_ints &&
        function != call_with_floats)
        return NULL;
    lua_getupvalue(L, index, 1);
    guest_callee *list = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return list;
}

int chb_lua_call_delegate(lua_State *L) {
    const chb_delegate *delegate = guest_box_at(L, 1)->value;
    const guest_callee *callee = chb_lua_callee_of(L, delegate->function);
    if (!callee) return luaL_error(L, "'%s' has too many parameters", delegate->function->name);
    if (delegate->target) chb_lua_push_box(L, delegate->target, delegate->target->type), lua_insert(L, 2);
    lua_remove(L, 1);
    return chb_lua_call_function(L, callee, GUEST_CALL_OR_WAIT);
}
