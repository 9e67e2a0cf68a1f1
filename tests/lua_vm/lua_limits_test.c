/* What holds Lua on its VM in: the time-out, the memory limit and the host's grants. Time here is counted in readings
 * of the clock. */
#include <cherub/context.h>
#include <cherub/source.h>
#include <cherub/state.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char lua[] = "---@param code string\n"
                          "function Run(code) assert(load(code))() end\n";
static const char node[] = "local Node = Object:extend()\n"
                           "Node.name = 'a name of some length'\n"
                           "function Node:Tie() self.link = Link() self.link.node = self self.data = {self, {}} end\n"
                           "return Node\n";
static const char angelscript[] = "class Link { Node@ node; array<string> names; dictionary more; }\n"
                                  "void swallow(Routine@ routine) { try { routine(); } catch {} }\n";

typedef struct host {
    chb_engine *engine;
    uint64_t now;
    size_t bytes, peak;
    long until_refusal; /* once it reaches zero, nothing more is given */
    char printed[256], report[1024], save[1 << 16];
    size_t save_size;
} host;

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    host *self = user;
    if (new_size > old_size && (!self->until_refusal || (self->until_refusal > 0 && !--self->until_refusal)))
        return NULL;
    self->bytes += new_size - old_size;
    if (self->bytes > self->peak) self->peak = self->bytes;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static uint64_t tick(void *user) { return ((host *)user)->now += 500; }

static void print(void *user, const char *text, size_t size) {
    host *self = user;
    snprintf(self->printed, sizeof self->printed, "%.*s", (int)size, text);
}

static void diagnose(void *user, const chb_diagnostic *diagnostic) {
    host *self = user;
    snprintf(self->report, sizeof self->report, "%s", diagnostic->message);
}

static void start(host *self, chb_engine_desc desc) {
    *self = (host){.until_refusal = -1};
    desc.user = self, desc.reallocate = reallocate, desc.clock = tick, desc.print = print, desc.diagnose = diagnose;
    self->engine = chb_engine_create(&desc);
    const chb_source_buffer buffers[] = {{"run.lua", lua, 0}, {"node.lua", node, 0}, {"link.as", angelscript, 0}};
    const chb_source_desc source = {.buffers = buffers, .buffer_count = CHB_COUNT(buffers), .tools_folder = TOOLS};
    if (chb_engine_load_source(self->engine, &source) != CHB_OK) fail_msg("%s", self->report);
}

static void stop(host *self) {
    self->until_refusal = -1;
    chb_engine_destroy(self->engine);
    assert_int_equal(self->bytes, 0);
}

static chb_status run(host *self, const char *code) {
    chb_callable callable;
    self->printed[0] = 0;
    const chb_status status = chb_engine_resolve(self->engine, &(chb_callable_desc){.function = "Run"}, &callable);
    return status ? status
                  : chb_engine_call(self->engine, callable, chb_no_instance(), CHB_VALUES(chb_text_value(code)), NULL);
}

static void assert_prints(host *self, const char *code, const char *expected) {
    if (run(self, code) != CHB_OK) fail_msg("%s", self->report);
    assert_string_equal(self->printed, expected);
}

static const char *const catchers[] = {
    "work()",
    "pcall(work)",
    "xpcall(work, function() print('handled') end)",
    "xpcall(error, work)",
    "coroutine.resume(coroutine.create(work))",
    "pcall(coroutine.wrap(work))",
    "load(work)",
    "pcall(table.sort, {1, 2}, work)",
    "pcall(function() local x <close> = setmetatable({}, {__close = function() error('other') end}) work() end)",
    ("local c = coroutine.create(function() local x <close> = setmetatable({}, {__close = work}) coroutine.yield() "
     "end) "
     "coroutine.resume(c) coroutine.close(c)")};

static void assert_stopped(host *self, const char *work, const char *catcher, chb_status expected) {
    char code[1024];
    snprintf(code, sizeof code, "local function work() %s end %s print('went on')", work, catcher);
    if (run(self, code) != expected || self->printed[0]) fail_msg("%s: %s%s", code, self->printed, self->report);
    assert_prints(self, "print(1)", "1\n");
}

static void nothing_swallows_the_time_out(void **state) {
    (void)state;
    static const uint8_t grants[] = {0, CHB_LUA_BYTECODE};
    for (size_t g = 0; g < CHB_COUNT(grants); g++) {
        host self;
        start(&self, (chb_engine_desc){.timeout_ms = 10, .lua_grants = grants[g]});
        for (size_t i = 0; i < CHB_COUNT(catchers); i++)
            assert_stopped(&self, "while true do end", catchers[i], CHB_ERROR_TIMEOUT);
        assert_stopped(&self, "while true do end", "swallow(work)", CHB_ERROR_TIMEOUT);
        assert_stopped(&self, "while true do end", "setmetatable({}, {__gc = work}) collectgarbage()",
                       CHB_ERROR_TIMEOUT);
        static const char closing[] =
            "local x <close> = setmetatable({}, {__close = function() while true do end end}) while true do end";
        assert_stopped(&self, closing, "work()", CHB_ERROR_TIMEOUT);
        assert_stopped(&self, closing, "Late = coroutine.create(work) coroutine.resume(Late)", CHB_ERROR_TIMEOUT);
        assert_prints(&self, "coroutine.close(Late) print(coroutine.status(Late))", "dead\n");
        stop(&self);
    }
}

static void nothing_dodges_the_time_out(void **state) {
    (void)state;
    static const char *const endless[] = {
        "repeat until false",
        "::again:: goto again",
        "for i = 1, math.huge do end",
        "for _ in math.abs, 1 do end",
        "return work()",
        "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(100)",
        "load('while true do end')()",
        "('a'):rep(5000):find('.-.-.-.-b')",
        "('a'):rep(40):gsub(('a?'):rep(40) .. ('a'):rep(40) .. 'b', '')",
        "for _ in ('('):rep(1e6):gmatch('%b()') do end",
        "local s = ('a'):rep(1e6) s:find(s:sub(5e5) .. 'b', 1, true)",
        "table.move({}, 1, 1 << 60, 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)",
        "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
        "table.sort(setmetatable({}, {__len = function() return 1 << 30 end, __index = type, __newindex = type}))"};
    host self;
    start(&self, (chb_engine_desc){.timeout_ms = 50});
    for (size_t i = 0; i < CHB_COUNT(endless); i++) assert_stopped(&self, endless[i], ";work()", CHB_ERROR_TIMEOUT);
    assert_prints(&self, "print(#(''):rep(1 << 60))", "0\n");
    stop(&self);
}

static void nothing_swallows_a_lack_of_memory(void **state) {
    (void)state;
    enum { LIMIT = 1 << 20 };
    static const char *const hoards[] = {"local t = {} while true do t = {t} end", "local s = ('x'):rep(1 << 24)",
                                         "local link = Link() link.names:resize(1 << 20)"};
    host self;
    start(&self, (chb_engine_desc){.memory_limit = LIMIT});
    for (size_t h = 0; h < CHB_COUNT(hoards); h++)
        for (size_t i = 0; i < CHB_COUNT(catchers); i++)
            assert_stopped(&self, hoards[h], catchers[i], CHB_ERROR_MEMORY);
    assert_true(self.peak <= LIMIT);
    stop(&self);
}

static void memory_stays_flat_over_cycles_that_cross_languages(void **state) {
    (void)state;
    host self;
    start(&self, (chb_engine_desc){0});
    assert_prints(&self, "kept = Node() kept:Tie() kept = kept.link for i = 1, 10000 do Node():Tie() end", "");
    const size_t early_peak = self.peak;
    assert_prints(&self, "for i = 1, 50000 do Node():Tie() end print(kept.node.data[1] == kept.node)", "true\n");
    assert_true(self.peak < 2 * early_peak);
    stop(&self);
    start(&self, (chb_engine_desc){.memory_limit = 1 << 20});
    assert_prints(&self, "for i = 1, 10000 do Node():Tie() end", "");
    stop(&self);
}

static bool write_save(void *user, const char *name, const void *bytes, size_t size) {
    (void)name;
    host *self = user;
    return size <= sizeof self->save && memcpy(self->save, bytes, self->save_size = size);
}

static size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    (void)name;
    const host *self = user;
    memcpy(bytes, self->save, capacity < self->save_size ? capacity : self->save_size);
    return self->save_size;
}

static void any_allocation_may_fail_without_a_leak(void **state) {
    (void)state;
    static const char work[] = "kept = Node() kept:Tie() kept.link.names = {kept.name, 'b'} kept.link.more.f = print "
                               "kept.f = function() return kept end swallow(kept.f) Timer.After(0, kept.f):Stop() "
                               "StartCoroutine(WaitSteps, 1):Stop() collectgarbage() print(vec3(1, 2, 3) * 2)";
    host self;
    start(&self, (chb_engine_desc){.unpooled = true});
    chb_context *cx = chb_engine_context(self.engine);
    const chb_storage storage = {&self, write_save, read_save, NULL};
    bool has_succeeded = false;
    for (long allowed = 1; !has_succeeded; allowed += 1 + allowed / 200) {
        self.until_refusal = allowed;
        has_succeeded = run(&self, work) == CHB_OK && run(&self, "kept.f = nil") == CHB_OK &&
                        run(&self, "kept = {}") == CHB_OK && (chb_collect(cx), chb_state_save(cx, &storage, "a")) &&
                        chb_state_load(cx, &storage, "a");
        if (!has_succeeded && self.until_refusal) fail_msg("%s %s", self.report, cx->exception.message);
        self.until_refusal = -1;
        chb_report_exception(cx);
        for (int step = 0; step < 2; step++) chb_engine_step(self.engine);
        assert_prints(&self, "print(Node().name)", "a name of some length\n");
    }
    stop(&self);
}

static void only_the_host_grants_files_processes_debugging_and_bytecode(void **state) {
    (void)state;
    static const char ask[] = "print(io.open ~= nil and dofile ~= nil, os.execute ~= nil, debug.sethook ~= nil, "
                              "load(string.dump(function() end)) ~= nil, package.loadlib)";
    static const struct {
        uint8_t grants;
        const char *answer;
    } cases[] = {{0, "false\tfalse\tfalse\tfalse\tnil\n"},
                 {CHB_LUA_FILES, "true\tfalse\tfalse\tfalse\tnil\n"},
                 {CHB_LUA_PROCESSES | CHB_LUA_DEBUG | CHB_LUA_BYTECODE, "false\ttrue\ttrue\ttrue\tnil\n"}};
    for (size_t i = 0; i < CHB_COUNT(cases); i++) {
        host self;
        start(&self, (chb_engine_desc){.timeout_ms = 1000, .lua_grants = cases[i].grants});
        assert_prints(&self, ask, cases[i].answer);
        stop(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_swallows_the_time_out),
                                       cmocka_unit_test(nothing_dodges_the_time_out),
                                       cmocka_unit_test(nothing_swallows_a_lack_of_memory),
                                       cmocka_unit_test(memory_stays_flat_over_cycles_that_cross_languages),
                                       cmocka_unit_test(any_allocation_may_fail_without_a_leak),
                                       cmocka_unit_test(only_the_host_grants_files_processes_debugging_and_bytecode)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
