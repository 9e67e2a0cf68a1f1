"""What Lua on its VM costs at the boundary, beside a binding that is written by hand with Lua's C API."""

from pathlib import Path

from boundary_costs import output_of
from suite import Table

CROSSINGS = {"enter": "the host calls an empty method", "call": "Lua calls the host", "field": "a field access"}
ROWS = {**CROSSINGS, "update": "the host calls Update", "loop": "plain Lua, with the time-out"}


def measure_lua_vm(build: Path, runs: int) -> Table:
    table: Table = {title: {} for title in ROWS.values()}
    for _ in range(runs):
        for runner, program in ("cherub", "lua_vm_cherub"), ("hand", "lua_vm_by_hand"):
            for name, figure in map(str.split, output_of(build / "bench/bin" / program).splitlines()):
                row = table[ROWS[name]]
                row[runner] = min(float(figure), row.get(runner, float("inf")))
    return {title: {**row, "cherub/hand": row["cherub"] / row["hand"]} for title, row in table.items()}
