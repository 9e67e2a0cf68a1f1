/* Editing the instances of templates. A document has a node for each part, and saves only those that it needs to. */
#ifndef CHERUB_AUTHORING_INSTANCES_H
#define CHERUB_AUTHORING_INSTANCES_H

#include "authoring/editing.h"

/* What the file holds for the node, with a reference for the caller. Null for a part that its template says all about.
 */
json_object *chb_node_saved_json(chb_document *document, const chb_node *node);

/* In a template's saved entities: makes the root name what it places, so that its class does not place the template
 * itself. */
void chb_spell_out_placement(chb_document *document, json_object *entities);

/* False if it reported that the node is a part, whose template decides this: "be renamed". */
bool chb_node_check_own(chb_document *document, chb_node *node, const char *what);

/* After the node's draft may have come to place another template: makes its parts follow, and commits. */
bool chb_edit_commit_placement(chb_document *document, chb_node *node, const char *label);

/* For a duplicate: gives the copy of a part the id that it has in the copy of its instance. */
void chb_name_copy_of_part(chb_document *document, const chb_node *original, const chb_map *copies);

/* These two see to the orphans of templates that `which` selects, within an edit, and add to `*count`. */
bool chb_edit_discard_parts(chb_document *document, chb_orphans which, uint32_t *count);
bool chb_edit_migrate_parts(chb_document *document, chb_orphans which, uint32_t *count);

#endif
