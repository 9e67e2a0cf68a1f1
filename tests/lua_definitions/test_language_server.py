"""What the real lua-language-server makes of the definitions that `cherub defs` writes."""

import re

from harness import CherubTest

LIBRARY = """
    typedef struct toy_point { float x, end; } toy_point;
    typedef enum toy_mode { TOY_SLOW, TOY_FAST = 4 } toy_mode;
    #define TOY_LIMIT 12
    static inline float toy_length(toy_point point, toy_mode until) { return point.x; }
"""
GUARD = """
    ---@class Guard : Behaviour
    ---@field post Entity
    local Guard = Behaviour:extend()
    Guard.way = vec3(1, 0, 0)

    function Guard:Update(dt)
        Guard.super.Update(self, dt)
        self.transform.position.x = (2 * self.way + self.way):length() + toy_length(toy_point(), TOY_FAST) + TOY_LIMIT
        self.post:GetScript("Door"):Open(1)
        StartCoroutine(self.Update, self, dt)
        Tween.Number(0, 1, 1, function(value) println(tostring(value)) end, Tween.OutQuad)
        self.post:GetScript("Door"):Open("wide") -- param-type-mismatch
        Scene.Find("x"):Explode() -- undefined-field
        Time.SetPaused() -- missing-parameter
    end

    return Guard
"""


class LanguageServer(CherubTest):
    def problems(self, project):
        self.cherub("defs", project)
        folders = ["--logpath", self.scratch / "log", "--metapath", self.scratch / "meta"]
        result = self.command("lua-language-server", "--check", project, "--checklevel=Warning", *folders, status=None)
        plain = re.sub(r"\x1b\[\d+m", "", result.stdout)
        found = {(int(line), code) for line, code in re.findall(r"\.lua:(\d+):\d+ \[.*?\(([a-z-]+)\)$", plain, re.M | re.S)}
        self.assertEqual(result.returncode, 1 if found else 0, plain)
        return found

    def test_the_example_has_no_problem(self):
        project = self.example("planet-defence")
        self.assertTrue(list(project.glob("scripts/**/*.lua")))
        self.assertEqual(self.problems(project), set())

    def test_it_finds_the_mistakes_and_nothing_else(self):
        files = {"scripts/guard.lua": GUARD, "scripts/door.as": "class Door : Behaviour { void Open(int width) {} }"}
        project = self.project({**files, "lib/toy.h": LIBRARY, "cherub.json": {"bind": [{"header": "toy.h", "include": ["lib"]}]}})
        lines = (project / "scripts/guard.lua").read_text().splitlines()
        self.assertEqual(self.problems(project), {(i + 1, line.split(" -- ")[1]) for i, line in enumerate(lines) if " -- " in line})
