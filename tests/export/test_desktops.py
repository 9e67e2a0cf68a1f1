"""The window, Windows, and bound libraries."""

from exporting import ExportTest, scene_of


class Desktops(ExportTest):
    def test_the_game_plays_the_same_with_and_without_a_window(self):
        project = self.example("planet-defence")
        folder = self.export(project)
        self.make(folder, "CFLAGS=-O1", "game", "game-window")
        self.assert_plays_as_run(project, 2000, folder / "game")
        self.assert_plays_as_run(project, 20, "xvfb-run", "-a", folder / "game-window")

    def test_mingw_builds_the_headless_game(self):
        project = self.example("breakout")
        folder = self.export(project)
        self.make(folder, "CC=x86_64-w64-mingw32-gcc", "CFLAGS=-O1")
        wine = "env", f"WINEPREFIX={self.scratch}/wine", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="
        self.addCleanup(self.command, *wine, "wineserver", "--wait", status=None)
        self.assert_plays_as_run(project, 2000, *wine, "wine", folder / "game.exe")

    def test_a_property_that_is_narrower_on_windows_stops_the_build(self):
        header = "#include <cherub/cherub.h>\nstruct CHB_STRUCT() Purse { CHB_PROPERTY() long gold; };"
        folder = self.export(self.project({"scripts/purse.h": header, "scenes/main.json": {"entities": []}}))
        result = self.make(folder, "CC=x86_64-w64-mingw32-gcc", "translated/chb_project.o", status=2)
        self.assertIn("Purse.gold is not 64 bits on this target", result.stderr)

    def test_bound_libraries_are_linked_and_an_exception_fails_the_game(self):
        bind = [{"header": "zlib.h", "link": ["z"]}, {"header": "twice.h", "include": ["third party"]}]
        script = 'class A : Behaviour { void Start() { println("" + compressBound(twice(50))); throw("no"); } }'
        project = self.project({"cherub.json": {"bind": bind}, "scripts/a.as": script, "scenes/main.json": scene_of("A"),
                                "third party/twice.h": "static inline int twice(int n) { return 2 * n; }\n"})
        folder = self.export(project)
        project = project.rename(self.scratch / "elsewhere")
        self.make(folder, "CFLAGS=-O0")
        self.assert_plays_as_run(project, 1, folder / "game", status=1)
