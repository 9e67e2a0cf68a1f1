-- Classes made by hand, and operators.
local Animal = {}
Animal.__index = Animal
function Animal.new(name) return setmetatable({ name = name }, Animal) end
function Animal:sound() return "..." end
function Animal:speak() return self.name .. " says " .. self:sound() end

local Dog = setmetatable({}, { __index = Animal })
Dog.__index = Dog
function Dog.new(name)
    local self = setmetatable(Animal.new(name), Dog)
    self.tricks = 2
    return self
end
function Dog:sound() return "woof" end
for _, animal in ipairs({ Animal.new("Tom"), Dog.new("Rex") }) do print(animal:speak(), animal.tricks, getmetatable(animal) == Dog) end

local Account = { balance = 0 }
function Account:new(object)
    self.__index = self
    return setmetatable(object or {}, self)
end
function Account:deposit(amount) self.balance = self.balance + amount end
local Special = Account:new({ limit = 100 })
local special = Special:new()
special:deposit(5)
print(special.balance, Account.balance, special.limit, rawget(special, "limit"))

local Point = {}
local function point(x, y) return setmetatable({ x = x, y = y }, Point) end
Point.__add = function(a, b) return point(a.x + b.x, a.y + b.y) end
Point.__mul = function(a, b) return type(a) == "number" and point(a * b.x, a * b.y) or point(a.x * b, a.y * b) end
Point.__unm = function(a) return point(-a.x, -a.y) end
Point.__eq = function(a, b) return a.x == b.x and a.y == b.y end
Point.__lt = function(a, b) return a.x < b.x end
Point.__len = function() return 2 end
Point.__call = function(self, scale) return self.x * scale end
Point.__concat = function(a, b) return tostring(a) .. tostring(b) end
Point.__tostring = function(self) return "(" .. self.x .. ", " .. self.y .. ")" end
local p, q = point(1, 2), point(3, 4)
print(p + q, 2 * p, q * 0.5, -p, p == q, p == point(1, 2), rawequal(p, point(1, 2)), p > q, #p, p(7), "at " .. p)

local squares = setmetatable({}, { __index = function(_, n) return n * n end })
print(squares[12])
