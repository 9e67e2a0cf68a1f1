-- Stresses objects inside objects, and small matrices in arrays: a skeleton is posed, and moves a mesh.
local FRAMES, BONES, VERTICES = 3000, 64, 2000

local function identity() return { 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0 } end

local function setProduct(m, a, b)
    for row = 0, 8, 4 do
        for column = 1, 4 do
            local sum = column == 4 and a[row + 4] or 0.0
            m[row + column] = sum + a[row + 1] * b[column] + a[row + 2] * b[4 + column] + a[row + 3] * b[8 + column]
        end
    end
end

-- `slope` is the tangent of half the angle.
local function setTurn(m, axis, slope)
    local u, v = (axis + 1) % 3, (axis + 2) % 3
    local cosine, sine = (1 - slope * slope) / (1 + slope * slope), 2 * slope / (1 + slope * slope)
    m[u * 4 + u + 1], m[v * 4 + v + 1], m[u * 4 + v + 1], m[v * 4 + u + 1] = cosine, cosine, -sine, sine
    m[u * 4 + 4] = 0.5
end

local function apply(m, row, p) return m[row * 4 + 1] * p.x + m[row * 4 + 2] * p.y + m[row * 4 + 3] * p.z + m[row * 4 + 4] end

local bones, mesh = {}, {}
for i = 1, BONES do bones[i] = { parent = math.max(1, math.floor(i / 2)), own = identity(), world = identity() } end
for i = 0, VERTICES - 1 do
    mesh[i + 1] = {
        rest = { x = i % 10 + 0.0, y = i % 17 + 0.0, z = i % 23 + 0.0 },
        moved = { x = 0.0, y = 0.0, z = 0.0 },
        first = i % BONES + 1,
        second = bones[i % BONES + 1].parent,
        weight = i % 8 / 8,
    }
end
local total = 0.0
for frame = 0, FRAMES - 1 do
    for i = 1, BONES - 1 do
        local bone = bones[i + 1]
        setTurn(bone.own, i % 3, (frame + i) % 64 / 128)
        setProduct(bone.world, bones[bone.parent].world, bone.own)
    end
    for i = 1, #mesh do
        local v = mesh[i]
        local a, b = bones[v.first].world, bones[v.second].world
        v.moved.x = apply(a, 0, v.rest) * v.weight + apply(b, 0, v.rest) * (1 - v.weight)
        v.moved.y = apply(a, 1, v.rest) * v.weight + apply(b, 1, v.rest) * (1 - v.weight)
        v.moved.z = apply(a, 2, v.rest) * v.weight + apply(b, 2, v.rest) * (1 - v.weight)
    end
    local probe = mesh[frame % VERTICES + 1].moved
    total = total + (probe.x + probe.y + probe.z)
end
print(string.format("skinning %.4f", total))
