-- Text that is appended to in place must stay as it was for whatever else holds it.
local function long(n) return ("ab"):rep(n) end

local function doubled(n)
    local s = long(n)
    for _ = 1, 3 do s = s .. s end
    for _ = 1, 2 do s = s .. "-" .. s end
    return s
end
print(doubled(1), #doubled(20))

local function history(n)
    local s, all, last = long(10), {}, ""
    for i = 1, n do
        local before = s
        s = s .. i
        all[i] = s
        s = s .. before:sub(-1) .. last
        last = i == 1 and before or ""
    end
    return table.concat(all, " "), s
end
print(history(4))

local function swapped(a, b)
    for i = 1, 3 do a, b = b .. i, a .. b end
    return a, b
end
local first, second = long(9), long(10)
print(swapped(first, second))
print(first, second)

local log = { text = long(12) }
function log.add(line)
    local old = log.text
    log.text = log.text .. line .. ";"
    return old
end
print(log.add("x"), log.add(log.text), log.text)

local shared = long(11)
local function meddle()
    shared = shared .. "!"
    return "?"
end
for _ = 1, 2 do shared = shared .. meddle() .. shared:len() end
print(shared)

local kept = long(10)
local function failing(piece) kept = kept .. "a" .. piece .. "b" end
print(pcall(failing, 1), (pcall(failing, nil)), kept)

local writer = coroutine.wrap(function()
    local s = long(10)
    while true do s = s .. coroutine.yield(s) .. "." end
end)
local one = writer()
local two = writer(one)
print(one, two, writer("z"))
