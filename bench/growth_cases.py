"""A project of any size for each feature, and the command that uses the feature."""

import json
from dataclasses import dataclass
from typing import Any, Callable, Iterator

Files = dict[str, str]
Entity = dict[str, Any]
SCENE = "scenes/main.json"


@dataclass
class Case:
    name: str
    size: int  # a usual one
    files: Callable[[int], Files]
    command: str  # in the project's folder
    is_warm: bool = False


def each(size: int, text: str) -> str:
    """The text for each `#` below the size. `#+` is the next number."""
    return "".join(text.replace("#+", str(i + 1)).replace("#", str(i)) + "\n" for i in range(size))


def each_file(size: int, path: str, text: str) -> Files:
    return {path.replace("#", str(i)): text.replace("#+", str(i + 1)).replace("#", str(i)) for i in range(size)}


def scene(*entities: Entity) -> str:
    return json.dumps({"entities": entities})


def entity(number: int, behaviour: str, parent: int = 0, **fields: object) -> Entity:
    values = [{"name": name, "value": value} for name, value in fields.items()]
    behaviours = [{"name": behaviour, "fields": values}]
    return {"id": number, "name": f"e{number}", "parent": parent or None, "behaviours": behaviours}


def script(text: str) -> Files:
    return {"scripts/game.as": text, SCENE: scene()}


UNIT = """class Unit# : Behaviour {
    [EditAnywhere] int health = #; [Serialize] Entity friend; array<string> log;
    void Update(float dt) {
        if (health > 3) log.insertLast("hit " + Hit(1));
    }
    int Hit(int amount) {
        transform.position.x += amount;
        return health -= amount;
    }
}"""
WAITING_UNIT = "class C# : Behaviour { void Start() { StartCoroutine(Routine(this.R)); } void R() { Wait(#); } }"
LUA_UNIT = """local Unit# = Behaviour:extend()
Unit#.health = 1#
function Unit#:Update(dt) if self.health > 3 then self:Hit(1) end end
---@param amount integer
function Unit#:Hit(amount) self.health = self.health - amount end
return Unit#"""
GRAPH = json.dumps(
    {
        "parent": "Behaviour",
        "variables": [{"name": "n", "type": "int"}],
        "nodes": [
            {"id": "start", "kind": "event", "name": "Start", "next": {"then": "set"}},
            {"id": "set", "kind": "set", "name": "n", "values": {"value": 1}},
        ],
    }
)
C_UNIT = """typedef struct CHB_CLASS(Blueprintable) Part# { chb_behaviour base; CHB_PROPERTY() int n; } Part#;
CHB_FUNCTION() static inline int Part#_Get(Part# *self) { return self->n; }"""
SHIP = "class Ship : Behaviour { [EditAnywhere] int health; [Serialize] Entity friend; }"


def classes(size: int) -> Files:
    units = scene(*(entity(i + 1, f"Unit{i}", health=7) for i in range(size)))
    return each_file(size, "scripts/unit#.as", UNIT) | {SCENE: units}


def lua_classes(setting: str) -> Callable[[int], Files]:
    def files(size: int) -> Files:
        sources = each_file(size, "scripts/unit#.lua", LUA_UNIT)
        return sources | {SCENE: classes(size)[SCENE], "cherub.json": json.dumps({"lua": setting})}

    return files


def in_function(text: str) -> Callable[[int], Files]:
    return lambda n: script(f"int t; array<int> a; void F() {{ {each(n, text)} }} void G() {{ StartCoroutine(F); }}")


def code_cases() -> Iterator[Case]:
    for command in "check .", "classes . --json", "defs .", "new class . Fresh", "export . --out out":
        yield Case(f"classes: {command.split(' .')[0]}", 200, classes, command)
    yield Case("classes: run", 200, classes, "run . --frames 1")
    yield Case("classes: warm run", 200, classes, "run . --frames 1", True)
    yield Case("classes: reload", 200, classes, "run . --frames 2 --reload-at 1", True)
    yield Case(
        "classes: run beside a graph", 200, lambda n: classes(n) | {"scripts/G.graph.json": GRAPH}, "run . --frames 1"
    )
    for setting in "vm", "native":
        yield Case(f"Lua classes, {setting}: run", 100, lua_classes(setting), "run . --frames 1")
    yield Case("Lua classes: defs", 100, lua_classes("vm"), "defs .")
    shapes: list[tuple[str, int, Callable[[int], Files]]] = [
        ("graphs", 100, lambda n: script("") | each_file(n, "scripts/G#.graph.json", GRAPH)),
        ("C classes", 30, lambda n: script("") | {"scripts/p.h": "#include <cherub/cherub.h>\n" + each(n, C_UNIT)}),
        (
            "ancestors",
            15,
            lambda n: script("class C0 {}" + each(n, "class C#+ : C# { int n#; int F() { return n#; } }")),
        ),
        ("fields", 300, lambda n: script(f"class C : Behaviour {{ {each(n, '[EditAnywhere] int n# = #;')} }}")),
        ("methods", 300, lambda n: script(f"class C {{ int n; {each(n, 'int F#() { return n + #; }')} }}")),
        ("globals", 500, lambda n: script(each(n, 'string g# = "text #"; int F#() { return g#.length(); }'))),
        ("callers", 300, lambda n: script(each(n, "void F#() { F#+(); F#+(); }") + f"void F{n}() {{ Wait(1); }}")),
        ("branches", 300, in_function('if (t > #) { string s = "a" + t; t += s.length(); }')),
        ("loops", 100, in_function("for (uint i = 0; i < a.length(); i++) t += a[i] * #;")),
        ("waits", 50, in_function("int v# = t; Wait(1); t += v#;")),
        ("coroutine classes", 100, lambda n: script(each(n, WAITING_UNIT))),
        ("elements of a list", 2000, lambda n: script(f"array<int> a = {{ {each(n, '#,')} 0 }};")),
        ("templates", 100, lambda n: script(SHIP) | each_file(n, "templates/t#.json", scene(entity(1, "Ship")))),
    ]
    for name, size, files in shapes:
        yield Case(f"{name}: run", size, files, "run . --frames 1")
    yield Case(
        "scenes: check",
        100,
        lambda n: script(SHIP) | each_file(n, "scenes/s#.json", scene(entity(1, "Ship"))),
        "check .",
    )
    yield Case("classes: native run", 10, classes, "run . --frames 1 --mode native")
    yield Case(
        "tests", 200, lambda n: script(each(n, "[Test] void T#() { Wait(0.1); Assert::Equal(#, #); }")), "test ."
    )


def tree(parent_of: Callable[[int], int]) -> Callable[[int], Files]:
    def ships(size: int, changed: int = -1) -> str:
        return scene(
            *(entity(i, "Ship", parent_of(i), health=int(i % 9 == changed), friend=1) for i in range(1, size + 2))
        )

    return lambda n: script(SHIP) | {SCENE: ships(n), "ours.json": ships(n, 1), "theirs.json": ships(n, 2)}


def instances(size: int) -> Files:
    template = scene(entity(1, "Ship"), entity(2, "Ship", 1, friend=1), entity(3, "Ship", 2))
    placed = scene(*({"id": i + 1, "name": f"e{i + 1}", "template": "ship"} for i in range(size + 1)))
    return script(SHIP) | {"templates/ship.json": template, SCENE: placed}


def scene_cases() -> Iterator[Case]:
    run, change = "run . --frames 1 --dump dump.json", f"scene set {SCENE} e1 Ship.health 5"
    for shape, files in ("wide", tree(lambda i: int(i > 1))), ("deep", tree(lambda i: i - 1)), ("placed", instances):
        yield Case(f"{shape} scene: run and dump", 2000, files, run, True)
        yield Case(f"{shape} scene: set", 2000, files, change, True)
        yield Case(f"{shape} scene: export", 2000, files, "export . --out out", True)
        yield Case(f"{shape} scene: verify", 2000, files, "verify . --frames 1", True)
        if shape != "placed":
            yield Case(f"{shape} scene: merge", 2000, files, f"scene merge {SCENE} ours.json theirs.json", True)
    renamed = script(SHIP.replace("health", "armour"))["scripts/game.as"]
    for command in "scene migrate . Ship.health armour", "scene discard .":
        yield Case(
            f"orphans: {command.split()[1]}",
            2000,
            lambda n: tree(lambda _: 0)(n) | {"scripts/game.as": renamed},
            command,
        )


PLAYED = """class Ship : Behaviour { int n; void Update(float dt) { n++; } void Tick() { n++; } void Hear(int) { n++; }
    void Live() { for (;;) Wait(0.05); } void Put(float) {} }
class Idle : Behaviour {} class Link { Link@ next, previous; } funcdef void Listener(int);
array<Entity> all; array<TaskHandle@> tasks; array<int> numbers; dictionary map; string text; Link@ head;
Entity New(int i) { all.insertLast(Scene::CreateEntity("e" + i % 1000)); return all[all.length() - 1]; }
Ship@ NewShip(int i) { return New(i).AddScript<Ship>(); }
class Main : Behaviour { void Start() { StartCoroutine(Routine(this.Play)); } void Play() { BODY } }"""
# EACH loops `i` over the size.
DESTROY = "EACH all[i].Destroy();"
PLAYS = {
    "Find": 'EACH New(i); EACH Scene::Find("e" + i % 1000).Destroy();',
    "renaming": 'EACH New(i); EACH all[SIZE - 1 - i].name = "same";' + DESTROY,
    "children": "EACH New(i).parent = entity; EACH all[i].SetActive(false);" + DESTROY,
    "descendants": "New(0); EACH New(i).parent = all[i]; all[0].SetActive(false); all[0].Destroy();",
    "behaviours of one entity": "New(0); EACH all[0].AddScript<Ship>(); WaitSteps(1); all[0].Destroy();",
    "switching": "EACH NewShip(i); EACH all[i].SetActive(false); WaitSteps(1); EACH all[SIZE - 1 - i].SetActive(true);",
    "spawning": 'EACH all.insertLast(Scene::Spawn("ship")); WaitSteps(1);' + DESTROY,
    "timers": "EACH Timer::Every(0.02 + i % 97 * 0.01, Routine(NewShip(i).Tick)); WaitSteps(5);" + DESTROY,
    "timers of one owner": "EACH tasks.insertLast(Timer::After(1 + i, Routine(this.Play))); EACH tasks[i].Stop();",
    "coroutines": "EACH StartCoroutine(Routine(NewShip(i).Live)); WaitSteps(5);" + DESTROY,
    "tweens": "EACH Tween::Number(0, 1, 1, Tween::NumberSetter(NewShip(i).Put)); WaitSteps(5);" + DESTROY,
    "listeners": "EACH Events::Listen(Listener(NewShip(i).Hear)); Events::Broadcast(1);" + DESTROY,
    "timeline keys": 'Timeline line; EACH line.AddKey("x", i * 0.001, i);'
    'EACH { line.time = i * 0.001; line.Number("x"); }',
    "saves": 'EACH StartCoroutine(Routine(NewShip(i).Live)); Save::Write("a"); WaitSteps(2);'
    'if (Save::LoadCount() == 0) Save::Load("a");',
    "cycles": "EACH { Link l; @l.next = head; if (head !is null) @head.previous = l; @head = l; } @head = null;",
    "strings": 'EACH text = text + i + ","; text = join(text.split(","), " "); EACH text.findFirst(" ", i);',
    "arrays": "EACH numbers.insertLast(i * 7919 % 1000); numbers.sortAsc();"
    " numbers.sortDesc(); EACH numbers.removeLast();",
    "dictionaries": 'EACH map["k" + i] = i; map.getKeys(); EACH { map.delete("k" + i); map["n" + i] = i; }',
}
LUA_PLAYED = """local Main = Behaviour:extend()
function Main:Tick() end
function Main:Live() while true do Wait(0.05) end end
function Main:Start() BODY end
return Main"""
LUA_PLAYS = {
    "entities": 'EACH Scene.CreateEntity("e" .. i):AddScript("Idle") end EACH Scene.Find("e" .. i):Destroy() end',
    "coroutines": "EACH StartCoroutine(self.Live, self) end",
    "strings": 'local t = {} EACH t[#t + 1] = ("%d"):format(i) end local s = table.concat(t, " "):gsub("1", "22")'
    ' for w in s:gmatch("%d+") do t[1] = w end',
    "tables": 'local t, m = {}, {} EACH table.insert(t, i * 7919 % 1000) m["k" .. i] = i end table.sort(t)'
    " for k in pairs(m) do m[k] = nil end",
    "saves": 'EACH Scene.CreateEntity("e"):AddScript("Idle") end Save.Write("a")',
}


def play(body: str) -> Callable[[int], Files]:
    text = PLAYED.replace("BODY", body).replace("EACH", "for (int i = 0; i < SIZE; i++)")
    others = {
        SCENE: scene(entity(1, "Main")),
        "templates/ship.json": scene(entity(1, "Ship"), entity(2, "Idle", 1)),
        "cherub.json": json.dumps({"timeoutMs": 0}),
    }
    return lambda n: {"scripts/game.as": text.replace("SIZE", str(n))} | others


def lua_play(body: str, setting: str) -> Callable[[int], Files]:
    text = LUA_PLAYED.replace("BODY", body)
    others = {
        SCENE: scene(entity(1, "Main")),
        "scripts/idle.lua": "local Idle = Behaviour:extend()\nIdle.n = 0\n"
        "function Idle:Start() self.n = 1 end\nreturn Idle",
        "cherub.json": json.dumps({"timeoutMs": 0, "lua": setting}),
    }
    return lambda n: {"scripts/main.lua": text.replace("EACH", f"for i = 1, {n} do")} | others


def play_cases() -> Iterator[Case]:
    for name, body in PLAYS.items():
        yield Case(name, 10_000, play(body), "run . --frames 9", True)
    for setting in "vm", "native":
        for name, body in LUA_PLAYS.items():
            yield Case(f"Lua {name}, {setting}", 10_000, lua_play(body, setting), "run . --frames 9", True)


CASES = [*code_cases(), *scene_cases(), *play_cases()]
