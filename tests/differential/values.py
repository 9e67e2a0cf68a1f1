#!/usr/bin/env python3
"""values.py FIRST COUNT MODE: runs random programs that copy objects and arrays, and compares a mode with the stock VM.

Such copies are what the passes take off the heap. Each seed gives one program in each family of forms."""

import os
import random
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import array_forms
import object_forms

ROOT = Path(__file__).resolve().parents[2]


class Chooser(dict):
    def __init__(self, forms, seed):
        self.forms = forms
        self.random = random.Random(seed)

    def __missing__(self, kind):
        return self.random.choice(self.forms[kind]).format_map(self)


def program(family, seeds):
    text = family.PRELUDE
    for seed in seeds:
        chooser = Chooser(family.FORMS, seed)
        body = "\n".join(chooser["statement"] for _ in range(chooser.random.randint(2, 7)))
        report = ' + " " + '.join(chooser.random.sample(family.REPORTS, 4))
        text += f"void run{seed}() {{ {family.LOCALS}\n{body}\n"
        text += f'println("{seed}: " + sum + " " + {report}); {family.KEPT} }}\n'
    return text + "void main() { " + " ".join(f"run{seed}();" for seed in seeds) + " }\n"


def main():
    first, count, mode = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
    cherub = os.environ.get("CHERUB", ROOT / "build/bin/cherub")
    oracle = os.environ.get("CHERUB_ORACLE", ROOT / "build/tests/bin/asref")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "values.as")
        for start, family in product(range(first, first + count, 20), (object_forms, array_forms)):
            path.write_text(program(family, range(start, min(start + 20, first + count))))
            expected = subprocess.run([oracle, path], capture_output=True, text=True, check=True).stdout
            actual = subprocess.run([cherub, "exec", "--mode", mode, path], capture_output=True, text=True)
            if actual.returncode or actual.stdout != expected:
                lines = zip(actual.stdout.splitlines(), expected.splitlines())
                difference = next((pair for pair in lines if pair[0] != pair[1]), actual.stderr)
                sys.exit(f"{family.__name__} from seed {start}: {difference}")


if __name__ == "__main__":
    main()
