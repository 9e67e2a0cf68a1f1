// Stars that drift past, the bright ones faster, in front of two clouds.
class Starfield : Behaviour {
    [EditAnywhere] uint count = 170;

    private array<vec3> stars; // z is the brightness

    void Start() {
        while (stars.length() < count)
            stars.insertLast(vec3(Random::Range(-34, 34), Random::Range(-19, 19), Random::Value() * Random::Value()));
    }

    void Update(float dt) {
        Draw::Image("glow", vec3(-21, 9, 0), 60, Color(110, 60, 200, 80), -3);
        Draw::Image("glow", vec3(23, -10, 0), 54, Color(20, 130, 170, 70), -3);
        for (uint i = 0; i < stars.length(); i++) {
            const float brightness = stars[i].z;
            const float size = 0.08f + 0.12f * brightness;
            stars[i].x += brightness * dt - (stars[i].x > 34 ? 68 : 0);
            Draw::Box(stars[i], size, size, WHITE.faded(0.3f + brightness), -2);
        }
    }
}

// On the camera.
class Shaker : Behaviour {
    void Start() { Events::Listen(PlanetHitListener(this.Jolt)); }

    private void Jolt(PlanetHit@ hit) {
        Tween::Number(min(0.2f + hit.impact * 0.04f, 1.0f), 0, 0.4f, Tween::NumberSetter(this.Shake), Tween::OutQuad);
    }

    private void Shake(float reach) { transform.position = heading(Random::Range(0, 360)) * reach; }
}
