"""Runs generated programs as coroutines that wait wherever they print. Waiting must change nothing that they print.

usage: waiting.py [first seed] [number of seeds] [mode]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from generator import assemble, generate

SIZE = 2
SEEDS_PER_PROJECT = 4
# A wait is refused in a destructor, and each refusal replaces the latest exception's message.
HARNESS = """
void emit(const string &in text) { %s println(text); }
class Main : Behaviour { void Start() { StartCoroutine(function() { main(); println("done"); }); } }
"""
WAIT = "try { WaitSteps(1); } catch {}"


def play(source: str, wait: str, mode: str, folder: Path) -> str:
    source = source.replace("println(", "emit(").replace('"caught " + getExceptionInfo()', '"caught"')
    (folder / "scripts/main.as").write_text(source + HARNESS % wait)
    command = [os.environ["CHERUB"], "run", str(folder), "--mode", mode, "--frames", "100000"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=600)
    return f"{result.stdout}{result.stderr}status {result.returncode}\n"


def main() -> int:
    first, count, mode = (sys.argv[1:] + ["1", "8", "vm"][len(sys.argv) - 1 :])[:3]
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in "scripts", "scenes":
            (folder / name).mkdir()
        (folder / "cherub.json").write_text(json.dumps({"timeoutMs": 100000}))
        scene = {"entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
        (folder / "scenes/main.json").write_text(json.dumps(scene))
        for start in range(int(first), int(first) + int(count), SEEDS_PER_PROJECT):
            source = assemble({seed: generate(seed, SIZE) for seed in range(start, start + SEEDS_PER_PROJECT)})
            plain, waiting = (play(source, wait, mode, folder) for wait in ("", WAIT))
            if plain != waiting or "\ndone\n" not in plain:
                same = os.path.commonprefix([plain, waiting])
                seeds = re.findall(r"^== (\d+)", same, re.MULTILINE) or [start]
                print(f"seed {seeds[-1]}: expected {plain[len(same):][:200]!r}, not {waiting[len(same):][:400]!r}")
                print(waiting[-300:])
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
