enum Direction { Clockwise = 1, Anticlockwise = -1 }

class Orbit : Behaviour {
    [ShowInInspector] [Tooltip("What it circles. With none, the middle of the view.")]
    Entity centre;

    [ShowInInspector] [Group("Path")] [Header("Shape")] [Range(10, 340)] [Tooltip("In pixels")]
    float radius = 100;
    [ShowInInspector] [Group("Path")] [Range(0, 0.9)] [Tooltip("Zero is a circle")]
    float flattening = 0.1f;
    [ShowInInspector] [Group("Path")] [Header("Motion")] [Range(1, 60)] [Tooltip("Seconds for one turn")]
    float period = 12;
    [ShowInInspector] [Group("Path")]
    Direction direction = Clockwise;

    [ShowInInspector] [Group("Drawing")]
    bool showPath = true;
    [ShowInInspector] [Group("Drawing")] [Range(0, 96)] [Tooltip("How many of the path's 96 segments glow")]
    int trailLength = 24;

    private float angle;

    void Start(Entity self) { angle = radius; }

    void Update(Entity self, float dt) {
        const float turn = 6.2831853f * int(direction);
        angle += turn * dt / period;
        self.position = PointAt(angle);
        for (int i = 0; i < 96; i++) {
            float opacity = i < trailLength ? 0.8f * (trailLength - i) / trailLength : 0;
            if (showPath) opacity += 0.15f;
            Draw::Line(PointAt(angle - turn * i / 96), PointAt(angle - turn * (i + 1) / 96), self.colour, opacity);
        }
    }

    private vec2 PointAt(float at) const {
        vec2 offset = radius * vec2(cos(at), sin(at) * (1 - flattening));
        return centre.valid ? centre.position + offset : offset;
    }
}
