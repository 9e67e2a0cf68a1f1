/* Writing the files of graphs. */
#ifndef CHERUB_GRAPH_FILES_H
#define CHERUB_GRAPH_FILES_H

#include "lang/graph/graph.h"
#include "state/json.h"

/* A class that keeps all that its parent does. `has_events` gives it the nodes Start and Update, with no links. */
json_object *graph_new_document(const char *name, const char *id, const chb_type *parent, bool has_events);

/* A page's numbers are doubles, so 2.0 comes back as 2, which may be of another type, and a large integer comes back
 * rounded. This gives each number that has not been edited the form that it has in `old_text`. */
void graph_restore_numbers(json_object *document, chb_bytes old_text);

/* The text of a file that held `old_text`, and is to hold `document`. Where only positions differ, no other byte does.
 */
chb_bytes graph_file_text(chb_arena *arena, chb_bytes old_text, json_object *document);

#endif
