import assert from "node:assert/strict";
import test from "node:test";
import { project, script } from "./harness.js";

const calling = `
int Square(int x) {
    int result = x * x; // @square
    return result; // @squared
}
int Sum(int a, int b) {
    int first = Square(a); // @first
    return first + Square(b); // @second
}
int Fib(int n) {
    if (n < 2) return n; // @base
    int left = Fib(n - 1); // @left
    return left + Fib(n - 2); // @right
}
void main() {
    int total = Sum(3, 4); // @sum
    for (int i = 0; i < 2; i++) // @loop
        total += i; // @body
    total += Fib(6); // @fib
    println("" + total); // @print
} // @end`;

test("in, over and out of small functions, with their stacks and locals", async (t) => {
  const game = await script(t, calling);
  await game.runTo("sum");
  await game.walk("stepIn first", "stepIn square", "next squared");
  assert.deepEqual(game.stack(), ["Square squared", "Sum first", "main sum"]);
  assert.deepEqual(await game.locals(), { x: "3", result: "9" });
  assert.deepEqual(await game.locals(game.frames[1]), { a: "3", b: "4" });
  await game.walk("stepOut second", "next loop", "next body", "next loop", "next body", "next loop", "next fib");
  assert.deepEqual(await game.locals(), { total: "26" });
  await game.walk("next print", "next end");
  assert.equal(game.stop.reason, "step");
});

test("a step over recursion stays in its own call, unless a breakpoint is hit", async (t) => {
  const game = await script(t, calling);
  await game.runTo("left");
  await game.walk("next left");
  await game.breakAt([]);
  await game.walk("next right");
  assert.deepEqual(await game.locals(), { n: "5", left: "3" });
  await game.walk("stepOut right", "stepOut print");
});

test("a deep stack is whole, and comes in pages", async (t) => {
  const game = await script(t, `int Down(int n) {
    if (n == 0)
        return 0; // @bottom
    return Down(n - 1) + 1;
  }
  void main() { Down(3000); }`);
  await game.runTo("bottom");
  const page = await game.ask("stackTrace", { threadId: 1, startFrame: 2999, levels: 2 });
  assert.deepEqual([page.totalFrames, page.stackFrames.length], [3002, 2]);
  assert.deepEqual(await game.locals(page.stackFrames[1]), { n: "3000" });
});

test("the stack goes on through C: a constructor, a callback and a destructor", async (t) => {
  const game = await script(t, `class Item {
    Item() { made++; } // @made
    ~Item() { made--; } // @gone
  }
  int made;
  bool Less(const int &in a, const int &in b) { return a < b; } // @less
  void main() {
    int mark = 5;
    array<Item> items(1); // @items
    array<int> numbers = {2, 1};
    numbers.sort(Less); // @sort
    items.removeLast(); // @remove
    Item@ item = Item(); // @new
    @item = null; // @drop
  }`);
  await game.runTo("made", "less", "gone");
  for (const expected of ["items", "sort", "remove", "new", "drop"]) {
    assert.equal(game.stack().at(-1), `main ${expected}`);
    assert.equal(game.frames.length, 2);
    assert.equal(await game.show("mark", game.frames[1]), "5");
    if (expected !== "drop") await game.go();
  }
});

test("an endless loop can be paused, and ended by setting its variable", async (t) => {
  const game = await script(t, 'void main() {\n bool spins = true; // @start\n while (spins) {}\n println("out");\n}');
  await game.runTo("start");
  await game.ask("continue", { threadId: 1 });
  await assert.rejects(game.ask("next", { threadId: 1 }), /notStopped/);
  assert.equal(await game.go("pause"), 3);
  assert.equal(game.stop.reason, "pause");
  await game.set(await game.scope("Locals"), "spins", "false");
  assert.equal(await game.finish(), "out\n");
});

test("a game that runs no script can be paused too", async (t) => {
  const game = await project(t, "int score = 3; class Main : Behaviour {}");
  await game.ask("configurationDone");
  do await game.go("pause");
  while (game.frames.length && (await game.ask("continue", { threadId: 1 })));
  assert.equal(await game.show("score"), "3");
});

const waiting = `class Main : Behaviour {
    int ticks;
    void Start() {
        StartCoroutine(Routine(this.Patrol)); // @start
    } // @started
    void Patrol() {
        string goal = "gate"; // @patrol
        bool tired = true;
        Rest(3); // @rest
        println(goal); // @print
    }
    void Rest(int steps) {
        WaitSteps(steps); // @wait
        ticks = -1; // @rested
    }
    void Update(float dt) {
        ticks++; // @update
    } // @updated
}`;

test("a waiting coroutine is a thread, with a stack and variables that can be set", async (t) => {
  const game = await project(t, waiting, ["--frames", "9"]);
  await game.runTo("update");
  const { threads } = await game.ask("threads");
  assert.deepEqual(threads.map((each) => each.name), ["Main", "Coroutine Main::Patrol"]);
  const frames = (await game.ask("stackTrace", { threadId: threads[1].id })).stackFrames;
  assert.deepEqual(game.stack(frames), ["Main::Rest wait", "Main::Patrol rest"]);
  assert.equal(await game.show("steps + ticks", frames[0]), "3");
  assert.deepEqual(Object.keys(await game.locals(frames[1])).sort(), ["goal", "this", "tired"]);
  assert.equal(await game.show("tired", frames[1]), "true");
  await game.set(await game.scope("Locals", frames[1]), "goal", '"the tower beyond the river"');
  assert.equal(await game.finish(), "the tower beyond the river\n");
});

test("a step follows its coroutine across a wait", async (t) => {
  const game = await project(t, waiting, ["--frames", "9"]);
  await game.runTo("start");
  await game.walk("stepIn patrol");
  assert.deepEqual(game.stack(), ["Main::Patrol patrol", "Main::Start start"]);
  await game.walk("next 8", "next rest", "stepIn wait", "next rested");
  assert.deepEqual(game.stack(), ["Main::Rest rested", "Main::Patrol rest"]);
  assert.deepEqual([await game.show("ticks"), await game.show("goal", game.frames[1])], ["3", '"gate"']);
  await game.walk("stepOut print", "stepOut update");
});

test("a step in a waiting coroutine's thread goes on from its wait", async (t) => {
  for (const [command, label] of [["next", "rested"], ["stepIn", "rested"], ["stepOut", "print"]]) {
    const game = await project(t, waiting, ["--frames", "9"]);
    await game.runTo("update");
    await game.breakAt([]);
    await assert.rejects(game.ask(command, { threadId: 99 }), /no thread 99/);
    await game.ask(command, { threadId: (await game.ask("threads")).threads[1].id });
    assert.equal(await game.stopped(), label);
  }
});

test("a step passes over a coroutine's start, and goes on to the next event", async (t) => {
  const game = await project(t, waiting, ["--frames", "9"]);
  await game.runTo("start");
  await game.walk("next started", "next update", "next updated", "next update");
});

test("a step does not enter a property that C provides", async (t) => {
  const game = await project(t, `class Main : Behaviour {
    void Start() { Move(this); }
  }
  void Move(Behaviour@ moved) {
    moved.transform.position.x = 1; // @move
    println(moved.entity.name); // @print
  } // @end`);
  await game.runTo("move");
  await game.walk("stepIn print", "stepIn end");
});

test("stopOnEntry stops at the first line, and gives that as its reason", async (t) => {
  const game = await script(t, calling);
  await game.ask("attach", { stopOnEntry: true });
  assert.equal(await game.go("configurationDone"), "sum");
  assert.equal(game.stop.reason, "entry");
  await game.walk("next loop");
  assert.equal(game.stop.reason, "step");
});
