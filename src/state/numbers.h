/* Stored numbers of any type, to and from JSON and text. Nothing here depends on the locale. */
#ifndef CHERUB_STATE_NUMBERS_H
#define CHERUB_STATE_NUMBERS_H

#include "state/json.h"

#include <cherub/fixed.h>

/* The types that this file takes. */
static inline bool chb_type_is_numeric(const chb_type *type) {
    return chb_type_is_number(type) || type == &chb_fixed_type;
}

typedef struct chb_number_text {
    char text[40];
} chb_number_text;

/* A real number gets the fewest digits that read back as the same bits, and always a point or an exponent, or else is
 * NaN, Infinity or -Infinity. An enum gives its number. */
chb_number_text chb_number_to_text(const chb_type *type, const void *storage);

json_object *chb_number_to_json(const chb_type *type, const void *storage);

/* Null if it stored the number, and otherwise what it expected: "a whole number from 0 to 255". */
const char *chb_number_from_json(chb_arena *arena, const chb_type *type, json_object *json, void *storage);

#endif
