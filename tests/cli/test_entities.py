"""Spaces, ids, ticks, components and templates, in both modes."""

import json

from harness import CherubTest
from scenes import behaviour, entity, game, scene

SHOW = """
    string Round(float x) { return "" + int(floor(x * 100 + 0.5)) / 100.0; }
    string Show(vec3 v) { return Round(v.x) + "," + Round(v.y) + "," + Round(v.z); }
"""

BODY = """
    #include <cherub/cherub.h>
    typedef struct CHB_CLASS(Blueprintable) Body {
        chb_component base;
        CHB_PROPERTY(EditAnywhere, Default = 2) int mass;
    } Body;
    CHB_FUNCTION() static inline int mass_of(chb_context *cx, chb_entity entity) {
        const Body *body = (Body *)chb_entity_find_component(cx, &entity, CHB_TYPE_OF(Body));
        return body ? body->mass : 0;
    }
"""


class Entities(CherubTest):
    def play(self, files, *options, frames=1, status=0):
        return self.in_both_modes("run", ".", "--frames", frames, *options, cwd=self.project(files), status=status)

    def test_world_space_follows_the_parents(self):
        script = SHOW + """
            class Probe : Behaviour {
                void Start() {
                    println(Show(transform.worldPosition) + " " + Show(transform.worldRotation) + " " +
                            Show(transform.worldScale) + " " + Show(transform.WorldDirection(vec3(1, 0, 0))));
                    Transform@ above = entity.parent.transform;
                    above.rotation = vec3(20, -50, 75);
                    above.scale = vec3(1, 2, 3);
                    transform.worldPosition = vec3(3, 4, 5);
                    transform.worldRotation = vec3(10, 20, 30);
                    println(Show(transform.worldPosition) + " " + Show(transform.worldRotation) + " " +
                            Show(transform.ToLocal(transform.ToWorld(vec3(7, 8, 9)))));
                    Entity twin = Scene::CreateEntity("twin");
                    twin.transform.rotation = vec3(10, 20, 30);
                    println(Show(twin.transform.WorldDirection(vec3(1, 2, 3)) - transform.WorldDirection(vec3(1, 2, 3))));
                }
            }"""
        files = game(
            script,
            entity("top", id=1, position=[10, 0, 0], rotation=[0, 0, 90], scale=[2, 2, 2]),
            entity("middle", id=2, parent=1, position=[1, 0, 0]),
            entity("leaf", "Probe", parent=2, position=[0, 3, 0], rotation=[0, 0, 90], scale=[1, 3, 1]),
        )
        self.assertEqual(self.play(files).stdout, "4,2,0 0,0,180 2,6,2 -1,0,0\n3,4,5 10,20,30 7,8,9\n0,0,0\n")

    def test_no_way_of_writing_a_scale_makes_it_non_positive(self):
        writes = [
            "transform.scale = vec3(1, 0, 1)",
            "transform.scale.x = 0",
            "transform.scale.y -= 5",
            "transform.scale.z--",
            "transform.scale *= -1",
            "transform.scale -= vec3(2, 0, 0)",
            "Zero(transform.scale.x)",
            "kept.scale.x = flag ? -1 : 1",
            "float x = transform.scale.x = 0",
            "transform.scale.x = sqrt(-1.0f)",
        ]
        tries = "".join(f"try {{ {each}; }} catch {{ println(Show(transform.scale)); }}\n" for each in writes)
        script = SHOW + f"""
            void Zero(float &out x) {{ x = 0; }}
            class Probe : Behaviour {{
                bool flag = true;
                void Start() {{
                    Transform@ kept = transform;
                    transform.scale.x = 2;
                    transform.scale.y += 1;
                    transform.scale *= 2;
                    entity.transform.scale /= 2;
                    transform.scale.y++;
                    {tries}
                }}
                void Update(float dt) {{ transform.scale.x = 0; }}
            }}"""
        result = self.play(game(script, entity("a", "Probe")), status=1)
        self.assertEqual(result.stdout, "2,3,1\n" * len(writes))
        self.assertRegex(result.stderr, r"game.as:\d+: .*A scale must be above zero")

    def test_a_scene_cannot_give_a_non_positive_scale(self):
        project = self.project(game("", entity("a", scale=[1, 0, 1])))
        self.assertIn('entity "a", field scale: a scale must be above', self.cherub("check", project, status=2).stderr)

    def test_ids_name_the_scene_the_root_and_the_parent(self):
        script = """
            class Probe : Behaviour {
                void Start() {
                    Entity made = Scene::CreateEntity("made");
                    println(Scene::Name() + " " + entity.sceneId + " " + entity.rootId + " " + entity.parentId + " " +
                            entity.id + " " + entity.root.name + " " + made.id + " " + made.parentId);
                    if (Scene::Id() == 1) Scene::Request("other");
                }
            }"""
        files = game(script, entity("leaf", "Probe", parent=5), entity("b", id=5, parent=2**63), entity("a", id=2**63))
        files["scenes/other.json"] = scene(entity("only", "Probe", id=1))
        self.assertEqual(self.play(files).stdout, f"main 1 {2**63} 5 6 a 7 0\nother 2 1 0 1 only 8 0\n")

    def test_entities_are_found_by_their_place_and_by_their_classes(self):
        script = """
            interface Loud {}
            class Bell : Behaviour, Loud {}
            class Gong : Bell {}
            class Tag : Component {}
            class Unused : Behaviour {}
            string Names(array<Entity>@ list) {
                string names;
                for (uint i = 0; i < list.length(); i++) names += list[i].name;
                return names + " ";
            }
            class Probe : Behaviour {
                void Start() {
                    entity.FindChild("c").Add<Tag>();
                    print(Names(entity.Children()) + Names(entity.FindChild("c").Children()));
                    print(entity.FindChild("b").id + " " + entity.FindChild("top").valid + " " + entity.FindChild("d").valid + " ");
                    print(Names(Scene::FindAllWith("Loud")) + Names(Scene::FindAllWith("Gong")) + Names(Scene::FindAllWith("Tag")));
                    println(Scene::FindScript<Gong>().entity.name + " " + (Scene::FindScript<Unused>() is null));
                    array<Entity>@ children = entity.Children();
                    for (uint i = 0; i < children.length(); i++) children[i].Destroy();
                    try { children[0].Children(); } catch { print(getExceptionInfo()); }
                    try { Scene::FindAllWith("Nope"); } catch { println("; " + getExceptionInfo()); }
                }
            }"""
        files = game(
            script,
            entity("top", "Probe", id=1),
            entity("a", "Bell", id=2, parent=1),
            entity("b", id=3, parent=1),
            entity("b", id=4, parent=2),
            entity("c", id=5, parent=1),
            entity("d", "Gong", active=False),
        )
        files["scripts/finder.lua"] = """
            ---@class Finder : Behaviour
            local Finder = Behaviour:extend()
            function Finder:Start()
                for _, each in ipairs(Scene.FindAllWith("Bell")) do print(each.name, #each:Children()) end
                print(Scene.FindScript(Gong).entity.name)
            end
            return Finder"""
        files["scenes/lua.json"] = scene(entity("x", "Finder"), entity("y", "Gong", id=1), entity("z", parent=1))
        self.assertEqual(
            self.play(files).stdout,
            "abc  4 false false ad d c d true\nThe entity was destroyed; There is no class named 'Nope'\n",
        )
        self.assertEqual(self.play(files, "--scene", "scenes/lua.json").stdout, "y\t1\ny\n")

    def test_auto_gives_a_copy_of_a_property_that_can_be_changed(self):
        script = """
            class Probe : Behaviour {
                void Start() {
                    auto place = transform.position;
                    auto name = entity.name;
                    place.x = 5;
                    name += " at ";
                    print(name + transform.position);
                    transform.position = place;
                    println(" and " + transform.position);
                }
            }"""
        self.assertEqual(self.play(game(script, entity("top", "Probe"))).stdout, "top at (0, 0, 0) and (5, 0, 0)\n")

    def test_a_lambda_listens_with_no_funcdef_and_through_a_reload(self):
        script = """
            namespace war { class Hit {} void Watch() { Events::Listen(function(Hit@ hit) { print("near "); }); } }
            class Probe : Behaviour {
                void Start() {
                    war::Watch();
                    Events::Listen(function(war::Hit@ hit) { print("far "); });
                    Events::Listen(function(const string &in text) { print(text); });
                    Events::Listen(function(int a) { print(a + " "); });
                    Events::Listen(function(int b) { println("" + 2 * b); });
                }
                void Update(float dt) {
                    Events::Broadcast(war::Hit());
                    Events::Broadcast("text ");
                    Events::Broadcast(4);
                }
            }"""
        project = self.project(game(script, entity("top", "Probe")))
        for mode in "vm", "native":
            result = self.cherub("run", project, "--mode", mode, "--frames", 2, "--reload-at", 2)
            self.assertEqual(result.stdout, "near far text 4 8\n" * 2)

    def test_wants_tick_stops_updates_and_no_other_event(self):
        script = """
            class Ticker : Behaviour {
                void Update(float dt) { print(entity.name); }
                void OnDisable() { print("!"); }
            }
            class Sleeper : Ticker { Sleeper() { wantsTick = false; } }
            class Boss : Behaviour {
                void FrameUpdate(float elapsed) {
                    print(" ");
                    Scene::Find("a").wantsTick = Time::FrameCount() != 1;
                    Scene::Find("b").GetScript<Ticker>().wantsTick = Time::FrameCount() == 2;
                }
            }"""
        files = game(script, entity("a", "Ticker", id=1), entity("b", "Sleeper"), entity("c", "Ticker", "Boss", parent=1))
        self.assertEqual(self.play(files, frames=4).stdout, "ac c abc ac ")

    def test_a_destroyed_behaviour_may_use_its_own_properties_and_no_one_else_may(self):
        script = """
            class Probe : Behaviour {
                int stored = 1;
                int lives { get { return stored; } set { stored = value; } }
                void Start() {
                    Probe@ other = Scene::CreateEntity("other").AddScript<Quiet>();
                    other.entity.Destroy();
                    entity.Destroy();
                    lives += 2;
                    this.lives = stored > 0 ? lives + 1 : 0;
                    wantsTick = false;
                    println("" + lives);
                    try { println("" + other.lives); } catch { println("refused"); }
                }
            }
            class Quiet : Probe { void Start() {} }"""
        self.assertEqual(self.play(game(script, entity("a", "Probe"))).stdout, "4\nrefused\n")

    def test_components_are_added_found_removed_and_saved(self):
        script = """
            class Tag : Component { [Serialize] string text; ~Tag() { println("freed " + text); } }
            class Probe : Behaviour {
                [Serialize] Body@ linked;
                void Start() {
                    Entity other = Scene::CreateEntity("other");
                    println(linked.mass + " " + linked.owner.name + " " + (entity.Get<Body>() is linked));
                    println((other.Get<Body>() is null) + " " + (other.Remove<Body>() is null));
                    other.Add<Body>().mass += 5;
                    other.Add<Tag>().text = "t";
                    println(other.Add<Body>().mass + " " + mass_of(other) + " " + other.componentCount);
                    Body@ removed = other.Remove<Body>();
                    println(removed.owner.valid + " " + other.componentCount + " " + (other.ComponentAt(0) is other.Get<Tag>()));
                    try { other.Add("Probe"); } catch { println(getExceptionInfo()); }
                    other.Destroy();
                }
            }"""
        placed = entity("a", behaviour("Probe", linked=1), id=1, components=[behaviour("Body", mass=9)])
        result = self.play(game(script, placed) | {"scripts/body.h": BODY}, "--dump", "out.json")
        self.assertEqual(
            result.stdout,
            "9 a true\ntrue true\n7 7 2\nfalse 1 true\nThe class 'Probe' does not extend Component\nfreed t\n",
        )
        self.assertEqual(self.play({}, "--scene", "out.json").stdout, result.stdout)
        (saved,) = json.loads((self.scratch / "project/out.json").read_text())["entities"]
        self.assertEqual(saved["components"][0]["fields"][0]["value"], 9)

    def test_each_spawn_of_a_template_has_its_own_entities_and_values(self):
        script = SHOW + """
            class Gun : Behaviour { void Start() { print("gun "); } }
            class Ship : Behaviour {
                [Serialize] Gun@ gun;
                [Serialize] array<int> cargo;
                void Start() {
                    cargo.insertLast(3);
                    print(Show(gun.transform.worldPosition) + " " + (gun.entity.parent == entity) + cargo.length() + " ");
                }
                void OnEnable() { print("on "); }
            }
            class Probe : Behaviour {
                void Start() {
                    Entity first = Scene::Spawn("ships/raider");
                    Entity second = Scene::Spawn("ships/raider", vec3(0, 5, 0), entity);
                    println(first.name + " " + (first.id != second.id) + " " + second.parent.name);
                    try { Scene::Spawn("none"); } catch { println(getExceptionInfo()); }
                    first.Destroy();
                    try { Scene::Spawn("ships/raider", first); } catch { println(getExceptionInfo()); }
                }
            }"""
        files = game(script, entity("a", "Probe", id=1, position=[100, 0, 0]), entity("b", "Gun"))
        files["templates/ships/raider.json"] = scene(
            entity("gun", "Gun", id=2, parent=1, position=[1, 0, 0]),
            entity("raider", behaviour("Ship", gun=2, cargo=[1, 2]), id=1, position=[0, 0, 9]),
        )
        self.assertEqual(
            self.play(files).stdout,
            "gun 1,0,9 true3 on gun 101,5,0 true3 on raider true a\n"
            "There is no template named 'none'\nThe entity was destroyed\ngun ",
        )

    def test_a_bad_template_is_found_before_the_game(self):
        files = game("", entity("a"))
        files["templates/two.json"] = scene(entity("a"), entity("b"))
        files["templates/wrong.json"] = scene(entity("a", components=[behaviour("Missing")]))
        for command in (["check"], ["run", "--frames", 1]):
            errors = self.cherub(*command, self.project(files), status=2).stderr
            self.assertIn("two.json: error: a template needs exactly one entity with no parent, not 2", errors)
            self.assertIn('wrong.json: error: entity "a", component Missing: there is no class named', errors)
