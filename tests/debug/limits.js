// Each limit that the manual states, at its value and one past it.
import assert from "node:assert/strict";
import test from "node:test";
import { script } from "./harness.js";

const locals = (count) => Array.from({ length: count }, (_, i) => `int v${i} = ${i};`).join(" ");
const source = `void Fits() { ${locals(256)}
    println("" + v255); // @fits
}
void Spills() { ${locals(257)}
    println("" + v256); // @spills
}
void Down(int n) {
    if (n > 1) { Down(n - 1); return; }
    println("bottom"); // @bottom
}
void main() {
    string whole = formatInt(0, "0", 4096), cut = whole + "1";
    array<int> numbers(100001);
    Fits(); // @start
    Spills();
    Down(9999);
    Down(10000);
}`;

test("an expression has 16,384 bytes, nested 64 deep", async (t) => {
  const game = await script(t, source);
  await game.runTo("start");
  const sum = "1+".repeat(8191) + "1";
  assert.equal(await game.show(`${sum} `), "8192");
  await assert.rejects(game.show(`${sum}  `), /too long/);
  const nest = (depth) => `${"(".repeat(depth)}1${")".repeat(depth)}`;
  assert.equal(await game.show(nest(64)), "1");
  await assert.rejects(game.show(nest(65)), /too deeply/);
});

test("it shows 4,096 bytes of a string, 100,000 elements, 256 variables and 10,000 frames", async (t) => {
  const game = await script(t, source);
  await game.runTo("start", "fits", "spills", "bottom");
  assert.equal(await game.show("whole"), `"${"0".repeat(4096)}"`);
  assert.equal(await game.show("cut"), `"${"0".repeat(4096)}... (4097 bytes)"`);
  const numbers = await game.evaluate("numbers");
  assert.equal(Object.keys(await game.values(numbers)).length, 1000);
  assert.equal(Object.keys(await game.values(numbers, { count: 100001 })).at(-1), "[99999]");
  for (const label of ["fits", "spills"]) {
    assert.equal(await game.go(), label);
    assert.equal(Object.keys(await game.locals()).length, 256);
  }
  for (const outermost of ["main", "Down"]) {
    await game.go();
    assert.deepEqual([game.frames.length, game.frames.at(-1).name], [10000, outermost]);
  }
  assert.equal(await game.finish(), "255\n256\nbottom\nbottom\n");
});

test("a request has 4 MB, after a header of 1 KB", async (t) => {
  const game = await script(t, source);
  const send = (headerSize, size) => {
    const header = `Content-Length: ${size}\r\nContent-Type: `.padEnd(headerSize - 4, "x");
    const body = JSON.stringify({ seq: 9999, type: "request", command: "initialize" }).padEnd(size);
    game.client._socket.write(`${header}\r\n\r\n${body}`);
  };
  for (const tooLarge of [[1025, 100], [100, (4 << 20) + 1]]) {
    send(1024, 4 << 20);
    await game.client.event("initialized");
    const closed = new Promise((resolve) => game.client._socket.on("close", resolve));
    send(...tooLarge);
    await closed;
    await game.attach();
  }
});
