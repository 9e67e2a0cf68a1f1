---@class Mover : Object
local Mover = Object:extend()

Mover.x = 0.0
Mover.y = 0.0
Mover.z = 0.0
Mover.vx = 1.0
Mover.vy = 2.0
Mover.vz = 3.0

---@param dt float
function Mover:Idle(dt) end

---@param dt float
function Mover:Update(dt)
    self.x = self.x + self.vx * dt
    self.y = self.y + self.vy * dt
    self.z = self.z + self.vz * dt
end

---@param count integer
function Mover:CallHost(count)
    local add, sum = Add, 0
    for _ = 1, count do sum = add(sum, 1) end
    assert(sum == count)
end

---@param count integer
function Mover:Access(count)
    for _ = 1, count // 2 do self.y = self.x end
end

---@param count integer
function Mover:Sieve(count)
    local crossed, found = {}, 0
    for i = 1, count do crossed[i] = false end
    for i = 2, count do
        if not crossed[i] then
            found = found + 1
            for multiple = i * i, count, i do crossed[multiple] = true end
        end
    end
    assert(found > 0)
end

return Mover
