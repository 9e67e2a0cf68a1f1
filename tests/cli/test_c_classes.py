"""Annotated C: what scripts can do with it, and what is refused."""

import json
import textwrap

from harness import CherubTest

TURRET_H = """
    #include <cherub/cherub.h>

    typedef struct CHB_CLASS(Blueprintable, Id = "7c1e0b52-6a0f-4c57-9a43-0d5f3b1e8a21") Turret {
        chb_behaviour base;                       /* the first member is the parent class */
        CHB_PROPERTY(EditAnywhere, Default = 100) int health;
    } Turret;

    CHB_FUNCTION() void Turret_Damage(Turret *self, int amount);     /* turret.Damage(5) */
    CHB_EVENT() void Turret_Defeated(Turret *self);                  /* children may override it */
    CHB_EVENT(Override) void Turret_Update(Turret *self, float dt);
    CHB_FUNCTION() int clamp_score(int score);                       /* a global function */
"""
TURRET_C = """
    #include <cherub/cherub.h>
    #include "turret.h"

    void Turret_Damage(Turret *self, int amount) {
        self->health -= amount;
        if (self->health <= 0) CHB_DISPATCH(Turret, Defeated, self);
    }
    void Turret_Defeated(Turret *self) { self->health = -1; }
    void Turret_Update(Turret *self, float dt) { Turret_Damage(self, 40); }
    int clamp_score(int score) { return score > 99 ? 99 : score; }
"""
TURRET = {"scripts/turret.h": TURRET_H, "scripts/turret.c": TURRET_C}


def scene(*behaviours):
    return {"version": 1, "entities": [{"name": name, "behaviours": [{"name": name}]} for name in behaviours]}


def in_c(text):
    return "#include <cherub/cherub.h>\n" + textwrap.dedent(text).removeprefix("\n")


class CTest(CherubTest):
    def play(self, files, start, classes="", status=0):
        """Runs `start` as a behaviour's Start in both modes, and returns the result."""
        script = f"{textwrap.dedent(classes)}\nclass Main : Behaviour {{ void Start() {{\n{start}\n}} }}\n"
        project = self.project({**files, "scripts/main.as": script, "scenes/main.json": scene("Main")})
        return self.in_both_modes("run", project, "--frames", 1, status=status)

    def lines(self, files, start, classes=""):
        return self.play(files, start, classes).stdout.splitlines()


class Classes(CTest):
    def test_a_script_extends_a_c_class_and_c_calls_the_most_derived_override(self):
        script = """
            class Cannon : Turret {
                void Update(float dt) { Turret::Update(dt); println(entity.name + " " + health); }
                void Defeated() { println("down at " + health); Turret::Defeated(); }
            }
            class Mortar : Cannon {
                void Start() { Damage(clamp_score(500) - 69); }
                void Defeated() { println("boom"); }
            }
        """
        project = self.project(
            {**TURRET, "scripts/cannon.as": script, "scenes/main.json": scene("Cannon", "Mortar", "Turret")}
        )
        result = self.in_both_modes("run", project, "--frames", 3)
        expected = ["Cannon 60", "Mortar 30", "Cannon 20", "boom", "Mortar -10"]
        self.assertEqual(result.stdout.splitlines(), expected + ["down at -20", "Cannon -1", "boom", "Mortar -50"])

    def test_a_c_class_extends_another_and_inherits_its_defaults_and_events(self):
        files = {
            **TURRET,
            "scripts/a/laser.h": """
                #include "../turret.h"
                struct CHB_CLASS(Blueprintable) Laser { Turret turret; CHB_PROPERTY(Default = 7) int heat; };
                CHB_EVENT(Override, Final) void Laser_Defeated(struct Laser *self);
            """,
            "scripts/a/laser.c": '#include "laser.h"\nvoid Laser_Defeated(struct Laser *self) { self->heat = 0; }\n',
        }
        start = 'Beam beam; println(beam.health + " " + beam.heat); beam.Damage(100); println("" + beam.heat);'
        self.assertEqual(self.lines(files, start, "class Beam : Laser {}"), ["100 7", "0"])

    def test_dispatch_passes_typed_arguments_and_returns_results(self):
        files = {
            "scripts/judge.h": in_c("""
                typedef enum { LOW, HIGH = 9 } Level;
                typedef struct CHB_CLASS(Blueprintable) Judge { chb_base base; } Judge;
                CHB_EVENT(Abstract) double Judge_Rate(Judge *self, const char *who, chb_vec3 at, Level level, int8_t small, int *out);
                CHB_EVENT() chb_string Judge_Title(const Judge *self);
                CHB_EVENT() Judge *Judge_Deputy(Judge *self);
                CHB_FUNCTION() double Judge_Ask(Judge *self);
                CHB_FUNCTION() chb_string Judge_Sign(Judge *self);
            """),
            "scripts/judge.c": """
                #include "judge.h"
                chb_string Judge_Title(const Judge *self) { return chb_string_from_text(self->base.context, "plain"); }
                Judge *Judge_Deputy(Judge *self) { return self; }
                double Judge_Ask(Judge *self) {
                    int out = 0;
                    double rate = CHB_DISPATCH(Judge, Rate, self, "a name too long to be short", (chb_vec3){1, 2, 3}, HIGH, -4, &out);
                    return rate + out;
                }
                chb_string Judge_Sign(Judge *self) {
                    Judge *deputy = CHB_DISPATCH(Judge, Deputy, self);
                    chb_string title = CHB_DISPATCH(Judge, Title, deputy);
                    chb_release(self->base.context, (chb_object *)deputy);
                    return title;
                }
            """,
        }
        classes = """
            class Fair : Judge {
                double Rate(const string &in who, vec3 at, Level level, int8 small, int &out extra) {
                    println(who + " " + at.z + " " + int(level) + " " + small);
                    extra = 100;
                    return 0.5;
                }
            }
            class Grand : Fair { string Title() const { return "the very grand judge"; } }
            class Lazy : Fair { Judge@ Deputy() { return Grand(); } }
        """
        start = 'Fair fair; println("" + fair.Ask()); println(fair.Sign()); println(Lazy().Sign());'
        expected = ["a name too long to be short 3 9 -4", "100.5", "plain", "the very grand judge"]
        self.assertEqual(self.lines(files, start, classes), expected)

    def test_c_can_dispatch_an_event_that_its_class_only_inherits(self):
        source = TURRET_C.replace("Turret, Defeated, self", "Turret, FrameUpdate, self, 0.5f")
        classes = 'class Late : Turret { void FrameUpdate(float elapsed) { println("" + elapsed); } }'
        self.assertEqual(self.lines({**TURRET, "scripts/turret.c": source}, "Late().Damage(100);", classes), ["0.5"])

    def test_a_function_that_breaks_its_promise_never_to_fail_is_reported_at_the_next_check(self):
        files = {
            "scripts/a.h": in_c("CHB_FUNCTION(NeverFails) void lie(chb_context *cx);\nCHB_FUNCTION() void honest(chb_context *cx);"),
            "scripts/a.c": '#include "a.h"\nvoid lie(chb_context *cx) { chb_raise(cx, "untrue"); }\nvoid honest(chb_context *cx) {}',
        }
        result = self.play(files, 'try { lie(); honest(); } catch { println(getExceptionInfo()); } lie();', status=1)
        self.assertEqual(result.stdout, "untrue\n")
        self.assertIn("untrue", result.stderr)

    def test_an_exception_in_an_override_passes_through_c(self):
        classes = 'class Frail : Turret { void Defeated() { throw("broken"); } }'
        start = 'Frail frail; try { frail.Damage(100); println("missed"); } catch { println(getExceptionInfo()); }'
        self.assertEqual(self.lines(TURRET, start, classes), ["broken"])

    def test_handle_fields_keep_objects_alive_until_the_destructor_has_run(self):
        files = {
            "scripts/node.h": in_c("""
                typedef struct CHB_CLASS() Node {
                    chb_base base;
                    CHB_PROPERTY() int weight;
                    CHB_PROPERTY(Default = NULL) struct Node *next;
                } Node;
                CHB_FUNCTION() Node *Node_Last(Node *self);
                CHB_FUNCTION(Destructor) void Node_End(Node *self);
                CHB_FUNCTION() int ended(void);
            """),
            "scripts/node.c": """
                #include "node.h"
                static int weights;
                Node *Node_Last(Node *self) { return self->next ? Node_Last(self->next) : self; }
                void Node_End(Node *self) { weights = weights * 10 + Node_Last(self)->weight; }
                int ended(void) { return weights; }
            """,
        }
        classes = """
            void chain() {
                Node first;
                @first.next = Node();
                first.next.weight = 4;
                println(first.Last().weight + " " + ended());
            }
        """
        self.assertEqual(self.lines(files, 'chain(); println("" + ended());', classes), ["4 0", "44"])

    def test_the_registry_lists_ids_and_documentation(self):
        project = self.project({**TURRET, "scripts/turret.h": TURRET_H.replace("typedef", "/** A gun. */ typedef")})
        listed = json.dumps(json.loads(self.cherub("classes", project, "--json").stdout))
        for text in ("7c1e0b52-6a0f-4c57-9a43-0d5f3b1e8a21", "c:@S@Turret@FI@health", '"A gun."'):
            self.assertIn(text, listed)

    def test_the_registry_lists_directions_overridden_members_and_script_defaults(self):
        header = TURRET_H + "CHB_EVENT(Abstract) float Turret_Aim(Turret *self, const chb_vec3 *at, int *range);\n"
        script = """
            abstract class Gun : Turret {
                array<int> burst = {1, 2};
                int spare = health;
                void Defeated() final {}
            }"""
        project = self.project({**TURRET, "scripts/turret.h": header, "scripts/gun.as": script})
        classes = {c["name"]: c for c in json.loads(self.cherub("classes", project, "--json").stdout)["classes"]}
        turret, gun = ({m["name"]: m for m in classes[n]["functions"] + classes[n]["fields"]} for n in ("Turret", "Gun"))
        aim = turret["Aim"]
        self.assertEqual([parameter["direction"] for parameter in aim["parameters"]], ["in", "out"])
        self.assertEqual((aim["returns"], aim["abstract"], gun["Defeated"]["final"]), ("float", True, True))
        self.assertEqual(gun["Defeated"]["overrides"], turret["Defeated"]["id"])
        self.assertEqual((gun["burst"]["default"], gun["spare"]["computed"]), ([1, 2], True))


class Values(CTest):
    def test_defaults_are_c_constants_of_every_type(self):
        header = in_c("""
            #include <math.h>
            #define HALF(x) ((x) / 2)
            #define GREETING "héllo, " "a long greeting"
            typedef enum CHB_ENUM(Prefix = "TEAM_") Team { TEAM_RED, TEAM_BLUE = -5 } Team;
            typedef struct CHB_CLASS() Unit {
                chb_base base;
                CHB_PROPERTY(Default = HALF(300) + 010) short half;
                CHB_PROPERTY(Default = TEAM_BLUE) Team team;
                CHB_PROPERTY(Default = GREETING) chb_string greeting;
                CHB_PROPERTY(Default = "a \\"quote\\"") chb_string quote;
                CHB_PROPERTY(Default = (0.25f, 1, -HALF(8))) chb_vec3 aim;
                CHB_PROPERTY(Default = UINT64_MAX) uint64_t most;
                CHB_PROPERTY(Default = INT64_MIN) int64_t least;
                CHB_PROPERTY(Default = true) const bool on;
                CHB_PROPERTY(Default = 'A', Name = "letter") char in;
                CHB_PROPERTY(Default = 1.0 / 8) double first, second;
                CHB_PROPERTY(EditAnywhere, Default = INFINITY, Range(0, INFINITY)) float reach;
            } Unit;
        """)
        start = """
            Unit u;
            println(u.half + " " + (u.team == Team::BLUE) + " " + u.greeting + " " + u.quote);
            println(u.aim.x + " " + u.aim.z + " " + u.most + " " + u.least + " " + u.on + " " + u.letter + " " + u.second);
            println("" + u.reach);
        """
        expected = [
            '158 true héllo, a long greeting a "quote"',
            "0.25 -4 18446744073709551615 -9223372036854775808 true 65 0.125",
            "inf",
        ]
        self.assertEqual(self.lines({"scripts/unit.h": header}, start), expected)

    def test_functions_take_and_return_every_supported_type(self):
        files = {
            "scripts/calls.h": in_c("""
                CHB_FUNCTION() long long total(int8_t a, uint16_t b, unsigned c, long long d, bool e);
                CHB_FUNCTION(Pure) static inline double halved(float x) { return x / 2.0; }
                CHB_FUNCTION() void divide(int a, int b, int *quotient, long long *remainder);
                CHB_FUNCTION() const char *longer(const char *a, const chb_string *b);
                CHB_FUNCTION(Namespace = "Text", Name = "Twice", Defaults(joint = "\\"")) chb_string twice(chb_context *cx, chb_string in, const char *joint);
                CHB_FUNCTION() chb_vec2 flatten(const chb_vec3 *v);
                CHB_FUNCTION() void complain(chb_context *cx);
                CHB_FUNCTION() int getpid(void);
            """),
            "scripts/calls.c": """
                #include "calls.h"
                #include <stdio.h>
                #include <string.h>
                long long total(int8_t a, uint16_t b, unsigned c, long long d, bool e) { return a + b + d + c + e; }
                void divide(int a, int b, int *quotient, long long *remainder) { *quotient = a / b, *remainder = a % b; }
                const char *longer(const char *a, const chb_string *b) { return strlen(a) > chb_string_length(b) ? a : NULL; }
                chb_string twice(chb_context *cx, chb_string in, const char *joint) {
                    char text[99];
                    snprintf(text, sizeof text, "%s%s%s", chb_string_text(&in), joint, chb_string_text(&in));
                    return chb_string_from_text(cx, text);
                }
                chb_vec2 flatten(const chb_vec3 *v) { return (chb_vec2){v->x, v->z}; }
                void complain(chb_context *cx) { chb_raise(cx, "from C"); }
                int getpid(void) { return -7; }
            """,
        }
        start = """
            println(total(-1, 65535, 4000000000, -5, true) + " " + halved(3));
            int quotient; int64 remainder;
            divide(17, 5, quotient, remainder);
            println(quotient + " " + remainder + " " + longer("abc", "d") + "[" + longer("a", "bc") + "]");
            println(Text::Twice("ten letters") + " " + flatten(vec3(1, 2, 3)).y + " " + getpid());
            try { complain(); } catch { println(getExceptionInfo()); }
        """
        expected = ["4000065530 1.5", "3 2 abc[]", 'ten letters"ten letters 3 -7', "from C"]
        self.assertEqual(self.lines(files, start), expected)

    def test_a_struct_is_a_value_with_constructors_operators_and_accessors(self):
        header = in_c("""
            typedef struct CHB_STRUCT() { CHB_PROPERTY() int gold; chb_vec3 place; } Purse;
            CHB_FUNCTION(Constructor) static inline Purse Purse_make(int gold) { return (Purse){.gold = gold}; }
            CHB_FUNCTION() static inline Purse Purse_opAdd(Purse self, Purse other) { return Purse_make(self.gold + other.gold); }
            CHB_FUNCTION(ReturnsSelf) static inline void Purse_opAddAssign(Purse *self, int gold) { self->gold += gold; }
            CHB_FUNCTION() static inline bool Purse_opEquals(const Purse *self, const Purse *other) { return self->gold == other->gold; }
            CHB_FUNCTION(Accessor) static inline chb_vec3 *Purse_get_place(Purse *self) { return &self->place; }
        """)
        start = """
            Purse a(2), none;
            Purse b = a + Purse(3);
            b += 10;
            b.place.y = 4;
            Purse copy = b;
            b.place.y = 5;
            array<Purse> all = {a, b};
            println(none.gold + " " + b.gold + " " + copy.place.y + " " + b.place.y + " " + all.find(Purse(15)));
        """
        self.assertEqual(self.lines({"scripts/purse.h": header}, start), ["0 15 4 5 1"])

    def test_a_struct_counts_the_strings_and_objects_that_it_holds(self):
        header = in_c("""
            typedef struct CHB_STRUCT() Tag { CHB_PROPERTY() chb_string text; CHB_PROPERTY() chb_behaviour *owner; } Tag;
            typedef struct CHB_STRUCT() Parcel { CHB_PROPERTY() Tag tag; } Parcel;
        """)
        classes = """
            class Owner : Behaviour { ~Owner() { println("gone"); } }
            Parcel wrap(int number) {
                Parcel parcel;
                parcel.tag.text = "a text that is on the heap " + number;
                @parcel.tag.owner = Owner();
                return parcel;
            }
        """
        start = 'array<Parcel> all = {wrap(1)}; println(all[0].tag.text); all.resize(0); println("end");'
        self.assertEqual(
            self.lines({"scripts/tag.h": header}, start, classes), ["a text that is on the heap 1", "gone", "end"]
        )


class Headers(CTest):
    def test_a_hosts_class_may_be_opaque(self):
        header = in_c("""
            typedef struct CHB_CLASS(Host) Voice Voice;
            struct Voice;
            CHB_FUNCTION() Voice *Play(void);
            CHB_FUNCTION() int Voice_Level(const Voice *self);
        """)
        source = """#include "voice.h"
            struct Voice { int level; };
            Voice *Play(void) { static Voice only = {3}; return &only; }
            int Voice_Level(const Voice *self) { return self->level; }"""
        start = 'Voice@ voice = Play(); println(voice.Level() + " " + voice.valid);'
        self.assertEqual(self.lines({"scripts/voice.h": header, "scripts/voice.c": source}, start), ["3 true"])

    def test_a_callback_needs_no_typedef_and_may_follow_its_user_data(self):
        header = in_c("""
            typedef void Visit(int number, void *user);
            CHB_FUNCTION() static inline void first(Visit *visit, void *user) { visit(1, user); }
            CHB_FUNCTION() static inline void second(void (*visit)(int, void *), void *user) { visit(2, user); }
            CHB_FUNCTION() static inline void third(void *a, Visit visit, void *b, int (*give)(void *)) { visit(give(b), a); }
        """)
        start = "Visit@ visit = show; second_visit@ other = show; first(visit); second(other); third(show, function() { return 3; });"
        self.assertEqual(self.lines({"scripts/each.h": header}, start, 'void show(int n) { println("" + n); }'), ["1", "2", "3"])

    def test_one_view_of_a_union_can_be_the_properties(self):
        header = in_c("""
            typedef union CHB_STRUCT() Pair { struct { CHB_PROPERTY() float x, y; }; float items[2]; } Pair;
            typedef struct CHB_CLASS() Ship {
                chb_base base;
                int before;
                union { struct { CHB_PROPERTY(Default = (1, 2)) Pair at; CHB_PROPERTY(Default = 7) int fuel; }; int words[3]; };
            } Ship;
            CHB_FUNCTION() static inline float Pair_Sum(Pair self) { return self.items[0] + self.items[1]; }
            CHB_FUNCTION() static inline void Ship_Burn(Ship *self) { self->words[2]--; }
        """)
        start = 'Ship ship; ship.at.y += 3; ship.Burn(); Pair pair; pair.y = 4; println(ship.at.Sum() + " " + ship.fuel + " " + pair.Sum());'
        self.assertEqual(self.lines({"scripts/ship.h": header}, start), ["6 6 4"])

    def test_an_enumerator_keeps_a_prefix_that_it_needs(self):
        header = in_c('enum CHB_ENUM(Prefix = "KEY_") Key { KEY_0 = 48, KEY_A = 65, KEY_in };')
        self.assertEqual(self.lines({"scripts/key.h": header}, 'println(Key::KEY_0 + " " + Key::A + " " + Key::in_);'), ["48 65 66"])

    def test_defaults_may_be_written_as_c_writes_them(self):
        header = in_c(r"""
            typedef struct CHB_STRUCT() Box { CHB_PROPERTY() chb_vec2 low, high; } Box;
            typedef struct CHB_CLASS() Sign {
                chb_base base;
                CHB_PROPERTY(Default = {{1, 2}, (chb_vec2){3, (2 + 2)}}) Box box;
                CHB_PROPERTY(Default = 'a') int key;
                CHB_PROPERTY(Default = '\0') char end;
                CHB_PROPERTY(Default = "caf\xC3\251s") chb_string text;
            } Sign;
        """)
        start = 'Sign s; println(s.box.low.y + " " + s.box.high.y + " " + s.key + " " + s.end + " " + s.text);'
        self.assertEqual(self.lines({"scripts/sign.h": header}, start), ["2 4 97 0 cafés"])

    def test_headers_without_guards_may_share_includes(self):
        files = {
            "scripts/common.h": in_c("typedef struct { int hidden; } Common;\n#define GAME_API CHB_FUNCTION(Pure)\n"),
            "scripts/colours.h": "COLOUR(RED) COLOUR(GREEN)\n",
            "scripts/a.h": """
                #include "common.h"
                #define COLOUR(name) name,
                typedef enum {
                #include "colours.h"
                } Colour;
                #undef COLOUR
                #define COLOUR(name) +1
                enum { COUNT = 0
                #include "colours.h"
                };
                GAME_API static inline int after(Colour colour) { return COUNT * 10 + colour; }
            """,
            "scripts/b.h": '#include "common.h"\nGAME_API static inline int two(void) { return 2; }\n',
            "scripts/c.h": '#include "b.h"\nGAME_API static inline int three(void) { return two() + 1; }\n',
        }
        self.assertEqual(self.lines(files, 'println(after(GREEN) + " " + three());'), ["21 3"])

    def test_a_projects_names_hide_additions_and_do_not_meet_generated_ones(self):
        header = in_c("""
            typedef struct CHB_STRUCT() vec2 { CHB_PROPERTY() int u; } vec2;
            CHB_FUNCTION() static inline int clamp(int a, int b, int c) { return 77; }
            CHB_FUNCTION() static inline int result(int count) { return count + 1; }
            CHB_FUNCTION(Name = "Speed") static inline int speed(int count) { return count * 2; }
        """)
        classes = "int sum(int speed) { for (int i = 0; i < 9; i++) speed += Speed(speed) % 7; return speed; }"
        start = 'vec2 v; println(v.u + " " + clamp(1, 2, 3) + " " + result(1) + " " + sum(entity.name.length()));'
        self.assertEqual(self.lines({"scripts/names.h": header}, start, classes), ["0 77 2 31"])

    def test_a_struct_may_have_a_name_that_generated_code_would_like(self):
        names = "result", "arguments", "function"
        declarations = "".join(f"""
            typedef struct CHB_STRUCT() {name} {{ CHB_PROPERTY() int count; }} {name};
            CHB_FUNCTION() static inline {name} after_{name}({name} given) {{ given.count++; return given; }}
        """ for name in names)
        start = 'println(after_result(result()).count + " " + after_arguments(arguments()).count);'
        self.assertEqual(self.lines({"scripts/names.h": in_c(declarations)}, start), ["1 1"])

    def test_a_byte_order_mark_crlf_and_odd_paths_change_nothing(self):
        def saved_on_windows(text):
            return b"\xef\xbb\xbf" + textwrap.dedent(text).replace("\n", "\r\n").encode()

        files = {
            "scripts/tours à feu/turret.h": saved_on_windows(TURRET_H),
            "scripts/tours à feu/$la #tour.c": saved_on_windows(TURRET_C),
            "scripts/main.as": saved_on_windows('class Main : Turret {\nvoid Start() { println("" + health); } }'),
            "scenes/main.json": scene("Main"),
        }
        self.project(files, name="-mon jeu: été")
        for environment in ({}, {"PATH": ""}):  # the second time, all must come from the cache
            result = self.in_both_modes("run", "./-mon jeu: été", "--frames", 1, env=environment)
            self.assertEqual((result.stdout, result.stderr), ("100\n", ""))


class Refusals(CTest):
    def assert_refused(self, files, place, *words):
        project = self.project(files)
        errors = self.cherub("check", project, status=2).stderr
        lines = [line for line in errors.splitlines() if line.startswith(f"{project}/scripts/{place}:")]
        self.assertTrue(any(": error: " in line and all(word in line for word in words) for line in lines), errors)

    def assert_each_refused(self, template, cases):
        """Each case goes on the last line of the template."""
        for case, reason in cases.items():
            with self.subTest(case):
                header = in_c(template % case)
                self.assert_refused({"scripts/bad.h": header}, f"bad.h:{len(header.splitlines())}", reason)

    DOUBLING = "struct S0 { char c; };" + "".join(f"struct S{i + 1} {{ struct S{i} a, b; }};" for i in range(40))

    def test_a_class_of_structs_that_double_forty_times(self):
        self.assert_each_refused(
            self.DOUBLING + "\nstruct CHB_CLASS() Big { chb_base base; struct %s; };",
            {"S40 one": "100000 with", "S40 list[2]": "100000 with"},
        )

    def test_bound_structs_that_double_forty_times(self):
        project = self.project({"cherub.json": {"bind": [{"header": "big.h"}]}, "big.h": self.DOUBLING})
        self.assertRegex(self.cherub("check", project, status=2).stderr, r"big.h:1:\d+: error: .* 100000 with")

    def test_headers_are_read_with_the_compilers_settings(self):
        project = self.project({"scripts/team.h": in_c("enum CHB_ENUM() Team { RED };")})
        self.cherub("check", project)
        errors = self.cherub("check", project, status=2, env={"CHERUB_CFLAGS": "-fshort-enums"}).stderr
        self.assertIn("exactly 32 bits", errors)

    def test_an_option_and_its_value_may_be_two_words(self):
        self.project({"sdk.h": "typedef int Count;"}, "sdk")
        project = self.project({"scripts/a.h": in_c("#include <sdk.h>\nCHB_PROPERTY() static const Count most = MOST;")})
        self.cherub("check", project, env={"CHERUB_CFLAGS": "-O1 -isystem sdk -D MOST=3 -Wall"})

    def test_misuse_of_the_hosts_objects_callbacks_and_arrays(self):
        self.assert_each_refused(
            "struct CHB_CLASS(Host) H { int x; }; struct CHB_STRUCT() Id { int n; }; struct CHB_STRUCT() M { int x; };\n"
            "CHB_FUNCTION(Resolver) struct M *find(chb_context *cx, struct Id id); typedef void (*Call)(void *);\n%s;",
            {
                "struct CHB_CLASS() Bad { chb_base base; CHB_PROPERTY() struct H *h; }": "may end that object",
                "struct CHB_CLASS() Bad { chb_base base; CHB_PROPERTY() chb_array *a; }": "Element",
                "CHB_FUNCTION() struct M *first(void)": "need its id",
                "CHB_FUNCTION() void copy(struct M m)": "has a Resolver",
                "CHB_FUNCTION() void on(Call call)": "user data",
                "CHB_FUNCTION(Resolver) int odd(int id)": "a Resolver must be",
                'CHB_FUNCTION(Operator = "+") int add(int a, int b)': "one of a type of this module",
                "CHB_PROPERTY() extern struct H *current": "cannot be a pointer",
            },
        )

    def test_unsupported_fields(self):
        self.assert_each_refused(
            "struct Plain { int x; }; union U { int x; };\nstruct CHB_CLASS() Bad { chb_behaviour base;\n%s; };",
            {
                "CHB_PROPERTY() void *data": "'data' has the unsupported type 'void *'",
                "CHB_PROPERTY() int cells[4]": "C arrays",
                "CHB_PROPERTY() int *count": "only to a CHB_CLASS",
                "CHB_PROPERTY() const char *label": "use chb_string",
                "CHB_PROPERTY() struct Plain plain": "CHB_STRUCT",
                "CHB_PROPERTY() union U either": "unions",
                "union { CHB_PROPERTY() int a; CHB_PROPERTY() float b; }": "shares its bytes",
                "union { CHB_PROPERTY() chb_string text; int number; }": "only plain numbers",
                "CHB_PROPERTY(Default = (y = 1, x = 2)) chb_vec2 at": "without names",
                "CHB_PROPERTY() void (*call)(void)": "C function",
                "CHB_PROPERTY() int flag : 1": "bit-field",
                "CHB_PROPERTY() long double wide": "no such type",
                "CHB_PROPERTY() chb_behaviour inner": "held by a pointer",
                "CHB_PROPERTY() int class": "reserved word",
                "CHB_PROPERTY() int entity": "already taken",
                'CHB_PROPERTY(Id = "x") int a, b': 'the Id "x" is already taken',
                "CHB_PROPERTY(Range(0, 1) Serialize) int x": "expected ','",
                "CHB_PROPERTY(Default = 300) uint8_t x": "does not fit",
                "CHB_PROPERTY(Default = -1) unsigned x": "does not fit",
                "CHB_PROPERTY(Default = 1.5) int x": "not of the type int",
                'CHB_PROPERTY(Default = "x") float x': "not of the type float",
                "CHB_PROPERTY(Default = MISSING) int x": "undeclared identifier 'MISSING'",
                "CHB_PROPERTY(Default = (1, 2)) chb_vec3 x": "needs 3 values",
                "CHB_FUNCTION() int x": "belongs before a function",
                "int x = 1": "expected",
            },
        )

    def test_unsupported_functions_and_classes(self):
        self.assert_each_refused(
            "typedef struct CHB_CLASS(Blueprintable) A { chb_behaviour base; } A;\n"
            "typedef struct CHB_CLASS() B { A a; } B;\n"
            "CHB_EVENT(Override, Final) static inline void A_Start(A *self) {}\n"
            "CHB_FUNCTION() static inline void A_Plain(A *self) {}\n%s;",
            {
                "CHB_FUNCTION() void say(int count, ...)": "variadic",
                "CHB_FUNCTION() void fill(char *buffer)": "use chb_string",
                "CHB_FUNCTION() void sum(int values[])": "C arrays",
                "CHB_FUNCTION() void find(A **found)": "pointers to pointers",
                "CHB_FUNCTION() int *cell(void)": "only an Accessor",
                "CHB_FUNCTION() void late(int x, chb_context *cx)": "must come first",
                "CHB_FUNCTION(Accessor) int A_size(A *self)": "get_x",
                "CHB_FUNCTION(Override) void B_Other(B *self)": "are for events",
                "CHB_FUNCTION() void B_Plain(B *self)": "would hide A::Plain",
                'CHB_FUNCTION(Name = "Plain") void A_Again(A *self)': "already taken",
                'CHB_FUNCTION(Name = "a b") void spaced(void)': "cannot use 'a b'",
                "CHB_EVENT() void loose(int x)": "must be `self`",
                "CHB_EVENT(Override) void B_Missing(B *self)": "no parent",
                "CHB_EVENT(Override) void B_Update(B *self, int dt)": "same parameters",
                "CHB_EVENT() void B_Update(B *self, float dt)": "CHB_EVENT(Override)",
                "CHB_EVENT(Override) void B_Start(B *self)": "Final",
                "struct CHB_STRUCT() Tag {}": "is empty",
                "struct CHB_CLASS() Unseen": "in its definition",
                "CHB_PROPERTY() static int score": "each C file has its own",
                "struct CHB_STRUCT() vec3 { float x; }": "taken by a built-in type",
                "CHB_FUNCTION() static inline void print(const char *text) {}": "already taken",
                "struct CHB_CLASS() C { B b; }": "not Blueprintable",
                "struct CHB_CLASS() C { int first; A a; }": "must be its parent",
                "struct C { CHB_PROPERTY() int x; }": "field of a CHB_CLASS",
                "CHB_CLASS() typedef struct C { A a; } C": "between `struct` and the name",
                "CHB_CLASS() struct C { A a; }": "after `struct`",
                "enum CHB_ENUM() Wide { HUGE = 1ll << 40 }": "32 bits",
                '#include "absent.h"': "'absent.h' file not found",
            },
        )

    def test_scripts_keep_to_what_the_annotations_allow(self):
        header = in_c("""
            typedef struct CHB_CLASS() Closed { chb_behaviour base; CHB_PROPERTY(ReadOnly) int fixed; } Closed;
            typedef struct CHB_CLASS(Blueprintable) Open { chb_behaviour base; } Open;
            CHB_EVENT(Abstract) void Open_Act(Open *self);
            CHB_EVENT(Override, Final) static inline void Open_Start(Open *self) {}
        """)
        for script in (
            "class Child : Closed {}",
            "class Child : Open { void Act() {} void Start() {} }",
            "void make() { Open open; }",
            "void set(Closed@ closed) { closed.fixed = 1; }",
        ):
            with self.subTest(script):
                self.assert_refused({"scripts/a.h": header, "scripts/a.as": "// refused\n" + script}, "a.as:2")

    def test_errors_in_c_sources_name_their_line(self):
        for change, place, reason in (
            (("self->health = -1;", "self->wealth = -1;"), "turret.c:8", "wealth"),
            (("Defeated, self)", "Defeated, self, 1)"), "turret.c:6", "arguments"),
            (("Turret, Defeated", "Turret, Missing"), "turret.c:6", "Missing"),
            (("int clamp_score", "int other"), "turret.h:11", "'clamp_score' is declared, but no .c file"),
            (("return score >", "int helper(void); return helper() >"), "turret.c:10", "'helper' is declared"),
        ):
            with self.subTest(reason):
                self.assert_refused({**TURRET, "scripts/turret.c": TURRET_C.replace(*change)}, place, reason)

    def test_every_function_with_no_definition_is_reported(self):
        header = "#include <cherub/cherub.h>\nCHB_FUNCTION() int first(void);\nCHB_FUNCTION() int second(void);\n"
        errors = self.cherub("check", self.project({"scripts/api.h": header}), status=2).stderr
        self.assertRegex(errors, r"api.h:2:\d+: error: 'first' is declared")
        self.assertRegex(errors, r"api.h:3:\d+: error: 'second' is declared")

    def test_lower_case_macros_do_not_reach_generated_c(self):
        macros = "".join(f"#define {name} 1\n" for name in ("name", "type", "result", "cx", "total"))
        header = f"#include <cherub/cherub.h>\n{macros}CHB_FUNCTION() int measure(const char *text);\n"
        source = '#include "api.h"\nint measure(const char *text) { return *text + name; }\n'
        script = 'class Main : Behaviour { int total; void Start() { total = measure("a"); println("" + total); } }'
        project = self.project({"scripts/api.h": header, "scripts/api.c": source, "scripts/main.as": script,
                                "scenes/main.json": {"version": 1, "entities": [{"name": "A", "behaviours": [{"name": "Main"}]}]}})
        self.assertEqual(self.in_both_modes("run", project, "--frames", 0).stdout, "98\n")

    def test_a_function_that_two_sources_define_names_both(self):
        files = {**TURRET, "scripts/zone.c": "// again\nint clamp_score(int score) { return 0; }\n"}
        self.assert_refused(files, "zone.c:2", "clamp_score", "turret.c:10")
