import assert from "node:assert/strict";
import { addNode, canvas, choose, details, DOOR, dragTo, graphTest, GREETER, hasSelection } from "./graphs.js";
import { hasWires, input, node, output, palette, pull, save, settled, spot, title } from "./graphs.js";
import { becomes, eventually } from "./harness.js";
import { button, centreOf, dirtyMark, drag, enter, hasFocus, notice, number, pick, text, treeItem } from "./views.js";

const WIRES = ["start.then to check.exec", "locked.value to check.condition", "check.false to greet.exec"];

graphTest("pins have their types' colours, and refuse a wrong link with the reason", GREETER, async (fixture) => {
  const { page } = fixture;
  const colourOf = (pin) => pin.locator("i").evaluate((glyph) => getComputedStyle(glyph).borderColor);
  assert.equal(await colourOf(output(page, "locked", "value")), await colourOf(input(page, "check", "condition")));
  assert.notEqual(await colourOf(output(page, "locked", "value")), await colourOf(output(page, "visits", "value")));

  await title(page, "check").click();
  await pull(page, output(page, "start", "then"), input(page, "check", "condition"));
  assert.match(await page.getByRole("tooltip").textContent(), /execution/);
  assert.match(await notice(page, "warning", () => page.mouse.up()), /^Not linked: .*execution/);
  const linkOutputs = () => dragTo(page, output(page, "visits", "value"), output(page, "locked", "value"));
  assert.match(await notice(page, "warning", linkOutputs), /both pins are outputs/);
  await hasWires(page, WIRES);
  assert.equal(await dirtyMark(page).count(), 0);

  await dragTo(page, output(page, "check", "true"), title(page, "greet"));
  await output(page, "check", "false").click({ modifiers: ["Alt"] });
  await dragTo(page, output(page, "visits", "value"), input(page, "greet", "value"));
  const { check, greet, convert } = (await save(fixture)).byId;
  assert.deepEqual(check.next, { true: "greet" });
  assert.deepEqual(
    [greet.inputs.value, convert.type, convert.inputs.value],
    ["convert.result", "string", "visits.value"],
  );
});

graphTest("a dropped wire offers only nodes that take it, and links the new one", GREETER, async (fixture) => {
  const { page } = fixture;
  await dragTo(page, output(page, "visits", "value"), await spot(page, 480, 330));
  await palette(page).getByText("Nodes that take int").waitFor();
  await palette(page).getByRole("searchbox").fill("While");
  await palette(page).getByText("No nodes found").waitFor();
  await choose(page, "Add (+)");
  await enter(node(page, "add").getByRole("spinbutton", { name: "b" }), "4");
  await addNode(page, "Branch", 100, 400);
  await node(page, "branch").getByRole("checkbox").check();

  const { byId } = await save(fixture);
  assert.deepEqual([byId.add.inputs, byId.add.values], [{ a: "visits.value" }, { b: 4 }]);
  assert.deepEqual(byId.branch.values, { condition: true });
});

graphTest("a box selects nodes to copy, duplicate and delete, and all is undone", GREETER, async (fixture) => {
  const { page } = fixture;
  await dragTo(page, await spot(page, 20, 20), await spot(page, 270, 220));
  await hasSelection(page, ["start", "check", "locked"]);
  await title(page, "start").click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+c");
  const { x, y } = await spot(page, 440, 240);
  await page.mouse.move(x, y);
  await page.keyboard.press("Control+v");
  await hasSelection(page, ["check2", "locked2"]);
  await page.keyboard.press("Control+d");
  await hasSelection(page, ["check3", "locked3"]);
  await hasWires(page, [...WIRES, "locked2.value to check2.condition", "locked3.value to check3.condition"]);

  await title(page, "check").click({ button: "right" });
  await pick(page, "Delete");
  const { byId, layout } = await save(fixture);
  assert.deepEqual([byId.check, layout.check, byId.start.next, byId.check2.next], Array(4).fill(undefined));

  for (let step = 0; step < 3; step++) await page.keyboard.press("Control+z");
  await hasWires(page, WIRES);
  await page.keyboard.press("Control+Shift+z");
  await hasWires(page, [...WIRES, "locked2.value to check2.condition"]);
});

graphTest("a comment holds text as text, and carries its nodes", GREETER, async (fixture) => {
  const { page } = fixture;
  const words = '<img src=x onerror="alert(1)"> & "quotes"';
  await title(page, "greet").click();
  await enter(text(node(page, "greet"), "value"), words);
  await title(page, "greet").click();
  await page.keyboard.press("c");
  await enter(text(details(page), "Text"), words);
  assert.equal(await title(page, "comment").textContent(), words);
  await drag(page, await centreOf(title(page, "comment")), 0, 200);

  const width = number(details(page), "width");
  const before = Number(await width.inputValue());
  await drag(page, await centreOf(node(page, "comment").locator(".handle.bottom.right")), 100, 0);
  await eventually(async () => assert.ok(Number(await width.inputValue()) > before));

  const { comments, layout, byId } = await save(fixture);
  assert.deepEqual([comments[0].text, byId.greet.values.value], [words, words]);
  assert.ok(layout.greet[1] > 100 && layout.greet[1] > layout.comment[1]);
  assert.deepEqual(layout.check, GREETER.layout.check);
  assert.equal(await canvas(page).locator("img").count(), 0);
});

graphTest(
  "nodes with no positions are laid out in the order in which they run",
  { ...GREETER, layout: {} },
  async (fixture) => {
    const { page } = fixture;
    const boxes = () => Promise.all(GREETER.nodes.map(({ id }) => node(page, id).boundingBox()));
    const isTidy = async () => {
      const all = await boxes();
      const [start, check, locked, greet] = all;
      assert.ok(start.x < locked.x && locked.x < check.x && check.x < greet.x && start.y === greet.y);
      const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      assert.ok(all.every((a) => all.every((b) => a === b || !meet(a, b))));
    };
    await eventually(isTidy);
    assert.equal(await dirtyMark(page).count(), 0);
    await dragTo(page, title(page, "greet"), title(page, "start"));
    await assert.rejects(isTidy);
    await button(page, "Arrange").click();
    await eventually(isTidy);
    assert.equal(Object.keys((await save(fixture)).layout).length, GREETER.nodes.length);
  },
);

graphTest("the generated script follows the selected node, and a line finds its node", GREETER, async ({ page }) => {
  const script = page.getByRole("region", { name: "Generated script" });
  await title(page, "greet").click();
  await button(page, "Show script").click();
  assert.match(await script.locator("[aria-current=true]").textContent(), /println\("hello"\)/);
  await script.getByText(/if \(/).click();
  await hasSelection(page, ["check"]);
});

const CALLER = structuredClone(GREETER);
CALLER.nodes[3] = { id: "greet", kind: "call", name: "Ring", inputs: { times: "visits" } };

graphTest(
  "a removed function is a fault on its node, which keeps its links",
  CALLER,
  async (fixture) => {
    const { page, project } = fixture;
    const wires = [...WIRES, "visits.value to greet.times"];
    await page.getByText("No faults").waitFor();
    project.write({ "scripts/bell.as": "void Knock() {}" });
    await node(page, "greet").locator(".node-fault", { hasText: "Ring" }).waitFor();
    await hasWires(page, wires);
    await button(page, "Faults").click();
    await page.getByRole("menuitem", { name: /^greet: / }).click();
    await hasSelection(page, ["greet"]);
    await drag(page, await centreOf(title(page, "greet")), 0, 60);
    await save(fixture);
    assert.deepEqual(project.readJson(DOOR).nodes, CALLER.nodes);

    project.write({ "scripts/bell.as": "void Ring(int times) {}" });
    await page.getByText("No faults").waitFor();
    await hasWires(page, wires);
  },
  { "scripts/bell.as": "void Ring(int times) {}" },
);

graphTest("the keyboard alone finds, adds, links, fills in and moves nodes", GREETER, async (fixture) => {
  const { page } = fixture;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
  };
  const search = async (key, words, found) => {
    await press(key);
    await hasFocus(palette(page).getByRole("searchbox"));
    await page.keyboard.type(words);
    await treeItem(palette(page), found).first().waitFor();
    await press("Enter");
    await hasFocus(canvas(page));
  };
  await canvas(page).focus();
  await search("Control+f", "start", "Start");
  await hasSelection(page, ["start"]);
  await press("ArrowRight");
  await hasSelection(page, ["check"]);
  await press("Control+ArrowDown", "Tab", "Tab", "Tab");
  await hasFocus(output(page, "check", "true"));
  await search("Enter", "delay", "Delay");
  await press("Tab", "Tab", "Tab");
  await page.keyboard.type("2.5");
  await press("Enter", "Tab");
  await search("Enter", "link to greet", "Link to greet.exec");
  await search("Space", "do once", "Do Once");

  const { byId, layout } = await save(fixture);
  assert.deepEqual(byId.check.next, { false: "greet", true: "delay" });
  assert.deepEqual([Object.values(byId.delay.values), Object.values(byId.delay.next)], [[2.5], ["greet"]]);
  assert.deepEqual([layout.check, byId.doOnce.kind], [[200, 8], "doOnce"]);
});

const MANY = {
  ...GREETER,
  nodes: Array.from({ length: 400 }, (_, index) => ({ id: `n${index}`, kind: "get", name: "visits" })),
  layout: Object.fromEntries(
    Array.from({ length: 400 }, (_, i) => [`n${i}`, [160 * (i % 20), 160 * Math.floor(i / 20)]]),
  ),
};

graphTest(
  "a large graph has elements only for the nodes in view, and is a picture from far out",
  MANY,
  async ({ page }) => {
    const count = () => canvas(page).locator(".react-flow__node").count();
    await node(page, "n0").waitFor();
    assert.ok((await count()) < 100);
    const { x, y } = await spot(page, 800, 160);
    await page.mouse.move(x, y);
    await page.mouse.down({ button: "right" });
    await page.mouse.move(x - 700, y, { steps: 5 });
    await page.mouse.up({ button: "right" });
    await node(page, "n0").waitFor({ state: "detached" });
    await node(page, "n11").waitFor();
    assert.equal(await palette(page).count(), 0);

    await button(page, "Zoom to fit").click();
    await page.getByRole("img", { name: "Overview of the graph" }).waitFor();
    await becomes(count, 0);

    const { width, height } = await canvas(page).boundingBox();
    await dragTo(
      page,
      await spot(page, width / 2 - 20, height / 2 - 20),
      await spot(page, width / 2 + 20, height / 2 + 20),
    );
    await node(page, "n210").waitFor();
    await page.keyboard.press("f");
    await output(page, "n210", "value").waitFor();
  },
);
