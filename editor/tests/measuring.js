/** What the page's benchmarks share. */
import { launchBrowser, openTab, Project } from "./driver.js";

/**
 * Prints one line of JSON, with what `measure(openPage, browser)` gives for a project of each size. `openPage` starts the
 * editor, and gives its page.
 */
export async function printFigures(unit, counts, filesWith, measure) {
  const browser = await launchBrowser();
  const table = {};
  try {
    for (const count of counts) {
      const project = new Project(filesWith(count));
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
      try {
        table[`${count} ${unit}`] = await measure(async () => openTab(context, (await project.edit()).url), browser);
      } finally {
        await context.close();
        await project.remove();
      }
    }
    console.log(JSON.stringify(table));
  } finally {
    await browser.close();
  }
}
