/* The PlayStation's picture and pad. Everything is polled: no interrupt is ever taken. */
#ifndef CHERUB_PLATFORM_CONSOLE_H
#define CHERUB_PLATFORM_CONSOLE_H

#include "game.h"
#include "heap.h"

#define PORT(type, offset) (*(volatile type *)(uintptr_t)(0x1F801000u + (offset)))

extern chb_heap console_heap;

chb_storage chb_game_storage(void);

/* Also reports each image that video memory has no room for. False if there is no memory. */
bool gpu_open(chb_context *cx);
/* Into the buffer that is not shown. */
void gpu_paint(chb_world *world);
/* Waits for the vertical blank, and shows what was painted. */
void gpu_flip(void);

/* False if there is no memory. */
bool pad_open(chb_context *cx);
/* Feeds the first port's buttons to the world. */
void pad_poll(chb_world *world);

#endif
