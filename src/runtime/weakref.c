/* Weak references. An object pays for none until it has one: its cell is found through a table, by its address. */
#include "describe.h"
#include "internal.h"

static chb_weak_cell **bucket_of(chb_weak_cell **buckets, size_t count, const chb_object *target) {
    uint32_t hash = (uint32_t)((uintptr_t)target >> 3) * UINT32_C(2654435761);
    return &buckets[(uint64_t)hash * count >> 32];
}

static chb_weak_cell **link_to(chb_runtime *runtime, const chb_object *target) {
    chb_weak_cell **link = bucket_of(runtime->weak_buckets, runtime->weak_bucket_count, target);
    while ((*link)->target != target) link = &(*link)->next;
    return link;
}

static void add_cell(chb_weak_cell **buckets, size_t count, chb_weak_cell *cell) {
    chb_weak_cell **bucket = bucket_of(buckets, count, cell->target);
    cell->next = *bucket;
    *bucket = cell;
}

static bool grow_table(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    size_t count = runtime->weak_bucket_count ? 2 * runtime->weak_bucket_count : 16;
    chb_weak_cell **buckets = chb_allocate(cx, count * sizeof *buckets);
    if (!buckets) return false;
    memset(buckets, 0, count * sizeof *buckets);
    for (size_t i = 0; i < runtime->weak_bucket_count; i++)
        for (chb_weak_cell *cell = runtime->weak_buckets[i], *next; cell; cell = next) {
            next = cell->next;
            add_cell(buckets, count, cell);
        }
    chb_free(cx, runtime->weak_buckets, runtime->weak_bucket_count * sizeof *buckets);
    runtime->weak_buckets = buckets;
    runtime->weak_bucket_count = count;
    return true;
}

void chb_weak_forget(chb_context *cx, chb_object *object) {
    chb_weak_cell **link = link_to(chb_runtime_of(cx), object), *cell = *link;
    *link = cell->next;
    cell->target = NULL;
    object->state &= ~(uint32_t)CHB_STATE_WEAK;
    chb_runtime_of(cx)->weak_count--;
}

chb_weakref chb_weakref_create(chb_context *cx, chb_object *target) {
    chb_runtime *runtime = chb_runtime_of(cx);
    chb_weakref created = {NULL};
    if (!target) return created;
    if (target->state & CHB_STATE_WEAK) {
        created.cell = *link_to(runtime, target);
        chb_weakref_retain(&created);
        return created;
    }
    if (runtime->weak_count == runtime->weak_bucket_count && !grow_table(cx)) return created;
    if (!(created.cell = chb_allocate(cx, sizeof *created.cell))) return created;
    *created.cell = (chb_weak_cell){.target = target, .references = 1};
    add_cell(runtime->weak_buckets, runtime->weak_bucket_count, created.cell);
    runtime->weak_count++;
    target->state |= CHB_STATE_WEAK;
    return created;
}

void chb_weakref_release(chb_context *cx, chb_weakref *self) {
    chb_weak_cell *cell = self->cell;
    if (!cell || --cell->references) return;
    if (cell->target) chb_weak_forget(cx, cell->target);
    chb_free(cx, cell, sizeof *cell);
}

chb_object *chb_weakref_get(chb_context *cx, const chb_weakref *self) {
    chb_object *target = self->cell ? self->cell->target : NULL;
    if (!target || ((target->state & CHB_STATE_CANDIDATE) && !chb_collector_revive(cx))) return NULL;
    chb_retain(target);
    return target;
}

void chb_weakref_assign(chb_context *cx, chb_weakref *self, const chb_weakref *other) {
    chb_weakref replaced = *self;
    *self = *other;
    chb_weakref_retain(self);
    chb_weakref_release(cx, &replaced);
}

void chb_weakref_set(chb_context *cx, chb_weakref *self, chb_object *target) {
    chb_weakref replaced = *self;
    *self = chb_weakref_create(cx, target);
    chb_weakref_release(cx, &replaced);
}

static void retain_value(const void *value) { chb_weakref_retain(value); }
static void release_value(chb_context *cx, void *value) { chb_weakref_release(cx, value); }

CHB_THUNK(chb_weakref_empty_invoke, *(chb_weakref *)result = chb_weakref_empty())
CHB_THUNK(chb_weakref_create_invoke, *(chb_weakref *)result = chb_weakref_create(cx, a[0].object))
CHB_THUNK(chb_weakref_get_invoke, *(chb_object **)result = chb_weakref_get(cx, a[0].address))
CHB_THUNK(chb_weakref_assign_invoke, chb_weakref_assign(cx, a[0].address, a[1].address))
CHB_THUNK(chb_weakref_set_invoke, chb_weakref_set(cx, a[0].address, a[1].object))
CHB_THUNK(chb_weakref_equals_invoke, *(bool *)result = chb_weakref_equals(a[0].address, a[1].address))
CHB_THUNK(chb_weakref_refers_to_invoke, *(bool *)result = chb_weakref_refers_to(a[0].address, a[1].object))

enum {
    SAFE = CHB_FUNCTION_NEVER_FAILS | CHB_FUNCTION_CONTAINED,
    ASSIGNS = CHB_FUNCTION_METHOD | CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_RETURNS_SELF | CHB_FUNCTION_CONTAINED
};

#define SELF(constness) \
    { "self", &chb_instance_type, CHB_BY_ADDRESS | constness, NULL }
#define OTHER(W) \
    { "other", &chb_##W##_type, CHB_BY_ADDRESS | CHB_CONST, NULL }
#define TARGET \
    { "target", &chb_element_type, CHB_HANDLE, NULL }
#define RETURNS(returned, how) .result = {.type = &chb_##returned##_type, .flags = how}
#define MEMBER(W, id, c_function, script_name, text, ...)                                                     \
    CHB_ALIAS(chb_##W##_##id, c_function, .owner = &chb_##W##_type, .name = script_name, .declaration = text, \
              __VA_ARGS__)

#define GETTER(W, id, name, text)                                                                                \
    MEMBER(W, id, chb_weakref_get, name, text, .flags = CHB_FUNCTION_METHOD | CHB_FUNCTION_TAKES_CONTEXT | SAFE, \
           RETURNS(element, CHB_HANDLE | CHB_OWNED), CHB_PARAMETERS(SELF(CHB_CONST)))
#define ASSIGNMENT(W, id, name, From)                                                                            \
    MEMBER(W, id, chb_weakref_assign, name, #W "<T> &" name "(const " #From "<T> &in)", .flags = ASSIGNS | SAFE, \
           RETURNS(void, 0), CHB_PARAMETERS(SELF(0), OTHER(From)))
#define EQUALITY(W, id, With)                                                                    \
    MEMBER(W, id, chb_weakref_equals, "opEquals", "bool opEquals(const " #With "<T> &in) const", \
           .flags = CHB_FUNCTION_METHOD | CHB_FUNCTION_PURE | SAFE, RETURNS(bool, 0),            \
           CHB_PARAMETERS(SELF(CHB_CONST), OTHER(With)))

/* The two templates differ only in what the compiler lets a script do with them. */
#define MEMBERS(W, T, cast_suffix)                                                                    \
    MEMBER(W, empty, chb_weakref_empty, #W, "void f(int&in)",                                         \
           .flags = CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_PURE | SAFE, RETURNS(instance, 0));       \
    MEMBER(W, create, chb_weakref_create, #W, "void f(int&in, " T "@+) explicit",                     \
           .flags = CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_TAKES_CONTEXT | CHB_FUNCTION_CONTAINED,   \
           RETURNS(instance, 0), CHB_PARAMETERS(TARGET));                                             \
    GETTER(W, cast, "opImplCast", T "@ opImplCast()" cast_suffix);                                    \
    GETTER(W, get, "get", T "@ get() const");                                                         \
    ASSIGNMENT(W, share, "opHndlAssign", W);                                                          \
    ASSIGNMENT(W, assign, "opAssign", W);                                                             \
    EQUALITY(W, equals, W);                                                                           \
    MEMBER(W, set, chb_weakref_set, "opHndlAssign", #W "<T> &opHndlAssign(" T "@)", .flags = ASSIGNS, \
           RETURNS(void, 0), CHB_PARAMETERS(SELF(0), TARGET));                                        \
    MEMBER(W, refers_to, chb_weakref_refers_to, "opEquals", "bool opEquals(const T@+) const",         \
           .flags = CHB_FUNCTION_METHOD | SAFE, RETURNS(bool, 0), CHB_PARAMETERS(SELF(CHB_CONST), TARGET))

MEMBERS(weakref, "T", "");
MEMBERS(const_weakref, "const T", " const");
ASSIGNMENT(const_weakref, share_mutable, "opHndlAssign", weakref);
EQUALITY(const_weakref, equals_mutable, weakref);

#define COMMON_FUNCTIONS(W)                                                                                         \
    &chb_##W##_empty_function, &chb_##W##_create_function, &chb_##W##_cast_function, &chb_##W##_get_function,       \
        &chb_##W##_share_function, &chb_##W##_assign_function, &chb_##W##_equals_function, &chb_##W##_set_function, \
        &chb_##W##_refers_to_function

static const chb_function *const weakref_functions[] = {COMMON_FUNCTIONS(weakref)};
static const chb_function *const const_weakref_functions[] = {COMMON_FUNCTIONS(const_weakref),
                                                              &chb_const_weakref_share_mutable_function,
                                                              &chb_const_weakref_equals_mutable_function};

#define TEMPLATE(W)                                                                             \
    const chb_type chb_##W##_type = {.kind = CHB_KIND_VALUE,                                    \
                                     .flags = CHB_TYPE_TEMPLATE,                                \
                                     .size = sizeof(chb_weakref),                               \
                                     .alignment = _Alignof(chb_weakref),                        \
                                     .name = #W,                                                \
                                     .c_name = "chb_weakref",                                   \
                                     .symbol = CHB_SYMBOL(chb_##W##_type),                      \
                                     .functions = CHB_REFLECTED(W##_functions),                 \
                                     .function_count = CHB_REFLECTED(CHB_COUNT(W##_functions)), \
                                     .equals = &chb_##W##_equals_function,                      \
                                     .retain = retain_value,                                    \
                                     .release = release_value}

TEMPLATE(weakref);
TEMPLATE(const_weakref);
