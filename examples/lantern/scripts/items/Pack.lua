local catalogue = require("items.catalogue")

---The hero's inventory: a stack for each kind of item, of which one is selected.
---@class Pack : Object
local Pack = Object:extend()

Pack.selected = 1

function Pack:new()
    self.stacks = {}
end

---@param name string
function Pack:Add(name)
    for _, stack in ipairs(self.stacks) do
        if stack.name == name then
            stack.count = stack.count + 1
            return
        end
    end
    table.insert(self.stacks, { name = name, count = 1 })
end

function Pack:SelectNext()
    self.selected = self.selected % math.max(#self.stacks, 1) + 1
end

---@return boolean spent
function Pack:UseSelected()
    local stack = self.stacks[self.selected]
    if not stack or catalogue[stack.name].use() == false then return false end
    Say("You use the " .. stack.name .. ".")
    stack.count = stack.count - 1
    if stack.count == 0 then
        table.remove(self.stacks, self.selected)
        self.selected = 1
    end
    return true
end

---@return string[]
function Pack:Describe()
    local lines = {}
    for i, stack in ipairs(self.stacks) do
        lines[i] = string.format("%s %d %s", i == self.selected and ">" or " ", stack.count, stack.name)
    end
    return lines
end

---@return string
function Pack:Hint()
    local stack = self.stacks[self.selected]
    return stack and catalogue[stack.name].hint or ""
end

return Pack
