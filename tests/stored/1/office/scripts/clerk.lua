---@class Clerk : Behaviour
local Clerk = Behaviour:extend()

Clerk.wage = 3

local Ledger = {}
Ledger.__index = Ledger

function Ledger:total()
    return self.brought + #self
end

local days = 0

local function counter()
    local count = 0
    return function()
        count = count + 1
        return count
    end
end

function Clerk:Start()
    if Save.Exists("game") then
        Save.Load("game")
        return
    end
    math.randomseed(7)
    self.ledger = setmetatable({ brought = 100 }, Ledger)
    self.ledger.owner = self
    self.books = { [true] = self.ledger, [2.5] = "half", place = vec3(1, 2, 3) }
    self.next_number = counter()
end

function Clerk:Update()
    if not self.ledger then return end
    days = days + 1
    self.wage = self.wage + 1
    table.insert(self.ledger, math.random(1000))
    local number = self.next_number()
    if days == 2 then Save.Write("game") end
    if days == 4 then
        print(number, self.wage, self.books[true]:total(), self.books[2.5], self.books.place.z, self.ledger.owner == self)
        print(table.concat(self.ledger, " "))
    end
end

return Clerk
