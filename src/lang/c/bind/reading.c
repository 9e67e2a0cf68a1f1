/* How a script gets a value that C gives: as a result, a field, or an argument of a callback. */
#include "lang/c/bind/binder.h"

const char *bind_unsupported(binder *b, const bind_type *type) {
    if (bind_signature_of(type)) return "is a pointer to a function, with no `void *` beside it for a script's state";
    if (strstr(type->spelling, "va_list")) return "is a va_list";
    return bind_format(b, "has the type '%s', which scripts cannot hold", type->spelling);
}

static chb_parameter owned(const chb_type *type) {
    return (chb_parameter){.type = type, .flags = CHB_HANDLE | CHB_OWNED};
}

static const bind_item *find_freeing_function(binder *b, const bind_source *source, const char *name) {
    FOR_EACH (i, b->library->items) {
        const bind_item *item = b->library->items.items[i];
        if (item->kind == BIND_ITEM_FUNCTION && !strcmp(item->name, name) && item->type->parameters.count == 1 &&
            item->type->parameters.items[0]->type->form == BIND_POINTER)
            return item;
    }
    if (strcmp(name, "free"))
        bind_refuse_hint(b, source->hints, bind_format(b, "no bound function '%s' takes just one pointer", name));
    return NULL;
}

/* A `void (void *)` that calls the function of a FreeWith hint, or null. */
static const char *disposer_of(binder *b, const bind_source *source) {
    const char *name = bind_hint_text(source->hints, "FreeWith");
    if (!name) return NULL;
    const bool is_bound = find_freeing_function(b, source, name);
    const char *disposer = bind_format(b, "chb_dispose_with_%s", name);
    if (chb_map_get_text(&b->ids, disposer)) return disposer;
    bind_new_id(b, disposer);
    if (!is_bound) chb_text_add(&b->wrappers, "extern void free(void *);\n");
    chb_text_format(&b->wrappers, "static inline void %s(void *pointer) {\n    if (pointer) %s(pointer);\n}\n\n",
                    disposer, name);
    return disposer;
}

static void read_handle(binder *b, const bind_source *source, const chb_type *type, bind_reading *reading) {
    const char *disposer = disposer_of(b, source);
    reading->held = owned(type);
    reading->expression =
        disposer ? bind_format(b, "chb_proxy_of(cx, &%s, (const void *)%s, %s)", type->symbol, source->place, disposer)
                 : bind_format(b, "chb_foreign_wrap(cx, &%s, (const void *)%s, %s)", type->symbol, source->place,
                               source->holder ? source->holder : "NULL");
}

static bool is_text(binder *b, const bind_source *source, const bind_type *pointee) {
    if (bind_has(source->hints, "Text")) return true;
    if (source->count && !(pointee->is_char && pointee->is_const)) return false;
    return pointee->is_char || (bind_is_byte(pointee) && pointee->is_const &&
                                bind_has_word(b->arena, source->name, "text string str name"));
}

/* False if what it points to cannot be copied. */
static bool read_copy(binder *b, const bind_source *source, const bind_type *pointee, bind_reading *reading) {
    const char *place = source->place;
    if (is_text(b, source, pointee)) {
        reading->held.type = &chb_string_type;
        reading->expression = source->count
                                  ? bind_format(b, "chb_foreign_text(cx, (const char *)%s, %s)", place, source->count)
                                  : bind_format(b, "chb_string_from_text(cx, (const char *)%s)", place);
        return true;
    }
    const bool holds_texts = pointee->form == BIND_POINTER && pointee->inner->is_char;
    const chb_type *element = holds_texts                                 ? &chb_string_type
                              : bind_is_void(pointee) || pointee->is_char ? &chb_uint8_type
                                                                          : bind_plain_type(b, pointee, source->entry);
    if (!element || !source->count) return false;
    reading->held = owned(bind_array_of(b, element));
    reading->expression =
        bind_format(b, "chb_foreign_%s(cx, &%s, (const void *)%s, %s)", holds_texts ? "texts" : "array",
                    reading->held.type->symbol, place, source->count);
    return true;
}

static const char *read_pointer(binder *b, const bind_source *source, bind_reading *reading) {
    const bind_type *pointee = bind_pointee(source->type);
    const bool is_record = pointee->form == BIND_RECORD, is_raw = bind_has(source->hints, "Raw");
    if (pointee->form == BIND_FUNCTION) return "is a pointer to a C function, which scripts cannot call";
    if (is_record && !is_raw && !bind_record_is_value(b, pointee->item)) {
        const bound_type *type = bind_record(b, pointee->item, source->entry);
        if (!type) return bind_unsupported(b, source->type);
        read_handle(b, source, &type->descriptor, reading);
        if (pointee->is_const && pointee->item->is_complete) reading->held.flags |= CHB_CONST;
    } else if (!is_raw && read_copy(b, source, pointee, reading)) {
        const char *disposer = disposer_of(b, source);
        if (disposer) reading->cleanup = bind_format(b, "%s((void *)%s);", disposer, source->place);
    } else if (is_record && !is_raw &&
               (pointee->is_const || !bind_has_word(b->arena, source->name, "load alloc new create"))) {
        reading->held.type = bind_plain_type(b, pointee, source->entry);
        reading->expression =
            bind_format(b, "%s ? *%s : (chb_foreign_refuse(cx, %s, \" gave null\"), %s)", source->place, source->place,
                        emit_quoted(b->arena, source->name), bind_zero(b, &reading->held));
    } else {
        read_handle(b, source, bind_pointer_type(b), reading);
    }
    return NULL;
}

const char *bind_read(binder *b, const bind_source *source, bind_reading *reading) {
    const bind_type *type = source->type;
    *reading = (bind_reading){0};
    if (bind_pointee(type)) return read_pointer(b, source, reading);
    if (type->form == BIND_ARRAY && type->inner->is_char) {
        reading->held.type = &chb_string_type;
        reading->expression = bind_format(b, "chb_foreign_read_text(cx, %s, %u)", source->place, type->length);
    } else if ((reading->held.type = bind_plain_type(b, type, source->entry))) {
        const char *c_type = emit_c_type(reading->held.type);
        reading->expression = type->form == BIND_ARRAY
                                  ? bind_format(b, "*(const %s *)(const void *)%s", c_type, source->place)
                              : type->form == BIND_ENUM ? bind_format(b, "(%s)%s", c_type, source->place)
                                                        : source->place;
    } else if (type->form == BIND_RECORD && type->item->spelling && type->item->is_complete) {
        reading->held = owned(&bind_record(b, type->item, source->entry)->descriptor);
        reading->expression = bind_format(b, "chb_foreign_create(cx, &%s, (const void *)&%s, sizeof %s)",
                                          reading->held.type->symbol, source->place, source->place);
    } else {
        return bind_unsupported(b, type);
    }
    return NULL;
}
