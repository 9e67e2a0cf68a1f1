"""A host may build Cherub as a part of itself, from a git URL."""

import shutil

from harness import MODES, ROOT
from minimal_host import MinimalHostTest


class FetchContent(MinimalHostTest):
    def repository(self):
        """A repository of the sources as they are now. It has no tests, so a host cannot depend on them."""
        folder = self.project({}, "cherub")
        for part in "cmake", "include", "src", "tools":
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "CMakeLists.txt", folder)
        author = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
        for step in ("init", "--initial-branch=main"), ("add", "."), ("commit", "--message=Sources"):
            self.command("git", *author, *step, cwd=folder)
        return folder.as_uri()

    def test_both_modes_build_and_the_hosts_own_settings_are_left_alone(self):
        fetch = f"""
            include(FetchContent)
            FetchContent_Declare(Cherub GIT_REPOSITORY {self.repository()} GIT_TAG main)
            FetchContent_MakeAvailable(Cherub)
        """
        lists = self.host / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace("find_package(Cherub REQUIRED)", fetch) + "install(TARGETS game)\n")
        for mode in MODES:
            self.expect_it_plays(mode)

        cache = (self.host / "build/CMakeCache.txt").read_text()
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)
        self.assertNotRegex(cache, r"(?im)^\w*(sdl2|lua_version|npm|civetweb|python|cmocka)\w*:")
        self.command("cmake", "--install", self.host / "build", "--prefix", "installed")
        self.assertEqual([path.name for path in (self.scratch / "installed").rglob("*") if path.is_file()], ["game"])
