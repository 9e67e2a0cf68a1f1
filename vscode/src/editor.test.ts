// Installs the packaged extension in code-server, and debugs a new project there with a real browser.
// It needs `code-server` and `chromium` on the PATH, and $CHERUB and $CHERUB_VSIX.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { test } from "node:test";
import { chromium, type Page } from "playwright-core";

const { CHERUB: tool, CHERUB_VSIX: vsix } = process.env;
const PATIENCE_MS = 180_000;

function findUrl(log: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = "";
    log.setEncoding("utf8").on("data", (more: string) => {
      text += more;
      const url = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(text)?.[1];
      if (url) resolve(url);
    });
    log.on("close", () => {
      reject(new Error(text));
    });
  });
}

async function hitBreakpoint(page: Page): Promise<void> {
  await page.getByRole("treeitem", { name: "scripts" }).click();
  await page.getByRole("treeitem", { name: "Spinner.as" }).click();
  await page.locator(".statusbar", { hasText: "AngelScript" }).waitFor();
  await page.locator(".view-line", { hasText: /rotation\.y\s\+=/ }).click();
  await page.keyboard.press("F9");
  await page.locator(".codicon-debug-breakpoint").first().waitFor({ state: "attached" });
  await page.keyboard.press("F5");
  await page.locator(".debug-call-stack", { hasText: "Spinner::Update" }).waitFor();
  await page.locator(".debug-variables", { hasText: /dt\s*=\s*0\.0166/ }).waitFor();
}

void test("F5 in a new project stops at a breakpoint and shows the variables", async () => {
  assert.ok(tool && vsix, "run this with `make test-vscode`");
  const scratch = mkdtempSync(join(tmpdir(), "cherub-editor-"));
  const project = join(scratch, "my game");
  const folders = ["--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_CACHE_HOME: scratch, XDG_DATA_HOME: scratch };
  execFileSync(tool, ["new", "project", project]);
  mkdirSync(join(scratch, "data/Machine"), { recursive: true });
  writeFileSync(join(scratch, "data/Machine/settings.json"), JSON.stringify({ "cherub.path": tool }));
  execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  const options = [...folders, ...offline, "--bind-addr", "127.0.0.1:0", "--auth", "none"];
  const server = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  try {
    const url = await findUrl(server.stdout);
    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath });
    try {
      const page = await browser.newPage();
      page.setDefaultTimeout(PATIENCE_MS);
      await page.goto(`${url}/?folder=${encodeURIComponent(project)}`);
      await hitBreakpoint(page);
    } finally {
      await browser.close();
    }
  } finally {
    // It has children, the game among them.
    if (server.pid) process.kill(-server.pid, "SIGKILL");
    await ended;
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
});
