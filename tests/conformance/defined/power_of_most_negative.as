// A power of the most negative integer overflows like any other. The stock VM gives zero.
void main() {
    int narrow = -2147483647 - 1;
    int64 wide = -9223372036854775807 - 1;
    try { println("" + narrow ** 3); } catch { println(getExceptionInfo()); }
    try { println("" + wide ** 2); } catch { println(getExceptionInfo()); }
}
