"""What editors read: as.predefined, launch.json, and the output that the extension's problem matcher takes apart."""

import json
import re
import subprocess
import time

from harness import CHERUB, ROOT, CherubTest

HEADER = """
    #include <cherub/cherub.h>
    /* Shoots at things. */
    typedef struct CHB_CLASS(Blueprintable) Turret {
        chb_behaviour base;
        /* Dies at zero. */
        CHB_PROPERTY(EditAnywhere) int health;
    } Turret;
    /* Keeps it below a million. */
    CHB_FUNCTION(Namespace = "game::score", Name = "Limit") static inline int limit(int points) { return points; }
"""
LIBRARY = """
    typedef float toy_real;
    typedef struct toy_point { toy_real x, in; } toy_point;
    typedef toy_point toy_vector;
    typedef enum toy_mode { TOY_SLOW, TOY_FAST = 4 } toy_mode;
    #define TOY_LIMIT 12
    static inline void toy_move(toy_point *point, toy_real out) { point->x += out; }
"""


class Definitions(CherubTest):
    def test_everything_is_declared_though_no_script_compiles(self):
        files = {"scripts/turret.h": HEADER, "lib/toy.h": LIBRARY, "scripts/broken.as": 'void f( { "'}
        project = self.project({**files, "cherub.json": {"bind": [{"header": "toy.h", "include": ["lib"]}]}})
        self.cherub("defs", project)
        text = (project / "as.predefined").read_text()
        for expected in (
            "// Shoots at things.\nclass Turret : Behaviour {\n    Turret();\n    // Dies at zero.\n    int health;\n",
            "namespace game {\n    namespace score {\n        // Keeps it below a million.\n        int Limit(int points);",
            "class array<T> {",
            "T@ GetScript<T>() const;",
            "void WaitSteps(int steps);",
            "typedef float toy_real;",
            "class toy_vector : toy_point",
            "float in_;",
            "TOY_FAST = 4",
            "const int TOY_LIMIT;",
            "void toy_move(toy_point &inout point, float out_);",
        ):
            self.assertIn(expected, text)
        self.assertNotRegex(text, "__stub|__of__|int ?&in[,)]")

    def test_what_a_script_hides_is_left_out(self):
        project = self.project({"scripts/a.as": "class vec2 {}"})
        self.cherub("defs", project)
        self.assertNotIn("class vec2 {", (project / "as.predefined").read_text().splitlines())

    def test_a_folder_that_is_no_project_is_an_error(self):
        self.cherub("defs", self.scratch / "nothing", "--watch", status=2)

    def test_watching_keeps_it_current(self):
        for command in ("defs", "run"):
            files = {"scripts/a.as": "", "scenes/main.json": {"version": 1, "entities": []}, "as.predefined": ""}
            project = self.project(files, command)
            with subprocess.Popen([CHERUB, command, project, "--watch"], env=self.environment(), stderr=subprocess.DEVNULL) as process:
                try:
                    self.wait_for("class Behaviour", project)
                    self.project({"scripts/turret.h": HEADER}, command)
                    self.wait_for("class Turret", project)
                finally:
                    process.kill()

    def test_a_file_that_comes_just_after_the_first_reading_is_seen(self):
        for attempt in range(5):
            project = self.project({"scripts/a.as": "", "as.predefined": ""}, f"early{attempt}")
            time.sleep(0.05)  # so that nothing else looks new
            with subprocess.Popen([CHERUB, "defs", project, "--watch"], env=self.environment(), stderr=subprocess.DEVNULL) as process:
                try:
                    self.wait_for("class Behaviour", project, pause=0)
                    self.project({"scripts/turret.h": HEADER}, project.name)
                    self.wait_for("class Turret", project)
                finally:
                    process.kill()

    def wait_for(self, text, project, pause=0.05):
        deadline = time.monotonic() + 120
        while text not in (project / "as.predefined").read_text():
            self.assertLess(time.monotonic(), deadline, text)
            time.sleep(pause)


class VisualStudioCode(CherubTest):
    extension = json.loads((ROOT / "vscode/package.json").read_text())["contributes"]

    def test_a_new_project_has_the_extensions_configurations(self):
        self.cherub("new", "project", "game")
        written = json.loads((self.scratch / "game/.vscode/launch.json").read_text())
        self.assertEqual(written["configurations"], self.extension["debuggers"][0]["initialConfigurations"])

    def test_the_problem_matcher_finds_errors_and_failures_but_no_stack(self):
        pattern = re.compile(self.extension["problemMatchers"][0]["pattern"]["regexp"], re.MULTILINE)
        for body, status, expected in (("oops;", 2, ("2", "1", "error")), ("Assert::Fail();", 1, ("2", "", ""))):
            project = self.project({"scripts/my a.as": f"[Test] void A() {{\n{body} }}"})
            problems = pattern.findall(self.cherub("test", ".", cwd=project, status=status).stderr)
            self.assertEqual([problem[:4] for problem in problems], [("scripts/my a.as", *expected)])
