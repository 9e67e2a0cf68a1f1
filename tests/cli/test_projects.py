"""Projects: which files count, cherub.json, the caches, and the programs that a build needs."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from harness import CHERUB, MODES, CherubTest, user_files

SCENE = {"version": 1, "entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}


def printing(expression):
    script = f'class Main : Behaviour {{ void Start() {{ println("" + ({expression})); }} }}\n'
    return {"scripts/main.as": script, "scenes/main.json": SCENE}


WITH_C = {
    **printing("Box().size + extra()"),
    "scripts/box.h": """
        #include <cherub/cherub.h>
        #include "../engine/size.h"
        typedef struct CHB_CLASS() Box { chb_base base; CHB_PROPERTY(Default = SIZE) int size; } Box;
        CHB_FUNCTION() int extra(void);
    """,
    "scripts/box.c": '#include "box.h"\n#include "extra.inc"\nint extra(void) { return EXTRA; }\n',
    "scripts/other.c": "int other(void) { return 0; }\n",
    "scripts/extra.inc": "#define EXTRA 1\n",
    "engine/size.h": "#define SIZE 10\n",
}


class ProjectTest(CherubTest):
    def output(self, project, **options):
        return self.in_both_modes("run", project, "--frames", 1, **options).stdout

    def copy_of_tools(self, *names):
        """Returns `cherub` in a new prefix that holds the headers and only these helpers."""
        prefix = self.scratch / "moved prefix"
        shutil.copytree(CHERUB.parents[1] / "include", prefix / "include")
        (prefix / "bin").mkdir()
        for name in ("cherub", *names):
            shutil.copy2(CHERUB.parent / name, prefix / "bin")
        return prefix / "bin/cherub"

    def program(self, path, text):
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path


class Files(ProjectTest):
    def test_backups_and_hidden_files_are_ignored_and_links_count_once(self):
        junk = ("main.as~", ".#main.as", "#main.as", ".main.as.swp", "._main.as", ".old/main.as", "main.as.bak")
        project = self.project(
            {
                **printing("deep()"),
                "scripts/a/b/deep.as": "int deep() { return 3; }",
                **{f"scripts/{name}": "not a script" for name in junk},
            }
        )
        (project / "scripts/a/loop").symlink_to("..")
        (project / "scripts/again.as").symlink_to("a/b/deep.as")
        self.assertEqual(self.output(project), "3\n")

    def test_check_says_that_cpp_is_not_compiled(self):
        project = self.project({**printing(1), "scripts/Enemy.hpp": "class Enemy {};"})
        self.assertIn("Enemy.hpp: warning: a project's C++ is not compiled", self.cherub("check", project).stderr)

    def test_what_is_no_project_is_named(self):
        project = self.project({"notes.txt": "x"})
        for path, reason in (
            (project / "absent", "no such file"),
            (project / "notes.txt", "this is a file"),
            (project, "not a project"),
        ):
            self.assertRegex(self.cherub("check", path, status=2).stderr, f"^{path}: error: .*{reason}")

    def test_a_file_that_cannot_be_used_is_not_skipped(self):
        for index, (name, content, reason) in enumerate(
            (("guard.lua", "return {}".encode("utf-16"), "UTF-8"), ("wide.h", "int x;".encode("utf-16"), "UTF-8"))
        ):
            project = self.project({**printing(1), f"scripts/{name}": content}, name=f"p{index}")
            self.assertRegex(self.cherub("check", project, status=2).stderr, f"{name}(:1:1)?: error: .*{reason}")


class Configuration(ProjectTest):
    def test_it_chooses_the_scene_and_the_mode(self):
        settings = {"scene": "other.json", "mode": "native", "numbers": "float", "lua": "vm", "bind": []}
        project = self.project({**printing(1), "scenes/main.json": {}, "other.json": SCENE, "cherub.json": settings})
        self.assertIn("C compiler", self.cherub("run", project, "--frames", 1, env={"PATH": ""}, status=2).stderr)
        self.assertEqual(self.cherub("run", project, "--mode", "vm", "--frames", 1, env={"PATH": ""}).stdout, "1\n")

    def test_each_bad_setting_is_named_with_its_place(self):
        for setting, reason in {
            '"mode": "fast"': '"mode" must be "vm" or "native", not "fast"',
            '"scene": 3': '"scene" must be the path of a scene',
            '"timeoutMs": -1': '"timeoutMs" must be a whole number',
            '"timeoutMs": "5"': '"timeoutMs" must be a whole number',
            '"numbers": "double"': '"numbers" must be "float" or "fixed"',
            '"bind": {"header": "zlib.h"}': '"bind" must be a list',
            '"timeout": 5': '"timeout" is an unknown key',
            "mode: 1": "malformed JSON",
        }.items():
            with self.subTest(setting):
                project = self.project({**printing(1), "cherub.json": '{ "lua": "vm",\n  %s }' % setting})
                errors = self.cherub("check", project, status=2).stderr
                self.assertIn(f"{project}/cherub.json:2:3: error: {reason}", errors)


class Caches(ProjectTest):
    def test_a_change_to_any_input_is_seen_even_at_the_same_size_and_time(self):
        project = self.project(WITH_C)
        self.assertEqual(self.output(project), "11\n")
        for name, old, new, expected in (
            ("engine/size.h", "10", "20", 21),
            ("scripts/extra.inc", "1", "2", 22),
            ("scripts/main.as", "size +", "size -", 18),
        ):
            path = project / name
            before = path.stat()
            path.write_text(path.read_text().replace(old, new))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            self.assertEqual(self.output(project), f"{expected}\n")

    def test_nothing_stale_runs_after_an_error(self):
        project = self.project(WITH_C)
        self.output(project)
        for name in ("engine/size.h", "scripts/extra.inc"):
            (project / name).unlink()
            self.assertEqual(self.output(project, status=2), "")
            self.project(WITH_C)
        self.assertEqual(self.output(project), "11\n")

    def test_only_what_changed_is_compiled_and_a_warm_start_runs_nothing(self):
        log = self.scratch / "log"
        cherub = self.copy_of_tools()
        for name in ("cherub-compile", "cherub-extract"):
            self.program(cherub.parent / name, f'echo {name} >> "{log}"; exec "{CHERUB.parent / name}" "$@"')
        compiler = self.program(self.scratch / "logged cc", f'echo "$@" >> "{log}"; exec cc "$@"')
        project = self.project(WITH_C)

        def programs_run():
            log.write_text("")
            for mode in MODES:
                self.command(cherub, "run", project, "--mode", mode, "--frames", 1, env={"CC": str(compiler)})
            return log.read_text()

        self.assertIn("cherub-extract", programs_run())
        self.assertEqual(programs_run(), "")
        self.project({"scripts/other.c": "int other(void) { return 1; }\n"})
        commands = programs_run()
        self.assertEqual(commands.count(" -c "), 1, commands)
        self.assertNotIn("cherub-extract\n", commands)
        self.program(compiler, f'echo another "$@" >> "{log}"; exec cc "$@"')
        commands = programs_run()
        self.assertIn("box.c", commands)
        self.assertIn("cherub-extract\n", commands)
        self.program(cherub.parent / "cherub-extract", f'echo newer >> "{log}"; exec "{CHERUB}-extract" "$@"')
        self.assertIn("newer", programs_run())

    def test_damaged_entries_are_rebuilt(self):
        project = self.project(WITH_C)
        self.output(project)
        for kind, damage in (("*", lambda data: data[: len(data) // 2]), ("*.so", lambda data: data[::-1])):
            for entry in (project / ".cherub").glob(kind):
                entry.write_bytes(damage(entry.read_bytes()))
            self.assertEqual(self.output(project), "11\n")

    def test_several_tools_can_fill_one_cache_at_once(self):
        project = self.project(WITH_C)
        before = user_files(project)
        with ThreadPoolExecutor(4) as pool:
            results = pool.map(lambda mode: self.cherub("run", project, "--mode", mode, "--frames", 1), MODES * 2)
        self.assertEqual([(result.stdout, result.stderr) for result in results], [("11\n", "")] * 4)
        self.assertEqual(user_files(project), before)
        self.assertEqual((project / ".cherub/.gitignore").read_text(), "*\n")
        self.assertEqual([entry for entry in (project / ".cherub").iterdir() if entry.is_dir()], [])

    def test_a_project_that_cannot_hold_a_cache_uses_the_users(self):
        project = self.project(WITH_C)
        if os.geteuid() == 0:  # permissions do not bind root
            (project / ".cherub").write_text("")
        project.chmod(0o555)
        self.addCleanup(project.chmod, 0o755)
        self.assertEqual(self.output(project), "11\n")
        self.assertTrue(list((self.cache / "cherub").glob("*.so")))

    def test_exec_writes_nothing_beside_the_script_and_needs_no_home(self):
        project = self.project({"a.as": 'void main() { println("hi"); }', "blocked": ""})
        temporary = self.project({}, name="tmp")
        for environment in ({}, {"XDG_CACHE_HOME": str(project / "blocked"), "TMPDIR": str(temporary)}):
            self.assertEqual(self.in_both_modes("exec", project / "a.as", env=environment).stdout, "hi\n")
        self.assertEqual((sorted(os.listdir(project)), os.listdir(temporary)), (["a.as", "blocked"], []))

    def test_entries_that_were_not_used_lately_make_room(self):
        project = self.project(printing(1))
        self.cherub("run", project, "--frames", 1)
        (old,) = (project / ".cherub").glob("*.reply")
        for entry in (project / ".cherub").iterdir():
            os.utime(entry, (time.time() - 3600,) * 2)
        self.project(printing(2))
        self.cherub("run", project, "--frames", 1, env={"CHERUB_CACHE_MB": "0"})
        (new,) = (project / ".cherub").glob("*.reply")
        self.assertNotEqual(new, old)


class Tools(ProjectTest):
    def test_scripts_alone_need_no_c_compiler_or_extractor(self):
        cherub = self.copy_of_tools("cherub-compile")
        project = self.project({**printing(5), "scripts/plain.h": "int unused;"})
        self.assertEqual(self.command(cherub, "run", project, "--frames", 1, env={"PATH": ""}).stdout, "5\n")

    def test_a_missing_program_is_named(self):
        project = self.project(WITH_C)
        self.assertIn("a C compiler is needed", self.cherub("check", project, env={"PATH": ""}, status=2).stderr)
        self.assertIn("'absent-cc' is needed", self.cherub("check", project, env={"CC": "absent-cc"}, status=2).stderr)
        cherub = self.copy_of_tools()
        self.assertRegex(self.command(cherub, "check", project, status=2).stderr, "cherub-extract is needed .*libclang")
        scripts = self.project(printing(1), name="scripts-only")
        self.assertIn("cherub-compile is needed", self.command(cherub, "check", scripts, status=2).stderr)

    def test_a_helper_that_crashes_is_a_diagnostic_with_its_file(self):
        cherub = self.copy_of_tools()
        for helper, files, name in (("cherub-compile", printing(1), "main.as"), ("cherub-extract", WITH_C, "box.h")):
            self.program(cherub.parent / helper, "kill -SEGV $$")
            errors = self.command(cherub, "check", self.project(files), status=2).stderr
            self.assertRegex(errors, f"scripts/{name}.* error: .*crashed")
