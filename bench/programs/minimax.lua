-- Stresses deep recursion through methods, with early exits and out parameters: two players of four-in-a-row.
local COLUMNS, ROWS, DEPTH, MOVES, WIN = 7, 6, 9, 12, 10000
local ORDER = { 3, 2, 4, 1, 5, 0, 6 }

local function run(cells, column, row, dx, dy, player)
    local count, x, y = 0, column + dx, row + dy
    while x >= 0 and x < COLUMNS and y >= 0 and y < ROWS and cells[x * ROWS + y + 1] == player do
        count, x, y = count + 1, x + dx, y + dy
    end
    return count
end

local function line(cells, column, row, dx, dy, player)
    return 1 + run(cells, column, row, dx, dy, player) + run(cells, column, row, -dx, -dy, player)
end

local function drop(board, column, player)
    local cells, row = board.cells, board.heights[column + 1]
    board.heights[column + 1] = row + 1
    cells[column * ROWS + row + 1] = player
    local a, b = line(cells, column, row, 1, 0, player), line(cells, column, row, 0, 1, player)
    local c, d = line(cells, column, row, 1, 1, player), line(cells, column, row, 1, -1, player)
    local gain = player * (a * a + b * b + c * c + d * d)
    board.balance = board.balance + gain
    return a > 3 or b > 3 or c > 3 or d > 3, gain
end

local function lift(board, column, gain)
    local row = board.heights[column + 1] - 1
    board.heights[column + 1] = row
    board.cells[column * ROWS + row + 1] = 0
    board.balance = board.balance - gain
end

local visited = 0

local function search(board, player, depth, alpha, beta)
    visited = visited + 1
    local best = -1
    if depth == 0 then return player * board.balance, best end
    for i = 1, #ORDER do
        local column = ORDER[i]
        if board.heights[column + 1] < ROWS then
            local wins, gain = drop(board, column, player)
            local score = wins and WIN + depth or -search(board, -player, depth - 1, -beta, -alpha)
            lift(board, column, gain)
            if score > alpha then
                alpha, best = score, column
                if alpha >= beta then break end
            end
        end
    end
    return alpha, best
end

local board, played, player = { cells = {}, heights = {}, balance = 0 }, "", 1
for i = 1, COLUMNS * ROWS do board.cells[i] = 0 end
for i = 1, COLUMNS do board.heights[i] = 0 end
for _ = 1, MOVES do
    local _, column = search(board, player, DEPTH, -2 * WIN, 2 * WIN)
    drop(board, column, player)
    played, player = played .. column, -player
end
print(string.format("minimax %s %d", played, visited))
