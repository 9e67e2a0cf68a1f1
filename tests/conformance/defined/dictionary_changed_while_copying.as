// Keys stay in the order of their insertion, and a constructor or destructor may change the dictionary that runs it.
dictionary values;
bool armed;

void meddle() {
    if (!armed) return;
    armed = false;
    for (int i = 0; i < 100; i++) values["" + i] = i;
    values.deleteAll();
    values["meddled"] = true;
}

class Builder { Builder() { meddle(); } }
class Wrecker { ~Wrecker() { meddle(); } }

void main() {
    values = dictionary = {{"z", 1}, {"a", 2}, {"m", 3}};
    values.delete("z");
    values["z"] = 4;
    values["a"] = 5;
    println(join(values.getKeys(), " "));

    Builder builder;
    armed = true;
    values["copy"] = builder;
    println(join(values.getKeys(), " "));

    @values["handle"] = Wrecker();
    armed = true;
    values["handle"] = "replaced";
    println(join(values.getKeys(), " "));
}
