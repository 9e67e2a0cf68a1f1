"""Timelines: their curves, their events, and what they outlast."""

from harness import CherubTest
from tasks import TaskTest


def in_numbers(source, number):
    return source.replace("NUMBER", number).replace("VECTOR", {"float": "vec3", "fixed": "fixed3"}[number])


class Playing(TaskTest):
    def test_a_smooth_track_passes_through_its_keys_without_resting_or_overshooting(self):
        source = """
            int nearest(NUMBER n) { return int(n + 1000.5) - 1000; }
            class Main : Behaviour {
                void Start() {
                    Timeline line;
                    array<VECTOR> values = {VECTOR(0, 0, 0), VECTOR(48, 48, -480), VECTOR(96, 0, -528)};
                    for (int i = 0; i < 3; i++) line.AddKey("way", i, values[i], Keys::Smooth);
                    for (NUMBER time = 0.5; time < 2; time += 0.5) {
                        line.time = time;
                        VECTOR way = line.Vector("way");
                        say(nearest(way.x) + " " + nearest(way.y) + " " + nearest(way.z));
                    }
                }
            }
        """
        for number in "float", "fixed":
            self.play(in_numbers(source, number), "0 18 24 -222\n0 48 48 -480\n0 78 24 -522\n", frames=0, config={"numbers": number})

    def test_tracks_follow_their_keys_in_both_kinds_of_number(self):
        source = """
            class Main : Behaviour {
                Timeline line;
                void Start() {
                    line.AddKey("linear", 1, 8);
                    line.AddKey("linear", 0, 0);
                    line.AddKey("smooth", 0, 0, Keys::Smooth);
                    line.AddKey("smooth", 1, 32);
                    line.AddKey("constant", 0.5, 1, Keys::Constant);
                    line.AddKey("constant", 0.75, 2);
                    line.AddKey("way", 0, VECTOR(0, 4, 0));
                    line.AddKey("way", 0.5, VECTOR(0, 0, -2));
                    line.OnUpdate(Routine(this.Show));
                    line.OnFinished(function() { say("finished"); WaitSteps(1); say("it can wait"); });
                    line.speed = 15;
                    line.Play();
                }
                void Show() {
                    VECTOR way = line.Vector("way");
                    say(line.time + " " + line.Number("linear") + " " + line.Number("smooth") + " " +
                        line.Number("constant") + " " + way.y + " " + way.z);
                }
            }
        """
        for number in "float", "fixed":
            self.play(
                in_numbers(source, number),
                """
                1 0.25 2 5 1 2 -1
                2 0.5 4 16 1 0 -2
                3 0.75 6 27 2 0 -2
                4 1 8 32 2 0 -2
                4 finished
                5 it can wait
                """,
                frames=8,
                config={"numbers": number},
            )

    def test_events_run_once_for_each_passing_in_either_direction(self):
        source = """
            class Main : Behaviour {
                Timeline line;
                void Start() {
                    line.AddEvent(0.1, function() { say("end"); });
                    line.AddEvent(0, function() { say("start"); });
                    line.AddEvent(0.05, function() { say("middle"); });
                    line.OnFinished(Routine(this.Finish));
                    line.Play();
                }
                void Finish() {
                    say("finished " + line.reversed + " " + line.playing);
                    if (!line.reversed) line.ReverseFromEnd();
                }
                void Update(NUMBER dt) {
                    uint64 step = Time::StepCount();
                    if (step == 20) { line.looping = true; line.PlayFromStart(); }
                    if (step == 30) line.Stop();
                    if (step == 40) line.Reverse();
                    if (step == 44) { line.Stop(); line.time = 99; say("" + (line.time == line.length)); }
                }
            }
        """
        for number in "float", "fixed":
            self.play(
                in_numbers(source, number),
                """
                1 start
                3 middle
                6 end
                6 finished false false
                7 end
                9 middle
                12 start
                12 finished true false
                21 start
                23 middle
                26 end
                27 start
                29 middle
                43 start
                44 true
                """,
                frames=50,
                config={"numbers": number},
            )

    def test_a_callback_may_stop_clear_or_drop_its_timeline(self):
        self.play(
            """
            Timeline@ line;
            void Make(Routine@ routine) {
                @line = Timeline();
                line.length = 1;
                line.speed = 60;
                line.AddEvent(0.25, routine);
                line.AddEvent(0.5, function() { say("later"); });
                line.OnFinished(function() { say("finished"); });
                line.Play();
            }
            class Main : Behaviour {
                void Update(float dt) {
                    uint64 step = Time::StepCount();
                    if (step == 1) Make(function() { line.Stop(); say("stopped at " + line.time); });
                    if (step == 3) Make(function() { line.Clear(); say("cleared"); });
                    if (step == 5) Make(function() { @line = null; say("dropped"); });
                }
            }
            """,
            "2 stopped at 0.25\n4 cleared\n6 dropped\n6 later\n6 finished\n",
            frames=8,
        )

    def test_it_follows_the_time_scale_and_ends_with_the_behaviour_of_its_callbacks(self):
        self.play(
            """
            class Door : Behaviour {
                Timeline line;
                void Open() { line.length = 9; line.OnUpdate(Routine(this.Show)); line.Play(); }
                void Show() { say("" + int(line.time * 120 + 0.5)); }
            }
            class Main : Behaviour {
                Door@ door;
                void Start() { @door = Scene::CreateEntity("door").AddScript<Door>(); door.Open(); }
                void Update(float dt) {
                    if (Time::StepCount() == 1) Time::SetScale(0.5);
                    if (Time::StepCount() == 4) { door.entity.Destroy(); say("" + door.line.playing); }
                }
            }
            """,
            "1 2\n2 3\n3 4\n4 false\n",
            frames=6,
        )

    def test_misuse_is_an_exception(self):
        self.play(
            """
            class Main : Behaviour {
                void Start() {
                    Timeline first;
                    first.AddKey("x", 1, 5);
                    first.Clear();
                    try { first.Number("x"); } catch { say(getExceptionInfo()); }
                    try { first.AddKey("x", -1, 0); } catch { say(getExceptionInfo()); }
                    try { first.length = 3601; } catch { say(getExceptionInfo()); }
                    try { first.speed = -1; } catch { say(getExceptionInfo()); }
                    try { first.AddKey("x", 0, 0, Keys::Interpolation(7)); } catch { say(getExceptionInfo()); }
                }
            }
            """,
            """
            0 The timeline has no track 'x'
            0 A timeline's times must be from 0 to 3600 seconds
            0 A timeline's times must be from 0 to 3600 seconds
            0 A timeline's speed must be from 0 to 1000
            0 There is no such interpolation
            """,
            frames=2,
        )


class Lasting(CherubTest):
    SOURCE = """
        class Main : Behaviour {
            Timeline line;
            void Start() {
                /*load*/
                line.AddKey("x", 0, 0, Keys::Smooth);
                line.AddKey("x", 0.1, 6);
                line.AddEvent(0.05, Routine(this.Middle));
                line.OnUpdate(Routine(this.Show));
                line.looping = true;
                line.Play();
            }
            void Middle() { println("middle"); }
            void Show() { println(Time::StepCount() + " " + line.Number("x")); /*save*/ }
        }
    """

    def game(self, source, number="float"):
        scene = {"entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
        return self.project({"scripts/main.as": source, "scenes/main.json": scene, "cherub.json": {"numbers": number}})

    def test_it_plays_on_through_reloads(self):
        project = self.game(self.SOURCE)
        plain = self.cherub("run", project, "--frames", 12).stdout
        self.assertEqual(plain.count("middle"), 2)
        for mode in "vm", "native":
            result = self.cherub("run", project, "--mode", mode, "--frames", 12, "--reload-at=2", "--reload-at=7")
            self.assertEqual(result.stdout, plain)
            self.assertNotIn("warning", result.stderr)

    def test_it_plays_on_from_a_save_of_the_other_mode(self):
        source = self.SOURCE.replace("/*load*/", 'if (Save::Exists("a")) { Save::Load("a"); return; }')
        project = self.game(source.replace("/*save*/", 'if (Time::StepCount() == 2) Save::Write("a");'))
        whole = self.cherub("run", project, "--frames", 10).stdout.splitlines()
        resumed = self.cherub("run", project, "--mode", "native", "--frames", 9)
        self.assertEqual((resumed.stdout.splitlines(), resumed.stderr), (whole[2:], ""))
