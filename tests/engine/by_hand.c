#define CHB_DEFINE_MODULES
#include "by_hand.h"

int twice(int number) { return 2 * number; }

typedef struct Span {
    char private_part[3];
    float low;
    double high;
} Span;

typedef struct Lamp {
    int watts;
} Lamp;

typedef enum Side { SIDE_LEFT = -1, SIDE_RIGHT = 4 } Side;

static Span span_of(float low, double high) { return (Span){.low = low, .high = high}; }
static double span_width(const Span *self) { return self->high - self->low; }
static int thrice(int number) { return 3 * number; }

static Lamp *the_lamp(void) {
    static _Thread_local Lamp lamp = {40};
    return &lamp;
}

/* clang-format off */
CHB_MODULE(hidden_module, "",
    value(Span, "Span", field(float, low), field(double, high), method(span_width, "Width", double, const_ptr(Span))),
    host(Lamp, "Lamp", field(int, watts)),
    enumeration(Side, "Side", {"Left", SIDE_LEFT}, {"Right", SIDE_RIGHT}),
    constant(int, 12, "Dozen"),
    function(span_of, "SpanOf", Span, float, double),
    function(the_lamp, "TheLamp", ptr(Lamp), void),
    function(thrice, "Thrice", int, int))
/* clang-format on */
