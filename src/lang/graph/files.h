/* Writing the files of graphs. */
#ifndef CHERUB_GRAPH_FILES_H
#define CHERUB_GRAPH_FILES_H

#include "lang/graph/graph.h"
#include "state/json.h"

/* A class that keeps all that its parent does. `has_events` gives it the nodes Start and Update, with no links. */
json_object *graph_new_document(const char *name, const char *id, const chb_type *parent, bool has_events);

/* A page writes 2.50 as 2.5, and 2.0 as 2. This gives each number that has not been edited the form that it has in
 * `old_text`. Only in a node's `values` is 2 an edit of 2.0, since there the form may decide a type. */
void graph_restore_numbers(json_object *document, chb_bytes old_text);

/* The text of a file that held `old_text`, and is to hold `document`. Where only positions differ, no other byte does.
 */
chb_bytes graph_file_text(chb_arena *arena, chb_bytes old_text, json_object *document);

#endif
