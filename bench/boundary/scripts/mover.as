class Mover {
    float x = 0, y = 0, z = 0, vx = 1, vy = 2, vz = 3;
    void Update(float dt) {
        x += vx * dt;
        y += vy * dt;
        z += vz * dt;
    }
}
int CallHost(int count) { int sum = 0; for (int i = 0; i < count; i++) sum = Add(sum, 1); return sum; }
