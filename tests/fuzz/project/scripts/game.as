// A little of everything that a scene or a save can hold.
funcdef void Hears(int);
enum Mood { Calm, Angry }
interface Named { string Name(); }

class Item : Named {
    int count = 1;
    Item@ next;
    string Name() { return "item " + count; }
}
class Key : Item { string lock; }
class Lamp : Component { [EditAnywhere] [Range(0, 100)] int watts = 25; }

[Template("door")] [Id("door")]
class Door : Behaviour {
    [EditAnywhere] [Has("Lamp")] Entity light;
    [EditAnywhere] [FormerName("pace")] float speed = 1;
    Timeline opening;
    void Start() {
        opening.AddKey("height", 0, 0, Keys::Smooth);
        opening.AddKey("height", 1, 3);
        opening.AddEvent(0.05, Routine(this.Move));
        opening.OnUpdate(Routine(this.Move));
        opening.Play();
    }
    void Move() { transform.position.y = opening.Number("height"); }
}

class Hero : Behaviour {
    [Serialize] Mood mood;
    [Serialize] uint8 small;
    [Serialize] int64 big;
    [Serialize] fixed share;
    [Serialize] Color tint;
    [Serialize] array<array<string>> words;
    [Serialize] dictionary notes;
    [Serialize] Item bag;
    [Serialize] array<Item@> items;
    [Serialize] Door@ door;
    [Serialize] Transform@ goal;
    [Serialize] [Extends("Door")] ClassRef kind;
    weakref<Item> favourite;

    void Start() {
        favourite = weakref<Item>(bag);
        StartCoroutine(Routine(this.Walk));
        Events::Listen(Hears(this.Hear));
        Timer::Every(0.03, function() { Events::Broadcast(Random::Int(0, 9)); });
        Tween::Number(0, 60, 1, Tween::NumberSetter(this.Ease));
    }
    void Ease(float value) { transform.position.x = value; }
    void Hear(int n) { print(entity.name + n + join(notes.getKeys(), ",") + kind.name + bag.Name()); }
    void Pause(Item@ item, array<int> &in list, uint i) {
        string kept = "a text that is long enough to be counted " + i;
        WaitSteps(2);
        print(kept + item.Name() + list[i]);
    }
    void Walk() {
        array<int> list = {1, 2, 3};
        for (uint i = 0;; i = (i + 1) % 3) {
            Pause(Key(), list, i);
            WaitUntil(function() { return Time::StepCount() % 2 == 0; });
        }
    }
    void Update(float dt) {
        if (door !is null) door.speed += dt;
        if (goal !is null) print("" + goal.worldPosition.x);
        if (Time::StepCount() % 4 == 0) Scene::CreateEntity("spark").Destroy();
    }
}

Hero@ Find() { return cast<Hero>(Scene::Find("Hero").GetScript("Hero")); }
int Add(int first, const array<string> &in names, vec3 &out at) { return first; }
dictionary table = {{"n", 4}, {"s", "text"}};
array<int> numbers = {1, 2, 3};
Key key;
vec3 origin(1, 2, 3);
string title = "A game";
