"""The published schemas accept real files, and refuse what the tool refuses."""

import json
import re

from harness import ROOT, CherubTest
from scenes import behaviour, entity, game, scene
from test_scenes import BIG_ID, SCRIPT, VALUES


class Schemas(CherubTest):
    def refused_by_schema(self, name, paths):
        """Through the `jsonschema` command of python3-jsonschema, which also checks the schema itself."""
        instances = [word for path in paths for word in ("--instance", path)]
        result = self.command("jsonschema", "--output", "pretty", *instances, ROOT / f"schemas/{name}.schema.json", status=None)
        accepted = re.findall(r"===\[SUCCESS\]===\((.*)\)===", result.stdout)
        refused = set(re.findall(r"===\[ValidationError\]===\((.*)\)===", result.stderr))
        self.assertEqual(len(accepted) + len(refused), len(paths), result.stderr)
        return refused

    def assert_both_refuse(self, name, file, documents):
        projects = [self.project({file: document}, name=str(index)) for index, document in enumerate(documents)]
        self.assertEqual(self.refused_by_schema(name, [each / file for each in projects]), {str(each / file) for each in projects})
        for project in projects:
            self.cherub("check", project, status=2)

    def test_typed_saved_and_dumped_scenes_are_valid(self):
        files = game(SCRIPT, entity("a", behaviour("Thing", **VALUES), id=BIG_ID), entity("b", id=9007199254740993, parent=BIG_ID))
        project = self.project({**files, "scenes/saved.json": files["scenes/main.json"]})
        self.cherub("scene", "save", project / "scenes/saved.json")
        self.cherub("run", project, "--frames", 1, "--dump", project / "scenes/dumped.json")
        examples = [*ROOT.glob("examples/*/scenes/*.json"), *ROOT.glob("examples/*/templates/*.json")]
        self.assertEqual(self.refused_by_schema("scene", [*project.glob("scenes/*.json"), *examples]), set())

    def test_placed_templates_are_valid(self):
        part = {"instance": 1, "part": 2, "active": False}
        template = scene(entity("root", behaviour("Thing"), id=1), entity("child", id=2, parent=1))
        project = self.project({**game(SCRIPT, {"id": 1, "name": "a", "template": "t"}, part), "templates/t.json": template})
        self.project({"scenes/saved.json": (project / "scenes/main.json").read_bytes()})
        self.cherub("scene", "save", project / "scenes/saved.json")
        self.assertEqual(self.refused_by_schema("scene", list(project.glob("scenes/*.json"))), set())

    def test_malformed_scenes_are_not(self):
        wrong = [{"id": -1}, {"id": "x"}, {"position": [1, 2]}, {"scale": [1, 0, 1]}, {"active": 1}, {"behaviours": [{}]}, {"components": {}}]
        self.assert_both_refuse("scene", "scenes/main.json", [{"version": 3}, scene({}), *(scene({"name": "a", **each}) for each in wrong)])

    def test_graphs_are_valid_and_malformed_ones_are_not(self):
        project = self.project({"scenes/main.json": {}})
        self.cherub("new", "class", project, "Door", "--lang", "graph")
        graphs = [path for folder in (project, ROOT / "examples", ROOT / "bench") for path in folder.glob("**/*.graph.json")]
        self.assertEqual(self.refused_by_schema("graph", graphs), set())
        wrong = [{"version": 2}, {"class": "a b"}, {"variables": [{"name": "a"}]}, {"nodes": [{"id": "a"}]}, {"nodes": [{"id": "a.b", "kind": "self"}]}]
        self.assert_both_refuse("graph", "scripts/A.graph.json", wrong)

    def test_configurations_are_valid(self):
        bound = {"bind": [{"header": "zlib.h", "link": ["z"], "namespace": "z", "include": ["vendor"], "defines": ["A=1"]}]}
        full = {"$schema": "cherub.schema.json", "mode": "vm", "numbers": "fixed", "lua": "native", "timeoutMs": 0, "bind": []}
        full |= {"window": {"title": "A", "width": 640, "height": 360}, "input": {"fire": ["X"]}}
        project = self.project({"cherub.json": full, "bound.json": bound})
        self.cherub("check", project)
        self.assertEqual(self.refused_by_schema("cherub", [*project.glob("*.json"), *ROOT.glob("examples/*/cherub.json")]), set())

    def test_wrong_configurations_are_not(self):
        wrong = [{"mode": "jit"}, {"timeoutMs": -1}, {"timeout": 1}, {"scene": ""}, {"numbers": "double"}, {"bind": [{}]}]
        self.assert_both_refuse("cherub", "cherub.json", wrong)

    def test_the_schema_has_every_key_that_the_tool_has(self):
        errors = self.cherub("check", self.project({"cherub.json": {"?": 1}}), status=2).stderr
        keys = errors.strip().split("the keys are ")[1].split(", ")
        self.assertEqual({"$schema", *keys}, set(json.loads((ROOT / "schemas/cherub.schema.json").read_text())["properties"]))
