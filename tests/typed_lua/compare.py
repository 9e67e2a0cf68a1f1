"""Runs random programs as typed Lua and on lua5.4, and fails if any prints something else.

    compare.py FIRST_SEED COUNT [--mode vm|native]

A program that differs is named by its seed. $CHERUB names the tool.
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
NAME = "scripts/main.lua"


def output_of(command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=600)
    failure = [f"status {result.returncode}: {result.stderr[-600:]}"] if result.returncode else []
    return result.stdout.splitlines() + failure


def first_difference(seed, mode, folder):
    (folder / NAME).write_text(Generator(seed).program())
    expected = output_of(["lua5.4", NAME], folder)
    actual = output_of([CHERUB, "run", ".", "--frames", "0", "--mode", mode], folder)
    pairs = zip([*expected, "the end"], [*actual, "the end"])
    return next((f"  lua5.4: {wanted}\n  typed:  {got}" for wanted, got in pairs if wanted != got), None)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--mode", default="vm")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "scripts").mkdir()
        (folder / "scenes").mkdir()
        (folder / "scenes/main.json").write_text(json.dumps({"entities": []}))
        (folder / "cherub.json").write_text(json.dumps({"lua": "native", "timeoutMs": 600000}))
        for seed in range(options.first, options.first + options.count):
            difference = first_difference(seed, options.mode, folder)
            if difference:
                failures += 1
                print(f"seed {seed} differs (see generate.py {seed}):\n{difference}", flush=True)
    print(f"{options.count - failures} of {options.count} programs agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
