// Conversion operators that return a value type, on an object that is not in a variable.
class Tag {
    int id = 3;
    string opImplConv() const { return "tag " + id; }
    vec3 opConv() const { return vec3(id, 0, 0); }
}
Tag@ single = Tag();
array<Tag@> all = {Tag()};

void main() {
    string text = single;
    println(text);
    all[0].id = 4;
    text = all[0];
    println(text + " " + vec3(all[0]).x);
}
