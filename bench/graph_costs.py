"""Graphs beside the same logic in AngelScript, and how long large ones take to compile."""

import json
import shutil
from pathlib import Path
from typing import Any, Callable, Iterator

from measure import Failure, execute
from suite import Table

Node = dict[str, Any]


def measure_graph_speed(cherub: Path, scratch: Path, runs: int) -> Table:
    project = shutil.copytree(Path(__file__).parent / "graphs", scratch / "graphs")

    def play(behaviour: str) -> tuple[str, float]:
        scene = project / "scene.json"
        scene.write_text(json.dumps({"entities": [{"name": "A", "behaviours": [{"name": behaviour}]}]}))
        run = execute([cherub, "run", project, "--mode", "native", "--scene", scene, "--frames", "1"])
        return run.output, run.cpu_seconds

    table = {}
    for name in sorted(path.name.split(".")[0] for path in project.glob("scripts/*.graph.json")):
        if play(name)[0] != play(f"{name}Script")[0]:
            raise Failure(f"the graph {name} and its script print different things")
        graph, script = map(min, zip(*((play(name)[1], play(f"{name}Script")[1]) for _ in range(runs))))
        table[name] = {"graph": graph, "script": script, "graph/script": graph / script}
    return table


def add(id: str, source: str, number: int) -> Node:
    return {"id": id, "kind": "operator", "name": "+", "inputs": {"a": source}, "values": {"b": number}}


def store(id: str, source: str, after: str) -> Node:
    return {"id": id, "kind": "set", "name": "n", "inputs": {"value": source}, "next": {"then": after}}


def chain(i: int) -> Iterator[Node]:
    """One long wire of calls and sums."""
    yield {"id": f"s{i}", "kind": "call", "name": "Random::Int", "values": {"high": 9}, "next": {"then": f"t{i}"}}
    yield add(f"a{i}", f"s{i}", i)
    yield {"id": f"b{i}", "kind": "call", "name": "max", "inputs": {"a": f"a{i}", "b": "n"}}
    yield store(f"t{i}", f"b{i}", f"s{i + 1}")


def branches(i: int) -> Iterator[Node]:
    """Choices whose arms join again."""
    yield {"id": f"c{i}", "kind": "operator", "name": "<", "inputs": {"a": "n"}, "values": {"b": i}}
    yield {
        "id": f"s{i}",
        "kind": "branch",
        "inputs": {"condition": f"c{i}"},
        "next": {"true": f"t{i}", "false": f"s{i + 1}"},
    }
    yield add(f"a{i}", "n", i)
    yield store(f"t{i}", f"a{i}", f"s{i + 1}")


def sharing(i: int) -> Iterator[Node]:
    """Each node that runs reads all the pure nodes before it."""
    yield add(f"a{i}", f"p{i - 1}" if i else "n", 1)
    yield add(f"b{i}", f"p{i - 1}" if i else "n", 2)
    yield {"id": f"p{i}", "kind": "operator", "name": "^", "inputs": {"a": f"a{i}", "b": f"b{i}"}}
    yield store(f"s{i}", f"p{i}", f"s{i + 1}")


def time_check(cherub: Path, project: Path, shape: Callable[[int], Iterator[Node]], count: int, runs: int) -> float:
    nodes: list[Node] = [{"id": "start", "kind": "event", "name": "Start", "next": {"then": "s0"}}]
    nodes += [{"id": "n", "kind": "get", "name": "n"}, *(node for i in range(count // 4) for node in shape(i))]
    nodes += [{"id": f"s{count // 4}", "kind": "set", "name": "n"}]
    graph = {"parent": "Behaviour", "variables": [{"name": "n", "type": "int"}], "nodes": nodes}
    (project / "scripts").mkdir(parents=True, exist_ok=True)
    (project / "scripts/Large.graph.json").write_text(json.dumps(graph, indent=2))
    seconds = []
    for _ in range(runs):
        shutil.rmtree(project / ".cherub", ignore_errors=True)
        seconds.append(execute([cherub, "check", project]).cpu_seconds)
    return 1000 * min(seconds)


def measure_graph_compiling(cherub: Path, scratch: Path, runs: int) -> Table:
    table = {}
    for shape in chain, branches, sharing:
        empty, *times = (time_check(cherub, scratch / "nodes", shape, count, runs) for count in (0, 2000, 6000))
        small, large = (time - empty for time in times)
        table[shape.__name__] = {"2000 nodes": small, "6000 nodes": large, "growth for each node": large / 3 / small}
    return table
