"""What the passes remove, and what they must leave. That the results stay right is for the conformance tests."""

import re
import tempfile
import unittest
from pathlib import Path

from dump import dump

NODE = "class Node { int key; Node@ next; }\n"


class Passes(unittest.TestCase):
    def translate(self, source):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "program.as")
            path.write_text(source)
            return dump(path, "--finished")

    def operations(self, source):
        """The operations of the function `f`, in order."""
        result = self.translate(source)
        self.assertEqual(result.returncode, 0, result.stderr)
        body = re.search(r"^function f\n.*\n((?: .*\n)+)", result.stdout, re.MULTILINE)[1]
        return re.findall(r"^    (?:.* = )?([a-z_]+)", body, re.MULTILINE)

    def assert_lacks(self, source, *unwanted):
        self.assertEqual([op for op in self.operations(source) if op in unwanted], [])

    def test_walking_a_list_counts_no_reference(self):
        source = NODE + "int f(Node@ n) { int sum = 0; for (; n !is null; @n = n.next) sum += n.key; return sum; }"
        self.assert_lacks(source, "init", "assign", "drop")

    def test_a_copy_is_counted_while_a_callee_may_overwrite_its_source(self):
        source = NODE + "void cut(Node@ n, int depth) { if (depth > 0) cut(n, depth - 1); %s }\n"
        source += "int f(Node@ n) { Node@ second = n.next; cut(n, 3); return second.key; }"
        self.assertIn("drop", self.operations(source % "@n.next = null;"))
        self.assert_lacks(source % "n.key++;", "init", "drop")

    def test_an_inlined_function_borrows_what_its_caller_holds_even_if_it_has_a_destructor(self):
        source = """class Unit { int x; ~Unit() { print("gone"); } } int gap(Unit@ a, Unit@ b) { return a.x - b.x; }
            int f(Unit@ a, Unit@ b) { return gap(a, b) * gap(b, a); }"""
        self.assert_lacks(source, "init")

    def test_an_object_that_stays_in_its_function_is_not_allocated(self):
        source = """class Pair { int a, b; Pair() {} Pair(int x, int y) { a = x; b = y; } %s
            Pair opAdd(const Pair &in o) const { return Pair(a + o.a, b + o.b); } }
            int f(int x) { Pair sum = Pair(x, 1) + Pair(2, x); return sum.a * sum.b; }"""
        self.assert_lacks(source % "", "new", "call")
        self.assertIn("drop", self.operations(source % '~Pair() { print("gone"); }'))

    def test_a_long_function_that_returns_an_object_does_not_allocate_it(self):
        steps = "".join(f"if (x % {n} == 0) hit.depth += x;" for n in range(2, 10))
        source = "class Hit { int depth = 0; } Hit test(int x) { Hit hit; %s return hit; }\n" % steps
        self.assert_lacks(source + "int f(int x) { return test(x).depth; }", "new", "call")

    def test_objects_inside_objects_are_copied_without_the_heap(self):
        source = """int copies; class Pair { int a, b; Pair &opAssign(const Pair &in o) { a = o.a; %s return this; } }
            class Span { Pair from, to; string name; }
            Span make(int x) { Span span; span.to.a = x; return span; }
            int f(int x) { Span first = make(x), second; second = first; return second.to.a; }"""
        self.assert_lacks(source % "b = o.b;", "new", "call")
        for other in ("", "b = o.a;", "b = o.b; copies++;"):
            self.assertIn("new", self.operations(source % other))

    def test_an_object_is_allocated_while_its_predecessor_is_needed(self):
        source = """class Cell { int n; } int f(int x) { Cell@ last = Cell();
            while (x-- > 0) { %s @last = next; } return last.n; }"""
        self.assertIn("new", self.operations(source % "Cell next; next.n = last.n + x;"))
        self.assert_lacks(source % "int n = last.n; Cell next; next.n = n + x;", "new")

    def test_an_object_that_is_appended_by_value_is_allocated_once(self):
        source = "int made; class Point { int x; Point() { %s } Point(int a) { x = a; } }\n"
        source += "void f(array<Point>@ points) { points.insertLast(Point(3)); }"
        self.assertEqual(self.operations(source % "x = 1;").count("new"), 1)
        self.assertNotIn("insertLast", self.translate(source % "x = 1;").stdout)
        self.assertIn("insertLast", self.translate(source % "made++;").stdout)

    def test_an_array_at_its_end_is_its_own_copy(self):
        source = "array<int>@ kept; array<int> other; array<int> f(int n) { array<int> all(n); %s }"
        for body, calls in [
            ("return all;", ["array"]),
            ("if (n > 3) @kept = all; return all;", ["array", "claim"]),
            ("{ array<int> last = {n}; other = last; } return all;", ["array", "array", "move"]),
        ]:
            body_of_f = re.search(r"^function f\n(?: .*\n)+", self.translate(source % body).stdout, re.MULTILINE)[0]
            self.assertEqual(re.findall(r"call (\w+)", body_of_f), calls)

    def test_an_element_is_found_once_on_both_sides_of_a_branch(self):
        source = NODE + "int f(array<Node@>@ all, int i, int n) { int k = all[i - 1].key; if (k > n) k *= 3; %s"
        source += " return k + all[i - 1].key; }"
        self.assertEqual(self.operations(source % "").count("check_index"), 1)
        self.assertEqual(self.operations(source % "else all.removeLast();").count("check_index"), 2)
        self.assertEqual(self.operations(source % "else i = n;").count("check_index"), 2)

    def test_a_method_with_one_body_is_called_directly(self):
        source = "interface Shape { int sides(); } class Square : Shape { int sides() { return 4; } } %s\n"
        source += "int f(Shape@ shape) { return shape.sides(); }"
        self.assert_lacks(source % "", "call", "call_virtual")
        self.assertIn("call_virtual", self.operations(source % "class Line : Shape { int sides() { return 1; } }"))

    def test_a_returned_reference_becomes_the_place_itself(self):
        source = "class Grid { array<int> cells; int &opIndex(int at) { return cells[at]; } }\n"
        self.assert_lacks(source + "void f(Grid@ grid) { grid[3] += 1; }", "call")

    def test_a_sum_of_strings_is_built_in_one(self):
        result = self.translate('string f(int a, int b) { return "<" + a + ", " + b + ">"; }')
        self.assertEqual(re.findall(r"call (\w+)", result.stdout), ["opAdd"] + ["opAddAssign"] * 3)

    def test_a_string_that_is_summed_into_itself_is_not_copied(self):
        for source in (
            'string s; void f(int a) { s = s + a; }',
            'string s; void f(int a) { s = s + "<" + formatInt(a) + ">"; }',
            'class C { string s; void f(int a) { s = s + a + ","; } }',
            'string g(int a) { return a > 0 ? g(a - 1) : "x"; } string f(string s) { s = s + 1 + g(2); return s; }',
        ):
            self.assertEqual(re.findall(r"call opAdd (\S+),", self.translate(source).stdout), ['""'], source)

    def test_a_handle_is_checked_once(self):
        operations = self.operations(NODE + "int f(Node@ n) { n.key++; if (n.key > 9) n.key = 0; return n.key; }")
        self.assertEqual(operations.count("check_null"), 1)

    def test_a_chain_of_tests_becomes_a_table(self):
        source = "int f(int n) { if (n == 1) return 5; if (n == 2) return 8; if (n == 4) return 2; return 0; }"
        self.assertEqual([op for op in self.operations(source) if op in ("switch", "branch")], ["switch"])

    def test_only_a_short_counted_loop_does_without_polling(self):
        source = "int f(int n) { int sum = 0; for (int i = 0; i < %s; i++) { sum += i; %s } return sum; }"
        self.assert_lacks(source % (8, ""), "poll")
        for bound, extra in (("n", ""), (1000000, ""), (8, "i -= n;"), (8, "if (n > 0) i = 0;")):
            self.assertIn("poll", self.operations(source % (bound, extra)))

    def test_calls_that_multiply_with_no_loop_look_at_the_clock(self):
        steps = "".join(f"void g{n}() {{ g{n - 1}(); g{n - 1}(); }}\n" for n in range(1, 40))
        self.assertIn("check_stack", self.operations("int n; void g0() { n++; }\n" + steps + "void f() { g39(); g39(); }"))
