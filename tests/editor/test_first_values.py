"""The Inspector shows the value that a field will have in play, or says that only running code can tell."""

from client import LIVE, MAIN, EditorTest, entity, scene
from graphs import graph, variable

SCRIPT = """
    int Roll() { return 4; }
    class Weapon { int damage = 2; int reach = 1; int wear; Weapon() { damage = 6; wear = Roll(); } }
    class Enemy : Behaviour {
        [EditAnywhere] int rolled = Roll() > 2 ? 1 : 2;
        [EditAnywhere] int health = 3;
        [EditAnywhere] string title;
        [EditAnywhere] vec3 home = vec3(1, 2, 3);
        [EditAnywhere] array<int> waves = {1, 2};
        [EditAnywhere] Color tint = Color(255, 0, 0);
        [EditAnywhere] Weapon weapon;
        Routine@ later;
        Enemy() { @later = Routine(this.Prepare); Prepare(); }
        Enemy(int given) { health = given; }
        void Prepare() { if (int(waves.length()) > health) println(title); }
    }
    class Boss : Enemy { Boss() { health = 400; health = 500; title = "boss"; waves = {7}; home = vec3(); rolled = 9; } }
    class Tank : Enemy { Tank() { super(50); } }
    class Ghost : Enemy { [EditAnywhere] int late = 5; void Prepare() override { health = 1; late = 6; } }
    class Wild : Enemy { Wild() { if (Roll() > 2) health = 8; title += "!"; home.x = 0; waves.insertLast(3); weapon.reach = 2; } }
    class Endless : Enemy { Endless() { Count(Roll()); } void Count(int n) { if (n > 0) Count(n - 1); } }
"""
LUA = "---@class Archer : Enemy\nlocal Archer = Enemy:extend()\nArcher.health = 9\nArcher.waves = {4, 5}\nreturn Archer"
PLAIN = {"health": 3, "title": "", "home": [1, 2, 3], "waves": [1, 2], "tint": "#ff0000", "weapon": {"damage": 6, "reach": 1}}
KNOWN = {
    "Enemy": PLAIN,
    "Boss": PLAIN | {"health": 500, "title": "boss", "waves": [7], "home": [0, 0, 0], "rolled": 9},
    "Tank": PLAIN | {"health": 50},
    "Ghost": PLAIN | {"health": 1, "late": 5},
    "Wild": {"tint": "#ff0000"},
    "Endless": PLAIN,
    "Archer": PLAIN | {"health": 9, "waves": [4, 5]},
    "Drawn": PLAIN | {"glow": "#00ff0080", "seed": "18446744073709551615"},
}


class FirstValues(EditorTest):
    def test_what_constructors_assign_is_shown_or_marked_and_is_the_default_in_play(self):
        drawn = graph(parent="Enemy", variables=[variable("glow", "Color", "#00ff0080", attributes="EditAnywhere"),
                                                 variable("seed", "uint64", "18446744073709551615", attributes="EditAnywhere")])
        ids = {name: str(number) for number, name in enumerate(KNOWN, 1)}
        tab = self.serve(self.project({"scripts/a.as": SCRIPT, "scripts/Archer.lua": LUA, "scripts/Drawn.graph.json": drawn,
                                       MAIN: scene(*(entity(id, name, name) for name, id in ids.items()))}))
        self.assertEqual(tab.call("project.problems")["problems"], [])
        tab.play()
        for name, id in ids.items():
            with self.subTest(name):
                known = {key: field["value"] for key, field in tab.fields(id).items() if not field.get("isComputed")}
                self.assertEqual(known, KNOWN[name])
                live = tab.fields(id, LIVE)
                self.assertEqual({key: field["inherited"] for key, field in live.items() if "inherited" in field}, known)
                del live["weapon"]["value"]["wear"]
                self.assertEqual({key: live[key]["value"] for key in known}, known)
