"""A client of the editor's server, which speaks editor/src/protocol.ts as the page does."""

import http.client
import json
import subprocess
import sys
import time
import urllib.parse
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import CHERUB, SANITIZER_REPORT, CherubTest  # noqa: E402
from scenes import behaviour  # noqa: E402

MAIN = "scenes/main.json"
LIVE = "@live"
PATIENCE = 180


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def wait_for(condition):
    """Returns the first true result."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Tab:
    """Remembers the revisions and the events that it has seen."""

    def __init__(self, url, name="first"):
        self.url, self.name = urllib.parse.urlsplit(url), name
        self.revisions, self.last_event, self.unread = {}, 0, []

    def http(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=PATIENCE)
        try:
            connection.request(method, path if path.startswith("/") else self.url.path + path, body, headers or {})
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def call(self, method, **params):
        reply = json.loads(
            self.http("POST", "api", json.dumps({"method": method, "params": params, "client": self.name})).body
        )
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["result"]

    def open(self, scene=MAIN):
        state = self.call("scene.open", scene=scene)
        self.revisions[scene] = state["revision"]
        return state

    def edit(self, method, scene=MAIN, **params):
        if scene != LIVE and scene not in self.revisions:
            self.open(scene)
        result = self.call(method, scene=scene, revision=self.revisions.get(scene, 0), **params)
        if result["state"]:
            self.revisions[scene] = result["state"]["revision"]
        return result

    def create(self, name, parent=None):
        return self.edit("entity.create", name=name, parent=parent)["entities"][0]

    def set(self, entity, part, field, value, **params):
        return self.edit(
            "field.set", entity=entity, field=field, value=value, **({"part": part} if part else {}), **params
        )

    def rows(self, scene=MAIN, **query):
        return self.call("hierarchy.rows", **{"scene": scene, "offset": 0, "count": 1000, "expanded": [], **query})

    def names(self, scene=MAIN, **query):
        return [" " * row["depth"] + row["name"] for row in self.rows(scene, **query)["rows"]]

    def inspect(self, entity, scene=MAIN):
        return self.call("entity.inspect", scene=scene, entity=entity)

    def fields(self, entity, scene=MAIN, part=0):
        """By name. With no part, the entity's own."""
        inspection = self.inspect(entity, scene)
        return {field["name"]: field for field in (inspection if part is None else inspection["parts"][part])["fields"]}

    def value(self, entity, field, scene=MAIN, part=0):
        return self.fields(entity, scene, part)[field]["value"]

    def event(self, kind, fits=lambda event: True):
        """Waits for an event that fits, and takes it."""

        def look():
            found = next((event for event in self.unread if event["type"] == kind and fits(event)), None)
            if not found:
                batch = json.loads(self.http("GET", f"events?after={self.last_event}").body)
                self.last_event = batch["last"]
                self.unread += batch["events"]
            return found

        self.unread.remove(found := wait_for(look))
        return found

    def play(self, **params):
        self.call("play.start", scene=MAIN, **params)
        self.event("play", lambda event: event["state"]["status"] == "playing")


class EditorTest(CherubTest):
    def serve(self, project, *options):
        return self.start(CHERUB, "edit", project, *options)

    def start(self, *command):
        """Runs a program that prints its URL first. The tab has it as `process`."""
        log = self.scratch / f"log{time.monotonic_ns()}"
        with log.open("w") as errors:
            process = subprocess.Popen(
                command, env=self.environment(), stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.addCleanup(self.end, process, log)
        url = process.stdout.readline().strip()
        self.assertRegex(url, "^http://", log.read_text())
        tab = Tab(url)
        tab.process = process
        return tab

    def end(self, process, log):
        was_running = process.poll() is None
        process.terminate()
        process.communicate(timeout=PATIENCE)
        self.assertIsNone(SANITIZER_REPORT.search(log.read_text()), log.read_text())
        self.assertIn(process.returncode, (0,) if was_running else (0, -9), log.read_text())

    def kill(self, tab):
        tab.process.kill()
        tab.process.wait()

    def refused(self, pattern, action, *arguments, **params):
        with self.assertRaisesRegex(Refused, pattern) as caught:
            action(*arguments, **params)
        return caught.exception.code


def entity(number, name, *behaviours, **keys):
    """A behaviour is a name, or a name and its fields."""
    return {"id": number, "name": name, "behaviours": [part(each) for each in behaviours], **keys}


def part(description):
    name, fields = (description, {}) if isinstance(description, str) else description
    return behaviour(name, **fields)


def scene(*entities):
    return {"entities": list(entities)}
