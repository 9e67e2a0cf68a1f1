import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import net from "node:net";
import path from "node:path";
import test from "node:test";
import { Game, cherub, project, script, until } from "./harness.js";
import { checkMessage } from "./specification.js";

const ticking = `class Main : Behaviour {
    int ticks;
    void Update(float dt) {
        println("tick " + ++ticks); // @tick
    }
}`;

const framed = (body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;

/** Gives all that came back, once the other side has hung up. */
function exchange(port, bytes) {
  return new Promise((resolve) => {
    let reply = "";
    const socket = net.connect(port, "127.0.0.1", () => socket.write(bytes));
    socket.on("data", (more) => (reply += more)).on("error", () => {}).on("close", () => resolve(reply));
  });
}

test("the check against the specification notices faults", () => {
  const message = { seq: 1, type: "event", event: "stopped", body: { threadId: "1", extra: 0 } };
  assert.equal(checkMessage(message).length, 3);
});

for (const [how, leave] of Object.entries({
  disconnects: (game) => game.ask("disconnect"),
  "drops its socket": (game) => game.client._socket.resetAndDestroy(),
  "sends nonsense": (game) => game.client._socket.write(framed("{")),
})) {
  test(`when a client ${how} while paused, the game goes on, and another can attach`, async (t) => {
    const game = await project(t, ticking);
    await game.runTo("tick");
    await leave(game);
    await until(() => game.output.includes("tick 3\n"));
    await game.attach();
    await game.breakAt(["tick"]);
    assert.equal(await game.stopped(), "tick");
  });
}

test("what is no request ends its own connection only", async (t) => {
  const game = await project(t, ticking);
  await game.runTo("tick");
  const request = framed('{"seq":1,"type":"request","command":"initialize"}');
  for (const bytes of [
    `POST / HTTP/1.1\r\nHost: localhost\r\n${request}`, "Content-Length: 99999999999999999999\r\n\r\n",
    "Content-Length: -1\r\n\r\n", "x".repeat(5000), framed("[]"), framed("[".repeat(9999)), framed('{"seq":1}'),
  ])
    assert.equal(await exchange(game.port, bytes), "");
  assert.match(await exchange(game.port, request), /another debugger is attached/);
  assert.equal(await game.show("ticks"), "0");
});

test("arguments of the wrong kind get an answer", async (t) => {
  const game = await project(t, ticking);
  await game.runTo("tick");
  const commands = `setBreakpoints setFunctionBreakpoints setExceptionBreakpoints stackTrace scopes variables setVariable
    setExpression evaluate exceptionInfo threads restart`.split(/\s+/);
  const keys = "source breakpoints filters threadId frameId variablesReference name value expression start count levels".split(" ");
  for (const junk of [null, -1, 1, 2 ** 40, "[", [null, 1, {}], { path: "" }, { path: "/" }]) {
    const args = Object.fromEntries(keys.map((key) => [key, junk]));
    await Promise.allSettled(commands.flatMap((command) => [game.ask(command, args), game.ask(command, junk)]));
  }
  assert.equal(await game.show("ticks"), "0");
});

test("a paused game ends on an interrupt, or when the client asks", async (t) => {
  for (const end of [(game) => game.process.kill("SIGINT"), (game) => game.ask("terminate")]) {
    const game = await project(t, ticking);
    await game.runTo("tick");
    await end(game);
    await game.client.event("terminated");
    assert.equal(await game.exit, 0);
  }
});

test("disconnecting ends a game that was launched, unless the client says otherwise", async (t) => {
  for (const [start, options, ends] of [
    ["launch", {}, true], ["launch", { terminateDebuggee: false }, false],
    ["attach", {}, false], ["attach", { terminateDebuggee: true }, true],
  ]) {
    const game = await project(t, ticking);
    await game.ask(start);
    await game.runTo("tick");
    await game.ask("disconnect", options);
    if (!ends) await (await game.attach()).breakAt(["tick"]);
    assert.equal(await (ends ? game.exit : game.stopped()), ends ? 0 : "tick");
  }
});

test("a script that is ended at once answers first", async (t) => {
  const game = await script(t, "void main() {\n while (true) {} // @spin\n}");
  await game.runTo("spin");
  await game.ask("terminate");
  await game.client.event("terminated");
  assert.equal(await game.exit, "SIGTERM");
});

test("a launch without debugging stops nowhere", async (t) => {
  const game = await script(t, 'void main() {\n println("ran"); // @print\n throw("out");\n}');
  await game.ask("launch", { noDebug: true, stopOnEntry: true });
  await game.breakAt(["print"]);
  await game.ask("setExceptionBreakpoints", { filters: ["uncaught"] });
  await game.ask("configurationDone");
  assert.deepEqual([await game.exit, game.output], [1, "ran\n"]);
});

test("options that cannot work are refused", async (t) => {
  const game = await project(t, ticking);
  for (const [options, problem] of [
    [["--debug", String(game.port)], /cannot listen on 127.0.0.1:\d+: address already in use/],
    [["--debug", "70000"], /at most 65535/], [["--debug", "x"], /--debug/], [["--wait"], /needs --debug/],
    [["--debug", "0", "--mode", "native"], /use gdb/],
  ]) {
    const result = spawnSync(cherub, ["run", "game", ...options], { cwd: game.folder, encoding: "utf8" });
    assert.equal(result.status, 2);
    assert.match(result.stderr, problem);
  }
});

test("one call gives a host a debugger, and a module that is loaded later is bound then", async (t) => {
  const game = new Game(t, {
    "second.as": "void Run() {\n    int lives = 3;\n    println('lives ' + lives); // @second\n}",
    "first.as": "void Run() { println('first'); }",
  });
  await game.start(process.env.CHERUB_DEBUG_HOST, path.dirname(cherub), "first.as", "second.as");
  assert.equal((await game.breakAt(["second"]))[0].verified, false);
  assert.equal(await game.go("configurationDone"), "second");
  assert.ok((await game.client.event("breakpoint")).breakpoint.verified);
  await game.evaluate("lives = 9", "repl");
  assert.equal(await game.finish(), "first\nlives 9\n");
});

test("in native mode gdb stops at a script's line, and names its functions", (t) => {
  const game = new Game(t, {
    "game/scripts/main.as": ticking,
    "game/scenes/main.json": { entities: [{ name: "Hero", behaviours: [{ name: "Main" }] }] },
  });
  const commands = ["set debuginfod enabled off", "set breakpoint pending on", `break main.as:${game.line("tick")}`, "run", "backtrace"];
  const args = ["-nx", "-batch", ...commands.flatMap((each) => ["-ex", each]), "--args", cherub, "run", "game", "--mode", "native", "--frames", "1"];
  const output = execFileSync("gdb", args, { cwd: game.folder, env: { ...process.env, ASAN_OPTIONS: "detect_leaks=0" }, encoding: "utf8", stdio: "pipe" });
  assert.match(output, /#0 .*Main_Update.* at .*main\.as:4\n/);
  assert.match(output, /\n4\s+println\("tick "/);
});
