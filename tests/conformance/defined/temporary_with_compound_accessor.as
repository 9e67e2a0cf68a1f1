// A temporary whose accessor is the target of a compound assignment dies, at the latest with its function's locals.
// The stock VM leaks it.
int live = 0;
final class Meter {
    int stored = 0;
    Meter() { live++; }
    ~Meter() { live--; }
    int get_level() property { return stored; }
    void set_level(int level) property { stored = level; }
}

void raise() { for (int i = 0; i < 3; i++) Meter().level += Meter().level + 1; }

void main() {
    raise();
    println(live + " alive");
}
