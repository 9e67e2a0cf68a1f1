// Endless recursion that nothing catches is reported at the line of the recursive call.
int dive(int n) { return dive(n + 1) + 1; }

void main() {
    println("diving");
    dive(0);
}
