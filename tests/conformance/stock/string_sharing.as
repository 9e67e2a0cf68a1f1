// Copies of a string are independent, at every length, and a string may be its own argument.
class Label { string text; }

string global = "a global that is too long to be short";

void shout(string text) { text[0] = 33; }

void appendGlobal(const string &in text) {
    global += "!";
    println(text);
}

void main() {
    string grown;
    for (int i = 0; i < 40; i += 3) {
        grown += "abc";
        string copy = grown, twice = grown;
        copy[0] = 88;
        twice += twice;
        twice.insert(1, twice);
        twice.erase(2, i * 3);
        shout(grown);
        println(grown + " " + copy + " " + twice + " " + (copy < grown) + " " + (twice.substr(0, 1) == "a"));
    }

    Label first, second;
    first.text = grown;
    second = first;
    second.text[1] = second.text[2];
    second.text[3]++;
    second.text.resize(5);
    println(first.text + " " + second.text);

    array<string> rows(2, grown);
    rows[0][4] = 95;
    rows[1] += rows[0];
    println(join(rows, "|"));

    for (int i = 0; i < 2; i++) {
        string literal = "a literal that is too long to be short";
        println(literal);
        literal[0] = 65;
    }
    appendGlobal(global);

    string before = grown;
    string after = before + "?";
    before += 1;
    before = 2.5 + before + before.length();
    println(before + " " + after);
    after = after + after;
    after = after.substr(40, 8);
    println(after);
}
