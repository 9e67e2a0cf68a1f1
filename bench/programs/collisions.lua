-- Stresses linked lists and casts: a spatial hash of mixed actors is rebuilt and searched in every frame.
local FRAMES = 600
local ACTORS = 3000
local WORLD = 1024
local CELL = 32
local CELLS = 32

local floor = math.floor
local seed = 31337

local function roll(bound)
    seed = (seed * 1664525 + 1013904223) % 4294967296
    return floor(seed / 65536) % bound
end

local function newActor(actor)
    actor.x = roll(WORLD)
    actor.y = roll(WORLD)
    actor.dx = roll(7) - 3
    actor.dy = roll(7) - 3
    actor.next = false
    return actor
end

local function move(actor) actor.x, actor.y = (actor.x + actor.dx) % WORLD, (actor.y + actor.dy) % WORLD end

local function touches(actor, other)
    local gapX, gapY = actor.x - other.x, actor.y - other.y
    return gapX * gapX + gapY * gapY < 400
end

local function rebuild(heads, actors)
    for i = 0, CELLS * CELLS - 1 do heads[i] = false end
    for i = 1, #actors do
        local actor = actors[i]
        local cell = floor(actor.y / CELL) * CELLS + floor(actor.x / CELL)
        actor.next, heads[cell] = heads[cell], actor
    end
end

local function meet(ship, other)
    if other.kind == "mine" then
        ship.health = ship.health - other.damage
        if ship.health <= 0 then ship.health, ship.gold = 100, floor(ship.gold / 2) end
    elseif other.kind == "coin" then
        ship.gold = ship.gold + other.worth
    end
end

local actors, heads = {}, {}
for i = 0, ACTORS - 1 do
    actors[i + 1] = newActor(
        i % 3 == 0 and { kind = "ship", health = 100, gold = 0 }
            or i % 3 == 1 and { kind = "mine", damage = 7 }
            or { kind = "coin", worth = 3 }
    )
end
local checksum = 0
for _ = 1, FRAMES do
    for i = 1, #actors do move(actors[i]) end
    rebuild(heads, actors)
    for i = 1, #actors do
        local ship = actors[i]
        if ship.kind == "ship" then
            local column, row = floor(ship.x / CELL), floor(ship.y / CELL)
            for y = row - 1, row + 1 do
                for x = column - 1, column + 1 do
                    local other = heads[y % CELLS * CELLS + x % CELLS]
                    while other do
                        if other ~= ship and touches(ship, other) then meet(ship, other) end
                        other = other.next
                    end
                end
            end
            checksum = (checksum * 31 + ship.gold + ship.health) % 1000003
        end
    end
end
print(string.format("collisions %d", checksum))
