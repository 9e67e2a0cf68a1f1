/* A pointer to a function that takes a `void *user` becomes a funcdef without that parameter. C calls a trampoline,
 * whose user data is a closure. */
#include "emit/descriptors.h"
#include "lang/c/bind/binder.h"

typedef struct callback {
    const chb_type *type;
    const char *problem;
    const bind_type *signature;
    uint32_t user;
    LIST(chb_parameter) parameters;
    chb_text before, slots, after;
} callback;

static const char *count_of(binder *b, bind_items parameters, uint32_t index, bind_hints hints) {
    const bind_type *pointee = bind_pointee(parameters.items[index]->type);
    if (!pointee) return NULL;
    if (bind_has(hints, "Count")) return bind_hinted_count(b, hints, parameters, NULL);
    if (pointee->form != BIND_POINTER) return bind_guess_count(b, parameters, index);
    /* As in `main`, the number before a list of strings is its length. */
    while (index && !bind_is_integer(parameters.items[index]->type)) index--;
    return bind_is_integer(parameters.items[index]->type) ? bind_argument_count(b, parameters, index) : NULL;
}

/* One value behind a pointer is passed by reference, as a copy. */
static chb_parameter pass_reference(callback *self, const chb_type *type, const bind_source *source, uint32_t number) {
    const bind_type *pointee = source->type->inner;
    const char *place = source->place;
    chb_text_format(&self->before,
                    "    %s value_%u = {0};\n    if (%s) chb_copy_bytes(&value_%u, %s, sizeof value_%u);\n",
                    emit_c_type(type), number, place, number, place, number);
    chb_text_format(&self->slots, ", {.address = &value_%u}", number);
    const bool is_const = pointee->is_const || bind_has(source->hints, "In");
    if (!is_const)
        chb_text_format(&self->after, "    if (%s) chb_copy_bytes(%s, &value_%u, sizeof value_%u);\n", place, place,
                        number, number);
    return (chb_parameter){.type = type, .flags = CHB_BY_ADDRESS | (is_const ? CHB_CONST : CHB_OUT)};
}

static chb_parameter pass_object(binder *b, callback *self, chb_parameter held, const bind_source *source,
                                 uint32_t number) {
    const bind_type *pointee = bind_pointee(source->type);
    const bind_item *record = bind_pointed_record(source->type);
    const bool is_lasting =
        !record || bind_usage_of(b, record)->has_destroyer || bind_usage_of(b, record)->is_handed_out;
    if (held.type->kind == CHB_KIND_ARRAY && !pointee->is_const && pointee->form != BIND_POINTER)
        chb_text_format(&self->after, "    chb_foreign_copy_back(%s, %s, value_%u);\n", source->place, source->count,
                        number);
    if (held.type->kind == CHB_KIND_CLASS && !is_lasting) {
        chb_text_format(&self->before, "    const bool was_known_%u = chb_foreign_is_shared(value_%u);\n", number,
                        number);
        chb_text_format(&self->after, "    chb_foreign_end_loan(cx, value_%u, was_known_%u);\n", number, number);
    } else {
        chb_text_format(&self->after, "    chb_release(cx, value_%u);\n", number);
    }
    return (chb_parameter){.type = held.type, .flags = held.flags & ~(uint32_t)CHB_OWNED};
}

static const char *pass(binder *b, callback *self, const bind_source *source, uint32_t number, chb_parameter *passed) {
    const bind_type *pointee = source->type->form == BIND_POINTER ? source->type->inner : NULL;
    const bool is_single = pointee && !source->count && !bind_is_byte(pointee) && !bind_has(source->hints, "Raw");
    const chb_type *referred = is_single ? bind_plain_type(b, pointee, source->entry) : NULL;
    if (referred) return *passed = pass_reference(self, referred, source, number), NULL;
    bind_reading reading = {0};
    if (source->type->form == BIND_ARRAY) return "is an array";
    const char *problem = bind_read(b, source, &reading);
    if (problem) return problem;
    const chb_type *type = reading.held.type;
    chb_text_format(&self->before, "    %s = %s;\n",
                    emit_declaration(b->arena, emit_c_type(type), bind_format(b, "value_%u", number)),
                    reading.expression);
    chb_text_format(&self->slots, ", {.%s = %svalue_%u}", emit_slot_member(&reading.held),
                    type->kind == CHB_KIND_VALUE ? "&" : "", number);
    *passed = chb_type_is_object(type) ? pass_object(b, self, reading.held, source, number) : reading.held;
    if (type != &chb_string_type) return NULL;
    chb_text_format(&self->after, "    chb_string_release(cx, &value_%u);\n", number);
    passed->flags = CHB_BY_ADDRESS | CHB_CONST;
    return NULL;
}

static int find_user(binder *b, const char *name, bind_items parameters) {
    int user = bind_guess_user(b, parameters, 0);
    FOR_EACH (i, parameters)
        if (bind_has(bind_parameter_hints(b, name, parameters, i), "User") &&
            bind_is_void_pointer(parameters.items[i]->type))
            user = (int)i;
    /* One that looked like a buffer, for want of any other. */
    for (uint32_t i = 0; user < 0 && i < parameters.count; i++)
        if (bind_is_void_pointer(parameters.items[i]->type) && !parameters.items[i]->type->inner->is_const)
            user = (int)i;
    return user;
}

static const char *describe(binder *b, callback *self, const bind_entry *entry, const char *name) {
    const bind_items parameters = self->signature->parameters;
    const bind_type *returned = self->signature->inner;
    const int user = find_user(b, name, parameters);
    const chb_type *result = bind_is_void(returned) ? &chb_void_type : bind_plain_type(b, returned, entry);
    if (user < 0) return "is a pointer to a function that takes no `void *` for a script's state";
    if (self->signature->is_variadic) return "is a pointer to a variadic function";
    if (!result) return bind_format(b, "is a pointer to a function that returns '%s'", returned->spelling);
    self->user = (uint32_t)user;
    FOR_EACH (i, parameters) {
        if (i == self->user) continue;
        const bind_item *item = parameters.items[i];
        const bind_hints hints = bind_parameter_hints(b, name, parameters, i);
        const bind_source source = {
            item->type, entry, bind_format(b, "argument_%u", i + 1), count_of(b, parameters, i, hints), NULL,
            item->name, hints};
        chb_parameter passed;
        const char *problem = pass(b, self, &source, i + 1, &passed);
        if (problem) return bind_format(b, "is a pointer to a function whose parameter %u %s", i + 1, problem);
        passed.name = *item->name ? bind_member_name(b, item->name, (bind_hints){0}) : NULL;
        APPEND(b->arena, self->parameters, passed);
    }
    bound_type *type = bind_new_type(b, CHB_KIND_DELEGATE, entry,
                                     bind_member_name(b, name, bind_hints_of(b, name, NULL, BIND_ON_NAME)), NULL);
    chb_function *signature = NEW(b->arena, chb_function);
    *signature = (chb_function){.name = type->descriptor.name,
                                .symbol = bind_format(b, "chb_bound_signature_%s", type->id),
                                .parameters = self->parameters.items,
                                .parameter_count = self->parameters.count,
                                .result.type = result};
    type->descriptor.signature = signature;
    type->descriptor.flags |= CHB_TYPE_CYCLIC;
    type->descriptor.c_name = "chb_delegate";
    chb_text_format(&b->declarations, "CHB_API const chb_function %s;\n", signature->symbol);
    emit_function_descriptor(&(emit_printer){.out = &b->definitions}, signature->symbol, signature,
                             (emit_function_links){0});
    chb_map_set_pointer(b->arena, &b->types_by_item, self->type = &type->descriptor, self);
    return NULL;
}

const char *bind_callback_type(binder *b, const bind_type *pointer, const bind_entry *entry, const char *usual,
                               const chb_type **type) {
    const bind_type *signature = bind_signature_of(pointer);
    const char *name = pointer->alias ? pointer->alias : signature->alias ? signature->alias : usual;
    const char *key = bind_format(b, "%s()", name);
    callback *self = chb_map_get_text(&b->types_by_key, key);
    if (!self) {
        self = NEW(b->arena, callback);
        self->signature = signature;
        self->before = self->slots = self->after = (chb_text){.arena = b->arena};
        chb_text_add(&self->before, "");
        chb_text_add(&self->slots, "");
        chb_text_add(&self->after, "");
        self->problem = describe(b, self, entry, name);
        chb_map_set_text(b->arena, &b->types_by_key, key, self);
    }
    *type = self->type;
    return self->problem;
}

const char *bind_trampoline(binder *b, const chb_type *type, uint32_t index) {
    const char *name = bind_format(b, "chb_trampoline_%u_%s", index, ((const bound_type *)type)->id);
    if (chb_map_get_text(&b->ids, name)) return name;
    bind_new_id(b, name);
    b->has_callbacks = true;
    const callback *self = chb_map_get_pointer(&b->types_by_item, type);
    const bind_items parameters = self->signature->parameters;
    const chb_type *result = type->signature->result.type;
    const char *leave = result == &chb_void_type ? "return" : "return result";
    chb_text head = {.arena = b->arena}, *out = &b->definitions;
    chb_text_format(&head, "%s %s(", self->signature->inner->spelling, name);
    FOR_EACH (i, parameters)
        chb_text_format(
            &head, "%s%s", i ? ", " : "",
            emit_declaration(b->arena, parameters.items[i]->type->spelling, bind_format(b, "argument_%u", i + 1)));
    chb_text_format(&b->declarations, "CHB_API %s);\n", head.data);
    chb_text_format(out, "%s) {\n", head.data);
    if (result != &chb_void_type) chb_text_format(out, "    %s result = {0};\n", emit_c_type(result));
    chb_text_format(out,
                    "    chb_object *delegate = chb_closure_delegate(argument_%u, %u, &%s, chb_bound_thread());\n"
                    "    if (!delegate) %s;\n"
                    "    chb_context *cx = ((const chb_closure *)argument_%u)->cx;\n%s"
                    "    chb_slot arguments[] = {{0}%s};\n"
                    "    chb_closure_call(cx, delegate, arguments, %s);\n%s    %s;\n}\n\n",
                    self->user + 1, index, type->symbol, leave, self->user + 1, self->before.data, self->slots.data,
                    result == &chb_void_type ? "NULL" : "&result", self->after.data, leave);
    return name;
}
