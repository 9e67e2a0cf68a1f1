"""A host in native mode cross-compiles with mingw-w64, and runs under Wine."""

from harness import CHERUB, ROOT, SOUNDS
from minimal_host import MinimalHostTest

TOOLCHAIN = f"-DCMAKE_TOOLCHAIN_FILE={ROOT / 'cmake/mingw-w64.cmake'}"


class Windows(MinimalHostTest):
    def test_the_minimal_host_runs(self):
        quick = "-DCMAKE_BUILD_TYPE=Debug", "-DCHERUB_WARNINGS_AS_ERRORS=ON"
        self.command("cmake", "-S", ROOT, "-B", "libraries", "-G", "Ninja", TOOLCHAIN, *quick)
        self.command("cmake", "--build", "libraries", timeout=800)
        self.command("cmake", "--install", "libraries", "--prefix", self.scratch / "prefix")
        settings = TOOLCHAIN, f"-DCMAKE_PREFIX_PATH={self.scratch / 'prefix'}", f"-DCHERUB_EXECUTABLE={CHERUB}"

        refused = self.command("cmake", "-B", "build", "-G", "Ninja", "-DMODE=vm", *settings, cwd=self.host, status=1)
        self.assertIn("only MODE native", refused.stderr)
        # A long has 32 bits there, and the extractor must know.
        with (self.host / "game.h").open("a") as header:
            header.write('_Static_assert(sizeof(long) == 4, "read for the wrong target");\n')
        self.build("native", *settings)

        wine = {
            "WINEPREFIX": str(self.scratch / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "DISPLAY": "",
        }
        self.addCleanup(self.command, "wineserver", "--wait", env=wine)
        self.assertEqual(self.command("wine", self.host / "build/game.exe", env=wine).stdout, SOUNDS)
