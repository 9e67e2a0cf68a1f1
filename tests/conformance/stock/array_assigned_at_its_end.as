// Assigning from an array that is about to end is still a copy, to anyone who holds the array or an element of either.
class Cell {
    int value;
}

array<int>@ keptNumbers;
Cell@ keptCell;
array<int>@ keptRow;

array<int> numbers(bool keep) {
    array<int> result = {1, 2, 3};
    if (keep) @keptNumbers = result;
    return result;
}

array<Cell> cells(int first, bool keep) {
    array<Cell> result(2);
    result[0].value = first;
    result[1].value = first + 1;
    if (keep) @keptCell = result[1];
    return result;
}

array<array<int>> rows(bool keep) {
    array<array<int>> result = {{1}, {2, 3}};
    if (keep) @keptRow = result[1];
    return result;
}

array<string> words() {
    array<string> result = {"short", "one that is too long to be short"};
    return result;
}

void borrowFromTheSource() {
    array<Cell> target;
    Cell@ cell;
    {
        array<Cell> source = cells(1, false);
        @cell = source[0];
        target = source;
    }
    cell.value = 50;
    println("source's cell " + target[0].value);
}

void main() {
    array<int> a = numbers(true);
    a[0] = 10;
    println(keptNumbers[0] + " " + keptNumbers.length());
    array<int>@ alias = a;
    a = numbers(false);
    println(alias[0] + " " + alias.length());

    array<Cell> b = cells(1, true);
    keptCell.value = 99;
    println("" + b[1].value);
    Cell@ held = b[0];
    b = cells(20, false);
    println(held.value + " " + (held is b[0]));
    @held = null;
    b = cells(30, false);
    println(b[0].value + " " + b[1].value);
    borrowFromTheSource();

    array<array<int>> c = rows(true);
    keptRow.insertLast(4);
    println("" + c[1].length());
    array<int>@ row = c[1];
    row[0] = 8;
    c = rows(false);
    println(row[0] + " " + (row is c[1]) + " " + (c == rows(false)) + " " + c.find(keptRow));

    array<string> d = {"x", "y", "z"};
    d = words();
    println(join(d, "|") + " " + d.find("one that is too long to be short") + " " + d.find(1, "short"));
}
