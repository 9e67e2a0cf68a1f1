class Gun : Behaviour {
    [Serialize] float speed;

    void Update(float dt) {
        if (Input::Pressed("fire")) Scene::Spawn("shot", transform.position).AddScript<Shot>().speed = speed;
    }
}

class Shot : Behaviour {
    float speed;

    void Update(float dt) { transform.position.x += speed * dt; }
}

[Template("tank")]
class Tank : Behaviour {}
class HeavyTank : Tank {}

int beats;
TaskHandle@ beat = Timer::Every(0.01, function() { beats++; });
