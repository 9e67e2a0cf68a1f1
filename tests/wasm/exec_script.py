"""Usage: exec_script.py LIBRARY FILE.as

Does what `cherub exec` does, on wasm32 under Node. LIBRARY is the runtime with exec.c.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import CHERUB, ROOT

COMPILER = ("clang", "--target=wasm32-wasi")
LINK_FLAGS = ("-Wl,--stack-first,-z,stack-size=16777216", "-Wl,--fatal-warnings", "-s")


def main(library, script):
    with tempfile.TemporaryDirectory(prefix="cherub-test-") as folder:
        out = Path(folder)
        if status := subprocess.run([CHERUB, "translate", script, "--out", out]).returncode:
            return status
        sources = out.glob("translated/*.c")
        flags = ("-O0", "-ffp-contract=off", "-I", out / "cherub/include", *LINK_FLAGS)
        if subprocess.run([*COMPILER, *flags, *sources, library, "-o", out / "game.wasm"]).returncode:
            return 99
        shutil.copy(ROOT / "platforms/wasm/node.js", out / "game")
        return subprocess.run(["node", out / "game"]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
