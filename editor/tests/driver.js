/** Starts the real server and the real browser, for the tests and the benchmark. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CHERUB = resolve(process.env.CHERUB ?? join(ROOT, "build/bin/cherub"));
/** Only a failing test waits this long. */
export const PATIENCE_MS = Number(process.env.CHERUB_PATIENCE_MS ?? 120_000);

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function openTab(context, url) {
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(url);
  return page;
}

/** A project in a temporary folder, with a cache of its own unless the environment names one. */
export class Project {
  #scratch = mkdtempSync(join(tmpdir(), "cherub-page-"));
  #stops = [];
  folder = join(this.#scratch, "my game");

  constructor(files = {}) {
    mkdirSync(this.folder);
    this.write(files);
  }

  /** Replaces each of {path: content} in one step. Anything but text and bytes becomes JSON. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      const [draft, path] = [join(this.#scratch, "draft"), join(this.folder, name)];
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draft, isRaw ? content : JSON.stringify(content, null, 2));
      renameSync(draft, path);
    }
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  readJson(name) {
    return JSON.parse(this.read(name));
  }

  edit() {
    return this.serve(CHERUB, ["edit", this.folder]);
  }

  /** Runs a program until it prints a URL. Gives that, and `kill`, which ends it and its children with no warning. */
  async serve(program, args) {
    const child = spawn(program, args, {
      cwd: this.folder,
      env: {
        XDG_CACHE_HOME: join(this.#scratch, "cache"),
        ...process.env,
        XDG_STATE_HOME: join(this.#scratch, "state"),
      },
      stdio: ["pipe", "pipe", "inherit"],
      detached: true,
    });
    const ended = once(child, "exit");
    const kill = async () => {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await ended;
    };
    this.#stops.push(kill);
    const url = await new Promise((found, fail) => {
      createInterface(child.stdout).on("line", (line) => {
        const match = /http:\/\/127\.0\.0\.1:\S+/.exec(line);
        if (match) found(match[0]);
      });
      ended.then(() => fail(new Error(`${program} ended before it printed a URL`)), fail);
    });
    return { url, kill };
  }

  async remove() {
    await Promise.allSettled(this.#stops.map((stop) => stop()));
    rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 10 });
  }
}
