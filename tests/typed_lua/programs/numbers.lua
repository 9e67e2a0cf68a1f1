-- Integers and floats keep their own arithmetic, and their own text.
local samples = { 0, 1, -1, 7, -7, 3.0, -2.5, 1e15, 2^53, math.maxinteger, math.mininteger }
for _, a in ipairs(samples) do
    for _, b in ipairs({ 2, -3, 0.5, -1, 2^63 }) do
        print(a + b, a - b, a * b, a / b, a // b, a % b, a < b, a <= b, a == b, math.max(a, b), math.fmod(a, b))
    end
    print(-a, a ^ 2, math.abs(a), math.type(a), math.tointeger(a), a .. "", math.modf(a))
end
for _, count in ipairs({ 0, 1, 63, 64, -1, -64 }) do print(5 << count, -5 >> count, ~count, count & 6, count | 3.0, count ~ 9) end
print(math.maxinteger + 1 == math.mininteger, math.maxinteger + 0.0 == math.maxinteger, 2^53 == 2^53 | 0)
print(1 / 0, -1 / 0, 5 // 0.0, -5 % math.huge, 1e100, 0.1 + 0.2, -0.0, 1e14, 123456789012345.0)
print(math.floor(-3.5), math.ceil(-3.5), math.floor(4), math.sqrt(16), math.log(8, 2), math.atan(1, 2), math.deg(1), math.ult(1, -1))
print("10" + 1, "3.0" * 2, "0x10" // 1, tonumber("  12  "), tonumber("1e2"), tonumber("z", 36), tonumber("12x"), tonumber(""))
print(tonumber("9223372036854775808"), tonumber("-9223372036854775808"), tonumber("nan"), tonumber("0x.8p1"), tonumber(true))

local total = 0
print(total)
total = total + 0.5
print(total, total * 2)

for i = 1, 3.5 do print(i) end
for i = 1.0, 2 do print(i) end
for i = 10, 1, -4 do print(i) end
for i = math.maxinteger - 1, math.maxinteger do print(i) end
for i = 1, 0 do print(i) end
for _, step in ipairs({ 2, -2, 1.5 }) do
    for i = 0, step * 2, step do print(i) end
end

math.randomseed(42)
print(math.random(100), math.random(-5, 5), math.random(), math.random(0))
