"""Writes a random Lua program that stays inside the typed profile, and whose output Lua defines exactly.

    generate.py SEED

Variables mix kinds freely, so many operations fail: those are run under pcall, and their messages are compared too.
Their places are not, since lua5.4 misplaces a division by zero.
"""

import random
import sys

INTEGERS = ["0", "1", "2", "3", "7", "-1", "-5", "64", "255", "1000003", "math.maxinteger", "math.mininteger"]
FLOATS = ["0.0", "0.5", "2.0", "-1.5", "1e15", "2^53", "3.25", "1e-3"]
STRINGS = ['""', '"a"', '"12"', '"1.5"', '"hello world"', '"a text that is too long to be a short one"']
PRELUDE = """\
local function show(value)
    if value ~= value then return "nan" end
    return type(value) == "table" and "table" or type(value) == "function" and "function" or tostring(value)
end
local function report(ok, ...)
    local line = tostring(ok)
    for i = 1, select("#", ...) do line = line .. " " .. show((select(i, ...))) end
    print((line:gsub("%S+:%d+: ", ""):gsub(" %(%a+ '[^']*'%)", ""):gsub("%-nan", "nan")))
end
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.scope = []  # (name, sort, is_assignable)
        self.in_loop = False
        self.budget = 70

    def fresh(self, sort, is_assignable=True):
        self.names += 1
        self.scope.append((f"{sort}{self.names}", sort, is_assignable))
        return self.scope[-1][0]

    def variable(self, sort, to_assign=False):
        names = [name for name, own, assignable in self.scope if own == sort and (assignable or not to_assign)]
        return self.random.choice(names) if names else None

    def expression(self, sort, depth=3):
        pick = self.random.choice
        if depth <= 0 or self.random.random() < 0.2:
            known = self.variable(sort)
            return known if known and self.random.random() < 0.75 else self.literal(sort)
        template = pick(FORMS[sort])
        parts = template.split("@")
        for at in range(1, len(parts), 2):
            parts[at] = self.expression(parts[at], depth - 1)
        return "".join(parts)

    def literal(self, sort):
        pick = self.random.choice
        choices = {
            "int": lambda: f"({pick(INTEGERS)})",
            "key": lambda: f"({self.random.randint(-1, 5)})",
            "num": lambda: f"({pick(INTEGERS + FLOATS)})",
            "text": lambda: f"({pick(STRINGS)})",
            "flag": lambda: pick(["true", "false"]),
            "any": lambda: pick(["(nil)", "(false)", self.literal("num"), self.literal("text")]),
            "list": lambda: "({" + ", ".join(self.literal("num") for _ in range(self.random.randint(0, 4))) + "})",
            "map": lambda: "({})",
            "record": lambda: f"({{x = {self.literal('num')}, name = {self.literal('text')}}})",
            "func": lambda: "(function(a, b) return b, a end)",
        }
        return choices[sort]()

    def block(self, depth, declared=(), in_loop=None):
        outer, was_in_loop = len(self.scope), self.in_loop
        self.scope += declared
        self.in_loop = self.in_loop if in_loop is None else in_loop
        lines = [self.statement(depth - 1) for _ in range(self.random.randint(1, 4))]
        result = self.expression("any", 2), self.expression("num", 1)
        del self.scope[outer:]
        self.in_loop = was_in_loop
        return "\n".join(lines), result

    def fill(self, template):
        parts = template.split("@")
        parts[1::2] = [self.expression(sort, 2) for sort in parts[1::2]]
        return "".join(parts)

    def compound(self, depth):
        self.names += 1
        index, item = f"i{self.names}", f"v{self.names}"
        kind = self.random.randrange(7)
        if kind == 0:
            return f"if {self.expression('flag')} then\n{self.block(depth)[0]}\nelse\n{self.block(depth)[0]}\nend"
        if kind == 1:
            bounds = self.random.choice(["1, 3", "3, 1, -1", "0, 1, 0.5", "1, 2.5", "0, 5, 2"])
            return f"for {index} = {bounds} do\n{self.block(depth, [(index, 'num', False)], True)[0]}\nend"
        if kind == 2:
            head = f"for {index}, {item} in ipairs({self.expression('list', 1)}) do\nif {index} > 4 then break end"
            return f"{head}\n{self.block(depth, [(index, 'key', False), (item, 'num', True)], True)[0]}\nend"
        if kind == 3:
            body = self.block(depth, [(index, "key", False)], True)[0]
            return f"local {index} = 0\nrepeat\n{index} = {index} + 1\ndo\n{body}\nend\nuntil {index} >= 2"
        body, (first, second) = self.block(depth, [(index, "any", True), (item, "num", True)], False)
        if kind == 4:
            return f"report(pcall(function({index}, {item})\n{body}\nreturn {first}\nend, {self.fill('@any@, @num@')}))"
        ending = f"if {index} then return {first} end\nreturn {first}, {second}"
        return f"local {self.fresh('func', False)} = function({index}, {item})\n{body}\n{ending}\nend"

    def statement(self, depth):
        self.budget -= 1
        chance = self.random.random()
        sort = self.random.choice(["int", "num", "num", "text", "any", "flag", "list", "map", "record", "key"])
        if chance < 0.22 and depth > 0 and self.budget > 0:
            return self.compound(depth)
        if chance < 0.42:
            value = self.expression(sort)
            return f"local {self.fresh(sort)} = {value};"
        if chance < 0.55 and self.variable(sort, True):
            return f"{self.variable(sort, True)} = {self.expression(sort)};"
        if chance < 0.58 and self.in_loop:
            return f"if {self.expression('flag', 1)} then break end"
        return self.fill(self.random.choice(STATEMENTS)) + ";"

    def program(self):
        sections = []
        for sort in ("int", "num", "text", "any", "list", "map", "record"):
            value = self.literal(sort)
            sections.append(f"local {self.fresh(sort)} = {value};")
        while self.budget > 0:
            sections.append(f"report(pcall(function()\n{self.block(3)[0]}\nend))")
            if self.random.random() < 0.3:
                sort = self.random.choice(["int", "num", "any", "list", "map"])
                value = self.literal(sort)
                sections.append(f"local {self.fresh(sort)} = {value};")
        return PRELUDE + "\n".join(sections) + "\n"


def binary(left, operators, right):
    return [f"(@{left}@ {operator} @{right}@)" for operator in operators.split()]


FORMS = {
    "int": [
        *binary("int", "+ - * // % & | ~ << >>", "int"),
        *["(-@int@)", "(~@int@)", "#@text@", "#@list@", "math.abs(@int@)", "math.min(@int@, @int@)", "@key@"],
    ],
    "key": ["(@int@ % 6)", "(@int@ % 4 - 1)"],
    "num": [
        *binary("num", "+ - * / // %", "num"),
        *["@int@", "(@num@ ^ 2)", "(-@num@)", "math.max(@num@, @num@)", "math.abs(@num@)", "math.sqrt(@num@)"],
        *["(@list@[@key@] or @num@)", "@record@.x", "(@flag@ and @num@ or @num@)", "(tonumber(@text@) or 1)"],
    ],
    "text": [
        *["(@text@ .. @text@):sub(-50)", "(@text@ .. @int@):sub(-50)", "show(@any@)", "@text@:sub(@key@, - @key@)"],
        *["@text@:upper()", "type(@any@)", "@record@.name", "string.format('%5d|%-3s', @int@, @flag@)"],
    ],
    "flag": [
        *binary("num", "< <= > >= == ~=", "num"),
        *binary("any", "== ~=", "any"),
        *binary("flag", "and or", "flag"),
        *["(not @any@)", "(@text@ < @text@)", "(@list@ == @list@)"],
    ],
    "any": [
        *binary("any", "and or", "any"),
        *["@num@", "@text@", "@flag@", "@list@[@key@]", "@map@[@text@]", "@map@[@key@]", "@record@.extra"],
        *["(@func@(@any@, @num@))", "(@text@:find('o', @key@, true))", "(@text@:byte(@key@))"],
    ],
    "list": ["({@num@, @num@})", "(@flag@ and @list@ or @list@)"],
    "map": ["({[@text@] = @any@})", "(@flag@ and @map@ or @map@)"],
    "record": ["({x = @num@, name = @text@, extra = @any@})", "(@flag@ and @record@ or @record@)"],
    "func": ["(@flag@ and @func@ or @func@)"],
}

STATEMENTS = [
    *["report(true, @any@, @num@)", "report(true, @int@, @text@)", "report(true, @func@(@any@, @num@))"] * 2,
    *["table.insert(@list@, @num@)", "report(true, table.remove(@list@))", "report(true, table.concat(@list@, ','))"],
    *["report(pcall(function() table.insert(@list@, @key@, @num@) end))", "do local t = @list@ t[#t + 1] = @num@ end"],
    *["do local t = @list@ t[#t] = nil end", "@map@[@text@] = @any@", "@map@[@key@] = @any@", "@map@[@key@] = nil"],
    *["@record@.x = @num@", "@record@.extra = @any@"],
    "do local a, b = @any@, @any@ a, b = b, a report(true, a, b) end",
    "do local n = 0 for _ in pairs(@map@) do n = n + 1 end print(n) end",
    "do local copy, n = {}, 0 for k, v in pairs(@record@) do copy[k], n = v, n + 1 end report(true, n, copy.x, copy.extra) end",
    "do local t, n = @map@, 0 local k = next(t) while k ~= nil do n, k = n + 1, next(t, k) end print(n) end",
    "report(true, @record@[@flag@ and 'extra' or @text@])",
    "do local t = @record@ t[@flag@ and 'extra' or 'other'] = @any@ report(true, t.other) end",
    "do local t = {} for i = 1, @key@ + 7 do t[i] = i end report(true, select(-1, @any@, table.unpack(t))) end",
    "report(true, coroutine.wrap(function(a) coroutine.yield(a, @num@) end)(@any@))",
    *[f"report(pcall(function(a, b) return a {operator} b end, @any@, @any@))" for operator in "+ // < .. & %".split()],
]

if __name__ == "__main__":
    print(Generator(int(sys.argv[1])).program(), end="")
