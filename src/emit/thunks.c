#include "emit/thunks.h"

#include "emit/spelling.h"
#include "support/attributes.h"

/* The underscores keep the parameters from hiding a type or a function of the host. */
void emit_thunk_head(chb_text *out, const char *name) {
    chb_text_format(out,
                    "static void %s(chb_context *cx, const chb_function *function_, const chb_slot *arguments_, "
                    "void *result_) {\n",
                    name);
}

/* Objects go through void *, since C may declare them as pointers to their own structs. */
static void add_argument(chb_text *out, const chb_parameter *parameter, uint32_t index) {
    if (!(parameter->flags & CHB_BY_ADDRESS)) {
        if (parameter->type->kind == CHB_KIND_VALUE) chb_text_format(out, "*(%s *)", parameter->type->c_name);
        if (chb_type_is_object(parameter->type)) chb_text_add(out, "(void *)");
    }
    chb_text_format(out, "arguments_[%u].%s", index, emit_slot_member(parameter));
}

static void add_result(chb_text *out, const chb_function *function) {
    const chb_parameter *result = &function->result;
    if (result->flags & CHB_BY_ADDRESS)
        chb_text_add(out, "*(void **)result_ = (void *)");
    else if (chb_type_is_object(result->type))
        chb_text_add(out, "*(chb_object **)result_ = (chb_object *)");
    else
        chb_text_format(out, "*(%s)result_ = ", emit_pointer_to(out->arena, emit_c_type(result->type)));
}

void emit_thunk_call(chb_text *out, const chb_function *function, const char *callee, bool takes_context) {
    const chb_type *type = function->result.type;
    bool has_result = type && type->kind != CHB_KIND_VOID && !(function->flags & CHB_FUNCTION_RETURNS_SELF);
    if (!function->parameter_count) chb_text_add(out, "    (void)arguments_;\n");
    chb_text_add(out, has_result ? "    " : "    (void)result_;\n    ");
    if (has_result) add_result(out, function);
    chb_text_format(out, "%s(%s", callee, takes_context ? "cx" : "");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (i || takes_context) chb_text_add(out, ", ");
        add_argument(out, &function->parameters[i], i);
    }
    chb_text_add(out, ");\n");
}

void emit_invoke_thunk(chb_text *out, const char *name, const chb_function *function) {
    bool takes_context = function->flags & CHB_FUNCTION_TAKES_CONTEXT;
    emit_thunk_head(out, name);
    chb_text_add(out, takes_context ? "    (void)function_;\n" : "    (void)cx, (void)function_;\n");
    emit_thunk_call(out, function, function->c_name, takes_context);
    chb_text_add(out, "}\n\n");
}

bool emit_is_batched(const chb_function *function) {
    const chb_type *result = function->result.type;
    if (!(function->flags & CHB_FUNCTION_EVENT) || (result && result->kind != CHB_KIND_VOID)) return false;
    for (uint32_t i = 1; i < function->parameter_count; i++)
        if (chb_type_is_counted(function->parameters[i].type)) return false;
    for (const chb_type *type = function->owner->parent; type && function->slot < type->vtable_count;
         type = type->parent) {
        const chb_metadata *metadata = type->vtable[function->slot]->metadata;
        if (type->symbol && metadata && chb_attributes_find(metadata->attributes, metadata->attribute_count, "Batched"))
            return true;
    }
    return false;
}

const char *emit_batch_name(chb_arena *arena, const char *callee) {
    return chb_arena_format(arena, "chb_each_of_%s", callee);
}

void emit_batch_head(chb_text *out, const char *callee, bool is_shared) {
    chb_text_format(out, "%svoid %s(chb_context *cx, chb_batch *batch, const chb_slot *given)",
                    is_shared ? "" : "static inline ", emit_batch_name(out->arena, callee));
}

/* The arguments are copied, so that the C compiler knows that no call changes them. */
void emit_batch(chb_text *out, const chb_function *function, const char *callee, bool is_shared) {
    emit_batch_head(out, callee, is_shared);
    chb_text_add(out, " {\n    chb_slot arguments_[] = {given[0]");
    for (uint32_t i = 1; i < function->parameter_count; i++) chb_text_format(out, ", given[%u]", i);
    chb_text_format(out, "};\n    CHB_RUN_BATCH(cx, batch, arguments_[0].object, %s(cx", callee);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        chb_text_add(out, ", ");
        add_argument(out, &function->parameters[i], i);
    }
    chb_text_add(out, "));\n}\n\n");
}
