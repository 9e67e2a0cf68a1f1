/* Numbers from text, and to text with the input as the options. */
#include "fuzz.h"

#include <cherub/engine.h>
#include <cherub/format.h>

static chb_context *cx;

void fuzz_start(chb_arena *arena) {
    (void)arena;
    cx = chb_engine_context(chb_engine_create(&(chb_engine_desc){.unpooled = true}));
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena, (void)diagnostics;
    if (input.size < 4) return;
    const uint32_t width = (uint8_t)input.data[0], precision = 5 * (uint8_t)input.data[1];
    chb_string options = chb_string_from_bytes(cx, input.data, 4);
    chb_string text = chb_string_from_bytes(cx, input.data + 4, (uint32_t)input.size - 4);
    uint32_t counts[3];
    const int64_t integer = chb_parse_int(&text, width % 2 ? 10 : 16, &counts[0]);
    chb_string made[] = {chb_format_int(cx, integer, &options, width),
                         chb_format_uint(cx, chb_parse_uint(&text, 16, &counts[1]), &options, width),
                         chb_format_float(cx, chb_parse_float(cx, &text, &counts[2]), &options, width, precision),
                         chb_string_from_int64(cx, integer)};
    for (size_t i = 0; i < CHB_COUNT(counts); i++) fuzz_require(counts[i] <= input.size - 4, "a number is in its text");
    fuzz_require(chb_parse_int(&made[3], 10, counts) == integer, "an integer comes back from its text");
    for (size_t i = 0; i < CHB_COUNT(made); i++) chb_string_release(cx, &made[i]);
    chb_string_release(cx, &options);
    chb_string_release(cx, &text);
}
