local function place_of(target) return target.transform and target.transform.position or target end
local e = Scene.CreateEntity("a") e.transform.position = vec3(3, 0, 0)
print(place_of(e).x, place_of(vec3(1, 2, 3)).y)
local function show(v) print(tostring(v), v == e, v == vec2(1, 2), type(v)) end
show(vec2(1, 2)) show(vec3(1, 2, 3)) show(e) show(5)
local board = { target = e, home = vec3(1, 2, 3), size = vec2(4, 5) }
for k, v in pairs(board) do print(k, v) end
local function emit(f, ...) f(...) end
emit(function(who) print(who.name) who:SetActive(false) end, board.target)
emit(function(p) print(p.x + 1, (p * 2).y, p:length() > 3) e.transform.position = p end, board.home)
print(e.transform.position)
local function copy(v) if type(v) ~= "table" then return v end local c = {} for k, x in pairs(v) do c[copy(k)] = copy(x) end return c end
local twin = copy({ at = vec3(1, 1, 1), who = e, tags = { "x" } })
twin.at.x = 9 print(twin.at, twin.who.name, twin.tags[1])
local spawn = { x = 1, y = 2, z = 3 } e.transform.position = spawn print(e.transform.position, vec3(spawn))
for _, p in ipairs({ { 1, 2, 3 }, { x = 4 }, vec3(7, 8, 9) }) do e.transform.position = p print(e.transform.position) end
print((pcall(function() for _, p in ipairs({ vec3(), e }) do e.transform.position = p end end)))
