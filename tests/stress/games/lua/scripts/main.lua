---@class Main : Behaviour
local Main = Behaviour:extend()

---@class Link
---@field name string
---@field next Link?

---@type table<string, Link>
local recent = {}

function Main:Update(dt)
    Scene.Spawn(ClassRef("Spark"), vec3(1, 2, 3))
    local step = Time.StepCount()
    ---@type Link
    local link = { name = string.format("a link that was made in step %d", step) }
    link.next = link
    recent["step " .. step] = link
    recent["step " .. step - 8] = nil
    pcall(function() error("an error in step " .. step) end)
end

return Main
