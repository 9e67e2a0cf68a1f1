/* A host with an engine and a world, built in each mode. */
#include <cherub/cherub.h>
#include <cherub/scene_file.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

extern const chb_scripts game_scripts;

static void count_diagnostic(void *user, const chb_diagnostic *diagnostic) {
    (void)diagnostic;
    ++*(int *)user;
}

static const chb_scene_data *find_template(void *user, const char *name) {
    return strcmp(name, "shot") ? NULL : chb_scene_file_data(*(chb_scene_file **)user);
}

static void a_host_plays_a_scene_file_with_its_own_input(void **state) {
    (void)state;
    int diagnostics = 0;
    chb_scene_file *scene, *shot;
    const chb_module *const modules[] = {&chb_world_module};
    chb_engine *engine = chb_engine_create(
        &(chb_engine_desc){.modules = modules, .module_count = 1, .diagnose = count_diagnostic, .user = &diagnostics});
    chb_context *cx = chb_engine_context(engine);
    chb_world *world = chb_world_create(cx, &(chb_world_desc){.find_template = find_template, .user = &shot});
    assert_int_equal(chb_engine_load(engine, &game_scripts), CHB_OK);
    assert_int_equal(chb_scene_file_read(engine, FOLDER "/scene.json", &scene), CHB_OK);
    assert_int_equal(chb_scene_file_read_template(engine, FOLDER "/shot.json", &shot), CHB_OK);
    chb_world_load(world, chb_scene_file_data(scene));
    chb_scene_file_free(scene);

    chb_input_set_action(world, "fire", true);
    chb_world_advance(world, 50000);
    assert_int_equal(chb_engine_step(engine), CHB_OK);
    chb_value beats;
    assert_int_equal(chb_instance_get(engine, chb_no_instance(), "beats", &beats), CHB_OK);
    assert_int_equal(beats.as.integer, 3);

    const chb_string name = chb_string_constant("Shot", 4);
    const chb_entity fired = chb_scene_find(cx, &name);
    assert_true(chb_entity_get_valid(cx, &fired));
    assert_float_equal(chb_entity_get_transform(cx, &fired)->position.x, 7, 1e-4);
    assert_int_equal(diagnostics, 0);

    assert_int_equal(chb_scene_file_read_template(engine, FOLDER "/scene.json", &scene), CHB_ERROR_LOAD);
    assert_null(scene);
    assert_int_equal(diagnostics, 1);

    chb_world_destroy(world);
    chb_scene_file_free(shot);
    chb_engine_destroy(engine);
}

static const chb_scene_data *find_in_folder(void *user, const char *name) {
    return chb_template_folder_find(*(chb_template_folder **)user, name);
}

static void a_host_spawns_classes_with_their_inherited_templates(void **state) {
    (void)state;
    int diagnostics = 0;
    chb_template_folder *folder;
    const chb_module *const modules[] = {&chb_world_module};
    chb_engine *engine = chb_engine_create(
        &(chb_engine_desc){.modules = modules, .module_count = 1, .diagnose = count_diagnostic, .user = &diagnostics});
    chb_context *cx = chb_engine_context(engine);
    chb_world *world = chb_world_create(cx, &(chb_world_desc){.find_template = find_in_folder, .user = &folder});
    assert_int_equal(chb_engine_load(engine, &game_scripts), CHB_OK);
    assert_int_equal(chb_template_folder_open(engine, FOLDER "/nowhere", &folder), CHB_ERROR_LOAD);
    assert_null(folder);
    assert_int_equal(diagnostics, 1);
    assert_int_equal(chb_template_folder_open(engine, FOLDER, &folder), CHB_OK);

    const chb_type *type = chb_registry_find_type(chb_engine_registry(engine), "HeavyTank");
    const chb_entity tank = chb_scene_spawn_type(cx, type, NULL, (chb_entity){0});

    const chb_string name = chb_string_constant("Barrel", 6);
    const chb_entity barrel = chb_scene_find(cx, &name);
    assert_int_equal(chb_entity_get_parent(cx, &barrel).index, tank.index);
    assert_non_null(chb_template_folder_find(folder, "shot"));
    assert_null(chb_template_folder_find(folder, "/Gun"));
    assert_null(chb_template_folder_find(folder, "missing"));
    assert_int_equal(diagnostics, 1);

    chb_world_destroy(world);
    chb_template_folder_close(folder);
    chb_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_host_plays_a_scene_file_with_its_own_input),
                                       cmocka_unit_test(a_host_spawns_classes_with_their_inherited_templates)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
