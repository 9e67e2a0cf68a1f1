"""`cherub run --profile`."""

import json
import re

from harness import CherubTest

SCENE = {"version": 1, "entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
SOURCE = """
    class Box { int value; }
    Box@ kept;
    uint Spin(uint x) {
        for (int i = 0; i < 400000; i++) x = x * 31 + (x >> 3) + i;
        return x;
    }
    class Main : Behaviour {
        uint total;
        void Pack() { for (int i = 0; i < 1000; i++) @kept = Box(); }
        void Update(float dt) { total = Spin(total); Pack(); }
        void OnDestroy() {}
        void FrameUpdate(float elapsed) { println("" + total); }
    }
"""


class Profiler(CherubTest):
    def setUp(self):
        super().setUp()
        self.game = self.project({"cherub.json": {"timeoutMs": 0}, "scripts/a.as": SOURCE, "scenes/main.json": SCENE})

    def test_time_and_allocations_go_to_the_functions_that_cause_them(self):
        result = self.cherub("run", self.game, "--frames", 200, "--profile", "trace.json")
        self.assertEqual(result.stdout, self.cherub("run", self.game, "--frames", 200).stdout)
        rows = re.findall(r"^ *([\d.]+)% +\d+ +\d+ +(\d+) +\d+  (\S+)", result.stderr, re.MULTILINE)
        self.assertEqual(rows[0][2], "Spin")
        self.assertGreater(float(rows[0][0]), 50)
        allocations = {name: int(count) for _, count, name in rows}
        self.assertEqual(allocations["Spin"], 0)
        self.assertAlmostEqual(allocations["Box"], 200_000, delta=10_000)

        trace = json.loads((self.scratch / "trace.json").read_text())
        names = [frame["name"] for frame in trace["shared"]["frames"]]
        time, counts, _ = ([[names[i] for i in stack] for stack in view["samples"]] for view in trace["profiles"])
        self.assertIn(["Main::Update", "Spin"], time)
        self.assertIn(["Main::Update", "Main::Pack"], [stack[:2] for stack in counts])
        for view in trace["profiles"]:
            self.assertEqual((len(view["weights"]), sum(view["weights"])), (len(view["samples"]), view["endValue"]))

    def test_a_game_with_no_scripts_has_a_profile(self):
        project = self.project({"scenes/main.json": {"version": 1, "entities": []}}, "empty")
        self.cherub("run", project, "--frames", 0, "--profile", "trace.json")
        self.assertEqual(len(json.loads((self.scratch / "trace.json").read_text())["profiles"]), 3)

    def test_what_cannot_be_profiled_is_refused_before_the_game(self):
        for options in (["t.json", "--mode", "native"], ["t.json", "--watch"], ["no/such/folder.json"]):
            with self.subTest(options):
                result = self.cherub("run", self.game, "--frames", 1, "--profile", *options, status=2)
                self.assertEqual(result.stdout, "")
