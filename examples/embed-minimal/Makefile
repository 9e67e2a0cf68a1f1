# The build without CMake. `cherub` must be on the PATH, and its lib/pkgconfig where pkg-config looks.
MODE = vm
OUT = build/$(MODE)
PACKAGE = $(if $(filter vm,$(MODE)),cherub-vm,cherub)

$(OUT)/game: main.c $(OUT)/game_reflected.c $(OUT)/game_scripts.c
	$(CC) $(CFLAGS) -I. -I$(OUT) $^ -o $@ $(shell pkg-config --cflags --libs $(PACKAGE))

$(OUT)/game_reflected.c:
	cherub reflect game --header game.h --out $(OUT)

$(OUT)/game_scripts.c: $(OUT)/game_reflected.c
	cherub scripts scripts --name game_scripts --out $(OUT) --mode $(MODE) --reflected game

-include $(OUT)/*.d
