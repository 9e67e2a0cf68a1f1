"""examples/embed-imgui builds from an installation, draws the same in both modes, and its inspector edits scripts."""

import shutil
import struct
from collections import Counter
from pathlib import Path

from harness import MODES, InstalledTest

PROBE = """
    add_executable(probe inspector_probe.cpp)
    target_link_libraries(probe PRIVATE inspector cmocka)
    cherub_scripts(probe DIR probed MODE ${MODE} REGISTRY "${registry}")
"""

PROBED = """
    class Probed {
        [ShowInInspector] [Group("Later")] [Header("A heading")] int first = 1;
        [EditAnywhere] [Range(2, 8)] [Tooltip("Worth 100%s")] float topSpeed = 4;
        [ShowInInspector] [Group("Other")] bool between;
        [ShowInInspector] [Group("Later")] array<int> second = {7};
        [Serialize] int hidden;
    }
"""


def colours(bitmap):
    """How many pixels of a 24-bit BMP, with no padding in its rows, have each (red, green, blue)."""
    pixels = bitmap[struct.unpack_from("<I", bitmap, 10)[0] :]
    return Counter(zip(pixels[2::3], pixels[1::3], pixels[0::3]))


class Example(InstalledTest):
    def test_it_works_in_both_modes(self):
        host = self.example("embed-imgui")
        shutil.copy(Path(__file__).with_name("inspector_probe.cpp"), host)
        self.project({"CMakeLists.txt": (host / "CMakeLists.txt").read_text() + PROBE, "probed/a.as": PROBED}, host.name)
        pictures = []
        for mode in MODES:
            settings = f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DMODE={mode}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
            self.command("cmake", "-B", "build", "-G", "Ninja", *settings, cwd=host)
            self.command("cmake", "--build", "build", cwd=host, timeout=800)
            self.command(host / "build/probe")
            display = "xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24 -nolisten tcp"
            shot = self.command(*display, host / "build/orrery", "--screenshot", "a.bmp", env={"SDL_VIDEODRIVER": "x11"})
            self.assertNotIn(".as:", shot.stdout + shot.stderr)
            pictures.append((self.scratch / "a.bmp").read_bytes())

        self.assertTrue(pictures[0] == pictures[1], "the modes draw different things")
        seen = colours(pictures[0])
        sun, earth, heading = (255, 199, 77), (77, 153, 255), (250, 199, 92)
        self.assertGreater(seen[sun], 3000)
        self.assertGreater(seen[earth], 400)
        self.assertGreater(seen[heading], 50)
