// When a dictionary copies an object, and what becomes of a value while the dictionary grows.
class Plain {
    int id;
    Plain() { println("construct"); }
    ~Plain() { println("destroy " + id); }
    Plain &opAssign(const Plain &in other) {
        id = other.id + 10;
        println("assign " + id);
        return this;
    }
}

class Copyable {
    int id;
    Copyable() {}
    Copyable(const Copyable &inout other) { id = other.id + 100; }
}

class Unmakeable {
    Unmakeable(int id) {}
}

void main() {
    dictionary values;
    Plain plain;
    values["plain"] = plain;
    println("replace");
    values.set("plain", plain);
    println("copy");
    dictionary other = values;
    println("clear");
    other.deleteAll();
    values.delete("plain");

    Copyable copyable;
    values.set("copyable", copyable);
    println("copied " + cast<Copyable>(values["copyable"]).id);

    Unmakeable unmakeable(1);
    try { values.set("unmakeable", unmakeable); } catch { println(getExceptionInfo()); }

    values["0"] = "a text that is handed from key to key";
    for (int i = 1; i < 70; i++) values["" + i] = values["" + (i - 1)];
    println(string(values["69"]));

    array<int> list = {1};
    values["list"] = list;
    dictionaryValue held = values["list"];
    cast<array<int>>(values["list"]).insertLast(2);
    println("" + list.length() + cast<array<int>>(held).length() + cast<array<int>>(values["list"]).length());

    const dictionary@ frozen = values;
    try { frozen["missing"]; } catch { println(getExceptionInfo()); }
}
