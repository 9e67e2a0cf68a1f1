/* When a sample is due, every instruction becomes a trap. The first to run reads the stack and puts them all back. So
 * between samples the scripts run as they always do, and a sample is at most one instruction late. */
#include "profiler.h"

#include "debug/stack.h"
#include "runtime/internal.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

/* A sample costs about a nanosecond for each instruction, and as much as OVERHEAD more. Its rate falls to match. */
enum { DEEPEST_STACK = 128, OVERHEAD = 1000, EXACT_ALLOCATIONS_BUDGET = 400000 };

struct cli_profiler {
    vm_observer observer;
    chb_allocation_sampler allocations;
    cli_profile profile;
    chb_context *context;
    const vm_program *program;
    debug_lua_listener *lua;
    uint32_t sample_cost;
    chb_map functions_by_name, functions_by_address, paths;
    const cli_call_path *outside; /* for what no script has called */

    uint64_t allocation_count, allocation_period, random;
    cli_cost pending;

    /* What the signal handler writes. */
    pthread_t thread;
    vm_word trap;
    uint64_t last_tick;
    _Atomic uint64_t script_nanoseconds, outside_nanoseconds;
    _Atomic(const char *) top_at_tick;
    volatile sig_atomic_t is_armed;
};

/* A signal handler can reach nothing else. */
static _Atomic(cli_profiler *) running;

static uint64_t processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * CHB_SECOND + (uint64_t)now.tv_nsec;
}

static bool is_in_script(const cli_profiler *self) { return self->context->vm && self->context->vm->entry; }

static void set_traps(cli_profiler *self, bool is_armed) {
    if (self->is_armed == is_armed) return;
    for (uint32_t i = 0; i < self->program->function_count; i++) {
        vm_code *code = (vm_code *)self->program->functions[i];
        for (uint32_t j = 0; j < code->mark_count; j++)
            code->words[code->marks[j].position] = is_armed ? self->trap : code->marks[j].original;
    }
    debug_lua_set_interest(self->lua, is_armed ? DEBUG_LUA_ANY_INSTRUCTION : DEBUG_LUA_ERRORS);
    self->is_armed = is_armed;
}

static void tick(int number) {
    (void)number;
    cli_profiler *self = running;
    if (!self || !pthread_equal(self->thread, pthread_self())) return;
    const uint64_t now = processor_time(), elapsed = now - self->last_tick;
    self->last_tick = now;
    if (is_in_script(self)) {
        self->script_nanoseconds += elapsed;
        self->top_at_tick = self->context->vm->top;
        set_traps(self, true);
    } else {
        self->outside_nanoseconds += elapsed;
    }
}

/* A site of Lua's VM does not last, nor do its texts. */
static cli_hot_spot *function_at(cli_profiler *self, const chb_site *site, bool lasts) {
    chb_arena *arena = &self->profile.arena;
    cli_hot_spot *function = lasts ? chb_map_get_pointer(&self->functions_by_address, site) : NULL;
    if (function) return function;
    if (!(function = chb_map_get_text(&self->functions_by_name, site->function))) {
        function = NEW(arena, cli_hot_spot);
        *function = (cli_hot_spot){.name = chb_arena_format(arena, "%s", site->function),
                                   .file = site->file ? chb_arena_format(arena, "%s", site->file) : NULL,
                                   .line = site->line,
                                   .index = self->profile.functions.count};
        APPEND(arena, self->profile.functions, function);
        chb_map_set_text(arena, &self->functions_by_name, site->function, function);
    }
    if (site->line < function->line) function->line = site->line;
    if (lasts) chb_map_set_pointer(arena, &self->functions_by_address, site, function);
    return function;
}

static const cli_call_path *extend(cli_profiler *self, const cli_call_path *caller, cli_hot_spot *function) {
    const cli_call_path key = {caller, function}, *path = chb_map_get(&self->paths, &key, sizeof key);
    if (path) return path;
    path = chb_arena_copy(&self->profile.arena, &key, sizeof key);
    chb_map_set(&self->profile.arena, &self->paths, &key, sizeof key, path);
    return path;
}

static const cli_call_path *path_to(cli_profiler *self, debug_stack stack) {
    cli_hot_spot *functions[DEEPEST_STACK];
    uint32_t count = 0;
    while (count < DEEPEST_STACK && debug_stack_next(&stack))
        if (stack.site->function) functions[count++] = function_at(self, stack.site, !stack.lua.thread);
    const cli_call_path *path = NULL;
    while (count) path = extend(self, path, functions[--count]);
    return path ? path : self->outside;
}

static void add_sample(cli_profiler *self, const cli_call_path *path, cli_cost cost) {
    cli_profile *profile = &self->profile;
    if (!profile->samples.count || profile->samples.items[profile->samples.count - 1].path != path)
        APPEND(&profile->arena, profile->samples, (cli_sample){.path = path});
    for (int i = 0; i < CLI_MEASURE_COUNT; i++)
        profile->samples.items[profile->samples.count - 1].cost.of[i] += cost.of[i];
}

static void add_time_outside(cli_profiler *self) {
    const uint64_t elapsed = atomic_exchange(&self->outside_nanoseconds, 0);
    if (elapsed) add_sample(self, self->outside, (cli_cost){{elapsed}});
}

static void take_sample(vm_observer *observer, const vm_activation *trapped, vm_mark *mark) {
    cli_profiler *self = (cli_profiler *)observer;
    set_traps(self, false);
    cli_cost cost = self->pending;
    self->pending = (cli_cost){0};
    cost.of[CLI_NANOSECONDS] = atomic_exchange(&self->script_nanoseconds, 0);
    add_time_outside(self);
    if (!trapped) {
        add_sample(self, path_to(self, debug_stack_in_lua(self->context)), cost);
        return;
    }
    /* An allocation or a call of C is the work of the instruction before, which may end an inlined function. */
    vm_activation at = *trapped;
    const vm_word *before = mark > at.code->marks ? at.code->words + mark[-1].position : at.word;
    if (cost.of[CLI_ALLOCATIONS] || (self->context->vm->noted.word == before && self->top_at_tick != at.frame))
        at.word = before;
    add_sample(self, path_to(self, debug_stack_at(self->context, &at, vm_site_at(at.code, at.word))), cost);
}

/* At first each allocation is a sample. Later one stands for many, at uneven intervals that no loop can fall in with.
 */
static void note_allocation(chb_allocation_sampler *sampler, size_t size) {
    cli_profiler *self = (cli_profiler *)(void *)((char *)sampler - offsetof(cli_profiler, allocations));
    const uint64_t count = self->allocation_period, longest = UINT64_C(8) * self->sample_cost;
    if (is_in_script(self)) {
        self->pending.of[CLI_ALLOCATIONS] += count;
        self->pending.of[CLI_BYTES] += count * size;
        set_traps(self, true);
    } else {
        add_sample(self, self->outside, (cli_cost){{0, count, count * size}});
    }
    self->allocation_count += count;
    const uint64_t period = self->allocation_count / (16 + EXACT_ALLOCATIONS_BUDGET / self->sample_cost);
    self->random = self->random * UINT64_C(6364136223846793005) + 1;
    self->allocation_period = 1 + (self->random >> 33) % (1 + 2 * (period < longest ? period : longest));
    sampler->countdown = (uint32_t)self->allocation_period;
}

static void mark_every_instruction(cli_profiler *self, vm_code *code) {
    code->marks = NEW_ARRAY(&self->profile.arena, vm_mark, code->line_count);
    code->mark_count = code->line_count;
    for (uint32_t i = 0; i < code->line_count; i++)
        code->marks[i] = (vm_mark){.position = code->lines[i].position,
                                   .site = code->lines[i].site,
                                   .is_armed = true,
                                   .original = code->words[code->lines[i].position]};
    self->sample_cost += code->mark_count;
}

static void set_timer(uint32_t microseconds) {
    const struct timeval interval = {microseconds / 1000000, microseconds % 1000000};
    setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
}

cli_profiler *cli_profiler_start(cli_host *host) {
    static const chb_site outside = {.function = "(engine)"};
    static const vm_program no_program;
    cli_profiler *self = calloc(1, sizeof *self);
    if (!self) abort();
    const vm_program *program = vm_program_of(host->program->modules[host->program->module_count - 1]);
    self->observer.trapped = take_sample;
    self->allocations = (chb_allocation_sampler){1, note_allocation};
    self->allocation_period = 1;
    self->context = host->context;
    self->program = program ? program : &no_program;
    self->sample_cost = OVERHEAD;
    self->outside = extend(self, NULL, function_at(self, &outside, true));
    self->lua = debug_lua_listen(host->context);
    for (uint32_t i = 0; i < self->program->function_count; i++)
        mark_every_instruction(self, (vm_code *)self->program->functions[i]);
    self->trap = vm_handler_word(VM_TRAP);
    self->thread = pthread_self();
    self->last_tick = processor_time();
    host->engine->observer = &self->observer.base;
    chb_runtime_of(self->context)->sampler = &self->allocations;
    running = self;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    set_timer(1000 + self->sample_cost / 4);
    return self;
}

cli_profile cli_profiler_stop(cli_profiler *self) {
    set_timer(0);
    running = NULL;
    set_traps(self, false);
    for (uint32_t i = 0; i < self->program->function_count; i++)
        ((vm_code *)self->program->functions[i])->mark_count = 0;
    debug_lua_stop_listening(self->lua);
    self->context->engine->observer = NULL;
    chb_runtime_of(self->context)->sampler = NULL;
    add_time_outside(self);
    const cli_profile profile = self->profile;
    free(self);
    return profile;
}
