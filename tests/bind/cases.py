"""Runs a file of cases against bound libraries.

Each `void case_NAME()` in the file is one promise. It must print what its `// > text` comments say, in both modes.
"""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "cli"))

from harness import CherubTest  # noqa: E402
from scenes import entity, game  # noqa: E402

SHOW = """
funcdef void Attempt();
void refused(Attempt@ attempt) {
    try { attempt(); println("no exception"); } catch { println(getExceptionInfo()); }
}
"""


class BindingTest(CherubTest):
    def game(self, entries, body, declarations="", files=None):
        script = f"{declarations}\n{SHOW}\nclass Main : Behaviour {{ void Start() {{ {body} }} }}\n"
        config = {"timeoutMs": 0, "bind": entries}
        return self.project({"cherub.json": config, **game(script.encode(), entity("Main", "Main")), **(files or {})})

    def output(self, project, **options):
        return self.in_both_modes("run", project, "--frames", 0, **options).stdout

    def run_cases(self, name, entries, files=None, env=None):
        source = (HERE / name).read_text()
        parts = re.split(r"^void (case_\w+)\(\)", source, flags=re.M)[1:]
        cases = {name: re.findall(r"// > ?(.*)", text) for name, text in zip(parts[::2], parts[1::2])}
        project = self.game(entries, "".join(f'println("# {name}"); {name}();' for name in cases), source, files)
        printed = re.split(r"^# (case_\w+)\n", self.output(project, env=env), flags=re.M)[1:]
        self.assertEqual(printed[::2], list(cases))
        for name, text in zip(printed[::2], printed[1::2]):
            with self.subTest(name):
                self.assertTrue(cases[name])
                self.assertEqual(text.splitlines(), cases[name])
        return project
