class Burnt { string name; Burnt@ self; }
funcdef void Hears(Burnt@);

[Template("spark")]
class Spark : Behaviour {
    [Serialize] Entity glow;
    [Serialize] array<string> words;
    Timeline rise;

    void Start() {
        rise.AddKey("height", 0, 0);
        rise.AddKey("height", 0.05, 1);
        rise.OnUpdate(Routine(this.Move));
        rise.Play();
        Tween::Number(0, 1, 0.05, Tween::NumberSetter(this.Fade));
        StartCoroutine(Routine(this.Burn));
    }
    void Move() { transform.position.y = rise.Number("height"); }
    void Fade(float share) { glow.transform.position.x = share; }
    string Smoulder() {
        string text = words[0] + Time::StepCount();
        WaitSteps(3);
        return text;
    }
    void Burn() {
        Burnt burnt;
        burnt.name = Smoulder();
        @burnt.self = burnt;
        Events::Broadcast(burnt);
        entity.Destroy();
    }
}

class Main : Behaviour {
    dictionary recent;
    weakref<Spark> latest;

    void Start() {
        Events::Listen(Hears(this.Hear));
        Timer::Every(0.05, function() { Scene::CreateEntity("number " + Time::StepCount()).Destroy(); });
    }
    void Hear(Burnt@ burnt) {
        if (recent.getSize() > 8) recent.deleteAll();
        @recent[burnt.name] = burnt;
    }
    void Update(float dt) {
        latest = weakref<Spark>(Scene::SpawnScript<Spark>(vec3(1, 2, 3)));
        try { throw("an exception in step " + Time::StepCount()); } catch {}
    }
}
