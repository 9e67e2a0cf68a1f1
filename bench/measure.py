"""Runs a command, and measures it."""

import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence, Union

TIMEOUT_SECONDS = 600

Command = Sequence[Union[str, Path]]


class Failure(Exception):
    """A program did not build, did not finish, or printed the wrong thing."""


@dataclass
class Run:
    output: str
    cpu_seconds: float  # user and system, children included
    wall_seconds: float


def execute(command: Command, folder: Optional[Path] = None) -> Run:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    try:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise Failure(f"exit status {done.returncode}\n{done.stderr[-400:]}".strip())
    return Run(done.stdout, max(after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime, 1e-6), wall)


def peak_megabytes(command: Command) -> float:
    """Through GNU time, because a child's peak starts at the size of its parent, and Python is large."""
    with tempfile.NamedTemporaryFile("r") as report:
        execute(["time", "--format=%M", f"--output={report.name}", *command])
        return int(report.read()) / 1024
