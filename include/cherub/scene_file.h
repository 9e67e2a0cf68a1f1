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

typedef struct chb_template_folder chb_template_folder;

/* A project's templates/. Those that the engine's classes carry are read and checked now, and any other when it is
 * first asked for. Close it and open it again after a reload. */
CHB_API chb_status chb_template_folder_open(chb_engine *engine, const char *path, chb_template_folder **out);
/* It is a world's `find_template`, or what that calls. Null for a template that is missing or has errors. */
CHB_API const chb_scene_data *chb_template_folder_find(void *folder, const char *name);
/* Takes null. */
CHB_API void chb_template_folder_close(chb_template_folder *folder);

#endif
