"""Literals, and the variables, fields and elements that can be read and assigned."""

from .model import ENUMERATORS, INT, UINT, FLOAT, Variable

REALS = ["0.0", "1.0", "0.5", "2.0", "0.1", "3.75", "255.5", "1e-3", "16777217.0", "3e9", "1e19", "1e30", "1e-40"]
STRINGS = [
    "",
    "a",
    "ab",
    "b,a,,c",
    "42",
    "-7.5e1",
    "%d??/\\\\",
    "caf\\xc3\\xa9",
    "x\\0y",
    "longer than any small buffer is",
]
LONGEST_PATH = 3


class Places:
    def __init__(self, program):
        self.program = program
        self.paths = {}

    def literal(self, type):
        p = self.program
        if type.kind == "integer":
            number = self.integer(type)
            return str(number) if type == INT and number >= 0 else f"{type}({number})"
        if type.kind == "real":
            return p.pick(["{}", "{}", "(-{})"]).format(p.pick(REALS[: p.pick([6, 6, 99])]) + "f" * (type == FLOAT))
        if type.kind == "bool":
            return p.pick(["true", "false"])
        if type.kind == "enum":
            return p.pick(ENUMERATORS)
        if type.kind == "string":
            return f'"{p.pick(STRINGS)}"'
        if type.kind == "vec3":
            return f"vec3({p.between(-3, 3)}, {p.between(0, 9)}, {self.literal(FLOAT)})"
        return "null" if type.kind in ("handle", "funcdef") else f"{type}()"

    def integer(self, type):
        p = self.program
        low = 0 if type.is_unsigned else -(1 << type.bits - 1)
        high = low + (1 << type.bits) - 1
        if p.chance(0.65):
            return p.between(max(low, -4), 12)
        power = (1 << p.between(0, type.bits - 1)) + p.between(-1, 1)
        return p.pick([low, low + 1, high, high - 1, min(power, high), p.between(low, high)])

    def paths_from(self, type, length=LONGEST_PATH):
        """{type reached: [(steps, weight)]}. A step is a field's name, or None for an index."""
        if (type, length) not in self.paths:
            found = {type: [((), 1.0)]}
            for step, reached, weight in self.steps_from(type) if length else []:
                for end, paths in self.paths_from(reached, length - 1).items():
                    found.setdefault(end, []).extend(
                        ((step, *rest), share * (weight if rest else 1)) for rest, share in paths
                    )
            self.paths[type, length] = found
        return self.paths[type, length]

    def steps_from(self, type):
        type = type.element if type.kind == "handle" else type
        if type.kind == "array":
            return [(None, type.element, 0.7)]
        if type.kind == "vec3":
            return [(axis, FLOAT, 1) for axis in "xyz"]
        owner = self.program.classes.get(type)
        return [(each.name, each.type, 0.03 if each.is_often_null else 0.7) for each in owner.fields] if owner else []

    def place(self, type, scope, *, to_write=False, roots=None):
        """A variable of the type, or a path to one. None if there is none."""
        options, weights = [], []
        for root in scope.variables if roots is None else roots:
            if root.is_constant and (to_write or not type.is_value):
                continue
            paths = self.paths_from(root.type).get(type, ())
            for steps, weight in paths:
                options.append((root.name, steps))
                weights.append(weight * (2 if root.is_local else 1) / len(paths) ** 0.5)
        if not options or (max(weights) < 0.05 and self.program.chance(0.9)):
            return None
        text, steps = self.program.random.choices(options, weights)[0]
        # The stock compiler keeps the address of a string or object while it evaluates the target's indices.
        index_scope = scope if type.is_primitive else scope.pure()
        for step in steps:
            text += f".{step}" if step else f"[{self.index(text, index_scope)}]"
        return text

    def member_of(self, text, holder, type, scope):
        return self.place(type, scope, roots=[Variable(text, holder)])

    def local(self, type, scope):
        names = [each.name for each in scope.variables if each.is_local and each.type == type and not each.is_constant]
        return self.program.pick(names) if names else None

    def index(self, array, scope):
        p = self.program
        counters = [each.name for each in scope.variables if each.name.startswith("i") and each.type == UINT]
        return p.first_of(
            (5, lambda: str(p.pick([0, 0, 0, 1, 1, 2]))),
            (6 * bool(counters), lambda: p.pick(counters)),
            (2 * (len(array) < 12), lambda: f"{array}.length() - 1"),
            (2 * (len(array) < 12), lambda: f"{self.value(UINT, scope, 1)} % {array}.length()"),
            (1, lambda: f"{self.value(UINT, scope, 1)} & 1"),
        )
