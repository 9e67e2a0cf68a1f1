local minds = require("monsters.minds")

---@class Species
---@field frame integer
---@field health integer
---@field strength integer
---@field armour? integer
---@field from? integer The first depth at which it is met by chance.
---@field mind fun(monster: Monster)
---@field drops? string

---@type table<string, Species>
local bestiary = {
    rat = { frame = 1, health = 5, strength = 1, from = 1, mind = minds.coward(minds.hunter) },
    bat = { frame = 2, health = 4, strength = 2, from = 1, mind = minds.erratic(50, minds.hunter) },
    slime = { frame = 3, health = 12, strength = 2, from = 2, mind = minds.slow(minds.divider) },
    archer = { frame = 4, health = 8, strength = 3, from = 2, mind = minds.sniper("arrow", 0xe8d8b0) },
    wraith = { frame = 5, health = 12, strength = 4, from = 3, mind = minds.oil_thief },
    ogre = { frame = 6, health = 26, strength = 9, armour = 1, from = 4, mind = minds.slow(minds.hunter) },
    dragon = { frame = 7, health = 70, strength = 9, armour = 2, mind = minds.dragon, drops = "Ember" },
}

return bestiary
