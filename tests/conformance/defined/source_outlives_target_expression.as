// The source of an assignment is found before its target, and stays valid whatever finding the target releases.
final class Part { int id = 0; }
final class Body { vec3 position; string name; Part part; array<int> list; }
Body@ source;
Body target;

void renew() {
    @source = Body();
    source.position = vec3(1, 2, 3);
    source.name = "a name that is too long for any small buffer";
    source.part.id = 9;
    source.list.insertLast(4);
}
Body@ dropSource() { @source = null; return target; }

void main() {
    renew(); dropSource().position = source.position; println("vec3 " + target.position.z);
    renew(); dropSource().position += source.position; println("vec3 += " + target.position.z);
    renew(); dropSource().name = source.name; println(target.name);
    renew(); dropSource().name += source.name; println("string += " + target.name.length());
    renew(); dropSource().part = source.part; println("object " + target.part.id);
    renew(); dropSource().list = source.list; println("array " + target.list[0]);
}
