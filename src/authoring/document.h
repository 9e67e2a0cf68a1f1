/* A scene that is open for editing. It keeps all of the file's JSON, understood or not, and changes only what is asked.
 *
 * Each edit is one step of the history, and costs only as much as the entities that it changes. One that is refused
 * reports why, gives false or null, and changes nothing. */
#ifndef CHERUB_AUTHORING_DOCUMENT_H
#define CHERUB_AUTHORING_DOCUMENT_H

#include "state/scene_plan.h"
#include "support/tree.h"

typedef struct chb_document chb_document;
/* An entity. The address lasts as long as the document, also while the entity is deleted. */
typedef struct chb_node chb_node;
typedef LIST(chb_node *) chb_nodes;

/* Version 1 becomes version 2 in memory. Orphans and missing classes are warnings. Null if the scene is malformed.
 * `registry` may be null; it and `diagnostics` must outlive the document. */
chb_document *chb_document_open(const char *path, const chb_registry *registry, chb_diagnostics *diagnostics);
/* Takes null. */
void chb_document_close(chb_document *document);
/* Matches the scene with other classes, as after a compilation. The history is kept. */
void chb_document_use_registry(chb_document *document, const chb_registry *registry);

/* Replaces the file in one step, unless it already says the same. Refuses a reference to a missing entity, and a file
 * that has changed since it was opened or saved. */
bool chb_document_save(chb_document *document);
/* Only the first of those refusals. */
bool chb_document_check_saveable(chb_document *document);
/* Whether the file is no longer what was opened or saved. It reads the file only if its size or times are new. */
bool chb_document_file_has_changed(chb_document *document);
/* Saves over whatever the file now holds. */
bool chb_document_overwrite(chb_document *document);
bool chb_document_has_unsaved_edits(const chb_document *document);
/* Appends what saving would write, as version 2. */
void chb_document_format(chb_document *document, chb_text *text);
/* The same, for a copy that is to be played from another folder, where a template is not known for what it is. */
void chb_document_format_copy(chb_document *document, chb_text *text);
/* Goes up with each edit, undo and redo. */
uint64_t chb_document_revision(const chb_document *document);

/* The entities in the file's order. Start from null. */
chb_node *chb_document_next(chb_document *document, const chb_node *previous);
chb_node *chb_document_find_id(const chb_document *document, uint64_t id);
/* By id, or by a name or a path such as "Gate/Panel" that only one entity has. Reports a failure. */
chb_node *chb_document_find(chb_document *document, const char *name_or_id);
/* Its JSON, parent and behaviours, and the standing of each value. It lasts until the next change. Null if the entity
 * is deleted. */
const scene_entity *chb_document_inspect(chb_document *document, chb_node *entity);
/* The same at no cost, but what it says of its references may be out of date. */
const scene_entity *chb_node_glance(const chb_node *entity);
uint32_t chb_document_entity_count(const chb_document *document);

/* The hierarchy. Each branch but the root is an entity's, and has its id. Siblings are in the file's order. */
chb_branch *chb_document_root(chb_document *document);
/* Null for a scene, and for a template that has yet to be mended. */
chb_node *chb_document_template_root(const chb_document *document);
static inline chb_node *chb_node_of(chb_branch *branch) { return (chb_node *)branch; }
static inline chb_branch *chb_branch_of(chb_node *entity) { return (chb_branch *)entity; }
/* The entities that may have changed since the last call, deleted ones too. The list lasts until the next change. */
chb_nodes chb_document_take_touched(chb_document *document);

/* What an id within a value that the entity inherits means in the document. The value is `depth` templates away. */
uint64_t chb_document_inherited_id(chb_document *document, const scene_entity *entity, uint32_t depth, uint64_t id);

/* A new entity has a random id, and is the last of the file. `parent` may be null. */
chb_node *chb_document_create(chb_document *document, const char *name, chb_node *parent);
/* With its descendants. References among the originals become references among the copies. */
chb_node *chb_document_duplicate(chb_document *document, chb_node *entity);
/* With its descendants. References to them become null. */
bool chb_document_delete(chb_document *document, chb_node *entity);
bool chb_document_reparent(chb_document *document, chb_node *entity, chb_node *parent);
/* The same, and it comes before `next` among the parent's children, or if that is null, last. */
bool chb_document_move(chb_document *document, chb_node *entity, chb_node *parent, chb_node *next);

/* A behaviour is named by its class, or as "Enemy#2" if the entity has several of it. A component is named and edited
 * in the same way. */
bool chb_document_attach(chb_document *document, chb_node *entity, const char *class_name);
/* Whether `name`, which may end with "#2", is that behaviour's. */
bool chb_behaviour_is_named(const scene_entity *entity, uint32_t index, const char *name);
/* References that needed the behaviour become null. */
bool chb_document_detach(chb_document *document, chb_node *entity, const char *behaviour);

/* Stores an override, even if it equals the default. With no behaviour, `field` is one of the entity's own keys, such
 * as "position". It copies `value`. */
bool chb_document_set(chb_document *document, chb_node *entity, const char *behaviour, const char *field,
                      json_object *value);
/* The same for what a person types: JSON, or without its quotes or brackets, or the name of an entity. */
bool chb_document_set_text(chb_document *document, chb_node *entity, const char *behaviour, const char *field,
                           const char *text);
/* Removes the override, if there is one. Like setting, it leaves orphans alone. */
bool chb_document_reset(chb_document *document, chb_node *entity, const char *behaviour, const char *field);

/* Some of the orphans. A member left at zero selects all. */
typedef struct chb_orphans {
    chb_node *entity;
    const char *behaviour; /* a class also stands for its children */
    const char *field;     /* as the file names it */
} chb_orphans;

/* These two add to `*count` what they changed, and report each as a note. */
bool chb_document_discard(chb_document *document, chb_orphans which, uint32_t *count);
/* Gives each orphan to the field of its name, if it converts without loss, and each behaviour to the class of its name.
 * Or else `heir` names the field, or if none is selected the class, that gets them. */
bool chb_document_migrate(chb_document *document, chb_orphans which, const char *heir, uint32_t *count);

/* What undo and redo would do, as "Attach", or null. A new edit leaves nothing to redo. */
const char *chb_document_undo_label(const chb_document *document);
const char *chb_document_redo_label(const chb_document *document);
/* Refused if the document has changed since the caller saw it at `revision`, or if another program changed the file. */
bool chb_document_undo(chb_document *document, uint64_t revision);
bool chb_document_redo(chb_document *document, uint64_t revision);
/* Makes the last `count` edits one step, for undo and redo, unless the scene was saved between them. */
void chb_document_join(chb_document *document, uint32_t count);
/* Takes back the last edit for good, as when a larger change that it is a part of has failed. */
void chb_document_retract(chb_document *document);

#endif
