"""Placed templates and typed references, in the Hierarchy and the Inspector."""

import json

from client import LIVE, MAIN, EditorTest, entity, part, scene

SCRIPT = """
class Hinge : Behaviour { [EditAnywhere] int limit = 90; }
[Template("door")] class Door : Behaviour { [EditAnywhere] [Has("Hinge")] Entity panel; }
[Template("vault")] class Vault : Door {}
class Mason : Behaviour { [EditAnywhere] [Extends("Door")] ClassRef kind; }
"""
DOOR = "templates/door.json"
FILES = {
    "scripts/door.as": SCRIPT,
    DOOR: scene(
        entity(1, "Door", ("Door", {"panel": 2})),
        entity(2, "Panel", ("Hinge", {"limit": 80}), parent=1, position=[0, 1, 0], components=[part("Shape")]),
    ),
    "templates/vault.json": scene(entity(1, "Vault", "Vault"), {"id": 7, "instance": 1, "name": "Panel"}),
}


class PlacedTemplates(EditorTest):
    def open(self, *entities):
        self.folder = self.project({**FILES, MAIN: scene(*entities)})
        return self.serve(self.folder)

    def test_attaching_shows_the_parts_whose_values_are_overridden_and_reset(self):
        tab = self.open(entity(5, "Front"))
        tab.edit("part.attach", entity="5", **{"class": "Door"})
        root, panel = tab.rows(expanded=["5"])["rows"]
        self.assertEqual((root.get("isFromTemplate"), panel["isFromTemplate"]), (None, True))
        own = tab.fields(panel["id"], part=None)
        self.assertEqual((own["position"]["value"], own["name"]["isReadOnly"]), ([0, 1, 0], True))
        tab.set(panel["id"], "Hinge#1", "limit", 5)
        limit = tab.fields(panel["id"])["limit"]
        self.assertEqual((limit["value"], limit["inherited"], limit["isOverridden"]), (5, 80, True))
        self.refused("edit the template", tab.edit, "entity.delete", entities=[panel["id"]])
        tab.edit("field.reset", entity=panel["id"], part="Hinge#1", field="limit")
        tab.edit("scene.save")
        self.assertEqual(len(json.loads((self.folder / MAIN).read_text())["entities"]), 1)
        for _ in range(3):
            tab.edit("scene.undo")
        self.assertEqual(tab.names(expanded=["5"]), ["Front"])

    def test_an_inherited_reference_names_the_instances_own_part(self):
        tab = self.open(entity(5, "Bank", "Vault"), {"id": 9, "instance": 5, "name": "Panel"}, entity(6, "Safe", "Vault"))
        other = tab.rows(expanded=["6"])["rows"][-1]["id"]
        self.assertEqual((tab.value("5", "panel"), tab.value("6", "panel")), ("9", other))

    def test_pickers_are_told_what_fits(self):
        tab = self.open(entity(5, "Front", "Door"), entity(6, "Yard", "Mason"))
        self.assertEqual([name.strip() for name in tab.names(accepts=tab.fields("5")["panel"]["accepts"])], ["Panel"])
        self.assertEqual(sorted(tab.fields("6")["kind"]["classes"]), ["Door", "Vault"])
        self.refused("Hinge does not extend Door", tab.set, "6", "Mason#1", "kind", "Hinge")
        tab.set("6", "Mason#1", "kind", "Vault")
        self.assertEqual(tab.value("6", "kind"), "Vault")

    def test_what_a_saved_template_loses_is_shown_as_an_orphan(self):
        tab = self.open(entity(5, "Front", "Door"))
        panel = tab.value("5", "panel")
        tab.set(panel, "Hinge#1", "limit", 5)
        tab.edit("part.detach", DOOR, entity="2", part="Hinge#1")
        tab.edit("scene.save", DOOR)
        hinge = tab.inspect(panel)["parts"][0]
        self.assertEqual((hinge["problem"], hinge["orphans"][0]["value"]), ("the template no longer has it", 5))
        tab.edit("entity.delete", DOOR, entities=["2"])
        tab.edit("scene.save", DOOR)
        self.assertTrue(tab.rows(search="Panel")["rows"][0]["hasProblem"])
        self.assertIn("its template no longer has it", tab.inspect(panel)["problem"])
        self.assertIn("its template no longer has it", str(tab.call("project.problems")))
        tab.open()
        tab.edit("entity.delete", entities=[panel])
        tab.edit("scene.save")
        self.assertEqual([each["name"] for each in json.loads((self.folder / MAIN).read_text())["entities"]], ["Front"])

    def test_a_template_keeps_exactly_one_root(self):
        tab = self.open()
        tab.call("scene.open", scene=DOOR)
        self.refused("exactly one root", tab.edit, "entity.move", DOOR, entities=["2"], parent=None)
        self.refused("exactly one root", tab.edit, "entity.duplicate", DOOR, entities=["1"])
        self.refused("exactly one root", tab.edit, "entity.delete", DOOR, entities=["1"])
        tab.edit("entity.create", DOOR, name="Knob", parent=None)
        self.assertEqual(tab.names(DOOR, expanded=["1"]), ["Door", " Panel", " Knob"])

    def test_a_template_is_played_once_and_not_within_itself(self):
        for template, names in (DOOR, ["Door", " Panel"]), ("templates/vault.json", ["Vault", " Panel"]):
            tab = self.open()
            tab.call("play.start", scene=template)
            tab.event("play", lambda event: event["state"]["status"] == "playing")
            self.assertEqual(tab.names(LIVE, expanded=["1"]), names)
            tab.call("play.stop")
