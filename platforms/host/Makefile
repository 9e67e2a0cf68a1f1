# `make` builds the headless game, and `make game-window` the one with an SDL2 window. See README.md.
CFLAGS ?= -O2
MACHINE := $(shell $(CC) -dumpmachine)
include platform/game.mk

SDL_CFLAGS ?= $(shell sdl2-config --cflags)
SDL_LIBS ?= $(shell sdl2-config --libs)

ifneq ($(findstring darwin,$(MACHINE)),)
LINK_FLAGS := -Wl,-dead_strip
else ifneq ($(findstring mingw,$(MACHINE)),)
LINK_FLAGS := -Wl,--gc-sections,--stack,8388608
else
LINK_FLAGS := -Wl,--gc-sections
endif
# The x87 would round differently from every other target.
ifneq ($(filter i386-% i486-% i586-% i686-%,$(MACHINE))$(filter -m32,$(CC) $(CFLAGS)),)
CHERUB_COMPILE_FLAGS += -msse2 -mfpmath=sse
endif

game: $(GAME_OBJECTS) platform/main.o platform/services.o platform/headless.o
	$(CC) $(CFLAGS) $(LDFLAGS) $(LINK_FLAGS) $^ $(CHERUB_LIBS) $(LDLIBS) -o $@

WINDOW_OBJECTS := platform/window.o platform/player.o platform/controls.o platform/bindings.o
$(WINDOW_OBJECTS): CHERUB_COMPILE_FLAGS += $(SDL_CFLAGS)

game-window: $(GAME_OBJECTS) $(DISPLAY_OBJECTS) $(WINDOW_OBJECTS) platform/main.o platform/services.o
	$(CC) $(CFLAGS) $(LDFLAGS) $(LINK_FLAGS) $^ $(CHERUB_LIBS) $(SDL_LIBS) $(LDLIBS) -o $@
