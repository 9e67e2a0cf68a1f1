"""Exports for the desktop, and what every export refuses."""

import shutil

from exporting import EVERYTHING, MOVER, ExportTest, scene_of
from harness import user_files, write_files


class Host(ExportTest):
    def test_a_moved_export_plays_as_run_does(self):
        project = self.project(EVERYTHING)
        folder = self.export(project).rename(self.scratch / "un jeu déplacé")
        project = project.rename(self.scratch / "elsewhere")
        self.assertEqual(self.make(folder, "CFLAGS=-O0").stderr, "")
        printed = self.assert_plays_as_run(project, 14, folder / "game")
        self.assertIn("echo in arena1", printed)
        self.assertIn("loot 7 ends", printed)
        self.assertEqual(list(self.scratch.rglob("owned")), [])
        self.command(folder / "game", "--frames", "x", status=2)
        self.assertIn("remain their owners'", (folder / "NOTICES.md").read_text())
        self.assertTrue((folder / "cherub/LICENSE").is_file())

    def test_the_same_project_gives_the_same_sources(self):
        project = self.project(EVERYTHING)
        first = user_files(self.export(project))
        second = user_files(self.export(shutil.copytree(project, self.scratch / "a copy"), name="again"))
        self.assertEqual(first, second)
        self.assertFalse([name for name, content in first.items() if str(self.scratch).encode() in content])

    def test_each_export_gets_a_new_folder(self):
        project = self.project(MOVER)
        for _ in range(2):
            self.cherub("export", project)
        folders = list((project / "exports").iterdir())
        self.assertEqual(len(folders), 2)
        for folder in folders:
            self.assertRegex(folder.name, r"^\d{8}-\d{6}-host")

    def test_a_folder_is_never_overwritten(self):
        write_files(self.scratch, {"out/mine.txt": "mine"})
        result = self.cherub("export", self.project(MOVER), "--out", "out", status=2)
        self.assertIn("exists already", result.stderr)
        self.assertEqual(user_files(self.scratch / "out"), {"mine.txt": b"mine"})


class Refusals(ExportTest):
    def refused(self, changes, target="host"):
        project = self.project({**MOVER, **changes})
        result = self.cherub("export", "project", "--target", target, status=2)
        self.assertFalse((project / "exports").exists())
        return result.stderr

    def test_an_unknown_target(self):
        self.assertIn("'amiga'", self.refused({}, "amiga"))

    def test_an_orphan_in_any_scene(self):
        orphan = {"name": "Mover", "fields": [{"name": "pace", "id": "once-saved", "value": 1}]}
        errors = self.refused({"scenes/b.json": {"version": 2, "entities": [{"id": 1, "name": "A", "behaviours": [orphan]}]}})
        self.assertRegex(errors, r"project/scenes/b.json.*error.*pace")

    def test_a_class_that_is_gone(self):
        self.assertIn("Ghost", self.refused({"templates/t.json": scene_of("Ghost")}))

    def test_an_unavailable_provider(self):
        stranger = {"name": "Guard", "id": "guard", "provider": "python"}
        errors = self.refused({"scenes/b.json": {"version": 2, "entities": [{"id": 1, "name": "A", "behaviours": [stranger]}]}})
        self.assertIn("python", errors)

    def test_a_header_that_no_longer_parses_though_its_metadata_is_cached(self):
        header = "#include <cherub/cherub.h>\nCHB_FUNCTION() static inline int one(void) { return 1; }\n"
        self.cherub("check", self.project({**MOVER, "scripts/one.h": header}))
        self.assertIn("project/scripts/one.h:3:", self.refused({"scripts/one.h": header + "int int;("}))

    def test_a_library_that_the_target_lacks(self):
        config = {"numbers": "fixed", "bind": [{"header": "zlib.h", "link": ["z"]}]}
        self.assertIn("the target psx lacks the library 'z'", self.refused({"cherub.json": config}, "psx"))

    def test_a_float_that_survives_folding(self):
        script = "const float Half = 0.5;\nfixed folded() { return fixed(Half * 3); }\nint kept(int n) {\n    return int(n * Half);\n}\n"
        errors = self.refused({"scripts/real.as": script}, "mips1")
        self.assertRegex(errors, r"^project/scripts/real.as:4:\d+: error: the target mips1 has no floating point[^\n]*\n$")

    def test_a_world_of_floats(self):
        changes = {"cherub.json": {}, "scripts/mover.as": "class Mover : Behaviour { [Serialize] int speed; }"}
        self.assertIn('"numbers": "fixed"', self.refused(changes, "mips1"))

    def test_c_from_outside_the_project(self):
        write_files(self.scratch, {"outside.h": "enum { ONE = 1 };\n"})
        self.assertIn("outside.h", self.refused({"scripts/a.c": '#include "../../outside.h"\n'}))


class Stripping(ExportTest):
    def test_a_game_keeps_the_classes_that_references_name_and_no_unused_timeline(self):
        source = """
            class Named : Behaviour { void Start() { Tween::Number(0, 1, 1, function(x) { println("" + x); }); } }
            class Unnamed : Behaviour { void Start() { Scene::Find("nothing"); } }
            class Spawner : Behaviour { [Serialize] ClassRef kind; void Start() { Scene::Spawn(kind); } }
        """
        project = self.project({"scripts/main.as": source, "scenes/main.json": scene_of("Spawner", kind="Named")})
        folder = self.export(project)
        self.make(folder)
        self.assert_plays_as_run(project, 3, folder / "game")
        symbols = self.command("nm", folder / "game").stdout
        self.assertEqual([word in symbols for word in ("Named", "tween", "Unnamed", "timeline")], [True, True, False, False])
