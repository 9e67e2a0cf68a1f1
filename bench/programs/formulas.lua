-- Stresses characters, substrings and switch: damage formulas are tokenised, compiled and run on a stack machine.
local ROUNDS = 55000
local RUNS = 15

local FORMULAS = {
    "(strength * 3 + level * 12 - armour) % 997 + 15",
    "level * level * 7 + (luck + 1) * (strength + 20) % 113",
    "((armour + 250) * (luck + 4) + strength * 31) % (level + 17)",
    "1000 + strength * (2 + luck % 5) - (armour * 3 + level) % 400",
}
local NAMES = { strength = 1, level = 2, armour = 3, luck = 4 }

local NUMBER, NAME, ADD, SUBTRACT, MULTIPLY, MODULO, OPEN, CLOSE = 1, 2, 3, 4, 5, 6, 7, 8
local SYMBOLS = { [43] = ADD, [45] = SUBTRACT, [42] = MULTIPLY, [37] = MODULO, [40] = OPEN, [41] = CLOSE }

local function isDigit(c) return c >= 48 and c <= 57 end
local function isLetter(c) return c >= 97 and c <= 122 end

local function tokenise(text)
    local tokens, at = {}, 1
    while at <= #text do
        local c = text:byte(at)
        if isDigit(c) then
            local value = 0
            while at <= #text and isDigit(text:byte(at)) do value, at = value * 10 + text:byte(at) - 48, at + 1 end
            tokens[#tokens + 1] = { kind = NUMBER, value = value }
        elseif isLetter(c) then
            local start = at
            while at <= #text and isLetter(text:byte(at)) do at = at + 1 end
            tokens[#tokens + 1] = { kind = NAME, value = NAMES[text:sub(start, at - 1)] }
        else
            if SYMBOLS[c] then tokens[#tokens + 1] = { kind = SYMBOLS[c], value = 0 } end
            at = at + 1
        end
    end
    return tokens
end

local function precedence(kind) return kind == OPEN and 0 or (kind == ADD or kind == SUBTRACT) and 1 or 2 end

local function toPostfix(tokens)
    local code, waiting, count = {}, {}, 0
    for i = 1, #tokens do
        local token = tokens[i]
        local kind = token.kind
        if kind == NUMBER or kind == NAME then
            code[#code + 1] = token
        else
            local lowest = kind == OPEN and 3 or kind == CLOSE and 1 or precedence(kind)
            while count > 0 and precedence(waiting[count].kind) >= lowest do
                code[#code + 1], count = waiting[count], count - 1
            end
            if kind == CLOSE then
                count = count - 1
            else
                count = count + 1
                waiting[count] = token
            end
        end
    end
    for i = count, 1, -1 do code[#code + 1] = waiting[i] end
    return code
end

local stack = {}

local function evaluate(code, stats)
    local top = 0
    for i = 1, #code do
        local token = code[i]
        local kind = token.kind
        if kind <= NAME then
            top = top + 1
            stack[top] = kind == NUMBER and token.value or stats[token.value]
        else
            top = top - 1
            local a, b = stack[top], stack[top + 1]
            stack[top] = kind == ADD and a + b or kind == SUBTRACT and a - b or kind == MULTIPLY and a * b or a % b
        end
    end
    return stack[1]
end

local stats = { 0, 0, 0, 0 }
local checksum = 0
for round = 0, ROUNDS - 1 do
    for i = 1, #FORMULAS do
        local code = toPostfix(tokenise(FORMULAS[i]))
        for run = 0, RUNS - 1 do
            stats[1], stats[2], stats[3], stats[4] = 20 + round % 80, 1 + run, checksum % 50, (round + run) % 10
            checksum = (checksum * 31 + evaluate(code, stats)) % 1000003
        end
    end
end
print(string.format("formulas %d", checksum))
