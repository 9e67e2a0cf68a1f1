import assert from "node:assert/strict";
import { addNode, choose, details, dragTo, EMPTY, graphTest, GREETER, hasWires, input } from "./graphs.js";
import { canvas, members, palette, node, output, save, settled } from "./graphs.js";
import {
  button,
  centreOf,
  choice,
  drag,
  enter,
  entity,
  inspector,
  notice,
  number,
  pick,
  select,
  text,
  treeItem,
} from "./views.js";

graphTest("a variable gets a type, a default and attributes, and shows in the Inspector", EMPTY, async (fixture) => {
  const { page } = fixture;
  await button(page, "Add variable").click();
  await enter(text(details(page), "Name"), "speed");
  await button(details(page), "Type").click();
  await choose(page, "float");
  await enter(number(details(page), "Default"), "2.5");
  await details(page).getByRole("checkbox", { name: "Editable" }).check();
  await enter(text(details(page), "Tooltip"), 'In "metres", (a second');
  await enter(text(details(page), "Range"), "0, 20");

  const [{ id, ...variable }] = (await save(fixture)).variables;
  const attributes = 'EditAnywhere, Tooltip("In \\"metres\\", (a second"), Range(0, 20)';
  assert.deepEqual(variable, { name: "speed", type: "float", default: 2.5, attributes });
  assert.match(id, /^[\da-f-]{36}$/);
  await page.getByRole("tab").first().click();
  await select(page, "Gate");
  assert.equal(await number(inspector(page), "Speed").inputValue(), "2.5");
});

graphTest("a renamed variable keeps its nodes, and a name that is taken is refused", GREETER, async (fixture) => {
  const { page } = fixture;
  await button(members(page), "locked").click();
  assert.equal(
    await notice(page, "error", () => enter(text(details(page), "Name"), "visits")),
    "The name visits is taken",
  );
  await enter(text(details(page), "Name"), "barred");
  await node(page, "locked").getByText("barred").waitFor();
  await page.getByText("No faults").waitFor();
  await button(members(page), "barred").dragTo(canvas(page), { targetPosition: { x: 400, y: 350 } });
  await treeItem(palette(page), "Set barred").click();
  const { variables, byId } = await save(fixture);
  assert.deepEqual([variables[0].attributes, byId.setbarred.name], ['FormerName("locked")', "barred"]);
});

graphTest("a function's parameters and results are pins, whose links survive a rename", EMPTY, async (fixture) => {
  const { page } = fixture;
  await button(page, "Add function").click();
  await enter(text(details(page), "Name"), "Echo");
  await button(page, "Add parameter").click();
  await button(page, "Add result").click();
  await dragTo(page, output(page, "entry", "parameter"), input(page, "return", "result"));
  await button(members(page), "Event graph").click();
  await addNode(page, "Echo", 200, 100);
  await enter(number(node(page, "echo"), "parameter"), "7");

  await node(page, "echo").locator("header").dblclick();
  await enter(text(details(page), "Name of parameter 1"), "sound");
  await enter(text(details(page), "Name of result 1"), "answer");
  await hasWires(page, ["entry.then to return.exec", "entry.sound to return.answer"]);
  assert.deepEqual((await save(fixture)).byId.echo.values, { sound: 7 });
});

graphTest(
  "a class changes its parent, overrides its events and functions, and has custom events",
  EMPTY,
  async (fixture) => {
    const { page } = fixture;
    await button(details(page), "Parent").click();
    await choose(page, "Portal");
    await button(page, "Override").click();
    await choose(page, "Event Entered");
    await output(page, "entered", "speed").waitFor();
    await button(page, "Add custom event").click();
    await enter(text(details(page), "Name"), "Slam");
    await button(page, "Add parameter").click();
    await output(page, "event", "parameter").waitFor();
    await button(page, "Override").click();
    await choose(page, "Toll");
    await input(page, "return", "result").waitFor();

    const { parent, byId, functions } = await save(fixture);
    assert.deepEqual(
      [parent, byId.event.name, functions[0].name, functions[0].override],
      ["Portal", "Slam", "Toll", true],
    );
    await page.getByText("No faults").waitFor();
  },
  { "scripts/Portal.as": "class Portal : Behaviour { void Entered(float speed) {} int Toll() { return 1; } }" },
);

graphTest(
  "a timeline's keys are added, dragged, typed and deleted, and its tracks are pins",
  EMPTY,
  async (fixture) => {
    const { page } = fixture;
    await button(page, "Add timeline").click();
    await details(page).getByRole("checkbox", { name: "Loop" }).check();
    await enter(text(page, "Name of track 1"), "angle");
    const [first, last] = [await centreOf(button(page, "Key 1")), await centreOf(button(page, "Key 2"))];
    await page.mouse.dblclick((first.x + last.x) / 2, last.y);
    await choice(page, "Curve to the next key").selectOption("smooth");
    await drag(page, last, 0, first.y - last.y);
    await button(page, "Key 1").click();
    await enter(number(page, "Value"), "-2");
    await button(page, "Add key").click();
    await button(page, "Key 2").press("Delete");
    await button(page, "Add track").click();
    await pick(page, "Event track");
    await settled(page);

    const [{ loop, tracks }] = (await save(fixture)).timelines;
    const keys = [
      { time: 0, value: -2 },
      { time: 0.5, value: 1, curve: "smooth" },
      { time: 1, value: 0 },
    ];
    assert.deepEqual([loop, tracks[0].keys, tracks[1].type], [true, keys, "event"]);
    await addNode(page, "Timeline Motion", 100, 20);
    await output(page, "timelineMotion", "angle").waitFor();
    await output(page, "timelineMotion", "cue").waitFor();
  },
);

graphTest("a class gets a template, which opens in the Hierarchy", EMPTY, async ({ page, project }) => {
  await button(page, "Create the template").click();
  await entity(page, "Door").waitFor();
  assert.equal(project.readJson("templates/Door.json").entities[0].behaviours[0].name, "Door");
  await page.getByRole("tab", { name: /Door.graph.json/ }).click();
  assert.equal((await save({ page, project })).template, "Door");
  await button(page, "Edit the template").waitFor();
});

const COUNTER = { name: "Count", locals: [{ name: "total", type: "int" }], nodes: [{ id: "entry", kind: "entry" }] };

graphTest("a function's local has a default", { ...EMPTY, functions: [COUNTER] }, async ({ page, project }) => {
  await members(page).getByText("Count").click();
  await enter(number(details(page), "Default of total"), "5");
  assert.equal((await save({ page, project })).functions[0].locals[0].default, 5);
});

const NAMESAKES = {
  ...EMPTY,
  variables: [{ name: "speed", type: "int" }],
  nodes: [
    { id: "ring", kind: "customEvent", name: "Ring", memberId: "bell" },
    { id: "later", kind: "literal", type: "Routine", values: { value: "Ring" } },
    { id: "field", kind: "get", name: "speed" },
  ],
  functions: [
    {
      name: "Run",
      parameters: [{ name: "speed", type: "int" }],
      nodes: [
        { id: "entry", kind: "entry" },
        { id: "local", kind: "get", name: "speed" },
      ],
    },
  ],
};

graphTest("a rename follows delegates and spares locals, and a copied event is another", NAMESAKES, async (fixture) => {
  const { page } = fixture;
  await button(members(page), "speed").click();
  await enter(text(details(page), "Name"), "pace");
  await node(page, "ring").locator("header").click();
  await enter(text(details(page), "Name"), "Chime");
  await canvas(page).press("Control+d");
  const { byId, functions } = await save(fixture);
  assert.deepEqual([byId.field.name, functions[0].nodes[1].name, byId.later.values.value], ["pace", "speed", "Chime"]);
  assert.deepEqual([byId.ring2.name, byId.ring2.memberId === "bell"], ["Chime2", false]);
  await page.getByText("No faults").waitFor();
});
