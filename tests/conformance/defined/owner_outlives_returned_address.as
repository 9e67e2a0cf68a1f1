// The only handle to an object lasts until an address inside that object has been used.
class Note {
    string text = "a text that is too long to be stored in place";
    dictionary tags = {{"size", 3}};
    int count = 5;
    int &pick(int depth) {
        if (depth > 0) return pick(depth - 1);
        return count;
    }
}
Note@ current = Note();

Note@ replace() {
    @current = Note();
    return null;
}

void main() {
    Note@ first = current;
    replace();
    println("" + first.text[2]);
    Note@ second = current;
    replace();
    println("" + int(second.tags["size"]));
    Note@ third = current;
    replace();
    println("" + (third.pick(2) += 2));
    string base = current.text;
    println("" + ((base + "!")[0] += 1));
}
