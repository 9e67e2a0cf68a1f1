"""What scripts see of the world, in both modes."""

import signal
import subprocess

from harness import CHERUB, MODES, CherubTest
from scenes import behaviour, entity, game, scene

LOGGER = """
    class Logger : Behaviour {
        void Log(const string &in event) { print(entity.name + "." + event + " "); }
        void Start() { Log("Start"); }
        void OnEnable() { Log("OnEnable"); }
        void Update(float dt) { Log("Update"); }
        void OnDisable() { Log("OnDisable"); }
        void OnDestroy() { Log("OnDestroy"); }
    }
"""


class World(CherubTest):
    def play(self, files, frames=1, status=0):
        return self.in_both_modes("run", ".", "--frames", frames, cwd=self.project(files), status=status)

    def test_events_come_in_the_documented_order(self):
        script = LOGGER + """
            class Boss : Logger {
                int steps;
                void Update(float dt) override {
                    Logger::Update(dt);
                    if (++steps == 1) Scene::Find("off").SetActive(true);
                    else entity.Destroy();
                }
                void FrameUpdate(float elapsed) { Log("FrameUpdate"); }
            }"""
        files = game(script, entity("off", "Logger", active=False, parent=1), entity("boss", "Boss", id=1))
        self.assertEqual(
            self.play(files, frames=3).stdout,
            "off.Start boss.Start boss.OnEnable boss.Update off.OnEnable boss.FrameUpdate off.Update boss.Update "
            "off.OnDisable off.OnDestroy boss.OnDisable boss.OnDestroy ",
        )

    def test_each_update_in_a_run_of_one_class_stands_alone(self):
        script = """
            class Part : Behaviour {
                ~Part() { print("~ "); }
                void Update(float dt) {
                    print(entity.name + " ");
                    if (Time::StepCount() > 1) return;
                    if (entity.name == "a") Scene::Find("b").Destroy();
                    if (entity.name == "c") throw("broken");
                    if (entity.name == "d") while (true) {}
                    if (entity.name == "e") for (int i = 0; i < 40; i++) Scene::CreateEntity("").AddScript<Idle>();
                    if (entity.name == "f") { Scene::Find("g").SetActive(false); Scene::Find("h").SetActive(true); }
                }
            }
            class Idle : Behaviour { void Update(float dt) {} }
            class Child : Part { void Update(float dt) { print("child "); } }"""
        parts = [entity(name, "Child" if name == "i" else "Part", active=name != "h") for name in "abcdefghij"]
        result = self.play(game(script, *parts) | {"cherub.json": {"timeoutMs": 200}}, frames=2, status=1)
        self.assertEqual(result.stdout, "a ~ c d e f h child j a c d e f h child j " + "~ " * 9)
        self.assertEqual(result.stderr.count("  at Part::Update"), 2)

    def test_every_way_to_write_a_transform_reaches_the_entity(self):
        script = """
            class Mover : Behaviour {
                void Start() {
                    transform.position.x += 1;
                    transform.position += vec3(0, 2, 0);
                    entity.transform.position.z = 3;
                    Scene::Find("a").transform.scale *= 2;
                    Transform@ kept = transform;
                    kept.rotation = vec3(4, 5, 6);
                    vec3 copy = transform.position;
                    copy.x = 99;
                    vec3 p = kept.position;
                    println(p.x + " " + p.y + " " + p.z + " " + transform.scale.y + " " + transform.rotation.z);
                }
            }"""
        self.assertEqual(self.play(game(script, entity("a", "Mover", position=[10, 0, 0]))).stdout, "11 2 3 2 6\n")

    def test_a_transforms_vector_can_be_an_out_argument(self):
        script = """
            void Fill(vec3 &out v, float n) { v = vec3(n, n, n); }
            void Doom(vec3 &out v, Entity victim) { victim.Destroy(); v = vec3(1, 1, 1); }
            float Reach(Transform@ t, bool done) { return t.position.x; }
            bool End(Entity victim) { victim.Destroy(); return true; }
            class Mover : Behaviour {
                void Start() {
                    Behaviour@ self = this;
                    Fill(transform.position, 1);
                    Fill(Scene::Find("a").transform.rotation, 2);
                    Fill(self.transform.scale, 3);
                    println(transform.position.x + " " + transform.rotation.y + " " + transform.scale.z);
                    try { Fill(entity.transform.scale, 0); } catch { println(getExceptionInfo()); }
                    Entity b = Scene::CreateEntity("b"), c = Scene::CreateEntity("c");
                    try { Doom(b.transform.position, b); } catch { println(getExceptionInfo()); }
                    try { Reach(c.transform, End(c)); } catch { println(getExceptionInfo()); }
                }
            }"""
        expected = "1 2 3\nA scale must be above zero\n" + "The entity was destroyed\n" * 2
        self.assertEqual(self.play(game(script, entity("a", "Mover"))).stdout, expected)

    def test_get_script_finds_by_class_parent_and_interface(self):
        script = """
            interface Named { string Name(); }
            class Base : Behaviour, Named { string Name() { return "base"; } }
            class Other : Behaviour {}
            namespace deep {
                class Child : Base { string Name() override { return "child"; } }
                bool found(Entity e) { return e.GetScript<Child>() !is null; }
            }
            class Asker : Behaviour {
                [Serialize] Entity target;
                void Start() {
                    println(cast<Base>(target.GetScript("Base")).Name() + " " + target.GetScript<deep::Child>().Name());
                    println(target.GetScript<Named>().Name() + " " + deep::found(target));
                    println((target.GetScript("Other") is null) + " " + (target.GetScript("Ghost") is null));
                    println((target.AddScript("Other") is target.GetScript<Other>()) + " " + (target.parent == entity));
                }
            }"""
        files = game(script, entity("a", behaviour("Asker", target=2), id=1), entity("b", "deep::Child", id=2, parent=1))
        self.assertEqual(self.play(files).stdout, "child child\nchild true\ntrue true\ntrue true\n")

    def test_what_was_destroyed_raises_an_exception(self):
        script = """
            interface Poked { void Poke(); }
            funcdef void Action();
            class Victim : Behaviour, Poked { int mark = 7; void Poke() { println("poked"); } }
            void caught() { println(getExceptionInfo()); }
            class Killer : Behaviour {
                void Start() {
                    Entity e = Scene::CreateEntity("victim");
                    Victim@ victim = cast<Victim>(e.AddScript("Victim"));
                    Poked@ poked = victim;
                    Action@ action = Action(victim.Poke);
                    Transform@ kept = e.transform;
                    e.Destroy();
                    Scene::CreateEntity("heir");
                    println(e.valid + " " + victim.entity.valid + " " + victim.mark);
                    try { println(e.name); } catch { caught(); }
                    try { kept.position.x = 1; } catch { caught(); }
                    try { victim.Poke(); } catch { caught(); }
                    try { poked.Poke(); } catch { caught(); }
                    try { action(); } catch { caught(); }
                    try { Scene::Find("nobody").SetActive(true); } catch { caught(); }
                    entity.Destroy();
                    Finish();
                }
                void Finish() { println("its own call goes on: " + entity.valid); }
            }"""
        self.assertEqual(
            self.play(game(script, entity("a", "Killer"))).stdout.splitlines(),
            ["false false 7", "The entity was destroyed", "The transform's entity was destroyed"]
            + ["The behaviour was destroyed"] * 3
            + ["The entity is not set", "its own call goes on: false"],
        )

    def test_an_exception_gives_its_line_and_stack_and_the_game_goes_on(self):
        script = """
            class Broken : Behaviour {
                int Divide(int by) { return 1 / by; }
                void Update(float dt) { Divide(0); }
            }
            class Fine : Behaviour { void Update(float dt) { println("fine"); } }"""
        result = self.play(game(script, entity("a", "Broken"), entity("b", "Fine")), frames=2, status=1)
        self.assertEqual(result.stdout, "fine\nfine\n")
        self.assertRegex(
            result.stderr,
            r"\A(scripts/game.as:2: Divide by zero\n  at .*Divide.*game.as:2\)\n  at .*Update.*game.as:3\)\n){2}\Z",
        )

    def test_in_real_time_an_exception_that_keeps_coming_is_counted_and_hides_no_other(self):
        script = """
            class A : Behaviour {
                void FrameUpdate(float elapsed) { if (Time::FrameCount() <= 30) throw(Time::FrameCount() == 15 ? "once" : "again"); }
            }
            class B : Behaviour { void FrameUpdate(float elapsed) { if (Time::FrameCount() == 31) println("over"); } }"""
        project = self.project(game(script, entity("a", "A", "B")))

        def play(*options):
            command, pipe = [CHERUB, "run", ".", *options], subprocess.PIPE
            with subprocess.Popen(command, cwd=project, stdout=pipe, stderr=pipe, text=True, env=self.environment()) as run:
                self.assertEqual(run.stdout.readline(), "over\n")
                run.send_signal(signal.SIGINT)
                return run.communicate()[1]

        for mode in MODES:
            errors = play("--mode", mode)
            self.assertEqual([errors.count(f": {text}\n  at A::") for text in ("again", "once")], [10, 1])
            self.assertRegex(errors, r"\n19 more of this: scripts/\w+.as:2: again\n$")
        self.assertEqual(play("--reload-at", "20").count(": again\n  at A::"), 20)
        errors = self.in_both_modes("run", ".", "--frames", 31, cwd=project, status=1).stderr
        self.assertEqual(errors.count(": again\n  at A::"), 29)

    def test_a_call_past_the_time_limit_is_stopped_even_inside_another(self):
        script = """
            class Stuck : Behaviour { void OnDestroy() { try { while (true) {} } catch { println("caught"); } } }
            class Caller : Behaviour { void Start() { Scene::Find("a").Destroy(); println("went on"); } }
            class Fine : Behaviour { void Update(float dt) { println("" + Scene::Find("a").valid); } }"""
        files = game(script, entity("a", "Stuck"), entity("b", "Caller"), entity("c", "Fine"))
        result = self.play({**files, "cherub.json": {"timeoutMs": 50}}, status=1)
        self.assertEqual(result.stdout, "false\n")
        self.assertRegex(result.stderr, r"\Ascripts/game.as:1: The call timed out after 50 ms\n.*\n.*game.as:2\)\n\Z")

    def test_an_exception_in_a_constructor_keeps_its_line_and_stack(self):
        script = """
            int Share(int parts) { return 6 / parts; }
            class Broken : Behaviour { int share = Share(0); }
            class Part : Component { Part() { throw("no part"); } }
            class Builder : Behaviour { void Start() { entity.Add<Part>(); } }"""
        errors = self.play(game(script, entity("a", "Broken"), entity("b", "Builder")), status=1).stderr
        self.assertRegex(errors, r"^\S+:1: Divide by zero\n  at Share .*\n  at Broken::Broken ")
        self.assertRegex(errors, r"\n\S+:3: no part\n  at Part::Part ")

    def test_a_failed_constructor_loses_only_its_behaviour(self):
        script = LOGGER + 'class Broken : Behaviour { [Serialize] int n; Broken() { throw("no"); } }'
        result = self.play(game(script, entity("a", behaviour("Broken", n=1), "Logger")), status=1)
        self.assertEqual(result.stdout, "a.Start a.OnEnable a.Update ")

    def test_endless_spawning_from_start_is_an_exception(self):
        script = 'class Again : Behaviour { void Start() { entity.AddScript("Again"); } }'
        project = self.project({**game(script, entity("a", "Again")), "cherub.json": {"timeoutMs": 0}})
        for mode in ("vm", "native"):
            result = self.cherub("run", project, "--mode", mode, "--frames", 1, status=1)
            self.assertIn("Stack overflow", result.stderr)

    def test_pause_stops_update_but_not_frame_update(self):
        script = """
            class Menu : Behaviour {
                int frames;
                void Update(float dt) { print("U" + int(1 / dt + 0.5f) + " "); }
                void FrameUpdate(float elapsed) { print("F "); Time::SetPaused(++frames < 3); }
            }"""
        self.assertEqual(self.play(game(script, entity("a", "Menu")), frames=4).stdout, "U60 F F F U60 F ")

    def test_a_requested_scene_comes_between_frames(self):
        script = LOGGER + """
            Entity old;
            class Leaver : Logger { void Update(float dt) override { old = entity; Scene::Request("next"); } }
            class Comer : Behaviour { void Start() { print("old:" + old.valid + " "); } }"""
        files = game(script, entity("a", "Leaver"), entity("b", "Logger"))
        result = self.play({**files, "scenes/next.json": scene(entity("c", "Comer", "Logger"))}, frames=2)
        self.assertEqual(
            result.stdout,
            "a.Start b.Start a.OnEnable b.OnEnable b.Update a.OnDisable a.OnDestroy b.OnDisable b.OnDestroy "
            "old:false c.Start c.OnEnable c.Update ",
        )

    def test_a_missing_scene_is_an_exception_and_a_bad_one_an_error(self):
        script = """
            class Leaver : Behaviour {
                void Start() { Scene::Request("nowhere"); }
                void Update(float dt) { println("step"); Scene::Request("bad"); }
            }"""
        files = {**game(script, entity("a", "Leaver")), "scenes/bad.json": scene(entity("c", "Ghost"))}
        result = self.play(files, frames=3, status=2)
        self.assertEqual(result.stdout, "step\n")
        self.assertIn("scripts/game.as:2: There is no scene named 'nowhere'", result.stderr)
        self.assertIn('scenes/bad.json: error: entity "c", behaviour Ghost: there is no class', result.stderr)

    def test_a_behaviour_that_c_was_lent_outlasts_its_destruction(self):
        script = """
            class Victim : Behaviour { ~Victim() { println("freed"); } }
            class Caller : Behaviour {
                void Update(float dt) {
                    Entity e = Scene::CreateEntity("victim");
                    e.AddScript("Victim");
                    println("" + destroy_and_look(e));
                }
            }"""
        files = {
            "scripts/look.h": "#include <cherub/cherub.h>\nCHB_FUNCTION() float destroy_and_look(chb_context *cx, chb_entity e);\n",
            "scripts/look.c": """
                #include "look.h"
                float destroy_and_look(chb_context *cx, chb_entity e) {
                    const chb_behaviour *lent = chb_entity_find_behaviour(cx, &e, &chb_behaviour_type);
                    chb_entity_destroy(cx, &e);
                    return lent->transform->scale.x;
                }""",
        }
        self.assertEqual(self.play({**game(script, entity("a", "Caller")), **files}).stdout, "1\nfreed\n")

    def test_destructors_may_use_the_world_as_it_ends(self):
        script = """
            class Last { ~Last() { println("" + Scene::Find("a").valid); } }
            Last last;
            class Holder : Behaviour { ~Holder() { println("" + entity.valid); } void OnDestroy() { println("event"); } }"""
        self.assertEqual(self.play(game(script, entity("a", "Holder"))).stdout, "false\nfalse\n")

    def test_the_example_is_won_in_both_modes(self):
        example = self.example("planet-defence")
        replayed = self.in_both_modes("run", example, "--replay", example / "recordings/victory.json")
        self.assertRegex(replayed.stdout, r"(?s)\A(?!.*plays itself).*Paused.*Resume.*Victory")
        self.assertIn("A repair kit mends Meridian", replayed.stdout)
        self.assertIn("Defeat", self.cherub("run", example, "--scene", "scenes/battle.json", "--frames", 2400).stdout)
        result = self.in_both_modes("run", example, "--frames", 3600)
        self.assertIn("Wave 5:", result.stdout)
        self.assertIn("Victory", result.stdout.splitlines()[-1])
        self.assertEqual(result.stderr, "")
