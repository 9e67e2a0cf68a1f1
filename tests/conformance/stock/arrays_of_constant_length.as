// A function's own short array is a new one each time, and outlasts the function if anything still holds it.
array<int>@ kept;

int depth(int n) {
    array<int> own(2);
    own[0] += n;
    return n == 0 ? 0 : depth(n - 1) + own[0];
}

void keep(int n) {
    array<int> numbers = {n, n + 1};
    @kept = numbers;
}

void main() {
    for (int turn = 0; turn < 3; turn++) {
        array<uint8> counts(3);
        array<double> weights(2, turn + 0.5);
        const array<bool> flags = {true, false};
        counts[turn] += 200;
        weights[1] *= 2;
        println(counts[0] + " " + counts.find(200) + " " + weights[0] + " " + weights[1] + " " + flags[turn % 2]);
        array<uint8> copy = counts;
        println("" + (copy == counts) + " " + counts.isEmpty());
        try { println("" + flags[turn]); } catch { println(getExceptionInfo()); }
    }
    keep(4);
    println(depth(10) + " " + kept[0] + " " + kept[1]);
}
