"""Expressions of a given type. A maker returns None where the scope has nothing to make its form from."""

from .model import BOOL, DICTIONARY, DOUBLE, ENUM, FLOAT, INT, INT64, INTEGERS, STRING, UINT, VEC3, array_of, handle_to
from .places import Places
from .source import optional

COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


class Expressions(Places):
    def value(self, type, scope, depth):
        p = self.program
        if not type.is_value:
            return optional(self.reference(type, scope, depth), self.literal(type))
        forms = [(6, lambda: self.place(type, scope)), (2, lambda: self.literal(type))]
        if depth > 0:
            below = depth - 1
            forms = [(weight / 2, maker) for weight, maker in forms]
            forms += getattr(self, f"{type.kind}_forms")(type, scope, below)
            forms.append((1, lambda: self.choice(scope, below, lambda: self.value(type, scope, below))))
            if not scope.is_pure:
                forms += [
                    (4, lambda: self.call(type, scope, below)),
                    (1, lambda: self.member_of_result(type, scope, below)),
                    (1.5 * type.is_primitive, lambda: self.parenthesised(self.assignment(type, scope, below))),
                ]
        return optional(p.first_of(*forms), self.literal(type))

    @staticmethod
    def parenthesised(text):
        return text and f"({text})"

    def choice(self, scope, depth, branch):
        first, second = branch(), branch()
        return first and second and f"({self.value(BOOL, scope, depth)} ? {first} : {second})"

    def any_number(self, kinds=("integer", "real")):
        p = self.program
        return p.pick(
            [each for each in (p.values if p.chance(0.8) else [*INTEGERS, FLOAT, DOUBLE]) if each.kind in kinds]
        )

    def variable(self, type, scope):
        """Never a constant expression, which the compiler would refuse where it overflows."""
        return self.place(type, scope) or f"{type}(tries)"

    def divisor(self, type, scope, depth):
        p = self.program
        if p.chance(0.15):
            return self.variable(type, scope)
        if type.kind == "real":
            return p.pick([f"{type}(3)", f"{type}(0.25)", f"({self.variable(type, scope)} + {type}(0.3))"])
        return p.pick([f"{type}({p.pick([1, 2, 3, 7, 8, 10, -1, -4])})", f"({self.value(type, scope, depth)} | 1)"])

    def number_forms(self, type, scope, depth):
        p = self.program

        def operand():
            return self.value(type if p.chance(0.8) else self.any_number(), scope, depth)

        def exponent():
            return p.pick([str(p.between(0, 3)), f"({self.value(self.any_number(['integer']), scope, depth)} % 5)"])

        return [
            (6, lambda: f"{type}({operand()} {p.pick('++--*')} {operand()})"),
            (1.5, lambda: f"{type}({self.variable(type, scope)} {p.pick('/%')} {self.divisor(type, scope, depth)})"),
            # Halved, because the stock VM misses the overflow of the most negative integer.
            (0.2, lambda: f"{type}(({self.variable(type, scope)} / 2) ** {exponent()})"),
            (2, lambda: f"{type}({self.value(self.any_number(), scope, depth)})"),
            (0.7 * (not type.is_unsigned), lambda: f"{type}(-{self.variable(type, scope)})"),
            (1 * (not scope.is_pure), lambda: self.parenthesised(self.step(type, scope))),
            (1 * p.has("dictionary") * (not scope.is_pure), lambda: f"{type}({self.entry(scope)})"),
        ]

    def integer_forms(self, type, scope, depth):
        p = self.program

        def operand():
            return self.value(type if p.chance(0.8) else self.any_number(["integer"]), scope, depth)

        def distance():
            return p.pick([str(p.between(0, type.bits - 1)), self.value(UINT, scope, depth)])

        acts = not scope.is_pure
        return self.number_forms(type, scope, depth) + [
            (2, lambda: f"{type}({operand()} {p.pick('&|^')} {operand()})"),
            (1.5, lambda: f"{type}({operand()} {p.pick(['<<', '>>', '>>>'])} {distance()})"),
            (0.5, lambda: f"{type}(~{operand()})"),
            (1 * (ENUM in p.values), lambda: f"{type}({self.value(ENUM, scope, depth)})"),
            (1.5 * (STRING in p.values), lambda: f"{type}({self.string_measure(scope, depth)})"),
            (1.5 * p.has("arrays"), lambda: self.converted(type, self.array_measure(scope, depth))),
            (4 * acts * p.has("extras"), lambda: self.converted(type, self.object_measure(scope, depth))),
            (0.4 * acts * p.has("exceptions"), lambda: f"{type}(fail({self.value(INT, scope, depth)}))"),
            (0.4 * p.has("destructors"), lambda: f"{type}(deaths)"),
        ]

    @staticmethod
    def converted(type, text):
        return text and f"{type}({text})"

    def real_forms(self, type, scope, depth):
        p = self.program

        def vector():
            return self.value(VEC3, scope, depth)

        function = p.pick(["sqrt", "abs", "floor", "ceil", "fraction"])
        return self.number_forms(type, scope, depth) + [
            (1, lambda: f"{type}({function}({self.value(FLOAT, scope, depth)}))"),
            (1 * (VEC3 in p.values), lambda: f"{type}({vector()}.length())"),
            (1 * (VEC3 in p.values), lambda: f"{type}({vector()}.dot({vector()}))"),
        ]

    def bool_forms(self, type, scope, depth):
        p = self.program

        def pair(of, operators):
            return f"({self.value(of, scope, depth)} {p.pick(operators)} {self.value(of, scope, depth)})"

        def comparison():
            of = p.any_value()
            return pair(of, ["==", "!="] if of in (BOOL, VEC3) else COMPARISONS)

        def mixed():
            left, right = (self.value(self.any_number(), scope, depth) for _ in range(2))
            return f"({left} {p.pick(COMPARISONS)} {right})"

        return [
            (7, comparison),
            (1, mixed),
            (3, lambda: pair(BOOL, ["&&", "||", "&&", "||", "^^"])),
            (1, lambda: f"(!{self.value(BOOL, scope, depth)})"),
            (3 * bool(p.classes), lambda: self.identity(scope, depth)),
            (2 * p.has("extras") * (not scope.is_pure), lambda: self.object_comparison(scope, depth)),
            (1 * p.has("dictionary"), lambda: f"{self.dictionary(scope)}.exists({self.key(scope)})"),
            (1 * p.has("arrays"), lambda: self.array_equality(scope)),
            (1 * bool(p.weak_target), lambda: "(watched.get() is null)"),
        ]

    def enum_forms(self, type, scope, depth):
        return [(3, lambda: f"{type}({self.value(INT, scope, depth)} % 9)")]

    def vec3_forms(self, type, scope, depth):
        p = self.program

        def vector():
            return self.value(VEC3, scope, depth)

        def real():
            return self.value(FLOAT, scope, depth)

        return [
            (4, lambda: f"({vector()} {p.pick('+-')} {vector()})"),
            (2, lambda: f"({vector()} {p.pick('*/')} {real()})"),
            (1, lambda: f"({real()} * {vector()})"),
            (1, lambda: f"(-{vector()})"),
            (1, lambda: f"{vector()}.cross({vector()})"),
            (1, lambda: f"{vector()}.normalized()"),
            (2, lambda: f"vec3({real()}, {real()}, {real()})"),
        ]

    def string_forms(self, type, scope, depth):
        """At most one operand is of unbounded length, so that no string can keep doubling."""
        p = self.program

        def text():
            return self.value(STRING, scope, depth)

        def piece():
            return self.short_text(scope, depth)

        options = p.pick(["", "l", "0", "h", "+", "0H"])
        return [
            (3, lambda: f"({text()} + {piece()})"),
            (2, lambda: f"({piece()} + {text()} + {piece()})"),
            (2, lambda: f"{text()}.substr({p.between(0, 3)}, {self.value(INT, scope, depth)} % 30)"),
            (0.5, lambda: f'formatInt({self.value(INT64, scope, depth)}, "{options}", {p.between(0, 9)})'),
            (0.5, lambda: f'join({text()}.split("{p.pick(",a")}"), "-")'),
            (1 * p.has("dictionary") * (not scope.is_pure), lambda: f"string({self.entry(scope)})"),
        ]

    def short_text(self, scope, depth):
        """Something of bounded length that can be added to a string."""
        type = self.program.any_value()
        if type.kind in ("integer", "bool"):
            return self.value(type, scope, depth)
        if type.kind == "real" and not scope.is_pure:
            return f"tame({self.value(type, scope, depth)})"
        return f"{self.value(STRING, scope, depth)}.substr(0, 20)" if type == STRING else self.literal(STRING)

    def string_measure(self, scope, depth):
        p = self.program
        text = self.value(STRING, scope, depth)
        search = p.pick(["findFirst", "findLast", "findFirstOf", "findLastNotOf"])
        return p.first_of(
            (3, lambda: f"{text}.length()"),
            (2, lambda: f"{text}.{search}({self.value(STRING, scope, depth)})"),
            (1, lambda: f"parseInt({text}.substr(0, 9))"),
            (0.5, lambda: f"{self.place(STRING, scope) or self.literal(STRING)}[{p.between(0, 1)}]"),
        )

    def any_array_place(self, scope, to_write=False):
        """(text, element type), or (None, None)."""
        reachable = {type: 0 for each in scope.variables for type in self.paths_from(each.type)}
        types = [type for type in reachable if (type.element if type.kind == "handle" else type).kind == "array"]
        if not types:
            return None, None
        type = self.program.pick(types)
        return self.place(type, scope, to_write=to_write), (type.element if type.kind == "handle" else type).element

    @staticmethod
    def is_ordered(type):
        """The stock array compares only half of an int64, and a NaN would expose the sorting algorithm."""
        return type == STRING or (type.kind == "integer" and type.bits < 64)

    def array_measure(self, scope, depth):
        array, element = self.any_array_place(scope)
        if array and self.is_ordered(element) and self.program.chance(0.5):
            return f"{array}.find({self.value(element, scope, depth)})"
        return array and f"{array}.length()"

    def array_equality(self, scope):
        array, element = self.any_array_place(scope.pure())
        other = array and self.is_ordered(element) and self.place(array_of(element), scope.pure())
        return other and f"({array} == {other})"

    def dictionary(self, scope):
        return self.place(DICTIONARY, scope)

    def key(self, scope):
        p = self.program
        return p.pick(
            ['"k0"', '"k1"', '"k2"', '"a key that is not short"', f'"k" + ({self.value(UINT, scope, 0)} % 3)']
        )

    def entry(self, scope):
        return f"{self.dictionary(scope)}[{self.key(scope)}]"

    def step(self, type, scope):
        place = self.place(type, scope, to_write=True)
        return place and self.program.pick(["{}++", "{}--", "++{}", "--{}"]).format(place)

    def assignment(self, type, scope, depth):
        """To a primitive, a string or a vec3."""
        p = self.program

        def place():
            return self.place(type, scope, to_write=True)

        def either():
            # The compiler wants two locals, or two references.
            prefixes = p.pick([("v",), ("g", "x", "key")])
            writable = [each.name for each in scope.variables if each.type == type and not each.is_constant]
            names = [name for name in writable if name.startswith(prefixes)]
            return self.choice(scope, 0, lambda: p.pick(names)) if names else None

        target = p.first_of(
            (10, place),
            (1, either),
            (3 * type.is_primitive, lambda: self.call(type, scope, min(depth, 1), returns_reference=True)),
        )
        if not target:
            return None
        operator = p.pick(
            {
                "integer": ["", "", "", "+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"],
                "real": ["", "", "+", "-", "*", "/", "%"],
                "vec3": ["", "", "+", "-"],
                "string": ["", "+"],
            }.get(type.kind, [""])
        )
        if type == VEC3 and p.chance(0.2):
            return f"{target} {p.pick('*/')}= {self.value(FLOAT, scope, depth)}"
        if operator in ("/", "%"):
            return f"{target} {operator}= {self.divisor(type, scope, depth)}"
        if type == STRING and operator:
            return f"{target} += {self.short_text(scope, depth)}"
        return f"{target} {operator}= {self.value(type, scope, depth)}"

    def identity(self, scope, depth):
        p = self.program
        type = handle_to(p.pick(list(p.classes)))
        left = self.handle(type, scope, depth)
        right = p.chance(0.4) and self.handle(type, scope, depth)
        operator = p.pick(["is", "!is"])
        if left and right:
            return f"(cast<{type.element}>({left}) {operator} cast<{type.element}>({right}))"
        return left and f"({left} {operator} null)"
