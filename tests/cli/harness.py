"""What end-to-end tests of the `cherub` tool share.

    class Greeting(CherubTest):
        def test_a_script_prints(self):
            project = self.project({"hello.as": 'void main() { println("hi"); }'})
            result = self.in_both_modes("exec", project / "hello.as")
            self.assertEqual(result.stdout, "hi\\n")

Run one file with `python3 -m unittest test_NAME` in this folder. $CHERUB names the tool (default: build/bin/cherub).
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHERUB = Path(os.environ.get("CHERUB", ROOT / "build/bin/cherub")).resolve()
MODES = ("vm", "native")
# What examples/embed-minimal prints.
SOUNDS = "playing creak.wav\nplaying thud.wav\nplaying bark.wav\n"
# The CMake options that this build has off. The tool names one when it is asked for that part.
LEFT_OUT = os.environ.get("CHERUB_LEFT_OUT", "").split()
SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: ")


def write_files(folder, files):
    """Writes {path: content}: text is dedented, bytes stay as they are, and anything else becomes JSON."""
    for name, content in files.items():
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        elif not isinstance(content, bytes):
            content = json.dumps(content, indent=2).encode()
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def user_files(folder):
    """Returns {path: bytes} of everything outside `.cherub/`, to show that a command changed nothing."""
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {str(path): Path(folder, path).read_bytes() for path in paths if ".cherub" not in path.parts}


class CherubTest(unittest.TestCase):
    """Gives each test its own scratch folder, `self.scratch`, and its own cache, `self.cache`."""

    maxDiff = None

    def setUp(self):
        temporary = tempfile.TemporaryDirectory(prefix="cherub-test-")
        self.addCleanup(temporary.cleanup)
        self.scratch = Path(temporary.name).resolve()
        self.cache = self.scratch / "cache"

    def project(self, files, name="project"):
        """Writes the files (see write_files) into a scratch folder, over any that are there, and returns it."""
        folder = self.scratch / name
        folder.mkdir(parents=True, exist_ok=True)
        write_files(folder, files)
        return folder

    def example(self, name):
        """Returns a copy of examples/NAME with no caches."""
        return shutil.copytree(ROOT / "examples" / name, self.scratch / name, ignore=shutil.ignore_patterns(".cherub"))

    def needs(self, *options):
        """Skips the test in a build that has one of these CMake options off."""
        for option in set(options) & set(LEFT_OUT):
            self.skipTest(f"{option} is off")

    def environment(self, changes=None):
        return {**os.environ, "XDG_CACHE_HOME": str(self.cache), **(changes or {})}

    def command(self, *arguments, status=0, cwd=None, env=None, timeout=300):
        """Runs any program and returns its CompletedProcess.

        Fails on a crash, on a sanitizer's report, and on an exit status other than `status` (None accepts any).
        """
        result = subprocess.run(
            [str(argument) for argument in arguments],
            cwd=cwd or self.scratch,
            env=self.environment(env),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            timeout=timeout,
        )
        story = f"{' '.join(result.args)}\n--- stdout\n{result.stdout[-2000:]}\n--- stderr\n{result.stderr[-6000:]}"
        self.assertGreaterEqual(result.returncode, 0, f"killed by a signal: {story}")
        self.assertIsNone(SANITIZER_REPORT.search(result.stderr), story)
        self.needs(*(option for option in LEFT_OUT if option in result.stderr))
        if status is not None:
            self.assertEqual(result.returncode, status, story)
        return result

    def cherub(self, *arguments, **options):
        """Runs the tool. The options are those of `command`."""
        return self.command(CHERUB, *arguments, **options)

    def in_both_modes(self, subcommand, *arguments, **options):
        """Runs the tool in each mode, requires the same output, errors and status, and returns that result."""
        vm, native = (self.cherub(subcommand, "--mode", mode, *arguments, **options) for mode in MODES)
        self.assertEqual(vm.stdout, native.stdout, "the modes print different things")
        self.assertEqual(vm.stderr, native.stderr, "the modes report different things")
        self.assertEqual(vm.returncode, native.returncode, "the modes exit differently")
        return vm

    def script(self, source, **options):
        """Runs one script, saved as main.as, in both modes."""
        return self.in_both_modes("exec", "main.as", cwd=self.project({"main.as": source}), **options)


class InstalledTest(CherubTest):
    """Also gives each test an installation, `self.prefix`, which has been moved since it was made."""

    def setUp(self):
        super().setUp()
        self.command("cmake", "--install", CHERUB.parents[1], "--prefix", self.scratch / "first place")
        self.prefix = (self.scratch / "first place").rename(self.scratch / "my prefix")
