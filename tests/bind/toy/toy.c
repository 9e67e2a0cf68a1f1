#include "toy.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

int toy_counter = 10;
const char toy_motto[] = "play";

int toy_brightness(Color color) { return color.r + color.g + color.b; }
void toy_darken(Color *color) { color->r /= 2; }
int toy_flags_middle(const Flags *flags) { return flags->middle; }
int toy_register_mode(Register value) { return value.mode; }
float toy_vector_sum(Vector vector) { return vector.raw[0] + vector.v; }
int toy_span(int in, int out, int end, int repeat) { return in + out + end + repeat; }
int toy_add(int a, int b) { return a + b; }
int toy_ticks(void) { return toy_counter++; }
toy_mood toy_provoke(toy_mood mood) { return mood == TOY_CALM ? TOY_ANGRY : mood; }
int toy_first(const int *mystery) { return *mystery; }

void toy_divide(int a, int b, int *out, long long *remainder) {
    *out = a / b;
    *remainder += a % b;
}

int toy_sum(const int *values, size_t count) { return count ? *values + toy_sum(values + 1, count - 1) : 0; }

void toy_squares(int *out, int count) {
    for (int i = 0; i < count; i++) out[i] = i * i;
}

void toy_running_total(const int *values, int count, int *result) {
    for (int i = 0; i < count; i++) result[i] = toy_sum(values, (size_t)i + 1);
}

int toy_count_spaces(const char *text, size_t length) {
    return length ? (*text == ' ') + toy_count_spaces(text + 1, length - 1) : 0;
}

int toy_greet(char *buffer, size_t size, const char *who) {
    return snprintf(buffer, size, "hello, %s", who ? who : "nobody");
}

const int *toy_primes(int *count) {
    static const int primes[] = {2, 3, 5};
    *count = 3;
    return primes;
}

void toy_scale(float triple[3], float factor) {
    for (int i = 0; i < 3; i++) triple[i] *= factor;
}

static Label remembered;
size_t toy_label_length(const Label *label) {
    return strlen(label->text) + (label->next ? toy_label_length(label->next) : 0);
}
void toy_label_remember(Label label) { remembered = label; }
const char *toy_remembered(void) { return remembered.text; }
const char *toy_nothing(void) { return NULL; }

struct Box {
    int size;
    Lid lid;
};

static int boxes_alive;

Box *toy_box_new(int size) {
    Box *box = size < 0 ? NULL : malloc(sizeof *box);
    if (box) *box = (Box){size, {size + 1}}, boxes_alive++;
    return box;
}

bool toy_box_open(int size, Box **box) { return (*box = toy_box_new(size)) != NULL; }
Box *toy_box_same(Box *box) { return box; }
Lid *toy_box_lid(Box *box) { return &box->lid; }
int toy_box_size(const Box *box) { return box->size; }
int toy_box_size_or_zero(const Box *box) { return box ? box->size : 0; }
void toy_box_close(Box *box) { box->size = 0; }
void toy_box_free(Box *box) { free(box), boxes_alive--; }
void toy_box_scrap(Box *box) { toy_box_free(box); }
int toy_boxes_alive(void) { return boxes_alive; }
char *toy_box_describe(const Box *box) { return strdup(box->size > 9 ? "a big box" : "a small box"); }

static struct {
    toy_listener listener;
    void *user;
} listeners[8];
static int listener_count;

void toy_listen(toy_listener listener, void *user) {
    listeners[listener_count].listener = listener;
    listeners[listener_count++].user = user;
}

void toy_remove_listener(toy_listener listener, void *user) {
    for (int i = 0; i < listener_count; i++)
        if (listeners[i].listener == listener && listeners[i].user == user) listeners[i] = listeners[--listener_count];
}

int toy_notify(int value) {
    int total = 0;
    for (int i = 0; i < listener_count; i++) total += listeners[i].listener(value, "notified", listeners[i].user);
    return total;
}

static void *notify_in_place(void *value) {
    *(int *)value = toy_notify(*(int *)value);
    return NULL;
}

int toy_notify_from_thread(int value) {
    pthread_t thread;
    return pthread_create(&thread, NULL, notify_in_place, &value) || pthread_join(thread, NULL) ? -1 : value;
}

void toy_each(const int *values, int count, void (*visit)(void *context, Label *label, int value), void *context,
              int *calls) {
    for (int i = 0; i < count; i++, ++*calls) visit(context, &(Label){.text = "item"}, values[i]);
}

void toy_once(void (*action)(void *user), void *user, void (*destroy)(void *user)) {
    action(user);
    destroy(user);
}

int toy_format(const char *format, ...) { return *format; }
int toy_format_list(const char *format, va_list arguments) { return *format + va_arg(arguments, int); }
long double toy_precise(void) { return 1; }
void toy_sort(int (*compare)(int, int)) { compare(1, 2); }
