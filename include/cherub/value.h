/* Values as they cross between a host and its scripts: tagged, so that the engine can check each one. */
#ifndef CHERUB_VALUE_H
#define CHERUB_VALUE_H

#include <cherub/descriptors.h>

/* The host's reference to a script object. Copy it freely. Zero is null; once it is destroyed, every copy is stale. */
typedef struct chb_instance {
    uint32_t index, generation;
} chb_instance;

typedef enum chb_tag {
    CHB_TAG_NONE,
    CHB_TAG_BOOL,   /* as.boolean */
    CHB_TAG_INT,    /* as.integer: a signed integer of any size */
    CHB_TAG_UINT,   /* as.natural: an unsigned one */
    CHB_TAG_ENUM,   /* as.integer; `type` lists the enumerators */
    CHB_TAG_REAL,   /* as.real: a float or a double */
    CHB_TAG_STRING, /* as.text and `size` */
    CHB_TAG_STRUCT, /* as.address and `type` */
    CHB_TAG_OBJECT, /* as.instance, here and for the next three */
    CHB_TAG_ARRAY,
    CHB_TAG_DICTIONARY,
    CHB_TAG_DELEGATE,
    CHB_TAG_OUT /* as.out: where to put what the function gives an `&out` parameter */
} chb_tag;

/* Going in, an integer suits any integer or enum whose range holds it, and a float or double; all else must match.
 *
 * Coming out, `type` is set, and text ends with a NUL. Text and structs belong to the engine, and last until the next
 * call or get that gives out either. An instance is a new handle, for the host to destroy. */
typedef struct chb_value {
    chb_tag tag;
    uint32_t size;
    union {
        uint64_t natural;
        int64_t integer;
        bool boolean;
        double real;
        const char *text;
        const void *address;
        chb_instance instance;
        struct chb_value *out;
    } as;
    const chb_type *type;
} chb_value;

CHB_API chb_tag chb_type_tag(const chb_type *type);

static inline chb_value chb_tagged_value(chb_tag tag, uint64_t natural) {
    const chb_value value = {tag, 0, {natural}, NULL};
    return value;
}

static inline chb_value chb_int_value(int64_t integer) { return chb_tagged_value(CHB_TAG_INT, (uint64_t)integer); }
static inline chb_value chb_uint_value(uint64_t natural) { return chb_tagged_value(CHB_TAG_UINT, natural); }

static inline chb_value chb_bool_value(bool boolean) {
    chb_value value = chb_tagged_value(CHB_TAG_BOOL, 0);
    value.as.boolean = boolean;
    return value;
}

static inline chb_value chb_real_value(double real) {
    chb_value value = chb_tagged_value(CHB_TAG_REAL, 0);
    value.as.real = real;
    return value;
}

/* A string that may hold NULs. */
static inline chb_value chb_bytes_value(const char *bytes, size_t size) {
    chb_value value = chb_tagged_value(CHB_TAG_STRING, 0);
    value.as.text = bytes;
    value.size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    return value;
}

static inline chb_value chb_text_value(const char *text) {
    size_t size = 0;
    while (text && text[size]) size++;
    return chb_bytes_value(text, size);
}

/* `chb_struct_value(&chb_vec3_type, &position)` */
static inline chb_value chb_struct_value(const chb_type *type, const void *address) {
    chb_value value = chb_tagged_value(CHB_TAG_STRUCT, 0);
    value.as.address = address;
    value.type = type;
    return value;
}

static inline chb_value chb_instance_value(chb_instance instance) {
    chb_value value = chb_tagged_value(CHB_TAG_OBJECT, 0);
    value.as.instance = instance;
    return value;
}

static inline chb_value chb_out_value(chb_value *out) {
    chb_value value = chb_tagged_value(CHB_TAG_OUT, 0);
    value.as.out = out;
    return value;
}

static inline chb_instance chb_no_instance(void) {
    const chb_instance none = {0, 0};
    return none;
}

/* In C, a list and its length: `chb_engine_call(engine, hit, door, CHB_VALUES(chb_int_value(3)), NULL)`. */
#define CHB_VALUES(...) (const chb_value[]){__VA_ARGS__}, (uint32_t)CHB_COUNT(((const chb_value[]){__VA_ARGS__}))

#endif
