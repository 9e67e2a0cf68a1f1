// An entry of a dictionary, or a character of a string, is safe to use while a call frees or moves it.
// Whether the use gives the old value or throws is left open; it never touches freed memory.
const string LONG = "a string that is too long for any small buffer";
dictionary table, other;
string text;

string crowd() { for (int i = 0; i < 1000; i++) table["filler" + i] = i; return "copy"; }
string clear() { table.deleteAll(); return "copy"; }
uint lengthen() { text.resize(100000); return 1; }

final class Crowder { ~Crowder() { crowd(); } }
final class Clearer { ~Clearer() { table.deleteAll(); } }

void main() {
    table["key"] = LONG;
    table[crowd()] = table["key"];
    println("moved " + (string(table["copy"]) == LONG));
    other["copy"] = LONG;
    try { other[clear()] = table["key"]; } catch {}
    string copied = string(other["copy"]);
    println("freed " + (copied == LONG || copied == ""));

    @table["key"] = Crowder();
    table["key"] = 5;
    println("replaced " + int(table["key"]) + " " + table.getSize());
    table.deleteAll();
    @table["key"] = Crowder();
    table.delete("key");
    println("deleted " + table.exists("key") + " " + table.getSize());
    @table["key"] = Clearer();
    table.set("key", 5);
    println("cleared by the old value " + table.getSize());
    @table["a"] = Clearer(); @table["b"] = Clearer();
    table.deleteAll();
    println("cleared while clearing " + table.getSize());

    text = LONG;
    text[lengthen()] = text[0];
    println("character " + text.substr(0, 3));
}
