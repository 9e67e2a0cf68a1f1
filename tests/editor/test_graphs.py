"""What the editor's server says about graphs. editor/src/graph/protocol.ts describes the requests."""

import json

from client import EditorTest, entity, scene
from graphs import call, event, get, graph, node, operator, say, variable

PATH = "scripts/Main.graph.json"
SCRIPT = """
    enum Mood { Calm, Angry }
    interface Usable { void Use(); }
    int score;
    class Guard : Behaviour, Usable {
        Mood mood; array<Guard@> friends; Guard@ leader; const Guard@ rival;
        int level { get const { return 1; } set { } }
        void Use() {}
        // Makes it cross.
        [Id("anger")] void Anger(int amount = 2) {}
        bool Find(const string &in name, Guard@ &out found, array<int> &out marks, vec3 &out place) const { return false; }
        protected array<int> Marks(const array<int> &in given, Mood at) { return given; }
        Guard@ opAdd(int more) { return this; }
    }
    namespace Town { int Size(int districts = 3, bool walls = true) { return 1; } }
"""


class Graphs(EditorTest):
    def open(self, main, files=None):
        self.folder = self.project({PATH: main, "scripts/guard.as": SCRIPT, "scenes/main.json": {"entities": []}, **(files or {})})
        self.tab = self.serve(self.folder)

    def ask(self, what, document, **params):
        return self.tab.call(f"graph/{what}", path=PATH, document=document, **params)

    def test_an_analysis_has_pins_faults_and_the_script_even_while_the_project_is_broken(self):
        main = graph(event("Start", "anger"), call("anger", "Anger", {"target": "@guard"}, "gone"), get("guard"),
                     call("gone", "Gone", {"how": "@guard"}), variables=[variable("guard", "Guard"), variable("mood", "Mood")])
        self.open(main)
        analysis = self.ask("analyse", main)
        views = {view["id"]: view for view in analysis["nodes"]}
        self.assertEqual([(pin["name"], pin["type"], pin.get("placeholder"), pin.get("expression")) for pin in views["anger"]["inputs"]],
                         [("exec", "exec", None, None), ("target", "Guard", None, "this.guard"), ("amount", "int", "2", None)])
        self.assertEqual(views["anger"]["tooltip"], "Makes it cross.")
        self.assertEqual((views["gone"]["style"], {pin["name"] for pin in views["gone"]["inputs"] if pin["isMissing"]}), ("broken", {"exec", "how"}))
        self.assertEqual(analysis["faults"], [{"message": "there is no function 'Gone'", "severity": "error", "node": "gone"}])
        self.assertEqual(analysis["types"]["Mood"]["options"], ["Calm", "Angry"])
        self.assertIn(("        this.guard.Anger(); // anger", "anger"), zip(analysis["script"].splitlines(), analysis["scriptNodes"]))
        choices = self.ask("choices", main)
        self.assertEqual({"Guard", "Behaviour", "Main", "Transform"} & {parent["name"] for parent in choices["parents"]}, {"Guard", "Behaviour"})
        self.assertEqual({"Start", "Update"} & {method["name"] for method in choices["overridable"]}, {"Update"})

    def test_its_variables_show_in_the_inspector(self):
        main = graph(variables=[variable("speed", "float", 2.5, attributes="EditAnywhere, Range(0, 9)"), variable("hidden", "int")])
        self.open(main, {"scenes/main.json": scene(entity(1, "A", "Main"))})
        self.tab.open()
        self.assertEqual({name: field["value"] for name, field in self.tab.fields("1").items()}, {"speed": 2.5})

    def test_links_are_judged_and_the_palette_is_filtered_by_the_dragged_pin(self):
        main = graph(operator("one", "+", 1.5, 1), operator("two", "*", "@one", 2), say("say", "hi"), node("each", "forEach"), operator("new", "-", 1, 2),
                     get("guards"), get("entity"), variables=[variable("guards", "array<Guard>")])
        self.open(main)
        def drag(what, id, pin, side="output"):
            return self.ask(what, main, **{"from": {"node": id, "pin": pin, "side": side}})
        verdicts = {(target["node"], target["pin"]): target for target in drag("links", "two", "result")["targets"]}
        self.assertEqual({pin for pin, verdict in verdicts.items() if "refusal" not in verdict}, {("new", "a"), ("new", "b")})
        self.assertIn("cycle", verdicts["one", "a"]["refusal"])
        self.assertEqual(verdicts["say", "value"]["via"], {"kind": "convert", "type": "string"})
        def offered(*pin):
            return {(entry["title"], entry["pin"]) for entry in drag("palette", *pin)["entries"]}
        self.assertLessEqual({("For Each", "array"), ("insertLast", "target"), ("Get Item", "array")}, offered("guards", "value"))
        for_entity = offered("entity", "value")
        self.assertLessEqual({("Destroy", "target"), ("Is Valid", "object"), ("GetScript<Guard>", "target"), ("Equal (==)", "a")}, for_entity)
        self.assertFalse({"sin", "For Each", "Add (+)", "Branch"} & {title for title, _ in for_entity})
        self.assertLessEqual({("Format Text", "result"), ("Get name", "value")}, offered("say", "value", "input"))

    def test_every_node_of_the_palette_compiles(self):
        for numbers in "float", "fixed":
            with self.subTest(numbers):
                self.compile_palette(numbers)

    def compile_palette(self, numbers):
        """Each gets a variable for each input that needs one, and each of its outputs is stored."""
        main = graph(parent="Guard", variables=[], timelines=[{"name": "Lift", "tracks": [{"name": "height"}]}])
        self.open(main, {"cherub.json": {"numbers": numbers}})
        entries = self.ask("palette", main)["entries"]
        self.assertIn({"kind": "call", "name": "Anger", "memberId": "anger"}, [entry["node"] for entry in entries])
        self.assertIn("Self: Entity", [entry["category"] for entry in entries if entry["title"] == "SetActive"])
        main["nodes"] = [{"id": f"n{index}", **entry["node"]} for index, entry in enumerate(entries)]
        nodes, names = {each["id"]: each for each in main["nodes"]}, {}
        def named(type):
            return names.setdefault(type, f"v{len(names)}")
        def views():
            main["variables"] = [variable(name, type) for type, name in names.items()]
            return [view for view in self.ask("analyse", main)["nodes"] if view["id"] in nodes]
        open_types = {"array": "array<Guard>", "target": "array<int>", "other": "array<int>", "object": "Behaviour", "listener": "Routine"}
        for view in views():
            for pin in view["inputs"]:
                if pin["type"] == "exec" or pin["name"] in ("startClosed", "item") or pin.get("placeholder", "").startswith("self"):
                    continue
                type = pin["type"] if pin["type"] != "any" else "vec3" if view["title"] == "Break" else open_types.get(pin["name"], "int")
                if pin["name"] == "object" and view["title"].startswith("Cast"):
                    type = "Usable"
                source = f"{view['id']}_{pin['name']}"
                main["nodes"].append(get(named(type), source))
                nodes[view["id"]].setdefault("inputs", {})[pin["name"]] = source
        for view in views():
            id, steps = view["id"], [pin["name"] for pin in view["inputs"] if pin["type"] == "exec"]
            stores = [node(f"{id}_to_{pin['name']}", "set", {"value": f"@{id}.{pin['name']}"}, name=named(pin["type"]))
                      for pin in view["outputs"] if pin["type"] != "exec" and view["title"] != "rival"]
            targets = [*(f"{id}.{step}" for step in steps), *(store["id"] for store in stores)]
            main["nodes"] += [*stores, node(f"{id}_all", "sequence", then={f"then{i}": target for i, target in enumerate(targets)}),
                              node(f"{id}_run", "customEvent", then=f"{id}_all", name=f"Run_{id}")]
        views()
        self.project({PATH: main})
        result = self.cherub("check", self.folder, status=None)
        blamed = [f"{line} {nodes.get(line.split(chr(39))[1].split('_')[0])}" for line in result.stderr.splitlines() if "error: node" in line]
        self.assertEqual(result.returncode, 0, "\n".join(blamed) or result.stderr)
        self.assertGreater(len(entries), 300)

    def test_saving_changes_only_what_was_edited_and_never_a_file_that_changed(self):
        text = ('{"x-note": [9007199254740993, 1.0, 2.50], "nodes": [\r\n{"id": "half", "kind": "operator", "name": "/", "values": {"a": 1, "b": 2.0}}],\r\n'
                '"layout": {"half":[1,2]}}')
        self.open(text.encode())
        file = self.folder / PATH
        read = self.tab.call("graph/read", path=PATH)
        self.assertEqual((read["lines"], read["source"]), ({"half": 2}, str(file)))
        # As a page holds it.
        document = json.loads(json.dumps(read["document"]).replace("1.0", "1")) | {"layout": {"half": [5, 6]}}
        saved = self.ask("save", document, revision=read["revision"])
        self.assertEqual(file.read_bytes().decode(), text.replace("[1,2]", "[5,6]"))
        document["nodes"].insert(0, node("me", "self"))
        self.assertEqual(self.ask("analyse", document)["nodes"][1]["outputs"][0]["type"], "float")
        self.assertEqual(self.ask("save", document, revision=read["revision"])["conflict"]["document"]["layout"], {"half": [5, 6]})
        self.assertNotIn("me", file.read_text().split('"'))
        self.ask("save", document, revision=saved["revision"])
        self.assertRegex(file.read_text(), r'(?s)9007199254740993.*"me".*"b": 2\.0')
        document["x-note"][0] -= 1
        document["nodes"][1]["values"]["b"] = 2
        self.ask("save", document, revision=self.tab.call("graph/read", path=PATH)["revision"])
        self.assertRegex(file.read_text(), r'(?s)9007199254740992.*"b": 2[^.]')
        self.refused("must be a list", self.ask, "save", {"nodes": 1}, revision="")
        self.refused("outside the project", self.tab.call, "graph/save", path="../a.graph.json", document={}, revision="")
        self.refused("ends with", self.tab.call, "graph/save", path="cherub.json", document={}, revision="")

    def test_a_class_reference_offers_the_classes_that_fit(self):
        document = graph(node("keep", "set", name="kind"), variables=[{"name": "kind", "type": "ClassRef", "attributes": 'Extends("Behaviour")'}])
        self.open(document)
        options = next(pin for pin in self.ask("analyse", document)["nodes"][0]["inputs"] if pin["name"] == "value")["options"]
        self.assertEqual({"Main", "Behaviour", "Draw::Shape"} & set(options), {"Main"})

    def test_moving_nodes_moves_no_line_when_the_layout_comes_first(self):
        document = {"layout": {"a": [1, 2]}} | graph(node("a", "self"), node("b", "self"))
        self.open(document)
        read = self.tab.call("graph/read", path=PATH)
        document["layout"] = {"a": [30, -4.5], "b": [5, 6]}
        self.assertEqual(self.ask("save", document, revision=read["revision"])["lines"], read["lines"])
        self.assertEqual(json.loads((self.folder / PATH).read_text()), document)

    def test_a_draft_outlasts_the_server_until_it_is_saved(self):
        self.open(graph())
        self.assertEqual(self.tab.call("graph/list")["graphs"], [{"path": PATH, "name": "Main"}])
        revision, edited = self.tab.call("graph/read", path=PATH)["revision"], graph(node("me", "self"))
        self.ask("draft", edited, revision=revision)
        self.kill(self.tab)
        self.tab = self.serve(self.folder)
        self.assertEqual(self.tab.call("graph/read", path=PATH)["draft"]["document"], edited)
        self.ask("save", edited, revision=revision)
        self.assertNotIn("draft", self.tab.call("graph/read", path=PATH))
