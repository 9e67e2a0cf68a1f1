"""Files as other programs and people write them mean what the tidy ones do."""

import json

from harness import CherubTest
from scenes import entity, game, scene


class Spellings(CherubTest):
    def test_whole_numbers_may_have_a_point(self):
        script = "class Part : Behaviour { void Start() { println('' + entity.parent.id); } }"
        files = {
            **game(script, entity("Door", id=7.0, template="door")),
            "templates/door.json": scene(entity("Door", id=1.0), entity("Light", "Part", parent=1.0)),
            "cherub.json": {"timeoutMs": 60000.0, "window": {"width": 320.0, "height": 200.0}},
        }
        self.assertEqual(self.cherub("run", self.project(files), "--frames", 0).stdout, "7\n")

    def test_the_window_names_what_is_wrong_with_it(self):
        for window, reason in ({"width": 0.5}, "not 0.5"), ({"titel": "A"}, 'not "titel"'), (3, "must be an object"):
            project = self.project({**game(""), "cherub.json": {"window": window}})
            self.assertIn(reason, self.cherub("check", project, status=2).stderr)

    def test_documentation_has_no_trailing_spaces(self):
        listing = self.cherub("classes", self.project(game(b"// One. \t\r\n// Two. \r\nclass Told {}")), "--json").stdout
        self.assertIn(json.dumps("One.\nTwo."), listing)
