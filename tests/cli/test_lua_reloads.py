"""Coroutines on the Lua VM go on through a reload, as AngelScript's do."""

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
