"""Typed Lua gives Lua's own results on both back ends and on every target, or says what to write instead."""

import json

import re

from harness import MODES, ROOT, CherubTest

PROGRAMS = ROOT / "tests/typed_lua/programs"
IDIOMS = ROOT / "tests/typed_lua/idioms"
EMPTY_SCENE = {"scenes/main.json": {"entities": []}}


def scene(*names):
    return {"scenes/main.json": {"entities": [{"name": name, "behaviours": [{"name": name}]} for name in names]}}


class TypedLuaTest(CherubTest):
    def run_project(self, files, frames=0, status=0, **config):
        project = self.project({**EMPTY_SCENE, **files, "cherub.json": {"lua": "native", "timeoutMs": 60000, **config}})
        return self.cherub("run", ".", "--frames", frames, cwd=project, status=status)

    def same_as_liblua(self, files, frames=0, status=0, modes=MODES, **config):
        expected = self.run_project(files, frames, status, lua="vm", **config)
        for mode in modes:
            result = self.run_project(files, frames, status, mode=mode, **config)
            self.assertEqual(result.stdout, expected.stdout, mode)
            self.assertEqual(result.stderr.partition("\n")[0], expected.stderr.partition("\n")[0], mode)
        return expected.stdout

    def check_recordings(self, mode):
        paths = sorted(PROGRAMS.glob("*.lua"))
        files = {f"scripts/{path.name}": path.read_bytes() for path in paths}
        result = self.run_project(files, mode=mode)
        expected = "".join(path.with_suffix(".expected").read_text() for path in paths)
        self.assertEqual(result.stdout.replace("scripts/", ""), expected)

    def check_idioms(self, mode):
        files = {f"scripts/{path.name}": path.read_bytes() for path in IDIOMS.glob("*.lua")}
        self.assertGreater(len(self.same_as_liblua(files, frames=2, modes=[mode]).splitlines()), 100)


class Conformance(TypedLuaTest):
    def test_the_recordings_are_those_of_lua(self):
        for path in sorted(PROGRAMS.glob("*.lua")):
            printed = self.command("lua5.4", path.name, cwd=PROGRAMS).stdout
            self.assertEqual(printed, path.with_suffix(".expected").read_text())

    def test_the_interpreter_prints_what_lua_prints(self):
        self.check_recordings("vm")

    def test_everyday_idioms_mean_what_they_mean_on_liblua(self):
        self.check_idioms("vm")

    def test_a_formula_that_also_takes_floats_puts_no_tag_on_an_integer(self):
        source = """
            local function clamp(x, low, high) return math.max(low, math.min(high, x)) end
            local function fraction(x) return clamp(x, 0.0, 1.0) end
            local hero = {health = 5, stamina = 0.5, mixed = 1}
            hero.health, hero.stamina, hero.mixed = clamp(hero.health + 9, 0, 10), fraction(2.5), clamp(0.5, 0, 1)
            print(hero.health, hero.stamina, hero.mixed, clamp(-0.5, 0, 1), pcall(clamp, nil, 0, 1))"""
        self.same_as_liblua({"scripts/main.lua": source}, modes=["vm"])
        self.cherub("translate", ".", "--out", "out", cwd=self.project({}))
        translated = (self.project({}) / "out/translated/script_module.c").read_text()
        self.assertEqual(set(re.findall(r"(health|stamina|mixed)_tag", translated)), {"mixed"})

    def test_text_that_grows_at_its_end_is_not_copied(self):
        source = """
            local text, count = "", 0
            for i = 1, math.random(40, 40) do text, count = text .. i .. (i % 2 == 0 and ", " or 0), count + 1 end
            print((text:gsub("(%d),", "<%1>")), count)"""
        self.same_as_liblua({"scripts/main.lua": source}, modes=["vm"])
        self.cherub("translate", ".", "--out", "out", cwd=self.project({}))
        translated = (self.project({}) / "out/translated/script_module.c").read_text()
        self.assertRegex(translated, r"chb_string_append\(cx, &(text|result)")
        self.assertNotRegex(translated, r"chb_string_add\(cx, &(text|result)")

    def test_a_coroutine_needs_no_world(self):
        source = "print(coroutine.wrap(function() coroutine.yield(7) end)(), (pcall(coroutine.yield)))"
        self.assertEqual(self.cherub("exec", self.project({"a.lua": source}) / "a.lua", "--mode", "native").stdout, "7\tfalse\n")

    def test_a_function_that_ends_by_calling_itself_needs_no_stack(self):
        source = """local function sum(n, total) if n == 0 then return total end return sum(n - 1, total + n) end
            print(sum(5000000, 0))"""
        self.assertEqual(self.run_project({"scripts/main.lua": source}).stdout, "12500002500000\n")

    def test_a_type_crosses_a_long_chain_of_calls(self):
        links = [f"function F{i}(x) return (F{i + 1}(x)) end" for i in range(2500)]
        source = "\n".join([*links[::2], *links[1::2], "function F2500(x) return x + 0.5 end", "print(F2490(1), DEBUG and F0(1))"])
        self.assertEqual(self.run_project({"scripts/main.lua": "DEBUG = math.random(1) == 2\n" + source}).stdout, "1.5\tfalse\n")

    def test_an_endless_loop_times_out_even_under_pcall(self):
        loops = "while true do end", "::again:: goto again", "local t = {} t.__index = t x = setmetatable(t, t).y"
        for loop in loops:
            source = f"while true do pcall(function() {loop} end) end"
            result = self.run_project({"scripts/main.lua": source}, status=1, timeoutMs=100)
            self.assertIn("main.lua:1: ", result.stderr)

    def test_endless_recursion_is_an_error(self):
        source = "local function deeper(n) return 1 + deeper(n + 1) end\nprint((pcall(deeper, 0)))"
        self.assertEqual(self.run_project({"scripts/main.lua": source}).stdout, "false\n")


GAME = {
    **scene("Hunter", "Prey"),
    "scripts/lib/stats.lua": """
        local stats = { calls = 0 }
        function stats.count() stats.calls = stats.calls + 1 return stats.calls end
        return stats
    """,
    "scripts/prey.as": """
        enum Mood { Calm, Afraid }
        int fright = 2;
        class Cry { string text; Cry(string given) { text = given; } }
        funcdef int Change(int value);
        int Apply(Change@ change, int value) { return change(value); }
        int Sum(array<int>@ items, int first = 100) {
            for (uint i = 0; i < items.length(); i++) first += items[i];
            return first;
        }
        void Halve(int whole, int &out half, string &out text) { half = whole / 2; text = "" + half; }
        class Prey : Behaviour {
            int health = 10;
            Mood mood;
            array<vec3> trail = {vec3(1, 2, 3)};
            void Hurt(int amount) { health -= amount; Events::Broadcast(Cry("ouch")); }
        }
    """,
    "scripts/path.lua": """
        local Path = Object:extend()
        function Path:new(length) self.length = length end
        function Path:__add(other) return Path(self.length + other.length) end
        function Path:__tostring() return "path of " .. self.length end
        return Path
    """,
    "scripts/hunter.lua": """
        local stats = require("lib.stats")
        ---@class Hunter : Behaviour
        ---@field marks table<string, integer>
        local Hunter = Behaviour:extend()
        Hunter.speed = 2.0
        Hunter.names = { "a", "b" }
        Hunter.velocity = vec3(0, 1, 0)

        function Hunter:Start()
            self.seen, self.timer = {}, 0
            self.prey = Scene.Find("Prey"):GetScript("Prey")
            StartCoroutine(self.Hunt, self, 2)
            Timer.After(0.05, function() print("later", stats.count()) end)

            local position = self.transform.position
            local alias = position
            alias.y = 4
            self.transform.position.z = 0.5
            self.prey.trail[1].x = 9
            print(position, self.transform.position, self.prey.trail[1], self.prey.trail[2])
            local own = vec3(1, 2, 2)
            local function flatten(v) v.y = 0 end
            flatten(own)
            print(own, (2 * -own + own / 2):length() > 0, own == vec3(1, 0, 2), fixed(1.5) * fixed(2) .. "")

            table.insert(self.names, "c")
            self.marks.wolf = 3
            for key, value in pairs(self.marks) do print(key, value, self.marks.bear, table.concat(self.names)) end
            fright = fright + 1
            print(Apply(function(x) return x * fright end, 5), Sum({ 1, 2 }), Sum({}, 1), Halve(9))
            print(Path(1) + Path(2.5), self:is(Behaviour), self.prey:is(Hunter), self.entity, self.prey)
            self.seen[self.prey] = "prey"
            print(pcall(throw, "the registry's"))
            print(self.seen[self.prey], self.seen[self], max(1, 2.5), lerp(0, 10, 0.25))
        end

        function Hunter:Hunt(times)
            for i = 1, times do
                local ok, step = pcall(function() WaitSteps(2) return i end)
                self.prey:Hurt(3)
                self.prey.mood = Mood.Afraid
                print(ok, step, self.prey.health, self.prey.mood, stats.count())
            end
            WaitUntil(function() return self.timer > 0.09 end)
            print("done", self.transform.position.x)
        end

        function Hunter:Update(dt)
            self.timer = self.timer + dt
            self.transform.position = self.transform.position + vec3(1, 0, 0) * self.speed * dt
        end
        return Hunter
    """,
}


class Gameplay(TypedLuaTest):
    def test_default_arguments_are_those_that_angelscript_passes(self):
        script = r"""
            enum Side { Left = 1, Right = 2 }
            void Show(int8 small = int8(3), float real = 2.f, uint mask = 0x1f, Side one = Side::Right,
                      int both = Side::Left | Side::Right, string text = "a, \"int\"") {
                println(small + " " + real + " " + mask + " " + one + " " + both + " " + text);
            }"""
        printed = self.same_as_liblua({"scripts/show.as": script, "scripts/main.lua": "Show()"}, modes=["vm"])
        self.assertEqual(printed, '3 2 31 2 3 a, "int"\n')

    def test_the_registry_means_what_it_means_on_liblua(self):
        self.assertIn("done", self.same_as_liblua(GAME, frames=10))

    def test_a_loop_sees_a_field_that_another_method_or_coroutine_replaces(self):
        source = """
            local Main = Behaviour:extend()
            function Main:Swap() self.grid = {{7, 8, 9}} end
            function Main:Start()
                self.grid = {{1, 2, 3}}
                for x = 1, 3 do io.write(self.grid[1][x]) end
                for x = 1, 3 do io.write(self.grid[1][x]) self:Swap() end
                StartCoroutine(function() for x = 1, 3 do io.write(self.grid[1][x]) WaitSteps(2) end end)
            end
            function Main:Update() self.grid = {{4, 5, 6}} end
            return Main"""
        scene = {"entities": [{"name": "Hero", "behaviours": [{"name": "Main"}]}]}
        folder = self.project({"cherub.json": {"lua": "native"}, "scenes/main.json": scene, "scripts/main.lua": source})
        for mode in "vm", "native":
            self.assertEqual(self.cherub("run", folder, "--frames", 8, "--mode", mode).stdout.strip(), "123189756")

    def test_a_listener_hears_what_its_annotation_names(self):
        source = "---@param cry Cry\nEvents.Listen(function(cry) print(cry.text) end)\nEvents.Broadcast(Cry('ouch'))"
        files = {"scripts/main.lua": source, "scripts/prey.as": GAME["scripts/prey.as"]}
        self.assertEqual(self.run_project(files).stdout, "ouch\n")

    def test_an_error_names_its_line(self):
        source = "local Broken = Behaviour:extend()\nfunction Broken:Start()\nprint(self.none.x)\nend\nreturn Broken"
        self.same_as_liblua({**scene("Broken"), "scripts/broken.lua": source}, status=1, modes=["vm"])


    def test_pairs_has_the_order_that_it_has_on_liblua(self):
        source = """
            local t = { "first", "second", zebra = 1, apple = 2, [10] = 3, [-1] = 4, [true] = 5, [20.5] = 6 }
            for round = 1, 40 do
                t["k" .. round * 7 % 11], t[round * 5 % 13 + 5], t["k" .. round % 11] = round, round, nil
                for key, value in pairs(t) do io.write(tostring(key), "=", value, " ") end
                io.write(round, "\\n")
            end
        """
        self.same_as_liblua({"scripts/main.lua": source}, modes=["vm"])

    def test_a_save_keeps_mixed_values_and_a_coroutine_of_luas_own(self):
        source = """
            local Keeper = Behaviour:extend()
            Keeper.names = { "a" }
            function Keeper:Start()
                self.things = { vec2(1, 2), self.entity, self.names, self }
                self.count = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)
                self.frame = 0
            end
            function Keeper:Update()
                self.frame = self.frame + 1
                print(self.count(), self.things[1].y, self.things[2].name, #self.things[3], self.things[4] == self)
                %s
            end
            return Keeper
        """
        files = {**scene("Keeper"), "scripts/keeper.lua": source % 'if self.frame == 3 then Save.Write("slot") end'}
        self.run_project(files, frames=4)
        files["scripts/keeper.lua"] = source % 'if self.frame == 1 then Save.Load("slot") end'
        self.assertEqual(self.run_project(files, frames=2).stdout.splitlines()[-1], "4\t2.0\tKeeper\t1\ttrue")

    def test_a_save_keeps_tables_closures_and_waiting_coroutines(self):
        source = """
            local Keeper = Behaviour:extend()
            local frame = 0
            function Keeper:Start()
                local key = {}
                self.counts = { [key] = 1, named = 2 }
                self.report = function() print(frame, self.counts[key], self.counts[("named"):lower()]) end
                StartCoroutine(function() WaitSteps(5) self.report() end)
            end
            function Keeper:Update()
                frame = frame + 1
                if frame == 2 then Save.Write("slot") end
            end
            return Keeper
        """
        self.run_project({**scene("Keeper"), "scripts/keeper.lua": source}, frames=3)
        loading = source.replace("if frame == 2 then Save.Write", "if frame == 1 then Save.Load")
        result = self.run_project({**scene("Keeper"), "scripts/keeper.lua": loading}, frames=6)
        self.assertEqual(result.stdout, "5\t1\t2\n")


REFUSALS = {
    'load("return 1")': "`require` it",
    "coroutine.wrap(function() Wait(1) end)": "start it with StartCoroutine",
    "print(os.date())": "os has no 'date'",
    "print(_ENV.x)": "a table of your own",
    "print(misspelt)": "nothing defines 'misspelt'",
    "print(math.round(1))": "math has no 'round'",
    "function math.floor() end": "a module of your own",
    "local file <close> = nil": "no <close>",
    "local t = {[vec2(1, 2)] = 1}": "a key cannot be a vec2",
    'print(string.format("%y", 1))': "invalid conversion",
    'print(("a"):match("[a"))': "malformed",
    'require(("a"):lower())': "must be written out",
    'require("absent")': "no script is named 'absent'",
    'print(Scene[("Find"):lower()])': "must be named in the code",
    'print(Scene.Find("a").colour)': "Entity has no member 'colour'",
    "Scene.Find(true)": "takes (boolean)",
    'Scene.Find("a").id = 1': "read-only",
    "print(vec3(1, 2, 3) + 1)": "no operator '+' for vec3 and integer",
    "Events.Listen(function(message) end)": "---@param",
    "setmetatable({}, {__mode = 'k'})": "no __mode",
    "local function unused() local X = Behaviour:extend() end": "extend",
}


class Refusals(TypedLuaTest):
    def test_each_names_its_line_and_what_to_write_instead(self):
        for source, advice in REFUSALS.items():
            with self.subTest(source):
                result = self.run_project({"scripts/main.lua": f'print("ran")\n{source}\n'}, status=2)
                self.assertRegex(result.stderr, r"^scripts/main\.lua:2:\d+: error: ")
                self.assertIn(advice, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_a_float_is_refused_at_its_line_for_a_target_with_none(self):
        config = json.dumps({"numbers": "fixed"})
        source = "--\nprint(math.random(9) / 2)"
        project = self.project({**EMPTY_SCENE, "cherub.json": config, "scripts/main.lua": source})
        result = self.cherub("export", ".", "--target", "mips1", cwd=project, status=2)
        self.assertRegex(result.stderr, r"main\.lua:2:1: error: .* no floating point")
