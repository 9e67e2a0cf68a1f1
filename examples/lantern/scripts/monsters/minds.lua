-- A mind is a function that takes one turn for a monster. Some are made from others.
local minds = {}

---Steps to the free neighbour that is nearest to the hero, or with `direction` -1 the farthest.
---@param monster Monster
---@param direction integer
---@return boolean moved
local function follow(monster, direction)
    local best, best_steps = nil, level:StepsAt(monster.cell) * direction
    for side = 0, 3 do
        local cell = monster.cell:Beside(side)
        local steps = level:StepsAt(cell) * direction
        if level:IsFree(cell) and steps < best_steps then
            best, best_steps = cell, steps
        end
    end
    if best then monster:Step(best) end
    return best ~= nil
end

---@param monster Monster
---@return integer
local function distance(monster)
    return monster.cell:StepsTo(hero.cell)
end

---@param monster Monster
function minds.hunter(monster)
    if distance(monster) == 1 then
        monster:Attack(hero)
    else
        follow(monster, 1)
    end
end

---Runs away once it is badly hurt, and fights if it is cornered or out of breath.
---@param mind fun(monster: Monster)
function minds.coward(mind)
    return function(monster)
        local fled = monster.memory.fled or 0
        if monster.health * 2 <= monster.maxHealth and fled < 5 and follow(monster, -1) then
            monster.memory.fled = fled + 1
        else
            mind(monster)
        end
    end
end

---@param percent integer
---@param mind fun(monster: Monster)
function minds.erratic(percent, mind)
    return function(monster)
        local cell = monster.cell:Beside(Random.Int(0, 3))
        if Chance(percent) and level:IsFree(cell) then
            monster:Step(cell)
        else
            mind(monster)
        end
    end
end

---@param mind fun(monster: Monster)
function minds.slow(mind)
    return function(monster)
        monster.memory.rested = not monster.memory.rested
        if not monster.memory.rested then mind(monster) end
    end
end

---Shoots from afar, and needs a turn to reload.
---@param missile string
---@param color integer
function minds.sniper(missile, color)
    return function(monster)
        local memory = monster.memory
        if memory.loaded and monster:IsLit() and distance(monster) > 1 then
            memory.loaded = false
            Beam(monster.cell, hero.cell, color)
            hero:Hurt(math.max(1, monster.strength - hero.armour), ("%s's %s"):format(monster.entity.name, missile))
        elseif not memory.loaded then
            memory.loaded = true
        else
            minds.hunter(monster)
        end
    end
end

---Splits in two when it is hurt.
---@param monster Monster
function minds.divider(monster)
    local cell = monster.cell:Beside(Random.Int(0, 3))
    if monster.health == monster.maxHealth or monster.health < 4 or not level:IsFree(cell) then
        return minds.hunter(monster)
    end
    local half = monster.health // 2
    for _, slime in ipairs({ monster, SpawnMonster(monster.entity.name, cell) }) do
        slime.health, slime.maxHealth = half, half
    end
    Say("The slime divides!", Ink.Bad)
end

---@param monster Monster
function minds.oil_thief(monster)
    if distance(monster) == 1 and hero.oil > 0 and Chance(40) then
        hero.oil = math.max(0, hero.oil - 30)
        Say("The wraith drinks your light.", Ink.Bad)
    else
        minds.hunter(monster)
    end
end

local breathe = minds.sniper("fire", 0xff7020)

---@param monster Monster
function minds.dragon(monster)
    local mind = distance(monster) > 2 and breathe or minds.hunter
    mind(monster)
end

return minds
