"""A whole program: its types, globals, functions and classes.

Each program uses a random few of the features, so that it stays small and those few meet often.
"""

from dataclasses import replace

from .model import (
    BOOL,
    DICTIONARY,
    DOUBLE,
    ENUM,
    FLOAT,
    INT,
    INTEGERS,
    STRING,
    VEC3,
    VOID,
    Body,
    Class,
    Function,
    Parameter,
    Program,
    Scope,
    Type,
    Variable,
    handle_to,
)
from .source import optional
from .statements import Statements

FEATURES = {
    "classes": 0.8,
    "arrays": 0.55,
    "exceptions": 0.6,
    "funcdefs": 0.3,
    "dictionary": 0.15,
    "extras": 0.35,
    "weakref": 0.15,
}
FUEL = 25

# Operators and accessors, all over the field `key`. {C} is the class, and {int} is a random expression.
EXTRAS = {
    "accessor": "int get_level() property {{ return key ^ {int}; }}\nvoid set_level(int level) property {{ key = level + {int}; }}",
    "index": "int &opIndex(uint at) {{ key += at; return key; }}",
    "call": "int opCall(int by) {{ return key * by + {int}; }}",
    "conversion": "int opConv() const {{ return key + 1; }}",
    "comparison": "int opCmp(const {C} &in other) const {{ return key % 3 - other.key % 3; }}",
    "arithmetic {C}": "{C} opAdd(const {C} &in other) const {{ {C} sum; sum.key = key + other.key; return sum; }}\n"
    "{C} opMul_r(int by) const {{ {C} product = this; product.key *= by; return product; }}\n"
    "{C} opNeg() const {{ {C} negated; negated.key = -key; return negated; }}",
    "increment {C}": "{C}@ opAddAssign(int by) {{ key += by ^ {int}; return this; }}\nint opPostInc() {{ return key++; }}",
    "assignment": "{C} &opAssign(const {C} &in other) {{ key = other.key + 1; return this; }}",
}


def has_destructors(seed):
    return seed % 2 == 1


def generate(seed, size=1):
    """The body of a namespace that defines `void run()`, with the marks of `source.optional`."""
    return Declarations(Program(seed)).write(has_destructors(seed), size)


class Declarations(Statements):
    def write(self, with_destructors, size):
        p = self.program
        self.choose_features(with_destructors)
        text = optional("enum Mood { Calm, Angry = 3, Sad, Wild = -2 }\n") * (ENUM in p.values)
        # Everything is declared before any body is written, so that every body can use it.
        if p.has("funcdefs"):
            text += self.declare_funcdef()
        if p.has("classes"):
            self.declare_classes(p.between(1, 2 + size))
        text += self.declare_globals()
        for index in range(p.between(1, 2 + size)):
            p.functions.append(self.signature(p.name("f"), is_small=index == 0 or p.chance(0.4), is_method=False))
        text += "".join(optional(self.function(each)) for each in p.functions)
        text += "".join(optional(self.class_definition(each)) for each in p.classes.values())
        return text + self.entry_point(size + 1)

    def choose_features(self, with_destructors):
        p = self.program
        p.features = {name for name, share in FEATURES.items() if p.chance(share)}
        if with_destructors:
            p.features |= {"classes", "destructors"}
        others = [*INTEGERS, FLOAT, FLOAT, DOUBLE, DOUBLE, BOOL, ENUM, VEC3, VEC3, *[STRING] * 5]
        p.values = [INT, *(p.pick(others) for _ in range(p.between(1, 4)))]

    def declare_funcdef(self):
        p = self.program
        types = [p.any_value() for _ in range(p.between(0, 2))]
        parameters = [Parameter(each, "{}" if each.is_primitive else p.pick(["{}", "const {} &in"])) for each in types]
        signature = Function(p.name("Callback"), p.any_value(), parameters)
        p.funcdefs[Type("funcdef", f"{signature.name}@")] = signature
        return optional(f"funcdef {self.heading(signature)[0]};\n")

    def declare_classes(self, count):
        p = self.program
        is_watched = p.has("destructors") or p.has("weakref")
        if p.chance(0.3):
            interface = Class(Type("object", p.name("I")), is_watched, is_interface=True)
            p.classes[interface.type] = interface
        for index in range(count):
            made = Class(Type("object", p.name("C")), is_watched and (index == 0 or p.chance(0.6)), p.chance(0.45))
            kin = [each for each in p.classes.values() if each.is_timed == made.is_timed and not each.is_final]
            if kin and (index == 0 or p.chance(0.75)):
                made.parents = [p.pick(kin)]
            p.classes[made.type] = made
        for each in p.classes.values():
            self.declare_members(each)
        if p.has("weakref"):
            p.weak_target = next(each.type for each in p.classes.values() if each.is_timed and not each.is_interface)

    def earlier_classes(self, owner):
        classes = list(self.program.classes.values())
        return classes[: classes.index(owner)]

    @staticmethod
    def base_of(owner):
        return next((each for each in owner.parents if not each.is_interface), None)

    def declare_members(self, owner):
        p = self.program
        for parent in owner.parents:
            owner.fields, owner.methods = list(parent.fields), list(parent.methods)
            owner.extras = parent.extras - {"comparison", "assignment"}
        owner.methods += [self.signature(p.name("m"), p.chance(0.5), True, owner) for _ in range(p.between(0, 2))]
        if owner.is_interface:
            return
        owner.constructor = Function(owner.type.name, VOID, [Parameter(p.any_value()) for _ in range(p.between(1, 2))])
        if not self.base_of(owner):
            owner.fields.append(Variable("key", INT, is_local=False))
            owner.extras = {each.format(C=owner.type) for each in EXTRAS if p.has("extras") and p.chance(0.4)}
        for _ in range(p.between(0, 3)):
            type = p.any_type(self.earlier_classes(owner))
            if self.may_hold(owner, type):
                is_often_null = type.kind in ("handle", "funcdef") and not self.is_earlier(type, owner)
                owner.fields.append(Variable(p.name("x"), type, is_local=False, is_often_null=is_often_null))

    def is_earlier(self, type, owner):
        """Whether the type is made only of values and of classes that precede the owner."""
        if type.element:
            return self.is_earlier(type.element, owner)
        held = self.program.classes.get(type)
        return type.is_value or (held in self.earlier_classes(owner) and not held.is_interface)

    def may_hold(self, owner, type):
        """A timed class holds nothing that would make the stock collector track it, and no other holds a timed one."""
        p = self.program
        if not owner.is_timed:
            return not p.is_timed(type)
        if type.kind == "handle":
            held = p.class_of(type)
            return bool(held and held.is_final) and self.may_hold(owner, type.element)
        if type.kind == "array":
            return self.may_hold(owner, type.element)
        return type.is_value or (p.is_timed(type) and self.is_earlier(type, owner))

    def declare_globals(self):
        p = self.program
        types = [p.any_value() for _ in range(2)] + [p.any_type() for _ in range(p.between(1, 2))]
        types += [handle_to(each) for each in p.classes if p.chance(0.7)] + [DICTIONARY] * p.has("dictionary")
        # An object held by value would outlive its program.
        p.globals = [Variable(p.name("g"), handle_to(each) if each.kind == "object" else each, False) for each in types]
        text = "".join(optional(self.definition(each) + "\n") for each in p.globals)
        return text + (optional(f"weakref<{p.weak_target}> watched;\n") if p.weak_target else "")

    def definition(self, variable):
        return f"{variable.type} {variable.name}{f' = {self.literal(variable.type)}' * variable.type.is_value};"

    def signature(self, name, is_small, is_method, owner=None):
        p = self.program
        if p.funcdefs and p.chance(0.4):
            return replace(p.pick(list(p.funcdefs.values())), name=name, is_small=is_small)
        if p.chance(0.12) and not (owner and owner.is_interface):
            return Function(name, INT if is_method else p.pick(p.globals[:2]).type, [], True, returns_reference=True)
        if p.classes and not is_method and p.chance(0.15):
            # Nothing else in a statement may use a handle that the call replaces, so this one returns nothing.
            changed = Parameter(handle_to(p.pick(list(p.classes))), "{} &out")
            return Function(name, VOID, [changed, Parameter(INT)], is_small)
        parameters = [self.parameter() for _ in range(p.between(0, 3))]
        if parameters and parameters[-1].passing == "{}" and parameters[-1].type.is_value and p.chance(0.4):
            parameters[-1].default = self.literal(parameters[-1].type)
        return Function(name, VOID if p.chance(0.15) else p.any_type(), parameters, is_small)

    def parameter(self):
        type = self.program.any_type()
        if type.is_value:
            return Parameter(type, self.program.pick(["{}", "{}", "{}", "const {} &in", "{} &in", "{} &out"]))
        if type.kind in ("object", "array"):
            return Parameter(type, self.program.pick(["{}", "const {} &in", "{} &in", "{} &inout", "{} &inout"]))
        return Parameter(type)

    def heading(self, function):
        """(its declaration, its parameters as variables, the statements that give its outputs a value)."""
        variables, declared, outputs = [], [], ""
        for each in function.parameters:
            name = self.program.name("a")
            # The stock compiler miscompiles some reads of a handle output, so nothing else sees one.
            is_hidden = each.passing.endswith("&out") and each.type.kind == "handle"
            variables.append(Variable(name, each.type, is_constant=is_hidden or each.passing.startswith("const")))
            declared.append(f"{each.passing.format(each.type)} {name}{f' = {each.default}' * bool(each.default)}")
            if each.passing.endswith("&out") and each.type.is_value:
                outputs += f" {name} = {self.literal(each.type)};"
        result = f"{function.result} {'&' * function.returns_reference}"
        return f"{result}{function.name}({', '.join(declared)})", variables, outputs

    def scope(self, variables=(), result=VOID, owner=None, small_before=None):
        """For a small body, `small_before` lists the functions that precede it."""
        p = self.program
        functions = p.functions if small_before is None else [each for each in small_before if each.is_small]
        visible = [*p.globals, *(owner.fields if owner else []), *variables]
        return Scope(visible, list(p.classes.values()), Body(result, owner), functions, small_before is not None)

    def function(self, function, owner=None):
        p = self.program
        heading, parameters, outputs = self.heading(function)
        if function.returns_reference:
            roots = owner.fields if owner else [each for each in p.globals if each.type.is_value]
            target = p.pick(
                [each.name + "[0]" * depth for each in roots for depth in self.depths(each.type, function.result)]
            )
            return f"{heading} {{ return {target}; }}\n"
        earlier = p.functions if owner else p.functions[: p.functions.index(function)]
        scope = self.scope(parameters, function.result, owner, earlier if function.is_small else None)

        def ending(inner):
            if parameters and parameters[0].is_constant and parameters[0].type.kind == "handle":
                return optional(f"@{parameters[0].name} = {self.value(parameters[0].type, inner, 2)};\n")
            return "" if function.result == VOID else self.returning(inner) + "\n"

        if function.is_small:
            return f"{heading} {{{outputs}\n{self.block(scope, p.between(function.result == VOID, 1), 0, ending)}}}\n"
        guard = f"if (--fuel < 0) return{f' {self.literal(function.result)}' * (function.result != VOID)};"
        base = owner and self.base_of(owner)
        if base and function in base.methods and p.chance(0.6):
            guard += optional(f"\n{base.type}::{function.name}({', '.join(each.name for each in parameters)});")
        return f"{heading} {{{outputs} {guard}\n{self.block(scope, p.between(1, 3), 1, ending)}}}\n"

    def depths(self, type, wanted):
        """How many indices lead from the type to the wanted one: a list of one number, or of none."""
        if type.kind == "array":
            return [depth + 1 for depth in self.depths(type.element, wanted)]
        return [0] * (type == wanted)

    def class_definition(self, owner):
        p = self.program
        if owner.is_interface:
            methods = "".join(optional(f"{self.heading(each)[0]};\n") for each in owner.methods)
            return f"interface {owner.type} {{\nvoid show();\n{methods}}}\n"
        base = self.base_of(owner)
        fields = owner.fields[len(base.fields) if base else 0 :]
        methods = [each for each in owner.methods if not base or each not in base.methods or p.chance(0.6)]
        members = [self.definition(each) + "\n" for each in fields]
        members += [self.function(each, owner) for each in methods]
        parents, text = [str(each.type) for each in owner.parents], ""
        if not base and p.chance(0.2):
            parents.append(p.name("Mixin"))
            text = f"mixin class {parents[-1]} {{\n{''.join(map(optional, members))}}}\n"
            members = []
        members += self.life_cycle(owner, base, fields) + ([] if base else self.extras(owner))
        inherits = f" : {', '.join(parents)}" * bool(parents)
        return (
            f"{text}{'final ' * owner.is_final}class {owner.type}{inherits} {{\n{''.join(map(optional, members))}}}\n"
        )

    def life_cycle(self, owner, base, fields):
        """The constructors, the destructor and `show`."""
        p = self.program
        heading, parameters, _ = self.heading(owner.constructor)
        # Constructors call no function and make only earlier classes, so that they end. They keep `this` to themselves.
        scope = Scope(
            [*parameters, *(each for each in p.globals if each.type.is_value or each.type == DICTIONARY)],
            self.earlier_classes(owner),
            is_small=True,
        )
        start = f"super({self.arguments(base.constructor, scope, 0)});\n" if base and p.chance(0.7) else ""
        filled = [each for each in fields if each.type.kind != "object" and self.is_earlier(each.type, owner)]
        body = "".join(optional(self.filling(each, scope, 1)) for each in filled)
        bare = replace(scope, variables=scope.variables[len(parameters) :])
        default = "".join(optional(self.filling(each, bare, 0)) for each in filled if not each.type.is_value)
        shown = [self.show(each.name, each.type) for each in fields if self.is_shallow(each.type)]
        members = [
            f"{owner.type}() {{\n{default}}}\n",
            f"{heading.removeprefix('void ')} {{\n{start}{body}}}\n",
            f"void show() {{ {f'{base.type}::show(); ' if base else ''}{' '.join(map(optional, shown))} }}\n",
        ]
        if owner.is_timed and p.has("destructors"):
            if not base:
                members.append(f"int id = born(); ~{owner.type}() {{ died(id); {self.last_words()} }}\n")
            elif p.chance(0.6):
                members.append(f'~{owner.type}() {{ println("~{owner.type}"); }}\n')
        return members

    def last_words(self):
        """A destructor may read or change a global, so that no access to it can move across a release."""
        p = self.program
        variable = p.pick(p.globals[:2])
        change = f"{variable.name} += {variable.type}(key % 5);" if variable.type.is_number else ""
        return optional(p.pick(["", change, self.show(variable.name, variable.type)]))

    def is_shallow(self, type):
        """Whether showing it cannot lead back to the owner."""
        return self.is_shallow(type.element) if type.kind == "array" else type.is_value or type.kind == "object"

    def filling(self, variable, scope, depth):
        if variable.type.kind == "array":
            return f"{variable.name} = {self.construction(variable.type, scope, depth)};\n"
        if variable.type.kind == "handle":
            return f"@{variable.name} = {self.fresh(variable.type, scope, depth) or 'null'};\n"
        at = "@" * (variable.type.kind == "funcdef")
        return f"{at}{variable.name} = {self.value(variable.type, scope, depth)};\n"

    def extras(self, owner):
        scope = self.scope(owner=owner, small_before=self.program.functions)
        chosen = [form for name, form in EXTRAS.items() if name.format(C=owner.type) in owner.extras]
        return [form.format(C=owner.type, int=self.value(INT, scope, 1)) + "\n" for form in chosen]

    def entry_point(self, part_count):
        """`run` fills the globals, runs each part whatever the others throw, and shows and drops what is left."""
        p = self.program
        held = [each for each in p.globals if not each.type.is_value and each.type != DICTIONARY]
        empty = replace(self.scope(small_before=[]), variables=[each for each in p.globals if each not in held])
        parts = ["".join(optional(self.filling(each, empty, 1)) for each in held)]
        parts += [self.block(self.scope(), p.between(3, 6), 2) for _ in range(part_count)]
        parts.append("".join(optional(self.show(each.name, each.type) + "\n") for each in p.globals))
        text = "".join(optional(f"void part{index}() {{\n{body}}}\n") for index, body in enumerate(parts))
        calls = [f"fuel = {FUEL}; try {{ part{index}(); }} catch {{ caught(); }}\n" for index in range(len(parts))]
        drops = [
            f"{each.name}.resize(0);\n" if each.type.kind == "array" else f"@{each.name} = null;\n" for each in held
        ]
        return f"{text}void run() {{\n{''.join(map(optional, calls + drops))}}}\n"
