import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { becomes, editorTest } from "./harness.js";
import {
  button,
  consoleLines,
  dirtyMark,
  enter,
  entity,
  GAME,
  notice,
  number,
  option,
  outline,
  overrides,
  saves,
  SCENE,
  select,
  shows,
} from "./views.js";

editorTest(
  "unsaved edits survive a refresh, a killed server and the loss of the cache",
  GAME,
  async ({ page, project, server, open }) => {
    const original = project.read(SCENE);
    await select(page, "Raider");
    await enter(number(page, "Health"), "42");
    await dirtyMark(page).waitFor();
    await page.reload();
    await shows(number(page, "Health"), "42");

    await server.kill();
    await page.getByRole("alert").getByText("The server has stopped").waitFor();
    assert.equal(project.read(SCENE), original);
    rmSync(join(project.folder, ".cherub"), { recursive: true, force: true });

    const again = await open((await project.edit()).url);
    await again.getByRole("alert").getByText("were recovered").waitFor();
    await select(again, "Raider");
    await shows(number(again, "Health"), "42");
    await saves(again, project, ({ Raider }) => overrides(Raider), { health: 42 });
  },
);

editorTest(
  "a file that another program changed is followed, and overwritten only when the user says so",
  GAME,
  async ({ page, project }) => {
    const writeOutside = (name) => project.write({ [SCENE]: { entities: [{ id: 1, name }] } });
    const answer = (choice) => button(page.getByRole("dialog"), choice).click();
    const conflictWith = async (shown, name) => {
      await select(page, shown);
      await enter(number(page, "Position X"), "1");
      await dirtyMark(page).waitFor();
      writeOutside(name);
      await page.getByRole("alert").getByText("has changed on disk").waitFor();
    };
    await entity(page, "Raider").waitFor();
    writeOutside("First");
    await becomes(() => outline(page), ["First"]);

    await conflictWith("First", "Second");
    await page.keyboard.press("Control+s");
    await answer("Cancel");
    assert.equal(project.readJson(SCENE).entities[0].name, "Second");
    await button(page, "Use the File…").click();
    await answer("Revert");
    await becomes(() => outline(page), ["Second"]);

    await conflictWith("Second", "Third");
    await button(page, "Keep Mine…").click();
    await answer("Overwrite");
    await becomes(() => project.readJson(SCENE).entities[0].name, "Second");
  },
);

editorTest(
  "two tabs show each other's edits, and one that is behind overwrites nothing",
  GAME,
  async ({ page, open }) => {
    const other = await open();
    await select(other, "Raider");
    await select(page, "Raider");
    await enter(number(page, "Health"), "5");
    await shows(number(other, "Health"), "5");

    // From its next request on, the other tab hears of nothing.
    await other.route("**/events?*", () => undefined);
    await other.reload();
    await shows(number(other, "Health"), "5");
    await enter(number(page, "Move Speed"), "1");
    await button(page, "Reset Move Speed to Inherited").waitFor();
    await notice(other, "error", () => enter(number(other, "Move Speed"), "2"));
    await shows(number(other, "Move Speed"), "1");
  },
);

const MARKUP = `<img src=x onerror=document.title='run'><b>bold</b>&amp;`;
const MARKED = {
  "scripts/<i>Loud.as": `class Loud : Behaviour {
    [EditAnywhere, Header("${MARKUP}"), Tooltip("${MARKUP}")] Entity friend;
    void Start() { println(entity.name); }
}`,
  [SCENE]: { entities: [{ name: MARKUP, behaviours: [{ name: "Loud" }] }] },
};

editorTest(
  "markup in names and output stays text, and the page asks only its own server",
  MARKED,
  async ({ page, server }) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.reload();
    await select(page, MARKUP);
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await page.getByRole("treeitem", { name: "<i>Loud.as" }).waitFor();
    await button(page, "Friend").click();
    await option(page, MARKUP).click();
    await button(page, "Play").click();
    await consoleLines(page).filter({ hasText: MARKUP }).waitFor();
    assert.equal(await page.locator("img[src=x], b:text-is('bold'), i").count(), 0);
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(server.url) && !url.startsWith("data:")),
      [],
    );
  },
);
