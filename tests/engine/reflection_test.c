#include "host_fixture.h"
#include "mod_scripts.h"

#include <cherub/json.h>

static void classes_are_listed_by_interface_and_by_parent(void **state) {
    host *self = *state;
    const chb_type *found[3] = {0};
    assert_int_equal(chb_engine_list_classes(self->engine, NULL, "IUpdated", found, 2), 3);
    assert_string_equal(found[0]->name, "Door");
    assert_null(found[2]);
    assert_int_equal(chb_engine_list_classes(self->engine, NULL, "Door", found, 3), 1);
    assert_string_equal(found[0]->name, "Gate");
    assert_int_equal(chb_engine_list_classes(self->engine, "game_scripts", "Actor", found, 3), 1);
    assert_string_equal(found[0]->name, "Knight");
    assert_int_equal(chb_engine_list_classes(self->engine, NULL, "IMissing", NULL, 0), 0);
    assert_says(self, "IMissing");
}

static void attributes_have_parsed_arguments(void **state) {
    host *self = *state;
    const chb_instance door = create(self, "Door");
    const chb_attribute *icon = chb_metadata_find_attribute(chb_instance_class(self->engine, door)->metadata, "Icon");
    assert_string_equal(icon->arguments[0].text, "door.png");
    assert_int_equal(chb_attribute_find_argument(icon, "size")->integer, 32);
    chb_member angle;
    assert_ok(chb_instance_inspect(self->engine, door, "angle", &angle));
    assert_true(chb_metadata_find_attribute(angle.field->metadata, "Range")->arguments[1].number == 90.5);
    const chb_function *update = chb_callable_function(self->engine, method(self, "Update"), door);
    assert_string_equal(chb_metadata_find_attribute(update->metadata, "Button")->arguments[0].text, "Turn it");
}

static void fields_are_listed_with_tags_and_filtered(void **state) {
    static const chb_tag tags[] = {CHB_TAG_REAL, CHB_TAG_STRING, CHB_TAG_ENUM, CHB_TAG_OBJECT, CHB_TAG_ARRAY};
    host *self = *state;
    const chb_instance gate = create(self, "Gate");
    chb_member members[9];
    assert_int_equal(chb_instance_list_fields(self->engine, gate, "", "Serialize", members, 9), 5);
    for (unsigned i = 0; i < CHB_COUNT(tags); i++) assert_int_equal(members[i].tag, tags[i]);
    assert_int_equal(members[4].length, 1);
    assert_int_equal(chb_instance_list_fields(self->engine, gate, "", NULL, members, 9), 9);
    assert_true(members[6].is_null && members[8].flags & CHB_PRIVATE);
    assert_int_equal(chb_instance_list_fields(self->engine, gate, "path[0]", NULL, members, 1), 3);
    assert_string_equal(members[0].field->name, "x");
}

static void paths_lead_through_arrays_and_objects(void **state) {
    host *self = *state;
    chb_engine *engine = self->engine;
    const chb_instance door = create(self, "Door"), twin = create(self, "Gate");
    assert_ok(chb_instance_set(engine, door, "twin", chb_instance_value(twin)));
    assert_ok(chb_instance_resize(engine, door, "twin.stats.bonuses", 6));
    assert_ok(chb_instance_set(engine, door, "twin.stats.bonuses[5]", chb_int_value(-8)));
    assert_ok(chb_instance_set(engine, door, "path[0].y", chb_real_value(0.25)));
    assert_ok(chb_instance_set(engine, door, "label", chb_text_value("a label too long to be short")));
    assert_ok(chb_instance_set(engine, door, "stats", get(self, twin, "stats")));
    assert_ok(chb_instance_set(engine, twin, "stats.bonuses[5]", chb_int_value(1)));
    assert_ok(chb_instance_set(engine, chb_no_instance(), "score", chb_int_value(11)));

    assert_int_equal(get(self, door, "stats.bonuses[5]").as.integer, -8);
    assert_memory_equal(get(self, door, "path[0]").as.address, (&(chb_vec3){1, 0.25f, 3}), sizeof(chb_vec3));
    assert_string_equal(get(self, door, "label").as.text, "a label too long to be short");
    assert_int_equal(get(self, door, "secret").as.integer, 9);
    assert_int_equal(call(self, "GetScore", NULL, 0).as.integer, 11);
    assert_ok(chb_engine_call(engine, method(self, "Light"), door, NULL, 0, NULL));
    assert_int_equal(get(self, door, "lamp.watts").as.integer, 40);
}

static void wrong_paths_and_values_change_nothing(void **state) {
    static const char *const paths[] = {"angel", "twin.angle", "path[1]",  "path[-1]", "path[99999999999999999999]",
                                        "path[", "angle[0]",   "path[0]x", "stats.",   "stats..armour"};
    host *self = *state;
    chb_engine *engine = self->engine;
    const chb_instance door = create(self, "Door");
    for (unsigned i = 0; i < CHB_COUNT(paths); i++) {
        assert_int_equal(chb_instance_set(engine, door, paths[i], chb_int_value(1)), CHB_ERROR_NOT_FOUND);
        assert_says(self, paths[i]);
    }
    assert_int_equal(chb_instance_set(engine, door, "knocks", chb_int_value(256)), CHB_ERROR_TYPE);
    assert_int_equal(chb_instance_set(engine, door, "knocks", chb_int_value(-1)), CHB_ERROR_TYPE);
    assert_int_equal(chb_instance_set(engine, door, "twin", chb_instance_value(create(self, "Rock"))), CHB_ERROR_TYPE);
    assert_int_equal(chb_instance_set(engine, door, "stats", chb_instance_value(chb_no_instance())), CHB_ERROR_TYPE);
    assert_int_equal(chb_instance_resize(engine, door, "label", 1), CHB_ERROR_TYPE);
    assert_int_equal(chb_instance_set(engine, chb_no_instance(), "limit", chb_int_value(1)), CHB_ERROR_TYPE);
    assert_int_equal(get(self, door, "knocks").as.natural, 0);
    assert_int_equal(get(self, chb_no_instance(), "limit").as.integer, 10);
}

static void instance_goes_to_json_and_back(void **state) {
    host *self = *state;
    const chb_instance gate = create(self, "Gate");
    assert_ok(chb_instance_apply_json(
        self->engine, gate, "{\"fields\": {\"angle\": 0.1, \"state\": \"Open\", \"stats\": {\"bonuses\": [4]}}}"));
    assert_ok(chb_instance_set(self->engine, gate, "knocks", chb_int_value(3)));
    const char *json;
    chb_instance copy;
    assert_ok(chb_instance_to_json(self->engine, gate, &json));
    assert_ok(chb_instance_from_json(self->engine, NULL, json, &copy));
    assert_string_equal(chb_instance_class(self->engine, copy)->name, "Gate");
    assert_true(get(self, copy, "angle").as.real == (double)0.1f);
    assert_int_equal(get(self, copy, "state").as.integer, 5);
    assert_int_equal(get(self, copy, "stats.bonuses[0]").as.integer, 4);
    assert_int_equal(get(self, copy, "knocks").as.natural, 0);
    assert_int_equal(self->diagnostic_count, 0);
}

static void wrong_json_sets_nothing_and_an_old_field_is_a_warning(void **state) {
    static const char *const wrong[] = {"",
                                        "[]",
                                        "null",
                                        "{\"class\": 1}",
                                        "{\"class\": \"Window\"}",
                                        "{\"class\": \"Door\", \"fields\": []}",
                                        "{\"class\": \"Door\", \"angle\": 1}"};
    host *self = *state;
    chb_instance door;
    for (unsigned i = 0; i < CHB_COUNT(wrong); i++) {
        assert_int_not_equal(chb_instance_from_json(self->engine, NULL, wrong[i], &door), CHB_OK);
        assert_int_equal(self->diagnostic_count, i + 1);
    }
    assert_ok(chb_instance_from_json(self->engine, NULL, "{\"class\": \"Door\", \"fields\": {\"hinge\": 1}}", &door));
    assert_says(self, "no saved field 'hinge'");
    assert_int_equal(chb_instance_apply_json(self->engine, door, "{\"fields\": {\"angle\": 4, \"path\": [[1, 2]]}}"),
                     CHB_ERROR_TYPE);
    assert_says(self, "field path[0]");
    assert_true(get(self, door, "angle").as.real == 0);
}

static void modules_keep_their_names_apart(void **state) {
    host *self = *state;
    const chb_callable latest = function(self, "GetScore");
    assert_ok(chb_engine_load(self->engine, &mod_scripts));
    chb_instance door;
    assert_string_equal(get(self, create(self, "Door"), "label").as.text, "of the mod");
    assert_ok(
        chb_instance_create(self->engine, &(chb_instance_desc){.module = "game_scripts", .class_name = "Door"}, &door));
    assert_string_equal(get(self, door, "label").as.text, "front");
    chb_callable first;
    chb_value score;
    assert_ok(chb_engine_resolve(self->engine, &(chb_callable_desc){.module = "game_scripts", .function = "GetScore"},
                                 &first));
    assert_ok(chb_engine_call(self->engine, first, chb_no_instance(), NULL, 0, &score));
    assert_int_equal(score.as.integer, 3);
    assert_ok(chb_engine_call(self->engine, latest, chb_no_instance(), NULL, 0, &score));
    assert_int_equal(score.as.integer, 300);
    assert_int_equal(get(self, chb_no_instance(), "game_scripts/score").as.integer, 3);
    assert_int_equal(chb_engine_load(self->engine, &mod_scripts), CHB_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(classes_are_listed_by_interface_and_by_parent),
        HOST_TEST(attributes_have_parsed_arguments),
        HOST_TEST(fields_are_listed_with_tags_and_filtered),
        HOST_TEST(paths_lead_through_arrays_and_objects),
        HOST_TEST(wrong_paths_and_values_change_nothing),
        HOST_TEST(instance_goes_to_json_and_back),
        HOST_TEST(wrong_json_sets_nothing_and_an_old_field_is_a_warning),
        HOST_TEST(modules_keep_their_names_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
