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
        struct chb_dictionary_box *box; /* a value type that is too large for this union */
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

CHB_API chb_dictionary *chb_dictionary_create(chb_context *cx);
CHB_API void chb_dictionary_clear(chb_context *cx, chb_dictionary *self);

/* The next entry at or after `*position`, which starts at zero; null at the end. */
CHB_API chb_dictionary_entry *chb_dictionary_next(const chb_dictionary *self, uint32_t *position);

#endif
