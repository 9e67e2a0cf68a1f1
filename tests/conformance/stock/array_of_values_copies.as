// An array copies the objects that it holds by value. Whatever a constructor or an opAssign does still happens.
int made = 0;

class Point {
    int x = 7, y;
    string label = "a label too long to be short";
    Point@ link;
    Point() { y = x + 1; }
    Point(int value) { x = value; y = -value; label += value; }
}

class Marker : Point {
    int extra = 3;
}

class Counted {
    int number;
    Counted() { number = ++made; }
}

class Indirect : Counted {}

class Assigned {
    int copies = 0;
    Assigned &opAssign(const Assigned &in other) { copies = other.copies + 1; return this; }
}

string show(const Point &in p) { return p.x + " " + p.y + " " + p.label + (p.link is null ? "" : " linked"); }

void main() {
    array<Point> points;
    Point first(1);
    @first.link = Point(9);
    points.insertLast(first);
    first.x = 100;
    points.insertLast(Point(2));
    points.insertLast(Marker());
    points.insertAt(0, Point(3));
    for (int i = 0; i < 20; i++) points.insertLast(points[i]);
    println(show(points[0]) + ", " + show(points[1]) + ", " + show(points[3]) + ", " + show(points[23]));
    println("" + (points[1].link is first.link) + " " + (cast<Marker>(points[3]) is null));

    array<Point> copy = points;
    copy[0].x = -1;
    points.resize(25);
    println(show(points[0]) + ", " + show(copy[21]) + ", " + show(points[24]));

    array<Indirect> counted;
    Indirect one;
    counted.insertLast(one);
    counted.insertAt(0, one);
    array<Indirect> again = counted;
    println("made " + made + " " + again[1].number);

    array<Assigned> assigned;
    Assigned original;
    assigned.insertLast(original);
    println("copies " + assigned[0].copies);
}
