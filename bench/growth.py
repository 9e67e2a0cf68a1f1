"""Whether any feature's cost grows faster than its job."""

import shutil
from pathlib import Path

from editor_growth import SESSIONS
from editor_requests import serving
from growth_cases import CASES, Case, Files
from measure import execute
from suite import Table

GROWTH = "growth"
SHORTEST_MS = 3  # a smaller difference is noise


def write_afresh(project: Path, files: Files) -> None:
    shutil.rmtree(project, ignore_errors=True)
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text)


def milliseconds(cherub: Path, project: Path, case: Case, size: int, runs: int) -> float:
    times = []
    for _ in range(runs):
        write_afresh(project, case.files(size))
        if case.is_warm:
            execute([cherub, "check", "."], project)
        times.append(execute([cherub, *case.command.split()], project).cpu_seconds)
    return 1000 * min(times)


def row_of(small: float, usual: float, large: float) -> dict[str, float]:
    growth = (large - usual) / max(usual - small, SHORTEST_MS)
    return {"a tenth": small, "usual": usual, "ten times": large, GROWTH: growth}


def measure_growth_of_requests(cherub: Path, project: Path) -> Table:
    table = {}
    for session in SESSIONS:
        times = []
        for size in session.size // 10, session.size, session.size * 10:
            write_afresh(project, session.files(size))
            with serving(cherub, project) as client:
                times.append(session.milliseconds(client, size))
        for name in times[0]:
            table[f"editor, {session.name}: {name} ({session.size})"] = row_of(*(each[name] for each in times))
    return table


def measure_growth_of_features(cherub: Path, scratch: Path, runs: int) -> Table:
    table, project = {}, scratch / "growth"
    for case in CASES:
        sizes = (case.size // 10, runs), (case.size, runs), (case.size * 10, 1)
        table[f"{case.name} ({case.size})"] = row_of(*(milliseconds(cherub, project, case, *each) for each in sizes))
    return table | measure_growth_of_requests(cherub, project)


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
