-- Stresses reading and writing single characters, and sorting strings: a console suggests what the player meant.
local WORDS, QUERIES = 1500, 700
local SYLLABLES = { "ka", "Ro", "min", "El", "thor", "u", "Sha", "dow", "fi", "re", "on" }
local byte, min = string.byte, math.min

local seed = 7

local function random(limit)
    seed = (seed * 1103 + 12345) % 1000003
    return seed % limit
end

local function invent()
    local word = ""
    for _ = 1, 2 + random(4) do word = word .. SYLLABLES[random(#SYLLABLES) + 1] end
    return word
end

local row = {}

local function editDistance(a, b)
    for j = 0, #b do row[j + 1] = j end
    for i = 1, #a do
        local diagonal, letter = row[1], byte(a, i)
        row[1] = diagonal + 1
        for j = 1, #b do
            local replaced = diagonal + min(1, math.abs(letter - byte(b, j)))
            diagonal = row[j + 1]
            row[j + 1] = min(replaced, min(diagonal, row[j]) + 1)
        end
    end
    return row[#b + 1]
end

local words = {}
for i = 1, WORDS do words[i] = invent():lower() end
table.sort(words)
local checksum, suggestion = 0, ""
for _ = 1, QUERIES do
    local typed, best = invent():lower(), 1000
    for i = 1, #words do
        local distance = editDistance(typed, words[i])
        if distance < best then best, suggestion = distance, words[i] end
    end
    checksum = (checksum * 31 + best * 100 + #suggestion) % 1000003
end
print(string.format("spelling %s %d", suggestion, checksum))
