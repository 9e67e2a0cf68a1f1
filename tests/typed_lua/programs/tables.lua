-- Tables as lists, records, maps and sets.
local function sorted_keys(map)
    local keys = {}
    for key in pairs(map) do keys[#keys + 1] = key end
    table.sort(keys)
    return table.concat(keys, " ")
end

local list = { 10, 20, 30 }
table.insert(list, 40)
table.insert(list, 1, 5)
print(#list, list[0], list[6], list[2.0], table.remove(list), table.remove(list, 1), table.concat(list, ", "))
list[#list] = nil
print(#list, table.unpack(list))
print(table.remove({}), next({}), table.unpack({ 1, 2, 3 }, 2, 4))
print(table.concat(table.move({ 1, 2, 3 }, 1, 3, 2), " "), table.pack(1, nil, 3).n)

local backwards = {}
for i = 50, -2, -1 do backwards[i] = i * i end
print(#backwards, backwards[-2], backwards[0], backwards[50])

local counts = {}
for word in ("a b a c b a"):gmatch("%a") do counts[word] = (counts[word] or 0) + 1 end
counts.c = nil
print(sorted_keys(counts), counts.a, counts.c)
for key in pairs(counts) do counts[key] = nil end
print(next(counts))
for i = 1, 1000 do counts["k" .. i], counts["k" .. i - 3] = i, nil end
print(sorted_keys(counts))

local mixed = { 1, "two", 3.5, true, { 5 } }
for i, item in ipairs(mixed) do print(i, type(item), type(item) == "table" and item[1] or item) end

local player = { name = "Ada", position = { x = 1, y = 2 } }
local alias = player.position
alias.x = alias.x + 0.5
player.score = 3
print(player.position.x, player.score, player.missing, player == alias)

local a, b = { id = 1 }, { id = 2 }
local seen = { [a] = "first", [true] = "yes", [1.5] = "half" }
print(seen[a], seen[b], seen[true], seen[false], seen[1.5])

local grid = {}
for y = 1, 3 do
    grid[y] = {}
    for x = 1, 3 do grid[y][x] = x * y end
end
print(grid[3][2], #grid[2])

for _, size in ipairs({ 7, 60, 500 }) do
    local ties, order = {}, {}
    for i = 1, size do ties[i] = { rank = i * 7 % 5, id = i } end
    table.sort(ties, function(first, second) return first.rank > second.rank end)
    for i, tie in ipairs(ties) do order[i] = tie.id end
    print(table.concat(order, ",", 1, math.min(size, 20)))
end
