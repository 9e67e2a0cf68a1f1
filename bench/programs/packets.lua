-- Stresses bytes and narrow integers: snapshots are written as varints, compressed, expanded and checksummed.
local ROUNDS = 900
local ENTITIES = 2000
local BUCKETS = 4096
local floor = math.floor

local function putVarint(bytes, size, value)
    while value >= 128 do
        size = size + 1
        bytes[size], value = value % 128 + 128, floor(value / 128)
    end
    bytes[size + 1] = value
    return size + 1
end

local function getVarint(bytes, at)
    local value, scale = 0, 1
    while bytes[at] >= 128 do value, scale, at = value + (bytes[at] - 128) * scale, scale * 128, at + 1 end
    return value + bytes[at] * scale, at + 1
end

local function snapshot(round)
    local bytes, size = {}, 0
    for id = 0, ENTITIES - 1 do
        size = putVarint(bytes, size, id % 7)
        size = putVarint(bytes, size, id % 16 * 300 + round % 3)
        size = putVarint(bytes, size, id % 5 == 0 and id * round % 100000 or 100)
    end
    return bytes
end

local function compress(bytes)
    local packed, size, latest, at, count = {}, 0, {}, 1, #bytes
    for i = 1, BUCKETS do latest[i] = 1 end
    while at <= count do
        local length, from = 0, 1
        if at + 2 <= count then
            local bucket = (bytes[at] * 961 + bytes[at + 1] * 31 + bytes[at + 2]) % BUCKETS + 1
            from = latest[bucket]
            latest[bucket] = at
            while from < at and at + length <= count and bytes[from + length] == bytes[at + length] do
                length = length + 1
            end
        end
        if length < 3 then
            size, at = putVarint(packed, size, bytes[at] * 2), at + 1
        else
            size = putVarint(packed, size, length * 2 + 1)
            size, at = putVarint(packed, size, at - from), at + length
        end
    end
    return packed
end

local function expand(packed)
    local bytes, size, at, count = {}, 0, 1, #packed
    while at <= count do
        local code, after = getVarint(packed, at)
        at = after
        if code % 2 == 0 then
            size = size + 1
            bytes[size] = floor(code / 2)
        else
            local distance, next = getVarint(packed, at)
            at = next
            for _ = 1, floor(code / 2) do
                size = size + 1
                bytes[size] = bytes[size - distance]
            end
        end
    end
    return bytes
end

local packedSize, checksum = 0, 0
for round = 0, ROUNDS - 1 do
    local packed = compress(snapshot(round))
    packedSize = packedSize + #packed
    local bytes, at = expand(packed), 1
    local count = #bytes
    while at <= count do
        local value, after = getVarint(bytes, at)
        checksum, at = (checksum * 31 + value) % 1000003, after
    end
end
print(string.format("packets %d %d", packedSize, checksum))
