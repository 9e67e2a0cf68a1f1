"""An installed copy works on its own, wherever it is moved."""

import shlex

from harness import CHERUB, MODES, CherubTest

HOST = r"""
    #include <cherub/cherub.h>
    #include <stdio.h>
    #include <stdlib.h>

    static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
        if (new_size) return realloc(block, new_size);
        free(block);
        return NULL;
    }

    int main(void) {
        chb_context *cx = chb_context_create(&(chb_context_desc){.reallocate = reallocate});
        puts(chb_module_attach(cx, &chb_standard_module) ? "attached" : "failed");
        chb_context_destroy(cx);
    }
"""


class Installation(CherubTest):
    def setUp(self):
        super().setUp()
        self.command("cmake", "--install", CHERUB.parents[1], "--prefix", self.scratch / "first place")
        self.prefix = (self.scratch / "first place").rename(self.scratch / "prefix")

    def test_the_tool_runs_a_project_with_c_classes_in_both_modes(self):
        example = self.example("planet-defence")
        expected = self.cherub("run", example, "--frames", 600).stdout
        self.assertTrue(expected)
        for mode in MODES:
            result = self.command(self.prefix / "bin/cherub", "run", example, "--mode", mode, "--frames", 600)
            self.assertEqual(result.stdout, expected)

    def test_a_host_builds_with_pkg_config(self):
        host = self.project({"host.c": HOST})
        path = {"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        flags = shlex.split(self.command("pkg-config", "--cflags", "--libs", "cherub", env=path).stdout)
        self.command("cc", "host.c", "-o", "host", *flags, cwd=host)
        self.assertEqual(self.command(host / "host").stdout, "attached\n")

    def test_a_host_builds_with_cmake(self):
        lists = """
            cmake_minimum_required(VERSION 3.20)
            project(Host C)
            find_package(Cherub 0.1 REQUIRED)
            add_executable(host host.c)
            target_link_libraries(host Cherub::cherub)
        """
        host = self.project({"host.c": HOST, "CMakeLists.txt": lists})
        self.command("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=host)
        self.command("cmake", "--build", "build", cwd=host)
        self.assertEqual(self.command(host / "build/host").stdout, "attached\n")
