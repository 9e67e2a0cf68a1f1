"""`cherub test`, and the scripts' Assert."""

import xml.etree.ElementTree as ElementTree

from harness import CherubTest

WORLD = {
    "scripts/game.as": """
        int counter = 0;
        class Mover : Behaviour { void Update(float dt) { transform.position.x += 1; } }
        class Faulty : Behaviour { void Update(float dt) { throw("a <bad> & \\"odd\\" \\x01 day"); } }
        [Test] void First() { Assert::Equal(++counter, 1); Scene::CreateEntity("left"); println("first"); }
        [Test] void Second() { Assert::Equal(++counter, 1); Assert::False(Scene::Find("left").valid); }
        [Test(Scene = "arena")] void Waits() {
            WaitSteps(3);
            Assert::Equal(Scene::Find("hero").transform.position, vec3(3, 0, 0));
        }
        [Test] void Requests() { Scene::Request("arena"); WaitSteps(1); Assert::True(Scene::Find("hero").valid); }
        [Test] void FailsLate() {
            Wait(0.5f);
            Assert::Equal(1 + 1, 3, "sums");
        }
        [Test] void FailsElsewhere() { Scene::CreateEntity("x").AddScript("Faulty"); WaitSteps(2); }
        [Test(Frames = 5)] void FailsToEnd() { while (true) WaitSteps(1); }
        namespace deep { [Test] void Last() {} }
    """,
    "scenes/arena.json": {"version": 1, "entities": [{"name": "hero", "behaviours": [{"name": "Mover"}]}]},
}

# Each with its message, or None if it holds.
ASSERTIONS = {
    "Equal(int8(-1), -1)": None,
    "Equal(0.1f, 0.1)": None,
    "Equal(fixed(1.5), 1.5)": None,
    "Equal(a, b)": None,
    "Equal(Pair(1), Pair(1))": None,
    "Equal(@pair, @pair)": None,
    "Equal(@none, null)": None,
    "NotEqual(@pair, @Pair(1))": None,
    "Near(vec3(1, 2, 3), vec3(1, 2, 3.0001f))": None,
    "Equal(~uint64(0), -1)": "Expected -1, but got 18446744073709551615",
    'Equal("a", "b", "why")': 'Expected "b", but got "a": why',
    'Equal("1", 1)': 'Expected 1, but got "1"',
    "Equal(a, longer)": "Expected [1, 2, 3], but got [1, 2]",
    "Equal(Red, Green)": "Expected Green, but got Red",
    "Equal(Pair(1), Pair(2))": 'Expected Pair(2, "x"), but got Pair(1, "x")',
    "Equal(@pair, null)": 'Expected null, but got @Pair(1, "x")',
    "Equal(vec2(1, 2), vec2(1, 3))": "Expected vec2(1, 3), but got vec2(1, 2)",
    "Near(1.5, 1, 0.25)": "Expected 1 within 0.25, but got 1.5, which is off by 0.5",
    "NotEqual(true, true)": "Expected anything but true",
    "True(false)": "Expected true, but got false",
    "False(true)": "Expected false, but got true",
    'Fail("no")': "Failed: no",
}


class ScriptTests(CherubTest):
    def test_each_test_has_a_fresh_world_and_may_wait(self):
        project = self.project(WORLD)
        result = self.in_both_modes("test", ".", "--junit", "out.xml", cwd=project, status=1)
        lines = result.stderr.splitlines()
        passed = [line[5:] for line in lines if line.startswith("PASS ")]
        self.assertEqual(passed, ["First", "Second", "Waits", "Requests", "deep::Last"])
        self.assertIn("FAIL FailsLate\nscripts/game.as:13: Expected 3, but got 2: sums\n", result.stderr)
        self.assertIn("scripts/game.as:16: The test was still waiting after 5 frames", lines)
        self.assertEqual((result.stdout, lines[-1]), ("first\n", "5 passed, 3 failed"))

        suite = ElementTree.parse(project / "out.xml").find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("8", "3"))
        self.assertEqual(suite.find("*[@name='First']/system-out").text, "first\n")
        message = suite.find("*[@name='FailsElsewhere']/failure").get("message")
        self.assertEqual(message, 'scripts/game.as:3: a <bad> & "odd" ? day')

    def test_a_filter_chooses_by_name(self):
        project = self.project(WORLD)
        result = self.cherub("test", project, "--filter", "Sec", "--filter", "deep::")
        self.assertEqual(result.stderr, "PASS Second\nPASS deep::Last\n2 passed, 0 failed\n")
        self.assertIn("no test's name contains 'x9'", self.cherub("test", project, "--filter", "x9", status=2).stderr)

    def test_assertions_show_their_values(self):
        checks = "".join(
            f'try {{ Assert::{call}; println("None"); }} catch {{ println(getExceptionInfo()); }}\n' for call in ASSERTIONS
        )
        result = self.script(
            'enum Hue { Red, Green } class Pair { int n; string s = "x"; Pair() {} Pair(int m) { n = m; } }\n'
            f"void main() {{ array<int> a = {{1, 2}}, b = a, longer = {{1, 2, 3}}; Pair@ pair = Pair(1), none;\n{checks}}}"
        )
        self.assertEqual(result.stdout.splitlines(), [str(message) for message in ASSERTIONS.values()])

    def test_a_cycle_is_shown_in_part(self):
        source = "class Node { Node@ next; } void main() { Node n; @n.next = n; Assert::Equal(@n, null); }"
        result = self.cherub("exec", self.project({"main.as": source}) / "main.as", status=1)
        self.assertIn("@Node(@Node(...))", result.stderr)

    def test_a_function_that_cannot_be_a_test_is_an_error(self):
        for source in ("[Test] int f() { return 1; }", "[Test] void f(int x) {}", "class A { [Test] void f() {} }",
                       "[Test(3)] void f() {}", '[Test(Scene = "none")] void f() {}', "[Test] void f() { oops; }"):
            with self.subTest(source):
                result = self.cherub("test", ".", cwd=self.project({"scripts/a.as": source}), status=2)
                self.assertRegex(result.stderr, r"^scripts/a.as:1:\d+: error: ")

    def test_a_test_that_never_returns_fails_alone(self):
        files = {"cherub.json": {"timeoutMs": 50}, "scripts/a.as": "[Test] void A() { for (;;) {} } [Test] void B() {}"}
        self.assertRegex(self.cherub("test", self.project(files), status=1).stderr, r"(?s)FAIL A.*timed out.*PASS B")

    def test_fixed_point_projects_have_tests(self):
        source = "[Test] void A() { Wait(fixed(0.1)); Assert::Near(fixed3(1, 2, 3), fixed3(1, 2, 3)); }"
        project = self.project({"cherub.json": {"numbers": "fixed"}, "scripts/a.as": source})
        self.assertEqual(self.cherub("test", project).stderr, "PASS A\n1 passed, 0 failed\n")

    def test_coverage_counts_inlined_and_unreached_lines(self):
        source = """
            int Sign(int x) {
                if (x < 0)
                    return -1;
                return 1;
            }
            class Idle : Behaviour {
                void Start() { println("never"); }
            }
            [Test] void Signs() {
                for (int i = 0; i < 3; i++)
                    Assert::Equal(Sign(i), 1);
                WaitSteps(1);
                Sign(5);
            }
        """
        project = self.project({"scripts/a.as": source})
        self.cherub("test", project, "--coverage", "lcov.info")
        lines = (self.scratch / "lcov.info").read_text().splitlines()
        self.assertEqual([line for line in lines if line.startswith("SF:")], [f"SF:{project}/scripts/a.as"])
        for line in ("DA:2,4", "DA:3,0", "DA:4,4", "DA:7,0", "DA:11,3", "DA:12,1", "DA:13,1", "end_of_record"):
            self.assertIn(line, lines)
        result = self.cherub("test", project, "--coverage", "lcov.info", "--mode", "native", status=2)
        self.assertIn("--coverage needs --mode vm", result.stderr)
