"""Save games, from scripts and through files."""

from harness import CherubTest, user_files
from scenes import entity, game

SCRIPT = """
funcdef int Op(int);
class Main : Behaviour {
    int steps;
    array<string> log;
    Op@ op;
    void Start() {
        if (Save::Exists("slot")) { Save::Load("slot"); return; }
        @op = function(x) { return x * 2; };
        StartCoroutine(Routine(this.Run));
        Tween::Number(0, 6, 0.1, function(value) { println("tween " + value); });
    }
    void Run() {
        for (int i = 0;; i++) {
            log.insertLast("" + Random::Int(0, 99));
            WaitSteps(2);
            println(op(i) + " " + join(log, ",") + " " + steps + " " + transform.position.x);
        }
    }
    void Update(float dt) {
        transform.position.x += 1;
        if (++steps == 3) { println("saving"); Save::Write("slot"); }
        if (Save::Error() != "") println(steps + ": " + Save::Error());
    }
}
"""
SCENE = {"version": 1, "entities": [{"name": "Main", "behaviours": [{"name": "Main"}]}]}
HOST = """
#include "chb_modules.h"
#include <cherub/world.h>
#include <stdio.h>
#include <stdlib.h>

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}
static void print(void *user, const char *text, size_t size) { fwrite(text, 1, size, stdout); }

int main(void) {
    const chb_module *modules[] = {CHB_TRANSLATED_MODULES};
    chb_context *cx = chb_context_create(&(chb_context_desc){.reallocate = reallocate, .print = print, .report = print});
    const chb_storage storage = chb_file_storage("saves");
    chb_world *world = chb_world_create(cx, &(chb_world_desc){.storage = storage});
    for (size_t i = 0; i < CHB_COUNT(modules); i++) chb_module_attach(cx, modules[i]);
    if (chb_state_load(cx, &storage, "slot")) {
        for (int step = 0; step < 3; step++) chb_world_step(world);
        chb_state_save(cx, &storage, "slot");
    }
    chb_report_exception(cx);
    return sizeof(void *) != 4;
}
"""
MAKEFILE = b"""include out/cherub.mk
game: host.c $(CHERUB_OBJECTS)
\t$(CC) $(CFLAGS) $(CHERUB_COMPILE_FLAGS) $^ $(CHERUB_LIBS) -o $@
"""


def after_the_save(output):
    """The tween of the third step comes after its Update, and before the save."""
    return output.split("saving\n")[1].split("\n", 1)[1]


class Saves(CherubTest):
    def game(self, script=SCRIPT):
        return self.project({"scripts/main.as": script, "scenes/main.json": SCENE, "cherub.json": {}})

    def play(self, project, mode, frames, **options):
        return self.cherub("run", project, "--mode", mode, "--frames", frames, **options)

    def test_each_language_is_told_of_a_load(self):
        self.needs("CHERUB_LUA")
        script = 'class A : Behaviour { void Start() { Save::Write("a"); Save::Load("a"); } void OnSaveLoaded() { println("script"); } }'
        nodes = [{"id": "a", "kind": "event", "name": "OnSaveLoaded", "next": {"then": "b"}},
                 {"id": "b", "kind": "call", "name": "println", "values": {"value": "graph"}}]
        files = game(script, entity("a", "A"), entity("b", "B"), entity("c", "C")) | {
            "scripts/B.lua": 'local B = Behaviour:extend()\nfunction B:OnSaveLoaded() print("lua") end\nreturn B',
            "scripts/C.graph.json": {"parent": "Behaviour", "nodes": nodes}}
        self.assertEqual(self.in_both_modes("run", self.project(files), "--frames", 3).stdout, "script\nlua\ngraph\n")

    def test_a_save_is_the_same_in_both_modes_and_loads_in_the_other(self):
        project, saves = self.game(), []
        for first, second in ("vm", "native"), ("native", "vm"):
            whole = self.play(project, first, 9).stdout
            saves.append((project / "saves/slot.sav").read_bytes())
            self.assertEqual([path.name for path in (project / "saves").iterdir()], ["slot.sav"])
            resumed = self.play(project, second, 7)
            self.assertEqual(resumed.stdout, after_the_save(whole))
            self.assertIn("\n6 ", resumed.stdout)
            self.assertEqual(resumed.stderr, "")
            (project / "saves/slot.sav").unlink()
        self.assertEqual(saves[0], saves[1])

    def test_a_fixed_point_game_goes_on_to_the_bit(self):
        script = SCRIPT.replace("(0, 6, 0.1,", "(fixed(0), fixed(6), fixed(0.1),").replace("float dt", "fixed dt")
        project = self.game(script.replace("x += 1;", 'x += dt; if (steps > 2) print(dt.raw + " ");'))
        self.project({"cherub.json": {"numbers": "fixed"}})
        for first, second in ("vm", "native"), ("native", "vm"):
            whole = self.play(project, first, 9).stdout
            resumed = self.play(project, second, 7).stdout
            self.assertEqual(resumed, after_the_save(whole))
            self.assertEqual({"68", "69"} - set(resumed.split()), set())
            (project / "saves/slot.sav").rename(self.scratch / "slot.sav")

        (self.scratch / "slot.sav").rename(project / "saves/slot.sav")
        result = self.play(self.game(), "vm", 2)
        self.assertIn("2: The save is of another kind of game", result.stdout)

    def test_a_game_goes_on_through_a_32_bit_build_and_back(self):
        files = {"scripts/main.as": SCRIPT, "scenes/main.json": SCENE, "cherub.json": {}}
        project = self.project({**files, "host.c": HOST, "Makefile": MAKEFILE})
        whole = self.play(project, "vm", 9).stdout
        self.cherub("translate", ".", "--out", "out", cwd=project)
        self.command("make", "-j2", "CC=gcc", "CFLAGS=-std=c11 -m32 -msse2 -mfpmath=sse", cwd=project)
        middle = self.command(project / "game", cwd=project).stdout
        self.assertEqual(middle + self.play(project, "vm", 4).stdout, after_the_save(whole))

    def test_a_class_in_c_keeps_its_annotated_fields(self):
        header = """
            #include <cherub/cherub.h>
            typedef struct CHB_CLASS(Blueprintable) Turret {
                chb_behaviour base;
                CHB_PROPERTY() int ammo;
                CHB_PROPERTY() chb_string label;
            } Turret;
        """
        script = """
            class Main : Turret {
                void Start() {
                    if (Save::Exists("slot")) { Save::Load("slot"); return; }
                    ammo = 7;
                    label = "a label too long to be stored in place";
                    Save::Write("slot");
                }
                void Update(float dt) { if (Save::LoadCount() == 1) println(ammo + " " + label); }
            }
        """
        files = {"scripts/turret.h": header, "scripts/main.as": script, "scenes/main.json": SCENE, "cherub.json": {}}
        project = self.project(files)
        self.play(project, "vm", 1)
        self.assertEqual(self.play(project, "vm", 2).stdout, "7 a label too long to be stored in place\n")

    def test_verify_changes_no_save_and_each_mode_reads_its_own(self):
        script = """
            class Main : Behaviour {
                int step;
                void Update(float dt) {
                    println(++step + " " + Save::Exists("new") + " " + Save::Exists("old"));
                    if (step < 3) Save::Write(step == 1 ? "new" : "old");
                    if (step == 4 && Save::LoadCount() == 0) Save::Load("old");
                }
            }
        """
        project = self.game(script)
        self.project({"saves/old.sav": b"the player's", "play.json": {"version": 1, "frames": [{"count": 6}]}})
        before = user_files(project)
        self.assertIn("agree up to frame 6", self.cherub("verify", project, "--replay", project / "play.json").stderr)
        result = self.cherub("run", project, "--frames", 5, "--dry-saves")
        self.assertEqual(result.stdout, "1 false true\n2 true true\n3 true true\n4 true true\n3 true true\n")
        self.assertEqual(user_files(project), before)

    def test_a_load_leaves_the_keys_as_the_player_holds_them(self):
        project = self.game("""
            class Main : Behaviour {
                void Update(float dt) {
                    if (Input::Pressed("save")) Save::Write("slot");
                    if (Input::Pressed("load")) Save::Load("slot");
                    println(Input::Pressed("save") + " " + Input::Axis("walk") + " " + Input::Held("load"));
                }
            }
        """)
        inputs = [["save", True], ["walk", 1]], [["save", False], ["walk", 0], ["load", True]], [], [["save", True]]
        self.project({"play.json": {"version": 1, "frames": [{"input": changes} for changes in inputs]}})
        result = self.cherub("run", project, "--replay", project / "play.json")
        self.assertEqual(result.stdout, "true 1 false\nfalse 0 true\nfalse 0 true\ntrue 0 true\n")

    def test_a_copy_of_the_load_count_notices_a_load_in_every_later_run(self):
        project = self.game("""
            class Main : Behaviour {
                uint seen;
                void Start() { if (Save::Exists("slot")) Save::Load("slot"); }
                void Update(float dt) {
                    if (seen != Save::LoadCount()) println("loaded " + (seen = Save::LoadCount()));
                    if (Time::FrameCount() > 1) Save::Write("slot");
                }
            }
        """)
        self.assertEqual([self.play(project, "vm", 2).stdout for _ in range(3)], ["", "loaded 1\n", "loaded 2\n"])

    def test_each_script_test_has_saves_of_its_own(self):
        project = self.game("""
            int gold;
            [Test] void GoldComesBack() {
                gold = 5;
                Save::Write("slot");
                WaitSteps(2);
                if (Save::LoadCount() == 0) { gold = 0; Save::Load("slot"); WaitSteps(2); }
                Assert::Equal(gold, 5);
                Assert::Fail("went on");
            }
            [Test] void NothingIsLeft() { Assert::False(Save::Exists("slot")); }
        """)
        result = self.in_both_modes("test", project, status=1)
        self.assertRegex(result.stderr, "FAIL GoldComesBack\n.*went on\n(.*\n)*PASS NothingIsLeft")
        self.assertFalse((project / "saves").exists())

    def game_with_lua(self, statement):
        script = f"""
            local Main = Behaviour:extend()
            local shared = 0
            Main.count = 0
            Main.names = {{ "a" }}
            function Main:Start() if Save.Exists("slot") then Save.Load("slot") end end
            function Main:Update(dt)
                self.count = self.count + 1
                self.transform.position.x = math.max(self.count, 1)
                if self.count == 3 then {statement}; self.names[2] = "b"; Save.Write("slot") end
                if Time.FrameCount() > 1 then print(self.count, #self.names, Save.Error()) end
            end
            return Main
        """
        return self.project({"scripts/Main.lua": script, "scenes/main.json": SCENE})

    def test_declared_fields_cross_between_the_settings_of_lua(self):
        project = self.game_with_lua("")
        for first, second in ("vm", "native"), ("native", "vm"):
            self.play(project, first, 3)
            result = self.play(project, second, 2)
            self.assertEqual((result.stdout, result.stderr), ("4\t2\t\n", ""))
            (project / "saves/slot.sav").unlink()

    def game_with_members(self, members, declarations=""):
        header = f"""
            #include <cherub/cherub.h>
            typedef struct CHB_CLASS(Blueprintable) Map {{ chb_behaviour base; {members} }} Map;
            CHB_FUNCTION() static inline void Map_Dig(Map *self) {{ self->tiles[20][30] = 7, self->doors[1].y = 9; }}
            CHB_FUNCTION() static inline int Map_Sum(Map *self) {{ return self->tiles[20][30] + self->doors[1].y; }}
            {declarations}
        """
        script = """
            class Main : Map {
                void Start() {
                    if (Save::Exists("slot")) Save::Load("slot");
                    else { Dig(); Save::Write("slot"); }
                }
                void Update(float dt) { if (Save::LoadCount() == 1) println("sum " + Sum()); }
            }
        """
        files = {"scripts/map.h": header, "scripts/main.as": script, "scenes/main.json": SCENE, "cherub.json": {}}
        return self.project(files)

    def test_a_class_in_c_keeps_its_other_members_while_their_layout_stays(self):
        tiles = "short tiles[40][40];"
        project = self.game_with_members(tiles + "struct { char x; int y; } doors[2];")
        self.play(project, "vm", 1)
        self.assertEqual(self.play(project, "native", 2).stdout, "sum 16\n")
        self.game_with_members("double added; struct { int y; char x; } doors[2];" + tiles)
        changed = self.play(project, "vm", 2)
        self.assertEqual(changed.stdout, "sum 7\n")
        self.assertIn("the field 'Main::doors' has a new type", changed.stderr)

    def test_members_that_may_describe_what_c_owns_are_zero_after_a_load(self):
        members = "short tiles[40][40]; struct { char x; int y; } doors[2];"
        destructor = "CHB_FUNCTION(Destructor) static inline void Map_End(Map *self) { (void)self; }"
        for more, declarations in ("struct { void *items; } list;", ""), ("", destructor):
            project = self.game_with_members(members + more, declarations)
            self.play(project, "vm", 1)
            self.assertEqual(self.play(project, "vm", 2).stdout, "sum 0\n")
            (project / "saves/slot.sav").unlink()

    def test_a_damaged_save_is_refused_and_the_game_goes_on(self):
        project = self.game()
        self.play(project, "vm", 4)
        path = project / "saves/slot.sav"
        path.write_bytes(path.read_bytes()[:-1])
        result = self.play(project, "vm", 2)
        self.assertEqual(result.stdout, "2: The save 'slot' is cut short\n")
        self.assertIn("is cut short", result.stderr)

    def test_a_name_cannot_leave_the_folder_of_saves(self):
        project = self.game('class Main : Behaviour { void Start() { Save::Write("../slot"); } }')
        self.assertIn("A save's name has", self.play(project, "vm", 1, status=1).stderr)
        self.assertEqual(list(project.rglob("*.sav")), [])
