// `s = s + a + b` reads `s` at its turn, and leaves it alone if a later part throws.
string global = "a global that is longer than a short string";

class Log {
    string text = "log";
    array<string> lines = {"first", "second"};

    string replace() {
        text = "replaced";
        return "!";
    }

    void add(int number) {
        text = text + number;
        text = text + "," + text + formatInt(number, "0", 3);
        println(text);
        text = text + "<" + replace() + ">";
        lines[number % 2] = lines[number % 2] + lines[0] + "/" + lines[1];
    }
}

string fail(int number) {
    if (number > 0) throw("failed");
    return "fine";
}

string overwrite(string &out text) {
    text = "overwritten";
    return "?";
}

void main() {
    Log log;
    Log@ missing;
    string kept = global, local = "a local that is longer than a short string";
    for (int i = 0; i < 2; i++) {
        log.add(i);
        global = global + i + global.length() + global.substr(0, 3);
        local = local + local + i;
        try {
            local = local + "[" + fail(i) + "]";
        } catch {
            println("caught with " + local);
        }
        try {
            global = global + "[" + missing.text;
        } catch {
            println("caught with " + global);
        }
    }
    println(kept + "\n" + log.text + "\n" + join(log.lines, " "));
    local = local + "(" + overwrite(local) + ")";
    println(local);
}
