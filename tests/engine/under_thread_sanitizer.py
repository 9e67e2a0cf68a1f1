"""Usage: under_thread_sanitizer.py BUILD_FOLDER C_COMPILER

Runs engines on several threads, in both modes. A race makes the sanitizer fail the program.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

build, compiler = Path(sys.argv[1]), sys.argv[2]
programs = [f"engine_limits_{mode}_test" for mode in ("vm", "native")]
settings = {
    "CMAKE_C_COMPILER": compiler,
    "CMAKE_BUILD_TYPE": "Debug",
    "CMAKE_C_FLAGS": "-fsanitize=thread",
    "CHERUB_EXECUTABLE": os.environ["CHERUB"],
}
source = Path(__file__).resolve().parents[2]
suppressions = source / "tests/engine/thread_sanitizer.suppressions"
definitions = [f"-D{name}={value}" for name, value in settings.items()]
subprocess.run(["cmake", "-S", source, "-B", build, "-G", "Ninja", *definitions], check=True)
subprocess.run(["cmake", "--build", build, "--parallel", "2", "--target", *programs], check=True)
for program in programs:
    # The cache starts empty, so that each thread runs the compiler.
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "XDG_CACHE_HOME": cache, "TSAN_OPTIONS": f"suppressions='{suppressions}'"}
        subprocess.run([build / "tests/bin" / program], env=environment, check=True)
