#include "state/recording.h"

#include "state/json_build.h"
#include "state/numbers.h"
#include "support/map.h"

#include <math.h>

void chb_recording_add_change(chb_recording *recording, const char *name, chb_fixed value) {
    const chb_recorded_change change = {chb_arena_format(recording->arena, "%s", name), value};
    APPEND(recording->arena, recording->changes, change);
}

void chb_recording_add_frame(chb_recording *recording, uint32_t microseconds) {
    const chb_recorded_run run = {recording->changes.count - recording->next_change, microseconds, 1};
    chb_recorded_run *last = recording->runs.count ? &recording->runs.items[recording->runs.count - 1] : NULL;
    recording->next_change = recording->changes.count;
    if (last && !run.change_count && last->microseconds == microseconds && last->frame_count < UINT32_MAX)
        last->frame_count++;
    else
        APPEND(recording->arena, recording->runs, run);
}

static json_object *write_changes(const chb_recorded_change *changes, uint32_t count) {
    json_object *list = json_object_new_array();
    for (uint32_t i = 0; i < count; i++) {
        const double value = chb_fixed_to_double(changes[i].value);
        json_object *pair = json_object_new_array();
        json_object_array_add(pair, json_object_new_string(changes[i].name));
        json_object_array_add(pair, chb_number_to_json(&chb_double_type, &value));
        json_object_array_add(list, pair);
    }
    return list;
}

/* A line for each run, since an hour has 200,000 of them. */
void chb_recording_format(const chb_recording *recording, chb_text *text) {
    chb_text_format(text, "{ \"version\": 1, \"seed\": %u, \"frames\": [", recording->seed);
    uint32_t first_change = 0;
    FOR_EACH (i, recording->runs) {
        const chb_recorded_run run = recording->runs.items[i];
        json_object *json = json_object_new_object();
        if (run.change_count)
            json_object_object_add(json, "input",
                                   write_changes(&recording->changes.items[first_change], run.change_count));
        if (run.microseconds != CHB_ONE_STEP) chb_json_add_integer(json, "microseconds", run.microseconds);
        if (run.frame_count > 1) chb_json_add_integer(json, "count", run.frame_count);
        chb_text_format(text, "%s\n  %s", i ? "," : "", json_object_to_json_string(json));
        json_object_put(json);
        first_change += run.change_count;
    }
    chb_text_add(text, "\n] }\n");
}

typedef struct loader {
    chb_recording *recording;
    chb_diagnostics *diagnostics;
    const char *path;
    size_t entry; /* of "frames", from one */
    chb_map names;
    uint32_t name_count;
} loader;

/* Always false. */
static bool refuse(const loader *self, const char *what, const char *expected, json_object *found) {
    chb_arena *arena = self->recording->arena;
    return chb_diagnose_error(self->diagnostics, (chb_location){.file = self->path}, "%s%s must be %s, not %s",
                              self->entry ? chb_arena_format(arena, "entry %zu of \"frames\": ", self->entry) : "",
                              what, expected, chb_json_quote(arena, found));
}

static bool check_object(const loader *self, const char *what, json_object *json, const char *const *keys) {
    if (!json_object_is_type(json, json_type_object)) return refuse(self, what, "an object", json);
    const char *key = chb_json_unknown_key(json, keys);
    return !key || chb_diagnose_error(self->diagnostics, (chb_location){.file = self->path},
                                      "the key \"%.60s\" means nothing in %s", key, what);
}

static bool read_count(const loader *self, json_object *object, const char *key, uint32_t *count) {
    chb_arena *arena = self->recording->arena;
    json_object *json = json_object_object_get(object, key);
    const char *expected = json ? chb_number_from_json(arena, &chb_uint32_type, json, count) : NULL;
    return !expected || refuse(self, chb_arena_format(arena, "\"%s\"", key), expected, json);
}

static bool read_change(loader *self, json_object *pair) {
    const bool is_pair = json_object_is_type(pair, json_type_array) && json_object_array_length(pair) == 2;
    if (!is_pair || !json_object_is_type(json_object_array_get_idx(pair, 0), json_type_string))
        return refuse(self, "each input", "a name and a value, as in [\"fire\", true]", pair);
    const char *name = json_object_get_string(json_object_array_get_idx(pair, 0));
    json_object *value = json_object_array_get_idx(pair, 1);
    const json_type type = json_object_get_type(value);
    if ((type != json_type_boolean && type != json_type_int && type != json_type_double) ||
        fabs(json_object_get_double(value)) > 1)
        return refuse(self, "the value of an input", "true, false or a number from -1 to 1", value);
    if (!chb_map_get_text(&self->names, name) && ++self->name_count > CHB_MAX_CONTROLS)
        return chb_diagnose_error(self->diagnostics, (chb_location){.file = self->path},
                                  "it names more than %d actions and axes", CHB_MAX_CONTROLS);
    chb_recording *recording = self->recording;
    chb_recording_add_change(recording, name, chb_fixed_from_double(json_object_get_double(value)));
    chb_map_set_text(recording->arena, &self->names, recording->changes.items[recording->changes.count - 1].name, self);
    return true;
}

static bool read_run(loader *self, json_object *json) {
    chb_recorded_run run = {.microseconds = CHB_ONE_STEP, .frame_count = 1};
    if (!check_object(self, "a frame", json, (const char *const[]){"input", "microseconds", "count", NULL}) ||
        !read_count(self, json, "microseconds", &run.microseconds) ||
        !read_count(self, json, "count", &run.frame_count))
        return false;
    if (!run.frame_count) return refuse(self, "\"count\"", "at least 1", json_object_object_get(json, "count"));
    json_object *input = json_object_object_get(json, "input");
    if (input && !json_object_is_type(input, json_type_array)) return refuse(self, "\"input\"", "a list", input);
    for (; input && run.change_count < json_object_array_length(input); run.change_count++)
        if (!read_change(self, json_object_array_get_idx(input, run.change_count))) return false;
    APPEND(self->recording->arena, self->recording->runs, run);
    return true;
}

static bool read_recording(loader *self, json_object *json) {
    uint32_t version = 1;
    if (!check_object(self, "a recording", json, (const char *const[]){"version", "seed", "frames", NULL}) ||
        !read_count(self, json, "version", &version) || !read_count(self, json, "seed", &self->recording->seed))
        return false;
    if (version != 1) return refuse(self, "\"version\"", "1", json_object_object_get(json, "version"));
    json_object *frames = json_object_object_get(json, "frames");
    if (!json_object_is_type(frames, json_type_array)) return refuse(self, "\"frames\"", "a list", frames);
    while (self->entry < json_object_array_length(frames))
        if (!read_run(self, json_object_array_get_idx(frames, self->entry++))) return false;
    return true;
}

bool chb_recording_load(chb_recording *recording, const char *path, chb_diagnostics *diagnostics) {
    json_object *json;
    loader self = {.recording = recording, .diagnostics = diagnostics, .path = path};
    const bool ok = chb_json_read_file(path, diagnostics, &json) && read_recording(&self, json);
    json_object_put(json);
    return ok;
}

bool chb_recording_replay_frame(chb_recording *recording, chb_world *world, uint32_t *microseconds) {
    if (recording->next_run == recording->runs.count) return false;
    const chb_recorded_run run = recording->runs.items[recording->next_run];
    for (uint32_t i = 0; !recording->frames_played && i < run.change_count; i++) {
        const chb_recorded_change change = recording->changes.items[recording->next_change++];
        chb_input_set_axis(world, change.name, change.value);
    }
    if (++recording->frames_played == run.frame_count) {
        recording->frames_played = 0;
        recording->next_run++;
    }
    *microseconds = run.microseconds;
    return true;
}
