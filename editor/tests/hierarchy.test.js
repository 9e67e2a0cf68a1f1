import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./driver.js";
import { becomes, editorTest, eventually } from "./harness.js";
import {
  button,
  centreOf,
  choice,
  chooseFromMenu,
  dirtyMark,
  drag,
  enter,
  entities,
  entity,
  GAME,
  hasFocus,
  inspector,
  number,
  outline,
  pick,
  saves,
  SCENE,
  select,
  shows,
  text,
} from "./views.js";

editorTest(
  "entities are created, renamed, duplicated, moved and deleted, and undo takes each back",
  GAME,
  async ({ page, project }) => {
    const steps = [["Earth", "Raider"]];
    const next = async (rows) => {
      await becomes(() => outline(page), rows);
      steps.push(rows);
    };
    await select(page, "Raider");
    await page.keyboard.press("F2");
    await enter(text(page, "New name"), "Scout");
    await next(["Earth", "Scout"]);

    await button(page, "New Entity").click();
    await hasFocus(text(page, "New name"));
    await page.keyboard.press("Escape");
    await next(["Earth", "Scout", "Entity"]);

    await entity(page, "Entity").dragTo(entity(page, "Scout"));
    await next(["Earth", "Scout", "  Entity"]);
    await entity(page, "Scout").dragTo(entity(page, "Earth"), { targetPosition: { x: 60, y: 2 } });
    await next(["Scout", "  Entity", "Earth"]);

    await entity(page, "Earth").click({ button: "right" });
    await pick(page, "Delete");
    await next(["Scout", "  Entity"]);

    for (const rows of steps.toReversed().slice(1)) {
      await page.keyboard.press("Control+z");
      // Undo selects what it changed, which may open Earth.
      await becomes(async () => (await outline(page)).filter((row) => row !== "  Moon"), rows);
    }
    await dirtyMark(page).waitFor({ state: "detached" });
    for (const key of ["Control+y", "Control+Shift+z", "Control+y", "Control+y", "Control+y"])
      await page.keyboard.press(key);
    await becomes(() => outline(page), steps.at(-1));

    await select(page, "Scout");
    await page.keyboard.press("Control+d");
    await page.getByText("4 entities").waitFor();
    await page.keyboard.press("Control+s");
    await becomes(() => project.readJson(SCENE).entities.length, 4);
  },
);

const CROWD = {
  ...GAME,
  [SCENE]: {
    entities: Array.from({ length: 5000 }, (_, index) => ({
      id: index + 1,
      name: `Unit ${index}`,
      ...(index === 4321 && { parent: 4000, behaviours: [{ name: "Enemy" }] }),
    })),
  },
};

editorTest(
  "a large scene has rows only where it is looked at, and is searched by name and class",
  CROWD,
  async ({ page }) => {
    await select(page, "Unit 0");
    await page.keyboard.press("End");
    await shows(text(inspector(page), "Name"), "Unit 4999");
    await entity(page, "Unit 4999").waitFor();
    assert.ok((await outline(page)).length < 100);

    const search = page.getByRole("searchbox", { name: "Search by name or class" });
    await search.fill("unit 2500");
    await becomes(() => outline(page), ["Unit 2500"]);
    await search.fill("enemy");
    await becomes(() => outline(page), ["Unit 4321"]);
    await select(page, "Unit 4321");
    await search.fill("");
    await eventually(async () => assert.match((await outline(page)).join("|"), /Unit 3999\| {2}Unit 4321\|Unit 4000/));

    await entity(page, "Unit 3998").click();
    await entity(page, "Unit 4000").click({ modifiers: ["Shift"] });
    await page.getByText("4 entities are selected").waitFor();
    await entities(page).press("Delete");
    await page.getByText("4,996 entities").waitFor();
  },
);

editorTest("each scene keeps its own unsaved edits", GAME, async ({ page, project }) => {
  await select(page, "Raider");
  await enter(text(inspector(page), "Name"), "Scout");
  await chooseFromMenu(page, "File", "New Scene…");
  await enter(text(page.getByRole("dialog"), "Name"), "cave");
  await shows(choice(page, "Scene"), "scenes/cave.json");
  await button(page, "New Entity").click();
  await enter(text(page, "New name"), "Bat");
  await entity(page, "Bat").waitFor();

  await choice(page, "Scene").selectOption(SCENE);
  await becomes(() => outline(page), ["Earth", "Scout"]);
  await chooseFromMenu(page, "File", "Save All");
  await becomes(() => project.readJson("scenes/cave.json").entities.at(-1).name, "Bat");
  await becomes(() => project.readJson(SCENE).entities.at(-1).name, "Scout");
});

editorTest("the viewport selects, drags as one step of undo, pans and zooms", GAME, async ({ page, project }) => {
  const view = page.getByRole("application", { name: "Scene view" });
  const centre = await centreOf(view);
  const unit = centre.height / 20;
  const name = text(inspector(page), "Name");
  const selects = (right, up, expected) =>
    eventually(async () => {
      await page.mouse.click(centre.x + right * unit, centre.y - up * unit);
      assert.equal(await name.inputValue({ timeout: 1000 }), expected);
    });
  const isNear = (field, expected) =>
    eventually(async () => assert.ok(Math.abs(Number(await field.inputValue()) - expected) < 0.1));

  await selects(5, 0, "Moon");
  await becomes(() => outline(page), ["Earth", "  Moon", "Raider"]);
  await selects(1.5, 1.5, "Earth");
  await drag(page, centre, -3 * unit, 2 * unit);
  await isNear(number(page, "Position X"), -3);
  await isNear(number(page, "Position Y"), -2);
  await page.keyboard.press("Control+z");
  await shows(number(page, "Position X"), "0");
  await dirtyMark(page).waitFor({ state: "detached" });

  await drag(page, { x: centre.x - 8 * unit, y: centre.y }, 0, 6 * unit);
  await selects(0, 0, "Raider");
  await view.press("Shift+ArrowRight");
  await saves(page, project, ({ Raider }) => Raider.position.map(Math.round), [1, 6, 0]);

  await page.mouse.move(centre.x, centre.y);
  await page.mouse.wheel(0, 500 * Math.log(2));
  await selects(2.5, -3, "Moon");
});

editorTest(
  "a scene that cannot be read says why, and opens once it is mended",
  { ...GAME, [SCENE]: "{ oops" },
  async ({ page, project }) => {
    await page.getByRole("region", { name: "Hierarchy" }).getByRole("alert").waitFor();
    assert.ok(await button(page, "Play").isDisabled());
    project.write(GAME);
    await becomes(() => outline(page), ["Earth", "Raider"]);
  },
);

const PAINTED = {
  "images/planet.png": readFileSync(join(ROOT, "examples/planet-defence/images/planet.png")),
  [SCENE]: {
    entities: [
      {
        name: "Tile",
        position: [-4.5, 0.5, 0],
        components: [{ name: "Shape", fields: [{ name: "color", value: "#336699" }] }],
      },
      {
        name: "Globe",
        components: [
          {
            name: "Sprite",
            fields: Object.entries({ image: "planet", width: 6, columns: 8, rows: 6, color: "#00ff00" }).map(
              ([name, value]) => ({ name, value }),
            ),
          },
        ],
      },
    ],
  },
};

const colorAt = (page, right, up) =>
  page
    .locator("canvas")
    .first()
    .evaluate(
      (canvas, [right, up]) => {
        const unit = canvas.height / 20;
        const [x, y] = [canvas.width / 2 + right * unit, canvas.height / 2 - up * unit];
        return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
      },
      [right, up],
    );

editorTest("the viewport paints shapes and tinted sprites, and follows an edit", PAINTED, async ({ page }) => {
  await becomes(() => colorAt(page, -4.5, 0.5), [0x33, 0x66, 0x99]);
  await becomes(async () => (await colorAt(page, 0.5, 0.5)).map(Boolean), [false, true, false]);
  await select(page, "Tile");
  await enter(text(page, "Color"), "#ff8000");
  await becomes(() => colorAt(page, -4.5, 0.5), [0xff, 0x80, 0]);
});

const tile = (name, color) => ({ name, components: [{ name: "Shape", fields: [{ name: "color", value: color }] }] });
const FAR = Array.from({ length: 600 }, () => ({ name: "Far", position: [99, 0, 0] }));
const STACK = { [SCENE]: { entities: [tile("Under", "#ff0000"), tile("Over", "#0000ff"), ...FAR] } };

editorTest("in a large scene, a changed layer shows at once", STACK, async ({ page }) => {
  await becomes(() => colorAt(page, 0.35, -0.35), [0, 0, 0xff]);
  await select(page, "Under");
  await enter(number(page, "Layer"), "1");
  await becomes(() => colorAt(page, 0.35, -0.35), [0xff, 0, 0]);
  await page.getByRole("button", { name: /^Undo/ }).click();
  await becomes(() => colorAt(page, 0.35, -0.35), [0, 0, 0xff]);
});

editorTest("the viewport turns and scales by handles, and moves all that is selected", GAME, async ({ page }) => {
  await select(page, "Earth");
  const view = page.getByRole("application", { name: "Scene view" });
  const centre = await centreOf(view);
  const handle = (name) => view.getByRole("img", { name });

  await view.press("e");
  await handle("Rotation ring").waitFor();
  await page.keyboard.down("Control");
  await drag(page, { x: centre.x + 64, y: centre.y }, -64, -64);
  await page.keyboard.up("Control");
  await shows(number(page, "Rotation Z"), "90");

  await view.press("r");
  await eventually(async () => assert.ok((await centreOf(handle("Scale X"))).y < centre.y - 60));
  await drag(page, await centreOf(handle("Scale X")), 0, -64);
  await shows(number(page, "Scale X"), "2");
  await shows(number(page, "Scale Y"), "1");
  for (const key of ["Control+z", "Control+z", "w"]) await view.press(key);
  await shows(number(page, "Rotation Z"), "0");
  await dirtyMark(page).waitFor({ state: "detached" });

  await entities(page).press("Control+a");
  await page.getByText("2 entities are selected").waitFor();
  await button(page, "Snap to Grid").click();
  await drag(page, centre, (-3 * centre.height) / 20, 0);
  await shows(number(page, "Position X"), "-3");
  await select(page, "Raider");
  await shows(number(page, "Position X"), "-3");
});
