// Assigning a handle retains the new object, stores it, and releases the old one last. The stock VM releases first.
final class Item { int id; Item(int id) { this.id = id; } ~Item() { println("- " + id); } }
final class Grower { ~Grower() { if (!grows) return; grows = false; for (int i = 0; i < 1000; i++) growers.insertLast(null); } }
final class Watcher { int id; Watcher(int id) { this.id = id; } ~Watcher() { println(id + " sees " + (seen is null ? 0 : seen.id)); } }
final class Emptier { ~Emptier() { if (empties) { empties = false; emptiers.resize(0); } } }
array<Grower@> growers;
array<Emptier@> emptiers;
Watcher@ seen;
Item@ only;
bool grows = true, empties = true;

void main() {
    Item@ local = Item(1);
    @local = local;
    println("local " + local.id);
    @only = Item(2);
    @only = only;
    println("global " + only.id);
    array<Item@> items;
    items.insertLast(Item(3));
    @items[0] = items[0];
    println("element " + items[0].id);
    @local = null; @only = null; items.resize(0);

    growers.insertLast(Grower());
    Grower next;
    @growers[0] = next;
    println("grown " + growers.length() + " " + (growers[0] is next));

    emptiers.insertLast(Emptier());
    @emptiers[0] = Emptier();
    println("emptied " + emptiers.length());

    @seen = Watcher(1);
    @seen = Watcher(2);
    @seen = null;
}
