// Linked once with the scripts of each mode.
#include "game.hpp"

#include <cherub/state.h>

#include <csetjmp>
#include <cstdarg>
#include <cstdlib>
extern "C" {
#include <cmocka.h>
}

// cmocka's own do not take an explicit conversion.
#define expect_true(condition) assert_true(static_cast<bool>(condition))
#define expect_false(condition) assert_false(static_cast<bool>(condition))

extern "C" const chb_scripts cpp_scripts;

namespace {

struct Running : Game {
    Running() {
        engine.load(cpp_scripts);
        assert_string_equal(errors.c_str(), "");
    }

    void expect(const char *function, const char *expected) {
        const std::string given = engine.call<std::string>(function).value;
        assert_string_equal(errors.c_str(), "");
        assert_string_equal(given.c_str(), expected);
    }

    void expect_error(const char *part) {
        if (errors.find(part) == std::string::npos) assert_string_equal(errors.c_str(), part);
        errors.clear();
    }
};

void glm_has_its_fields_constructor_and_operators(void **) { Running().expect("Vectors", "3 0 21|0 0 1|5truefalse"); }
void a_value_starts_as_its_default_constructor_says(void **) { Running().expect("Defaults", "2.5 true 0 1 0"); }
void member_operators_order_and_accessors_bind(void **) { Running().expect("Ranks", "3 truefalse"); }
void enums_have_all_their_values(void **) { Running().expect("Enums", "1 200 -3"); }
void strings_and_default_arguments_pass_whole(void **) {
    Running().expect("Strings", "x+a, (b|x-y|a text too long to be short3");
}

void numbers_references_and_variables_reach_the_host(void **) {
    Running game;
    game.expect("Numbers", "8 2 4 6 60001.5 2 9.5 6");
    assert_int_equal(game.score, 5);
}

void members_act_on_the_hosts_object(void **) {
    Running game;
    game.expect("Ships", "Endeavour of the long name 0 truefalse");
    expect_true(game.ships.front().position == glm::vec3(4, 3, -1));
    expect_true(game.ships.front().key == Key::Escape);
}

void a_revoked_or_null_object_is_an_exception(void **) {
    Running().expect("ScrappedShip", "false|The Ship no longer exists|The Ship no longer exists|Null pointer access");
}

void what_scripts_own_ends_with_its_last_handle(void **) {
    Running game;
    game.expect("OwnedLedgers", "3 8 3 3");
    assert_int_equal(Ledger::living, 0);
}

void an_id_follows_an_object_that_moves(void **) {
    Running().expect("Entities", "12 falsefalse found|The Entity no longer exists");
}

void a_cpp_exception_unwinds_the_host_and_becomes_the_scripts(void **) {
    Running game;
    game.expect("Exceptions", "out of fuel|The host threw a C++ exception");
    assert_int_equal(game.engine.call("Uncaught").status, CHB_ERROR_EXCEPTION);
    game.expect_error("out of fuel");
    assert_int_equal(game.unwound, 3);
    assert_string_equal(game.printed.c_str(), "");
}

void calls_take_and_give_cpp_types(void **) {
    Running game;
    Ship ship;
    expect_true(game.engine.call<glm::vec3>("Scale", glm::vec3(1, 2, 3), 2).value == glm::vec3(2, 4, 6));
    assert_ptr_equal(game.engine.call<Ship *>("Rename", ship, std::string("Kestrel")).value, &ship);
    expect_true(game.engine.call("Rename", &ship, "Merlin"));
    assert_string_equal(ship.name.c_str(), "Merlin");
    expect_true(game.engine.call<Key>("Echo", Key::Escape).value == Key::Escape);
    assert_int_equal(game.engine.function("int Descend(int)").call<int>(5).value, 5);
    expect_true(game.engine.function("Absent", chb::engine::optional).call<int>());
    assert_string_equal(game.errors.c_str(), "");
}

void a_wrong_type_is_reported_and_never_converted(void **) {
    Running game;
    assert_int_equal(game.engine.call<int16_t>("Negative").value, -300);
    assert_int_equal(game.engine.call<int8_t>("Negative").status, CHB_ERROR_TYPE);
    assert_int_equal(game.engine.call<uint64_t>("Negative").status, CHB_ERROR_TYPE);
    assert_int_equal(game.engine.call<std::string>("Negative").status, CHB_ERROR_TYPE);
    game.expect_error("the int from 'Negative' does not fit the host's type");
    assert_int_equal(game.engine.call<Tuning>("Scale", glm::vec3(), 1).status, CHB_ERROR_TYPE);
    assert_int_equal(game.engine.call("Scale", Tuning(), 1).status, CHB_ERROR_TYPE);
    assert_int_equal(game.engine.call("Absent").status, CHB_ERROR_NOT_FOUND);
}

void scripts_reach_one_another_through_an_interface(void **) {
    Running game;
    const EntityId id = game.spawn(1);
    const chb::instance planet = game.find(id)->script = game.engine.create("Planet");
    const chb::instance enemy = game.engine.create("Enemy", id);
    const chb::callable update = game.engine.method("float Update(float)");
    expect_true(enemy.call("Start"));
    expect_true(update.call_on<float>(planet, 0.5f).value == 3.5f);
    expect_true(update.call_on<float>(enemy, 0.5f).value == -0.5f);
    expect_true(planet.call("Hear", id, "health "));
    expect_true(planet.get<std::string>("secret").value == "health 1");
    assert_int_equal(game.engine.classes("Behaviour").size(), 2);
    expect_false(chb::handle<Behaviour>(game.engine.create("Rock")));
}

void fields_are_listed_by_attribute_and_typed(void **) {
    Running game;
    const chb::instance planet = game.engine.create("Planet");
    const std::vector<chb::member> shown = planet.fields("ShowInInspector");
    assert_int_equal(shown.size(), 2);
    expect_true(shown[0].is<int>() && shown[0].attribute("Range")->arguments[1].number == 20);
    expect_true(shown[0].set(4));
    assert_int_equal(planet.get<int>("shield").value, 4);
    const chb::member corner = shown[1].children().at(1);
    assert_string_equal(corner.name(), "[1]");
    expect_true(corner.is<glm::vec3>() && corner.children().at(2).set(9));
    expect_true(corner.get<glm::vec3>().value == glm::vec3(4, 5, 9));
    assert_int_equal(shown[0].set("text").status, CHB_ERROR_TYPE);
}

void state_survives_a_restart_as_json(void **) {
    Running game;
    chb::instance planet = game.engine.create("Planet");
    const EntityId moon = game.spawn(1);
    expect_true(planet.set("shield", 3) && planet.set("moon", moon));
    const std::string json = planet.to_json().value;

    game.engine = game.start();
    expect_true(game.engine.add(game.api) && game.engine.load(cpp_scripts));
    planet = game.engine.from_json(json);

    assert_int_equal(planet.get<int>("shield").value, 3);
    expect_true(planet.get<EntityId>("moon").value == moon);
}

void handles_and_callbacks_may_outlive_the_engine(void **) {
    Running game;
    const chb::instance planet = game.engine.create("Planet");
    const chb::callable arm = game.engine.function("Arm");
    expect_true(arm.call());
    assert_int_equal(game.timer(1, "four"), 5);

    game.engine = game.start();

    expect_false(planet);
    assert_int_equal(planet.call("Start").status, CHB_ERROR_STALE);
    assert_int_equal(arm.call().status, CHB_ERROR_STALE);
    assert_int_equal(game.timer(1, "four"), 0);
}

void tasks_last_as_long_as_any_copy_of_their_instance(void **) {
    Running game;
    chb::instance copy;
    {
        const chb::instance heart = game.engine.create("Heart");
        copy = heart;
    }
    expect_true(game.engine.set_global("beats", 10) && game.engine.step());
    copy = {};
    expect_true(game.engine.step());
    assert_int_equal(game.engine.global<int>("beats").value, 11);
}

void a_save_loads_without_its_delegates_to_the_hosts_objects(void **) {
    Running game;
    Ship ship;
    const chb::instance heart = game.engine.create("Heart");
    expect_true(heart.call("Follow", ship) && heart.call<bool>("Follows").value);
    std::string save;
    chb_storage storage{};
    storage.user = &save;
    storage.write = [](void *to, const char *, const void *bytes, size_t size) {
        return !static_cast<std::string *>(to)->assign(static_cast<const char *>(bytes), size).empty();
    };
    storage.read = [](void *from, const char *, void *bytes, size_t capacity) {
        static_cast<std::string *>(from)->copy(static_cast<char *>(bytes), capacity);
        return static_cast<std::string *>(from)->size();
    };
    chb_context *cx = chb_engine_context(game.engine.get());
    expect_true(chb_state_save(cx, &storage, "") && chb_state_load(cx, &storage, ""));
    expect_false(heart.call<bool>("Follows").value);
}

void an_instance_of_another_engine_is_refused(void **) {
    Running game;
    chb::engine other = game.start();
    expect_true(other.add(game.api) && other.load(cpp_scripts));
    const chb::instance own = game.engine.create("Planet"), foreign = other.create("Planet");
    expect_false(game.engine.method("Start").call_on(foreign));
}

void settings_limit_time_and_memory(void **) {
    Running game;
    assert_int_equal(game.engine.call("Hoard").status, CHB_ERROR_MEMORY);
    size_t held = 0;
    chb::settings settings;
    settings.timeout_ms = 50;
    settings.diagnose = [](const chb_diagnostic &) { throw 1; };
    settings.reallocate = [&](void *block, size_t old_size, size_t new_size) -> void * {
        held += new_size - old_size;
        if (new_size) return std::realloc(block, new_size);
        std::free(block);
        return nullptr;
    };
    {
        chb::engine limited(settings);
        expect_true(limited.add(game.api) && limited.load(cpp_scripts) && held > 0);
        assert_int_equal(limited.call("Spin").status, CHB_ERROR_TIMEOUT);
    }
    assert_int_equal(held, 0);
}

void a_mistake_in_a_module_is_named_when_it_is_added(void **) {
    Running game;
    chb::module second("second"), third("third"), fourth("fourth");
    second.type<Ship>().field("serial", &Ship::serial);
    third.function("Add(a)", [](int a, int b) { return a + b; });
    fourth.function("Serial", [](const Ship &ship) { return ship.serial; });
    expect_false(game.engine.add(second));
    game.expect_error("in the module 'second', 'Ship' belongs to another module");
    expect_false(game.engine.add(third));
    game.expect_error("'Add(a)' does not name each parameter once");
    expect_true(game.engine.add(fourth));
    fourth.function("Late", [] {});
    expect_false(game.start().add(fourth));
    game.expect_error("'Late' is bound after an engine has the module");
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(glm_has_its_fields_constructor_and_operators),
        cmocka_unit_test(a_value_starts_as_its_default_constructor_says),
        cmocka_unit_test(member_operators_order_and_accessors_bind),
        cmocka_unit_test(settings_limit_time_and_memory),
        cmocka_unit_test(enums_have_all_their_values),
        cmocka_unit_test(strings_and_default_arguments_pass_whole),
        cmocka_unit_test(numbers_references_and_variables_reach_the_host),
        cmocka_unit_test(members_act_on_the_hosts_object),
        cmocka_unit_test(a_revoked_or_null_object_is_an_exception),
        cmocka_unit_test(what_scripts_own_ends_with_its_last_handle),
        cmocka_unit_test(an_id_follows_an_object_that_moves),
        cmocka_unit_test(a_cpp_exception_unwinds_the_host_and_becomes_the_scripts),
        cmocka_unit_test(calls_take_and_give_cpp_types),
        cmocka_unit_test(a_wrong_type_is_reported_and_never_converted),
        cmocka_unit_test(scripts_reach_one_another_through_an_interface),
        cmocka_unit_test(fields_are_listed_by_attribute_and_typed),
        cmocka_unit_test(state_survives_a_restart_as_json),
        cmocka_unit_test(handles_and_callbacks_may_outlive_the_engine),
        cmocka_unit_test(an_instance_of_another_engine_is_refused),
        cmocka_unit_test(tasks_last_as_long_as_any_copy_of_their_instance),
        cmocka_unit_test(a_save_loads_without_its_delegates_to_the_hosts_objects),
        cmocka_unit_test(a_mistake_in_a_module_is_named_when_it_is_added),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
