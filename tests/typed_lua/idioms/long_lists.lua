do
    local t = {} for i = 1, 30 do t[i] = i * 3 % 17 + 64 end
    print(math.max(table.unpack(t)), math.min(table.unpack(t)))
    print(string.char(table.unpack(t)))
    local copy = { table.unpack(t) } print(#copy)
    local bytes = { ("the quick brown fox jumps"):byte(1, -1) } print(#bytes)
    print(table.unpack(t))
    print(select("#", table.unpack(t)))
end

do
    local list = {} for i = 1, 40 do list[i] = i end
    local function sum(...) local total = 0 for i = 1, select("#", ...) do total = total + select(i, ...) end return total end
    local function fold(first, ...) if not first then return 0 end return first + fold(...) end
    local function shifted(...) return "a", "b", ... end
    local function tenth(a, b, c, d, e, f, g, h, i, j, ...) return j, select("#", ...), (select(-1, ...)) end
    print(sum(table.unpack(list)), fold(table.unpack(list)), sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), sum())
    print(select("#", shifted(table.unpack(list))), tenth(table.unpack(list)), tenth(shifted(table.unpack(list, 1, 12))))
    print(table.pack(table.unpack(list, 1, #list + 3)).n, select(38, table.unpack(list)))
    print(pcall(table.unpack, list, 25))
    print(string.format(("%d,"):rep(12), table.unpack(list)), ("%d%d%d%d%d%d%d%d%d%d"):format(table.unpack(list)))
    print(table.unpack(list, 30)) print(table.unpack({})) print(select(20, table.unpack(list, 1, #list - 18)))
    io.write(table.unpack(list)) print()
    local rows = {} for i = 1, 20 do rows[i] = { id = i } end
    print(({ 0 < 1 and rows[1], table.unpack(rows) })[21].id, pcall(table.unpack, list, 1, 1 << 40))
end

do
    local function num(s, base) return tonumber(s, base) end print(num("10"), num("10", 2))
    local function rnd(...) return math.random(...) end print(rnd(5) <= 5, rnd(2, 3) >= 2, rnd() < 1)
    local function sel(n, ...) return select(n, ...) end print(sel("#", 1, 2), sel(2, "a", "b"))
    local function push(t, ...) table.insert(t, ...) end local t = {} push(t, 1) push(t, 1, 2) print(t[1], t[2])
end

do
    local function map(t, f) local r = {} for i, v in ipairs(t) do r[i] = f(v, i) end return r end
    local function filter(t, f) local r = {} for _, v in ipairs(t) do if f(v) then r[#r + 1] = v end end return r end
    local function reduce(t, f, a) for _, v in ipairs(t) do a = f(a, v) end return a end
    local function compose(...) local fs = { ... } return function(x) for i = #fs, 1, -1 do x = fs[i](x) end return x end end
    local function partial(f, ...) local a = table.pack(...) return function(...) local all = { table.unpack(a, 1, a.n) } for _, v in ipairs({ ... }) do all[#all + 1] = v end return f(table.unpack(all)) end end
    print(table.concat(map({ 1, 2, 3 }, tostring), ","))
    print(table.concat(map({ "1", "2.5" }, function(s) return tonumber(s) end), ","))
    print(table.concat(map({ 1.5, -2.5 }, math.floor), ","), reduce({ 3, 9, 2 }, math.max, 0))
    print(#filter({ { hp = 1 }, { hp = 0 } }, function(e) return e.hp > 0 end), compose(math.sqrt, math.abs)(-16))
    print(partial(function(a, b, c) return a + b + c end, 1, 2)(3), partial(string.format, "%d-%s")(1, "x"))
end

do
    local World = { next = 1, c = {} }
    function World:spawn(cs) local id = self.next self.next = id + 1 for n, d in pairs(cs) do self.c[n] = self.c[n] or {} self.c[n][id] = d end return id end
    function World:query(...) local names, id = { ... }, 0
      return function() while id < self.next do id = id + 1 local row, ok = {}, true
        for i, n in ipairs(names) do row[i] = self.c[n][id] if not row[i] then ok = false break end end
        if ok then return id, table.unpack(row) end end end end
    World:spawn{ pos = { x = 0, y = 0 }, vel = { x = 1, y = 0.5 } } World:spawn{ pos = { x = 5, y = 5 }, name = "rock" }
    for id, p, v in World:query("pos", "vel") do p.x, p.y = p.x + v.x, p.y + v.y print(id, p.x, p.y) end
end
