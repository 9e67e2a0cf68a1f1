#include "game.h"

#include <cherub/standard.h>

/* What follows `start` in `text`, or null. Takes null. */
static const char *after(const char *text, const char *start) {
    for (; text && *start; start++) text = *text == *start ? text + 1 : NULL;
    return text;
}

static bool is_same(const char *text, const char *other) { return (text = after(text, other)) && !*text; }

static bool is_file_named(const char *file, const char *name) {
    return is_same(file, name) || is_same(after(file, name), ".json");
}

/* "arena" is scenes/arena.json. A script may also give the file's name, or its path within the project. */
static const chb_scene_data *find_scene(const char *name) {
    for (const chb_game_scene *scene = chb_exported_game.scenes; scene->name; scene++)
        if (is_file_named(after(scene->name, "scenes/"), name)) return scene->data;
    for (const chb_game_scene *scene = chb_exported_game.scenes; scene->name; scene++)
        if (is_file_named(scene->name, name)) return scene->data;
    return NULL;
}

static bool has_scene(void *user, const char *name) {
    (void)user;
    return find_scene(name) != NULL;
}

static const chb_scene_data *find_template(void *user, const char *name) {
    (void)user;
    const chb_game_scene *each = chb_exported_game.templates;
    while (each->name && !is_same(each->name, name)) each++;
    return each->data;
}

static bool read_number(const char *text, uint64_t largest, uint64_t *number) {
    *number = 0;
    if (!text || !*text) return false;
    for (; *text >= '0' && *text <= '9' && *number < UINT64_MAX / 10; text++)
        *number = *number * 10 + (unsigned)(*text - '0');
    return !*text && *number <= largest;
}

bool chb_game_read_options(char *const *words, chb_game_options *options) {
    uint64_t seed = 0;
    options->frames = UINT64_MAX;
    for (; *words; words++) {
        const char *frames = after(*words, "--frames"), *rest = frames ? frames : after(*words, "--seed");
        if (!rest || !read_number(*rest ? after(rest, "=") : *++words, frames ? UINT64_MAX : UINT32_MAX,
                                  frames ? &options->frames : &seed))
            return false;
    }
    options->seed = (uint32_t)seed;
    return true;
}

bool chb_game_open(chb_session *session, const chb_context_desc *host, const chb_storage *storage, uint32_t seed) {
    static const char no_memory[] = "game: error: out of memory\n";
    const chb_game *game = &chb_exported_game;
    chb_context_desc desc = *host;
    desc.timeout_ms = game->timeout_ms;
    chb_context *cx = chb_context_create(&desc);
    *session = (chb_session){.context = cx};
    if (cx && (!CHB_USES(LOOKUPS) || !game->named_classes ||
               (session->registry = chb_registry_create(cx, &game->named_classes, 1))))
        session->world =
            chb_world_create(cx, &(chb_world_desc){.registry = session->registry,
                                                   .has_scene = CHB_USES(SCENE_REQUESTS) ? has_scene : NULL,
                                                   .find_template = find_template,
                                                   .seed = seed,
                                                   .storage = storage ? *storage : (chb_storage){0}});
    if (session->world)
        chb_world_set_screen(session->world, game->width, game->height);
    else
        host->report(host->user, no_memory, sizeof no_memory - 1);
    return session->world != NULL;
}

bool chb_game_start(chb_session *session) {
    chb_context *cx = session->context;
    /* A save finds its types in the attached modules. These have no code to run, so other games do without them. */
    if (CHB_USES(SAVES) && chb_module_attach(cx, &chb_standard_module) && chb_module_attach(cx, &CHB_TASK_MODULE))
        chb_module_attach(cx, &chb_world_module);
    for (const chb_module *const *module = chb_exported_game.modules; *module; module++) {
        if (cx->failed || !chb_module_attach(cx, *module)) {
            chb_report_exception(cx);
            return false;
        }
        /* Events then find the scripts running already, and need not look for their globals. */
        cx->module = *module;
        cx->globals = chb_module_globals(cx, *module);
    }
    chb_world_load(session->world, chb_exported_game.scenes->data);
    return true;
}

void chb_game_begin_frame(chb_session *session) {
    chb_string name;
    if (!CHB_USES(SCENE_REQUESTS) || !chb_world_take_request(session->world, &name)) return;
    chb_world_load(session->world, find_scene(chb_string_text(&name)));
    chb_string_release(session->context, &name);
}

void chb_game_end(chb_session *session) {
    /* On bare hardware, only a destructor could tell the difference. */
    if (!__STDC_HOSTED__ && !CHB_USES(DESTRUCTORS)) return;
    chb_world_destroy(session->world);
    if (CHB_USES(LOOKUPS)) chb_registry_destroy(session->registry);
    chb_context_destroy(session->context);
}
