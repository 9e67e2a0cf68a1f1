"""Expressions that make, find and call objects."""

from .expressions import COMPARISONS, Expressions
from .model import INT, UINT, Body, Scope, Variable, handle_to


class Objects(Expressions):
    def reference(self, type, scope, depth):
        """An expression of a type that is not a value."""
        p = self.program
        if type.kind == "handle":
            return (p.chance(0.98) and self.handle(type, scope, depth)) or "null"
        if type.kind == "funcdef":
            return self.function_handle(type, scope, depth)
        return self.copy(type, scope, depth)

    def copy(self, type, scope, depth, is_held=False):
        """An object or array to copy from. A held one outlives whatever the copying releases."""
        below = max(depth - 1, 0)
        acts = depth > 0 and not scope.is_pure
        return (
            self.program.first_of(
                (4, lambda: self.local(type, scope) if is_held else self.place(type, scope)),
                (2, lambda: self.construction(type, scope, below)),
                (3 * acts, lambda: self.call(type, scope, below)),
                (3 * acts, lambda: self.object_arithmetic(type, scope, below)),
                (1 * acts, lambda: self.choice(scope, below, lambda: self.local(type, scope))),
            )
            or f"{type}()"
        )

    def construction(self, type, scope, depth):
        p = self.program
        if scope.is_pure:
            return None
        if type.kind == "array":
            if type.element.is_value:
                return f"{type}({p.between(2, 4)}, {self.value(type.element, scope, depth)})"
            return f"({type} = {self.initialiser_list(type, scope, 0)})"
        made = p.classes[type]
        if made.is_interface or made not in scope.classes:
            return None
        return f"{type}({self.arguments(made.constructor, scope, depth) if p.chance(0.7) else ''})"

    def fresh(self, type, scope, depth):
        """A new object that a handle of the type can point to."""
        p = self.program
        wanted = p.class_of(type)
        kinds = [each.type for each in p.classes.values() if each.is_a(wanted)] if wanted else [type.element]
        return p.first_of(*((1, lambda kind=kind: self.construction(kind, scope, depth)) for kind in kinds))

    def initialiser_list(self, type, scope, depth):
        element = type.element

        def item():
            if element.kind == "array":
                return self.initialiser_list(element, scope, 0)
            if element.kind == "funcdef":
                return self.function_name(element, scope) or "null"
            return self.value(element, scope, depth)

        return "{" + ", ".join(item() for _ in range(self.program.pick([2, 3, 3, 3, 4]))) + "}"

    def handle(self, type, scope, depth):
        """Something that converts to the handle type, and is not the word null."""
        p = self.program
        wanted = p.class_of(type)
        below = max(depth - 1, 0)
        acts = depth > 0 and not scope.is_pure
        kinds = [each.type for each in p.classes.values() if each.is_a(wanted)] if wanted else [type.element]
        owner = scope.body.owner

        def exact():
            # Not a cast: the stock compiler miscompiles a branch that casts a variable to its own type.
            return p.first_of((2, lambda: self.place(type, scope)), (1, lambda: self.call(type, scope, below)))

        def downcast():
            text = self.handle(handle_to(p.pick(wanted.parents).type), scope, below)
            return text and f"cast<{type.element}>({text})"

        return p.first_of(
            *((6 / len(kinds), lambda kind=kind: self.place(handle_to(kind), scope)) for kind in kinds),
            *((2 / len(kinds), lambda kind=kind: self.place(kind, scope)) for kind in kinds),
            *((3 / len(kinds), lambda kind=kind: self.construction(kind, scope, below)) for kind in kinds),
            (3 * acts, lambda: self.call(handle_to(p.pick(kinds)), scope, below)),
            (1 * acts * bool(wanted), lambda: self.choice(scope, below, exact)),
            (0.7 * bool(depth and wanted and wanted.parents), downcast),
            (2 * bool(owner and owner.type in kinds), lambda: "this"),
            (0.5 * (p.weak_target in kinds), lambda: "watched.get()"),
        )

    def function_name(self, type, scope):
        signature = self.program.funcdefs[type]
        names = [each.name for each in self.program.functions if self.has_signature(each, signature)]
        return self.program.pick(names) if names else None

    @staticmethod
    def has_signature(function, signature):
        return function.parameters is signature.parameters

    def function_handle(self, type, scope, depth):
        p = self.program
        signature = p.funcdefs[type]

        def delegate():
            # The stock collector tracks delegates.
            owners = [each for each in p.classes.values() if not each.is_timed]
            pairs = [(owner, each) for owner in owners for each in owner.methods if self.has_signature(each, signature)]
            if not pairs or scope.is_pure:
                return None
            owner, method = p.pick(pairs)
            target = self.place(handle_to(owner.type), scope) or self.place(owner.type, scope)
            return target and f"{signature.name}({target}.{method.name})"

        def anonymous():
            parameters = [
                Variable(p.name("a"), each.type, is_constant="const" in each.passing) for each in signature.parameters
            ]
            small = [each for each in scope.callable_functions if each.is_small]
            inner = Scope([*p.globals, *parameters], scope.classes, Body(signature.result), small, is_small=True)
            names = ", ".join(each.name for each in parameters)
            return f"{signature.name}(function({names}) {{ return {self.value(signature.result, inner, 2)}; }})"

        return (
            p.first_of(
                (2, lambda: self.place(type, scope)),
                (2, lambda: self.function_name(type, scope)),
                (4, delegate),
                (2 * (depth > 0), anonymous),
            )
            or "null"
        )

    def call(self, type, scope, depth, returns_reference=False):
        """Of a function, method or function handle. A type of None accepts any result."""
        p = self.program

        def fits(function):
            if type is None:
                return True
            return function.result == type and (function.returns_reference or not returns_reference)

        def invoke(callee, function):
            arguments = self.arguments(function, scope, depth) if callee else None
            return None if arguments is None else f"{callee}({arguments})"

        def method(owner, function):
            if scope.body.owner and scope.body.owner.is_a(owner) and p.chance(0.4):
                return invoke(function.name, function)
            if returns_reference:  # The stock compiler frees a temporary receiver before it assigns into it.
                receiver = self.place(handle_to(owner.type), scope.pure()) or self.place(owner.type, scope.pure())
            else:
                receiver = self.handle(handle_to(owner.type), scope, depth)
            return invoke(receiver and f"{receiver}.{function.name}", function)

        options = [(2, lambda each=each: invoke(each.name, each)) for each in scope.callable_functions if fits(each)]
        if not scope.is_small:
            for owner in p.classes.values():
                options += [
                    (1, lambda owner=owner, each=each: method(owner, each)) for each in owner.methods if fits(each)
                ]
            for held, each in p.funcdefs.items():
                if fits(each):
                    options.append((3, lambda held=held, each=each: invoke(self.place(held, scope), each)))
        return p.first_of(*options)

    def arguments(self, function, scope, depth):
        parameters = list(function.parameters)
        while parameters and parameters[-1].default and self.program.chance(0.5):
            parameters.pop()
        arguments = [self.argument(each, scope, depth) for each in parameters]
        return None if None in arguments else ", ".join(arguments)

    def argument(self, parameter, scope, depth):
        type = parameter.type
        if parameter.passing.endswith("&inout"):
            # The stock compiler does not keep anything but a local alive for the callee.
            return self.local(type, scope)
        if parameter.passing.endswith("&out"):
            place = self.place(type, scope.pure(), to_write=True)
            return "void" if not place else f"@{place}" if type.kind == "handle" else place
        return self.value(type, scope, depth)

    def member_of_result(self, type, scope, depth):
        """A field or element of a temporary, which is then the last reference to its object."""
        p = self.program
        holders = [each for each in p.classes if type in self.paths_from(each)]
        if not holders:
            return None
        holder = p.pick(holders)
        made = p.first_of(
            (2, lambda: self.call(p.pick([holder, handle_to(holder)]), scope, depth)),
            (1, lambda: self.construction(holder, scope, depth)),
        )
        return made and self.member_of(made, holder, type, scope.pure())

    def with_extra(self, extra, scope, depth):
        """(an object whose class has the extra, its class), or (None, None)."""
        owners = [each for each in scope.classes if extra in each.extras]
        if not owners or scope.is_small:
            return None, None
        owner = self.program.pick(owners)
        return self.handle(handle_to(owner.type), scope, depth), owner

    def object_measure(self, scope, depth):
        def use(extra, form, argument=INT):
            receiver, _ = self.with_extra(extra, scope, depth)
            return receiver and form.format(receiver, self.value(argument, scope, depth))

        return self.program.first_of(
            (2, lambda: use("accessor", "{}.level")),
            (1, lambda: use("index", "{}[{}]", UINT)),
            (1, lambda: use("call", "{}.opCall({})")),
            (1, lambda: use("conversion", "int({})")),
        )

    def object_comparison(self, scope, depth):
        left, owner = self.with_extra("comparison", scope, depth)
        return left and f"({left} {self.program.pick(COMPARISONS)} {self.copy(owner.type, scope, depth)})"

    def object_arithmetic(self, type, scope, depth):
        owner = self.program.classes.get(type)
        if not owner or f"arithmetic {type}" not in owner.extras or scope.is_small:
            return None
        left, right, scale = self.copy(type, scope, depth), self.copy(type, scope, depth), self.value(INT, scope, depth)
        return self.program.pick([f"({left} + {right})", f"({scale} * {left})", f"(-{left})"])
