// The order in which arrays construct, assign and destroy their elements, and what happens when those fail.
int made = 0, failing = -1;
final class Item {
    int id;
    Item() { id = ++made; if (id == failing) throw("constructor"); print(" +" + id); }
    ~Item() { print(" -" + id); }
    Item &opAssign(const Item &in other) { print(" " + id + "=" + other.id); return this; }
}
final class Stubborn { Stubborn &opAssign(const Stubborn &in) { throw("assignment"); return this; } }
final class Shelf { Stubborn kept; }
class Animal { int legs = 4; Animal &opAssign(const Animal &in other) { print(" Animal="); legs = other.legs; return this; } }
class Bird : Animal { string song = "tweet"; }
namespace inner { final class Plain {} }
void step(const string &in name) { print("\n" + name); }

void main() {
    {
        step("sized"); array<Item> items(3);
        step("insertLast"); items.insertLast(items[0]);
        step("insertAt"); items.insertAt(1, items[2]);
        step("filled"); array<Item> others(2, items[0]);
        step("insertAt array"); items.insertAt(1, others);
        step("removeRange"); items.removeRange(1, 3);
        step("grow by assignment"); others = items;
        step("resize"); items.resize(1);
        step("shrink by assignment"); others = items;
        step("end");
    }
    step("failing constructor");
    failing = made + 1;
    try { array<Item> items(3); } catch { print(" caught " + getExceptionInfo()); }
    step("failing opAssign");
    try { array<Stubborn> a(1), b(1); a = b; } catch { print(" caught " + getExceptionInfo()); }
    try { Shelf a, b; a = b; } catch { print(" caught " + getExceptionInfo()); }
    step("parent's opAssign");
    array<Bird> birds(1), copies; birds[0].legs = 2; birds[0].song = "caw"; copies = birds;
    print(" " + copies[0].legs + " " + copies[0].song);
    step("no hooks");
    array<inner::Plain> plain(2);
    try { plain.sortAsc(); } catch { print("\n" + getExceptionInfo()); }
    try { plain.find(plain[0]); } catch { print("\n" + getExceptionInfo()); }
    array<array<int>> rows = {{2}, {1}};
    try { rows.sortAsc(); } catch { print("\n" + getExceptionInfo()); }
    println("\n" + (plain == plain) + " " + rows.find(rows[1]) + " " + plain.findByRef(plain[1]));
}
