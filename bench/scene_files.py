"""Loading, saving and editing a large scene, beside json-c alone."""

import json
from pathlib import Path

from measure import execute
from suite import Table

SIZES = (10_000, 100_000)
SCRIPT = "class Ship : Behaviour { [EditAnywhere] int health; [EditAnywhere] float speed; [EditAnywhere] Entity target; }"


def typed_scene(count: int) -> str:
    """Each entity has a position and one behaviour, with three values."""

    def entity(id: int) -> dict[str, object]:
        values = {"health": id % 100, "speed": id / 8, "target": id % count + 1}
        fields = [{"name": name, "value": value} for name, value in values.items()]
        return {"id": id, "name": f"Ship {id}", "position": [id / 4, 0, 1.5], "behaviours": [{"name": "Ship", "fields": fields}]}

    return json.dumps({"version": 1, "entities": [entity(id) for id in range(1, count + 1)]})


def write_project(cherub: Path, project: Path, count: int) -> Path:
    for folder in "scripts", "scenes":
        (project / folder).mkdir(parents=True)
    (project / "scripts/ship.as").write_text(SCRIPT)
    (project / "scenes/main.json").write_text(typed_scene(count))
    execute([cherub, "scene", "save", project / "scenes/main.json"])
    return project


def measure_scenes(timer: Path, cherub: Path, scratch: Path, runs: int) -> Table:
    table = {}
    for count in SIZES:
        project = write_project(cherub, scratch / f"scene-{count}", count)

        def best(job: str) -> dict[str, float]:
            results = [json.loads(execute([timer, cherub.parent, project, job]).output) for _ in range(runs)]
            return {name: min(result[name] for result in results) for name in results[0]}

        library, play, edit = best("json-c"), best("play"), best("edit")
        table[f"{count} entities"] = {
            "json-c load": library["load"],
            "play/json-c": play["load"] / library["load"],
            "open/json-c": edit["load"] / library["load"],
            "json-c save": library["save"],
            "save/json-c": edit["save"] / library["save"],
            "an edit, us": edit["edit"] * 1e6,
        }
    return table
