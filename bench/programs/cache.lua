-- Stresses handles that point both ways, and their cycles: an ordered tree and a recency list index the same records.
local STEPS, CAPACITY, KEYS, SESSIONS = 1200000, 3000, 6000, 12

local function newRecord(key, priority)
    return { key = key, priority = priority, hits = 0, left = nil, right = nil, older = nil, newer = nil }
end

local function insert(tree, record)
    if not tree then return record end
    if record.key < tree.key then
        local child = insert(tree.left, record)
        tree.left = child
        if child.priority <= tree.priority then return tree end
        tree.left, child.right = child.right, tree
        return child
    end
    local child = insert(tree.right, record)
    tree.right = child
    if child.priority <= tree.priority then return tree end
    tree.right, child.left = child.left, tree
    return child
end

local function merge(low, high)
    if not low or not high then return low or high end
    if low.priority > high.priority then
        low.right = merge(low.right, high)
        return low
    end
    high.left = merge(low, high.left)
    return high
end

local function remove(tree, key)
    if tree.key == key then return merge(tree.left, tree.right) end
    if key < tree.key then tree.left = remove(tree.left, key) else tree.right = remove(tree.right, key) end
    return tree
end

local function unlink(record) record.older.newer, record.newer.older = record.newer, record.older end

local function touch(cache, key, priority)
    local record, ends = cache.root, cache.ends
    while record and record.key ~= key do
        if key < record.key then record = record.left else record = record.right end
    end
    if record then
        unlink(record)
    else
        record = newRecord(key, priority)
        cache.root, cache.count = insert(cache.root, record), cache.count + 1
        if cache.count > CAPACITY then
            local oldest = ends.newer
            unlink(oldest)
            cache.root, cache.count = remove(cache.root, oldest.key), cache.count - 1
        end
    end
    record.older, record.newer, record.hits = ends.older, ends, record.hits + 1
    ends.older.newer = record
    ends.older = record
    return record.hits
end

local seed, checksum = 1, 0
for _ = 1, SESSIONS do
    local cache = { root = nil, ends = newRecord(0, 0), count = 0 }
    cache.ends.older, cache.ends.newer = cache.ends, cache.ends
    for _ = 1, STEPS / SESSIONS do
        seed = (seed * 1103 + 12345) % 1000003
        checksum = (checksum * 31 + touch(cache, seed % KEYS, seed * 977 % 65521)) % 1000003
    end
end
print(string.format("cache %d", checksum))
