// A temporary dies after a returned reference is written, whatever that refers to. The stock VM releases it before.
int total = 1;
int &sum() { return total; }
final class Cell {
    int key = 6;
    ~Cell() { println("~Cell " + total); }
}

void main() { sum() += Cell().key; }
