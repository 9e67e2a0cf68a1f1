// Stresses nested arrays: a cellular automaton carves caves, and heat then spreads through them.
const int MAPS = 120;
const int SIZE = 128;

uint seed = 7177;

int roll(int bound) {
    seed = seed * 1664525 + 1013904223;
    return int(seed >> 16) % bound;
}

int wallsAround(const array<array<int>>@ map, int x, int y) {
    int walls = 0;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            walls += row < 0 || column < 0 || row >= SIZE || column >= SIZE ? 1 : map[row][column];
    return walls;
}

array<array<int>>@ carve() {
    array<array<int>>@ map = array<array<int>>(SIZE, array<int>(SIZE));
    array<array<int>>@ next = array<array<int>>(SIZE, array<int>(SIZE));
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) map[y][x] = roll(100) < 45 ? 1 : 0;
    for (int pass = 0; pass < 5; pass++) {
        for (int y = 0; y < SIZE; y++)
            for (int x = 0; x < SIZE; x++) next[y][x] = wallsAround(map, x, y) >= 5 ? 1 : 0;
        array<array<int>>@ old = map;
        @map = next;
        @next = old;
    }
    return map;
}

double warm(const array<array<int>>@ map) {
    array<array<double>> heat(SIZE, array<double>(SIZE, 0));
    for (int i = 0; i < 50; i++) {
        int x = roll(SIZE);
        int y = roll(SIZE);
        heat[y][x] = 1000;
    }
    for (int pass = 0; pass < 15; pass++) {
        for (int y = 1; y < SIZE - 1; y++) {
            for (int x = 1; x < SIZE - 1; x++) {
                if (map[y][x] == 1) continue;
                heat[y][x] = (heat[y - 1][x] + heat[y + 1][x] + heat[y][x + 1] + heat[y][x] + heat[y][x - 1]) * 0.2;
            }
        }
    }
    double total = 0;
    for (uint y = 0; y < heat.length(); y++)
        for (uint x = 0; x < heat[y].length(); x++) total += heat[y][x];
    return total;
}

void main() {
    double total = 0;
    for (int i = 0; i < MAPS; i++) total += warm(carve());
    println("caves " + formatFloat(total, "", 0, 2));
}
