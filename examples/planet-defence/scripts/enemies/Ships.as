// Quick and frail, and comes in on a spiral.
class Scout : Enemy {
    Scout() {
        health = 8;
        moveSpeed = 11;
        impact = 4;
    }

    protected vec3 Steer(const vec3 &in toPlanet) override { return turned(toPlanet.normalized(), 0.6f); }
}

class Bomber : Enemy {
    Bomber() {
        health = 34;
        armour = 1;
        impact = 12;
        bounty = 25;
    }
}

// Slow and armoured. Its wreck releases the scouts that it carries.
class Carrier : Enemy {
    [EditAnywhere] int scouts = 4;

    Carrier() {
        health = 150;
        armour = 2;
        moveSpeed = 3.5f;
        impact = 40;
        bounty = 200;
    }

    void Wrecked() override {
        announce("The carrier breaks up, and " + scouts + " scouts escape");
        for (int i = 0; i < scouts; i++) spawnEnemy("Scout", planet, turned(transform.position, 0.15f * i));
        Enemy::Wrecked();
    }
}
