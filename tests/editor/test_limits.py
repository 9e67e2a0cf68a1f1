"""Under a cap on memory and CPU time, the editor works at each limit of the manual, and says so just past it."""

import json

from client import CHERUB, LIVE, MAIN, EditorTest, entity, part, scene
from graphs import graph

VIEW = {"x": 0, "y": 0, "units": 20, "width": 400, "height": 200}
LISTS = """
    class Lists : Behaviour {
        [ShowInInspector] array<int> most(10000), more(10001);
        void Start() { string line = "é"; while (line.length() < 4096) line += line; println(line); println("a" + line); }
    }
"""


class Limits(EditorTest):
    def capped(self, files):
        # AddressSanitizer cannot start in a small address space.
        cap = "true" if b"__asan_init" in CHERUB.read_bytes() else "ulimit -d 2000000"
        self.folder = self.project({MAIN: scene(), **files})
        return self.start("sh", "-c", f'{cap} && ulimit -t 120 && exec "$0" edit "$1"', CHERUB, self.folder)

    def test_the_largest_graph_and_the_largest_file_can_be_opened(self):
        document = graph(description="")
        document["description"] = "a" * ((16 << 20) - len(json.dumps(document)))
        path = "scripts/Large.graph.json"
        tab = self.capped({path: json.dumps(document).encode(), "most.txt": b"a" * (32 << 20), "more.txt": b"a" * ((32 << 20) + 1)})
        self.assertEqual(tab.call("graph/analyse", path=path, document=tab.call("graph/read", path=path)["document"])["faults"], [])
        self.assertEqual(len(tab.call("file.read", file="most.txt")["text"]), 32 << 20)
        self.refused("at most 32 MB", tab.call, "file.read", file="more.txt")

    def test_the_viewport_counts_what_it_leaves_out(self):
        chain = [entity(i, "Link", parent=i - 1 or None) for i in range(1, 130)]
        tab = self.capped({MAIN: scene(*chain, *(entity(i, "Dot") for i in range(130, 4001)))})
        def shown():
            frame = tab.call("view.paint", scene=MAIN, view=VIEW)
            return len(frame["entities"]), frame["omitted"]
        self.assertEqual(shown(), (4000, 0))
        tab.call("view.focus", scene=MAIN, entity="129")
        self.refused("128 ancestors", tab.call, "view.focus", scene=MAIN, entity=tab.create("Deep", "129"))
        tab.create("More")
        self.assertEqual(shown(), (4000, 2))

    def test_a_frame_has_a_limit_of_primitives(self):
        labels = (entity(i, "Label", components=[part(("Label", {"text": "a" * 100, "size": 0.1}))]) for i in range(1, 502))
        frame = self.capped({MAIN: scene(*labels)}).call("view.paint", scene=MAIN, view=VIEW)
        self.assertEqual((len(frame["primitives"]), frame["omitted"]), (50000, 2))

    def test_long_arrays_and_lines_are_cut_in_play(self):
        tab = self.capped({"scripts/lists.as": LISTS, MAIN: scene(entity(1, "A", "Lists"))})
        tab.play()
        self.assertEqual([tab.event("console")["text"] for _ in range(2)], ["é" * 2048, "a" + "é" * 2047])
        fields = tab.fields("1", LIVE)
        self.assertEqual(len(fields["most"]["value"]), 10000)
        self.assertIn("10001 elements", fields["more"]["note"])
