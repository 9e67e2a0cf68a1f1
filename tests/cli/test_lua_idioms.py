"""What Lua's authors write without thinking means the same under both settings, and outlasts an edit."""

from harness import MODES
from test_lua_classes import LuaTest, scene
from watching import WatchTest


def main(body):
    return f"local Main = Behaviour:extend()\n{body}\nreturn Main\n".encode()


class Idioms(LuaTest):
    def play(self, body, frames=0, files=None, **options):
        files = {"scenes/main.json": scene("Main"), "scripts/main.lua": main(body), **(files or {})}
        return self.under_both_settings(files, "run", "--frames", frames, **options)

    def test_an_integer_default_makes_a_number_if_a_method_stores_a_float(self):
        body = """
            Main.timer = 0
            Main.last = 0
            Main.half = 5
            Main.count = 0
            function Main:Remember() self.last = math.max(self.last, self.timer) end
            function Main:Update(dt)
                local step = dt * 2
                self.timer, self.half, self.count = self.timer + step, self.half / 2, self.count + 7 // 2
                self:Remember()
                print(self.last > 0, self.half, self.count)
            end"""
        self.assertEqual(self.play(body, frames=1).stdout, "true\t2.5\t3\n")

    def test_a_number_makes_a_fixed_if_a_method_stores_one(self):
        body = """
            Main.timer = 0
            Main.left = 1.5
            function Main:Update(dt)
                self.timer, self.left = self.timer + dt, self.left - dt * 2
                print(self.timer.raw, self.left.raw)
            end"""
        self.assertEqual(self.play(body, frames=1, config={"numbers": "fixed"}).stdout, "68\t6008\n")

    def test_an_override_settles_the_widths_of_annotated_numbers(self):
        body = """
            ---@param count integer
            ---@param name string
            ---@return number
            function Main:Score(count, name) return count + #name end
            function Main:Start() print(self:Score(1, "ab")) end"""
        child = "class Kid : Main { float Score(int n, const string &in s) override { return Main::Score(n, s) / 2; } }"
        files = {"scripts/kid.as": child, "scenes/main.json": scene("Kid")}
        self.assertEqual(self.play(body, files=files).stdout, "1.5\n")

    def test_nil_in_a_boolean_is_false_and_a_dictionary_has_its_methods(self):
        body = """
            Main.is_near = true
            ---@type table<string, integer>
            Main.counts = { a = 1 }
            function Main:Start()
                self.is_near = self.counts.b and self.counts.b > 1
                print(self.is_near, self.counts:exists("a"), self.counts:getSize())
                for word in ("get set"):gmatch("%a+") do print(self.counts[word]) end
            end"""
        self.assertEqual(self.play(body).stdout, "false\ttrue\t1\nnil\nnil\n")

    def test_a_constant_can_be_read_and_not_changed(self):
        constants = """
            class Stats { int hp = 3; vec3 at; array<int> rolls = {4}; void Hurt() { hp--; } int Hp() const { return hp; } }
            const Stats BASE;
            const array<int> PRICES = {1, 2};
            const dictionary NAMES = {{"a", 5}};"""
        files = {"scripts/constants.as": constants}
        reads = "print(BASE.hp, BASE:Hp(), BASE.rolls[1], PRICES:length(), PRICES:find(2), NAMES.a, NAMES:exists('a'))"
        self.assertEqual(self.play(reads, files=files).stdout, "3\t3\t4\t2\t1\t5\ttrue\n")
        changes = ("BASE.hp = 1", "BASE.at.x = 1", "local b = BASE b:Hurt()", "BASE.rolls[1] = 0", "NAMES.b = 1",
                   "table.insert(PRICES, 1)", "table.remove(PRICES)", "PRICES:insertLast(1)")  # fmt: skip
        for change in changes:
            for lua, status in ("vm", 1), ("native", 2):
                project = self.project({**files, "scripts/main.lua": main(change), "cherub.json": {"lua": lua}})
                errors = self.cherub("run", ".", "--frames", 0, cwd=project, status=status).stderr
                self.assertRegex(errors, r"^scripts/main.lua:2:.* a constant", change)

    def test_require_finds_the_init_of_a_folder(self):
        files = {"scripts/lib/tiny/init.lua": "return {size = 3}", "scripts/lib/other/init.lua": "return {size = 4}"}
        self.assertEqual(self.play('print(require("lib.tiny").size, require("lib/other").size)', files=files).stdout, "3\t4\n")

    def test_an_event_with_a_small_initial_gets_a_warning(self):
        body = "function Main:update(dt) end function Main:start() end function Main:OnEnable() self:start() end"
        self.assertRegex(self.play(body).stderr, r"^.*main.lua:2:1: warning: Main:update overrides nothing; did you mean Update\?\n$")

    def test_a_local_test_is_refused_and_not_passed_over(self):
        self.assertIn("main.lua:3:1: error: a [Test]", self.play("---[Test]\nlocal function t() end", status=2).stderr)

    def test_a_fraction_in_an_integer_names_the_field(self):
        body = "Main.count = 0\nfunction Main:Add(n) self.count = n end\nfunction Main:Start() self:Add(0.5) end"
        self.assertIn("main.lua:3: bad value for the field 'count'", self.play(body, status=1).stderr)

    def test_a_method_that_is_started_gets_its_self(self):
        body = """
            function Main:Patrol() WaitUntil(self.IsLate) print(self.entity.name, Time.StepCount()) end
            function Main:IsLate() return self.entity.valid and Time.StepCount() > 1 end
            function Main:Start()
                StartCoroutine(self.Patrol) StartCoroutine(Routine(self.Patrol))
                StartCoroutine(Routine(self.Patrol, self))
                Timer.After(0.01, self.Patrol)
            end"""
        self.assertEqual(self.play(body, frames=3, modes=MODES).stdout, "Main\t2\n" * 4)

    def test_a_method_can_listen(self):
        body = """
            ---@param hit Hit
            function Main:OnHit(hit) print(self.entity.name, hit.damage) end
            ---@param hit Hit
            local function hear(prefix, hit) print(prefix, hit.damage) end
            function Main:Start()
                Events.Listen(self.OnHit, self) Events.Listen(self.OnHit) Events.Listen(hear, "heard")
                Events.Broadcast(Hit(4))
            end"""
        files = {"scripts/hit.as": "class Hit { int damage; Hit(int amount) { damage = amount; } }"}
        self.assertEqual(self.play(body, files=files, modes=MODES).stdout, "Main\t4\nMain\t4\nheard\t4\n")
        source = main("function Main:OnHit(hit) end\nfunction Main:Start() Events.Listen(Main.OnHit) end")
        for lua in MODES:
            files = {"scenes/main.json": scene("Main"), "scripts/main.lua": source, "cherub.json": {"lua": lua}}
            errors = self.cherub("run", self.project(files), "--frames", 0, status=None).stderr
            self.assertRegex(errors, r"main.lua:3:.*Events.Listen\(self.OnHit, self\)")

    def test_an_attribute_may_be_written_as_a_tag(self):
        files = {"scripts/a_test.lua": b"---@Test\nfunction Adds() end\n---@TODO more\nfunction Later() end\n"}
        self.assertEqual(self.under_both_settings(files, "test").stderr, "PASS Adds\n1 passed, 0 failed\n")
        self.play("---@Range(0, 20)\nMain.speed = 1.5")
        self.assertIn("---[Range(0, 20)]", self.play("---@Range 0 20\nMain.speed = 1.5", status=2).stderr)

    def test_a_table_constructor_will_do_for_a_vector(self):
        body = """
            Main.home = vec3()
            function Main:Start()
                local height = self.entity.valid and 2 or nil
                self.transform.position = { x = 1, y = height }
                self.home = { 4, 5.5, 6, x = 7 }
                local at, home, made = self.transform.position, self.home, vec3({ z = 3 })
                print(at.x, at.y, at.z, home.x, home.y, home.z, made.z, Height({ 0, 8, 0 }), home == { 7, 5.5, 6 })
            end"""
        files = {"scripts/height.as": "float Height(vec3 at) { return at.y; }"}
        printed = self.play(body, files=files, modes=MODES).stdout
        self.assertEqual(printed, "1.0\t2.0\t0.0\t7.0\t5.5\t6.0\t3.0\t8.0\tfalse\n")

    def test_one_function_takes_declared_lists_of_several_types(self):
        body = """
            Main.names = { "a", "b" }
            Main.scores = { 3, 4, 5 }
            ---@type table<string, integer>
            Main.counts = {}
            local function size(list) local n = 0 for _ in pairs(list) do n = n + 1 end return n end
            local function rotate(list) table.insert(list, table.remove(list, 1)) return table.concat(list) .. #list end
            function Main:Start()
                self.counts.x = 1
                print(size(self.names), size(self.scores), size(self.counts), rotate(self.names), rotate(self.scores))
            end"""
        self.assertEqual(self.play(body).stdout, "2\t3\t1\tba2\t4533\n")

    def test_pairs_gives_objects_in_the_order_of_their_creation(self):
        body = """
            function Main:Start()
                local made, set = {}, {}
                for i = 1, 4 do made[i] = Token() made[i].id = i end
                for _, i in ipairs({ 3, 1, 4, 2 }) do set[made[i]] = true end
                for token in pairs(set) do io.write(token.id) end
            end"""
        files = {"scripts/token.lua": "local Token = Object:extend()\nToken.id = 0\nreturn Token"}
        self.assertEqual(self.play(body, files=files).stdout, "1234")

    def test_a_fraction_is_no_index_of_a_declared_list(self):
        body = """
            Main.names = { "a" }
            function Main:Start()
                for _, at in ipairs({ 0.5, 1, 1.0, 1.5, 0 / 0, 1e300 }) do io.write(self.names[at] or "-") end
                print(self.names[0.5])
            end"""
        self.assertEqual(self.play(body).stdout, "-aa---nil\n")

    def test_a_member_can_be_chosen_by_a_computed_name(self):
        body = """
            Main.state = "idle"
            Main.strength = 1
            Main.home = vec3()
            function Main:idle(dt) print("idle", dt > 0) self.state = "walk" end
            function Main:walk() print("walk") self.state = "idle" end
            function Main:Update(dt)
                self[self.state](self, dt)
                self.luck = self.luck or 5
                for _, stat in ipairs({ "strength", "luck" }) do self[stat] = self[stat] + 1 end
                print(self.strength, self.luck, self["on " .. self.state])
            end"""
        self.assertEqual(self.play(body, frames=2, modes=MODES).stdout, "idle\ttrue\n2\t6\tnil\nwalk\n3\t7\tnil\n")

    def test_pairs_has_one_order_for_numbers_tables_and_entities(self):
        body = """
            function Main:Start()
                local a, b, c = { name = "a" }, { name = "b" }, { name = "c" }
                local first, second = Scene.CreateEntity("first"), Scene.CreateEntity("second")
                for key in pairs({ [2.5] = 1, [7] = 1, [-1] = 1, [true] = 1, 1 }) do io.write(tostring(key), " ") end
                for key in pairs({ [c] = 1, [a] = 1, [b] = 1 }) do io.write(key.name, " ") end
                for key in pairs({ [second] = 1, [first] = 1 }) do io.write(key.name, " ") end
                io.write(1.0, "\\n")
            end"""
        self.assertEqual(self.play(body, modes=MODES).stdout, "1 -1 7 2.5 true a b c first second 1\n")

    def test_next_tells_whether_a_declared_list_or_map_is_empty(self):
        body = """
            ---@type table<string, integer>
            Main.counts = {}
            Main.names = { "a" }
            function Main:Start()
                print(next(self.counts), next(self.names))
                self.counts.b = 2
                print(next(self.counts))
            end"""
        self.assertEqual(self.play(body).stdout, "nil\t1\ta\nb\t2\n")

    def test_a_vector_that_is_kept_in_an_object_is_a_copy(self):
        body = """
            function Main:Start()
                self.home = self.transform.position
                self.home.x = 100
                print(self.home.x, self.transform.position.x)
            end"""
        self.assertEqual(self.play(body).stdout, "100.0\t0.0\n")

    def test_pcall_lets_a_lack_of_memory_through(self):
        body = 'function Main:Start() print(pcall(error, "x")) print(pcall(string.rep, "x", 1 << 40)) end'
        result = self.play(body, modes=MODES, status=1)
        self.assertEqual(result.stdout, "false\tx\n")
        self.assertIn("main.lua:2: Out of memory", result.stderr)

    def test_the_stack_of_a_file_ends_with_its_chunk(self):
        result = self.play('error("early")', status=1)
        self.assertEqual(result.stderr, "scripts/main.lua:2: early\n  at main chunk (scripts/main.lua:2)\n")

    def test_a_colon_for_a_dot_and_a_dot_for_a_colon_get_advice(self):
        advice = {"Scene:Find('x')": r"with (a dot|'\.')", "self.entity.Destroy()": "with (a colon|':')"}
        for call, expected in advice.items():
            for lua in MODES:
                source = main(f"function Main:Start() {call} end")
                files = {"scenes/main.json": scene("Main"), "scripts/main.lua": source, "cherub.json": {"lua": lua}}
                self.assertRegex(self.cherub("run", self.project(files), "--frames", 0, status=None).stderr, expected)

    def test_a_coroutine_of_luas_own_can_wait(self):
        body = """
            function Main:Start()
                self.polled = coroutine.create(function() WaitSteps(2) print("polled", Time.StepCount()) end)
                coroutine.resume(self.polled)
                coroutine.wrap(function()
                    WaitUntil(function() return true end)
                    for _ = 1, 2 do WaitSteps(2) print("wrapped", Time.StepCount()) end
                    error("late")
                end)()
            end
            function Main:Update() coroutine.resume(self.polled) end"""
        project = self.project({"scenes/main.json": scene("Main"), "scripts/main.lua": main(body)})
        result = self.cherub("run", ".", "--frames", 5, cwd=project, status=1)
        self.assertEqual(result.stdout, "polled\t2\nwrapped\t2\nwrapped\t4\n")
        self.assertRegex(result.stderr, r"^scripts/main.lua:9: late\n")


KINDS = """
    local WAVES = { { size = %(size)d }, { size = 2 } }
    local total = 1
    function Main:Start()
        self.list, self.map, self.spare, self.speed, self.is_ready = { 1, 2 }, {}, {}, %(speed)s, true
        self.record, self.friends = { count = 3 }, { self }
        for _, key in ipairs({ "a", "b" }) do self.map[key] = 4 end
        total = total + 1
    end
    function Main:OnReload()
        %(edit)s
        print(table.concat(self.list, " "), self.map.a, self.record.count, self.speed == 5, self.is_ready, total)
        print(self.friends[1] == self, WAVES[1].size)
    end"""


class Edits(WatchTest):
    def test_values_outlast_an_edit_that_adds_kinds_and_a_table_of_constants_is_new(self):
        edit = """
            table.insert(self.list, 2.5) table.insert(self.spare, "new") table.insert(self.friends, "name")
            self.map.b = "text"
            if #self.spare > 1 then self.record.count, self.is_ready, total = false, false, 0.5 end"""
        for lua in MODES:
            with self.subTest(lua):
                before = main(KINDS % {"size": 1, "speed": "5", "edit": ""})
                game = self.watch({"cherub.json": {"lua": lua, "timeoutMs": 60000}, "scripts/main.lua": before})
                printed = game.save({"scripts/main.lua": main(KINDS % {"size": 9, "speed": "5.5", "edit": edit})})
                self.assertEqual(printed, "1 2 2.5\t4\t3\ttrue\ttrue\t2\ntrue\t9\n")
                game.stop()

    def test_a_function_outlasts_an_edit_that_gives_its_place_a_second(self):
        source = """
            local function a() return "a" end
            local function b() return "b" end
            local function wrap(f) return function() return f() end end
            local current
            function Main:Keep(f)
                current, self.field, self.record, self.list, self.map = f, f, { f = f }, { f }, { [true] = f }
                self.wrapped = wrap(f)
            end
            function Main:Start() self:Keep(a) end
            function Main:OnReload()
                print(current(), self.field(), self.record.f(), self.list[1](), self.map[true](), self.wrapped())
                if not self.entity.valid then %s end
            end"""
        for lua in MODES:
            with self.subTest(lua):
                settings = {"lua": lua, "timeoutMs": 60000}
                game = self.watch({"cherub.json": settings, "scripts/main.lua": main(source % "")})
                for edit in "self:Keep(b)", "", "self:Keep(b) self:Keep(wrap(b))", "self:Keep(wrap(b)) self:Keep(nil)":
                    self.assertEqual(game.save({"scripts/main.lua": main(source % edit)}), "a\ta\ta\ta\ta\ta\n", edit)
                game.stop()

    def test_no_other_function_is_called_for_one_that_an_edit_took_away(self):
        source = """
            local function %s() return "first" end
            local function second() return "second" end
            function Main:Start() self.state = self.entity.valid and %s or second end
            function Main:OnReload() print(pcall(self.state)) end"""
        settings = {"lua": "native", "timeoutMs": 60000}
        game = self.watch({"cherub.json": settings, "scripts/main.lua": main(source % ("a", "a"))})
        self.assertRegex(game.save({"scripts/main.lua": main(source % ("b", "b"))}), "^false.*stored before an edit")
        game.stop()

    def test_a_table_of_closures_is_new_after_an_edit_unless_they_count(self):
        source = """
            local function times(factor) return function(n) return factor * n end end
            local function counter() local count = 0 return function() count = count + 1 return count end end
            local spells, counters = {}, {}
            for _, name in ipairs({ "fire", "ice" }) do
                spells[name] = { cost = %d, hurt = times(%d) }
                counters[name] = { next = counter() }
            end
            function Main:Start() counters.fire.next() end
            function Main:OnReload() print(spells.fire.cost, spells.ice.hurt(10), counters.fire.next()) end"""
        game = self.watch({"cherub.json": {"lua": "native", "timeoutMs": 60000}, "scripts/main.lua": main(source % (1, 2))})
        self.assertEqual(game.save({"scripts/main.lua": main(source % (7, 3))}), "7\t30\t2\n")
        game.stop()

    def edit_under_both_settings(self, source, before, after):
        printed = set()
        for lua in MODES:
            game = self.watch({"cherub.json": {"lua": lua, "timeoutMs": 60000}, "scripts/main.lua": main(source % before)})
            printed.add(game.save({"scripts/main.lua": main(source % after)}))
            game.stop()
        self.assertEqual(len(printed), 1, printed)
        return printed.pop()

    def test_an_edit_reaches_a_table_of_a_file_that_the_game_holds(self):
        source = """
            local function weapon(damage) return { damage = damage } end
            local species = { %s rat = { health = %d, kills = 0, arms = { weapon(%d) } } }
            local hero = { speed = %d, gold = 0 }
            function Main:Start()
                self.kind = species[self.entity.valid and "rat" or "bat"]
                self.held, self.seen, self.hero = { self.kind.arms[1] }, { [self.kind] = true }, hero
                self.kind.kills, hero.gold = 3, 7
            end
            function Main:OnReload()
                print(self.kind.health, self.kind.kills, self.held[1].damage, self.hero.speed, hero.gold)
                print(self.kind == species.rat, self.seen[species.rat], self.held[1] == species.rat.arms[1])
            end"""
        printed = self.edit_under_both_settings(source, ("", 5, 1, 2), ("bat = { health = 1 },", 50, 10, 20))
        self.assertEqual(printed, "50\t3\t10\t20\t7\ntrue\ttrue\ttrue\n")

    def test_an_item_of_a_files_list_does_not_become_its_neighbour(self):
        source = """
            local quests = { %s { name = "rats", done = false, prize = { gold = %d } },
                             { name = "%s", done = false, prize = { gold = 0 } } }
            local deck = { %s "a", "b", "c" }
            function Main:Start()
                self.first, self.prize, self.last, quests[1].done = quests[1], quests[1].prize, quests[2], true
                table.remove(deck, 1)
            end
            function Main:OnReload()
                for _, quest in ipairs(quests) do io.write(quest.name, quest.done and "! " or " ") end
                print(self.first.name, self.prize.gold, self.last.name, table.concat(deck))
            end"""
        before, added = ("", 1, "king", ""), '{ name = "new", done = false, prize = { gold = 9 } },'
        printed = self.edit_under_both_settings(source, before, (added, 2, "king", '"z",'))
        self.assertEqual(printed, "new rats! king rats\t2\tking\tbc\n")
        printed = self.edit_under_both_settings(source, before, ("", 1, "queen", ""))
        self.assertEqual(printed, "rats! queen rats\t1\tqueen\tbc\n")

    def test_a_table_keeps_its_changes_when_an_edit_adds_or_removes_a_name_for_it(self):
        source = """
            local game = { player = { stats = { hp = 9 } } }
            %s
            function Main:Start() game.player.stats.hp = 4 end
            function Main:OnReload() print(game.player.stats.hp) end"""
        alias = "Player = game.player"
        self.assertEqual(self.edit_under_both_settings(source, "", alias), "4\n")
        self.assertEqual(self.edit_under_both_settings(source, alias, ""), "4\n")

    def test_closures_of_one_function_keep_their_own_variables_when_an_edit_adds_or_removes_one(self):
        source = """
            local function counter()
                local count, log = 0, {}
                return function(step) count = count + step log[#log + 1] = step return count, #log end
            end
            %s
            local kills, deaths = counter(), counter()
            function Main:Start() %s kills(2) kills(3) deaths(7) end
            function Main:OnReload() print(kills(0)) print(deaths(0)) end"""
        without, more = ("", ""), ("Jumps = counter()", "Jumps(100)")
        self.assertEqual(self.edit_under_both_settings(source, without, more), "5\t3\n7\t2\n")
        game = self.watch({"cherub.json": {"lua": "vm", "timeoutMs": 60000}, "scripts/main.lua": main(source % more)})
        printed = game.save({"scripts/main.lua": main(source % without)})
        self.assertRegex(printed, r"^.*'count', which the game had.*\n.*'log', which.*\n5\t3\n7\t2\n$")
        game.stop()

    def test_tables_keep_their_changes_when_an_edit_chooses_another_of_them(self):
        source = """
            local levels = { a = { name = "a", score = { best = 0 } }, b = { name = "b", score = { best = 0 } } }
            local first = levels.%s
            function Main:Start() levels.a.score.best, levels.b.score.best = 7, 3 end
            function Main:OnReload() print(first.name, levels.a.score.best, levels.b.score.best) end"""
        self.assertEqual(self.edit_under_both_settings(source, "a", "b"), "b\t7\t3\n")

    def test_a_reload_keeps_keys_that_are_the_files_tables_and_what_was_removed(self):
        source = """
            local a, b = { name = "a" }, { name = "b" }
            local links, alive, zero = { [a] = { to = b }, [b] = { to = a } }, { [a] = true }, 0.0
            local letters = ("xyz"):gmatch(".")
            function Main:Start() self.link, alive[a], zero = links[a], nil, -zero letters() end
            function Main:OnReload() print(links[self.link.to].to.name, self.link == links[a], alive[a], 1 / zero, letters()) end
            %s"""
        self.assertEqual(self.edit_under_both_settings(source, "", "-- edited"), "a\ttrue\tnil\t-inf\ty\n")

    def test_fields_outlast_an_edit_that_lists_them_or_writes_out_their_names(self):
        source = """
            local function dump(t) for k, v in pairs(t) do io.write(k, "=", v, " ") end end
            function Main:Start()
                self.stats, self.other, self.counts = { hp = 3, name = "x" }, { mana = 1.5 }, {}
                for word in ("a b a"):gmatch("%%a") do self.counts[word] = (self.counts[word] or 0) + 1 end
            end
            function Main:OnReload() %s print(self.counts.a) end"""
        edit = "dump(self.stats) dump(self.other) self.counts.a = self.counts.a + 1"
        self.assertEqual(self.edit_under_both_settings(source, "", edit), "hp=3 name=x mana=1.5 3\n")

    def test_a_function_that_is_added_to_a_list_is_not_taken_for_its_neighbour(self):
        source = """
            local actions = { %s function() return "one" end, function() return "two" end }
            function Main:Start() self.act = actions[2] end
            function Main:OnReload() print(pcall(self.act)) end"""
        self.assertEqual(self.edit_under_both_settings(source, "", 'function() return "new" end,'), "true\ttwo\n")

    def test_an_edit_reaches_a_table_that_only_a_waiting_function_holds(self):
        source = """
            local routes = { north = { speed = %d } }
            function Main:Patrol(name)
                local route = routes[name]
                WaitUntil(function() return self.is_reloaded end)
                print(route.speed, route == routes[name])
                print("patrolled")
            end
            function Main:Start() StartCoroutine(self.Patrol, self, "north") end
            function Main:OnReload() self.is_reloaded = true end"""
        game = self.watch({"cherub.json": {"lua": "native", "timeoutMs": 60000}, "scripts/main.lua": main(source % 1)})
        printed = game.save({"scripts/main.lua": main(source % 5)})
        self.assertEqual(printed + game.until("patrolled"), "5\ttrue\n")
        game.stop()
