# `make` builds the game for MIPS I, as a Linux program that qemu-mipsel runs. See README.md.
include platform/mips.mk

HEAP_KB ?= 262144
platform/main.o: CHERUB_COMPILE_FLAGS += -DHEAP_KB=$(HEAP_KB)

game: $(GAME_OBJECTS)
	$(LINK) $^ -o $@
	$(call report_size,$@)
