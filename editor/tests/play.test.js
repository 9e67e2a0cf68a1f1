import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { becomes, editorTest, eventually } from "./harness.js";
import {
  button,
  chooseFromMenu,
  consoleLines,
  dirtyMark,
  enter,
  entity,
  GAME,
  hasFocus,
  glimpse,
  notice,
  number,
  overrides,
  saves,
  SCENE,
  select,
  shows,
} from "./views.js";

const script = (shout) => `class Enemy : Behaviour {
    [EditAnywhere] int health = 3;
    [ShowInInspector] int frames;
    void Start() { println("health " + health); }
    void FrameUpdate(float elapsed) {
        frames++;
        if (Input::Pressed("fire")) println("${shout} " + health);
    }
    [Button] void Heal() { health = 100; }
    [Button] void Trip() { array<int> none; none[1] = 0; }
}`;
const PLAYABLE = { ...GAME, "scripts/Enemy.as": script("bang") };

const printed = (page, line) => consoleLines(page).filter({ hasText: line }).first().waitFor();
const gameView = (page) => page.getByRole("application", { name: "Game view" });

editorTest(
  "the edited scene plays, takes keys, shows live values, reloads, and comes back on Stop",
  PLAYABLE,
  async ({ page, project }) => {
    await select(page, "Raider");
    const [health, frames] = [number(page, "Health"), number(page, "Frames")];
    await enter(health, "7");
    await button(page, "Play").click();
    await printed(page, "health 7");
    await hasFocus(gameView(page));
    await page.keyboard.press("Space");
    await printed(page, "bang 7");

    await enter(health, "50");
    await gameView(page).press("Space");
    await printed(page, "bang 50");

    await button(page, "Pause").click();
    await button(page, "Resume").waitFor();
    // What shows the button's effect was read after the pause.
    await button(page, "Heal").click();
    await shows(health, "100");
    const before = Number(await frames.inputValue());
    await button(page, "Step").click();
    await shows(frames, String(before + 1));
    await button(page, "Resume").click();
    await eventually(async () => assert.ok(Number(await frames.inputValue()) > before + 1));

    await notice(page, "error", () =>
      project.write({ "scripts/Enemy.as": script("bang").replace("frames++", "frames+") }),
    );
    await notice(page, "success", () => project.write({ "scripts/Enemy.as": script("boom") }));
    await eventually(async () => {
      await gameView(page).press("Space");
      assert.match((await consoleLines(page).allInnerTexts()).join(), /boom 100/);
    });

    await button(page, "Trip").click();
    await consoleLines(page).getByRole("link", { name: "scripts/Enemy.as:10" }).last().click();
    await page.locator("[aria-current=true]").filter({ hasText: "void Trip()" }).waitFor();

    await button(page, "Stop").click();
    await shows(health, "7");
    await saves(page, project, ({ Raider }) => overrides(Raider), { health: 7 });
  },
);

const CRASHING = {
  "scripts/bomb.h": `#include <cherub/cherub.h>
typedef struct CHB_CLASS() Bomb { chb_behaviour base; } Bomb;
CHB_EVENT(Override) void Bomb_Update(Bomb *self, float dt);`,
  "scripts/bomb.c": `#include "bomb.h"
#include <stdlib.h>
void Bomb_Update(Bomb *self, float dt) { abort(); }`,
  [SCENE]: { entities: [{ name: "Mine", behaviours: [{ name: "Bomb" }] }] },
};

editorTest("a crash in the project's C ends the game and loses no edit", CRASHING, async ({ page, project }) => {
  await select(page, "Mine");
  await enter(number(page, "Position X"), "4");
  await notice(page, "error", () => button(page, "Play").click());
  await button(page, "Play").waitFor();
  await saves(page, project, ({ Mine }) => Mine.position, [4, 0, 0]);
});

editorTest("a problem leads to its line, and goes when it is fixed", GAME, async ({ page, project }) => {
  await entity(page, "Raider").waitFor();
  project.write({ "scripts/Door.as": `class Door : Behaviour {\n${"\n".repeat(200)}  void Start() { Creak(); }\n}` });
  await page.getByRole("tab", { name: "Problems" }).click();
  const problems = page.getByRole("listbox", { name: "Problems" }).getByRole("option");
  await problems.filter({ hasText: "Creak" }).getByRole("link", { name: "scripts/Door.as:202" }).click();
  await page.locator("[aria-current=true]").filter({ hasText: "Creak();" }).waitFor();
  project.write({ "scripts/Door.as": "class Door : Behaviour {}" });
  await becomes(() => problems.count(), 0);
});

editorTest(
  "File > Export saves the scene and writes a project for the chosen target",
  GAME,
  async ({ page, project }) => {
    await select(page, "Raider");
    await enter(number(page, "Health"), "9");
    await dirtyMark(page).waitFor();
    await chooseFromMenu(page, "File", "Export…");
    const dialog = page.getByRole("dialog", { name: "Export" });
    await dialog.getByRole("radio", { name: "wasm" }).check();
    await glimpse(page, "progress", () => button(dialog, "Save and Export").click());
    await dialog.getByText("Exported to").waitFor();

    const [folder] = readdirSync(join(project.folder, "exports")).filter((name) => !name.startsWith("."));
    assert.ok((await dialog.getByRole("status").innerText()).includes(folder));
    assert.match(project.read(`exports/${folder}/Makefile`), /wasm32/);
    assert.deepEqual(overrides(project.readJson(SCENE).entities[2]), { health: 9 });
  },
);

const CHATTY = {
  "scripts/Enemy.as": `class Enemy : Behaviour { void Start() { for (int i = 0; i < 300; i++) println("line " + i); } }`,
  [SCENE]: GAME[SCENE],
};

editorTest("the console follows its end, and can be filtered and cleared", CHATTY, async ({ page }) => {
  await button(page, "Play").click();
  await printed(page, "line 299");
  await page.getByRole("searchbox", { name: "Filter messages" }).fill("line 150");
  await becomes(() => consoleLines(page).allInnerTexts(), ["line 150"]);
  await button(page, "Clear Console").click();
  await becomes(() => consoleLines(page).count(), 0);
});

const FLOODING = {
  ...CHATTY,
  "scripts/Enemy.as": `class Enemy : Behaviour {
    void Start() { for (int i = 0; i < 3000; i++) println("line"); throw("drowned"); }
}`,
};

editorTest("a flood of printing hides no exception", FLOODING, async ({ page }) => {
  await page.getByRole("searchbox", { name: "Filter messages" }).fill("drowned");
  await button(page, "Play").click();
  await printed(page, "drowned");
});
