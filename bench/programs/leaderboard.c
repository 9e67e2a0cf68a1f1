// Stresses sorting and searching: quicksort of numbers, merge sort of objects, and binary search.
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 28, PLAYERS = 20000 };

typedef struct {
    int id, score;
} Player;

static unsigned seed = 90210;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

static int compare(const Player *a, const Player *b) {
    return a->score != b->score ? b->score - a->score : a->id - b->id;
}

static void quicksort(int *values, int low, int high) {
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

static void merge_sort(Player **players, Player **spare, int low, int high) {
    if (high - low < 2) return;
    int middle = (low + high) / 2, left = low, right = middle;
    merge_sort(players, spare, low, middle);
    merge_sort(players, spare, middle, high);
    for (int i = low; i < high; i++) {
        if (right == high || (left < middle && compare(players[left], players[right]) <= 0))
            spare[i] = players[left++];
        else
            spare[i] = players[right++];
    }
    for (int i = low; i < high; i++) players[i] = spare[i];
}

static int count_below(const int *values, int wanted) {
    int low = 0, high = PLAYERS;
    while (low < high) {
        int middle = (low + high) / 2;
        if (values[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int main(void) {
    static Player storage[PLAYERS], *players[PLAYERS], *spare[PLAYERS];
    static int times[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) {
        storage[i].id = i;
        players[i] = &storage[i];
    }
    int checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < PLAYERS; i++) times[i] = roll(60000);
        quicksort(times, 0, PLAYERS - 1);
        for (int i = 0; i < PLAYERS; i++) players[i]->score += count_below(times, roll(60000));
        merge_sort(players, spare, 0, PLAYERS);
        for (int i = 0; i < PLAYERS; i += 100) checksum = (checksum * 31 + players[i]->id) % 1000003;
    }
    printf("leaderboard %d %d\n", checksum, players[0]->score);
}
