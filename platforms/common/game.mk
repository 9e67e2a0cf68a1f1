# What every target's Makefile shares. Set CC and CFLAGS first, and link $(GAME_OBJECTS) and $(CHERUB_LIBS).
.DEFAULT_GOAL := game
.DELETE_ON_ERROR:
include cherub.mk platform/needs.mk

GAME_OBJECTS := $(CHERUB_OBJECTS) platform/game.o
# For a target that shows the game.
DISPLAY_OBJECTS := translated/chb_display.o platform/images.o

# So that the linker can drop whatever the game does not reach. `make WITHOUT=` keeps all the features.
CHERUB_COMPILE_FLAGS += -iquote cherub/src -ffunction-sections -fdata-sections \
    '-DCHB_LEFT_OUT=0 $(WITHOUT:%=| CHB_FEATURE_%)' $(if $(filter REFLECTION,$(WITHOUT)),-DCHB_NO_REFLECTION)

%.o: %.c
	$(CC) $(CPPFLAGS) $(CFLAGS) $(CHERUB_COMPILE_FLAGS) -MMD -MP -c $< -o $@

-include $(wildcard platform/*.d)

.PHONY: clean
clean:
	$(RM) game game.exe game.elf game-window game-window.exe
	$(RM) $(CHERUB_OBJECTS) $(CHERUB_OBJECTS:.o=.d) platform/*.o platform/*.d translated/*.o translated/*.d
