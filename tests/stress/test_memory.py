"""Whole games in each language: any allocation may fail, and memory stays flat. host.c does the playing."""

import json
import os
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "cli"))
from harness import CHERUB, MODES, CherubTest  # noqa: E402

HOST = CHERUB.parents[1] / "tests/bin/stress_host"
SETTINGS = [("angelscript", "vm"), ("graph", "vm"), ("lua", "native"), ("lua", "vm")]


class Memory(CherubTest):
    def games(self):
        for language, lua in SETTINGS:
            project = shutil.copytree(HERE / "games" / language, self.scratch / f"{language}-{lua}")
            (project / "cherub.json").write_text(json.dumps({"lua": lua}))
            yield from ((project, mode) for mode in MODES)

    def test_any_allocation_may_fail_and_memory_is_flat(self):
        for project, mode in self.games():
            with self.subTest(project.name, mode=mode):
                # Most of liblua's many requests are for its own libraries.
                stride = os.environ.get("CHERUB_STRIDE", 37 if project.name == "lua-vm" else 1)
                self.assertGreater(int(self.command(HOST, project, mode, "starve", stride).stdout), 100)
                lines = self.command(HOST, project, mode, "soak", 12000).stdout.splitlines()
                peaks = [int(line.split()[0]) for line in lines]
                self.assertLess(peaks[2], 1.1 * peaks[1], peaks)
                self.assertLess(peaks[5], 1.1 * peaks[4], peaks)
