// Searches and edits at the ends of a string, with empty arguments and with NUL bytes.
void search(const string &in text, const string &in sought, int start) {
    print(" " + text.findFirst(sought, start) + "," + text.findLast(sought, start));
    print("," + text.findFirstOf(sought, start) + "," + text.findLastOf(sought, start));
    print("," + text.findFirstNotOf(sought, start) + "," + text.findLastNotOf(sought, start));
}

void main() {
    array<string> texts = {"", "a", "abab", "\xff\0ab\0", "aaaaaaaaaaaaaaaaaaab"};
    array<string> soughts = {"", "a", "ab", "\0", "\xff", "ababa"};
    array<int> starts = {-7, -1, 0, 1, 3, 4, 5, 100};
    for (uint t = 0; t < texts.length(); t++) {
        for (uint s = 0; s < soughts.length(); s++) {
            for (uint i = 0; i < starts.length(); i++) search(texts[t], soughts[s], starts[i]);
            println(" " + texts[t].opCmp(soughts[s]));
        }
        for (uint i = 0; i < starts.length(); i++)
            print(" " + texts[t].substr(starts[i]).length() + "," + texts[t].substr(1, starts[i]).length());
        println("");
    }

    string text = "abc";
    try { text.insert(4, "x"); } catch { println(getExceptionInfo()); }
    try { text.erase(4); } catch { println(getExceptionInfo()); }
    try { text[3] = 0; } catch { println(getExceptionInfo()); }
    try { throw("cut\0here"); } catch { println(getExceptionInfo()); }
    text.erase(3);
    text.insert(3, "d");
    text.resize(20);
    println(text.substr(0, 4) + text[19] + text.length());

    array<string>@ parts = "a\0b,c\0d".split(",");
    println(parts[0].length() + " " + parts[1].length() + " " + "".split(",").length() + " " + "aaa".split("aa")[1]);
    println("[" + formatInt(5, "0", -4) + "][" + formatFloat(1.5, "", 0, -1) + "][" + formatUInt(255, "+Hh", 4) + "]");
}
