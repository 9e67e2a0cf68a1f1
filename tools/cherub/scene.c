/* The commands that change a project's scenes and classes. Every rule is the authoring library's. */
#include "authoring/merge.h"
#include "authoring/new_class.h"
#include "authoring/transaction.h"
#include "host.h"

#include <stdio.h>
#include <string.h>

typedef struct session {
    cli_host host;
    const cli_arguments *arguments;
    chb_program_desc project;
    chb_classes classes;
    int lock;
    LIST(chb_document *) scenes;
} session;

static bool refuse(session *self, const char *problem) {
    chb_diagnose_error(&self->host.diagnostics, (chb_location){.file = self->arguments->operand}, "%s", problem);
    return false;
}

/* The lock makes commands on one project take turns, so that each sees the edits of the last. */
static bool begin(session *self, const cli_arguments *arguments, const char *folder) {
    self->arguments = arguments;
    self->lock = -1;
    if (!chb_file_exists(arguments->operand) && !chb_folder_exists(arguments->operand))
        return refuse(self, "cannot read it: no such file or directory");
    if (!folder || !chb_folder_is_project(&self->host.arena, folder))
        return refuse(self, "found no project: a folder that has scripts/, scenes/ or cherub.json");
    self->project = cli_describe_project(&self->host, folder, CHB_MODE_VM);
    if ((self->lock = chb_project_lock(folder, &self->host.diagnostics)) < 0) return false;
    chb_classes_salvage(&self->classes, &self->project);
    return !self->host.diagnostics.error_count;
}

static bool begin_at_operand(session *self, const cli_arguments *arguments) {
    return begin(self, arguments, chb_project_find(&self->host.arena, arguments->operand));
}

static chb_document *open_scene(session *self, const char *path) {
    chb_document *scene = chb_document_open(path, self->classes.registry, &self->host.diagnostics);
    if (scene) APPEND(&self->host.arena, self->scenes, scene);
    return scene;
}

static int end(session *self) {
    FOR_EACH (i, self->scenes) chb_document_close(self->scenes.items[i]);
    chb_classes_free(&self->classes);
    if (self->lock >= 0) chb_path_unlock(self->lock);
    return cli_host_close(&self->host);
}

typedef bool entity_edit(session *self, chb_document *scene, chb_node *entity);

static int edit_entity(const cli_arguments *arguments, entity_edit *edit) {
    session self = {0};
    chb_document *scene = begin_at_operand(&self, arguments) ? open_scene(&self, arguments->operand) : NULL;
    chb_node *entity = scene && edit ? chb_document_find(scene, arguments->others[0]) : NULL;
    if (scene && (!edit || (entity && edit(&self, scene, entity)))) chb_document_save(scene);
    return end(&self);
}

/* From BEHAVIOUR FIELD or BEHAVIOUR.FIELD. One word with no dot is left as the behaviour. */
static chb_orphans read_field(session *self, const char *const *words, uint32_t count) {
    const char *dot = count == 1 ? strchr(words[0], '.') : NULL;
    if (!dot) return (chb_orphans){.behaviour = count ? words[0] : NULL, .field = count > 1 ? words[1] : NULL};
    return (chb_orphans){.behaviour = chb_arena_text(&self->host.arena, words[0], (size_t)(dot - words[0])),
                         .field = dot + 1};
}

/* Likewise, but one word is a key of the entity. */
static chb_orphans read_place(session *self, uint32_t count) {
    const chb_orphans place = read_field(self, self->arguments->others + 1, count);
    return place.field ? place : (chb_orphans){.field = place.behaviour};
}

static bool set_field(session *self, chb_document *scene, chb_node *entity) {
    const uint32_t count = self->arguments->other_count;
    const chb_orphans place = read_place(self, count - 2);
    return chb_document_set_text(scene, entity, place.behaviour, place.field, self->arguments->others[count - 1]);
}

static bool reset_field(session *self, chb_document *scene, chb_node *entity) {
    const chb_orphans place = read_place(self, self->arguments->other_count - 1);
    return chb_document_reset(scene, entity, place.behaviour, place.field);
}

static bool attach_class(session *self, chb_document *scene, chb_node *entity) {
    return chb_document_attach(scene, entity, self->arguments->others[1]);
}

static bool detach_class(session *self, chb_document *scene, chb_node *entity) {
    return chb_document_detach(scene, entity, self->arguments->others[1]);
}

static int save(const cli_arguments *arguments) { return edit_entity(arguments, NULL); }
static int set(const cli_arguments *arguments) { return edit_entity(arguments, set_field); }
static int reset(const cli_arguments *arguments) { return edit_entity(arguments, reset_field); }
static int attach(const cli_arguments *arguments) { return edit_entity(arguments, attach_class); }
static int detach(const cli_arguments *arguments) { return edit_entity(arguments, detach_class); }

/* The scene that the operand is, or all the scenes and templates of the project that it is. */
static bool open_for_orphans(session *self, const cli_arguments *arguments) {
    chb_arena *arena = &self->host.arena;
    if (!begin_at_operand(self, arguments)) return false;
    if (!self->classes.is_whole)
        return refuse(self, "nothing was changed: until the project compiles, good values may look like orphans");
    if (!chb_folder_exists(arguments->operand)) return open_scene(self, arguments->operand);
    const char *project = self->project.project;
    chb_names paths = chb_project_scenes(arena, project, &self->classes.program->config, &self->host.diagnostics);
    chb_folder_scan(arena, chb_path_join(arena, project, "templates"), &paths, &self->host.diagnostics);
    FOR_EACH (i, paths)
        if (!i || chb_path_ends_with(paths.items[i], ".json")) open_scene(self, paths.items[i]);
    return !self->host.diagnostics.error_count;
}

/* No scene is written unless all can be. Each is then replaced whole, so a command that is cut short can be repeated.
 */
static void save_changed(session *self, const char *verb, uint32_t count) {
    const bool is_dry = cli_value(self->arguments, "dry-run");
    uint32_t scene_count = 0;
    FOR_EACH (i, self->scenes)
        if (chb_document_has_unsaved_edits(self->scenes.items[i]) && chb_document_check_saveable(self->scenes.items[i]))
            scene_count++;
    for (uint32_t i = 0; !is_dry && !self->host.diagnostics.error_count && i < self->scenes.count; i++)
        if (chb_document_has_unsaved_edits(self->scenes.items[i])) chb_document_save(self->scenes.items[i]);
    if (!self->host.diagnostics.error_count)
        fprintf(stderr, "%s: %s%s %u orphan%s in %u scene%s\n", self->arguments->operand, is_dry ? "would have " : "",
                verb, count, count == 1 ? "" : "s", scene_count, scene_count == 1 ? "" : "s");
}

static int discard(const cli_arguments *arguments) {
    session self = {0};
    if (!open_for_orphans(&self, arguments)) return end(&self);
    const bool names_entity = arguments->other_count;
    chb_orphans which = read_field(&self, arguments->others + 1, arguments->other_count - names_entity);
    if (names_entity && chb_folder_exists(arguments->operand))
        refuse(&self, "an entity is named in a scene, and this is a folder");
    else if (names_entity)
        which.entity = chb_document_find(self.scenes.items[0], arguments->others[0]);
    uint32_t count = 0;
    for (uint32_t i = 0; !self.host.diagnostics.error_count && i < self.scenes.count; i++)
        chb_document_discard(self.scenes.items[i], which, &count);
    if (which.behaviour && !count && !self.host.diagnostics.error_count) refuse(&self, "there is no such orphan");
    save_changed(&self, "discarded", count);
    return end(&self);
}

static int migrate(const cli_arguments *arguments) {
    session self = {0};
    if (!open_for_orphans(&self, arguments)) return end(&self);
    const chb_orphans which = read_field(&self, arguments->others, arguments->other_count > 0);
    const char *heir = arguments->others[1];
    if (heir && which.field && strchr(heir, '.')) heir = strchr(heir, '.') + 1;
    uint32_t count = 0;
    FOR_EACH (i, self.scenes) chb_document_migrate(self.scenes.items[i], which, heir, &count);
    save_changed(&self, "migrated", count);
    return end(&self);
}

static int merge(const cli_arguments *arguments) {
    const char *const *others = arguments->others;
    chb_diagnostics diagnostics = {0};
    const bool ok =
        chb_scene_merge(arguments->operand, others[0], others[1], others[2] ? others[2] : others[0], &diagnostics);
    return ok ? CLI_SUCCESS : CLI_BAD_INPUT;
}

static bool find_attachment(session *self, chb_new_class *request) {
    const char *entity = cli_value(self->arguments, "attach");
    if (!entity || !self->classes.program) return true;
    const char *path = cli_first_scene(&self->host, self->arguments, &self->classes.program->config);
    request->saves_scene = true;
    return (request->scene = open_scene(self, path)) && (request->entity = chb_document_find(request->scene, entity));
}

static int new_class(const cli_arguments *arguments) {
    session self = {0};
    chb_new_class request = {.name = arguments->others[0],
                             .parent = cli_value(arguments, "parent"),
                             .language = cli_value(arguments, "lang"),
                             .folder = cli_value(arguments, "folder")};
    chb_names paths = {0};
    if (begin(&self, arguments, arguments->operand) && find_attachment(&self, &request))
        chb_project_add_class(&self.project, &self.classes, &request, &self.host.arena, &paths);
    FOR_EACH (i, paths) fprintf(stderr, "%s: created\n", paths.items[i]);
    return end(&self);
}

#define NAMING                                                                                                     \
    "ENTITY is a name or an id. BEHAVIOUR is the class of a behaviour or component, or CLASS#2 for the second of " \
    "several."
#define PLACES                                                                                                    \
    NAMING                                                                                                        \
    "\nBEHAVIOUR FIELD may also be BEHAVIOUR.FIELD, or one of the entity's own name, parent, active, position,\n" \
    "rotation, scale and template. GATE/PANEL names a child."
#define DRY_RUN \
    { "dry-run", NULL, "say what would change, and write nothing", false }

const cli_command cli_scene_save = {
    .name = "scene save",
    .operand = "FILE",
    .summary = "Rewrite a scene as version 2",
    .details = "It adds ids, and keeps every value and unknown key. The project is found from the file's place.",
    .run = save,
};

const cli_command cli_scene_set = {
    .name = "scene set",
    .operand = "FILE",
    .others = {"ENTITY BEHAVIOUR FIELD VALUE", 3, 4},
    .summary = "Override a field, even with its default",
    .details =
        PLACES "\nVALUE is JSON. Text and enums need no quotes, a list needs no brackets, and an entity may be named.",
    .run = set,
};

const cli_command cli_scene_reset = {
    .name = "scene reset",
    .operand = "FILE",
    .others = {"ENTITY BEHAVIOUR FIELD", 2, 3},
    .summary = "Remove an override, so that the field follows its class's default",
    .details = PLACES,
    .run = reset,
};

const cli_command cli_scene_attach = {
    .name = "scene attach",
    .operand = "FILE",
    .others = {"ENTITY CLASS", 2, 2},
    .summary = "Put a behaviour or component on an entity",
    .details = "ENTITY is a name or an id.",
    .run = attach,
};

const cli_command cli_scene_detach = {
    .name = "scene detach",
    .operand = "FILE",
    .others = {"ENTITY BEHAVIOUR", 2, 2},
    .summary = "Take a behaviour or component off an entity, with its values",
    .details = NAMING "\nHandles that needed it become null.",
    .run = detach,
};

const cli_command cli_scene_discard = {
    .name = "scene discard",
    .operand = "FILE|PROJECT",
    .others = {"[ENTITY [BEHAVIOUR [FIELD]]]", 0, 3},
    .summary = "Remove orphans: the values that no field has any more",
    .details = NAMING "\nBEHAVIOUR FIELD may also be BEHAVIOUR.FIELD. What is left out means all.",
    .options = {DRY_RUN},
    .run = discard,
};

const cli_command cli_scene_migrate = {
    .name = "scene migrate",
    .operand = "FILE|PROJECT",
    .others = {"[OLD [NEW]]", 0, 2},
    .summary = "Give orphans back to their fields, where they convert without loss",
    .details = "OLD is CLASS or CLASS.FIELD, and selects orphans. NEW is the class or field that gets them,\n"
               "if that has another name.",
    .options = {DRY_RUN},
    .run = migrate,
};

const cli_command cli_scene_merge = {
    .name = "scene merge",
    .operand = "BASE",
    .others = {"OURS THEIRS [NAME]", 2, 3},
    .summary = "Merge two versions of a scene by id, into OURS",
    .details = "As a git merge driver, it is `cherub scene merge %O %A %B %P`. NAME is what messages call the result.\n"
               "After a conflict the exit status is 2, and OURS has both values between conflict markers.",
    .run = merge,
};

const cli_command cli_new_class = {
    .name = "new class",
    .operand = "PROJECT",
    .others = {"NAME", 1, 1},
    .summary = "Create a class, as one transaction",
    .details =
        "If the project does not compile with it, or it cannot be attached, nothing is left. No file is ever replaced.",
    .options = {{"parent", "P", "the class that it extends; default: Behaviour", false},
                {"lang", "as|c|lua|graph", "its language; default: as", false},
                {"folder", "A/B", "where it goes within scripts/", false},
                {"attach", "ENTITY", "also put it on this entity, a name or an id", false},
                {"scene", "FILE", "the scene of that entity; default: the project's first", false}},
    .run = new_class,
};
