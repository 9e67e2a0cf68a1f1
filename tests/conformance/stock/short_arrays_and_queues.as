// A short array may grow past any size, be returned, or be used as a queue, and a copy is still apart from it.
array<int>@ kept;

string show(const array<int> &in all) {
    string text = all.length() + ":";
    for (uint i = 0; i < all.length(); i += 1 + all.length() / 6) text += " " + all[i];
    return text;
}

array<int> upTo(int count) {
    array<int> all;
    for (int i = 0; i < count; i++) all.insertLast(i);
    if (count == 5) @kept = all;
    return all;
}

int grown(int count) {
    array<int> own = {7};
    for (int i = 0; i < count; i++) own.insertLast(own[i] + 1);
    own.removeAt(0);
    own.insertAt(1, own);
    own.sortDesc();
    if (count == 30) throw("grown");
    return own[0] * 1000 + own.length();
}

void main() {
    for (int count = 1; count < 40; count += 4) println("" + grown(count));
    try {
        grown(30);
    } catch {
        println(getExceptionInfo());
    }

    array<array<int>> rows;
    for (int count = 4; count < 7; count++) {
        array<int> row = upTo(count);
        row[0] = 9;
        rows.insertLast(row);
    }
    println(show(rows[1]) + " | " + show(kept));

    array<int> queue = upTo(50);
    array<string> names;
    for (int step = 0; step < 3000; step++) {
        queue.insertLast(queue[0] + step);
        names.insertLast("a visitor with the number " + step);
        if (step % 7 != 0) queue.removeAt(0);
        if (step % 4 == 3) names.removeRange(0, 3);
        if (step % 1000 == 500) queue.insertAt(0, -step);
    }
    println(show(queue) + " | " + names[0]);
    queue.removeRange(0, 400);
    queue.reserve(queue.length() + 60);
    println(show(queue));
    queue.removeAt(0);
    queue = upTo(3);
    println(show(queue));

    array<double> totals = {1, 2};
    array<double>@ same = totals;
    for (int i = 0; i < 4; i++) totals[0] += same[i & 1];
    println("" + totals[0]);
}
