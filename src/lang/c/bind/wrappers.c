/* Writes each wrapper into the header, and its descriptor into the source. */
#include "emit/descriptors.h"
#include "lang/c/bind/binder.h"

bind_wrapper *bind_begin(binder *b, const char *name, uint32_t flags) {
    bind_wrapper *wrapper = NEW(b->arena, bind_wrapper);
    *wrapper = (bind_wrapper){b, {.name = name, .flags = flags}, .head.arena = b->arena, .body.arena = b->arena};
    chb_text_add(&wrapper->head, "");
    chb_text_add(&wrapper->body, "");
    return wrapper;
}

static const char *c_type_of_parameter(binder *b, const chb_parameter *parameter) {
    const bool is_const = (parameter->flags & CHB_BY_ADDRESS) && (parameter->flags & CHB_CONST);
    return bind_format(b, "%s%s", is_const ? "const " : "", emit_c_parameter_type(b->arena, parameter));
}

void bind_parameter(bind_wrapper *wrapper, const char *variable, chb_parameter parameter) {
    binder *b = wrapper->b;
    chb_text_format(&wrapper->head, ", %s", emit_declaration(b->arena, c_type_of_parameter(b, &parameter), variable));
    APPEND(b->arena, wrapper->parameters, parameter);
    wrapper->descriptor.parameters = wrapper->parameters.items;
    wrapper->descriptor.parameter_count = wrapper->parameters.count;
}

bind_wrapper *bind_begin_method(binder *b, bound_type *owner, const char *name, uint32_t flags, bool is_const) {
    bind_wrapper *wrapper = bind_begin(b, name, flags | CHB_FUNCTION_METHOD);
    const uint32_t holding = chb_type_is_object(&owner->descriptor) ? 0 : CHB_BY_ADDRESS;
    bind_parameter(wrapper, "self",
                   (chb_parameter){"self", &owner->descriptor, holding | (is_const ? CHB_CONST : 0), NULL});
    return wrapper;
}

void bind_line(bind_wrapper *wrapper, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    chb_text_add(&wrapper->body, "    ");
    chb_text_format_list(&wrapper->body, format, arguments);
    chb_text_add(&wrapper->body, "\n");
    va_end(arguments);
}

const char *bind_zero(binder *b, const chb_parameter *result) {
    if (chb_type_is_object(result->type) || (result->flags & CHB_BY_ADDRESS)) return "NULL";
    return result->type->kind == CHB_KIND_VALUE ? bind_format(b, "(%s){0}", result->type->c_name) : "0";
}

void bind_finish(bind_wrapper *wrapper, bound_type *owner, chb_parameter result) {
    binder *b = wrapper->b;
    chb_function *function = &wrapper->descriptor;
    const char *id = bind_new_id(b, owner ? bind_format(b, "%s_%s", owner->id, function->name) : function->name);
    const char *body = wrapper->body.data, *head = wrapper->head.data;
    const bool takes_context = strstr(body, "(cx,") || strstr(body, "cx->");
    if (takes_context) function->flags |= CHB_FUNCTION_TAKES_CONTEXT;
    if (!takes_context && (function->flags & CHB_FUNCTION_CONTAINED)) function->flags |= CHB_FUNCTION_NEVER_FAILS;
    function->result = result;
    function->owner = owner ? &owner->descriptor : NULL;
    function->c_name = bind_format(b, "chb_bound_%s", id);
    function->symbol = bind_format(b, "chb_bound_function_%s", id);
    chb_text_format(&b->declarations, "CHB_API const chb_function %s;\n", function->symbol);
    chb_text_format(&b->wrappers, "static inline %s(%s%s) {\n%s}\n\n",
                    emit_declaration(b->arena, c_type_of_parameter(b, &result), function->c_name),
                    takes_context ? "chb_context *cx"
                    : *head       ? ""
                                  : "void",
                    takes_context || !*head ? head : head + 2, body);
    const emit_function_links links = {.invoke = bind_format(b, "chb_invoke_%s", id)};
    emit_invoke_thunk(&b->definitions, links.invoke, function);
    emit_function_descriptor(&(emit_printer){.out = &b->definitions}, function->symbol, function, links);
    bound_functions *list = owner ? &owner->functions : &b->globals;
    APPEND(b->arena, *list, function);
}
