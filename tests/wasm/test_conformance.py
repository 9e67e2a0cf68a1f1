"""The conformance programs, translated and run on wasm32."""

import sys
from pathlib import Path

from exec_script import COMPILER
from harness import ROOT, CherubTest

HERE = Path(__file__).resolve().parent
PROGRAMS = ROOT / "tests/conformance"


class Conformance(CherubTest):
    def test_every_program_gives_its_expected_result_under_node(self):
        folder = self.project({"empty.as": "void main() {}", "Makefile": (
            "include out/cherub.mk\n"
            "library.o: exec.c $(CHERUB_RUNTIME_SOURCES:.c=.o)\n"
            "\t$(CC) $(CFLAGS) $(CHERUB_COMPILE_FLAGS) -nostdlib -Wl,--relocatable $^ -o $@\n"
        ), "exec.c": (HERE / "exec.c").read_bytes()})
        self.cherub("translate", "empty.as", "--out", "out", cwd=folder)
        self.command("make", "-j2", f"CC={' '.join(COMPILER)}", "CFLAGS=-O1 -Wall -Wextra -Werror", cwd=folder, timeout=1200)
        self.command(sys.executable, PROGRAMS / "check", PROGRAMS / "stock", PROGRAMS / "defined", "--",
                     sys.executable, HERE / "exec_script.py", folder / "library.o", timeout=2400)
