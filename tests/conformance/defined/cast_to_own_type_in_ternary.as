// A branch of ?: may cast a variable to the type that it already has. The stock VM crashes on this.
class Box { int value = 3; }
Box@ global = Box();

void main() {
    bool yes = true;
    Box@ chosen = yes ? cast<Box>(global) : cast<Box>(global);
    println("" + chosen.value);
}
