// A dictionaryValue as a field, an element, a parameter and a result, and a weak reference as a value.
class Item { int count = 4; }
class Holder { dictionaryValue value; }

dictionaryValue seven() {
    dictionaryValue value;
    value = 7;
    return value;
}

void show(dictionaryValue value) { println("" + int(value)); }

void main() {
    Item item;
    Holder first, second;
    first.value = item;
    second = first;
    cast<Item>(second.value).count = 9;
    println("" + cast<Item>(first.value).count);

    array<dictionaryValue> list(1), copy;
    list[0] = item;
    copy = list;
    cast<Item>(copy[0]).count = 8;
    list.insertLast(list[0]);
    cast<Item>(list[1]).count = 6;
    println("" + cast<Item>(list[0]).count);

    dictionary values;
    values["first"] = values["second"] = seven();
    show(values["first"]);

    weakref<Item> weak(item), other;
    values.set("weak", weak);
    println(values.get("weak", other) + " " + (other.get() is item) + " " + (cast<Item>(values["weak"]) is item));

    // Stock AngelScript cannot free these once the script has ended.
    first.value = second.value = 0;
    list.resize(0);
    copy.resize(0);
}
