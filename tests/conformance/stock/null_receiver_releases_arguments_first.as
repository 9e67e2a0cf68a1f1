int fuel, tries, births, deaths;
void begin(int seed) { println("== " + seed); tries = births = deaths = 0; }
void end() { println(births == deaths ? "end" : "LEAKED"); }
void caught() { println("caught " + getExceptionInfo()); }
int born() { return ++births; }
void died(int id) { if (id != 0) deaths++; println("~" + id); }

namespace P545 {
int g7 = 2147483646;
string g8 = "";
double g9 = 1e19;
I1@ g10;
C2@ g12;
weakref<C2> watched;
interface I1 {
    void show();
}
class C2 : I1 {
    int key = 12;
    string x5 = "%d??/\\";
    double x6 = (-3.75);
    int m3(I1@ a22) {
        return int(-2147483648);
    }
    void m4() {
    }
    C2() {
    }
    C2(double a23) {
    }
    void show() {    }
    int id = born(); ~C2() { died(id);  }
}
void part1() {
    @g12 = null;
    int v25 = 6;
    C2@ v27 = C2();
    int v28 = int(watched.get().m3(C2(1.0)) + 2147483646);
}
void run() {
    fuel = 25; try { part1(); } catch { caught(); }
}
}

void main() {
    begin(545); P545::run(); end();
}
