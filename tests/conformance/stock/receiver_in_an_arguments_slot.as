// The compiler may keep a method's receiver in the slot that has just held one of the call's arguments.
final class Item {
    int id;
    Item() {}
    Item(int id) { this.id = id; }
    ~Item() { println("- " + id); }
    void meet(Item@ other, Item@ third) { println(id + " meets " + other.id); }
    void copy(Item other) { println(id + " copies " + other.id); }
}
Item@ first, second;

void main() {
    @first = Item(1); @second = Item(2);
    first.meet(Item(3), null);
    first.meet(Item(4), Item(5));
    first.copy(Item(6));
    for (int i = 0; i < 2; i++) (i == 0 ? first : second).meet(Item(7 + i), null);
    Item(9).meet(Item(10), second);
    @first = null; @second = null;
}
