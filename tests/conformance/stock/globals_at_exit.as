// Globals are destroyed in the order of their declaration, and the last cycle's destructors find it whole.
final class Noisy { string name; Noisy(const string &in n) { name = n; } ~Noisy() { println("~" + name); } }
class Ring { Ring@ next; int id = 7; ~Ring() { println("~Ring " + id + " " + (next is null)); } }

Noisy first("first");
Noisy@ second = Noisy("second");
array<Noisy@> third = {Noisy("third.0"), Noisy("third.1")};
Noisy@ assignedLater;
namespace inner { Noisy fifth("fifth"); }
Noisy sixth("sixth");
Ring@ ring;

void main() {
    @assignedLater = Noisy("fourth");
    @ring = Ring(); @ring.next = Ring(); @ring.next.next = ring;
    println("main ends");
}
