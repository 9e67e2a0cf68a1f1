"""A save that holds Lua's own data loads under the other setting, and after an edit."""

import functools
import json
import random
import re
import shutil

from harness import CherubTest
from test_lua_classes import scene

SETTINGS = ("vm", "native")

FILES = {
    "scripts/queue.lua": """
        local Queue = {made = 0}
        Queue.__index = Queue
        function Queue.new() Queue.made = Queue.made + 1 return setmetatable({first = 1, last = 0}, Queue) end
        function Queue:push(item) self.last = self.last + 1 self[self.last] = item end
        function Queue:pop() local item = self[self.first] self[self.first], self.first = nil, self.first + 1 return item end
        return Queue""",
    "scripts/tuning.lua": "return {speed = 2, progress = {level = 1}}",
    "scripts/main.lua": """
        local Queue, tuning = require("queue"), require("tuning")
        local KINDS = {goblin = {hp = 3}, troll = {hp = 9}}
        local count, log, state = 0, {}, {phase = "day", ["a.b"] = 0}
        Score = 0
        local Main = Behaviour:extend()
        Main.shared = {}
        Main.steps = 0

        function Main:Start()
            self.timer, self.title, self.awake, self.target = 0, "a title of some length", false, self.entity
            self.home, self.friend, self.settings = vec3(1, 2, 3), self, tuning
            self.queue, self.foes, self.seen, self.by_id, self.marks = Queue.new(), {}, {}, {}, {}
            self.grid, self.holes = {{1, 2}, {3, 4.5}}, {"a", "b", "c"}
            self.holes[2], self.mixed = nil, {fixed(1), Scene.Find("Main")}
        end

        function Main:Play()
            local n = self.steps
            self.timer, self.awake, self.home.x = self.timer + 0.25, not self.awake, self.home.x + 1
            count, Score, state.phase = count + 1, Score + math.random(100), n % 2 == 0 and "night" or "day"
            if n == 4 then Late, state.late, self.late, Main.late = "late", 1, 2, 3 end
            local foe = {kind = n % 2 == 0 and KINDS.goblin or KINDS.troll, at = vec2(n, 0), previous = self.foes[n - 1]}
            foe.itself, state["a.b"] = foe, state["a.b"] + 1
            self.foes[n], self.by_id[n * 1000], self.marks[foe], self.seen["k" .. n] = foe, n, n, true
            self.seen[n / 8], self.seen[true] = true, true
            Main.shared[Scene.CreateEntity("E" .. n)] = n
            log[#log + 1], tuning.progress.level = "step " .. n, tuning.progress.level + 1
            self.queue:push(n) self.queue:push(-n) self.queue:pop()
        end

        function Main:Report()
            print(self.timer, self.title, self.awake, self.target.name, self.home.x, self.friend == self, self.late)
            print(count, Score, state.phase, Late, state.late, Main.late, table.concat(log, ","), Queue.made)
            print(self.settings.speed, tuning.progress.level, self.grid[2][1], self.grid[2][2], self.holes[2], self.holes[3])
            print(self.queue.last, self.queue[self.queue.first], getmetatable(self.queue) == Queue)
            print(state["a.b"], self.mixed[1], self.mixed[2])
            for foe, n in pairs(self.marks) do
                print(n, foe == self.foes[n], foe.itself == foe, foe.kind == KINDS.troll, foe.kind.hp, foe.at.x,
                      foe.previous == self.foes[n - 1], self.by_id[n * 1000])
            end
            for key in pairs(self.seen) do print(key) end
            for entity, n in pairs(Main.shared) do print(entity.name, n) end
        end

        function Main:Update()
            self.steps = self.steps + 1
            self:Play()
            if Save.LoadCount() > 0 then self:Report() end
            if self.steps == 2 and not Save.Exists("slot") then Save.Write("slot") end
            if self.steps == 5 and Save.LoadCount() == 0 then Save.Load("slot") end
        end
        return Main""",
}


class SavingTest(CherubTest):
    def game(self, files):
        folder = self.project({"scenes/main.json": scene("Main")} | files)
        shutil.rmtree(folder / "saves", ignore_errors=True)
        return folder

    def run_with(self, folder, lua, frames, *options, **checks):
        (folder / "cherub.json").write_text(json.dumps({"lua": lua}))
        return self.cherub("run", ".", "--frames", frames, *options, cwd=folder, **checks)


EDITED = """
    %s
    local Main = Behaviour:extend()
    function Main:Start()
        if Save.Exists("slot") then return Save.Load("slot") end
        %s
        Save.Write("slot")
    end
    function Main:Update() if Save.LoadCount() > 0 then %s end end
    return Main"""


class Edits(SavingTest):
    def load_after(self, lua, parts, old, new, frames=2, *options):
        """`old` and `new` each fill the gaps in the parts, which are the top of the file, Start and Update."""
        folder = self.game({"scripts/main.lua": EDITED % parts % old})
        self.run_with(folder, lua, 1, *options)
        self.project({"scripts/main.lua": EDITED % parts % new})
        result = self.run_with(folder, lua, frames, *options)
        return result.stdout + result.stderr

    def test_an_object_keeps_its_table_when_new_objects_get_another(self):
        top = """
            local species = {rat = {hp = 3, kills = 0}, bat = {hp = 2.5, flies = true}, name = "fauna"}
            local routes = {rat = {{x = 1}}, bat = {{x = 2}, {x = 3}}}
            local rat, bat = {sound = function() return "squeak" end}, {sound = function() return "flap" end}"""
        start = "self.kind, self.route, self.voices = species.%(it)s, routes.%(it)s, {%(it)s} self.kind.kills = 4"
        update = "print(self.kind == species.rat, self.kind.hp, self.kind.kills, self.route[1].x, self.voices[1] == rat)"
        for lua in SETTINGS:
            printed = self.load_after(lua, (top, start, update), {"it": "rat"}, {"it": "bat"})
            self.assertEqual(printed, "true\t3\t4\t1\ttrue\n", lua)

    def test_a_held_table_still_takes_an_edit_beside_a_like_one_that_the_game_changes(self):
        parts = "local FRAMES, scores = {%d}, {0}", "self.frames, scores[1] = FRAMES, 7", "print(self.frames[1], scores[1])"
        for lua in SETTINGS:
            self.assertEqual(self.load_after(lua, parts, 1, 2), "2\t7\n", lua)

    def test_functions_with_no_name_are_known_by_their_text_and_then_by_their_order(self):
        top = "local function moves(n) return {%s} end"
        start = "local all = moves(10) self.all, self.last, self.named = all, all[#all], {[all[1]] = all[1]}"
        update = "for key, f in pairs(self.named) do print(self.all[1](), self.all[2](), self.last(), key(), f()) end"
        one, two, three = (f"function() return n + {i} end," for i in (1, 2, 3))
        edits = {three + one + two: "11 12 12 11 11", one + three + two: "11 12 12 11 11", two + one: "11 12 12 11 11"}
        for new, expected in (edits | {one + three: "11 13 13 11 11"}).items():
            for lua, mode in ("vm", "vm"), ("native", "vm"), *[("native", "native")] * (new == two + one):
                printed = self.load_after(lua, (top, start, update), one + two, new, 2, "--mode", mode)
                self.assertEqual(printed.split(), expected.split(), (lua, new))

    def test_a_timer_keeps_its_function_when_another_is_added_before_it(self):
        top = 'local function ring() print("ring") end local function knock() print("knock") end'
        start = '%s Timer.After(0.05, function() print("old") end) Timer.After(0.1, ring)'
        more = 'Timer.After(9, function() print("new") end) Timer.After(9, knock)'
        for lua in SETTINGS:
            self.assertEqual(self.load_after(lua, (top, start, ""), "", more, 20), "old\nring\n", lua)

    def test_a_changed_variable_that_an_edit_renames_is_named_in_a_warning(self):
        top = "local count%(s)s, bag%(s)s, LIMIT%(s)s, SIZES%(s)s = 0, {items = {}}, 1, {1} Stock%(s)s = {}"
        start = "count%(s)s, bag%(s)s.items[1], Stock%(s)s.ore = LIMIT%(s)s, SIZES%(s)s[1], 2"
        printed = self.load_after("vm", (top, start, ""), {"s": ""}, {"s": "2"})
        self.assertEqual(sorted(re.findall("'(.*)', which the game had changed", printed)), ["Stock", "bag", "count"])

    def test_a_files_only_table_of_its_kind_outlasts_an_edit_that_adds_another(self):
        source = """
            local player, ITEMS, RAT, Dog = {hp = 9}, {{name = "sword", uses = 0}}, {hp = 1}, {}
            Dog.__index = Dog
            function Dog:say() return "woof" end
            local Main = Behaviour:extend()
            function Main:Start()
                if Save.Exists("slot") then return Save.Load("slot") end
                player.hp, self.held, self.kind, self.pet = 4, ITEMS[1], RAT, setmetatable({}, Dog)
                self.held.uses = 3
                Save.Write("slot")
            end
            function Main:Update()
                if self.pet then print(player.hp, self.held.name, self.held.uses, self.kind.hp, self.pet:say()) end
                %s
            end
            return Main"""
        more = """if Time.StepCount() == 99 then
                player, self.held, self.kind = {hp = 9}, {name = "axe", uses = 0}, {hp = 5}
                self.pet = setmetatable({}, {__index = {say = function() return "meow" end}})
            end"""
        for lua in SETTINGS:
            folder = self.game({"scripts/main.lua": source % ""})
            self.run_with(folder, lua, 1)
            self.project({"scripts/main.lua": source % more})
            result = self.run_with(folder, lua, 2)
            self.assertEqual((result.stdout, result.stderr), ("4\tsword\t3\t1\twoof\n", ""), lua)


class Crossing(SavingTest):
    def test_fields_variables_tables_and_random_numbers_cross_both_ways(self):
        outputs = set()
        for writer in SETTINGS:
            folder = self.game(FILES)
            self.run_with(folder, writer, 2)
            self.assertTrue(any((folder / "saves").iterdir()))
            for reader, mode in ("vm", "vm"), ("native", "vm"), ("native", "native"):
                if (writer, mode) == ("native", "native"):
                    continue
                result = self.run_with(folder, reader, 7, "--mode", mode)
                self.assertEqual(result.stderr, "", (writer, reader))
                outputs.add(result.stdout)
        self.assertEqual(len(outputs), 1, "\n".join(outputs))
        self.assertIn("3\t", outputs.pop())

    def test_the_files_make_the_functions_of_classes_and_states_again(self):
        source = """
            local Game = {list = {1, 2, 3}, Animal = {LEGS = {count = 4}}}
            Game.Animal.__index = Game.Animal
            function Game.Animal:say() return "..." end
            local Dog = setmetatable({}, Game.Animal)
            Dog.__index = Dog
            function Dog:say() return "woof" end
            local STATES = {idle = {name = function() return "idle" end}, run = {name = function() return "run" end}}
            local state = STATES.idle
            local Main = Behaviour:extend()
            function Main:Start()
                if Save.Exists("slot") then return Save.Load("slot") end
                self.pets, state = {setmetatable({}, Game.Animal), setmetatable({}, Dog)}, STATES.run
                table.remove(Game.list)
                Save.Write("slot")
            end
            function Main:Update()
                if not self.pets then return end
                local a, b = self.pets[1], self.pets[2]
                print(a:say(), b:say(), b.LEGS.count, getmetatable(b) == Dog, state.name(), STATES.idle.name(), #Game.list)
            end
            return Main"""
        for writer, reader in SETTINGS, reversed(SETTINGS):
            folder = self.game({"scripts/main.lua": source})
            self.run_with(folder, writer, 1)
            result = self.run_with(folder, reader, 2)
            self.assertEqual((result.stdout, result.stderr), ("...\twoof\t4\ttrue\trun\tidle\t2\n", ""), reader)

    def test_a_damaged_save_of_the_other_setting_harms_nothing(self):
        chance = random.Random(1)
        for writer, reader in SETTINGS, reversed(SETTINGS):
            folder = self.game(FILES)
            self.run_with(folder, writer, 2)
            (path,) = (folder / "saves").iterdir()
            whole = path.read_bytes()
            for _ in range(12):
                body = bytearray(whole[20:])
                for at in chance.sample([i for i, byte in enumerate(body) if byte < 32], 2):
                    body[at] = chance.randrange(12)
                checksum = functools.reduce(lambda hash, byte: (hash ^ byte) * 16777619 % 2**32, body, 2166136261)
                path.write_bytes(whole[:16] + checksum.to_bytes(4, "little") + body)
                self.assertIn(self.run_with(folder, reader, 6, status=None).returncode, (0, 1))

    def test_a_save_that_holds_a_function_is_refused_by_name(self):
        source = """
            local function counter() local n = 0 return function() n = n + 1 return n end end
            local tools = {next = counter()}
            local Main = Behaviour:extend()
            function Main:Start() %s if Save.Exists("slot") then Save.Load("slot") else Save.Write("slot") end end
            function Main:Update() if self.act then self.act() end end
            return Main"""
        cases = {"self.act = function() end": "function or class, in 'act'", "Timer.After(9, function() end)": "a timer"}
        cases["self.tools = tools tools.next()"] = "function or class, in 'next'"
        for start, named in cases.items():
            for writer, reader in SETTINGS, reversed(SETTINGS):
                folder = self.game({"scripts/main.lua": source % start})
                self.run_with(folder, writer, 1)
                refusal = self.run_with(folder, reader, 1, status=None).stderr
                self.assertRegex(refusal, f'{named}.*loads only with "lua": "{writer}"')
