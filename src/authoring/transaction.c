#include "authoring/transaction.h"

#include "state/json_build.h"
#include "support/paths.h"

#include <string.h>
#include <strings.h>

/* Not in .cherub/, which may be deleted at any time. It is a list of {"name"} for folders and {"name", "text"} for
 * files. */
#define JOURNAL ".cherub-pending.json"

static const char *path_of(const chb_transaction *self, const char *name) {
    return chb_path_join(self->arena, self->project, name);
}

static bool check(const chb_transaction *self, const char *name, int error) {
    return !error || chb_diagnose_error(self->diagnostics, (chb_location){.file = path_of(self, name)},
                                        "cannot write it: %s", chb_file_error(error));
}

/* Backwards, so that the project compiles at each step if it did on the way there. */
static void roll_back(const chb_transaction *self) {
    for (uint32_t i = chb_json_length(self->journal); i--;) {
        json_object *entry = json_object_array_get_idx(self->journal, i);
        const char *name = chb_json_text(entry, "name"), *text = chb_json_text(entry, "text");
        const char *earlier = chb_json_text(entry, "replaces");
        if (!name || strncmp(name, "scripts", strlen("scripts")) || strstr(name, "..")) continue;
        const char *path = path_of(self, name);
        chb_bytes found;
        if (!text)
            chb_folder_remove_if_empty(path);
        else if (chb_file_read(self->arena, path, &found) || (found.size && strcmp(found.data, text)))
            continue;
        else if (!earlier || chb_file_write(path, (chb_bytes){earlier, strlen(earlier)}))
            chb_path_remove(path);
    }
    chb_path_remove(path_of(self, JOURNAL));
}

static void recover(chb_transaction *self) {
    const char *path = path_of(self, JOURNAL);
    if (!chb_file_exists(path) || !chb_json_read_file(path, self->diagnostics, &self->journal)) return;
    chb_diagnose(self->diagnostics, CHB_SEVERITY_NOTE, (chb_location){.file = self->project},
                 "the creation of a class was cut short, so its files are taken back");
    chb_transaction_end(self, false);
}

int chb_project_lock(const char *project, chb_diagnostics *diagnostics) {
    const int lock = chb_path_lock(project);
    chb_arena arena = {0};
    if (lock < 0)
        chb_diagnose_error(diagnostics, (chb_location){.file = project}, "cannot open it: %s", chb_file_error(lock));
    else
        recover(&(chb_transaction){.arena = &arena, .project = project, .diagnostics = diagnostics});
    chb_arena_free(&arena);
    return lock;
}

/* What its folder has of that name, in any case of letters. */
static const char *find_namesake(const chb_transaction *self, const char *name) {
    const char *folder = chb_path_folder(self->arena, name);
    chb_names names;
    chb_folder_list(self->arena, path_of(self, folder), &names);
    const char *found = NULL;
    FOR_EACH (i, names) {
        const char *path = chb_path_join(self->arena, folder, names.items[i]);
        if (!strcmp(path, name) || (!found && !strcasecmp(names.items[i], chb_path_name(name)))) found = path;
    }
    return found;
}

static json_object *find_entry(const chb_transaction *self, const char *name) {
    for (uint32_t i = chb_json_length(self->journal); i--;) {
        json_object *entry = json_object_array_get_idx(self->journal, i);
        if (!strcmp(chb_json_text(entry, "name"), name)) return entry;
    }
    return NULL;
}

/* With no `text`, it is a folder. */
static bool plan(chb_transaction *self, const char *name, const char *text) {
    if (strchr(name, '/') && !plan(self, chb_path_folder(self->arena, name), NULL)) return false;
    json_object *earlier = find_entry(self, name);
    const char *namesake = find_namesake(self, name);
    if (!text && (earlier || (namesake && !strcmp(namesake, name) && chb_folder_exists(path_of(self, name)))))
        return true;
    if (namesake)
        return chb_diagnose_error(self->diagnostics, (chb_location){.file = path_of(self, namesake)},
                                  "this already exists%s, so nothing was written",
                                  strcmp(namesake, name) ? ", and some systems ignore the case of names" : "");
    json_object *entry = json_object_new_object();
    chb_json_add_text(entry, "name", name);
    chb_json_add_optional_text(entry, "text", text);
    if (earlier) chb_json_add_text(entry, "replaces", chb_json_text(earlier, "text"));
    json_object_array_add(self->journal, entry);
    return true;
}

static int carry_out(const chb_transaction *self, json_object *entry) {
    const char *path = path_of(self, chb_json_text(entry, "name")), *text = chb_json_text(entry, "text");
    if (!text) return chb_folder_create(path);
    const int error = chb_json_text(entry, "replaces") ? 0 : chb_file_reserve(path);
    return error ? error : chb_file_save(path, (chb_bytes){text, strlen(text)});
}

bool chb_transaction_begin(chb_transaction *self, chb_new_files files) {
    self->journal = json_object_new_array();
    FOR_EACH (i, files) {
        if (plan(self, files.items[i].name, files.items[i].text)) continue;
        chb_transaction_end(self, true);
        return false;
    }
    chb_text text = {.arena = self->arena};
    chb_json_format(self->journal, &text);
    bool ok = check(self, JOURNAL, chb_file_save(path_of(self, JOURNAL), (chb_bytes){text.data, text.size}));
    for (uint32_t i = 0; ok && i < chb_json_length(self->journal); i++) {
        json_object *entry = json_object_array_get_idx(self->journal, i);
        ok = check(self, chb_json_text(entry, "name"), carry_out(self, entry));
    }
    return ok;
}

bool chb_transaction_commit(chb_transaction *self) {
    const char *path = path_of(self, JOURNAL);
    chb_path_remove(path);
    return !chb_file_exists(path) ||
           chb_diagnose_error(self->diagnostics, (chb_location){.file = path}, "cannot remove it");
}

void chb_transaction_end(chb_transaction *self, bool keeps) {
    if (self->journal && !keeps) roll_back(self);
    json_object_put(self->journal);
    self->journal = NULL;
}
