-- Stresses nested arrays: a cellular automaton carves caves, and heat then spreads through them.
local MAPS = 120
local SIZE = 128

local floor = math.floor
local seed = 7177

local function roll(bound)
    seed = (seed * 1664525 + 1013904223) % 4294967296
    return floor(seed / 65536) % bound
end

local function newGrid()
    local grid = {}
    for y = 1, SIZE do
        local row = {}
        for x = 1, SIZE do row[x] = 0 end
        grid[y] = row
    end
    return grid
end

local function wallsAround(map, x, y)
    local walls = 0
    for row = y - 1, y + 1 do
        for column = x - 1, x + 1 do
            walls = walls + ((row < 1 or column < 1 or row > SIZE or column > SIZE) and 1 or map[row][column])
        end
    end
    return walls
end

local function carve()
    local map, next = newGrid(), newGrid()
    for y = 1, SIZE do
        for x = 1, SIZE do map[y][x] = roll(100) < 45 and 1 or 0 end
    end
    for _ = 1, 5 do
        for y = 1, SIZE do
            for x = 1, SIZE do next[y][x] = wallsAround(map, x, y) >= 5 and 1 or 0 end
        end
        map, next = next, map
    end
    return map
end

local function warm(map)
    local heat = newGrid()
    for _ = 1, 50 do
        local x = roll(SIZE) + 1
        local y = roll(SIZE) + 1
        heat[y][x] = 1000
    end
    for _ = 1, 15 do
        for y = 2, SIZE - 1 do
            for x = 2, SIZE - 1 do
                if map[y][x] ~= 1 then
                    heat[y][x] = (heat[y - 1][x] + heat[y + 1][x] + heat[y][x + 1] + heat[y][x] + heat[y][x - 1]) * 0.2
                end
            end
        end
    end
    local total = 0
    for y = 1, SIZE do
        for x = 1, SIZE do total = total + heat[y][x] end
    end
    return total
end

local total = 0
for _ = 1, MAPS do total = total + warm(carve()) end
print(string.format("caves %.2f", total))
