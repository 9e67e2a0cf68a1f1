// Launches missiles, and circles the planet to cover every side.
class MissileBattery : Turret {
    [EditAnywhere] [Tooltip("In degrees a second")] float orbitSpeed = 35;

    void Update(float dt) override {
        transform.rotation.z = bearingOf(transform.position) + orbitSpeed * dt;
        transform.position = heading(transform.rotation.z) * transform.position.length();
        Turret::Update(dt);
    }

    void Fire(Hull@ target) override {
        Missile@ missile = Scene::Spawn("Missile", transform.position).GetScript<Missile>();
        missile.target = target.entity;
        missile.damage = damage;
    }
}

// Follows its target, and burns out if something else gets there first.
class Missile : Behaviour {
    [EditAnywhere] float speed = 17;
    [Serialize] Entity target;
    [Serialize] int damage;

    void Update(float dt) {
        if (target.valid) {
            vec3 toTarget = target.transform.position - transform.position;
            if (toTarget.length() > speed * dt) {
                transform.rotation.z = bearingOf(toTarget);
                transform.position += toTarget.normalized() * speed * dt;
                return;
            }
            target.GetScript<Hull>().Damage(damage);
        }
        explode(transform.position, 1.5f, GOLD);
        entity.Destroy();
    }
}
