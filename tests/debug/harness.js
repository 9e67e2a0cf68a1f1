// Starts a program with a debugger, and drives it with Microsoft's client. A script names its lines with `// @label` or `-- @label`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { checkMessage } from "./specification.js";

const LABEL = /(?:\/\/|--) @(\w+)/;

export const cherub = process.env.CHERUB ?? path.resolve("../../build/bin/cherub");

export async function until(condition) {
  for (const deadline = Date.now() + 120_000; ; await new Promise((wake) => setTimeout(wake, 2))) {
    const result = await condition();
    if (result) return result;
    assert.ok(Date.now() < deadline, `it never came true: ${condition}`);
  }
}

/** Checks all that it receives against the specification, and keeps events until they are asked for. */
class Client extends DebugClient {
  events = [];
  faults = [];
  received = 0;

  dispatch(text) {
    const message = JSON.parse(text);
    this.faults.push(...checkMessage(message));
    if (message.seq !== ++this.received) this.faults.push(`${text} is out of sequence`);
    if (message.type === "event") this.events.push(message);
    super.dispatch(text);
  }

  async ask(command, args = {}) {
    return (await this.send(command, args)).body;
  }

  async event(name) {
    const found = await until(() => this.events.find((each) => each.event === name));
    this.events.splice(this.events.indexOf(found), 1);
    return found.body;
  }
}

export class Game {
  output = "";
  errors = "";
  clients = [];

  constructor(t, files) {
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "cherub debug é-")));
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    this.file = path.join(this.folder, Object.keys(files)[0]);
    t.after(async () => {
      this.process?.kill("SIGKILL");
      await this.exit;
      for (const client of this.clients) client._socket.destroy();
      fs.rmSync(this.folder, { recursive: true });
      assert.doesNotMatch(this.errors, /Sanitizer|runtime error/);
      assert.deepEqual(this.clients.flatMap((client) => client.faults), []);
    });
  }

  write(name, text) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof text === "string" ? text : JSON.stringify(text));
  }

  async start(program, ...args) {
    this.process = spawn(program, args, { cwd: this.folder });
    this.process.stdout.on("data", (bytes) => (this.output += bytes));
    this.process.stderr.on("data", (bytes) => (this.errors += bytes));
    this.exit = once(this.process, "close").then(([status, signal]) => (this.status = status ?? signal));
    const port = await until(() => /127\.0\.0\.1:(\d+)\n/.exec(this.errors) ?? this.status !== undefined);
    assert.ok(port[1], this.errors);
    this.port = Number(port[1]);
    return this.attach();
  }

  async attach() {
    const client = (this.client = new Client("", "", "cherub"));
    await client.start(this.port);
    client._socket.on("error", () => {});
    this.clients.push(client);
    this.capabilities = (await client.initializeRequest()).body;
    await client.event("initialized");
    await client.attachRequest({});
    return this;
  }

  ask(command, args) {
    return this.client.ask(command, args);
  }

  line(label, file = this.file) {
    const index = fs.readFileSync(file, "utf8").split("\n").findIndex((text) => LABEL.exec(text)?.[1] === label);
    assert.ok(index >= 0, `no line is @${label}`);
    return index + 1;
  }

  /** Takes labels, or objects with the label in `at`. */
  async breakAt(places, file = this.file) {
    const breakpoints = places
      .map((place) => (typeof place === "string" ? { at: place } : place))
      .map(({ at, ...rest }) => ({ ...rest, line: this.line(at, file) }));
    return (await this.ask("setBreakpoints", { source: { path: file }, breakpoints })).breakpoints;
  }

  /** Sends a request that lets the program go on, and gives the label of the line where it stops. */
  async go(command = "continue") {
    await this.ask(command, { threadId: 1 });
    return this.stopped();
  }

  async stopped() {
    this.stop = await this.client.event("stopped");
    this.frames = (await this.ask("stackTrace", { threadId: this.stop.threadId })).stackFrames;
    return this.frames.length ? this.label(this.frames[0]) : undefined;
  }

  /** Takes steps such as "next label". */
  async walk(...steps) {
    for (const step of steps) {
      const [command, label] = step.split(" ");
      assert.equal(String(await this.go(command)), label, step);
    }
  }

  async runTo(...places) {
    await this.breakAt(places);
    return this.go(this.stop ? "continue" : "configurationDone");
  }

  label(frame) {
    return LABEL.exec(fs.readFileSync(frame.source.path, "utf8").split("\n")[frame.line - 1])?.[1] ?? frame.line;
  }

  stack(frames = this.frames) {
    return frames.map((frame) => `${frame.name} ${this.label(frame)}`);
  }

  async scope(name, frame = this.frames[0]) {
    return (await this.ask("scopes", { frameId: frame.id })).scopes.find((scope) => scope.name === name);
  }

  async values({ variablesReference }, page = {}) {
    const { variables } = await this.ask("variables", { variablesReference, ...page });
    return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  }

  async locals(frame) {
    return this.values(await this.scope("Locals", frame));
  }

  evaluate(expression, context = "watch", frame = this.frames[0]) {
    return this.ask("evaluate", { expression, context, frameId: frame?.id });
  }

  async show(expression, frame) {
    return (await this.evaluate(expression, "watch", frame)).result;
  }

  async set({ variablesReference }, name, value) {
    return (await this.ask("setVariable", { variablesReference, name, value })).value;
  }

  /** Lets it run to its end with no breakpoints, and gives what it printed. */
  async finish(status = 0) {
    await this.breakAt([]);
    await this.ask(this.stop ? "continue" : "configurationDone", { threadId: 1 });
    await this.client.event("terminated");
    assert.equal(await this.exit, status, this.errors);
    return this.output;
  }
}

export function script(t, source, others = {}) {
  return new Game(t, { "main.as": source, ...others }).start(cherub, "exec", "main.as", "--debug", "0", "--wait");
}

/** A project with one entity, Hero, which has the behaviour Main. */
export function project(t, source, options = [], others = {}) {
  const scene = { entities: [{ name: "Hero", position: [1, 2, 3], behaviours: [{ name: "Main" }] }] };
  const game = new Game(t, { "game/scripts/main.as": source, "game/scenes/main.json": scene, ...others });
  return game.start(cherub, "run", "game", "--debug", "0", "--wait", ...options);
}
