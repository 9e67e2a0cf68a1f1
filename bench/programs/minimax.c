// Stresses deep recursion through methods, with early exits and out parameters: two players of four-in-a-row.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { COLUMNS = 7, ROWS = 6, DEPTH = 9, MOVES = 12, WIN = 10000 };
static const int ORDER[COLUMNS] = {3, 2, 4, 1, 5, 0, 6};

typedef struct {
    int8_t cells[COLUMNS * ROWS];
    int heights[COLUMNS];
    int balance;
} Board;

static int run(const Board *board, int column, int row, int dx, int dy, int player) {
    int count = 0;
    for (int x = column + dx, y = row + dy; x >= 0 && x < COLUMNS && y >= 0 && y < ROWS; x += dx, y += dy) {
        if (board->cells[x * ROWS + y] != player) break;
        count++;
    }
    return count;
}

static int line(const Board *board, int column, int row, int dx, int dy, int player) {
    return 1 + run(board, column, row, dx, dy, player) + run(board, column, row, -dx, -dy, player);
}

static bool drop(Board *board, int column, int player, int *gain) {
    const int row = board->heights[column]++;
    board->cells[column * ROWS + row] = (int8_t)player;
    const int a = line(board, column, row, 1, 0, player), b = line(board, column, row, 0, 1, player);
    const int c = line(board, column, row, 1, 1, player), d = line(board, column, row, 1, -1, player);
    *gain = player * (a * a + b * b + c * c + d * d);
    board->balance += *gain;
    return a > 3 || b > 3 || c > 3 || d > 3;
}

static void lift(Board *board, int column, int gain) {
    board->cells[column * ROWS + --board->heights[column]] = 0;
    board->balance -= gain;
}

static int visited;

static int search(Board *board, int player, int depth, int alpha, int beta, int *best) {
    visited++;
    *best = -1;
    if (depth == 0) return player * board->balance;
    for (int i = 0; i < COLUMNS; i++) {
        int column = ORDER[i], gain, reply;
        if (board->heights[column] == ROWS) continue;
        const int score = drop(board, column, player, &gain)
                              ? WIN + depth
                              : -search(board, -player, depth - 1, -beta, -alpha, &reply);
        lift(board, column, gain);
        if (score <= alpha) continue;
        alpha = score;
        *best = column;
        if (alpha >= beta) break;
    }
    return alpha;
}

int main(void) {
    static Board board;
    char played[MOVES + 1] = "";
    for (int move = 0, player = 1; move < MOVES; move++, player = -player) {
        int column, gain;
        search(&board, player, DEPTH, -2 * WIN, 2 * WIN, &column);
        drop(&board, column, player, &gain);
        played[move] = (char)('0' + column);
    }
    printf("minimax %s %d\n", played, visited);
}
