/* How each argument goes from a script to C. */
#include "lang/c/bind/binder.h"

enum { SCRIPT_ALIGNMENT = 8, VECTOR_ALIGNMENT = 64 };

#define STATEMENT(text, format, ...) chb_text_format(text, "        " format "\n", __VA_ARGS__)

static void declare(bind_call *call, const bind_argument *argument, const chb_type *type, uint32_t flags) {
    const char *name = argument->item->name;
    name = *name ? bind_member_name(call->b, name, (bind_hints){0}) : NULL;
    bind_parameter(call->wrapper, argument->variable, (chb_parameter){name, type, flags, NULL});
}

static const char *local(const bind_call *call, const bind_argument *argument, const char *purpose) {
    return bind_format(call->b, "%s_%u", purpose, argument->index + 1);
}

static bool is_nullable(const bind_argument *argument) {
    return argument->item->may_be_null || bind_has(argument->hints, "Nullable");
}

/* What is no handle cannot be null, so null has an overload of its own. True if this is that one. */
static bool passes_null(bind_call *call, bind_argument *argument) {
    argument->has_alternative |= is_nullable(argument);
    if (!is_nullable(argument) || !argument->is_alternative) return false;
    declare(call, argument, bind_null_type(call->b), CHB_HANDLE);
    bind_line(call->wrapper, "(void)%s;", argument->variable);
    argument->expression = "NULL";
    return true;
}

static void pass_handle(bind_call *call, bind_argument *argument, const chb_type *type, const bind_type *pointee) {
    const bool frees = bind_frees(call->b, call->function, argument->index);
    const bind_item *record = pointee->form == BIND_RECORD && type != bind_pointer_type(call->b) ? pointee->item : NULL;
    const bool may_be_null =
        argument->item->type->form == BIND_POINTER &&
        (is_nullable(argument) ||
         (!record && (frees || bind_has_word(call->b->arena, argument->item->name, "user userdata key"))));
    declare(call, argument, type,
            CHB_HANDLE | (pointee->is_const || argument->item->type->form == BIND_RECORD ? CHB_CONST : 0));
    argument->expression = local(call, argument, "pointer");
    bind_line(call->wrapper, "void *%s = chb_foreign_pointer%s(cx, %s, %s);", argument->expression,
              may_be_null ? "_or_null" : "", argument->variable, argument->what);
    if (bind_has(argument->hints, "Kept")) bind_line(call->wrapper, "chb_foreign_keep(cx, %s);", argument->variable);
    if (!frees) return;
    if (!record || bind_usage_of(call->b, record)->is_handed_out)
        bind_line(call->wrapper, "chb_foreign_check_freeable(cx, %s, %s);", argument->variable, argument->what);
    STATEMENT(&call->after, "chb_foreign_forget(cx, %s);", argument->variable);
}

/* Scripts' memory is aligned to 8 bytes, so a vector type is passed in a copy. Arguments that are one variable share
 * it. */
static void pass_aligned_copy(bind_call *call, bind_argument *argument, const chb_type *type, bool is_const) {
    const char *copy = local(call, argument, "copy"), *variable = argument->variable;
    chb_text choice = {.arena = call->b->arena};
    for (const bind_argument *earlier = call->arguments; earlier < argument; earlier++)
        if (earlier->copied_as == type)
            chb_text_format(&choice, "%s == %s ? %s : ", variable, earlier->variable, earlier->expression);
    chb_text_format(&choice, "&%s", copy);
    argument->copied_as = type;
    argument->expression = local(call, argument, "pointer");
    STATEMENT(&call->before, "_Alignas(%d) %s %s = *%s;", VECTOR_ALIGNMENT, type->c_name, copy, variable);
    STATEMENT(&call->before, "void *%s = %s;", argument->expression, choice.data);
    if (!is_const) STATEMENT(&call->after, "*%s = *(%s *)%s;", variable, type->c_name, argument->expression);
}

/* Where one value is passed and C may take it for many, C gets room for them all. */
static void pass_with_room(bind_call *call, bind_argument *argument, const chb_type *type, const char *count) {
    const char *size = local(call, argument, "size"), *room = local(call, argument, "pointer"),
               *c_type = emit_c_type(type);
    bind_line(call->wrapper, "const double %s = (%s > 1 ? %s : 1) * sizeof(%s);", size, count, count, c_type);
    bind_line(call->wrapper, "void *%s = chb_foreign_open_room(cx, %s, %s);", room, size, argument->what);
    STATEMENT(&call->before, "chb_copy_bytes(%s, %s, sizeof(%s));", room, argument->variable, c_type);
    STATEMENT(&call->after, "chb_copy_bytes(%s, %s, sizeof(%s));", argument->variable, room, c_type);
    chb_text_format(&call->cleanup, "    chb_foreign_close_room(cx, NULL, %s, %s);\n", room, size);
    argument->expression = room;
}

/* A library whose vectors are arrays rarely says `const`. Its inputs come before an output, or give a result. */
static uint32_t input_flag(const bind_call *call, const bind_argument *argument) {
    const bind_items parameters = call->function->type->parameters;
    if (argument->item->type->form != BIND_ARRAY || argument->hints.count) return 0;
    bool has_output = !bind_is_void(call->function->type->inner);
    FOR_EACH (i, parameters) {
        const bind_item *other = parameters.items[i];
        const bool is_output = bind_has_word(call->b->arena, other->name, "dest dst out output result");
        if (is_output && i == argument->index) return 0;
        has_output |= is_output;
    }
    /* In `translate(mat4 m, vec3 v)`, it is the first that changes. */
    const bool follows_subject = argument->index && parameters.items[0]->type->form == BIND_ARRAY &&
                                 parameters.items[0]->type->size > argument->item->type->size;
    return has_output || follows_subject ? CHB_MAY_BE_INPUT : 0;
}

static void pass_reference(bind_call *call, bind_argument *argument, const chb_type *type, const bind_type *pointee,
                           const char *count) {
    const bool is_number = chb_type_is_number(type), is_out = bind_has(argument->hints, "Out");
    const bool is_const = !is_out && (pointee->is_const || bind_has(argument->hints, "In"));
    if (!is_number && passes_null(call, argument)) return;
    declare(call, argument, type,
            CHB_BY_ADDRESS | (is_out     ? CHB_OUT
                              : is_const ? CHB_CONST
                                         : CHB_IN_OUT | input_flag(call, argument)));
    if (count) {
        pass_with_room(call, argument, type, count);
    } else if (is_number) {
        /* C's own type, since `long long` and an enum may not alias the scripts'. */
        const char *copy = local(call, argument, "copy");
        STATEMENT(&call->before, "%s %s = *%s;", pointee->spelling, copy, argument->variable);
        if (!is_const) STATEMENT(&call->after, "*%s = (%s)%s;", argument->variable, emit_c_type(type), copy);
        argument->expression = bind_format(call->b, "&%s", copy);
    } else if (pointee->alignment > SCRIPT_ALIGNMENT) {
        pass_aligned_copy(call, argument, type, is_const);
    } else {
        argument->expression = bind_format(call->b, "(void *)%s", argument->variable);
    }
}

/* A function that makes an object out of memory of no type is likely to go on using that memory. */
static bool is_kept(const bind_call *call, const bind_argument *argument) {
    if (bind_has(argument->hints, "Borrowed")) return false;
    return bind_has(argument->hints, "Kept") ||
           (bind_is_void_pointer(argument->item->type) && bind_pointed_record(call->function->type->inner));
}

/* Passes the bytes themselves, or a copy if the library keeps them. */
static void pass_bytes(bind_call *call, bind_argument *argument, const char *bytes, const char *size, bool is_const) {
    const char *pointer = argument->expression = local(call, argument, "pointer");
    if (argument->has_release || is_kept(call, argument))
        bytes = bind_format(call->b, "cx->failed ? NULL : (void *)chb_foreign_keep_%s(cx, %s, %s)",
                            is_const && !argument->has_release ? "text" : "bytes", bytes, size);
    else
        bytes = bind_format(call->b, "(void *)%s", bytes);
    bind_line(call->wrapper, "void *%s = %s;", pointer, bytes);
}

static void pass_text(bind_call *call, bind_argument *argument, const char *count, bool is_terminated) {
    binder *b = call->b;
    const char *length = bind_format(b, "chb_string_length(%s)", argument->variable);
    declare(call, argument, &chb_string_type, CHB_BY_ADDRESS | CHB_CONST);
    /* By a common convention, a negative length means up to the NUL. */
    if (count)
        bind_line(call->wrapper, "%schb_foreign_check_count(cx, %s, %s, %s);",
                  is_terminated ? bind_format(b, "if (%s > 0) ", count) : "", count, length, argument->what);
    pass_bytes(call, argument, bind_format(b, "chb_string_text(%s)", argument->variable), length, true);
}

static void pass_text_buffer(bind_call *call, bind_argument *argument, const char *count) {
    const char *size = local(call, argument, "size"), *buffer = local(call, argument, "pointer");
    declare(call, argument, &chb_string_type, CHB_BY_ADDRESS | CHB_OUT);
    bind_line(call->wrapper, "const double %s = %s;", size, count);
    bind_line(call->wrapper, "void *%s = chb_foreign_open_room(cx, %s, %s);", buffer, size, argument->what);
    chb_text_format(&call->cleanup, "    chb_foreign_close_room(cx, %s, %s, %s);\n", argument->variable, buffer, size);
    argument->expression = buffer;
}

static void pass_elements(bind_call *call, bind_argument *argument, const chb_type *element, bool is_const,
                          const char *count) {
    binder *b = call->b;
    const char *variable = argument->variable, *length = bind_format(b, "chb_array_length(%s)", variable);
    declare(call, argument, bind_array_of(b, element), is_const ? CHB_CONST : 0);
    bind_line(call->wrapper, "chb_foreign_check_count(cx, %s, %s, %s);", count, length, argument->what);
    pass_bytes(call, argument, bind_format(b, "chb_foreign_items(%s)", variable),
               bind_format(b, "%s * sizeof(%s)", length, emit_c_type(element)), is_const);
    if (!call->may_call_back) return;
    /* In the reverse order, in case one array is passed twice. */
    const char *detached = local(call, argument, "detached");
    const chb_text later = call->after;
    STATEMENT(&call->before, "const chb_array %s = chb_foreign_detach(%s);", detached, variable);
    call->after = (chb_text){.arena = b->arena};
    chb_text_format(&call->after, "        chb_foreign_attach(cx, %s, &%s);\n%s", variable, detached, later.data);
}

static const char *pass_array(bind_call *call, bind_argument *argument, const bind_type *pointee, const char *count) {
    binder *b = call->b;
    const bool is_bytes = bind_is_void(pointee) || bind_is_byte(pointee);
    const bool is_const = pointee->is_const || bind_has(argument->hints, "In");
    const chb_type *element =
        bind_is_void(pointee) ? &chb_uint8_type : bind_plain_type(b, pointee, call->function->entry);
    if (!element || (!is_bytes && pointee->alignment > SCRIPT_ALIGNMENT))
        return bind_format(b, "is an array of '%s', which a script's array cannot hold as C does", pointee->spelling);
    argument->has_alternative |= is_bytes && is_const;
    if (is_bytes && is_const && argument->is_alternative)
        pass_text(call, argument, count, false);
    else
        pass_elements(call, argument, element, is_const, count);
    return NULL;
}

static const char *pass_freed_handle_address(bind_call *call, bind_argument *argument, const bind_type *pointee) {
    const bound_type *type = bind_record(call->b, bind_pointed_record(pointee), call->function->entry);
    const char *copy = local(call, argument, "copy");
    declare(call, argument, &type->descriptor, CHB_HANDLE);
    bind_line(call->wrapper, "%s = chb_foreign_pointer_or_null(cx, %s, %s);",
              emit_declaration(call->b->arena, pointee->spelling, copy), argument->variable, argument->what);
    bind_line(call->wrapper, "chb_foreign_check_freeable(cx, %s, %s);", argument->variable, argument->what);
    STATEMENT(&call->after, "chb_foreign_forget(cx, %s);", argument->variable);
    argument->expression = bind_format(call->b, "&%s", copy);
    return NULL;
}

/* A pointer to a pointer is an output. */
static const char *pass_pointer_address(bind_call *call, bind_argument *argument, const bind_type *pointee) {
    binder *b = call->b;
    const bind_items parameters = call->function->type->parameters;
    const bind_item *record = bind_pointed_record(pointee);
    const char *count = bind_has(argument->hints, "Count") ? bind_hinted_count(b, argument->hints, parameters, NULL)
                        : pointee->inner->is_char          ? NULL
                                                           : bind_reported_count(b, parameters, argument->index + 1);
    const bool is_list = pointee->is_const || bind_names_a_buffer(b->arena, argument->item) ||
                         bind_has_word(b->arena, argument->item->name, "argv az inbuf outbuf rows") ||
                         bind_guess_count(b, parameters, argument->index);
    const bool is_class = record && !bind_record_is_value(b, record);
    if (bind_signature_of(pointee)) return bind_unsupported(b, argument->item->type);
    if (is_list && !bind_has(argument->hints, "Out") && (!count || is_class))
        return "is an array of pointers; if it is one pointer that the function sets, mark it Out";
    if (is_class && record->spelling && bind_frees(b, call->function, argument->index))
        return pass_freed_handle_address(call, argument, pointee);
    const char *copy = local(call, argument, "copy"), *variable = argument->variable;
    const bind_source source = {pointee, call->function->entry, copy,           count,
                                NULL,    argument->item->name,  argument->hints};
    bind_reading reading;
    const char *problem = bind_read(b, &source, &reading);
    if (problem) return problem;
    const chb_type *type = reading.held.type;
    declare(call, argument, type, CHB_BY_ADDRESS | CHB_OUT | (reading.held.flags & CHB_HANDLE));
    STATEMENT(&call->before, "%s = NULL;",
              emit_declaration(b->arena, pointee->inner->form == BIND_ARRAY ? "void *" : pointee->spelling, copy));
    if (chb_type_is_counted(type))
        STATEMENT(&call->outputs, "%s(cx, %s%s);", chb_type_is_object(type) ? "chb_release" : "chb_string_release",
                  chb_type_is_object(type) ? "*" : "", variable);
    STATEMENT(&call->outputs, "*%s = %s;", variable, reading.expression);
    if (reading.cleanup) STATEMENT(&call->outputs, "%s", reading.cleanup);
    argument->expression = bind_format(b, "(void *)&%s", copy);
    return NULL;
}

static const char *pass_pointer(bind_call *call, bind_argument *argument, const bind_type *pointee) {
    binder *b = call->b;
    const bind_hints hints = argument->hints;
    const bind_items parameters = call->function->type->parameters;
    const bool is_class = pointee->form == BIND_RECORD && !bind_record_is_value(b, pointee->item);
    if (bind_has(hints, "Raw") ||
        (!is_class && !bind_pointed_record(pointee) && bind_frees(b, call->function, argument->index)))
        return pass_handle(call, argument, bind_pointer_type(b), pointee), NULL;
    if (pointee->form == BIND_POINTER) return pass_pointer_address(call, argument, pointee);
    const bool is_single = bind_has(hints, "In") || bind_has(hints, "Out") || bind_has(hints, "InOut");
    const char *count = bind_has(hints, "Count")                    ? bind_hinted_count(b, hints, parameters, NULL)
                        : is_single || (is_class && !pointee->size) ? NULL
                                                                    : bind_guess_count(b, parameters, argument->index);
    if (!count && argument->has_release && !pointee->is_char && argument->index + 1 < parameters.count &&
        bind_is_integer(parameters.items[argument->index + 1]->type))
        count = bind_argument_count(b, parameters, argument->index + 1);
    if (pointee->is_char || bind_has(hints, "Text")) {
        const bool is_input = pointee->is_const || bind_has(hints, "In");
        if (!is_input && !count)
            return "is text that the function may write, with no size; give it a Count, or mark it In";
        if (passes_null(call, argument)) return NULL;
        /* A `char *` may as well be for bytes, which a string would end at the first zero. */
        const bool may_be_bytes = count && !is_nullable(argument) && !bind_has(hints, "Text");
        argument->has_alternative |= may_be_bytes;
        if (may_be_bytes && argument->is_alternative)
            return pass_elements(call, argument, &chb_uint8_type, is_input, count), NULL;
        return is_input ? pass_text(call, argument, count, true) : pass_text_buffer(call, argument, count), NULL;
    }
    if (count) return pass_array(call, argument, pointee, count);
    if (argument->has_release) return "is memory of no known size that the library takes over";
    if (bind_is_void(pointee)) return pass_handle(call, argument, bind_pointer_type(b), pointee), NULL;
    const bound_type *class_type = is_class ? bind_record(b, pointee->item, call->function->entry) : NULL;
    if (class_type) return pass_handle(call, argument, &class_type->descriptor, pointee), NULL;
    const chb_type *type = bind_plain_type(b, pointee, call->function->entry);
    if (!type) return bind_unsupported(b, argument->item->type);
    if (!is_single &&
        (bind_names_a_buffer(b->arena, argument->item) || (pointee->is_const && chb_type_is_number(type))))
        return "points to an unknown number of elements; give it a Count, or if there is one, mark it In, Out or InOut";
    /* The first parameter of `resize(Box *box, int count)` is what the function is about. */
    const bool may_be_many = !is_single && !pointee->is_const && pointee->alignment <= SCRIPT_ALIGNMENT &&
                             (argument->index > 0 || pointee->form == BIND_NUMBER);
    count = may_be_many && !is_nullable(argument) ? bind_possible_count(b, parameters, argument->index) : NULL;
    argument->has_alternative |= count != NULL;
    if (count && argument->is_alternative) return pass_array(call, argument, pointee, count);
    return pass_reference(call, argument, type, pointee, count), NULL;
}

static const char *pass_callback(bind_call *call, bind_argument *argument) {
    binder *b = call->b;
    const char *name = call->function->name, *closure = local(call, argument, "closure");
    const char *usual = *argument->item->name ? bind_format(b, "%s_%s", name, argument->item->name)
                                              : bind_format(b, "%s_callback", name);
    const chb_type *type;
    const char *problem = bind_callback_type(b, argument->item->type, call->function->entry, usual, &type);
    if (problem) return problem;
    declare(call, argument, type, CHB_HANDLE);
    bind_line(call->wrapper, "void *%s = cx->failed ? NULL : chb_closure_acquire(cx, %s, chb_bound_thread());", closure,
              argument->variable);
    const char *trampoline = bind_trampoline(b, type, 0);
    argument->expression = is_nullable(argument) ? bind_format(b, "%s ? %s : NULL", closure, trampoline) : trampoline;
    bind_argument *user = &call->arguments[argument->partner];
    user->expression = closure;
    if (user->has_release || bind_has(argument->hints, "Kept")) return NULL;
    const bool removes = bind_has(argument->hints, "Freed") ||
                         bind_has_word(b->arena, name, "remove del unregister unsubscribe disconnect");
    const bool stores = bind_has_word(b->arena, name, "set add register on subscribe async start");
    const bool borrows =
        bind_has(argument->hints, "Borrowed") ||
        (!stores && bind_has_word(b->arena, name, "each foreach query iterate visit walk enumerate sort qsort exec"));
    if (removes && !borrows) STATEMENT(&call->after, "chb_closure_release(%s);", closure);
    if (removes || borrows) chb_text_format(&call->cleanup, "    chb_closure_release(%s);\n", closure);
    return NULL;
}

const char *bind_pass(bind_call *call, bind_argument *argument) {
    binder *b = call->b;
    const bind_type *type = argument->item->type;
    switch (argument->role) {
    case BIND_NULL: return argument->expression = "NULL", NULL;
    case BIND_USER: return NULL;
    case BIND_CALLBACK: return pass_callback(call, argument);
    case BIND_RELEASE:
        argument->expression =
            call->arguments[argument->partner].role == BIND_USER ? "chb_closure_release" : "chb_foreign_take_back";
        return NULL;
    case BIND_PASSED: break;
    }
    if (bind_signature_of(type) || strstr(type->spelling, "va_list")) return bind_unsupported(b, type);
    if (bind_pointee(type)) return pass_pointer(call, argument, bind_pointee(type));
    if (type->form == BIND_ARRAY && type->inner->is_char && !type->inner->is_const)
        return pass_text_buffer(call, argument, bind_format(b, "%u", type->length)), NULL;
    const chb_type *plain = bind_plain_type(b, type, call->function->entry);
    if (plain && type->form == BIND_ARRAY) return pass_reference(call, argument, plain, type, NULL), NULL;
    if (plain) return declare(call, argument, plain, 0), argument->expression = argument->variable, NULL;
    if (type->form != BIND_RECORD || !type->item->spelling || !type->item->is_complete)
        return bind_unsupported(b, type);
    pass_handle(call, argument, &bind_record(b, type->item, call->function->entry)->descriptor, type);
    argument->expression = bind_format(b, "*(%s *)%s", type->item->spelling, argument->expression);
    return NULL;
}
