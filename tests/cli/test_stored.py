"""What users stored with an earlier Cherub opens whole. The files in tests/stored are never written again."""

import shutil

from harness import MODES, ROOT, CherubTest, user_files

BEFORE_THE_SAVE = """\
12 (1, 0, 0) rested 12, mark 1
14 scout oak 3 1 2.5
15 heard 32
"""
AFTER_IT = """\
24 (0, 2.5, 0) rested 12, mark 2
28 scout ford 9 2 2.5
30 the lambda woke
30 heard 37
33 dong
36 (0, 0, 3) rested 12, mark 3
36 1 18446744073709551615 25 255 21
36 a rope of some length true (1, 2, 3)
36 36 36 Lamp
"""


class FirstFormats(CherubTest):
    def setUp(self):
        super().setUp()
        self.game = shutil.copytree(ROOT / "tests/stored/1/keep", self.scratch / "game")

    def test_a_save_goes_on_with_all_its_objects_and_tasks(self):
        for mode in MODES:
            result = self.cherub("run", self.game, "--mode", mode, "--frames", 21)
            self.assertEqual((result.stdout, result.stderr), (AFTER_IT, ""))

    def test_scenes_templates_graphs_and_a_recording_play_the_same_game(self):
        shutil.rmtree(self.game / "saves")
        result = self.cherub("run", self.game, "--replay", self.game / "recording.json")
        expected = BEFORE_THE_SAVE + AFTER_IT.replace("28 scout", "25 fire at 0.5\n28 scout")
        self.assertEqual((result.stdout, result.stderr), (expected, ""))

    def test_saving_a_scene_again_changes_nothing(self):
        before = user_files(self.game)
        for name in "scenes/main.json", "templates/cart.json":
            self.assertEqual(self.cherub("scene", "save", self.game / name).stderr, "")
        self.assertEqual(user_files(self.game), before)

    def test_a_save_of_the_lua_vm_goes_on_with_its_tables_closures_and_random_numbers(self):
        office = shutil.copytree(ROOT / "tests/stored/1/office", self.scratch / "office")
        result = self.cherub("run", office, "--frames", 3)
        self.assertEqual((result.stdout, result.stderr), ("4\t7\t104\thalf\t3.0\ttrue\n832 216 411 186\n", ""))
