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
