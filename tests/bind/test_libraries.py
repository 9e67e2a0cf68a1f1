"""Scripts that use real libraries, as Debian packages them."""

from cases import BindingTest


class Libraries(BindingTest):
    def test_sdl(self):
        drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "ASAN_OPTIONS": "detect_leaks=0"}
        self.run_cases("libraries/sdl.as", [{"header": "SDL2/SDL.h", "link": ["SDL2"]}], env=drivers)

    def test_chipmunk(self):
        self.run_cases("libraries/chipmunk.as", [{"header": "chipmunk/chipmunk.h", "link": ["chipmunk"]}])

    def test_cglm(self):
        self.run_cases("libraries/cglm.as", [{"header": ["cglm/cglm.h", "cglm/struct.h"], "link": ["cglm"]}])

    def test_several_in_one_project(self):
        pixels = {"stbi_load.return": "Count(x * y * desired_channels), FreeWith(stbi_image_free)"}
        entries = [
            {"header": "zlib.h", "link": ["z"]},
            {"header": "sqlite3.h", "link": ["sqlite3"], "hints": {"sqlite3_exec.errmsg": "FreeWith(sqlite3_free)"}},
            {"header": "png.h", "link": ["png"], "hints": {"png_image_write_to_file.colormap": "Null"}},
            {"header": "stb/stb_image.h", "defines": ["STB_IMAGE_IMPLEMENTATION"], "hints": pixels},
        ]
        self.run_cases("libraries/formats.as", entries)
