"""Play mode: a game in a child process."""

import itertools

from client import LIVE, MAIN, EditorTest, entity, part, scene, wait_for

HERO = """
    class Gear { int weight = 1; private int secret = 0; void Hide() { secret = 7; } int Secret() { return secret; } }
    class Hero : Behaviour {
        [EditAnywhere] int health = 10;
        [EditAnywhere] Entity friend;
        [EditAnywhere] array<Gear@> bag;
        [EditAnywhere] dictionary notes;
        [ShowInInspector] int steps;
        [ShowInInspector] int shots; [ShowInInspector] array<int> map = array<int>(20000);
        void Start() { println("<b>health</b> " + health); bag.insertLast(Gear()); bag[0].Hide(); notes["luck"] = 1.0; }
        void Update(%s dt) {
            steps++;
            if (Input::Pressed("fire")) shots++;
        }
        [Button] void Tell() { println("secret " + bag[0].Secret() + " weight " + bag[0].weight); }
        [Button] void Trip() {
            throw("tripped");
        }
    }
"""
BOMB = {
    "scripts/bomb.h": "#include <cherub/cherub.h>\nCHB_FUNCTION() void Explode(void);\nCHB_FUNCTION() void Hang(void);\n",
    "scripts/bomb.c": """
        #include "bomb.h"
        #include <signal.h>
        void Explode(void) { raise(SIGKILL); }
        void Hang(void) { for (volatile int spin = 0;; spin = 0) continue; }
    """,
    "scripts/fuse.as": 'class Fuse : Behaviour { [Button] void Light() { Explode(); } [Button] void Stall() { println("stalling"); Hang(); } }',
    MAIN: scene(entity(1, "Keg", "Fuse")),
}


class Play(EditorTest):
    def hero(self, numbers="float", mode="vm"):
        entities = scene(entity(1, "Hero", "Hero", components=[part("Shape")]), entity(2, "Pal", parent=1))
        config = {"numbers": numbers, "mode": mode, "input": {"fire": ["Left Shift"]}}
        self.folder = self.project({"cherub.json": config, "scripts/hero.as": HERO % numbers, MAIN: entities}, numbers)
        return self.serve(self.folder)

    def said(self, tab, text):
        return tab.event("console", lambda event: text in event["text"])

    def test_the_edited_scene_is_played_stepped_and_changed_and_then_restored(self):
        for numbers, mode in ("float", "native"), ("fixed", "vm"):
            tab = self.hero(numbers, mode)
            tab.set("1", "Hero#1", "health", 25)
            edited = tab.inspect("1")
            tab.play()
            self.assertEqual(
                self.said(tab, "health"), {"type": "console", "severity": "output", "text": "<b>health</b> 25"}
            )
            self.assertEqual(tab.names(LIVE, expanded=["1"]), ["Hero", " Pal"])
            self.assertEqual(tab.call("view.paint", scene=LIVE)["entities"][0][:2], ["1", "Hero"])
            wait_for(lambda: tab.value("1", "steps", LIVE) > 2)

            tab.call("play.pause", isPaused=True)
            steps = tab.value("1", "steps", LIVE)
            for code in "Space", "ShiftLeft":
                tab.call("play.key", code=code, isDown=True)
                tab.call("play.step")
                tab.call("play.step")
            self.assertEqual((tab.value("1", "steps", LIVE) - steps, tab.value("1", "shots", LIVE)), (4, 1))

            self.assertIn("too many", tab.fields("1", LIVE)["map"]["note"])
            tab.set("1", "Hero#1", "friend", "2", scene=LIVE)
            tab.set("1", "Hero#1", "bag", 5, path=[0, "weight"], scene=LIVE)
            tab.set("1", "Hero#1", "notes", 2, path=["luck", "value"], scene=LIVE)
            tab.set("1", None, "position", 1.5, path=[1], scene=LIVE)
            tab.set("2", None, "name", "Chum", scene=LIVE)
            tab.set("1", "Hero#1", "health", tab.fields("1", LIVE)["health"]["inherited"], scene=LIVE)
            self.refused("above zero", tab.set, "1", None, "scale", [0, 1, 1], scene=LIVE)
            self.refused("while the game is playing", tab.edit, "entity.delete", LIVE, entities=["2"])
            self.assertEqual((tab.inspect("1", LIVE)["names"], tab.value("1", "health", LIVE)), ({"2": "Chum"}, 10))
            self.assertEqual(tab.value("1", "notes", LIVE), {"luck": {"$type": "double", "value": 2}})
            self.assertEqual(tab.value("1", "position", LIVE, None), [0, 1.5, 0])
            tab.edit("part.call", LIVE, entity="1", part="Hero#1", function="Tell")
            self.said(tab, "secret 7 weight 5")
            self.refused("tripped", tab.edit, "part.call", LIVE, entity="1", part="Hero#1", function="Trip")
            thrown = self.said(tab, "tripped")
            self.assertEqual((thrown["severity"], thrown["file"], thrown["line"]), ("error", "scripts/hero.as", 16))

            tab.call("play.stop")
            self.refused("not running", tab.inspect, "1", LIVE)
            self.assertEqual(tab.inspect("1"), edited)

    def test_saving_a_script_reloads_it_with_a_notice(self):
        tab = self.hero()
        tab.play()
        tab.set("1", "Hero#1", "health", 77, scene=LIVE)
        tab.call("play.pause", isPaused=True)
        self.project({"scripts/hero.as": "class Hero { oops }"}, "float")
        self.assertFalse(tab.event("notice", lambda event: "reload failed" in event["text"])["isSuccess"])
        self.assertEqual(tab.event("console", lambda event: event["severity"] == "error")["file"], "scripts/hero.as")
        self.assertEqual(tab.value("1", "health"), 10)
        self.project(
            {"scripts/hero.as": (HERO % "float").replace("int shots;", "int shots; [EditAnywhere] int mana = 4;")},
            "float",
        )
        tab.event("notice", lambda event: event["isSuccess"])
        self.assertEqual((tab.value("1", "health", LIVE), tab.value("1", "mana", LIVE)), (77, 4))
        wait_for(lambda: "mana" in tab.fields("1"))

    def test_a_game_that_cannot_start_says_so(self):
        tab = self.serve(self.project({MAIN: scene(entity(1, "Ghost", "Missing"))}))
        tab.call("play.start", scene=MAIN)
        self.assertFalse(tab.event("notice", lambda event: "could not start" in event["text"])["isSuccess"])
        self.assertEqual(self.said(tab, "Missing")["file"], MAIN)
        self.assertEqual(tab.call("session.get")["play"]["status"], "stopped")

    def test_c_that_crashes_or_hangs_loses_no_edit(self):
        tab = self.serve(self.project(BOMB))
        tab.create("Precious")
        press = lambda where, name: tab.edit("part.call", where, entity="1", part="Fuse#1", function=name)
        self.refused("crashed", press, MAIN, "Light")
        tab.play()
        self.refused("not running", press, LIVE, "Light")
        self.assertFalse(tab.event("notice", lambda event: "crashed" in event["text"])["isSuccess"])
        tab.play()
        self.refused("does not answer", press, LIVE, "Stall")
        tab.call("play.stop")

        self.project(
            {
                "scripts/bomb.c": BOMB["scripts/bomb.c"]
                + "__attribute__((constructor)) static void early(void) { Explode(); }"
            }
        )
        wait_for(lambda: any("being loaded" in each["message"] for each in tab.call("project.problems")["problems"]))
        self.assertEqual(tab.names(), ["Keg", "Precious"])

    def test_the_debugger_is_reached_through_the_server(self):
        tab, numbers = self.hero(), itertools.count(1)

        def ask(command, **arguments):
            number = next(numbers)
            tab.call(
                "debug.send", message={"seq": number, "type": "request", "command": command, "arguments": arguments}
            )
            return tab.event("debug", lambda event: event["message"].get("request_seq") == number)["message"].get(
                "body"
            )

        tab.call("play.start", scene=MAIN, debug=True)
        ask("initialize")
        ask("attach")
        ask("setBreakpoints", source={"path": str(self.folder / "scripts/hero.as")}, breakpoints=[{"line": 12}])
        ask("configurationDone")
        stop = tab.event("debug", lambda event: event["message"].get("event") == "stopped")["message"]["body"]
        self.assertEqual(ask("stackTrace", threadId=stop["threadId"])["stackFrames"][0]["line"], 12)
        self.assertEqual(tab.value("1", "steps", LIVE), 1)
        self.assertTrue(tab.call("view.paint", scene=LIVE)["primitives"])
        self.refused("debugger", tab.set, "1", "Hero#1", "bag", [], scene=LIVE)
