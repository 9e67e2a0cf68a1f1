import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { project, script, until } from "./harness.js";

const counting = `
int total = Seed(); // @global
int Seed() {
    return 7; // @seed
}
// @comment
[Tag] // @attribute
int Twice(int n) // @header
{
    return 2 * n; // @twice
}
class Door { void Open() { total++; } } // @open
void main() {
    for (int i = 0; i < 1000; i++) {
        total += Twice(i); // @sum
    }
    Door().Open();
    if (total < 0)
        total = total; // @never
    println("" + total); // @print
}
// @end
`;

test("one on the first line of start-up code fires", async (t) => {
  const game = await script(t, counting);
  assert.equal(await game.runTo("seed"), "seed");
  assert.equal(game.label(game.frames[1]), "global");
  assert.equal(await game.finish(), "999008\n");
});

test("one where there is no code moves to the next line that has some, or is unverified", async (t) => {
  const game = await script(t, counting);
  const bound = await game.breakAt(["comment", "attribute", "header", "end"]);
  const twice = game.line("twice");
  assert.deepEqual(bound.map((each) => each.verified && each.line), [twice, twice, twice, false]);
  assert.equal(await game.go("configurationDone"), "twice");
  assert.deepEqual(game.stop.hitBreakpointIds, bound.slice(0, 3).map((each) => each.id));
});

test("one in a branch that is not taken does not fire", async (t) => {
  assert.equal(await (await script(t, counting)).runTo("never", "print"), "print");
});

for (const spelling of ["link/main.as", "sub/../main.as"]) {
  test(`one that is set through ${spelling} fires, and the client gets its own spelling back`, async (t) => {
    const game = await script(t, counting, { "sub/empty": "" });
    fs.symlinkSync(game.folder, path.join(game.folder, "link"));
    const file = `${game.folder}/${spelling}`;
    assert.ok((await game.breakAt(["sum"], file))[0].verified);
    assert.equal(await game.go("configurationDone"), "sum");
    assert.equal(game.frames[0].source.path, file);
  });
}

test("an included file with a byte order mark and CRLF has its own lines", async (t) => {
  const part = "\ufeffvoid Part() {\r\n\r\n    println('part'); // @part\r\n}\r\n";
  const game = await script(t, '#include "lib/part.as"\nvoid main() { Part(); }', { "lib/part.as": part });
  await game.breakAt(["part"], path.join(game.folder, "lib/part.as"));
  assert.equal(await game.go("configurationDone"), "part");
});

test("a condition stops once", async (t) => {
  const game = await script(t, counting);
  await game.runTo({ at: "sum", condition: "i == 500" }, "print");
  assert.equal(await game.show("i"), "500");
  assert.equal(await game.go(), "print");
});

test("a condition that fails stops, and says why", async (t) => {
  const game = await script(t, counting);
  assert.equal(await game.runTo({ at: "sum", condition: "j == 1" }), "sum");
  assert.match((await game.client.event("output")).output, /there is no 'j' here/);
});

test("hit counts", async (t) => {
  for (const [hitCondition, stops] of [["3", [2]], [">= 999", [998, 999]], ["%400", [399, 799]], ["<2", [0]]]) {
    const game = await script(t, counting);
    const seen = [];
    for (let at = await game.runTo({ at: "twice", hitCondition }, "print"); at === "twice"; at = await game.go())
      seen.push(Number(await game.show("n")));
    assert.deepEqual(seen, stops);
    assert.equal((await game.breakAt([{ at: "sum", hitCondition: "often" }]))[0].verified, false);
  }
});

test("a log point prints and does not stop", async (t) => {
  const game = await script(t, counting);
  const log = { at: "sum", condition: "i < 2", logMessage: 'i is {i}, {"and " + total} {nothing}' };
  assert.equal(await game.runTo(log, "print"), "print");
  for (const i of [0, 1])
    assert.equal((await game.client.event("output")).output, `i is ${i}, and 7 <there is no 'nothing' here>\n`);
});

test("function breakpoints, also in functions that are inlined", async (t) => {
  const game = await script(t, counting);
  const breakpoints = [{ name: "Twice", condition: "n == 9" }, { name: "Door.Open" }, { name: "pen" }];
  const bound = (await game.ask("setFunctionBreakpoints", { breakpoints })).breakpoints;
  assert.deepEqual(bound.map((each) => each.verified), [true, true, false]);
  await game.go("configurationDone");
  assert.equal(game.stop.reason, "function breakpoint");
  assert.deepEqual(game.stack(), ["Twice twice", "main sum"]);
  assert.equal(await game.go(), "open");
});

const throwing = `
int Divide(int a, int b) {
    return a / b; // @divide
}
void main() {
    try { Divide(1, 0); } catch {
        println("caught"); // @catch
    }
    array<int> numbers = {1};
    int index = 4;
    numbers[index] = 2; // @index
}`;

test("it stops at caught exceptions, and a step leads to the catch", async (t) => {
  const game = await script(t, throwing);
  await game.ask("setExceptionBreakpoints", { filters: ["caught"] });
  assert.equal(await game.go("configurationDone"), "divide");
  assert.deepEqual([game.stop.reason, game.stop.text], ["exception", "Divide by zero"]);
  assert.deepEqual(await game.locals(), { a: "1", b: "0" });
  assert.equal(await game.go("next"), "catch");
  assert.equal(await game.finish(1), "caught\n");
});

test("it stops at uncaught exceptions, which are then reported as ever", async (t) => {
  const game = await script(t, throwing);
  await game.ask("setExceptionBreakpoints", { filters: ["uncaught"] });
  assert.equal(await game.go("configurationDone"), "index");
  await assert.rejects(game.show('"text"[9]'), /Out of range/);
  const info = await game.ask("exceptionInfo", { threadId: 1 });
  assert.deepEqual([info.description, info.breakMode, await game.show("index")], ["Index out of bounds", "unhandled", "4"]);
  await game.finish(1);
  assert.match(game.errors, /main.as:11: Index out of bounds/);
});

test("time spent paused does not count toward the time-out, but an endless loop is still stopped", async (t) => {
  const source = `class Main : Behaviour {
    int n;
    void Spin() { for (int i = 0; i < 20000; i++) n++; }
    void Start() {
        Spin();
        Spin(); // @pause
        println("survived");
    }
    void Update(float dt) { while (true) n++; }
  }`;
  const game = await project(t, source, ["--frames", "1"], { "game/cherub.json": { timeoutMs: 1000 } });
  await game.runTo("pause");
  await new Promise((wake) => setTimeout(wake, 1200));
  assert.equal(await game.finish(1), "survived\n");
  assert.match(game.errors, /main.as:9: The call timed out/);
});

test("they survive a hot reload, and one in a file that comes later binds then", async (t) => {
  const version = (word) => `class Main : Behaviour {
    void Update(float dt) {
        string word = "${word}";
        if (word.isEmpty()) println(word); // @update
    }
  }`;
  const game = await project(t, version("old"), ["--watch"]);
  const later = path.join(game.folder, "game/scripts/later.as");
  const [pending] = (await game.ask("setBreakpoints", { source: { path: later }, breakpoints: [{ line: 1 }] })).breakpoints;
  assert.equal(pending.verified, false);
  await game.breakAt([{ at: "update", condition: 'word == "new"' }]);
  await game.ask("configurationDone");
  await until(async () => (await game.ask("threads")).threads.length);
  game.write("game/scripts/later.as", "void Later()\n{\n    println('later');\n}\n");
  const { breakpoint } = await game.client.event("breakpoint");
  assert.deepEqual([breakpoint.id, breakpoint.verified, breakpoint.line], [pending.id, true, 3]);
  game.write("game/scripts/main.as", version("new"));
  assert.equal(await game.stopped(), "update");
});
