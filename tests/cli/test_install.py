"""An installed copy works on its own, wherever it is moved."""

import os

from harness import CHERUB, MODES, ROOT, SOUNDS, InstalledTest


class Installation(InstalledTest):
    def test_a_new_project_runs_in_both_modes(self):
        tool, project = self.prefix / "bin/cherub", self.scratch / "new game"
        self.command(tool, "new", "project", project)
        vm, native = (self.command(tool, "run", project, "--mode", mode, "--frames", 120).stdout for mode in MODES)
        self.assertTrue(vm)
        self.assertEqual(vm, native)

    def test_the_tool_runs_a_project_with_c_classes(self):
        example = self.prefix / "share/doc/cherub/examples/planet-defence"
        installed = self.command(self.prefix / "bin/cherub", "run", example, "--frames", 600).stdout
        self.assertTrue(installed)
        self.assertEqual(installed, self.cherub("run", self.example("planet-defence"), "--frames", 600).stdout)

    def test_a_host_builds_with_make_and_pkg_config_in_both_modes(self):
        host = self.example("embed-minimal")
        found = {
            "PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig"),
            "PATH": f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        }
        for mode in MODES:
            self.command("make", f"MODE={mode}", cwd=host, env=found)
            self.assertEqual(self.command(host / f"build/{mode}/game").stdout, SOUNDS)
        self.command("make", "--question", "MODE=native", cwd=host, env=found)
        script = host / "scripts/door.as"
        script.write_text(script.read_text().replace("thud", "bang"))
        self.command("make", "MODE=native", cwd=host, env=found)
        self.assertIn("bang.wav", self.command(host / "build/native/game").stdout)

    def test_no_text_file_names_where_it_was_built_or_first_installed(self):
        files = [*self.prefix.glob("lib/*/**/*.cmake"), *self.prefix.glob("lib/pkgconfig/*"), *self.prefix.rglob("*.[ch]")]
        self.assertFalse([path for path in self.prefix.rglob("*") if path.is_symlink()])
        for path in files:
            for place in f"{ROOT}/", f"{CHERUB.parents[1]}/", str(self.scratch):
                self.assertNotIn(place, path.read_text(), path)

    def test_a_cpp_project_is_told_to_enable_c(self):
        lists = """
            cmake_minimum_required(VERSION 3.20)
            project(Host CXX)
            find_package(Cherub 0.1 REQUIRED)
            add_executable(host host.cpp)
            cherub_scripts(host DIR scripts)
        """
        host = self.project({"CMakeLists.txt": lists, "host.cpp": "int main() {}"})
        result = self.command("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=host, status=1)
        self.assertIn("add C to the LANGUAGES", result.stderr)
