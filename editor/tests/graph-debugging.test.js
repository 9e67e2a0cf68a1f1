import assert from "node:assert/strict";
import {
  addNode,
  canvas,
  choose,
  details,
  dragTo,
  EMPTY,
  graphTest,
  GREETER,
  members,
  node,
  output,
  spot,
  title,
} from "./graphs.js";
import { becomes } from "./harness.js";
import { button, consoleLines, enter, number, pick } from "./views.js";

const stopsAt = (page, id) => node(page, id).locator("[aria-current=step]").waitFor();
const isLit = (page, id) => node(page, id).locator(".node[data-lit=true]").waitFor();
const hasValue = (within, name, value) =>
  becomes(() => within.getByRole("status", { name: `Value of ${name}` }).textContent(), value);
const prints = (page, words) => consoleLines(page).getByText(words, { exact: true }).waitFor();

graphTest("a graph is built by mouse, played, and stopped at a node", EMPTY, async ({ page }) => {
  await addNode(page, "Event Start", 40, 60);
  await dragTo(page, output(page, "start", "then"), await spot(page, 240, 100));
  await choose(page, "For");
  await enter(number(node(page, "for"), "first"), "41");
  await enter(number(node(page, "for"), "last"), "42");
  await dragTo(page, output(page, "for", "index"), await spot(page, 660, 140));
  await choose(page, "println");
  await dragTo(page, output(page, "for", "body"), title(page, "println"));
  await title(page, "println").click({ button: "right" });
  await pick(page, "Toggle breakpoint");
  await node(page, "println").getByRole("img", { name: "Breakpoint" }).waitFor();

  await button(page, "Play").click();
  await stopsAt(page, "println");
  await hasValue(canvas(page), "for.index", "41");
  await hasValue(details(page), "value", '"41"');
  await isLit(page, "for");
  assert.equal(await consoleLines(page).getByText("41", { exact: true }).count(), 0);
  await button(page, "Continue").click();
  await prints(page, "41");
  await hasValue(canvas(page), "for.index", "42");
  await button(page, "Stop").click();
  await page.getByRole("toolbar", { name: "Debugger" }).waitFor({ state: "detached" });
  assert.equal(await canvas(page).locator("[aria-current=step]").count(), 0);
});

const COUNTER = {
  ...EMPTY,
  variables: [{ name: "count", type: "int", default: 5 }],
  nodes: [
    { id: "update", kind: "event", name: "Update", next: { then: "reset" } },
    { id: "reset", kind: "set", name: "count", values: { value: 7 }, next: { then: "report" } },
    { id: "report", kind: "call", name: "Report", values: { amount: 9 }, next: { then: "finish" } },
    { id: "finish", kind: "set", name: "count", values: { value: 8 } },
    { id: "idle", kind: "customEvent", name: "Idle" },
  ],
  functions: [
    {
      name: "Report",
      parameters: [{ name: "amount", type: "int" }],
      nodes: [
        { id: "entry", kind: "entry", next: { then: "keep" } },
        { id: "keep", kind: "set", name: "count", inputs: { value: "entry.amount" } },
      ],
    },
  ],
};

graphTest("the running path is lit, and steps go over, into and out of a function", COUNTER, async ({ page }) => {
  await button(page, "Play").click();
  await page.getByRole("application", { name: "Game view" }).waitFor();
  await isLit(page, "finish");
  await canvas(page).locator(".wire[data-lit=true]").first().waitFor({ state: "attached" });
  assert.equal(await node(page, "idle").locator("[data-lit=true]").count(), 0);

  await title(page, "reset").click();
  await page.keyboard.press("F9");
  await stopsAt(page, "reset");
  await hasValue(members(page), "count", "8");
  await page.keyboard.press("F10");
  await stopsAt(page, "report");
  await hasValue(members(page), "count", "7");
  await page.keyboard.press("F11");
  await hasValue(canvas(page), "entry.amount", "9");
  await page.keyboard.press("Shift+F11");
  await stopsAt(page, "finish");

  await page.reload();
  await stopsAt(page, "finish");
  await page.keyboard.press("F8");
  await stopsAt(page, "reset");
});

graphTest("a breakpoint opens its graph, though no tab had it", GREETER, async ({ page }) => {
  await title(page, "greet").click({ button: "right" });
  await pick(page, "Toggle breakpoint");
  await page.getByRole("tab", { name: /Door.graph.json/ }).click({ button: "middle" });
  await canvas(page).waitFor({ state: "detached" });
  await page.reload();
  await page.getByRole("treeitem", { name: "Gate" }).waitFor();
  await button(page, "Play").click();
  await stopsAt(page, "greet");
});
