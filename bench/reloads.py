"""How long a save takes to reach a running game, and whether a thousand of them cost memory."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from measure import Failure, execute
from scale import EDITED, write_project
from suite import Table

SETTLING_MS = 100
RELOAD_COUNT = 1000
PROBE = """class Probe : Behaviour {
    void Start() { main(); println("started"); }
    void OnReload() { println("rule " + rule0(0)); }
}"""


@contextmanager
def watched(cherub: Path, project: Path) -> Iterator["subprocess.Popen[str]"]:
    command = [str(cherub), "run", str(project), "--watch", "--mode", "vm"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as game:
        try:
            yield game
        finally:
            game.kill()


def wait_for(game: "subprocess.Popen[str]", start: str) -> None:
    assert game.stdout
    for line in game.stdout:
        if line.startswith(start):
            return
        if "error: " in line or "failed" in line:
            raise Failure(line)
    raise Failure(f"the game ended before it printed '{start}'")


def measure_latency(cherub: Path, oracle: Path, project: Path, lines: int, runs: int) -> dict[str, float]:
    scripts = project / "scripts"
    scripts.mkdir(parents=True)
    write_project(scripts, lines)
    (scripts / "probe.as").write_text(PROBE)
    (project / "cherub.json").write_text(json.dumps({"scene": "scene.json", "timeoutMs": 0}))
    (project / "scene.json").write_text(
        json.dumps({"entities": [{"name": "Probe", "behaviours": [{"name": "Probe"}]}]})
    )
    edited = scripts / "actors0.as"
    original = edited.read_text()
    ours = []
    with watched(cherub, project) as game:
        wait_for(game, "started")
        for run in range(2, 2 + runs):
            changed = original.replace(EDITED, f"return {run};")
            saved_at = time.perf_counter()
            edited.write_text(changed)
            wait_for(game, f"rule {run}")
            ours.append(1000 * (time.perf_counter() - saved_at) - SETTLING_MS)
            wait_for(game, "cherub: reloaded")
    stock = min(1000 * float(execute([oracle, "--time-save", scripts / "main.as"]).output) for _ in range(runs))
    return {"cherub": min(ours), "stock": stock, "cherub/allowance": min(ours) / (1.5 * stock + 50)}


def resident_megabytes(process_id: int) -> float:
    return int(execute(["ps", "-o", "rss=", "-p", str(process_id)]).output) / 1024


def measure_growth(cherub: Path, example: Path, project: Path) -> dict[str, float]:
    """Each save is a text that was never compiled before, and every other one changes a layout."""
    shutil.copytree(example, project, ignore=shutil.ignore_patterns(".cherub"))
    text = """class Kept {{ {field} array<string> names = {{"a"}}; int Version() {{ return {version}; }} }}
              array<Kept> kept(100);
              int Greet() {{ println("started"); return 0; }}
              int greeting = Greet();"""
    edited = project / "scripts/kept.as"
    edited.write_text(text.format(field="", version=0))
    figures = {}
    with watched(cherub, project) as game:
        wait_for(game, "started")
        for count in range(1, RELOAD_COUNT + 1):
            edited.write_text(text.format(field="vec3 extra;" * (count % 2), version=count))
            wait_for(game, "cherub: reloaded")
            if count in (100, RELOAD_COUNT // 2, RELOAD_COUNT):
                figures[f"after {count}"] = resident_megabytes(game.pid)
    return figures | {"growth": figures[f"after {RELOAD_COUNT}"] / figures["after 100"]}


def measure_reloads(cherub: Path, oracle: Path, scratch: Path, largest: int, runs: int) -> Table:
    return {
        f"{lines} lines": measure_latency(cherub, oracle, scratch / f"reload{lines}", lines, runs if share > 1 else 1)
        for share in (100, 10, 1)
        for lines in [largest // share]
    }
