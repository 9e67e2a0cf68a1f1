"""Typed Lua as C: on this machine, in WebAssembly, and on targets with no floating point and no VM."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "export")]

from test_mips import PlayStationTest
from test_typed_lua import IDIOMS, TypedLuaTest, scene

FIXED_GAME = {
    **scene("Walker"),
    "scripts/walker.lua": """
        local Walker = Behaviour:extend()
        Walker.speed = fixed(1.5)
        local visits = {}
        function Walker:Start()
            StartCoroutine(function()
                for lap = 1, 3 do
                    Wait(0.05)
                    local key = "lap" .. lap % 2
                    visits[key] = (visits[key] or 0) + (1 << 40) // lap
                    print(string.format("%s %5d", key:upper(), visits[key]), self.transform.position.x)
                end
                local order = { 3, 1, 2 }
                table.sort(order)
                for key in coroutine.wrap(function() for key in pairs(visits) do coroutine.yield(key) end end) do
                    print(key:gsub("%a+", string.reverse))
                end
                print(table.concat(order, "<"), pcall(function() return order[4] + 1 end))
            end)
        end
        function Walker:Update(dt) self.transform.position.x = self.transform.position.x + self.speed * dt end
        return Walker
    """,
}


class Targets(TypedLuaTest):
    def test_translated_code_prints_what_lua_prints(self):
        self.check_recordings("native")

    def test_translated_idioms_mean_what_they_mean_on_liblua(self):
        self.check_idioms("native")

    def test_the_idioms_are_the_same_in_webassembly(self):
        files = {f"scripts/{name}.lua": (IDIOMS / f"{name}.lua").read_bytes() for name in ("library", "metatables")}
        expected = self.same_as_liblua(files, frames=2, modes=["vm"])
        self.cherub("export", ".", "--target", "wasm", "--out", self.scratch / "out", cwd=self.scratch / "project")
        self.command("make", "-j2", "CFLAGS=-O0", cwd=self.scratch / "out", timeout=1200)
        self.assertEqual(self.command(self.scratch / "out/game", "--frames", 2).stdout, expected)

    def test_a_fixed_point_game_runs_on_mips_with_no_vm(self):
        expected = self.same_as_liblua(FIXED_GAME, frames=12, modes=["vm"], numbers="fixed")
        self.assertIn("1<2<3", expected)
        self.cherub("export", ".", "--target", "mips1", "--out", self.scratch / "out", cwd=self.scratch / "project")
        self.command("make", "-j2", cwd=self.scratch / "out")
        self.assertEqual(self.command("qemu-mipsel", self.scratch / "out/game", "--frames", 12).stdout, expected)


class Console(PlayStationTest):
    def test_a_fixed_point_game_plays_on_the_playstation_as_on_liblua(self):
        project = self.project({**FIXED_GAME, "cherub.json": {"numbers": "fixed"}})
        expected = self.cherub("run", ".", "--frames", 12, cwd=project).stdout
        self.assertIn("1<2<3", expected)
        folder = self.export(project, "psx")
        self.make(folder, "FRAMES=12")
        self.boot(folder / "game")
        self.wait_until(lambda: "game: ended" in self.printed())
        self.assertIn(expected + "game: ended", self.printed())
