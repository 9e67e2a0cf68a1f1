"""The limits of the world, of drawing and of registration, at each and one past it, under a cap on memory and CPU time."""

import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import CHERUB, ROOT, CherubTest  # noqa: E402
from pictures import Picture, png  # noqa: E402
from scenes import entity, game  # noqa: E402

IS_SANITIZED = b"__asan_init" in CHERUB.read_bytes()  # it cannot start in a small address space
SMALL = {"cherub.json": {"window": {"width": 8, "height": 8}, "timeoutMs": 0}}


def behaviour(body, event="Update(float dt)"):
    return game(f"class A : Behaviour {{ void {event} {{ {body} }} }}", entity("a", "A")) | SMALL


class Capped(CherubTest):
    def capped(self, *command, kilobytes=1_000_000, **options):
        cap = "true" if IS_SANITIZED else f"ulimit -v {kilobytes}"
        return self.command("sh", "-c", f'{cap} && ulimit -t 60 && exec "$@"', "sh", *command, **options)

    def play(self, files, *arguments, **options):
        return self.capped(CHERUB, "run", ".", *(arguments or ("--frames", 1)), cwd=self.project(files), **options)

    def replay(self, files, frames, status=0):
        return self.play(files | {"play.json": {"version": 1, "frames": frames}}, "--replay", "play.json", status=status)

    def shoot(self, files, status=0):
        self.result = self.play(files, "--frames", 1, "--screenshot", "shot.png", status=status)
        return self.scratch / "project/shot.png"


class World(Capped):
    def test_a_value_past_its_limit_is_an_exception(self):
        for call, inside, outside, message in [
            ("Time::SetScale({})", 100, 100.001, "from 0 to 100"),
            ("Time::SetScale({})", 0, -0.001, "from 0 to 100"),
            ('Save::Exists("{}")', "a" * 100, "a" * 101, "1 to 100 letters"),
            ('Save::Write("a"); Save::Write("{}")', "a", "b", "one save"),
        ]:
            with self.subTest(call):
                self.play(behaviour(call.format(inside) + ";"))
                self.assertIn(message, self.play(behaviour(call.format(outside) + ";"), status=1).stderr)

    def test_entities_without_end_run_out_of_memory_and_the_game_goes_on(self):
        if IS_SANITIZED:
            self.skipTest("nothing would cap the memory")
        body = 'if (Time::StepCount() == 1) while (true) Scene::CreateEntity("e"); println("" + Scene::Find("e").valid);'
        result = self.play(behaviour(body), "--frames", 2, kilobytes=500_000, status=1)
        self.assertRegex(result.stderr, r"^scripts/\w+.as:1: Out of memory")
        self.assertEqual(result.stdout, "true\n")

    def test_actions(self):
        files = behaviour('println("" + Input::Held("a1023"));')
        self.assertEqual(self.replay(files, [{"input": [[f"a{i}", True] for i in range(1024)]}]).stdout, "true\n")
        errors = self.replay(files, [{"input": [[f"a{i}", True] for i in range(1025)]}], status=2).stderr
        self.assertRegex(errors, r"^play.json.* error: .*1024")

    def test_presses_that_wait_for_a_step(self):
        files = behaviour('if (Input::Pressed("a")) print("x");')
        for presses in (8, 9):
            self.assertEqual(self.replay(files, [{"input": [["a", True], ["a", False]] * presses, "count": 20}]).stdout, "x" * 8)

    def test_the_length_of_a_frame(self):
        files = behaviour('println(elapsed + " " + Time::StepCount());', "FrameUpdate(float elapsed)")
        frames = [{"microseconds": each} for each in (19_000_000, 20_000_000, 21_000_000)]
        self.assertEqual(self.replay(files, frames).stdout, "19 8\n20 16\n20 24\n")


class Drawing(Capped):
    def setUp(self):
        super().setUp()
        self.needs("CHERUB_PLAYER")

    def test_the_size_of_the_screen(self):
        self.assertEqual(Picture(self.shoot(behaviour("") | {"cherub.json": {"window": {"width": 4096, "height": 1}}})).size, (4096, 1))
        self.shoot(behaviour("") | {"cherub.json": {"window": {"width": 1, "height": 4097}}}, status=2)
        self.assertRegex(self.result.stderr, r"^cherub.json.* error: .*4096")

    def test_the_size_of_an_image(self):
        files = behaviour('Draw::Frame("a", 4096, 1, 4095, vec3(), 20, Color(0xffffff));')
        self.assertEqual(Picture(self.shoot(files | {"images/a.png": png(["ff0000ff"] * 4095 + ["00ff00ff"])}))[4, 4], "G")
        self.shoot(files | {"images/a.png": png(["ff0000ff"] * 4097)}, status=2)
        self.assertRegex(self.result.stderr, r"^images/a.png: error: .*4096")

    def test_calls_in_one_step(self):
        body = """for (int i = 1; i < 262144; i++) Screen::Box(-9, -9, 1, 1, Color(0));
                  Screen::Box(0, 0, 4, 8, Color(0xff0000)); Screen::Box(0, 0, 8, 8, Color(0x00ff00));"""
        self.assertEqual(Picture(self.shoot(behaviour(body))).at((2, 2), (6, 2)), "RK")

    def test_a_sprite_that_reaches_beyond_the_screen(self):
        for pixels, shown in (8192, "R"), (8193, "K"):
            files = behaviour(f'Draw::Image("a", vec3(), {(8 + 2 * pixels) * 20 / 8}, Color(0xffffff));')
            self.assertEqual(Picture(self.shoot(files | {"images/a.png": png(["ff0000ff"] * 1024)}))[4, 4], shown)

    def test_a_sprite_far_larger_than_the_screen_takes_no_memory_for_that(self):
        files = behaviour('Draw::Image("a", vec3(), 20000, Color(0xffffff));') | {"images/a.png": png(["ff0000ff", "00ff00ff"])}
        self.assertEqual(Picture(self.shoot(files)).at((1, 4), (6, 4)), "RG")


class Registration(Capped):
    def test_a_list_that_is_too_long_is_refused_with_the_limits(self):
        for limit, declarations, items in [
            (64, "[static void f#(void) {} ]", '[function(f#, "f#", void, void), ]'),
            (63, "typedef struct S { [int m#; ] } S;", 'value(S, "S", [field(int, m#), ])'),
            (64, "void f([int, ]);", 'function(f, "f", void, [int, ])'),
        ]:
            for count in limit, limit + 1:
                text = f'#define CHB_DEFINE_MODULES\n#include <cherub/register.h>\n{declarations}\nCHB_MODULE(api, "", {items})'
                text = re.sub(r"\[(.*?)\]", lambda each: "".join(each[1].replace("#", str(i)) for i in range(count)).rstrip(", "), text)
                command = "cc", "-std=c11", "-fsyntax-only", "-Wfatal-errors", "-I", ROOT / "include", "api.c"
                errors = self.capped(*command, cwd=self.project({"api.c": text}), status=int(count > limit)).stderr
                self.assertRegex(errors, "error: a module has at most 64 items, a type 63" if count > limit else "^$")
