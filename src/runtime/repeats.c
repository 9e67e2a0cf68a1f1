/* An exception in every frame would bury all others, so a report that keeps coming, word for word, is counted. */
#include "internal.h"

enum { MOST_SHOWN = 10, MOST_KNOWN = 64, HEADLINE_SIZE = 200 };

typedef struct repeat {
    uint64_t hash, count;
    size_t size;
    char headline[HEADLINE_SIZE]; /* the report's first line */
} repeat;

typedef struct chb_repeats {
    repeat known[MOST_KNOWN];
} chb_repeats;

static void digest(void *user, const char *text, size_t size) {
    repeat *self = user;
    for (size_t i = 0; i < size; i++) {
        self->hash = (self->hash ^ (unsigned char)text[i]) * UINT64_C(1099511628211);
        const bool has_line = self->size && self->headline[self->size - 1] == '\n';
        if (!has_line) self->headline[self->size] = self->size + 1 < HEADLINE_SIZE ? text[i] : '\n';
        self->size += !has_line;
    }
}

/* One line: the number unless it is zero, a few words, and the headline. */
static void tell(const chb_context *cx, uint64_t number, const char *words, const repeat *about) {
    char line[2 * HEADLINE_SIZE], *start = line + 20, *end = start;
    for (; number; number /= 10) *--start = (char)('0' + number % 10);
    while (*words) *end++ = *words++;
    memcpy(end, about->headline, about->size);
    cx->host.report(cx->host.user, start, (size_t)(end - start) + about->size);
}

static void tell_count(const chb_context *cx, const repeat *self) {
    if (self->count > MOST_SHOWN) tell(cx, self->count - MOST_SHOWN, " more of this: ", self);
}

/* A new one takes the place of the rarest. */
static repeat *find(const chb_context *cx, chb_repeats *repeats, const repeat *report) {
    repeat *rarest = repeats->known;
    for (repeat *each = repeats->known; each < repeats->known + MOST_KNOWN; each++) {
        if (each->count && each->hash == report->hash) return each;
        if (each->count < rarest->count) rarest = each;
    }
    tell_count(cx, rarest);
    *rarest = *report;
    return rarest;
}

void chb_report_unless_repeated(chb_context *cx, const char *where) {
    chb_runtime *runtime = chb_runtime_of(cx);
    if (!runtime->repeats && (runtime->repeats = chb_host_reallocate(cx, NULL, 0, sizeof(chb_repeats))))
        memset(runtime->repeats, 0, sizeof(chb_repeats));
    repeat report = {.hash = 1};
    chb_write_report(cx, &(chb_context_desc){.user = &report, .report = digest}, where);
    const uint64_t count = runtime->repeats ? ++find(cx, runtime->repeats, &report)->count : 1;
    if (count <= MOST_SHOWN) chb_write_report(cx, &cx->host, where);
    if (count == MOST_SHOWN + 1) tell(cx, 0, "further repeats are only counted: ", &report);
}

void chb_report_repeats(chb_context *cx) {
    chb_repeats *repeats = chb_runtime_of(cx)->repeats;
    chb_runtime_of(cx)->repeats = NULL;
    for (size_t i = 0; repeats && i < MOST_KNOWN; i++) tell_count(cx, &repeats->known[i]);
    chb_host_reallocate(cx, repeats, repeats ? sizeof *repeats : 0, 0);
}
