// The player's ship, which circles the planet and fires outward. In a demo it flies itself.
class Guardian : Behaviour {
    [EditAnywhere] float orbit = 6.5f;
    [EditAnywhere] [Tooltip("In degrees a second")] float turnSpeed = 190;
    [EditAnywhere] float reloadSeconds = 0.13f;

    private float bearing = 90, turning, cooldown;

    void Update(float dt) {
        float steering = -Input::Axis("horizontal");
        bool isFiring = Input::Held("fire");
        if (isDemo) Autopilot(steering, isFiring);

        // It takes a moment to reach full speed, so that a tap is a fine adjustment.
        turning = lerp(turning, steering * turnSpeed, (steering == 0 ? 25 : 9) * dt);
        bearing += turning * dt;
        transform.position = heading(bearing) * orbit;
        transform.rotation.z = bearing;
        for (int i = 2; i < 26; i += 2) // the line of fire
            Draw::Circle(heading(bearing) * (orbit + i), 0.09f, TEAL.faded(0.6f - i * 0.02f));

        cooldown -= dt;
        if (!isFiring || cooldown > 0) return;
        cooldown = reloadSeconds;
        Scene::Spawn("Bolt", heading(bearing) * (orbit + 1)).transform.rotation.z = bearing;
    }

    private void Autopilot(float &out steering, bool &out isFiring) {
        Hull@ threat = nearestInvader(vec3(), 25);
        float error = threat is null ? 0.0f : turnBetween(bearing, bearingOf(threat.transform.position));
        steering = clamp(error / 14, -1.0f, 1.0f);
        isFiring = threat !is null && abs(error) < 25;
    }
}

class Bolt : Behaviour {
    [EditAnywhere] float speed = 46;
    [EditAnywhere] int damage = 6;

    void Start() { Timer::After(0.65f, Routine(this.Vanish)); }

    void Update(float dt) {
        transform.position += heading(transform.rotation.z) * speed * dt;
        Hull@ struck = nearestInvader(transform.position, 0.5f);
        if (struck is null) return;
        explode(transform.position, 0.9f, TEAL);
        struck.Damage(damage);
        Vanish();
    }

    private void Vanish() { entity.Destroy(); }
}
