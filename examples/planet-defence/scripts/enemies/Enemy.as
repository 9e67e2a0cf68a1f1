// Flies at the planet, and rams it.
abstract class Enemy : Hull {
    [Serialize] Planet@ planet;
    [EditAnywhere] [Range(0, 20)] float moveSpeed = 5;
    [EditAnywhere] int impact = 5;
    [EditAnywhere] int bounty = 10;

    Enemy() { side = Invader; }

    protected vec3 Steer(const vec3 &in toPlanet) { return toPlanet.normalized(); }

    void Update(float dt) {
        vec3 toPlanet = planet.transform.position - transform.position;
        if (toPlanet.length() > planet.radius) {
            transform.position += Steer(toPlanet) * moveSpeed * dt;
            return;
        }
        planet.Rammed(entity.name, impact);
        entity.Destroy();
    }

    void Wrecked() override {
        planet.score += bounty;
        planet.kills++;
        Hull::Wrecked();
    }
}
