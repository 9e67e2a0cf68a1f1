"""AngelScript source as people write it: files, directives, attributes, C parents, and what is refused."""

import json
import os

from harness import CherubTest

HELLO = 'void main() { println("hi"); }\n'


class SourceTest(CherubTest):
    def output(self, files):
        return self.cherub("exec", "main.as", cwd=self.project(files)).stdout

    def errors(self, files):
        return self.cherub("exec", "main.as", cwd=self.project(files), status=2).stderr


class Files(SourceTest):
    def test_each_file_is_included_once_whatever_its_path(self):
        files = {
            "main.as": '#include "lib/a.as"\n#include "link.as"\nvoid main() { println("" + a + b); }',
            "lib/a.as": '#include "../main.as"\n#include "./b.as"\nint a = 1;',
            "lib/b.as": "#include 'a.as'\nint b = 2;",
        }
        os.symlink("lib/b.as", self.project(files) / "link.as")
        self.assertEqual(self.output({}), "12\n")

    def test_a_missing_include_is_an_error_at_its_line(self):
        errors = self.errors({"main.as": '// first\n  #include "gone.as"\n' + HELLO})
        self.assertRegex(errors, r"^main.as:2:3: error: cannot include 'gone.as': No such file")

    def test_a_folder_cannot_be_included(self):
        self.assertIn("it is a folder", self.errors({"main.as": '#include "lib"\n' + HELLO, "lib/a.as": ""}))

    def test_an_error_in_an_included_file_names_that_file(self):
        errors = self.errors({"main.as": '#include "lib/a.as"\n' + HELLO, "lib/a.as": "// first\nint a = nothing;"})
        self.assertRegex(errors, r"^lib/a.as:2:9: error: ")

    def test_directives_in_comments_and_strings_are_text(self):
        source = '// #include "a"\n/* #if X */ void main() { println("#endif" + """#include "b" """); }'
        self.assertEqual(self.output({"main.as": source}), '#endif#include "b" \n')

    def test_code_under_an_undefined_word_is_left_out_and_keeps_its_lines(self):
        source = '#if NO\n#include "gone.as"\n#if NESTED\n#endif\nnonsense\n#endif\nvoid main() { oops(); }'
        self.assertRegex(self.errors({"main.as": source}), r"^main.as:7:15: error: ")

    def test_check_warns_that_else_brings_nothing_back(self):
        project = self.project({"scripts/a.as": "#if NO\n#else\nint lost;\n#endif\n"})
        self.assertRegex(self.cherub("check", project).stderr, r"a.as:2:1: warning: AngelScript has no #else")

    def test_an_unknown_directive_says_which_there_are(self):
        self.assertRegex(self.errors({"main.as": "#define X 1\n" + HELLO}), r"^main.as:1:1: error: .*#include")

    def test_how_an_editor_saves_a_file_changes_no_literal_or_place(self):
        source = 'void main() { print("""a\nb"""); }\n'
        for saved in (b"\xef\xbb\xbf" + source.encode(), source.replace("\n", "\r\n").encode()):
            self.assertEqual(self.output({"main.as": saved}), "a\nb")
        self.assertRegex(self.errors({"main.as": b"\xef\xbb\xbfint a = b;"}), r"^main.as:1:9: ")
        self.assertRegex(self.errors({"main.as": b"// one\rint a = b;\r"}), r"^main.as:2:9: ")

    def test_utf16_is_refused_by_name(self):
        for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
            self.assertIn("UTF-16", self.errors({"main.as": HELLO.encode(encoding)}))

    def test_a_character_that_only_looks_right_is_named(self):
        self.assertRegex(self.errors({"main.as": "int\u00a0a;"}), r"^main.as:1:4: error: .*no-break space")
        self.assertRegex(self.errors({"main.as": "string a = \u201cx\u201d;"}), r"^main.as:1:12: error: .*curly quote")
        source = '[Tooltip("\u00e9")] [caf\u00e9] int a; // \u00e9\n\ufeffvoid main() { println("\u00e9"); }'
        self.assertEqual(self.output({"main.as": source}), "\u00e9\n")

    def test_exec_shows_no_warning_and_check_shows_them_after_errors(self):
        source = "void main() { return; int unreachable; }\n"
        self.assertEqual(self.cherub("exec", "main.as", cwd=self.project({"main.as": source})).stderr, "")
        project = self.project({"scripts/a.as": source + "void f() { oops(); }"}, name="game")
        self.assertRegex(
            self.cherub("check", project, status=2).stderr, r"^\S*a.as:2:12: error: .*\n\S*a.as:1:\d+: warning"
        )

    def test_an_array_of_what_cannot_be_created_is_an_error_at_its_line(self):
        for use in ("class B { array<A> many; }", "void f() { array<A> many; }"):
            source = f"class A {{ A(int) {{}} }}\n{use}\n{HELLO}"
            self.assertRegex(self.errors({"main.as": source}), r"^main.as:2:\d+: error: ")


class Names(SourceTest):
    def test_a_scripts_own_names_hide_the_additions(self):
        source = """
            class vec2 { int only = 4; }
            int min(int a, int b) { return 100; }
            int lerp = 3;
            void main() { vec2 v; println("" + v.only + min(1.5f, 2.5f) + lerp); }
        """
        self.assertEqual(self.output({"main.as": source}), "41003\n")

    def test_an_enumerator_or_a_property_hides_an_addition(self):
        source = """
            enum Kind { min, max, vec2 }
            int get_sign() property { return 9; }
            void main() { int most = max; println("" + most + vec2 + sign); }
        """
        self.assertEqual(self.output({"main.as": source}), "129\n")

    def test_a_local_variable_may_have_the_name_of_an_added_type(self):
        self.assertEqual(self.output({"main.as": 'void main() { int vec2 = 5; println("" + vec2); }'}), "5\n")

    def test_the_worlds_names_are_free_under_exec(self):
        source = """
            class Behaviour { void Update() { println("own"); } }
            class Entity : Behaviour { int GetScript = 1; void Update() { Behaviour::Update(); } }
            void main() { Entity().Update(); }
        """
        self.assertEqual(self.output({"main.as": source}), "own\n")


class Limits(SourceTest):
    def test_absurd_nesting_is_refused_at_its_line(self):
        source = "void main() {\n int a = " + "(" * 50000 + "1" + ")" * 50000 + "; }"
        self.assertRegex(self.errors({"main.as": source}), r"^main.as:2:\d+: error: brackets are nested")

    def test_a_property_as_an_out_argument_is_named_as_a_cause(self):
        source = """
            class Cell { int value { get { return 1; } set {} } Cell@ next { get { return this; } } }
            void fill(int &out value) { value = 1; }
            void main() { Cell cell; fill(cell.next.value); }
        """
        self.assertRegex(self.errors({"main.as": source}), r"^main.as:3:\d+: error: .*&out parameter")

    def test_a_bare_method_as_an_argument_is_shown_its_proper_form(self):
        source = "funcdef void F(); void run(F@ f) {} class A { void Go() { run(this.Go); } } void main() {}"
        self.assertRegex(self.errors({"main.as": source}), r"main.as:1:\d+: error: .*Routine\(this.Patrol\)")

    def test_a_function_with_too_many_parameters_is_refused_at_its_line(self):
        source = HELLO + "void wide(" + ", ".join(f"int p{i}" for i in range(65)) + ") {}"
        self.assertRegex(self.errors({"main.as": source}), r"^main.as:2:\d+: error: .*64 parameters")


class ProjectTest(CherubTest):
    def play(self, files):
        scene = {"entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
        project = self.project({**files, "scenes/main.json": scene})
        return self.in_both_modes("run", project, "--frames", 1).stdout.splitlines()

    def assert_refused(self, files, place, *words):
        errors = self.cherub("check", self.project(files), status=2).stderr
        self.assertRegex(errors, rf"^\S*scripts/{place}:(\d+:)? error: ")
        for word in words:
            self.assertIn(word, errors.splitlines()[0])
        self.assertNotIn("stub", errors)


class Attributes(ProjectTest):
    def test_moving_a_file_keeps_its_ids(self):
        def ids(files, name):
            listing = json.loads(self.cherub("classes", self.project(files, name), "--json").stdout)
            return sorted(line for line in json.dumps(listing, indent=1).splitlines() if '"id"' in line)

        source = '[Id("door-1")] class Door { int width; } namespace ui { class Button {} }'
        before = ids({"scripts/a.as": source}, "before")
        self.assertEqual(before, ids({"scripts/deep/b.as": "// moved\n" + source}, "after"))
        self.assertTrue(any("door-1" in line for line in before))

    def test_a_duplicate_id_names_both_places(self):
        files = {"scripts/a.as": '[Id("x")] class A {}', "scripts/b.as": '// copy\n[Id("x")] class B {}'}
        self.assert_refused(files, "b.as:2", '"x"', "a.as:1")
        files = {"scripts/a.as": 'class A { [Id("f")] int a; }', "scripts/b.as": 'class B : A { [Id("f")] int b; }'}
        self.assert_refused(files, "b.as:1", '"f"', "a.as:1")
        files = {"scripts/a.as": '[Id("g")] void f() {}', "scripts/b.as": '[Id("g")] void g() {}'}
        self.assert_refused(files, "b.as:1", '"g"', "a.as:1")

    def test_a_malformed_attribute_is_a_warning_at_its_place(self):
        project = self.project({"scripts/a.as": "class A {\n  [Serialize Range(0, 1)] int a;\n}"})
        self.assertRegex(self.cherub("check", project).stderr, r"a.as:2:3: warning: .*expected ','")


class Behaviours(ProjectTest):
    def test_a_class_argument_works_on_any_receiver(self):
        source = """
            namespace game { class Planet : Behaviour { int size = 7; } }
            namespace game { int size_of(Entity e) { return e.GetScript<Planet>().size; } }
            class Main : Behaviour {
                array<Entity> all = {Scene::CreateEntity("p")};
                void Start() {
                    if (true) (all[0]).AddScript<game::Planet>();
                    println("" + Scene::Find("p").GetScript<game::Planet>().entity.GetScript<game::Planet>().size);
                    println("" + cast<Main>(this).all[0].GetScript<game::Planet>().size + game::size_of(all[0]));
                    println("" + (1 > (entity).GetScript<Main>().all.length()) + (entity.GetScript<game::Planet>() is null));
                }
            }
        """
        self.assertEqual(self.play({"scripts/a.as": source}), ["7", "77", "falsetrue"])

    def test_columns_are_the_authors_after_a_rewritten_call(self):
        line = "class A : Behaviour { void Start() { entity.GetScript<A>().Start(); Behaviour::Start(); oops(); } }"
        self.assert_refused({"scripts/a.as": line}, f"a.as:1:{line.index('oops') + 1}", "oops")

    def test_a_behaviour_handle_has_the_members_of_its_class(self):
        source = """
            interface Named { string Name(); }
            class Other : Behaviour, Named {
                void Update(float dt) { Behaviour::Update(dt); println("update"); }
                string Name() { return entity.name; }
            }
            class Main : Behaviour {
                void Start() {
                    array<Behaviour@> all = {Scene::CreateEntity("o").AddScript("Other"), this};
                    all[0].Update(0);
                    all[0].transform.position.x += 2;
                    weakref<Behaviour> weak(all[0]);
                    println(cast<Named>(all[0]).Name() + weak.get().entity.transform.position.x + (all[1] is this));
                    all[0].entity.Destroy();
                }
            }
        """
        self.assertEqual(self.play({"scripts/a.as": source}), ["update", "o2true"])

    def test_a_copy_stays_on_its_own_entity(self):
        source = """
            class Other : Behaviour { int score; }
            class Main : Behaviour {
                void Start() {
                    Other@ a = Scene::CreateEntity("a").AddScript<Other>(), b = Scene::CreateEntity("b").AddScript<Other>();
                    b.score = 3;
                    a = b;
                    println(a.entity.name + a.transform.entity.name + a.score);
                }
            }
        """
        self.assertEqual(self.play({"scripts/a.as": source}), ["aa3"])

    def test_an_event_with_another_signature_is_an_error_at_its_line(self):
        for method in ("void Update() {}", "void Update(double dt) {}", "int Update(float dt) { return 0; }",
                       "void Update(float dt) const {}", "void Update(float dt) {} void Update(int) {}"):  # fmt: skip
            with self.subTest(method):
                source = f"class A : Behaviour {{}}\nclass B : A {{\n  {method}\n}}"
                self.assert_refused({"scripts/a.as": source}, "a.as:3", "Update(float")

    def test_what_the_world_does_not_allow_is_an_error_at_its_line(self):
        for source in (
            "class A : Behaviour { void Start() { entity = Entity(); } }",
            "class A : Behaviour { void Start() { @transform = null; } }",
            "class A : Behaviour { Entity entity; }",
            "class A : Transform {}",
            "void f() { Behaviour b; }",
            "void f() { Transform t; }",
            "class Entity {}",
            "class Behaviour {}",
            "interface I : Behaviour {}",
            "class A : Behaviour { int Start; }",
        ):
            with self.subTest(source):
                self.assert_refused({"scripts/a.as": "// refused\n" + source}, "a.as:2")


TOWER_H = """
    #include <cherub/cherub.h>
    typedef struct CHB_CLASS(Blueprintable) Tower {
        chb_behaviour base;
        CHB_PROPERTY(Default = 5) int health;
        CHB_PROPERTY() chb_string label;
    } Tower;
    CHB_FUNCTION() static inline int Tower_Health(const Tower *self) { return self->health; }
    CHB_EVENT(Abstract) void Tower_Fire(Tower *self);
    CHB_EVENT(Override, Final) static inline void Tower_OnDisable(Tower *self) {}
"""


class CParents(ProjectTest):
    def test_a_value_type_may_name_a_class_that_scripts_extend(self):
        header = (
            TOWER_H
            + """
    typedef struct CHB_STRUCT() Aim { CHB_PROPERTY() Tower *tower; } Aim;
    CHB_FUNCTION() static inline int Aim_Compare(const Aim *self, Tower *other) { return self->tower == other; }
"""
        )
        source = """
            class Main : Tower {
                void Fire() { println("fire " + label + health); }
                void Start() {
                    Tower::Start();
                    health++;
                    Aim aim;
                    @aim.tower = this;
                    aim.tower.label = "main";
                    aim.tower.health += 2;
                    aim.tower.Fire();
                    Behaviour@ plain = aim.tower;
                    println(plain.entity.name + aim.tower.Health() + aim.Compare(cast<Tower>(plain)));
                }
            }
        """
        self.assertEqual(self.play({"scripts/tower.h": header, "scripts/a.as": source}), ["fire main8", "Main81"])

    def test_what_the_annotations_forbid_is_explained_at_its_line(self):
        for source, place, words in (
            ("class A : Tower {\n void Fire() {}\n int Health() const { return 1; } }", 3, "not an event"),
            ("class A : Tower {\n void Fire() {}\n void OnDisable() {} }", 3, "final"),
            ("class A : Tower {\n void Fire() {\n Tower::Fire(); } }", 3, "abstract"),
            ("abstract class A : Tower {}\nclass B : A {}", 2, "must override the abstract event 'Fire'"),
            ("// twice\nclass Tower {}", 2, "tower.h:2"),
        ):
            with self.subTest(source):
                self.assert_refused({"scripts/tower.h": TOWER_H, "scripts/a.as": source}, f"a.as:{place}", words)
