"""What the tests of exports share."""

from harness import CherubTest
from scenes import behaviour as part

FIXED = {"cherub.json": {"numbers": "fixed"}}
AWKWARD = 'a"b\\ */ $(shell touch owned) `id` ??/ %s \n é'


def scene_of(name, /, **fields):
    return {"entities": [{"name": name, "behaviours": [part(name, **fields)]}]}


MOVER = {
    **FIXED,
    "scripts/mover.as": """
        class Mover : Behaviour {
            [Serialize] fixed speed;
            void Update(fixed dt) {
                transform.position.x += speed * dt;
                if (Time::StepCount() % 20 == 0) println("x = " + transform.position.x);
            }
        }
        class NeverUsed : Behaviour { void Start() { println("a text of the unused class"); } }
    """,
    "scenes/main.json": scene_of("Mover", speed=3),
}

# It uses each feature that an export may leave out, and no floating point.
EVERYTHING = {
    **FIXED,
    "scripts/core/gun.h": """
        #include <cherub/cherub.h>
        typedef struct CHB_CLASS(Blueprintable) Gun {
            chb_behaviour base;
            CHB_PROPERTY(EditAnywhere, Default = 6) long rounds;
        } Gun;
        CHB_FUNCTION() int Gun_Fire(Gun *self);
    """,
    "scripts/core/my gun.c": '#include "gun.h"\n#include "../../shared/cost.h"\n'
    "int Gun_Fire(Gun *self) { return (int)(self->rounds -= COST); }\n",
    "shared/cost.h": "enum { COST = 2 };\n",
    "scripts/game.as": """
        enum Mood { Calm, Angry }
        class Loot { [Serialize] int gold; Loot@ next; ~Loot() { println("loot " + gold + " ends"); } }
        class Hero : Gun {
            [Serialize] string motto;
            [Serialize] array<int> scores;
            [Serialize] dictionary notes;
            [Serialize] Loot@ loot;
            [Serialize] Mood mood;
            [Serialize] Entity friend;
            int64 steps = 1;
            void Start() {
                scores.sortAsc();
                println(entity.name + motto + scores[0] + int(notes["k"]) + loot.gold + mood + friend.name + friend.active);
                println(friend.parent.name + Fire() + friend.Get<Draw::Shape>().color.g);
                @loot.next = loot;
                friend.AddScript("Ec" + (scores[0] > 0 ? "ho" : ""));
                Scene::Spawn("a b/Spark", entity);
                StartCoroutine(Routine(this.Patrol));
            }
            void Patrol() { for (int i = 0; i < 9; i++) { WaitSteps(2); println("patrol " + i); } }
            void Update(fixed dt) {
                steps = steps * 1000003 % 9007199254740881;
                println(steps + " " + (steps / -77777 >> (steps & 31)) + " " + sin(fixed(Time::StepCount()) / 7));
                if (Time::StepCount() == 3) Save::Write("slot");
                if (Time::StepCount() == 5 && Save::LoadCount() == 0) Save::Load("slot");
                if (Time::StepCount() == 8) Scene::Request("arena");
            }
        }
        [Template("lift")] class Lift : Behaviour {
            [Serialize] ClassRef rider;
            [Serialize] Transform@ cabin;
            Timeline ride;
            void Start() {
                Scene::Spawn(rider, cabin.entity);
                ride.AddKey("y", 0, cabin.position.y, Keys::Smooth);
                ride.AddKey("y", 1, 9);
                ride.OnUpdate(Routine(this.Move));
                ride.Play();
            }
            void Move() { println("lift " + ride.Number("y")); }
        }
        class Echo : Behaviour { void Start() { println("echo in " + Scene::Name() + Save::Error() + Save::LoadCount()); } }
    """,
    "templates/a b/Spark.json": scene_of("Echo"),
    "templates/lift.json": {
        "entities": [
            {"id": 1, "name": "Lift", "behaviours": [part("Lift", rider="Echo", cabin=2)]},
            {"id": 2, "name": "Cabin", "parent": 1},
        ]
    },
    "scenes/arena.json": scene_of("Echo"),
    "scenes/main.json": {
        "entities": [
            {
                "id": 2**64 - 1,
                "name": AWKWARD,
                "behaviours": [
                    part("Hero", motto=AWKWARD, scores=[3, 1, 2], notes={"k": 4, AWKWARD: "v"}, loot={"gold": 7},
                         mood="Angry", friend=2, rounds=9)
                ],
            },
            {"id": 2, "name": "Pal", "parent": 2**64 - 1, "active": False, "components": [part("Shape", color="#102030")]},
            {"id": 3, "name": "Lift", "behaviours": [part("Lift")]},
            {"instance": 3, "name": "Cabin", "position": [0, 2, 0]},
        ]
    },
}


class ExportTest(CherubTest):
    def export(self, project, target="host", name="out"):
        self.cherub("export", project, "--target", target, "--out", name)
        return self.scratch / name

    def make(self, folder, *settings, **options):
        return self.command("make", "-s", "-j2", "-C", folder, *settings, **options)

    def assert_plays_as_run(self, project, frames, *game, status=0):
        expected = self.cherub("run", project, "--frames", frames, status=status).stdout
        self.assertTrue(expected)
        self.assertEqual(self.command(*game, "--frames", frames, status=status).stdout, expected)
        return expected
