#include "authoring/new_class.h"

#include "authoring/languages.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 100 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define REFUSE(project, ...) \
    chb_diagnose_error((project)->diagnostics, (chb_location){.file = (project)->project}, __VA_ARGS__)

static bool is_device(const char *name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    for (size_t i = 0; i < CHB_COUNT(devices); i++)
        if (!strcasecmp(name, devices[i])) return true;
    return strlen(name) == 4 && (!strncasecmp(name, "com", 3) || !strncasecmp(name, "lpt", 3)) &&
           strchr("123456789", name[3]);
}

static bool check_identifier(const chb_program_desc *project, const char *what, const char *name) {
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789")] || strlen(name) > LONGEST_NAME)
        return REFUSE(
            project,
            "the %s '%.*s' is not a portable identifier: up to %d ASCII letters, digits and '_', and no digit first",
            what, LONGEST_NAME, name, LONGEST_NAME);
    return !is_device(name) ||
           REFUSE(project, "the %s '%s' is not portable: Windows keeps that name for a device", what, name);
}

static const char *make_stem(const chb_program_desc *project, const chb_new_class *request, chb_arena *arena) {
    chb_text stem = {.arena = arena};
    chb_text_add(&stem, "scripts/");
    for (const char *rest = request->folder ? request->folder : ""; *rest; rest += *rest == '/') {
        const char *part = chb_arena_text(arena, rest, strcspn(rest, "/"));
        if (!check_identifier(project, "folder", part)) return NULL;
        chb_text_format(&stem, "%s/", part);
        rest += strlen(part);
    }
    chb_text_add(&stem, request->name);
    return check_identifier(project, "name", request->name) ? stem.data : NULL;
}

static const char *make_uuid(chb_arena *arena) {
    uint8_t bytes[16];
    chb_random_bytes(bytes, sizeof bytes);
    bytes[6] = (bytes[6] & 0x0F) | 0x40; /* version 4 */
    bytes[8] = (bytes[8] & 0x3F) | 0x80;
    chb_text text = {.arena = arena};
    for (int i = 0; i < 16; i++) chb_text_format(&text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    return text.data;
}

static const char *file_within_scripts(const chb_program_desc *project, const chb_type *type, chb_arena *arena) {
    const char *file = type->metadata ? type->metadata->location.file : NULL;
    const char *folder = chb_arena_format(arena, "%s/", chb_path_join(arena, project->project, "scripts"));
    const char *found = file ? strstr(file, folder) : NULL;
    return found ? found + strlen(folder) : NULL;
}

static bool draft_files(const chb_program_desc *project, const chb_registry *registry, const chb_new_class *request,
                        chb_arena *arena, chb_new_files *files) {
    const chb_language *language = chb_language_find(request->language, project->diagnostics);
    chb_class_draft draft = {.arena = arena, .name = request->name, .id = make_uuid(arena)};
    if (!language || !(draft.stem = make_stem(project, request, arena))) return false;
    if (!registry) return REFUSE(project, "the project does not compile, so nothing was written");
    const chb_type *namesake = chb_registry_find_type(registry, request->name);
    if (namesake && !(namesake->flags & CHB_TYPE_ADDITION)) {
        const char *file = file_within_scripts(project, namesake, arena);
        return REFUSE(project, "a type named '%s' already exists%s%s", request->name, file ? ", in scripts/" : "",
                      file ? file : "");
    }
    const char *parent = request->parent ? request->parent : "Behaviour";
    if (!(draft.parent = chb_registry_resolve_type(registry, parent, strlen(parent))))
        return REFUSE(project, "there is no class named '%s'; `cherub classes` lists them", parent);
    const char *obstacle = chb_parent_obstacle(language, draft.parent);
    if (obstacle) return REFUSE(project, "'%s' cannot be the parent: it %s", draft.parent->name, obstacle);
    draft.parent_file = file_within_scripts(project, draft.parent, arena);
    language->write(&draft, files);
    return true;
}

/* The journal goes before the scene is saved, since a scene must never name a class that may be taken back. */
static bool attach_and_commit(chb_transaction *transaction, const chb_new_class *request) {
    chb_document *scene = request->scene;
    if (scene && !chb_document_attach(scene, request->entity, request->name)) return false;
    if (chb_transaction_commit(transaction) && (!scene || !request->saves_scene || chb_document_save(scene)))
        return true;
    if (scene) chb_document_retract(scene);
    return false;
}

bool chb_project_add_class(const chb_program_desc *project, chb_classes *classes, const chb_new_class *request,
                           chb_arena *arena, chb_names *paths) {
    chb_new_files files = {0};
    if (!draft_files(project, classes->registry, request, arena, &files)) return false;
    chb_transaction transaction = {.arena = arena, .project = project->project, .diagnostics = project->diagnostics};
    chb_classes fresh = {0};
    const bool is_written = chb_transaction_begin(&transaction, files);
    const bool compiles = is_written && chb_classes_load(&fresh, project);
    if (is_written && !compiles)
        REFUSE(project, "the project does not compile with '%s', so it was not created", request->name);
    if (compiles && request->scene) chb_document_use_registry(request->scene, fresh.registry);
    const bool ok = compiles && attach_and_commit(&transaction, request);
    chb_transaction_end(&transaction, ok);
    if (!ok && compiles && request->scene) chb_document_use_registry(request->scene, classes->registry);
    chb_classes_free(ok ? classes : &fresh);
    if (!ok) return false;
    *classes = fresh;
    chb_map seen = {0};
    FOR_EACH (i, files) {
        const char *name = files.items[i].name;
        if (!chb_map_get_text(&seen, name)) APPEND(arena, *paths, chb_path_join(arena, project->project, name));
        chb_map_set_text(arena, &seen, name, name);
    }
    return true;
}
