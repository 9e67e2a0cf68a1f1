"""Builds examples/embed-minimal, however its Cherub is come by."""

from harness import SOUNDS, CherubTest


class MinimalHostTest(CherubTest):
    def setUp(self):
        super().setUp()
        self.host = self.example("embed-minimal")

    def build(self, mode, *settings):
        self.command("cmake", "-B", "build", "-G", "Ninja", f"-DMODE={mode}", *settings, cwd=self.host)
        self.command("cmake", "--build", "build", cwd=self.host, timeout=850)

    def expect_it_plays(self, mode, *settings):
        self.build(mode, *settings)
        self.assertEqual(self.command(self.host / "build/game").stdout, SOUNDS)
