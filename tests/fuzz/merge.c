/* A list of up to three scenes: the base, ours and theirs. */
#include "fuzz.h"

#include "authoring/merge.h"
#include "build/files.h"
#include "state/json.h"

void fuzz_start(chb_arena *arena) {
    chb_bytes scene;
    chb_file_read(arena, "project/scenes/main.json", &scene);
    const char *seed = chb_arena_format(arena, "[%s, %s, %s]", scene.data, scene.data, scene.data);
    fuzz_write("corpus/same", (chb_bytes){seed, strlen(seed)});
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena;
    static const char *const paths[] = {"base.json", "ours.json", "theirs.json"};
    json_object *scenes = json_tokener_parse(input.data);
    for (uint32_t i = 0; i < CHB_COUNT(paths); i++) {
        const char *text =
            i < chb_json_length(scenes) ? json_object_to_json_string(json_object_array_get_idx(scenes, i)) : "";
        fuzz_write(paths[i], (chb_bytes){text, strlen(text)});
    }
    json_object_put(scenes);
    chb_scene_merge(paths[0], paths[1], paths[2], "merged", diagnostics);
}
