"""What the C compiler says to a registration by hand that differs from the declarations."""

from harness import ROOT, CherubTest

HOST = """
#include <cherub/register.h>
typedef struct Vec { float x; } Vec;
typedef int (*Timer)(float, void *);
float length(const Vec *self);
double total;
CHB_MODULE(api, "", value(Vec, "Vec", %s), %s)
"""
RIGHT = ('method(length, "length", float, const_ptr(Vec))', 'variable(double, total, "total")')


class Signatures(CherubTest):
    def compile(self, member, item, *options, **expectations):
        project = self.project({"api.c": HOST % (member, item)})
        include = f"-I{ROOT / 'include'}"
        return self.command("cc", "-fsyntax-only", include, *options, project / "api.c", **expectations).stderr

    def test_the_macros_are_standard_c(self):
        self.compile(*RIGHT, "-std=c11", "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-DCHB_DEFINE_MODULES")

    def test_a_cplusplus_file_can_include_the_declarations(self):
        self.compile(*RIGHT, "-xc++", "-std=c++17", "-Wall", "-Werror")

    def test_a_mismatch_names_the_declaration(self):
        for member, item, name in (
            ('method(length, "length", double, const_ptr(Vec))', RIGHT[1], "length"),
            ('method(length, "length", float, ptr(Vec))', RIGHT[1], "length"),
            ("field(int, x)", RIGHT[1], "Vec.x"),
            (RIGHT[0], 'variable(float, total, "total")', "total"),
            (RIGHT[0], 'callback(Timer, "Timer", int, double, user)', "Timer"),
        ):
            with self.subTest(member=member, item=item):
                self.assertIn(f"registered for {name} differs", self.compile(member, item, status=1))

    def test_a_misspelt_or_misplaced_word_is_an_error(self):
        for member, item in (("feild(float, x)", RIGHT[1]), (RIGHT[0], "field(float, x)")):
            with self.subTest(member=member, item=item):
                self.assertIn("this is not a", self.compile(member, item, status=1))
