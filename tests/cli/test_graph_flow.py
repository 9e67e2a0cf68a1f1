"""What the nodes of a graph do, in both modes."""

from graphs import GraphTest, call, event, function, get, graph, node, operator, put, say, variable


def sequence(id, *targets):
    return node(id, "sequence", then={f"then{index}": target for index, target in enumerate(targets)})


def branch(id, condition, true=None, false=None):
    outputs = {"true": true, "false": false}
    return node(id, "branch", {"condition": condition}, {pin: target for pin, target in outputs.items() if target})


class Flow(GraphTest):
    def test_loops_and_switches(self):
        lines = self.play(graph(
            event("Start", "all"), sequence("all", "count", "each", "until", "moods"),
            node("count", "for", {"first": 1, "last": "@limit"}, {"body": "pick", "completed": "counted"}),
            operator("limit", "-", 5, "@n"), get("n"),
            node("pick", "switch", {"value": "@count.index"}, {"1": "one", "3": "shrink", "default": "other"}, cases=[1, 3]),
            say("one", "one"), put("shrink", "n", 1), say("other", "other {i}", i="@count.index"), say("counted", "counted"),
            node("each", "forEach", {"array": "@words"}, {"body": "word", "completed": "left"}), get("words"),
            node("word", "switch", {"value": "@each.item"}, {"stop now": "each.break", "default": "item"}, cases=["stop now"]),
            say("item", "{i}: {w}", i="@each.index", w="@each.item"), say("left", "left"),
            node("until", "while", {"condition": "@small"}, {"body": "double", "completed": "doubled"}),
            operator("small", "<", "@n", 100), put("double", "n", "@twice"), operator("twice", "*", "@n", 2), say("doubled", "{n}", n="@n"),
            node("moods", "switch", {"value": "@mood"}, {"Angry": "angry"}), get("mood"), say("angry", "angry"),
            variables=[variable("n", "int"), variable("words", "array<string>", ["a", "b", "stop now", "c"]), variable("mood", "Mood", "Angry")],
        ), {"scripts/mood.as": "enum Mood { Calm, Angry }"})
        self.assertEqual(lines, ["one", "other 2", "other 4", "counted", "0: a", "1: b", "left", "128", "angry"])

    def test_gates_remember_between_events(self):
        lines = self.play(graph(
            event("Update", "tick"), put("tick", "n", "@more", "all"), operator("more", "+", "@n", 1), get("n"),
            sequence("all", "once", "gate", "turns", "when", "use"),
            node("once", "doOnce", then={"completed": "make"}),
            call("make", "Scene::CreateEntity", {"name": "@name"}), node("name", "format", {"n": "@n"}, text="made at {n}"),
            node("gate", "gate", {"startClosed": True}, {"exit": "through"}), say("through", "through {n}", n="@n"),
            node("turns", "flipFlop", then={"b": "b"}), say("b", "b {a}", a="@turns.isA"),
            node("when", "switch", {"value": "@n"}, {"1": "gate.open", "2": "once.reset", "3": "gate.toggle"}, cases=[1, 2, 3]),
            say("use", "{name}", name="@made"), get("name", "made", "@make"),
            variables=[variable("n", "int")],
        ), frames=4)
        self.assertEqual(lines, ["made at 1", "through 2", "b false", "made at 1", "through 3", "made at 3", "b false", "made at 3"])

    def test_wires_join_and_loop_back(self):
        lines = self.play(graph(
            event("Start", "step"), event("OnEnable", "report"),
            put("step", "n", "@more", "odd"), operator("more", "+", "@n", 1), get("n"), get("odds"),
            branch("odd", "@is_odd", "tally", "again"), operator("rest", "%", "@n", 2), operator("is_odd", "==", "@rest", 1),
            put("tally", "odds", "@more_odds", "again"), operator("more_odds", "+", "@odds", 1),
            branch("again", "@below", "step", "report"), operator("below", "<", "@n", 300000),
            say("report", "{n} {odds}", n="@n", odds="@odds"),
            variables=[variable("n", "int"), variable("odds", "int")],
        ))
        self.assertEqual(lines, ["300000 150000"] * 2)

    def test_a_wire_may_end_at_a_join_before_a_loop(self):
        lines = self.play(graph(
            event("Start", "first"), branch("first", True, "joined", "joined"), branch("joined", False, "loop"),
            branch("loop", True, "loop"), event("OnEnable", "say"), say("say", "ended")))
        self.assertEqual(lines, ["ended"])

    def test_a_loop_that_two_events_enter_at_different_nodes_uses_no_stack(self):
        lines = self.play(graph(
            event("Start", "step"), event("OnEnable", "again"),
            put("step", "n", "@more", "again"), operator("more", "+", "@n", 1), get("n"),
            branch("again", "@below", "step", "report"), operator("below", "<", "@n", 3000000), say("report", "{n}", n="@n"),
            variables=[variable("n", "int")],
        ), {"cherub.json": {"timeoutMs": 0}})
        self.assertEqual(lines, ["3000000"] * 2)

    def test_a_pure_node_is_worked_out_for_each_reader_and_any_other_keeps_its_result(self):
        lines = self.play(graph(
            event("Start", "kept"), call("kept", "Next", then="first"), call("peek", "Peek"),
            say("first", "{k} {a} {b}", "second", k="@kept", a="@peek", b="@peek"), say("second", "{k} {a}", k="@kept", a="@peek"),
        ), {"scripts/count.as": "int n; int Next() { return ++n; } [Pure] int Peek() { return ++n; }"})
        self.assertEqual(lines, ["1 2 2", "1 3"])

    def test_functions_recurse_and_give_several_results(self):
        number = [variable("n", "int")]
        lines = self.play(graph(
            event("Start", "walk"), call("walk", "Walk", {"n": 2}, "split"), call("fact", "Factorial", {"n": 5}),
            call("split", "Split", {"n": 47}, "show"),
            say("show", "{f} {tens} {ones} {w}", f="@fact", tens="@split.tens", ones="@split.text", w="@walk"),
            functions=[
                function("Factorial", node("f", "entry", then="f_small"), branch("f_small", "@f_less", false="f_many"),
                         operator("f_less", "<", "@f.n", 2), operator("f_before", "-", "@f.n", 1), call("f_inner", "Factorial", {"n": "@f_before"}),
                         operator("f_product", "*", "@f.n", "@f_inner"), node("f_many", "return", {"product": "@f_product"}),
                         pure=True, parameters=number, results=[variable("product", "int", 1)]),
                function("Split", node("s", "entry", then="s_end"), get("n", "s_n"), get("base", "s_base"), operator("s_tens", "/", "@s_n", "@s_base"),
                         operator("s_ones", "%", "@s_n", "@s_base"), node("s_text", "convert", {"value": "@s_ones"}, type="string"),
                         node("s_end", "return", {"tens": "@s_tens", "text": "@s_text"}),
                         parameters=[*number, variable("base", "int", 10)], results=[variable("tens", "int"), variable("text", "string")]),
                # Two outputs of a sequence share a node, so the function has several methods.
                function("Walk", node("w", "entry", then="w_both"), sequence("w_both", "w_note", "w_deeper", "w_note", "w_end"), get("seen", "w_seen"),
                         call("w_note", "insertLast", {"target": "@w_seen", "value": "@w.n"}, "w_say"),
                         say("w_say", "{n} has {count}", n="@w.n", count="@w_count"), call("w_count", "length", {"target": "@w_seen"}),
                         branch("w_deeper", "@w_more", "w_call", "w_early"), operator("w_more", ">", "@w.n", 1), operator("w_less", "-", "@w.n", 1),
                         call("w_call", "Walk", {"n": "@w_less"}), node("w_early", "return", {"result": -1}), node("w_end", "return", {"result": "@w.n"}),
                         parameters=number, results=[variable("result", "int")], locals=[variable("seen", "array<int>")]),
            ],
        ))
        self.assertEqual(lines, ["2 has 1", "1 has 1", "2 has 2", "120 4 7 2"])

    def test_structs_arrays_and_operators(self):
        lines = self.play(graph(
            event("Start", "move"), node("made", "make", {"x": 1, "z": 2.5}, type="vec3"), operator("scaled", "*", 2, "@made"),
            put("move", "position", "@scaled", "lift"), get("position"), put("lift", "y", 7, "store", target="@position"),
            node("list", "makeArray", {"item0": "@position", "item1": [1, 1, 1]}, count=2), put("store", "points", "@list", "change"), get("points"),
            node("second", "getItem", {"array": "@points", "index": 1}), put("change", "x", -3, "replace", target="@second"),
            node("replace", "setItem", {"array": "@points", "index": 0, "item": "@sum"}, "show"), operator("sum", "+", "@position", "@second"),
            node("first", "getItem", {"array": "@points"}), node("parts", "break", {"value": "@first"}),
            node("whole", "convert", {"value": "@parts.z"}, type="int"), operator("half", "/", "@whole", 4.0), operator("minus", "negate", "@half"),
            operator("same", "!=", "@first", "@second"), operator("both", "&&", "@same", True),
            node("which", "select", {"condition": "@both", "ifTrue": "differ", "ifFalse": "agree"}), operator("joined", "+", "@which", "@whole"),
            call("least", "min", {"a": "@parts.y", "b": 3}), get("tint"), get("g", target="@tint"), get("low"), get("grid"),
            node("row", "getItem", {"array": "@grid", "index": 1}), call("where", "find", {"target": "@row", "value": 4}),
            say("show", "{p} {m} {j} {l} {g} {low} {w}", p="@first", m="@minus", j="@joined", l="@least", g="@g", low="@low", w="@where"),
            variables=[variable("points", "array<vec3>"), variable("tint", "Color", "#10ff20"), variable("low", "int64", -2**63),
                       variable("grid", "array<array<int>>", [[1], [3, 4]])],
        ))
        self.assertEqual(lines, ["(-1, 8, 6) -1.5 differ6 3 255 -9223372036854775808 1"])

    def test_casts_validity_and_the_nodes_of_self(self):
        lines = self.play(graph(
            event("Start", "other"), call("other", "Scene::CreateEntity", {"name": "Other"}, "add"),
            call("add", "AddScript", {"target": "@other"}, "cast", type="Guard"), call("found", "GetScript", {"target": "@other", "name": "Guard"}),
            node("cast", "cast", {"object": "@found"}, {"then": "wrong"}, type="Guard"),
            node("wrong", "cast", {"object": "@found"}, {"failed": "health"}, type="Main"), get("health", "points", "@cast.result"),
            operator("one", "==", "@add", "@found"), say("health", "{h} {same} {v}", "destroy", h="@points", same="@one", v="@there"),
            node("there", "isValid", {"object": "@other"}, pure=True), call("destroy", "Destroy", {"target": "@other"}, "valid"),
            node("valid", "isValid", {"object": "@add"}, {"invalid": "off"}), call("off", "SetActive", {"active": False}, "state"),
            get("active"), say("state", "{a} {v}", a="@active", v="@there"),
        ), {"scripts/guard.as": "class Guard : Behaviour { int health = 9; }"})
        self.assertEqual(lines, ["9 true true", "false false"])

    def test_text_stays_text(self):
        text = '"); throw("x"); // \\ \\n \n\r\t\x01 """ */ #include "a" é {'
        described = {"description": text, "attributes": 'Tooltip("] class X {} [\\"")'}
        result = self.in_both_modes("run", self.game(graph(
            event("Start", "plain"), say("plain", text, "filled"), say("filled", text + "{v}}", v="@text"), get("text"),
            variables=[variable("text", "string", text, id=text, **described)], **described,
        )), "--frames", 1)
        self.assertEqual(result.stdout, f"{text}\n{text}{text}}}\n".replace("\r", "\n"))

    def test_any_id_and_a_member_that_hides_a_function(self):
        lines = self.play(graph(
            event("Start", "class"), call("class", "Random::Int", {"low": 4, "high": 4}, "say"), operator("1-a", "+", "@class", 1), operator("1_a", "+", "@1-a", 1),
            operator("vec3", "+", "@1_a", "@abs"), get("abs"), call("this", "abs", {"value": "@vec3"}), say("say", "{v}", v="@this"),
            variables=[variable("abs", "int", -10)],
        ))
        self.assertEqual(lines, ["4"])

    def test_deep_and_widely_shared_graphs(self):
        size = 300
        nodes = [event("Start", "b0"), operator("p0", "+", "@n", 1), get("n"), say(f"b{size}", "{n} {p}", n="@n", p=f"@p{size}")]
        for i in range(size):
            after = f"b{i + 1}"
            nodes += [operator(f"l{i}", "&", f"@p{i}", 255), operator(f"r{i}", "^", f"@p{i}", i), operator(f"p{i + 1}", "+", f"@l{i}", f"@r{i}"),
                      put(f"b{i}", "n", f"@l{i}", f"c{i}"),
                      node(f"c{i}", "for", then={"body": after}) if i % 3 else branch(f"c{i}", True, after)]
        def value(n, count):
            p = n + 1
            for i in range(count):
                p = (p & 255) + (p ^ i)
            return p
        n = 0
        for i in range(size):
            n = value(n, i) & 255
        self.assertEqual(self.play(graph(*nodes, variables=[variable("n", "int")])), [f"{n} {value(n, size)}"])


class Waiting(GraphTest):
    STEP = call("step", "Time::StepCount")

    def test_a_delay_lets_a_sequence_go_on_and_ignores_a_second_call(self):
        lines = self.play(graph(
            event("Start", "all"), self.STEP, sequence("all", "first", "second", "after", "again"),
            call("first", "Later", {"what": "first"}), call("second", "Later", {"what": "second"}), say("after", "after"),
            node("later", "customEvent", then="wait", name="Later", parameters=[variable("what", "string")]),
            node("wait", "delay", {"seconds": 0.5}, {"completed": "done"}), say("done", "{what} at {s}", "both", what="@later.what", s="@step"),
            sequence("both", "wait", "again"),
            node("again", "delay", {"seconds": 0.75}, {"completed": "never"}, retriggerable=True), say("never", "never"),
        ), frames=100)
        self.assertEqual(lines, ["after", "second at 30", "second at 60", "second at 90"])

    def test_a_timeline_plays_reverses_and_loops_with_either_numbers(self):
        tracks = [{"name": "height", "keys": [{"time": 0, "value": 0}, {"time": 1, "value": 8, "curve": "constant"}]},
                  {"name": "offset", "type": "vector", "keys": [{"time": 0, "value": [1, 2, 3]}]},
                  {"name": "half", "type": "event", "keys": [{"time": 0.5}]}]
        beats = [{"name": "beat", "type": "event", "keys": [{"time": 0.25}]}]
        main = graph(
            event("Start", "both"), sequence("both", "lift.playFromStart", "clock"), self.STEP,
            node("lift", "timeline", then={"update": "move", "half": "half", "finished": "end"}, name="Lift"),
            put("move", "y", "@lift.height", target="@position"), get("position"), say("half", "half {s}", s="@step"),
            say("end", "end {s} {p} {o} {r}", "back", s="@step", p="@position", o="@lift.offset", r="@lift.reversed"),
            node("back", "doOnce", then={"completed": "lift.reverse"}),
            node("clock", "timeline", then={"beat": "beat"}, name="Clock"), say("beat", "beat {s}", s="@step"),
            timelines=[{"name": "Lift", "tracks": tracks}, {"name": "Clock", "length": 1, "loop": True, "tracks": beats}],
        )
        for numbers in ("float", "fixed"):
            with self.subTest(numbers):
                lines = self.play(main, {"cherub.json": {"numbers": numbers}}, frames=140)
                self.assertEqual(lines, ["beat 15", "half 30", "end 60 (0, 8, 0) (1, 2, 3) false", "beat 75", "half 90",
                                         "end 120 (0, 0, 0) (1, 2, 3) true", "beat 135"])
