// A handle output starts null, even when the caller discards it, and is stored after the call into what is then there.
final class Item { int id; Item(int id) { this.id = id; } }
array<Item@> items(1);

void make(Item@ &out made) { println("starts null " + (made is null)); @made = Item(4); }
void makeAndGrow(Item@ &out made) { items.resize(5000); @made = Item(5); }
void makeAndEmpty(Item@ &out made) { items.resize(0); @made = Item(6); }
void inspect(Item@ &in item) { items.resize(0); println("input " + item.id); }

void main() {
    for (int i = 0; i < 2; i++) make(void);
    makeAndGrow(@items[0]);
    println("grown " + items[0].id);
    inspect(items[0]);
    items.resize(1);
    try { makeAndEmpty(@items[0]); } catch { println(getExceptionInfo()); }
}
