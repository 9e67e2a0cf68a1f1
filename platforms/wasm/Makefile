# `make` builds `game`, for Node, and the page in web/. See README.md.
ifeq ($(origin CC),default)
CC := clang
endif
CFLAGS ?= -O2
include platform/game.mk

# With the stack first in memory, an overflow traps instead of overwriting data. main.c knows its size.
CHERUB_COMPILE_FLAGS += --target=wasm32-wasi
platform/main.o: CHERUB_COMPILE_FLAGS += -D_WASI_EMULATED_SIGNAL
LINK = $(CC) --target=wasm32-wasi $(CFLAGS) $(LDFLAGS) -Wl,--stack-first,--strip-debug $^ $(CHERUB_LIBS) $(LDLIBS) -o $@
# WASI's headers declare a few functions that its library lacks, such as `system`, and bindings name them all.
# A call of one traps.
ifneq ($(filter %/chb_bindings.c,$(CHERUB_PROJECT_SOURCES)),)
LINK += -Wl,--unresolved-symbols=ignore-all
endif

game: platform/node.js game.wasm web/index.html web/page.js web/page.wasm
	cp $< $@
	chmod +x $@

game.wasm: $(GAME_OBJECTS) platform/services.o platform/main.o platform/headless.o
	$(LINK) -Wl,-z,stack-size=8388608 -lwasi-emulated-signal

platform/raster.o: CHERUB_COMPILE_FLAGS += -msimd128
PAGE_OBJECTS := platform/services.o platform/page.o platform/raster.o platform/keys.o platform/bindings.o

web/page.wasm: $(GAME_OBJECTS) $(DISPLAY_OBJECTS) $(PAGE_OBJECTS) | web
	$(LINK) -mexec-model=reactor -Wl,-z,stack-size=1048576,--export=malloc

web/index.html web/page.js: web/%: platform/% | web
	cp $< $@

web:
	mkdir $@

.PHONY: clean-web
clean: clean-web
clean-web:
	$(RM) game.wasm web/index.html web/page.js web/page.wasm
