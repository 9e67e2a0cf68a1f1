"""The roguelike in examples/lantern."""

import json

from harness import CherubTest


def tap(action):
    return {"input": [[action, True], [action, False]]}


def explore(count):
    return {"input": [["explore", True]], "count": count}


class Lantern(CherubTest):
    def setUp(self):
        super().setUp()
        self.game = self.example("lantern")

    def replay(self, mode, frames=None):
        recording = self.game / "recordings/victory.json"
        if frames:
            recording = self.project({"play.json": {"version": 1, "frames": frames}}) / "play.json"
        result = self.cherub("run", self.game, "--mode", mode, "--replay", recording)
        self.assertEqual(result.stderr, "")
        return result.stdout

    def test_the_recording_wins_and_saves_load_in_every_way_of_running(self):
        story = self.replay("vm")
        self.assertRegex(story, r"(?s)The game is saved\..*The game is loaded\..*The dragon dies.*You lift the Ember")
        self.assertEqual(self.replay("native"), story)

        for first, second in ("vm", "native"), ("native", "vm"):
            whole = self.replay(first, [tap("use"), explore(300), {"input": [["explore", False]]}, tap("save"), explore(900)])
            rest = whole.partition("The game is saved.\n")[2]
            self.assertIn("dies", rest)
            self.assertEqual(self.replay(second, [tap("load"), explore(900)]), "The game is loaded.\n" + rest)

        config = self.game / "cherub.json"
        config.write_text(json.dumps({**json.loads(config.read_text()), "lua": "vm"}))
        self.assertEqual(self.replay("vm"), story)

    def test_its_own_tests_pass(self):
        self.assertIn("5 passed, 0 failed", self.cherub("test", self.game).stderr)
