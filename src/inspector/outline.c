#include "inspector/outline.h"

#include "state/json_build.h"
#include "state/numbers.h"
#include "support/map.h"
#include "support/search.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 1000 };

/* A branch that is expanded. */
typedef struct opening {
    chb_branch *branch; /* first, for chb_branch_compare */
    struct opening *first_child, *next_sibling;
} opening;

/* How far the listing of a branch's children has got. */
typedef struct level {
    const chb_branch *branch;
    const opening *next_open;
    uint32_t next;
} level;

typedef struct listing {
    const chb_outline *outline;
    chb_arena *arena, scratch;
    json_object *rows;
    uint64_t first, end, total;
    const chb_branch *revealed;
    uint64_t revealed_index;
    LIST(opening) openings;
    LIST(level) levels;
    chb_map by_branch;
} listing;

json_object *chb_id_to_json(uint64_t id) {
    return json_object_new_string(chb_number_to_text(&chb_uint64_type, &id).text);
}

bool chb_id_from_json(json_object *json, uint64_t *id) {
    chb_arena arena = {0};
    const bool ok = !chb_number_from_json(&arena, &chb_uint64_type, json, id);
    chb_arena_free(&arena);
    return ok;
}

static chb_branch *find(const listing *self, json_object *json) {
    uint64_t id;
    return json && chb_id_from_json(json, &id) ? self->outline->find(self->outline->user, id) : NULL;
}

static chb_summary summarise(listing *self, chb_branch *branch, const chb_type *accepts) {
    chb_summary summary = {0};
    chb_arena_reset(&self->scratch);
    self->outline->summarise(self->outline->user, branch, accepts, &self->scratch, &summary);
    return summary;
}

static void add_row(listing *self, chb_branch *branch, uint32_t depth) {
    const chb_summary summary = summarise(self, branch, NULL);
    json_object *row = chb_json_append_named(self->rows, summary.name), *parts = chb_json_add_list(row, "parts");
    chb_json_add(row, "id", chb_id_to_json(branch->id));
    chb_json_add(row, "parent", branch->parent == self->outline->root ? NULL : chb_id_to_json(branch->parent->id));
    chb_json_add_integer(row, "depth", depth);
    chb_json_add_integer(row, "childCount", branch->children.count);
    chb_json_add_flag(row, "isActive", summary.is_active);
    chb_json_add_flag(row, "hasProblem", summary.has_problem);
    if (summary.is_from_template) chb_json_add_flag(row, "isFromTemplate", true);
    json_object *locks = summary.locks.count ? chb_json_add_list(row, "locks") : NULL;
    FOR_EACH (i, summary.locks) chb_json_append_text(locks, summary.locks.items[i]);
    FOR_EACH (i, summary.classes) chb_json_append_text(parts, summary.classes.items[i]);
}

/* Counts the siblings from `from` up to `to` as rows, and writes those that are on the page. */
static void add_run(listing *self, const chb_branch *parent, uint32_t from, uint32_t to, uint32_t depth) {
    const uint64_t start = self->total;
    self->total += to - from;
    for (uint64_t row = start > self->first ? start : self->first; row < self->total && row < self->end; row++)
        add_row(self, parent->children.items[from + (row - start)], depth);
    if (!self->revealed || self->revealed->parent != parent) return;
    const uint32_t index = chb_branch_index(self->revealed);
    if (index >= from && index < to) self->revealed_index = start + (index - from);
}

static void expand(listing *self, chb_branch *branch) {
    if (!branch || chb_map_get_pointer(&self->by_branch, branch)) return;
    chb_map_set_pointer(self->arena, &self->by_branch, branch, branch);
    APPEND(self->arena, self->openings, (opening){.branch = branch});
}

static const opening *link_openings(listing *self) {
    expand(self, self->outline->root);
    opening *all = self->openings.items;
    qsort(all, self->openings.count, sizeof *all, chb_branch_compare);
    FOR_EACH (i, self->openings) chb_map_set_pointer(self->arena, &self->by_branch, all[i].branch, &all[i]);
    for (uint32_t i = self->openings.count; i--;) {
        opening *parent = chb_map_get_pointer(&self->by_branch, all[i].branch->parent);
        if (!parent) continue;
        all[i].next_sibling = parent->first_child;
        parent->first_child = &all[i];
    }
    return chb_map_get_pointer(&self->by_branch, self->outline->root);
}

static void list_tree(listing *self) {
    const opening *root = link_openings(self);
    APPEND(self->arena, self->levels, (level){root->branch, root->first_child, 0});
    while (self->levels.count) {
        level *at = &self->levels.items[self->levels.count - 1];
        const opening *open = at->next_open;
        const uint32_t end = open ? chb_branch_index(open->branch) + 1 : at->branch->children.count;
        add_run(self, at->branch, at->next, end, self->levels.count - 1);
        *at = (level){at->branch, open ? open->next_sibling : NULL, end};
        if (open)
            APPEND(self->arena, self->levels, (level){open->branch, open->first_child, 0});
        else
            self->levels.count--;
    }
}

static bool holds(const chb_summary *summary, const char *text) {
    FOR_EACH (i, summary->classes)
        if (chb_name_holds(summary->classes.items[i], text)) return true;
    return chb_name_holds(summary->name, text);
}

static void list_matches(listing *self, json_object *search, const chb_type *accepts) {
    const chb_branch *numbered = find(self, search);
    const char *text = search ? json_object_get_string(search) : "";
    APPEND(self->arena, self->levels, (level){.branch = self->outline->root});
    while (self->levels.count) {
        level *at = &self->levels.items[self->levels.count - 1];
        if (at->next == at->branch->children.count) {
            self->levels.count--;
            continue;
        }
        const uint32_t index = at->next++;
        chb_branch *child = at->branch->children.items[index];
        const chb_summary summary = summarise(self, child, accepts);
        if ((!accepts || summary.is_accepted) && (child == numbered || holds(&summary, text)))
            add_run(self, at->branch, index, index + 1, 0);
        if (child->children.count) APPEND(self->arena, self->levels, (level){.branch = child});
    }
}

bool chb_outline_serve(const chb_outline *outline, chb_request *request) {
    listing self = {.outline = outline,
                    .arena = &request->arena,
                    .rows = chb_json_add_list(request->result, "rows"),
                    .first = chb_request_count(request, "offset", UINT32_MAX),
                    .revealed_index = UINT64_MAX};
    self.end = self.first + chb_request_count(request, "count", MOST_ROWS);
    json_object *expanded = chb_json_get(request->params, "expanded"), *ancestors = json_object_new_array();
    for (uint32_t i = 0; i < chb_json_length(expanded); i++)
        expand(&self, find(&self, json_object_array_get_idx(expanded, i)));
    self.revealed = find(&self, chb_json_get(request->params, "reveal"));
    for (chb_branch *each = self.revealed ? self.revealed->parent : NULL; each && each->parent; each = each->parent) {
        expand(&self, each);
        json_object_array_add(ancestors, chb_id_to_json(each->id));
    }

    const char *search = chb_json_text(request->params, "search"), *type = chb_json_text(request->params, "accepts");
    const chb_type *accepts =
        type && outline->registry ? chb_registry_resolve_type(outline->registry, type, strcspn(type, "@")) : NULL;
    if (type || (search && *search))
        list_matches(&self, search ? chb_json_get(request->params, "search") : NULL, accepts);
    else
        list_tree(&self);

    chb_json_add_integer(request->result, "total", (int64_t)self.total);
    if (self.revealed_index != UINT64_MAX) {
        json_object *revealed = chb_json_add(request->result, "revealed", json_object_new_object());
        chb_json_add_integer(revealed, "index", (int64_t)self.revealed_index);
        chb_json_add(revealed, "ancestors", json_object_get(ancestors));
    }
    json_object_put(ancestors);
    chb_arena_free(&self.scratch);
    return true;
}
