-- Loops whose lists are found beforehand, and those in which that would be wrong.
local function rows() return { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } } end
local function try(f, ...) print((tostring(select(2, pcall(f, ...))):gsub("^.-:%d+: ", ""))) end

local grid, board = rows(), { cells = rows() }
Shared = rows()
local function turn() grid[1], grid[2] = grid[2], grid[1] end
local function turn_far() turn() end
local function renew() grid, Shared = rows(), { { 0, 0, 0 } } end
local watched = setmetatable({}, { __newindex = function() board.cells = { { -1, -2, -3 } } end })
for x = 1, 3 do io.write(grid[1][x], " ") grid[1] = grid[3] end
for x = 1, 3 do io.write(grid[1][x], " ") turn_far() end
for x = 1, 3 do io.write(grid[1][x], Shared[1][x], " ") renew() end
for x = 1, 2 do io.write(grid[1][x], " ") table.remove(grid, 1) end
for x = 1, 3 do io.write(grid[1][x], " ") table.insert(grid, 1, { 10, 20, 30 }) end
for x = 1, 3 do io.write(board.cells[1][x], " ") watched.x = x end
print()

local function sum_changing_row(all)
    local total, y, row = 0, 1, all[1]
    for x = 1, 3 do total = total * 100 + all[y][x] * 10 + row[x]; y, row = y + 1, all[3] end
    return total
end
local function sum_own(all)
    local total = 0
    for y = 1, 3 do local row = all[y] total = total + row[y] + all[y][1] end
    return total
end
local function sum_row(holder, y, count)
    local total = 0
    for x = 1, count do total = total + holder.cells[y + 1][x] end
    return total
end
local function sum_while(all, y)
    local x, total = 1, 0
    while all[y][x] and x < 9 do total, x = total + all[y][x], x + 1; if x == 3 then all[y][4] = 100 end end
    return total
end
local function resume_turns(all)
    local step = coroutine.wrap(function() while true do all[1] = { 0, 0, 0 } coroutine.yield() end end)
    local total = 0
    for x = 1, 3 do total = total + all[1][x] step() end
    return total
end
print(sum_changing_row(rows()), sum_own(rows()), sum_while(rows(), 2), resume_turns(rows()))
try(sum_row, { cells = rows() }, 1, 3)
try(sum_row, { cells = rows() }, 3, 0)
try(sum_row, { cells = rows() }, 3, 1)
try(sum_row, { cells = rows() }, nil, 1)
try(sum_row, {}, 1, 1)
try(sum_row, nil, 1, 0)
try(sum_row, nil, 1, 1)

local made = 0
local lazy = setmetatable({}, { __index = function() made = made + 1 return { made, made } end })
for x = 1, 2 do io.write(lazy[1][x], " ") end
print()

local Base = { cells = { { 5, 6 } } }
local Level = setmetatable({}, { __index = Base })
local function show_cells(level) for x = 1, 2 do io.write(level.cells[1][x], " ") end end
show_cells(setmetatable({}, { __index = Level }))
show_cells(setmetatable({ cells = { { 7, 8 } } }, { __index = Level }))
print()

-- The ends of the integers, and of the runs between polls.
local function count(first, last, is_down)
    local turns, latest = 0, nil
    if is_down then for i = first, last, -1 do turns, latest = turns + 1, i end end
    if not is_down then for i = first, last do turns, latest = turns + 1, i end end
    return turns, latest
end
for _, length in ipairs({ 0, 1, 63, 64, 65, 128, 129 }) do
    print(count(math.maxinteger - length, math.maxinteger))
    print(count(math.mininteger, math.mininteger + length))
    print(count(math.mininteger + length, math.mininteger, true))
    print(count(math.maxinteger, math.maxinteger - length, true))
end

-- A nil that is copied from past the end of a list.
local function copy(to, at, from, index) to[at] = from[index] end
local function show(list) for i = 0, 6 do io.write(tostring(list[i]), " ") end print() end
local numbers = { 1, 2, 3, 4, 5 }
copy(numbers, 5, numbers, 6)
print(#numbers)
copy(numbers, 2, numbers, 9)
show(numbers)
copy(numbers, 2, numbers, 4)
show(numbers)
print(#numbers)
local words = { "a word too long to be short", "b", "another word that is long", "d" }
words[1], words[6] = words[6], words[1]
print(words[1], words[2], words[3], words[4], words[5], words[6])
local listed, none = { 1, 2, 3, 4 }, { 0 }
for key in pairs(listed) do io.write(key, " ") if key == 3 then listed[1] = none[key] end end
print()

for i = -4, 4 do io.write("[", ("abc"):sub(i, i), "]", ("abc"):byte(i) or "-") end
print(("abc"):byte(math.mininteger), ("a\0b"):sub(2, 2) == "\0", ("abc"):sub(2, 2) == "b")
