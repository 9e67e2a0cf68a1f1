---@class Item
---@field frame integer
---@field weight integer How often it is found.
---@field hint? string
---@field use? fun(): boolean? Gives false if the item is not spent.
---@field take? fun() For one that works as soon as it is picked up.

---A scroll that does `effect` to each monster in sight, or to the `most` nearest.
---@param color integer
---@param most integer
---@param effect fun(foe: Actor)
local function spell(color, most, effect)
    return function()
        local foes = level:ActorsInSight()
        if #foes == 0 then
            Say("There is nothing to aim at.")
            return false
        end
        for i = 1, math.min(#foes, most) do
            Beam(hero.cell, foes[i].cell, color)
            effect(foes[i])
        end
    end
end

---@type table<string, Item>
local catalogue = {
    potion = {
        frame = 16, weight = 6, hint = "heals",
        use = function() hero:Heal(hero.maxHealth * 2 // 3) end,
    },
    lightning = {
        frame = 17, weight = 3, hint = "strikes the nearest",
        use = spell(0xfff080, 1, function(foe) foe:Hurt(12 + 2 * hero.rank, "lightning") end),
    },
    frost = {
        frame = 18, weight = 2, hint = "freezes all in sight",
        use = spell(0x90d8ff, 9, function(foe) foe.frozen = 6 end),
    },
    map = {
        frame = 19, weight = 1, hint = "shows this floor",
        use = function() level:Reveal() end,
    },
    oil = {
        frame = 20, weight = 6,
        take = function() hero.oil = math.min(hero.oil + 200, 400) end,
    },
    whetstone = {
        frame = 21, weight = 2,
        take = function() hero.strength = hero.strength + 1 end,
    },
    shield = {
        frame = 22, weight = 1,
        take = function() hero.armour = hero.armour + 1 end,
    },
    Ember = {
        frame = 23, weight = 0,
        take = function() hero:Win() end,
    },
}

return catalogue
