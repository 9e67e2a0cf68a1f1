interface IUpdated { void Update(float dt); }

enum State { Shut, Open = 5 }

class Stats {
    int armour = 2;
    array<int> bonuses = {1, 2, 3};
}

[Icon("door.png", size = 32)]
class Door : IUpdated {
    [Serialize] [Range(0, 90.5)] float angle = 0;
    [Serialize] string label = "front";
    [Serialize] State state = State::Shut;
    [Serialize] Stats stats;
    [Serialize] array<vec3> path = {vec3(1, 2, 3)};
    [ShowInInspector] uint8 knocks = 0;
    Door@ twin;
    Lamp@ lamp;
    private int secret = 9;

    Door() {}
    Door(int start) { knocks = start; }
    Door(const string &in name) { label = name; }

    [Button("Turn it")] void Update(float dt) { angle += dt; }
    void Knock(int times) { knocks += times; }
    void Knock(const string &in who) { label = who; }
    void Light() { @lamp = TheLamp(); }
    int Vanish() { DestroyCurrent(); return stats.armour; }
}

class Gate : Door {
    void Update(float dt) override { angle -= dt; }
}

abstract class Ghost : IUpdated { void Update(float dt) {} }

class Trap : IUpdated {
    int zero = 0;
    void Update(float dt) { Spring(); }
    void Spring() { zero = 1 / zero; }
}

class Rock {}
class Odd { void Update(string text) {} }
class Faulty { Faulty() { throw("no hinge"); } }
class Noisy { ~Noisy() { print("bye"); } }
class Knight : Actor { int Power() override { return level * 2; } }
