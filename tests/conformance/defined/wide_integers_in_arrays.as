// Arrays sort, find and compare 64-bit integers on all their bits. The stock array looks at the low 32.
string show(const array<int64> &in values) { string text; for (uint i = 0; i < values.length(); i++) text += " " + values[i]; return text; }

void main() {
    array<int64> signed = {4294967297, 2, -4294967296, 8589934592, 1};
    println("find " + signed.find(1) + " " + signed.find(0));
    signed.sortAsc(); println("ascending" + show(signed));
    signed.sortDesc(); println("descending" + show(signed));
    array<uint64> unsigned = {18446744069414584320, 7, 4294967296};
    unsigned.sortAsc(); println("unsigned " + unsigned[0] + " " + unsigned[1] + " " + unsigned[2]);
    array<int64> one = {1}, other = {4294967297};
    println("equal " + (one == other));
}
