// A string that cannot be made is an exception, and leaves its variable as it was.
void main() {
    string text = "kept";
    try { text.resize(4000000000); } catch { println(getExceptionInfo()); }
    try { text = formatInt(1, "", 4000000000); } catch { println(getExceptionInfo()); }
    try { text.split(""); } catch { println(getExceptionInfo()); }
    println(text + " " + formatFloat(1e300).length());
}
