// Asking for a size that cannot exist is an exception, and leaves the value as it was. The stock VM aborts or thrashes.
void main() {
    string text = "intact";
    try { text.resize(0xffffffff); } catch { println("resize " + text); }
    try { text = formatInt(1, "", 0x7fffffff); } catch { println("formatInt " + text); }
    try { text = formatFloat(1, "", 0x7fffffff, 2); } catch { println("formatFloat " + text); }
    array<string> names = {"intact"};
    try { names.resize(0xfffffff0); } catch { println("array " + names.length() + " " + names[0]); }
}
