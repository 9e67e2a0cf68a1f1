// Recursion through destructors and comparisons ends with an exception in the innermost one, which goes no further.
int depth = 0;
bool hasEnded = false;
void dig() { dig(); }

// Once the innermost level has failed, the others stop too.
bool goesOn() {
    if (hasEnded) return false;
    depth++;
    return true;
}

final class Hydra { ~Hydra() { if (depth++ < 50000000) { Hydra next; } } }
final class Digger { ~Digger() { dig(); } }

void sortAgain() {
    if (!goesOn()) return;
    array<int> pair = {2, 1};
    pair.sort(function(a, b) { sortAgain(); return a < b; });
    hasEnded = true;
}

final class Rival {
    int opCmp(const Rival &in) const {
        if (!goesOn()) return 0;
        array<Rival> pair(2);
        pair.sortAsc();
        hasEnded = true;
        return 0;
    }
}

void report(const string &in route) { println(route + " " + (depth > 100)); depth = 0; hasEnded = false; }

void main() {
    { Digger digger; }
    println("inside a destructor");
    { Hydra hydra; }
    report("destructors");
    sortAgain();
    report("sort callbacks");
    Rival first, second;
    bool less = first < second;
    report("opCmp");
}
