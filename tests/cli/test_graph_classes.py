"""A graph is a class like any other, and its faults are reported on its nodes."""

import json

from graphs import GraphTest, call, event, function, get, graph, node, operator, put, say, scene_of, variable
from harness import user_files

TURRET = {
    "scripts/turret.h": """
        #include <cherub/cherub.h>
        typedef struct CHB_CLASS(Blueprintable) Turret { chb_behaviour base; CHB_PROPERTY(EditAnywhere, Default = 10) int health; } Turret;
        CHB_FUNCTION() void Turret_Damage(Turret *self, int amount);
        CHB_EVENT(Abstract) void Turret_Defeated(Turret *self, int excess);
        CHB_EVENT() int Turret_Armour(Turret *self);
    """,
    "scripts/turret.c": """
        #include "turret.h"
        int Turret_Armour(Turret *self) { return 1; }
        void Turret_Damage(Turret *self, int amount) {
            self->health -= amount - CHB_DISPATCH(Turret, Armour, self);
            if (self->health <= 0) CHB_DISPATCH(Turret, Defeated, self, -self->health);
        }
    """,
}


class Classes(GraphTest):
    def test_it_sees_the_declarations_around_bodies_of_every_kind(self):
        script = """
            class Tool : Behaviour {
                int uses;
                Tool@ Itself() {
                    return entity.GetScript<Tool>();
                } [Pure] int Count() {
                    if (true) { uses++; }
                    return uses + 6;
                } [Pure] string Name() { Tool@ same = entity.GetScript<Tool>();
                    return "}";
                } const int &Uses() {
                    return uses;
                }
            }
        """
        main = graph(event("Start", "say"), call("count", "Count"), call("name", "Name"), say("say", "{a} {b}", a="@count", b="@name"), parent="Tool")
        self.assertEqual(self.play(main, {"scripts/tool.as": script}), ["7 }"])

    def test_it_extends_c_and_scripts_and_graphs_extend_it(self):
        heavy = graph(
            node("defeated", "event", then="fall", name="Defeated"), say("fall", "fell by {n}", n="@defeated.excess"), parent="Turret",
            variables=[variable("plates", "int", 2, attributes="EditAnywhere, Range(0, 9)")],
            functions=[function("Armour", node("entry", "entry", then="base"), node("base", "callParent", then="end"), get("plates"),
                                operator("sum", "+", "@base", "@plates"), node("end", "return", {"result": "@sum"}), override=True)])
        script = """
            class Named : Heavy {
                void Greet(const string &in who, array<int> marks) { println(who + marks.length() + " " + plates + cast<Main>(this).Twice(4)); }
            }
        """
        main = graph(
            event("Start", "greet"), call("greet", "Greet", {"who": "you", "marks": [1, 2]}, "hit"), call("hit", "Damage", {"amount": 20}),
            node("on_greet", "event", then="parent", name="Greet"), node("parent", "callParent", then="after", name="Greet"), say("after", "after"), parent="Named",
            functions=[function("Twice", node("entry", "entry", then="end"), operator("sum", "*", "@entry.n", 2), node("end", "return", {"result": "@sum"}),
                                parameters=[variable("n", "int")], results=[variable("result", "int")])])
        scene = {"entities": [{"name": "A", "behaviours": [{"name": "Main", "fields": [{"name": "plates", "value": 5}]}]}]}
        lines = self.play(main, {**TURRET, "scripts/Heavy.graph.json": heavy, "scripts/named.as": script, "scenes/main.json": scene})
        self.assertEqual(lines, ["you2 58", "after", "fell by 4"])

    def test_lua_and_graphs_extend_each_other(self):
        def lua(name, parent):
            return f"""
                ---@class {name} : {parent}
                local {name} = {parent}:extend()
                function {name}:Start()
                    {name}.super.Start(self)
                    println("{name}")
                end
                return {name}
            """
        middle = graph(event("Start", "parent"), node("parent", "callParent", then="say", name="Start"), say("say", "Middle"), parent="First")
        lines = self.play(graph(parent="Last"), {"scripts/First.lua": lua("First", "Behaviour"), "scripts/Middle.graph.json": middle, "scripts/Last.lua": lua("Last", "Middle")})
        self.assertEqual(lines, ["First", "Middle", "Last"])

    def test_interfaces_delegates_events_and_class_references(self):
        script = "interface Usable { void Use(int times); } class Alarm { int level; } funcdef void Listener(Alarm@ alarm); void Try(Usable@ it) { it.Use(3); }"
        main = graph(
            event("Start", "try"), node("me", "self"), call("try", "Try", {"it": "@me"}, "listen"),
            node("use", "customEvent", then="used", name="Use", parameters=[variable("times", "int")]), say("used", "used {n}", n="@use.times"),
            node("listener", "literal", {"value": "Hear"}, type="Listener"), call("listen", "Events::Listen", {"listener": "@listener"}, "new"),
            call("new", "Alarm", then="level", of="Alarm"), put("level", "level", 7, "tell", target="@new"), call("tell", "Events::Broadcast", {"message": "@new"}, "spawn"),
            node("hear", "customEvent", then="heard", name="Hear", parameters=[variable("alarm", "Alarm")]), get("level", "loudness", "@hear"), say("heard", "heard {n}", n="@loudness"),
            call("spawn", "Scene::Spawn", {"kind": "Coin"}), interfaces=["Usable"])
        coin = graph(event("Start", "say"), get("shine"), get("name", target="@shine"), say("say", "{n}", n="@name"), template="coin", variables=[variable("shine", "Entity", attributes="Serialize")])
        template = {"entities": [{"id": 1, "name": "Coin", "behaviours": [{"name": "Coin", "fields": [{"name": "shine", "value": 2}]}]}, {"id": 2, "name": "Shine", "parent": 1}]}
        self.assertEqual(self.play(main, {"scripts/a.as": script, "scripts/Coin.graph.json": coin, "templates/coin.json": template}), ["used 3", "heard 7", "Shine"])

    def test_a_constructor_is_called_by_its_types_name(self):
        main = graph(event("Start", "new"), call("new", "Item", then="say"), get("count", target="@new"), say("say", "{n}", n="@count"))
        self.assertEqual(self.play(main, {"scripts/item.as": "namespace Loot { class Item { int count = 2; } }"}), ["2"])

    def test_a_type_is_named_without_its_namespace_unless_two_share_the_name(self):
        main = graph(event("Start", "add"), call("add", "Add", then="keep", type="Wide"), put("keep", "shape", "@add", "say"), get("shape"),
                     get("width", target="@shape"), say("say", "{w}", w="@width"), variables=[variable("shape", "Shape")])
        wide = {"scripts/Wide.graph.json": graph(parent="Shape")}
        self.assertEqual(self.play(main, wide), ["1"])
        project = self.game(main, {"scripts/a.as": "namespace mine { class Shape {} }"})
        self.assertIn("there is no type 'Shape'", self.cherub("check", project, status=2).stderr)

    def test_the_registry_lists_it_and_a_renamed_variable_keeps_its_value(self):
        def main(name):
            return graph(event("Start", "say"), node("v", "get", name="speed", memberId="v-1"), say("say", "{v}", v="@v"), id="c-1", description="Goes.",
                         variables=[variable(name, "float", 1.5, id="v-1", attributes="EditAnywhere")])
        scene = {"entities": [{"name": "A", "behaviours": [{"name": "Main", "fields": [{"name": "speed", "value": 4}]}]}]}
        project = self.game(main("speed"), {"scenes/main.json": scene})
        listed = next(each for each in json.loads(self.cherub("classes", project, "--json").stdout)["classes"] if each["name"] == "Main")
        self.assertEqual((listed["provider"], listed["id"], listed["documentation"]), ("graph", "c-1", "Goes."))
        self.assertEqual([(field["name"], field["id"], field["default"]) for field in listed["fields"]], [("speed", "v-1", 1.5)])
        self.cherub("scene", "save", project / "scenes/main.json")
        self.project({"scripts/Main.graph.json": main("pace")})
        self.assertEqual(self.cherub("run", project, "--frames", 1).stdout, "4\n")

    def test_a_renamed_function_with_an_id_keeps_its_nodes(self):
        main = graph(event("Start", "go"), call("go", "Open", {"wide": 2}, memberId="f-1"))
        self.assertEqual(self.play(main, {"scripts/a.as": '[Id("f-1")] void Unlock(int wide) { println("" + wide); } void Open(int wide) {}'}), ["2"])
        in_c = {"scripts/a.as": "", "scripts/a.h": '#include <cherub/cherub.h>\nCHB_FUNCTION(Id = "f-1") void unbar(int wide);',
                "scripts/a.c": '#include "a.h"\n#include <stdio.h>\nvoid unbar(int wide) { printf("%d\\n", 2 * wide); }'}
        self.assertEqual(self.play(main, in_c), ["4"])

    def test_new_class_writes_one_that_runs_and_fits_the_schema(self):
        project = self.project({**TURRET, "scenes/main.json": {"entities": [{"name": "A"}]}})
        self.cherub("new", "class", project, "Door", "--lang", "graph", "--attach", "A")
        self.cherub("new", "class", project, "Gun", "--lang", "graph", "--parent", "Turret")
        self.cherub("new", "class", project, "Gate", "--lang", "as", "--parent", "Door")
        self.assertEqual(self.in_both_modes("run", project, "--frames", 2).stderr, "")
        self.assertIn('"graph"', (project / "scenes/main.json").read_text())
        self.assertTrue(json.loads((project / "scripts/Gun.graph.json").read_text())["abstract"])

    def test_the_language_server_is_told_of_it(self):
        project = self.game(graph(node("open", "customEvent", name="Open"), variables=[variable("speed", "float")]))
        self.cherub("defs", project)
        self.assertRegex((project / "as.predefined").read_text(), r"(?s)class Main : Behaviour \{\s+float speed;.*void Open\(\)")

    def test_an_export_prints_the_same_and_has_nothing_for_the_debugger(self):
        project = self.game(graph(event("Start", "all"), node("all", "sequence", then={"then0": "wait", "then1": "now"}), say("now", "now"),
                                  node("wait", "delay", {"seconds": 0.25}, {"completed": "later"}), say("later", "later")))
        self.cherub("export", project, "--out", "out")
        self.command("make", "-j2", "CFLAGS=-O0", cwd=self.scratch / "out")
        self.assertEqual(self.command("out/game", "--frames", 20).stdout, "now\nlater\n")
        translated = [text for text in user_files(self.scratch / "out").values() if b"node 'later'" in text or b"Main_wait_completed" in text]
        self.assertTrue(translated)
        self.assertFalse([text for text in translated if b"reached" in text or b"cherub/trace" in text])


class Faults(GraphTest):
    def faults(self, main, files=None, status=2):
        """What `check` says, with each place given as the id of the node that is there."""
        project = self.game(main, files)
        before = user_files(project)
        lines = self.cherub("check", ".", cwd=project, status=status).stderr.splitlines()
        self.assertEqual(user_files(project), before)
        text = (project / "scripts/Main.graph.json").read_text().splitlines()
        found = []
        for line in (line for line in lines if line.startswith("scripts/Main.graph.json:")):
            _, row, column, message = line.split(":", 3)
            there, _ = json.JSONDecoder().raw_decode("\n".join(text[int(row) - 1:])[int(column) - 1:])
            self.assertEqual(f"node '{there.get('id')}'" in message, "kind" in there, line)
            found.append(message.strip())
        return found

    def test_each_fault_is_on_its_node(self):
        self.assertEqual(self.faults(graph(
            event("Start", "typed"), call("typed", "println", {"value": "@half"}, "unlinked"), operator("half", "/", 1, 2.0),
            node("unlinked", "branch", then={"true": "cyclic", "maybe": "typed"}),
            put("cyclic", "n", "@one", "gone"), operator("one", "+", "@two", 1), operator("two", "+", "@one", 1),
            call("gone", "Removed", {"amount": "@half"}, "value"), put("value", "n", "x", "nowhere"), put("after", "n", "@gone.result"),
            variables=[variable("n", "int")],
        )), [
            "error: node 'typed': the input 'value': it takes string, but is linked to float",
            "error: node 'unlinked': it has no execution output 'maybe', only true, false",
            "error: node 'unlinked': the input 'condition' needs a link",
            "error: node 'two': it is in a data cycle: its input comes from its own output, by way of node 'one'",
            "error: node 'gone': there is no function 'Removed'",
            "error: node 'value': 'then' is linked to 'nowhere', but there is no such node in this graph",
            "error: node 'value': the input 'value': \"x\" is no value of the type int",
            "warning: node 'after': nothing runs it",
        ])

    def test_a_class_reference_takes_only_what_it_extends(self):
        def kind(name, base, default=None):
            return variable(name, "ClassRef", default, attributes=f'Extends("{base}")')
        self.assertEqual(self.faults(graph(
            event("Start", "fits"), put("fits", "own", "Main", "wider"), put("wider", "own", "@any", "typed"), put("typed", "own", "Shape", "linked"),
            put("linked", "own", "@part", "fixed"), put("fixed", "own", "@shape"), get("any"), get("part"), node("shape", "literal", {"value": "Shape"}, type="ClassRef"),
            variables=[kind("own", "Main", "Main"), kind("any", "Behaviour", "Shape"), kind("part", "Component")],
        )), [
            "error: 'any': Draw::Shape does not extend Behaviour",
            "error: node 'typed': the input 'value': Draw::Shape does not extend Main",
            "error: node 'linked': the input 'value': it takes a class that extends Main, but is linked to one that extends Component",
            "error: node 'fixed': the input 'value': Draw::Shape does not extend Main",
        ])

    def test_a_reference_that_turns_out_not_to_fit_is_an_exception_at_its_node(self):
        main = graph(
            event("Start", "all"), node("all", "sequence", then={"then0": "own", "then1": "none", "then2": "wrong"}), get("entity"), get("nobody"),
            put("own", "friend", "@entity"), put("none", "lamp", "@nobody"), put("wrong", "lamp", "@entity"),
            event("OnEnable", "fits"), put("fits", "kind", "@main", "unfit"), put("unfit", "kind", "@shape"), get("main"), get("shape"),
            variables=[variable("friend", "Entity", attributes='Has("Main")'), variable("lamp", "Entity", attributes='Has("Shape")'),
                       variable("nobody", "Entity"), variable("kind", "ClassRef", attributes='Extends("Behaviour")'),
                       variable("main", "ClassRef", "Main"), variable("shape", "ClassRef", "Shape")])
        self.assertRegex(self.in_both_modes("run", ".", "--frames", 1, cwd=self.game(main), status=1).stderr,
                         r"(?s)The entity 'Main' has no Draw::Shape.*node 'wrong'.*Draw::Shape does not extend Behaviour.*node 'unfit'")

    def test_numbers_are_written_as_in_a_scene(self):
        values = {"uint64": "18446744073709551615", "int64": "-9223372036854775808", "int": -2147483648.0, "float": "-Infinity", "double": "Infinity"}
        main = graph(event("Start", "say"), say("say", "{uint64} {int64} {int} {float} {double}", **{type: f"@my_{type}" for type in values}),
                     [get(f"my_{type}") for type in values], variables=[variable(f"my_{type}", type, value) for type, value in values.items()])
        self.assertEqual(self.play(main), ["18446744073709551615 -9223372036854775808 -2147483648 -inf inf"])
        self.assertEqual(self.faults(graph(variables=[variable("far", "fixed", 600000)])), ["error: 'far': 600000 is no value of the type fixed"])

    def test_running_a_pure_node_and_naming_no_class_are_explained(self):
        self.assertEqual(self.faults(graph(event("Start", "spawn"), call("spawn", "Scene::Spawn", {"kind": "Mian"}, "find"), call("find", "Scene::Find"))), [
            "error: node 'spawn': 'then' is linked to 'find', but node 'find' has no such execution input: it is pure, and runs when its output is read",
            "error: node 'spawn': the input 'kind': \"Mian\" names no class, as a ClassRef must",
        ])

    def test_a_change_that_would_be_lost_and_a_value_that_is_never_made(self):
        self.assertEqual(self.faults(graph(
            event("Start", "lost"), get("worldPosition"), put("lost", "x", 1, "say", target="@worldPosition"),
            call("idle", "Random::Next"), say("say", "{n}", n="@idle"),
        )), ["error: node 'lost': the input 'target': it is changed, so it must be linked to a variable, a field or an item",
             "error: node 'idle': its output 'result' is used, but nothing runs it: link its execution input"])

    def test_an_unfinished_node_that_nothing_runs_is_only_a_warning(self):
        self.assertEqual(self.faults(graph(node("loose", "branch")), status=0),
                         ["warning: node 'loose': the input 'condition' needs a link", "warning: node 'loose': nothing runs it"])

    def test_faults_of_declarations(self):
        self.assertEqual(self.faults(graph(
            variables=[variable("a", "Missing"), variable("b c", "int"), variable("entity", "int"), variable("d", "int", attributes="A(x]y)")],
            functions=[function("F", node("wait", "delay")), function("Nothing", override=True)],
        )), [
            "error: 'a': there is no type 'Missing'",
            "error: 'b c' cannot be a name: use letters, digits and _, and no word of AngelScript's",
            "error: its attributes are faulty: expected ')' after the arguments",
            "error: Behaviour already has 'entity': choose another name",
            "error: 'Nothing' cannot be overridden: the parent has no such method",
            "error: the function 'F' needs a node of the kind \"entry\"",
            "error: node 'wait': a function cannot wait: use a custom event",
        ])

    def test_files_that_are_no_graphs(self):
        for content, message in [({"version": 2}, "has version 2"), ({"nodes": {}}, '"nodes" must be a list of objects'), ([], "a graph is an object"),
                                 (graph(node("a", "self"), node("a", "self")), "has this id too"), ({"parent": "Main"}, "extends this class"),
                                 ({"nodes": [{}] * 20001}, "at most 20000"), (b" " * (17 << 20), "at most 16 MB"), (b'{"x-a":' + b"[" * 999, "nests more than")]:
            with self.subTest(message):
                self.assertIn(message, self.cherub("check", self.game(content), status=2).stderr)

    def test_an_exception_names_its_node(self):
        main = graph(event("Start", "say"), get("zero"), operator("ratio", "/", 1, "@zero"), say("say", "{r}", r="@ratio"), variables=[variable("zero", "int")])
        project = self.game(main)
        line = (project / "scripts/Main.graph.json").read_text().splitlines().index('      "id": "ratio",')
        errors = self.in_both_modes("run", ".", "--frames", 1, cwd=project, status=1).stderr
        self.assertTrue(errors.startswith(f"scripts/Main.graph.json:{line}: Divide by zero"), errors)
        self.assertIn("Main::Start, node 'ratio'", errors)

    def test_a_file_as_people_save_it(self):
        text = json.dumps(graph(event("Start", "say"), say("say", "é"), **{"class": "Main"}), indent=1, ensure_ascii=False)
        project = self.project({"scripts/my gräph.graph.json": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), "scenes/main.json": scene_of("Main")})
        self.assertEqual(self.in_both_modes("run", project, "--frames", 1).stdout, "é\n")
