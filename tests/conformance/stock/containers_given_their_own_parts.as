// A container may be given itself, one of its own elements, or something that only it keeps alive.
class Tree { int id = 0; array<Tree@> children; Tree@ next; string name; }

void main() {
    array<string> names = {"a name that is too long for any small buffer"};
    for (int i = 0; i < 100; i++) names.insertLast(names[0]);
    names.insertAt(0, names[100]);
    println("strings " + names.length() + " " + (names[0] == names[101]));
    array<vec3> points = {vec3(1, 2, 3)};
    for (int i = 0; i < 100; i++) points.insertAt(0, points[i]);
    println("vec3 " + points[0].z);
    array<int> numbers = {1, 2, 3};
    numbers.insertAt(1, numbers);
    println("itself " + numbers[0] + numbers[1] + numbers[2] + numbers[3] + numbers[4] + numbers[5]);
    string text = "abc";
    for (int i = 0; i < 4; i++) text += text;
    text.insert(1, text);
    println("string " + text.length() + " " + text.substr(0, 5));

    Tree root;
    root.children.insertLast(Tree());
    for (int i = 1; i <= 3; i++) { Tree leaf; leaf.id = i; root.children[0].children.insertLast(leaf); }
    root.children = root.children[0].children;
    println("grandchildren " + root.children.length() + " " + root.children[2].id);
    @root.next = Tree();
    root.next.name = "a name that is too long for any small buffer";
    root = root.next;
    println("successor " + root.name.length() + " " + (root.next is null));
    dictionary outer = {{"inner", dictionary = {{"a", 1}, {"b", 2}}}};
    outer = cast<dictionary>(outer["inner"]);
    println("dictionary " + outer.getSize() + " " + int(outer["b"]));
}
