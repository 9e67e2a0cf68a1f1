"""Runs random programs as typed Lua and on lua5.4, and fails if any prints something else.

    compare.py FIRST_SEED COUNT [--mode vm|native] [--batch N]

The programs of a batch are the files of one project, so the C compiler runs once for them all. One that differs is
named by its seed. $CHERUB names the tool.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from generate import Generator

CHERUB = Path(os.environ.get("CHERUB", Path(__file__).resolve().parents[2] / "build/bin/cherub")).resolve()


def output_of(command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=600)
    failure = [f"status {result.returncode}: {result.stderr[-600:]}"] if result.returncode else []
    return result.stdout.splitlines() + failure


def first_difference(seeds, mode, folder):
    for stale in folder.glob("scripts/*.lua"):
        stale.unlink()
    expected = []
    for seed in seeds:
        name = f"scripts/seed{seed:09}.lua"
        (folder / name).write_text(Generator(seed).program())
        expected += [(seed, line) for line in output_of(["lua5.4", name], folder)]
    actual = output_of([CHERUB, "run", ".", "--frames", "0", "--mode", mode], folder)
    for (seed, wanted), got in zip([*expected, (seeds[-1], "the end")], [*actual, "the end"]):
        if wanted != got:
            return f"seed {seed} differs (see generate.py {seed}):\n  lua5.4: {wanted}\n  typed:  {got}"
    return None


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--mode", default="vm")
    parser.add_argument("--batch", type=int, default=1)
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "scripts").mkdir()
        (folder / "scenes").mkdir()
        (folder / "scenes/main.json").write_text(json.dumps({"entities": []}))
        (folder / "cherub.json").write_text(json.dumps({"lua": "native", "timeoutMs": 600000}))
        seeds = range(options.first, options.first + options.count)
        for start in range(0, options.count, options.batch):
            difference = first_difference(seeds[start : start + options.batch], options.mode, folder)
            if difference:
                failures += 1
                print(difference, flush=True)
    print(f"{failures} differences in {options.count} programs")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
