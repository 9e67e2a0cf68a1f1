class Mover : Behaviour {
    vec3 velocity;
    void Update(float dt) { transform.position += velocity * dt; }
}

class Idler : Behaviour {}

class Sleeper : Behaviour {
    void Start() { StartCoroutine(Routine(this.Sleep)); }
    void Sleep() { Wait(100); }
}

class Waker : Behaviour {
    int count;
    void Start() { StartCoroutine(Routine(this.Count)); }
    void Count() {
        for (;; count++) WaitSteps(1);
    }
}

// Fills the world with entities that each have a name of their own, and one behaviour.
class Crowd : Behaviour {
    [Serialize] string kind;
    [Serialize] int count;

    void Start() {
        for (int i = 0; i < count; i++) {
            Mover@ mover = cast<Mover>(Scene::CreateEntity("e" + i).AddScript(kind));
            if (mover !is null) mover.velocity = vec3(i % 7, i % 5, i % 3);
        }
    }
}

// Each step, replaces a thousand of the crowd.
class Churn : Behaviour {
    int next;

    void Update(float dt) {
        int count = entity.GetScript<Crowd>().count;
        for (int i = 0; i < 1000; i++) {
            next = (next + 7919) % count;
            string name = "e" + next;
            Scene::Find(name).GetScript<Idler>().entity.Destroy();
            Scene::CreateEntity(name).AddScript<Idler>();
        }
    }
}
