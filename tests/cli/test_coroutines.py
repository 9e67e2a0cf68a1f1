"""Coroutines: what survives a wait, when each resumes, and where waiting is refused."""

from tasks import TaskTest


class Timing(TaskTest):
    def test_coroutines_resume_after_the_updates_in_the_order_in_which_they_waited(self):
        self.play(
            """
            class Main : Behaviour {
                bool ready;
                void Start() {
                    StartCoroutine(Routine(this.Steps));
                    StartCoroutine(Routine(this.Seconds));
                    StartCoroutine(Routine(this.Until));
                    say("started");
                }
                void Update(float dt) {
                    if (Time::StepCount() == 1) { say("update"); StartCoroutine(function() { WaitSteps(1); say("late"); }); }
                    ready = Time::StepCount() >= 6;
                }
                void Steps() { say("at once"); WaitSteps(1); say("one"); WaitSteps(5); say("six"); WaitSteps(0); say("zero"); }
                void Seconds() { Wait(0.1); say("tenth"); Wait(1); say("second"); Wait(-1); say("negative"); Wait(1e30); }
                bool IsReady() { return ready; }
                void Until() { WaitUntil(Condition(this.IsReady)); say("ready"); WaitUntil(function() { return true; }); say("already"); }
            }
            """,
            """
            0 at once
            0 started
            1 update
            1 one
            2 late
            6 tenth
            6 six
            6 ready
            6 already
            7 zero
            66 second
            67 negative
            """,
            frames=70,
        )

    def test_every_delay_is_exact(self):
        self.play(
            """
            int next = 0, woken = 0;
            void Sleeper() {
                int delay = ++next;
                for (int i = 1; i <= 3; i++) {
                    WaitSteps(delay);
                    if (int(Time::StepCount()) == i * delay) woken++;
                }
                if (delay == 300) say("" + woken);
            }
            class Main : Behaviour { void Start() { for (int i = 0; i < 300; i++) StartCoroutine(Sleeper); } }
            """,
            "900 900\n",
            frames=901,
        )

    def test_seconds_follow_the_time_scale_and_steps_do_not(self):
        self.play(
            """
            class Main : Behaviour {
                void Start() { Time::SetScale(0.5); StartCoroutine(Routine(this.Run)); }
                void Run() {
                    Wait(0.1); say("slow");
                    WaitSteps(2); say("steps");
                    Time::SetScale(3); Wait(0.1); say("fast");
                    Time::SetPaused(true); WaitSteps(1); say("never");
                }
            }
            """,
            "12 slow\n14 steps\n16 fast\n",
            frames=30,
            config={"numbers": "fixed"},
        )


class Frames(TaskTest):
    def test_every_kind_of_call_can_wait(self):
        self.play(
            """
            interface Slow { int Get(int x); }
            class Base : Slow { int Get(int x) { WaitSteps(1); return x + 1; } }
            class Child : Base { int Get(int x) override { int y = Base::Get(x); WaitSteps(1); return y * 2; } }
            class Quick : Slow { int Get(int x) { return -x; } }
            class Built { string a = "a"; int b = Slowly(7); Built(int c) { WaitSteps(1); b += c; } }
            class Sum { int n; Sum opAdd(int k) { WaitSteps(1); Sum s; s.n = n + k; return s; } int get_late() property { return Slowly(n); } }
            funcdef int Getter(int);
            funcdef void Pause(int);
            int Slowly(int x) { WaitSteps(1); return x; }
            int Fibonacci(int n) { if (n < 2) return Slowly(n); return Fibonacci(n - 1) + Fibonacci(n - 2); }
            int Deep(int n) { return n == 0 ? Slowly(0) : Deep(n - 1) + 1; }
            void Run() {
                array<Slow@> all = {Base(), Child(), Quick()};
                for (uint i = 0; i < all.length(); i++) say("interface " + all[i].Get(i + 1));
                Base@ base = Child();
                say("virtual " + base.Get(10));
                Getter@ getter = Getter(base.Get);
                say("delegate " + getter(20));
                @getter = Slowly;
                say("function " + getter(5));
                Pause@ pause = WaitSteps;
                pause(2);
                Built built(1);
                say("constructor " + built.a + built.b);
                Sum sum;
                say("operator " + (sum + 2 + 3).late);
                say("recursion " + Fibonacci(5));
                say("deep " + Deep(500));
            }
            class Main : Behaviour { void Start() { StartCoroutine(Run); } }
            """,
            """
            1 interface 2
            3 interface 6
            3 interface -3
            5 virtual 22
            7 delegate 42
            8 function 5
            12 constructor a8
            15 operator 5
            23 recursion 5
            24 deep 500
            """,
            frames=25,
        )

    def test_arguments_results_and_temporaries_survive(self):
        self.play(
            """
            class Box { int n = 1; string text = "a string that is too long to be stored in place"; vec3 v; }
            Box@ box = Box();
            array<int> numbers = {1, 2, 3};
            array<string> words = {"one", "two"};
            int counter = 5;
            string label = "before";
            int Slowly(int x) { WaitSteps(1); return x; }
            string Text(const string &in a, string b) { string c = a + b; WaitSteps(1); return c + a + b; }
            vec3 Vector(vec3 a, const vec3 &in b) { WaitSteps(1); return a + b; }
            void Out(int &out n, string &out s, Box@ &out b) { n = 1; s = "x"; WaitSteps(1); n++; s += "y"; @b = Box(); }
            void InOut(array<int> &list, Box &b) { list.insertLast(4); WaitSteps(1); list.insertLast(b.n); }
            int Changing(int n, const int &in m) { counter++; numbers.resize(0); WaitSteps(1); return n * 10 + m; }
            string Renaming(string a) { label = "after"; words.resize(0); WaitSteps(1); return a; }
            int Dropping(Box@ b) { @box = null; WaitSteps(1); return b.n; }
            double Mixed(int8 a, double b, bool c, uint64 d, float e) { a++; WaitSteps(1); return c ? a + b + d + e : 0; }
            void Run() {
                say(Text("a", "b") + Text(box.text.substr(0, 20), "!").length());
                vec3 v = Vector(vec3(1, 2, 3), vec3(1, 1, 1)) * Slowly(2);
                say("" + v.x + v.y + v.z);
                int n; string s; Box@ b;
                Out(n, s, b);
                say(s + n + b.n);
                InOut(numbers, b);
                say("" + numbers.length() + numbers[4]);
                say("" + Changing(counter, numbers[1]));
                say(Renaming(words[1]));
                label = "before";
                say(Renaming(label));
                box.v.x += Slowly(3);
                say("" + box.v.x + Dropping(box));
                say("" + Mixed(1, 0.5, true, 3, 0.25f));
                dictionary d = {{"k", Slowly(1)}, {"l", Text("c", "d")}};
                array<int> list = {Slowly(1), Slowly(2)};
                weakref<Box> weak(b);
                list[Slowly(1)] += Slowly(5);
                switch (Slowly(2)) { case 1: say("no"); case 2: WaitSteps(1); default: say(string(d["l"]) + list[1] + weak.get().n); }
                Scene::Find("Main").transform.position += Vector(v, v);
                Scene::Find("Main").transform.position.y = Slowly(9);
                vec3 position = Scene::Find("Main").transform.position;
                say("" + position.x + position.y);
            }
            class Main : Behaviour { void Start() { StartCoroutine(Run); } }
            """,
            """
            2 abab42
            4 468
            5 xy21
            6 51
            7 52
            8 two
            9 before
            11 31
            12 5.75
            20 cdcd71
            22 89
            """,
            frames=25,
        )

    def test_a_reference_may_lose_its_target_during_a_wait(self):
        self.play(
            """
            class Bag {
                array<int> list = {1, 2, 3};
                string text = "a string that is too long to be stored in place";
                int &At(int i) { return list[i]; }
                string &Text() { return text; }
            }
            Bag@ bag = Bag();
            int Replace(int x) { bag.list.resize(0); bag.text = ""; @bag = Bag(); WaitSteps(1); return x; }
            int Use(const int &in n, const string &in text) { Replace(0); return n + text.length(); }
            void Run() {
                say("" + Use(bag.At(1), bag.Text()));
                bag.At(1) += Replace(3);
                say("" + bag.list[1]);
                say(bag.Text() + Replace(3));
            }
            class Main : Behaviour { void Start() { StartCoroutine(Run); } }
            """,
            "1 49\n2 5\n3 a string that is too long to be stored in place3\n",
        )

    def test_locals_end_at_their_usual_time_and_when_stopped(self):
        self.play(
            """
            void Inner(Noisy@ argument) { Noisy local("inner"); WaitSteps(1); say("resumed"); WaitSteps(100); }
            void Run() {
                for (int i = 0; i < 2; i++) { Noisy each("each" + i); WaitSteps(1); }
                { Noisy scoped("scoped"); }
                Noisy outer("outer");
                Inner(Noisy("argument"));
            }
            class Main : Behaviour {
                TaskHandle@ task;
                void Start() { @task = StartCoroutine(Run); }
                void Update(float dt) {
                    if (Time::StepCount() != 5) return;
                    say("" + task.running);
                    task.Stop();
                    say("" + task.running);
                    StopCoroutine(task);
                    StopCoroutine(null);
                    @task = StartCoroutine(Routine(this.Quit));
                }
                void Quit() { Noisy last("last"); WaitSteps(1); task.Stop(); say("runs on"); WaitSteps(1); say("never"); }
            }
            """,
            """
            1 ~each0
            2 ~each1
            2 ~scoped
            3 resumed
            5 true
            5 ~outer
            5 ~argument
            5 ~inner
            5 false
            6 runs on
            6 ~last
            """,
        )

    def test_a_destructor_that_runs_while_frames_are_saved_sees_nothing_of_that(self):
        self.play(
            """
            int Maybe(bool waits) { if (waits) WaitSteps(1); return 1; }
            int ended = 0, sum = 0;
            class Cycle { Cycle@ self; ~Cycle() { ended++; sum += Maybe(false) + Maybe(false); } }
            class Starter { ~Starter() { StartCoroutine(function() { Maybe(true); say("from a destructor"); }); } }
            void Run() {
                Starter starter;
                Cycle plain;
                for (int i = 0; i < 3; i++) {
                    for (int j = 0; j < 20000; j++) { Cycle c; @c.self = c; }
                    Maybe(true);
                }
                say("" + (ended > 0) + (sum == 2 * ended));
                StopCoroutine(task);
                Maybe(true);
            }
            TaskHandle@ task;
            class Main : Behaviour { void Start() { @task = StartCoroutine(Run); } }
            """,
            "3 truetrue\n4 from a destructor\n",
        )


class Failures(TaskTest):
    def test_an_exception_after_a_resume_has_its_lines_and_can_be_caught(self):
        errors = self.play(
            """
            void Fail(int zero) {
                Noisy local("local");
                WaitSteps(1);
                println("" + 1 / zero);
            }
            void Run() {
                for (int i = 0; i < 2; i++) {
                    string kept = "kept" + i;
                    try { Fail(0); } catch { WaitSteps(1); say(kept); }
                }
                Fail(0);
            }
            class Main : Behaviour {
                void Start() {
                    StartCoroutine(Run);
                    StartCoroutine(function() { throw("at once"); });
                    StartCoroutine(function() { WaitUntil(function() { if (Time::StepCount() == 6) throw("asking"); return false; }); });
                    StartCoroutine(function() { WaitSteps(7); say("others go on"); });
                }
            }
            """,
            "1 ~local\n2 kept0\n3 ~local\n4 kept1\n5 ~local\n7 others go on\n",
            status=1,
        )
        self.assertRegex(errors, r"(?s)^scripts/main.as:16: at once.*main.as:4: Divide by zero\n.*Fail.*:4\b.*Run.*:11\b")
        self.assertEqual(errors.count("asking"), 1)

    def test_each_resume_has_its_own_time_limit(self):
        errors = self.play(
            """
            void Spin() { WaitSteps(1); try { while (true) {} } catch { WaitSteps(1); say("caught"); } }
            class Main : Behaviour {
                void Start() { StartCoroutine(Spin); StartCoroutine(function() { WaitSteps(1); for (int i = 0; i < 999; i++) {} say("next"); }); }
            }
            """,
            "1 next\n",
            status=1,
            config={"timeoutMs": 200},
        )
        self.assertRegex(errors, r"^scripts/main.as:1: The call timed out")

    def test_waiting_is_refused_where_it_cannot_work(self):
        outside = "Only a coroutine can wait: start this function with StartCoroutine"
        across = "A coroutine cannot wait inside an event, destructor or callback that C or another module called"
        self.play(
            """
            void Try() { try { WaitSteps(1); say("waited"); } catch { say(getExceptionInfo()); } }
            class Dying { ~Dying() { Try(); } }
            class Added : Behaviour { void Start() { Try(); } }
            int global;
            int &Reference() { WaitSteps(1); return global; }
            class Main : Bell {
                void Rung() override { Try(); }
                void Start() { Try(); StartCoroutine(Routine(this.Run)); }
                void Run() {
                    { Dying dying; }
                    array<int> list = {2, 1};
                    list.sort(function(a, b) { if (global++ == 0) Try(); return a < b; });
                    entity.AddScript("Added");
                    Ring();
                    WaitUntil(function() { Try(); return true; });
                    try { Reference() = 1; } catch { say(getExceptionInfo()); }
                    Rung();
                }
            }
            """,
            f"0 {outside}\n" + f"0 {across}\n" * 5 + "0 A function that returns a reference cannot wait\n1 waited\n",
            files={
                "scripts/bell.h": """
                    #include <cherub/cherub.h>
                    typedef struct CHB_CLASS(Blueprintable) Bell { chb_behaviour base; } Bell;
                    CHB_EVENT() void Bell_Rung(Bell *self);
                    CHB_FUNCTION() void Bell_Ring(Bell *self);
                    """,
                "scripts/bell.c": """
                    #include "bell.h"
                    void Bell_Rung(Bell *self) { (void)self; }
                    void Bell_Ring(Bell *self) { CHB_DISPATCH(Bell, Rung, self); }
                    """,
            },
        )


class Owners(TaskTest):
    def test_a_coroutine_ends_with_its_owner(self):
        self.play(
            """
            void Loop(string name) { Noisy local(name); while (true) WaitSteps(1); }
            class Helper { void Run() { Loop("helper"); } }
            class Guard : Behaviour {
                Guard() { StartCoroutine(Routine(this.Early)); }
                void Early() { Loop("constructor"); }
                void Start() { StartCoroutine(function() { Loop("event"); }); StartCoroutine(Routine(Helper().Run)); }
                void Patrol() { Noisy local("method"); WaitSteps(1); StartCoroutine(function() { Loop("nested"); }); WaitSteps(9); }
                void OnDestroy() { StartCoroutine(function() { Loop("last"); }); }
            }
            class Quitter : Behaviour {
                void Start() { StartCoroutine(Routine(this.Run)); }
                void Run() { WaitSteps(3); entity.Destroy(); StartCoroutine(function() { Loop("too late"); }); WaitSteps(1); say("never"); }
            }
            class Main : Behaviour {
                Entity other;
                void Start() {
                    other = Scene::CreateEntity("Guard");
                    StartCoroutine(Routine(other.AddScript<Guard>().Patrol));
                    Scene::CreateEntity("Quitter").AddScript("Quitter");
                    StartCoroutine(function() { WaitSteps(5); say("mine goes on"); });
                }
                void Update(float dt) { if (Time::StepCount() == 2) other.Destroy(); }
            }
            """,
            """
            2 ~constructor
            2 ~event
            2 ~helper
            2 ~method
            2 ~nested
            2 ~last
            3 ~too late
            5 mine goes on
            """,
        )

    def test_a_script_s_own_names_win(self):
        self.play(
            """
            funcdef bool Condition();
            enum Routine { Morning }
            class Timer { int After() { return 1; } }
            class Tween { int Ease; }
            class Tasks { int count; }
            void Wait(int n) { say("mine " + n + Timer().After()); }
            class Main : Behaviour {
                bool Ready() { return Time::StepCount() > 1; }
                void Run() { Wait(Morning); WaitUntil(Condition(this.Ready)); say("ready"); }
                void Start() { StartCoroutine(Own(this.Run)); }
            }
            funcdef void Own();
            """,
            "0 mine 01\n2 ready\n",
        )
