// A catch releases every object of its try block, temporaries included, and none from outside it.
// The stock VM leaks one whose slot an earlier scope used, and clears a handle declared just before the try.
final class Item { int id; Item() {} Item(int id) { this.id = id; } ~Item() { println("- " + id); } }
int boom() { throw("boom"); return 0; }
void take(int first, Item@ item) {}

void slotUsedBefore() {
    { Item earlier(1); }
    try { Item inside(2); boom(); } catch { println("caught"); }
}

void temporaryInSlotUsedBefore() {
    { Item@ earlier = Item(3); }
    try { take(boom(), Item(4)); } catch { println("caught"); }
}

void declaredJustBefore() {
    Item@ kept;
    try { @kept = Item(5); boom(); } catch { println("kept " + (kept !is null)); }
    println("leaving");
}

void declaredAtTheStart() {
    try { Item@ inside; @inside = Item(6); boom(); } catch { println("caught"); }
}

void main() {
    slotUsedBefore();
    temporaryInSlotUsedBefore();
    declaredJustBefore();
    declaredAtTheStart();
}
