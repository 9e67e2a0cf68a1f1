"""<cherub/inspector.h>, in the example, as an installation builds it."""

from client import LIVE, EditorTest, wait_for
from harness import InstalledTest


class Host(EditorTest, InstalledTest):
    def inspect_lighthouses(self, game):
        tab = self.start(game)
        self.assertEqual([tab.call("session.get")[key] for key in ("kind", "name")], ["host", "Coast"])
        north, gull = tab.rows(LIVE)["rows"]
        self.assertEqual((north["name"], gull["name"], gull["parts"]), ("North Point", "Gull Rock", ["Lighthouse"]))
        north = north["id"]
        wait_for(lambda: tab.value(north, "bearing", LIVE) > 0)
        tab.set(north, "0", "weather", "Fog", scene=LIVE)
        self.assertEqual(
            [tab.fields(each, LIVE)["weather"]["isOverridden"] for each in (north, gull["id"])], [True, False]
        )
        tab.edit("part.call", LIVE, entity=north, part="0", function="Sound")
        self.assertEqual(tab.process.stdout.readline(), "a long blast\n")

        self.refused("expected", tab.set, north, "0", "speed", "fast", scene=LIVE)
        self.refused("no button", tab.edit, "part.call", LIVE, entity=north, part="0", function="Update")
        self.refused("destroyed", tab.set, "77", "0", "speed", 1, scene=LIVE)
        self.refused("no request", tab.call, "file.read", file="main.c")
        self.assertEqual(tab.http("POST", "/api", "{}").status, 403)

    def test_with_cmake_and_the_interpreter(self):
        build = self.scratch / "build"
        self.command("cmake", "-S", self.example("embed-inspector"), "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.command("cmake", "--build", build)
        self.inspect_lighthouses(build / "game")

    def test_with_pkg_config_and_translated_scripts(self):
        folder, prefix = self.example("embed-inspector"), self.prefix.rename(self.scratch / "prefix")
        self.cherub("scripts", "scripts", "--name", "game_scripts", "--out", "out", "--mode", "native", cwd=folder)
        flags = self.command(
            "pkg-config", "--cflags", "--libs", "cherub-inspector", env={"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
        )
        self.command("cc", "-Iout", "main.c", "out/game_scripts.c", "-o", "game", *flags.stdout.split(), cwd=folder)
        self.inspect_lighthouses(folder / "game")
