-- What a save carries of the Lua VM: tables, metatables, closures, and references to objects.
---@class Keeper : Behaviour
local Keeper = Behaviour:extend()

local Counter = { __index = { step = 2 } }
local total = 0

function Keeper:Start()
    local count = 0
    self.bag = setmetatable({ 1, 2.5, "three", at = vec3(1, 2, 3), hero = Find(), [self.entity] = true }, Counter)
    self.bag.own = self.bag
    self.next = function() count = count + self.bag.step return count end
    Timer.Every(0.03, function() total = total + self.next() end)
end

function Keeper:Update()
    for key, value in pairs(self.bag) do print(key, value, total, math.random(9)) end
end

return Keeper
