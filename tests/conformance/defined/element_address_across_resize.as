// An element whose array is resized in mid-expression is found again by its index, or else is out of bounds.
array<vec3> points;
array<string> names;

uint grow() { points.resize(points.length() + 5000); names.resize(names.length() + 5000); return 1; }
uint shrink() { points.resize(1); names.resize(1); return 0; }

void main() {
    points.insertLast(vec3(1, 2, 3));
    names.insertLast("a name that is too long for any small buffer");
    points[grow()] = points[0];
    println("vec3 " + points[1].z);
    names[grow()] = names[0];
    println(names[1]);
    points[grow()] += points[0];
    println("vec3 += " + points[1].z);
    names[grow()] += names[0];
    println("string += " + names[1].length());

    try { points[shrink()] = points[1]; println("copied a vec3 that is gone"); } catch { println(getExceptionInfo()); }
    grow();
    try { names[shrink()] = names[1]; println("copied a string that is gone"); } catch { println(getExceptionInfo()); }
}
