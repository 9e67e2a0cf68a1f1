"""For values.py: arrays that are returned, copied at their ends, used as queues, sorted and summed into."""

PRELUDE = """
class Cell { int a; Cell() {} Cell(int n) { a = n; } int opCmp(const Cell &in o) const { return a % 5 - o.a % 5; } }
class Holder { array<int> items = {4, 5}; double total; }
array<int>@ keptList; array<int>@ keptRow; Cell@ keptCell; array<int> common = {8, 9}; int turn;
int roll() { turn = turn * 1103515245 + 12345; return (turn >> 16) & 127; }
bool coin() { return (roll() & 3) != 0; }
int digest(const array<int> &in all) {
    int d = 7; for (uint i = 0; i < all.length(); i++) d = d * 3 + all[i]; return d;
}
int digest(const array<Cell> &in all) {
    int d = 0; for (uint i = 0; i < all.length(); i++) d = d * 3 + all[i].a; return d;
}
int digest(const array<array<int>> &in all) {
    int d = 0; for (uint i = 0; i < all.length(); i++) d = d * 5 + digest(all[i]); return d;
}
array<int> near(int n) { array<int> all = {n, 2}; if (coin()) all.insertLast(n + 1); return all; }
array<int> counted(int n) { array<int> all; for (int i = 0; i < n; i++) all.insertLast(roll()); return all; }
array<int> either(int n) { array<int> a = {n, 1}; if (coin()) return a; array<int> b(3, n); return b; }
array<int> watched(int n) { array<int> all = {n, n}; if (coin()) @keptList = all; return all; }
array<int> doubled(array<int> all) { all[0] *= 2; return all; }
array<int> current() { return common; }
array<int>@ lent() { return common; }
array<array<int>> table(int n) { array<array<int>> all(2, near(n)); if (coin()) @keptRow = all[1]; return all; }
array<Cell> cells(int n) { array<Cell> all; for (int i = 0; i < n; i++) all.insertLast(Cell(roll())); return all; }
array<string> words(int n) { array<string> all = {"a word that is not short " + n, "b"}; return all; }
"""
LOCALS = """array<int> a0 = {1, 2}, a1(3, 4), own; own.resize(2); array<int>@ h = {5, 6}; Holder holder; int sum = 0;
array<array<int>> rows = {{1, 2}, {3, 4}}; array<Cell> deck(2); array<string> names(2); array<double> reals = {1, 2};"""
# No array ever has fewer than two elements.
FORMS = {
    "n": ["1", "3", "sum % 7", "{place}[{bit}]", "own[{bit}]", "int(own.length())", "deck[{bit}].a"],
    "bit": ["0", "1", "sum & 1"],
    "length": ["2", "3", "15", "16", "17", "40", "70"],
    "place": ["a0", "a1", "h", "holder.items", "rows[0]", "rows[1]", "common"],
    "changed": ["{place}", "own"],
    "made": ["near({n})", "counted({length})", "either({n})", "watched({n})", "doubled({list})", "current()"],
    "list": ["{place}", "{made}", "{made}", "lent()"],
    "fresh": [
        "mine.insertLast({n});",
        "mine.insertLast(mine[0]);",
        "for (int k = 0; k < {length}; k++) mine.insertLast(k ^ sum);",
        "for (int k = 0; k < {length}; k++) {{ mine.insertLast(mine[1] + k); mine.removeAt(0); }}",
        "mine.insertAt(1, mine);",
        "mine.insertAt(0, {n});",
        "mine.resize({length});",
        "mine.reserve({length});",
        "mine.sortDesc();",
        "mine = a0;",
        "mine[{bit}] += 2;",
        "sum += mine.find(2);",
        "if (coin()) @keptList = mine;",
        'if (!coin()) throw("stop");',
    ],
    "end": [
        "for (uint k = 0; k < mine.length(); k++) sum = sum * 3 + mine[k];",
        "sum += mine[mine.length() - 1];",
        "{changed} = mine;",
        "rows.insertLast(mine); rows.removeAt(0);",
        "rows.insertLast(mine);",
        "array<int> copy = mine; copy[0]++; sum += copy[0] * mine[0];",
        "@h = mine;",
    ],
    "block": ["{statement}", "{statement} {statement}"],
    "statement": [
        "{changed} = {list};",
        "{changed}[{bit}] += 3;",
        "{changed}.insertLast(sum);",
        "{changed}.sortAsc();",
        "{changed}.insertAt(0, a1); own.insertLast(1); own.removeRange(0, 1);",
        "{{ array<int>@ queue = {place}; for (int k = 0; k < {length}; k++) {{ queue.insertLast(k); "
        "if (coin()) queue.removeAt(0); }} }}",
        "try {{ array<int> mine = {list}; {fresh} {fresh} {end} }} catch {{ sum++; }}",
        "try {{ array<int> mine = {{ {n}, 7 }}; {fresh} {fresh} {end} }} catch {{ sum += own[0]; }}",
        "for (int i = 0; i < 3; i++) {{ array<int> mine = {made}; mine.insertLast(i); {end} }}",
        "{{ array<int>@ next = {made}; sum += h[0]; @h = next; }}",
        "@keptList = {place};",
        "rows = table({n});",
        "{{ array<array<int>> grid = table({n}); grid[1][0]++; sum += digest(grid); }}",
        "{{ array<Cell> hand = cells({length}); if (coin()) @keptCell = hand[1]; deck = hand; deck[1].a++; }}",
        "deck.insertLast(Cell(sum & 63)); deck.removeAt(0);",
        "deck.sortAsc();",
        "deck.sort(function(a, b) {{ return a.a % 4 < b.a % 4; }});",
        "deck.sort(function(a, b) {{ return a.a % 3 <= b.a % 3; }});",
        "{{ array<string> more = words({n}); names.insertLast(more[0]); names.removeAt(0); }}",
        "names = words({n});",
        "{{ int at = 1 + ({bit}); sum += rows[at - 1][0]; if (coin()) {{ {statement} }} sum += rows[at - 1][1]; }}",
        "{{ int at = {bit}; for (int k = 0; k < 4; k++) reals[at] += reals[k & 1] * 0.5; }}",
        "{{ array<double>@ same = reals; for (int k = 0; k < 4; k++) {{ reals[0] -= k; same[k & 1] += 1; }} }}",
        "{{ Holder@ same = holder; for (int k = 0; k < 3; k++) holder.total += same.total + k; }}",
        "if (coin()) {{ {block} }} else {{ {block} }}",
        "for (int i = 0; i < 2; i++) {{ {block} }}",
    ],
}
REPORTS = ["digest(a0)", "digest(a1)", "digest(h)", "digest(holder.items)", "digest(rows)", "digest(deck)"]
REPORTS += ["own[1]", "names[1]", "reals[0]", "holder.total"]
KEPT = """if (keptList !is null) println("" + digest(keptList)); if (keptRow !is null) println("" + digest(keptRow));
if (keptCell !is null) println("" + keptCell.a); println("" + digest(common)); common.resize(2);"""
