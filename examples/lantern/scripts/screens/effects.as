// A picture that lasts for a moment, and changes nothing in the game.
abstract class Effect : Behaviour {
    Color color;
    // From 0 to 1.
    protected fixed age;

    void Begin(Cell cell, int rgb) {
        transform.position = CenterOf(cell);
        color = Color(rgb);
    }

    void Paint() {}

    void Update(fixed dt) {
        age += 2 * dt;
        if (age < 1) Paint();
        else entity.Destroy();
    }
}

class FloatingText : Effect {
    string text;

    void Paint() override {
        Draw::Text(text, transform.position + fixed3(0, 0.5 + age, 0), 0.5, color.faded(2 - 2 * age), 6);
    }
}

class Sparks : Effect {
    void Paint() override {
        for (int i = 0; i < 10; i++) {
            fixed reach = sqrt(age) * (2 + i % 3) / 4, size = (1 - age) / 4;
            fixed angle = 2 * i;
            Draw::Box(transform.position + fixed3(cos(angle), sin(angle), 0) * reach, size, size, color, 5);
        }
    }
}

class Streak : Effect {
    fixed3 end;

    void Paint() override { Draw::Line(lerp(transform.position, end, age), end, (1 - age) / 6, color, 5); }
}

void Float(string text, Cell cell, int rgb) {
    if (level.LightAt(cell) == 0) return;
    FloatingText@ effect = Scene::CreateEntity("text").AddScript<FloatingText>();
    effect.Begin(cell, rgb);
    effect.text = text;
}

void Burst(Cell cell, int rgb) {
    if (level.LightAt(cell) > 0) Scene::CreateEntity("sparks").AddScript<Sparks>().Begin(cell, rgb);
}

void Beam(Cell start, Cell end, int rgb) {
    Streak@ effect = Scene::CreateEntity("streak").AddScript<Streak>();
    effect.Begin(start, rgb);
    effect.end = CenterOf(end);
}
