/* Exceptions whose message holds a name. */
#include <cherub/context.h>

void chb_raise_joined(chb_context *cx, const char *const *parts) {
    char message[512];
    size_t size = 0;
    for (; *parts; parts++)
        for (const char *at = *parts; *at && size < sizeof message; at++) message[size++] = *at;
    chb_raise_bytes(cx, message, size);
}
