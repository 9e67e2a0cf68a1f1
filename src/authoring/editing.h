/* What the parts of a document share. An edit drafts the entities that it changes, and then commits or cancels. */
#ifndef CHERUB_AUTHORING_EDITING_H
#define CHERUB_AUTHORING_EDITING_H

#include "authoring/document.h"
#include "build/hash.h"

struct chb_node {
    chb_branch branch; /* has its id, and follows `parent` and `rank` once an edit is settled */
    double rank;       /* the file lists the entities in the order of these */
    uint32_t index;
    bool is_touched;
    json_object *json; /* null while it is deleted */
    scene_entity *plan;
    uint64_t planned_at; /* the document's `epoch` when the plan was made */
    chb_node *parent;
    chb_nodes referrers; /* all that have ever referred to it, some perhaps twice */
};

typedef struct chb_change {
    chb_node *node;
    json_object *before, *after;
    double rank_before, rank_after;
} chb_change;

typedef struct chb_step {
    const char *label;
    chb_change *changes;
    uint32_t change_count;
    bool is_joined; /* to the one before it */
} chb_step;

struct chb_document {
    chb_arena arena, scratch; /* the second lasts for one edit */
    const char *path;
    chb_diagnostics *diagnostics;
    chb_scene *scene;
    chb_nodes nodes, touched;
    chb_branch root;
    uint32_t entity_count;
    double highest_rank;
    bool is_shuffled;         /* `nodes` is not in the order of the ranks */
    uint64_t id_seed;         /* gives their ids to the entities that the file leaves without */
    uint64_t revision, epoch; /* the second also counts the changes within an edit */

    LIST(chb_change) pending;
    uint32_t settled_count;
    LIST(chb_step) steps;
    uint32_t done_count, saved_count; /* of the steps */

    chb_file_status file_status;
    chb_hash file_hash;
    bool trusts_file_status;
    bool has_crlf, is_outdated; /* the second: the file lacks what opening it has added */
};

#define REFUSE(document, ...) \
    chb_diagnose_error((document)->diagnostics, (chb_location){.file = (document)->path}, __VA_ARGS__)

static inline chb_node *chb_node_child(const chb_node *node, uint32_t index) {
    return chb_node_of(node->branch.children.items[index]);
}

/* As chb_document_open, but the text is that of `copy`. */
chb_document *chb_document_open_copy(const char *path, const char *copy, uint64_t id_seed, const chb_registry *registry,
                                     chb_diagnostics *diagnostics);

/* With a random id, and no JSON yet. */
chb_node *chb_node_add(chb_document *document);
json_object *chb_node_id_json(const chb_node *node);
const char *chb_node_describe(chb_document *document, const chb_node *node);
/* As chb_document_inspect, but it reports a deleted entity. */
const scene_entity *chb_node_require(chb_document *document, chb_node *node);
/* A number would not survive a program that reads all as doubles. True if it changed the JSON, and so spoilt the plan.
 */
bool chb_node_write_ids_as_strings(chb_document *document, chb_node *node);
/* Makes `parent` and the referrers follow the plan. */
void chb_node_link(chb_document *document, chb_node *node);
/* Reports it, if the file is not what was opened or saved. A hasty look always trusts its times. */
bool chb_document_file_is_unchanged(chb_document *document, bool is_hasty);
/* Gives the entity that was last drafted or replaced another place in the file. */
void chb_edit_rank(chb_document *document, chb_node *node, double rank);

/* A copy that shares its numbers and strings, so that a plan's references can be found in it. */
json_object *chb_json_share(json_object *json);
/* Makes each reference that `targets` has, by its address, one to that node, or null for &chb_nowhere. */
void chb_json_retarget(json_object *json, const chb_map *targets);
extern const chb_node chb_nowhere;

/* Takes `json`, which is null to delete the entity. */
void chb_edit_replace(chb_document *document, chb_node *node, json_object *json);
/* JSON to change in place, until the edit is next settled. Till then the plan is of the old JSON. */
json_object *chb_edit_draft(chb_document *document, chb_node *node);
/* The draft's list that holds the behaviour or component of that index in the plan, which becomes its index there. */
json_object *chb_draft_list(json_object *draft, uint32_t *part);
json_object *chb_draft_fields(json_object *draft, uint32_t part);
/* Makes plans of the drafts. False if it reported that one is malformed. */
bool chb_edit_settle(chb_document *document);
/* Settles, and adds a step unless nothing changed. Cancels if it cannot. */
bool chb_edit_commit(chb_document *document, const char *label);
/* Always false. */
bool chb_edit_cancel(chb_document *document);
/* Drops the steps from that one on. */
void chb_history_truncate(chb_document *document, uint32_t count);

/* Sets to null the references to the entities: all, or those that cannot be to `remaining`, if that is given. */
void chb_edit_release(chb_document *document, chb_nodes entities, const scene_entity *remaining);

/* False if it reported that the entity has none of that name, or several. */
bool chb_behaviour_find(chb_document *document, chb_node *entity, const char *name, uint32_t *index);

#endif
