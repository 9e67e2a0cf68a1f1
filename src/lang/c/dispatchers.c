/* Dispatchers, through which C calls a script: for an event, an interface's method or a callback. */
#include "lang/c/model.h"

#include "emit/spelling.h"

static bool is_of_interface(const chb_function *event) { return event->owner->kind == CHB_KIND_INTERFACE; }

/* An interface's object may be a script's own, which does not know its context. */
static void write_event_parameters(chb_text *out, const c_function *event, bool has_names) {
    const chb_function *descriptor = &event->descriptor;
    chb_text_format(out, "(%sconst void *%s",
                    !is_of_interface(descriptor) ? ""
                    : has_names                  ? "chb_context *cx, "
                                                 : "chb_context *, ",
                    has_names ? "self" : "");
    for (uint32_t i = 1; i < descriptor->parameter_count; i++) {
        const char *spelling = c_parameter(event, i)->type.spelling;
        chb_text_format(out, ", %s",
                        has_names ? emit_declaration(out->arena, spelling, c_argument_name(out->arena, descriptor, i))
                                  : spelling);
    }
    chb_text_add(out, ")");
}

/* One dispatcher serves an event and all its overrides. */
static const c_function *first_declaration(const c_type *type, uint32_t slot) {
    while (type->parent && slot < type->parent->vtable.count) type = type->parent;
    return c_function_of(type->vtable.items[slot]);
}

/* The types are named only where the macro is used, so the prelude need not include the headers that declare them.
 * The conditional makes the compiler check the receiver's type. */
void c_write_dispatch_macro(chb_text *out, const c_type *type, uint32_t slot) {
    const c_function *event = first_declaration(type, slot);
    const c_declaration *declaration = event->declaration;
    const bool has_arguments = event->descriptor.parameter_count > 1;
    const char *context = is_of_interface(&event->descriptor) ? "cx, " : "";
    if (event->descriptor.owner == &type->descriptor)
        chb_text_format(out, "extern void (*const chb_dispatch_%s)(void);\n", declaration->name);
    chb_text_format(out, "#define CHB_DISPATCH_%s_%s(%sself%s) ((%s (*)", type->declaration->name,
                    event->descriptor.name, context, has_arguments ? ", ..." : "", declaration->type.spelling);
    write_event_parameters(out, event, false);
    chb_text_format(out, ")chb_dispatch_%s)(%s1 ? (self) : (const %s *)0%s)\n", declaration->name, context,
                    type->descriptor.c_name, has_arguments ? ", __VA_ARGS__" : "");
}

/* Writes what must come before the call, and gives the argument's slot. */
static const char *send(chb_text *out, chb_text *after, const c_function *function, uint32_t index) {
    const chb_parameter *parameter = &function->descriptor.parameters[index];
    const c_use *use = &c_parameter(function, index)->type;
    const c_type *hosted = c_hosted_type(parameter, use);
    const char *name = c_argument_name(out->arena, &function->descriptor, index);
    const char *form = use->pointer_count                        ? "(void *)%s"
                       : parameter->type->kind == CHB_KIND_VALUE ? "(void *)&%s"
                                                                 : "%s";
    if (c_is_text(use)) {
        chb_text_format(out, "    chb_string %s_text = chb_string_from_text(cx, %s);\n", name, name);
        chb_text_format(after, "    chb_string_release(cx, &%s_text);\n", name);
        form = "&%s_text";
    } else if (hosted) {
        chb_text_format(out, "    chb_object *%s_proxy = chb_wrap_%s(cx, %s, false);\n", name,
                        hosted->declaration->name, name);
        chb_text_format(after, "    chb_release(cx, %s_proxy);\n", name);
        form = "%s_proxy";
    }
    return chb_arena_format(out->arena, "{.%s = %s}", emit_slot_member(parameter),
                            chb_arena_format(out->arena, form, name));
}

/* `call` lacks its last two arguments. A callback has a spare slot first. */
static void write_call(chb_text *out, const c_function *function, const char *call) {
    chb_text slots = {.arena = out->arena}, after = {.arena = out->arena};
    const bool has_result = function->descriptor.result.type != &chb_void_type;
    chb_text_add(&slots, function->descriptor.flags & CHB_FUNCTION_METHOD ? "" : "{0}");
    chb_text_add(&after, "");
    for (uint32_t i = 0; i < function->descriptor.parameter_count; i++)
        chb_text_format(&slots, "%s%s", slots.size ? ", " : "", send(out, &after, function, i));
    chb_text_format(out, "    chb_slot arguments[] = {%s};\n    %s, arguments, %s);\n%s%s}\n", slots.data, call,
                    has_result ? "(void *)&result" : "NULL", after.data, has_result ? "    return result;\n" : "");
}

static void open_body(chb_text *out, const c_function *function) {
    chb_text_add(out, " {\n");
    if (function->descriptor.result.type != &chb_void_type)
        chb_text_format(out, "    %s = {0};\n",
                        emit_declaration(out->arena, function->declaration->type.spelling, "result"));
}

void c_write_dispatcher(chb_text *out, const c_function *event) {
    const chb_function *descriptor = &event->descriptor;
    const char *name = event->declaration->name;
    chb_text_format(out, "static %s_%s",
                    emit_declaration(out->arena, event->declaration->type.spelling, "chb_dispatcher"), name);
    write_event_parameters(out, event, true);
    open_body(out, event);
    if (is_of_interface(descriptor)) {
        write_call(out, event, chb_arena_format(out->arena, "chb_dispatch(cx, &%s", descriptor->symbol));
    } else {
        chb_text_format(out, "    if (!self) return%s;\n    chb_context *cx = ((const chb_base *)self)->context;\n",
                        descriptor->result.type == &chb_void_type ? "" : " result");
        write_call(out, event,
                   chb_arena_format(out->arena, "chb_call(cx, ((const chb_object *)self)->type->vtable[%u]",
                                    descriptor->slot));
    }
    chb_text_format(out, "void (*const chb_dispatch_%s)(void) = (void (*)(void))chb_dispatcher_%s;\n\n", name, name);
}

void c_write_callback(chb_text *out, const c_function *signature) {
    const c_declaration *declaration = signature->declaration;
    uint32_t index = 0;
    chb_text_format(out, "static inline %s_%s(",
                    emit_declaration(out->arena, declaration->type.spelling, "chb_dispatcher"), declaration->name);
    FOR_EACH (i, declaration->members) {
        const c_use *use = &declaration->members.items[i]->type;
        const char *name = c_is_user_data(use) ? "user" : c_argument_name(out->arena, &signature->descriptor, index++);
        chb_text_format(out, "%s%s", i ? ", " : "", emit_declaration(out->arena, use->spelling, name));
    }
    chb_text_add(out, ")");
    open_body(out, signature);
    chb_text_add(out, "    chb_context *cx = ((const chb_callback *)user)->context;\n    (void)cx;\n");
    write_call(out, signature, "chb_callback_call(user");
    chb_text_add(out, "\n");
}
