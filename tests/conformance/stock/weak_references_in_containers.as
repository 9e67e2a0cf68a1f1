// Weak references as elements and entries, and between the const and mutable kinds.
class N {
    int id;
    N(int i) { id = i; }
    N() {}
}
class M : N {
    M() { super(5); }
}
interface I {}
final class J : I {}
void main() {
    N@ a = N(1);
    weakref<N> w(a), w2;
    const_weakref<N> c(a);
    array<weakref<N>> ws;
    ws.insertLast(w);
    ws.insertLast(w2);
    ws.insertLast(weakref<N>(M()));
    println("" + ws.find(w) + " " + ws.find(w2) + " " + (ws[2].get() is null) + " " + (w == w2) + " " + (w is a) + " " +
            (w2 is null));
    @w2 = a;
    println("" + (w == w2));
    array<weakref<N>> copy = ws;
    println("" + (copy == ws));
    dictionary d;
    d.set("w", w);
    weakref<N> back;
    println("" + d.get("w", back));
   @ c = w;
    N@ s = w;
    println("" + s.id + c.get().id);
   @ s = null;
   @ a = null;
    println("" + (w.get() is null) + (w is null) + (w == w2) + (c.get() is null));
    ws.removeAt(0);
    ws.resize(5);
    println("" + ws.length());
    array<int> x = {1};
    weakref<M> wm;
    {
        M m;
       @ wm = m;
        println("" + wm.get().id);
    }
    println("" + (wm.get() is null));
}
