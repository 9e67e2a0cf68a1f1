"""Bindings of a small library that has one of everything."""

import json

from cases import HERE, BindingTest

TOY = {f"scripts/{name}": (HERE / "toy" / name).read_bytes() for name in ("toy.h", "toy.c")}
HINTS = {
    "toy_add": "Name(add)",
    "Color.r": "Name(red)",
    "toy_divide.out": "Out",
    "toy_first.mystery": "In",
    "toy_running_total.result": "Count(count)",
    "toy_greet.who": "Nullable",
    "toy_box_size_or_zero.1": "Nullable",
    "toy_box_new.return": "FreeWith(toy_box_free)",
    "toy_box_describe.return": "FreeWith(free)",
    "toy_box_lid.return": "Owner(box)",
    "toy_box_scrap.box": "Freed",
    "toy_ticks": "Skip",
}
TINY = {"tiny.h": "static inline int twice(int n) { return FACTOR * n; }\nint *nowhere(int *out, float scale);\n"}


class Toy(BindingTest):
    def test_with_no_hints(self):
        project = self.run_cases("toy/plain.as", [{"header": "toy.h"}], TOY)
        skipped = json.loads(self.cherub("classes", project, "--json").stdout)["skipped"]
        reasons = {item["name"]: item["reason"] for item in skipped}
        expected = {
            "toy_format": "variadic",
            "toy_format_list": "va_list",
            "toy_precise": "long double",
            "toy_sort": "pointer to a function",
            "toy_first": "unknown number of elements",
            "toy_absent": "none of the linked libraries defines it",
            "TOY_MAX": "macro with arguments",
            "toy_passing": "takes back",
            "TOY_NOW": "not a constant",
            "TOY_OPEN": "not a constant",
            "name": "not a constant",
        }
        self.assertEqual(reasons.keys(), expected.keys())
        listing = self.cherub("classes", project).stdout
        for name, reason in expected.items():
            self.assertIn(reason, reasons[name])
            self.assertIn(f"    {name}: {reasons[name]}  (", listing)
        self.assertNotIn("fopen", listing)
        self.assertIn("skipped 11 declarations", self.cherub("check", project).stderr)

        self.cherub("translate", project, "--out", "out")
        self.project({"Makefile": "include ../out/cherub.mk\nall: $(CHERUB_SCRIPT_SOURCES:.c=.o) $(CHERUB_DIR)/translated/chb_bindings.o\n"}, "host")
        for compiler in ("gcc", "clang"):
            strict = "CFLAGS=-std=c11 -Wall -Wextra -Werror -fsyntax-only"
            self.command("make", "-B", "-C", "host", f"CC={compiler}", strict)

        self.game([{"header": "toy.h"}], 'toy_format("%d", 1);')
        self.assertIn("note: 'toy_format' is not bound: it is variadic", self.cherub("check", project, status=2).stderr)

    def test_a_later_macro_may_have_the_name_of_a_field(self):
        header = """
            typedef struct State { int level; const char *label; } State;
            static inline int *current_level(void) { static int each; return &each; }
            #define level (*current_level())
        """
        project = self.game([{"header": "state.h"}], 'State state; state.level = 4; println("" + state.level);')
        self.project({"state.h": header})
        self.assertEqual(self.in_both_modes("run", project, "--frames", 0).stdout, "4\n")

    def test_the_c_librarys_maths_has_its_functions_and_its_infinity(self):
        start = """int power; double part = frexp(8.0, power);
            println(part + " " + power + " " + cbrt(27) + " " + hypotf(3, 4) + " " + sqrt(4.0) + " " + INFINITY);"""
        project = self.game([{"header": "math.h", "link": ["m"]}], start)
        self.assertEqual(self.in_both_modes("run", project, "--frames", 0).stdout, "0.5 4 3 5 2 inf\n")

    def test_any_mix_of_numbers_finds_an_overload_of_the_c_librarys_maths(self):
        start = """float f = 2; double d = 1e10 + 0.5; uint8 small = 3; uint three = 3;
            println(pow(2, 3) + " " + pow(f, 3) + " " + pow(f, 3.0) + " " + pow(2.0, f) + " " + pow(small, three) + " " + sqrt(16));
            println((floor(d) == 1e10) + " " + (pow(3, 30) == 205891132094649.0) + " " + (sqrt(f) == sqrt(2.0f)) + " " + Sums().Root());"""
        project = self.game([{"header": "math.h", "link": ["m"]}], start, "class Sums { float Root() { return sqrt(9); } }")
        self.assertEqual(self.output(project), "8 8 8 4 27 4\ntrue true true 3\n")

    def test_what_names_in_real_headers_do_and_do_not_say(self):
        header = """
            #include <stddef.h>
            #include <string.h>
            typedef struct Kit *Kit;
            static inline void kit_Init_FreeType(Kit *made) { static char room; *made = (Kit)&room; }
            static inline int pack(const char *src, char *dst, int packedSize, int capacity) { memcpy(dst, src, packedSize); return 0; }
            static inline void print_preallocated(char *buffer, int length) { memset(buffer, 'x', length - 1); }
            static inline void read_floats(float *ptr, long frames) { while (frames--) ptr[frames] = 2; }
            static inline int total(const int *numbers, int nb) { return numbers[0] + numbers[nb - 1]; }
            static inline void digest(unsigned char *out, const unsigned char *in, size_t inlen) { memset(out, 0, 32); }
            static inline int last(const void *, size_t);
            static inline int last(const void *bytes, size_t n) { return ((const char *)bytes)[n - 1]; }
            #define WIDE(name) name##_8
            #define twice WIDE(twice)
            static inline int twice_8(int n) { return 2 * n; }
        """
        start = """Kit@ kit; kit_Init_FreeType(kit); println("" + (kit !is null));
            array<uint8> bytes = {1, 0, 3}, copy(3); pack(bytes, copy, 3, 3); println("" + copy[2]);
            refused(function() { string text; pack("ab", text, 3, 3); });
            string text; print_preallocated(text, 3); println(text);
            float one = 0; array<float> many(900); read_floats(one, 900); read_floats(many, 900); println(one + " " + many[899]);
            println(total({1, 2, 3}, 3) + " " + last("ab", 2) + " " + twice(4));"""
        project = self.game([{"header": "kit.h"}], start, files={"kit.h": header})
        expected = ["true", "3", "The argument 'src' of pack is given a count beyond its length, 2", "xx", "2 2", "4 98 8"]
        self.assertEqual(self.output(project).splitlines(), expected)
        self.assertIn("digest: its parameter 'out' points to an unknown number", self.cherub("classes", project).stdout)

    def test_with_hints_and_a_namespace(self):
        project = self.run_cases("toy/hinted.as", [{"header": "toy.h", "namespace": "toy", "hints": HINTS}], TOY)
        self.assertIn("toy_ticks: it is skipped by a hint", self.cherub("classes", project).stdout)

    def test_an_argument_that_c_changes_must_be_a_variable_of_its_kind(self):
        wrong = [
            ("float f; int64 r; toy_divide(1, 1, f, r);", "3 of toy_divide must be a variable of the type 'int', not 'float'"),
            ("Span s; toy_darken(s);", "1 of toy_darken must be a variable of the type 'Color', not 'Span'"),
            ('toy_darken("red");', "1 of toy_darken must be a variable of the type 'Color', not 'string'"),
            ("Label l; int r; toy_divide(1, 1, l.at.x, r);", "3 of toy_divide is changed by the call"),
            ("toy_darken(black);", "1 of toy_darken is changed by the call, but is constant here"),
        ]
        for body, message in wrong:
            with self.subTest(body):
                project = self.game([{"header": "toy.h"}], body, "const Color black;", TOY)
                self.assertRegex(self.cherub("check", project, status=2).stderr, rf"game\.as:\d+:\d+: error: the argument {message}")

    def test_what_a_script_declares_hides_the_library(self):
        own = "class Color { int depth = 8; } int toy_add(int a, int b) { return 0; } const int TOY_CAST = 1;"
        body = 'int Tint = 2; println(Color().depth + " " + toy_add(1, 2) + " " + TOY_CAST + " " + Tint);'
        project = self.game([{"header": "toy.h"}], body, own, TOY)
        self.assertEqual(self.cherub("run", project, "--frames", 0).stdout, "8 0 1 2\n")


class Entries(BindingTest):
    def run_once(self, project):
        return self.cherub("run", project, "--frames", 0).stdout

    def test_a_change_to_the_entry_or_to_any_header_is_seen_and_a_warm_start_builds_nothing(self):
        entry = {"header": "tiny.h", "include": ["my vendor"], "defines": ["FACTOR=2"]}
        files = {"my vendor/tiny.h": '#include "inner.h"\n', "my vendor/inner.h": TINY["tiny.h"]}
        project = self.game([entry], 'println("" + twice(4));', files=files)
        self.assertEqual(self.run_once(project), "8\n")
        cached = set((project / ".cherub").iterdir())
        self.assertEqual(self.run_once(project), "8\n")
        self.assertEqual(set((project / ".cherub").iterdir()), cached)
        self.game([{**entry, "defines": {"FACTOR": 3}}], 'println("" + twice(4));')
        self.assertEqual(self.run_once(project), "12\n")
        self.project({"my vendor/inner.h": "static inline int twice(int n) { return -n; }\n"})
        self.assertEqual(self.run_once(project), "-4\n")

    def test_a_library_by_its_path_and_one_that_is_all_in_its_header(self):
        single = "int single(void);\n#ifdef SINGLE_IMPLEMENTATION\nint single(void) { return 1; }\n#endif\n"
        entries = [{"header": "lib/a.h", "link": ["lib/liba.so"]}, {"header": "single.h", "defines": ["SINGLE_IMPLEMENTATION"]}]
        files = {"lib/a.h": "int answer(void);\n", "lib/a.c": "int answer(void) { return 42; }\n", "single.h": single}
        project = self.game(entries, 'println("" + (answer() + single()));', files=files)
        self.command("cc", "-shared", "-fPIC", "a.c", "-o", "liba.so", cwd=project / "lib")
        self.assertEqual(self.output(project), "43\n")

    def test_a_wrong_entry_is_an_error_at_its_line(self):
        def hinted(target, text):
            return {"header": "tiny.h", "defines": ["FACTOR=2"], "hints": {target: text}}

        wrong = [
            ({"link": ["z"]}, 'must be an object with a "header"'),
            ({"header": "tiny.h", "lib": 1}, '"lib" is an unknown key'),
            ({"header": "tiny.h", "link": ["-Wl,x"]}, '"link" must be a list of libraries'),
            ({"header": "tiny.h", "namespace": "a b"}, '"namespace" must be a name'),
            ({"header": "tiny.h", "include": ["gone"]}, "the folder 'gone' does not exist"),
            ({"header": "gone.h"}, "'gone.h' file not found"),
            (hinted("thrice", "Skip"), "the bound headers declare no such thing"),
            (hinted("nowhere.out", "Output"), "'Output' is unknown"),
            (hinted("nowhere.out", "Handle"), "Handle does not apply to a parameter"),
            (hinted("nowhere.out", "Count(size)"), "no parameter or field 'size'"),
            (hinted("nowhere.out", "Count(scale)"), "a Count is made of whole numbers"),
            (hinted("nowhere.return", "FreeWith(twice)"), "no bound function 'twice' takes just one pointer"),
        ]
        for entry, message in wrong:
            with self.subTest(message):
                errors = self.cherub("check", self.game([entry], "", files=TINY), status=2).stderr
                self.assertRegex(errors, r"cherub\.json:\d+:\d+: error: ")
                self.assertIn(message, errors)

    def test_a_library_that_is_not_installed_is_named(self):
        project = self.game([{"header": "tiny.h", "defines": ["FACTOR=2"], "link": ["cherub_absent"]}], "", files=TINY)
        self.assertIn("-lcherub_absent", self.cherub("check", project, status=2).stderr)
