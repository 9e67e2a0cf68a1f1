"""Save games, from scripts and through files."""

from harness import CherubTest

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


class Saves(CherubTest):
    def game(self, script=SCRIPT):
        return self.project({"scripts/main.as": script, "scenes/main.json": SCENE, "cherub.json": {}})

    def play(self, project, mode, frames, **options):
        return self.cherub("run", project, "--mode", mode, "--frames", frames, **options)

    def test_a_save_is_the_same_in_both_modes_and_loads_in_the_other(self):
        project, saves = self.game(), []
        for first, second in ("vm", "native"), ("native", "vm"):
            whole = self.play(project, first, 9).stdout
            saves.append((project / "saves/slot.sav").read_bytes())
            self.assertEqual([path.name for path in (project / "saves").iterdir()], ["slot.sav"])
            resumed = self.play(project, second, 7)
            # The tween of the third step comes after its Update, and before the save.
            self.assertEqual(resumed.stdout, whole.split("saving\n")[1].split("\n", 1)[1])
            self.assertIn("\n6 ", resumed.stdout)
            self.assertEqual(resumed.stderr, "")
            (project / "saves/slot.sav").unlink()
        self.assertEqual(saves[0], saves[1])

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
