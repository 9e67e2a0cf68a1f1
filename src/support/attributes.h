/* The one syntax of attributes in every language: `EditAnywhere, Range(0, 20), Id = "x"`. */
#ifndef CHERUB_SUPPORT_ATTRIBUTES_H
#define CHERUB_SUPPORT_ATTRIBUTES_H

#include "support/text.h"

#include <cherub/descriptors.h>

typedef LIST(chb_attribute) chb_attribute_list;

/* Appends the attributes of `text` to `list`. `Name = value` means `Name(value)`. Returns null, or else what is wrong;
 * the attributes before the fault are then in the list. */
const char *chb_attributes_parse(chb_arena *arena, chb_bytes text, chb_attribute_list *list);

/* The first of that name, or null. */
const chb_attribute *chb_attributes_find(const chb_attribute *attributes, uint32_t count, const char *name);

/* The first argument of that attribute. Takes null metadata. */
const char *chb_attribute_text(const chb_metadata *metadata, const char *name);

#endif
