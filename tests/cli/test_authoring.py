"""No edit, rename or compile error loses a value of a scene."""

import json
import re

from harness import CHERUB, CherubTest, user_files
from scenes import behaviour, entity, game, scene
from test_scenes import BIG_ID, SCRIPT, VALUES


def shower(fields, shown, head="class Ship"):
    return f'{head} : Behaviour {{ {fields} void Start() {{ println("" + {shown}); }} }}'


class SceneTest(CherubTest):
    def start(self, files):
        self.folder = self.project(files)
        self.file = self.folder / "scenes/main.json"

    def saved_game(self, script, *entities):
        self.start(game(script, *entities))
        self.edit("save")

    def rewrite(self, script):
        self.project({"scripts/game.as": script})

    def tool(self, *arguments, **options):
        return self.cherub(*arguments, cwd=self.folder, **options)

    def edit(self, command, *arguments, **options):
        return self.tool("scene", command, "scenes/main.json", *arguments, **options).stderr

    def refused(self, *arguments):
        before = user_files(self.folder)
        errors = self.tool(*arguments, status=2).stderr
        self.assertEqual(user_files(self.folder), before)
        return errors

    def played(self):
        return self.tool("run", ".", "--frames", 0).stdout.split()

    def entities(self):
        return json.loads(self.file.read_text(encoding="utf-8"))["entities"]

    def values(self):
        return [(field["name"], field["value"]) for field in self.entities()[0]["behaviours"][0]["fields"]]


class Saving(SceneTest):
    def test_only_save_writes_version_2_and_then_the_bytes_stay(self):
        document = scene(entity("a", {**behaviour("Ship", speed=1.6), "note": [1]}, tag={"x": None}), entity("b"))
        self.start({"scripts/game.as": shower("[Serialize] float speed;", "speed"), "scenes/main.json": {**document, "by": "me"}})
        typed = self.file.read_bytes()
        self.tool("check", ".")
        self.assertEqual((self.played(), self.file.read_bytes()), (["1.6"], typed))
        self.edit("save")
        saved = json.loads(self.file.read_text())
        first, second = saved["entities"]
        self.assertEqual((saved["version"], saved["by"], first["tag"]), (2, "me", {"x": None}))
        self.assertGreater(abs(int(first["id"]) - int(second["id"])), 1000)
        field = {"name": "speed", "id": "Ship::speed", "type": "float", "value": 1.6}
        stored = {"name": "Ship", "id": "Ship", "provider": "angelscript", "providerVersion": 1, "fields": [field], "note": [1]}
        self.assertEqual(first["behaviours"], [stored])
        for text in self.file.read_bytes(), b"\xef\xbb\xbf" + json.dumps(saved).encode():
            self.file.write_bytes(text)
            self.edit("save")
            self.assertEqual(self.file.read_bytes(), text)

    def test_an_edit_changes_one_line_and_keeps_the_line_endings(self):
        self.saved_game(shower("[Serialize] vec3 aim;", "aim.x"), entity("a", behaviour("Ship", aim=[1, 2, 3])))
        before = self.file.read_bytes().replace(b"\n", b"\r\n")
        self.file.write_bytes(before)
        self.edit("set", "a", "Ship", "aim", "-1.50,2,3")
        self.assertEqual(self.file.read_bytes(), before.replace(b"[1, 2, 3]", b"[-1.50, 2, 3]"))

    def test_every_kind_of_value_can_be_set_and_is_played(self):
        self.saved_game(SCRIPT, entity("a", "Thing", id=BIG_ID), entity("b", id=9007199254740993))
        for name, value in VALUES.items():
            self.edit("set", "a", f"Thing.{name}", json.dumps(value))
        self.assertEqual(dict(self.values()), VALUES)
        self.tool("run", ".", "--frames", 0, "--dump", "scenes/main.json")
        self.assertEqual(dict(self.values()), VALUES)
        dumped = self.file.read_bytes()
        self.edit("save")
        self.assertEqual(self.file.read_bytes(), dumped)

    def test_values_can_be_typed_plainly(self):
        self.saved_game(SCRIPT, entity("a", "Thing", id=1), entity("b", id=2))
        for words in ("label", "12"), ("team", "Blue"), ("target", "b"), ("friend", "1"), ("speed", "-5"):
            self.edit("set", "1", "Thing", *words)
        self.assertEqual(dict(self.values()), {"label": "12", "team": "Blue", "target": "2", "friend": "1", "speed": -5})
        self.edit("set", "a", "parent", "b")
        self.edit("set", "b", "name", "c")
        self.assertEqual([(each["name"], each.get("parent")) for each in self.entities()], [("a", "2"), ("c", None)])

    def test_ids_survive_a_parser_that_has_only_doubles(self):
        big = 9007199254740993
        self.saved_game(SCRIPT, entity("a", behaviour("Thing", others=[big]), id=BIG_ID), entity("b", id=big, parent=BIG_ID))
        first, second = json.loads(self.file.read_text(), parse_int=float)["entities"]
        self.assertEqual((second["id"], second["parent"], first["id"]), (str(big), str(BIG_ID), str(BIG_ID)))
        self.assertEqual(first["behaviours"][0]["fields"][0]["value"], [str(big)])

    def test_a_fixed_point_project_is_edited_too(self):
        self.start({"cherub.json": {"numbers": "fixed"}, **game(shower("[Serialize] fixed speed;", "speed.raw"), entity("a", "Ship"))})
        self.edit("set", "a", "Ship", "speed", "1.5")
        for language in "as", "c":
            self.tool("new", "class", ".", f"In_{language}", "--lang", language, "--attach", "a")
        self.assertEqual(self.played(), ["6144"])

    def test_a_wrong_edit_is_named_and_writes_nothing(self):
        self.saved_game(SCRIPT, entity("a", "Thing", id=1), entity("b", "Thing", "Thing", id=2, parent=1), entity("c"), entity("c"))
        for words, message in [
            ("set a Thing small 256", "field small: expected a whole number from 0 to 255, not 256"),
            ("set a Thing grid [[1,true]]", "field grid[0][1]: expected"),
            ("set a Thing plain 1", "the field is not saved"),
            ("set a Thing sped 1", "Thing has no field 'sped'"),
            ("set a Thing others [9]", "no entity has the id 9"),
            ("set a Ship speed 1", "has no behaviour 'Ship'"),
            ("set b Thing speed 1", "has 2 behaviours 'Thing'"),
            ("set c active false", "2 entities are named 'c'"),
            ("set z active false", "no entity has the name or id 'z'"),
            ("set a parent b", "a cycle"),
            ("set a scale 0,1,1", "scale"),
            ("set a Thing label \udcff", "UTF-8"),
            ("set a", "must follow FILE"),
            ("attach a Vague", "is abstract"),
            ("attach a Stats", "does not extend Behaviour"),
        ]:
            with self.subTest(message):
                command, *rest = words.split()
                self.assertIn(message, self.refused("scene", command, "scenes/main.json", *rest))
        self.edit("set", "b", "Thing#2", "speed", "1")
        self.assertEqual([len(each["fields"]) for each in self.entities()[1]["behaviours"]], [0, 1])

    def test_a_limit_on_the_size_of_files_is_reported_and_leaves_nothing(self):
        self.saved_game(SCRIPT, entity("a", "Thing", id=1))
        before = user_files(self.folder)
        limited = 'ulimit -f 0 && exec "$0" scene set scenes/main.json a Thing speed 9'
        self.assertIn("cannot write it", self.command("sh", "-c", limited, CHERUB, cwd=self.folder, status=2).stderr)
        self.assertEqual(user_files(self.folder), before)

    def test_a_broken_scene_is_named_and_never_saved_over(self):
        self.start({"scripts/game.as": SCRIPT})
        for document, message in [
            ('{"entities": [\n<<<<<<< HEAD\n{"name": "a"}\n=======\n>>>>>>> b\n]}', "main.json:2:1: error: this is a conflict marker"),
            (scene(entity("a", id=1), entity("b", id=1)), "duplicate id"),
            (scene(entity("a", id=1, parent=1)), "a cycle"),
            (scene(entity("a", parent=7)), "no entity has the id 7"),
            (scene(entity("a", behaviour("Thing", target=7))), "field target: no entity has the id 7"),
        ]:
            with self.subTest(message):
                self.project({"scenes/main.json": document})
                self.assertIn(message, self.refused("scene", "save", "scenes/main.json"))
        self.edit("set", "a", "Thing", "target", "null")
        self.assertEqual(self.values(), [("target", None)])


class Overrides(SceneTest):
    def test_an_override_stays_until_it_is_reset(self):
        script = lambda default: shower(f"[Serialize] float speed = {default};", "speed")
        self.saved_game(script(1), entity("a", "Ship"), entity("b", behaviour("Ship", speed=2)))
        self.edit("set", "a", "Ship", "speed", "2")
        self.rewrite(script(2))
        self.edit("save")
        self.rewrite(script(1.5))
        self.assertEqual(self.played(), ["2", "2"])
        self.edit("reset", "a", "Ship.speed")
        self.assertEqual(self.played(), ["1.5", "2"])

    def test_a_reset_field_follows_a_default_in_c_whose_file_may_move(self):
        header = """#include <cherub/cherub.h>
            typedef struct CHB_CLASS(Blueprintable) Hull { chb_behaviour base; CHB_PROPERTY(EditAnywhere, Default = 7) int health; } Hull;"""
        script = 'class Ship : Hull { void Start() { println("" + health); } }'
        self.start({"scripts/hull.h": header, **game(script, entity("a", behaviour("Ship", health=1)), entity("b", behaviour("Ship", health=2)))})
        self.edit("reset", "a", "Ship", "health")
        saved = self.file.read_bytes()
        (self.folder / "scripts/hull.h").rename(self.folder / "scripts/moved.h")
        self.edit("save")
        self.assertEqual(self.file.read_bytes(), saved)
        self.assertEqual(self.in_both_modes("run", self.folder, "--frames", 0).stdout, "7\n2\n")

    def test_components_are_edited_as_behaviours_are(self):
        self.saved_game(SCRIPT + "class Armour : Component { [Serialize] int plates; }", entity("a", "Thing"))
        self.edit("attach", "a", "Armour")
        self.edit("set", "a", "Armour", "plates", "3")
        self.assertEqual(self.entities()[0]["components"][0]["fields"][0]["value"], 3)
        self.assertIn("two components", self.refused("scene", "attach", "scenes/main.json", "a", "Armour"))
        self.edit("detach", "a", "Armour")
        self.assertEqual((self.entities()[0]["components"], len(self.entities()[0]["behaviours"])), ([], 1))

    def test_detaching_clears_only_the_handles_that_needed_it(self):
        self.saved_game(SCRIPT, entity("a", behaviour("Thing", friend=2, target=2)), entity("b", "Thing", id=2))
        self.edit("detach", "b", "Thing")
        self.assertEqual(self.values(), [("friend", None), ("target", "2")])


class Renames(SceneTest):
    def test_ids_and_former_names_keep_every_value(self):
        before = '[Serialize] [Id("a")] int one; [Serialize] int two; [Serialize] int three;'
        after = '[Serialize] [Id("a")] int uno; [Serialize] [FormerName("two")] int dos; [Serialize] [Id("new")] int three;'
        for old, new in ('[Id("s")]', '[Id("s")]'), ("", '[FormerName("Ship")]'):
            self.saved_game(shower(before, "one", f"{old} class Ship"), entity("a", behaviour("Ship", one=1, two=2, three=3)))
            self.rewrite(shower(after, "uno + dos + three", f"{new} class Boat"))
            self.assertNotIn("warning", self.tool("check", ".").stderr)
            self.assertEqual(self.in_both_modes("run", self.folder, "--frames", 0).stdout, "123\n")
            self.edit("save")
            self.assertEqual(self.values(), [("uno", 1), ("dos", 2), ("three", 3)])

    def test_values_follow_ids_when_two_fields_swap_names(self):
        fields = '[Serialize] [Id("1")] int %s; [Serialize] [Id("2")] int %s;'
        self.saved_game(shower(fields % ("a", "b"), "a + b"), entity("a", behaviour("Ship", a=1, b=2)))
        self.rewrite(shower(fields % ("b", "a"), "a + b"))
        self.assertEqual(self.played(), ["21"])

    def test_ids_keep_the_values_inside_a_value(self):
        inner = 'class Part { [Serialize] [Id("m")] int %s; } [Id("c")] class %s : Part {}'
        script = lambda member, child: inner % (member, child) + shower("[Serialize] array<Part@> parts;", f"parts[0].{member}")
        self.saved_game(script("mass", "Wing"), entity("a", behaviour("Ship", parts=[{"$class": "Wing", "mass": 4}])))
        self.rewrite(script("weight", "Fin"))
        self.edit("save")
        self.assertEqual(self.played(), ["4"])

    def test_an_enum_keeps_its_meaning_when_members_move(self):
        script = lambda members: f"enum Team {{ {members} }}" + shower("[Serialize] Team team;", "int(team)")
        self.saved_game(script("Red, Blue"), entity("a", behaviour("Ship", team="Blue")))
        self.rewrite(script("Green, Red, Blue"))
        self.assertEqual(self.played(), ["2"])
        self.rewrite(script("Red, Green"))
        self.assertIn('not "Blue"', self.refused("check", "."))

    def test_two_classes_with_one_id_name_both_files(self):
        header = '#include <cherub/cherub.h>\nstruct CHB_CLASS(Id = "x") %s { chb_behaviour base; };'
        for index, files in enumerate([{"a.as": '[Id("x")] class A {}', "b.as": '[Id("x")] class B {}'}, {"a.h": header % "A", "b.as": '[Id("x")] class B {}'}, {"a.h": header % "A", "b.h": header % "B"}]):
            project = self.project({f"scripts/{name}": text for name, text in files.items()}, name=str(index))
            errors = self.cherub("check", project, status=2).stderr
            self.assertTrue(all(name in errors for name in files), errors)


class Orphans(SceneTest):
    def test_an_orphan_is_reported_and_outlasts_every_edit_but_discard(self):
        for before, value, after, message in [
            ("[Serialize] int x;", 5, "[Serialize] int y; int x;", "not saved"),
            ("[Serialize] int x;", 5, "[Serialize] int y;", "Ship has no field 'x'"),
            ("[Serialize] int x;", 5, "[Serialize] float x;", "saved as int, and the field's type is now float"),
            ('[Serialize] [Id("1")] int x;', 5, '[Serialize] [Id("2")] int x;', 'saved for the Id "1"'),
            ("[Serialize] array<string> x;", ["Red"], "[Serialize] array<Team> x;", "saved as array<string>"),
        ]:
            with self.subTest(after):
                script = lambda fields: "enum Team { Red }" + shower(fields + "[Serialize] int z;", "z")
                self.saved_game(script(before), entity("a", behaviour("Ship", x=value)))
                orphan = self.entities()[0]["behaviours"][0]["fields"][0]
                self.rewrite(script(after))
                self.assertRegex(self.refused("check", "."), f"error: .*field x: .*{re.escape(message)}.*orphan")
                self.assertRegex(self.tool("run", ".", "--frames", 0).stderr, "warning: .*field x: .*orphan")
                self.assertIn("orphan", self.refused("run", ".", "--frames", 0, "--dump", "./scenes/main.json"))
                for words in ["save"], ["set", "a", "Ship.z", "1"], ["reset", "a", "Ship.z"], ["discard", "--dry-run"]:
                    self.edit(*words)
                    self.assertIn(orphan, self.entities()[0]["behaviours"][0]["fields"])
                self.assertIn("discarded 1 orphan in 1 scene", self.edit("discard", "a", "Ship", "x"))
                self.assertEqual(self.values(), [])
                self.tool("check", ".")

    def test_a_retyped_field_has_its_default_and_can_be_set_beside_its_orphan(self):
        self.saved_game(shower("[Serialize] int x;", "x"), entity("a", behaviour("Ship", x=5)))
        self.rewrite(shower("[Serialize] float x = 1;", "x"))
        self.assertEqual(self.in_both_modes("run", self.folder, "--frames", 0).stdout, "1\n")
        self.assertIn("the old value of x, 5, stays", self.edit("set", "a", "Ship.x", "2.5"))
        self.assertIn("the field has another value", self.edit("migrate"))
        self.assertEqual((self.played(), self.values()), (["2.5"], [("x", 2.5), ("x", 5)]))
        self.edit("reset", "a", "Ship.x")
        self.assertEqual(self.values(), [("x", 5)])

    def test_migrate_converts_only_without_loss(self):
        cases = [
            ("int", 5, "float", 5), ("float", 2.0, "int", 2), ("float", 2.5, "int", None), ("int", 300, "uint8", None),
            ("int", 16777217, "float", None), ("double", 0.1, "float", 0.1), ("double", 0.123456789012, "float", None),
            ("int", 5, "string", "5"), ("string", "7", "int", 7), ("string", "many", "int", None), ("bool", True, "int", 1),
            ("int", 2, "bool", None), ("int", 4, "Team", "Blue"), ("array<string>", ["Blue"], "array<Team>", ["Blue"]),
            ("int", 5, "array<float>", [5]), ("array<int>", [5], "int", 5), ("array<int>", [5, 6], "int", None),
            ("vec2", [1, 2], "vec3", [1, 2, 0]), ("vec3", [1, 2, 3], "vec2", None), ("float", 1.5, "fixed", 1.5),
        ]
        script = lambda column: "enum Team { Red, Blue = 4 }" + shower("".join(f"[Serialize] {case[column]} f{i};" for i, case in enumerate(cases)), 1)
        self.saved_game(script(0), entity("a", behaviour("Ship", **{f"f{i}": case[1] for i, case in enumerate(cases)})))
        self.rewrite(script(2))
        self.edit("migrate")
        self.assertEqual([value for _, value in self.values()], [case[1] if case[3] is None else case[3] for case in cases])
        orphans = re.findall(r"field f(\d+)", self.refused("check", "."))
        self.assertEqual(list(map(int, orphans)), [i for i, case in enumerate(cases) if case[3] is None])

    def test_migrate_covers_a_project_and_has_a_dry_run(self):
        others = "scenes/deep/b.json", "templates/c.json"
        self.saved_game(shower("[Serialize] int old;", "old"), entity("a", behaviour("Ship", old=5)))
        self.project({name: self.file.read_bytes() for name in others})
        self.rewrite(shower("[Serialize] float fresh;", "fresh", "class Boat"))
        before = user_files(self.folder)
        self.assertIn("would have migrated 3 orphans in 3 scenes", self.tool("scene", "migrate", ".", "Ship", "Boat", "--dry-run").stderr)
        self.assertEqual(user_files(self.folder), before)
        self.tool("scene", "migrate", ".", "Ship", "Boat")
        self.assertIn("no saved field 'z'", self.refused("scene", "migrate", ".", "Boat.old", "z"))
        self.tool("scene", "migrate", ".", "Boat.old", "Boat.fresh")
        self.tool("check", ".")
        self.assertEqual(self.played(), ["5"])

    def test_migrate_adopts_changed_ids(self):
        script = lambda n: shower(f'[Serialize] [Id("f{n}")] int x;', "x", f'[Id("c{n}")] class Ship')
        self.saved_game(script(1), entity("a", behaviour("Ship", x=5)))
        self.rewrite(script(2))
        self.assertIn('no class has the Id "c1"', self.refused("check", "."))
        self.edit("migrate")
        self.assertEqual(self.played(), ["5"])

    def test_discard_keeps_the_members_that_a_nested_object_still_has(self):
        script = lambda members: f"class Part {{ {members} }}" + shower("[Serialize] Part part;", "part.a")
        self.saved_game(script("int a; int b;"), entity("a", behaviour("Ship", part={"a": 1, "b": 2})))
        self.rewrite(script("int a;"))
        self.edit("discard")
        self.assertEqual(self.values(), [("part", {"a": 1})])

    def test_a_behaviour_that_is_unavailable_is_kept_whole(self):
        foreign = {"name": "Ship", "provider": "cobol", "fields": [{"name": "x", "value": 12}, "odd"], "more": 1}
        newer = {"name": "Ship", "provider": "angelscript", "providerVersion": 9, "fields": []}
        self.start({"scripts/bad.as": "class Bad : Behaviour { [Serialize] int n; }", "scripts/child.as": "class Child : Bad {}"})
        self.saved_game(shower("[Serialize] int x;", "x"), entity("a", behaviour("Bad", n=1), foreign, newer, "Child"), entity("b"))
        kept = self.entities()[0]
        self.assertEqual(kept["behaviours"][1:3], [foreign, newer])
        self.assertRegex(self.refused("check", "."), 'provider "cobol" is not available.*\n.*version 9')
        self.project({"scripts/bad.as": "class Bad : Behaviour { syntax error"})
        self.assertRegex(self.edit("attach", "b", "Ship"), r"(?s)scripts/bad.as:\d+:\d+: warning: .*no class named 'Bad'")
        self.edit("set", "b", "Ship.x", "3")
        self.assertEqual(self.entities()[0], kept)
        self.assertIn("until the project compiles", self.refused("scene", "discard", "."))
        self.assertIn("no class named 'Bad'", self.refused("scene", "set", "scenes/main.json", "a", "Bad.n", "2"))
