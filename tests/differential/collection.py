#!/usr/bin/env python3
"""Both modes collect cycles at the same moments, whatever native code keeps off the heap.

The moments depend on the size of a pointer, so no conformance program can record them."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

CHERUB = os.environ.get("CHERUB", Path(__file__).resolve().parents[2] / "build/bin/cherub")
PROGRAM = """
int now, ends, moments;
class Ring { Ring@ next; ~Ring() { ends++; moments = moments * 31 + now; } }
void ring() { Ring r; @r.next = r; }
void rings(int depth) { if (depth > 0) rings(depth - 1); else ring(); }
void main() { for (now = 0; now < 50000; now++) { %s } println(ends + " " + moments); }
"""
TURNS = [
    "array<int> table(40, 1); ring(); moments += table[now % 40];",
    "array<int> list; list.insertLast(now); rings(1); moments += list[0];",
    "ring(); array<int> table(40, 1); dictionary other; moments += table[now % 40];",
    "array<int> list; for (int i = 0; i < now % 40; i++) list.insertLast(i); moments += list.length(); ring();",
]


class Collection(unittest.TestCase):
    def test_a_short_array_does_not_move_the_collectors_steps(self):
        for turn in TURNS:
            with self.subTest(turn), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "rings.as")
                path.write_text(PROGRAM % turn)
                vm, native = (subprocess.check_output([CHERUB, "exec", "--mode", m, path]) for m in ("vm", "native"))
                self.assertGreater(int(vm.split()[0]), 0)
                self.assertEqual(native, vm)


if __name__ == "__main__":
    unittest.main()
