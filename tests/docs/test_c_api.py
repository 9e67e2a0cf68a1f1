"""docs/c-api.md against the headers, and the links between the pages."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/c-api.md").read_text()
HEADERS = {path.name: path.read_text() for path in (ROOT / "include/cherub").glob("*.h")}
BEHIND_INLINE_FUNCTIONS = {"chb_engine_call_shaped", "chb_engine_call_general"}


class Reference(unittest.TestCase):
    def test_each_name_exists(self):
        declared = set(re.findall(r"\w+", "".join(HEADERS.values())))
        self.assertEqual(set(re.findall(r"`(chb_\w+|CHB_\w+)`", PAGE)) - declared, set())

    def test_a_header_with_a_section_has_all_its_functions_listed(self):
        sections = re.findall(r"^## .*\[`(\w+\.h)`\]", PAGE, re.MULTILINE)
        self.assertIn("engine.h", sections)
        for name in sections:
            functions = set(re.findall(r"CHB_API [^(;]*?(chb_\w+)\(", HEADERS[name])) - BEHIND_INLINE_FUNCTIONS
            self.assertEqual({each for each in functions if f"`{each}`" not in PAGE}, set(), name)


class Links(unittest.TestCase):
    def test_each_link_leads_to_a_file(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
            for target in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_the_readme_leads_to_each_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme], [])
