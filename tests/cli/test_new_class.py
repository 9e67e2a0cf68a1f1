"""Classes that `cherub new class` writes, classes that a sidecar describes, and the search among them."""

import re

from scenes import behaviour, entity, game, scene
from test_authoring import SceneTest

TURRET = {
    "scripts/core/turret.h": """
        #pragma once
        #include <cherub/cherub.h>
        typedef struct CHB_CLASS(Blueprintable) Turret { chb_behaviour base; CHB_PROPERTY(EditAnywhere, Default = 9) int health; } Turret;
        CHB_EVENT(Override) void Turret_Update(Turret *self, float dt);
        typedef struct CHB_CLASS(Blueprintable) Gun { Turret base; } Gun;
        CHB_EVENT(Abstract) void Gun_Fire(Gun *self, int power);
        CHB_EVENT(Abstract) void Gun_Aim(Gun *self);
        typedef struct CHB_CLASS() Sealed { chb_behaviour base; } Sealed;""",
    "scripts/core/turret.c": """
        #include "turret.h"
        #include <stdio.h>
        void Turret_Update(Turret *self, float dt) { printf("turret%d\\n", self->health); }""",
    **game('class Ship : Behaviour { void Update(float dt) { println("ship"); } } final class Last {}', entity("a")),
}
UUID = r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"


class NewClass(SceneTest):
    def test_children_keep_what_their_parents_do_and_can_be_parents(self):
        self.start(TURRET)
        for words in "A --lang c --parent Turret --folder Deep/Down", "B --parent A", "C --parent Ship", "D --lang c", "E --parent D", "F":
            self.tool("new", "class", ".", *words.split(), "--attach", "a")
        self.assertEqual(self.in_both_modes("run", self.folder, "--frames", 1).stdout.split(), ["turret9", "turret9", "ship"])
        texts = {name: (self.folder / "scripts" / name).read_text() for name in ["Deep/Down/A.h", "B.as", "C.as", "D.h", "E.as", "F.as"]}
        self.assertEqual([name for name, text in texts.items() if "Update" in text], ["D.h", "F.as"])
        ids = [re.search(UUID, text)[0] for text in texts.values()]
        self.assertEqual([each["id"] for each in self.entities()[0]["behaviours"]], ids)
        self.assertEqual(len(set(ids)), len(ids))

    def test_a_child_that_is_still_abstract_is_created_but_not_attached(self):
        self.start(TURRET)
        for language in "as", "c":
            words = "new", "class", ".", f"In_{language}", "--parent", "Gun", "--lang", language
            missing = r"must implement void Fire\(int power\), void Aim\(\)"
            self.assertRegex(self.refused(*words, "--attach", "a"), missing)
            self.tool(*words)
            self.assertRegex(self.refused("scene", "attach", "scenes/main.json", "a", f"In_{language}"), missing)

    def test_a_failure_leaves_only_what_was_there(self):
        self.start({**TURRET, "scripts/Taken.as": "// mine", "scripts/Half.c": "// mine"})
        (self.folder / "scripts/Empty").mkdir()
        folders = lambda: [path for path in sorted((self.folder / "scripts").rglob("*")) if path.is_dir()]
        before = folders()
        for words, message in [
            ("while --folder Empty/New/Newer", "does not compile with 'while'"),
            ("while --lang c --folder New", "does not compile with 'while'"),
            ("Taken", "already exists"),
            ("Half --lang c", "already exists"),
            ("taken", "ignore the case"),
            ("X --folder Core", "ignore the case"),
            ("Ship --folder New", "already exists, in scripts/game.as"),
            ("9lives", "not a portable identifier"),
            ("X --folder ../out", "not a portable identifier"),
            ("X --folder /tmp", "not a portable identifier"),
            ("X --folder A/aux", "Windows"),
            ("X --parent Nobody", "no class named 'Nobody'"),
            ("X --parent Last", "is final"),
            ("X --parent Sealed", "is not Blueprintable"),
            ("X --parent Ship --lang c", "is not written in C"),
            ("X --lang cobol", "no language 'cobol'"),
            ("X --attach nobody", "no entity"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.refused("new", "class", ".", *words.split()))
                self.assertEqual(folders(), before)

    def test_a_class_may_be_what_the_project_was_missing(self):
        self.start(game("class Ship : Hull {}"))
        self.tool("new", "class", ".", "Hull")
        self.tool("check", ".")

    def test_a_search_shows_the_line_of_parents_and_what_is_inherited(self):
        self.start({**TURRET, "scripts/cannon.as": "abstract class Cannon : Gun { [Serialize] int shells; }"})
        found = self.tool("classes", ".", "--search", "cann").stdout
        self.assertEqual(re.findall(r"class (\w+)", found), ["Behaviour", "Turret", "Gun", "Cannon"])
        self.assertRegex(found, r"(?s)int shells.*from Gun:.*void Fire\(int power\) abstract.*from Turret:\s+int health = 9.*from Behaviour:")
        self.assertIn("class Cannon", self.tool("classes", ".", "--search", "HEALTH").stdout)
        parents = re.findall(r"class (\w+)", self.tool("classes", ".", "--parents", "c").stdout)
        self.assertEqual({"Turret", "Gun", "Sealed", "Ship", "Cannon"} & set(parents), {"Turret", "Gun"})


SPINNER = {
    "scripts/spinner.h": """
        #include <cherub/cherub.h>
        typedef struct { chb_behaviour base; float speed; int hidden; chb_vec3 axis; chb_string label; bool on; chb_fixed rate; } Spinner;
        void Spinner_Start(Spinner *self);
        void Spinner_helper(int (*)(void));""",
    "scripts/spinner.c": """
        #include "spinner.h"
        #include <stdio.h>
        void Spinner_Start(Spinner *s) { printf("%g %g %s %d %d\\n", s->speed, s->axis.y, chb_string_text(&s->label), s->on, (int)s->rate.raw); }""",
    "scripts/spinner.yaml": """
        name: Spinner
        properties:
          - name: speed
            default: 90.0
          - {name: axis, default: [0, 1, 0]}
          - {name: label, default: 'a"),b'}
          - {name: "on", default: true}
          - {name: rate, default: 1.5}""",
    "scenes/main.json": scene(entity("a"), entity("b", behaviour("Spinner", speed=2))),
}


class Sidecars(SceneTest):
    def test_the_class_can_be_attached_and_is_a_parent_only_once_annotated(self):
        self.start(SPINNER)
        self.edit("attach", "a", "Spinner")
        self.assertEqual(self.in_both_modes("run", self.folder, "--frames", 0).stdout, '90 1 a"),b 1 6144\n2 1 a"),b 1 6144\n')
        self.assertIn("not annotated", self.refused("new", "class", ".", "Top", "--parent", "Spinner"))
        self.project({"scripts/spinner.yaml": SPINNER["scripts/spinner.yaml"].replace("90.0", "45")})
        self.assertEqual(self.played()[0], "45")
        annotated = SPINNER["scripts/spinner.h"].replace("struct {", "struct CHB_CLASS(Blueprintable) {")
        annotated = annotated.replace("float speed", "CHB_PROPERTY(EditAnywhere) float speed")
        self.project({"scripts/spinner.h": annotated.replace("void Spinner_Start", "CHB_EVENT(Override) void Spinner_Start")})
        self.tool("new", "class", ".", "Top", "--parent", "Spinner")
        self.assertIn("2", self.played())

    def test_a_wrong_sidecar_is_named_with_its_line(self):
        self.start(SPINNER)
        for text, message in [
            ("name: [", "2:1: error: malformed YAML"),
            ("", "1:1: error: a name is missing"),
            ("name: Spiner", "1:1: error: its header defines no struct 'Spiner'"),
            ("name: Spinner\nfields: []", "2:1: error: this key is unknown"),
            ("name: Spinner\nproperties:\n- name: sped", "3:3: error: 'Spinner' has no member 'sped'"),
        ]:
            with self.subTest(text):
                self.project({"scripts/spinner.yaml": text})
                self.assertIn(f"scripts/spinner.yaml:{message}", self.refused("check", "."))
