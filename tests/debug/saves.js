import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { cherub, Game } from "./harness.js";

// It saves while `Walker` waits, or loads that save.
const keeper = `class Keeper : Behaviour {
    void Start() {
        if (Save::Exists("slot")) Save::Load("slot");
        else { entity.AddScript("Walker"); Save::Write("slot"); }
    }
    void Update(float dt) {
        ticks++; // @update
    }
    int ticks;
}
int Twice(int n) { return 2 * n; }`;

const angelscript = `class Gate { string name = "north"; }
class Walker : Behaviour {
    void Start() { StartCoroutine(Routine(this.Live)); }
    void Live() {
        int laps = 3;
        int forgotten = Twice(4);
        string said, told = "at ";
        Gate@ next;
        Walk(Gate(), vec3(1, 2, 3), 2, 7, said);
        @next = Gate();
        told += said;
        println(told + " " + laps + " " + next.name);
    }
    int Pause(int steps) {
        WaitSteps(steps); // @wait
        return 0;
    }
    void Walk(Gate@ gate, vec3 goal, int steps, int8 small, string &out said) {
        said = "gate";
        int twice = (steps + 1) * 2;
        float rest = goal.x * 3 + ((steps + 1) + Pause(steps));
        if (rest != twice) throw("lost its sum");
        println(gate.name + " " + goal.y + " " + steps + " " + small);
    }
}`;

const lua = `local Walker = Behaviour:extend()
function Walker:Walk(goal, steps)
    local spent, limit, unused = 0, steps * 2, { 1, 2 }
    local is_tired = false
    local function tire() is_tired = true end
    for i = 1, 2 do spent = spent + 0.5 end
    tire()
    local forgotten = spent > 1 and "far" or #unused
    WaitSteps(steps)
    print(goal, spent, limit)
end
function Walker:Start() StartCoroutine(function() self:Walk("north", Twice(1)) end) end
return Walker`;

const graph = {
  parent: "Behaviour",
  nodes: [
    { id: "start", kind: "event", name: "Start", next: { then: "both" } },
    { id: "both", kind: "sequence", next: { then0: "unread", then1: "kept" } },
    { id: "unread", kind: "call", name: "Twice", values: { n: 1 } },
    { id: "kept", kind: "call", name: "Twice", values: { n: 21 }, next: { then: "wait" } },
    { id: "wait", kind: "delay", values: { seconds: 0.04 }, next: { completed: "say" } },
    { id: "say", kind: "call", name: "println", inputs: { value: "text" } },
    { id: "text", kind: "format", text: "{n}", inputs: { n: "kept" } },
  ],
};

function create(t, name, source) {
  return new Game(t, {
    "game/scripts/keeper.as": keeper,
    [`game/scripts/${name}`]: source,
    "game/cherub.json": { lua: "native" },
    "game/scenes/main.json": { entities: [{ name: "Hero", behaviours: [{ name: "Keeper" }] }] },
  });
}

function play(game, frames, ...options) {
  const run = spawnSync(cherub, ["run", "game", "--frames", frames, ...options], { cwd: game.folder, encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr);
  assert.doesNotMatch(run.stderr, /warning/);
  return run.stdout;
}

for (const [name, source, printed] of [
  ["walker.as", angelscript, "north 2 2 7\nat gate 3 north\n"],
  ["Walker.lua", lua, "north\t1.0\t4\n"],
  ["Walker.graph.json", graph, "42\n"],
]) {
  test(`a coroutine of ${name} goes on from a save, whichever run had a debugger`, (t) => {
    const game = create(t, name, source);
    const debugged = ["--debug", "0"];
    for (const [saving, loading] of [[[], debugged], [debugged, []], [debugged, ["--mode", "native"]]]) {
      assert.equal(play(game, "1", ...saving), "");
      assert.equal(play(game, "9", ...loading), printed);
      fs.rmSync(path.join(game.folder, "game/saves"), { recursive: true });
    }
  });
}

test("a coroutine from a save with no debugger shows what that save has", async (t) => {
  const game = create(t, "walker.as", angelscript);
  play(game, "1");
  await game.start(cherub, "run", "game", "--debug", "0", "--wait", "--frames", "9");
  await game.runTo({ at: "update", condition: "ticks == 1" });
  const { threads } = await game.ask("threads");
  const [, , living] = (await game.ask("stackTrace", { threadId: threads[1].id })).stackFrames;
  const locals = await game.locals(living);
  assert.deepEqual([locals.laps, locals.told, locals.forgotten], ["3", '"at "', undefined]);
  assert.equal(await game.finish(), "north 2 2 7\nat gate 3 north\n");
});

test("a waiting coroutine of typed Lua shows a variable of several kinds whole", async (t) => {
  const game = create(t, "Walker.lua", lua);
  await game.start(cherub, "run", "game", "--debug", "0", "--wait", "--frames", "9");
  await game.runTo("update");
  const { threads } = await game.ask("threads");
  const [walking] = (await game.ask("stackTrace", { threadId: threads[1].id })).stackFrames;
  const locals = await game.locals(walking);
  assert.deepEqual([locals.spent, locals.forgotten, locals.is_tired], ["1.0", "2", "true"]);
  assert.deepEqual(Object.keys(locals).filter((name) => name.includes(".")), []);
  assert.equal(await game.finish(), "north\t1.0\t4\n");
});
