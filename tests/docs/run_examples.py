"""Usage: run_examples.py PAGE.md

Runs the examples of a page from top to bottom, in a scratch folder that holds a copy of `examples/`.

- A fence with a file name, such as ```angelscript file=game/scripts/door.as, writes that file.
- In a ```console fence, each `$ command` runs in sh, with `cherub` on the PATH. It must print the lines below it:
  its standard output, then its standard error. A line `...` stands for any lines. It must exit with 0, unless
  `$ echo $?` comes next.
- No other fence is run.
"""

import os
import re
import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import CHERUB, ROOT, CherubTest

FENCE = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?", re.MULTILINE)


def output_pattern(shown):
    return "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())


class Page(CherubTest):
    path = None

    def test_examples_do_what_the_page_shows(self):
        folder = self.project({})
        shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns(".cherub"))
        for label, body in FENCE.findall(self.path.read_text(encoding="utf-8")):
            if name := re.search(r"\bfile=(\S+)", label):
                self.project({name[1]: body.encode()})
            elif label == "console":
                self.run_session(body, folder)

    def run_session(self, session, folder):
        self.assertTrue(session.startswith("$ "), f"a console fence must start with a command:\n{session}")
        path = {"PATH": f"{CHERUB.parent}{os.pathsep}{os.environ['PATH']}"}
        for command, shown, status in COMMAND.findall(session):
            result = self.command("/bin/sh", "-c", command, status=int(status or 0), cwd=folder, env=path)
            printed = result.stdout + result.stderr
            if not re.fullmatch(output_pattern(shown), printed):
                self.assertEqual(shown, printed, f"$ {command}")


if __name__ == "__main__":
    Page.path = Path(sys.argv[1])
    unittest.main(argv=sys.argv[:1])
