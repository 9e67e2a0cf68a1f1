"""How long the editor's page takes to open a scene or a graph, and to answer the user."""

import json
from pathlib import Path

from measure import execute
from suite import Table

ROOT = Path(__file__).resolve().parents[1]
LARGE = "100000 entities"
OPEN, SELECT, EDIT, RENAME = "open", "select", "edit", "rename"
LARGE_GRAPH = "2000 nodes"


def measure_page(cherub: Path, script: str = "benchmark.js") -> Table:
    command = [ROOT / "scripts/with-packages", ROOT / "editor", "node", f"tests/{script}"]
    table: Table = json.loads(execute(["env", f"CHERUB={cherub}", *command]).output.splitlines()[-1])
    return table
