"""Timers, tweens and events, from scripts and from C."""

from tasks import TaskTest


class Timers(TaskTest):
    def test_timers_fire_on_time_until_they_or_their_owners_end(self):
        self.play(
            """
            class Main : Behaviour {
                TaskHandle@ ticker;
                int count;
                void Start() {
                    @ticker = Timer::Every(0.05, Routine(this.Tick));
                    Timer::After(0.1, function() { say("once"); WaitSteps(1); say("it can wait"); });
                    Timer::After(0.1, function() { say("stopped"); }).Stop();
                    Timer::Every(0.1, function() { throw("only once"); });
                    Timer::After(0.25, Routine(this.Quit));
                    Timer::After(0.25, function() { say("orphan"); });
                }
                void Tick() { say("tick"); if (++count == 3) ticker.Stop(); }
                void Quit() { say("quit"); entity.Destroy(); }
            }
            """,
            "3 tick\n6 once\n6 tick\n7 it can wait\n9 tick\n15 quit\n",
            frames=20,
            status=1,
        )


class Tweens(TaskTest):
    SOURCE = """
        class Main : Behaviour {
            void Show(NUMBER value) { say("" + value); }
            void Move(VECTOR value) { transform.position = value; }
            void Start() { StartCoroutine(Routine(this.Run)); }
            void Run() {
                WaitFor(Tween::Number(1, 4, 0.05, Tween::NumberSetter(this.Show)));
                WaitFor(Tween::Number(0, 16, 4.0 / 60, function(value) { say("" + value); }, Tween::InOutQuad));
                TaskHandle@ move = Tween::Vector(VECTOR(0, 0, 0), VECTOR(8, -8, 0), 4.0 / 60, Tween::VectorSetter(this.Move), Tween::OutQuad);
                WaitSteps(2);
                move.Stop();
                WaitFor(move);
                WaitSteps(5);
                say(transform.position.x + " " + transform.position.y);
                try { Tween::Number(0, 1, 1, function(value) {}, Tween::Ease(99)); } catch { say(getExceptionInfo()); }
            }
        }
        """

    def test_a_tween_eases_from_start_to_end_in_both_kinds_of_number(self):
        for number, vector in ("float", "vec3"), ("fixed", "fixed3"):
            self.play(
                self.SOURCE.replace("NUMBER", number).replace("VECTOR", vector),
                "0 1\n1 2\n2 3\n3 4\n3 0\n4 2\n5 8\n6 14\n7 16\n14 6 -6\n14 There is no such ease\n",
                frames=15,
                config={"numbers": number},
            )

    def test_each_ease_follows_its_curve(self):
        curves = {
            "Quad": ("0.06", "0.44", "0.88"),
            "Cubic": ("0.02", "0.58", "0.94"),
            "Sine": ("0.08", "0.38", "0.85"),
            "Back": ("-0.06", "0.82", "1.04"),
            "Bounce": ("0.03", "0.47", "0.88"),
        }
        starts = "".join(
            f"Sample({step}).Run(Tween::{form}{name});"
            for name in curves
            for form, step in (("In", 1), ("Out", 1), ("InOut", 3))
        )
        self.play(
            """
            class Sample {
                uint step; float seen;
                Sample(uint s) { step = s; }
                void Run(Tween::Ease ease) { Tween::Number(0, 1, 4.0 / 60, Tween::NumberSetter(this.Set), ease); }
                void Set(float value) {
                    if (Time::StepCount() == step) seen = value;
                    if (Time::StepCount() == 4) println(formatFloat(seen, "", 0, 2) + " " + value);
                }
            }
            class Main : Behaviour { void Start() { %s } }
            """
            % starts,
            "".join(f"{value} 1\n" for values in curves.values() for value in values),
        )


class Events(TaskTest):
    def test_a_message_reaches_the_listeners_of_its_type(self):
        self.play(
            """
            class Hit { int damage; Hit(int d) { damage = d; } }
            class Critical : Hit { Critical() { super(99); } }
            enum Phase { Day, Night }
            funcdef void OnHit(Hit@ hit);
            funcdef void OnCritical(const Critical &in hit);
            funcdef void OnPhase(Phase phase);
            funcdef void OnText(const string &in text);
            funcdef void OnPlace(vec3 place);
            funcdef int Wrong(Hit@ hit);
            string text = "a text that is too long to be stored in place";
            class Main : Behaviour {
                void Hurt(Hit@ hit) { say("hit " + hit.damage); }
                void Start() {
                    Events::Broadcast(Hit(0));
                    Events::Listen(OnHit(this.Hurt));
                    Events::Listen(OnCritical(function(hit) { say("critical"); }));
                    Events::Listen(OnPhase(function(phase) { say("phase " + phase); }));
                    Events::Listen(OnText(function(t) { text = ""; }));
                    Events::Listen(OnText(function(t) { say(t); }));
                    Events::Listen(OnPlace(function(place) { say("place " + place.y); }));
                    Events::Broadcast(Hit(5));
                    Hit@ hit = Critical();
                    Events::Broadcast(hit);
                    Events::Broadcast(@hit);
                    Events::Broadcast(Night);
                    Events::Broadcast(7);
                    Events::Broadcast(text);
                    Events::Broadcast(vec3(1, 2, 3));
                    try { Events::Broadcast(null); } catch { say(getExceptionInfo()); }
                    try { Events::Listen(3); } catch { say(getExceptionInfo()); }
                    try { Events::Listen(Wrong(Answer)); } catch { say(getExceptionInfo()); }
                }
            }
            int Answer(Hit@ hit) { return 1; }
            """,
            """
            0 hit 5
            0 hit 99
            0 critical
            0 hit 99
            0 critical
            0 phase 1
            0 a text that is too long to be stored in place
            0 place 2
            0 Null pointer access
            0 Events::Listen takes a value of a funcdef, such as HitListener(this.OnHit)
            0 The function 'Answer' does not fit 'void Listener(T message)'
            """,
        )

    def test_listeners_may_come_and_go_during_a_broadcast(self):
        errors = self.play(
            """
            funcdef void OnNumber(int n);
            Ear@ Add(string name) { return Scene::CreateEntity(name).AddScript<Ear>(); }
            class Ear : Behaviour {
                TaskHandle@ listening;
                void Start() { @listening = Events::Listen(OnNumber(this.Hear)); }
                void Hear(int n) {
                    string name = entity.name;
                    print(name + n + " ");
                    if (name == "a") listening.Stop();
                    if (name == "b") { entity.Destroy(); Scene::Find("c").Destroy(); Add("g"); }
                    if (name == "d" && n == 1) Events::Broadcast(2);
                    if (name == "e") listening.Stop();
                    if (name == "f") throw("deaf");
                }
            }
            class Main : Behaviour {
                void Start() {
                    Add("a"); Add("b"); Add("c"); Add("d"); Add("e"); Add("f");
                    Events::Broadcast(1);
                    Events::Broadcast(3);
                    say("done");
                }
            }
            """,
            "a1 b1 d1 d2 e2 f2 g2 f1 d3 f3 g3 0 done\n",
            status=1,
        )
        self.assertEqual(errors.count("deaf"), 3)


class FromC(TaskTest):
    def test_a_class_in_c_has_timers_tweens_and_events(self):
        self.play(
            """
            funcdef void OnAlarm(Alarm alarm);
            class Main : Siren {
                void Start() override { Siren::Start(); Events::Listen(OnAlarm(this.Hear)); }
                void Hear(Alarm alarm) {
                    say("level " + alarm.level + " heard " + heard + " volume " + volume);
                    if (alarm.level == 2) entity.Destroy();
                }
            }
            """,
            "3 level 1 heard 1 volume 6\n8 level 2 heard 3 volume 16\n",
            frames=20,
            files={
                "scripts/siren.h": """
                    #include <cherub/cherub.h>
                    typedef struct CHB_STRUCT() Alarm { CHB_PROPERTY() int level; } Alarm;
                    typedef struct CHB_CLASS(Blueprintable) Siren {
                        chb_behaviour base;
                        CHB_PROPERTY() int heard;
                        CHB_PROPERTY() float volume;
                        int level;
                    } Siren;
                    CHB_EVENT(Override) void Siren_Start(Siren *self);
                    CHB_FUNCTION() void Siren_Sound(chb_context *cx, Siren *self);
                    CHB_FUNCTION() void Siren_Count(Siren *self, const Alarm *alarm);
                    CHB_FUNCTION() void Siren_SetVolume(Siren *self, float volume);
                    """,
                "scripts/siren.c": """
                    #include "siren.h"
                    #define METHOD(name) &(chb_task_desc){.function = CHB_FUNCTION_OF(name), .target = (chb_object *)self}
                    void Siren_Start(Siren *self) {
                        chb_context *cx = self->base.base.context;
                        chb_timer_start(cx, METHOD(Siren_Sound), 3, 5);
                        chb_listener_start(cx, METHOD(Siren_Count));
                        chb_tween_start_float(cx, METHOD(Siren_SetVolume), (chb_vec3){0}, (chb_vec3){.x = 32}, 16, CHB_EASE_LINEAR);
                    }
                    void Siren_Sound(chb_context *cx, Siren *self) { chb_broadcast(cx, CHB_TYPE_OF(Alarm), &(Alarm){++self->level}); }
                    void Siren_Count(Siren *self, const Alarm *alarm) { self->heard += alarm->level; }
                    void Siren_SetVolume(Siren *self, float volume) { self->volume = volume; }
                    """,
            },
        )


class Runaways(TaskTest):
    def test_events_that_set_each_other_off_report_one_overflow_with_its_stack(self):
        errors = self.play(
            """
            funcdef void Hears(int);
            funcdef void Sees(float);
            class Main : Behaviour {
                void Ping(int n) { Events::Broadcast(1.0f); }
                void Pong(float n) { Events::Broadcast(1); }
                void Start() {
                    for (int i = 0; i < 2; i++) { Events::Listen(Hears(this.Ping)); Events::Listen(Sees(this.Pong)); }
                    Events::Broadcast(1);
                    say("never");
                }
                void Update(float dt) { say("goes on"); }
            }
            """,
            "1 goes on\n",
            frames=1,
            status=1,
            config={"timeoutMs": 0},
        )
        self.assertRegex(errors, r"\Ascripts/main.as:4: Stack overflow\n  at Main::Ping .*\n(  at .*\n){31}  and many more\n\Z")
        self.assertIn("  at Main::Pong (scripts/main.as:5)\n", errors)
