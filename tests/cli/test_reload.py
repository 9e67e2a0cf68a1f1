"""What a hot reload keeps, and what it refuses."""

import json
import random

from harness import user_files
from watching import MODE, WAITING, WatchTest, scene


def main(members, start="", shown='""', before=""):
    """A script whose behaviour prints `shown` after each reload."""
    return f"""{before}
        class Main : Behaviour {{
            {members}
            void Start() {{ {start} }}
            void OnReload() {{ println("" + {shown}); }}
        }}"""


class Validation(WatchTest):
    def test_a_syntax_error_changes_nothing_and_the_next_reload_works(self):
        ticking = 'int n; void Update(float dt) { if (++frames % 10 == 0) println("tick"); } int frames;'
        game = self.watch(main(ticking, "n = 7;"))
        self.assertRegex(
            game.save("// First.\nclass Main { int x = ; }", fails=True), r"scripts/main\.as:2:\d+: error: "
        )
        game.until("tick")
        self.assertTrue(game.save(main("int n;", shown="n")).endswith("7\n"))
        game.stop()

    def test_an_initialiser_that_throws_or_loops_changes_nothing(self):
        helpers = 'int Throw() { throw("bad"); return 0; } int Loop() { while (true) {} return 0; } int g;'
        files = {"scripts/main.as": main("int n;", "n = 7; g = 8;", before=helpers), "cherub.json": {"timeoutMs": 2000}}
        game = self.watch(files)
        self.assertIn("bad", game.save(main("int n;", before=helpers + "int late = Throw();"), fails=True))
        self.assertIn("bad", game.save(main("int n; int late = Throw();", before=helpers), fails=True))
        self.assertIn("Loop", game.save(main("int n;", before=helpers + "int late = Loop();"), fails=True))
        self.assertEqual(game.save(main("int n;", shown='n + " " + g', before=helpers)), "7 8\n")
        game.stop(status=1)

    def test_scripts_that_are_broken_at_first_start_with_the_scene_once_they_compile(self):
        game = self.launch("class Main : Behaviour { oops }", ("Main", {"speed": 5}))
        self.assertIn("scripts/main.as:1:", game.until(WAITING))
        saved = user_files(game.folder / "scenes")
        script = game.folder / "scripts/main.as"
        for broken in "class Other {}", main("[Serialize] int speed;", before="int zero; int x = 1 / zero;"):
            (self.scratch / "draft").write_text(broken)
            (self.scratch / "draft").replace(script)
            game.until(WAITING, "ready")
        script.write_text(main("[Serialize] int speed = 1;", 'println("speed " + speed);'))
        self.assertTrue(game.until("ready").endswith("speed 5\n"))
        self.assertEqual(game.save(main("int speed;", shown="speed")), "5\n")
        game.stop()
        self.assertEqual(user_files(game.folder / "scenes"), saved)

    def test_a_scene_that_is_saved_while_its_script_is_broken_keeps_its_values(self):
        files = {"scripts/main.as": "class Main { oops }", "scenes/main.json": scene(("Main", {"speed": 5}))}
        path = self.project(files) / "scenes/main.json"
        self.cherub("scene", "save", path, status=None)
        self.assertEqual(json.loads(path.read_text())["entities"][0]["behaviours"][0]["fields"][0]["value"], 5)

    def test_a_change_of_numbers_is_refused(self):
        game = self.watch(
            {
                "scripts/main.as": main(""),
                "scripts/ready.as": "class Ready : Behaviour {" ' void Start() { println("ready"); } }',
            }
        )
        self.assertIn("needs a restart", game.save({"cherub.json": {"numbers": "fixed"}}, fails=True))


class Graph(WatchTest):
    def test_only_on_reload_fires_and_once_for_each_object(self):
        source = """
            class Helper { void OnReload() { println("helper"); } ~Helper() { println("destructor"); } }
            Helper shared_one;
            class Main : Behaviour {
                Helper@ helper = shared_one;
                void Start() { println("start"); }
                void OnEnable() { println("enable"); }
                void OnDisable() { println("disable"); }
                void OnDestroy() { println("destroy"); }
                void OnReload() override { println(entity.name); }
            }"""
        printed, _ = self.change(source, source.replace("Helper@", "int wider; Helper@"), "Main", "Main")
        self.assertEqual(sorted(printed.split()), ["E0", "E1", "helper"])

    def test_globals_keep_their_values_and_constants_take_new_ones(self):
        shown = 'score + " " + LIMIT + " " + NAME + " " + names[0] + " " + int(table["k"])'
        before = (
            'int score = 1; const int LIMIT = 10; const string NAME = "old"; array<string> names; dictionary table;'
        )
        start = 'score = 42; names.insertLast("a literal that is too long to be inline"); table["k"] = 3;'
        after = before.replace("10", "20").replace("old", "new")
        self.assertEqual(
            self.change(main("", start, before=before), main("", start, shown, after)),
            ("42 20 new a literal that is too long to be inline 3\n", ""),
        )

    def test_sharing_cycles_private_fields_and_weak_references_survive(self):
        node = "class Node { Node@ other; array<int>@ list; weakref<Node> weak; }"
        members = "private Node a; private Node b; Entity friend;"
        start = """@a.other = b; @b.other = a; @a.list = array<int>(1); @b.list = a.list; @a.weak = b;
                   friend = Scene::Find("E1");"""
        shown = """(a.list is b.list) + " " + (a.other is b && b.other is a) + " " + (a.weak.get() is b) + " " +
                   friend.name"""
        wider = node.replace("{", "{ double first; string second;")
        self.assertEqual(
            self.change(main(members, start, before=node), main(members, start, shown, wider)),
            ("true true true E1\n", ""),
        )

    def test_a_delegate_runs_the_new_body_and_fails_once_that_is_deleted(self):
        def version(result, functions=True):
            make = f"@a = F(this.Method); @b = Plain; @c = function() {{ return {result}; }};" if functions else ""
            return f"""
                funcdef int F();
                {f"int Plain() {{ return {result}; }}" if functions else ""}
                void Try(F@ f) {{ try {{ println("" + f()); }} catch {{ println("error"); }} }}
                class Main : Behaviour {{
                    F@ a; F@ b; F@ c;
                    {f"int Method() {{ return {result}; }}" if functions else ""}
                    void Start() {{ {make} }}
                    void OnReload() {{ Try(a); Try(b); Try(c); }}
                }}"""

        game = self.watch(version(1))
        self.assertEqual(game.save(version("1 + 1")), "2\n2\n2\n")
        printed = game.save(version(3, functions=False))
        self.assertEqual(printed.splitlines().count("error"), 3, printed)
        self.assertIn("Plain", printed)

    def test_timers_tweens_and_subscriptions_go_on_with_the_new_code(self):
        source = """
            class Ping {}
            funcdef void PingListener(Ping@ ping);
            class Main : Behaviour {
                TaskHandle@ timer; TaskHandle@ tween; bool isNew;
                void Start() {
                    @timer = Timer::Every(0.05, Routine(this.Tick));
                    @tween = Tween::Number(0, 1, 10000, Tween::NumberSetter(this.Set));
                    Events::Listen(PingListener(this.Hear));
                }
                void Set(float value) { if (isNew) { println("old tween"); tween.Stop(); } }
                void Tick() { if (isNew) { println("old timer"); timer.Stop(); Events::Broadcast(Ping()); } }
                void Hear(Ping@ ping) { println("old event"); println("done"); }
                void OnReload() { isNew = true; }
            }"""
        game = self.watch(source)
        game.save(source.replace("old", "new").replace("bool isNew", "string wider; bool isNew"))
        self.assertEqual(game.until("done"), "new tween\nnew timer\nnew event\n")

    def test_a_coroutine_goes_on_past_new_constants_and_is_cancelled_by_name_if_its_code_changed(self):
        source = """
            class Main : Behaviour {
                bool go;
                void Start() { StartCoroutine(Routine(this.Patrol)); StartCoroutine(Routine(this.Chase)); }
                void Chase() { while (!go) WaitSteps(1); println("chase"); }
                void Patrol() { string kept = entity.name; while (!go) WaitSteps(1); WaitSteps(3); println(kept + " old"); println("done"); }
                void OnReload() { go = true; }
            }"""
        game = self.watch(source)
        edited = source.replace(" old", " new").replace("Chase() {", "Chase() { for (int i = 0; i < 2; i++) Wait(1);")
        warnings = game.save(edited)
        self.assertIn("Chase", warnings)
        self.assertNotIn("Patrol", warnings)
        self.assertEqual(game.until("done"), "E0 new\n")

    def test_templates_make_the_new_classes(self):
        def version(members):
            bolt = f'class Bolt : Behaviour {{ {members} void Start() {{ println("power " + power); }} }}'
            return main("", shown='Scene::Spawn("Bolt").name', before=bolt)

        template = {"entities": scene(("Bolt", {"power": 3, "gone": 1}))["entities"][:1]}
        files = {
            "scripts/main.as": version("[Serialize] int power; [Serialize] int gone;"),
            "templates/Bolt.json": template,
        }
        printed, warnings = self.change(files, version("string wider; [Serialize] int power;"))
        self.assertEqual(printed, "power 3\nE0\n")
        self.assertIn("Bolt.json", warnings)


class Structure(WatchTest):
    def test_added_fields_take_their_defaults(self):
        after = main("array<int> list; int lives = 3; int n;", shown='list.length() + " " + lives + " " + n')
        self.assertEqual(self.change(main("int n;", "n = 7;"), after), ("0 3 7\n", ""))

    def test_reordered_fields_keep_their_values_and_a_removed_one_is_reported(self):
        printed, warnings = self.change(
            main("int a; string b; int dropped; double c;", 'a = 1; b = "two"; dropped = 9; c = 3;'),
            main("double c; string b; int a;", shown="a + b + c"),
        )
        self.assertEqual(printed, "1two3\n")
        self.assertIn("dropped", warnings)

    def test_a_field_or_class_is_renamed_by_its_id_or_former_name(self):
        before = main('[Id("x")] int a; int b; Old item;', "a = 1; b = 2; item.n = 3;", before="class Old { int n; }")
        members = '[FormerName("b")] int second; [Id("x")] int first; New item;'
        after = main(members, shown="first + second + item.n", before='[FormerName("Old")] class New { int n; }')
        self.assertEqual(self.change(before, after), ("123\n", ""))

    def test_a_retyped_field_is_converted_without_loss_or_takes_its_default(self):
        printed, warnings = self.change(
            main("int wide; float lossy; int big; string text;", 'wide = 5; lossy = 1.5; big = 300; text = "x";'),
            main("double wide; int lossy = 7; int8 big = 8; int text = 9;", shown="wide + lossy + big + text"),
        )
        self.assertEqual(printed, "5789\n")
        for name in "lossy", "big", "text":
            self.assertIn(name, warnings)
        self.assertNotIn("wide", warnings)

    def test_a_new_default_reaches_only_fields_that_were_never_set_or_changed(self):
        def version(default):
            return main(
                f"[Serialize] int speed = {default};", 'if (entity.name == "E1") speed++;', "entity.name + speed"
            )

        printed, _ = self.change(version(300), version(400), "Main", "Main", ("Main", {"speed": 300}))
        self.assertEqual(sorted(printed.split()), ["E0400", "E1301", "E2300"])

    def test_enum_members_keep_their_meaning_and_a_removed_one_is_reported(self):
        members = "Mood mood; array<Mood> past; Mood lost;"
        printed, warnings = self.change(
            main(
                members,
                "mood = Angry; past.insertLast(Sad); lost = Bored;",
                before="enum Mood { Calm, Angry, Sad, Bored }",
            ),
            main(members, shown="(mood == Angry) + (past[0] == Sad)", before="enum Mood { Sad, New, Calm, Angry }"),
        )
        self.assertEqual(printed, "truetrue\n")
        self.assertIn("Main::lost", warnings)

    def test_a_class_may_be_added_and_a_parent_changed(self):
        def version(parent, more="", shown='""'):
            classes = f"""{more} class A : Behaviour {{ int inherited; int Kind() {{ return 1; }} }}
                          class Main : {parent} {{ int own; void Start() {{ own = 5; inherited = 6; }}
                                                   void OnReload() {{ println("" + {shown}); }} }}"""
            return classes

        added = "class B : A { int fresh = 7; int Kind() override { return 2; } }"
        after = version("B", added, "own + inherited + fresh + cast<A>(this).Kind()")
        self.assertEqual(self.change(version("A"), after), ("5672\n", ""))

    def test_a_field_that_is_commented_out_and_restored_gets_its_value_back(self):
        game = self.watch(main("int n; array<string> kept;", 'n = 1; kept.insertLast("value");'))
        self.assertIn("kept", game.save(main("int n;")))
        game.save(main("int n; int other;"))
        self.assertEqual(game.save(main("int n, other; array<string> kept;", shown="kept[0]")), "value\n")

    def test_a_class_that_is_commented_out_and_restored_gets_its_objects_back(self):
        extra = """class Extra : Behaviour {
            int n; bool isBack;
            void Start() { n = 7; println("start"); }
            void OnDestroy() { println("destroy"); }
            void OnReload() { isBack = true; }
            void Update(float dt) { if (isBack) { println("n " + n); println("done"); isBack = false; } }
        }"""
        game = self.watch(main("", before=extra), "Main", "Extra")
        printed = game.save(main("", shown='Scene::Find("E1").name'))
        self.assertIn("Extra", printed)
        self.assertNotIn("destroy\n", printed)
        self.assertNotIn("start\n", game.save(main("", before=extra)))
        self.assertEqual(game.until("done"), "n 7\n")


class ProjectC(WatchTest):
    HEADER = """
        #include <cherub/cherub.h>
        typedef struct CHB_CLASS(Blueprintable) Turret {
            chb_behaviour base;
            CHB_PROPERTY() int health;
            int hits;
            uintptr_t address;
        } Turret;
        CHB_FUNCTION() void Turret_Hit(Turret *self);
        CHB_FUNCTION() int Turret_Hits(Turret *self);
        CHB_FUNCTION() bool Turret_KnowsAddress(Turret *self);
        CHB_FUNCTION() int step(void);
        """
    SOURCE = """
        #include "turret.h"
        #include <stdio.h>
        static int steps;
        int step(void) { return ++steps; }
        void Turret_Hit(Turret *self) { self->health -= 1; self->hits++; self->address = (uintptr_t)self; }
        int Turret_Hits(Turret *self) { return self->hits; }
        bool Turret_KnowsAddress(Turret *self) { return self->address == (uintptr_t)self; }
        void chb_project_object_moved(chb_context *cx, chb_object *from, chb_object *to) {
            puts(from != to && to->type->size > from->type->size ? "moved" : "wrong");
        }
        """
    SCRIPT = """
        class Cannon : Turret {
            int own;
            void Start() { health = 100; own = 5; Hit(); step(); }
            void OnReload() { bool stayed = KnowsAddress(); Hit(); println(health + " " + Hits() + " " + own + " " + stayed + " " + step()); }
        }"""

    def test_c_reloads_and_only_instances_that_change_size_move(self):
        files = {"scripts/turret.h": self.HEADER, "scripts/turret.c": self.SOURCE, "scripts/main.as": self.SCRIPT}
        game = self.watch(files, "Cannon")
        self.assertEqual(game.save(self.SCRIPT + "// C's own variables stay."), "98 2 5 true 2\n")
        self.assertEqual(game.save({"scripts/turret.c": self.SOURCE.replace("-= 1", "-= 10")}), "88 3 5 true 1\n")
        self.assertRegex(game.save({"scripts/turret.h": self.HEADER + "oops"}, fails=True), r"turret\.h:\d+:\d+: error")
        wider = self.HEADER.replace("base;", "base; CHB_PROPERTY() double range;")
        self.assertRegex(game.save({"scripts/turret.h": wider}), r"^moved\n78 4 5 false 1\n$")
        retyped = wider.replace("int hits", "long long spare, hits")
        self.assertRegex(game.save({"scripts/turret.h": retyped}), r"'Turret::hits'.*\n(moved\n)?68 1 5 false 1\n$")
        game.stop()

    def test_members_that_are_not_annotated_follow_their_names_though_the_size_stays(self):
        header = self.HEADER.replace("int hits;", "int hits; int spare; int more;")
        source = self.SOURCE.replace("to->type->size > from", "to->type->size == from")
        game = self.watch({"scripts/turret.h": header, "scripts/turret.c": source, "scripts/main.as": self.SCRIPT}, "Cannon")
        swapped = header.replace("int hits; int spare;", "int spare; int hits;")
        self.assertEqual(game.save({"scripts/turret.h": swapped}), "moved\n98 2 5 false 1\n")
        retyped = swapped.replace("int hits", "unsigned hits")
        self.assertRegex(game.save({"scripts/turret.h": retyped}), r"'Turret::hits'.*\n(moved\n)?97 1 5 false 1\n$")
        game.stop()

    def test_an_object_that_c_holds_is_followed_by_the_hook_or_else_stays_safe(self):
        header = """
            #include <cherub/cherub.h>
            typedef struct CHB_CLASS(Blueprintable) Hero { chb_base base; CHB_PROPERTY() int level; } Hero;
            CHB_FUNCTION() void Crown(Hero *hero);
            CHB_FUNCTION() int ChampionLevel(void);
            CHB_FUNCTION() void Abdicate(chb_context *cx);
            """
        source = """
            #include "hero.h"
            static chb_object *champion;
            void Crown(Hero *hero) { chb_retain(champion = (chb_object *)hero); }
            int ChampionLevel(void) { return champion->type->name[0] == 'K' ? ((Hero *)champion)->level : -1; }
            void Abdicate(chb_context *cx) { chb_release(cx, champion); champion = NULL; }
            """
        hook = """void chb_project_object_moved(chb_context *cx, chb_object *from, chb_object *to) {
                if (champion != from) return;
                chb_retain(champion = to);
                chb_release(cx, from);
            }"""
        classes = "class Knight : Hero { /**/ } class Court { ~Court() { Abdicate(); } }"
        script = main("Knight hero; Court court;", "Crown(hero);", "(++hero.level * 10 + ChampionLevel())", classes)
        for text, expected in (source + hook, ["11\n", "22\n"]), (source, ["10\n", "20\n"]):
            game = self.watch({"scripts/hero.h": header, "scripts/hero.c": text, "scripts/main.as": script})
            self.assertEqual([game.save(script.replace("/**/", more)) for more in ("vec3 a;", "vec3 a, b;")], expected)
            game.stop()


class NoChange(WatchTest):
    """A reload of the same code, at any frame, never alters what a game prints."""

    BUSY = """
        int Announce() { println("initialiser"); return Random::Int(0, 1000); }
        int first = Announce();
        class Ping { int value; }
        funcdef void PingListener(Ping@ ping);
        class Link { Link@ next; int id; ~Link() { println("end of " + id); } }
        dictionary seen;
        class Main : Behaviour {
            array<Link@> links; weakref<Link> oldest; int roll = Random::Int(0, 1000); int count;
            void Start() {
                StartCoroutine(Routine(this.Walk));
                Timer::Every(0.12, Routine(this.Tick));
                Tween::Number(0, 9, 1.5, Tween::NumberSetter(this.Lift), Tween::OutQuad);
                Events::Listen(PingListener(this.Hear));
            }
            void Lift(float height) { transform.position.y = height; }
            int Descend(int depth) { string mine = "depth " + depth; WaitSteps(Random::Int(1, 4)); if (depth > 0) Descend(depth - 1); println(mine); return depth; }
            void Walk() { while (true) println("walked " + (count + Descend(Random::Int(0, 4)))); }
            void Tick() { Ping ping; ping.value = Random::Int(0, 50); Events::Broadcast(ping); }
            void Hear(Ping@ ping) { seen["k" + ping.value] = count; println(join(seen.getKeys(), ",")); }
            void Update(float dt) {
                if (++count % 5 != 0) return;
                Link link; link.id = count; links.insertLast(link);
                if (oldest.get() is null) @oldest = link;
                if (links.length() > 3) links.removeAt(0);
                Entity made = Scene::CreateEntity("made " + count);
                if (count % 15 == 0) Scene::Find("made " + (count - 10)).Destroy();
                println(first + " " + roll + " " + transform.position.y + " " + (oldest.get() is null));
            }
        }"""

    def check(self, project, options, frame_count, rounds):
        arguments = "run", project, "--mode", MODE, "--trace", "--frames", frame_count, *options
        plain = self.cherub(*arguments)
        self.assertTrue(plain.stdout)
        for seed in range(rounds):
            frames = random.Random(seed).sample(range(1, frame_count + 1), 5)
            result = self.cherub(*arguments, *(f"--reload-at={frame}" for frame in frames))
            lines = result.stderr.splitlines()
            others = [line for line in lines if not line.startswith("cherub: reloaded")]
            self.assertEqual(len(lines) - len(others), len(frames), [line for line in lines if "cherub: " in line][:9])
            for got, expected in zip([result.stdout.splitlines(), others], [plain.stdout, plain.stderr]):
                difference = next((pair for pair in zip(got, expected.splitlines()) if pair[0] != pair[1]), None)
                self.assertIsNone(difference, f"with reloads at {frames}")
                self.assertEqual(len(got), len(expected.splitlines()), f"with reloads at {frames}")

    def test_in_a_game_of_tasks_events_and_destructors(self):
        files = {"scripts/main.as": self.BUSY + "class Ready : Behaviour {}", "scenes/main.json": scene("Main", "Main")}
        self.check(self.project(files), [], 120, rounds=8)

    def test_in_the_example(self):
        self.needs("CHERUB_LUA")
        example = self.example("planet-defence")
        self.check(example, ["--replay", example / "recordings/victory.json"], 900, rounds=2)
