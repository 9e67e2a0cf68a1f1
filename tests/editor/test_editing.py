"""The hierarchy, the Inspector, the project panel and the viewport."""

import json
import random

from client import MAIN, EditorTest, entity, part, scene, wait_for
from harness import user_files

ENEMY = """
    enum Team { Red, Blue }
    class Stats { int armour = 3; float speed = 1.5f; array<int> levels; }
    class Elite : Stats { bool shines = true; }
    class Enemy : Behaviour {
        [EditAnywhere] [Range(0, 20)] [Group("Motion")] [Header("Walking")] [Tooltip("Units a second")] float speed = 10;
        [EditAnywhere] int64 score;
        [EditAnywhere] uint8 level = 1;
        [EditAnywhere] Team team = Blue;
        [EditAnywhere] string title = "grunt";
        [EditAnywhere] Color tint;
        [EditAnywhere] Entity target;
        [EditAnywhere] Enemy@ leader;
        [EditAnywhere] array<vec2> path;
        [EditAnywhere] dictionary loot;
        [EditAnywhere] Stats stats;
        [EditAnywhere] Stats@ bonus;
        [ShowInInspector] int hits;
        [Serialize] int hidden;
        void Start() { level = 50; }
        [Button("Level up")] void Promote() { level++; transform.position.x += 2; }
        [Button] void Fail() { throw("no luck"); }
        [Button] void Breed() { Scene::CreateEntity("Child"); }
    }
"""
VIEW = {"x": 0, "y": 0, "units": 20, "width": 400, "height": 200}


class Hierarchy(EditorTest):
    def setUp(self):
        super().setUp()
        self.folder = self.project({MAIN: scene(entity(1, "A"), entity(2, "B"), entity(3, "Kid", parent=1))})
        self.tab = self.serve(self.folder)

    def test_every_edit_is_one_step_that_can_be_undone_and_redone(self):
        tab, before = self.tab, user_files(self.folder)
        edits = [
            lambda: tab.create("New", "2"),
            lambda: tab.set("1", None, "name", "<b>Ä</b>"),
            lambda: tab.edit("entity.duplicate", entities=["1", "3", "2"]),
            lambda: tab.edit("entity.move", entities=["2"], parent="1", before="3"),
            lambda: tab.edit("entity.delete", entities=["3", "2"]),
        ]
        states = [tab.names(expanded=["1", "2"])]
        for edit in edits:
            edit()
            states.append(tab.names(expanded=["1", "2"]))
        self.assertEqual(states[4], ["<b>Ä</b>", " B", "  New", " Kid", "<b>Ä</b>", "B"])
        for expected in states[-2::-1]:
            state = tab.edit("scene.undo")["state"]
            self.assertEqual(tab.names(expanded=["1", "2"]), expected)
        self.assertEqual((state["isDirty"], state["undo"], state["redo"]), (False, None, "Create"))
        self.assertEqual(user_files(self.folder)[MAIN], before[MAIN])
        for expected in states[1:]:
            self.assertTrue(tab.edit("scene.redo")["state"]["isDirty"])
            self.assertEqual(tab.names(expanded=["1", "2"]), expected)

        self.refused("cycle", tab.edit, "entity.move", entities=[tab.create("C"), "1"], parent="1")
        self.assertEqual(tab.names(expanded=["1"])[-1], "C")
        self.assertFalse(tab.edit("scene.save")["state"]["isDirty"])
        self.cherub("check", self.folder)

    def test_rows_are_paged_searched_and_revealed_and_their_order_is_saved(self):
        tab, chance = self.tab, random.Random(1)
        ids = {"A": "1", "B": "2", **{f"N{i}": tab.create(f"N{i}") for i in range(6)}}
        order = list(ids)
        for turn in range(70):  # most go into one gap, until there is none left
            name = order.pop(chance.randrange(8) if turn % 10 == 0 else 7)
            tab.edit("entity.move", entities=[ids[name]], parent=None, before=ids[order[1]])
            order.insert(1, name)
            self.assertEqual(tab.names(), order)
        tab.edit("scene.save")
        self.assertEqual(
            [
                each["name"]
                for each in json.loads((self.folder / MAIN).read_text())["entities"]
                if each["name"] != "Kid"
            ],
            order,
        )

        whole = tab.names(expanded=["1"])
        self.assertEqual(
            [name for offset in range(0, 9, 2) for name in tab.names(expanded=["1"], offset=offset, count=2)], whole
        )
        self.assertEqual(tab.rows(reveal="3")["revealed"], {"index": whole.index(" Kid"), "ancestors": ["1"]})
        self.assertEqual(tab.names(search="kI"), ["Kid"])

    def test_scenes_are_created_and_edited_apart(self):
        tab = self.tab
        other = tab.call("scene.create", name="caves/deep")["scene"]
        tab.edit("entity.create", other, name="Bat", parent=None)
        self.refused("exists", tab.call, "scene.create", name="main")
        session = tab.call("session.get")
        self.assertEqual((session["scenes"], session["dirtyScenes"]), ([MAIN, other], [other]))
        self.assertEqual((tab.names(other), tab.names()), (["Bat"], ["A", "B"]))


class Inspector(EditorTest):
    def serve_enemy(self, *entities):
        self.folder = self.project(
            {"scripts/enemy.as": ENEMY, MAIN: scene(entity(1, "Raider", "Enemy"), entity(2, "Rock"), *entities)}
        )
        return self.serve(self.folder)

    def saved(self, tab):
        tab.edit("scene.save")
        fields = json.loads((self.folder / MAIN).read_text())["entities"][0]["behaviours"][0]["fields"]
        return {field["name"]: field["value"] for field in fields}

    def test_the_registry_gives_each_field_its_control_and_each_value_is_saved(self):
        tab = self.serve_enemy()
        types, fields = tab.inspect("1")["types"], tab.fields("1")
        self.assertEqual(
            [types[field["type"]]["kind"] for field in fields.values()],
            "real integer integer enum string color entity entity array dictionary object object integer".split(),
        )
        speed = fields["speed"]
        self.assertEqual(
            [speed[key] for key in ("range", "group", "header", "tooltip")],
            [[0, 20], "Motion", "Walking", "Units a second"],
        )
        self.assertTrue(fields["hits"]["isReadOnly"])
        self.assertEqual(fields["stats"]["value"], {"armour": 3, "speed": 1.5, "levels": []})
        self.assertEqual(sorted(types["Stats@"]["classes"]), ["Elite", "Stats"])
        self.assertEqual(tab.names(accepts="Enemy@"), ["Raider"])

        values = {
            "score": "-9007199254740993",
            "team": "Red",
            "title": "é\n",
            "tint": "#102030",
            "target": "2",
            "leader": "1",
            "path": [[1, 2]],
            "loot": {"gold": 1, "weight": {"$type": "double", "value": 2}},
            "speed": 10,
        }
        for name, value in values.items():
            tab.set("1", "Enemy#1", name, value)
        self.assertEqual(
            {name: field["value"] for name, field in tab.fields("1").items() if field["isOverridden"]}, values
        )
        self.assertEqual(tab.inspect("1")["names"], {"1": "Raider", "2": "Rock"})
        self.refused("0 to 255", tab.set, "1", "Enemy#1", "level", 300)
        self.refused("has no behaviour of class Enemy", tab.set, "1", "Enemy#1", "leader", "2")

        tab.edit("field.reset", entity="1", part="Enemy#1", field="speed")
        tab.set("1", "Enemy#1", "stats", 9, path=["armour"])
        tab.set("1", "Enemy#1", "path", 5, path=[0, 1])
        tab.set("1", "Enemy#1", "bonus", {"$class": "Elite"})
        self.assertTrue(tab.value("1", "bonus")["shines"])
        self.refused("no such part", tab.set, "1", "Enemy#1", "path", 5, path=[7, 1])
        saved = self.saved(tab)
        self.assertEqual((saved["stats"], saved["path"], "speed" in saved), ({"armour": 9}, [[1, 5]], False))
        self.cherub("check", self.folder)

    def test_a_gesture_is_one_step_and_a_button_is_an_edit_that_starts_nothing(self):
        tab = self.serve_enemy()
        for gesture, value in ("a", 1), ("b", 2), ("b", 3), ("b", 4):
            tab.set("1", "Enemy#1", "speed", value, gesture=gesture)
        tab.edit("scene.undo")
        self.assertEqual(tab.value("1", "speed"), 1)

        self.assertEqual(tab.inspect("1")["parts"][0]["buttons"][0], {"name": "Promote", "label": "Level up"})
        press = lambda name: tab.edit("part.call", entity="1", part="Enemy#1", function=name)
        press("Promote")
        self.assertEqual((tab.value("1", "level"), tab.value("1", "position", part=None)), (2, [2, 0, 0]))
        self.refused("no luck", press, "Fail")
        self.refused("not add or remove", press, "Breed")
        self.refused("no button", press, "Start")
        tab.edit("scene.undo")
        self.assertEqual(self.saved(tab), {"speed": 1})

    def test_a_class_in_c_gets_the_same_inspector(self):
        header = """
            #include <cherub/cherub.h>
            typedef struct CHB_STRUCT() Cost { CHB_PROPERTY() int gold; CHB_PROPERTY() float time; } Cost;
            typedef struct CHB_CLASS() Tower {
                chb_behaviour base;
                CHB_PROPERTY(EditAnywhere, Range(1, 9), Default = 2) int floors;
                CHB_PROPERTY(EditAnywhere) Cost cost;
            } Tower;
            CHB_FUNCTION(Button) static inline void Tower_Raise(Tower *self) { self->floors += self->cost.gold; }
        """
        tab = self.serve(self.project({"scripts/tower.h": header, MAIN: scene(entity(1, "Keep", "Tower"))}))
        self.assertEqual(tab.fields("1")["floors"]["range"], [1, 9])
        tab.set("1", "Tower#1", "cost", 3, path=["gold"])
        tab.edit("part.call", entity="1", part="Tower#1", function="Raise")
        self.assertEqual((tab.value("1", "floors"), tab.value("1", "cost")), (5, {"gold": 3, "time": 0}))

    def test_orphans_and_behaviours_without_a_provider_are_shown_and_kept(self):
        foreign = {"name": "Brain", "provider": "cobol", "fields": [{"name": "iq", "value": 7}]}
        tab = self.serve_enemy(
            entity(3, "Old", ("Enemy", {"pace": 4, "mood": "sad"})), {"id": 4, "name": "Odd", "behaviours": [foreign]}
        )
        self.assertEqual([row["hasProblem"] for row in tab.rows()["rows"]], [False, False, True, True])
        self.assertEqual([each["name"] for each in tab.inspect("3")["parts"][0]["orphans"]], ["pace", "mood"])
        self.assertEqual(len(tab.call("project.problems")["problems"]), 3)
        self.refused("without loss", tab.edit, "orphan.migrate", entity="3", part="Enemy#1", field="mood", heir="speed")
        tab.edit("orphan.migrate", entity="3", part="Enemy#1", field="pace", heir="speed")
        tab.edit("orphan.discard", entity="3", part="Enemy#1", field="mood")
        self.assertEqual((tab.value("3", "speed"), len(tab.call("project.problems")["problems"])), (4, 1))
        brain = tab.inspect("4")["parts"][0]
        self.assertEqual(
            (brain["provider"], brain["orphans"][0]["value"], "cobol" in brain["problem"]), ("cobol", 7, True)
        )
        tab.edit("scene.save")
        self.assertEqual(json.loads((self.folder / MAIN).read_text())["entities"][3]["behaviours"], [foreign])

    def test_an_instance_inherits_from_its_template(self):
        self.project(
            {
                "templates/pack.json": scene(
                    entity(7, "Pack", ("Enemy", {"speed": 3, "target": 8})), entity(8, "Cub", parent=7)
                )
            }
        )
        tab = self.serve_enemy({"id": 5, "name": "Wolves", "template": "pack"})
        speed, cub = tab.fields("5")["speed"], tab.rows(search="Cub")["rows"][0]["id"]
        self.assertEqual(
            (speed["value"], speed["inherited"], speed["isOverridden"], tab.value("5", "target")), (3, 3, False, cub)
        )
        tab.edit("field.set", "templates/pack.json", entity="7", part="Enemy#1", field="speed", value=6)
        tab.edit("scene.save", "templates/pack.json")
        self.assertEqual(tab.value("5", "speed"), 6)
        self.project({"templates/pack.json": scene(entity(7, "Pack", ("Enemy", {"speed": 8})))})
        wait_for(lambda: tab.value("5", "speed") == 8)

    def test_a_class_is_created_and_attached_in_each_language(self):
        tab = self.serve_enemy()
        classes = {each["name"]: each for each in tab.call("project.classes")["classes"]}
        self.assertEqual(
            (classes["Enemy"]["obstacles"]["as"], classes["Enemy"]["source"]["file"]), (None, "scripts/enemy.as")
        )
        self.assertTrue(classes["Enemy"]["obstacles"]["c"])
        self.assertIn("speed", [field["name"] for field in classes["Enemy"]["fields"]])
        self.assertIn("void Update(float dt)", [event["declaration"] for event in classes["Enemy"]["events"]])
        languages = tab.call("session.get")["languages"]
        for language in languages:
            attach = {"scene": MAIN, "revision": tab.open()["revision"], "entity": "2"}
            files = tab.call(
                "class.create",
                name=f"New_{language}",
                language=language,
                parent="Behaviour",
                folder="ai",
                attach=attach,
            )["files"]
            self.assertLessEqual(set(files), set(tab.call("project.files")["files"]))
        self.assertEqual(tab.rows()["rows"][1]["parts"], [f"New_{language}" for language in languages])
        self.refused(
            "already exists", tab.call, "class.create", name="Enemy", language="as", parent="Behaviour", folder=""
        )
        tab.edit("scene.save")
        self.cherub("check", self.folder)

    def test_broken_scripts_are_problems_and_cost_no_value(self):
        folder = self.project(
            {
                "scripts/a.as": "class A : Behaviour {\n [EditAnywhere] int n = ; }",
                MAIN: scene(entity(1, "E", ("A", {"n": 4}))),
            }
        )
        tab = self.serve(folder)
        problem = tab.call("project.problems")["problems"][0]
        self.assertEqual((problem["severity"], problem["file"], problem["line"]), ("error", "scripts/a.as", 2))
        self.assertIn("int n = ;", tab.call("file.read", file=problem["file"])["text"])
        tab.create("Other")
        tab.edit("scene.save")
        self.project({"scripts/a.as": "class A : Behaviour { [EditAnywhere] int n; }"})
        wait_for(lambda: not tab.call("project.problems")["problems"])
        self.assertEqual(tab.value("1", "n"), 4)

    def test_a_scene_can_be_edited_while_the_configuration_is_broken(self):
        tab = self.serve(self.project({"cherub.json": "{", MAIN: scene(entity(1, "E", ("A", {"n": 4})))}))
        self.assertEqual(tab.call("project.problems")["problems"][0]["file"], "cherub.json")
        tab.set("1", None, "position", 3, path=[0])
        self.assertEqual(tab.inspect("1")["parts"][0]["orphans"][0]["value"], 4)
        self.assertEqual(tab.call("view.paint", scene=MAIN, view=VIEW)["entities"], [["1", "E", 230, 100]])

    def test_export_tells_its_progress_and_its_failure(self):
        tab = self.serve_enemy()
        tab.call("export.start", target="host")
        tab.event("export", lambda event: 0 < event["done"] < event["total"])
        done = tab.event("export", lambda event: event["status"] != "running")
        self.assertTrue((self.folder / done["folder"] / "Makefile").is_file())
        tab.call("export.start", target="psx")
        self.assertEqual(tab.event("export", lambda event: event["status"] != "running")["status"], "failed")
        self.refused("no target", tab.call, "export.start", target="--out=x")


class Viewport(EditorTest):
    BOX = {"components": [part(("Shape", {"color": "#ff0000", "width": 2}))]}

    def test_shapes_are_drawn_and_dragged_with_either_kind_of_numbers(self):
        for numbers in "float", "fixed":
            entities = scene(
                entity(1, "Arm", position=[1, 0, 0], scale=[2, 2, 2]),
                entity(2, "Box", parent=1, position=[1, 1, 0.25], **self.BOX),
            )
            tab = self.serve(self.project({"cherub.json": {"numbers": numbers}, MAIN: entities}, numbers))
            frame = tab.call("view.paint", scene=MAIN, view=VIEW)
            self.assertEqual(frame["entities"], [["1", "Arm", 210, 100], ["2", "Box", 230, 80]])
            owner, color, points = frame["primitives"][1]
            self.assertEqual((owner, color, {x / 16 for x in points[::2]}), (1, 0xFF0000FF, {210, 250}))
            tab.edit("view.place", view=VIEW, entity="2", entities=["2"], x=250, y=80)
            self.assertEqual(tab.value("2", "position", part=None), [2, 1, 0.25])

    def test_it_looks_the_way_that_the_camera_does(self):
        camera = entity(1, "Eye", rotation=[90, 0, 0], position=[3, 9, 0], components=[part(("Camera", {"height": 8}))])
        tab = self.serve(self.project({MAIN: scene(camera, entity(2, "Box", **self.BOX))}))
        self.assertEqual([round(number, 3) for number in tab.call("view.focus", scene=MAIN).values()], [3, 0, 8])
        tab.edit("view.place", view=VIEW, entity="2", entities=["2"], x=200, y=50)
        self.assertEqual([abs(number) for number in tab.value("2", "position", part=None)], [0, 0, 5])

    def test_a_selection_moves_together_and_handles_follow_the_view(self):
        camera = entity(1, "Camera", rotation=[90, 0, 0], components=[part("Camera")])
        sign = entity(5, "Sign", rotation=[0, 0, 10], components=[part(("Shape", {"hud": True}))])
        tab = self.serve(self.project({MAIN: scene(camera, entity(2, "A", scale=[1, 2, 3]), entity(3, "Kid", parent=2), entity(4, "B"), sign)}))
        tab.edit("view.place", view=VIEW, entity="3", entities=["2", "3", "4"], x=220, y=100)
        self.assertEqual([tab.value(id, "position", part=None) for id in "234"], [[2, 0, 0], [0, 0, 0], [2, 0, 0]])
        self.assertFalse(tab.edit("scene.undo")["state"]["isDirty"])
        handles = tab.call("view.handles", scene=MAIN, entity="2")
        self.assertEqual((handles["turn"]["axis"], [(round(abs(axis["x"])), round(abs(axis["y"])), axis["scale"]) for axis in handles["axes"]]),
                         (1, [(1, 0, 1), (0, 0, 2), (0, 1, 3)]))
        self.assertEqual(tab.call("view.handles", scene=MAIN, entity="5")["turn"], {"axis": 2, "degrees": 10, "isClockwise": True})

    def test_an_edit_of_a_large_scene_repaints_only_what_it_touched(self):
        crowd = [entity(i, "Dot", **self.BOX) for i in range(1, 5001)]
        tab = self.serve(self.project({MAIN: scene(*crowd, entity(9000, "Kid", parent=7))}))
        whole = tab.call("view.paint", scene=MAIN, view=VIEW)
        self.assertEqual(len(whole["entities"]) + whole["omitted"], 5001)
        tab.set("7", None, "position", [1, 0, 0])
        tab.edit("entity.delete", entities=["8"])
        change = tab.call("view.paint", scene=MAIN, view=VIEW, since=whole["revision"])
        self.assertEqual((sorted(change["replaces"]), len(change["primitives"])), (["7", "8", "9000"], 1))
        self.assertEqual(change["entities"], [["7", "Dot", 210, 100], ["9000", "Kid", 210, 100]])
