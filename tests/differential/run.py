#!/usr/bin/env python3
"""Runs random programs on the stock AngelScript VM and in Cherub's modes, and compares what they print.

A disagreement is shrunk and saved as a pair of files for ../conformance/stock. A program that the stock VM rejects,
crashes on, leaks in or gives no steady result for is set aside: it is neither a pass nor a failure.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from generator import assemble, generate, has_destructors, sections
from shrink import shrink

BUILD = Path(__file__).resolve().parents[2] / "build"
MOST_SET_ASIDE = 0.1


class Comparison:
    """Compares one batch of programs, in a scratch folder of its own."""

    def __init__(self, options, scratch):
        self.options = options
        self.scratch = scratch
        self.expected = {}
        self.shrunk = set()

    def execute(self, command, programs, timeout, **environment):
        script = self.scratch / "programs.as"
        script.write_text(assemble(programs))
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.scratch), **environment}
        try:
            return subprocess.run([*command, script], capture_output=True, timeout=timeout, env=environment)
        except subprocess.TimeoutExpired as expired:
            return subprocess.CompletedProcess(
                command, -1, expired.stdout or b"", b"still running after %d s" % timeout
            )

    def ask_oracle(self, seed, text):
        """(what the program prints, None), or (None, why it is set aside)."""
        command = [self.options.oracle, "--forgiving"]
        result = self.execute(command, {seed: text}, 20)
        if result.returncode != 0:
            return None, "rejected" if result.returncode == 2 else "crashed"
        if not result.stdout.endswith(b"end\n"):
            return None, "leaked"
        # With other bytes in fresh and freed memory, a program that reads either usually prints something else.
        if self.execute(command, {seed: text}, 20, MALLOC_PERTURB_="165").stdout != result.stdout:
            return None, "unsteady"
        return result.stdout, None

    def ask_cherub(self, mode, programs):
        flags = {} if self.options.cflags is None else {"CHERUB_CFLAGS": self.options.cflags}
        return self.execute([self.options.cherub, "exec", "--mode", mode], programs, 60 + 5 * len(programs), **flags)

    def disagreements(self, mode, programs):
        """The smallest groups of the programs that go wrong: single ones, unless they only do so together."""
        result = self.ask_cherub(mode, programs)
        if result.returncode == 0 and result.stdout == b"".join(self.expected[seed] for seed in programs):
            return []
        if len(programs) == 1:
            return [programs]
        seeds, printed = list(programs), sections(result.stdout)
        wrong = [seed for seed in printed if seed in programs and printed[seed] != sections(self.expected[seed])[seed]]
        if wrong:
            groups = [[seed] for seed in wrong] + [[seed for seed in seeds if seed not in printed]]
        else:
            groups = [seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]]
        found = [self.disagreements(mode, {seed: programs[seed] for seed in group}) for group in groups if group]
        return sum(found, []) or [programs]

    def shrunk_form(self, mode, seed, text):
        status = self.ask_cherub(mode, {seed: text}).returncode

        def still_fails(candidate):
            expected, _ = self.ask_oracle(seed, candidate)
            result = expected and self.ask_cherub(mode, {seed: candidate})
            return bool(result) and result.returncode == status and (status != 0 or result.stdout != expected)

        return shrink(text, still_fails, self.options.shrink_seconds)

    def report(self, mode, programs):
        seed = min(programs)
        if len(programs) == 1 and len(self.shrunk) < self.options.shrink_count and seed not in self.shrunk:
            self.shrunk.add(seed)
            programs = {seed: self.shrunk_form(mode, seed, programs[seed])}
        expected = b"".join(self.ask_oracle(*program)[0] or b"" for program in programs.items())
        path = self.options.out / f"random_{seed}_{mode}.as"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(assemble(programs))
        path.with_suffix(".expected").write_bytes(expected + b"exit 0\n")
        print(f"FAIL {mode}: {path}", flush=True)

    def run(self, seeds):
        tally, programs, failed = Counter(), {}, set()
        for seed in seeds:
            text = generate(seed, self.options.size)
            self.expected[seed], reason = self.ask_oracle(seed, text)
            if reason:
                tally[reason] += 1
            else:
                programs[seed] = text
        for mode in self.options.modes.split(","):
            remaining = {seed: text for seed, text in programs.items() if seed not in failed}
            for group in self.disagreements(mode, remaining) if remaining else []:
                failed.update(group)
                self.report(mode, group)
        return tally + Counter(passed=len(programs) - len(failed), failed=len(failed))


def run_batch(options, seeds):
    with tempfile.TemporaryDirectory(prefix="cherub-differential-") as scratch:
        return Comparison(options, Path(scratch)).run(seeds)


def batches(seeds, size):
    """One destructor changes how a whole module is optimised, so programs without any are kept together."""
    for wanted in (False, True):
        alike = [seed for seed in seeds if has_destructors(seed) == wanted]
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--cherub", default=os.environ.get("CHERUB", BUILD / "bin/cherub"), help="the tool")
    add("--oracle", default=os.environ.get("CHERUB_ORACLE", BUILD / "tests/bin/asref"), help="the stock VM")
    add("--seed", type=int, default=0, help="of the first program")
    add("--count", type=int, default=100, help="of programs")
    add("--size", type=int, default=1, help="larger gives longer programs")
    add("--modes", default="vm,native", help="to compare")
    add("--cflags", help="for the C compiler in native mode, such as --cflags=-O0")
    add("--batch", type=int, default=25, help="programs in one script")
    add("--jobs", type=int, default=1, help="batches run at once")
    add("--shrink-count", type=int, default=2, help="the most programs to shrink in one batch")
    add("--shrink-seconds", type=float, default=60, help="the longest to shrink one for")
    add("--out", type=Path, default=BUILD / "disagreements", help="where they are saved")
    add("--print", action="store_true", help="print the program of --seed, and run nothing")
    return parser.parse_args()


def main():
    options = parse_options()
    if options.print:
        print(assemble({options.seed: generate(options.seed, options.size)}), end="")
        return 0
    seeds = range(options.seed, options.seed + options.count)
    with ProcessPoolExecutor(options.jobs) as pool:
        tally = sum(pool.map(partial(run_batch, options), batches(seeds, options.batch)), Counter())
    passed, failed = tally.pop("passed", 0), tally.pop("failed", 0)
    if tally:
        print("Set aside by the stock VM: " + ", ".join(f"{count} {reason}" for reason, count in sorted(tally.items())))
    is_too_few = sum(tally.values()) > MOST_SET_ASIDE * options.count
    if is_too_few:
        print("Too many programs were set aside for this run to count.")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or is_too_few else 0


if __name__ == "__main__":
    sys.exit(main())
