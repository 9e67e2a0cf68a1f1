// Works the example's inspector with a made-up mouse, and reads the text that it draws.
#include "inspector.hpp"
#include "probe_scripts.h"

#include <imgui.h>

#include <csetjmp>
#include <cstdarg>
extern "C" {
#include <cmocka.h>
}

namespace {

// Where the first row's widget is, and the first group's bar.
const ImVec2 slider(250, 18), first_group(250, 41);

struct Probe {
    Scene scene;
    chb::instance script;
    std::string text;

    Probe() {
        scene.engine.load(probe_scripts);
        script = scene.engine.create("Probed");
        ImGui::CreateContext();
        ImGuiIO &io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {800, 600};
        io.Fonts->Build();
        io.ClipboardUserData = &text;
        io.SetClipboardTextFn = [](void *kept, const char *log) { *static_cast<std::string *>(kept) = log; };
        point({700, 500});
    }
    ~Probe() { ImGui::DestroyContext(); }

    void point(ImVec2 at, bool is_pressed = false) {
        ImGui::GetIO().MousePos = at;
        ImGui::GetIO().MouseDown[0] = is_pressed;
        for (int frame = 0; frame < 3; frame++) {
            ImGui::NewFrame();
            ImGui::SetNextWindowPos({0, 0});
            ImGui::SetNextWindowSize({400, 400});
            ImGui::Begin("Probe", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
            // The log ends with the first window to end, which may be a tooltip.
            ImGui::LogToClipboard(0);
            inspect_script(scene, script);
            ImGui::End();
            ImGui::Render();
        }
    }

    bool shows(const char *part) const { return text.find(part) != std::string::npos; }
};

void groups_gather_their_fields_under_their_headers(void **) {
    const Probe probe;
    size_t at = 0;
    for (const char *part : {"Top speed", "Later", "A heading", "First", "Second", "Other", "Between"}) {
        at = probe.text.find(part, at);
        if (at == std::string::npos) assert_string_equal(probe.text.c_str(), part);
    }
    assert_false(probe.shows("Hidden"));
}

void a_group_folds(void **) {
    Probe probe;
    probe.point(first_group);
    probe.point(first_group, true);
    probe.point(first_group);
    assert_false(probe.shows("First"));
    assert_true(probe.shows("Between"));
}

void a_slider_edits_the_script_within_its_range(void **) {
    Probe probe;
    probe.point(slider);
    probe.point(slider, true);
    probe.point({790, slider.y}, true);
    assert_true(probe.script.get<float>("topSpeed").value == 8);
    probe.point({0, slider.y}, true);
    assert_true(probe.script.get<float>("topSpeed").value == 2);
}

void a_tooltip_shows_only_under_the_pointer(void **) {
    Probe probe;
    assert_false(probe.shows("Worth"));
    for (const float x : {20.0f, slider.x}) {
        probe.point({x, slider.y});
        assert_true(probe.shows("Worth 100%s"));
    }
}

void a_value_that_changes_elsewhere_is_shown_at_once(void **) {
    Probe probe;
    probe.script.set("topSpeed", 6.25);
    probe.point({700, 500});
    assert_true(probe.shows("6.25"));
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(groups_gather_their_fields_under_their_headers),
        cmocka_unit_test(a_group_folds),
        cmocka_unit_test(a_slider_edits_the_script_within_its_range),
        cmocka_unit_test(a_tooltip_shows_only_under_the_pointer),
        cmocka_unit_test(a_value_that_changes_elsewhere_is_shown_at_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
