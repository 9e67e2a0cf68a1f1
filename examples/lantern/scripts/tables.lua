local tables = {}

---A random key of `choices`, each as likely as the weight of its value.
---@generic T
---@param choices table<string, T>
---@param weigh fun(value: T): integer
---@return string
function tables.pick(choices, weigh)
    local total, chosen = 0, nil
    for key, value in pairs(choices) do
        local weight = weigh(value)
        total = total + weight
        if weight > 0 and Random.Int(1, total) <= weight then chosen = key end
    end
    return chosen
end

return tables
