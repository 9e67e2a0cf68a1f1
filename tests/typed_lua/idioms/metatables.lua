do
    local function readonly(t) return setmetatable({}, { __index = t, __newindex = function(_, k) error("cannot set " .. k, 2) end }) end
    local Color = readonly({ RED = 1, GREEN = 2 })
    print(Color.RED, pcall(function() Color.BLUE = 3 end))
end

do
    local function watch(data, f) return setmetatable({}, { __index = data, __newindex = function(_, k, v) f(k, data[k], v) data[k] = v end }) end
    local p = watch({ hp = 10 }, function(k, a, b) print(k, a, b) end)
    p.hp = 5 p.hp = p.hp - 1 p.name = "x" print(p.hp, rawget(p, "hp"))
end

do
    local function ordered() local keys, vals = {}, {}
      return setmetatable({}, { __newindex = function(_, k, v) if vals[k] == nil then keys[#keys + 1] = k end vals[k] = v end, __index = vals,
        __len = function() return #keys end,
        __pairs = function() local i = 0 return function() i = i + 1 local k = keys[i] if k then return k, vals[k] end end end }) end
    local o = ordered() o.z = 1 o.a = 2 for k, v in pairs(o) do print(k, v) end print(#o)
end

do
    local Stack = {} Stack.__index = Stack Stack.__len = function(s) return s.n end
    local Deque = {} Deque.__index = Deque Deque.__len = function(s) return #s.items end
    local function new(mt) return setmetatable({ n = 0, items = {} }, mt) end
    local d = new(Deque) table.insert(d.items, 1) print(#d, #new(Stack))
    local V = setmetatable({}, { __len = function(t) return rawlen(t) end }) table.insert(V, 3) print(#V)
end

do
    local function class(name, super)
      local c = { name = name, super = super } c.__index = c
      c.__tostring = function(o) return name .. "(" .. tostring(o.id) .. ")" end
      c.__name = name
      return setmetatable(c, { __index = super, __call = function(cls, ...) local o = setmetatable({}, cls) if o.init then o:init(...) end return o end })
    end
    local A = class("A") function A:init(id) self.id = id end function A:hi() return "hi " .. self.id end
    local B = class("B", A) function B:init(id, x) B.super.init(self, id) self.x = x end
    function B:hi() return A.hi(self) .. "!" .. self.x end
    local function isa(o, c) local m = getmetatable(o) while m do if m == c then return true end m = m.super end return false end
    print(A(1):hi(), B(2, 0.5):hi(), B(3, 1), isa(B(1, 1), A), isa(A(1), B))
end

do
    local o = setmetatable({}, { __metatable = "locked" }) print(getmetatable(o), pcall(setmetatable, o, {}))
end

do
    local function memoize(f) local cache = {} return function(n) local v = cache[n] if v == nil then v = f(n) cache[n] = v end return v end end
    local fib fib = memoize(function(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end)
    local up = memoize(string.upper) print(fib(80), up("a"))
    local auto = setmetatable({}, { __index = function(t, k) local v = {} rawset(t, k, v) return v end })
    auto.x.y = 1 table.insert(auto.list, 4) print(auto.x.y, auto.list[1])
end
