---@class Scout : Behaviour
local Scout = Behaviour:extend()

Scout.pace = 1.5

local reports = 0

function Scout:Start()
    self.seen = { north = 1, trail = { "oak", "ford" } }
    StartCoroutine(self.Roam, self)
end

function Scout:Roam()
    for i = 1, #self.seen.trail do
        WaitSteps(14)
        reports = reports + 1
        self.seen.north = self.seen.north * 3
        Say("scout " .. self.seen.trail[i] .. " " .. self.seen.north .. " " .. reports .. " " .. self.pace)
    end
end

return Scout
