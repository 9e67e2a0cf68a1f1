/* The CPU nanoseconds of each part of the C API, at a tenth of a usual size, that size, and ten times it. It prints a
 * line for each, with tabs. An argument chooses the parts whose names contain it. */
#include "measure.h"

#include <cherub/cherub.h>
#include <cherub/draw.h>
#include <cherub/input.h>
#include <cherub/json.h>
#include <cherub/scene.h>
#include <cherub/source.h>

#include <string.h>

#define OK(call) require((call) == CHB_OK, #call)
/* A step of a part, which is done for each `i` below the size. */
#define STEP(name, ...)            \
    static void name(uint32_t i) { \
        (void)i;                   \
        __VA_ARGS__;               \
    }

enum { LARGEST_SIZE = 100000, NAME_SIZE = 16 };

static chb_engine *engine;
static chb_context *cx;
static uint32_t size;
static chb_source_buffer source = {.name = "api.as"};
static const chb_source_desc scripts = {.buffers = &source, .buffer_count = 1, .tools_folder = TOOLS};
static char names[LARGEST_SIZE][NAME_SIZE], elements[LARGEST_SIZE][NAME_SIZE]; /* "n7" and "list[7]" */
static chb_instance subject, instances[LARGEST_SIZE];
static chb_callable act, callables[LARGEST_SIZE];
static chb_entity entities[LARGEST_SIZE];
static chb_module modules[LARGEST_SIZE];
static chb_value value;
static char *kept;
static size_t kept_size;

static bool write_save(void *user, const char *name, const void *bytes, size_t count) {
    (void)user, (void)name;
    free(kept);
    return (kept = malloc(kept_size = count)) && memcpy(kept, bytes, count);
}

static size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    (void)user, (void)name;
    memcpy(bytes, kept, capacity < kept_size ? capacity : kept_size);
    return kept_size;
}

static const chb_storage storage = {.write = write_save, .read = read_save};
static void ignore_primitive(void *user, const chb_primitive *primitive) { (void)user, (void)primitive; }
static const chb_canvas canvas = {.draw = ignore_primitive};

static chb_string name_of(uint32_t i) { return chb_string_constant(names[i], strlen(names[i])); }
static const chb_type *type_of(const char *name) { return chb_engine_find_type(engine, NULL, name); }
static chb_object *dictionary(void) { return *(chb_object **)(chb_instance_object(engine, subject) + 1); }

/* clang-format off */
STEP(add_module, modules[i].name = names[i]; OK(chb_engine_add_module(engine, &modules[i])))
STEP(find_module, require(chb_engine_find_module(engine, names[i]) != NULL, "the module"))
STEP(find_type, require(type_of(names[i]) != NULL, "the type"))
STEP(list_classes, require(chb_engine_list_classes(engine, NULL, "Base", NULL, 0) == size, "the classes"))
STEP(resolve, OK(chb_engine_resolve(engine, &(chb_callable_desc){.function = names[i]}, &callables[i])))
STEP(call_function, OK(chb_engine_call(engine, callables[i], chb_no_instance(), NULL, 0, &value)))
STEP(create, OK(chb_instance_create(engine, &(chb_instance_desc){.class_name = "Thing"}, &instances[i])))
STEP(create_each, OK(chb_instance_create(engine, &(chb_instance_desc){.class_name = names[i]}, &instances[i])))
STEP(replace, chb_instance_destroy(engine, instances[i]); create(i))
STEP(call_number, OK(chb_engine_call(engine, act, instances[i], CHB_VALUES(chb_real_value(0.5)), &value)))
STEP(call_text, OK(chb_engine_call(engine, act, instances[i], CHB_VALUES(chb_text_value(names[i])), &value)))
STEP(get_global, OK(chb_instance_get(engine, chb_no_instance(), names[i], &value)))
STEP(get_field, OK(chb_instance_get(engine, subject, names[i], &value)))
STEP(set_path, OK(chb_instance_set(engine, instances[i], "part.at.y", chb_int_value(i))))
STEP(list_fields, require(chb_instance_list_fields(engine, subject, "", NULL, NULL, 0) == size, "the fields"))
STEP(append, OK(chb_instance_resize(engine, subject, "list", i + 1));
     OK(chb_instance_set(engine, subject, elements[i], chb_int_value(i))))
STEP(set_entry, const chb_string key = name_of(i); chb_dictionary_set(cx, dictionary(), &key, &i, &chb_uint32_type, 0))
STEP(find_entry, const chb_string key = name_of(i); require(chb_dictionary_find(dictionary(), &key) != NULL, "the key"))
STEP(copy_json, const char *json; OK(chb_instance_to_json(engine, subject, &json));
     OK(chb_instance_from_json(engine, NULL, json, &instances[0])))
STEP(broadcast, require(chb_broadcast(cx, &chb_int32_type, &i), "the broadcast"))
STEP(step, chb_world_step(cx->world))
STEP(save, require(chb_state_save(cx, &storage, ""), "the save"))
STEP(load, require(chb_state_load(cx, &storage, ""), "the load"))
STEP(reload, OK(chb_engine_reload_source(engine, &scripts)))
STEP(spawn, const chb_string name = name_of(i); entities[i] = chb_scene_create_entity(cx, &name);
     chb_entity_attach(cx, &entities[i], type_of("Thing")); chb_world_start(cx->world))
STEP(respawn, chb_entity_destroy(cx, &entities[i]); spawn(i))
STEP(find_entity, const chb_string name = name_of(i); require(chb_scene_find(cx, &name).index != 0, "the entity"))
STEP(find_part, require(chb_entity_find_behaviour(cx, &entities[i], &chb_behaviour_type) != NULL, "the behaviour"))
STEP(chain, spawn(i); if (i) chb_entity_set_parent(cx, &entities[i], entities[i - 1]))
STEP(toggle, chb_entity_set_active(cx, entities, false); chb_entity_set_active(cx, entities, true))
STEP(paint, chb_world_paint(cx->world, &canvas))
STEP(press, require(chb_input_set_action(cx->world, names[i], true), "the action"))
STEP(create_and_save, create(i); if (i + 1 == size) save(0))
/* clang-format on */

typedef struct part {
    const char *name;
    uint32_t size;      /* a usual one */
    const char *script; /* what lies between two `$` comes once for each `#` below the size */
    void (*prepare)(uint32_t i), (*timed)(uint32_t i);
    enum { EACH, FIRST, ONCE } how; /* each `i`, again and again; each `i`, for the first time; all of them in one */
} part;

#define FUNCTIONS "$int n#() { return #; }$"
#define CLASSES "interface Base {} $class n# : Base { float Act(float x) { return x; } }$"
#define FIELDS "class Subject { $int n#;$ }"
#define THING "class Part { vec3 at; } class Thing { Part part; string name = 'a thing'; array<int> list = {1, 2}; }"
#define ENTITY "class Thing : Behaviour { void Start() { entity.Add<Draw::Shape>(); } void OnEnable() {} }"
#define TASK(start) "funcdef void Hears(int); class Thing { Thing() { " start "; } void Run() {} void Hear(int n) {} }"

static const part parts[] = {
    {"add a module", 10, "", NULL, add_module, FIRST},
    {"find a module", 10, "", add_module, find_module, EACH},
    {"find a class", 300, CLASSES, NULL, find_type, EACH},
    {"list a class", 300, CLASSES, NULL, list_classes, ONCE},
    {"resolve a function", 1000, FUNCTIONS, NULL, resolve, FIRST},
    {"resolve a function again", 1000, FUNCTIONS, resolve, resolve, EACH},
    {"call a function", 1000, FUNCTIONS, resolve, call_function, EACH},
    {"call a method of each class", 300, CLASSES, create_each, call_number, EACH},
    {"call with a double", 10000, "class Thing { double Act(double x) { return x; } }", create, call_number, EACH},
    {"call with text", 10000, "class Thing { string Act(string x) { return x; } }", create, call_text, EACH},
    {"create and destroy by name", 10000, THING, create, replace, EACH},
    {"get a global", 1000, "$int n#;$", NULL, get_global, EACH},
    {"get a field", 100, FIELDS, NULL, get_field, EACH},
    {"list a field", 100, FIELDS, NULL, list_fields, ONCE},
    {"set by a path", 10000, THING, create, set_path, EACH},
    {"append an element", 10000, "class Subject { array<int> list; }", NULL, append, FIRST},
    {"add a key", 10000, "class Subject { dictionary map; }", NULL, set_entry, FIRST},
    {"find a key", 10000, "class Subject { dictionary map; }", set_entry, find_entry, EACH},
    {"a field to JSON and back", 100, FIELDS, NULL, copy_json, ONCE},
    {"an element to JSON and back", 10000, "class Subject { array<int> list; }", append, copy_json, ONCE},
    {"tell a listener", 10000, TASK("Events::Listen(Hears(this.Hear))"), create, broadcast, ONCE},
    {"broadcast, by kinds of message", 100,
     "$class m# {} funcdef void f#(m#@); class n# { n#() { Events::Listen(f#(this.Hear)); } void Hear(m#@ m) {} }$",
     create_each, broadcast, EACH},
    {"run a timer", 10000, TASK("Timer::Every(0.01, Routine(this.Run))"), create, step, ONCE},
    {"start and end a task", 10000, TASK("Timer::After(9, Routine(this.Run))"), create, replace, EACH},
    {"save an instance", 10000, THING, create, save, ONCE},
    {"load an instance", 10000, THING, create_and_save, load, ONCE},
    {"save a class", 300, CLASSES, create_each, save, ONCE},
    {"reload an instance", 10000, THING, create, reload, ONCE},
    {"reload a delegate", 300, "funcdef int F(); $int n#() { return #; } F@ g# = n#;$", NULL, reload, ONCE},
    {"destroy and spawn", 10000, ENTITY, spawn, respawn, EACH},
    {"find an entity", 10000, ENTITY, spawn, find_entity, EACH},
    {"find a behaviour", 10000, ENTITY, spawn, find_part, EACH},
    {"add to a chain of parents", 10000, ENTITY, NULL, chain, FIRST},
    {"switch a descendant off and on", 10000, ENTITY, chain, toggle, ONCE},
    {"reload an entity", 10000, ENTITY, spawn, reload, ONCE},
    {"paint a shape", 10000, ENTITY, spawn, paint, ONCE},
    {"feed an action", 20, "", NULL, press, EACH},
};

static char *expand(const char *script) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (bool repeats = false; *script; repeats = !repeats) {
        const char *end = script + strcspn(script, "$");
        for (uint32_t i = 0; i < (repeats ? size : 1); i++)
            for (const char *c = script; c < end; c++) *c == '#' ? fprintf(out, "%u", i) : fputc(*c, out);
        script = end + (*end != 0);
    }
    fclose(out);
    return text;
}

static const part *current;

static void work(void) {
    for (uint32_t i = 0; i < (current->how == ONCE ? 1 : size); i++) current->timed(i);
}

static double nanoseconds(void) {
    const chb_module *const world = &chb_world_module;
    require((engine = chb_engine_create(&(chb_engine_desc){.modules = &world, .module_count = 1})) != NULL, "engine");
    chb_world_create(cx = chb_engine_context(engine), &(chb_world_desc){0});
    char *text = expand(current->script);
    source.text = text;
    OK(chb_engine_load_source(engine, &scripts));
    OK(chb_engine_resolve(engine, &(chb_callable_desc){.method = "Act"}, &act));
    if (type_of("Subject")) OK(chb_instance_create(engine, &(chb_instance_desc){.class_name = "Subject"}, &subject));
    for (uint32_t i = 0; current->prepare && i < size; i++) current->prepare(i);
    const double seconds = best_seconds(work, current->how == FIRST ? 1 : 3);
    require(!cx->failed && !cx->report_count, "no exception");
    chb_world_destroy(cx->world);
    chb_engine_destroy(engine);
    free(text);
    return seconds * 1e9 / size;
}

int main(int count, char **words) {
    for (uint32_t i = 0; i < LARGEST_SIZE; i++) {
        snprintf(names[i], NAME_SIZE, "n%u", i);
        snprintf(elements[i], NAME_SIZE, "list[%u]", i);
    }
    for (current = parts; current < parts + CHB_COUNT(parts); current++) {
        if (count > 1 && !strstr(current->name, words[1])) continue;
        printf("%s (%u)", current->name, current->size);
        for (size = current->size / 10; size <= current->size * 10; size *= 10) printf("\t%.1f", nanoseconds());
        puts("");
    }
}
