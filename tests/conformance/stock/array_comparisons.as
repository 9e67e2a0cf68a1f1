// Which opCmp and opEquals an array uses, for each kind of element.
enum E { A = 3, B = -1, C = 7 }
class P {
    int v;
    P() {}
    P(int x) { v = x; }
    bool opEquals(const P@ o) const { return o !is null && o.v == v; }
    int opCmp(const P@ o) const { return v - o.v; }
}
class Q : P {
    Q(int x) { super(x); }
    int opCmp(const P@ o) const {
        print("q");
        return v - o.v;
    }
}
interface Cmp {
    int opCmp(const Cmp@ o) const;
    int get() const;
}
class R : Cmp {
    int v;
    R(int x) { v = x; }
    int get() const { return v; }
    int opCmp(const Cmp@ o) const { return v - o.get(); }
}
class ByVal {
    int opCmp(ByVal o) const { return 0; }
}
class NC {
    int v;
    int opCmp(const NC &in o) { return v - o.v; }
}
void main() {
    array<E> e = {C, A, B};
    e.sortAsc();
    println("" + e[0] + e[1] + e.find(C));
    array<bool> b = {true, false, true};
    b.sortAsc();
    println("" + b[0] + b.find(true));
    array<uint8> u = {200, 3, 255};
    u.sortDesc();
    println("" + u[0] + u[2]);
    array<int8> s = {-3, 5, -100};
    s.sortAsc();
    s.reverse();
    println("" + s[0]);
    array<P@> p = {P(3), Q(1), P(2)};
    p.sortAsc();
    println("" + p[0].v + p.find(P(2)));
    p.insertAt(1, null);
    println("" + p.find(null) + p.find(P(3)) + p.findByRef(null));
    array<Cmp@> c = {R(2), R(1)};
    c.sortAsc();
    println("" + c[0].get() + c.find(R(2)));
    array<ByVal> bv(2);
    try {
        bv.sortAsc();
        println("sorted");
    } catch {
        println(getExceptionInfo());
    }
    array<const NC@> nc = {NC(), NC()};
    try {
        nc.sortAsc();
        println("sorted");
    } catch {
        println(getExceptionInfo());
    }
    array<vec3> v = {vec3(1, 2, 3), vec3(0, 0, 0)};
    try {
        println("" + v.find(vec3(0, 0, 0)));
    } catch {
        println(getExceptionInfo());
    }
    try {
        v.sortAsc();
    } catch {
        println(getExceptionInfo());
    }
    println("" + (v == v));
    array<string> st = {"b", "a"};
    println("" + st.findByRef(st[1]) + st.findByRef("a") + st.find(5, "a"));
    array<int> in1 = {4, 5};
    println("" + in1.findByRef(in1[1]));
    array<dictionary> ds(2);
    ds[0]["k"] = 1;
    ds.insertLast(ds[0]);
    ds[0]["k"] = 2;
    println("" + int(ds[2]["k"]));
    try {
        ds.find(ds[0]);
    } catch {
        println(getExceptionInfo());
    }
    array<array<int>> g(2, array<int>(3, 7));
    g[0][0] = 1;
    println("" + g[1][0] + g.find(g[1]));
    array<array<int>@> gh = {g[0], null, g[1]};
    println("" + gh.find(g[1]));
    try {
        in1.removeRange(2, 1);
        in1.removeRange(9, 0);
        println("fine");
        in1.removeRange(3, 1);
    } catch {
        println(getExceptionInfo());
    }
    array<int> em;
    try {
        em.sort(function(a, b) { return a < b; });
        println("ok");
    } catch {
        println(getExceptionInfo());
    }
    em.sortAsc();
    try {
        em.removeLast();
    } catch {
        println(getExceptionInfo());
    }
    try {
        em.reserve(0x7fffffff);
    } catch {
        println(getExceptionInfo());
    }
    array<dictionaryValue> dv(2);
    dv[0] = 3;
    dv.insertLast(dv[0]);
    dv.removeAt(0);
    println("" + int(dv[1]));
}
