import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { cherub, Game } from "./harness.js";

const scene = { entities: [{ name: "Hero", behaviours: [{ name: "Main" }] }] };

function files(source, lua, others = {}) {
  return { "game/scripts/main.lua": source, "game/scenes/main.json": scene, "game/cherub.json": { lua }, ...others };
}

function start(t, ...contents) {
  return new Game(t, files(...contents)).start(cherub, "run", "game", "--debug", "0", "--wait", "--frames", "5");
}

const turret = {
  "game/scripts/turret.h": `#include <cherub/cherub.h>
typedef struct CHB_CLASS(Blueprintable) Turret { chb_behaviour base; } Turret;
CHB_FUNCTION() int Turret_Damage(Turret *self, int amount);
CHB_EVENT() int Turret_Armour(Turret *self, int amount);`,
  "game/scripts/turret.c": `#include "turret.h"
int Turret_Damage(Turret *self, int amount) { return CHB_DISPATCH(Turret, Armour, self, amount); }
int Turret_Armour(Turret *self, int amount) { return amount; }`,
  "game/scripts/hurt.as": `int hurt(Turret@ turret, int amount) {
    return turret.Damage(amount); // @hurt
}`,
};

const calling = `local Main = Turret:extend()
Main.tags = {"a", "b"}
Main.speed = 1.5
local calls = 0
local function halve(n)
    local half = n // 2 -- @halve
    return half -- @halved
end
function Main:Armour(amount) -- @heading
    local left = halve(amount) -- @armour
    calls = calls + 1
    return left -- @armoured
end
function Main:Start()
    local total = hurt(self, 10) -- @start
    for i = 1, 3 do
        total = total + i -- @body
    end
    print(total, self.speed, self.tags[1]) -- @print
end
return Main`;

const waiting = `local Main = Behaviour:extend()
function Main:Patrol()
    local laps = Time.StepCount() + 2 -- @patrol
    WaitSteps(2) -- @wait
    print(laps) -- @resumed
end
function Main:Start() StartCoroutine(self.Patrol, self) end
function Main:Update()
    local step = Time.StepCount() -- @update
    if step == 4 then error("tired") end -- @error
end
return Main`;

const needsVm = { skip: process.env.CHERUB_LEFT_OUT?.includes("CHERUB_LUA") };

for (const lua of needsVm.skip ? ["native"] : ["vm", "native"]) {
  test(`with "lua": "${lua}", steps and one stack go through Lua, C and AngelScript`, async (t) => {
    const game = await start(t, calling, lua, turret);
    assert.equal(await game.runTo("start"), "start");
    await game.walk("stepIn hurt", "stepIn armour", "stepIn halve", "next halved");
    assert.deepEqual(game.stack(), ["halve halved", "Main:Armour armour", "hurt hurt", "Main:Start start"]);
    assert.deepEqual(await game.locals(), { n: "10", half: "5" });
    assert.equal(await game.show("amount + self.speed", game.frames[1]), "11.5");
    assert.equal(await game.show("amount != 3", game.frames[2]), "true");
    await game.walk("stepOut 11", "next armoured");
    assert.equal(await game.show("calls"), "1");
    assert.equal((await game.values(await game.scope("Globals"))).calls, "1");
    assert.equal(await game.finish(), "11\t1.5\ta\n");
  });

  test(`with "lua": "${lua}", expressions are Lua's, and can set variables`, async (t) => {
    const game = await start(t, calling, lua, turret);
    assert.equal((await game.breakAt(["heading"]))[0].line, game.line("armour"));
    assert.equal(await game.runTo({ at: "body", condition: "i ~= 1 and total" }), "body");
    const shown = { "i": "2", "-7 // i": "-4", "total / 4": "1.5", "#self.tags": "2", "self.tags[1] .. i": '"a2"',
                    "self.tags[3]": "nil", "nil or self.entity.name": '"Hero"', "vec3(3, 4, 0):length() == 5": "true" };
    for (const [expression, value] of Object.entries(shown)) assert.equal(await game.show(expression), value, expression);
    assert.deepEqual(await game.values(await game.evaluate("self.tags")), { "[1]": '"a"', "[2]": '"b"' });
    assert.equal((await game.values(await game.scope("Entity"))).name, '"Hero"');
    await game.set(await game.scope("Locals"), "total", "100");
    await game.evaluate("self.speed = 2^3", "repl");
    await game.evaluate("self.tags[1] = 'z'", "repl");
    assert.equal(await game.finish(), "105\t8.0\tz\n");
  });

  test(`with "lua": "${lua}", a coroutine is a thread, and an error stops`, async (t) => {
    const game = await start(t, waiting, lua);
    await game.ask("setFunctionBreakpoints", { breakpoints: [{ name: "Main.Patrol" }] });
    await game.ask("setExceptionBreakpoints", { filters: ["uncaught"] });
    assert.equal(await game.runTo({ at: "update", hitCondition: "1" }), "patrol");
    await game.walk("next wait", "next update");
    const { threads } = await game.ask("threads");
    assert.equal(threads.length, 2);
    const { stackFrames } = await game.ask("stackTrace", { threadId: threads[1].id });
    assert.equal(game.label(stackFrames[0]), "wait");
    assert.equal(await game.show("laps", stackFrames[0]), "2");
    await game.breakAt([]);
    await game.walk("continue error");
    assert.deepEqual([game.stop.reason, game.stop.text, await game.show("step")], ["exception", "tired", "4"]);
    assert.equal(await game.finish(1), "2\n");
  });

  test(`with "lua": "${lua}", tables and values of several kinds are shown as the source has them`, async (t) => {
    const source = `local Main = Behaviour:extend()
function Helper() return 1 end
function Main:Start()
    self.bag = { 10, "rope" }
    self.prices = {}
    for _, name in ipairs({ "oil", "two words" }) do self.prices[name] = #name end
    self.moods = {}
    for i = 1, 2 do self.moods[i] = { awake = i > 1, act = i > 1 and Helper or nil } end
    local best = nil
    if #self.bag > 1 then best = vec3(1, 2, 3) end
    print(best.x, self.bag[1], self.prices.oil, self.moods[2].awake, self.moods[2].act()) -- @print
end
return Main`;
    const game = await start(t, source, lua);
    await game.runTo("print");
    assert.deepEqual(await game.values(await game.evaluate("self.bag")), { "[1]": "10", "[2]": '"rope"' });
    assert.deepEqual(await game.values(await game.evaluate("self.prices")), { oil: "3", '["two words"]': "9" });
    assert.deepEqual(await game.values(await game.evaluate("self.moods[2]")), { awake: "true", act: "function" });
    const shown = { "#self.bag": "2", "self.bag": "table[2]", "self.bag[3]": "nil", "self.prices['two words']": "9",
                    "self.moods[1].awake": "false", "self.moods[1].act": "nil", "best.y == 2": "true" };
    for (const [expression, value] of Object.entries(shown)) assert.equal(await game.show(expression), value, expression);
    assert.deepEqual(await game.values(await game.scope("Globals")), {});
  });

  test(`with "lua": "${lua}", a step follows a coroutine through its wait`, async (t) => {
    const game = await start(t, waiting, lua);
    await game.runTo("wait");
    await game.walk("next resumed");
    assert.equal(await game.show("laps"), "2");
  });
}

test("on Lua's VM, tables, closures and undeclared fields can be read and set", needsVm, async (t) => {
  const source = `local Main = Behaviour:extend()
local seen = 0
score = 7
function Main:Start()
    self.bag = { 10, name = "rope", ["two words"] = { deep = true } }
    self.bag.own = self.bag
    coroutine.wrap(function(word)
        seen = seen + 1 -- @inner
        print(word, seen, score, self.bag.name,
              self.bag[1])
    end)("go") -- @outer
end
return Main`;
  const game = await start(t, source, "vm");
  await game.runTo("inner");
  assert.equal(game.frames.at(-1).name, "Main:Start");
  assert.deepEqual(await game.values(await game.evaluate("self.bag")),
                   { "[1]": "10", name: '"rope"', '["two words"]': "table", own: "table[1]" });
  assert.equal(await game.show("self.bag.own == self.bag and self.bag['two words'].deep"), "true");
  assert.equal((await game.values(await game.evaluate("self"))).bag, "table[1]");
  assert.equal((await game.values(await game.scope("Globals"))).score, "7");
  for (const statement of ["word = 1.5", "seen = 4", "score = nil", "self.bag.name = 'lamp'"]) await game.evaluate(statement, "repl");
  await game.set(await game.evaluate("self.bag"), "[1]", "self.bag[1] + 1");
  await assert.rejects(game.evaluate("self.bag.missing = 1", "repl"), /cannot be added/);
  assert.equal(await game.finish(), "1.5\t5\tnil\tlamp\t11\n");
});

test("on Lua's VM, undeclared fields show when AngelScript holds the object", needsVm, async (t) => {
  const source = `local Main = Behaviour:extend()
function Main:Start()
    self.mood, self.bag = "calm", { 10 }
    look(self)
    print(self.mood, self.bag[1]) -- @look
end
return Main`;
  const look = `class Note { Main@ about; }
Note note;
void look(Main@ main) { @note.about = main; }`;
  const game = await start(t, source, "vm", { "game/scripts/look.as": look });
  await game.runTo("look");
  const about = await game.evaluate("note.about");
  assert.equal((await game.values(about)).bag, "table[1]");
  assert.equal(await game.show("note.about.mood"), '"calm"');
  await game.set(about, "mood", '"angry"');
  await game.set(await game.evaluate("note.about.bag"), "[1]", "11");
  assert.equal(await game.finish(), "angry\t11\n");
});

test("in native mode gdb stops at a Lua line", (t) => {
  const game = new Game(t, files(waiting, "native"));
  const commands = ["set debuginfod enabled off", "set breakpoint pending on", `break main.lua:${game.line("update")}`, "run", "backtrace"];
  const args = ["-nx", "-batch", ...commands.flatMap((each) => ["-ex", each]), "--args", cherub, "run", "game", "--mode", "native", "--frames", "1"];
  const output = execFileSync("gdb", args, { cwd: game.folder, env: { ...process.env, ASAN_OPTIONS: "detect_leaks=0" }, encoding: "utf8", stdio: "pipe" });
  assert.match(output, /#0 .*Main_Update.* at .*main\.lua:9\n/);
});

test("on Lua's VM, a pause ends a loop that never would, and breakpoints follow a reload", needsVm, async (t) => {
  const source = (word) => `local Main = Behaviour:extend()
function Main:Start()
    local spins = true
    print("spinning")
    while spins do self.turned = true end -- @loop
end
function Main:Update()
    self.word = "${word}"
    self.last = self.word -- @update
end
return Main`;
  const game = new Game(t, { ...files(source("old"), "vm"), "game/cherub.json": { timeoutMs: 600000 } });
  await game.start(cherub, "run", "game", "--debug", "0", "--wait", "--watch");
  await game.runTo("loop");
  await game.breakAt([{ at: "update", condition: "self.word == 'new'" }]);
  await game.ask("continue", { threadId: 1 });
  assert.equal(await game.go("pause"), "loop");
  await game.evaluate("spins = false", "repl");
  await game.ask("continue", { threadId: 1 });
  game.write("game/scripts/main.lua", source("new"));
  assert.equal(await game.stopped(), "update");
});

const closing = `local Main = Behaviour:extend()
local function adder(step)
    return function(n) -- @heading
        return n + step -- @body
    end
end
local add = adder(1)
function Main:Start()
    print(add(2)) -- @print
end
return Main`;

test("on Lua's VM, a breakpoint on the first line of a closure moves into it", async (t) => {
  assert.equal(await (await start(t, closing, "vm")).runTo("heading"), "body");
});

test("in typed Lua, a closure shows as a function", async (t) => {
  const game = await start(t, closing, "native");
  await game.runTo("print");
  assert.equal(await game.show("add"), "function");
});
