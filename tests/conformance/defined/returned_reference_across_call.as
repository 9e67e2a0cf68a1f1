// A reference that a function returns stays safe to read while later code frees or moves what it points into.
// Whether the read gives the old value or an exception is left open; it never gives anything else.
const string LONG = "a string that is too long for any small buffer";
final class Bag { string name = LONG; vec3 point = vec3(1, 2, 3); string &nameOf() { return name; } vec3 &pointOf() { return point; } }
Bag@ bag;
final class Shelf {
    array<string> names;
    array<vec3> points;
    string &firstName() { return names[0]; }
    vec3 &firstPoint() { return points[0]; }
}
Shelf shelf;
array<string> textOut(1);
array<vec3> pointOut(1);

string &bagName() { return bag.name; }
Bag@ &theBag() { return bag; }

void renew() { @bag = Bag(); shelf.names.resize(1); shelf.names[0] = textOut[0] = LONG; shelf.points.resize(1); shelf.points[0] = pointOut[0] = vec3(1, 2, 3); }
uint grow() { shelf.names.resize(5000); shelf.points.resize(5000); return 0; }
uint drop() { @bag = null; shelf.names = array<string>(); shelf.points = array<vec3>(); return 0; }
void check(const string &in label) { println(label + " " + (textOut[0] == LONG && pointOut[0] == vec3(1, 2, 3))); renew(); }
void use(Bag &held) { drop(); textOut[0] = held.name; }

void main() {
    renew();
    try { textOut[grow()] = shelf.firstName(); } catch {} check("moved string");
    try { pointOut[grow()] = shelf.firstPoint(); } catch {} check("moved vec3");
    try { textOut[drop()] = shelf.firstName(); } catch {} check("freed string");
    try { pointOut[drop()] = shelf.firstPoint(); } catch {} check("freed vec3");
    try { textOut[drop()] = bagName(); } catch {} check("field from a function");
    try { textOut[drop()] = bag.nameOf(); } catch {} check("string from a method");
    try { pointOut[drop()] = bag.pointOf(); } catch {} check("vec3 from a method");
    try { use(theBag()); } catch {} check("object");
}
