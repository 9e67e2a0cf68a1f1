/* The library `coroutine`. A coroutine is a table with hidden fields, and what is passed to one or from it waits in
 * globals meanwhile. */
#include "lang/lua/typed/lowering.h"

#include <cherub/frame.h>
#include <cherub/tasks.h>

static const char passed_in[] = "[resumed with]", passed_out[] = "[yielded]", running[] = "[running coroutine]";

void typed_try_thread_name(lowering *l, merge *ways, const value *table) {
    shape *own = typed_shape_of(&table->type);
    if (!l->whole->has_coroutines || (!own->is_map && !typed_field_slot(l, own, "[status]", false))) return;
    ir_block *is_plain = typed_if_kind(l, typed_raw_get(l, table, typed_name(l, "[status]")), ~MAY(NIL));
    typed_offer(l, ways, typed_name(l, "thread"));
    typed_open(l, is_plain);
}

static row *row_of(lowering *l, const invocation *call) { return NOTE(l, call->callee->detail, NULL, row); }

static values put(lowering *l, const invocation *call) {
    row *holder = row_of(l, call);
    l->whole->has_changed |= typed_join_row(l, l->whole->arena, holder, call->arguments);
    typed_name_slots(l, holder, call->callee->detail);
    typed_store_all(l, NULL, holder, call->arguments);
    return (values){0};
}

static values get(lowering *l, const invocation *call) { return typed_load_all(l, NULL, row_of(l, call)); }

/* It keeps no object alive. */
static values take(lowering *l, const invocation *call) {
    const row *holder = row_of(l, call);
    const values taken = get(l, call);
    FOR_EACH (i, holder->slots) typed_store(l, NULL, holder->slots.items[i], typed_never(l));
    return taken;
}

static values check_body(lowering *l, const invocation *call) {
    const value *body =
        typed_expect(l, typed_given_at(l, call->arguments, 0), MAY(SYMBOL), "bad argument #1 to 'create'", "function");
    typed_learn(l, &l->whole->has_coroutines, true);
    FOR_EACH (i, body->type.symbols)
        if (body->type.symbols.items[i]->closure && body->type.symbols.items[i]->closure->may_wait)
            typed_refuse(l, "in typed Lua a function that waits cannot be Lua's own coroutine; start it with "
                            "StartCoroutine" USE_THE_VM);
    return typed_one(l, body);
}

static values make_routine(lowering *l, const invocation *call) {
    const ir_operand routine = typed_make_delegate(l, call->arguments, &chb_routine_type);
    return typed_one(l, typed_object(l, routine, &chb_object_type, false));
}

static values run(lowering *l, const invocation *call) {
    const value *routine = typed_at(l, call->arguments, 0), *frames = typed_at(l, call->arguments, 1);
    const inferred any = {.kinds = MAY(OBJECT), .object = &chb_object_type};
    const ir_operand left =
        CALL(l, lua_resume, typed_cast(l, typed_part_as(l, routine, &any, PART_OBJECT), &chb_routine_type),
             typed_cast(l, typed_part_as(l, frames, &any, PART_OBJECT), &chb_frame_type));
    return typed_one(l, typed_object(l, left, &chb_object_type, true));
}

static values can_yield(lowering *l, const invocation *call) {
    return (void)call, typed_one(l, typed_boolean(l, CALL(l, lua_can_yield, {0})));
}

static values yield_now(lowering *l, const invocation *call) {
    CALL(l, lua_yield_now, {0});
    return (void)call, (values){0};
}

static const char create_source[] =
    "return function(given)\n"
    "  local body = __check_body(given)\n"
    "  local routine = __routine(function() __put_out(body(__take_in())) end)\n"
    "  return { ['[status]'] = 'suspended', ['[routine]'] = routine, ['[started]'] = false }\n"
    "end";

static const char status_source[] =
    "return function(thread)\n"
    "  if type(thread) ~= 'thread' then error('bad argument #1 (coroutine expected)') end\n"
    "  local status = thread['[status]']\n"
    /* An edit of a function cancels the coroutines that wait in it. */
    "  return status == 'suspended' and thread['[started]'] and not thread['[frames]'] and 'dead' or status\n"
    "end";

/* Gives true, or false and an error. */
static const char switch_source[] =
    "return function(thread, ...)\n"
    "  local function advance(it) it['[frames]'] = __run(it['[routine]'], it['[frames]']) end\n"
    "  local status = coroutine.status(thread)\n"
    "  if status == 'dead' then return false, 'cannot resume dead coroutine' end\n"
    "  if status ~= 'suspended' then return false, 'cannot resume non-suspended coroutine' end\n"
    "  local outer = nil\n"
    "  if coroutine.isyieldable() then outer = __get_running() end\n"
    "  if outer then outer['[status]'] = 'normal' end\n"
    "  thread['[status]'], thread['[started]'] = 'running', true\n"
    "  __set_running(thread)\n"
    "  __put_in(...)\n"
    "  local succeeded, problem = pcall(advance, thread)\n"
    "  __set_running(outer)\n"
    "  if outer then outer['[status]'] = 'running' end\n"
    "  if not succeeded then thread['[frames]'], thread['[error]'] = nil, problem end\n"
    "  thread['[status]'] = thread['[frames]'] and 'suspended' or 'dead'\n"
    "  return succeeded, problem\n"
    "end";

static const char resume_source[] = "return function(thread, ...)\n"
                                    "  local succeeded, problem = __switch(thread, ...)\n"
                                    "  if succeeded then return true, __take_out() end\n"
                                    "  return false, problem\n"
                                    "end";

static const char wrap_source[] = "return function(body)\n"
                                  "  local thread = coroutine.create(body)\n"
                                  "  return function(...)\n"
                                  "    local succeeded, problem = __switch(thread, ...)\n"
                                  "    if not succeeded then error(problem) end\n"
                                  "    return __take_out()\n"
                                  "  end\n"
                                  "end";

static const char yield_source[] =
    "return function(...)\n"
    "  if coroutine.isyieldable() then __put_out(...) __yield() return __take_in() end\n"
    "  if not (WaitSteps and pcall(WaitSteps, 1)) then error('attempt to yield from outside a coroutine') end\n"
    "end";

static const char close_source[] =
    "return function(thread)\n"
    "  local status, problem = coroutine.status(thread), thread['[error]']\n"
    "  if status ~= 'suspended' and status ~= 'dead' then error('cannot close a ' .. status .. ' coroutine') end\n"
    "  thread['[status]'], thread['[frames]'], thread['[error]'] = 'dead', nil, nil\n"
    "  if problem == nil then return true end\n"
    "  return false, problem\n"
    "end";

static const char running_source[] = "return function()\n"
                                     "  if coroutine.isyieldable() then return __get_running(), false end\n"
                                     "  return { ['[status]'] = 'running' }, true\n"
                                     "end";

const library_entry typed_coroutine_library[] = {{.name = "coroutine.create", .source = create_source},
                                                 {.name = "coroutine.status", .source = status_source},
                                                 {.name = "coroutine.resume", .source = resume_source},
                                                 {.name = "coroutine.wrap", .source = wrap_source},
                                                 {.name = "coroutine.yield", .source = yield_source},
                                                 {.name = "coroutine.close", .source = close_source},
                                                 {.name = "coroutine.running", .source = running_source},
                                                 {.name = "coroutine.isyieldable", .builtin = can_yield},
                                                 {.name = "__switch", .source = switch_source},
                                                 {.name = "__check_body", .builtin = check_body},
                                                 {.name = "__routine", .builtin = make_routine},
                                                 {.name = "__run", .builtin = run},
                                                 {.name = "__yield", .builtin = yield_now},
                                                 {.name = "__put_in", .builtin = put, .detail = passed_in},
                                                 {.name = "__take_in", .builtin = take, .detail = passed_in},
                                                 {.name = "__put_out", .builtin = put, .detail = passed_out},
                                                 {.name = "__take_out", .builtin = take, .detail = passed_out},
                                                 {.name = "__set_running", .builtin = put, .detail = running},
                                                 {.name = "__get_running", .builtin = get, .detail = running},
                                                 {0}};
