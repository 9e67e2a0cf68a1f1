// Which function handles are the same, also inside arrays.
funcdef int F(int);
int one(int x) { return x; }
int two(int x) { return 2; }
class K {
    int m(int x) { return x; }
}
void main() {
    F@ f = one;
    F@ g = one;
    println("" + (f is g));
    array<F@> fs = {one, two};
    println("" + fs.findByRef(two));
    K k;
    F@ d = F(k.m);
    F@ e = F(k.m);
    println("" + (d is e));
    try {
        println("" + fs.find(two));
    } catch {
        println(getExceptionInfo());
    }
    array<F@> gs = fs;
    println("" + (gs == fs));
    K@ nul;
    try {
        F@ z = F(nul.m);
        println("made " + (z is null));
    } catch {
        println(getExceptionInfo());
    }
    array<int> q = {3, 1, 2};
    array<int>::less@ l;
    try {
        q.sort(l, 0, 1);
        println("ok");
    } catch {
        println(getExceptionInfo());
    }
}
