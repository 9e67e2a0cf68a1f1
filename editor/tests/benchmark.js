/** Prints, as one line of JSON, the milliseconds that the page takes with a small and a large scene. */
import { printFigures } from "./measuring.js";

const REPEATS = 21;

function filesWith(count) {
  const side = Math.ceil(Math.sqrt(count));
  const entities = Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    name: `Unit ${index}`,
    position: [1.5 * (index % side), -1.5 * Math.floor(index / side), 0],
    behaviours: [{ name: "Unit" }],
    components: [{ name: "Shape" }],
  }));
  return {
    "scripts/Unit.as": "class Unit : Behaviour { [EditAnywhere] int health = 3; [EditAnywhere] Entity target; }",
    "scenes/main.json": JSON.stringify({ entities }),
  };
}

/** Timed in the page, from the browser's own stamp on the event to the frame after an element has appeared. */
async function delay(page, eventType, selector, act) {
  await page.evaluate(
    ([eventType, selector]) => {
      globalThis.measured = new Promise((resolve) => {
        let start;
        addEventListener(eventType, (event) => (start = event.timeStamp), { capture: true, once: true });
        const observer = new MutationObserver(() => {
          if (!document.querySelector(selector)) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(document.body, { subtree: true, childList: true, attributes: true });
      });
    },
    [eventType, selector],
  );
  await act();
  return page.evaluate(() => globalThis.measured);
}

async function measure(openPage) {
  const start = performance.now();
  const page = await openPage();
  const row = (index) => page.locator(`[role=treeitem][aria-label="Unit ${index}"]`);
  const field = (name) => page.locator(`input[aria-label="${name}"]`);
  await row(0).click();
  await field("Health").waitFor();
  await page.locator("canvas").first().waitFor();
  const open = performance.now() - start;

  const delays = { select: [], edit: [], rename: [] };
  const type = async (name, value, selector) => {
    await field(name).fill(value);
    return delay(page, "keydown", selector, () => page.keyboard.press("Enter"));
  };
  for (let index = 1; index <= REPEATS; index++) {
    delays.select.push(await delay(page, "pointerup", `[title="Id ${index + 1}"]`, () => row(index).click()));
    delays.edit.push(await type("Health", "9", "[aria-label='Reset Health to Inherited']"));
    delays.rename.push(await type("Name", `Hero ${index}`, `[role=treeitem][aria-label="Hero ${index}"]`));
  }
  const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
  return { open, ...Object.fromEntries(Object.entries(delays).map(([action, times]) => [action, median(times)])) };
}

await printFigures("entities", [1000, 100_000], filesWith, measure);
