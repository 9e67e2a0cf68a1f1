"""A project with "numbers": "fixed"."""

import json
import re

from harness import ROOT, CherubTest
from scenes import behaviour, entity, game

SCRIPT = """
    class Mover : Spinner {
        [Serialize] fixed3 velocity;
        int total, low = 99, high, frames;
        void Update(fixed dt) {
            Spinner::Update(dt);
            transform.position += velocity * dt;
            total += dt.raw;
            if (dt.raw < low) low = dt.raw;
            if (dt.raw > high) high = dt.raw;
        }
        void FrameUpdate(fixed elapsed) {
            frames += elapsed.raw;
            if (Time::FrameCount() != 60) return;
            fixed3 tip = transform.ToWorld(fixed3(fixed(2), fixed(0), fixed(0)));
            println(total + " " + low + " " + high + " " + frames + " " + tip.x + " " + tip.y);
            try { transform.scale.x = fixed(0); } catch { println("refused"); }
        }
    }"""
HEADER = """
    #include <cherub/cherub.h>
    typedef struct CHB_CLASS(Blueprintable) Spinner {
        chb_behaviour base;
        CHB_PROPERTY(EditAnywhere) chb_scalar speed;
    } Spinner;
    CHB_EVENT(Override) void Spinner_Update(Spinner *self, chb_fixed dt);
"""
SOURCE = """
    #include "spinner.h"
    void Spinner_Update(Spinner *self, chb_fixed dt) {
        chb_fixed_add_assign(&self->base.transform->rotation.z, chb_scalar_multiply(self->speed, dt));
    }
"""
FILES = game(SCRIPT, entity("a", behaviour("Mover", speed=90, velocity=[3, 0, 0]), position=[0.5, 0, 0.1])) | {
    "cherub.json": {"numbers": "fixed"},
    "scripts/spinner.h": HEADER,
    "scripts/spinner.c": SOURCE,
}


class FixedWorld(CherubTest):
    def test_a_second_is_exact_in_scripts_in_c_and_in_the_dump(self):
        project = self.project(FILES)
        result = self.in_both_modes("run", ".", "--frames", 60, "--dump", "out.json", cwd=project)
        self.assertEqual(result.stdout, "4096 68 69 4096 3.5 2\nrefused\n")
        (saved,) = json.loads((project / "out.json").read_text())["entities"]
        self.assertEqual((saved["position"], saved["rotation"]), ([3.5, 0, 0.1], [0, 0, 90]))
        self.assertIn("the modes agree", self.cherub("verify", project, "--frames", 3).stderr)

    def test_a_number_out_of_range_is_refused(self):
        project = self.project(game("", entity("a", position=[1e6, 0, 0])) | {"cherub.json": {"numbers": "fixed"}})
        self.assertIn("position[0]: expected a number from -524288", self.cherub("check", project, status=2).stderr)

    def test_an_update_of_the_other_numbers_is_a_compile_error(self):
        files = game("class A : Behaviour { void Update(float dt) {} }") | {"cherub.json": {"numbers": "fixed"}}
        self.assertIn("fixed", self.cherub("check", self.project(files), status=2).stderr)

    def test_the_world_needs_no_floating_point_or_wide_division_on_a_mips(self):
        self.cherub("translate", self.project(FILES), "--out", "out")
        out = self.scratch / "out/cherub"
        sources = [*(out / "src/world").rglob("*.c"), *(out / "include/cherub").glob("*.c")]
        self.assertGreater(len(sources), len(list((ROOT / "src/world").glob("*.c"))))
        flags = "--target=mipsel-none-elf -mips2 -msoft-float -ffreestanding -O1 -w -S -DCHB_FIXED_NUMBERS".split()
        prelude = "cherub/fixed_world_descriptors_prelude.h"
        self.command("clang", *flags, "-I", out / "include", "-I", out / "src", "-include", prelude, *sources)
        assembly = "".join(path.read_text() for path in self.scratch.glob("*.s"))
        self.assertIn("chb_world_advance", assembly)
        self.assertEqual(set(re.findall(r"\b__\w+(?:[sd]f\w*|di3)\b", assembly)), set())
