// Stresses a script class used as a value: a 2D vector with overloaded operators, in Verlet ropes.
const int ROPES = 20;
const int KNOTS = 40;
const int STEPS = 4000;

class Vec2 {
    double x = 0, y = 0;

    Vec2() {}
    Vec2(double x, double y) {
        this.x = x;
        this.y = y;
    }

    Vec2 opAdd(const Vec2 &in other) const { return Vec2(x + other.x, y + other.y); }
    Vec2 opSub(const Vec2 &in other) const { return Vec2(x - other.x, y - other.y); }
    Vec2 opMul(double scale) const { return Vec2(x * scale, y * scale); }
    Vec2@ opAddAssign(const Vec2 &in other) {
        x += other.x;
        y += other.y;
        return this;
    }
    double dot(const Vec2 &in other) const { return x * other.x + y * other.y; }
}

class Knot {
    Vec2 position, previous;
}

class Rope {
    array<Knot> knots(KNOTS);

    Rope(int index) {
        for (int i = 0; i < KNOTS; i++) {
            knots[i].position = Vec2(index * 3 + i, index * 0.01 * i);
            knots[i].previous = knots[i].position;
        }
    }

    void step(const Vec2 &in force) {
        for (uint i = 1; i < knots.length(); i++) {
            Knot@ knot = knots[i];
            Vec2 velocity = (knot.position - knot.previous) * 0.99;
            knot.previous = knot.position;
            knot.position += velocity + force;
        }
        for (int pass = 0; pass < 3; pass++) {
            for (uint i = 1; i < knots.length(); i++) {
                Vec2 gap = knots[i].position - knots[i - 1].position;
                double stretch = 1 / (gap.dot(gap) + 1) - 0.5;
                knots[i].position += gap * stretch;
                if (i > 1) knots[i - 1].position += gap * -stretch;
            }
        }
    }
}

void main() {
    array<Rope@> ropes;
    for (int i = 0; i < ROPES; i++) ropes.insertLast(Rope(i));
    for (int step = 0; step < STEPS; step++) {
        Vec2 force((step % 200 - 100) * 0.00001, -0.002);
        for (uint i = 0; i < ropes.length(); i++) ropes[i].step(force);
    }
    Vec2 sum;
    for (uint i = 0; i < ropes.length(); i++) sum += ropes[i].knots[KNOTS - 1].position;
    println("ropes " + formatFloat(sum.x, "", 0, 3) + " " + formatFloat(sum.y, "", 0, 3));
}
