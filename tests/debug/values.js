import assert from "node:assert/strict";
import test from "node:test";
import { project, script } from "./harness.js";

const zoo = `
enum Mood { Calm, Angry }
namespace rules { const float gravity = 9.5; }
int score = 12;
class Node {
    private int secret = 42;
    string name = "first";
    Node@ next;
    int Grow() { return ++secret; }
}
void Inspect(Node@ node, const string &in label, int &out answer, vec3 way, int8 small) {
    Mood mood = Angry;
    bool ready = true;
    uint big = 4000000000;
    float speed = 0.1;
    string text = "a\\n\\xFF";
    array<int> numbers(1000000);
    numbers[999999] = 5;
    dictionary table = {{"key", 3}, {"word", "hi"}};
    Node@ nobody;
    answer = 1;
    {
        int big = 1;
        score += big; // @inner
    }
    println(node.name + " " + way.y + " " + small + " " + (ready ? "ready" : "not") + " " + speed); // @look
    println(text + " " + numbers[7] + " " + (nobody is null ? "null" : nobody.name) + " " + mood + " " + score);
}
void main() {
    Node node;
    @node.next = node;
    int answer;
    Inspect(node, "label", answer, vec3(1, 2, 3), -3);
    println("" + answer);
}`;

test("locals and globals of every kind", async (t) => {
  const game = await script(t, zoo);
  await game.runTo("inner", "look");
  assert.equal((await game.locals()).big, "1");
  await game.go();
  assert.deepEqual(await game.locals(), {
    node: 'Node {secret = 42, name = "first", ...}', label: '"label"', answer: "1", way: "(1.0, 2.0, 3.0)",
    small: "-3", mood: "Angry", ready: "true", big: "4000000000", speed: "0.1", text: '"a\\n\\xFF"',
    numbers: "array<int>[1000000]", table: "dictionary[2]", nobody: "null",
  });
  assert.deepEqual(await game.values(await game.scope("Globals")), { score: "13", "rules::gravity": "9.5" });
  assert.deepEqual(await game.values(await game.evaluate("table")), { '["key"]': "3", '["word"]': '"hi"' });
});

test("a large array comes in pages with its true count, and a cycle opens one level at a time", async (t) => {
  const game = await script(t, zoo);
  await game.runTo("look");
  const numbers = await game.evaluate("numbers");
  assert.equal(numbers.indexedVariables, 1000000);
  assert.deepEqual(await game.values(numbers, { filter: "indexed", start: 999998, count: 9 }), { "[999998]": "0", "[999999]": "5" });
  assert.deepEqual(await game.values(numbers, { filter: "named" }), {});
  assert.equal(Object.keys(await game.values(numbers)).length, 1000);
  let node = await game.evaluate("node");
  for (let level = 0; level < 3; level++) node = (await game.ask("variables", node)).variables.find((each) => each.name === "next");
  assert.equal(await game.show(`${node.evaluateName}.secret`), "42");
});

test("expressions", async (t) => {
  const game = await script(t, zoo);
  await game.runTo("look");
  for (const [expression, result] of Object.entries({
    "1 + 2 * 3 - -4": "11", "7 / 2 + 7 % 4": "6", "1 << 4 | 0x0f & ~1": "30", "1.5e1 / 2": "7.5", "speed == 0.1": "true",
    "node.next.next.secret": "42", "numbers[numbers.length() - 1]": "5", 'table["key"] > 2': "true",
    "nobody !is null && nobody.secret == 1": "false", "node is node.next ? 'same' : nothing": '"same"',
    "mood == Mood::Angry and not (mood == Calm)": "true", "label + small": '"label-3"', "label.length()": "5",
    "(way + vec3(1, 1, 1)).z": "4.0", "abs(-2.5)": "2.5", "gravity + ::score": "22.5", 'label < "lb"': "true",
  }))
    assert.equal(await game.show(expression), result, expression);
  for (const [expression, problem] of Object.entries({
    "nobody.name": /Null pointer/, "numbers[-1]": /out of bounds/, "1 / 0": /Divide by zero/, "node.age": /no member 'age'/,
    "node.Grow()": /could change/, "1 +": /at the end/, "1 2": /expected an operator/, "score = 1": /expected an operator/,
    "node + 1": /does not apply/, '"open': /expected '"'/, ["(".repeat(9000)]: /too deeply/, ["-".repeat(9000)]: /too deeply/,
  }))
    await assert.rejects(game.show(expression), problem);
});

test("no expression harms the program", async (t) => {
  const game = await script(t, zoo);
  await game.runTo("look");
  const words = `node nobody numbers table text way mood ready null true 0 -1 2.5 "key" 18446744073709551615 . . next name x
    length() isEmpty() substr( findFirst( opIndex( vec3( abs( ( ) ) [ ] , + - * / % << == < && ? : ! ~ @ :: is`.split(/\s+/);
  let seed = 1;
  const word = () => words[(seed = (seed * 48271) % 2147483647) % words.length];
  const expressions = Array.from({ length: 3000 }, (_, i) => Array.from({ length: 1 + (i % 6) }, word).join(" "));
  const results = await Promise.allSettled(expressions.map((each) => game.show(each)));
  assert.ok(results.some((each) => each.value) && results.some((each) => each.reason));
  assert.match(await game.finish(), /^first 2 -3 ready 0.1\n/);
});

test("what is set is what the program goes on with", async (t) => {
  const game = await script(t, zoo);
  await game.runTo("look");
  const locals = await game.scope("Locals");
  const changes = { answer: "6 * 7", small: "-100", ready: "false", speed: "2", text: '"longer than a short string"', nobody: "node", mood: "Calm" };
  for (const [name, value] of Object.entries(changes)) await game.set(locals, name, value);
  assert.equal(await game.set(await game.evaluate("numbers"), "[7]", "small + 1"), "-99");
  await game.set(await game.evaluate("way"), "y", "8");
  await game.ask("setExpression", { expression: "node.name", value: '"second"', frameId: game.frames[0].id });
  await game.evaluate("score = 1", "repl");
  await assert.rejects(game.set(locals, "small", "300"), /from -128 to 127/);
  await assert.rejects(game.set(locals, "label", '"x"'), /read-only/);
  await assert.rejects(game.set(locals, "node", "numbers"), /expected Node/);
  assert.equal(await game.finish(), "second 8 -100 not 2\nlonger than a short string -99 second 0 1\n42\n");
});

test("a handle that is set to null gives an exception, and frees nothing that is in use", async (t) => {
  const game = await script(t, `class Box {
    string text = "some text that is on the heap";
    void Show() {
        println(text); // @show
    }
  }
  Box@ shared = Box();
  void main() {
    shared.Show();
    Box@ own = Box();
    own.Show();
    own.text = ""; // @use
  }`);
  await game.runTo("show", "use");
  await game.set(await game.scope("Globals"), "shared", "null");
  await game.go();
  await assert.rejects(game.set(await game.scope("Locals", game.frames[1]), "own", "null"), /a statement is using it/);
  await game.go();
  await game.set(await game.scope("Locals"), "own", "null");
  assert.equal(await game.finish(1), "some text that is on the heap\n".repeat(2));
  assert.match(game.errors, /main.as:12: Null pointer access/);
});

test("this, the entity, C fields, and what was destroyed", async (t) => {
  const header = `#include <cherub/cherub.h>
typedef struct CHB_CLASS(Blueprintable) Actor { chb_behaviour base; CHB_PROPERTY() int armour; } Actor;\n`;
  const game = await project(t, `class Other : Behaviour {}
  class Plain {}
  class Main : Actor {
    void Start() {
        armour = 4;
        Entity victim = Scene::Find("Victim"), nobody;
        Other@ other = victim.GetScript<Other>();
        Transform@ place = victim.transform;
        weakref<Plain> weak(Plain());
        victim.Destroy();
        println(armour + " " + transform.position.x); // @after
    }
  }`, ["--frames", "1"], {
    "game/scripts/actor.h": header,
    "game/scenes/main.json": { entities: [
      { name: "Victim", behaviours: [{ name: "Other" }] },
      { name: "Hero", position: [1, 2, 3], behaviours: [{ name: "Main" }] },
    ] },
  });
  await game.runTo("after");
  const { this: self, ...others } = await game.locals();
  assert.match(self, /^Main \{armour = 4/);
  assert.deepEqual(others, { victim: "Entity (destroyed)", nobody: "Entity (none)", other: "Other (destroyed)", place: "Transform (destroyed)", weak: "weakref<Plain> (destroyed)" });
  assert.equal((await game.values(await game.scope("Entity"))).name, '"Hero"');
  assert.equal(await game.show("transform.position"), "(1.0, 2.0, 3.0)");
  await assert.rejects(game.show("victim.name"), /destroyed/);
  await game.set(await game.evaluate("this"), "armour", "9");
  await game.set(await game.evaluate("transform.position"), "x", "5");
  assert.equal(await game.finish(), "9 5\n");
});

test("an object that the optimiser has replaced by its fields can still be read and set", async (t) => {
  const game = await script(t, `class Pair {
    int a, b;
    Pair(int first, int second) { a = first; b = second; }
    int Sum() const {
        return a + b; // @sum
    }
  }
  Pair@ kept;
  void main() { println("" + Pair(3, 4).Sum()); }`);
  await game.runTo("sum");
  assert.deepEqual(await game.locals(), { this: "Pair {a = 3, b = 4}" });
  await game.set(await game.evaluate("this"), "b", "a * 10");
  await assert.rejects(game.evaluate("@kept = this", "repl"), /temporary/);
  assert.equal(await game.finish(), "33\n");
});

test("a loop's variable ends with the loop, and one that it only borrows does not", async (t) => {
  const game = await script(t, `void main() {
    int k;
    for (k = 0; k < 2; k++) {}
    int late;
    for (uint i = 0, j = k; i < j; i++) late++;
    println("done"); // @done
  }`);
  await game.runTo("done");
  assert.deepEqual(await game.locals(), { k: "2", late: "2" });
});

test("a parameter that is only lent can be given an object that nothing else keeps", async (t) => {
  const game = await script(t, `class Box { string text; Box(string given) { text = given; } }
  Box@ spare = Box("the spare one, on the heap");
  void Show(Box@ box) {
    @spare = null; // @show
    Box other("another one, on the heap too");
    println(box.text);
  }
  void main() { Box box("first"); Show(box); println(box.text); }`);
  await game.runTo("show");
  await game.set(await game.scope("Locals"), "box", "spare");
  assert.equal(await game.finish(), "the spare one, on the heap\nfirst\n");
});
