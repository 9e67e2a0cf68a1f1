#include "authoring/merge.h"

#include "build/files.h"
#include "state/scene.h"
#include "support/map.h"

#include <string.h>

enum { BASE, OURS, THEIRS, SIDE_COUNT };

/* JSON's null is a value too. */
typedef struct side {
    json_object *json;
    bool is_present;
} side;

/* The lists whose items have an identity, outermost first. */
static const struct {
    const char *item, *keys[2];
} levels[] = {{"entity", {"entities"}}, {"behaviour", {"behaviours", "components"}}, {"field", {"fields"}}};

static bool is_list_key(uint32_t depth, const char *key) {
    for (size_t i = 0; depth < CHB_COUNT(levels) && i < CHB_COUNT(levels[depth].keys); i++)
        if (levels[depth].keys[i] && !strcmp(levels[depth].keys[i], key)) return true;
    return false;
}

typedef struct item {
    side sides[SIDE_COUNT];
    uint32_t base_place;
    struct item *next; /* in the result */
} item;

typedef struct merger {
    chb_arena arena;
    chb_location location;
    chb_diagnostics *diagnostics;
    json_object *path[CHB_COUNT(levels)]; /* the items that are being merged */
    chb_map deleted;                      /* the ids of entities */
} merger;

static bool is_id(json_object *json) {
    return json_object_is_type(json, json_type_int) || json_object_is_type(json, json_type_string);
}

static const char *id_of(json_object *json) {
    json_object *id = json_object_object_get(json, "id");
    return is_id(id) ? json_object_get_string(id) : NULL;
}

/* Saving turns the number of an entity into a string, which is no edit. */
static bool is_same(side a, side b) {
    if (!a.is_present || !b.is_present) return a.is_present == b.is_present;
    return json_object_equal(a.json, b.json) ||
           (is_id(a.json) && is_id(b.json) && json_object_get_type(a.json) != json_object_get_type(b.json) &&
            !strcmp(json_object_get_string(a.json), json_object_get_string(b.json)));
}

static const char *describe_path(merger *self, uint32_t depth, const char *key) {
    chb_text text = {.arena = &self->arena};
    for (uint32_t i = 0; i < depth; i++)
        chb_text_format(&text, "%s%s %s", i ? ", " : "", levels[i].item,
                        chb_json_quote(&self->arena, json_object_object_get(self->path[i], "name")));
    if (key) chb_text_format(&text, "%skey \"%s\"", depth ? ", " : "", key);
    return text.data;
}

static side merge_whole(merger *self, const side *sides, uint32_t depth, const char *key) {
    const side *winner = is_same(sides[BASE], sides[THEIRS]) || is_same(sides[OURS], sides[THEIRS]) ? &sides[OURS]
                         : is_same(sides[BASE], sides[OURS])                                        ? &sides[THEIRS]
                                                                                                    : NULL;
    if (winner) return (side){json_object_get(winner->json), winner->is_present};
    const bool are_present = sides[OURS].is_present && sides[THEIRS].is_present;
    chb_diagnose_error(self->diagnostics, self->location, "%s: a conflict: %s", describe_path(self, depth, key),
                       are_present ? "both sides changed it" : "one side removed it, and the other changed it");
    return (side){chb_json_conflict(sides[OURS].is_present ? &sides[OURS].json : NULL,
                                    sides[THEIRS].is_present ? &sides[THEIRS].json : NULL),
                  true};
}

/* The first item under that key, or under the key and a count, that this side has not claimed. */
static item **find_free(merger *self, chb_map *items, const char *kind, const char *text, int claimant) {
    const char *key = chb_arena_format(&self->arena, "%s %d %s", kind, claimant, text);
    uint32_t *count = chb_map_get_text(items, key);
    if (!count) chb_map_set_text(&self->arena, items, key, count = NEW(&self->arena, uint32_t));
    key = chb_arena_format(&self->arena, "%s #%u %s", kind, (*count)++, text);
    item **place = chb_map_get_text(items, key);
    if (!place) chb_map_set_text(&self->arena, items, key, place = NEW(&self->arena, item *));
    return place;
}

/* By id. A name serves where one of the two has no id, as in version 1, and for all but entities, whose ids never
 * change. */
static item *match(merger *self, chb_map *items, json_object *json, int from, uint32_t depth) {
    const char *id = id_of(json), *name = chb_json_text(json, "name");
    item *unlisted = NULL, **by_id = id ? find_free(self, items, "id", id, from) : &unlisted;
    item **by_name = find_free(self, items, "name", name ? name : "", from), *found = *by_id;
    if (!found && *by_name) {
        const side *known = (*by_name)->sides;
        const bool has_id = id_of(known[BASE].is_present ? known[BASE].json : known[OURS].json);
        if (!id || !has_id || depth) found = *by_name;
    }
    if (!found || found->sides[from].is_present) found = NEW(&self->arena, item);
    found->sides[from] = (side){json, true};
    if (!*by_id) *by_id = found;
    if (!*by_name) *by_name = found;
    return found;
}

static bool keeps_order(item *const *items, uint32_t count) {
    for (uint32_t i = 0, last = 0; i < count; i++) {
        if (!items[i]->sides[BASE].is_present) continue;
        if (items[i]->base_place < last) return false;
        last = items[i]->base_place;
    }
    return true;
}

/* The order is that of the side which changed it. The other's own items follow the ones that they follow there. */
static item *match_lists(merger *self, const side *sides, uint32_t depth) {
    chb_map known = {0};
    item **items[SIDE_COUNT], head = {0};
    uint32_t counts[SIDE_COUNT];
    for (int from = 0; from < SIDE_COUNT; from++) {
        counts[from] = chb_json_length(sides[from].json);
        items[from] = NEW_ARRAY(&self->arena, item *, counts[from]);
        for (uint32_t i = 0; i < counts[from]; i++) {
            items[from][i] = match(self, &known, json_object_array_get_idx(sides[from].json, i), from, depth);
            if (from == BASE) items[from][i]->base_place = i;
        }
    }
    const bool follows_theirs = keeps_order(items[OURS], counts[OURS]) && !keeps_order(items[THEIRS], counts[THEIRS]);
    const int leader = follows_theirs ? THEIRS : OURS, other = follows_theirs ? OURS : THEIRS;
    item *last = &head;
    for (uint32_t i = 0; i < counts[leader]; i++) last = last->next = items[leader][i];
    last = &head;
    for (uint32_t i = 0; i < counts[other]; last = items[other][i++]) {
        if (items[other][i]->sides[leader].is_present) continue;
        while (last->next && !last->next->sides[BASE].is_present && !last->next->sides[other].is_present)
            last = last->next;
        items[other][i]->next = last->next;
        last->next = items[other][i];
    }
    return head.next;
}

static json_object *merge_object(merger *self, const side *sides, uint32_t depth);

static bool are_all(const side *sides, json_type type) {
    for (int from = 0; from < SIDE_COUNT; from++)
        if (sides[from].is_present && !json_object_is_type(sides[from].json, type)) return false;
    return true;
}

static json_object *merge_list(merger *self, const side *sides, uint32_t depth) {
    json_object *list = json_object_new_array();
    for (const item *each = match_lists(self, sides, depth); each; each = each->next) {
        const side *own = each->sides;
        json_object *named = self->path[depth] = own[OURS].is_present ? own[OURS].json : own[THEIRS].json;
        const bool needs_parts = own[OURS].is_present && own[THEIRS].is_present && are_all(own, json_type_object) &&
                                 !is_same(own[BASE], own[OURS]) && !is_same(own[BASE], own[THEIRS]);
        const side merged =
            needs_parts ? (side){merge_object(self, own, depth + 1), true} : merge_whole(self, own, depth + 1, NULL);
        if (merged.is_present) json_object_array_add(list, merged.json);
        if (!merged.is_present && !depth && id_of(named))
            chb_map_set_text(&self->arena, &self->deleted, id_of(named), named);
    }
    return list;
}

static void merge_member(merger *self, const side *owners, uint32_t depth, const char *key, json_object *result) {
    side sides[SIDE_COUNT] = {0};
    for (int from = 0; from < SIDE_COUNT; from++)
        sides[from].is_present = json_object_object_get_ex(owners[from].json, key, &sides[from].json);
    const bool is_list = is_list_key(depth, key) && are_all(sides, json_type_array);
    const side merged = is_list ? (side){merge_list(self, sides, depth), true} : merge_whole(self, sides, depth, key);
    if (merged.is_present) json_object_object_add(result, key, merged.json);
}

static json_object *merge_object(merger *self, const side *sides, uint32_t depth) {
    json_object *result = json_object_new_object();
    json_object_iter member;
    json_object_object_foreachC(sides[OURS].json, member) merge_member(self, sides, depth, member.key, result);
    json_object_object_foreachC(sides[THEIRS].json, member) {
        if (!json_object_object_get_ex(sides[OURS].json, member.key, NULL))
            merge_member(self, sides, depth, member.key, result);
    }
    return result;
}

static json_object *find_deleted(const merger *self, json_object *value) {
    json_object *found = is_id(value) ? chb_map_get_text(&self->deleted, json_object_get_string(value)) : NULL;
    for (uint32_t i = 0; !found && i < chb_json_length(value); i++)
        found = find_deleted(self, json_object_array_get_idx(value, i));
    if (!json_object_is_type(value, json_type_object)) return found;
    json_object_iter member;
    json_object_object_foreachC(value, member) {
        if (!found && json_object_get_type(member.val) != json_type_int) found = find_deleted(self, member.val);
    }
    return found;
}

/* With no classes at hand, a field's saved type says whether it can hold a reference. */
static void check_references(merger *self, json_object *owner, uint32_t depth) {
    if (!json_object_is_type(owner, json_type_object)) return;
    json_object_iter member;
    json_object_object_foreachC(owner, member) {
        for (uint32_t i = 0; is_list_key(depth, member.key) && i < chb_json_length(member.val); i++)
            check_references(self, self->path[depth] = json_object_array_get_idx(member.val, i), depth + 1);
    }
    const char *type = chb_json_text(owner, "type");
    const bool may_refer = type && (strstr(type, "Entity") || strstr(type, "object"));
    json_object *deleted = may_refer ? find_deleted(self, json_object_object_get(owner, "value")) : NULL;
    if (deleted)
        chb_diagnose_error(self->diagnostics, self->location,
                           "%s: a dangling reference: one side deleted the entity %s", describe_path(self, depth, NULL),
                           chb_json_quote(&self->arena, json_object_object_get(deleted, "name")));
}

/* Every class is missing here, which is no news. */
static bool check_structure(json_object *json, const char *file, chb_diagnostics *diagnostics) {
    chb_diagnostics filter = chb_errors_only(diagnostics);
    chb_scene_free(chb_scene_from_json(json_object_get(json), file, NULL, CHB_SCENE_EDIT, &filter));
    return !filter.error_count;
}

static void merge_and_write(merger *self, const side *sides, const char *path) {
    const uint32_t errors_before = self->diagnostics->error_count;
    json_object *result = merge_object(self, sides, 0);
    if (self->diagnostics->error_count == errors_before &&
        check_structure(result, self->location.file, self->diagnostics) && self->deleted.count)
        check_references(self, result, 0);
    chb_text text = {.arena = &self->arena};
    chb_json_format(result, &text);
    json_object_put(result);
    const int error = chb_file_save(path, (chb_bytes){text.data, text.size});
    if (error) chb_diagnose_error(self->diagnostics, self->location, "cannot write it: %s", chb_file_error(error));
}

bool chb_scene_merge(const char *base, const char *ours, const char *theirs, const char *name,
                     chb_diagnostics *diagnostics) {
    const char *paths[SIDE_COUNT] = {base, ours, theirs};
    const uint32_t errors_before = diagnostics->error_count;
    merger self = {.location.file = name, .diagnostics = diagnostics};
    side sides[SIDE_COUNT] = {0};
    for (int from = 0; from < SIDE_COUNT; from++) {
        /* Git gives an empty base for a file that both sides added. */
        chb_file_status status;
        if (from == BASE && !chb_file_inspect(base, &status) && !status.size) continue;
        sides[from].is_present = chb_json_read_file(paths[from], diagnostics, &sides[from].json) &&
                                 check_structure(sides[from].json, paths[from], diagnostics);
    }
    if (diagnostics->error_count == errors_before) merge_and_write(&self, sides, ours);
    for (int from = 0; from < SIDE_COUNT; from++) json_object_put(sides[from].json);
    chb_arena_free(&self.arena);
    return diagnostics->error_count == errors_before;
}
