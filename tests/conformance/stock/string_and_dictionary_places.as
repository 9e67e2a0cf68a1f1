// One side of an assignment moves or replaces what the other side names.
dictionary values;
string text = "a global that is too long to be short";
int count;

string growingKey() {
    for (int i = 0; i < 40; i++) values["key " + count++] = i;
    return "target";
}

int wipe() {
    values.deleteAll();
    return 3;
}

uint8 replaceText() {
    text = "another text that is long " + count;
    return 1;
}

void shorten(uint8 &out letter) {
    letter = 66;
    text = "short";
}

void main() {
    values["source"] = text + count;
    values[growingKey()] = values["source"];
    println(string(values["target"]));
    values["kept"] = wipe();
    println(values.getSize() + " " + (int(values["kept"]) + growingKey().length()));

    text[1] += replaceText();
    println(text);
    string copy;
    text[0] = (copy = text)[1];
    println(text + " " + copy);
    shorten(text[2]);
    (text += "x") += "y";
    text += text + text;
    println(text);
}
