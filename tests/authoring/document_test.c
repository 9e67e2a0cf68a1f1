#include "authoring/new_class.h"
#include "authoring/transaction.h"

#include <cherub/standard.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char script[] = "class Part { int mass; Entity maker; Part@ twin; }\n"
                             "class Tag : Component { [Serialize] int count; [Serialize] Entity target; }\n"
                             "class Ship : Behaviour {\n"
                             "  [Serialize] int count; [Serialize] string label; [Serialize] Entity target;\n"
                             "  [Serialize] Ship@ escort; [Serialize] array<Entity> fleet; [Serialize] Part@ part; }\n"
                             "[Template(\"carrier\")] class Carrier : Behaviour {}\n";

#define CARRIER(more)                                                                             \
    "{\"entities\": [{\"id\": 1, \"name\": \"hull\", \"behaviours\": [{\"name\": \"Carrier\"}]}," \
    "{\"id\": 2, \"name\": \"deck\", \"parent\": 1, \"components\": [{\"name\": \"Tag\"}]}," more "]}"
#define PLANE "{\"id\": 3, \"name\": \"plane\", \"parent\": 2, \"behaviours\": [{\"name\": \"Ship\"}]}"

#define ORPHAN "{\"name\": \"gone\", \"id\": \"Ship::gone\", \"value\": \"an orphan\"}"
#define FOREIGN "{\"name\": \"Alien\", \"provider\": \"cobol\", \"fields\": [\"foreign\"]}"

static const char first_scene[] =
    "{\"entities\": [{\"id\": 1, \"name\": \"keeper\", \"note\": \"unknown\", \"behaviours\": [" FOREIGN
    ", {\"name\": \"Ship\", \"fields\": [" ORPHAN ", {\"name\": \"fleet\", \"value\": [2, 3]}]}]},"
    "{\"id\": 2, \"name\": \"b\", \"behaviours\": [{\"name\": \"Ship\", \"fields\": [{\"name\": \"target\", \"value\": "
    "3},"
    "{\"name\": \"part\", \"value\": {\"$id\": 1, \"maker\": 1, \"twin\": {\"$ref\": 1}}}]}]},"
    "{\"id\": 3, \"name\": \"c\", \"parent\": 2}, {\"name\": \"d\"}]}";

typedef struct fixture {
    chb_arena arena;
    chb_diagnostics diagnostics;
    const char *folder, *path, *last_error;
    chb_program_desc project;
    chb_classes classes;
    chb_document *document;
    uint64_t seed;
} fixture;

static void remember(void *user, const chb_diagnostic *diagnostic) {
    fixture *self = user;
    if (diagnostic->severity == CHB_SEVERITY_ERROR)
        self->last_error = chb_arena_format(&self->arena, "%s", diagnostic->message);
}

static void write_file(fixture *self, const char *name, const char *text) {
    const char *path = chb_path_join(&self->arena, self->folder, name);
    assert_int_equal(chb_folder_create(chb_path_folder(&self->arena, path)), 0);
    assert_int_equal(chb_file_write(path, (chb_bytes){text, strlen(text)}), 0);
}

static chb_document *open_scene(fixture *self) {
    chb_document *document = chb_document_open(self->path, self->classes.registry, &self->diagnostics);
    if (!document) fail_msg("%s", self->last_error);
    return document;
}

static void start_again(fixture *self) {
    chb_document_close(self->document);
    write_file(self, "scenes/main.json", first_scene);
    self->document = open_scene(self);
}

static int set_up(void **state) {
    static const chb_module *const modules[] = {&chb_standard_module, &chb_world_module};
    fixture *self = *state = test_calloc(1, sizeof *self);
    self->diagnostics = (chb_diagnostics){.callback = remember, .user = self};
    self->folder = chb_folder_create_unique(&self->arena, "document-test-");
    self->path = chb_path_join(&self->arena, self->folder, "scenes/main.json");
    write_file(self, "scripts/game.as", script);
    write_file(self, "templates/carrier.json", CARRIER(PLANE));
    self->project = (chb_program_desc){.project = self->folder,
                                       .built_in = modules,
                                       .built_in_count = CHB_COUNT(modules),
                                       .diagnostics = &self->diagnostics,
                                       .tools_folder = TOOLS_FOLDER};
    if (!chb_classes_load(&self->classes, &self->project)) fail_msg("%s", self->last_error);
    start_again(self);
    return 0;
}

static int tear_down(void **state) {
    fixture *self = *state;
    chb_document_close(self->document);
    chb_classes_free(&self->classes);
    chb_path_remove(self->folder);
    chb_arena_free(&self->arena);
    test_free(self);
    return 0;
}

static const char *text_of(fixture *self, chb_document *document) {
    chb_text text = {.arena = &self->arena};
    chb_document_format(document, &text);
    return text.data;
}

static bool undo(chb_document *document) { return chb_document_undo(document, chb_document_revision(document)); }
static bool redo(chb_document *document) { return chb_document_redo(document, chb_document_revision(document)); }

static uint32_t below(fixture *self, uint32_t limit) {
    self->seed = self->seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(self->seed >> 33) % limit;
}

/* Never the keeper, which is the first, unless there is no other. */
static chb_node *any_entity(fixture *self) {
    chb_node *chosen = chb_document_next(self->document, NULL), *node = chosen;
    for (uint32_t seen = 1; (node = chb_document_next(self->document, node)); seen++)
        if (!below(self, seen)) chosen = node;
    return chosen;
}

static bool set_any(fixture *self, chb_node *node, const char *behaviour, const char *field) {
    const unsigned long long id = chb_document_inspect(self->document, any_entity(self))->id;
    const char *text = !strcmp(field, "count")   ? chb_arena_format(&self->arena, "%u", below(self, 4))
                       : !strcmp(field, "fleet") ? chb_arena_format(&self->arena, "[%llu, null, 1]", id)
                       : !strcmp(field, "part")  ? chb_arena_format(&self->arena, "{\"maker\": %llu}", id)
                                                 : chb_arena_format(&self->arena, "%llu", id);
    return chb_document_set_text(self->document, node, behaviour, field, text);
}

static bool edit_at_random(fixture *self) {
    static const char *const fields[] = {"count", "label", "target", "escort", "fleet", "part", "gone"};
    chb_document *document = self->document;
    chb_node *node = any_entity(self), *keeper = chb_document_next(document, NULL);
    const char *class_name = below(self, 4) ? "Ship" : "Tag", *field = fields[below(self, CHB_COUNT(fields))];
    const uint32_t choice = node == keeper ? 0 : below(self, 16);
    switch (choice) {
    case 0: return chb_document_create(document, "new", below(self, 2) ? node : NULL);
    case 1: return chb_document_duplicate(document, node);
    case 2: return chb_document_delete(document, node);
    case 3: return chb_document_set_text(document, node, NULL, "name", below(self, 2) ? "caf\xC3\xA9 \"x\"\n" : "\xFF");
    case 4:
    case 5: return chb_document_reparent(document, node, below(self, 4) ? any_entity(self) : NULL);
    case 6:
    case 7: return chb_document_attach(document, node, class_name);
    case 8: return chb_document_detach(document, node, class_name[0] == 'S' ? "Ship#1" : "Tag");
    case 9: return chb_document_reset(document, below(self, 2) ? node : keeper, class_name, field);
    case 10: return chb_document_set_text(document, node, NULL, "scale", below(self, 2) ? "1,2.50,3" : "1,0,1");
    default: return set_any(self, choice == 11 ? keeper : node, class_name[0] == 'S' ? "Ship#1" : "Tag", field);
    }
}

static void count_warning(void *user, const chb_diagnostic *diagnostic) {
    *(int *)user += diagnostic->severity == CHB_SEVERITY_WARNING;
}

/* It loads as it was saved, with the orphan and the foreign behaviour as its only faults. */
static void assert_round_trip(fixture *self) {
    if (!chb_document_save(self->document)) fail_msg("%s", self->last_error);
    chb_bytes saved;
    int warning_count = 0;
    chb_diagnostics counter = {.callback = count_warning, .user = &warning_count};
    assert_int_equal(chb_file_read(&self->arena, self->path, &saved), 0);
    chb_document *again = chb_document_open(self->path, self->classes.registry, &counter);
    assert_non_null(again);
    assert_string_equal(text_of(self, again), saved.data);
    assert_string_equal(text_of(self, self->document), saved.data);
    assert_int_equal(warning_count, 2);
    assert_true(strstr(saved.data, "an orphan") && strstr(saved.data, "foreign") && strstr(saved.data, "unknown"));
    chb_document_close(again);
}

static void random_edits_are_undone_redone_and_saved_exactly(void **state) {
    enum { SEEDS = 30, MOVES = 120 };
    fixture *self = *state;
    uint32_t step_count = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        start_again(self);
        self->seed = seed;
        chb_document *document = self->document;
        const char *texts[MOVES + 1] = {text_of(self, document)};
        uint32_t done = 0, known = 0;
        for (int move = 0; move < MOVES; move++) {
            const uint64_t revision = chb_document_revision(document);
            const uint32_t choice = below(self, 20);
            if (choice < 2) {
                assert_int_equal(undo(document), done > 0);
                done -= done > 0;
            } else if (choice < 4) {
                assert_int_equal(redo(document), done < known);
                done += done < known;
            } else if (choice == 4) {
                below(self, 3) ? chb_document_use_registry(document, self->classes.registry) : assert_round_trip(self);
            } else if (edit_at_random(self) && chb_document_revision(document) != revision) {
                texts[known = ++done] = text_of(self, document);
                step_count++;
            }
            assert_string_equal(text_of(self, document), texts[done]);
        }
        assert_round_trip(self);
        while (undo(document)) assert_string_equal(text_of(self, document), texts[--done]);
        assert_int_equal(done, 0);
        assert_round_trip(self);
        while (redo(document)) assert_string_equal(text_of(self, document), texts[++done]);
        assert_int_equal(done, known);
    }
    assert_true(step_count > SEEDS * MOVES / 4);
}

static chb_node *add_carrier(fixture *self, const char *name) {
    chb_node *root = chb_document_create(self->document, name, NULL);
    assert_true(chb_document_attach(self->document, root, "Carrier"));
    return root;
}

static uint32_t count_nodes(chb_document *document) {
    uint32_t count = 0;
    for (const chb_node *node = NULL; (node = chb_document_next(document, node));) count++;
    return count;
}

static void random_edits_of_instances_load_again_and_are_undone(void **state) {
    enum { SEEDS = 30, MOVES = 80 };
    fixture *self = *state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        start_again(self);
        self->seed = seed;
        chb_document *document = self->document;
        const char *first = text_of(self, document);
        add_carrier(self, "flagship");
        for (int move = 0; move < MOVES; move++) {
            const uint32_t choice = below(self, 16);
            uint32_t count = 0;
            if (choice == 0) chb_document_attach(document, any_entity(self), "Carrier");
            if (choice == 1) chb_document_detach(document, any_entity(self), "Carrier");
            if (choice == 2) chb_document_use_registry(document, self->classes.registry);
            if (choice == 3 && undo(document) && below(self, 2)) assert_true(redo(document));
            if (choice == 4) assert_true(chb_document_migrate(document, (chb_orphans){0}, NULL, &count));
            if (choice == 5) assert_true(chb_document_discard(document, (chb_orphans){0}, &count));
            if (choice > 5) edit_at_random(self);
        }
        if (!chb_document_save(document)) fail_msg("%s", self->last_error);
        chb_document *again = open_scene(self);
        assert_int_equal(count_nodes(again), count_nodes(document));
        chb_document_close(again);
        while (undo(document)) continue;
        assert_string_equal(text_of(self, document), first);
    }
}

static void an_open_scene_follows_its_templates_and_keeps_the_overrides(void **state) {
    fixture *self = *state;
    chb_document *document = self->document;
    chb_node *original = add_carrier(self, "first");
    assert_true(chb_document_set_text(document, chb_document_find(document, "plane"), "Ship", "count", "7"));
    assert_true(chb_document_set_text(document, chb_document_duplicate(document, original), NULL, "name", "second"));
    chb_node *plane = chb_document_find(document, "second/deck/plane");
    assert_false(chb_document_delete(document, plane));
    assert_null(strstr(text_of(self, document), "deck"));

    write_file(self, "templates/carrier.json", CARRIER("{\"name\": \"mast\", \"parent\": 1}"));
    chb_document_use_registry(document, self->classes.registry);
    assert_non_null(chb_document_find(document, "second/mast"));
    assert_true(chb_document_inspect(document, plane)->is_orphan);

    write_file(self, "templates/carrier.json", CARRIER(PLANE));
    chb_document_use_registry(document, self->classes.registry);
    assert_null(chb_document_find(document, "second/mast"));
    assert_ptr_equal(chb_document_find(document, "second/deck/plane"), plane);
    assert_int_equal(json_object_get_int(chb_document_inspect(document, plane)->behaviours[0].fields[0].value), 7);
}

static void a_duplicate_refers_to_its_own_family(void **state) {
    chb_document *document = ((fixture *)*state)->document;
    chb_node *copy = chb_document_duplicate(document, chb_document_find(document, "b"));
    const scene_entity *parent = chb_document_inspect(document, copy);
    const scene_entity *child = chb_document_inspect(document, chb_document_next(document, copy));
    assert_ptr_equal(child->parent, parent);
    assert_ptr_equal(parent->references.items[0].target, child);
    assert_int_equal(parent->references.items[1].target->id, 1);
}

static void deleting_takes_the_descendants_and_clears_references(void **state) {
    chb_document *document = ((fixture *)*state)->document;
    chb_node *deleted = chb_document_find(document, "b"), *keeper = chb_document_find_id(document, 1);
    assert_true(chb_document_delete(document, deleted));
    assert_null(chb_document_find_id(document, 3));
    assert_false(chb_document_set_text(document, deleted, NULL, "name", "ghost"));
    assert_string_equal(
        json_object_to_json_string(chb_document_inspect(document, keeper)->behaviours[1].fields[1].value),
        "[ null, null ]");
    assert_string_equal(chb_document_undo_label(document), "Delete");
    assert_true(undo(document));
    assert_ptr_equal(chb_document_find_id(document, 2), deleted);
    assert_int_equal(chb_document_inspect(document, keeper)->references.count, 2);
}

static void discarding_and_migrating_are_undone(void **state) {
    fixture *self = *state;
    const char *before = text_of(self, self->document);
    uint32_t count = 0;
    assert_true(chb_document_discard(self->document, (chb_orphans){0}, &count));
    assert_null(strstr(text_of(self, self->document), "an orphan"));
    assert_true(undo(self->document));
    assert_true(chb_document_migrate(self->document, (chb_orphans){.field = "gone"}, "label", &count));
    assert_null(strstr(text_of(self, self->document), "gone"));
    assert_true(undo(self->document));
    assert_int_equal(count, 2);
    assert_string_equal(text_of(self, self->document), before);
}

static void undo_is_refused_after_a_change_that_the_caller_has_not_seen(void **state) {
    fixture *self = *state;
    assert_non_null(chb_document_create(self->document, "mine", NULL));
    const uint64_t seen = chb_document_revision(self->document);
    assert_non_null(chb_document_create(self->document, "theirs", NULL));
    assert_false(chb_document_undo(self->document, seen));
    assert_non_null(strstr(self->last_error, "changed in between"));
    assert_true(undo(self->document));
    write_file(self, "scenes/main.json", "{}");
    assert_false(undo(self->document));
    assert_false(redo(self->document));
    assert_non_null(strstr(self->last_error, "another program"));
}

static void the_second_of_two_editors_cannot_save_over_the_first(void **state) {
    fixture *self = *state;
    chb_document *other = open_scene(self);
    assert_true(chb_document_create(other, "theirs", NULL) && chb_document_create(self->document, "mine", NULL));
    assert_true(chb_document_save(other));
    assert_false(chb_document_save(self->document));
    assert_true(chb_document_has_unsaved_edits(self->document));
    chb_bytes saved;
    assert_int_equal(chb_file_read(&self->arena, self->path, &saved), 0);
    assert_string_equal(saved.data, text_of(self, other));
    chb_document_close(other);
}

static void undoing_an_attachment_keeps_the_source(void **state) {
    fixture *self = *state;
    const char *before = text_of(self, self->document);
    const chb_new_class request = {
        .name = "Boss", .scene = self->document, .entity = chb_document_find_id(self->document, 3)};
    chb_names paths = {0};
    assert_true(chb_project_add_class(&self->project, &self->classes, &request, &self->arena, &paths));
    assert_true(undo(self->document));
    assert_string_equal(text_of(self, self->document), before);
    assert_true(chb_file_exists(paths.items[0]));
    assert_true(redo(self->document));
    assert_string_equal(chb_document_inspect(self->document, request.entity)->behaviours[0].type->name, "Boss");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(random_edits_are_undone_redone_and_saved_exactly),
        TEST(random_edits_of_instances_load_again_and_are_undone),
        TEST(an_open_scene_follows_its_templates_and_keeps_the_overrides),
        TEST(a_duplicate_refers_to_its_own_family),
        TEST(deleting_takes_the_descendants_and_clears_references),
        TEST(discarding_and_migrating_are_undone),
        TEST(undo_is_refused_after_a_change_that_the_caller_has_not_seen),
        TEST(the_second_of_two_editors_cannot_save_over_the_first),
        TEST(undoing_an_attachment_keeps_the_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
