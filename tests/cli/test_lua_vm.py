"""Lua classes on liblua: the registry, errors, waits, limits, collection, saves, reloads and exports."""

import textwrap

from harness import CherubTest
from watching import WatchTest

SETTINGS = {"lua": "vm", "timeoutMs": 60000}


def main(start, rest=""):
    """A behaviour whose Start begins on line 3."""
    parts = ("local Main = Behaviour:extend()\nfunction Main:Start()", start, "end", rest, "return Main\n")
    return "\n".join(textwrap.dedent(part).strip("\n") for part in parts)


class LuaTest(CherubTest):
    def game(self, start, rest="", files=None, **settings):
        scene = {"entities": [{"name": "Hero", "behaviours": [{"name": "Main"}]}]}
        standard = {
            "cherub.json": SETTINGS | settings,
            "scenes/main.json": scene,
            "scripts/main.lua": main(start, rest),
        }
        return self.project(standard | (files or {}))

    def play(self, *arguments, frames=1, status=0, both=False, **options):
        run = self.in_both_modes if both else self.cherub
        return run("run", ".", "--frames", frames, cwd=self.game(*arguments, **options), status=status)

    def assert_prints(self, result, expected):
        self.assertEqual(result.stdout.replace("\t", " "), textwrap.dedent(expected).lstrip("\n"))


LIBRARY = """
    enum Mood { Calm, Angry = 5 }
    funcdef int Pick(int);
    class Hit { int damage; Hit(int amount) { damage = amount; } }
    funcdef void HitListener(Hit@);
    namespace Rules { int score = 3; const int limit = 9; int twice(int x) { return 2 * x; } }
    string kind(int x) { return "int"; }
    string kind(double x) { return "double"; }
    string kind(const string &in x) { return "string"; }
    string greet(string name = "you", Mood mood = Angry, float scale = 1.5f) { return name + int(mood) + scale; }
    bool split(int whole, int &out half, string &out rest) {
        half = whole / 2; rest = "a rest of some length"; return true; }
    int sum(const array<int> &in list) {
        int total = 0; for (uint i = 0; i < list.length(); i++) total += list[i]; return total; }
    int apply(Pick@ pick) { return pick(20); }
    Pick@ doubler() { return Rules::twice; }
    class Bag {
        array<string> names = {"b", "a"};
        array<vec3> path = {vec3(1, 2, 3)};
        dictionary counts;
        weakref<Bag> other;
        private int hidden = 7;
        int get_size() property { return hidden; }
        void set_size(int value) property { hidden = value + 1; }
        int opAdd(int x) { return hidden + x; }
        int opIndex(int x) { return 10 * x; }
    }"""


class Registry(LuaTest):
    def test_functions_of_every_shape_are_reachable(self):
        start = """
            print(kind(1), kind(1.5), kind("s"), greet(), greet("me", Mood.Calm))
            print(split(9))
            print(sum({1, 2, 3}), apply(function(x) return x + 1 end), doubler()(4), apply(doubler()))
            Rules.score = Rules.score + Rules.limit
            print(Rules.score, Rules.twice(2), formatInt(5), max(2, 3))
            Events.Listen(HitListener(function(hit) print("hit", hit.damage) end))
            ---@param hit Hit
            local function hear(hit) print("heard", hit.damage) end
            Events.Listen(hear)
            Events.Broadcast(Hit(4))
            print(pcall(Rules.twice, 1.5))
            print(pcall(kind, true))"""
        self.assert_prints(
            self.play(start, files={"scripts/library.as": LIBRARY}, both=True),
            """
            int double string you51.5 me01.5
            true 4 a rest of some length
            6 21 8 40
            12 4 5 3
            hit 4
            heard 4
            false bad argument #1 to 'twice' (number has no integer representation)
            false no overload of 'kind' takes (boolean)
            """,
        )

    def test_objects_arrays_and_dictionaries_behave_as_tables(self):
        start = """
            local bag = Bag()
            bag.size = 1
            print(bag.size, bag + 1, bag[3], bag.hidden, bag:is(Bag), bag:is(Hit))
            table.insert(bag.names, "c")
            table.sort(bag.names)
            print(table.concat(bag.names), table.remove(bag.names, 1), #bag.names, bag.names[9], bag.names:find("c"))
            bag.names = {"z"}
            bag.path[1].y = 8
            print(bag.names[1], bag.path[1], pcall(function() bag.names[5] = "x" end))
            bag.counts.b, bag.counts.a, bag.counts.t = 2, "one", {x = 3}
            for key, value in pairs(bag.counts) do print(key, type(value)) end
            bag.other = bag
            print(bag.counts.t.x, bag.counts:exists("b"), bag.counts.c, bag.other == bag)
            print(pcall(function() bag.typo = 1 end))"""
        self.assert_prints(
            self.play(start, files={"scripts/library.as": LIBRARY}),
            """
            2 3 30 nil true false
            abc a 2 nil 1
            z vec3(1.0, 8.0, 3.0) false Index out of bounds
            a string
            b number
            t table
            3 true nil true
            false scripts/main.lua:16: Bag has no field 'typo'
            """,
        )

    def test_a_const_handle_protects_its_object_until_lua_gets_another(self):
        library = """
            class Stats {
                int hp = 3; array<int> rolls = {4}; Stats@ next;
                void Hurt() { hp--; }
                string Kind() const { return "const"; }
                string Kind() { return "free"; }
            }
            class Box { const Stats@ seen = Stats(); Stats@ held; array<const Stats@> all = {Stats()}; }
            funcdef void Visit(const Stats@);
            Stats kept;
            const Stats@ peek() { @kept.next = Stats(); return kept; }
            Stats@ take() { return kept; }
            void visit(Visit@ f) { f(Stats()); }
            int read(const Stats@ s) { return s.hp; }
            void hurt(Stats@ s) { s.hp--; }
            void heal(Stats &inout s) { s.hp++; }"""
        start = """
            local function try(f, ...) print((select(2, pcall(f, ...)) or "done"):gsub(".*%d: ", ""), nil) end
            local function set(s) s.hp = 1 end
            self.stats, self.box = peek(), Box()
            local s = self.stats
            print(s.hp, s:Kind(), read(s), s.next:Kind())
            for _, each in ipairs {s, self.box.seen, self.box.all[1]} do try(set, each) end
            visit(function(each) try(set, each) end)
            try(s.Hurt, s) try(table.insert, s.rolls, 1) try(hurt, s) try(heal, s)
            try(function() self.box.held = s end)
            try(function() self.box.seen = s end)
            function self.later()
                try(set, s)
                print(take() == s, s:Kind()) try(set, s) try(table.insert, s.rolls, 1)
            end"""
        folder = self.game(start, "function Main:OnReload() self.later() end", {"scripts/library.as": library})
        result = self.cherub("run", ".", "--frames", 2, "--reload-at", 2, cwd=folder)
        self.assertEqual(
            result.stdout.replace("\tnil", "").splitlines(),
            [
                "3\tconst\t3\tfree",
                *["this Stats is a constant"] * 5,
                "this array<int> is a constant",
                "bad argument #1 to 'hurt' (Stats expected, got a constant Stats)",
                "bad argument #1 to 'heal' (Stats expected, got a constant Stats)",
                "bad value for the field 'held' (Stats expected, got a constant Stats)",
                "done",
                "this Stats is a constant",
                "true\tfree",
                *["done"] * 2,
            ],
        )

    def test_a_vector_writes_through_and_never_dangles(self):
        start = """
            local before = self.transform.position
            self.transform.position.x = 1
            self.transform.worldPosition.y = 2
            self.home = self.transform.position
            self.home.z = 9
            print(before, self.transform.position, pcall(function() self.transform.scale.x = 0 end))
            local other = Scene.CreateEntity("Other")
            local seen, kept = {[other] = true}, other.transform.position
            print(seen[Scene.Find("Other")], self.entity:GetScript(Main) == self, -vec3(1, 0, 0) == vec3(-1, 0, 0))
            other:Destroy()
            collectgarbage()
            print(kept.x, pcall(function() kept.x = 1 end))"""
        self.assert_prints(
            self.play(start),
            """
            vec3(0.0, 0.0, 0.0) vec3(1.0, 2.0, 0.0) false A scale must be above zero
            true true true
            0.0 false The transform's entity was destroyed
            """,
        )

    def test_a_project_with_fixed_numbers_has_fixed_arithmetic(self):
        rest = """
            function Main:Update(dt)
                self.transform.position.x = self.transform.position.x + 60 * dt
                print(dt.raw, "x " .. fixed(1.5) * 2, dt < 1, self.transform.position.x.raw)
            end"""
        self.assert_prints(self.play("", rest, numbers="fixed"), "68 x 3 true 4080\n")

    def test_a_bound_library_has_its_structs_constants_and_callbacks(self):
        header = """
            typedef struct point { float x, y; } point;
            typedef enum side { LEFT, RIGHT } side;
            #define LIMIT 7
            static inline point point_add(point a, point b) { return (point){a.x + b.x, a.y + b.y}; }
            static inline void point_flip(point *p, side which) { if (which == RIGHT) p->x = -p->x; }
            static inline void divide(int a, int b, int *rest) { *rest = a % b; }
            static inline int twice(int (*f)(int, void *), void *user) { return f(f(1, user), user); }"""
        start = """
            local p = point_add(point(1, 2), {x = 10, y = 20})
            point_flip(p, RIGHT)
            print(p, LIMIT, divide(7, 4, 0), twice(function(x) return 3 * x end))
            print(pcall(twice, function() error("inside", 0) end))"""
        result = self.play(start, files={"lib/shapes.h": header}, bind=[{"header": "shapes.h", "include": ["lib"]}])
        self.assert_prints(result, "point(-11.0, 22.0) 7 3 9\nfalse inside\n")

    def test_one_hierarchy_runs_through_c_lua_and_angelscript(self):
        files = {
            "scripts/turret.h": """
                #include <cherub/cherub.h>
                typedef struct CHB_CLASS(Blueprintable) Turret {
                    chb_behaviour base;
                    CHB_PROPERTY(EditAnywhere, Default = 100) int health;
                } Turret;
                CHB_EVENT() int Turret_Armour(Turret *self);
                CHB_FUNCTION() void Turret_Damage(Turret *self, int amount);""",
            "scripts/turret.c": """
                #include "turret.h"
                int Turret_Armour(Turret *self) { (void)self; return 1; }
                void Turret_Damage(Turret *self, int amount) {
                    self->health -= amount - CHB_DISPATCH(Turret, Armour, self); }""",
            "scripts/units/guard.lua": """
                local Guard = Turret:extend()
                Guard.title = "guard"
                function Guard:Armour() return Guard.super.Armour(self) + require("tuning").bonus end
                ---@param prefix string
                ---@return string
                function Guard:Describe(prefix) return prefix .. self.title .. self:Armour() end
                return Guard""",
            "scripts/tuning.lua": "return {bonus = 10}",
            "scripts/captain.as": """
                class Captain : Guard {
                    int Armour() override { return Guard::Armour() + 100; }
                    void Start() { title = "captain"; println(Describe("the ")); }
                }""",
        }
        start = """
            local captain = Scene.CreateEntity("C"):AddScript("Captain")
            captain:Damage(120)
            print(captain.health, captain:is(Guard), Guard.Armour(captain))
            captain.entity:Destroy()
            print(pcall(function() captain:Describe("") end))"""
        self.assert_prints(
            self.play(start, files=files, both=True), "the captain111\n91 true 11\nfalse The behaviour was destroyed\n"
        )


class Language(LuaTest):
    def test_it_prints_what_lua_itself_prints(self):
        program = r"""
            local function show(...) print(select("#", ...), ...) end
            local counter = coroutine.wrap(function(a) while true do a = a + coroutine.yield(a) end end)
            show(counter(1), counter(2), coroutine.isyieldable(), select(2, coroutine.running()))
            local co = coroutine.create(function()
                local x <close> = setmetatable({}, {__close = function() print "closed" end})
                show(pcall(function() coroutine.yield() error({}) end) or "caught")
                coroutine.yield()
            end)
            show(coroutine.resume(co), coroutine.resume(co), coroutine.close(co), coroutine.resume(co))
            show(xpcall(error, function(e) return e .. "!" end, "e"))
            for i = 1, 3 do if i == 2 then goto skip end io.write(i, " ") ::skip:: end
            local n = 0 repeat local m = n; n = n + 1 until m > 1 --[==[ do function( ]==]
            show(n, [[do goto]], 'function(\'', load("return x, ...", "c", "t", {x = 4})(5))
            show(load("x = = 1"))
            show(("ab"):rep(3, ","), table.unpack(table.move({1, 2, 3}, 1, 3, 2)))
            local long = ("word (a(b)) 12 "):rep(300)
            for _, p in ipairs {"(%a+) %b() (%d+)", "%f[%w]%w-d", "(%d)%1?.-$", "[^%s)]+%)*", "(a*(", "x?.-[a-"} do
                show(pcall(function() return select(2, long:gsub(p, "")), long:find(p, -40) end))
            end
            setmetatable({}, {__gc = function() print "finalized" end})
            collectgarbage()
            setmetatable({}, {__gc = function() long = nil end})
            while long do n = n + 1 tostring(n) end
            math.randomseed(7) show(math.random(1000))"""
        folder = self.game(program)
        folder.joinpath("stock.lua").write_text(
            'Behaviour = {extend = function() return {} end} dofile("scripts/main.lua"):Start()'
        )
        ours = self.cherub("run", ".", "--frames", 1, cwd=folder)
        self.assertEqual(ours.stdout, self.command("lua5.4", "stock.lua", cwd=folder).stdout)

    def test_random_patterns_give_what_lua_itself_gives(self):
        program = r"""
            local pieces = {"a", "b", ".", "%a", "%d", "%S", "%z", "\0", "*", "+", "-", "?", "(", ")", "()", "(.-)", "[ab]",
                "[^%d]", "[a-", "]", "%b()", "%b", "%f[%w]", "%f", "%1", "%2", "%0", "^", "$", "%", "%.", "(%w+)"}
            local letters = {"a", "b", "ab", "1", " ", "(", ")", "\0", "^", "."}
            local replacements = {"%0%%", "<%1>", "%2", "%", 7, {a = 1, b = false, ab = {}}, function(a, b) return b end}
            local function text(parts, most)
                local chosen = {}
                for i = 1, math.random(0, most) do chosen[i] = parts[math.random(#parts)] end
                return table.concat(chosen)
            end
            local function all(...) local found = {} for a, b in string.gmatch(...) do
                found[#found + 1] = a .. "," .. tostring(b) end return table.concat(found, ";") end
            math.randomseed(1)
            for i = 1, 6000 do
                local subject, pattern, from = text(letters, 8), text(pieces, 5), math.random(-3, 6)
                if i % 1000 == 0 then subject, pattern = ("a"):rep(300), ("a?"):rep(196 + i // 1000) end
                print(pcall(string.find, subject, pattern, from, i % 7 == 0))
                print(pcall(string.match, subject, pattern))
                print(pcall(all, subject, pattern, from))
                print(pcall(string.gsub, subject, pattern, replacements[i % 7 + 1], i % 5 == 0 and from or nil))
            end"""
        folder = self.project({"patterns.lua": program})
        ours = self.cherub("exec", "patterns.lua", cwd=folder).stdout.splitlines()
        for pair in zip(ours, self.command("lua5.4", "patterns.lua", cwd=folder).stdout.splitlines(), strict=True):
            self.assertEqual(*pair)

    def test_no_order_or_random_number_differs_between_runs(self):
        start = """
            local t, keys = {10, 20, b = 1, a = 2, [0.5] = 3}, {}
            for key in pairs(t) do io.write(key, " ") end
            for i = 1, 50 do keys[{i}] = i; t["k" .. i] = i end
            for _, i in pairs(keys) do assert(i == (self.last or 0) + 1) self.last = i end
            for key in next, t do io.write(key) end
            print(math.random(1 << 40))"""
        first = self.play(start).stdout
        self.assertTrue(first.startswith("1 2 0.5 a b "), first)
        self.assertEqual(self.play(start).stdout, first)

    def test_an_error_has_one_stack_through_both_languages(self):
        files = {"scripts/relay.as": "void relay(Main@ main) {\n main.Fail(); }"}
        result = self.play(
            "relay(self)", "function Main:Fail()\nlocal x = nil + 1\nend", files=files, status=1, both=True
        )
        self.assertEqual(
            result.stderr.splitlines(),
            [
                "scripts/main.lua:6: attempt to perform arithmetic on a nil value",
                "  at Main:Fail (scripts/main.lua:6)",
                "  at relay (scripts/relay.as:2)",
                "  at Main:Start (scripts/main.lua:3)",
            ],
        )

    def test_a_result_of_the_wrong_type_names_its_function(self):
        files = {"scripts/relay.as": "int relay(Main@ main) { return main.Count(); }"}
        result = self.play("relay(self)", "---@return integer\nfunction Main:Count() return {} end", files, status=1)
        self.assertIn("main.lua:6: bad value for the result of 'Count' (number expected, got table)", result.stderr)

    def test_a_misspelt_callback_is_named_as_an_argument(self):
        result = self.play("Timer.After(1, self.Tpyo)", status=1)
        self.assertIn("main.lua:3: bad argument #2 to 'After' (function expected, got nil)", result.stderr)

    def test_endless_recursion_is_an_error(self):
        files = {"scripts/relay.as": "void relay(Main@ main) { main.Again(); }"}
        start = "local function f() return 1 + f() end print(pcall(f)) print(pcall(relay, self))"
        result = self.play(start, "function Main:Again() relay(self) end", files=files)
        self.assertRegex(result.stdout, r"^false\t.*stack overflow.*\nfalse\tStack overflow\n$")


class Waits(LuaTest):
    def test_coroutines_of_both_languages_take_turns_and_wait_through_each_other(self):
        files = {
            "scripts/patrol.as": """
                int pause(int steps) { WaitSteps(steps); return steps; }
                class Patrol { Main@ main; void Go() { println("as " + main.Rest(2)); } }
                void patrol(Main@ main) { Patrol p; @p.main = main; StartCoroutine(Routine(p.Go)); }"""
        }
        start = """
            self.step = 0
            patrol(self)
            StartCoroutine(function(name) print(name, pcall(pause, 2))
                coroutine.yield() print("yielded", self.step) end, "lua")
            StartCoroutine(function() WaitUntil(function() return self.step == 4 end)
                Wait(1 / 60) print("until", self.step) end)
            StartCoroutine(function() WaitSteps(1) print("stopped") end):Stop()
            print(pcall(Wait, 1))
            StartCoroutine(function() print(pcall(table.sort, { 1, 2 }, function() Wait(1) end)) end)"""
        rest = """
            function Main:Update() self.step = self.step + 1 end
            ---@param steps integer
            ---@return string
            function Main:Rest(steps) pause(steps) return "rested " .. self.step end"""
        lines = self.play(start, rest, files=files, frames=6, both=True).stdout.splitlines()
        self.assertIn("Only a coroutine can wait", lines[0])
        self.assertIn("a function that a library called", lines[1])
        self.assertEqual(lines[2:], ["as rested 2", "lua\ttrue\t2", "yielded\t3", "until\t5"])

    def test_a_task_ends_with_the_behaviour_whose_method_started_it(self):
        bell = """
            local Bell = Behaviour:extend()
            function Bell:Ring() Timer.Every(1 / 60, function() print("ring") self.entity:Destroy() end) end
            return Bell"""
        result = self.play('Scene.CreateEntity("B"):AddScript(Bell):Ring()', files={"scripts/bell.lua": bell}, frames=4)
        self.assertEqual(result.stdout, "ring\n")


class Collection(LuaTest):
    def test_destroying_an_entity_frees_a_cycle_through_both_languages(self):
        files = {
            "scripts/link.as": 'class Link { Minion@ back; Routine@ call; ~Link() { println("link freed"); } }',
            "scripts/minion.lua": """
                local Minion = Behaviour:extend()
                function Minion:Start()
                    self.link = Link()
                    self.link.back, self.link.call = self, function() return self end
                    self.mark = setmetatable({self}, {__gc = function() print("table freed") end})
                    StartCoroutine(function() Wait(100) print(self) end)
                end
                return Minion""",
        }
        start = 'Scene.CreateEntity("M"):AddScript(Minion) collectgarbage() self.step = 0'
        rest = """
            function Main:Update()
                self.step = self.step + 1
                if self.step == 5 then print("destroying") Scene.Find("M"):Destroy() end
                if self.step == 8 then print("later") end
            end"""
        result = self.play(start, rest, files=files, frames=8)
        self.assert_prints(result, "destroying\ntable freed\nlink freed\nlater\n")


KEEPER = """
    local SPEED, count = %d, 0
    local Queue = {}
    Queue.__index = Queue
    function Queue:version() return %d end
    local Main = Behaviour:extend()
    %s
    function Main:Start()
        local shared, total = setmetatable({}, Queue), 0
        shared.again = shared
        self.a, self.b, self.me, self.place, self.who = shared, shared, self, vec3(1, 2, 3), self.entity
        self.add = function() total = total + SPEED return total end
        self.peek = function() return total end
        self.floor, count, Visits = math.floor, count + 1, 5
        self.add()
    end
    function Main:Report()
        self.add()
        print(self.a == self.b, self.a.again == self.a, self.me == self, self.place, self.who == self.entity)
        print(self.a:version(), self.peek(), self.floor(2.5), count, Visits)
    end
    %s
    return Main"""
KEPT = "true\ttrue\ttrue\tvec3(1.0, 2.0, 3.0)\ttrue\n"


class Saves(LuaTest):
    def test_a_save_keeps_tables_closures_and_timers(self):
        update = """function Main:Update()
        if Save.LoadCount() > 0 then return end
        self.step = (self.step or 0) + 1
        if self.step == 1 then Timer.After(4 / 60, function() self:Report() end) Save.Write("slot") end
        if self.step == 2 then self.add() self.a, count, Visits = nil, 50, nil Save.Load("slot") end
    end"""
        result = self.play("", files={"scripts/main.lua": KEEPER % (10, 1, "", update)}, frames=9, both=True)
        self.assertEqual((result.stdout, result.stderr), (KEPT + "1\t20\t2\t1\t5\n", ""))

    def test_a_save_is_refused_by_name_while_a_coroutine_waits(self):
        rest = "function Main:Patrol()\nWait(5)\nend\nfunction Main:Update() print(Save.Error(), Save.Exists('a')) end"
        result = self.play("StartCoroutine(self.Patrol, self) Save.Write('a')", rest, frames=2, status=None)
        self.assertRegex(
            result.stdout, r"the coroutine 'Main:Patrol' \(scripts/main.lua:6\) waits on the Lua VM.*false"
        )


class Reloads(WatchTest):
    def test_a_reload_keeps_the_game_and_takes_the_new_code(self):
        report = "function Main:OnReload() self:Report() end"
        game = self.watch({"cherub.json": SETTINGS, "scripts/main.lua": KEEPER % (10, 1, "", report)})
        self.assertIn(
            "no good", game.save({"scripts/main.lua": KEEPER % (7, 7, "error('no good')", report)}, fails=True)
        )
        printed = game.save({"scripts/main.lua": KEEPER % (100, 2, "Main.wider = 1.5", report)})
        self.assertEqual(printed, KEPT + "2\t110\t2\t1\t5\n")
        printed = game.save({"scripts/main.lua": KEEPER % (1000, 3, "Main.wider = 1.5", report)})
        self.assertEqual(printed, KEPT + "3\t1110\t2\t1\t5\n")
        game.stop(status=1)

    def test_lua_can_join_a_running_game_and_leave_it(self):
        holder = 'class Main : Behaviour { void OnReload() { %s println("again"); } }'
        pet = """
            local Pet = Behaviour:extend()
            function Pet:Start() self.owner, self.place = Scene.Find("E0"):GetScript("Main"), vec3() print("pet") end
            return Pet"""
        game = self.watch({"cherub.json": SETTINGS, "scripts/main.as": holder % ""})
        game.save({"scripts/pet.lua": pet})
        self.assertEqual(game.save(holder % 'entity.AddScript("Pet");'), "pet\nagain\n")
        game.save(holder % "")
        (game.folder / "scripts/pet.lua").unlink()
        self.assertIn("again", game.reloaded())
        self.assertIn("again", game.save(holder % " "))
        game.stop()


class Exports(LuaTest):
    def test_the_host_target_links_the_vm(self):
        start = "StartCoroutine(function() WaitSteps(1) print(load('return 6 * 7')(), self.entity) end)"
        folder = self.game(start)
        self.cherub("export", folder, "--out", self.scratch / "out")
        self.command("make", "-j2", "CFLAGS=-O0", cwd=self.scratch / "out")
        self.assertEqual(self.command(self.scratch / "out/game", "--frames", 2).stdout, "42\tHero\n")

    def test_another_target_says_what_to_choose(self):
        result = self.cherub("export", self.game(""), "--target", "wasm", status=2)
        self.assertRegex(
            result.stderr, r'main\.lua:1:1: error: the target wasm cannot link the Lua VM.*"lua": "native"'
        )
