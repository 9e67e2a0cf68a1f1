import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { CHERUB } from "./driver.js";
import { editorTest } from "./harness.js";
import { button, enter, entity, number, shows } from "./views.js";

const SCRIPTS = {
  "scripts/dungeon.as": `
class Knight {
    [EditAnywhere, Range(0, 100)] int health = 80;
    [Button] void Drink() { health += 5; }
}
class Imp { [EditAnywhere] float wings = 2; }`,
};

const TOOLS = dirname(CHERUB);

editorTest(
  "a host's page shows and edits its live instances, and has none of a project's panels",
  SCRIPTS,
  async ({ page, server }) => {
    await entity(page, "Knight").click();
    await shows(number(page, "Health"), "80");
    await enter(number(page, "Health"), "20");
    await button(page, "Drink").click();
    await shows(number(page, "Health"), "25");
    await entity(page, "Imp").click();
    await shows(number(page, "Wings"), "2");

    await page.getByRole("heading", { name: "Dungeon" }).waitFor();
    for (const name of ["Play", "Add Component", "New Entity"]) assert.equal(await button(page, name).count(), 0);
    await server.kill();
    await page.getByRole("alert").getByText("The game does not answer").waitFor();
  },
  (project) => project.serve(join(TOOLS, "../tests/bin/page_host"), [TOOLS]),
);
