---Slow and armoured. Its wreck releases the scouts that it carries.
---@class Carrier : Enemy
local Carrier = Enemy:extend()

---[Range(0, 12)]
Carrier.scouts = 4

-- Its own defaults for what it inherits.
Carrier.health = 90
Carrier.armour = 2
Carrier.radius = 2.4
Carrier.moveSpeed = 2
Carrier.impact = 45
Carrier.bounty = 200
Carrier.flame = Color(0xbb9bff)

function Carrier:Wrecked()
    announce("The carrier breaks up, and " .. self.scouts .. " scouts escape")
    for index = 0, self.scouts - 1 do
        launchInvader("Scout", self.planet, self.transform.position + heading(360 * index // self.scouts) * 2)
    end
    Carrier.super.Wrecked(self)
end

return Carrier
