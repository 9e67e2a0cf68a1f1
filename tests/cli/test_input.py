"""Input, recordings, the time scale and random numbers, in both modes."""

import json
import signal
import subprocess

from harness import CHERUB, CherubTest
from scenes import entity, game

WATCHER = """
    class Watcher : Behaviour {
        void Show(const string &in who) {
            if (Input::Pressed("fire")) print(who + Time::FrameCount() + "+ ");
            if (Input::Released("fire")) print(who + Time::FrameCount() + "- ");
        }
        void Update(float dt) {
            Show("step");
            if (Input::Pressed("menu")) Time::SetPaused(true);
        }
        void FrameUpdate(float elapsed) {
            Show("frame");
            if (Time::IsPaused() && Input::Pressed("menu")) Time::SetPaused(false);
        }
    }"""


def tap(name, **frame):
    return {"input": [[name, True], [name, False]], **frame}


class Input(CherubTest):
    def replay(self, script, frames, *options, **keywords):
        project = self.project(game(script, entity("a", "Watcher")) | {"play.json": {"frames": frames}})
        return self.in_both_modes("run", ".", "--replay", "play.json", *options, cwd=project, **keywords)

    def test_one_step_sees_a_press_however_many_steps_its_frame_has(self):
        frames = [tap("fire", microseconds=100_000), tap("fire", microseconds=1000), {"microseconds": 50_000}]
        self.assertEqual(
            self.replay(WATCHER, frames).stdout, "step1+ step1- frame1+ frame1- frame2+ frame2- step3+ step3- "
        )
        verified = self.cherub("verify", "project", "--frames", 4, "--replay", "project/play.json")
        self.assertIn("the modes agree up to frame 4", verified.stderr)

    def test_two_presses_between_steps_reach_two_steps(self):
        frames = [{"input": [["fire", True], ["fire", False], ["fire", True]]}, {"count": 3}]
        self.assertEqual(self.replay(WATCHER, frames).stdout, "step1+ step1- frame1+ frame1- step2+ ")

    def test_a_pause_menu_gets_its_own_presses_and_no_others(self):
        frames = [tap("menu"), tap("fire"), tap("menu"), {}, tap("fire")]
        self.assertEqual(self.replay(WATCHER, frames).stdout, "frame2+ frame2- step5+ step5- frame5+ frame5- ")

    def test_an_axis_keeps_its_value_and_an_unknown_name_is_at_rest(self):
        script = """
            class Watcher : Behaviour {
                void Update(float dt) { print(Input::Axis("x") + "/" + Input::Held("x") + Input::Axis("y") + " "); }
            }"""
        frames = [{"input": [["x", -0.25]], "count": 2}, {"input": [["x", 0]]}]
        self.assertEqual(self.replay(script, frames, "--frames", 4).stdout, "-0.25/true0 " * 2 + "0/false0 " * 2)

    def test_recording_a_replay_gives_the_same_recording(self):
        frames = [{"input": [['a "b" é', 0.333251953125]], "microseconds": 9000, "count": 3}, {"count": 2}]
        self.replay(WATCHER, frames, "--record", "again.json", "--seed", 7)
        again = json.loads((self.scratch / "project/again.json").read_text())
        self.assertEqual(again, {"version": 1, "seed": 7, "frames": frames})

    def test_a_run_in_real_time_replays_exactly(self):
        script = """
            class Watcher : Behaviour {
                void FrameUpdate(float elapsed) { println(elapsed + " " + Time::StepCount() + " " + Random::Next()); }
            }"""
        project = self.project(game(script, entity("a", "Watcher")))
        command = [CHERUB, "run", project, "--seed", "5", "--record", project / "play.json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.environment()) as run:
            printed = "".join(run.stdout.readline() for _ in range(5))
            run.send_signal(signal.SIGINT)
            printed += run.stdout.read()
        self.assertEqual(run.returncode, 0)
        self.assertEqual(self.in_both_modes("run", project, "--replay", project / "play.json").stdout, printed)

    def test_a_play_in_real_time_has_a_new_seed_which_its_recording_keeps(self):
        self.needs("CHERUB_LUA")
        lua = "local A = Behaviour:extend()\nfunction A:Start() print(Random.Next(), math.random(1 << 40)) end\nreturn A"
        project = self.project(game("", entity("a", "A")) | {"scripts/A.lua": lua})
        plays = []
        for _ in range(3):
            command = [CHERUB, "run", project, "--record", project / "play.json"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.environment()) as run:
                plays.append(run.stdout.readline())
                run.send_signal(signal.SIGINT)
        for column in zip(*map(str.split, plays)):
            self.assertGreater(len(set(column)), 1)
        self.assertEqual(self.in_both_modes("run", project, "--replay", project / "play.json").stdout, plays[-1])
        self.assertEqual(*(self.cherub("run", project, "--frames", 1, *seed).stdout for seed in ((), ("--seed", 0))))

    def test_a_bad_recording_is_refused_with_its_place(self):
        project = self.project(game(WATCHER, entity("a", "Watcher")))
        for content, message in [
            ([], "a recording must be an object, not a list"),
            ({"frames": [{}, {"input": [["x", 2]]}]}, 'entry 2 of "frames": the value of an input must be true'),
            ({"frames": [{"count": 0}]}, '"count" must be at least 1'),
            ({"frames": [{"microseconds": -1}]}, '"microseconds" must be a whole number'),
            ({"frames": [{"inputs": []}]}, 'the key "inputs" means nothing in a frame'),
            ({"frames": [{"input": [[f"a{i}", 1] for i in range(1025)]}]}, "more than 1024 actions and axes"),
        ]:
            self.project({"play.json": content})
            self.assertIn(message, self.cherub("run", ".", "--replay", "play.json", cwd=project, status=2).stderr)

    def test_the_time_scale_changes_dt_and_not_elapsed(self):
        script = """
            class Watcher : Behaviour {
                void Update(float dt) { print(dt * 60 + " "); Time::SetScale(Time::Scale() / 2); }
                void FrameUpdate(float elapsed) {
                    print(elapsed * 60 + " ");
                    try { Time::SetScale(-1); } catch { print("refused "); }
                }
            }"""
        self.assertEqual(self.replay(script, [{"count": 2}]).stdout, "1 1 refused 0.5 1 refused ")

    def test_random_numbers_follow_their_seed_and_keep_their_bounds(self):
        script = """
            class Watcher : Behaviour {
                void Start() {
                    Random::Seed(42);
                    println("" + Random::Next());
                    array<int> counts(3);
                    bool within = true;
                    for (int i = 0; i < 3000; i++) {
                        counts[Random::Int(-1, 1) + 1]++;
                        float x = Random::Range(2, 3), y = Random::Value();
                        within = within && x >= 2 && x <= 3 && y >= 0 && y < 1;
                    }
                    println("" + (within && counts[0] > 900 && counts[1] > 900 && counts[2] > 900));
                    Random::Int(-2147483648, 2147483647);
                    try { Random::Int(1, 0); } catch { println("refused"); }
                }
            }"""
        a, b, c, counter, mask = 0, 42, 0, 1, 2**32 - 1
        for counter in range(1, 17):
            result = (a + b + counter) & mask
            a, b, c = b ^ b >> 9, c * 9 & mask, ((c << 21 | c >> 11) + result) & mask
        self.assertEqual(self.replay(script, []).stdout, f"{result}\ntrue\nrefused\n")

    def test_scripts_may_have_classes_of_the_same_names(self):
        script = """
            class Random { int Next() { return 4; } }
            class Input { int key = 2; }
            class Component { int size = 1; }
            class Watcher : Behaviour { void Start() { println("" + (Random().Next() + Input().key + Component().size)); } }"""
        self.assertEqual(self.replay(script, []).stdout, "7\n")
