# What the MIPS I targets share: o32, little-endian, no floating point, and none of the toolchain's libraries, which are
# built for later processors.
CROSS ?= mipsel-linux-gnu-
CC := $(CROSS)gcc
CFLAGS ?= -Os -flto -flto-partition=one -fschedule-insns2 -fno-move-loop-invariants -fno-partial-inlining -fno-tree-dominator-opts
override CFLAGS += -march=mips1 -mabi=32 -EL -msoft-float -mno-abicalls -fno-pic -G0 -ffreestanding -fbuiltin \
    -mno-check-zero-division -fno-stack-protector -fno-asynchronous-unwind-tables
include platform/game.mk

# The runtime is compiled for size, and the game for speed.
SCRIPT_CFLAGS ?= -O2 -fmove-loop-invariants -ftree-dominator-opts
$(CHERUB_SCRIPT_SOURCES:.c=.o) $(CHERUB_PROJECT_SOURCES:.c=.o): CHERUB_COMPILE_FLAGS += $(SCRIPT_CFLAGS)

GAME_OBJECTS += platform/start.o platform/main.o platform/heap.o platform/storage.o
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -nostdlib -static -no-pie -Wl,--build-id=none $(CHERUB_LIBS)

%.o: %.S
	$(CC) $(CFLAGS) -c $< -o $@

# $(call report_size,FILE,AWK) prints the size of an ELF file. The awk statements may add to it.
report_size = @$(CROSS)size -A $(1) | awk '\
    $$1 == ".text" { code += $$2 } \
    $$1 ~ /^\.(rodata|s?data)/ { data += $$2 } \
    $$1 ~ /^\.s?bss/ { zeroed += $$2 } \
    END { printf "code    %7d bytes\ndata    %7d\nzeroed  %7d\ntotal   %7d\n", code, data, zeroed, code + data + zeroed; $(2) }'
