"""The time and memory that each benchmark program takes on each runner."""

import sys
from pathlib import Path
from statistics import geometric_mean, median

from measure import Command, Failure, execute, peak_megabytes

MODES = ["native", "vm"]
# The program in Lua, as it is, translated to C.
TYPED_LUA = "typed"
PEERS = ["c", "luajit", "lua", "asvm"]
RUNNERS = [*MODES, TYPED_LUA, *PEERS]
WEIGHED = ["c", "luajit", *MODES]
# The stock collector needs minutes for the cycles of this one, which would flatter the interpreter's mean.
TOO_SLOW_ON_STOCK = "cache"
# The kernel counts resident pages in batches, so a smaller difference is noise.
SMALLEST_MEGABYTES = 0.25
EMPTY_PROGRAM = {
    ".c": '#include <stdio.h>\nint main(void) { printf("%d\\n", 0); }\n',
    ".lua": "print(0)\n",
    ".as": 'void main() { println("0"); }\n',
}

Row = dict[str, float]
Table = dict[str, Row]


def with_means(table: Table) -> Table:
    """Adds the geometric mean of each column that every program has."""
    rows = list(table.values())
    complete = [column for column in rows[0] if all(column in row for row in rows)]
    return table | {"geometric mean": {column: geometric_mean(row[column] for row in rows) for column in complete}}


def add_ratios(row: Row, ratios: list[str]) -> Row:
    pairs = {ratio: ratio.split("/") for ratio in ratios}
    return row | {ratio: row[over] / row[under] for ratio, (over, under) in pairs.items() if {over, under} <= set(row)}


class Suite:
    def __init__(self, runners: list[str], cherub: Path, oracle: Path, scratch: Path, runs: int) -> None:
        self.runners, self.cherub, self.oracle, self.scratch, self.runs = runners, cherub, oracle, scratch, runs
        self.failures: list[str] = []

    def prepare(self, runner: str, stem: Path) -> Command:
        """The command that runs a program. It is first built, or run once to fill Cherub's cache."""
        if runner == "c":
            binary = self.scratch / f"{stem.name}.exe"
            execute(["cc", "-O2", "-ffp-contract=off", f"{stem}.c", "-o", binary, "-lm"])
            return [binary]
        if runner in (*MODES, TYPED_LUA):
            mode, suffix = ("native", "lua") if runner == TYPED_LUA else (runner, "as")
            command: Command = [self.cherub, "exec", "--mode", mode, f"{stem}.{suffix}"]
            execute(command)
            return command
        if runner == "asvm":
            return [self.oracle, f"{stem}.as"]
        return ["lua5.4" if runner == "lua" else runner, f"{stem}.lua"]

    def seconds(self, stem: Path) -> Row:
        """Each runner's best time. The runners take turns, and one that fails even once gets no time."""
        print(f"timing {stem.name}", file=sys.stderr)
        expected = stem.with_suffix(".expected").read_text()
        commands: dict[str, Command] = {}
        samples: dict[str, list[float]] = {runner: [] for runner in self.runners}
        if stem.name == TOO_SLOW_ON_STOCK:
            samples.pop("asvm", None)
        for _ in range(self.runs):
            for runner in list(samples):
                try:
                    if runner not in commands:
                        commands[runner] = self.prepare(runner, stem)
                    run = execute(commands[runner])
                    if run.output != expected:
                        raise Failure(f"printed {run.output[:200]!r}, expected {expected!r}")
                    samples[runner].append(run.cpu_seconds)
                except Failure as error:
                    self.failures.append(f"{stem.name} on {runner}: {error}")
                    del samples[runner]
        return {runner: min(times) for runner, times in samples.items()}

    def speed(self, stems: list[Path]) -> Table:
        ratios = ["native/c", "luajit/c", "vm/c", "asvm/vm", "typed/c", "luajit/typed"]
        table = {stem.name: add_ratios(self.seconds(stem), ratios) for stem in stems}
        on_stock = {name: row for name, row in table.items() if name != TOO_SLOW_ON_STOCK} or table
        return table | {"geometric mean": with_means(on_stock)["geometric mean"] | with_means(table)["geometric mean"]}

    def megabytes(self, stem: Path, runs: int) -> Row:
        row = {}
        for runner in (runner for runner in self.runners if runner in WEIGHED):
            try:
                command = self.prepare(runner, stem)
                row[runner] = median(peak_megabytes(command) for _ in range(runs))
            except Failure as error:
                self.failures.append(f"{stem.name} on {runner}: {error}")
        return row

    def memory(self, stems: list[Path]) -> Table:
        for suffix, text in EMPTY_PROGRAM.items():
            (self.scratch / f"empty{suffix}").write_text(text)
        empty = self.megabytes(self.scratch / "empty", 9)
        table = {}
        for stem in stems:
            print(f"weighing {stem.name}", file=sys.stderr)
            peaks = self.megabytes(stem, self.runs)
            net = {
                runner: max(peaks[runner] - empty[runner], SMALLEST_MEGABYTES) for runner in empty if runner in peaks
            }
            table[stem.name] = add_ratios(net, ["native/c", "vm/c", "native/luajit", "vm/luajit"])
        return with_means(table) | {"(an empty program)": empty}
