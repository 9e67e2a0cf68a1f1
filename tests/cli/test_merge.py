"""`cherub scene merge` joins edits by id, and loses neither side of a conflict."""

import json
import re

from harness import CHERUB, CherubTest
from scenes import behaviour, entity, game, scene


def ship(name="a", id=1, **fields):
    return entity(name, behaviour("Ship", **fields), id=id)


def plain(id, **settings):
    return {"name": f"e{id}", "id": id, **settings}


class Merge(CherubTest):
    def merge(self, base, ours, theirs, status=0):
        files = {name: scene(*side) if isinstance(side, list) else side for name, side in zip("OAB", (base, ours, theirs))}
        folder = self.project(files)
        self.errors = self.cherub("scene", "merge", "O", "A", "B", cwd=folder, status=status).stderr
        self.text = (folder / "A").read_text()
        return json.loads(self.text)["entities"] if status == 0 else None

    def test_edits_of_different_things_are_joined(self):
        base = [ship(x=1, y=1, z=1), plain(2), plain(3)]
        ours = [ship("renamed", x=2, y=1, z=1), plain(2), plain(3), plain(4)]
        theirs = [ship(x=1, y=3, w=4), plain(3, note="kept"), plain(5)]
        self.assertEqual(self.merge(base, ours, theirs), [ship("renamed", x=2, y=3, w=4), plain(3, note="kept"), plain(4), plain(5)])

    def test_one_side_may_reorder_and_the_other_edit(self):
        merged = self.merge([plain(1), plain(2)], [plain(1, active=False), plain(2)], [plain(2), plain(1)])
        self.assertEqual(merged, [plain(2), plain(1, active=False)])

    def test_entities_of_one_name_are_told_apart_by_id(self):
        twins = lambda *ids: [{"name": "twin", "id": id} for id in ids]
        self.assertEqual(self.merge(twins(1, 2), twins(2, 3), twins(1, 2, 4)), twins(2, 3, 4))

    def test_a_file_that_both_sides_added_has_no_base(self):
        self.assertEqual(self.merge("", [plain(1)], [plain(2)]), [plain(1), plain(2)])

    def test_a_conflict_keeps_both_sides_between_markers(self):
        ours, theirs = [ship(x=2, y=2), plain(3)], [ship(x=3, y=1), plain(2, active=False), plain(3)]
        self.merge([ship(x=1, y=1), plain(2), plain(3)], ours, theirs, status=2)
        self.assertRegex(self.errors, 'entity "a", behaviour "Ship", field "x", key "value": a conflict.*\n.*entity "e2".*removed')
        for side, expected in (r"\1", ours), (r"\2", [ship(x=3, y=2), *theirs[1:]]):
            resolved = re.sub(r"(?s)<<<<<<< ours\n(.*?)=======\n(.*?)>>>>>>> theirs\n", side, self.text)
            self.assertEqual(json.loads(resolved)["entities"], expected)

    def test_edits_that_are_wrong_only_together_are_named(self):
        pointer = entity("p", {"name": "Ship", "fields": [{"name": "t", "type": "Entity", "value": "2"}]}, id=1)
        for ours, theirs, message in [
            ([plain(1, parent=2), plain(2)], [plain(1), plain(2, parent=1)], "a cycle"),
            ([plain(1, parent=2), plain(2)], [plain(1)], "no entity has the id 2"),
            ([plain(1)], [pointer, plain(2)], 'one side deleted the entity "e2"'),
        ]:
            self.merge([plain(1), plain(2)], ours, theirs, status=2)
            self.assertIn(message, self.errors)

    def test_a_malformed_side_leaves_ours_alone(self):
        self.merge([], '{"entities": [ ]}', [plain(1), plain(1)], status=2)
        self.assertEqual(self.text, '{"entities": [ ]}')
        self.assertIn("duplicate id", self.errors)

    def test_git_merges_branches_with_it(self):
        script = "class Ship : Behaviour { [Serialize] int x; [Serialize] int y; void Start() { println(x + ' ' + y); } }"
        folder = self.project({**game(script, entity("a", "Ship", id=1)), ".gitattributes": "scenes/**/*.json merge=cherub\n"})
        settings = "user.name=test", "user.email=test@example.com", f"merge.cherub.driver='{CHERUB}' scene merge %O %A %B %P"
        options = [word for setting in settings for word in ("-c", setting)]
        environment = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}
        git = lambda words: self.command("git", *options, *words.split(), cwd=folder, env=environment)
        for words in "init -b base", "add .", "commit -m base":
            git(words)
        for field, value in ("x", 1), ("y", 2):
            git(f"checkout -b {field} base")
            self.cherub("scene", "set", folder / "scenes/main.json", "a", "Ship", field, value)
            git("commit -am edit")
        git("merge x -m merge")
        self.assertEqual(self.cherub("run", folder, "--frames", 0).stdout, "1 2\n")
