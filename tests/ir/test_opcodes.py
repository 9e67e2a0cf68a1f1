"""Each of AngelScript's opcodes is in a conformance program, and so is compared with the stock VM, or cannot occur."""

import re
import unittest

from dump import ROOT, dump

UNREACHABLE = {
    "STR": "the compiler has no code that writes it",
    "JitEntry": "it is kept only for an engine that has a JIT compiler",
    "ClrHi": "it always comes before JZ or JNZ, and the compiler's optimiser makes JLowZ or JLowNZ of the pair",
    "PshNull": "the compiler takes it back when it gives the null a slot, and its optimiser does when it is popped",
}


class Opcodes(unittest.TestCase):
    def test_each_is_reached_or_unreachable(self):
        table = set(re.findall(r'X\((\w+), "', (ROOT / "src/lang/angelscript/opcodes.h").read_text()))
        self.assertEqual(len(table), 201)
        reached = set()
        for program in (ROOT / "tests/conformance/stock").glob("*.as"):
            reached |= set(re.findall(r"^ *\d+ +line \d+ +(\w+)", dump(program).stdout, re.MULTILINE))
        self.assertEqual(table - reached, set(UNREACHABLE))
