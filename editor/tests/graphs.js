/** The graphs that the tests edit, and the parts of the graph editor. */
import { becomes, editorTest } from "./harness.js";
import { button, centreOf, dirtyMark, group, treeItem } from "./views.js";

export const DOOR = "scripts/Door.graph.json";

/** Prints a greeting at the start, unless it is locked. */
export const GREETER = {
  version: 1,
  parent: "Behaviour",
  variables: [
    { name: "locked", type: "bool" },
    { name: "visits", type: "int", default: 3 },
  ],
  nodes: [
    { id: "start", kind: "event", name: "Start", next: { then: "check" } },
    { id: "check", kind: "branch", inputs: { condition: "locked" }, next: { false: "greet" } },
    { id: "locked", kind: "get", name: "locked" },
    { id: "greet", kind: "call", name: "println", values: { value: "hello" } },
    { id: "visits", kind: "get", name: "visits" },
  ],
  layout: { start: [0, 0], check: [200, 0], locked: [0, 120], greet: [440, 0], visits: [200, 200] },
};

export const EMPTY = { version: 1, parent: "Behaviour" };

export const canvas = (page) => group(page, "Graph");
export const node = (page, id) => canvas(page).locator(`.react-flow__node[data-id="${id}"]`);
export const title = (page, id) => node(page, id).locator("header");
export const input = (page, id, pin) => button(node(page, id), `${pin} input`);
export const output = (page, id, pin) => button(node(page, id), `${pin} output`);
export const palette = (page) => page.getByRole("dialog", { name: "Palette" });
export const members = (page) => page.getByRole("navigation", { name: "Class" });
export const details = (page) => page.getByRole("complementary", { name: "Details" });

/** Waits until the server has answered all that the editor has asked, and the view has moved to show that. */
export async function settled(page) {
  await page.locator(".graph-editor[aria-busy=false]").waitFor();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

export async function openGraph(page, name = "Door.graph.json") {
  await treeItem(page.getByRole("tree", { name: "Project files" }), name).dblclick();
  await settled(page);
}

/** A test that starts with `graph` open, as the class of the scene's one entity. */
export function graphTest(name, graph, body, files = {}) {
  const scene = { entities: [{ name: "Gate", behaviours: [{ name: "Door" }] }] };
  editorTest(name, { [DOOR]: graph, "scenes/main.json": scene, ...files }, async (fixture) => {
    await openGraph(fixture.page);
    await body(fixture);
  });
}

/** A point of the canvas, from its corner. */
export async function spot(page, right, down) {
  const { x, y } = await canvas(page).boundingBox();
  return { x: x + right, y: y + down };
}

/** Each end is an element or a point. The button stays down. */
export async function pull(page, ...ends) {
  const [from, to] = await Promise.all(ends.map((end) => ("x" in end ? end : centreOf(end))));
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 5 });
}

export async function dragTo(page, from, to) {
  await pull(page, from, to);
  await page.mouse.up();
  await settled(page);
}

/** Searches a list that has just opened, and clicks an entry. */
export async function choose(page, name) {
  const list = page.getByRole("dialog");
  await list.getByRole("searchbox").fill(name);
  await treeItem(list, name).first().click();
  await list.waitFor({ state: "detached" });
  await settled(page);
}

export async function addNode(page, name, right, down) {
  const { x, y } = await spot(page, right, down);
  await page.mouse.click(x, y, { button: "right" });
  await choose(page, name);
}

export function hasWires(page, expected) {
  const labels = (edges) => edges.map((edge) => edge.ariaLabel).sort();
  return becomes(() => canvas(page).locator(".react-flow__edge").evaluateAll(labels), expected.toSorted());
}

export function hasSelection(page, expected) {
  const ids = (nodes) => nodes.map((element) => element.dataset.id).sort();
  return becomes(() => canvas(page).locator(".react-flow__node.selected").evaluateAll(ids), expected.toSorted());
}

/** Saves, and gives the file with its event graph's nodes as `byId`. */
export async function save({ page, project }) {
  await dirtyMark(page).waitFor();
  await page.keyboard.press("Control+s");
  await dirtyMark(page).waitFor({ state: "detached" });
  await settled(page);
  const saved = project.readJson(DOOR);
  return { ...saved, byId: Object.fromEntries((saved.nodes ?? []).map((each) => [each.id, each])) };
}
