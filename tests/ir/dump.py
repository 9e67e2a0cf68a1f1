"""Runs as_dump, which $CHERUB_DUMP names."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DUMP = os.environ.get("CHERUB_DUMP", ROOT / "build/tests/bin/as_dump")


def dump(path, *options):
    return subprocess.run([DUMP, *options, path], capture_output=True, text=True, errors="replace")
