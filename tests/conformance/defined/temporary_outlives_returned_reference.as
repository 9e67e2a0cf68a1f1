// A temporary lives until the reference that it returned has been written. The stock VM writes to freed memory.
final class Cell {
    int key = 1;
    ~Cell() { println("~Cell " + key); }
    int &opIndex(uint) { return key; }
}

void main() { Cell()[0] += 6; }
