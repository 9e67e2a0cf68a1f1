do
    local function all(text, pattern) local found = {} for a, b in text:gmatch(pattern) do found[#found + 1] = a .. ":" .. tostring(b) end return table.concat(found, " ") end
    print(all("a=1, b=2", "(%w)=(%w)"), all("abc", ""), all("abc", "()"), all("a,b,,c", "[^,]*"), all("^a^", "^a"))
    for _, pattern in ipairs({ "(", "%", "[a", "(a)%2", "%f", "a)", "%b" }) do print(pcall(string.match, "a", pattern)) end
    for _, pattern in ipairs({ "^a", "a*", "(a)(b)", "()", "%s*", "$" }) do print(("abab c"):gsub(pattern, "<%1>")) end
    print(("hello"):gsub("", "-")) print(("abc"):gsub("%w", "%0%%", 2)) print(("abc"):gsub("%w", { a = 1, b = true and "B" }))
    print(pcall(string.gsub, "a", "a", "%2")) print(pcall(string.gsub, "a", "a", function() return {} end))
    print(("1 2 3 4 5 6"):find(("(%d) ?"):rep(6))) print(("  x"):find("%S"), ("abc"):find("b?", 10), ("abc"):match("(b*)", 2), ("abc"):find("x*$"))
end

do
    local function find(s, p) return s:match(p) end
    print(find("a=1", "(%w)=(%w)"), find("abc", "()b()")) print(find("1 2 3 4 5 6", "(%d) (%d) (%d) (%d) (%d) (%d)"))
    local function f2(s, p, plain) return s:find(p, 1, plain) end print(f2("a.b", ".", true), f2("a.b", ".", false))
end

do
    print(("x"):rep(3, "-"), ("Hello World"):gsub("%w+", string.reverse)) print(("$a $b"):gsub("%$(%w+)", { a = 1, b = false }))
    print(("hello"):gsub("", "-")) print(("abc"):gsub("%w", "%0%0", 2)) print(("a b"):gsub("(%w) (%w)", "%2 %1"))
    print(("1234567"):reverse():gsub("(%d%d%d)", "%1,"):reverse()) print(("THE (quick) fox"):find("%((%a+)%)")) print(("f(a(b))"):match("%b()"))
    print(tostring(1e15), 2^53, 10 // 3.0, -7 % 3, 1 / 0, "10" + 5, 10 .. 1, tonumber("0x1F"), tonumber(" 5 "), tonumber("1e2"), tonumber("z", 36))
    print(string.format("%-8s|%+d|%e|%5.2s|%u", "a", 1, 1234.5, "xyz", 3))
end

do
    local function log(level, fmt, ...) print(("[%s] " .. fmt):format(level, ...)) end
    log("info", "%d items at %.2f, %5s|%-5s|%x %%", 3, 1.5, "a", "b", 255) log("warn", "none")
    local function printf(...) io.write(string.format(...)) end printf("%s %s\n", nil, true) printf("%5.1f %g %c %03d %i\n", 2, 1e20, 65, 7, 8)
    io.write(1, " ", 2.0, "\n")
end

do
    local function ser(v, indent)
      indent = indent or ""
      if type(v) == "table" then
        local keys = {} for k in pairs(v) do keys[#keys + 1] = k end
        table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
        local parts = {}
        for _, k in ipairs(keys) do parts[#parts + 1] = string.format("%s  [%q] = %s", indent, k, ser(v[k], indent .. "  ")) end
        return "{\n" .. table.concat(parts, ",\n") .. "\n" .. indent .. "}"
      end
      return string.format("%q", v)
    end
    print(ser({ name = "x", pos = { 1.5, 2 }, ok = true }))
end

do
    local function decode(s)
      local i = 1
      local function ws() i = s:find("%S", i) or #s + 1 end
      local value
      local function str() local j = s:find('"', i + 1, true) local r = s:sub(i + 1, j - 1) i = j + 1 return r end
      function value()
        ws() local c = s:sub(i, i)
        if c == "{" then local o = {} i = i + 1 ws()
          while s:sub(i, i) ~= "}" do ws() local k = str() ws() i = i + 1 o[k] = value() ws() if s:sub(i, i) == "," then i = i + 1 end end
          i = i + 1 return o
        elseif c == "[" then local a = {} i = i + 1
          while s:sub(i, i) ~= "]" do table.insert(a, value()) ws() if s:sub(i, i) == "," then i = i + 1 end end
          i = i + 1 return a
        elseif c == '"' then return str()
        elseif s:find("^true", i) then i = i + 4 return true
        else local n = s:match("^-?[%d.eE]+", i) i = i + #n return tonumber(n) end
      end
      return value()
    end
    local d = decode('{"a": [1, 2.5, {"b": true}], "c": "hi"}')
    print(d.a[1], d.a[2], d.a[3].b, d.c, #d.a)
end

do
    local s = "héllo" print(utf8.len(s), utf8.char(72, 228, 8364))
    for p, c in utf8.codes(s) do io.write(p, ":", c, " ") end print(utf8.codepoint(s, 2), utf8.offset(s, 3))
    for ch in s:gmatch(utf8.charpattern) do io.write(ch, "|") end print()
end

do
    print(utf8.char(0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x7fffffff):byte(1, -1))
    print(utf8.len("a\xff"), utf8.len("\xc0\x80"), utf8.len("\xed\xa0\x80"), utf8.len("€€", 4), utf8.len(""), utf8.char())
    print(utf8.codepoint("a€😀", 1, -1)) print(pcall(utf8.codepoint, "\x80"))
    for _, n in ipairs({ -4, -3, -1, 0, 1, 3, 4, 5 }) do io.write(tostring(utf8.offset("a€😀", n)), " ") end print(utf8.offset("a€", 0, 3))
end

local every_byte = ""
for code = 0, 255 do every_byte = every_byte .. string.char(code) end
for class in ("acdeglpsuwxzACDEGLPSUWXZ"):gmatch(".") do
    local members = {}
    for at in every_byte:gmatch("()%" .. class) do members[#members + 1] = at end
    print(class, table.concat(members, " "))
end
