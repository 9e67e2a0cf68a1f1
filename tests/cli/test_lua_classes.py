"""Lua classes in the one registry: what they declare, and one hierarchy with C and AngelScript under both settings."""

import json
import subprocess

from harness import CHERUB, MODES, CherubTest, user_files

TURRET = {
    "scripts/turret.h": """
        #include <cherub/cherub.h>
        typedef struct CHB_CLASS(Blueprintable) Turret {
            chb_behaviour base;
            CHB_PROPERTY(EditAnywhere, Default = 100) int health;
        } Turret;
        CHB_FUNCTION() void Turret_Damage(Turret *self, int amount);
        CHB_EVENT() int Turret_Armour(Turret *self, int amount);
        CHB_EVENT(Override) void Turret_Update(Turret *self, float dt);
    """,
    "scripts/turret.c": """
        #include "turret.h"
        void Turret_Damage(Turret *self, int amount) { self->health -= CHB_DISPATCH(Turret, Armour, self, amount); }
        int Turret_Armour(Turret *self, int amount) { return amount - 1; }
        void Turret_Update(Turret *self, float dt) { self->health += 1; }
    """,
}


def lua_class(name, parent, body="", above=""):
    return f"{above}local {name} = {parent}:extend()\n{body}\nreturn {name}\n".encode()


def scene(*behaviours):
    listed = [{"name": each} if isinstance(each, str) else each for each in behaviours]
    return {"entities": [{"id": i + 1, "name": each["name"], "behaviours": [each]} for i, each in enumerate(listed)]}


class LuaTest(CherubTest):
    def under_both_settings(self, files, *arguments, modes=("vm",), config=None, status=0):
        """Requires the same output of each, and returns the last result."""
        results = []
        for mode in modes:
            for lua in MODES:
                project = self.project({**files, "cherub.json": {"mode": mode, "lua": lua, **(config or {})}})
                results.append(self.cherub(arguments[0], ".", *arguments[1:], cwd=project, status=status))
                self.assertEqual(results[0].stdout, results[-1].stdout, f"mode {mode}, lua {lua}")
                self.assertEqual(results[0].stderr, results[-1].stderr, f"mode {mode}, lua {lua}")
        return results[-1]


class Declarations(LuaTest):
    def listing(self, files):
        return [line.strip() for line in self.cherub("classes", ".", cwd=self.project(files)).stdout.splitlines()]

    def test_defaults_and_annotations_give_static_types(self):
        listing = self.listing(
            {
                "scripts/mood.as": "enum Mood { Calm, Angry }",
                "scripts/guard.lua": """
                    ---[Id("g-1")]
                    ---@class Guard : Behaviour
                    ---@field target Entity
                    ---[Range(0, 5), Serialize]
                    ---@field ratio float
                    ---@field private secret integer
                    ---@field friend Guard?
                    ---@field scores table<string, integer>
                    local Guard = Behaviour:extend()
                    local BASE <const> = 3
                    Guard.speed = 1.5
                    Guard.count = BASE * 2
                    Guard.tags = {"a", "é\\"\\n"}
                    Guard.weights = {1, 2.5}
                    Guard.dir = vec3(1, 0, -0.5)
                    Guard.mood = Mood.Angry
                    Guard.least = math.mininteger
                    Guard.class = true
                    ---[Transient]
                    Guard.clock = 0.0
                    Guard.shared = {}
                    function Guard:Update() end
                    function Guard:Fire() end
                    ---@param amount int
                    ---@param names string[]
                    ---@return Guard?
                    function Guard:Hit(amount, names) return self end
                    function Guard:Loose(amount) end
                    return Guard
                """,
            }
        )
        first = listing.index('class Guard : Behaviour  (lua, scripts/guard.lua:9) [Id("g-1")]')
        expected = [
            "Entity target [EditAnywhere]",
            "float ratio [Range(0, 5)] [Serialize]",
            "int64 secret",
            "Guard@ friend",
            "dictionary scores",
            "double speed = 1.5 [EditAnywhere]",
            "int64 count = 6 [EditAnywhere]",
            'array<string> tags = ["a","é\\"\\n"] [EditAnywhere]',
            "array<double> weights = [1.0,2.5] [EditAnywhere]",
            "vec3 dir = [1.0, 0.0, -0.5] [EditAnywhere]",
            'Mood mood = "Angry" [EditAnywhere]',
            "int64 least = -9223372036854775808 [EditAnywhere]",
            "bool class = true [EditAnywhere]",
            "double clock = 0.0 [Transient]",
            "Guard()",
            "void Update(float dt) override",
            "void Fire()",
            "Guard@ Hit(int amount, array<string>@ names)",
        ]
        self.assertEqual(listing[first + 1 : first + 1 + len(expected)], expected)
        self.assertFalse([line for line in listing if "Loose" in line or "shared" in line])

    def test_a_mistake_is_an_error_at_its_line(self):
        cases = [
            (b"local x = = 1", "1:11: error: expected an expression"),
            (lua_class("A", "Nobody"), "1:1: error: A cannot extend Nobody, since there is no class"),
            (lua_class("A", "A"), "1:1: error: the ancestors of A form a cycle"),
            (lua_class("A", "Sealed"), "1:1: error: "),
            (lua_class("Sealed", "Object"), "1:1: error: the name Sealed is taken by the type at scripts/b.as:1"),
            (lua_class("A", "Object", "local B = A:extend()"), "2:1: error: a file holds one class"),
            (lua_class("A", "Behaviour", "function A.Update(dt) end"), "2:1: error: Update is a method, so write it with a colon"),
            (lua_class("A", "Object", "---@type number\nA.x = math.random()"), "3:1: error: the default of 'x' must be a constant"),
            (lua_class("A", "Object", "---@type integer\nA.x = 1.5"), "3:1: error: the default of 'x' must be a constant"),
            (lua_class("A", "Object", "---[Serialize]\nA.x = {}"), "3:1: error: 'x' has attributes, so it needs a type"),
            (lua_class("A", "Object", "---[Range(1 2), 3]\nA.x = 1"), "3:1: error: the attributes above this cannot be read"),
            (b"---[Test]\nfunction T(x) end", "2:1: error: T has attributes, so it needs a ---@param"),
            (lua_class("A", "Object", '---[Id("x")]\nA.a = 1\n---[Id("x")]\nA.b = 1'), '5:1: error: the Id "x" is already used'),
        ]
        for source, expected in cases:
            project = self.project({"scripts/a.lua": source, "scripts/b.as": "final class Sealed {}"})
            with self.subTest(expected):
                self.assertIn(f"scripts/a.lua:{expected}", self.cherub("check", ".", cwd=project, status=2).stderr)

    def test_an_override_in_angelscript_cannot_miss_by_its_types(self):
        guard = lua_class("Guard", "Behaviour", "---@param amount integer\nfunction Guard:Hit(amount) end")
        project = self.project({"scripts/guard.lua": guard, "scripts/boss.as": "class Boss : Guard {\nvoid Hit(float amount) {} }"})
        errors = self.cherub("check", ".", cwd=project, status=2).stderr
        self.assertIn("scripts/boss.as:2:6: error: 'Hit' is a method of Guard, and must be declared as 'void Hit(int64 amount)'", errors)

    def test_a_call_of_an_untyped_method_says_what_it_lacks(self):
        guard = lua_class("Guard", "Object", "function Guard:Hit(amount) end")
        project = self.project({"scripts/guard.lua": guard, "scripts/a.as": "void f(Guard@ guard) { guard.Hit(1); }"})
        self.assertIn("scripts/guard.lua:2:1: note: only Lua can call Guard:Hit, until", self.cherub("check", ".", cwd=project, status=2).stderr)

    def test_a_call_of_an_untyped_global_function_says_what_it_lacks(self):
        cases = {
            "---@param kind string\nfunction Summon(kind, count) end": "'count' has a ---@param",
            "---@param kind Text\nfunction Summon(kind) end": "each ---@param and ---@return names a type",
            "\nfunction Summon() return 1 end": "its result has a ---@return",
            "\nfunction Summon() end": "it has an annotation",
        }
        for source, advice in cases.items():
            project = self.project({"scripts/b.lua": f"{source}\nfunction mon() end".encode(), "scripts/a.as": "void f() { Summon(); }"})
            errors = self.cherub("check", ".", cwd=project, status=2).stderr
            self.assertIn(f"scripts/b.lua:2:1: note: only Lua can call Summon, until {advice}", errors)
            self.assertEqual(errors.count("note:"), 1)

    def test_a_new_class_extends_a_parent_of_any_language(self):
        project = self.project({**TURRET, "scripts/a.as": "namespace ai { class Brain : Behaviour {} }", "scenes/main.json": scene("Turret")})
        for name, parent in (("A", "Behaviour"), ("B", "Turret"), ("C", "ai::Brain"), ("D", "A")):
            self.cherub("new", "class", project, name, "--lang", "lua", "--parent", parent, "--attach", "Turret")
        self.cherub("new", "class", project, "E", "--parent", "D")
        before = user_files(project)
        self.cherub("new", "class", project, "end", "--lang", "lua", status=2)
        self.assertEqual(user_files(project), before)
        self.under_both_settings({}, "run", "--frames", 1, "--dump", "out.json")
        behaviours = json.loads((project / "out.json").read_text())["entities"][0]["behaviours"]
        self.assertEqual([each["name"] + each["provider"] for each in behaviours], ["Turretc", "Alua", "Blua", "Clua", "Dlua"])


class Hierarchy(LuaTest):
    def test_each_language_extends_and_calls_the_others(self):
        files = {
            **TURRET,
            "scripts/guard.lua": """
                local Guard = Turret:extend()
                Guard.speed = 1.5
                Guard.health = 50
                function Guard:Armour(amount) return Guard.super.Armour(self, amount) - 2 end
                function Guard:Title() return "guard" end
                function Guard:Update(dt)
                    Guard.super.Update(self, dt)
                    self.transform.position.x = self.transform.position.x + self.speed
                    self:Damage(20)
                    print(self:Title(), self.health, self.transform.position.x, self:is(ai.Boss))
                end
                return Guard
            """,
            "scripts/boss.as": """
                namespace ai {
                    enum Plan { Hold = 2 }
                    class Boss : Guard {
                        int rank = 1;
                        int Armour(int amount) override { return Guard::Armour(amount) - Think(Hold); }
                        string Title() override { return "boss " + rank + " of " + Guard::Title(); }
                        int Think(Plan plan) const { return plan; }
                    }
                }
            """,
            "scripts/a chief é.lua": b"\xef\xbb\xbf"
            + lua_class("Chief", "ai.Boss", "Chief.rank = 7\nfunction Chief:Think(plan) return plan * 3 end").replace(b"\n", b"\r\n"),
            "scenes/main.json": scene("Guard", "ai::Boss", {"name": "Chief", "fields": [{"name": "speed", "value": 4}]}),
        }
        result = self.under_both_settings(files, "run", "--frames", 1, modes=MODES)
        self.assertEqual(result.stdout, "guard\t34\t1.5\tfalse\nboss 1 of guard\t36\t1.5\ttrue\nboss 7 of guard\t40\t4.0\ttrue\n")

    def test_constructors_interfaces_modules_and_global_functions(self):
        files = {
            "scripts/lib/point.lua": """
                ---@class Point : Object, Measured
                local Point = Object:extend()
                Point.x = 0.0
                ---@param x number
                function Point:new(x) self.x = x end
                function Point:Size() return self.x end
                return Point
            """,
            "scripts/far.lua": lua_class(
                "Far", 'require("lib.point")', "---@param x number\nfunction Far:new(x) Far.super.new(self, x * 10) end"
            ),
            "scripts/same.lua": lua_class("Same", "Point"),
            "scripts/lib/sums.lua": "local sums = {}\nfunction sums.twice(n) return n * 2 end\nreturn sums",
            "scripts/api.lua": """
                local sums = require("sums")
                local bonus = LEVEL
                ---@param n integer
                ---@return integer
                function score(n) return sums.twice(n) + bonus end
                ---[Test]
                function LuaCreates() Assert.Equal(measure(Far(2)) + Same(1).x, 21) end
            """,
            "scripts/main.as": """
                interface Measured { double Size(); }
                int LEVEL = parseInt("5");
                double measure(Measured@ thing) { return thing.Size(); }
                [Test] void AngelScriptCreates() { Assert::Equal(measure(Far(3)) + Same(2).x + score(4), 45); }
            """,
        }
        self.assertIn("2 passed, 0 failed", self.under_both_settings(files, "test").stderr)

    def test_lua_starts_before_a_global_that_needs_it(self):
        files = {
            "scripts/a.lua": 'local word = string.rep("a", 2)\n---@return string\nfunction Word() return word end',
            "scripts/b.as": 'string early = Word(); [Test] void Started() { Assert::Equal(early, "aa"); }',
        }
        self.assertIn("1 passed", self.under_both_settings(files, "test").stderr)

    def test_events_have_the_numbers_of_the_world(self):
        body = "Mover.speed = fixed(60)\nfunction Mover:Update(dt) print((self.speed * dt).raw) end"
        files = {"scripts/mover.lua": lua_class("Mover", "Behaviour", body), "scenes/main.json": scene("Mover")}
        result = self.under_both_settings(files, "run", "--frames", 1, config={"numbers": "fixed"})
        self.assertAlmostEqual(int(result.stdout), 4096, delta=60)

    def test_an_error_has_one_stack_through_the_languages(self):
        files = {
            **TURRET,
            "scripts/guard.lua": lua_class("Guard", "Turret", 'function Guard:Armour(amount)\nerror("no armour")\nend\nfunction Guard:Start()\nhurt(self)\nend'),
            "scripts/hurt.as": "void hurt(Turret@ turret) {\nturret.Damage(1);\n}",
            "scenes/main.json": scene("Guard"),
        }
        errors = self.under_both_settings(files, "run", "--frames", 1, modes=MODES, status=1).stderr
        stack = ["Guard:Armour (scripts/guard.lua:3)", "hurt (scripts/hurt.as:2)", "Guard:Start (scripts/guard.lua:6)"]
        self.assertEqual(errors, "scripts/guard.lua:3: no armour\n" + "".join(f"  at {each}\n" for each in stack))


class Scenes(LuaTest):
    def test_an_override_follows_its_ids_through_a_rename(self):
        def guard(name, field):
            body = f'---[Id("f-1")]\n{name}.{field} = 1.5\nfunction {name}:Start() print(self.{field}) end'
            return {"scripts/guard.lua": lua_class(name, "Behaviour", body, '---[Id("c-1")]\n')}

        project = self.project({**guard("Guard", "speed"), "scenes/main.json": scene({"name": "Guard", "fields": [{"name": "speed", "value": 3}]})})
        self.cherub("scene", "save", project / "scenes/main.json")
        saved = json.loads((project / "scenes/main.json").read_text())["entities"][0]["behaviours"][0]
        self.assertEqual((saved["id"], saved["provider"], saved["fields"][0]["id"]), ("c-1", "lua", "f-1"))
        self.assertEqual(self.under_both_settings(guard("Sentry", "pace"), "run", "--frames", 1).stdout, "3.0\n")

    def test_a_watched_edit_keeps_the_fields(self):
        def counter(word):
            body = f'A.count = 0\nfunction A:Start() self.count = 7 print("ready") end\nfunction A:OnReload() print("{word}", self.count) end'
            return {"scripts/a.lua": lua_class("A", "Behaviour", body)}

        for lua in MODES:
            project = self.project({**counter("old"), "scenes/main.json": scene("A"), "cherub.json": {"lua": lua}}, lua)
            command = [CHERUB, "run", project, "--watch"]
            with subprocess.Popen(command, env=self.environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as game:
                try:
                    self.assertEqual(game.stdout.readline(), "ready\n")
                    self.project(counter("new"), lua)
                    self.assertIn("new\t7\n", iter(game.stdout.readline, ""))
                finally:
                    game.kill()

    def test_an_edit_is_never_hidden_by_the_cache(self):
        for word in ("one", "two"):
            files = {"scripts/a.lua": lua_class("A", "Behaviour", f'function A:Start() print("{word}") end'), "scenes/main.json": scene("A")}
            self.assertEqual(self.in_both_modes("run", self.project(files), "--frames", 1).stdout, word + "\n")


class Tools(LuaTest):
    SOURCE = """
        local function spin(turns)
            local sum = 0
            for i = 1, turns do
                sum = (sum + i * i) % 1000003
            end
            if sum < 0 then
                print("never")
            end
            return sum
        end
        local Top = Behaviour:extend()
        Top.sum = 0
        function Top:Update() self.sum = spin(20000) end
        ---[Test]
        function Spins()
            Assert.Equal(spin(3),
                         14)
        end
        return Top
    """

    def test_coverage_counts_lua_lines(self):
        for lua in MODES:
            project = self.project({"scripts/top.lua": self.SOURCE, "cherub.json": {"lua": lua}})
            self.cherub("test", project, "--coverage", project / "lcov.info")
            lines = (project / "lcov.info").read_text().splitlines()
            self.assertIn(f"SF:{project}/scripts/top.lua", lines)
            self.assertLessEqual({"DA:2,1", "DA:4,3", "DA:7,0", "DA:9,1", "DA:13,0", "DA:16,1"}, set(lines), lua)

    def test_a_profile_names_lua_functions_and_their_callers(self):
        for lua in MODES:
            project = self.project({"scripts/top.lua": self.SOURCE, "scenes/main.json": scene("Top"), "cherub.json": {"lua": lua}})
            self.cherub("run", ".", "--frames", 1000, "--profile", "trace.json", cwd=project)
            trace = json.loads((project / "trace.json").read_text())
            frames = trace["shared"]["frames"]
            stacks = {tuple((frames[i]["name"], frames[i].get("file")) for i in sample) for sample in trace["profiles"][0]["samples"]}
            self.assertIn(["Top:Update", "spin"], [[name for name, file in stack if file and file.endswith("top.lua")] for stack in stacks], lua)

    def test_verify_compares_the_two_settings_by_what_is_declared(self):
        body = """
            local total = 0
            A.ticks = 0
            ---@type Routine?
            A.later = nil
            function A:Start() self.own = {1} self.later = function() total = total + self.own[1] end end
            function A:Update() self.later() self.ticks = total StartCoroutine(self.Rest, self) end
            function A:Rest() Tween.Number(0, 1, 1, function(x) end) WaitSteps(2) total = total + 1 end
        """
        project = self.project({"scripts/a.lua": lua_class("A", "Behaviour", body), "scenes/main.json": scene("A")})
        self.assertIn("the modes agree up to frame 3\n", self.cherub("verify", project, "--frames", 3).stderr)

    def test_an_error_has_the_same_stack_under_both_settings(self):
        body = """
            local function fail() error("no") end
            local tools = {}
            function tools.sort() table.sort({2, 1, 3}, function() fail() end) end
            M.Assigned = function(self) tools.sort() end
            function M:Passing() return self:Assigned() end
            function M:Start() Timer.After(0.01, function() self:Passing() end) end
        """
        source = lua_class("M", "Behaviour", body, above="---@class A\n")
        project = self.project({"scripts/a.lua": source, "scenes/main.json": scene("A")})
        frames = [line.split()[1] for line in self.cherub("run", project, "--frames", 3, status=1).stderr.splitlines()]
        self.assertEqual(frames[1:], ["fail", "function", "tools.sort", "A:Assigned", "function"])
        self.assertIn("the modes agree up to frame 3, and report the same", self.cherub("verify", project, "--frames", 3).stderr)

    def test_exec_runs_a_file_from_its_top(self):
        project = self.project({"a.lua": 'print(7 // 2, 7 / 2)\nerror("stop")'})
        for mode in MODES:
            result = self.cherub("exec", "a.lua", "--mode", mode, cwd=project, status=1)
            self.assertEqual((result.stdout, result.stderr.splitlines()[0]), ("3\t3.5\n", "a.lua:2: stop"))
