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
const RETRY_MS = 10_000;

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

const FILES = {
  "scripts/Bell.lua": `local Bell = Behaviour:extend()
function Bell:Start()
    local rings = 3
    print(rings)
end
return Bell`,
  "scripts/Gate.graph.json": `{ "version": 1, "parent": "Behaviour", "nodes": [
  { "id": "start", "kind": "event", "name": "Start", "next": { "then": "loop" } },
  { "id": "loop", "kind": "for", "values": { "first": 7, "last": 7 }, "next": { "body": "say" } },
  { "id": "say", "kind": "call", "name": "println", "values": { "value": "creak" } }
] }`,
  "scenes/main.json": JSON.stringify({
    entities: [{ name: "Top", behaviours: ["Bell", "Gate", "Spinner"].map((name) => ({ name })) }],
  }),
};

/** In the order in which the game reaches them. */
const STOPS = [
  { file: "Bell.lua", language: "Lua", line: /print\(rings/, frame: "Bell:Start", variable: /rings\s*=\s*3/ },
  { file: "Gate.graph.json", language: "JSON", line: /creak/, frame: "node 'say'", variable: /loop_index\s*=\s*7/ },
  { file: "Spinner.as", language: "AngelScript", line: /rotation\.y\s\+=/, frame: "Spinner::Update", variable: /dt\s*=\s*0\.0166/ },
];

/** F9 does nothing until the editor has taken in the extension's debugger, and nothing on the page says when it has. */
async function setBreakpoint(page: Page): Promise<void> {
  const glyph = page.locator(".glyph-margin-widgets .codicon-debug-breakpoint");
  for (const deadline = Date.now() + PATIENCE_MS; !(await glyph.count()); ) {
    assert.ok(Date.now() < deadline, "F9 sets no breakpoint");
    await page.keyboard.press("F9");
    await glyph.waitFor({ state: "attached", timeout: RETRY_MS }).catch(() => undefined);
  }
}

async function hitBreakpoints(page: Page): Promise<void> {
  await page.getByRole("treeitem", { name: "scripts" }).click();
  for (const { file, language, line } of STOPS) {
    await page.getByRole("treeitem", { name: file }).click();
    await page.locator(".statusbar", { hasText: language }).waitFor();
    await page.locator(".view-line", { hasText: line }).click();
    await setBreakpoint(page);
  }
  for (const { frame, variable } of STOPS) {
    await page.keyboard.press("F5");
    await page.locator(".debug-call-stack", { hasText: frame }).waitFor();
    await page.locator(".debug-variables", { hasText: variable }).waitFor();
  }
}

void test("F5 in a new project stops at a breakpoint in each language, and shows the variables", async () => {
  assert.ok(tool && vsix, "run this with `make test-vscode`");
  const scratch = mkdtempSync(join(tmpdir(), "cherub-editor-"));
  const project = join(scratch, "my game");
  const folders = ["--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_CACHE_HOME: scratch, XDG_DATA_HOME: scratch };
  execFileSync(tool, ["new", "project", project]);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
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
      await hitBreakpoints(page);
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
