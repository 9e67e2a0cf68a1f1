/* The first line is [hash, hash, seed of the ids], and each other a list of [id, rank, entity or null]. */
#include "authoring/journal.h"

#include "authoring/editing.h"
#include "state/json_build.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <uv.h>

enum { MOST_EDITORS = 8 };

struct chb_journal {
    chb_arena arena;
    chb_document *document;
    const char *stem, *paths[MOST_EDITORS], *copies[MOST_EDITORS];
    FILE *file; /* locked; null while there are no unsaved edits */
    int slot;
    bool has_failed, is_copying;
    uv_thread_t copier;
    const char *path;

    /* Opening the file would number its entities from one, and the journal's ranks must fit among those numbers. */
    chb_hash ranked_hash;
    double *saved_ranks;
    uint32_t saved_count;
};

static const char *name_file(chb_arena *arena, const char *stem, int slot, const char *ending) {
    return chb_arena_format(arena, "%s.%d.%s", stem, slot, ending);
}

bool chb_journal_exists(const char *stem) {
    chb_arena arena = {0};
    bool exists = false;
    for (int slot = 0; slot < MOST_EDITORS; slot++) exists |= chb_file_exists(name_file(&arena, stem, slot, "edits"));
    chb_arena_free(&arena);
    return exists;
}

/* Takes the first file that opens so, and that no running program holds. */
static bool claim(chb_journal *self, int flags) {
    for (self->slot = 0; self->slot < MOST_EDITORS; self->slot++) {
        const int file = open(self->paths[self->slot], flags | O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
        if (file < 0) continue;
        if (!flock(file, LOCK_EX | LOCK_NB) && (self->file = fdopen(file, "a"))) return true;
        close(file);
    }
    return false;
}

static void copy_scene(void *user) {
    const chb_journal *self = user;
    uv_fs_t request;
    uv_fs_copyfile(NULL, &request, self->path, self->copies[self->slot], UV_FS_COPYFILE_EXCL | UV_FS_COPYFILE_FICLONE,
                   NULL);
    uv_fs_req_cleanup(&request);
}

/* It takes as long as the scene is large, so no edit waits for it. Till it is whole, the scene's own file serves. */
static void start_copying(chb_journal *self) {
    unlink(self->copies[self->slot]);
    self->is_copying = !uv_thread_create(&self->copier, copy_scene, self);
}

static void let_go(chb_journal *self, bool removes) {
    if (self->is_copying) uv_thread_join(&self->copier);
    self->is_copying = false;
    if (!self->file) return;
    if (removes) {
        unlink(self->paths[self->slot]);
        unlink(self->copies[self->slot]);
    }
    fclose(self->file);
    self->file = NULL;
}

static void note_saved_ranks(chb_journal *self) {
    chb_document *document = self->document;
    free(self->saved_ranks);
    if (!(self->saved_ranks = malloc((document->entity_count + 1) * sizeof(double)))) abort();
    self->saved_count = 0;
    for (const chb_node *node = NULL; (node = chb_document_next(document, node));)
        self->saved_ranks[self->saved_count++] = node->rank;
    self->ranked_hash = document->file_hash;
}

static double rank_in_file(const chb_journal *self, double rank) {
    const double *ranks = self->saved_ranks;
    if (!self->saved_count) return rank;
    uint32_t low = 0, high = self->saved_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(ranks[middle] <= rank ? &low : &high) = middle;
    }
    const bool is_between = high < self->saved_count && rank > ranks[low];
    return low + 1 + (rank - ranks[low]) / (is_between ? ranks[high] - ranks[low] : 1);
}

static uint64_t number_at(json_object *list, size_t index) {
    return index < chb_json_length(list) ? json_object_get_uint64(json_object_array_get_idx(list, index)) : 0;
}

static void replay_change(chb_document *document, json_object *change, chb_map *nodes) {
    if (chb_json_length(change) != 3) return;
    const uint64_t id = number_at(change, 0);
    chb_node *node = chb_map_get(nodes, &id, sizeof id);
    if (!node) node = chb_document_find_id(document, id);
    if (!node) (node = chb_node_add(document))->branch.id = id;
    chb_map_set(&document->scratch, nodes, &id, sizeof id, node);
    chb_edit_replace(document, node, json_object_get(json_object_array_get_idx(change, 2)));
    chb_edit_rank(document, node, json_object_get_double(json_object_array_get_idx(change, 1)));
}

static bool has_text(const char *path, chb_hash wanted) {
    chb_arena arena = {0};
    chb_bytes text;
    chb_hash hash = {0};
    if (!chb_file_read(&arena, path, &text)) chb_hash_add(&hash, text.data, text.size);
    chb_arena_free(&arena);
    return chb_hash_equal(hash, wanted);
}

/* Null for a line that a kill has cut short, and at the end. */
static json_object *read_line(char **rest) {
    json_object *json = NULL;
    char *end = strchr(*rest, '\n');
    if (!end) return NULL;
    *end = 0;
    if (chb_json_try_parse(*rest, &json)) *rest = end + 1;
    return json;
}

static bool recover(chb_journal *self, chb_arena *arena, const char *path, const chb_registry *registry,
                    chb_diagnostics *diagnostics) {
    chb_bytes text;
    if (chb_file_read(arena, self->paths[self->slot], &text)) return false;
    char *start = chb_arena_text(arena, text.data, text.size), *rest = start;
    json_object *line = read_line(&rest);
    const chb_hash hash = {number_at(line, 0), number_at(line, 1)};
    const uint64_t id_seed = number_at(line, 2);
    json_object_put(line);
    const bool lacks_copy = !has_text(self->copies[self->slot], hash);
    if (lacks_copy && !has_text(path, hash)) return false;
    self->document =
        chb_document_open_copy(path, lacks_copy ? path : self->copies[self->slot], id_seed, registry, diagnostics);
    if (!self->document) return false;
    if (lacks_copy) start_copying(self);
    chb_map nodes = {0};
    for (; (line = read_line(&rest)); json_object_put(line))
        for (uint32_t i = 0; i < chb_json_length(line); i++)
            replay_change(self->document, json_object_array_get_idx(line, i), &nodes);
    /* A whole line that cannot be read is damage, and what follows it must not be cut off. */
    const bool is_damaged = rest + strlen(rest) < start + text.size;
    if (is_damaged) return chb_edit_cancel(self->document);
    return chb_edit_commit(self->document, "Recovered Edits") && !ftruncate(fileno(self->file), rest - start);
}

static void set_aside(chb_journal *self, chb_diagnostics *diagnostics) {
    const char *stem = chb_arena_format(&self->arena, "%s.%lld", self->stem, (long long)chb_now());
    const char *kept = name_file(&self->arena, stem, self->slot, "damaged");
    rename(self->paths[self->slot], kept);
    rename(self->copies[self->slot], name_file(&self->arena, stem, self->slot, "base"));
    chb_diagnose(diagnostics, CHB_SEVERITY_WARNING, (chb_location){.file = kept},
                 "the unsaved edits of last time are damaged, so they were set aside");
    let_go(self, false);
    chb_document_close(self->document);
    self->document = NULL;
}

chb_journal *chb_journal_open(const char *stem, const char *path, const chb_registry *registry,
                              chb_diagnostics *diagnostics) {
    chb_journal *self = calloc(1, sizeof *self);
    if (!self) abort();
    self->stem = chb_arena_format(&self->arena, "%s", stem);
    self->path = chb_arena_format(&self->arena, "%s", path);
    for (int slot = 0; slot < MOST_EDITORS; slot++) {
        self->paths[slot] = name_file(&self->arena, stem, slot, "edits");
        self->copies[slot] = name_file(&self->arena, stem, slot, "base");
    }
    chb_arena arena = {0};
    if (claim(self, 0) && !recover(self, &arena, path, registry, diagnostics)) set_aside(self, diagnostics);
    chb_arena_free(&arena);
    if (!self->document && !(self->document = chb_document_open(path, registry, diagnostics))) {
        chb_journal_close(self, false);
        return NULL;
    }
    self->ranked_hash = self->document->file_hash;
    chb_document_take_touched(self->document);
    if (!chb_document_has_unsaved_edits(self->document)) let_go(self, true);
    return self;
}

void chb_journal_close(chb_journal *self, bool discards) {
    if (!self) return;
    let_go(self, discards);
    chb_document_close(self->document);
    free(self->saved_ranks);
    chb_arena_free(&self->arena);
    free(self);
}

chb_document *chb_journal_document(const chb_journal *self) { return self->document; }

static bool begin_file(chb_journal *self) {
    const chb_document *document = self->document;
    if (!claim(self, O_CREAT | O_EXCL)) return false;
    start_copying(self);
    return fprintf(self->file, "[%llu,%llu,%llu]\n", (unsigned long long)document->file_hash.low,
                   (unsigned long long)document->file_hash.high, (unsigned long long)document->id_seed) > 0;
}

static bool append(chb_journal *self, chb_nodes touched) {
    json_object *line = json_object_new_array();
    FOR_EACH (i, touched) {
        const chb_node *node = touched.items[i];
        json_object *change = json_object_new_array_ext(3);
        json_object_array_add(change, json_object_new_uint64(node->branch.id));
        json_object_array_add(change, json_object_new_double(rank_in_file(self, node->rank)));
        json_object_array_add(change, json_object_get(node->json));
        json_object_array_add(line, change);
    }
    const bool ok = fprintf(self->file, "%s\n", chb_json_line(line).data) > 0 && !fflush(self->file);
    json_object_put(line);
    return ok;
}

bool chb_journal_record(chb_journal *self, chb_nodes touched) {
    chb_document *document = self->document;
    if (!chb_document_has_unsaved_edits(document)) {
        let_go(self, true);
        self->has_failed = false;
        if (!chb_hash_equal(self->ranked_hash, document->file_hash)) note_saved_ranks(self);
        return true;
    }
    /* After a gap, later lines might refer to entities that were never written. */
    if (self->has_failed || !touched.count) return true;
    self->has_failed = !(self->file || begin_file(self)) || !append(self, touched);
    return !self->has_failed ||
           REFUSE(document, "its unsaved edits cannot be kept on disk, so save it soon: %s", strerror(errno));
}
