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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_host_plays_a_scene_file_with_its_own_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
