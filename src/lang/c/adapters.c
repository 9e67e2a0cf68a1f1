/* Adapters, through which scripts call a C function whose arguments or result need converting. */
#include "lang/c/model.h"

#include "emit/spelling.h"

static bool keeps_callbacks(const c_function *function) { return c_attribute(function->declaration, "Keeps"); }

static const char *taken_type(const c_function *function, uint32_t index) {
    const c_use *use = &c_parameter(function, index)->type;
    if (c_is_text(use)) return "const chb_string *";
    if (c_is_callback(use)) return "chb_object *";
    return c_hosted_type(&function->descriptor.parameters[index], use) ? "const void *" : use->spelling;
}

static const char *given_type(const c_function *function) {
    const c_use *result = &function->declaration->type;
    if (c_is_text(result)) return "chb_string";
    if (function->descriptor.flags & CHB_FUNCTION_VARIABLE) return "void *";
    return c_hosted_type(&function->descriptor.result, result) ? "chb_object *" : result->spelling;
}

/* Writes what must come before the call, and gives the argument. */
static const char *convert(chb_text *out, chb_text *abandon, const c_function *function, uint32_t index) {
    chb_arena *arena = out->arena;
    const c_use *use = &c_parameter(function, index)->type;
    const char *name = c_argument_name(arena, &function->descriptor, index);
    const c_type *hosted = c_hosted_type(&function->descriptor.parameters[index], use);
    if (c_is_text(use)) return chb_arena_format(arena, "chb_string_text(%s)", name);
    if (hosted) {
        chb_text_format(out, "    void *%s_target = chb_resolve_%s(cx, %s);\n", name, hosted->declaration->name, name);
        chb_text_add(abandon, "");
        return chb_arena_format(arena, "%s_target", name);
    }
    if (!c_is_callback(use)) return name;
    if (keeps_callbacks(function)) {
        chb_text_format(out, "    void *%s_user = chb_callback_keep(cx, %s);\n", name, name);
        chb_text_format(abandon, "        chb_callback_release(%s_user);\n", name);
    } else {
        chb_text_format(out, "    void *%s_user = &(chb_callback){.context = cx, .delegate = %s};\n", name, name);
    }
    if (function->is_user_first) return chb_arena_format(arena, "%s_user, chb_dispatcher_%s", name, use->named->name);
    return chb_arena_format(arena, "chb_dispatcher_%s, %s_user", use->named->name, name);
}

static void write_return(chb_text *out, const c_function *function, const char *call) {
    const c_use *result = &function->declaration->type;
    const c_type *hosted = c_hosted_type(&function->descriptor.result, result);
    if (c_is_text(result))
        chb_text_format(out, "    return chb_string_from_text(cx, %s);\n", call);
    else if (hosted)
        chb_text_format(out, "    return chb_wrap_%s(cx, %s, %s);\n", hosted->declaration->name, call,
                        c_attribute(function->declaration, "Owned") ? "true" : "false");
    else if (function->lends_result)
        chb_text_format(out, "    %s = %s;\n    chb_retain((chb_object *)result);\n    return result;\n",
                        emit_declaration(out->arena, result->spelling, "result"), call);
    else
        chb_text_format(out, "    %s%s;\n", result->primitive == &chb_void_type ? "" : "return ", call);
}

static void write_body(chb_text *out, const c_function *function) {
    chb_text call = {.arena = out->arena}, abandon = {.arena = out->arena};
    chb_text_format(&call, "%s(%s", function->declaration->name, function->declares_context ? "cx" : "");
    for (uint32_t i = 0; i < function->descriptor.parameter_count; i++)
        chb_text_format(&call, "%s%s", i || function->declares_context ? ", " : "",
                        convert(out, &abandon, function, i));
    chb_text_add(&call, ")");
    const bool is_void = function->descriptor.result.type == &chb_void_type;
    if (abandon.data)
        chb_text_format(out, "    if (cx->failed) {\n%s        return%s;\n    }\n", abandon.data,
                        is_void ? "" : chb_arena_format(out->arena, " (%s){0}", given_type(function)));
    write_return(out, function, call.data);
}

void c_write_adapter(chb_text *out, const c_function *function) {
    chb_arena *arena = out->arena;
    const chb_function *descriptor = &function->descriptor;
    const bool takes_context = descriptor->flags & CHB_FUNCTION_TAKES_CONTEXT;
    chb_text_format(out, "static inline %s(%s", emit_declaration(arena, given_type(function), descriptor->c_name),
                    takes_context                 ? "chb_context *cx"
                    : descriptor->parameter_count ? ""
                                                  : "void");
    for (uint32_t i = 0; i < descriptor->parameter_count; i++)
        chb_text_format(out, "%s%s", i || takes_context ? ", " : "",
                        emit_declaration(arena, taken_type(function, i), c_argument_name(arena, descriptor, i)));
    chb_text_add(out, ") {\n");
    if (descriptor->flags & CHB_FUNCTION_VARIABLE)
        chb_text_format(out, "    return (void *)&%s;\n", function->declaration->name);
    else
        write_body(out, function);
    chb_text_add(out, "}\n\n");
}
