/* A saved value as one of another type. docs/authoring.md lists the conversions. */
#ifndef CHERUB_AUTHORING_CONVERSION_H
#define CHERUB_AUTHORING_CONVERSION_H

#include "state/values.h"

/* False if something would be lost. Otherwise the caller owns `*converted`. */
bool chb_value_convert(chb_codec *codec, const chb_type *type, uint32_t flags, json_object *json,
                       json_object **converted);

#endif
