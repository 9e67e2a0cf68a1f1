// by_hand.c has the same logic. Each result is printed, and the instructions between two lines are counted.

int Particles(int steps) {
    array<fixed2> position(64), velocity(64);
    for (int i = 0; i < 64; i++) velocity[i] = fixed2(fixed(i) / 8, fixed(i) / 4);
    const fixed dt = fixed::fromRaw(68);
    for (int step = 0; step < steps; step++)
        for (uint i = 0; i < position.length(); i++) {
            velocity[i].y -= dt * 30;
            position[i] += velocity[i] * dt;
            if (position[i].y < 0) velocity[i].y = abs(velocity[i].y) * 0.75;
        }
    return position[63].x.raw + position[9].y.raw;
}

class Chaser {
    fixed2 position;
    fixed speed = 0.25;
    void Chase(const fixed2 &in target) { position += (target - position).normalized() * speed; }
}

int Steering(int steps) {
    Chaser chaser;
    for (int step = 0; step < steps; step++) {
        const fixed angle = fixed(step) / 32;
        chaser.Chase(fixed2(cos(angle), sin(angle)) * 20);
    }
    return chaser.position.x.raw;
}

int Collisions(int count) {
    array<fixed2> centres(count);
    for (int i = 0; i < count; i++) centres[i] = fixed2(fixed(i * 37 % 41), fixed(i * 53 % 29));
    int hits = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            const fixed2 apart = centres[i] - centres[j];
            if (apart.dot(apart) < 16) hits++;
        }
    return hits;
}

class Runner : Behaviour {
    [Serialize] int size = 100;

    void Start() {
        println("start");
        println("particles script " + Particles(size / 2));
        println("particles c " + particles_by_hand(size / 2));
        println("steering script " + Steering(size * 4));
        println("steering c " + steering_by_hand(size * 4));
        println("collisions script " + Collisions(size));
        println("collisions c " + collisions_by_hand(size));
    }
}
