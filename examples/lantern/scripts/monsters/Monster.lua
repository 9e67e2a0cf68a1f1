local bestiary = require("monsters.bestiary")
local tables = require("tables")

---Sleeps until the lantern falls on it, and then does what its species' mind says.
---@class Monster : Actor
local Monster = Actor:extend()

Monster.awake = false

---@param name string
function Monster:Become(name)
    self.species = assert(bestiary[name], "there is no monster called " .. name)
    self.memory = {}
    self.maxHealth, self.health = self.species.health, self.species.health
    self.strength, self.armour = self.species.strength, self.species.armour or 0
    self:Show(self.species.frame, 2)
end

function Monster:IsWanted()
    return self.awake
end

function Monster:TakeTurn()
    if self.frozen > 0 then
        self.frozen = self.frozen - 1
    elseif self.awake then
        self.species.mind(self)
    elseif self:IsLit() then
        self.awake = true
        Float("!", self.cell, 0xffffff)
    end
end

function Monster:Die(cause)
    Say(string.format("The %s dies.", self.entity.name))
    hero:Learn((self.maxHealth + self.strength) // 2)
    if self.species.drops then SpawnLoot(self.species.drops, self.cell) end
    Monster.super.Die(self, cause)
end

---@param name string
---@param cell Cell
---@return Monster
function SpawnMonster(name, cell)
    local monster = Scene.CreateEntity(name):AddScript(Monster)
    monster:Become(name)
    monster:Enter(cell)
    return monster
end

---@param depth integer
---@return string
function PickMonster(depth)
    return tables.pick(bestiary, function(species)
        return species.from and species.from <= depth and species.from or 0
    end)
end

return Monster
