// Dropping a chain of a million objects needs no deep recursion, whatever links them. A ring is left to the collector.
const int LENGTH = 1000000;
funcdef void Action();
int deaths = 0;
class Link { Link@ next; }
class Counted { Counted@ next; ~Counted() { deaths++; } }
class Branch { array<Branch@> children; }
class Caller { Action@ next; void act() {} }

void main() {
    Link@ head;
    for (int i = 0; i < LENGTH; i++) { Link link; @link.next = head; @head = link; }
    @head = null;
    println("fields");

    Counted@ counted;
    for (int i = 0; i < LENGTH; i++) { Counted link; @link.next = counted; @counted = link; }
    @counted = null;
    println("destructors " + deaths);

    Branch@ root = Branch();
    for (int i = 0; i < LENGTH / 4; i++) { Branch parent; parent.children.insertLast(root); @root = parent; }
    @root = null;
    println("arrays");

    dictionary@ table = dictionary();
    for (int i = 0; i < LENGTH / 10; i++) { dictionary outer; @outer["inner"] = table; @table = outer; }
    @table = null;
    println("dictionaries");

    Action@ action;
    for (int i = 0; i < LENGTH / 4; i++) { Caller caller; @caller.next = action; @action = Action(caller.act); }
    @action = null;
    println("delegates");

    Link@ last = Link();
    @head = last;
    for (int i = 0; i < LENGTH; i++) { Link link; @link.next = head; @head = link; }
    @last.next = head;
    @head = null; @last = null;
    println("ring");
}
