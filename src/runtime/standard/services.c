/* The functions through which a script reaches its context: printing and exceptions. */
#include "../freestanding.h"

#include <cherub/standard.h>

void chb_print(chb_context *cx, const chb_string *text) {
    if (cx->host.print) cx->host.print(cx->host.user, chb_string_text(text), chb_string_length(text));
}

void chb_println(chb_context *cx, const chb_string *text) {
    /* A line that fits goes out in one piece, which suits a host whose log takes one call a line. */
    char line[256];
    uint32_t length = chb_string_length(text);
    if (length < sizeof line) {
        memcpy(line, chb_string_text(text), length);
    } else {
        chb_print(cx, text);
        length = 0;
    }
    line[length] = '\n';
    if (cx->host.print) cx->host.print(cx->host.user, line, length + 1);
}

/* As in stock AngelScript, the message ends at its first NUL. */
void chb_throw(chb_context *cx, const chb_string *message) { chb_raise(cx, chb_string_text(message)); }

chb_string chb_exception_info(chb_context *cx) { return chb_string_from_text(cx, cx->exception.message); }
