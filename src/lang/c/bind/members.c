/* The fields of structs, and global variables. A number or value within a value is a real field; all else is a pair of
 * accessors. */
#include "lang/c/bind/binder.h"

enum { LONGEST_CONSTRUCTOR = 16 };

typedef struct property {
    binder *b;
    bound_type *owner; /* none for a variable */
    const bind_item *item;
    const char *name;   /* scripts', with any namespace */
    const char *what;   /* a C literal that describes it */
    const char *holder; /* what precedes a member's name in C */
    bind_source source;
} property;

static bool is_in_handle(const property *self) { return self->owner && chb_type_is_object(&self->owner->descriptor); }

static void add_handle_check(bind_wrapper *wrapper, const bound_type *owner, const char *handle, const char *variable,
                             const char *failure) {
    binder *b = wrapper->b;
    bind_line(wrapper, "%s *%s = chb_foreign_pointer(cx, %s, %s);", owner->c_type, variable, handle,
              emit_quoted(b->arena, bind_format(b, "The %s", owner->descriptor.name)));
    bind_line(wrapper, "if (!%s) return%s%s;", variable, failure ? " " : "", failure ? failure : "");
}

/* `result` is null for a setter. */
static bind_wrapper *begin_accessor(const property *self, const chb_parameter *result, uint32_t flags, bool is_const) {
    binder *b = self->b;
    const char *bare = strrchr(self->name, ':') ? strrchr(self->name, ':') + 1 : self->name;
    const char *name = bind_format(b, "%.*s%s_%s", (int)(bare - self->name), self->name, result ? "get" : "set", bare);
    flags |= CHB_FUNCTION_ACCESSOR | CHB_FUNCTION_ADDITION;
    bind_wrapper *wrapper =
        self->owner ? bind_begin_method(b, self->owner, name, flags, is_const) : bind_begin(b, name, flags);
    if (!self->owner) wrapper->descriptor.metadata = bind_metadata(b, self->item);
    if (is_in_handle(self))
        add_handle_check(wrapper, self->owner, "self", "holder", result ? bind_zero(b, result) : NULL);
    return wrapper;
}

static void add_getter(const property *self, chb_parameter result, const char *expression, bool is_const) {
    const bool allocates = chb_type_is_counted(result.type) || result.type == &chb_string_type;
    bind_wrapper *getter =
        begin_accessor(self, &result, CHB_FUNCTION_CONTAINED | (allocates ? 0 : CHB_FUNCTION_PURE), is_const);
    bind_line(getter, "return %s;", expression);
    bind_finish(getter, self->owner, result);
}

/* `statement` stores `value`. */
static void add_setter(const property *self, chb_parameter value, uint32_t flags, const char *statement) {
    bind_wrapper *setter = begin_accessor(self, NULL, flags, false);
    value.name = "value";
    bind_parameter(setter, "value", value);
    bind_line(setter, "%s", statement);
    bind_finish(setter, self->owner, (chb_parameter){.type = &chb_void_type});
}

/* The getter gives a reference, so that `event.key.state = 1` changes the struct. */
static void add_value_property(const property *self, const chb_type *type, bool is_writable) {
    binder *b = self->b;
    const char *place = self->source.place, *address = bind_format(b, "(%s *)(void *)&%s", type->c_name, place);
    const bool is_in_value = self->owner && !is_in_handle(self);
    if (is_in_value || !is_writable)
        add_getter(self, (chb_parameter){.type = type, .flags = CHB_BY_ADDRESS | CHB_CONST}, address, true);
    if (!is_writable) return;
    add_getter(self, (chb_parameter){.type = type, .flags = CHB_BY_ADDRESS}, address, !is_in_value);
    add_setter(self, (chb_parameter){.type = type}, CHB_FUNCTION_CONTAINED, bind_format(b, "*%s = value;", address));
}

static const char *setting_statement(const property *self, chb_parameter *value) {
    binder *b = self->b;
    const bind_type *type = self->source.type, *pointee = bind_pointee(type);
    const char *place = self->source.place;
    if (value->type == &chb_string_type) {
        value->flags = CHB_BY_ADDRESS | CHB_CONST;
        if (!pointee)
            return bind_format(b, "chb_foreign_write_text(cx, %s, %u, value, %s);", place, type->length, self->what);
        if (!pointee->is_const || self->source.count) return NULL;
        return bind_format(
            b, "%s = (const void *)chb_foreign_keep_text(cx, chb_string_text(value), chb_string_length(value));",
            place);
    }
    if (!pointee)
        return type->form == BIND_ARRAY ? bind_format(b, "chb_copy_bytes(%s, &value, sizeof value);", place)
                                        : bind_format(b, "%s = value;", place);
    if (value->type->kind != CHB_KIND_CLASS) return NULL;
    value->flags &= ~(uint32_t)CHB_OWNED;
    return bind_format(b,
                       "void *pointer = chb_foreign_pointer_or_null(cx, value, %s);\n    chb_foreign_keep(cx, value);\n"
                       "    if (!cx->failed) %s = pointer;",
                       self->what, place);
}

/* A struct that C has no name for is reached through the one around it. */
static const char *add_view(const property *self) {
    binder *b = self->b;
    const bind_item *record = self->source.type->item;
    const bound_type *type = bind_record(b, record, self->source.entry);
    const char *address = bind_format(b, "&%s", self->source.place);
    if (!type && !self->owner) return bind_unsupported(b, self->source.type);
    if (!type) {
        bound_type *inner = bind_new_type(b, CHB_KIND_CLASS, self->owner->entry,
                                          bind_format(b, "%s_%s", self->owner->id, self->item->name), record);
        inner->c_type = self->owner->c_type;
        inner->member_path = bind_format(b, "%s%s.", self->owner->member_path, self->item->name);
        type = inner;
        address = "holder";
    }
    const uint32_t constness = self->source.type->is_const ? CHB_CONST : 0;
    add_getter(self, (chb_parameter){.type = &type->descriptor, .flags = CHB_HANDLE | CHB_OWNED | constness},
               bind_format(b, "chb_foreign_view(cx, &%s, (const void *)%s, %s)", type->descriptor.symbol, address,
                           self->owner ? "self" : "NULL"),
               true);
    return NULL;
}

static int find_user_field(binder *b, const bind_item *record) {
    FOR_EACH (i, record->members)
        if (bind_has(bind_hints_of(b, record->name, record->members.items[i]->name, BIND_ON_FIELD), "User") &&
            bind_is_void_pointer(record->members.items[i]->type))
            return (int)i;
    return bind_guess_user(b, record->members, 0);
}

static const char *add_callback(const property *self) {
    binder *b = self->b;
    const int user = self->owner ? find_user_field(b, self->owner->item) : -1;
    if (user < 0 || self->source.type->is_const) return bind_unsupported(b, self->source.type);
    const bind_items members = self->owner->item->members;
    const chb_type *type;
    const char *usual = bind_format(b, "%s_%s", self->owner->id, self->item->name);
    const char *problem = bind_callback_type(b, self->source.type, self->source.entry, usual, &type);
    if (problem) return problem;
    uint32_t index = 0;
    while (members.items[index] != self->item) index++;
    const char *place = bind_format(b, "%s%s", self->holder, members.items[user]->name);
    add_setter(self, (chb_parameter){.type = type, .flags = CHB_HANDLE}, 0,
               bind_format(b,
                           "%s = chb_closure_store(cx, %s, %u, %u, value, chb_bound_thread());\n"
                           "    if (!cx->failed) %s = %s;",
                           place, place, members.count, index, self->source.place, bind_trampoline(b, type, index)));
    return NULL;
}

static bool is_aligned(const property *self) {
    const uint32_t alignment = self->source.type->alignment;
    return !self->owner || (self->item->offset % alignment == 0 && alignment <= self->owner->item->type->alignment);
}

static const char *add_property(const property *self, bool is_writable) {
    binder *b = self->b;
    const bind_type *type = self->source.type;
    const bool is_stored = self->item->kind != BIND_ITEM_VALUE;
    if (bind_has(self->source.hints, "Skip")) return "is skipped by a hint";
    if (type->form == BIND_POINTER && self->item->is_overlaid)
        return "is a pointer in a union, so it may hold another member's bytes";
    if (bind_signature_of(type)) return is_stored ? add_callback(self) : "is a pointer to a C function";
    if (type->form == BIND_ARRAY && !type->length && !self->source.count && (self->owner || !type->inner->is_char))
        return "is an array of no stated length; give it a Count";
    if (type->form == BIND_RECORD && is_stored && !bind_record_is_value(b, type->item)) return add_view(self);
    bind_reading reading;
    const char *problem = bind_read(b, &self->source, &reading);
    if (problem) return problem;
    const chb_type *held = reading.held.type;
    is_writable &= is_stored && !type->is_const && !(type->form == BIND_ARRAY && !type->length);
    if (held->kind == CHB_KIND_VALUE && held != &chb_string_type && !bind_pointee(type) && is_stored &&
        is_aligned(self)) {
        add_value_property(self, held, is_writable);
        return NULL;
    }
    add_getter(self, reading.held, reading.expression, true);
    const char *statement = is_writable ? setting_statement(self, &reading.held) : NULL;
    if (statement) add_setter(self, reading.held, CHB_FUNCTION_CONTAINED, statement);
    return NULL;
}

void bind_add_variable(binder *b, const bind_item *item) {
    const bind_hints hints = bind_hints_of(b, item->name, NULL, BIND_ON_NAME);
    const property self = {
        .b = b,
        .item = item,
        .name = bind_global_name(b, item->entry, bind_member_name(b, item->name, hints), false),
        .what = emit_quoted(b->arena, item->name),
        .source = {item->type, item->entry, bind_format(b, "(%s)", item->name), .name = item->name, .hints = hints}};
    const char *problem = add_property(&self, true);
    if (problem) bind_skip(b, item, item->name, bind_format(b, "it %s", problem));
}

/* Whether the member is the user data of callbacks beside it, which only their setters may write. */
static bool serves_callbacks(binder *b, const bind_item *record, uint32_t index) {
    bool has_callback = false;
    FOR_EACH (i, record->members) has_callback |= bind_signature_of(record->members.items[i]->type) != NULL;
    return has_callback && find_user_field(b, record) == (int)index;
}

static void add_member(binder *b, bound_type *owner, uint32_t index) {
    const bind_item *record = owner->item, *member = record->members.items[index];
    const bind_hints hints = bind_hints_of(b, record->name, member->name, BIND_ON_FIELD);
    const bool is_value = owner->descriptor.kind == CHB_KIND_VALUE;
    const char *name = bind_member_name(b, member->name, hints);
    if (is_value && !member->is_bit_field && member->type->form != BIND_ARRAY && !bind_has(hints, "Skip")) {
        APPEND(b->arena, owner->fields,
               (chb_field){name, member->name, &owner->descriptor, bind_plain_type(b, member->type, owner->entry),
                           .offset = member->offset});
        return;
    }
    const char *holder = bind_format(b, "%s->%s", is_value ? "self" : "holder", owner->member_path);
    const char *title = bind_format(b, "%s.%s", *record->name ? record->name : owner->id, member->name);
    /* The next node of a list outlives this one, but a part of another type is taken to end with its holder. */
    const bool ends_with_holder = !is_value && bind_pointed_record(member->type) != record;
    const property self = {b,
                           owner,
                           member,
                           name,
                           emit_quoted(b->arena, title),
                           holder,
                           {member->type, owner->entry, bind_format(b, "%s%s", holder, member->name),
                            bind_hinted_count(b, hints, record->members, holder), ends_with_holder ? "self" : NULL,
                            title, hints}};
    const char *problem =
        add_property(&self, !bind_is_void_pointer(member->type) || !serves_callbacks(b, record, index));
    if (problem) bind_skip(b, member, title, bind_format(b, "it %s", problem));
}

/* It takes the fields in order; of a union, the first set of them that do not overlap. */
static void add_value_constructor(binder *b, bound_type *type) {
    bind_wrapper *constructor =
        bind_begin(b, "make", CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED);
    bind_line(constructor, "%s result;", type->c_type);
    bind_line(constructor, "chb_zero_bytes(&result, sizeof result);");
    FOR_EACH (i, type->fields) {
        const chb_field *field = &type->fields.items[i];
        if (i && field->offset <= field[-1].offset) break;
        bind_parameter(constructor, bind_format(b, "argument_%u", i + 1),
                       (chb_parameter){field->name, field->type, 0, NULL});
        bind_line(constructor, "result.%s = argument_%u;", field->c_name, i + 1);
    }
    bind_line(constructor, "return result;");
    if (constructor->parameters.count > 1 && constructor->parameters.count <= LONGEST_CONSTRUCTOR)
        bind_finish(constructor, type, (chb_parameter){.type = &type->descriptor});
}

static void add_creation(binder *b, bound_type *type) {
    bind_wrapper *constructor = bind_begin(b, "create", CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_CONTAINED);
    bind_line(constructor, "return chb_foreign_create(cx, &%s, NULL, sizeof(%s));", type->descriptor.symbol,
              type->c_type);
    bind_finish(constructor, type, (chb_parameter){.type = &type->descriptor, .flags = CHB_HANDLE | CHB_OWNED});
    type->descriptor.create = &constructor->descriptor;

    bind_wrapper *assign =
        bind_begin_method(b, type, "opAssign", CHB_FUNCTION_RETURNS_SELF | CHB_FUNCTION_CONTAINED, false);
    bind_parameter(assign, "other", (chb_parameter){"other", &type->descriptor, CHB_CONST, NULL});
    add_handle_check(assign, type, "self", "target", NULL);
    add_handle_check(assign, type, "other", "source", NULL);
    bind_line(assign, "if (target != source) chb_copy_bytes((void *)target, source, sizeof *target);");
    bind_finish(assign, type, (chb_parameter){.type = &chb_void_type});
    type->descriptor.assign = &assign->descriptor;
}

void bind_add_members(binder *b, bound_type *type) {
    const bind_item *record = type->item;
    /* What a system's header calls `struct _IO_FILE` is none of a script's business. */
    if (!record || record->kind != BIND_ITEM_RECORD || !record->is_complete) return;
    const bool is_value = type->descriptor.kind == CHB_KIND_VALUE;
    const bind_usage *usage = bind_usage_of(b, record);
    if (!record->entry && !is_value && !usage->is_copied) return;
    FOR_EACH (i, record->members)
        if (!record->members.items[i]->problem) add_member(b, type, i);
    if (is_value)
        add_value_constructor(b, type);
    else if (record->spelling && !(usage->is_handed_out && usage->has_destroyer && !usage->is_copied))
        add_creation(b, type);
}
