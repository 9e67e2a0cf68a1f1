-- Stresses a script class used as a value: a 2D vector with overloaded operators, in Verlet ropes.
local ROPES = 20
local KNOTS = 40
local STEPS = 4000

local Vec2 = {}
Vec2.__index = Vec2

local function vec2(x, y) return setmetatable({ x = x, y = y }, Vec2) end

function Vec2.__add(a, b) return vec2(a.x + b.x, a.y + b.y) end
function Vec2.__sub(a, b) return vec2(a.x - b.x, a.y - b.y) end
function Vec2.__mul(a, scale) return vec2(a.x * scale, a.y * scale) end
function Vec2:add(other) self.x, self.y = self.x + other.x, self.y + other.y end
function Vec2:set(other) self.x, self.y = other.x, other.y end
function Vec2:dot(other) return self.x * other.x + self.y * other.y end

local function newRope(index)
    local knots = {}
    for i = 0, KNOTS - 1 do
        local x, y = index * 3 + i, index * 0.01 * i
        knots[i + 1] = { position = vec2(x, y), previous = vec2(x, y) }
    end
    return knots
end

local function stepRope(knots, force)
    for i = 2, #knots do
        local knot = knots[i]
        local velocity = (knot.position - knot.previous) * 0.99
        knot.previous:set(knot.position)
        knot.position:add(velocity + force)
    end
    for _ = 1, 3 do
        for i = 2, #knots do
            local gap = knots[i].position - knots[i - 1].position
            local stretch = 1 / (gap:dot(gap) + 1) - 0.5
            knots[i].position:add(gap * stretch)
            if i > 2 then knots[i - 1].position:add(gap * -stretch) end
        end
    end
end

local ropes = {}
for i = 1, ROPES do ropes[i] = newRope(i - 1) end
for step = 0, STEPS - 1 do
    local force = vec2((step % 200 - 100) * 0.00001, -0.002)
    for i = 1, #ropes do stepRope(ropes[i], force) end
end
local sum = vec2(0, 0)
for i = 1, #ropes do sum:add(ropes[i][KNOTS].position) end
print(string.format("ropes %.3f %.3f", sum.x, sum.y))
