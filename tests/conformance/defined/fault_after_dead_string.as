// A fault right after a string has died unwinds like any other. The stock VM destroys that string twice.
class Box { int value = 1; }
const string LONG = "a string that is too long for any small buffer";

int divide(int a, int b) { { string dead = LONG + a; } return a / b; }
int remainder(int a, int b) { println("" + (LONG + a).length()); return a % b; }
int power(int a, int b) { { string dead = LONG + a; } return a ** b; }
int read(Box@ box) { { string dead = LONG + "!"; } return box.value; }

void main() {
    try { divide(1, 0); } catch { println(getExceptionInfo()); }
    try { remainder(1, 0); } catch { println(getExceptionInfo()); }
    try { power(10, 40); } catch { println(getExceptionInfo()); }
    try { read(null); } catch { println(getExceptionInfo()); }
}
