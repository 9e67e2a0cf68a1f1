/* A game with a world, whose scripts can be replaced, and whose saves stay in memory. */
#ifndef CHERUB_TESTS_GAME_FIXTURE_H
#define CHERUB_TESTS_GAME_FIXTURE_H

#include "build/program.h"
#include "world/state.h"

#include <cherub/engine.h>
#include <cherub/standard.h>

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { TEXT_SIZE = 1 << 14, BUILT_IN_COUNT = 3 };

typedef struct version {
    chb_program *program;
    chb_registry *registry;
    const chb_module *module;
} version;

typedef struct game {
    chb_engine *engine;
    chb_context *cx;
    chb_diagnostics diagnostics;
    version current;
    chb_storage storage;
    chb_transfer_desc hooks;
    unsigned char *save;
    size_t save_size, bytes_in_use;
    long allocations_left; /* if it is negative, there is no limit */
    char printed[TEXT_SIZE], notes[TEXT_SIZE], reports[TEXT_SIZE];
} game;

static inline void append(char *buffer, const char *text, size_t size) {
    const size_t used = strlen(buffer);
    snprintf(buffer + used, TEXT_SIZE - used, "%.*s", (int)size, text);
}
static inline void keep_printed(void *user, const char *text, size_t size) {
    append(((game *)user)->printed, text, size);
}
static inline void keep_report(void *user, const char *text, size_t size) {
    append(((game *)user)->reports, text, size);
}
static inline void keep_note(void *user, const char *message) {
    append(((game *)user)->notes, message, strlen(message));
    append(((game *)user)->notes, "\n", 1);
}

static inline void *counted_reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    game *self = user;
    if (new_size && self->allocations_left >= 0 && (!self->allocations_left || !self->allocations_left--)) return NULL;
    self->bytes_in_use += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    if (block) memset(block, 0xdd, old_size);
    free(block);
    return NULL;
}

static inline bool write_save(void *user, const char *name, const void *bytes, size_t size) {
    (void)name;
    game *self = user;
    free(self->save);
    self->save = memcpy(malloc(size), bytes, self->save_size = size);
    return true;
}

static inline size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    (void)name;
    const game *self = user;
    if (self->save_size) memcpy(bytes, self->save, capacity < self->save_size ? capacity : self->save_size);
    return self->save_size;
}

static inline version compile(game *self, const char *text) {
    static const chb_module *const built_in[] = {&chb_standard_module, &chb_task_module, &chb_world_module};
    const chb_source_desc source = {.buffers = &(chb_source_buffer){"game.as", text, 0}, .buffer_count = 1};
    chb_program *program = chb_program_load(&(chb_program_desc){.source = &source,
                                                                .mode = CHB_MODE_VM,
                                                                .built_in = built_in,
                                                                .built_in_count = BUILT_IN_COUNT,
                                                                .diagnostics = &self->diagnostics,
                                                                .tools_folder = TOOLS});
    if (!program) abort();
    return (version){program, chb_registry_create(self->cx, program->modules, program->module_count),
                     program->modules[program->module_count - 1]};
}

static inline void forget(version old) {
    chb_registry_destroy(old.registry);
    chb_program_destroy(old.program);
}

/* Gives what has been printed since the last time. */
static inline const char *call(game *self, const char *name) {
    static char printed[TEXT_SIZE];
    chb_slot unused;
    const chb_function *function = chb_registry_find_function(self->current.registry, NULL, name);
    if (function && !chb_call(self->cx, function, NULL, &unused)) chb_report_exception(self->cx);
    memcpy(printed, self->printed, TEXT_SIZE);
    self->printed[0] = 0;
    return printed;
}

static inline void play(game *self, int steps) {
    while (steps--) chb_world_step(self->cx->world);
}

static inline game *open_game(const char *text) {
    static const chb_module *const modules[] = {&chb_task_module, &chb_world_module};
    game *self = calloc(1, sizeof *self);
    self->allocations_left = -1;
    self->engine = chb_engine_create(&(chb_engine_desc){.user = self,
                                                        .modules = modules,
                                                        .module_count = CHB_COUNT(modules),
                                                        .print = keep_printed,
                                                        .report = keep_report,
                                                        .reallocate = counted_reallocate,
                                                        .timeout_ms = strstr(text, "LOOPS") ? 200 : 0,
                                                        .unpooled = true});
    self->cx = chb_engine_context(self->engine);
    self->storage = (chb_storage){self, write_save, read_save, keep_note};
    self->current = compile(self, text);
    chb_world_create(self->cx, &(chb_world_desc){.registry = self->current.registry, .storage = self->storage});
    assert_true(chb_module_attach(self->cx, self->current.module));
    return self;
}

static inline game *start_game(const char *text) {
    game *self = open_game(text);
    call(self, "Begin");
    assert_string_equal(self->reports, "");
    return self;
}

static inline void end_game(game *self) {
    chb_world_destroy(self->cx->world);
    chb_registry_destroy(self->current.registry);
    chb_engine_destroy(self->engine);
    chb_program_destroy(self->current.program);
    assert_int_equal(self->bytes_in_use, 0);
    free(self->save);
    free(self);
}

static inline bool switch_to(game *self, version next) {
    chb_transfer_desc desc = self->hooks;
    desc.removed = &self->current.module;
    desc.added = &next.module;
    desc.removed_count = desc.added_count = 1;
    desc.user = self;
    desc.note = keep_note;
    self->notes[0] = 0;
    const bool succeeded = chb_state_transfer(self->cx, &desc);
    self->allocations_left = -1;
    chb_report_exception(self->cx);
    if (!succeeded) return false;
    forget(self->current);
    self->current = next;
    self->cx->world->host.registry = next.registry;
    return true;
}

static inline bool reload(game *self, const char *text) {
    const version next = compile(self, text);
    if (switch_to(self, next)) return true;
    forget(next);
    return false;
}

/* Ends the game, and goes on with it from a save in another engine. */
static inline game *resume(game *old, const char *text) {
    assert_true(chb_state_save(old->cx, &old->storage, "slot"));
    game *self = open_game(text);
    write_save(self, "slot", old->save, old->save_size);
    memcpy(self->printed, old->printed, TEXT_SIZE);
    end_game(old);
    if (!chb_state_load(self->cx, &self->storage, "slot")) fail_msg("%s", self->cx->exception.message);
    return self;
}

#define assert_contains(text, part) \
    if (!strstr(text, part)) fail_msg("\"%s\" is not in \"%s\"", part, text)

/* A little of everything. `Show` prints all of it. */
#define BUSY_GAME                                                                                                      \
    "funcdef int Op(int); funcdef void Hears(int); enum Mood { Calm, Angry }\n"                                        \
    "interface Named { string Name(); }\n"                                                                             \
    "class Node : Named { Node@ other; array<int>@ shared; private string secret = 'none'; weakref<Node> weak;\n"      \
    "  Mood mood; vec3 at; int64 big; uint8 small; double real; array<array<string>> words;\n"                         \
    "  void Hide(string s) { secret = s; } string Name() { return secret; } int Add(int x) { return x + small; }\n"    \
    "  ~Node() { println('destructor'); } }\n"                                                                         \
    "class Tag : Component { int n; }\n"                                                                               \
    "class Walker : Behaviour { int steps; float eased;\n"                                                             \
    "  void Start() { println('start'); StartCoroutine(Routine(this.Walk)); Events::Listen(Hears(this.Hear));\n"       \
    "    Timer::Every(0.05, function() { Events::Broadcast(Random::Int(0, 99)); });\n"                                 \
    "    Tween::Number(0, 60, 1, Tween::NumberSetter(this.Ease)); }\n"                                                 \
    "  void Ease(float value) { eased = value; } void Hear(int n) { print(entity.name + n + ' '); }\n"                 \
    "  void Pause(int n) { string kept = 'a long text that is counted ' + n; WaitSteps(n); print(kept + ' '); }\n"     \
    "  void Walk() { for (int i = 1;; i++) { Pause(i); WaitUntil(function() { return Time::StepCount() % 2 == 0; }); " \
    "} }\n"                                                                                                            \
    "  void Update(float dt) { steps++; transform.position.x += 1; } void OnDestroy() { println('destroyed'); } }\n"   \
    "Node@ a; dictionary d; Op@ plain; Op@ bound; Op@ lambda; Entity parent, child, dead;\n"                           \
    "int Twice(int x) { return 2 * x; }\n"                                                                             \
    "void Begin() { @a = Node(); Node b; @a.other = b; @b.other = a; array<int> list = {1, 2};\n"                      \
    "  @a.shared = list; @b.shared = list; b.Hide('a secret of more than 14 bytes'); a.weak = weakref<Node>(b);\n"     \
    "  a.mood = Angry; a.at = vec3(1, 2, 3); a.big = -9000000000; a.small = 200; a.real = 0.1;\n"                      \
    "  a.words = {{'x'}, {}, {'y', 'z'}}; d['n'] = 4; d['r'] = 0.5; d['s'] = 'text'; @d['node'] = b; d['list'] = "     \
    "list;\n"                                                                                                          \
    "  d['v'] = vec3(4, 5, 6); d['mood'] = Angry; @plain = Twice; @bound = Op(a.Add);\n"                               \
    "  @lambda = function(x) { return x + 7; };\n"                                                                     \
    "  dead = Scene::CreateEntity('dead'); parent = Scene::CreateEntity('p'); child = Scene::CreateEntity('c');\n"     \
    "  dead.Destroy(); child.parent = parent; child.AddScript('Walker'); parent.AddScript('Walker');\n"                \
    "  cast<Tag>(child.Add('Tag')).n = 3; }\n"                                                                         \
    "void Show() { Node@ b = a.other; a.shared.insertLast(3); Named@ named = cast<Named>(d['node']); vec3 v;\n"        \
    "  d.get('v', v); Walker@ w = cast<Walker>(child.GetScript('Walker'));\n"                                          \
    "  println((b.other is a) + ' ' + b.shared.length() + b.Name() + (a.weak.get() is b) + a.mood + a.at.z + a.big "   \
    "+\n"                                                                                                              \
    "    a.real + a.words[2][1] + int(d['n']) + double(d['r']) + string(d['s']) + named.Name() + v.y +\n"              \
    "    cast<array<int>>(d['list']).length() + join(d.getKeys(), ',') + plain(1) + (plain is Twice) + bound(1) +\n"   \
    "    lambda(1) + dead.valid + child.parent.name + Scene::Find('c').id + w.steps + ' ' + w.eased + ' ' +\n"         \
    "    w.transform.worldPosition.x + cast<Tag>(child.Get('Tag')).n + Scene::CreateEntity('new').id); }\n"

#endif
