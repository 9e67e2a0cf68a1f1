"""A million frames of the games in tests/stress, which spawn in each, and later save, load and reload."""

import json
import shutil
from pathlib import Path

from measure import execute
from suite import MODES, Table

GAMES = Path(__file__).resolve().parents[1] / "tests/stress/games"
SETTINGS = {"AngelScript": ("angelscript", "vm"), "graph": ("graph", "vm"), "typed Lua": ("lua", "native"), "Lua VM": ("lua", "vm")}
FRAMES = 1_000_000


def measure_game(host: Path, project: Path, mode: str) -> dict[str, float]:
    """The host prints the engine's peak and the resident bytes for three periods of play, and three with saves."""
    lines = execute([host, project, mode, "soak", str(FRAMES)]).output.splitlines()
    peaks, resident = zip(*(map(int, line.split()) for line in lines))
    return {
        "engine KB": peaks[-1] / 1024,
        "resident MB": resident[-1] / 2**20,
        "growth": max(peaks[2] / peaks[1], peaks[5] / peaks[4]),
        "resident growth": resident[5] / resident[4],
    }


def measure_long_games(host: Path, scratch: Path) -> Table:
    table = {}
    for title, (language, lua) in SETTINGS.items():
        project = shutil.copytree(GAMES / language, scratch / f"long-{language}-{lua}")
        (project / "cherub.json").write_text(json.dumps({"lua": lua}))
        table |= {f"{title}, {mode}": measure_game(host, project, mode) for mode in MODES}
    return table
