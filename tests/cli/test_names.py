"""A project's own names, where they meet those that Cherub adds."""

from test_c_classes import CTest, in_c

USES_THE_WORLD = """
    Transform own; Color tint;
    transform.position.x += 2;
    Cherub::Transform@ kept = entity.transform;
    Draw::Shape@ shape = entity.Add<Draw::Shape>();
    shape.color = Cherub::Color(1, 2, 3);
    Cherub::Component@ component = shape;
    Screen::Text("with the default colour", 0, 0);
    println(own.position + " " + tint.r + " " + kept.position.x + " " + shape.color.g + " " + component.owner.valid);
"""


class Names(CTest):
    def test_the_world_works_beside_script_types_of_its_names(self):
        classes = "class Transform { int position; } class Color { int r; } class Component {}"
        self.assertEqual(self.lines({}, USES_THE_WORLD, classes), ["0 0 2 2 true"])

    def test_the_world_works_beside_c_types_of_its_names(self):
        header = in_c("""
            typedef struct CHB_STRUCT() Transform { CHB_PROPERTY() int position; } Transform;
            typedef struct CHB_STRUCT() Color { CHB_PROPERTY() int r; } Color;
            CHB_FUNCTION() static inline Color Color_faded(const Color *self, float opacity) { return *self; }
            typedef struct CHB_CLASS() Component { chb_base base; } Component;
            typedef struct CHB_CLASS() Random { chb_base base; } Random;
            CHB_FUNCTION() static inline int Random_Next(Random *self) { return 4; }
            typedef enum CHB_ENUM() Order { Go, Wait } Order;
        """)
        start = USES_THE_WORLD + 'Order order = Wait; println(int(order) + " " + Random().Next());'
        self.assertEqual(self.lines({"scripts/own.h": header}, start), ["0 0 2 2 true", "1 4"])

    def test_a_method_hides_only_the_function_of_its_name(self):
        classes = """
            mixin class Dice { int Next() { return 4; } }
            class Random : Dice {}
            class Time { void SetPaused(bool paused) { println("own"); } }
            namespace Component { int Count() { return 5; } }
        """
        start = 'Time().SetPaused(true); println("" + Random().Next() + Random::Int(1, 1) + Component::Count());'
        self.assertEqual(self.lines({}, start, classes), ["own", "415"])

    def test_an_enumerator_does_not_hide_a_function_that_is_called(self):
        classes = 'enum State { Go, Wait } void Rest() { println("" + State::Wait); Wait(1); }'
        self.assertEqual(self.lines({}, "StartCoroutine(Rest);", classes), ["1"])

    def test_a_variable_with_constructor_arguments_may_have_an_added_name(self):
        source = """
            interface Shape { int fixed3(); }
            void main() {
                array<int> Condition(2); string fixed2("a"); int[] Routine(3); fixed3 point;
                println(Condition.length() + fixed2 + Routine.length() + (fixed(2) > fixed(1)) + point.x.raw);
            }
        """
        self.assertEqual(self.script(source).stdout, "2a3true0\n")

    def test_coroutines_work_beside_a_task_handle_of_the_scripts(self):
        classes = 'class TaskHandle {} class vec2 {} void Rest() { println("resting"); Wait(1); }'
        start = 'auto@ task = StartCoroutine(Rest); println(task.running + " " + Cherub::vec2(3, 4).length());'
        self.assertEqual(self.lines({}, start, classes), ["resting", "true 5"])

    def test_a_fixed_world_works_beside_a_variable_named_fixed(self):
        start = 'int fixed = 1; transform.position.x += Cherub::fixed(2); println(fixed + " " + transform.position.x);'
        self.assertEqual(self.lines({"cherub.json": {"numbers": "fixed"}}, start), ["1 2"])

    def test_a_short_name_means_the_projects_class_before_an_added_one(self):
        classes = 'namespace game { class Camera : Behaviour { void Start() { println("own"); } } }'
        self.assertEqual(self.lines({}, 'entity.AddScript("Camera");', classes), ["own"])
