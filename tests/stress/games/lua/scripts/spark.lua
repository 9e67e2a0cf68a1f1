---[Template("spark")]
---@class Spark : Behaviour
---@field glow Entity
---@field words string[]
local Spark = Behaviour:extend()

function Spark:Start()
    local text = self.words[1] .. Time.StepCount()
    Tween.Number(0, 1, 0.05, function(share) self.glow.transform.position.x = share end)
    Timer.After(0.05, function()
        self.words[#self.words + 1] = text
        self.entity:Destroy()
    end)
end

return Spark
