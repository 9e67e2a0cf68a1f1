"""What it costs to cross between a host and its scripts, in Cherub and through each peer's own C API."""

import os
import subprocess
from pathlib import Path

from measure import Failure, execute
from suite import MODES, Table

UPDATE, CALL, CREATE = "the host calls Update", "a script calls the host", "create and destroy"
ROWS = {"update": UPDATE, "call": CALL, "spawn": CREATE}


def output_of(*command: object) -> str:
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if result.returncode:
        raise Failure(f"{command[0]}: {result.stderr.strip()}")
    return result.stdout


def build_peers(scratch: Path) -> dict[str, Path]:
    source = Path(__file__).parent / "boundary"
    c, cpp = os.environ.get("CC", "cc"), os.environ.get("CXX", "c++")
    commands = {
        "c": [c, source / "plain.c"],
        "asvm": [cpp, source / "angelscript.cpp", "-DAS_USE_NAMESPACE", "-l:libangelscript.a", "-pthread"],
        "luajit": [c, source / "lua.c", *output_of("pkg-config", "--cflags", "--libs", "luajit").split()],
    }
    for peer, command in commands.items():
        execute([*command, "-O2", "-ffp-contract=off", "-o", scratch / f"boundary_{peer}"])
    return {peer: scratch / f"boundary_{peer}" for peer in commands}


def measure_boundary(build: Path, scratch: Path, runs: int) -> Table:
    programs = {**{mode: build / f"bench/bin/boundary_{mode}" for mode in MODES}, **build_peers(scratch)}
    table: Table = {title: {} for title in ROWS.values()}
    for _ in range(runs):
        for runner, program in programs.items():
            for name, figure in map(str.split, output_of(program).splitlines()):
                row = table[ROWS[name]]
                row[runner] = min(float(figure), row.get(runner, float("inf")))
    return table
