"""What a generated program declares, and what is in scope at a point in it."""

from __future__ import annotations

import random
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Type:
    kind: str
    name: str
    element: Type | None = None  # of an array, or what a handle points to

    def __str__(self):
        return self.name

    @property
    def is_number(self):
        return self.kind in ("integer", "real")

    @property
    def is_primitive(self):
        return self.is_number or self.kind in ("bool", "enum")

    @property
    def is_value(self):
        return self.is_primitive or self.kind in ("string", "vec3")

    @property
    def is_unsigned(self):
        return self.name.startswith("uint")

    @property
    def bits(self):
        return int(self.name.lstrip("uint") or 32)


INTEGERS = [Type("integer", sign + "int" + bits) for sign in ("", "u") for bits in ("8", "16", "", "64")]
INT, INT64, UINT = INTEGERS[2], INTEGERS[3], INTEGERS[6]
FLOAT, DOUBLE = Type("real", "float"), Type("real", "double")
BOOL, STRING, VEC3, VOID = (Type(name, name) for name in ("bool", "string", "vec3", "void"))
DICTIONARY = Type("dictionary", "dictionary")
ENUM = Type("enum", "Mood")
ENUMERATORS = ["Calm", "Angry", "Sad", "Wild"]


def handle_to(target):
    return Type("handle", f"{target}@", target)


def array_of(element):
    return Type("array", f"array<{element}>", element)


@dataclass
class Variable:
    name: str
    type: Type
    is_local: bool = True
    is_constant: bool = False
    is_often_null: bool = False


@dataclass
class Parameter:
    type: Type
    passing: str = "{}"  # or "const {} &in", "{} &in", "{} &out", "{} &inout"
    default: str | None = None


@dataclass
class Function:
    name: str
    result: Type
    parameters: list[Parameter]
    # A small function calls only earlier small ones. Any other may recurse, and so spends fuel.
    is_small: bool = False
    returns_reference: bool = False


@dataclass(eq=False)
class Class:
    type: Type
    # The moment of its death can be seen, by a destructor or a weak reference. The stock collector delays the death
    # of whatever it tracks, so nothing tracked may hold such an object.
    is_timed: bool
    is_final: bool = False
    is_interface: bool = False
    parents: list[Class] = field(default_factory=list)
    fields: list[Variable] = field(default_factory=list)  # these three include what is inherited
    methods: list[Function] = field(default_factory=list)
    extras: set[str] = field(default_factory=set)
    constructor: Function | None = None

    def is_a(self, other):
        return self is other or any(parent.is_a(other) for parent in self.parents)


@dataclass
class Body:
    """What is known about one function while its statements are written."""

    result: Type = VOID
    owner: Class | None = None
    has_closed_timed_scope: bool = False


@dataclass
class Scope:
    variables: list[Variable]
    classes: list[Class]  # those that may be constructed
    body: Body = field(default_factory=Body)
    callable_functions: list[Function] = field(default_factory=list)
    is_small: bool = False
    is_pure: bool = False  # nothing may run script code or assign
    loops: int = 0

    def inner(self, *variables, **changes):
        return replace(self, variables=[*self.variables, *variables], **changes)

    def pure(self):
        return replace(self, is_pure=True)


class Program:
    """The declarations so far, and the source of every random choice."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.features = set()
        self.values = []  # the few value types that this program uses, so that its variables meet often
        self.classes = {}
        self.funcdefs = {}
        self.functions = []
        self.globals = []
        self.weak_target = None
        self.names = 0

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, options):
        return self.random.choice(options)

    def between(self, low, high):
        return self.random.randint(low, high)

    def first_of(self, *options):
        """Tries (weight, maker) pairs in a random order, until a maker gives something."""
        options = [option for option in options if option[0]]
        while options:
            index = self.random.choices(range(len(options)), [weight for weight, _ in options])[0]
            if made := options.pop(index)[1]():
                return made
        return None

    def has(self, feature):
        return feature in self.features

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def class_of(self, type):
        return self.classes.get(type.element if type.kind == "handle" else type)

    def is_timed(self, type):
        return self.is_timed(type.element) if type.element else type in self.classes and self.classes[type].is_timed

    def any_value(self):
        return self.pick(self.values)

    def any_type(self, classes=None, depth=0):
        """A type for a variable. Objects held by value are of the given classes."""
        everything = list(self.classes.values())
        concrete = [each for each in (everything if classes is None else classes) if not each.is_interface]
        return self.first_of(
            (6, self.any_value),
            (4 * bool(everything), lambda: handle_to(self.pick(everything).type)),
            (2 * bool(concrete), lambda: self.pick(concrete).type),
            (3 * (self.has("arrays") and depth < 2), lambda: self.any_array(classes, depth)),
            (1 * bool(self.funcdefs), lambda: self.pick(list(self.funcdefs))),
        )

    def any_array(self, classes, depth):
        element = self.any_type(classes, depth + 1)
        if element.kind == "handle" and self.is_timed(element):
            held = self.class_of(element)
            if not held or not held.is_final:  # The stock collector would track the array.
                return None
        return handle_to(array_of(element)) if self.chance(0.2) else array_of(element)
