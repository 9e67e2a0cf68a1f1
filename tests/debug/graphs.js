import assert from "node:assert/strict";
import test from "node:test";
import { cherub, Game } from "./harness.js";

const nodes = [
  { id: "start", kind: "event", name: "Start", next: { then: "both" } },
  { id: "both", kind: "sequence", next: { then0: "loop", then1: "say" } },
  { id: "loop", kind: "for", values: { first: 3, last: 4 }, next: { body: "twice" } },
  { id: "twice", kind: "call", name: "Twice", inputs: { n: "loop.index" }, next: { then: "keep" } },
  { id: "keep", kind: "set", name: "total", inputs: { value: "sum" } },
  { id: "sum", kind: "operator", name: "+", inputs: { a: "twice", b: "total" } },
  { id: "total", kind: "get", name: "total" },
  { id: "enable", kind: "event", name: "OnEnable", next: { then: "say" } },
  { id: "say", kind: "call", name: "println", values: { value: "hi" }, next: { then: "again" } },
  { id: "again", kind: "call", name: "println", values: { value: "bye" } },
  { id: "never", kind: "event", name: "OnReload", next: { then: "lift" } },
  { id: "lift", kind: "timeline", name: "Lift", next: { update: "lifted" } },
  { id: "lifted", kind: "set", name: "total" },
  { id: "update", kind: "event", name: "Update", next: { then: "lift.setTime" } },
];
const timelines = [{ name: "Lift", tracks: [{ name: "height", keys: [{ time: 0, value: 2.5 }] }] }];
const lineOf = (id) => nodes.findIndex((node) => node.id === id) + 2;

class GraphGame extends Game {
  line = lineOf;
  label = (frame) => (frame.source.path === this.file ? nodes[frame.line - 2].id : frame.name);
}

function start(t) {
  const listed = nodes.map((node) => JSON.stringify(node)).join(",\n");
  return new GraphGame(t, {
    "game/scripts/Main.graph.json": `{"parent": "Behaviour", "variables": [{"name": "total", "type": "int"}], "timelines": ${JSON.stringify(timelines)}, "nodes": [\n${listed}]}`,
    "game/scripts/twice.as": "int Twice(int n) { return 2 * n; }",
    "game/scenes/main.json": { entities: [{ name: "Hero", behaviours: [{ name: "Main" }] }] },
  }).start(cherub, "run", "game", "--debug", "0", "--wait", "--frames", "1");
}

test("a breakpoint on a node stops there, with the values of its pins", async (t) => {
  const game = await start(t);
  assert.equal(await game.runTo("keep"), "keep");
  assert.equal(game.frames[0].name, "Main::Start, node 'keep'");
  assert.equal(await game.go(), "keep");
  const values = await Promise.all(["loop_index", "twice", "sum", "this.total"].map((pin) => game.show(pin)));
  assert.deepEqual(values, ["4", "8", "14", "6"]);
  assert.equal(await game.runTo("lifted"), "lifted");
  assert.equal(await game.show('Main_Lift.Number("height")'), "2.5");
  assert.equal(await game.finish(), "hi\nbye\nhi\nbye\n");
});

test("steps go from node to node, into scripts, and through nodes that two events share", async (t) => {
  const game = await start(t);
  await game.ask("setFunctionBreakpoints", { breakpoints: [{ name: "Main.Start" }] });
  const path = [await game.go("configurationDone")];
  for (const command of ["next", "next", "next", "stepIn", "stepOut", ...Array(7).fill("next")]) path.push(await game.go(command));
  assert.equal(path.join(" "), "start both loop twice Twice sum keep twice sum keep say again enable");
  await game.finish();
});

test("a trace gives the nodes that have run since it was last asked for", async (t) => {
  const game = await start(t);
  const trace = async () => (await game.ask("cherub/trace", { source: { path: game.file } })).lines;
  assert.deepEqual(await trace(), []);
  await game.runTo("enable");
  assert.deepEqual(await trace(), ["start", "both", "loop", "twice", "sum", "keep", "say", "again", "enable"].map(lineOf));
  await game.runTo("again");
  assert.deepEqual(await trace(), ["say", "again"].map(lineOf));
  await game.finish();
});
