import assert from "node:assert/strict";
import { details, DOOR, graphTest, GREETER, members, node, openGraph, save, settled, title } from "./graphs.js";
import { becomes, editorTest } from "./harness.js";
import { button, centreOf, dirtyMark, drag, enter, notice, number, shows, text } from "./views.js";

const greeting = (page) => text(node(page, "greet"), "value");

function greeter(words) {
  const graph = structuredClone(GREETER);
  graph.nodes[3].values.value = words;
  return graph;
}

const BY_HAND = `\ufeff{"version": 1,   "parent": "Behaviour", "mine": {"kept": 1.0, "2": 9007199254740993, "1": "é"},\r
\t"variables": [{"name": "speed", "type": "float", "default": 2.50}],\r
\t"nodes": [{"id": "start", "kind": "event", "name": "Start"}, {"id": "speed", "kind": "get", "name": "speed"}],\r
\t"layout": {"start": [0, 0], "speed": [0,  96]}}\r\n`;

graphTest("moving a node changes only its position in the file, in one step of undo", BY_HAND, async (fixture) => {
  const { page, project } = fixture;
  await drag(page, await centreOf(title(page, "start")), 240, 0);
  await page.keyboard.press("Control+z");
  await dirtyMark(page).waitFor({ state: "detached" });
  await page.keyboard.press("Control+y");
  await dirtyMark(page).waitFor();
  await page.keyboard.press("Control+s");
  await dirtyMark(page).waitFor({ state: "detached" });
  const [, x] = /"start": \[(\d+), 0\]/.exec(project.read(DOOR));
  assert.ok(x > 100);
  assert.equal(project.read(DOOR), BY_HAND.replace("[0, 0]", `[${x}, 0]`));
});

graphTest("unsaved edits survive a refresh and a killed server", GREETER, async ({ page, project, server, open }) => {
  await enter(greeting(page), "unsaved");
  await settled(page);
  await page.reload();
  await shows(greeting(page), "unsaved");
  await server.kill();

  const second = await open((await project.edit()).url);
  await openGraph(second);
  await shows(greeting(second), "unsaved");
  assert.deepEqual(project.readJson(DOOR), GREETER);
  assert.equal((await save({ page: second, project })).byId.greet.values.value, "unsaved");
});

graphTest("a file that changes is read again, but never over unsaved edits", GREETER, async ({ page, project }) => {
  project.write({ [DOOR]: greeter("theirs") });
  await shows(greeting(page), "theirs");
  await enter(greeting(page), "mine");
  project.write({ [DOOR]: greeter("theirs again") });
  await button(page, "Overwrite it").waitFor();
  assert.match(await notice(page, "error", () => page.keyboard.press("Control+s")), /is not saved/);
  assert.deepEqual(project.readJson(DOOR), greeter("theirs again"));
  await button(page, "Take the file").click();
  await shows(greeting(page), "theirs again");

  await page.keyboard.press("Control+z");
  await shows(greeting(page), "mine");
  project.write({ [DOOR]: greeter("theirs once more") });
  await button(page, "Overwrite it").click();
  await becomes(() => project.readJson(DOOR), greeter("mine"));
});

graphTest("a second tab's save is a conflict in the first", GREETER, async ({ page, project, open }) => {
  const second = await open();
  await openGraph(second);
  await enter(greeting(page), "first");
  await enter(greeting(second), "second");
  await save({ page: second, project });
  await button(page, "Overwrite it").waitFor();
  await settled(page);
  await page.reload();
  await button(page, "Overwrite it").waitFor();
  await shows(greeting(page), "first");
});

editorTest(
  "a file that is no graph says why, and opens once it is mended",
  { [DOOR]: '{\n"nodes": 3 }' },
  async ({ page, project }) => {
    await page.getByRole("treeitem", { name: "Door.graph.json" }).dblclick();
    await page.locator(".empty", { hasText: /Door.graph.json:\d.*nodes/ }).waitFor();
    project.write({ [DOOR]: GREETER });
    await shows(greeting(page), "hello");
  },
);

editorTest("a browser that would round an integer does not open its graph", { [DOOR]: BY_HAND }, async ({ page }) => {
  await page.evaluate(() => delete JSON.rawJSON);
  await page.getByRole("treeitem", { name: "Door.graph.json" }).dblclick();
  await page.getByText("would change a number").waitFor();
});

const NUMBERS = `{"parent": "Behaviour", "variables": [{"name": "seed", "type": "uint64", "default": 9007199254740993}],
"nodes": [{"id": "half", "kind": "operator", "name": "/", "values": {"a": 1, "b": 2.0}}], "layout": {"half": [0, 0]}}`;

graphTest("a number keeps its digits and its fraction when it is copied or typed", NUMBERS, async (fixture) => {
  const { page, project } = fixture;
  await title(page, "half").click();
  await page.keyboard.press("Control+d");
  await shows(number(node(page, "half2"), "b"), "2.0");
  await enter(number(node(page, "half2"), "a"), "3.0");
  await button(members(page), "seed").click();
  await shows(number(details(page), "Default"), "9007199254740993");
  await number(details(page), "Default").press("ArrowDown");
  await save(fixture);
  assert.match(project.read(DOOR), /"default": 9007199254740992[^]*"a": 3\.0,\s*"b": 2\.0/);
  await page.getByText("No faults").waitFor();
});
