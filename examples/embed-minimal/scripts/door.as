class Door {
    [Serialize] [Range(10, 360)] float speed = 60;
    [Serialize] float angle = 0;

    void Update(float dt) {
        if (angle >= 90) return;
        if (angle == 0) PlaySound("creak.wav");
        angle += speed * dt;
        if (angle >= 90) PlaySound("thud.wav");
    }
}
