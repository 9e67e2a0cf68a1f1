"""What an attached debugger costs, and how fast it opens a large array."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from measure import Failure, execute
from suite import Table

MEAN = "geometric mean"
EXPAND = "a page of a million elements"


class Session:
    """Runs a script under the debugger."""

    def __init__(self, cherub: Path, script: Path) -> None:
        command = [str(cherub), "exec", str(script), "--debug", "0", "--wait"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert self.process.stderr
        port = int(self.process.stderr.readline().rpartition(":")[2])
        self.stream = socket.create_connection(("127.0.0.1", port)).makefile("rwb")
        self.ask("initialize", adapterID="cherub")

    def wait_for(self, key: str, value: str) -> Any:
        while header := self.stream.readline():
            self.stream.readline()
            message = json.loads(self.stream.read(int(header.split(b":")[1])))
            if message.get(key) == value:
                return message.get("body")
        raise Failure(f"the debugger hung up before '{value}'")

    def ask(self, command: str, **arguments: Any) -> Any:
        body = json.dumps({"seq": 1, "type": "request", "command": command, "arguments": arguments}).encode()
        self.stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.stream.flush()
        return self.wait_for("command", command)

    def start(self, script: Path, lines: range) -> None:
        self.ask("setBreakpoints", source={"path": str(script)}, breakpoints=[{"line": line} for line in lines])
        self.ask("configurationDone")


def attached_seconds(cherub: Path, stem: Path, scratch: Path) -> float:
    """The program gets a function that nothing calls, with a breakpoint on each of its lines."""
    source, script = stem.with_suffix(".as").read_text(encoding="utf-8"), scratch / "attached.as"
    script.write_text(source + "void Uncalled() {\n" + 'println("");\n' * 100 + "}\n", encoding="utf-8")
    session = Session(cherub, script)
    first = source.count("\n") + 2
    session.start(script, range(first, first + 100))
    assert session.process.stdout
    if session.process.stdout.read() != stem.with_suffix(".expected").read_text(encoding="utf-8"):
        raise Failure(f"{stem.name} printed something else under the debugger")
    usage = os.wait4(session.process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def expansion_milliseconds(cherub: Path, scratch: Path) -> float:
    script = scratch / "large.as"
    script.write_text('void main() {\narray<int> numbers(1000000);\nprintln("");\n}\n', encoding="utf-8")
    session = Session(cherub, script)
    session.start(script, range(3, 4))
    session.wait_for("event", "stopped")
    began = time.perf_counter()
    reference = session.ask("evaluate", expression="numbers", frameId=1)["variablesReference"]
    session.ask("variables", variablesReference=reference, filter="indexed", start=999_000, count=1000)
    elapsed = time.perf_counter() - began
    session.ask("disconnect")
    session.process.communicate()
    return 1000 * elapsed


def measure_debugger(cherub: Path, stems: list[Path], scratch: Path, runs: int) -> Table:
    table = {}
    for stem in stems:
        alone = median(execute([cherub, "exec", stem.with_suffix(".as")]).cpu_seconds for _ in range(runs))
        attached = median(attached_seconds(cherub, stem, scratch) for _ in range(runs))
        table[stem.name] = {"vm": alone, "attached": attached, "attached/vm": attached / alone}
    table[MEAN] = {"attached/vm": geometric_mean(row["attached/vm"] for row in table.values())}
    table[EXPAND] = {"wall ms": median(expansion_milliseconds(cherub, scratch) for _ in range(5))}
    return table
