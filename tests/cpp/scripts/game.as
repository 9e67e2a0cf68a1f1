string Text(vec3 v) { return v.x + " " + v.y + " " + v.z; }

string Vectors() {
    vec3 a(1, 2, 3);
    vec3 b = 2 * a + a * a - a / 2;
    b += -a;
    b *= 2;
    b.Flatten();
    return Text(b) + "|" + Text(vec3(1, 0, 0) ^ vec3(0, 1, 0)) + "|" + vec3(3, 4, 0).length + (a == a) + (a == b);
}

string Defaults() {
    Tuning tuning;
    return tuning.speed + " " + (tuning.layer == Layer::Sky) + " " + Text(tuning.axis);
}

string Ranks() {
    Rank low(7), high(0);
    high.level = 5;
    low %= 4;
    return low.level + " " + (low < high) + (low >= high);
}

void Spin() { while (true) {} }
void Hoard() { array<int> all(100000000); }

string Enums() { return Input::Opposite(Input::Up) + " " + Input::Key::Escape + " " + Layer::Ground; }

string Strings() {
    return Join("x") + "|" + Join("x", gap: "-", second: "y") + "|" + Same("a text too long to be short") + Same("a\0b").length();
}

string Numbers() {
    int number = 4;
    vec3 vector(1, 2, 3);
    Double(number, vector);
    Count();
    Game::score += 5;
    return number + " " + Text(vector) + " " + Mix(-1, 60000, 1, 0.5f, true) + " " + Count() + " " + gravity + " " + Score(1);
}

string Ships() {
    Ship@ ship = Launch();
    ship.name = "Endeavour of the long name";
    ship.key = Input::Escape;
    ship.position.x = 4;
    ship.Move(ship.Forward());
    ship.Move(vec3(0, 1, 0), 3);
    return ship.title + " " + ship.serial + " " + IsNull(null) + IsNull(ship);
}

string ScrappedShip() {
    Ship@ ship = Launch();
    Scrap(ship);
    string seen = "" + ship.valid;
    try { ship.Forward(); } catch { seen += "|" + getExceptionInfo(); }
    try { ship.position.x = 1; } catch { seen += "|" + getExceptionInfo(); }
    try { Scrap(null); } catch { seen += "|" + getExceptionInfo(); }
    return seen;
}

string OwnedLedgers() {
    Ledger made(3);
    Ledger@ opened = OpenLedger(), copied = CopyLedger(made);
    return made.first + " " + opened.first + " " + copied.first + " " + Ledgers();
}

string Entities() {
    Entity first = Scene::Spawn(1), second = Scene::Spawn(2);
    first.Destroy();
    second.health += 10;
    Launch().name = "found";
    string seen = second.health + " " + first.valid + (first == second) + " " + second.Get<Ship>().name;
    try { first.health = 1; } catch { seen += "|" + getExceptionInfo(); }
    return seen;
}

string Exceptions() {
    string seen;
    try { Throw(true); } catch { seen += getExceptionInfo(); }
    try { Throw(false); } catch { seen += "|" + getExceptionInfo(); }
    print("unprintable");
    return seen;
}
void Uncaught() { println(Throw(true)); }

int Descend(int depth) { return depth == 0 ? 0 : 1 + Nest(depth); }
vec3 Scale(const vec3 &in vector, float factor) { return vector * factor; }
Ship@ Rename(Ship@ ship, const string &in name) { ship.name = name; return ship; }
Input::Key Echo(Input::Key key) { return key; }
int Negative() { return -300; }

int Ring(int count, const string &in label) { return count + label.length(); }
void Arm() { SetTimer(Ring); }

class Planet : Behaviour {
    [Serialize] [ShowInInspector] [Range(0, 20)] int shield = 10;
    [ShowInInspector] array<vec3> path = {vec3(1, 2, 3), vec3(4, 5, 6)};
    [Serialize] Entity moon;
    string secret = "hidden";

    void Start() {}
    void Hear(Entity from, const string &in words) { secret = words + from.health; }
    float Update(float dt) { return dt * shield; }
    void Damage(int amount) { shield -= amount; }
}

class Enemy : Behaviour {
    Entity target;

    Enemy(Entity planet) { target = planet; }
    void Start() { cast<Planet>(target.script).Damage(3); }
    void Hear(Entity, const string &in) {}
    float Update(float dt) { return -dt; }
}

class Rock {}

int beats;
funcdef vec3 Heading();

class Heart {
    Heading@ heading;
    Heart() { Timer::Every(0.01, Routine(this.Beat)); }
    void Beat() { beats++; }
    void Follow(Ship@ ship) { @heading = Heading(ship.Forward); }
    bool Follows() { return heading !is null; }
}
