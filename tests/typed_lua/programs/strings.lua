-- The string library, with its patterns and formats.
local text = "The quick brown fox"
print(#text, text:upper(), text:lower(), text:reverse(), text:len(), ("ab"):rep(3, "-"), ("x"):rep(0))
for _, first in ipairs({ -100, -3, 0, 1, 5, 100 }) do print(text:sub(first), text:sub(first, -5), text:sub(2, first), text:byte(first)) end
print(text:byte(1, 3))
print(string.char(72, 105), "a" < "b", "a" .. 1 .. 2.0, "" == "")
print(text:find("quick"))
print(text:find("o", 14), text:find("z"), text:find("", 100), ("a.b"):find(".", 1, true))
print(text:find("(%a+) (%a+)", 5))
print(text:match("^(%u)(%l*)"), text:match("%d+"), ("key = 12"):match("^(%w+)%s*=%s*(%d+)$"))
print(("  padded  "):match("^%s*(.-)%s*$"), ("f(a(b)c)d"):match("%b()"), ("abab"):match("(ab)%1"), text:match("()b()"))
print(text:match("%f[%w]%w+$"), ("a-b]"):match("[%]-]+"), ("x1"):match("[^%a]?$"))
for word in text:gmatch("%a+") do print(word) end
for key, value in string.gmatch("a=1, b=2", "(%w+)=(%w+)") do print(key, value) end
for part in ("a,,b"):gmatch("[^,]*") do print("<" .. part .. ">") end
print(text:gsub("o", "0"))
print(text:gsub("(%a+) (%a+)", "%2 %1 %%", 1))
print(text:gsub("%a+", string.upper))
print(("$a and $b"):gsub("%$(%a)", { a = "one" }))
print(("abc"):gsub("", "-"))
print(("aaa"):gsub("^a", "%0%0"))
print(string.format("%d %5d %-5d| %05d %+d %x %#X %o %c %.3d", 1, 2, 3, -4, 5, 255, 255, 8, 65, 3.0))
print(string.format("%f %.2f %10.3f %-8.1f| %08.2f %e %g %g %a", 1.5, 2 / 3, math.pi, 1, -1.5, 1234.5, 1e20, 0.1, 1.0))
print(string.format("%s %s %s %5s %-5s| %.2s %q %%", 1, nil, true, "ab", "ab", "abc", 'a"\n\0001\r'))

local function say(format, ...) print(string.format(format, ...)) end
say("%d%% of %-6s| %5.1f %x %c %s %q", 5, "ab", 2.25, 255, 65, nil, "q")
say("plain")
print((pcall(say, "%100d", 1)), (pcall(say, "%d")), (pcall(say, "%y", 1)))
for _, separator in ipairs({ ",", " " }) do
    for part in string.gmatch("a,b c", "([^" .. separator .. "]+)") do print(part) end
    print(("a,b c"):find(separator))
    print(("a,b c"):match("^(.-)" .. separator .. "(.*)"))
    print(("a,b c"):gsub(separator, "_"))
    print((pcall(string.find, "a", "[" .. separator)))
end
