"""The pause of a reload that adds a field to every object, beside AngelScript's serializer, and saving and loading."""

import os
from pathlib import Path

from measure import Command, Failure, execute
from suite import Table

COUNTS = (1000, 10_000, 100_000, 1_000_000)
# The add-on's time grows with the square of the count.
MOST_FOR_THE_PEER = 10_000


def best_of(command: Command, runs: int) -> list[float]:
    """The checksum, and then the least of each time."""
    rows = [[float(word) for word in execute(command).output.split()] for _ in range(runs)]
    return [min(column) for column in zip(*rows)]


def measure_transfer(build: Path, scratch: Path, runs: int) -> Table:
    peer, source = scratch / "serializer", Path(__file__).parent / "transfer/angelscript.cpp"
    libraries = ["-l:libangelscript-addon.a", "-l:libangelscript.a", "-pthread"]
    execute([os.environ.get("CXX", "c++"), "-O2", "-DAS_USE_NAMESPACE", source, *libraries, "-o", peer])
    table: Table = {}
    for count in COUNTS:
        checksum, pause, saving, loading = best_of([build / "bench/bin/time_transfer", build / "bin", str(count)], runs)
        row = table[f"{count:,} objects"] = {"reload": pause, "save": saving, "load": loading}
        if count <= MOST_FOR_THE_PEER:
            expected, row["serializer"] = best_of([peer, str(count)], 1)
            row["serializer/reload"] = row["serializer"] / pause
            if checksum != expected:
                raise Failure(f"the checksum is {checksum}, and the serializer's is {expected}")
    return table
