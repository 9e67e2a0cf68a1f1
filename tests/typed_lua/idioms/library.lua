do
    function string.trim(s) return (s:gsub("^%s+", ""):gsub("%s+$", "")) end
    function string:split(sep) local out = {} for part in self:gmatch("([^" .. sep .. "]+)") do out[#out + 1] = part end return out end
    function math.clamp(x, lo, hi) return math.max(lo, math.min(hi, x)) end
    function table.contains(t, x) for _, v in ipairs(t) do if v == x then return true end end return false end
    print(("  a b "):trim(), #("a,b,c"):split(","), math.clamp(5, 0, 3), table.contains({ 1, 2 }, 2))
end

do
    local unpack = unpack or table.unpack
    local atan2 = math.atan2 or math.atan
    print(unpack({ 1, 2 })) print(atan2(1, 1))
    if jit then print("jit") end
    if DEBUG then print("debug") end
end

do
    Config = { speed = 2 } Score = 0
    function AddScore(n) Score = Score + n end AddScore(3) _G.Level = 4 print(Score, Level, _G.Score, _G["Config"].speed)
end

do
    collectgarbage() collectgarbage("collect") print(type(collectgarbage("count")))
end

do
    local t0 = os.clock()
    local s = 0 for i = 1, 100 do s = s + i end
    print(s, os.clock() - t0 >= 0)
end

do
    math.randomseed(os.time())
    print(math.random(1, 1))
end

do
    local best = math.huge for _, d in ipairs({}) do best = math.min(best, d) end
    local function cost(level) return math.floor(10 * 1.15 ^ level) end
    print(math.floor(best), math.ceil(-best), cost(10), cost(500), math.floor(1e100))
end

local by_size = { __lt = function(a, b) return a.size < b.size end }
print(math.max("apple", "pear"), math.min(setmetatable({ size = 2 }, by_size), setmetatable({ size = 1 }, by_size)).size)
print(pcall(function() return (math.max("10", 5)) end))
print(pcall(function(missing) return (math.min(1, missing)) end))
print(math.max(table.unpack({ 3, 9.5, 2 })), math.min(4, ("a"):byte(2)), math.max(1, 2, table.unpack({ 7 })))
