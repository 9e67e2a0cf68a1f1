"""The text of programs: the parts that shrinking may replace, and many programs as one file."""

import re
from pathlib import Path

OPEN, ELSE, CLOSE = "\x01", "\x02", "\x03"
PRELUDE = Path(__file__).with_name("prelude.as").read_text()


def optional(text, simpler=""):
    """Marks text that `simpler` can stand in for."""
    return text if text == simpler else f"{OPEN}{simpler}{ELSE}{text}{CLOSE}"


def plain(text):
    """The text without its marks, and indented."""
    lines, depth = [], 0
    for line in re.sub(f"{OPEN}[^{ELSE}]*{ELSE}|{CLOSE}", "", text).splitlines():
        if line:
            lines.append("    " * (depth - line.startswith("}")) + line + "\n")
            depth += line.count("{") - line.count("}")
    return "".join(lines)


def assemble(programs):
    """One script that runs each of {seed: text} in a namespace of its own, after a heading."""
    bodies = "".join(f"\nnamespace P{seed} {{\n{plain(text)}}}\n" for seed, text in programs.items())
    calls = "".join(f"    begin({seed}); P{seed}::run(); end();\n" for seed in programs)
    helpers = [line for line in PRELUDE.splitlines(True) if is_needed(line, bodies + calls)]
    return f"{''.join(helpers)}{bodies}\nvoid main() {{\n{calls}}}\n"


def is_needed(prelude_line, code):
    function = re.match(r"\w+ (\w+\()", prelude_line)
    return function[1] in code if function else not prelude_line.startswith("//")


def sections(output):
    """Splits what an assembled script printed into {seed: output}."""
    parts = re.split(rb"^== (\d+)\n", output, flags=re.MULTILINE)
    return {int(seed): text for seed, text in zip(parts[1::2], parts[2::2])}
