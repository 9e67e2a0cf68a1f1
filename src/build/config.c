#include "build/config.h"

#include "build/files.h"
#include "state/json.h"

#include <cherub/canvas.h>

#include <string.h>

enum { MAX_TIMEOUT_MS = 24 * 3600 * 1000 };

typedef struct reader {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    const char *path;
    chb_bytes text;
    chb_config *config;
    const char *key;
    json_object *value;
} reader;

static void refuse(reader *self, const char *problem) {
    chb_diagnose_error(self->diagnostics, chb_json_locate_key(self->text, self->path, self->key), "\"%.60s\" %s",
                       self->key, problem);
}

static void expect(reader *self, const char *expected) {
    refuse(self,
           chb_arena_format(self->arena, "must be %s, not %s", expected, chb_json_quote(self->arena, self->value)));
}

static bool is_word(const reader *self, const char *word) {
    return json_object_is_type(self->value, json_type_string) && strcmp(json_object_get_string(self->value), word) == 0;
}

static void read_scene(reader *self) {
    if (json_object_is_type(self->value, json_type_string) && !is_word(self, ""))
        self->config->scene = chb_arena_format(self->arena, "%s", json_object_get_string(self->value));
    else
        expect(self, "the path of a scene");
}

static chb_mode read_any_mode(reader *self) {
    if (is_word(self, "native")) return CHB_MODE_NATIVE;
    if (!is_word(self, "vm")) expect(self, "\"vm\" or \"native\"");
    return CHB_MODE_VM;
}

static void read_mode(reader *self) { self->config->mode = read_any_mode(self); }

static void read_lua(reader *self) { self->config->lua = read_any_mode(self); }

static void read_numbers(reader *self) {
    self->config->has_fixed_numbers = is_word(self, "fixed");
    if (!self->config->has_fixed_numbers && !is_word(self, "float")) expect(self, "\"float\" or \"fixed\"");
}

/* Negative unless it is a whole number, which a program may have written as 200.0. */
static int64_t count_of(json_object *value) {
    if (!json_object_is_type(value, json_type_int) && !json_object_is_type(value, json_type_double)) return -1;
    const int32_t count = json_object_get_int(value);
    return count == json_object_get_double(value) ? count : -1;
}

static void read_timeout(reader *self) {
    const int64_t milliseconds = count_of(self->value);
    if (milliseconds >= 0 && milliseconds <= MAX_TIMEOUT_MS)
        self->config->timeout_ms = (uint32_t)milliseconds;
    else
        expect(self, chb_arena_format(self->arena, "a whole number from 0 (no limit) to %d", MAX_TIMEOUT_MS));
}

static void read_bind(reader *self) {
    if (!json_object_is_type(self->value, json_type_array))
        expect(self, "a list");
    else
        self->config->bind = chb_bind_entries_read(self->arena, self->value, self->path, self->text, self->diagnostics);
}

static void read_screen_side(reader *self, const char *key, uint16_t *pixels) {
    json_object *side;
    if (!json_object_object_get_ex(self->value, key, &side)) return;
    const int64_t size = count_of(side);
    if (size >= 1 && size <= CHB_MAX_SCREEN_SIZE)
        *pixels = (uint16_t)size;
    else
        refuse(self, chb_arena_format(self->arena, "needs a \"%s\" from 1 to %d, not %s", key, CHB_MAX_SCREEN_SIZE,
                                      chb_json_quote(self->arena, side)));
}

static void read_window(reader *self) {
    if (!json_object_is_type(self->value, json_type_object)) {
        expect(self, "an object");
        return;
    }
    const char *unknown = chb_json_unknown_key(self->value, (const char *const[]){"title", "width", "height", NULL});
    if (unknown)
        refuse(self,
               chb_arena_format(self->arena, "has no keys but title, width and height, so not \"%.60s\"", unknown));
    const char *title = chb_json_text(self->value, "title");
    if (title)
        self->config->window.title = chb_arena_format(self->arena, "%s", title);
    else if (json_object_object_get_ex(self->value, "title", NULL))
        refuse(self, "needs a string for its \"title\"");
    read_screen_side(self, "width", &self->config->window.width);
    read_screen_side(self, "height", &self->config->window.height);
}

static bool read_keys(reader *self, const char *name, json_object *sources) {
    chb_key_binding binding = {.control = chb_arena_format(self->arena, "%s", name)};
    APPEND(self->arena, self->config->keys, binding);
    for (uint32_t i = 0; i < chb_json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);
        if (!json_object_is_type(source, json_type_string)) return false;
        binding.source = chb_arena_format(self->arena, "%s", json_object_get_string(source));
        APPEND(self->arena, self->config->keys, binding);
    }
    return json_object_is_type(sources, json_type_array);
}

static void read_input(reader *self) {
    if (!json_object_is_type(self->value, json_type_object)) {
        expect(self, "an object, such as { \"fire\": [\"Space\", \"pad:a\"] }");
        return;
    }
    json_object_iter control;
    json_object_object_foreachC(self->value, control) {
        if (!read_keys(self, control.key, control.val))
            refuse(self, chb_arena_format(self->arena, "needs a list of keys' names for \"%.60s\"", control.key));
    }
}

static void read_setting(reader *self) {
    static const struct {
        const char *key;
        void (*read)(reader *self);
    } settings[] = {{"scene", read_scene},       {"mode", read_mode}, {"numbers", read_numbers}, {"lua", read_lua},
                    {"timeoutMs", read_timeout}, {"bind", read_bind}, {"window", read_window},   {"input", read_input}};
    if (strcmp(self->key, "$schema") == 0) return;
    chb_text problem = {.arena = self->arena};
    for (size_t i = 0; i < CHB_COUNT(settings); i++) {
        if (strcmp(settings[i].key, self->key) == 0) {
            settings[i].read(self);
            return;
        }
        chb_text_format(&problem, "%s%s", i ? ", " : "is an unknown key; the keys are ", settings[i].key);
    }
    refuse(self, problem.data);
}

static const chb_config defaults = {.scene = "scenes/main.json",
                                    .mode = CHB_MODE_VM,
                                    .timeout_ms = 1000,
                                    .window = {"Cherub", CHB_DEFAULT_SCREEN_WIDTH, CHB_DEFAULT_SCREEN_HEIGHT}};

bool chb_config_load(chb_arena *arena, const char *project_folder, chb_config *config, chb_diagnostics *diagnostics) {
    const char *path = project_folder ? chb_path_join(arena, project_folder, "cherub.json") : NULL;
    *config = defaults;
    if (!path || (!chb_file_exists(path) && !chb_folder_exists(path))) return true;
    return chb_config_read(arena, path, config, diagnostics);
}

bool chb_config_read(chb_arena *arena, const char *path, chb_config *config, chb_diagnostics *diagnostics) {
    reader self = {arena, diagnostics, path, .config = config};
    *config = defaults;
    const uint32_t errors_before = diagnostics->error_count;
    const int error = chb_file_read(arena, self.path, &self.text);
    if (error)
        return chb_diagnose_error(diagnostics, (chb_location){.file = self.path}, "cannot read it: %s",
                                  chb_file_error(error));
    json_object *settings;
    if (!chb_json_parse(self.text, self.path, diagnostics, &settings)) return false;
    if (json_object_is_type(settings, json_type_object)) {
        json_object_iter member;
        json_object_object_foreachC(settings, member) {
            self.key = member.key;
            self.value = member.val;
            read_setting(&self);
        }
    } else {
        chb_diagnose_error(diagnostics, (chb_location){self.path, 1, 1}, "the configuration must be an object, not %s",
                           chb_json_describe(settings));
    }
    json_object_put(settings);
    return diagnostics->error_count == errors_before;
}
