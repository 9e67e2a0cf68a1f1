/** The parts of the page, found as a user or a screen reader finds them, and the project that most tests edit. */
import assert from "node:assert/strict";
import { becomes, eventually } from "./harness.js";

export const SCENE = "scenes/main.json";

export const GAME = {
  "scripts/Enemy.as": `
class Enemy : Behaviour {
    [EditAnywhere] float moveSpeed = 10;
    [EditAnywhere] int health = 3;
    [EditAnywhere] Entity target;
}`,
  [SCENE]: {
    entities: [
      {
        id: 1,
        name: "Earth",
        components: [
          {
            name: "Shape",
            fields: [
              { name: "width", value: 4 },
              { name: "height", value: 4 },
            ],
          },
        ],
      },
      { id: 2, name: "Moon", parent: 1, position: [5, 0, 0] },
      { id: 3, name: "Raider", position: [0, 6, 0], behaviours: [{ name: "Enemy" }] },
    ],
  },
};

const named = (role) => (within, name) => within.getByRole(role, { name, exact: true });
export const button = named("button");
export const number = named("spinbutton");
export const text = named("textbox");
export const choice = named("combobox");
export const group = named("group");
export const option = named("option");
export const treeItem = named("treeitem");

export const entities = (page) => named("tree")(page, "Entities");
export const entity = (page, name) => treeItem(entities(page), name);
export const inspector = (page) => named("region")(page, "Inspector");
export const consoleLines = (page) => named("listbox")(page, "Console").getByRole("option");
export const dirtyMark = (page) => named("img")(page, "unsaved changes");

/** The Hierarchy's rows, each indented by its depth. */
export function outline(page) {
  return entities(page)
    .getByRole("treeitem")
    .evaluateAll((rows) => rows.map((row) => "  ".repeat(row.ariaLevel - 1) + row.ariaLabel));
}

export function shows(field, value) {
  return becomes(() => field.inputValue(), value);
}

export function hasFocus(control) {
  return becomes(() => control.evaluate((element) => element === element.ownerDocument.activeElement), true);
}

export async function select(page, name) {
  await entity(page, name).click();
  await shows(text(inspector(page), "Name"), name);
}

export async function enter(field, value) {
  await field.fill(value);
  await field.press("Enter");
}

/** A command runs when its menu has closed. */
export async function pick(page, item) {
  await named("menuitem")(page, item).click();
  await page.getByRole("menu").waitFor({ state: "detached" });
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
}

export async function chooseFromMenu(page, menu, item) {
  await named("menuitem")(page, menu).click();
  await pick(page, item);
}

/** Presses Ctrl+S, and waits until `read` gives the expected value for the entities in the file, by name. */
export async function saves(page, project, read, expected) {
  await page.keyboard.press("Control+s");
  const byName = () => Object.fromEntries(project.readJson(SCENE).entities.map((saved) => [saved.name, saved]));
  await becomes(() => read(byName()), expected);
  await dirtyMark(page).waitFor({ state: "detached" });
}

/** The saved values of an entity's first behaviour. */
export function overrides(saved) {
  return Object.fromEntries((saved.behaviours[0].fields ?? []).map(({ name, value }) => [name, value]));
}

export async function centreOf(element) {
  const { x, y, width, height } = await element.boundingBox();
  return { x: x + width / 2, y: y + height / 2, height };
}

export async function drag(page, from, right, down) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + right, from.y + down, { steps: 5 });
  await page.mouse.up();
}

/** Gives the text of the first element that `act` makes appear, however briefly. */
export async function glimpse(page, selector, act) {
  await page.evaluate((selector) => {
    const earlier = new Set(document.querySelectorAll(selector));
    globalThis.glimpsed = undefined;
    const observer = new MutationObserver(() => {
      const element = [...document.querySelectorAll(selector)].find((each) => !earlier.has(each));
      if (!element) return;
      globalThis.glimpsed = { text: element.textContent };
      observer.disconnect();
    });
    observer.observe(document.body, { subtree: true, childList: true });
  }, selector);
  await act();
  return eventually(
    async () => (await page.evaluate(() => globalThis.glimpsed))?.text ?? assert.fail(`no ${selector}`),
  );
}

export function notice(page, tone, act) {
  return glimpse(page, `.notices > [data-tone=${tone}]`, act);
}
