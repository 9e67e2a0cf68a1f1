/* How something that keeps a part of the game outside any object, as the world does, joins in <cherub/state.h>.
 *
 * A part writes its numbers and references, and reads them back in the same order into `staged`. The game changes only
 * once every part has been read and checked. After a failure, which is a pending exception, each `get` gives zero. */
#ifndef CHERUB_STATE_PART_H
#define CHERUB_STATE_PART_H

#include <cherub/state.h>

typedef struct chb_image_writer chb_image_writer;
typedef struct chb_image_reader chb_image_reader;

/* An object of the image, on its way into the game. */
typedef struct chb_arrival {
    chb_object *object;   /* the address that it will have, lent; null if it cannot be had */
    chb_object *content;  /* where its fields are from `check` until `commit` */
    const chb_type *type; /* its new one; for a class that is gone, null or a stand-in with no parent */
    struct chb_image_kind *kind;
    const uint8_t *stored; /* where the image has its content */
    uint16_t state;
    uint8_t mark;      /* for the one part that knows its class */
    bool is_cancelled; /* of a frame: its part has said in `read` why it cannot go on */
} chb_arrival;

typedef struct chb_state_part {
    const char *name;
    size_t staged_size; /* it starts as zeros */
    /* Members of its classes that are carried like fields, though scripts do not see them. None is counted. */
    const chb_field *hidden_fields;
    uint32_t hidden_field_count;
    bool is_optional;           /* an image may lack it, and then `read` is not called */
    const chb_type *live_class; /* optional: one that no module declares, and that only a reload carries */

    void (*write)(chb_context *cx, chb_image_writer *writer);
    void (*read)(chb_context *cx, chb_image_reader *reader, void *staged);
    /* The rest are optional. The last three cannot fail. */
    /* Puts an empty stand-in in the place of the real thing while initialisers run, and then takes it away. */
    void (*rehearse)(chb_context *cx, void *staged, bool begins);
    void (*check)(chb_context *cx, chb_image_reader *reader, void *staged);
    void (*clear)(chb_context *cx); /* lets go of the old game */
    void (*commit)(chb_context *cx, chb_image_reader *reader, void *staged);
    void (*discard)(chb_context *cx, void *staged); /* last, in any case */
} chb_state_part;

/* Attributes for a compiler that spreads one value over several fields, beside an int32 tag that says which has it.
 * The first takes the id of the tag's field, the field's own tag, and that of a field whose value converts to it. */
#define CHB_VARIANT_ATTRIBUTE "variant of"
/* Arrays with this hold one such value at each index, so those of an object are all there, and of one length. */
#define CHB_COLUMN_ATTRIBUTE "a column"
/* A global or a field of a table that the game never changes. What a chain of such leads to is as the initialisers make
 * it, so a reload or a load takes theirs, and gives it only the fields that lack this. */
#define CHB_SETTLED_ATTRIBUTE "settled"

/* A context has room for eight. Adding is false if there is no room or no memory. */
CHB_API bool chb_state_add_part(chb_context *cx, const chb_state_part *part);
CHB_API void chb_state_remove_part(chb_context *cx, const chb_state_part *part);

/* Whether the image is for a reload, and not for a file. */
CHB_API bool chb_image_is_live(const chb_image_writer *writer);
CHB_API void chb_image_put_number(chb_image_writer *writer, uint64_t number);
CHB_API void chb_image_put_object(chb_image_writer *writer, const void *object); /* takes null */
CHB_API void chb_image_put_type(chb_image_writer *writer, const chb_type *type);
CHB_API void chb_image_put_value(chb_image_writer *writer, const chb_type *type, const void *value);

/* As chb_image_is_live. */
CHB_API bool chb_image_is_reload(const chb_image_reader *reader);
CHB_API uint64_t chb_image_get_number(chb_image_reader *reader, uint64_t largest);
/* A number of things that follow, each of at least one byte. */
CHB_API uint32_t chb_image_get_count(chb_image_reader *reader);
CHB_API chb_arrival *chb_image_get_object(chb_image_reader *reader);  /* null for null */
CHB_API const chb_type *chb_image_get_type(chb_image_reader *reader); /* null if it is gone */
/* Replaces a valid value. False, with no change, if what was written does not convert to the type. */
CHB_API bool chb_image_get_value(chb_image_reader *reader, const chb_type *type, void *value);

/* Refuses the image as damaged unless the condition holds. False after any failure. */
CHB_API bool chb_image_require(chb_image_reader *reader, bool condition);
/* Zeroed memory that lasts until `discard`. Null after a failure. */
CHB_API void *chb_image_allocate(chb_image_reader *reader, size_t count, size_t size);
/* All of them, from `check` on. */
CHB_API chb_arrival *chb_image_arrivals(chb_image_reader *reader, uint32_t *count);
/* What its class or function was called when the image was written. */
CHB_API const char *chb_arrival_name(const chb_arrival *arrival);
/* Adds a sentence for the `note` hook. The parts end with null. */
CHB_API void chb_image_note(chb_image_reader *reader, const char *const *parts);
/* The same, unless its class is gone or has had a note already. */
CHB_API void chb_image_note_once(chb_image_reader *reader, const chb_arrival *arrival, const char *const *parts);

static inline bool chb_arrival_is_a(const chb_arrival *arrival, const chb_type *type) {
    return arrival && arrival->object && chb_type_is_a(arrival->type, type);
}

#endif
