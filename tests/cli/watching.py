"""A game under `cherub run --watch`, and what the tests of reloading share. $CHERUB_TEST_MODE chooses the mode."""

import os
import queue
import signal
import subprocess
import threading

from harness import CHERUB, SANITIZER_REPORT, CherubTest, write_files

MODE = os.environ.get("CHERUB_TEST_MODE", "vm")
RELOADED = "cherub: reloaded"
FAILED = "cherub: the reload failed"
WAITING = "cherub: waiting for a change"
PATIENCE_SECONDS = 240

# Its first Update says that the game has started.
READY = 'class Ready : Behaviour { void Update(float dt) { println("ready"); wantsTick = false; } }'


def scene(*behaviours):
    """One entity for each, named E0, E1, ... A behaviour is a name, or a name and its fields."""
    parts = [(part, {}) if isinstance(part, str) else part for part in (*behaviours, "Ready")]
    return {
        "entities": [
            {
                "name": f"E{index}",
                "behaviours": [{"name": name, "fields": [{"name": k, "value": v} for k, v in fields.items()]}],
            }
            for index, (name, fields) in enumerate(parts)
        ]
    }


class Game:
    """Its two streams are read as one, so that their order is known."""

    def __init__(self, test, folder, *options):
        self.test, self.folder, self.story, self.lines = test, folder, [], queue.Queue()
        self.process = subprocess.Popen(
            [CHERUB, "run", ".", "--watch", *options],
            cwd=folder,
            env=test.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="backslashreplace",
        )
        self.reader = threading.Thread(target=self.read)
        self.reader.start()
        test.addCleanup(self.close)

    def read(self):
        for line in self.process.stdout:
            self.story.append(line)
            self.lines.put(line)
        self.lines.put(None)

    def until(self, *starts):
        """Returns what comes before the next line that has one of these starts, which must be the first of them."""
        before = ""
        while True:
            try:
                line = self.lines.get(timeout=PATIENCE_SECONDS)
            except queue.Empty:
                line = None
            if line is None or line.startswith(starts[1:]):
                self.test.fail(f"expected '{starts[0]}' (status {self.process.poll()}):\n{''.join(self.story[-40:])}")
            if line.startswith(starts[0]):
                return before
            before += line

    def reloaded(self):
        return self.until(RELOADED, FAILED)

    def save(self, files, fails=False):
        """Replaces files, or with no name the script, and returns what is printed up to the end of the reload."""
        for name, content in (files if isinstance(files, dict) else {"scripts/main.as": files}).items():
            write_files(self.folder.parent, {"draft": content})
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder.parent / "draft").replace(self.folder / name)
        return self.until(FAILED, RELOADED) if fails else self.reloaded()

    def stop(self, status=0):
        """Returns the rest of what it prints."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait(PATIENCE_SECONDS)
        rest = "".join(iter(self.lines.get, None))
        self.test.assertEqual(self.process.returncode, status, "".join(self.story[-40:]))
        self.test.assertIsNone(SANITIZER_REPORT.search("".join(self.story)), "".join(self.story))
        return rest

    def close(self):
        self.process.kill()
        self.process.wait()
        self.reader.join()
        self.process.stdout.close()


class WatchTest(CherubTest):
    def launch(self, files, *behaviours, options=(), mode=MODE):
        files = files if isinstance(files, dict) else {"scripts/main.as": files}
        standard = {"scripts/ready.as": READY, "scenes/main.json": scene(*(behaviours or ["Main"]))}
        return Game(self, self.project(standard | files), "--mode", mode, *options)

    def watch(self, files, *behaviours, **options):
        """Starts a game of these files, or of one script, and waits for its first frame."""
        game = self.launch(files, *behaviours, **options)
        game.opening = game.until("ready", WAITING)
        return game

    def change(self, before, after, *behaviours):
        """Returns what the scripts print in one reload, and the warnings."""
        game = self.watch(before, *behaviours)
        lines = game.save(after).splitlines(keepends=True)
        game.stop()
        warnings = [line for line in lines if ": warning: " in line]
        return "".join(line for line in lines if line not in warnings), "".join(warnings)
