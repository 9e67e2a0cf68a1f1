"""What a graph's nodes remember lasts through reloads and saves."""

import time

from graphs import GraphTest, call, event, get, graph, node, operator, put, say, variable
from harness import write_files
from watching import RELOADED, WatchTest

PATH = "scripts/Main.graph.json"


def counter(word, height=1):
    """Counts reloads, and once the first has come, says where its timeline ends."""
    return graph(
        event("OnReload", "count"), get("n"), operator("more", "+", "@n", 1), put("count", "n", "@more", "say"),
        say("say", word + " {n}", "once", n="@n"), node("once", "doOnce", then={"completed": "first"}), say("first", "first"),
        event("Start", "lift"), node("lift", "timeline", then={"update": "watch"}, name="Lift"),
        operator("high", ">", "@lift.height", 1), node("watch", "branch", {"condition": "@high"}, {"true": "stop"}),
        say("stop", "height {h}", "lift.stop", h="@lift.height"),
        variables=[variable("n", "int")], timelines=[{"name": "Lift", "length": 3600, "tracks": [{"name": "height", "keys": [{"time": 0, "value": height}]}]}])


class Reloading(WatchTest):
    def test_an_edit_keeps_variables_and_state_and_a_fault_keeps_the_old_code(self):
        game = self.watch({PATH: counter("a")})
        self.assertEqual(game.save({PATH: counter("b")}), "b 1\nfirst\n")
        self.assertIn("node 'bad': there is no function 'Gone'", game.save({PATH: graph(call("bad", "Gone"))}, fails=True))
        self.assertEqual(game.save({PATH: counter("c", height=5)}), "c 2\n")
        game.until("height 5")
        game.stop()

    def test_moving_a_node_is_no_reload(self):
        game = self.watch({PATH: counter("a") | {"layout": {"say": [0, 0]}}})
        write_files(game.folder, {PATH: counter("a") | {"layout": {"say": [10, 20], "n": [1, 2]}}})
        # Nothing tells that a change was passed over. If this is too short, the two changes count as one.
        time.sleep(1)
        self.assertEqual(game.save({PATH: counter("b")}), "b 1\nfirst\n")
        self.assertNotIn(RELOADED, game.stop())


class Saving(GraphTest):
    def test_a_delay_and_its_values_are_in_a_save(self):
        project = self.game(graph(
            event("Start", "there"), call("there", "Save::Exists", {"name": "a"}, "exists"), node("exists", "branch", {"condition": "@there"}, {"true": "load", "false": "make"}),
            call("load", "Save::Load", {"name": "a"}), call("make", "Scene::CreateEntity", {"name": "Made"}, "save"), call("save", "Save::Write", {"name": "a"}, "wait"),
            node("wait", "delay", {"seconds": 0.5}, {"completed": "say"}), get("name", target="@make"), say("say", "{n}", n="@name")))
        self.assertEqual(self.cherub("run", project, "--frames", 2).stdout, "")
        self.assertEqual(self.in_both_modes("run", project, "--frames", 40).stdout, "Made\n")
