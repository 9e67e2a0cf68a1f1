"""`cherub export --target wasm`, under Node and in Chromium."""

from browser import Browser
from harness import CherubTest
from pictures import Picture, png
from scenes import behaviour, entity, game

RED, GREEN, BLUE, WHITE = "ff0000ff", "00ff00ff", "0000ffff", "ffffffff"

SCRIPT = """
    int depth;
    int endless(int n) { depth = n; return endless(n + 1) + 1; }

    class Nest { Nest() { array<Nest> inner(1); } }

    class Ship : Behaviour {
        fixed last, drift = 1;
        uint hash;

        void Start() {
            try { endless(0); } catch { println(getExceptionInfo() + " " + (depth > 500)); }
            try { Nest nest; } catch { println(getExceptionInfo()); }
            println("prêt " + Random::Int(0, 1000000));
        }

        void Update(fixed dt) {
            drift = sin(drift * 3 + Random::Value()) + sqrt(abs(drift)) / 7 + dt;
            hash = hash * 31 + drift.raw;
            if (Input::Pressed("fire")) println("fire");
            if (Input::Pressed("pause")) println("pause");
            if (Input::Pressed("confirm")) transform.position.x += 10;
            if (Input::Axis("horizontal") != last) println("" + (last = Input::Axis("horizontal")).raw);
            Draw::Image("tile", fixed3(-12, 0, 0), 8, Color(0xffff00));
            Draw::Box(fixed3(15, 0, 0), 4, 4, Color(255, 255, 255, 128));
            Screen::Text("_", 70, 0, 8, Color(0x00ffff));
            if (Time::StepCount() == 100000) println("state " + hash + " " + drift.raw);
            if (Time::StepCount() == 100001) throw("unlucky");
        }
    }"""


class Export(CherubTest):
    def build(self, project, level="-O0"):
        self.cherub("export", project, "--target", "wasm", "--out", "export")
        folder = (self.scratch / "export").rename(self.scratch / "my gamé")
        self.command("make", "-j2", f"CFLAGS={level} -Wall -Wextra -Werror -Wno-unused-const-variable", cwd=folder, timeout=1200)
        return folder

    def assert_same_as_cherub(self, project, folder, *options, status=0):
        expected = self.cherub("run", project, *options, status=status)
        actual = self.command(folder / "game", *options, status=status)
        self.assertEqual(actual.stdout, expected.stdout)
        return actual

    def shoot(self, browser):
        browser.evaluate("(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); })()")
        return Picture(browser.screenshot(self.scratch / "page.png"))

    def check_keys(self, browser):
        for keys, expected in [("+KeyX -KeyX", "fire"), ("+Space -Space +Escape -Escape", "pause"), ("+ArrowLeft", "-4096"),
                               ("+KeyA +ArrowRight", "0"), ("-ArrowLeft -KeyA", "4096")]:
            browser.keys(*keys.split())
            self.assertEqual(browser.next_line(), expected)
        browser.evaluate("dispatchEvent(new Event('blur'))")
        self.assertEqual(browser.next_line(), "0")
        is_kept = "[{}].map((code) => dispatchEvent(new KeyboardEvent('keyup', {{code, cancelable: true}}))).join()"
        self.assertEqual(browser.evaluate(is_kept.format("'ArrowDown', 'F5', 'Unheard'")), "false,true,true")

    def check_gamepad(self, browser):
        plug = "navigator.getGamepads = () => [null, {{mapping: 'standard', axes: [{}], buttons: [{}].map((value) => ({{value}}))}}]"
        for axes, buttons, expected in [("-1", "", "-4096"), ("0.2", "", "0"), ("0", "0, 0, 0, 0, 0, 0, 0.9", "fire")]:
            browser.evaluate(plug.format(axes, buttons))
            self.assertEqual(browser.next_line(), expected)

    def test_a_fixed_point_game_is_the_same_under_node_and_plays_in_a_page(self):
        project = self.project(game(
            SCRIPT,
            entity("camera", components=[behaviour("Camera", background="#000000")]),
            entity("ship", "Ship", components=[behaviour("Shape", width=4, height=4, color="#0000ff")]),
        ) | {
            "images/tile.png": png([RED, GREEN], [WHITE, "ffffff00"]),
            "cherub.json": {"numbers": "fixed", "timeoutMs": 0, "input": {"fire": ["x", "pad:lefttrigger"]},
                            "window": {"title": "</title> & é", "width": 80, "height": 40}},
        })
        folder = self.build(project, "-O2")
        self.assertIn("state ", self.assert_same_as_cherub(project, folder, "--frames", 100000).stdout)
        failed = self.assert_same_as_cherub(project, folder, "--frames", 100002, "--seed", 9, status=1)
        self.assertRegex(failed.stderr, r"game\.as:\d+.*unlucky")
        self.assertIn("usage", self.command("node", folder / "game", "--frames", status=2).stderr)

        browser = Browser(self, folder / "web", 80, 40)
        browser.open("?seed=9")
        start = [browser.next_line() for _ in range(3)]
        self.assertEqual(start[:2], ["Stack overflow true", "Stack overflow"])
        self.assertEqual(start, failed.stdout.splitlines()[:3])
        self.assertEqual(browser.evaluate("document.title"), "</title> & é")
        picture = self.shoot(browser)
        self.assertEqual(picture.at((40, 20), (46, 20), (60, 20), (70, 20)), "BKK?")
        self.assertEqual(picture.at((12, 16), (20, 16), (12, 24), (20, 24)), "RGYK")
        self.assertIn("C", picture.at(*((72, y) for y in range(9))))
        self.check_keys(browser)
        self.assertEqual(self.shoot(browser).at((40, 20), (60, 20)), "KB")
        self.check_gamepad(browser)

        (folder / "web/page.wasm").unlink()
        browser.call("Network.enable")
        browser.call("Network.setCacheDisabled", cacheDisabled=True)
        browser.open()
        self.assertIn("cannot load page.wasm", browser.next_line())
        self.assertIn("The game has stopped", browser.evaluate("document.body.innerText"))

    def test_a_saved_game_outlasts_the_program_and_the_page(self):
        project = self.project(game("""
            class Purse : Behaviour {
                array<int> coins;
                int frames;
                void Update(float dt) {
                    if (coins.length() > 0) return;
                    if (Save::Exists("slot")) { Save::Load("slot"); return; }
                    coins = {-1, 200, 70000};
                    Save::Write("slot");
                }
                void FrameUpdate(float elapsed) {
                    if (coins.length() != 3 || ++frames < 5) return;
                    coins.insertLast(coins[0] + coins[1] + coins[2]);
                    println("loads " + Save::LoadCount() + ", sum " + coins[3] + Save::Error());
                }
            }""", entity("purse", "Purse")))
        folder = self.build(project)
        browser = Browser(self, folder / "web", 80, 40)
        # Late frames hold several steps each, as on a busy machine.
        browser.call("Page.enable")
        browser.call("Page.addScriptToEvaluateOnNewDocument",
                     source="requestAnimationFrame = (next) => setTimeout(() => next(performance.now()), 150)")
        for loads in (0, 1):
            self.assertEqual(self.assert_same_as_cherub(project, folder, "--frames", 9).stdout, f"loads {loads}, sum 70199\n")
            browser.open()
            self.assertEqual(browser.next_line(), f"loads {loads}, sum 70199")
        self.assertEqual((self.scratch / "saves/slot.sav").read_bytes(), (project / "saves/slot.sav").read_bytes())

    def test_the_arcade_game_prints_the_same(self):
        project = self.example("breakout")
        self.assertTrue(self.assert_same_as_cherub(project, self.build(project), "--frames", 3000).stdout)

    def test_c_is_read_and_bound_as_the_target_sees_it(self):
        header = """#include <cherub/cherub.h>
            typedef struct CHB_CLASS(Blueprintable) Hive {
                chb_behaviour base;
                CHB_PROPERTY(Default = -5) long honey;
                CHB_PROPERTY(Default = 7) int bees;
                int visits;
            } Hive;
            CHB_FUNCTION() static inline int Hive_Visit(Hive *self) { return ++self->visits; }"""
        script = """class Queen : Hive { void Update(float dt) {
                println(--honey + " " + bees + " " + Visit() + " " + lround(cbrt(27)) + strlen("four"));
                if (Time::StepCount() == 2) Save::Write("slot");
                if (Time::StepCount() == 4 && Save::LoadCount() == 0) Save::Load("slot");
            } }"""
        bind = [{"header": ["math.h", "stdio.h", "stdlib.h", "string.h", "time.h"], "link": ["m"]}]
        project = self.project(game(script, entity("Queen", "Queen")) | {"scripts/hive.h": header, "cherub.json": {"bind": bind}})
        self.assertTrue(self.assert_same_as_cherub(project, self.build(project), "--frames", 5).stdout.endswith("-8 7 3 34\n"))

    def test_a_library_that_wasi_lacks_is_refused_by_name(self):
        project = self.project(game("") | {"cherub.json": {"bind": [{"header": "zlib.h", "link": ["z"]}]}})
        result = self.cherub("export", project, "--target", "wasm", "--out", "export", status=2)
        self.assertIn("the target wasm lacks the library 'z'", result.stderr)
        self.assertFalse((self.scratch / "export").exists())

    def test_the_example_with_its_c_classes_and_floats(self):
        project = self.example("planet-defence")
        folder = self.build(project)
        self.assertTrue(self.assert_same_as_cherub(project, folder, "--frames", 600).stdout)
        browser = Browser(self, folder / "web", 960, 540)
        browser.open()
        for keys, expected in [("", "press Space"), ("+Space -Space", "Meridian has"), ("+Escape -Escape", "Paused")]:
            browser.keys(*keys.split())
            while expected not in browser.next_line():
                pass
