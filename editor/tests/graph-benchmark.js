/** Prints, as one line of JSON, the milliseconds that the graph editor takes with a small and a large graph. */
import { printFigures } from "./measuring.js";

const FRAMES = 180;
const STEPS_IN_A_ROW = 10;
const NODES_IN_A_STEP = 4;

/** Rows of an event and its steps, each of which sets a variable to a sum. */
function graphWith(count) {
  const [nodes, layout] = [[], {}];
  const add = (node, x, y) => {
    nodes.push(node);
    layout[node.id] = [x, y];
  };
  for (let row = 0; nodes.length < count; row++) {
    const [left, top] = [(row % 2) * 4400, Math.floor(row / 2) * 200];
    const id = (step) => `set${row}_${step}`;
    add({ id: `event${row}`, kind: "customEvent", name: `Event${row}`, next: { then: id(0) } }, left, top);
    for (let step = 0; step < STEPS_IN_A_ROW; step++) {
      const [get, sum, product] = ["get", "sum", "product"].map((stem) => `${stem}${row}_${step}`);
      const x = left + 200 + 100 * NODES_IN_A_STEP * step;
      const next = step + 1 < STEPS_IN_A_ROW ? { then: id(step + 1) } : {};
      add({ id: get, kind: "get", name: "total" }, x - 100, top + 104);
      add({ id: sum, kind: "operator", name: "+", inputs: { a: get }, values: { b: step } }, x + 10, top + 104);
      add({ id: product, kind: "operator", name: "*", inputs: { a: sum }, values: { b: 3 } }, x + 150, top + 104);
      add({ id: id(step), kind: "set", name: "total", inputs: { value: product }, next }, x + 290, top);
    }
  }
  return { version: 1, parent: "Behaviour", variables: [{ name: "total", type: "int" }], nodes, layout };
}

/** Drags from the middle of an element, by one step in each frame, and gives the times between the frames. */
function dragFrames(element, { button, frames }) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const send = (type, frame) => {
    const travel = Math.min(frame, frames - frame);
    const [clientX, clientY] = button === 0 ? [travel, travel] : [-12 * travel, -6 * travel];
    const place = { clientX: x + width / 2 + clientX, clientY: y + height / 2 + clientY };
    element.dispatchEvent(new MouseEvent(type, { ...place, button, bubbles: true, view: globalThis }));
  };
  return new Promise((resolve) => {
    const stamps = [];
    const step = () => {
      send(stamps.length < frames ? "mousemove" : "mouseup", stamps.length);
      if (stamps.push(performance.now()) <= frames) requestAnimationFrame(step);
      else resolve(stamps.slice(1).map((stamp, index) => stamp - stamps[index]));
    };
    send("mousedown", 0);
    requestAnimationFrame(step);
  });
}

/** The milliseconds that all of the browser's processes have computed for. */
async function cpuTime(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
}

function filesWith(count) {
  return { "scripts/Large.graph.json": graphWith(count), "scenes/main.json": { entities: [] } };
}

async function measure(openPage, browser) {
  const page = await openPage();
  const settled = () => page.locator(".graph-editor[aria-busy=false]").waitFor();
  const timed = async (work) => {
    const start = performance.now();
    await work();
    await settled();
    return performance.now() - start;
  };
  const file = page.getByRole("treeitem", { name: "Large.graph.json" });
  await file.waitFor();
  const figures = { open: await timed(() => file.dblclick().then(() => page.locator(".pin").first().waitFor())) };
  const frames = async (name, selector, button) => {
    const before = await cpuTime(browser);
    const times = await page.locator(selector).evaluate(dragFrames, { button, frames: FRAMES });
    figures[`${name} CPU`] = ((await cpuTime(browser)) - before) / FRAMES;
    figures[name] = times.reduce((sum, time) => sum + time) / times.length;
    figures[`${name} 95%`] = times.toSorted((a, b) => a - b)[Math.floor(0.95 * times.length)];
    await settled();
  };
  await frames("pan", ".react-flow__pane", 1);
  await frames("drag", "[data-id=set0_0] header", 0);
  const literal = page.locator("[data-id=sum0_0] input");
  await literal.fill("5");
  figures.edit = await timed(() => literal.press("Enter"));
  await page.getByRole("group", { name: "Graph", exact: true }).press("Escape");
  await page.keyboard.press("f");
  await frames("overview", ".react-flow__pane", 1);
  return figures;
}

await printFigures("nodes", [100, 2000], filesWith, measure);
