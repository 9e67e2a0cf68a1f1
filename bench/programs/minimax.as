// Stresses deep recursion through methods, with early exits and out parameters: two players of four-in-a-row.
const int COLUMNS = 7, ROWS = 6, DEPTH = 9, MOVES = 12, WIN = 10000;
const array<int> ORDER = {3, 2, 4, 1, 5, 0, 6};

class Board {
    private array<int8> cells(COLUMNS * ROWS);
    private array<int> heights(COLUMNS);
    int balance;

    bool hasRoom(int column) const { return heights[column] < ROWS; }

    private int run(int column, int row, int dx, int dy, int player) const {
        int count = 0;
        for (int x = column + dx, y = row + dy; x >= 0 && x < COLUMNS && y >= 0 && y < ROWS; x += dx, y += dy) {
            if (cells[x * ROWS + y] != player) break;
            count++;
        }
        return count;
    }

    private int line(int column, int row, int dx, int dy, int player) const {
        return 1 + run(column, row, dx, dy, player) + run(column, row, -dx, -dy, player);
    }

    bool drop(int column, int player, int &out gain) {
        int row = heights[column]++;
        cells[column * ROWS + row] = player;
        int a = line(column, row, 1, 0, player), b = line(column, row, 0, 1, player);
        int c = line(column, row, 1, 1, player), d = line(column, row, 1, -1, player);
        gain = player * (a * a + b * b + c * c + d * d);
        balance += gain;
        return a > 3 || b > 3 || c > 3 || d > 3;
    }

    void lift(int column, int gain) {
        cells[column * ROWS + --heights[column]] = 0;
        balance -= gain;
    }
}

int visited = 0;

int search(Board@ board, int player, int depth, int alpha, int beta, int &out best) {
    visited++;
    best = -1;
    if (depth == 0) return player * board.balance;
    for (uint i = 0; i < ORDER.length(); i++) {
        int column = ORDER[i], gain, reply;
        if (!board.hasRoom(column)) continue;
        int score = board.drop(column, player, gain) ? WIN + depth : -search(board, -player, depth - 1, -beta, -alpha, reply);
        board.lift(column, gain);
        if (score <= alpha) continue;
        alpha = score;
        best = column;
        if (alpha >= beta) break;
    }
    return alpha;
}

void main() {
    Board board;
    string played;
    for (int move = 0, player = 1; move < MOVES; move++, player = -player) {
        int column, gain;
        search(board, player, DEPTH, -2 * WIN, 2 * WIN, column);
        board.drop(column, player, gain);
        played += column;
    }
    println("minimax " + played + " " + visited);
}
