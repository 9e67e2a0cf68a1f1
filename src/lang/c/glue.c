/* The functions that are generated between a module's C and its descriptors. */
#include "lang/c/model.h"

#include "emit/spelling.h"

static const char *argument_name(chb_arena *arena, const chb_function *function, uint32_t index) {
    return !index && (function->flags & CHB_FUNCTION_METHOD) ? "self" : chb_arena_format(arena, "argument_%u", index);
}

static bool declares_context(const c_function *function) {
    return function->declaration->members.count > function->descriptor.parameter_count;
}

static void write_adapted_call(chb_text *out, const c_function *function) {
    const chb_function *descriptor = &function->descriptor;
    chb_text_format(out, "%s(%s", function->declaration->name, declares_context(function) ? "cx" : "");
    for (uint32_t i = 0; i < descriptor->parameter_count; i++) {
        const char *name = argument_name(out->arena, descriptor, i);
        chb_text_add(out, i || declares_context(function) ? ", " : "");
        chb_text_format(out, c_is_text(&c_parameter(function, i)->type) ? "chb_string_text(%s)" : "%s", name);
    }
    chb_text_add(out, ")");
}

void c_write_adapter(chb_text *out, const c_function *function) {
    chb_arena *arena = out->arena;
    const chb_function *descriptor = &function->descriptor;
    const c_use *result = &function->declaration->type;
    const bool takes_context = descriptor->flags & CHB_FUNCTION_TAKES_CONTEXT;
    chb_text_format(out, "static inline %s(%s",
                    emit_declaration(arena, c_is_text(result) ? "chb_string" : result->spelling, descriptor->c_name),
                    takes_context ? "chb_context *cx" : "");
    for (uint32_t i = 0; i < descriptor->parameter_count; i++) {
        const c_use *use = &c_parameter(function, i)->type;
        chb_text_format(out, "%s%s", i || takes_context ? ", " : "",
                        emit_declaration(arena, c_is_text(use) ? "const chb_string *" : use->spelling,
                                         argument_name(arena, descriptor, i)));
    }
    chb_text call = {.arena = arena};
    write_adapted_call(&call, function);
    if (c_is_text(result))
        chb_text_format(out, ") {\n    return chb_string_from_text(cx, %s);\n}\n\n", call.data);
    else if (function->lends_result)
        chb_text_format(out, ") {\n    %s = %s;\n    chb_retain((chb_object *)result);\n    return result;\n}\n\n",
                        emit_declaration(arena, result->spelling, "result"), call.data);
    else
        chb_text_format(out, ") {\n    %s%s;\n}\n\n", result->primitive == &chb_void_type ? "" : "return ", call.data);
}

static void write_initialise_head(chb_text *out, const chb_type *type) {
    chb_text_format(out, "void %s(chb_context *cx, %s *self)", type->initialise->c_name, type->c_name);
}

static void write_create_head(chb_text *out, const chb_type *type) {
    chb_text_format(out, "%s *%s(chb_context *cx)", type->c_name, type->create->c_name);
}

void c_write_hook_prototypes(chb_text *out, const chb_type *type) {
    chb_text_add(out, "CHB_API ");
    write_initialise_head(out, type);
    if (type->create) {
        chb_text_add(out, ";\nCHB_API ");
        write_create_head(out, type);
    }
    chb_text_add(out, ";\n");
}

void c_write_hooks(chb_text *out, const c_type *class_type) {
    const chb_type *type = &class_type->descriptor;
    write_initialise_head(out, type);
    if (class_type->parent)
        chb_text_format(out, " {\n    %s(cx, (%s *)self);\n", type->parent->initialise->c_name, type->parent->c_name);
    else
        chb_text_add(out, " {\n    ((chb_base *)self)->context = cx;\n");
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].default_value)
            chb_text_format(out,
                            "    chb_copy_bytes((void *)&self->%s, %s.fields[%u].default_value, sizeof self->%s);\n",
                            type->fields[i].c_name, type->symbol, i, type->fields[i].c_name);
    chb_text_add(out, "}\n\n");
    if (!type->create) return;
    write_create_head(out, type);
    chb_text_format(
        out, " {\n    %s *self = (%s *)chb_object_new(cx, &%s);\n    if (self) %s(cx, self);\n    return self;\n}\n\n",
        type->c_name, type->c_name, type->symbol, type->initialise->c_name);
}

void c_write_counting(chb_text *out, const chb_type *type) {
    chb_text release = {.arena = out->arena};
    chb_text_format(out, "static inline void %s_retain(const %s *self) {\n", type->c_name, type->c_name);
    chb_text_format(&release, "static inline void %s_release(chb_context *cx, %s *self) {\n", type->c_name,
                    type->c_name);
    for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const char *member = field->c_name, *c_name = field->type->c_name;
        if (chb_type_is_object(field->type)) {
            chb_text_format(out, "    chb_retain((chb_object *)self->%s);\n", member);
            chb_text_format(&release, "    chb_release(cx, (chb_object *)self->%s);\n", member);
        } else if (chb_type_is_counted(field->type)) {
            chb_text_format(out, "    %s_retain(&self->%s);\n", c_name, member);
            chb_text_format(&release, "    %s_release(cx, (%s *)&self->%s);\n", c_name, c_name, member);
        }
    }
    chb_text_format(out, "}\n%s}\n\n", release.data);
}

static void write_dispatch_parameters(chb_text *out, const c_function *event, bool has_names) {
    const chb_function *descriptor = &event->descriptor;
    chb_text_format(out, "(const void *%s", has_names ? "self" : "");
    for (uint32_t i = 1; i < descriptor->parameter_count; i++) {
        const char *spelling = c_parameter(event, i)->type.spelling;
        chb_text_format(out, ", %s",
                        has_names ? emit_declaration(out->arena, spelling, argument_name(out->arena, descriptor, i))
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
    if (event->descriptor.owner == &type->descriptor)
        chb_text_format(out, "extern void (*const chb_dispatch_%s)(void);\n", declaration->name);
    chb_text_format(out, "#define CHB_DISPATCH_%s_%s(self%s) ((%s (*)", type->declaration->name, event->descriptor.name,
                    has_arguments ? ", ..." : "", declaration->type.spelling);
    write_dispatch_parameters(out, event, false);
    chb_text_format(out, ")chb_dispatch_%s)(1 ? (self) : (const %s *)0%s)\n", declaration->name,
                    type->descriptor.c_name, has_arguments ? ", __VA_ARGS__" : "");
}

static void write_dispatch_call(chb_text *out, const c_function *event, bool has_result) {
    const chb_function *descriptor = &event->descriptor;
    chb_text_add(out, "    const chb_slot arguments[] = {");
    for (uint32_t i = 0; i < descriptor->parameter_count; i++) {
        const chb_parameter *parameter = &descriptor->parameters[i];
        const c_use *use = &c_parameter(event, i)->type;
        const bool takes_address = c_is_text(use) || (parameter->type->kind == CHB_KIND_VALUE && !use->pointer_count);
        chb_text_format(out, "%s{.%s = %s%s%s%s}", i ? ", " : "", emit_slot_member(parameter),
                        takes_address || use->pointer_count ? "(void *)" : "", takes_address ? "&" : "",
                        argument_name(out->arena, descriptor, i), c_is_text(use) ? "_text" : "");
    }
    chb_text_format(out, "};\n    chb_call(cx, ((const chb_object *)self)->type->vtable[%u], arguments, %s);\n",
                    descriptor->slot, has_result ? "(void *)&result" : "NULL");
}

void c_write_dispatcher(chb_text *out, const c_function *event) {
    chb_arena *arena = out->arena;
    const chb_function *descriptor = &event->descriptor;
    const char *name = event->declaration->name, *result = event->declaration->type.spelling;
    const bool has_result = descriptor->result.type != &chb_void_type;
    const char *leave = has_result ? "return result" : "return";
    chb_text_format(out, "static %s_%s", emit_declaration(arena, result, "chb_dispatcher"), name);
    write_dispatch_parameters(out, event, true);
    chb_text_add(out, " {\n");
    if (has_result) chb_text_format(out, "    %s = {0};\n", emit_declaration(arena, result, "result"));
    chb_text_format(out, "    if (!self) %s;\n    chb_context *cx = ((const chb_base *)self)->context;\n", leave);
    for (uint32_t i = 1; i < descriptor->parameter_count; i++)
        if (c_is_text(&c_parameter(event, i)->type))
            chb_text_format(out, "    chb_string argument_%u_text = chb_string_from_text(cx, argument_%u);\n", i, i);
    write_dispatch_call(out, event, has_result);
    for (uint32_t i = 1; i < descriptor->parameter_count; i++)
        if (c_is_text(&c_parameter(event, i)->type))
            chb_text_format(out, "    chb_string_release(cx, &argument_%u_text);\n", i);
    chb_text_format(out, "%s}\nvoid (*const chb_dispatch_%s)(void) = (void (*)(void))chb_dispatcher_%s;\n\n",
                    has_result ? "    return result;\n" : "", name, name);
}
