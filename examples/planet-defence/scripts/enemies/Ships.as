// Quick and frail, and comes in on a spiral.
class Scout : Enemy {
    Scout() {
        health = 6;
        radius = 0.9f;
        moveSpeed = 7.5f;
        flame = RED;
    }

    protected float Steer(float toPlanet) override { return toPlanet + 20; }
}

class Bomber : Enemy {
    Bomber() {
        health = 20;
        armour = 1;
        radius = 1.2f;
        impact = 14;
        bounty = 25;
    }
}

// Slow and armoured. Its wreck releases the scouts that it carries.
class Carrier : Enemy {
    [EditAnywhere] int scouts = 4;

    Carrier() {
        health = 90;
        armour = 2;
        radius = 2.4f;
        moveSpeed = 2;
        impact = 45;
        bounty = 200;
        flame = Color(0xbb9bff);
    }

    void Wrecked() override {
        announce("The carrier breaks up, and " + scouts + " scouts escape");
        for (int i = 0; i < scouts; i++)
            launchInvader("Scout", planet, transform.position + heading(360 * i / scouts) * 2);
        Enemy::Wrecked();
    }
}
