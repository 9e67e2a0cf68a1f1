/* Usage: stress_host PROJECT vm|native starve STRIDE
 *        stress_host PROJECT vm|native soak FRAMES
 * Plays a project whose class Spark has a template, and counts the engine's memory. */
#include "build/engine_source.h"
#include "state/templates.h"

#include <cherub/scripts.h>
#include <cherub/standard.h>
#include <cherub/world.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* What is read against one version of the classes. */
typedef struct content {
    chb_registry *registry;
    chb_templates *templates;
} content;

typedef struct host {
    chb_program_desc desc;
    chb_diagnostics diagnostics;
    chb_context *reader; /* holds the registries, and is never starved */
    content present, next;
    chb_engine *engine;
    size_t bytes, peak;
    long request_count, first_refused, last_refused;
    bool is_quiet, has_reported;
    char save[1 << 20];
    size_t save_size;
} host;

static void require(bool holds, const char *promise) {
    if (holds) return;
    fprintf(stderr, "A promise is broken: %s\n", promise);
    abort();
}

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    host *self = user;
    if (new_size && ++self->request_count >= self->first_refused && self->request_count <= self->last_refused)
        return NULL;
    self->bytes += new_size - old_size;
    if (self->bytes > self->peak) self->peak = self->bytes;
    if (new_size) return realloc(block, new_size);
    if (block) memset(block, 0xdd, old_size);
    free(block);
    return NULL;
}

static void ignore(void *user, const char *text, size_t size) { (void)user, (void)text, (void)size; }

static void report(void *user, const char *text, size_t size) {
    host *self = user;
    self->has_reported = true;
    if (!self->is_quiet) fwrite(text, 1, size, stderr);
}

static bool write_save(void *user, const char *name, const void *bytes, size_t size) {
    (void)name;
    host *self = user;
    return size <= sizeof self->save && memcpy(self->save, bytes, self->save_size = size);
}

static size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    (void)name;
    const host *self = user;
    if (capacity) memcpy(bytes, self->save, capacity < self->save_size ? capacity : self->save_size);
    return self->save_size;
}

static const chb_scene_data *find_template(void *user, const char *name) {
    return chb_templates_find(((host *)user)->present.templates, name);
}

static content read_content(host *self, const chb_program *program) {
    require(program, "the project compiles");
    content read = {.registry = chb_registry_create(self->reader, program->modules, program->module_count)};
    read.templates = chb_templates_create("templates", read.registry, CHB_SCENE_PLAY);
    require(chb_templates_add_classes(read.templates, &self->diagnostics), "the templates are right");
    return read;
}

static void free_content(content old) {
    chb_templates_free(old.templates);
    chb_registry_destroy(old.registry);
}

static const chb_scene_data *read_scene(host *self) {
    chb_scene *scene =
        chb_templates_load_scene(self->present.templates, "scenes/main.json", CHB_SCENE_PLAY, &self->diagnostics);
    require(scene, "the scene is right");
    chb_templates_adopt(self->present.templates, scene);
    return chb_scene_describe(scene, "main");
}

static chb_world *open_world(host *self, bool unpooled) {
    self->engine = chb_engine_create(&(chb_engine_desc){
        .user = self, .reallocate = reallocate, .print = ignore, .report = report, .unpooled = unpooled});
    const chb_world_desc desc = {.find_template = find_template, .user = self};
    return self->engine ? chb_world_create(chb_engine_context(self->engine), &desc) : NULL;
}

static void close_world(host *self, chb_world *world) {
    chb_world_destroy(world);
    chb_engine_destroy(self->engine);
    require(!self->bytes, "all memory is given back");
}

static bool save_and_load(host *self) {
    chb_context *cx = chb_engine_context(self->engine);
    const chb_storage storage = {self, write_save, read_save, NULL};
    const bool succeeded = chb_state_save(cx, &storage, "slot") && chb_state_load(cx, &storage, "slot");
    chb_report_exception(cx);
    return succeeded;
}

static void play(chb_world *world, long steps) {
    while (steps--) chb_world_step(world);
}

/* A whole life, from the engine's creation to its end. False if it never got as far as the refusal. */
static bool play_starved(host *self, const chb_program *program, const chb_scene_data *scene, long first, long last) {
    const chb_scripts scripts = {.load = chb_scripts_link,
                                 .reflected = program->modules,
                                 .reflected_count = program->module_count - 1,
                                 .module = program->modules[program->module_count - 1]};
    self->request_count = 0, self->first_refused = first, self->last_refused = last;
    chb_world *world = open_world(self, true);
    if (world && chb_engine_load(self->engine, &scripts) == CHB_OK) {
        chb_world_load(world, scene);
        play(world, 6);
        save_and_load(self);
        play(world, 4);
    }
    close_world(self, world);
    return self->request_count >= first;
}

/* Refuses one request alone, and then that one and all after it. Prints how many a life makes. */
static void starve(host *self, long stride) {
    chb_program *program = chb_program_load(&self->desc);
    self->present = read_content(self, program);
    const chb_scene_data *scene = read_scene(self);
    play_starved(self, program, scene, 0, 0);
    require(!self->has_reported, "the game plays when it has memory");
    printf("%ld\n", self->request_count);
    self->is_quiet = true;
    for (long first = 1; play_starved(self, program, scene, first, first); first += stride)
        play_starved(self, program, scene, first, LONG_MAX);
    free_content(self->present);
    chb_program_destroy(program);
}

static void switch_content(void *user) {
    host *self = user;
    free_content(self->present);
    self->present = self->next;
}

static void load_program(host *self) {
    chb_build *build = chb_build_run(&self->desc);
    chb_build_report(build, &self->diagnostics);
    *(self->present.registry ? &self->next : &self->present) = read_content(self, build->program);
    require(chb_engine_adopt(self->engine, build) == CHB_OK, "the program loads");
}

/* Prints the engine's peak and the resident memory for each period. The first half only plays, since a load or a
 * reload would hide what had piled up. */
static void soak(host *self, long frames) {
    enum { PERIODS = 6, SAVES_PER_PERIOD = 20, SAVES_PER_RELOAD = 5 };
    self->desc.is_reloadable = true;
    chb_world *world = open_world(self, false);
    load_program(self);
    chb_reload_listener listener = {.user = self, .switching = switch_content};
    chb_engine_add_reload_listener(self->engine, &listener);
    chb_world_load(world, read_scene(self));
    for (int period = 0; period < PERIODS; period++) {
        self->peak = 0;
        for (int i = 0; i < SAVES_PER_PERIOD; i++) {
            play(world, frames / PERIODS / SAVES_PER_PERIOD + 1);
            if (period < PERIODS / 2) continue;
            require(save_and_load(self), "the game is saved and loaded");
            if (i % SAVES_PER_RELOAD == 0) load_program(self);
        }
        size_t resident;
        uv_resident_set_memory(&resident);
        printf("%zu %zu\n", self->peak > self->bytes ? self->peak : self->bytes, resident);
    }
    require(!self->has_reported, "nothing goes wrong");
    free_content(self->present);
    close_world(self, world);
}

int main(int count, char **words) {
    static const chb_module *const built_in[] = {&chb_standard_module, &chb_task_module, &chb_world_module};
    static host self;
    if (count != 5 || uv_chdir(words[1])) return 2;
    self.desc = (chb_program_desc){.project = ".",
                                   .mode = strcmp(words[2], "vm") ? CHB_MODE_NATIVE : CHB_MODE_VM,
                                   .built_in = built_in,
                                   .built_in_count = CHB_COUNT(built_in),
                                   .diagnostics = &self.diagnostics,
                                   .tools_folder = TOOLS};
    chb_engine *reader = chb_engine_create(NULL);
    self.reader = chb_engine_context(reader);
    (strcmp(words[3], "soak") ? starve : soak)(&self, strtol(words[4], NULL, 10));
    chb_engine_destroy(reader);
    return 0;
}
