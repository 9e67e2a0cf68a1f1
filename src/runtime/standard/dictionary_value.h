/* What a dictionary needs of its values, and hosts do not. */
#ifndef CHERUB_RUNTIME_DICTIONARY_VALUE_H
#define CHERUB_RUNTIME_DICTIONARY_VALUE_H

#include <cherub/dictionary.h>

/* The `visit` and `release` hooks of the two types. */
bool chb_dictionary_value_visit(chb_context *cx, void *self, size_t part, chb_visitor *visitor);
bool chb_dictionary_visit(chb_context *cx, void *self, size_t part, chb_visitor *visitor);
void chb_dictionary_destroy(chb_context *cx, void *self);

/* Holds the object by value, as its own, with no copy. */
void chb_dictionary_value_share(chb_context *cx, chb_dictionary_value *self, chb_object *object, const chb_type *type);

/* Tells the collector that the value has left its place without being counted. */
void chb_dictionary_value_note_move(const chb_dictionary_value *self);

#endif
