do
    local t = { a = 1 }
    local k, v = next(t) print(k, v, next(t, k))
    local function count(x) local n, key = 0, next(x) while key ~= nil do n = n + 1 key = next(x, key) end return n end
    print(count({ 1, 2, x = 3 }))
end

do
    local Set = {} Set.__index = Set
    function Set.new(list) local s = setmetatable({ items = {} }, Set) for _, v in ipairs(list) do s.items[v] = true end return s end
    function Set:each() return pairs(self.items) end
    for k in Set.new({ "b", "a" }):each() do print(k) end
    local function iter(t, ordered) return (ordered and ipairs or pairs)(t) end
    for k, v in iter({ 5, 6 }, true) do print(k, v) end
end

do
    local seed = 5 local function roll(n) seed = (seed * 1103 + 12345) % 1000003 return seed % n end
    local set, check = { first = true }, 0
    for step = 1, 6000 do
        local key = roll(3) == 0 and roll(900) * 2 + 2 or "k" .. roll(900)
        set[key] = roll(3) > 0 or nil
        if step % 7 == 0 then for k in pairs(set) do set[k] = nil check = (check * 31 + #tostring(k)) % 1000003 if roll(2) == 0 then break end end end
        if step % 1500 == 0 then for k in pairs(set) do check = (check * 31 + (math.type(k) and k or k:byte(-1))) % 1000003 end end
    end
    local big = {} for i = 1, 3000 do big[roll(100000) + 2] = i end
    for k, v in pairs(big) do check = (check * 31 + k + v) % 1000003 end
    print(check)
    local record = { m = 1, c = 2 } for _, k in ipairs({ "z", "a", "d", "m" }) do record[k] = k end
    for k, v in pairs(record) do io.write(k, "=", v, " ") end print()
    local function each(t) return pairs(t) end
    for k in each({ 10, 20, [5] = 1, x = 1, [1.5] = 1, [true] = 1 }) do io.write(tostring(k), " ") end print()
    local handlers = {} for i = 1, 5 do handlers[function() return i end] = true end
    for f in pairs(handlers) do io.write(f(), " ") end print()
    local names = { [print] = "print", [Behaviour] = "class" } print(names[print], names[Behaviour], names[each])
end

do
    local Bus = { handlers = {} }
    function Bus.on(name, fn) local set = Bus.handlers[name] or {} Bus.handlers[name] = set set[fn] = true return function() set[fn] = nil end end
    function Bus.emit(name, ...) for fn in pairs(Bus.handlers[name] or {}) do fn(...) end end
    local off = Bus.on("hit", function(n, who) print("hit", n, who) end)
    Bus.emit("hit", 3, "orc") off() Bus.emit("hit", 4)
end

do
    local function deep(v, seen) if type(v) ~= "table" then return v end seen = seen or {} if seen[v] then return seen[v] end
      local c = {} seen[v] = c for k, x in pairs(v) do c[deep(k, seen)] = deep(x, seen) end return setmetatable(c, getmetatable(v)) end
    local proto = { name = "orc", stats = { hp = 10, tags = { "a", "b" } }, onHit = function(self) return self.name end }
    local o = deep(proto) o.stats.hp = 3 print(proto.stats.hp, o.stats.hp, o.stats.tags[2], o:onHit())
end

do
    for i = 1, 3 do for j = 1, 3 do if j == 2 then goto continue end local z = i * j io.write(z, " ") ::continue:: end end print()
    local fns = {} for i = 1, 3 do fns[i] = function() i = i + 1 return i end end print(fns[1](), fns[1](), fns[2]())
    local grid = {} for y = 0, 2 do grid[y] = {} for x = 0, 2 do grid[y][x] = x * y end end print(#grid, grid[0][0], grid[2][2])
    local q = { first = 1, last = 0 } for i = 1, 5 do q.last = q.last + 1 q[q.last] = i end while q.first <= q.last do io.write(q[q.first]) q[q.first] = nil q.first = q.first + 1 end print(#q, next(q) ~= nil)
    local t = { 1, 2, 3, a = 1, b = 2 } for k in pairs(t) do t[k] = nil end print(next(t))
    local u = { b = 1, a = 2, c = 3 } for k in pairs(u) do for k2 in pairs(u) do io.write(k, k2, " ") end end print()
end
