"""The real window, on an X server of the test's own, with real key events."""

import subprocess

from harness import CHERUB, CherubTest
from scenes import entity, game

SCRIPT = """
    class A : Behaviour {
        float last;
        void Update(float dt) {
            if (Time::StepCount() == 1) println("ready");
            if (Input::Pressed("fire")) println("fire");
            if (Input::Pressed("pause")) println("pause");
            if (Input::Axis("horizontal") != last) println("" + (last = Input::Axis("horizontal")));
        }
    }"""


class Window(CherubTest):
    def start(self, *arguments, **options):
        process = subprocess.Popen([str(each) for each in arguments], stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def setUp(self):
        super().setUp()
        server = self.start("Xvfb", "-displayfd", 1, "-noreset", "-screen", 0, "1000x600x24", stderr=subprocess.DEVNULL)
        self.display = {"DISPLAY": ":" + server.stdout.readline().strip(), "SDL_VIDEODRIVER": "x11"}

    def play(self, project, *options):
        self.game = self.start(CHERUB, "run", project, "--window", *options, env=self.environment(self.display))
        self.lines = [self.game.stdout.readline()]

    def focus(self, title):
        self.command("xdotool", "search", "--sync", "--name", title, "windowfocus", "--sync", env=self.display)

    def press(self, keys, expected):
        self.command("xdotool", *keys.split(), env=self.display)
        self.lines.append(self.game.stdout.readline())
        self.assertRegex(self.lines[-1], expected)

    def finish(self):
        self.game.terminate()
        output = "".join(self.lines) + self.game.stdout.read()
        self.assertEqual(self.game.wait(), 0)
        return output

    def test_keys_reach_the_game_and_its_recording(self):
        config = {"window": {"title": "Keys", "width": 80, "height": 40}, "input": {"fire": ["X"]}}
        project = self.project(game(SCRIPT, entity("a", "A")) | {"cherub.json": config})
        recording = self.scratch / "play.json"
        self.play(project, "--record", recording)
        self.focus("Keys")
        self.press("key x", "^fire$")
        self.press("key space Escape", "^pause$")
        self.press("keydown Left", "^-1$")
        self.press("keydown a keydown Right", "^0$")
        self.press("keyup Left keyup a", "^1$")
        self.press("keyup Right", "^0$")
        output = self.finish()
        self.assertEqual(self.in_both_modes("run", project, "--replay", recording).stdout, output)

    def test_the_example_is_started_paused_and_left(self):
        self.play(self.example("planet-defence"), "--scene", "scenes/battle.json")
        self.focus("Planet defence")
        for keys, expected in [("key Escape", "Paused"), ("key Up Return", "press Space"), ("key space", "Meridian has")]:
            self.command("xdotool", *keys.split(), env=self.display)
            self.assertTrue(any(expected in line for line in self.game.stdout), expected)
        self.finish()
