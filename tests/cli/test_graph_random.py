"""Random execution wires do what a plain interpreter of them does. $CHERUB_TEST_SEEDS is how many graphs are tried."""

import os
import random

from graphs import GraphTest, call, event, function, graph, node, operator, variable

FUEL = 60
# Each note prints, and gives a new number. Once the fuel is gone, every wire ends at its next node.
SCRIPT = f"""
    int clock;
    int Note(const string &in text, int value) {{ print(text + "=" + value + " "); return ++clock; }}
    [Pure] bool HasFuel() {{ return clock < {FUEL}; }}
    [Pure] int Clock() {{ return clock; }}
    void Reset() {{ clock = 0; println(""); }}
"""
OUTPUTS = {"note": ["then"], "branch": ["true", "false"], "sequence": ["then0", "then1", "then2"], "for": ["body", "completed"],
           "doOnce": ["completed"], "flipFlop": ["a", "b"], "return": []}


class Returned(Exception):
    pass


class Wiring:
    """A note comes first in each part, so that every loop uses fuel."""

    def __init__(self, seed):
        dice = random.Random(seed)
        self.name, self.is_function, count = f"g{seed}", seed % 2, dice.randint(3, 12)
        self.kinds = [dice.choice([*OUTPUTS][:6 + self.is_function]) for _ in range(count)]
        def target(index):
            return None if dice.random() < 0.15 else dice.randrange(count) if dice.random() < 0.3 else min(index + dice.randint(1, 3), count)
        self.next = [{pin: to for pin in OUTPUTS[kind] for to in [target(index)] if to not in (None, count)} for index, kind in enumerate(self.kinds)]
        reached = {0}
        for _ in range(count):
            reached |= {to for index in reached for to in self.next[index].values()}
        self.reads = [dice.choice(sorted(reached)) for _ in range(count)]

    def nodes(self):
        id = self.name
        yield from [call(f"{id}_fuel", "HasFuel"), call(f"{id}_clock", "Clock"), operator(f"{id}_rest", "%", f"@{id}_clock", 3), operator(f"{id}_third", "==", f"@{id}_rest", 0)]
        for index, kind in enumerate(self.kinds):
            own, next = f"{id}_{index}", {pin: f"{id}_{to}" for pin, to in self.next[index].items()}
            yield node(own, "branch", {"condition": f"@{id}_fuel"}, {"true": f"{own}_note"})
            yield call(f"{own}_note", "Note", {"text": str(index), "value": f"@{id}_{self.reads[index]}_note"}, next if kind == "note" else f"{own}_act")
            inputs = {"branch": {"condition": f"@{id}_third"}, "for": {"last": 1}}.get(kind)
            if kind != "note":
                yield node(f"{own}_act", kind, inputs, next, **({"count": 3} if kind == "sequence" else {}))

    def expected(self):
        self.clock, self.words = 0, []
        for call_number in range(2):
            if self.is_function or not call_number:
                self.results, self.states = {}, {}
            try:
                self.run(0)
            except Returned:
                pass
        return " ".join(self.words)

    def run(self, index):
        if index is None or self.clock >= FUEL:
            return
        self.words.append(f"{index}={self.results.get(self.reads[index], 0)}")
        self.results[index] = self.clock = self.clock + 1
        kind, state = self.kinds[index], self.states.get(index)
        if kind == "return":
            raise Returned
        if kind in ("doOnce", "flipFlop"):
            self.states[index] = kind == "doOnce" or not state
        pins = {"branch": ["false" if self.clock % 3 else "true"], "for": ["body", "body", "completed"],
                "doOnce": [] if state else ["completed"], "flipFlop": ["b" if state else "a"]}.get(kind, OUTPUTS[kind])
        for pin in pins:
            self.run(self.next[index].get(pin))


class RandomWires(GraphTest):
    def test_they_agree_with_an_interpreter(self):
        for first in range(0, int(os.environ.get("CHERUB_TEST_SEEDS", 60)), 60):
            self.check([Wiring(seed) for seed in range(first, first + 60)])

    def check(self, wirings):
        nodes, functions = [event("Start", "run0")], []
        for index, wiring in enumerate(wirings):
            name = wiring.name
            nodes += [call(f"run{index}", name, then=f"again{index}"), call(f"again{index}", name, then=f"reset{index}"),
                      call(f"reset{index}", "Reset", then=f"run{index + 1}" if wiring is not wirings[-1] else None)]
            if wiring.is_function:
                functions.append(function(name, node(name, "entry", then=f"{name}_0"), *wiring.nodes(), results=[variable("result", "int")]))
            else:
                nodes += [node(name, "customEvent", then=f"{name}_0", name=name), *wiring.nodes()]
        project = self.game(graph(*nodes, functions=functions), {"scripts/notes.as": SCRIPT})
        lines = self.cherub("run", project, "--frames", 1).stdout.splitlines()
        self.assertEqual(len(lines), len(wirings))
        for wiring, line in zip(wirings, lines):
            self.assertEqual(line.strip(), wiring.expected(), wiring.name)
