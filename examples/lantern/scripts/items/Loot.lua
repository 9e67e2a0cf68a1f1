local catalogue = require("items.catalogue")
local tables = require("tables")

---An item that lies on the floor. Its entity has the item's name.
---@class Loot : Thing
local Loot = Thing:extend()

function Loot:Start()
    self:Show(catalogue[self.entity.name].frame, 1)
end

function Loot:IsWanted()
    return level:WasSeen(self.cell)
end

function Loot:Touch()
    GiveItem(self.entity.name)
    self:Vanish()
end

---@param name string
---@param cell Cell
function SpawnLoot(name, cell)
    Scene.CreateEntity(name):AddScript(Loot):Enter(cell)
end

---@param depth integer
---@return string
function PickItem(depth)
    return tables.pick(catalogue, function(item)
        return item.weight > 0 and item.weight + depth // 3 or 0
    end)
end

---@param name string
function GiveItem(name)
    Say("You find the " .. name .. ".", Ink.Good)
    local take = catalogue[name].take
    if take then take() else hero.pack:Add(name) end
end

---@param amount integer
function GiveGold(amount)
    hero.gold = hero.gold + amount
    Float(("$%d"):format(amount), hero.cell, 0xffd040)
end

return Loot
