import assert from "node:assert/strict";
import { becomes, editorTest } from "./harness.js";
import {
  button,
  entities,
  entity,
  GAME,
  group,
  hasFocus,
  inspector,
  number,
  outline,
  overrides,
  saves,
  shows,
  text,
} from "./views.js";

/** Presses a key until the control has the focus. */
async function reach(page, control, key = "Tab") {
  await control.waitFor();
  for (let presses = 0; presses < 80; presses++) {
    if (await control.evaluate((element) => element === element.ownerDocument.activeElement)) return;
    await page.keyboard.press(key);
  }
  assert.fail(`${key} never reaches ${control}`);
}

editorTest("a whole task needs only the keyboard", GAME, async ({ page, project }) => {
  const { keyboard } = page;
  const submit = async (field, typed) => {
    await hasFocus(field);
    await keyboard.type(typed);
    await keyboard.press("Enter");
  };
  await entity(page, "Earth").waitFor();
  await page.getByRole("treeitem", { name: "Enemy.as" }).waitFor();
  await reach(page, entities(page), "F6");
  await keyboard.press("ArrowDown");
  await keyboard.press("ArrowRight");
  await becomes(() => outline(page), ["Earth", "  Moon", "Raider"]);
  await keyboard.press("n");
  await submit(text(page, "New name"), "Probe");
  await shows(text(inspector(page), "Name"), "Probe");

  await hasFocus(entities(page));
  await keyboard.press("m");
  await submit(page.getByRole("searchbox", { name: "Search entities" }), "earth");
  await becomes(() => outline(page), ["Earth", "  Moon", "  Probe", "Raider"]);
  await hasFocus(entities(page));
  await keyboard.press("Control+ArrowUp");
  await becomes(() => outline(page), ["Earth", "  Probe", "  Moon", "Raider"]);

  await reach(page, button(page, "Add Component"));
  await keyboard.press("Enter");
  await submit(page.getByRole("searchbox", { name: "Search classes" }), "ene");
  await group(page, "Enemy").waitFor();
  await hasFocus(button(page, "Add Component"));
  await reach(page, button(page, "Target"), "Shift+Tab");
  await keyboard.press("Enter");
  await submit(page.getByRole("searchbox", { name: "Search entities" }), "raid");
  await hasFocus(button(page, "Target"));
  await reach(page, number(page, "Health"), "Shift+Tab");
  await submit(number(page, "Health"), "12");
  await saves(page, project, ({ Probe }) => [Probe.parent, overrides(Probe)], ["1", { target: "3", health: 12 }]);

  await keyboard.press("Control+p");
  await hasFocus(page.getByRole("application", { name: "Game view" }));
  await keyboard.press("Control+p");
  await button(page, "Play").waitFor();

  await reach(page, page.getByRole("menuitem", { name: "File" }), "Shift+Tab");
  await keyboard.press("Enter");
  await hasFocus(page.getByRole("menuitem", { name: "New Script…" }));
  await keyboard.press("Enter");
  await submit(text(page.getByRole("dialog"), "Name"), "Beacon");
  await group(page, "Beacon").waitFor();
  await hasFocus(page.getByRole("menuitem", { name: "File" }));
});

editorTest("every control has a name", GAME, async ({ page }) => {
  await entity(page, "Earth").click();
  await group(page, "Draw::Shape").waitFor();
  const roles = "button|textbox|spinbutton|checkbox|combobox|slider|searchbox|tree|treeitem|listbox|tab|link";
  const snapshot = await page.locator("body").ariaSnapshot();
  assert.match(snapshot, /spinbutton "Width"/);
  assert.deepEqual(snapshot.match(new RegExp(`- (${roles})(:.*| \\[.*)?$`, "gm")), null);
});
