"""A full disk, a kill at each step, and tools that race: no edit is lost in silence, and no project is left broken."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import CHERUB, CherubTest, user_files
from scenes import behaviour, entity, game

SHIP = "class Ship : Behaviour { [Serialize] %s speed; }"


@unittest.skipUnless(sys.platform == "linux", "the faults are made with LD_PRELOAD and /proc")
class FaultTest(CherubTest):
    def setUp(self):
        super().setUp()
        self.folder = self.project(game(SHIP % "int", entity("a", behaviour("Ship", speed=5))))
        self.scene = self.folder / "scenes/main.json"
        self.cherub("scene", "save", self.scene)

    def visible_files(self):
        return {name: text for name, text in user_files(self.folder).items() if not Path(name).name.startswith(".")}

    def each_fault(self, fault, *arguments):
        """Runs the command on the same project with the fault at each step in turn, and yields after each."""
        library = self.scratch / "saboteur.so"
        self.command("cc", "-shared", "-fPIC", "-o", library, Path(__file__).resolve().with_name("saboteur.c"), "-ldl")
        before = user_files(self.folder)
        for step in itertools.count(1):
            for path in self.folder.iterdir():
                if path.name != ".cherub":
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            self.project(before)
            options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
            changes = {"LD_PRELOAD": str(library), "FAULT": fault, "FAULT_STEP": str(step), "ASAN_OPTIONS": options}
            result = subprocess.run([CHERUB, *arguments], env=self.environment(changes), capture_output=True, text=True, timeout=300)
            if result.returncode == 0:
                self.assertGreater(step, 4, "the faults were not made")
                return
            self.assertEqual(result.returncode, -signal.SIGKILL if fault == "kill" else 2, result.stderr)
            self.assertTrue(fault == "kill" or "no space left" in result.stderr, result.stderr)
            yield

    def create_class_with_faults(self, language):
        arguments = "new", "class", self.folder, "Boss", "--lang", language, "--folder", "A/B", "--attach", "a"
        before = user_files(self.folder)
        for _ in self.each_fault("full", *arguments):
            self.assertEqual(user_files(self.folder), before)
            self.assertFalse((self.folder / "scripts/A").exists())
        shutil.rmtree(self.folder / "scripts/A")
        self.project(before)
        for _ in self.each_fault("kill", *arguments):
            self.cherub("check", self.folder)
            self.cherub("scene", "save", self.scene)
            self.assertEqual(self.scene.read_bytes(), before["scenes/main.json"])
            if (self.folder / "scripts/A").exists():
                self.cherub("scene", "attach", self.scene, "a", "Boss")
                self.assertEqual(b"".join(self.visible_files().values()).count(b"Update"), {"as": 1, "c": 2}[language])
            else:
                self.assertEqual(self.visible_files(), before)


class Faults(FaultTest):
    def test_a_failed_save_leaves_the_file_as_it_was(self):
        before = user_files(self.folder)
        for fault, files in ("full", lambda: user_files(self.folder)), ("kill", self.visible_files):
            self.project(before)
            for _ in self.each_fault(fault, "scene", "set", self.scene, "a", "Ship", "speed", "6"):
                self.assertEqual(files(), before)

    def test_a_migration_that_is_cut_short_is_finished_by_the_next(self):
        old = self.scene.read_bytes()
        new = old.replace(b'"int"', b'"float"')
        scenes = ["scenes/main.json", "scenes/b.json", "scenes/c.json"]
        for fault in "full", "kill":
            self.project({"scripts/game.as": SHIP % "float", **dict.fromkeys(scenes, old)})
            for _ in self.each_fault(fault, "scene", "migrate", self.folder):
                self.assertLessEqual({(self.folder / name).read_bytes() for name in scenes}, {old, new})
                self.cherub("scene", "migrate", self.folder)
                self.assertEqual({(self.folder / name).read_bytes() for name in scenes}, {new})

    def test_a_new_class_is_whole_or_absent(self):
        self.create_class_with_faults("as")

    def test_tools_that_edit_one_scene_at_once_keep_every_edit(self):
        count = 8
        self.project(game(SHIP % "int", *(entity(f"e{i}", "Ship") for i in range(count))))
        commands = [[CHERUB, "scene", "set", self.scene, f"e{i}", "Ship.speed", str(i)] for i in range(count)]
        running = [subprocess.Popen(command, env=self.environment()) for command in commands]
        self.assertEqual([process.wait(timeout=300) for process in running], [0] * count)
        entities = json.loads(self.scene.read_text())["entities"]
        self.assertEqual([each["behaviours"][0]["fields"][0]["value"] for each in entities], list(range(count)))


class FaultsInC(FaultTest):
    def test_a_new_class_of_two_files_is_whole_or_absent(self):
        self.create_class_with_faults("c")


if __name__ == "__main__":
    unittest.main()
