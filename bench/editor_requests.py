"""How long the editor's server takes to answer, with a small scene and a large one."""

import http.client
import json
import subprocess
import time
import urllib.parse
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from typing import Any, Callable, Iterator

from measure import Failure
from scene_files import write_project
from suite import Table

SMALL, LARGE = 1_000, 100_000
REPEATS = 21
SCENE = "scenes/main.json"
VIEW = {"x": 0, "y": 0, "units": 20, "width": 960, "height": 540}
USABLE, WORST_EDIT = "start to usable", "slowest edit"


@contextmanager
def serving(cherub: Path, project: Path) -> Iterator["Client"]:
    with subprocess.Popen(
        [cherub, "edit", project], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            yield Client(server.stdout.readline().strip(), server.pid)
        finally:
            server.terminate()


class Client:
    def __init__(self, url: str, pid: int):
        self.url, self.pid = urllib.parse.urlsplit(url), pid
        self.revision = 0
        self.revision = self.call("scene.open")["revision"]

    def call(self, method: str, **params: object) -> Any:
        call = {"method": method, "params": {"scene": SCENE, "revision": self.revision, **params}, "client": "bench"}
        with closing(http.client.HTTPConnection(self.url.netloc)) as connection:
            connection.request("POST", self.url.path + "api", json.dumps(call).encode())
            reply = json.load(connection.getresponse())
        if "error" in reply:
            raise Failure(f"{method}: {reply['error']['message']}")
        self.revision = reply["result"].get("state", {}).get("revision", self.revision)
        return reply["result"]

    def cpu_ms(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


class Page:
    """Asks what the page asks."""

    def __init__(self, client: Client):
        self.call = client.call
        self.show("1")
        self.painted = self.call("view.paint", view=VIEW)["revision"]

    def show(self, entity: str) -> None:
        self.call("hierarchy.rows", offset=0, count=60, expanded=[], reveal=entity)
        self.call("entity.inspect", entity=entity)

    def edit(self, method: str, **params: object) -> None:
        self.call(method, **params)
        self.show("1")
        self.painted = self.call("view.paint", view=VIEW, since=self.painted)["revision"]


def milliseconds(action: Callable[[int], object]) -> list[float]:
    times = []
    for turn in range(REPEATS):
        start = time.perf_counter()
        action(turn)
        times.append(1000 * (time.perf_counter() - start))
    return times


def measure_session(cherub: Path, project: Path) -> dict[str, float]:
    start = time.perf_counter()
    with serving(cherub, project) as client:
        page = Page(client)
        figures = {USABLE: 1000 * (time.perf_counter() - start)}
        edits = {
            "set": milliseconds(
                lambda n: page.edit("field.set", entity="5", part="Ship", field="health", value=-n)
            ),
            "create": milliseconds(lambda n: page.edit("entity.create", name=f"New {n}", parent=None)),
            "reorder": milliseconds(
                lambda n: page.edit("entity.move", entities=[str(900 + n)], parent=None, before="2")
            ),
            "delete": milliseconds(lambda n: page.edit("entity.delete", entities=[str(10 + n)])),
            "undo": milliseconds(lambda _: page.edit("scene.undo")),
        }
        looks = {
            "select": milliseconds(lambda n: page.show(str(500 + n))),
            "search": milliseconds(lambda n: page.call("hierarchy.rows", count=60, search=f"ship {n}")),
            "pan": milliseconds(lambda n: page.call("view.paint", view={**VIEW, "x": n})),
        }
    medians = {name: median(times) for name, times in {**edits, **looks}.items()}
    return {**figures, **medians, WORST_EDIT: max(map(max, edits.values()))}


def measure_editor(cherub: Path, scratch: Path) -> Table:
    table = {}
    for count in SMALL, LARGE:
        project = write_project(cherub, scratch / f"editor-{count}", count)
        table[f"{count} entities"] = measure_session(cherub, project)
    return table
