// Stresses sorting and searching: quicksort of numbers, merge sort of objects, and binary search.
const int ROUNDS = 28;
const int PLAYERS = 20000;

uint seed = 90210;

int roll(int bound) {
    seed = seed * 1664525 + 1013904223;
    return int(seed >> 16) % bound;
}

class Player {
    int id, score = 0;

    Player(int id) { this.id = id; }

    int opCmp(const Player &in other) const { return score != other.score ? other.score - score : id - other.id; }
}

void quicksort(array<int> &values, int low, int high) {
    if (low >= high) return;
    int pivot = values[(low + high) / 2], left = low, right = high;
    while (left <= right) {
        while (values[left] < pivot) left++;
        while (values[right] > pivot) right--;
        if (left > right) break;
        int held = values[left];
        values[left++] = values[right];
        values[right--] = held;
    }
    quicksort(values, low, right);
    quicksort(values, left, high);
}

void mergeSort(array<Player@> &players, array<Player@> &spare, int low, int high) {
    if (high - low < 2) return;
    int middle = (low + high) / 2, left = low, right = middle;
    mergeSort(players, spare, low, middle);
    mergeSort(players, spare, middle, high);
    for (int i = low; i < high; i++) {
        if (right == high || (left < middle && players[left] <= players[right])) @spare[i] = players[left++];
        else @spare[i] = players[right++];
    }
    for (int i = low; i < high; i++) @players[i] = spare[i];
}

int countBelow(const array<int> &values, int wanted) {
    int low = 0, high = values.length();
    while (low < high) {
        int middle = (low + high) / 2;
        if (values[middle] < wanted) low = middle + 1;
        else high = middle;
    }
    return low;
}

void main() {
    array<Player@> players, spare(PLAYERS);
    for (int i = 0; i < PLAYERS; i++) players.insertLast(Player(i));
    array<int> times(PLAYERS);
    int checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < PLAYERS; i++) times[i] = roll(60000);
        quicksort(times, 0, PLAYERS - 1);
        for (int i = 0; i < PLAYERS; i++) players[i].score += countBelow(times, roll(60000));
        mergeSort(players, spare, 0, PLAYERS);
        for (int i = 0; i < PLAYERS; i += 100) checksum = (checksum * 31 + players[i].id) % 1000003;
    }
    println("leaderboard " + checksum + " " + players[0].score);
}
