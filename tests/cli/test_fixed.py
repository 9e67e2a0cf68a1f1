"""`fixed`, `fixed2` and `fixed3` as scripts, scenes and annotated C see them."""

import json

from harness import CherubTest


class Fixed(CherubTest):
    def test_it_mixes_with_other_numbers(self):
        result = self.script(
            """
            class Ship { fixed speed = 1.5; fixed3 way = fixed3(3, 0, -4.0); }
            const fixed GRAVITY = 9.81;
            fixed Twice(fixed value) { return value * 2; }
            fixed Half() { return 0.5; }
            void main() {
                Ship ship;
                fixed x = ship.speed;
                uint8 small = 3;
                float real = 0.25f;
                println(x * 2 + " " + 2 * x + " " + (1 - x) + " " + 3 / x + " " + x * 1.5 + " " + x % 1 + " " + 4 % x + " " + -x);
                println("" + (x > 0) + (0 > x) + (x == 1.5) + (2 != x) + " " + int(-x) + " " + float(x) + " " + (x + small + real));
                x += 1; x *= 3; x -= 0.5; x /= 2; x %= 2; x.raw++;
                string text = "x ";
                text += x;
                println(text + " " + GRAVITY + " " + Twice(4) + " " + fixed::fromRaw(68).raw + " " + fixed(-0.1).raw + " " + fixed().raw);
                println(sqrt(fixed(2)) + " " + sqrt(2) + " " + max(Half(), 1) + " " + lerp(0, 10, Half()) + " " + moveTowards(x, 0, 9));
                ship.way *= ship.speed;
                println(ship.way.length() + " " + ship.way.cross(fixed3(0, 1, 0)).x + " " + distance(fixed2(1, 1), fixed2(4, 5)));
                array<fixed> list = {3, 1.5, -2};
                list.sortAsc();
                dictionary named = {{"half", Half()}};
                println(list[0] + " " + list.find(3) + " " + fixed(named["half"]));
            }
            """
        )
        self.assertEqual(
            result.stdout.splitlines(),
            [
                "3 3 -0.5 2 2.25 0.5 1 -1.5",
                "truefalsetruetrue -1 1.5 4.75",
                "x 1.5003 9.81 8 68 -409 0",
                "1.4141 1.41421 1 5 0",
                "7.5 6 5",
                "-2 2 0.5",
            ],
        )

    def test_a_script_may_use_the_name_for_something_else(self):
        result = self.script('void main() { bool fixed = true; println("" + fixed + sqrt(4)); }')
        self.assertEqual(result.stdout, "true2\n")

    def test_constants_leave_no_floating_point_in_translated_code(self):
        source = """
            class Ship : Behaviour {
                fixed speed = 1.5;
                fixed3 way = fixed3(0.25f, -1, 2.5);
                void Update(fixed dt) {
                    if (speed > 0.75) speed -= fixed(0.125) * dt * 1.5f;
                    if (speed < 1) StartCoroutine(function() { Wait(0.5); });
                }
            }
            """
        project = self.project({"cherub.json": {"numbers": "fixed"}, "scripts/ship.as": source})
        self.cherub("translate", project, "--out", self.scratch / "out")
        code = "".join(path.read_text() for path in (self.scratch / "out").glob("translated/*.c"))
        self.assertIn("(chb_fixed){6144}", code)
        self.assertNotRegex(code, r"double|float|\d\.\d")

    def test_scenes_and_annotated_c_hold_it(self):
        fields = [{"name": "way", "value": [0.1, -2]}]
        project = self.project(
            {
                "scripts/engine.h": """
                    #include <cherub/cherub.h>
                    typedef struct CHB_CLASS(Blueprintable) Engine {
                        chb_behaviour base;
                        CHB_PROPERTY(EditAnywhere, Default = 1.5) chb_fixed power;
                        CHB_PROPERTY(Default = fixed3(1, 0.5, -2)) chb_fixed3 axis;
                    } Engine;
                    CHB_FUNCTION() static inline chb_fixed3 Engine_Push(Engine *self, chb_fixed time) {
                        return chb_fixed3_multiply(self->axis, chb_fixed_multiply(self->power, time));
                    }
                    """,
                "scripts/ship.as": """
                    class Ship : Engine {
                        [Serialize] fixed2 way;
                        void Start() override { println(Push(2).y + " " + way.x.raw); way *= 2; }
                    }
                    """,
                "scenes/main.json": {"entities": [{"name": "Ship", "behaviours": [{"name": "Ship", "fields": fields}]}]},
            }
        )
        result = self.in_both_modes("run", project, "--frames", 1, "--dump", "end.json")
        self.assertEqual(result.stdout, "1.5 409\n")
        saved = json.loads((self.scratch / "end.json").read_text())["entities"][0]["behaviours"][0]["fields"]
        self.assertEqual({field["name"]: field["value"] for field in saved}, {"power": 1.5, "way": [0.1998, -4]})
