int fuel, tries, births, deaths;
void begin(int seed) { println("== " + seed); tries = births = deaths = 0; }
void end() { println(births == deaths ? "end" : "LEAKED"); }
void caught() { println("caught " + getExceptionInfo()); }
int born() { return ++births; }
void died(int id) { if (id != 0) deaths++; println("~" + id); }
void showSigned(int64 value) { println("" + value); }

namespace P945 {
enum Mood { Calm, Angry = 3, Sad, Wild = -2 }
int g10 = int(-3);
C3@ g12;
final class C1 {
    int key = int(-2);
    int &m5() { return key; }
    C1(Mood a21, int a22) {
        key = a22;
    }
    int id = born(); ~C1() { died(id);  }
}
class C2 {
    int m7(const C3 &in a25, float a26, C2@ a27) {
        return 0;
    }
    C2(int a28) {
    }
    int id = born(); ~C2() { died(id);  }
}
mixin class Mixin29 {
    int key = 0;
}
final class C3 : Mixin29 {
    C3(bool a30, int a31) {
        key = int(g10 / a31);
    }
}
void part0() {
    @g12 = C3(false, 10);
}
void part1() {
    C1@ v32 = C1(Calm, int(g12.key));
    if (true) {
        showSigned(C2(5).m7(C3(true, v32.m5()), (-0.0f), C2(int(-2))));
    }
}
void run() {
    fuel = 25; try { part0(); } catch { caught(); }
    fuel = 25; try { part1(); } catch { caught(); }
}
}

void main() {
    begin(945); P945::run(); end();
}
