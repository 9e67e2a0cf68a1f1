class Chase : Behaviour {
    [ShowInInspector] [Tooltip("Delete it, and the chase stops")]
    Entity target;
    [ShowInInspector] [Range(0, 300)] [Tooltip("In pixels a second")]
    float speed = 45;

    void Start(Entity self) { self.shape = Shape::Diamond; }

    void Update(Entity self, float dt) {
        if (!target.valid) return;
        const vec2 gap = target.position - self.position;
        if (gap.length > target.size + 20) self.position += gap / gap.length * speed * dt;
        Draw::Line(self.position, target.position, self.colour, 0.3f);
    }
}
