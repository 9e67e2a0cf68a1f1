# What every target's Makefile shares. Set CC and CFLAGS first, and link $(GAME_OBJECTS) and $(CHERUB_LIBS).
.DEFAULT_GOAL := game
.DELETE_ON_ERROR:
include cherub.mk platform/needs.mk

GAME_OBJECTS := $(CHERUB_OBJECTS) platform/game.o
# For a target that shows the game.
DISPLAY_OBJECTS := translated/chb_display.o platform/images.o

# So that the linker can drop whatever the game does not reach. `make REFLECTION=yes` keeps the classes' metadata.
CHERUB_COMPILE_FLAGS += -iquote cherub/src -ffunction-sections -fdata-sections -DCHB_DATUM_KINDS=$(DATUM_KINDS)
ifeq ($(REFLECTION),)
CHERUB_COMPILE_FLAGS += -DCHB_NO_REFLECTION
endif

%.o: %.c
	$(CC) $(CPPFLAGS) $(CFLAGS) $(CHERUB_COMPILE_FLAGS) -MMD -MP -c $< -o $@

-include $(wildcard platform/*.d)

.PHONY: clean
clean:
	$(RM) game game.exe game.elf game-window game-window.exe
	$(RM) $(CHERUB_OBJECTS) $(CHERUB_OBJECTS:.o=.d) platform/*.o platform/*.d translated/*.o translated/*.d
