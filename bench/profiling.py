"""What `--profile` costs. Each program runs as the Start of a behaviour."""

import json
from pathlib import Path

from measure import execute
from suite import Table, add_ratios, with_means

SCENE = {"version": 1, "entities": [{"name": "Main", "behaviours": [{"name": "BenchmarkMain"}]}]}


def measure_profiling(cherub: Path, scratch: Path, stems: list[Path], runs: int) -> Table:
    table = {}
    for stem in stems:
        project = scratch / "profiling" / stem.name
        files = {
            "cherub.json": json.dumps({"timeoutMs": 0}),
            "scenes/main.json": json.dumps(SCENE),
            "scripts/program.as": stem.with_suffix(".as").read_text(),
            "scripts/start.as": "class BenchmarkMain : Behaviour { void Start() { main(); } }",
        }
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        execute([cherub, "check", project])
        plain = [cherub, "run", project, "--frames", "0"]
        commands = {"vm": plain, "profiled": [*plain, "--profile", project / "trace.json"]}
        turns = [{name: execute(command).cpu_seconds for name, command in commands.items()} for _ in range(runs)]
        table[stem.name] = add_ratios({name: min(turn[name] for turn in turns) for name in commands}, ["profiled/vm"])
    return with_means(table)
