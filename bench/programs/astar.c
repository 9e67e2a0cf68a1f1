// Stresses array indexing, short-lived node objects and a binary heap in grid pathfinding.
#include <stdio.h>
#include <stdlib.h>

enum { SEARCHES = 700, SIZE = 96, UNSEEN = 1000000 };

static unsigned seed = 20240607;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

typedef struct {
    int cell, cost, estimate;
} Node;
typedef struct {
    Node *nodes;
    unsigned count, capacity;
} Heap;

static void push(Heap *heap, Node node) {
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 8;
        heap->nodes = realloc(heap->nodes, heap->capacity * sizeof(Node));
    }
    Node *nodes = heap->nodes;
    unsigned at = heap->count++;
    while (at > 0) {
        unsigned parent = (at - 1) / 2;
        if (nodes[parent].estimate <= node.estimate) break;
        nodes[at] = nodes[parent];
        at = parent;
    }
    nodes[at] = node;
}

static Node pop(Heap *heap) {
    unsigned count = --heap->count, at = 0;
    Node *nodes = heap->nodes, top = nodes[0], last = nodes[count];
    for (unsigned child = 1; child < count; child = 2 * at + 1) {
        if (child + 1 < count && nodes[child + 1].estimate < nodes[child].estimate) child++;
        if (last.estimate <= nodes[child].estimate) break;
        nodes[at] = nodes[child];
        at = child;
    }
    nodes[at] = last;
    return top;
}

typedef struct {
    int terrain[SIZE * SIZE]; // The cost of entering a cell; 0 is a wall.
    int best[SIZE * SIZE], came_from[SIZE * SIZE];
    int expanded;
} Grid;

static int open_cell(const Grid *grid) {
    int cell = 0;
    while (grid->terrain[cell] == 0) cell = roll(SIZE * SIZE);
    return cell;
}

// Returns the number of steps on the cheapest path, or 0 when there is none.
static int search(Grid *grid, int start, int goal) {
    static const int steps[] = {1, -1, SIZE, -SIZE};
    for (int i = 0; i < SIZE * SIZE; i++) grid->best[i] = UNSEEN;
    int goal_x = goal % SIZE, goal_y = goal / SIZE, length = 0;
    Heap open = {0};
    grid->best[start] = 0;
    push(&open, (Node){start, 0, 0});
    while (open.count > 0) {
        Node node = pop(&open);
        if (node.cost > grid->best[node.cell]) continue;
        if (node.cell == goal) {
            for (int cell = goal; cell != start; cell = grid->came_from[cell]) length++;
            break;
        }
        grid->expanded++;
        for (int i = 0; i < 4; i++) {
            int next = node.cell + steps[i];
            int toll = grid->terrain[next], cost = node.cost + toll;
            if (toll == 0 || cost >= grid->best[next]) continue;
            grid->best[next] = cost;
            grid->came_from[next] = node.cell;
            push(&open, (Node){next, cost, cost + abs(next % SIZE - goal_x) + abs(next / SIZE - goal_y)});
        }
    }
    free(open.nodes);
    return length;
}

int main(void) {
    Grid *grid = calloc(1, sizeof *grid);
    for (int y = 1; y < SIZE - 1; y++)
        for (int x = 1; x < SIZE - 1; x++) grid->terrain[y * SIZE + x] = roll(5);
    int checksum = 0;
    for (int i = 0; i < SEARCHES; i++) {
        int start = open_cell(grid), goal = open_cell(grid);
        checksum = (checksum * 31 + search(grid, start, goal)) % 1000003;
    }
    printf("astar %d %d\n", checksum, grid->expanded);
}
