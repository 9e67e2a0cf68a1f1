// Launches missiles, and circles the planet to cover every side.
class MissileBattery : Turret {
    [EditAnywhere] float missileSpeed = 14;
    [EditAnywhere] [Tooltip("In radians a second")] float orbitSpeed = 0.6f;

    void Update(float dt) override {
        transform.position = turned(transform.position, orbitSpeed * dt);
        Turret::Update(dt);
    }

    void Fire(Hull@ target) override {
        Entity launched = Scene::CreateEntity("Missile");
        launched.transform.position = transform.position;
        cast<Missile>(launched.AddScript("Missile")).Launch(target.entity, missileSpeed, damage);
    }
}

// Follows its target, and burns out if something else gets there first.
class Missile : Behaviour {
    [Serialize] private Entity target;
    [Serialize] private float speed;
    [Serialize] private int damage;

    void Launch(Entity at, float withSpeed, int withDamage) {
        target = at;
        speed = withSpeed;
        damage = withDamage;
    }

    void Update(float dt) {
        if (target.valid) {
            vec3 toTarget = target.transform.position - transform.position;
            if (toTarget.length() > speed * dt) {
                transform.position += toTarget.normalized() * speed * dt;
                return;
            }
            target.GetScript<Hull>().Damage(damage);
        }
        entity.Destroy();
    }
}
