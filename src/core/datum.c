/* Data into values. A container is filled while only this code knows of it, since a constructor may do anything. */
#include "runtime/features.h"

#include <cherub/binding.h>
#include <cherub/datum.h>
#include <cherub/registry.h>
#include <cherub/runtime.h>
#include <cherub/standard.h>

/* Gives the reference to `storage`, or drops it if an exception is pending. */
static void publish(chb_context *cx, chb_object *object, chb_object **storage) {
    if (!cx->failed) {
        chb_object *replaced = *storage;
        *storage = object;
        object = replaced;
    }
    chb_release(cx, object);
}

static chb_object *read_list(const chb_datum_reader *reader, const chb_datum *list, const chb_type *type) {
    chb_object *array = chb_array_unfilled(reader->context, type, list->count);
    for (size_t i = 0; i < list->count && !reader->context->failed; i++)
        chb_datum_read(reader, &list->items[i], type->element,
                       (char *)((chb_array *)array)->items + i * type->element_size);
    return array;
}

static void read_entry(const chb_datum_reader *reader, const chb_datum *entry, chb_object *dictionary) {
    chb_context *cx = reader->context;
    const chb_type *type = entry->entry_type;
    const size_t size = chb_type_stored_size(type) + sizeof(chb_slot); /* with room for the null of a void */
    void *value = chb_allocate(cx, size);
    if (!value) return;
    chb_zero_bytes(value, size);
    chb_string key = chb_string_from_text(cx, entry->key);
    if (!cx->failed && chb_datum_read(reader, entry, type, value))
        chb_dictionary_set(cx, dictionary, &key, value, type, chb_type_is_object(type) ? CHB_HANDLE : 0);
    chb_string_release(cx, &key);
    chb_value_release(cx, type, value);
    chb_free(cx, value, size);
}

static chb_object *read_dictionary(const chb_datum_reader *reader, const chb_datum *entries) {
    chb_object *dictionary = chb_dictionary_create(reader->context);
    for (uint32_t i = 0; i < entries->count && !reader->context->failed; i++)
        read_entry(reader, &entries->items[i], dictionary);
    return dictionary;
}

static void read_members(const chb_datum_reader *reader, const chb_datum *members, void *storage) {
    for (uint32_t i = 0; i < members->count && !reader->context->failed; i++) {
        const chb_field *field = members->items[i].field;
        chb_datum_read(reader, &members->items[i], field->type, (char *)storage + field->offset);
    }
}

static chb_object *read_object(const chb_datum_reader *reader, const chb_datum *members, const chb_type *type,
                               chb_object *present) {
    chb_object *object = members->created_class ? NULL : present;
    chb_retain(object);
    if (!object) object = chb_class_create(reader->context, members->created_class ? members->created_class : type);
    if (members->number) {
        chb_retain(object);
        reader->shared[members->number - 1] = object;
    }
    read_members(reader, members, object);
    return object;
}

static void read_key(const chb_datum_reader *reader, const chb_datum *datum, const chb_type *type, void *storage) {
    chb_context *cx = reader->context;
    const chb_function *hook = type->from_key;
    const chb_type *key_type = hook->parameters[0].type;
    chb_string key = {0}; /* or a number */
    chb_object *object = NULL;
    if (!chb_type_is_object(type)) {
        chb_value_release(cx, type, storage);
        chb_zero_bytes(storage, type->size);
    }
    if (datum->count && chb_datum_read(reader, datum->items, key_type, &key)) {
        const bool takes_address = hook->parameters[0].flags & CHB_BY_ADDRESS;
        const chb_slot argument = takes_address ? (chb_slot){.address = &key} : chb_slot_holding(&key, key_type);
        chb_call(cx, hook, &argument, chb_type_is_object(type) ? &object : storage);
    }
    chb_value_release(cx, key_type, &key);
    if (!(hook->result.flags & CHB_OWNED)) chb_retain(object);
    if (chb_type_is_object(type)) publish(cx, object, storage);
}

bool chb_datum_read(const chb_datum_reader *reader, const chb_datum *datum, const chb_type *type, void *storage) {
    chb_context *cx = reader->context;
    switch (datum->kind) {
    case CHB_DATUM_NULL: publish(cx, NULL, storage); break;
    case CHB_DATUM_BYTES: chb_copy_bytes(storage, datum->bytes, type->size); break;
    case CHB_DATUM_TEXT: chb_string_replace(cx, storage, chb_string_from_bytes(cx, datum->bytes, datum->count)); break;
    case CHB_DATUM_LIST:
        if (CHB_USES(SCENE_LISTS)) publish(cx, read_list(reader, datum, type), storage);
        break;
    case CHB_DATUM_DICTIONARY:
        if (CHB_USES(SCENE_DICTIONARIES)) publish(cx, read_dictionary(reader, datum), storage);
        break;
    case CHB_DATUM_REFERENCE: reader->resolve(reader->user, type, datum->number, storage); break;
    case CHB_DATUM_KEY:
        if (CHB_USES(SCENE_KEYS)) read_key(reader, datum, type, storage);
        break;
    case CHB_DATUM_MEMBERS:
        if (!CHB_USES(SCENE_OBJECTS)) break;
        if (chb_type_is_object(type))
            publish(cx, read_object(reader, datum, type, *(chb_object **)storage), storage);
        else
            read_members(reader, datum, storage);
        break;
    case CHB_DATUM_SHARED:
        /* It is null if a constructor failed. */
        chb_retain(reader->shared[datum->number - 1]);
        publish(cx, reader->shared[datum->number - 1], storage);
    }
    return !cx->failed;
}
