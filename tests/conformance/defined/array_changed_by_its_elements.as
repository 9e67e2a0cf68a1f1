// Destructors, constructors, operators and comparisons that an array's method runs may change or drop that array.
// What the array then holds is left open, but no freed memory is touched and every object dies exactly once.
int live = 0, mischief = 0, budget = 0;
array<Imp>@ values;
array<Imp@>@ handles;

void meddle() {
    if (budget-- != 1) return;
    switch (mischief) {
    case 0: values.resize(0); handles.resize(0); break;
    case 1: values.resize(300); handles.resize(300); break;
    case 2: @values = null; @handles = null; break;
    }
}

final class Imp {
    int rank = live;
    Imp() { live++; meddle(); }
    ~Imp() { live--; meddle(); }
    Imp &opAssign(const Imp &in other) { meddle(); rank = other.rank; return this; }
    int opCmp(const Imp &in other) const { meddle(); return other.rank - rank; }
}

void attempt(int method) {
    Imp spare;
    array<Imp> others(4);
    budget = 2;
    switch (method) {
    case 0: values.resize(1); break;
    case 1: values.resize(20); break;
    case 2: values.removeRange(1, 4); break;
    case 3: budget = 1; values.removeAt(2); break;
    case 4: values.insertAt(1, others); break;
    case 5: values.insertLast(spare); break;
    case 6: values = others; break;
    case 7: others = values; break;
    case 8: values.sortAsc(); break;
    case 9: values.find(spare); break;
    case 10: others.resize(6); budget = 1; if (values == others) budget = 0; break;
    case 11: handles.resize(1); break;
    case 12: handles.removeRange(0, 5); break;
    case 13: handles.sortDesc(); break;
    case 14: handles.sort(function(a, b) { meddle(); return a.rank > b.rank; }); break;
    case 15: handles = array<Imp@>(6); break;
    }
}

void main() {
    int attempts = 0;
    for (mischief = 0; mischief < 3; mischief++) {
        for (int method = 0; method < 16; method++) {
            @values = array<Imp>(6);
            @handles = array<Imp@>();
            for (int i = 0; i < 6; i++) handles.insertLast(Imp());
            try { attempt(method); } catch {}
            budget = 0;
            @values = null; @handles = null;
            if (live != 0) println("mischief " + mischief + " in method " + method + " leaves " + live);
            live = 0;
            attempts++;
        }
    }
    println(attempts + " attempts");
}
