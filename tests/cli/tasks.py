"""What the tests of coroutines, timers, tweens and events share."""

import textwrap

from harness import CherubTest

PRELUDE = """
void say(const string &in text) { println(Time::StepCount() + " " + text); }
class Noisy { string name; Noisy(string n) { name = n; } ~Noisy() { say("~" + name); } }
"""


class TaskTest(CherubTest):
    def play(self, source, expected, frames=10, status=0, files=None, config=None):
        """Runs the behaviour Main in both modes, compares what it says, and returns the errors."""
        scene = {"version": 1, "entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
        files = {"scripts/main.as": source, "scripts/prelude.as": PRELUDE, "scenes/main.json": scene, **(files or {})}
        project = self.project({**files, "cherub.json": config or {}})
        result = self.in_both_modes("run", ".", "--frames", frames, cwd=project, status=status)
        self.assertEqual(result.stdout, textwrap.dedent(expected).removeprefix("\n"))
        return result.stderr
