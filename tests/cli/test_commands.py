"""The commands, their options, their streams and their exit statuses."""

import json
import signal
import subprocess

from harness import CHERUB, CherubTest, user_files
from scenes import entity, game

COMMANDS = ("exec", "run", "check", "verify", "classes", "new project")

# It gives the two modes a real difference: only the interpreter leaves `vm` in the context.
TELLER = {
    "scripts/teller.h": """
        #include <cherub/cherub.h>
        CHB_FUNCTION() bool interpreted(chb_context *cx);""",
    "scripts/teller.c": """
        #include "teller.h"
        bool interpreted(chb_context *cx) { return cx->vm != NULL; }""",
}


class Usage(CherubTest):
    def test_each_command_has_help(self):
        overview = self.cherub("--help").stdout
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"usage: cherub {command} ", self.cherub(*command.split(), "--help").stdout)
        self.assertIn("usage: cherub new project", self.cherub("new", "--help").stdout)
        self.assertRegex(self.cherub("--version").stdout, r"\Acherub \d+\.\d+\.\d+\n\Z")

    def test_wrong_usage_says_what_is_wrong(self):
        for words, message in [
            ("", "usage: cherub COMMAND"),
            ("fly", "unknown command 'fly'"),
            ("new thing", "unknown command 'new thing'"),
            ("run", "PROJECT is missing"),
            ("run a b", "unexpected argument 'b'"),
            ("run a --fast", "unknown option '--fast'"),
            ("run a -", "unknown option '-'"),
            ("run a --frames", "--frames needs a value"),
            ("run a --frames -1", "--frames takes a whole number, not '-1'"),
            ("run a --frames 99999999999999999999", "--frames takes a whole number"),
            ("run a --mode jit", "--mode is vm or native, not 'jit'"),
            ("run a --dump no/where.json", "no/where.json: error: cannot write it"),
            ("classes a --json=yes", "--json takes no value"),
            ("verify a", "--frames is required"),
            ("run nowhere", "nowhere: error:"),
            ("exec nothing.as", "nothing.as: error:"),
        ]:
            with self.subTest(words):
                result = self.cherub(*words.split(), status=2)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stdout, "")


class Exec(CherubTest):
    def test_main_gives_the_status(self):
        self.assertEqual(self.script('int main() { print("x"); return 7; }', status=7).stdout, "x")

    def test_a_script_needs_a_main_and_has_no_world(self):
        self.assertIn("main.as:1:", self.script("void main(int n) {}", status=2).stderr)
        self.script("class Entity { int n; } class Behaviour {} void main() { Entity e; e.n = 1; }")

    def test_deep_recursion_works_and_endless_recursion_is_an_exception(self):
        source = """
            int depth(int n) { if (n == 0) return 0; int below = depth(n - 1); return below % 1000003 + 1; }
            void main() { println("" + depth(400000)); try { depth(-1); } catch { println(getExceptionInfo()); } }"""
        self.assertEqual(self.script(source).stdout, "400000\nStack overflow\n")

    def test_output_comes_before_the_exception_that_followed_it(self):
        project = self.project({"main.as": 'void main() { println("first"); throw("second"); }'})
        result = self.command("/bin/sh", "-c", '"$0" exec main.as 2>&1', CHERUB, cwd=project, status=1)
        self.assertTrue(result.stdout.startswith("first\nmain.as:1: second\n"), result.stdout)


class Projects(CherubTest):
    def test_a_new_project_runs_and_is_never_overwritten(self):
        project = self.scratch / "mes jeux" / "été"
        self.cherub("new", "project", project)
        self.cherub("check", project)
        result = self.in_both_modes("run", project, "--frames", 61)
        self.assertEqual(result.stdout, "Top is ready\nTop has finished turn 1\n")
        (project / "scripts/Spinner.as").write_text("// mine")
        before = user_files(project)
        self.assertIn("not empty", self.cherub("new", "project", project, status=2).stderr)
        self.assertEqual(user_files(project), before)

    def test_a_compile_error_stops_every_command(self):
        project = self.project(game("class A : Behaviour {\n  void Start() { nope(); } }", entity("a", "A")))
        for words in ("run --frames 1", "run --frames 1 --mode native", "check", "classes", "verify --frames 1"):
            result = self.cherub(*words.split(), ".", cwd=project, status=2)
            self.assertRegex(result.stderr, r"(?m)^scripts/game.as:2:18: error: ")
            self.assertEqual(result.stdout, "")

    def test_scene_is_found_from_here_or_from_the_project(self):
        files = game("class A : Behaviour { void Start() { println(entity.name); } }", entity("main", "A"))
        project = self.project({**files, "scenes/other.json": {"entities": [entity("other", "A")]}})
        for path in ("scenes/other.json", "project/scenes/other.json", project / "scenes/other.json"):
            self.assertEqual(self.cherub("run", "project", "--frames", 0, "--scene", path).stdout, "other\n")
        self.assertIn("gone.json: error:", self.cherub("run", project, "--scene", "gone.json", status=2).stderr)

    def test_real_time_flushes_each_line_and_dumps_when_interrupted(self):
        script = """class A : Behaviour {
            [Serialize] int steps;
            void Update(float dt) { if (++steps == 3) println("three"); } }"""
        project = self.project(game(script, entity("a", "A")))
        words = [CHERUB, "run", project, "--dump", project / "out.json"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, env=self.environment()) as process:
            try:
                self.assertEqual(process.stdout.readline(), b"three\n")
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(60), 0)
            finally:
                process.kill()
        dumped = json.loads((project / "out.json").read_text())
        self.assertGreaterEqual(dumped["entities"][0]["behaviours"][0]["fields"][0]["value"], 3)

    def test_classes_lists_both_languages(self):
        project = self.example("planet-defence")
        listing = self.cherub("classes", project).stdout
        self.assertRegex(listing, r"(?s)\n    abstract class Turret : Behaviour .*\n        class Laser : Turret ")
        self.assertIn("float range = 15.0 [EditAnywhere] [Range(1, 60)]", listing)
        classes = {each["name"]: each for each in json.loads(self.cherub("classes", project, "--json").stdout)["classes"]}
        turret, laser = classes["Turret"], classes["Laser"]
        self.assertEqual((turret["provider"], turret["abstract"]), ("c", True))
        self.assertEqual(turret["id"], "c8e4a1f6-72b9-4d03-8a5e-19f7d2b6c470")
        self.assertEqual((laser["provider"], laser["parent"], laser["abstract"]), ("angelscript", "Turret", False))
        self.assertEqual(turret["fields"][0]["default"], 15)
        heat = laser["fields"][0]
        self.assertEqual((heat["name"], heat["type"], heat["saved"]), ("mostHeat", "int", True))
        self.assertIn({"name": "Range", "arguments": [0, 10]}, heat["attributes"])


class Verify(CherubTest):
    def verify(self, in_third_step, status):
        script = """
            class Node { Node@ next; array<int> marks(2); }
            int total;
            class A : Behaviour {
                private int steps;
                private Node node;
                void Start() { @node.next = node; }
                void Update(float dt) { print("."); if (++steps == 3) { %s } }
            }"""
        project = self.project({**game(script % in_third_step, entity("a", id=1), entity("b", "A", id=2)), **TELLER})
        return self.cherub("verify", ".", "--frames", 5, cwd=project, status=status).stderr

    def test_it_names_the_first_frame_entity_and_field(self):
        self.assertEqual(
            self.verify("node.marks[1] = interpreted() ? 1 : 2;", 1),
            '.: the modes first differ in frame 3, at entity "b" (id 2), field A.node.marks[1]\n'
            "  vm:     A.node.marks[1] = 1\n  native: A.node.marks[1] = 2\n",
        )

    def test_it_sees_globals_output_exceptions_and_entities(self):
        for statement, message in [
            ("total++;", "at globals, field total"),
            ('println("!");', "in their output or exceptions"),
            ('throw("!");', "in their output or exceptions"),
            ('Scene::CreateEntity("c");', "in which entities exist"),
        ]:
            self.assertIn(f"differ in frame 3, {message}", self.verify(f"if (interpreted()) {statement}", 1))

    def test_it_sees_coroutines_timers_and_tweens_before_they_act(self):
        for statement, field in [
            ("if (interpreted()) Timer::After(9, function() {});", "count"),
            ("Timer::After(interpreted() ? 8 : 9, function() {});", "task[0].due"),
            ("Tween::Number(0, 1, interpreted() ? 8 : 9, function(value) {});", "task[0].duration"),
            ("StartCoroutine(function() { bool b = interpreted(); Wait(9); total = b ? 1 : 2; });", "task[0].frames"),
        ]:
            self.assertIn(f"differ in frame 3, at tasks, field {field}", self.verify(statement, 1))

    def test_the_same_exception_is_agreement(self):
        self.assertIn("agree up to frame 5, and report the same script exceptions", self.verify('throw("!");', 0))
