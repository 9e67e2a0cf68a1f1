/* A saved value as plain data, which needs no parser and can be a constant of C. It has been checked against the type
 * that it is for, and does not repeat that type. */
#ifndef CHERUB_DATUM_H
#define CHERUB_DATUM_H

#include <cherub/descriptors.h>

typedef enum chb_datum_kind {
    CHB_DATUM_NULL,
    CHB_DATUM_BYTES,      /* a number or a vector, in `bytes` */
    CHB_DATUM_TEXT,       /* `count` of `bytes` */
    CHB_DATUM_LIST,       /* `count` of `items`, for an array */
    CHB_DATUM_DICTIONARY, /* the same, each with its `key` and `entry_type` */
    CHB_DATUM_MEMBERS,    /* the same, each with its `field`, for a struct or an object */
    CHB_DATUM_SHARED,     /* the object of the earlier datum that has this `number` */
    CHB_DATUM_KEY,        /* for a type with a `from_key`: that key as the one item, or none for zero */
    CHB_DATUM_REFERENCE   /* something outside the value, which the reader knows by `number` */
} chb_datum_kind;

typedef struct chb_datum {
    chb_datum_kind kind;
    uint32_t count;
    uint32_t number; /* from one; of members, none unless the object is shared */
    const void *bytes;
    const struct chb_datum *items;
    const chb_type *created_class; /* of members: none keeps the object that the owner's constructor made */

    /* Its place in the datum that holds it. */
    const chb_field *field;
    const char *key;
    const chb_type *entry_type;
} chb_datum;

typedef struct chb_datum_reader {
    chb_context *context;
    chb_object **shared; /* starts as nulls, one for each number; the caller releases what it is left with */
    /* Stores a reference as a value of `type`. */
    void (*resolve)(void *user, const chb_type *type, uint32_t number, void *storage);
    void *user;
} chb_datum_reader;

/* Replaces the value in `storage`, which may run constructors. False, with an exception pending, if that failed. */
CHB_API bool chb_datum_read(const chb_datum_reader *reader, const chb_datum *datum, const chb_type *type,
                            void *storage);

#endif
