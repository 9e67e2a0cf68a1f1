// A function's locals die after it has chosen the reference to return. Their destructors cannot make it dangle.
// Whether the use then succeeds or throws is left open; it never touches freed memory.
final class Shelf { array<int> numbers; int &element() { Mover mover; return numbers[0]; } }
Shelf shelf;
final class Cell { int value = 5; }
Cell@ cell;
final class Mover { ~Mover() { shelf.numbers.resize(shelf.numbers.length() + 5000); @cell = null; } }

int &field() { Mover mover; return cell.value; }

void main() {
    shelf.numbers.insertLast(5);
    int read = 5;
    try { read = shelf.element(); } catch {}
    println("element " + read);
    try { shelf.element() = 5; } catch {}
    println("element " + shelf.numbers[0]);
    @cell = Cell();
    try { read = field(); } catch {}
    println("field " + read);
}
