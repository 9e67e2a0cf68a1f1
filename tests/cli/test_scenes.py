"""Scenes are checked before anything runs, and what --dump writes loads again."""

import json

from harness import CherubTest, user_files
from scenes import behaviour, entity, game, scene

SCRIPT = """
    enum Team { Red, Blue = 5 }
    funcdef void Action();
    class Stats { int armour = 1; string title; Stats@ next; private int secret = 3; }
    class Boosted : Stats { float boost; }
    abstract class Vague : Behaviour {}
    interface Marked {}
    class Thing : Behaviour, Marked {
        [Serialize] Marked@ marked;
        [Serialize] Transform@ place;
        [Serialize] bool flag;
        [Serialize] uint8 small;
        [Serialize] int64 large;
        [Serialize] float speed = 1.6f;
        [Serialize] double exact;
        [Serialize] [FormerName("caption")] string label;
        [Serialize] Team team;
        [Serialize] vec3 aim;
        [Serialize] Entity target;
        [Serialize] Thing@ friend;
        [Serialize] array<array<int>> grid;
        [Serialize] array<Entity> others;
        [Serialize] dictionary bag;
        [Serialize] Stats stats;
        [Serialize] array<Stats@> shared;
        [ShowInInspector] int shown;
        int plain;
        Thing() { println("created"); }
    }
"""

BIG_ID = 18446744073709551615
VALUES = {
    "marked": str(BIG_ID),
    "place": "9007199254740993",
    "flag": True,
    "small": 255,
    "large": -(2**63),
    "speed": 0.1,
    "exact": 0.30000000000000004,
    "label": 'café "/" \n',
    "team": "Blue",
    "aim": [1.5, -2.0, 1e-7],
    "target": "9007199254740993",
    "friend": str(BIG_ID),
    "grid": [[1, 2], []],
    "others": [None, str(BIG_ID)],
    "bag": {"n": 1, "x": 2.0, "s": "t", "b": False, "d": {"z": None}, "v": {"$type": "vec3", "value": [1.0, 2.0, 3.0]}},
    "stats": {"armour": 4, "title": "", "next": None},
    "shared": [{"$class": "Boosted", "armour": 1, "title": "", "next": {"$ref": 2}, "boost": 2.0, "$id": 2}, {"$ref": 2}, None],
}


def thing(**fields):
    return scene(entity("Raider", behaviour("Thing", **fields), id=2), entity("Rock", id=3))


def fields_of(dumped):
    return {field["name"]: field["value"] for field in dumped["behaviours"][0]["fields"]}


RAIDER = 'entity "Raider" (id 2), behaviour Thing, field '
REFUSALS = [
    ([], "a scene must be an object, not a list"),
    ({"version": 3}, '"version" must be 1 or 2, not 3'),
    ({"entities": {}}, '"entities" must be a list, not an object'),
    ({"entities": [7]}, "entity number 1: an entity must be an object, not a number"),
    ({"entities": [{"id": 1}]}, 'entity number 1: an entity needs a "name"'),
    (scene(entity("a", id=-1)), f'entity "a", field id: expected a whole number from 0 to {BIG_ID}, not -1'),
    (scene(entity("a", id=1), entity("b", id="1")), 'entity "b" (id 1): duplicate id: entity "a" (id 1) has it too'),
    (scene(entity("a", parent=9)), 'entity "a", field parent: no entity has the id 9'),
    (
        scene(entity("a", parent=2), entity("b", id=2, parent=3), entity("c", id=3, parent=2)),
        'entity "b" (id 2), field parent: a cycle: the entity is its own ancestor, through entity "c" (id 3)',
    ),
    (scene(entity("a", position=[1, 2])), 'entity "a", field position: expected a list of 3 numbers, not of 2'),
    (scene(entity("a", active="yes")), 'entity "a", field active: expected true or false, not "yes"'),
    (scene(entity("a", "Ghost")), "entity \"a\", behaviour Ghost: there is no class named 'Ghost'"),
    (scene(entity("a", "Vague")), "entity \"a\", behaviour Vague: the class 'Vague' is abstract"),
    (scene(entity("a", "Stats")), "entity \"a\", behaviour Stats: the class 'Stats' does not extend Behaviour"),
    (thing(sped=1), RAIDER + "sped: Thing has no field 'sped'"),
    (thing(plain=1), RAIDER + "plain: the field is not saved: mark it Serialize or EditAnywhere"),
    (thing(shown=1), RAIDER + "shown: the field is not saved: mark it Serialize or EditAnywhere"),
    (thing(label="a", caption="b"), RAIDER + "caption: the field is given twice"),
    (thing(speed="fast"), RAIDER + 'speed: expected a number, not "fast"'),
    (thing(speed=None), RAIDER + "speed: expected a number, not null"),
    (thing(small=256), RAIDER + "small: expected a whole number from 0 to 255, not 256"),
    (thing(label=1), RAIDER + "label: expected a string, not 1"),
    (thing(team="Green"), RAIDER + 'team: expected a name of Team ("Red", "Blue"), not "Green"'),
    (thing(target=77), RAIDER + "target: no entity has the id 77"),
    (thing(target="Rock"), RAIDER + 'target: expected the id of an entity, or null, not "Rock"'),
    (thing(friend=3), RAIDER + "friend: entity 3 has no behaviour of class Thing"),
    (thing(grid=[[1], [2, True]]), RAIDER + "grid[1][1]: expected a whole number from -2147483648 to 2147483647, not true"),
    (thing(stats=None), RAIDER + "stats: expected an object, not null"),
    (thing(stats={"secret": 1}), RAIDER + "stats: the field 'secret' of Stats is not saved: mark it Serialize"),
    (thing(shared=[{"$ref": 1}]), RAIDER + 'shared[0]: no earlier object has the "$id" 1'),
    (thing(shared=[{"$class": "Thing"}]), RAIDER + "shared[0]: Thing does not extend Stats"),
]


class Scenes(CherubTest):
    def test_each_bad_scene_is_refused_with_its_place_and_nothing_runs(self):
        project = self.project({"scripts/game.as": SCRIPT})
        for document, message in REFUSALS:
            with self.subTest(message):
                self.project({"scenes/main.json": document})
                before = user_files(project)
                result = self.cherub("run", ".", "--frames", 1, "--dump", "out.json", cwd=project, status=2)
                self.assertEqual((result.stdout, result.stderr), ("", f"scenes/main.json: error: {message}\n"))
                self.assertEqual(user_files(project), before)

    def test_check_reports_every_scene_and_runs_nothing(self):
        files = {"scripts/game.as": SCRIPT, "scenes/main.json": thing()}
        self.assertEqual(self.in_both_modes("check", self.project(files)).stdout, "")
        project = self.project({"scenes/a.json": '{\n  "entities": [,]}', "scenes/deep/b.json": thing(x=1, y=2)})
        errors = self.cherub("check", ".", cwd=project, status=2).stderr.splitlines()
        places = [line.split(" ")[0] for line in errors]
        self.assertEqual(places, ["scenes/a.json:2:16:", "scenes/deep/b.json:", "scenes/deep/b.json:"])

    def test_a_misspelt_key_is_pointed_out(self):
        project = self.project(game("", {"name": "a", "behaviors": []}))
        self.assertIn('warning: entity "a": the key "behaviors"', self.cherub("check", project).stderr)

    def test_every_kind_of_value_survives_a_dump(self):
        child = entity("b", id=9007199254740993, parent=BIG_ID, active=False, scale=[2, 2, 2])
        project = self.project(game(SCRIPT, entity("a", behaviour("Thing", **VALUES), id=BIG_ID), child))
        self.cherub("run", ".", "--frames", 1, "--dump", "first.json", cwd=project)
        self.cherub("run", ".", "--mode=native", "--frames=1", "--scene=first.json", "--dump=again.json", cwd=project)
        text = (project / "first.json").read_text(encoding="utf-8")
        self.assertEqual(text, (project / "again.json").read_text(encoding="utf-8"))
        dumped = json.loads(text)
        first, second = dumped["entities"]
        self.assertEqual((dumped["version"], first["id"], first["behaviours"][0]["provider"]), (2, str(BIG_ID), "angelscript"))
        self.assertEqual(fields_of(first), VALUES)
        self.assertEqual((second["parent"], second["active"], second["scale"]), (str(BIG_ID), False, [2, 2, 2]))

    def test_a_dump_holds_what_scripts_made_and_warns_of_what_it_cannot(self):
        script = """
            enum Flags { One = 1 }
            funcdef void Action();
            class Maker : Behaviour {
                [Serialize] Entity made;
                [Serialize] Entity gone;
                [Serialize] Flags flags = Flags(6);
                [Serialize] Action@ action;
                [Serialize] dictionary loop;
                void Start() {
                    gone = Scene::CreateEntity("gone");
                    made = Scene::CreateEntity("made");
                    gone.Destroy();
                    @action = Action(this.Start);
                    loop.set("self", @loop);
                }
            }"""
        project = self.project(game(script, entity("a", "Maker", id=1)))
        result = self.cherub("run", ".", "--frames", 0, "--dump", "out.json", cwd=project)
        self.assertRegex(result.stderr, r"warning: .*field action: .*left out\n.*warning: .*field loop.*100 deep")
        maker, made = json.loads((project / "out.json").read_text())["entities"]
        self.assertEqual((made["name"], made["id"]), ("made", "3"))
        self.assertEqual(fields_of(maker), {"made": "3", "gone": None, "flags": "Flags(6)"})
        self.cherub("run", ".", "--frames", 0, "--scene", "out.json", cwd=project)

    def test_ids_outlast_a_rename(self):
        script = """[Id("c-1")] class After : Behaviour {
            [Serialize] [Id("f-1")] int renamed;
            void Start() { println("" + renamed); } }"""
        saved = {"name": "Before", "id": "c-1", "fields": [{"name": "old", "id": "f-1", "value": 4}]}
        project = self.project(game(script, entity("a", saved)))
        self.assertEqual(self.in_both_modes("run", project, "--frames", 0).stdout, "4\n")
