"""The MIPS I instructions that translated fixed-point scripts execute, beside the same logic written by hand in C."""

import shutil
from pathlib import Path

from measure import Failure, execute
from suite import Table


def stretches(trace: Path) -> list[int]:
    """The instructions between writes. The trace has a line for each instruction, and for each system call."""
    counts = [0]
    with trace.open() as lines:
        for line in lines:
            if "write(" in line:
                counts.append(0)
            counts[-1] += line.startswith("Trace")
    return counts


def measure_console(cherub: Path, scratch: Path) -> Table:
    source = Path(__file__).parent / "console"
    project = shutil.copytree(source, scratch / "console", ignore=shutil.ignore_patterns(".cherub"))
    out, trace = scratch / "console-export", scratch / "console-trace"
    execute([cherub, "export", project, "--target", "mips1", "--out", out])
    execute(["make", "-j2", "-C", out])
    tracing = ["qemu-mipsel", "-singlestep", "-d", "exec,nochain,strace", "-D", trace]
    lines = execute([*tracing, out / "game", "--frames", "0"]).output.splitlines()
    counts = stretches(trace)
    table: Table = {}
    results: dict[str, str] = {}
    for line, count in zip(lines[1:], counts[1:]):
        work, language, result = line.split()
        if results.setdefault(work, result) != result:
            raise Failure(f"{work}: the script and the C give different results")
        table.setdefault(work, {})[language] = count
    for row in table.values():
        row["script/c"] = row["script"] / row["c"]
    return table
