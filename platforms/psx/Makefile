# `make` builds `game`, a PS-X EXE. See README.md.
include platform/mips.mk

STACK_KB ?= 64
LEAST_HEAP_KB ?= 256
# With FRAMES=N, the game runs N frames of one fixed step each, says so, and halts.
FRAMES ?= 0
platform/main.o: CHERUB_COMPILE_FLAGS += -DSTACK_KB=$(STACK_KB) -DFRAMES=$(FRAMES)

# The BIOS keeps the first 64 KB.
MEMORY_REPORT = left = (2048 - 64 - $(STACK_KB)) * 1024 - code - data - zeroed; \
    printf "stack   %7d\nheap    %7d, which is what is left of 2 MB\n", $(STACK_KB) * 1024, left; \
    if (left < $(LEAST_HEAP_KB) * 1024) { \
        printf "error: the game does not fit the 2 MB of the console: it is %d bytes too large to leave a heap of %d KB\n", \
            $(LEAST_HEAP_KB) * 1024 - left, $(LEAST_HEAP_KB) | "cat >&2"; exit 1 }

game.elf: $(GAME_OBJECTS) $(DISPLAY_OBJECTS) platform/gpu.o platform/pad.o platform/bindings.o platform/psx.ld
	$(LINK) -T platform/psx.ld $(filter %.o,$^) -o $@

game: game.elf
	$(call report_size,$<,$(MEMORY_REPORT))
	$(CROSS)objcopy -O binary $< $@
