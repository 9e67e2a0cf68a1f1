/* The scripts' `dictionary`: values of any type under string keys, which stay in the order of their insertion.
 *
 * A value of any type is passed as three arguments: the address of its storage (for an object, of the pointer to it),
 * its type, and its CHB_HANDLE and CHB_CONST flags. */
#ifndef CHERUB_DICTIONARY_H
#define CHERUB_DICTIONARY_H

#include <cherub/string.h>

/* `dictionaryValue`. Zero holds nothing. */
typedef struct chb_dictionary_value {
    union {
        uint64_t words[2];
        int64_t integer;
        double real;
        chb_object *object;
        struct chb_dictionary_box *box; /* an object stored by value, or a value type too large for this union */
    } as;
    const chb_type *type;
    uint32_t flags;
} chb_dictionary_value;

typedef struct chb_dictionary_entry {
    chb_string key;
    chb_dictionary_value value;
} chb_dictionary_entry;

typedef struct chb_dictionary {
    chb_object object;
    chb_dictionary_entry *entries; /* a deleted one leaves a hole until the table is rebuilt */
    uint32_t *slots;               /* the hash table over `entries` */
    uint32_t size, used, capacity; /* in entries: without holes, with them, and allocated */
} chb_dictionary;

CHB_API const chb_type chb_dictionary_type, chb_dictionary_value_type;

/* void (dictionary, const string &, any): one entry of an initialiser list. Scripts cannot name it. */
CHB_API const chb_function chb_dictionary_add_listed_function;

CHB_API void chb_dictionary_value_retain(const chb_dictionary_value *self);
CHB_API void chb_dictionary_value_release(chb_context *cx, chb_dictionary_value *self);

/* Where it keeps its value of `self->type`. */
CHB_API const void *chb_dictionary_value_storage(const chb_dictionary_value *self);

/* An object without CHB_HANDLE is copied, which may run script code. `self` is not used after that has begun. */
CHB_API void chb_dictionary_value_set(chb_context *cx, chb_dictionary_value *self, const void *value,
                                      const chb_type *type, uint32_t flags);
CHB_API void chb_dictionary_value_assign(chb_context *cx, chb_dictionary_value *self,
                                         const chb_dictionary_value *other);

/* Replaces `*target` with the value as a `type`. False if there is no such conversion. */
CHB_API bool chb_dictionary_value_get(chb_context *cx, const chb_dictionary_value *self, void *target,
                                      const chb_type *type, uint32_t flags);

/* Each converts an int64, a double, a bool or an enum, and gives zero and false for anything else. */
CHB_API bool chb_dictionary_value_get_int64(const chb_dictionary_value *self, int64_t *target);
CHB_API bool chb_dictionary_value_get_double(const chb_dictionary_value *self, double *target);

CHB_API chb_object *chb_dictionary_create(chb_context *cx);
CHB_API void chb_dictionary_assign(chb_context *cx, chb_object *self, chb_object *other);
CHB_API void chb_dictionary_clear(chb_context *cx, chb_object *self);
CHB_API bool chb_dictionary_delete(chb_context *cx, chb_object *self, const chb_string *key);

/* The address of a key's value, until a key is next added or deleted. For a missing key chb_dictionary_find gives null,
 * chb_dictionary_at raises an exception as well, and chb_dictionary_place adds it, unless there is no memory. */
CHB_API chb_dictionary_value *chb_dictionary_find(const chb_object *self, const chb_string *key);
CHB_API const chb_dictionary_value *chb_dictionary_at(chb_context *cx, const chb_object *self, const chb_string *key);
CHB_API chb_dictionary_value *chb_dictionary_place(chb_context *cx, chb_object *self, const chb_string *key);

CHB_API void chb_dictionary_set(chb_context *cx, chb_object *self, const chb_string *key, const void *value,
                                const chb_type *type, uint32_t flags);

/* The same, but an integer is stored as an int64, and a float as a double. */
CHB_API void chb_dictionary_add_listed(chb_context *cx, chb_object *self, const chb_string *key, const void *value,
                                       const chb_type *type, uint32_t flags);

/* A new array<string>. */
CHB_API chb_object *chb_dictionary_keys(chb_context *cx, const chb_object *self);

/* The next entry at or after `*position`, which starts at zero; null at the end. */
CHB_API chb_dictionary_entry *chb_dictionary_next(const chb_object *self, uint32_t *position);

static inline uint32_t chb_dictionary_size(const chb_object *self) { return ((const chb_dictionary *)self)->size; }
static inline bool chb_dictionary_is_empty(const chb_object *self) { return chb_dictionary_size(self) == 0; }
static inline bool chb_dictionary_exists(const chb_object *self, const chb_string *key) {
    return chb_dictionary_find(self, key) != NULL;
}

static inline bool chb_dictionary_get(chb_context *cx, const chb_object *self, const chb_string *key, void *target,
                                      const chb_type *type, uint32_t flags) {
    const chb_dictionary_value *value = chb_dictionary_find(self, key);
    return value && chb_dictionary_value_get(cx, value, target, type, flags);
}

/* chb_dictionary_get_int64, chb_dictionary_value_set_double and so on. */
#define CHB_DEFINE_DICTIONARY_NUMBER(name, T, member)                                                           \
    static inline void chb_dictionary_value_set_##name(chb_context *cx, chb_dictionary_value *self, T number) { \
        if (self->type == &chb_##name##_type)                                                                   \
            self->as.member = number;                                                                           \
        else                                                                                                    \
            chb_dictionary_value_set(cx, self, &number, &chb_##name##_type, 0);                                 \
    }                                                                                                           \
    static inline T chb_dictionary_value_to_##name(const chb_dictionary_value *self) {                          \
        if (self->type == &chb_##name##_type) return self->as.member;                                           \
        T number;                                                                                               \
        chb_dictionary_value_get_##name(self, &number);                                                         \
        return number;                                                                                          \
    }                                                                                                           \
    static inline void chb_dictionary_set_##name(chb_context *cx, chb_object *self, const chb_string *key,      \
                                                 const T *number) {                                             \
        chb_dictionary_value *value = chb_dictionary_place(cx, self, key);                                      \
        if (value) chb_dictionary_value_set_##name(cx, value, *number);                                         \
    }                                                                                                           \
    static inline bool chb_dictionary_get_##name(const chb_object *self, const chb_string *key, T *target) {    \
        const chb_dictionary_value *value = chb_dictionary_find(self, key);                                     \
        if (!value) return false;                                                                               \
        if (value->type != &chb_##name##_type) return chb_dictionary_value_get_##name(value, target);           \
        *target = value->as.member;                                                                             \
        return true;                                                                                            \
    }
CHB_DEFINE_DICTIONARY_NUMBER(int64, int64_t, integer)
CHB_DEFINE_DICTIONARY_NUMBER(double, double, real)
#undef CHB_DEFINE_DICTIONARY_NUMBER

#endif
