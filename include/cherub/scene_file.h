/* Scenes and entity templates from their JSON files, for a host that has an engine and a world. Link Cherub::json. */
#ifndef CHERUB_SCENE_FILE_H
#define CHERUB_SCENE_FILE_H

#include <cherub/engine.h>
#include <cherub/scene.h>

typedef struct chb_scene_file chb_scene_file;

/* Each checks the whole file against the engine's classes, reports all that is wrong, and runs no script. */
CHB_API chb_status chb_scene_file_read(chb_engine *engine, const char *path, chb_scene_file **out);
CHB_API chb_status chb_scene_file_read_template(chb_engine *engine, const char *path, chb_scene_file **out);
/* For chb_world_load or a world's `find_template`. It lasts as long as the file and the engine's classes. */
CHB_API const chb_scene_data *chb_scene_file_data(const chb_scene_file *file);
/* Takes null. */
CHB_API void chb_scene_file_free(chb_scene_file *file);

#endif
