import { becomes, editorTest } from "./harness.js";
import {
  button,
  choice,
  chooseFromMenu,
  entity,
  enter,
  inspector,
  number,
  outline,
  saves,
  SCENE,
  select,
  shows,
  text,
  treeItem,
} from "./views.js";

const lamp = (watts) => [{ name: "Lamp", fields: [{ name: "watts", value: watts }] }];
const HOUSE = {
  "scripts/door.as": `
class Lamp : Component { [EditAnywhere] int watts = 25; }
[Template("door")] class Door : Behaviour {}`,
  "templates/door.json": {
    entities: [
      { id: 1, name: "Door", behaviours: [{ name: "Door" }] },
      { id: 2, name: "Light", parent: 1, components: lamp(40) },
    ],
  },
  [SCENE]: { entities: [{ name: "Wall", template: "gone" }] },
};

editorTest(
  "a template is placed, overridden, opened from its instance, and created",
  HOUSE,
  async ({ page, project }) => {
    await select(page, "Wall");
    await inspector(page).getByText("there is no template named 'gone'").waitFor();
    await treeItem(page.getByRole("tree", { name: "Project files" }), "door.json").dragTo(entity(page, "Wall"));
    await inspector(page).getByText("Instance of door").waitFor();
    await page.keyboard.press("Control+z");
    await becomes(() => outline(page), ["Wall"]);

    await chooseFromMenu(page, "Entity", "Place Template…");
    await button(page, "Place").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await select(page, "Door");
    await page.keyboard.press("ArrowRight");
    await select(page, "Light");
    await inspector(page).getByText("Part of door").waitFor();
    await entity(page, "Light").click({ button: "right" });
    for (const name of ["Rename", "Duplicate", "Reparent…", "Delete"])
      await page.getByRole("menuitem", { name, disabled: true }).waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("menu").waitFor({ state: "detached" });
    await shows(number(inspector(page), "Watts"), "40");
    await enter(number(inspector(page), "Watts"), "60");
    await saves(page, project, ({ Door, Light }) => [Door.template, Light?.components[0].fields[0].value], [
      "door",
      60,
    ]);

    await button(inspector(page), "Edit Template").click();
    await shows(choice(page, "Scene"), "templates/door.json");
    await chooseFromMenu(page, "File", "New Template…");
    await enter(text(page.getByRole("dialog"), "Name"), "props/Crate");
    await shows(choice(page, "Scene"), "templates/props/Crate.json");
    await becomes(() => outline(page), ["Crate"]);
  },
);
