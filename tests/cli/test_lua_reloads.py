"""Coroutines on the Lua VM go on through a reload, as AngelScript's do."""

import random
import re

from test_lua_vm import SETTINGS, LuaTest, main
from watching import WatchTest

# Each waits in another kind of place, for several steps.
WAITERS = """
    local function show(...) print(Time.StepCount(), ...) end
    local function spread(first, ...) WaitSteps(4) return select("#", ...), first, ... end
    local function later(value) return WaitSteps(4), value end
    local function last() return WaitSteps(4) end
    local function dive(depth) if depth == 0 then WaitSteps(4) return 0 end return 1 + dive(depth - 1) end
    local function closer(name) return setmetatable({}, {__close = function() show("closed", name) end}) end
    local waiters = {
        function() for i = 1, 3 do WaitSteps(2) show("integer", i) end end,
        function() for x = 0.5, 1.5, 0.5 do coroutine.yield() WaitSteps(1) show("float", x) end end,
        function() for key, value in pairs({7, b = 2, a = 1}) do WaitSteps(2) show(key, value) end end,
        function()
            local bag = {}
            for i = 1, 60 do bag["key" .. i] = i end
            for i = 7, 60 do bag["key" .. i] = nil end
            for key in next, bag do bag[key] = nil WaitSteps(1) show(key) end
        end,
        function() for i, value in ipairs({"x", "y", "z"}) do WaitSteps(2) show(i, value) end end,
        function() for word in ("one two three"):gmatch("%a+") do WaitSteps(2) show(word) end end,
        function() for _, code in utf8.codes("aé") do WaitSteps(3) show(code) end end,
        function() for n in function(_, n) WaitSteps(2) return n < 2 and n + 1 or nil end, nil, 0 do show(n) end end,
        function() show(spread(1, nil, "three", nil)) show(#{1, 2, spread()}) end,
        function() show("a" .. 1 .. select(2, later("b")), last()) end,
        function() show(dive(300)) end,
        function() show(pcall(function() WaitSteps(4) error("thrown") end)) show(pcall(WaitSteps, 2)) end,
        function() show(xpcall(function(...) WaitSteps(4) error(..., 0) end, string.upper, "handled")) end,
        function() local a <close> = closer("a") do local b <close> = closer("b") WaitSteps(4) end WaitSteps(2) end,
        function() for _ in next, {1}, nil, closer("loop") do WaitSteps(4) end show("after") end,
        function()
            local count = 0
            self.bump = function() count = count + 1 end
            local function inner() WaitUntil(function() return count >= 4 end) count = count * 10 end
            inner()
            show("shared", count)
        end,
        function() local at = self.transform.position WaitSteps(4) at.x = 5 show(self.transform.position) end,
        function() show("through", relay(self)) end,
        function() show("made", Slow(3).size) end,
        function() WaitFor(StartCoroutine(function(n) WaitSteps(n) end, 4)) show("joined") end,
        function() coroutine.wrap(function() WaitSteps(4) show("parked") end)() end,
    }
    for _, waiter in ipairs(waiters) do StartCoroutine(waiter) end
    self.own = coroutine.create(function(a) while true do a = a + coroutine.yield(a) end end)
    self.unstarted = coroutine.create(function() return "started" end)"""
REST = """
    local serial = coroutine.wrap(function() for i = 1, 99 do coroutine.yield(i) end end)
    function Main:Update()
        self.bump()
        print(serial(), coroutine.resume(self.own, 2))
        if Time.StepCount() == 6 then print(coroutine.resume(self.unstarted)) end
    end
    ---@return integer
    function Main:Rest() WaitSteps(2) return pause(2) + 1 end"""
FILES = {
    "scripts/relay.as": "int pause(int n) { WaitSteps(n); return n; } int64 relay(Main@ m) { return m.Rest() * 2; }",
    "scripts/slow.lua": "local Slow = Object:extend() function Slow:new(n) WaitSteps(4) self.size = n end return Slow",
}


# In these, E is an expression, V a variable, N a new one, and B a block.
EXPRESSIONS = (
    *("V", "V", "7", "2.5", "100000", "wait(E)", "(E + E)", "#{E, many(E, E)}", "select('#', E, many(...))"),
    *("(E < E and E or E)", "#(E .. 'x' .. E)", "select(2, pcall(wait, E))", "object:wait(E)"),
    "(function(...) V = E % 9 return wait(E) end)(E, ...)",
)
STATEMENTS = (
    *("local N = E", "V = E % 1000", "print(id, E, debug.traceback('', 1):match(':%d+:'))", "\n" * 200),
    *("hooks[#hooks + 1] = function() V = (V + 1) % 50 end", "local _ <close> = closer(id)"),
    *("for N = 1, 2 do B end", "for _, N in pairs{E, 2} do B end", "if E > 5 then B else B end"),
    *("print(pcall(function(...) B return nil + wait(1) end, 1, nil))", "repeat B if E > 3 then break end until wait(1)"),
)
HELPERS = """
    local function wait(x) WaitSteps(1) return x end
    local function many(...) coroutine.yield() return ... end
    local function closer(id) return setmetatable({}, {__close = function() print("closed", id) end}) end
    local object, hooks = {wait = function(_, x) return wait(x) end}, {}
    self.hooks = hooks"""


def expand(chance, form, names, depth):
    new = f"v{len(names)}"

    def fill(match):
        if match[0] == "E":
            return expand(chance, chance.choice(EXPRESSIONS if depth else EXPRESSIONS[:5]), names, max(depth - 1, 0))
        if match[0] == "B":
            return block(chance, names + [new] * ("N" in form), depth - 1)
        return new if match[0] == "N" else chance.choice(names)

    return re.sub(r"\b[EVNB]\b", fill, form)


def block(chance, names, depth):
    text = ""
    for form in chance.choices(STATEMENTS if depth else STATEMENTS[:6], k=chance.randint(1, 5)):
        text += f"\n{expand(chance, form, names, depth)};"
        names = names + [f"v{len(names)}"] * form.startswith("local N")
    return text


class Unchanged(LuaTest):
    def check(self, *options, **settings):
        folder = self.game(WAITERS, REST, FILES, **settings)
        plain = self.cherub("run", ".", "--frames", 9, *options, cwd=folder)
        self.assertIn("shared\t40", plain.stdout)
        for frame in (2, 4):
            reloaded = self.cherub("run", ".", "--frames", 9, "--reload-at", frame, *options, cwd=folder)
            self.assertEqual(reloaded.stdout, plain.stdout)
            self.assertRegex(reloaded.stderr, r"^cherub: reloaded in \d+ ms\n$")

    def test_a_reload_changes_nothing_wherever_a_coroutine_waits(self):
        self.check()

    def test_nor_does_it_with_no_time_out(self):
        self.check(timeoutMs=0)

    def test_nor_does_it_in_random_functions(self):
        chance = random.Random(1)
        starts = (f"StartCoroutine(function(id, a, ...) {block(chance, ['a'], 3)} end, {i}, 1, 5, nil)" for i in range(80))
        rest = "function Main:Update() for _, hook in ipairs(self.hooks) do hook() end end"
        folder = self.game("\n".join((HELPERS, *starts)), rest)
        plain = self.cherub("run", ".", "--frames", 40, cwd=folder).stdout
        self.assertGreater(plain.count("\n"), 200)
        for frame in (2, 5, 9):
            self.assertEqual(self.cherub("run", ".", "--frames", 40, "--reload-at", frame, cwd=folder).stdout, plain)


PATROL = """
    local BONUS = %s
    function Main:Step() return %s end
    function Main:Patrol(name)
        local turns = 0
        self.peek = function() return turns end
        while true do
            pcall(WaitUntil, function() return self.may_go end)
            turns, self.may_go = turns + 1, false
            print("turn", name, self.peek(), BONUS, self:Step(), %s)
        end
    end
    function Main:OnReload() self.may_go = true print(self.task.running) end"""


def patrol(*parts):
    return {"scripts/main.lua": main('self.task = StartCoroutine(self.Patrol, self, "Ada")', PATROL % parts)}


class Edits(WatchTest):
    def turn(self, game, files):
        self.assertEqual(game.save(files), "true\n")
        game.until("turn")
        return next(line for line in reversed(game.story) if line.startswith("turn")).split()[1:]

    def test_a_coroutine_goes_on_with_new_constants_and_new_callees(self):
        game = self.watch({"cherub.json": SETTINGS} | patrol(1, 1, 1))
        self.assertEqual(self.turn(game, {"scripts/other.as": "int x;"}), ["Ada", "1", "1", "1", "1"])
        self.assertEqual(self.turn(game, patrol(2, "1 + 2", "-4.5e3")), ["Ada", "2", "2", "3", "-4500.0"])
        self.assertEqual(self.turn(game, patrol(2, 3, "-- why\n\n'text'")), ["Ada", "3", "2", "3", "text"])
        game.stop()

    def test_any_other_edit_of_its_function_cancels_it_with_one_warning(self):
        game = self.watch({"cherub.json": SETTINGS} | patrol(1, 1, 1))
        printed = game.save(patrol(1, 1, "turns"))
        self.assertRegex(
            printed, r"^.*the coroutine 'Main:Patrol' \(scripts/main.lua:11\) was cancelled: its code has changed\nfalse\n$"
        )
        game.stop()

    def test_a_kept_function_never_becomes_its_neighbour_and_a_new_variable_is_named(self):
        source = """
            local Main = Behaviour:extend()
            local moves = {%s function() return "walk" end}
            function Main:Start() local word = "w" self.move, self.say = moves[1], function() return %s end end
            function Main:OnReload() print(self.move(), self.say(), #moves) end
            return Main"""
        game = self.watch({"cherub.json": SETTINGS, "scripts/main.lua": source % ("", 1)})
        printed = game.save({"scripts/main.lua": source % ('function() return "jump" end,', "word")})
        self.assertRegex(printed, r"^.*main.lua:3 has begun to use 'word'.*\nwalk\tnil\t2\n$")
        game.stop()

    def test_a_coroutine_that_cannot_be_carried_says_why(self):
        start = """
            local lazy = setmetatable({}, {__index = function() Wait(1000) end})
            self.task = StartCoroutine(function() return lazy.x end)
            self.own = coroutine.create(function() coroutine.yield(%s) end)
            coroutine.resume(self.own)"""
        rest = "function Main:OnReload() print(self.task.running, coroutine.status(self.own)) end"
        game = self.watch({"cherub.json": SETTINGS, "scripts/main.lua": main(start % 1, rest)})
        printed = game.save({"scripts/main.lua": main(start % "self", rest)})
        self.assertIn("main.lua:3) was cancelled: it waits inside a metamethod", printed)
        self.assertIn("main.lua:5) was cancelled: its code has changed", printed)
        self.assertIn("false\tdead\n", printed)
        game.stop()
