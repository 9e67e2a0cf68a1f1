/* Save games, as scripts see them. They go to the `storage` of the world's desc. */
#ifndef CHERUB_SAVES_H
#define CHERUB_SAVES_H

#include <cherub/world.h>

/* Saves the whole game when this frame ends. A name is made of letters, digits, spaces, '-' and '_'. */
CHB_FUNCTION(Addition, Namespace = "Save", Name = "Write")
CHB_API void chb_save_write(chb_context *cx, const chb_string *name);
/* Replaces the whole game when this frame ends, after any Write. */
CHB_FUNCTION(Addition, Namespace = "Save", Name = "Load")
CHB_API void chb_save_load(chb_context *cx, const chb_string *name);
CHB_FUNCTION(Addition, Namespace = "Save", Name = "Exists")
CHB_API bool chb_save_exists(chb_context *cx, const chb_string *name);
/* Why the latest Write or Load failed, or nothing if it did not. */
CHB_FUNCTION(Addition, Namespace = "Save", Name = "Error") CHB_API chb_string chb_save_error(chb_context *cx);
/* Grows with each load, beyond what it was at the save, so a script that keeps a copy can tell that there was one. */
CHB_FUNCTION(Addition, Namespace = "Save", Name = "LoadCount") CHB_API uint32_t chb_save_load_count(chb_context *cx);

#endif
