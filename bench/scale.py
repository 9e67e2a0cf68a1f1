"""How translation copes with a large project, and how much of its C a small edit changes."""

import json
import random
from pathlib import Path

from measure import Command, execute

CLASSES_IN_FILE = 10
EDITED = "return 1; // The edit goes here."
EDIT = 'if (input > 7) println("input " + input); return input * 3 + 1;'

# {n} is a random number, {method} an earlier method, and {other} a field of the class that `target` points to.
STATEMENTS = [
    "health = (health * {n} + amount) % 1000;",
    "position += velocity * (speed * {n}.5f);",
    "if (amount > {n} && target !is null) {{\n    target.{other} += amount;\n}}",
    "for (uint i = 0; i < history.length(); i++) {{\n    amount += history[i] * {n};\n}}",
    'if (name.length() < {n}) name += "-" + amount;',
    "if (history.length() > {n}) history.removeAt(0);\nelse history.insertLast(amount);",
    "switch (amount % 3) {{\ncase 0: speed += {n}; break;\ncase 1: health--; break;\ndefault: amount = {n};\n}}",
    "amount += {method}(amount - {n});",
    "if (target !is null && (target.position - position).length() < {n}) amount += target.act(amount);",
    "while (amount > {n}) {{\n    amount /= 2;\n    speed *= 0.99f;\n}}",
]


def actor_class(index: int, chance: random.Random) -> str:
    """About 100 lines of gameplay code, which use an earlier class."""
    text = f"""class Actor{index} : Acting {{
int health = {chance.randrange(100)}, score = 0;
float speed = 1;
vec3 position, velocity;
string name = "actor {index}";
array<int> history;
Actor{chance.randrange(max(index, 1))}@ target;
int step0(int amount) {{ return amount + health; }}
"""
    for method in range(1, 7):
        text += f"int step{method}(int amount) {{\n"
        for statement in chance.choices(STATEMENTS, k=5):
            other, earlier = chance.choice(["health", "score"]), f"step{chance.randrange(method)}"
            text += statement.format(n=chance.randrange(2, 99), method=earlier, other=other) + "\n"
        text += "return amount;\n}\n"
    calls = " + ".join(f"step{method}(amount)" for method in range(1, 7))
    return text + f"int act(int amount) {{ return {calls}; }}\n}}\n"


def write_project(folder: Path, lines: int) -> int:
    """Writes main.as and the files that it includes, and returns how many lines they have."""
    chance = random.Random(1)
    files: list[str] = []
    written = 0
    while written < lines:
        number = len(files)
        indices = range(number * CLASSES_IN_FILE, (number + 1) * CLASSES_IN_FILE)
        turns = "".join(f"actors.insertLast(Actor{index}());\n" for index in indices)
        rule = f"int rule{number}(int input) {{ {EDITED}\n}}\n"
        spawn = f"void spawn{number}() {{\n{turns}total += rule{number}(total);\n}}\n"
        files.append("".join(actor_class(index, chance) for index in indices) + rule + spawn)
        (folder / f"actors{number}.as").write_text(files[-1])
        written += files[-1].count("\n")
    main = "".join(f'#include "actors{number}.as"\n' for number in range(len(files)))
    main += "interface Acting { int act(int amount); }\narray<Acting@> actors;\nint total = 0;\nvoid main() {\n"
    main += "".join(f"spawn{number}();\n" for number in range(len(files)))
    main += 'for (uint i = 0; i < actors.length(); i++) total += actors[i].act(i);\nprintln("" + total);\n}\n'
    (folder / "main.as").write_text(main)
    return written + main.count("\n")


def measure_scale(timer: Path, helper: Path, oracle: Path, scratch: Path, lines: int) -> dict[str, float]:
    project = scratch / "large"
    project.mkdir()
    figures: dict[str, float] = {"lines": write_project(project, lines)}

    def translate(name: str) -> tuple[dict[str, float], dict[str, bytes]]:
        folder = scratch / name
        folder.mkdir()
        seconds = json.loads(execute([timer, helper, project / "main.as", folder]).output)
        return seconds, {path.name: path.read_bytes() for path in folder.iterdir()}

    stock: Command = [oracle, "--time-compile", project / "main.as"]
    figures["stock compile alone, s"] = min(float(execute(stock).output) for _ in range(2))
    first_seconds, before = translate("before")
    edited = sorted(project.glob("actors*.as"))[0]
    edited.write_text(edited.read_text().replace(EDITED, EDIT))
    second_seconds, after = translate("after")
    figures |= {f"{stage}, s": min(seconds, second_seconds[stage]) for stage, seconds in first_seconds.items()}
    figures["C files"] = len(after)
    figures["C files that the edit changes"] = sum(text != before.get(name) for name, text in after.items())
    return figures
