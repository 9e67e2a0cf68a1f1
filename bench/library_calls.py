"""What a bound library costs: to start with SDL's thousands of declarations, and to call."""

import json
import os
import shutil
from pathlib import Path

from measure import Command, execute
from suite import MODES, Table

CALLS = 20_000_000
LOOP = f"int total = 0; for (int i = 0; i < {CALLS}; i++) total += SDL_abs(-i) & 1;"
SCRIPT = f'class Main : Behaviour {{ void Start() {{}} void Update(float dt) {{ {LOOP} println("" + total); }} }}'
PEER = f"#include <SDL2/SDL.h>\nint main(void) {{ {LOOP} return total == 0; }}"


def least_seconds(command: Command, runs: int) -> float:
    return min(execute(command).cpu_seconds for _ in range(runs))


def measure_bindings(cherub: Path, scratch: Path, runs: int) -> Table:
    project = scratch / "bindings"
    scene = {"version": 1, "entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
    files = {
        "cherub.json": json.dumps({"timeoutMs": 0, "bind": [{"header": "SDL2/SDL.h", "link": ["SDL2"]}]}),
        "scenes/main.json": json.dumps(scene),
        "scripts/main.as": SCRIPT,
        "peer.c": PEER,
    }
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    first, warm, call = {}, {}, {}
    for mode in MODES:
        command = [cherub, "run", project, "--mode", mode, "--frames"]
        shutil.rmtree(project / ".cherub", ignore_errors=True)
        first[mode] = execute([*command, "0"]).cpu_seconds * 1e3
        warm[mode] = least_seconds([*command, "0"], runs) * 1e3
        call[mode] = (least_seconds([*command, "1"], runs) - warm[mode] / 1e3) * 1e9 / CALLS
    execute([os.environ.get("CC", "cc"), "-O2", project / "peer.c", "-lSDL2", "-o", scratch / "peer"])
    call["c"] = least_seconds([scratch / "peer"], runs) * 1e9 / CALLS
    return {"first start (ms)": first, "warm start (ms)": warm, "a call (ns)": call}
