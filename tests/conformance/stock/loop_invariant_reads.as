// What a loop reads again and again may seem not to change. It must see every change, and fail only where it gets to.
class Grid {
    array<int>@ cells;
    array<uint8> bytes = {1, 2, 3, 4};
    int step = 1, limit = 4;
}
class Base { int tag = 1; }
class Wide : Base { double a = 1, b = 2, c = 3, far = 40; }
class Shrinker {
    array<int>@ victim;
    ~Shrinker() { victim.resize(2); }
}
int bound = 5;

int neverReached(Grid@ grid, array<array<int>>@ rows, int row) {
    int sum = 0;
    for (int i = 0; i < 4; i++) {
        if (i > 10) sum += grid.cells[i] + rows[row][i];
        sum++;
    }
    return sum;
}

string failsLate(Grid@ grid, int from) {
    int sum = 0;
    try {
        for (int i = 0; i < 9; i++) {
            if (i >= from) sum += grid.cells[i];
            sum += 100;
        }
    } catch {
        return "" + sum + " " + getExceptionInfo();
    }
    return "" + sum;
}

int throughAlias(Grid@ a, Grid@ b) {
    int sum = 0;
    for (int i = 0; i < a.limit; i += a.step) {
        sum += a.bytes[i % 4];
        b.limit = 12;
        b.step++;
        b.bytes[(i + 2) % 4] += 10;
    }
    return sum;
}

int swapsRows(array<array<int>@>@ rows, Grid@ grid) {
    int sum = 0;
    for (uint i = 0; i < 3; i++) {
        sum = sum * 100 + rows[0][i] + grid.cells[i];
        @rows[0] = rows[1];
        @grid.cells = rows[1];
    }
    return sum;
}

double onlyIfWide(Base@ base) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        Wide@ wide = cast<Wide>(base);
        sum += wide is null ? double(base.tag) : wide.far;
    }
    return sum;
}

int shrinksInDestructor() {
    array<int> numbers = {1, 2, 3, 4, 5};
    Shrinker@ shrinker = Shrinker();
    @shrinker.victim = numbers;
    int sum = 0;
    for (uint i = 0; i < numbers.length(); i++) {
        sum += numbers[i];
        @shrinker = null;
    }
    return sum;
}

int &boundAddress() { return bound; }

int walksRows(const array<array<int>> &in rows) {
    int sum = 0;
    for (uint y = 0; y < rows.length(); y++)
        for (uint x = 0; x < rows[y].length() && int(x) < bound; x++) {
            sum = sum * 3 + rows[y][x];
            if (rows[y][x] == 4) boundAddress() = 2;
        }
    return sum;
}

string readsRow(array<array<int>@>@ rows, int y, int count) {
    int sum = 0;
    try {
        for (int x = 0; x < count; x++) {
            sum += 100;
            sum += rows[y - 1][x];
        }
    } catch {
        return "" + sum + " " + getExceptionInfo();
    }
    return "" + sum;
}

int depth(int n) { return n == 0 ? 1 / n : depth(n - 1) + 1; }

void main() {
    Grid grid;
    array<array<int>> rows = {{1, 2, 3}, {}, {4, 5, 6}, {7, 8, 9}};
    println("unreached " + neverReached(null, null, 0) + neverReached(grid, rows, 99) + neverReached(grid, rows, -1));
    println(failsLate(null, 3));
    println(failsLate(grid, 2));
    @grid.cells = rows[0];
    println(failsLate(grid, 1));
    println(failsLate(null, 20));
    println("alias " + throughAlias(grid, grid));
    array<array<int>@> handles = {rows[0], rows[3]};
    println("swap " + swapsRows(handles, grid));
    println("cast " + onlyIfWide(Base()) + " " + onlyIfWide(Wide()));
    println("destructor " + shrinksInDestructor());
    println("rows " + walksRows(rows));
    handles.insertLast(null);
    println(readsRow(null, 1, 2) + ", " + readsRow(null, 1, 0));
    for (int y = 0; y < 5; y++) println(readsRow(handles, y, 3) + ", " + readsRow(handles, y, 4));
    for (int n = 0; n < 5; n++) {
        try { depth(n); } catch { println("depth " + n + " " + getExceptionInfo()); }
    }
}
