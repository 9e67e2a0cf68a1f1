int score = 3;
const int limit = 10;
funcdef int Step(int by);

class Counter {
    int total = 0;
    Step@ cycle;
    int Add(int by) { return total += by; }
    ~Counter() { print("counter ended"); }
}

int Sum(int a, int b) { return a + b; }
double Mix(int8 a, uint16 b, int64 c, uint64 d, bool e, double f) { return e ? a + b + c + double(d) + f : 0; }
string Greet(const string &in name) { return "hello, " + name; }
vec3 Scale(vec3 v, float by) { return v * by; }
Hit Harder(const Hit &in hit) { Hit more = hit; more.amount *= 2; more.force += 1; return more; }
Door@ Twin(Door@ door) { if (door is null) return null; return Door(door.label + " twin"); }
void Poke(IUpdated@ what) { what.Update(2); }
int Count(const array<int> &in numbers) { return numbers.length(); }
void Split(const string &in text, int &out size, string &out first) { size = text.length(); first = text.substr(0, 1); }
State Flip(State state) { return state == State::Shut ? State::Open : State::Shut; }
int Nest(int depth) { if (depth < 0) throw("too deep"); return depth == 0 ? 0 : 1 + Reenter(depth - 1); }
Step@ MakeStep() { Counter counter; @counter.cycle = Step(counter.Add); return counter.cycle; }
void Spin() { while (true) {} }
void Hoard() { array<string> all; while (true) all.insertLast("a string that is too long to be short " + all.length()); }
int GetScore() { return score; }
int Relabel(Door copy) { copy.label = "changed"; return copy.label.length(); }

double UseHost() {
    Span span = SpanOf(1.5f, 10);
    span.high += Dozen;
    Step@ step = Thrice;
    return span.Width() + Twice(100) + Thrice(1000) + step(10000) + int(Side::Right) + TheLamp().watts;
}

namespace rules {
#if HARD
    int Lives() { return 1; }
#endif
}
