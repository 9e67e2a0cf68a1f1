/* A library with no annotations, and one of each thing that makes binding hard. */
#ifndef TOY_H
#define TOY_H

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define TOY_CAST ((uint8_t)0x1ff)
#define TOY_ALL ((uint32_t)-1)
#define TOY_WIDE (UINT64_C(1) << 40)
#define TOY_LOWEST INT64_MIN
#define TOY_NEGATIVE (-(TOY_CAST + 1))
#define TOY_HALF 0.5f
#define TOY_ENDLESS HUGE_VALF
#define TOY_BOTTOMLESS (-HUGE_VAL)
#define TOY_UNKNOWN NAN
#define TOY_THIRD (1.0 / 3)
#define TOY_LETTER 'x'
#define TOY_VERSION \
    "toy "          \
    "1.0"
#define TOY_OPEN {
#define TOY_AFTER_BRACE 7
#define TOY_NOW toy_ticks()
#define TOY_MAX(a, b) ((a) > (b) ? (a) : (b))
#define toy_plus toy_add
#define toy_passing toy_add
#undef toy_passing
#define toy_increment(number) toy_add((number), 1)
#define name title

enum { TOY_SMALL = 3 };
typedef enum { TOY_TOP_BIT = 0x80000000u } toy_bits;
typedef enum toy_mood { TOY_CALM, TOY_ANGRY = 5 } toy_mood;
typedef float toy_real;

typedef struct Color {
    unsigned char r, g, b, a;
} Color;
typedef Color Tint;
#define RED ((Color){230, 41, 55, 255})
int toy_brightness(Color color);
void toy_darken(Color *color);

typedef struct Flags {
    unsigned low : 3;
    signed middle : 5;
    unsigned high : 9;
    bool on : 1;
    int after;
} Flags;
typedef union Register {
    struct {
        unsigned mode : 4, rest : 12;
    };
    uint16_t whole;
} Register;
int toy_flags_middle(const Flags *flags);
int toy_register_mode(Register value);

typedef union Vector {
    struct {
        float x, y;
    };
    struct {
        float u, v;
    };
    float raw[2];
} Vector;
float toy_vector_sum(Vector vector);

typedef struct Span {
    int in, out, end, repeat;
    unsigned is : 2;
} Span;
int toy_span(int in, int out, int end, int repeat);
static inline int cast(int number) { return number + 1; }

/* Names that the standard library or the world has. */
typedef struct vec3 {
    double x, y, z;
} vec3;
typedef struct Entity {
    int id, age;
} Entity;
typedef struct {
    int used, room;
} array;
static inline float lerp(float a, float b, float t) { return a + b + t; }
static inline int fraction(int a, int b) { return a / b; }
static inline double toy_depth(vec3 vec3_, array string) { return vec3_.z + string.room; }

int toy_add(int a, int b);
int toy_ticks(void);
extern int toy_counter;
extern const char toy_motto[];
toy_mood toy_provoke(toy_mood mood);

void toy_divide(int a, int b, int *out, long long *remainder);
int toy_sum(const int *values, size_t count);
void toy_squares(int *out, int count);
void toy_running_total(const int *values, int count, int *result);
int toy_count_spaces(const char *text, size_t length);
int toy_greet(char *buffer, size_t size, const char *who);
const int *toy_primes(int *count);
int toy_first(const int *mystery);
void toy_scale(float triple[3], float factor);

typedef struct Label {
    const char *text;
    char code[4];
    Color color;
    struct {
        int x, y;
    } at;
    struct Label *next;
} Label;
size_t toy_label_length(const Label *label);
void toy_label_remember(Label label);
const char *toy_remembered(void);
const char *toy_nothing(void);

typedef struct Box Box;
typedef struct Lid {
    int width;
} Lid;
Box *toy_box_new(int size);
bool toy_box_open(int size, Box **box);
Box *toy_box_same(Box *box);
Lid *toy_box_lid(Box *box);
int toy_box_size(const Box *box);
int toy_box_size_or_zero(const Box *box);
void toy_box_close(Box *box);
void toy_box_free(Box *box);
void toy_box_scrap(Box *box);
int toy_boxes_alive(void);
char *toy_box_describe(const Box *box);

typedef int (*toy_listener)(int value, const char *why, void *user);
void toy_listen(toy_listener listener, void *user);
void toy_remove_listener(toy_listener listener, void *user);
int toy_notify(int value);
int toy_notify_from_thread(int value);
void toy_each(const int *values, int count, void (*visit)(void *context, Label *label, int value), void *context,
              int *calls);
void toy_once(void (*action)(void *user), void *user, void (*destroy)(void *user));

int toy_format(const char *format, ...);
int toy_format_list(const char *format, va_list arguments);
long double toy_precise(void);
void toy_sort(int (*compare)(int, int));
int toy_absent(void);

#endif
