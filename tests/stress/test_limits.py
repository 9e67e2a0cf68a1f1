"""Under a cap on memory and CPU time, input just inside a limit works, and input just past it is refused by place."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import CHERUB, CherubTest  # noqa: E402


def joined(form, count, separator=""):
    return separator.join(form.format(i) for i in range(count))


def templates(depth):
    def template(i):
        return {"entities": [{"id": 1, "name": "root"}, {"name": "part", "parent": 1, "template": f"t{i}" if i < depth else None}]}

    return {f"templates/t{i}.json": template(i + 1) for i in range(depth)}


def graph(nodes, **keys):
    return {GRAPH: {"parent": "Behaviour", "nodes": list(nodes), **keys}}


def started(*steps, **keys):
    links = [{"next": {"completed": f"n{i + 1}"}} for i in range(len(steps) - 1)] + [{}]
    nodes = [{"id": f"n{i}", **step, **link} for i, (step, link) in enumerate(zip(steps, links))]
    return graph([{"id": "start", "kind": "event", "name": "Start", "next": {"then": "n0"}}, *nodes], **keys)


def strings(count):
    return [{"name": f"v{i}", "type": "string"} for i in range(count)]


def header(text):
    return {HEADER: f"#include <cherub/cherub.h>\n{text}"}


def nested_fields(count):
    """A struct of 999 fields counts as 1,000 in another."""
    members = joined("struct Part p{};", count // 1000) + joined("char c{};", count % 1000)
    return header(f"struct Part {{ {joined('char c{};', 999)} }}; struct CHB_STRUCT() Whole {{ {members} }};")


def sidecar(text):
    return {**header("typedef struct Lamp { chb_behaviour base; } Lamp;"), "scripts/a.yaml": text}


HEADER = "scripts/a.h"
SCRIPT, LUA, GRAPH = "scripts/a.as", "scripts/a.lua", "scripts/A.graph.json"
# The limit, the files for a given size, and what the error starts with.
LIMITS = {
    "brackets": (1000, lambda n: {SCRIPT: f"int x = {'(' * n}1{')' * n};"}, SCRIPT + ":1:"),
    "types": (16, lambda n: {SCRIPT: f"{'array<' * n}int{'>' * n} x;"}, SCRIPT + ":1:"),
    "lines": (1048575, lambda n: {SCRIPT: b"\n" * (n - 1) + b"int x;"}, SCRIPT + ":1048575:"),
    "parameters": (64, lambda n: {SCRIPT: f"void f({joined('const string &in p{}', n, ', ')}) {{}}"}, SCRIPT + ":1:"),
    "folders": (64, lambda n: {f"scripts/{'a/' * n}a.as": ""}, "scripts/a/a/"),
    "Lua's size": (16 << 20, lambda n: {LUA: b" " * n}, LUA + ":"),
    "variables of a graph": (
        2000,
        lambda n: {GRAPH: {"version": 1, "variables": [{"name": f"v{i}", "type": "int"} for i in range(n)], "nodes": []}},
        GRAPH + ":",
    ),
    "fields of a struct": (10000, lambda n: header(f"struct CHB_STRUCT() Flat {{ {joined('char c{};', n)} }};"), HEADER + ":2:"),
    "fields within a struct": (100000, nested_fields, HEADER + ":2:"),
    "alignment": (8, lambda n: header(f"struct CHB_STRUCT() Wide {{ _Alignas({8 if n == 8 else 16}) char c; }};"), HEADER + ":2:"),
    "a value that holds references": (
        256,
        lambda n: header(f"typedef struct CHB_STRUCT() Big {{ CHB_PROPERTY() chb_string text; char rest[{n} - sizeof(chb_string)]; }} Big;"),
        HEADER + ":2:",
    ),
    "nodes": (20000, lambda n: graph({"id": f"n{i}", "kind": "self"} for i in range(n)), GRAPH + ":"),
    "a node's name": (128, lambda n: graph([{"id": "a" * n, "kind": "self"}]), GRAPH + ":"),
    "cases": (250, lambda n: started({"kind": "switch", "values": {"value": 1}, "cases": list(range(n))}), GRAPH + ":"),
    "outputs": (250, lambda n: started({"kind": "sequence", "count": n}), GRAPH + ":"),
    "items": (250, lambda n: graph([{"id": "a", "kind": "makeArray", "type": "int", "count": n}]), GRAPH + ":"),
    "blanks": (250, lambda n: graph([{"id": "a", "kind": "format", "text": joined("{{a{}}}", n)}]), GRAPH + ":"),
    "tracks": (250, lambda n: graph([], timelines=[{"name": "T", "tracks": [{"name": f"a{i}"} for i in range(n)]}]), GRAPH + ":"),
    "an event's parameters": (64, lambda n: graph([{"id": "a", "kind": "customEvent", "name": "E", "parameters": strings(n)}]), GRAPH + ":"),
    "a graph's types": (8, lambda n: graph([], variables=[{"name": "v", "type": f"{'array<' * n}int{'>' * n}"}]), GRAPH + ":"),
    "a graph's size": (16 << 20, lambda n: {GRAPH: b"{}".ljust(n)}, GRAPH + ":"),
    "what a graph keeps": (30000, lambda n: started(*[{"kind": "doOnce"}] * ((n + 7) // 8 - 2000), variables=strings(2000)), GRAPH + ":"),
    "templates": (32, lambda n: {**templates(n), "scenes/main.json": {"entities": [{"name": "a", "template": "t0"}]}}, "templates/t"),
}


class Limits(CherubTest):
    def run_capped(self, files, status):
        project = self.project({"scenes/main.json": {"entities": []}, **files}, name=str(len(list(self.scratch.iterdir()))))
        # AddressSanitizer cannot start in a small address space.
        cap = "true" if b"__asan_init" in CHERUB.read_bytes() else "ulimit -v 2000000"
        return self.command("sh", "-c", f'{cap} && ulimit -t 60 && exec "$0" run . --frames 1', CHERUB, cwd=project, status=status)

    def test_each_limit_is_where_the_manual_says(self):
        for name, (limit, files, place) in LIMITS.items():
            with self.subTest(name):
                self.run_capped(files(limit), 0)
                self.assertRegex(self.run_capped(files(limit + 1), 2).stderr, rf"^{place}.* error: .*{limit >> 20 if limit == 16 << 20 else limit}")

    def test_a_sidecar_that_is_too_large_or_deep_is_refused(self):
        self.run_capped(sidecar("name: Lamp\n".ljust(65536, "#").encode()), 0)
        for text, reason in ("#" * 65537, "at most 64 KB"), ("name: " + "[" * 60000, "more than 16 deep"):
            errors = self.run_capped({"scripts/a.h": "struct a { int x; };", "scripts/a.yaml": text}, 2).stderr
            self.assertRegex(errors, rf"^scripts/a.yaml:1:\d+: error: .*{reason}")

    def test_the_compiler_survives_its_own_long_messages(self):
        name = "a" * 5000
        self.run_capped({SCRIPT: f"int {name};"}, 0)
        self.assertRegex(self.run_capped({SCRIPT: f"int x = {name};"}, 2).stderr, f"^{SCRIPT}:1:9: error: .*{name[:100]}")
