"""Typed Lua as C: on this machine, and on a target with no floating point and no VM."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from test_typed_lua import TypedLuaTest, scene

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

    def test_a_fixed_point_game_runs_on_mips_with_no_vm(self):
        expected = self.same_as_liblua(FIXED_GAME, frames=12, modes=["vm"], numbers="fixed")
        self.assertIn("1<2<3", expected)
        self.cherub("export", ".", "--target", "mips1", "--out", self.scratch / "out", cwd=self.scratch / "project")
        self.command("make", "-j2", cwd=self.scratch / "out")
        self.assertEqual(self.command("qemu-mipsel", self.scratch / "out/game", "--frames", 12).stdout, expected)
