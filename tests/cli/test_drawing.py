"""What --screenshot shows. The screen is 80 by 40, and the camera makes a unit two pixels."""

import json
import re

from harness import CHERUB, MODES, CherubTest
from pictures import Picture, png
from scenes import behaviour, entity, game, scene

CONFIG = {"window": {"width": 80, "height": 40}}
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"


def shown(kind, position=(0, 0), settings=None, **fields):
    return entity(kind, position=[*position, 0], components=[behaviour(kind, **fields)], **(settings or {}))


CAMERA = shown("Camera", background="#000000")


class Drawing(CherubTest):
    def shoot(self, files, *options, modes=("vm",), status=0, frames=1, **config):
        project = self.project(files | {"cherub.json": CONFIG | config})
        shots = [self.scratch / f"{mode}.png" for mode in modes]
        for mode, shot in zip(modes, shots):
            arguments = "--mode", mode, "--frames", frames, "--screenshot", shot, *options
            self.result = self.cherub("run", project, *arguments, env=NO_DISPLAY, status=status)
        self.assertEqual(shots[0].read_bytes(), shots[-1].read_bytes())
        return Picture(shots[0])

    def test_shapes_follow_their_entities_with_both_kinds_of_numbers(self):
        files = game(
            "",
            CAMERA,
            shown("Shape", (-14, 5), {"rotation": [0, 0, 90], "scale": [8, 2, 1]}, color=RED),
            shown("Shape", (-5, 0), sides=0, width=10, height=10, outline=2, color=GREEN),
            shown("Shape", (8, 0), sides=3, width=10, height=10, color=BLUE),
            shown("Shape", (76, 36), hud=True, width=4, height=4),
        )
        for numbers in ("float", "fixed"):
            picture = self.shoot(files, numbers=numbers)
            self.assertEqual(picture.size, (80, 40))
            self.assertEqual(picture.at((12, 3), (12, 16), (16, 10), (12, 20)), "RRKK")
            self.assertEqual(picture.at((30, 20), (30, 12), (38, 20), (38, 11)), "KGGK")
            self.assertEqual(picture.at((62, 20), (48, 20), (52, 14), (62, 14)), "BKBK")
            self.assertEqual(picture.at((75, 35), (72, 35)), "WK")

    def test_layers_order_them_and_hidden_ones_are_left_out(self):
        files = game(
            "",
            CAMERA,
            shown("Shape", width=4, height=4, color=RED, layer=99),
            shown("Shape", width=100000, height=12, color=GREEN),
            shown("Shape", width=8, height=8, color=BLUE),
            shown("Shape", (-15, 0), width=4, height=4, color="#ff000080"),
            shown("Shape", (10, 0), width=4, height=4, visible=False),
            shown("Shape", (15, 0), {"active": False}, width=4, height=4),
        )
        self.assertEqual(self.shoot(files).at((40, 20), (46, 20), (60, 20), (70, 20), (79, 9), (10, 20)), "RBGGG?")

    def test_the_camera_moves_turns_and_zooms(self):
        camera = shown("Camera", (100, 0), {"rotation": [0, 0, 90]}, height=10, background=BLUE)
        picture = self.shoot(game("", shown("Camera", settings={"active": False}), camera, shown("Shape", (100, 5))))
        self.assertEqual(picture.at((59, 19), (61, 21), (40, 20), (63, 20)), "WWBB")

    def test_a_camera_can_look_down_on_the_ground(self):
        flat = {"rotation": [90, 0, 0]}
        box = entity("box", position=[5, 3, 5], components=[behaviour("Shape", width=2, height=2)], **flat)
        picture = self.shoot(game("", shown("Camera", settings=flat, background=BLUE), box))
        self.assertEqual(picture.at((50, 10), (50, 30)), "WB")

    def test_sprites_have_frames_a_tint_and_a_mirror(self):
        files = game(
            "",
            CAMERA,
            shown("Sprite", (-15, 0), image="strip", width=8, columns=2, frame=2),
            shown("Sprite", (0, 0), image="strip", width=-8, columns=2),
            shown("Sprite", (15, 0), image="strip.png", width=8, columns=2, frame=1, color="#ffff00"),
        ) | {"images/strip.png": png(["ff0000ff", "00ff00ff", "ffffffff", "ffffff00"])}
        picture = self.shoot(files)
        self.assertEqual(picture.at(*((x, 20) for x in (6, 14, 36, 44, 66, 74)), (6, 14)), "RGGRYKK")

    def test_a_bad_image_is_named_once_and_shown_in_magenta(self):
        sprites = [shown("Sprite", image=name, width=4) for name in ("lost", "lost", "text", "../out")]
        picture = self.shoot(game("", *sprites) | {"images/text.png": "this is no image"}, status=2)
        self.assertEqual(picture[40, 20], "M")
        self.assertEqual(re.findall(r"(\w+)\.png: error: cannot read", self.result.stderr), ["lost", "text", "out"])

    def test_calls_draw_alike_in_both_modes(self):
        script = """
            class A : Behaviour {
                void Update(float dt) {
                    Draw::Circle(vec3(-15, 5, 0), 2, Color(255, 0, 0), 1);
                    Draw::Box(vec3(-15, 5, 0), 8, 8, Color(0x0000ff));
                    Draw::Line(vec3(-1e5, -8, 0), vec3(1e5, -8, 0), 2, Color(0, 999, -5));
                    Draw::Ring(vec3(-5, 5, 0), 4, 2, Color(0xff0000).lerp(Color(0xffff00), 1));
                    Draw::Image("dot", vec3(15, -3, 0), 4, Color(0x00ffff));
                    Draw::Text("|", vec3(5, -2, 0), 8, Color(0xff00ff));
                    Draw::Circle(vec3(sqrt(-dt), 1e30, 0), 1e30, Color(0xffffff), -1);
                    Screen::Box(0, 38, Screen::Width(), 2, Color(0xffffff).faded(0.5));
                    Screen::Text("L\\nLT", 80, 0, 8, Color(0xffffff), Screen::Right);
                }
            }"""
        picture = self.shoot(game(script, CAMERA, entity("a", "A")) | {"images/dot.png": png(["ffffffff"])}, modes=MODES)
        self.assertEqual(picture.at((10, 10), (3, 3), (1, 36), (24, 10), (70, 26), (49, 24), (5, 39)), "RBGYCM?")
        self.assertEqual(picture.at((74, 0), (74, 6), (78, 6), (68, 10), (76, 16)), "WWWWW")

    def test_a_call_draws_one_frame_of_a_sheet_on_whole_pixels(self):
        script = """
            class A : Behaviour {
                void Update(float dt) { Draw::Frame("sheet", 2, 2, 7, vec3(0.25, 0, 0), 1, Color(0xffffff)); }
            }"""
        sheet = png(*[["0000ffff"] * 4] * 2, *[["0000ffff", "0000ffff", "ff0000ff", "00ff00ff"]] * 2)
        picture = self.shoot(game(script, CAMERA, entity("a", "A")) | {"images/sheet.png": sheet}, modes=MODES)
        self.assertEqual(picture.at(*((x, 20) for x in range(39, 43))), "KRGK")

    def test_letters_are_sharp_and_other_characters_take_one_box(self):
        script = 'class A : Behaviour { void FrameUpdate(fixed elapsed) { Screen::Text("éT", 0, 0, 8); } }'
        picture = self.shoot(game(script, CAMERA, entity("a", "A")), numbers="fixed")
        rows = [picture.at(*((x, y) for x in range(12))) for y in (0, 1, 6, 7)]
        self.assertEqual(rows, ["WWWWWKWWWWWK", "WKKKWKKKWKKK", "WWWWWKKKWKKK", "K" * 12])

    def test_what_a_step_drew_stays_during_a_pause_but_not_in_the_next_scene(self):
        script = """
            class A : Behaviour {
                void Update(float dt) {
                    Screen::Box(10 * Time::StepCount(), 0, 10, 10, Color(0xff0000));
                    Time::SetPaused(Time::StepCount() == 2);
                }
                void FrameUpdate(float elapsed) {
                    Screen::Box(10 * Time::FrameCount(), 20, 10, 10, Color(0x00ff00));
                    if (Time::FrameCount() == 4) Scene::Request("empty");
                }
            }"""
        files = game(script, CAMERA, entity("a", "A")) | {"scenes/empty.json": scene(CAMERA)}
        self.assertEqual(self.shoot(files, frames=4).at((15, 5), (25, 5), (35, 25), (45, 25)), "KRKG")
        self.assertEqual(self.shoot(files, frames=5).at((25, 5), (45, 25)), "KK")

    def test_a_game_that_draws_nothing_shows_its_entities(self):
        picture = self.shoot(game("", entity("a")), window={"width": 40, "height": 400})
        self.assertEqual(picture.at((20, 200), (20, 100)), "?K")

    def test_colours_are_saved_as_they_are_written(self):
        self.shoot(game("", CAMERA, shown("Shape", color="#12AB3480")), "--dump", "out.json")
        saved = json.loads((self.scratch / "out.json").read_text())["entities"]
        self.assertEqual(re.findall(r"#\w+", json.dumps(saved)), ["#000000", "#12ab3480"])
        project = self.project(game("", shown("Shape", color="red")))
        self.assertIn('field color: expected a colour, as "#rrggbb"', self.cherub("check", project, status=2).stderr)

    def test_a_project_may_use_the_same_names_itself(self):
        script = """
            class Camera : Behaviour { void Start() { Color own; Draw(); println(own.hue + " " + Screen().size); } }
            class Screen { int size = 3; }
            void Draw() {}"""
        header = """
            #include <cherub/cherub.h>
            typedef struct CHB_STRUCT() Color { CHB_PROPERTY() int hue; } Color;"""
        project = self.project(game(script, entity("a", "Camera")) | {"scripts/color.h": header})
        self.assertEqual(self.in_both_modes("run", project, "--frames", 1).stdout, "0 3\n")

    def test_a_headless_run_knows_the_screen_and_loads_no_sdl(self):
        script = 'class A : Behaviour { void Start() { println("" + Screen::Height()); } }'
        project = self.project(game(script, entity("a", "A")) | {"cherub.json": CONFIG})
        result = self.command(CHERUB, "run", project, "--frames", 1, env={"LD_DEBUG": "files"})
        self.assertEqual(result.stdout, "40\n")
        self.assertIn("libuv", result.stderr)
        self.assertNotIn("libSDL", result.stderr)

    def test_bad_settings_are_named(self):
        for config, message in [
            ({"window": {"width": 0}}, '"window" needs a "width" from 1 to 4096, not 0'),
            ({"window": {"size": 1}}, "no keys but title, width and height"),
            ({"input": {"fire": "Space"}}, "needs a list of keys' names for \"fire\""),
            ({"input": {"fire": ["Spaec"]}}, '"fire" is bound to "Spaec", which is no key, button or axis'),
        ]:
            project = self.project(game("") | {"cherub.json": config})
            self.assertIn(message, self.cherub("run", project, "--frames", 1, "--screenshot", "a.png", status=2).stderr)

    def test_a_window_without_a_display_is_an_error(self):
        result = self.cherub("run", self.project(game("")), "--window", "--frames", 1, env=NO_DISPLAY, status=2)
        self.assertIn("cannot open a window", result.stderr)
