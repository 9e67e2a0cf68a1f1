"""A host's build: the CMake functions, the commands behind them, and the registry dump."""

import json
import os
import shutil

from harness import SOUNDS, CherubTest, InstalledTest, write_files


class HostBuild(InstalledTest):
    def setUp(self):
        super().setUp()
        self.host = self.example("embed-minimal").rename(self.scratch / "my gamé")

    def build(self, mode=None, *options, status=0):
        if mode:
            strict = "-DCMAKE_C_FLAGS=-std=c11 -Wall -Wextra -Wpedantic -Werror"
            settings = f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DMODE={mode}", strict
            self.command("cmake", "-B", "build", "-G", "Ninja", *settings, *options, cwd=self.host)
        return self.command("cmake", "--build", "build", cwd=self.host, status=status).stdout

    def edit(self, name, old, new):
        path = self.host / name
        path.write_text(path.read_text().replace(old, new))

    def play(self, status=0):
        return self.command(self.host / "build/game", status=status)

    def test_vm_mode_reads_the_scripts_at_each_start(self):
        self.build("vm")
        self.assertEqual(self.play().stdout, SOUNDS)
        self.edit("scripts/door.as", "thud", "bang")
        self.assertIn("bang.wav", self.play().stdout)
        self.edit("scripts/door.as", "speed * dt", "sped * dt")
        self.assertRegex(self.play(status=1).stderr, r"^scripts/door.as:8:18: error: .*sped")

    def test_a_host_binds_a_library_in_either_mode(self):
        entry = {"header": "zlib.h", "link": ["z"], "defines": ["ZLIB_CONST"]}
        (self.host / "libraries.json").write_text(json.dumps({"bind": [entry]}))
        self.edit("CMakeLists.txt", "cherub_scripts", "cherub_bind(game CONFIG libraries.json)\ncherub_scripts")
        self.edit("scripts/door.as", '"thud.wav"', '"" + uLong(crc32(Z_OK, "123456789", 9))')
        for mode in ("vm", "native"):
            self.build(mode)
            self.assertIn("playing 3421780262", self.play().stdout)

    def test_lua_and_graphs_run_in_each_mode_and_lua_either_way(self):
        self.needs("CHERUB_LUA")
        say = {"id": "say", "kind": "call", "name": "PlaySound", "values": {"name": "graph.wav"}}
        ring = {"id": "ring", "kind": "customEvent", "name": "Ring", "next": {"then": "say"}}
        door = 'local Door = Chime:extend()\n---@param dt float\nfunction Door:Update(dt) self:Ring() PlaySound("lua.wav") end\nreturn Door'
        (self.host / "scripts/door.as").unlink()
        write_files(self.host, {"scripts/Door.lua": door, "scripts/Chime.graph.json": {"nodes": [ring, say]}})
        self.edit("CMakeLists.txt", "MODE ${MODE}", "MODE ${MODE} ${EXTRA}")
        for mode, lua, has_liblua in ("native", "", False), ("native", "LUA;vm", True), ("vm", "LUA;native", True):
            self.build(mode, f"-DEXTRA={lua}")
            self.assertEqual(self.play().stdout, "playing graph.wav\nplaying lua.wav\n" * 120)
            self.assertEqual(" lua_newstate" in self.command("nm", self.host / "build/game").stdout, has_liblua)
        write_files(self.host, {"scripts/loose.lua": 'load("x = 1")'})
        self.assertRegex(self.play(status=1).stderr, r"^scripts/loose.lua:1:\d+: error: ")

    def test_native_mode_follows_edits_and_ships_alone(self):
        self.build("native")
        self.assertEqual(self.play().stdout, SOUNDS)
        self.assertIn("no work to do", self.build())

        (self.host / "scripts/new.as").write_text("void Ring() { Shake(); }\n")
        self.assertRegex(self.build(status=1), r"scripts/new.as:1:\d+: error: .*Shake")
        self.edit("game.h", "CHB_FUNCTION()", "CHB_FUNCTION() static inline void Shake(void) {}\nCHB_FUNCTION()")
        self.edit("scripts/door.as", "thud", "bang")
        self.build()

        shutil.rmtree(self.prefix)
        shutil.rmtree(self.host / "scripts")
        self.assertIn("bang.wav", self.play().stdout)
        symbols = self.command("nm", self.host / "build/game").stdout
        self.assertIn(" chb_engine_call", symbols)
        self.assertNotRegex(symbols, r" (vm_|ir_|as_|json_|uv_|chb_world_)")


class Dump(CherubTest):
    def setUp(self):
        super().setUp()
        header = '#include <cherub/cherub.h>\n#if LOUD\nCHB_FUNCTION() void Shout(int times);\n#endif\n'
        self.folder = self.project({"api.h": header, "scripts/a.as": "void F() { Shout(2); }"})
        self.cherub("reflect", "api", "--header", "api.h", "--flag", "-DLOUD", "--out", "out", cwd=self.folder)
        self.dump = self.folder / "out/api_reflected.json"

    def check(self, status=0):
        return self.cherub("check", "scripts", "--registry", self.dump, cwd=self.folder, status=status).stderr

    def test_scripts_are_checked_against_it_however_it_is_saved(self):
        text = json.dumps(json.loads(self.dump.read_text()), indent=1)
        self.dump.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        self.check()
        self.project({"scripts/a.as": 'void F() { Shout("twice"); }'})
        self.assertRegex(self.check(status=2), r"^scripts/a.as:1:\d+: error: ")

    def test_it_gives_editors_the_definitions(self):
        self.cherub("defs", "scripts", "--registry", self.dump, cwd=self.folder)
        text = (self.folder / "scripts/as.predefined").read_text()
        self.assertIn(" Shout(", text)
        self.assertNotIn("Entity", text)

    def test_the_names_of_the_world_stay_free_for_the_host(self):
        self.assertNotIn("Entity", self.dump.read_text())

    def test_one_that_is_damaged_or_foreign_is_refused(self):
        text = self.dump.read_text()
        for content, reason in [
            (text.replace("&chb_int32_type", "nothing"), "edited or merged"),
            (text.replace("cherub registry ", "cherub registry 9"), "another version"),
            (text[: len(text) // 2], "error: "),
            ("[]", "not a registry dump"),
            ("null", "not a registry dump"),
        ]:
            self.dump.write_text(content)
            self.assertIn(reason, self.check(status=2))

    def test_a_failed_translation_writes_nothing(self):
        arguments = "scripts", "scripts", "--mode", "native", "--out", "c"
        self.cherub(*arguments, "--name", "game", cwd=self.folder, status=2)
        self.assertIn("only letters", self.cherub(*arguments, "--name", "a;b", cwd=self.folder, status=2).stderr)
        self.assertFalse(os.path.exists(self.folder / "c"))
