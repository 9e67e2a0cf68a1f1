// An object dies at its last release, even if its class could form a cycle. The stock VM waits for its collector.
funcdef void Action();
class Node { int id; Node@ next; Node(int id) { this.id = id; } ~Node() { println("- " + id); } void act() {} }

void main() {
    { Node first(1); @first.next = Node(2); }
    println("chain");
    { array<Node@> nodes = {Node(3)}; }
    println("array");
    { dictionary table; @table["key"] = Node(4); }
    println("dictionary");
    { Action@ action = Action(Node(5).act); }
    println("delegate");
    weakref<Node> weak;
    { Node node(6); @weak = node; }
    println("expired " + (weak.get() is null));
}
