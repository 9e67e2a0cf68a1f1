/**
 * What the page's tests share: one Chromium, and for each test a project, its server and a tab.
 *
 *   editorTest("a scene opens", { "scenes/main.json": { entities: [{ name: "Door" }] } }, async ({ page }) => {
 *     await page.getByRole("treeitem", { name: "Door" }).click();
 *   });
 *
 * $CHERUB names the tool (default: build/bin/cherub). A failed test leaves a screenshot in the temporary folder.
 */
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openTab, PATIENCE_MS, Project } from "./driver.js";

let browser;
after(async () => (await browser)?.close());

/** Waits until `check` stops throwing, and gives its result. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ;) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** Waits until `read` gives the expected value. */
export function becomes(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

/**
 * `files` are as for `Project.write`. The body gets `project`, `server`, `page`, and `open(url)` for another tab. With
 * `serve`, that starts the server in place of `cherub edit`. An uncaught error in any tab fails the test.
 */
export function editorTest(name, files, body, serve = (project) => project.edit()) {
  test(name, async () => {
    const context = await (await (browser ??= launchBrowser())).newContext({ viewport: { width: 1440, height: 900 } });
    const project = new Project(files);
    const errors = [];
    context.on("weberror", (event) => errors.push(event.error()));
    try {
      const server = await serve(project);
      const open = (url = server.url) => openTab(context, url);
      await body({ project, server, page: await open(), open });
      assert.deepEqual(errors, []);
    } catch (failure) {
      const path = join(tmpdir(), `cherub-${name.replace(/\W+/g, "-")}.png`);
      await context.pages().at(-1)?.screenshot({ path });
      console.error(`Screenshot: ${path}`, ...errors);
      throw failure;
    } finally {
      await context.close();
      await project.remove();
    }
  });
}
