"""`cherub translate`, and what the translated C promises."""

import contextlib
import os
import pty
import re
import subprocess
from pathlib import Path

from harness import CHERUB, ROOT, CherubTest, user_files

STRICT = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
PROGRAMS = ROOT / "tests/conformance"
MANUAL = (ROOT / "docs/native.md").read_text(encoding="utf-8")
HOST_FILES = {name: text.encode() for name, text in re.findall(r"```\w+ file=(host\.c|Makefile)\n(.*?)```", MANUAL, re.S)}


def expected_output(program):
    output, _, status = program.with_suffix(".expected").read_text("utf-8", "backslashreplace").rpartition("exit ")
    return output, int(status.split()[0])


class TranslateTest(CherubTest):
    def translate(self, source, out):
        self.cherub("translate", source, "--out", out)
        return Path(self.scratch, out, "translated")

    def assert_no_warnings(self, sources):
        sources = list(sources)
        headers = self.scratch / "out/cherub/include"
        for compiler in ("gcc", "clang"):
            self.command(compiler, *STRICT, "-fsyntax-only", "-I", headers, *sources)


class TranslatedText(TranslateTest):
    def test_every_conformance_program_is_the_same_twice_and_has_no_warnings(self):
        sources = []
        for program in sorted(PROGRAMS.glob("*/*.as")):
            if not program.with_suffix(".expected").exists() or expected_output(program)[1] == 2:
                continue
            first = user_files(self.translate(program, "out"))
            self.assertEqual(user_files(self.translate(program, "out")), first, program.name)
            folder = self.project(first, f"{program.parent.name}-{program.stem}")
            sources += folder.glob("*.c")
        self.assertGreater(len(sources), 50)
        self.assert_no_warnings(sources)

    def test_foregone_comparisons_and_unused_names_cause_no_warnings(self):
        project = self.project({"main.as": """
            bool plain(uint n, uint8 small, int unused, int same) {
                int idle = same;
                same = same;
                return n >= 0 && !(n < 0) && 0 <= n && small < 300 && same == same && (n & 4) != 3;
            }
            void main() { println("" + plain(1, 2, 3, 4)); }
        """})
        self.assert_no_warnings(self.translate(project / "main.as", "out").glob("*.c"))

    def test_long_and_odd_text_stays_text(self):
        long = "0123456789??/" * 500
        source = f'void main() {{ string s = "{long}"; println(s); println("" + "a\\0b*/??=".length()); }}'
        script = self.project({'odd "??= */ é.as': source}) / 'odd "??= */ é.as'
        self.assertEqual(self.in_both_modes("exec", script).stdout, f"{long}\n8\n")
        self.assert_no_warnings(self.translate(script, "out").glob("*.c"))

    def places(self, folder):
        """Yields each line of C that is more than a label, after the file and line that the C compiler takes it for."""
        for text in self.command("gcc", "-E", "-I", ROOT / "include", folder / "script_module.c").stdout.splitlines():
            if marker := re.match(r'# (\d+) "(.*)"', text):
                line, name = int(marker[1]) - 1, Path(marker[2]).name
            elif (line := line + 1) and not re.fullmatch(r"\s*(\w+:)?", text):
                yield name, line, text

    def test_a_debugger_would_see_the_script_lines(self):
        project = self.project({"main.as": 'void main() {\n\n\n\n\n    println("here");\n}\n'})
        places = self.places(self.translate(project / "main.as", "out"))
        self.assertEqual([(name, line) for name, line, text in places if "chb_println(cx" in text][-1], ("main.as", 6))

    def test_a_line_with_no_statement_gets_no_generated_code(self):
        source = "int first(array<int> a) {\n\n\n    int x = a[0], y = a[1];\n    return x / y;\n}\n" + "\n" * 300
        project = self.project({"main.as": source + "void main() { println('' + first({1, 2})); }"})
        lines = {line for name, line, _ in self.places(self.translate(project / "main.as", "out")) if name == "main.as"}
        self.assertLessEqual({4, 5, 307}, lines)
        self.assertLessEqual(lines, {1, 4, 5, 6, 307})

    def test_a_step_never_leads_to_a_header_for_one_of_its_fields(self):
        project = self.project({"scripts/a.as": "class A : Behaviour { void Start() { transform.position.x = 1; } }"})
        source = (self.translate(project, "out") / "script_module.c").read_text()
        self.assertNotRegex(re.search(r"script_A_Start\(.*{\n(?s:.*?)\n}", source)[0], r'#line .*\.h"')


class OwnBuild(TranslateTest):
    def build_and_run(self, source, flags):
        folder = self.project(HOST_FILES, "host")
        self.translate(source, folder / "out")
        self.command("make", "-j2", "CC=gcc", f"CFLAGS={flags}", cwd=folder)
        self.assertNotRegex(self.command("readelf", "-d", folder / "game").stdout, r"c\+\+|angelscript")
        return self.command(folder / "game").stdout

    def test_a_c_compiler_alone_builds_a_program_for_the_host(self):
        program = PROGRAMS / "stock/interfaces_mixins_casts.as"
        self.assertEqual(self.build_and_run(program, "-std=c11"), expected_output(program)[0])

    def test_a_c_compiler_alone_builds_a_program_for_32_bits(self):
        program = PROGRAMS / "stock/dictionary_values.as"
        output = self.build_and_run(program, "-std=c11 -m32 -msse2 -mfpmath=sse")
        self.assertEqual(output, expected_output(program)[0])
        self.assertIn("ELF32", self.command("readelf", "-h", self.scratch / "host/game").stdout)

    def test_a_project_with_c_builds_from_an_odd_folder(self):
        project = self.project({
            "scripts/my turret.h": """
                #include <cherub/cherub.h>
                CHB_FUNCTION() int twice(int score);
            """,
            "scripts/my turret.c": '#include "my turret.h"\nint twice(int score) { return 2 * score; }\n',
            "scripts/main.as": 'void main() { println("" + twice(21)); }',
        }, "it's $(my) #1 game")
        self.assertEqual(self.build_and_run(project, "-O0"), "42\n")

    def test_the_output_cannot_go_among_the_scripts(self):
        project = self.project({"scripts/main.as": "void main() {}"})
        before = user_files(project)
        result = self.cherub("translate", project, "--out", project / "scripts/new/out", status=2)
        self.assertIn("inside the project's scripts/ folder", result.stderr)
        self.assertEqual(user_files(project), before)


def long_function(name, increment):
    steps = "".join(f"    x = x * {k + 3} + total; if (x % 7 == {k % 7}) total += x / (x | 1);\n" for k in range(12))
    return f"int {name}(int x) {{\n{steps}    return x + {increment};\n}}\n"


def large_project(edited="1"):
    """Enough to be split: four small scripts, and one with so many functions that it is divided further."""
    files = {
        f"scripts/part{n}.as": f"class Shape{n} : Shape {{ int Area() {{ return part{n}_0({n}); }} }}\n"
        + "".join(long_function(f"part{n}_{k}", 1) for k in range(30))
        for n in range(4)
    }
    files["scripts/wide.as"] = long_function("edited", edited) + "".join(
        f"int wide{k}(int x) {{ return {k} / x; }}\n" for k in range(400)
    )
    files["scripts/main.as"] = """
        int total;
        interface Shape { int Area(); }
        class Main : Behaviour {
            void Start() {
                array<Shape@> shapes = {Shape0(), Shape1(), Shape2(), Shape3()};
                for (uint i = 0; i < shapes.length(); i++) println("" + shapes[i].Area());
                println("" + edited(5));
                wide399(0);
            }
        }
    """
    files["scenes/main.json"] = {"version": 1, "entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
    return files


class LargePrograms(TranslateTest):
    def run_and_list_compiled(self, project):
        compiler = self.scratch / "logging-cc"
        if not compiler.exists():
            compiler.write_text('#!/bin/sh\necho "$@" >> "$0.log"\nexec cc "$@"\n')
            compiler.chmod(0o755)
        log = compiler.with_suffix(".log")
        log.write_text("")
        self.in_both_modes("run", project, "--frames", "1", status=1, env={"CC": str(compiler), "CHERUB_CFLAGS": "-O0 -g0"})
        return set(re.findall(r"(\w+\.c) ", log.read_text()))

    def test_an_edit_recompiles_only_what_it_affects(self):
        project = self.project(large_project())
        everything = self.run_and_list_compiled(project)
        self.assertGreater(len([name for name in everything if "wide" in name]), 2)
        self.assertEqual(self.run_and_list_compiled(project), set())

        self.project(large_project(edited="2"))
        (changed,) = self.run_and_list_compiled(project)
        self.assertRegex(changed, r"wide_as\.c$")

        self.project(large_project(edited="\n\n3"))
        moved = self.run_and_list_compiled(project) - {changed}
        self.assertTrue(all(re.search(r"(wide|main)_as.*_data\.c$", name) for name in moved), moved)

    def test_a_terminal_is_shown_progress_which_is_then_erased(self):
        reader, terminal = pty.openpty()
        with open(reader, "rb", buffering=0) as screen:
            arguments = CHERUB, "check", self.project(large_project()), "--mode", "native"
            process = subprocess.Popen(arguments, stderr=terminal, env=self.environment({"CHERUB_CFLAGS": "-O0 -g0"}))
            os.close(terminal)
            shown = b""
            with contextlib.suppress(OSError):  # a terminal ends with an error
                while more := screen.read(4096):
                    shown += more
        self.assertEqual(process.wait(), 0, shown)
        self.assertRegex(shown, rb"^(\rcompiling C: \d+ of \d+)+\r\033\[K[^\r]*checked")

    def test_split_files_have_no_warnings_and_stale_ones_go(self):
        translated = self.translate(self.project(large_project()), "out")
        self.assert_no_warnings(translated.glob("*.c"))
        (translated / "mine.c").write_text("int mine;\n")
        self.translate(self.project({"scripts/main.as": "void main() {}"}, "small"), "out")
        self.assertEqual(set(user_files(translated)), {"chb_modules.h", "script_module.c", "mine.c"})


class TimeOut(CherubTest):
    def test_no_kind_of_fast_loop_outlasts_it(self):
        endless = {
            "Counting": "int n = 0; while (true) n++;",
            "Sweeping": "while (true) for (uint i = 0; i < cells.length(); i++) cells[i]++;",
            "Calling": "while (true) sweep(cells.length(), 0);",
            "Failing": "while (true) { try { sweep(cells.length() + 1, 0); } catch {} }",
            "Standing": "for (int i = 0; i < 5; i += 0) cells[i]++;",
            "Recursing": "branch(90);",
        }
        source = """
            array<int> cells(3000000);
            void sweep(uint count, int again) { for (uint i = 0; i < count; i++) cells[i]++; if (again > 0) sweep(count, 0); }
            int branch(int n) { return n < 2 ? n : branch(n - 1) + branch(n - 2); }
        """ + "".join(f"class {name} : Behaviour {{ void Start() {{ {body} }} }}\n" for name, body in endless.items())
        project = self.project({
            "cherub.json": {"timeoutMs": 30},
            "scripts/main.as": source,
            "scenes/main.json": {"entities": [{"name": name, "behaviours": [{"name": name}]} for name in endless], "version": 1},
        })
        errors = self.cherub("run", project, "--mode", "native", "--frames", "1", status=1).stderr
        self.assertEqual(errors.count("timed out"), len(endless), errors)
