"""Whether any feature's cost grows faster than its job."""

import shutil
from pathlib import Path

from growth_cases import CASES, Case
from measure import execute
from suite import Table

GROWTH = "growth"
SHORTEST_MS = 3  # a smaller difference is noise


def milliseconds(cherub: Path, project: Path, case: Case, size: int, runs: int) -> float:
    times = []
    for _ in range(runs):
        shutil.rmtree(project, ignore_errors=True)
        for path, text in case.files(size).items():
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            (project / path).write_text(text)
        if case.is_warm:
            execute([cherub, "check", "."], project)
        times.append(execute([cherub, *case.command.split()], project).cpu_seconds)
    return 1000 * min(times)


def measure_growth_of_features(cherub: Path, scratch: Path, runs: int) -> Table:
    table = {}
    for case in CASES:
        small, usual, large = (
            milliseconds(cherub, scratch / "growth", case, size, turns)
            for size, turns in ((case.size // 10, runs), (case.size, runs), (case.size * 10, 1))
        )
        table[f"{case.name} ({case.size})"] = {
            "a tenth": small,
            "usual": usual,
            "ten times": large,
            GROWTH: (large - usual) / max(usual - small, SHORTEST_MS),
        }
    return table


def measure_api(timer: Path, runs: int) -> Table:
    times: dict[str, list[list[float]]] = {}
    for _ in range(runs):
        for name, *figures in (line.split("\t") for line in execute([timer]).output.splitlines()):
            times.setdefault(name, []).append([float(figure) for figure in figures])
    best = {name: [min(column) for column in zip(*rows)] for name, rows in times.items()}
    return {
        name: {"a tenth": small, "usual": usual, "ten times": large, GROWTH: 10 * large / usual}
        for name, (small, usual, large) in best.items()
    }
