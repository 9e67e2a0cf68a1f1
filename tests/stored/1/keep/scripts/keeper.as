enum Mood { Calm, Angry }
funcdef int Scaler(int);

class Item {
    string name;
    Item@ next;
    weakref<Item> previous;
}

class Lamp : Component {
    [EditAnywhere] Color color;
}

[Template("cart")]
class Cart : Crate {
    [EditAnywhere] [Has("Lamp")] Entity lamp;
}

array<Item@> items;
dictionary notes;

void Say(const string &in text) { println(Time::StepCount() + " " + text); }

class Keeper : Behaviour {
    [EditAnywhere] Mood mood;
    [EditAnywhere] Cart@ cart;
    [EditAnywhere] array<vec3> route;
    [EditAnywhere] uint64 serial;
    [EditAnywhere] ClassRef kind;
    private Scaler@ scale;
    private Timeline glow;
    private float height;

    void Start() {
        if (Save::Exists("game")) {
            Save::Load("game");
            return;
        }
        for (int i = 0; i < 2; i++) items.insertLast(Item());
        items[0].name = "a rope of some length";
        @items[0].next = items[1];
        items[1].previous = weakref<Item>(items[0]);
        notes = {{"count", 3}, {"where", vec3(1, 2, 3)}, {"item", @items[0]}};
        @scale = function(n) { return n * 7; };
        Scene::Spawn(kind).name = "Spawned";
        glow.AddKey("light", 0, 0);
        glow.AddKey("light", 1, 60);
        glow.Play();
        Tween::Number(0, 60, 1, Tween::NumberSetter(this.Lift));
        Events::Listen(function(int number) { Say("heard " + number); });
        Timer::Every(0.25, function() { Events::Broadcast(Random::Int(0, 99)); });
        StartCoroutine(Routine(this.Patrol));
        StartCoroutine(function() { WaitSteps(30); Say("the lambda woke"); });
    }

    void Update(float dt) {
        if (Time::StepCount() == 20) Save::Write("game");
        if (Input::Pressed("fire")) Say("fire at " + Input::Axis("horizontal"));
    }

    void Lift(float value) { height = value; }

    string Rest(int steps) {
        string note = "rested " + steps;
        WaitSteps(steps);
        return note;
    }

    void Patrol() {
        for (uint i = 0; i < route.length(); i++) Say(route[i] + " " + Rest(12) + ", mark " + cart.Mark());
        Say(mood + " " + serial + " " + cart.weight + " " + cart.lamp.Get<Lamp>().color.g + " " + scale(int(notes["count"])));
        Say(items[1].previous.get().name + " " + (cast<Item>(notes["item"]).next is items[1]) + " " + vec3(notes["where"]));
        Say(height + " " + glow.Number("light") + " " + Scene::Find("Spawned").Children()[0].name);
    }
}
