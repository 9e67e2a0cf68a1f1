-- Stresses sorting and searching: quicksort of numbers, merge sort of objects, and binary search.
local ROUNDS = 28
local PLAYERS = 20000

local floor = math.floor
local seed = 90210

local function roll(bound)
    seed = (seed * 1664525 + 1013904223) % 4294967296
    return floor(seed / 65536) % bound
end

local function compare(a, b) return a.score ~= b.score and b.score - a.score or a.id - b.id end

local function quicksort(values, low, high)
    if low >= high then return end
    local pivot, left, right = values[floor((low + high) / 2)], low, high
    while left <= right do
        while values[left] < pivot do left = left + 1 end
        while values[right] > pivot do right = right - 1 end
        if left > right then break end
        values[left], values[right] = values[right], values[left]
        left, right = left + 1, right - 1
    end
    quicksort(values, low, right)
    quicksort(values, left, high)
end

local function mergeSort(players, spare, low, high)
    if high - low < 2 then return end
    local middle = floor((low + high) / 2)
    local left, right = low, middle
    mergeSort(players, spare, low, middle)
    mergeSort(players, spare, middle, high)
    for i = low, high - 1 do
        if right == high or (left < middle and compare(players[left], players[right]) <= 0) then
            spare[i], left = players[left], left + 1
        else
            spare[i], right = players[right], right + 1
        end
    end
    for i = low, high - 1 do players[i] = spare[i] end
end

local function countBelow(values, wanted)
    local low, high = 0, #values
    while low < high do
        local middle = floor((low + high) / 2)
        if values[middle + 1] < wanted then low = middle + 1 else high = middle end
    end
    return low
end

local players, spare, times = {}, {}, {}
for i = 1, PLAYERS do players[i], spare[i] = { id = i - 1, score = 0 }, false end
local checksum = 0
for _ = 1, ROUNDS do
    for i = 1, PLAYERS do times[i] = roll(60000) end
    quicksort(times, 1, PLAYERS)
    for i = 1, PLAYERS do players[i].score = players[i].score + countBelow(times, roll(60000)) end
    mergeSort(players, spare, 1, PLAYERS + 1)
    for i = 1, PLAYERS, 100 do checksum = (checksum * 31 + players[i].id) % 1000003 end
end
print(string.format("leaderboard %d %d", checksum, players[1].score))
