// A catch discards the arguments that were waiting for a call, however often it runs. The stock VM's stack overflows.
int live = 0;
final class Token { Token() { live++; } ~Token() { live--; } }
int boom() { throw("boom"); return 0; }
void take(int first, double a, double b, string text, Token@ token, Token copy) {}
class Receiver { void take(Token@ token, string text) {} }

void main() {
    int catches = 0;
    Receiver@ nobody;
    for (int i = 0; i < 100000; i++) {
        try { take(boom(), i, i, "text " + i, Token(), Token()); } catch { catches++; }
        try { nobody.take(Token(), "text " + i); } catch { catches++; }
    }
    println(catches + " catches, " + live + " alive");
}
