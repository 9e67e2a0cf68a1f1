#include "fuzz.h"

#include "debug/framing.h"

void fuzz_start(chb_arena *arena) {
    const char *body = "{\"seq\":1,\"type\":\"request\",\"command\":\"next\",\"arguments\":{}}";
    const char *seed = chb_arena_format(arena, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    fuzz_write("corpus/next", (chb_bytes){seed, strlen(seed)});
}

void fuzz(chb_arena *arena, chb_bytes input, chb_diagnostics *diagnostics) {
    (void)arena, (void)diagnostics;
    json_object *request;
    size_t size;
    if (debug_read_request(input, &request, &size) != DEBUG_COMPLETE) return;
    fuzz_require(size <= input.size, "a request lies within its input");
    json_object_put(request);
}
