"""Templates that classes carry and scenes place, and references that say what they may refer to."""

import copy
import json

from harness import CherubTest, user_files
from scenes import behaviour as part
from watching import WatchTest

SCRIPT = """
class Lamp : Component { [EditAnywhere] int watts = 1; [EditAnywhere] string tint = "white"; }
class Hinge : Behaviour { [EditAnywhere] int limit = 90; [EditAnywhere] Door@ door; }
[Template("door")]
class Door : Behaviour {
    [EditAnywhere] int speed = 1;
    [EditAnywhere] Hinge@ hinge;
    [EditAnywhere] Entity light;
    void Start() {
        Lamp@ lamp = light.Get<Lamp>();
        println(entity.name + " " + speed + " " + hinge.limit + " " + lamp.watts + " " + lamp.tint + " " +
                light.transform.worldPosition.y + " " + (hinge.door is this) + " " + light.parent.name);
    }
}
class Hatch : Door {}
"""


def scene(*entities):
    return {"entities": list(entities)}


DOOR = scene(
    {"id": 1, "name": "Door", "behaviours": [part("Door", speed=2, hinge=2, light=3)]},
    {"id": 2, "name": "Panel", "parent": 1, "position": [0, 1, 0], "behaviours": [part("Hinge", limit=80, door=1)]},
    {"id": 3, "name": "Light", "parent": 2, "position": [0, 2, 0], "components": [part("Lamp", watts=40)]},
)
PLACED = scene(
    {"name": "Front", "behaviours": [part("Door")]},
    {"id": 5, "name": "Back", "position": [0, 10, 0], "behaviours": [part("Hatch", speed=7)]},
    {"instance": 5, "name": "Light", "position": [0, 4, 0], "components": [part("Lamp", tint="red")]},
)
PLAYED = "Front 2 80 40 white 3 true Panel\nBack 7 80 40 red 15 true Panel\n"


def door(change):
    template = copy.deepcopy(DOOR)
    change(template["entities"])
    return {"templates/door.json": template}


class TemplateTest(CherubTest):
    def game(self, files=None):
        standard = {"scripts/door.as": SCRIPT, "templates/door.json": DOOR, "scenes/main.json": PLACED}
        self.folder = self.project(standard | (files or {}))

    def tool(self, *arguments, **options):
        return self.cherub(*arguments, cwd=self.folder, **options)

    def edit(self, command, *arguments, **options):
        return self.tool("scene", command, "scenes/main.json", *arguments, **options)

    def play(self, *arguments, **options):
        return self.tool("run", ".", "--frames", 1, *arguments, **options)

    def both(self, **options):
        return self.in_both_modes("run", ".", "--frames", 1, cwd=self.folder, **options).stdout

    def saved(self):
        return json.loads((self.folder / "scenes/main.json").read_text())["entities"]

    def refusal(self):
        return self.tool("check", ".", status=2).stderr


class Placing(TemplateTest):
    def test_each_instance_gets_the_parts_with_its_own_overrides_and_references(self):
        self.game()
        self.assertEqual(self.both(), PLAYED)
        self.tool("check", ".")

    def test_an_edit_of_the_template_shows_wherever_it_is_not_overridden(self):
        self.game()
        self.edit("save")
        for arguments in ("Door", "Door.speed", 3), ("Light", "Lamp.tint", "blue"), ("Panel", "name", "Leaf"):
            self.tool("scene", "set", "templates/door.json", *arguments)
        self.tool("scene", "set", "templates/door.json", "Light", "position", "0,5,0")
        self.assertEqual(self.play().stdout, "Front 3 80 40 blue 6 true Leaf\nBack 7 80 40 red 15 true Leaf\n")

    def test_a_child_class_overrides_and_adds_to_its_parents_template(self):
        vault = scene(
            {"id": 1, "name": "Vault", "behaviours": [part("Vault", speed=9, dial=2)]},
            {"id": 2, "name": "Dial", "parent": 7},
            {"id": 7, "instance": 1, "name": "Panel", "behaviours": [part("Hinge", limit=30)]},
        )
        source = """[Template("vault")] class Vault : Door {
            [Serialize] Entity dial;
            void Start() { Door::Start(); println(dial.parent.name + " " + dial.root.name); }
        }"""
        main = scene(
            {"id": 1, "name": "Bank", "behaviours": [part("Vault")]},
            {"instance": 1, "name": "Light", "components": [part("Lamp", tint="gold")]},
        )
        self.game({"scripts/vault.as": source, "templates/vault.json": vault, "scenes/main.json": main})
        self.assertEqual(self.both(), "Bank 9 30 40 gold 3 true Panel\nPanel Bank\n")
        self.edit("save")
        self.tool("scene", "save", "templates/vault.json")
        self.tool("scene", "set", "templates/door.json", "Light", "Lamp.watts", 60)
        self.assertEqual(self.play().stdout, "Bank 9 30 60 gold 3 true Panel\nPanel Bank\n")

    def test_any_template_can_be_placed_and_may_place_others(self):
        room = scene({"id": 1, "name": "Room"}, {"name": "Exit", "parent": 1, "behaviours": [part("Door", speed=4)]})
        self.game({"templates/house/room.json": room, "scenes/main.json": scene({"name": "Hall"})})
        self.edit("set", "Hall", "template", "house/room")
        self.edit("set", "Hall/Exit/Panel", "Hinge.limit", 10)
        self.tool("scene", "save", "templates/house/room.json")
        self.assertEqual(self.play().stdout, "Exit 4 10 40 white 3 true Panel\n")

    def test_instances_do_not_share_the_objects_that_their_template_shares(self):
        source = """class Purse { int coins; }
            [Template("pair")] class Pair : Behaviour {
                [Serialize] Purse@ left; [Serialize] Purse@ right;
                void Start() { left.coins++; println("" + right.coins); }
            }"""
        pair = scene({"name": "Pair", "behaviours": [part("Pair", left={"$id": 1, "coins": 5}, right={"$ref": 1})]})
        one = {"name": "Pair", "behaviours": [part("Pair")]}
        self.game({"scripts/pair.as": source, "templates/pair.json": pair, "scenes/main.json": scene(one, one)})
        self.assertEqual(self.play().stdout, "6\n6\n")

    def test_a_dump_loads_as_the_same_entities(self):
        self.game()
        self.play("--dump", "first.json")
        self.assertEqual(self.play("--scene", "first.json", "--dump", "second.json").stdout, PLAYED)
        first, second = (json.loads((self.folder / name).read_text()) for name in ("first.json", "second.json"))
        self.assertEqual((first, len(first["entities"])), (second, 6))

    def test_a_cycle_is_refused_by_name(self):
        loop = scene({"id": 1, "name": "Frame"}, {"name": "Inner", "parent": 1, "behaviours": [part("Hatch")]})
        cyclic = door(lambda entities: entities.append({"name": "Frame", "parent": 1, "template": "frame"}))
        self.game({"templates/frame.json": loop, **cyclic})
        self.assertIn("a cycle of templates: 'door' places 'frame' places 'door'", self.refusal())
        self.game({"templates/frame.json": loop})
        before = user_files(self.folder)
        refused = self.tool("scene", "set", "templates/door.json", "Light", "template", "frame", status=2)
        self.assertIn("'door' places 'frame' places 'door'", refused.stderr)
        self.assertEqual(user_files(self.folder), before)

    def test_templates_that_multiply_or_nest_without_end_are_refused(self):
        def level(number, width):
            children = ({"name": "Child", "parent": 1, "template": f"t{number + 1:02}"} for _ in range(width))
            return scene({"id": 1, "name": "Root"}, *children)

        for depth, width, message in (9, 10, "more than 10000 children"), (40, 1, "nest more than 32 deep"):
            self.game({f"templates/t{i:02}.json": level(i, width * (i < depth)) for i in range(depth + 1)})
            self.assertIn(message, self.refusal())

    def test_a_wrong_template_is_an_error_that_says_where(self):
        for source, message in (
            ('[Template("none")] class A : Behaviour {}', "class A: there is no template named 'none'"),
            ('[Template("../scenes/main")] class A : Behaviour {}', "there is no template named '../scenes/main'"),
            ('[Template("door")] class A : Component {}', "only a behaviour can have a Template"),
            ('[Template("bare")] class A : Door {}', "needs the behaviour A, to inherit from 'door'"),
        ):
            self.game({"scripts/a.as": source, "templates/bare.json": scene({"name": "Bare"})})
            self.assertRegex(self.refusal(), r"a\.as:1:\d+: error: .*" + message)
        two = scene({"name": "Twice", "behaviours": [part("Door"), part("Hatch")]})
        self.game({"scripts/a.as": "", "scenes/main.json": two})
        self.assertIn("has a template, and the entity already belongs to one", self.refusal())


class Editing(TemplateTest):
    def test_a_scene_holds_only_what_it_overrides(self):
        self.game({"scenes/main.json": scene({"name": "Front"})})
        self.edit("attach", "Front", "Door")
        self.assertEqual([entity["name"] for entity in self.saved()], ["Front"])
        self.edit("set", "Front/Panel", "Hinge.limit", 5)
        self.assertEqual([entity["name"] for entity in self.saved()], ["Front", "Panel"])
        self.assertEqual(self.play().stdout, "Front 2 5 40 white 3 true Panel\n")
        before = user_files(self.folder)
        self.edit("save")
        self.assertEqual(user_files(self.folder), before)
        self.edit("reset", "Panel", "Hinge.limit")
        self.edit("detach", "Front", "Door")
        self.assertEqual([(entity["name"], entity["behaviours"]) for entity in self.saved()], [("Front", [])])

    def test_two_branches_that_override_one_part_merge(self):
        self.game()
        self.edit("save")
        main, base = self.folder / "scenes/main.json", (self.folder / "scenes/main.json").read_bytes()
        self.edit("set", "Front/Panel/Light", "Lamp.watts", 7)
        self.project({"base.json": base, "theirs.json": main.read_bytes(), "scenes/main.json": base})
        self.edit("set", "Front/Panel/Light", "Lamp.tint", "green")
        self.tool("scene", "merge", "base.json", "scenes/main.json", "theirs.json")
        self.assertIn("Front 2 80 7 green", self.play().stdout)
        self.assertFalse([entity for entity in self.saved() if "parent" in entity])

    def test_what_the_template_decides_is_refused(self):
        self.game()
        for arguments in (
            ("set", "Front/Panel", "name", "Leaf"),
            ("set", "Front/Panel", "parent", "Back"),
            ("detach", "Front/Panel", "Hinge"),
        ):
            self.assertIn("edit the template", self.edit(*arguments, status=2).stderr)

    def test_the_overrides_of_a_removed_part_wait_for_migrate_or_discard(self):
        def renumber(entities):
            entities[2]["id"] = entities[0]["behaviours"][0]["fields"][2]["value"] = 30

        for command, tint, height in ("migrate", "red", 15), ("discard", "white", 13):
            self.game()
            self.edit("save")
            self.project(door(renumber))
            self.assertIn('entity "Back" (id 5), part "Light": the template has no such entity', self.refusal())
            self.edit("set", "Back", "Hatch.speed", 8)
            result = self.play()
            self.assertIn("Back 8 80 40 white 13", result.stdout)
            self.assertIn("warning", result.stderr)
            self.tool("scene", command, ".")
            self.tool("check", ".")
            self.assertIn(f"Back 8 80 40 {tint} {height}", self.play().stdout)

    def test_the_overrides_of_a_removed_component_come_back_with_it(self):
        self.game()
        self.edit("save")
        self.project(door(lambda entities: entities[2].pop("components")))
        self.assertIn("component Lamp: the template no longer has it", self.refusal())
        self.edit("set", "Back", "active", "true")
        self.project(door(lambda entities: None))
        self.assertEqual(self.play().stdout, PLAYED)
        self.project(door(lambda entities: entities[2].pop("components")))
        self.tool("scene", "discard", ".")
        self.tool("check", ".")

    def test_a_second_override_of_one_part_is_an_orphan(self):
        twice = [{"instance": 5, "part": 2, "name": "Panel", "active": active} for active in (True, False)]
        self.game({"scenes/main.json": scene(*PLACED["entities"], *twice)})
        self.assertIn("overridden twice", self.refusal())
        self.tool("scene", "discard", ".")
        self.assertEqual(self.play().stdout, PLAYED)

    def test_nothing_is_lost_while_the_class_or_the_template_is_broken(self):
        for broken in {"scripts/door.as": "class {"}, {"templates/door.json": "{"}:
            self.game()
            self.edit("save")
            self.project(broken)
            self.edit("set", "Front", "rotation", "0,0,0")
            self.tool("scene", "discard", "scenes/main.json", status=None)
            self.project({"scripts/door.as": SCRIPT, "templates/door.json": DOOR})
            self.assertEqual(self.play().stdout, PLAYED)


SPAWNER = """
class Plain : Behaviour { void Start() { println(entity.name + " at " + transform.position.y); } }
[Id("0b6f1c1e-52a4-4c3b-9d57-3e0f6a7b8c9d")] class Trapdoor : Door {}
class Spawner : Behaviour {
    [EditAnywhere] [Extends("Door")] ClassRef kind;
    [EditAnywhere] array<ClassRef> others;
    [EditAnywhere] [Has("Hinge")] Entity target;
    void Start() {
        Scene::Spawn(kind, vec3(0, 100, 0));
        for (uint i = 0; i < others.length(); i++) Scene::Spawn(others[i], entity);
        println("" + Scene::SpawnScript<Hatch>(vec3(0, 20, 0)).speed + " " + kind.IsA(ClassRef("Door")) + " " +
                (kind == ClassRef("Door")) + " " + ClassRef().valid);
        try { Scene::Spawn(ClassRef()); } catch { println(getExceptionInfo()); }
    }
}
"""
SPAWNED = """Trapdoor 2 80 40 white 103 true Panel
Plain at 0
Hatch 2 80 40 white 23 true Panel
2 true false false
The ClassRef names no class
"""


class References(TemplateTest):
    def spawner(self, *others, source=SPAWNER, **fields):
        fields = {"kind": "Trapdoor", "others": ["Plain"], **fields}
        main = scene({"id": 1, "name": "Nest", "behaviours": [part("Spawner", **fields)]}, *others)
        self.game({"scripts/spawner.as": source, "scenes/main.json": main})

    def test_a_class_is_spawned_with_its_template(self):
        self.spawner(*PLACED["entities"])
        self.assertEqual(self.both(), SPAWNED + PLAYED)

    def test_an_added_script_brings_its_template_and_the_entity_keeps_what_it_has(self):
        self.game(door(lambda entities: entities[0].update(active=False, components=[part("Lamp", watts=5)])) | {
            "scenes/main.json": scene({"name": "Builder", "behaviours": [part("Builder")]}),
            "scripts/builder.as": """
                class Builder : Behaviour {
                    void Start() {
                        Entity bare = Scene::CreateEntity("Bare"), lit = Scene::CreateEntity("Lit");
                        lit.transform.position.y = 10;
                        lit.Add<Lamp>().watts = 7;
                        Door@ door = bare.AddScript<Door>();
                        Hatch@ hatch = lit.AddScript<Hatch>();
                        println((door.entity == bare) + " " + (hatch.light.root == lit) + " " + lit.active + " " +
                                bare.Get<Lamp>().watts + " " + lit.Get<Lamp>().watts);
                    }
                }
            """})
        self.assertEqual(self.both(), "Bare 2 80 40 white 3 true Panel\nLit 2 80 40 white 13 true Panel\ntrue true true 5 7\n")

    def test_a_wrong_or_dangling_reference_names_its_entity_and_field(self):
        for fields, message in (
            ({"kind": "Plain"}, "field kind: Plain does not extend Door"),
            ({"kind": "Gone"}, "field kind: there is no class named 'Gone'"),
            ({"others": ["Plain", 3]}, "field others[1]: expected the name of a class, or null"),
            ({"target": 1}, "field target: entity 1 has no behaviour of class Hinge"),
            ({"target": 9}, "field target: no entity has the id 9"),
        ):
            self.spawner(**fields)
            for errors in self.refusal(), self.play(status=2).stderr:
                self.assertIn('error: entity "Nest" (id 1), behaviour Spawner, ' + message, errors)

    def test_a_saved_reference_that_has_become_wrong_still_stops_the_load(self):
        self.spawner()
        self.edit("save")
        self.project({"scripts/spawner.as": SPAWNER.replace("Trapdoor : Door", "Trapdoor : Behaviour")})
        self.assertIn("field kind: Trapdoor does not extend Door", self.play(status=2).stderr)
        self.edit("set", "Nest", "Spawner.kind", "Hatch")
        self.assertIn("Hatch 2 80 40 white 103", self.play().stdout)

    def test_a_requirement_must_name_a_class(self):
        self.spawner(source=SPAWNER.replace('Has("Hinge")', 'Has("Hnige")'))
        self.assertRegex(self.refusal(), r"spawner\.as:\d+:\d+: error: field target: Has names 'Hnige'")

    def test_check_finds_a_wrong_name_in_a_script(self):
        self.spawner(source=SPAWNER + 'class Typo { ClassRef kind = ClassRef("Dor"); }')
        for mode in "vm", "native":
            errors = self.tool("check", ".", "--mode", mode, status=2).stderr
            self.assertRegex(errors, r"spawner\.as:\d+:\d+: error: there is no class named 'Dor'")

    def test_a_class_in_c_has_a_template_and_typed_references(self):
        header = """
            #include <cherub/cherub.h>
            typedef struct CHB_CLASS(Template = "shed") Shed {
                chb_behaviour base;
                CHB_PROPERTY(EditAnywhere, Extends = "Door") chb_class_ref kind;
            } Shed;
            CHB_EVENT(Override) static inline void Shed_Start(Shed *self) {
                chb_scene_spawn_class(self->base.base.context, &self->kind, self->base.entity);
            }
        """
        shed = scene({"name": "Shed", "behaviours": [part("Shed", kind="Hatch")]})
        main = scene({"name": "Yard", "behaviours": [part("Shed")]})
        self.game({"scripts/shed.h": header, "templates/shed.json": shed, "scenes/main.json": main})
        self.assertEqual(self.both(), "Hatch 2 80 40 white 3 true Panel\n")

    def test_a_class_in_lua_has_a_template_and_plays_a_timeline(self):
        source = """
            ---[Template("shed")]
            ---@class Shed : Behaviour
            local Shed = Behaviour:extend()

            function Shed:Start()
                local line = Timeline()
                line:AddEvent(0, function() Scene.Spawn(ClassRef("Hatch"), Scene.Find("Wall")) end)
                line:Play()
            end

            return Shed
        """
        shed = scene({"id": 1, "name": "Shed"}, {"name": "Wall", "parent": 1, "position": [0, 5, 0]})
        main = scene({"name": "Yard", "behaviours": [part("Shed")]})
        self.game({"scripts/Shed.lua": source, "templates/shed.json": shed, "scenes/main.json": main})
        self.assertEqual(self.play().stdout, "Hatch 2 80 40 white 8 true Panel\n")

    def test_editing_accepts_only_fitting_targets(self):
        self.spawner({"name": "Front", "behaviours": [part("Door")]}, {"name": "Post", "behaviours": [part("Hinge")]})
        self.edit("set", "Nest", "Spawner.target", "Front", status=2)
        self.edit("set", "Nest", "Spawner.kind", "Plain", status=2)
        self.edit("set", "Nest", "Spawner.target", "Front/Panel")
        self.tool("check", ".")
        self.edit("set", "Nest", "Spawner.target", "Post")
        self.edit("detach", "Post", "Hinge")
        self.assertIsNone(self.saved()[0]["behaviours"][0]["fields"][-1]["value"])

    def test_a_class_reference_follows_a_rename_in_scenes_and_in_saves(self):
        saving = """
            class Keeper : Behaviour {
                ClassRef first, second;
                void Start() {
                    if (Save::Exists("a")) { Save::Load("a"); return; }
                    Spawner@ spawner = Scene::Find("Nest").GetScript<Spawner>();
                    first = spawner.kind;
                    second = spawner.others[0];
                    Save::Write("a");
                }
                void Update(float dt) { println("kept " + first.name + " " + second.name); }
            }"""
        self.spawner({"name": "Keeper", "behaviours": [part("Keeper")]}, source=SPAWNER + saving)
        self.edit("save")
        self.play()
        renamed = SPAWNER.replace("Trapdoor", "Chute").replace("class Plain", '[FormerName("Plain")] class Simple')
        self.project({"scripts/spawner.as": renamed + saving})
        played = self.tool("run", ".", "--frames", 3, "--reload-at=2", "--dump", "dump.json").stdout
        self.assertIn("Chute 2 80 40 white 103 true Panel\nSimple at 0\n", played)
        self.assertTrue(played.endswith("kept Chute Simple\n"), played)
        self.edit("save")
        for entities in self.saved(), json.loads((self.folder / "dump.json").read_text())["entities"]:
            values = [field["value"] for field in entities[0]["behaviours"][0]["fields"]]
            self.assertEqual(values[:2], ["Chute", ["Simple"]])


class Watching(WatchTest):
    def test_an_edited_template_is_what_the_running_game_spawns_next(self):
        main = 'class Main : Behaviour { void OnReload() { Scene::Spawn(ClassRef("Hatch")); } }'
        game = self.watch({"scripts/main.as": main, "scripts/door.as": SCRIPT, "templates/door.json": DOOR})
        printed = game.save(door(lambda entities: entities[1].update(name="Leaf")))
        game.stop()
        self.assertEqual(printed, "Hatch 2 80 40 white 3 true Leaf\n")
