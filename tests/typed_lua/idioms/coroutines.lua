do
    local function range(n) return coroutine.wrap(function() for i = 1, n do coroutine.yield(i) end end) end
    for i in range(3) do print(i) end
    local co = coroutine.create(function(a, b) local c = coroutine.yield(a + b) print(c) return "done" end)
    print(coroutine.resume(co, 1, 2)) print(coroutine.status(co)) print(coroutine.resume(co, "x")) print(coroutine.status(co), coroutine.resume(co))
end

do
    local function walk(node) if node then walk(node.left) coroutine.yield(node.key, node) walk(node.right) end end
    local tree = { key = 2, left = { key = 1 }, right = { key = 4, left = { key = 3 } } }
    for key, node in coroutine.wrap(function() walk(tree) end) do io.write(key, node.left and "+" or "-") end print()
    local function permute(list, n)
        if n <= 1 then return coroutine.yield(table.concat(list)) end
        for i = 1, n do list[n], list[i] = list[i], list[n] permute(list, n - 1) list[n], list[i] = list[i], list[n] end
    end
    for text in coroutine.wrap(function() permute({ "a", "b", "c" }, 3) end) do io.write(text, " ") end print()
    local function numbers(n) return coroutine.wrap(function() for i = 1, n do coroutine.yield(i) end end) end
    local function only(test, source) return coroutine.wrap(function() for v in source do if test(v) then coroutine.yield(v) end end end) end
    for v in only(function(v) return v % 2 == 0 end, numbers(7)) do io.write(v, " ") end print()
    local tasks, log = {}, {}
    local function spawn(f, ...) tasks[#tasks + 1] = { thread = coroutine.create(f), arguments = { ... }, wake = 0 } end
    local function worker(name, pause) for i = 1, 2 do log[#log + 1] = name .. i coroutine.yield(pause) end end
    spawn(worker, "a", 1) spawn(worker, "b", 3)
    for tick = 0, 9 do for _, task in ipairs(tasks) do
        if coroutine.status(task.thread) ~= "dead" and task.wake <= tick then
            local _, pause = assert(coroutine.resume(task.thread, table.unpack(task.arguments)))
            task.wake = tick + (pause or 0)
        end
    end end
    print(table.concat(log, " "))
    local failing = coroutine.create(function() print(pcall(function() coroutine.yield(1) error("inner") end)) error({ code = 7 }) end)
    print(coroutine.resume(failing)) print(select(2, coroutine.resume(failing)).code, coroutine.status(failing), coroutine.resume(failing))
    local outer outer = coroutine.create(function()
        print(coroutine.status(outer), coroutine.isyieldable(), coroutine.running() == outer, coroutine.resume(outer))
        coroutine.wrap(function() print(coroutine.status(outer)) end)()
        coroutine.yield()
    end)
    coroutine.resume(outer) print(type(outer), coroutine.isyieldable(), select(2, coroutine.running()), coroutine.close(outer), coroutine.status(outer))
    print(pcall(function() coroutine.wrap(function() error("boom") end)() end))
    print(pcall(function() local once = coroutine.wrap(function() end) once() once() end))
    print(pcall(function() coroutine.yield() end))
    StartCoroutine(function() print("before") coroutine.yield() print("after", numbers(1)()) end)
end
