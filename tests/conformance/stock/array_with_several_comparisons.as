// An array cannot choose between two comparisons that both fit.
class Twin {
    int opCmp(const Twin &in other) const { return 0; }
    int opCmp(const Twin @other) const { return 0; }
    bool opEquals(const Twin &in other) const { return true; }
    bool opEquals(const Twin @other) const { return true; }
}

void main() {
    array<Twin> twins(2);
    try { twins.sortAsc(); } catch { println(getExceptionInfo()); }
    try { twins.find(twins[1]); } catch { println(getExceptionInfo()); }
}
