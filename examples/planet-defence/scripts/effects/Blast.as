// A flash, a ring and some sparks, all drawn by one tween.
class Blast : Behaviour {
    private float radius, twist;
    private Color color;

    void Ignite(float size, Color tint) {
        radius = size;
        color = tint;
        twist = Random::Range(0, 360);
        StartCoroutine(Routine(this.Burn));
    }

    private void Burn() {
        WaitFor(Tween::Number(0, 1, 0.25f + 0.12f * radius, Tween::NumberSetter(this.Show), Tween::OutQuad));
        entity.Destroy();
    }

    private void Show(float age) {
        const vec3 centre = transform.position;
        Draw::Image("glow", centre, radius * (2 + 2 * age), WHITE.lerp(color, 2 * age).faded(1 - age), 4);
        Draw::Ring(centre, radius * age, 0.3f * (1 - age), color.faded(1 - age), 4);
        for (int i = 0; i < 11; i++) {
            vec3 reach = heading(twist + i * 137.5f) * radius * (0.7f + i * 0.08f);
            Draw::Line(centre + reach * age * age, centre + reach * age, 0.14f, WHITE.lerp(color, age), 4);
        }
    }
}

void explode(const vec3 &in position, float radius, Color color) {
    Scene::Spawn("Blast", position).GetScript<Blast>().Ignite(radius, color);
}

// The points for a ship, which float up from its wreck.
class Bounty : Behaviour {
    void Start() { StartCoroutine(Routine(this.Rise)); }

    private void Rise() {
        const vec3 wreck = transform.position;
        Tween::Vector(wreck, wreck + vec3(0, 2.5f, 0), 0.9f, Tween::VectorSetter(this.Move), Tween::OutCubic);
        WaitFor(Tween::Number(1, 0, 0.9f, Tween::NumberSetter(this.Fade), Tween::InCubic));
        entity.Destroy();
    }

    private void Move(vec3 position) { transform.position = position; }
    private void Fade(float opacity) { entity.Get<Draw::Label>().color = GOLD.faded(opacity); }
}
