"""A project of any size for each thing that the editor holds, and the requests whose cost may follow it."""

import json
from dataclasses import dataclass
from typing import Any, Callable, Iterator

from editor_requests import VIEW, Client
from growth_cases import SCENE, Files, each, each_file, entity, scene

Requests = Iterator[tuple[str, list[tuple[str, dict[str, Any]]]]]  # by name, each method with its parameters
UNIT = {"scripts/unit.as": "class Unit : Behaviour { [EditAnywhere] int health; [EditAnywhere] Entity friend; }"}
GRAPH = "scripts/Large.graph.json"


@dataclass
class Session:
    name: str
    size: int  # a usual one
    files: Callable[[int], Files]
    requests: Callable[[int], Requests]

    def milliseconds(self, client: Client, size: int) -> dict[str, float]:
        times = {}
        for name, calls in self.requests(size):
            start = client.cpu_ms()
            for method, params in calls:
                client.call(method, **params)
            times[name] = client.cpu_ms() - start
        return times


def crowd(size: int) -> Files:
    return UNIT | {SCENE: scene(*(entity(i, "Unit", friend=1) for i in range(1, size + 2)))}


def on_selection(size: int) -> Requests:
    ids, undo = [str(i) for i in range(2, size + 2)], ("scene.undo", {})
    yield "look", [("hierarchy.rows", {"count": 60, "search": "e7"}), ("view.paint", {"view": VIEW})]
    for name, method, params in (
        ("set", "field.set", {"entity": "1", "others": ids, "field": "position", "path": [0], "value": 1}),
        ("drag", "view.place", {"entity": "2", "entities": ids, "view": VIEW, "x": 9, "y": 9}),
        ("reorder", "entity.move", {"entities": ids, "parent": None, "before": "1"}),
        ("reparent", "entity.move", {"entities": ids, "parent": "1"}),
        ("duplicate", "entity.duplicate", {"entities": ids}),
        ("delete", "entity.delete", {"entities": ids}),
    ):
        yield f"{name} all, undo", [(method, params), undo]
    yield "delete a target, save", [("entity.delete", {"entities": ["1"]}), ("scene.save", {})]


def on_history(size: int) -> Requests:
    yield "edit", [("field.set", {"entity": "2", "part": "Unit", "field": "health", "value": i}) for i in range(size)]
    yield "undo, redo", [(method, {}) for method in ("scene.undo", "scene.redo") for _ in range(size)]


def library(size: int) -> Files:
    scripts = each_file(size, "scripts/c#.as", "class C# : Unit { [EditAnywhere] ClassRef kind; void Act#() {} }")
    scenes = each_file(size, "scenes/s#.json", scene())
    return UNIT | scripts | scenes | {SCENE: scene(entity(1, "C0")), GRAPH: json.dumps(chain(1))}


def on_project(_: int) -> Requests:
    yield "list", [(method, {}) for method in ("session.get", "project.files", "project.classes", "project.problems")]
    yield "inspect", [("entity.inspect", {"entity": "1"})]
    yield "palette", [("graph/palette", {"path": GRAPH, "document": chain(1)})]


def chain(size: int) -> dict[str, Any]:
    step = '{"id": "n#", "kind": "set", "name": "health", "values": {"value": #}, "next": {"then": "n#+"}},'
    nodes = json.loads(f'[{each(size, step)} {{"id": "n{size}", "kind": "doOnce"}}]')
    start = {"id": "start", "kind": "event", "name": "Start", "next": {"then": "n0"}}
    return {"parent": "Unit", "nodes": [start, *nodes], "layout": {node["id"]: [0, 0] for node in nodes}}


def on_graph(size: int) -> Requests:
    about = {"path": GRAPH, "document": chain(size), "from": {"node": "n0", "pin": "value", "side": "output"}}
    for question in "read", "analyse", "links", "palette", "draft":
        yield question, [(f"graph/{question}", about)]


SESSIONS = [
    Session("entities", 10_000, crowd, on_selection),
    Session("history", 1_000, lambda _: crowd(9), on_history),
    Session("classes and files", 200, library, on_project),
    Session("nodes", 1_900, lambda size: crowd(1) | {GRAPH: json.dumps(chain(size))}, on_graph),
]
