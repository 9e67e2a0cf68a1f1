"""The public headers are standard C11 and C++17, and cherub.hpp refuses a bad binding when the host compiles."""

import re

from harness import ROOT, CherubTest

INCLUDE = ROOT / "include"
C_HEADERS = sorted(path.relative_to(INCLUDE) for path in INCLUDE.glob("cherub/*.h"))
STRICT = ("-fsyntax-only", "-pedantic-errors", "-Wall", "-Wextra", "-Wshadow", "-Werror", f"-I{INCLUDE}")

MISTAKES = {
    'api.function("F", [](Unbound) {});': "give it a CHB_BIND_ line",
    'api.function("F", [](auto) {});': "name the lambda's parameter types",
    'api.function("F", [](std::string &) {});': "take it by const reference",
    'api.function("F", [](int *) {});': "only an object passes by pointer",
    'api.function("F", [](Mover &self) { return &self; });': "return its id",
    "api.type<Owning>();": "bind this type as an object",
    'api.type<Node>().field("next", &Node::next);': "bind it with property()",
    "api.enumeration<Plain>();": "list this enum's names",
}


class Headers(CherubTest):
    def including(self, name, headers):
        return self.project({name: "".join(f"#include <{header}>\n" for header in headers) + "int unit;\n"}) / name

    def test_each_is_strict_c11_on_its_own(self):
        self.command("gcc", "-std=c11", *STRICT, *(self.including(f"{h.stem}.c", [h]) for h in C_HEADERS))

    def test_together_they_are_c_and_cpp_for_both_compilers_and_both_kinds_of_number(self):
        c, cpp = self.including("all.c", C_HEADERS), self.including("all.cpp", C_HEADERS)
        for compiler in "gcc", "clang":
            for numbers in (), ("-DCHB_FIXED_NUMBERS",):
                self.command(compiler, "-std=c11", *STRICT, *numbers, c)
                self.command(compiler, "-std=c++20", *STRICT, *numbers, cpp)

    def test_a_compiler_that_is_not_gnu_meets_no_extension(self):
        other = "clang", "-std=c11", "-fgnuc-version=0", self.including("all.c", C_HEADERS)
        self.command(*other, *STRICT)
        pieces = re.split(r'^# \d+ "(.*)".*$', self.command(*other, "-E", f"-I{INCLUDE}").stdout, flags=re.MULTILINE)
        own = "".join(text for file, text in zip(pieces[1::2], pieces[2::2]) if file.startswith(str(INCLUDE)))
        self.assertIn("chb_engine_create", own)
        # The compiler's own offsetof expands to a builtin.
        self.assertEqual(set(re.findall(r"\b(?:__\w+|typeof|asm)\b", own)) - {"__builtin_offsetof"}, set())

    def test_none_names_an_angelscript_type(self):
        for header in INCLUDE.rglob("*.h*"):
            self.assertNotRegex(header.read_text(), r"\bas[A-Z]\w+|\bCScript\w+|angelscript\.h", header)

    def test_the_cpp_layer_needs_neither_exceptions_nor_rtti(self):
        host = ROOT / "examples/embed-imgui/src/scene.cpp"
        self.command("clang++", "-std=c++20", "-fno-exceptions", "-fno-rtti", *STRICT, host)

    def test_a_bad_binding_does_not_compile_and_says_what_to_do(self):
        source = """
            #include <cherub/cherub.hpp>
            struct Unbound {};
            struct Owning { std::string text; };
            struct Node { Node *next; };
            struct Mover {};
            enum class MoverId {};
            enum Plain { A };
            CHB_BIND_VALUE(Owning, Owning);
            CHB_BIND_OBJECT(Node, Node);
            CHB_BIND_MOVING(Mover, Mover, MoverId);
            CHB_BIND_ENUM(Plain, Plain);
            void bind(chb::module &api) { %s }
        """ % " ".join(MISTAKES)
        errors = self.command("g++", "-std=c++17", *STRICT, self.project({"a.cpp": source}) / "a.cpp", status=1).stderr
        failed = "\n".join(re.findall(r"static assertion failed.*", errors))
        for advice in MISTAKES.values():
            self.assertIn(advice, failed)
