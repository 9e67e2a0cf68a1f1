// Flies at the planet, and rams it.
abstract class Enemy : Hull {
    [Serialize] Planet@ planet;
    [EditAnywhere] [Range(0, 20)] float moveSpeed = 5;
    [EditAnywhere] int impact = 5;
    [EditAnywhere] int bounty = 10;
    [EditAnywhere] Color flame = GOLD;

    Enemy() { side = Invader; }

    // Gives the bearing to fly on.
    protected float Steer(float toPlanet) { return toPlanet; }

    void Update(float dt) {
        vec3 toPlanet = planet.transform.position - transform.position;
        if (toPlanet.length() < planet.radius) {
            explode(transform.position, 4, RED);
            planet.Rammed(entity.name, impact);
            entity.Destroy();
            return;
        }
        transform.rotation.z = Steer(bearingOf(toPlanet));
        vec3 forward = heading(transform.rotation.z);
        transform.position += forward * moveSpeed * dt;
        const vec3 tail = transform.position - forward * radius;
        for (int i = 1; i <= 3; i++) Draw::Line(tail, tail - forward * i * 0.8f, 0.25f, flame.faded(0.2f));
    }

    void Wrecked() override {
        explode(transform.position, 3 * radius, flame);
        ShipDown event;
        event.position = transform.position;
        event.bounty = bounty;
        Events::Broadcast(event);
        Hull::Wrecked();
    }
}

// `kind` names a file in templates/.
void launchInvader(const string &in kind, Planet@ planet, const vec3 &in position) {
    @Scene::Spawn(kind, position).GetScript<Enemy>().planet = planet;
}
