/* Merging two versions of a scene by the ids of its entities, behaviours and fields. It needs no classes. */
#ifndef CHERUB_AUTHORING_MERGE_H
#define CHERUB_AUTHORING_MERGE_H

#include "support/diagnostics.h"

/* Replaces the file `ours` with the result, unless a file is malformed. A value that both sides changed is an error,
 * and is written between conflict markers. Diagnostics about the result are at `name`. */
bool chb_scene_merge(const char *base, const char *ours, const char *theirs, const char *name,
                     chb_diagnostics *diagnostics);

#endif
