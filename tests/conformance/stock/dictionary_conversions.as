// Each kind of stored value, read back as each other kind.
enum Colour { Red = 3 }
enum Shape { Round = 4 }
interface Named {}
class Base { int id = 1; }
class Derived : Base, Named {}
funcdef int Getter();
funcdef int Reader();
funcdef void Action();

int seven() { return 7; }

void show(dictionary@ values, const string &in key) {
    int64 whole;
    double real;
    bool truth;
    int8 tiny;
    float single;
    string text;
    vec3 vector;
    Base copy;
    Base@ base;
    const Base@ constant;
    Named@ named;
    Reader@ reader;
    Action@ action;
    array<int> list;
    array<int>@ shared;
    print(key + ":");
    if (values.get(key, whole)) print(" int64=" + whole);
    if (values.get(key, real)) print(" double=" + real);
    if (values.get(key, truth)) print(" bool=" + truth);
    if (values.get(key, tiny)) print(" int8=" + tiny);
    if (values.get(key, single)) print(" float=" + single);
    if (values.get(key, text)) print(" string=" + text);
    if (values.get(key, vector)) print(" vec3=" + vector.z);
    if (values.get(key, copy)) print(" Base=" + copy.id);
    if (values.get(key, @base)) print(" Base@=" + (base !is null));
    if (values.get(key, @constant)) print(" const=" + (constant !is null));
    if (values.get(key, @named)) print(" Named@=" + (named !is null));
    if (values.get(key, @reader)) print(" Reader@=" + (reader is null ? 0 : reader()));
    if (values.get(key, @action)) print(" Action@=" + (action !is null));
    if (values.get(key, list)) print(" array=" + list.length());
    if (values.get(key, @shared)) print(" array@=" + (shared !is null));
    println(" | " + int64(values[key]) + " " + double(values[key]) + " " + string(values[key]));
}

void main() {
    Derived derived;
    const Base@ constant = derived;
    Base@ none;
    array<int> list = {1, 2};
    dictionary values = {{"listed int8", int8(-2)}, {"listed uint", 4000000000}, {"listed float", 2.5f},
                         {"listed bool", true}, {"listed enum", Round}, {"listed null", null}};
    @values["handle"] = derived;
    values["copy"] = derived;
    values["int"] = 5;
    values["uint8"] = uint8(200);
    values["float"] = 1.5f;
    values["huge"] = 1e30;
    values["false"] = false;
    values["enum"] = Red;
    values["text"] = "a text that is not a short one";
    values["vec3"] = vec3(1, 2, 3);
    values["base"] = Base();
    values["array"] = list;
    values.set("set int", 6);
    values.set("set float", 6.5f);
    values.set("nested", values["int"]);
    @values["const"] = constant;
    @values["null"] = none;
    Getter@ getter = seven;
    @values["function"] = getter;
    values["nothing"];

    array<string>@ keys = values.getKeys();
    keys.sortAsc();
    for (uint i = 0; i < keys.length(); i++) show(values, keys[i]);
    println(Colour(values["float"]) + " " + Colour(values["listed enum"]) + " " + Colour(values["nothing"]));
}
