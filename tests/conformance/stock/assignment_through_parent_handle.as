// Assigning through a parent's handle copies the target as what it really is, or fails if the source is less.
class Shape { int x; }
class Circle : Shape { int radius; }
class Loud : Shape { Loud &opAssign(const Loud &in other) { println("Loud.opAssign"); x = other.x; return this; } }

void main() {
    Circle a, b; b.x = 1; b.radius = 5;
    Shape@ target = a, source = b;
    target = source; println("circle " + a.x + " " + a.radius);
    Shape plain;
    try { target = plain; } catch { println(getExceptionInfo()); }
    plain = source; println("sliced " + plain.x);
    Loud c, d; d.x = 9;
    @target = c; @source = d;
    target = source; println("loud " + c.x);
}
