-- Closures, lists of values, jumps and the order of evaluation.
local function counter()
    local count = 0
    return function() count = count + 1 return count end, function() return count end
end
local bump, peek = counter()
local other = counter()
print(bump(), bump(), other(), peek(), bump == other, bump == bump)

local makers = {}
for i = 1, 3 do makers[i] = function() return i * 10 end end
print(makers[1](), makers[3](), makers[1] == makers[2])

local function several(n)
    if n == 0 then return end
    if n == 1 then return "one" end
    return 1, 2.5, "three"
end
for n = 0, 2 do
    print(several(n))
    print((several(n)), select("#", several(n)), #{ several(n) })
end

local function sum(...)
    local total = 0
    for i = 1, select("#", ...) do total = total + select(i, ...) end
    return total, ...
end
print(sum())
print(sum(1, 2, 3.5))
print(select(-1, 1, 2, 3))

local function greet(name, greeting) return (greeting or "hello") .. ", " .. name end
print(greet("Ada"), greet("Bo", "hi"), nil and 1, false or nil, 1 and nil or "else", not 0)

local function map(list, change)
    local result = {}
    for i, item in ipairs(list) do result[i] = change(item) end
    return result
end
print(table.concat(map({ 1, 2 }, function(x) return x * 2 end), " "), table.concat(map({ "a" }, string.upper)))

local function range(last)
    local i = 0
    return function()
        i = i + 1
        if i <= last then return i, i * i end
    end
end
for i, square in range(3) do print(i, square) end

local is_even, is_odd
function is_even(n) return n == 0 or is_odd(n - 1) end
function is_odd(n) return n ~= 0 and is_even(n - 1) end
print(is_even(10), is_odd(10))

for i = 1, 4 do
    if i % 2 == 0 then goto continue end
    print("odd", i)
    ::continue::
end
local n = 0
repeat local next_n = n + 1; n = next_n until next_n >= 3
::again::
n = n - 1
if n > 0 then goto again end
while true do n = n + 1 if n > 4 then break end end
print(n)

local x, y = 1, 2
x, y = y, x
local function change() x = x + 10 return 1 end
print(x + change(), x .. change(), x, y)

Score = 1
function AddScore(points) Score = Score + points end
AddScore(2)
print(Score)

local stock_rawlen = rawlen
function rawlen(list) return stock_rawlen(list) + 100 end
print(rawlen({ 1 }))
