"""What one step of the world costs, net of start-up and of filling the scene."""

import os
import shutil
from pathlib import Path

from measure import Command, execute
from suite import MODES, Table

STEPS = 500
# Each scene's title, and how many times a step does what the title says.
SCENES = {
    "movers": ("a behaviour moves, of 100,000", 100_000),
    "idlers": ("a behaviour has no Update, of 100,000", 100_000),
    "sleepers": ("a coroutine waits, of 100,000", 100_000),
    "wakers": ("a coroutine resumes and waits again, of 100,000", 100_000),
    "churn_1000": ("find, destroy and spawn, among 1,000", 1000),
    "churn_1000000": ("find, destroy and spawn, among 1,000,000", 1000),
    "spawned": ("spawn and destroy a template of three entities", 1000),
    "handmade": ("make and destroy the same by hand", 1000),
}


def nanoseconds(command: Command, per_step: int, runs: int) -> float:
    """`command` takes the number of steps last."""
    none, many = (min(execute([*command, str(steps)]).cpu_seconds for _ in range(runs)) for steps in (0, STEPS))
    return max(many - none, 0) * 1e9 / (STEPS * per_step)


def measure_world(cherub: Path, scratch: Path, runs: int) -> Table:
    source = Path(__file__).parent / "world"
    project = shutil.copytree(source, scratch / "world", ignore=shutil.ignore_patterns(".cherub"))
    table: Table = {title: {} for title, _ in SCENES.values()}
    for mode in MODES:
        execute([cherub, "check", project, "--mode", mode])
        for scene, (title, per_step) in SCENES.items():
            command = [cherub, "run", project, "--mode", mode, "--scene", f"scenes/{scene}.json", "--frames"]
            table[title][mode] = nanoseconds(command, per_step, runs)
    execute([os.environ.get("CC", "cc"), "-O2", "-ffp-contract=off", source / "movers.c", "-o", scratch / "movers"])
    title, per_step = SCENES["movers"]
    table[title]["c"] = nanoseconds([scratch / "movers"], per_step, runs)
    return table
