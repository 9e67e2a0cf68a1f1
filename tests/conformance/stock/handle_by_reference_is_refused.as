// A reference to a handle could point into an array that the callee resizes, so the compiler refuses it.
class Item {}
void replace(Item@ &inout item) { items.resize(5000); @item = Item(); }
array<Item@> items(1);

void main() { replace(items[0]); }
