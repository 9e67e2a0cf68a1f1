"""Statements and blocks. Whatever keeps a loop finite or a value defined is outside the parts that shrinking drops."""

from .model import BOOL, DICTIONARY, DOUBLE, INT, INT64, STRING, UINT, VOID, Variable, array_of, handle_to
from .objects import Objects
from .source import optional


class Statements(Objects):
    def block(self, scope, count, nesting, ending=None):
        """Statements in a scope of their own. It ends by showing its variables, and then with ending(scope)."""
        p = self.program
        inner = scope.inner()
        text = "".join(optional(self.statement(inner, nesting) + "\n") for _ in range(count))
        declared = inner.variables[len(scope.variables) :]
        text += "".join(optional(self.show(each.name, each.type) + "\n") for each in declared if p.chance(0.7))
        scope.body.has_closed_timed_scope |= any(p.is_timed(each.type) for each in declared)
        return text + (ending(inner) if ending else "")

    def braced(self, scope, nesting, ending=None):
        return "{\n" + self.block(scope, self.program.between(1, 3), nesting - 1, ending) + "}"

    def statement(self, scope, nesting):
        p = self.program
        nests = nesting > 0
        has_objects = bool(p.classes)
        return p.first_of(
            (6, lambda: self.declaration(scope)),
            (6, lambda: self.ended(self.assignment(p.any_value(), scope, 2))),
            (1, lambda: self.ended(self.step(self.any_number(), scope))),
            (3, lambda: self.show_expression(scope)),
            (6, lambda: self.call_statement(scope)),
            (4 * has_objects, lambda: self.rebinding(scope)),
            (2 * has_objects * (not scope.is_small), lambda: self.use_after_drop(scope)),
            (1.5, lambda: self.copying(scope)),
            (4 * p.has("arrays"), lambda: self.array_change(scope)),
            (1.5 * (STRING in p.values), lambda: self.string_change(scope)),
            (3 * p.has("dictionary"), lambda: self.dictionary_use(scope)),
            (3 * p.has("extras"), lambda: self.operator_use(scope)),
            (2 * bool(p.weak_target), lambda: f"@watched = {self.value(handle_to(p.weak_target), scope, 1)};"),
            (1, lambda: f"if ({self.value(BOOL, scope, 1)}) {self.jump(scope)}"),
            (3 * nests, lambda: self.branch(scope, nesting)),
            (3 * nests * (scope.loops < 2), lambda: self.loop(scope, nesting)),
            (1 * nests, lambda: self.switch(scope, nesting)),
            (4 * nests * p.has("exceptions"), lambda: self.attempt(scope, nesting)),
        )

    @staticmethod
    def ended(text):
        return text and text + ";"

    def show(self, text, type):
        """Prints something about a variable, or about any expression if it is not a vec3."""
        if type.kind in ("integer", "enum"):
            return f"show{'Unsigned' if type.is_unsigned else 'Signed'}({text});"
        if type.kind == "vec3":
            return f"showReal({text}.{self.program.pick('xyz')});"
        if type.is_value:
            return f"{dict(real='showReal', bool='showBool', string='println')[type.kind]}({text});"
        if type.kind == "handle":
            return f"if ({text} !is null) {{ {self.show(text, type.element)} }}"
        if type.kind == "array":
            counter = self.program.name("n")
            item = self.show(f"{text}[{counter}]", type.element)
            return f"for (uint {counter} = 0; {counter} < {text}.length(); {counter}++) {{ {item} }}"
        if type.kind == "object":
            return f"{text}.show();"
        return f"showUnsigned({text}.getSize());" if type == DICTIONARY else f"showBool({text} is null);"

    def show_expression(self, scope):
        type = self.program.any_value()
        return self.show(self.value(type, scope, 3), type)

    def declaration(self, scope):
        p = self.program
        type, name = p.any_type(scope.classes), p.name("v")
        is_constant = type.is_value and p.chance(0.1)
        if type.kind == "array" and p.chance(0.7):
            start = f" = {self.initialiser_list(type, scope, 1)}"
        elif type.kind == "object" and p.chance(0.6):
            start = f"({self.arguments(p.classes[type].constructor, scope, 1)})" if p.chance(0.7) else ""
        elif is_constant and type.is_primitive:
            # A constant that the compiler can fold would make `variable` return constant expressions.
            start = f" = tries < 0 ? {self.literal(type)} : {self.value(type, scope, 2)}"
        else:
            start = f" = {self.value(type, scope, 2)}"
        scope.variables.append(Variable(name, type, is_constant=is_constant))
        return f"{'const ' * is_constant}{type} {name}{start};"

    def call_statement(self, scope):
        p = self.program
        type = p.any_value()
        shown = p.chance(0.4) and self.call(type, scope, 1)
        return self.show(shown, type) if shown else self.ended(self.call(None, scope, 1))

    def reachable(self, scope, kinds):
        found = {type: 0 for each in scope.variables for type in self.paths_from(each.type) if type.kind in kinds}
        return self.program.pick(list(found)) if found else None

    def rebinding(self, scope):
        type = self.reachable(scope, ("handle", "funcdef"))
        target = type and self.place(type, scope, to_write=True)
        if not target:
            return None
        # The stock VM releases before it retains, so `@h = h` can free the object.
        others = scope.inner()
        others.variables = [each for each in scope.variables if each.name != target or self.has_parts(each)]
        source = self.value(type, others, 2)
        return None if source.endswith(f"\x02{target}\x03") else f"@{target} = {source};"

    def has_parts(self, variable):
        return len(self.paths_from(variable.type)[variable.type]) > 1

    def use_after_drop(self, scope):
        """Takes a handle from a variable, overwrites that variable, and only then uses the object."""
        p = self.program
        type = handle_to(p.pick(list(p.classes)))
        holder = self.place(type, scope.pure(), to_write=True)
        if not holder:
            return None
        name = p.name("v")
        fresh = (p.chance(0.9) and self.fresh(type, scope, 0)) or "null"
        drop = p.first_of((2, lambda: f"@{holder} = {fresh};"), (1, lambda: self.ended(self.call(None, scope, 1))))
        scope.variables.append(Variable(name, type))
        return f"{type} {name} = {holder};\n{optional(drop)}\n{optional(self.show(name, type))}"

    def copying(self, scope):
        type = self.reachable(scope, ("object", "array"))
        target = type and self.place(type, scope, to_write=True)
        return target and f"{target} = {self.copy(type, scope, 2, is_held=True)};"

    def array_change(self, scope):
        p = self.program
        array, element = self.any_array_place(scope.pure(), to_write=True)
        if not array:
            return None

        def item():
            return self.value(element, scope, 1)

        refillable = element.kind not in ("handle", "funcdef", "array")
        change = p.first_of(
            (5, lambda: f"insertLast({item()})"),
            (2, lambda: f"insertAt({p.between(0, 2)}, {item()})"),
            (2, lambda: f"removeAt({self.index(array, scope)})"),
            (1, lambda: "removeLast()"),
            (0.5, lambda: f"removeRange({p.between(0, 2)}, {p.between(0, 2)})"),
            (1.5 if refillable else 0.3, lambda: f"resize({p.between(1, 9)})"),
            (0.5, lambda: f"reserve({p.between(0, 40)})"),
            (1, lambda: "reverse()"),
            (2 * self.is_ordered(element), lambda: p.pick(["sortAsc()", "sortDesc()"])),
            (1 * self.is_ordered(element), lambda: "sort(function(a, b) { return a > b; })"),
        )
        if element.is_value and p.chance(0.07):
            return f"if ({array}.length() < 6) {array}.insertAt(0, {self.construction(array_of(element), scope, 0)});"
        return f"{array}.{change};"

    def string_change(self, scope):
        p = self.program
        text = self.place(STRING, scope.pure(), to_write=True)
        return text and p.first_of(
            (2, lambda: f"if ({text}.length() < 40) {text} += {self.place(STRING, scope.pure())};"),
            (2, lambda: f"if (!{text}.isEmpty()) {text}[0] = {p.between(65, 90)};"),
            (1, lambda: f"{text}.insert(0, {self.literal(STRING)});"),
            (1, lambda: f"{text}.erase(0, {p.between(0, 3)});"),
            (1, lambda: f"{text}.resize({p.between(0, 20)});"),
        )

    def dictionary_use(self, scope):
        p = self.program
        dictionary, key, name = self.dictionary(scope), self.key(scope), p.name("v")
        type = p.pick([each for each in [*p.values, INT64, DOUBLE] if each.kind != "enum"])
        # The stock collector tracks dictionaries.
        untimed = [each.type for each in p.classes.values() if not each.is_timed]

        def store_handle(held):
            return f"{{ {held}@ {name} = {self.value(handle_to(held), scope, 1)}; @{dictionary}[{key}] = {name}; }}"

        def load_handle(held):
            return f"{{ {held}@ {name} = cast<{held}>({dictionary}[{key}]); {self.show(name, handle_to(held))} }}"

        def declare():
            pairs = ", ".join(
                f'{{"k{index}", {self.value(p.pick([INT64, DOUBLE, STRING]), scope, 1)}}}' for index in range(2)
            )
            scope.variables.append(Variable(name, DICTIONARY))
            return f"dictionary {name} = {{{pairs}}};"

        return p.first_of(
            (3, lambda: f"{dictionary}.set({key}, {self.value(type, scope, 1)});"),
            (3, lambda: f"{dictionary}[{key}] = {self.value(type, scope, 1)};"),
            (3, lambda: f"{{ {type} {name}; if ({dictionary}.get({key}, {name})) {self.show(name, type)} }}"),
            (1, lambda: f"showBool({dictionary}.delete({key}));"),
            (1, declare),
            (
                0.5,
                lambda: f'{{ array<string>@ {name} = {dictionary}.getKeys(); {name}.sortAsc(); println(join({name}, ",")); }}',
            ),
            (2 * bool(untimed), lambda: store_handle(p.pick(untimed))),
            (2 * bool(untimed), lambda: load_handle(p.pick(untimed))),
        )

    def operator_use(self, scope):
        p = self.program

        def use(extra, form):
            receiver, owner = self.with_extra(extra, scope, 1)
            # In a compound assignment, the stock compiler leaks a temporary receiver, or releases it too early.
            if receiver and " = " not in form:
                receiver = self.place(handle_to(owner.type), scope.pure())
            return receiver and form.format(receiver, self.value(INT, scope, 2))

        def increment():
            owners = [each.type for each in scope.classes if f"increment {each.type}" in each.extras]
            target = (
                owners
                and not scope.is_small
                and self.place(p.pick([*owners, *map(handle_to, owners)]), scope, to_write=True)
            )
            return target and p.pick([f"showSigned({target}++);", f"({target} += {self.value(INT, scope, 1)}).key--;"])

        return p.first_of(
            (2, lambda: use("accessor", p.pick(["{}.level = {};", "{}.level += {};"]))),
            (2, increment),
            (1, lambda: use("index", p.pick(["{}[1] = {};", "{}[0] ^= {};"]))),
        )

    def jump(self, scope):
        p = self.program
        return p.first_of(
            (3 * bool(scope.loops), lambda: p.pick(["break;", "continue;"])),
            (1, lambda: self.returning(scope)),
            (1 * p.has("exceptions"), lambda: f'throw("thrown " + {self.value(INT, scope, 1)});'),
        )

    def returning(self, scope, depth=2):
        result = scope.body.result
        return "return;" if result == VOID else f"return {self.value(result, scope, depth)};"

    def branch(self, scope, nesting):
        text = f"if ({self.value(BOOL, scope, 2)}) {self.braced(scope, nesting)}"
        return text + (optional(f" else {self.braced(scope, nesting)}") if self.program.chance(0.4) else "")

    def loop(self, scope, nesting):
        p = self.program
        counter, limit = p.name("i"), p.between(1, 3)
        array, _ = self.any_array_place(scope.pure())
        also = f" && {self.value(BOOL, scope, 1)}" if p.chance(0.2) else ""
        body = self.braced(scope.inner(Variable(counter, UINT, is_constant=True), loops=scope.loops + 1), nesting)
        forms = [
            f"for (uint {counter} = 0; {counter} < {limit}{also}; {counter}++) {body}",
            f"uint {counter} = {limit};\nwhile ({counter}-- > 0{also}) {body}",
            f"uint {counter} = 0;\ndo {body} while (++{counter} < {limit}{also});",
        ]
        over_array = f"for (uint {counter} = 0; {counter} < {array}.length(); {counter}++) {{ if ({counter} > 4) break;{body[1:]}"
        return over_array if array and p.chance(0.6) else p.pick(forms)

    def switch(self, scope, nesting):
        p = self.program
        type = p.pick([each for each in p.values if each.kind == "enum" or (each.kind == "integer" and each.bits < 64)])
        text = f"switch ({self.value(type, scope, 1)} % 7) {{\n"
        labels = [f"case {label}" for label in p.random.sample([0, 1, 2, 3, 4, 5, 6, 100], p.between(1, 4))]
        for label in labels + ["default"] * p.chance(0.6):
            text += optional(f"{label}: {{\n{self.block(scope, 1, nesting - 1)}}}{' break;' * p.chance(0.7)}\n")
        return text + "}"

    def attempt(self, scope, nesting):
        # The stock VM's catch leaks an object whose slot a closed scope used.
        if scope.body.has_closed_timed_scope:
            return None
        p = self.program

        def fault(inner):
            return optional(f"fail({self.value(INT, inner, 1)});\n") if p.chance(0.5) else ""

        # `tries++` keeps the catch from clearing a handle that is declared just before it.
        body = self.braced(scope, nesting, fault)
        return f"tries++; try {body} catch {{\ncaught();\n{self.block(scope, p.between(0, 1), nesting - 1)}}}"
