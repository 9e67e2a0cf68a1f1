import assert from "node:assert/strict";
import { becomes, editorTest, eventually } from "./harness.js";
import {
  button,
  centreOf,
  choice,
  chooseFromMenu,
  dirtyMark,
  drag,
  enter,
  entity,
  GAME,
  group,
  inspector,
  notice,
  number,
  option,
  overrides,
  pick,
  saves,
  SCENE,
  select,
  shows,
  text,
  treeItem,
} from "./views.js";

const EVERY_TYPE = {
  ...GAME,
  "scripts/Enemy.as": `
enum Team { Red, Blue }
class Weapon { int damage = 2; string label; }
class Cannon : Weapon { float spread = 1; }
class Enemy : Behaviour {
    [EditAnywhere, Header("Movement"), Range(0, 20), Tooltip("Units per second")] float moveSpeed = 10;
    [EditAnywhere] vec2 drift;
    [EditAnywhere, Group("Looks")] Color tint;
    [EditAnywhere, Group("Looks")] string motto = "Onward";
    [EditAnywhere] bool isBoss = false;
    [EditAnywhere] Team team = Team::Red;
    [EditAnywhere] uint64 seed = 0;
    [EditAnywhere] uint8 lives = 1;
    [EditAnywhere] array<int> waves;
    [EditAnywhere] dictionary loot;
    [EditAnywhere] Weapon sidearm;
    [EditAnywhere] Weapon@ mount;
    [Button] void GrantLife() { lives += 1; }
}`,
};

editorTest("every type has a control, and what it sets is saved", EVERY_TYPE, async ({ page, project }) => {
  await select(page, "Raider");
  const enemy = group(page, "Enemy");
  await enemy.getByRole("heading", { name: "Movement" }).waitFor();
  await enemy.getByTitle("Units per second").getByRole("slider", { name: "Move Speed" }).press("End");
  await enter(number(enemy, "Drift Y"), "1.6");
  await enter(text(group(enemy, "Looks"), "Tint"), "#ff000080");
  await enemy.getByLabel("Tint picker").fill("#00ff00");
  await enter(text(group(enemy, "Looks"), "Motto"), "Ça ira");
  await enemy.getByRole("checkbox", { name: "Is Boss" }).check();
  await choice(enemy, "Team").selectOption("Blue");
  await enter(number(enemy, "Seed"), "18446744073709551614");
  await number(enemy, "Seed").press("ArrowUp");

  await button(enemy, "Add to Waves").click({ clickCount: 3 });
  await enter(number(enemy, "Waves 1"), "7");
  await enter(number(enemy, "Waves 2"), "9");
  await button(enemy, "Options of Waves 0").click();
  await pick(page, "Remove");
  await shows(number(enemy, "Waves 0"), "7");
  await button(enemy, "Options of Waves 1").click();
  await pick(page, "Move Up");

  await button(enemy, "Add to Loot").click();
  await pick(page, "Number");
  await enter(text(enemy, "Key key"), "gold");
  await enter(number(enemy, "Loot gold"), "25");

  await enter(number(enemy, "Sidearm Damage"), "5");
  await choice(enemy, "Class of Mount").selectOption("Cannon");
  await enter(number(enemy, "Mount Spread"), "0.5");
  await button(enemy, "Grant Life").click();
  await shows(number(enemy, "Lives"), "2");

  const read = ({ Raider }) => {
    const { sidearm, mount, ...others } = overrides(Raider);
    return { ...others, damage: sidearm.damage, mount: [mount.$class, mount.spread] };
  };
  await saves(page, project, read, {
    moveSpeed: 20,
    drift: [0, 1.6],
    tint: "#00ff0080",
    motto: "Ça ira",
    isBoss: true,
    team: "Blue",
    seed: "18446744073709551615",
    lives: 2,
    waves: [9, 7],
    loot: { gold: 25 },
    damage: 5,
    mount: ["Cannon", 0.5],
  });

  for (const [typed, complaint] of [
    ["many", "not a number"],
    ["300", "300"],
  ]) {
    assert.ok((await notice(page, "error", () => enter(number(enemy, "Lives"), typed))).includes(complaint));
    await shows(number(enemy, "Lives"), "2");
  }
});

editorTest(
  "an override is marked until it is reset, and a dragged label is one step of undo",
  GAME,
  async ({ page, project }) => {
    await select(page, "Raider");
    const [health, reset] = [number(page, "Health"), button(page, "Reset Health to Inherited")];
    assert.equal(await reset.count(), 0);
    await drag(page, await centreOf(inspector(page).getByText("Health")), 42, 0);
    await shows(health, "13");
    await reset.waitFor();
    await page.keyboard.press("Control+z");
    await shows(health, "3");
    await reset.waitFor({ state: "detached" });

    await number(page, "Move Speed").fill("2.5");
    await saves(page, project, ({ Raider }) => overrides(Raider), { moveSpeed: 2.5 });
    await button(page, "Reset Move Speed to Inherited").click();
    await shows(number(page, "Move Speed"), "10");
    await saves(page, project, ({ Raider }) => overrides(Raider), {});

    project.write({ "scripts/Enemy.as": GAME["scripts/Enemy.as"].replace("= 10", "= 400") });
    await shows(number(page, "Move Speed"), "400");
  },
);

editorTest("a reference is set by dropping an entity or by the picker", GAME, async ({ page, project }) => {
  await select(page, "Raider");
  const target = button(page, "Target");
  await entity(page, "Earth").dragTo(target);
  await becomes(() => target.innerText(), "Earth");
  await button(page, "Clear Target").click();
  await becomes(() => target.innerText(), "None (Entity)");

  await target.click();
  await enter(page.getByRole("searchbox", { name: "Search entities" }), "moo");
  await becomes(() => target.innerText(), "Moon");
  await saves(page, project, ({ Raider }) => overrides(Raider), { target: "2" });
  await button(page, "Go to Target").click();
  await shows(text(inspector(page), "Name"), "Moon");
  await entity(page, "Moon").waitFor();
});

const stray = (name, value) => ({ name, id: `Enemy::${name}`, type: "int", value });
const FOREIGN = { name: "Patrol", provider: "python", providerVersion: 1, fields: [{ name: "laps", value: 4 }] };
const LEFTOVERS = {
  ...GAME,
  [SCENE]: {
    version: 2,
    entities: [
      {
        id: "3",
        name: "Raider",
        behaviours: [{ name: "Enemy", fields: [stray("hits", 8), stray("armour", 2)] }, FOREIGN],
      },
    ],
  },
};

editorTest(
  "orphans are migrated or discarded, and a behaviour with no provider is kept",
  LEFTOVERS,
  async ({ page, project }) => {
    await page.getByRole("tab", { name: "Problems" }).click();
    await page.getByRole("option", { name: "armour" }).getByRole("link").click();
    await group(page, "Patrol").getByText("laps = 4").waitFor();
    await button(group(page, "Orphan hits"), "Migrate…").click();
    await pick(page, "To Health");
    await shows(number(page, "Health"), "8");
    await button(group(page, "Orphan armour"), "Discard").click();
    await group(page, "Orphan armour").waitFor({ state: "detached" });
    await saves(page, project, ({ Raider }) => [overrides(Raider), Raider.behaviours[1]], [{ health: 8 }, FOREIGN]);
  },
);

editorTest(
  "a class is created under a chosen parent and attached, and others are added and removed",
  GAME,
  async ({ page, project }) => {
    await select(page, "Earth");
    await button(page, "Add Component").click();
    await button(page, "New Script…").click();
    const dialog = page.getByRole("dialog", { name: "New Script" });
    await dialog.getByRole("searchbox", { name: "Search parent classes" }).fill("movespeed");
    await treeItem(dialog, "Enemy").click();
    await dialog.getByRole("list", { name: "Inherited fields" }).getByText("float moveSpeed").waitFor();
    await dialog.getByRole("list", { name: "Events" }).getByText("void Update(float dt)").waitFor();
    await choice(dialog, "Folder in scripts/").fill("Enemies/Bosses");

    await text(dialog, "Name").fill("Big Boss");
    await button(dialog, "Create and Attach").click();
    await dialog.getByRole("alert").getByText("Big Boss").waitFor();
    await text(dialog, "Name").fill("Boss");
    await button(dialog, "Create and Attach").click();
    await shows(number(group(page, "Boss"), "Move Speed"), "10");
    assert.match(project.read("scripts/Enemies/Bosses/Boss.as"), /class Boss : Enemy/);

    await button(page, "Add Component").click();
    await option(page, "Draw::Label").click();
    await button(page, "Options of Draw::Label").click();
    await pick(page, "Remove");
    await group(page, "Draw::Label").waitFor({ state: "detached" });
    await treeItem(page, "Boss.as").dragTo(entity(page, "Raider"));
    await shows(text(inspector(page), "Name"), "Raider");
    const classes = (saved) => saved.behaviours.map(({ name }) => name);
    await saves(page, project, ({ Earth, Raider }) => [classes(Earth), classes(Raider)], [["Boss"], ["Enemy", "Boss"]]);

    await chooseFromMenu(page, "File", "New Script…");
    await text(dialog, "Name").fill("Door");
    await button(dialog, "Create").click();
    await eventually(async () =>
      assert.match(await page.getByRole("document", { name: "Door.as" }).innerText(), /class Door/),
    );
    assert.equal(await group(page, "Door").count(), 0);
  },
);

const LONG_LIST = {
  "scripts/Enemy.as": `
class Enemy : Behaviour {
    [EditAnywhere] array<int> waves;
    [EditAnywhere, Extends("Enemy")] ClassRef spawn;
}
class Drone : Enemy {}
class Door : Behaviour {}`,
  [SCENE]: {
    entities: [
      { name: "Raider", behaviours: [{ name: "Enemy", fields: [{ name: "waves", value: [...Array(1000).keys()] }] }] },
    ],
  },
};

editorTest(
  "a long array has pages, and a class reference lists the classes that fit",
  LONG_LIST,
  async ({ page, project }) => {
    await select(page, "Raider");
    await button(page, "Waves").click();
    await number(page, "Page of Waves").fill("50");
    await enter(number(page, "Waves 999"), "-1");
    assert.equal(await number(page, "Waves 0").count(), 0);
    assert.deepEqual((await choice(page, "Spawn").getByRole("option").allInnerTexts()).sort(), [
      "Drone",
      "Enemy",
      "None",
    ]);
    await choice(page, "Spawn").selectOption("Drone");
    const read = ({ Raider }) => [overrides(Raider).waves.slice(-2), overrides(Raider).spawn];
    await saves(page, project, read, [[998, -1], "Drone"]);
  },
);

editorTest("a new class in each language can be attached, and is labelled with it", GAME, async ({ page }) => {
  await select(page, "Earth");
  const dialog = page.getByRole("dialog", { name: "New Script" });
  for (const language of ["C", "Lua", "Graph"]) {
    await chooseFromMenu(page, "File", "New Script…");
    await choice(dialog, "Language").selectOption({ label: language });
    await enter(text(dialog, "Name"), `Door${language}`);
    await group(page, `Door${language}`).getByText(language, { exact: true }).waitFor();
  }
});

const SQUAD = {
  ...GAME,
  [SCENE]: {
    entities: [
      { name: "Ann", position: [1, 0, 0], behaviours: [{ name: "Enemy" }] },
      { name: "Rock" },
      { name: "Bob", position: [2, 0, 0], behaviours: [{ name: "Enemy" }] },
    ],
  },
};

editorTest("a field changes in all selected entities that have it, in one step", SQUAD, async ({ page, project }) => {
  await select(page, "Ann");
  for (const name of ["Rock", "Bob"]) await entity(page, name).click({ modifiers: ["Control"] });
  await shows(text(inspector(page), "Name"), "Bob");
  await enter(number(inspector(page), "Position Y"), "5");
  await enter(number(inspector(page), "Health"), "9");
  const read = ({ Ann, Bob }) =>
    [Ann, Bob].map(({ position, behaviours }) => [position, behaviours[0].fields?.[0]?.value]);
  await saves(page, project, read, [
    [[1, 5, 0], 9],
    [[2, 5, 0], 9],
  ]);
  await page.getByRole("button", { name: /^Undo/ }).click();
  await dirtyMark(page).waitFor();
  await saves(page, project, read, [
    [[1, 5, 0], undefined],
    [[2, 5, 0], undefined],
  ]);
});

const EXTREMES = {
  "scripts/Enemy.as": `
class Enemy : Behaviour {
    [EditAnywhere] double mass;
    [EditAnywhere] int64 debt;
    [EditAnywhere, Range(0, 20)] float speed;
    [EditAnywhere] int luck = Random::Next();
}`,
  [SCENE]: `{"entities": [{"name": "Raider", "behaviours": [{"name": "Enemy", "fields": [
    {"name": "mass", "value": 100000000000000000}, {"name": "debt", "value": -9007199254740993}]}]}]}`,
};

editorTest(
  "large numbers keep their digits, a range holds, and an unknown value is not shown",
  EXTREMES,
  async ({ page, project }) => {
    await select(page, "Raider");
    await shows(number(page, "Mass"), "100000000000000000");
    await shows(number(page, "Debt"), "-9007199254740993");
    await enter(number(page, "Mass"), "1e20");
    await number(page, "Debt").press("ArrowDown");
    await enter(number(page, "Speed"), "99");
    assert.equal(await number(page, "Luck").count(), 0);
    await button(page, "Override Luck").click();
    await shows(number(page, "Luck"), "0");
    await saves(page, project, ({ Raider }) => overrides(Raider), {
      mass: 1e20,
      debt: "-9007199254740994",
      speed: 20,
      luck: 0,
    });
  },
);
