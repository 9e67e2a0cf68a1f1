int fuel, tries, births, deaths;
void begin(int seed) { println("== " + seed); tries = births = deaths = 0; }
void end() { println(births == deaths ? "end" : "LEAKED"); }

namespace P720 {
enum Mood { Calm, Angry = 3, Sad, Wild = -2 }
Mood g8 = Sad;
final class C1 {
    Mood m3(array<string> &inout a15, float &in a16) {
        return (false ? (g8 = Wild) : g8);
    }
}
void run() {
}
}

void main() {
    begin(720); P720::run(); end();
}
