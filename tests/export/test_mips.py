"""MIPS I under qemu, and the PlayStation under pcsxr."""

import re
import struct
import subprocess
import time
import zlib

from exporting import EVERYTHING, FIXED, MOVER, ExportTest, scene_of
from graphs import call, event, get, graph, node, operator, say, variable
from harness import write_files

FLOAT_HELPER = re.compile(r"\b__\w*[sd]f\w*")
NOT_MIPS_1 = re.compile(r"^[^\t]*\t[^\t]*\t(\.word|c[0-3]\b|[lsmc][wtf]c1|bc1|\S+\.[sdw]\t).*", re.MULTILINE)


def png(width, height, pixel):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header, rows = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), (b"\0" + bytes(pixel) * width) * height
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


class MipsTest(ExportTest):
    def assert_is_mips_1(self, program):
        self.assertRegex(self.command("readelf", "-h", program).stdout, r"(?s)little endian.*o32, mips1\n")
        listing = self.command("mipsel-linux-gnu-objdump", "-d", "-m", "mips:3000", program).stdout
        self.assertIn("\tjal\t", listing)
        self.assertIsNone(NOT_MIPS_1.search(listing))
        self.assertIsNone(FLOAT_HELPER.search(self.command("mipsel-linux-gnu-nm", program).stdout))


class Mips1(MipsTest):
    def plays(self, project, frames):
        folder = self.export(project, "mips1")
        report = self.make(folder).stdout
        self.assert_is_mips_1(folder / "game")
        self.assert_plays_as_run(project, frames, "qemu-mipsel", folder / "game")
        return int(re.search(r"total +(\d+)", report)[1]), (folder / "game").read_bytes()

    def test_one_behaviour_is_under_32_kb(self):
        size, program = self.plays(self.project(MOVER), 60)
        self.assertLess(size, 32 * 1024)
        self.assertNotIn(b"unused class", program)

    def test_the_arcade_game_is_the_same_to_the_bit(self):
        self.plays(self.example("breakout"), 20000)

    def test_a_graph_needs_no_floating_point(self):
        keys = [{"time": 0, "value": 0, "curve": "smooth"}, {"time": 0.25, "value": 1.5}]
        main = graph(event("Start", "wait"), node("wait", "delay", {"seconds": 0.1}, {"completed": "lift"}), node("lift", "timeline", then={"update": "say"}, name="Lift"),
                     operator("half", "*", "@lift.height", 0.5), say("say", "{h}", h="@half"), timelines=[{"name": "Lift", "tracks": [{"name": "height", "keys": keys}]}])
        self.plays(self.project({**FIXED, "scripts/Main.graph.json": main, "scenes/main.json": scene_of("Main")}), 30)

    def test_assertions_need_no_floating_point(self):
        script = """
            void Check(fixed x, int64 n) {
                try { Assert::Equal(x, n); print("equal "); } catch { print(getExceptionInfo() + " "); }
                try { Assert::Near(x, n, 0.25); println("near"); } catch { println("far"); }
            }
            class Main : Behaviour {
                void Start() {
                    Check(-3, -3); Check(2.25, 2); Check(-0.5, 0); Check(0, int64(1) << 62);
                    try { Assert::Equal(~uint64(0), int64(-1)); } catch { println(getExceptionInfo()); }
                }
            }
        """
        self.plays(self.project({**FIXED, "scripts/main.as": script, "scenes/main.json": scene_of("Main")}), 1)

    def test_every_feature_works(self):
        project = self.project(EVERYTHING)
        self.plays(project, 14)
        self.assertTrue((self.scratch / "saves/slot.sav").is_file())

    def test_headers_are_read_as_the_target_sees_them_and_a_full_heap_is_reported(self):
        project = self.project({
            **FIXED,
            "scripts/word.h": "#include <cherub/cherub.h>\nCHB_FUNCTION() static inline long word(void) { return 1; }\n",
            "scripts/a.as": """
                string width(int n) { return "32"; }
                string width(int64 n) { return "64"; }
                class A : Behaviour {
                    void Start() { array<string> all; while (true) all.insertLast("a text that is too long to be short" + all.length()); }
                    void Update(fixed dt) { println(width(word())); }
                }
            """,
            "scenes/main.json": scene_of("A"),
        })
        folder = self.export(project, "mips1")
        self.make(folder, "HEAP_KB=128")
        result = self.command("qemu-mipsel", folder / "game", "--frames", 1, status=1)
        self.assertIn("scripts/a.as:4: Out of memory", result.stderr)
        self.assertEqual(result.stdout, "32\n")

    def test_a_translation_runs_inside_a_hand_written_program(self):
        write_files(self.scratch, {
            "hello.as": 'void main() { array<fixed> a = {3, 1.5}; a.sortAsc(); println("least " + a[0] / 4); }',
            "host.c": r"""
                #include "chb_modules.h"
                static long call(long number, long a, long b, long c) {
                    register long v0 __asm__("$2") = number, a0 __asm__("$4") = a, a1 __asm__("$5") = b, a2 __asm__("$6") = c;
                    __asm__ volatile("syscall" : "+r"(v0) : "r"(a0), "r"(a1), "r"(a2)
                        : "$1", "$3", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25", "hi", "lo", "memory");
                    return v0;
                }
                static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
                    static uint64_t heap[8192], *next = heap;
                    if (!new_size || (new_size + 7) / 8 > (size_t)(heap + 8192 - next)) return NULL;
                    void *taken = __builtin_memcpy(next, block, old_size < new_size ? old_size : new_size);
                    next += (new_size + 7) / 8;
                    return taken;
                }
                static void print(void *user, const char *text, size_t size) { call(4004, 1, (long)text, (long)size); }
                static uint64_t clock(void *user) { return 0; }
                void __start(void) {
                    static const chb_module *const modules[] = {CHB_TRANSLATED_MODULES};
                    chb_context *cx = chb_context_create(&(chb_context_desc){
                        .reallocate = reallocate, .print = print, .report = print, .clock = clock, .stack_size = 32768});
                    for (size_t i = 0; i < CHB_COUNT(modules); i++) chb_module_attach(cx, modules[i]);
                    call(4001, !chb_call(cx, script_module.functions[0], NULL, &(chb_slot){0}), 0, 0);
                }
            """,
            "Makefile": "CC = mipsel-linux-gnu-gcc\n"
            "CFLAGS = -O1 -march=mips1 -mabi=32 -msoft-float -mno-abicalls -fno-pic -G0 -ffreestanding\n"
            "include out/cherub.mk\ngame: host.c $(CHERUB_OBJECTS)\n"
            "\t$(CC) $(CFLAGS) $(CHERUB_COMPILE_FLAGS) -nostdlib -static -no-pie $^ $(CHERUB_LIBS) -o $@\n",
        })
        self.cherub("translate", "hello.as", "--out", "out")
        self.make(self.scratch)
        self.assert_is_mips_1("game")
        self.assertEqual(self.command("qemu-mipsel", "game").stdout, self.cherub("exec", "hello.as").stdout)


class PlayStationTest(MipsTest):
    SETTINGS = {"Bios": "HLE", "Gpu": "libpeopsxgl.so", "Spu": "libDFSound.so", "Cdr": "libDFCdrom.so", "Pad1": "libDFInput.so",
                "Pad2": "libDFInput.so", "Sio1": "libBladeSio1.so", "Net": "Disabled", "Cpu": 1}

    def start(self, *command, **options):
        process = subprocess.Popen(command, cwd=self.scratch, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
        self.addCleanup(process.communicate)
        return process

    def boot(self, program):
        screen = self.start("Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-fbdir", ".", stdout=subprocess.PIPE)
        self.addCleanup(screen.terminate)
        self.display = {"DISPLAY": f":{int(screen.stdout.readline())}", "HOME": str(self.scratch), "SDL_AUDIODRIVER": "dummy"}
        machine = self.command("gcc", "-print-multiarch").stdout.strip()
        settings = {"PluginsDir": f"/usr/lib/{machine}/psemu", **self.SETTINGS}
        write_files(self.scratch, {".pcsxr/pcsxr.cfg": "".join(f"{key} = {value}\n" for key, value in settings.items())})
        with open(self.scratch / "terminal", "w") as terminal:
            command = "stdbuf", "-oL", "/usr/games/pcsxr", "-nogui", "-psxout", program
            self.addCleanup(self.start(*command, stdout=terminal, env=self.environment(self.display)).kill)

    def printed(self):
        return (self.scratch / "terminal").read_text(errors="replace").replace(" * ", "")

    def pixel(self, x, y):
        dump = (self.scratch / "Xvfb_screen0").read_bytes()
        blue, green, red = dump[(y * 640 + x - 640 * 480) * 4 :][:3]
        return red, green, blue

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.printed())
            time.sleep(0.1)

    def wait_for_color(self, x, y, color):
        self.wait_until(lambda: all(abs(seen - wanted) < 16 for seen, wanted in zip(self.pixel(x, y), color)))


class PlayStation(PlayStationTest):
    def test_the_arcade_game_fits_and_plays_as_run_does(self):
        project = self.example("breakout")
        folder = self.export(project, "psx")
        heap_kb = int(re.search(r"heap +(\d+)", self.make(folder, "FRAMES=300").stdout)[1]) // 1024
        self.assertGreater(heap_kb, 1024)
        (folder / "game").unlink()
        self.assertIn("does not fit", self.make(folder, f"LEAST_HEAP_KB={heap_kb + 1}", status=2).stderr)
        self.make(folder, f"LEAST_HEAP_KB={heap_kb}")
        self.assert_is_mips_1(folder / "game.elf")
        self.assertEqual((folder / "game").stat().st_size % 2048, 0)
        self.boot(folder / "game")
        self.wait_until(lambda: "game: ended" in self.printed())
        self.assertIn(self.cherub("run", project, "--frames", 300).stdout + "game: ended", self.printed())
        self.wait_for_color(50, 90, (0xF2, 0x55, 0x5A))

    def test_a_graph_with_a_template_and_a_timeline_plays_as_run_does(self):
        keys = [{"time": time, "value": value, "curve": "smooth"} for time, value in ((0, 0), (0.1, 1), (0.2, 3))]
        lift = graph(event("Start", "lift"), node("lift", "timeline", then={"update": "say"}, name="Rise"), get("cabin"), get("name", target="@cabin"),
                     say("say", "{n} {h}", n="@name", h="@lift.height"), template="lift", variables=[variable("cabin", "Entity", attributes="Serialize")],
                     timelines=[{"name": "Rise", "tracks": [{"name": "height", "keys": keys}]}])
        project = self.project({
            **FIXED,
            "scripts/Main.graph.json": graph(event("Start", "add"), call("add", "AddScript", type="Lift")),
            "scripts/Lift.graph.json": lift,
            "templates/lift.json": {"entities": [{"id": 1, "name": "Lift", "behaviours": [{"name": "Lift", "fields": [{"name": "cabin", "value": 2}]}]},
                                                 {"id": 2, "name": "Cabin", "parent": 1}]},
            "scenes/main.json": scene_of("Main"),
        })
        folder = self.export(project, "psx")
        self.make(folder, "FRAMES=20")
        self.boot(folder / "game")
        self.wait_until(lambda: "game: ended" in self.printed())
        self.assertIn("Cabin 3\ngame: ended", self.printed())
        self.assertIn(self.cherub("run", project, "--frames", 20).stdout, self.printed())

    def test_the_pad_images_and_saves_work(self):
        project = self.project({
            **FIXED,
            "images/green.png": png(300, 20, (0, 255, 0, 255)),
            "images/thin.png": png(300, 1, (0, 0, 0, 255)),
            **{f"images/big{i}.png": png(250, 250, (0, 0, 0, 255)) for i in range(4)},
            "scripts/a.as": """
                class A : Behaviour {
                    void Update(fixed dt) {
                        Draw::Image("green", fixed3(0, 0, 0), 20, Color(0xffffff));
                        if (Time::StepCount() == 2) Save::Write("a");
                        if (Time::StepCount() == 4 && Save::LoadCount() == 0) Save::Load("a");
                        if (Input::Pressed("left")) println("left after " + Save::LoadCount() + " load");
                    }
                }
            """,
            "scenes/main.json": scene_of("A"),
        })
        folder = self.export(project, "psx")
        self.make(folder)
        self.boot(folder / "game")
        self.wait_for_color(320, 240, (0, 255, 0))
        self.assertEqual(re.findall(r"no room for the image '(\w+)'", self.printed()), ["big3"])
        press = "xdotool", "mousemove", 99, 99, "keydown", "Left", "sleep", 0.2, "keyup", "Left"
        self.wait_until(lambda: self.command(*press, env=self.display) and "left after 1 load" in self.printed())

    def test_a_game_that_cannot_fit_fails_clearly(self):
        folder = self.export(self.project({**MOVER, "images/large.png": png(700, 700, (1, 2, 3, 4))}), "psx")
        self.assertIn("does not fit the 2 MB", self.make(folder, status=2).stderr)
        self.assertFalse((folder / "game").exists())
