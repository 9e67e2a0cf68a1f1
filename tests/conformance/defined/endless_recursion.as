// Endless recursion, by any route, is an exception that can be caught. Unwinding releases every frame's objects.
funcdef int Step(int);
int live = 0;
final class Guard { Guard() { live++; } ~Guard() { live--; } }
int direct(int n) { return direct(n + 1) + 1; }
void tail(int n) { tail(n + 1); }
int ping(int n) { string text = "frame " + n; return pong(n + 1) + text.length(); }
int pong(int n) { array<int> list = {n}; return ping(list[0]) + 1; }
interface Walker { int walk(int n); }
class Left : Walker { int walk(int n) { return walkers[1].walk(n + 1) + 1; } }
class Right : Walker { int walk(int n) { return walkers[0].walk(n + 1) + 1; } }
array<Walker@> walkers = {Left(), Right()};
Step@ step = function(n) { return step(n + 1) + 1; };
class Nested { Nested@ inner; Nested() { @inner = Nested(); } }
class Crowd { Crowd() { array<Crowd> more(1); } }
class Mirror { int get_depth() property { return this.depth + 1; } }

void caught(const string &in route) { println(route + ": " + getExceptionInfo()); }
void guarded() { Guard guard; direct(0); }

void main() {
    try { direct(0); } catch { caught("direct"); }
    try { tail(0); } catch { caught("tail call"); }
    try { ping(0); } catch { caught("mutual"); }
    try { walkers[0].walk(0); } catch { caught("virtual"); }
    try { step(0); } catch { caught("function handle"); }
    try { Nested nested; } catch { caught("constructor"); }
    try { Crowd crowd; } catch { caught("constructor of an element"); }
    try { Mirror mirror; int depth = mirror.depth; } catch { caught("accessor"); }
    try { guarded(); } catch { println(live + " alive"); }
}
