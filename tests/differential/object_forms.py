"""For values.py: small objects that are copied, aliased, returned and dropped inside one another."""

PRELUDE = """
class Pair { int a = 1, b = 2; Pair() {} Pair(int x, int y) { a = x; b = y; }
    Pair &opAssign(const Pair &in o) { a = o.a; b = o.b; return this; }
    Pair opAdd(const Pair &in o) const { return Pair(a + o.a, b ^ o.b); } }
class Box { Pair low, high; string name = "a name that is not short"; array<int> marks; Pair@ link; }
class Shelf { Box box; int count = 3; }
Pair@ keptPair; Box@ keptBox; array<int>@ keptMarks; int turn;
bool coin() { turn = turn * 1103515245 + 12345; return (turn & 0x30000) != 0; }
string show(const Pair &in p) { return p.a + "," + p.b; }
string show(const Box &in b) {
    string text = show(b.low) + ";" + show(b.high) + ";" + b.name + (b.link is null ? "" : show(b.link));
    for (uint i = 0; i < b.marks.length(); i++) text += "/" + b.marks[i];
    return text;
}
Box around(const Pair &in p) { Box b; b.low = p; if (coin()) return b; b.high = p + p; b.marks.insertLast(p.a); return b; }
Box grown(Box b) { b.high.a++; b.name += "+"; b.marks.insertLast(b.low.b); return b; }
Pair larger(const Pair &in p, const Pair &in q) { return p.a > q.a ? p : q; }
void fill(Box &out b, int n) { b.low = Pair(n, n); b.name = "filled"; }
array<Box> both(const Box &in b) { array<Box> all; all.insertLast(b); all.insertLast(grown(b)); return all; }
array<Pair> corners(const Box &in b) { array<Pair> all = {b.low, b.high}; if (coin()) @keptPair = all[1]; return all; }
"""
LOCALS = """Pair p0, p1(3, 4); Box b0, b1; Shelf s0, s1; Pair@ hp = Pair(5, 6); Box@ hb = Box();
array<Box> boxes(2); array<Pair> pairs(2); array<int> table = {1, 2, 3}; array<int> counts(3, 7); int sum = 0;"""
# Each {kind} is replaced by one of its forms. A place can be assigned.
FORMS = {
    "n": ["1", "2", "sum % 5", "{pair_place}.a", "{pair}.b", "table[{bit}]", "counts[{bit}]"],
    "bit": ["0", "1", "sum & 1"],
    "pair_place": ["p0", "p1", "hp", "{box_place}.low", "{box_place}.high", "pairs[{bit}]"],
    "box_place": ["b0", "b1", "hb", "s0.box", "s1.box", "boxes[{bit}]"],
    "pair": ["{pair_place}", "{pair_place}", "Pair({n}, 9)", "({pair_place} + {pair})", "larger({pair_place}, {pair})"],
    "box": ["{box_place}", "{box_place}", "around({pair})", "grown({box})"],
    "block": ["{statement}", "{statement} {statement}"],
    "statement": [
        "{pair_place} = {pair};",
        "{box_place} = {box};",
        "s0 = s1;",
        "s1 = s0;",
        "{pair_place}.a += 3;",
        "sum += {n};",
        "table[{bit}] += 5;",
        "counts[{bit}] = sum;",
        "{box_place}.name[0] = 65 + (sum & 7);",
        "{box_place}.marks.insertLast(sum);",
        "{{ Pair@ next = {pair}; @hp = next; }}",
        "{{ Box@ next = {box}; @hb = next; }}",
        "@{box_place}.link = {pair_place};",
        "@keptBox = {box_place};",
        "@keptMarks = {box_place}.marks;",
        "fill(b1, sum);",
        "boxes = both({box});",
        "pairs = corners({box});",
        "pairs.insertLast({pair} + p0); pairs.removeAt(0);",
        "boxes.insertLast(grown({box})); boxes.removeAt(0);",
        "{{ Pair@ old = hp; @hp = Pair(sum, 1); sum += old.a; }}",
        "{{ Box inner = {box}; {statement} b0 = inner; }}",
        "{{ Pair@ either = coin() ? @p0 : @p1; either.b++; }}",
        "if (coin()) {{ {block} }} else {{ {block} }}",
        "for (int i = 0; i < 3; i++) {{ {block} }}",
        # The stock VM would give the exception to a `try` that came right after it.
        'try {{ {block} if (coin()) throw("stop"); turn++; {block} }} catch {{ sum++; }}',
    ],
}
REPORTS = ["show(p0)", "show(p1)", "show(hp)", "show(b0)", "show(b1)", "show(hb)", "show(s0.box)", "show(s1.box)"]
REPORTS += ["show(boxes[1])", "show(pairs[1])", "table[1]", "counts[0]"]
KEPT = """if (keptPair !is null) println(show(keptPair)); if (keptBox !is null) println(show(keptBox));
if (keptMarks !is null) println("" + keptMarks.length());"""
