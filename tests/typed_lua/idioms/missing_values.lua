-- A function that returns nothing leaves no argument, which much of the library tells from nil.
local function try(f, ...) print((tostring((select(2, pcall(f, ...)))):gsub("^.-:%d+: ", ""))) end
local function find(wanted) if wanted == 1 then return 7 elseif wanted == 2 then return nil end end

for wanted = 1, 3 do
    try(function() return tostring(find(wanted)) end)
    try(function() return type(find(wanted)) end)
    try(function() return tonumber(find(wanted)) end)
    try(function() return (assert(find(wanted))) end)
    try(function() return (pcall(find(wanted))) end)
    try(function() return getmetatable(find(wanted)) end)
    try(function() return rawequal(7, find(wanted)) end)
    try(function() return rawget({ 1 }, find(wanted)) end)
    try(function() return #rawset({ 1 }, 2, find(wanted)) end)
    try(function() return math.max(find(wanted)) end)
    try(function() return math.type(find(wanted)) end)
    try(function() return math.tointeger(find(wanted)) end)
    try(function() return string.format("%s", find(wanted)) end)
    try(function() return string.format("%d", find(wanted)) end)
    try(function() return string.format("%q", find(wanted)) end)
    try(function() return tostring((find(wanted))) end)
end
try(function(...) for _ in ipairs(...) do end end)
try(function(...) for _ in pairs(...) do end end)
try(function(...) return tostring(...) end)
try(function(...) return type((ipairs(...))) end)

-- These fail with nil, and not with nothing.
local empty, text = {}, "text"
print(tostring(text:find("q")), tostring(text:match("q")), tostring(text:find("%d", 9)), tostring(tonumber(text)))
print(tostring(next(empty)), tostring(table.remove(empty)), tostring(rawget(empty, 1)), tostring(getmetatable(empty)))
print(tostring(math.tointeger(0.5)), tostring(math.type(text)), tostring(utf8.offset(text, 9)), tostring(tonumber("9", 2)))
print(type(utf8.len("\xff")), type(table.unpack(empty, 1, 1)))
try(function() return tostring(text:byte(9)) end)
try(function() return tostring(text:gmatch("q")()) end)
try(function() return tostring(table.unpack(empty)) end)
try(function() return tostring(ipairs(empty)(empty, 0)) end)
