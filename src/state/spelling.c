/* Declarations as a script writes them. */
#include "state/catalogue.h"

const char *chb_spell_type(chb_arena *arena, const chb_type *type, uint32_t flags) {
    if (!type) return "void";
    return chb_arena_format(arena, "%s%s%s", flags & CHB_CONST ? "const " : "", type->name,
                            flags & CHB_HANDLE ? "@" : "");
}

const char *chb_spell_kind(const chb_type *type) {
    switch (type->kind) {
    case CHB_KIND_ENUM: return "enum";
    case CHB_KIND_CLASS: return "class";
    case CHB_KIND_INTERFACE: return "interface";
    case CHB_KIND_ARRAY:
    case CHB_KIND_DICTIONARY: return "container";
    case CHB_KIND_DELEGATE: return "funcdef";
    default: return "value";
    }
}

bool chb_parameter_is_written(const chb_function *function, uint32_t index) {
    return !(function->parameters[index].flags & CHB_HIDDEN) && (index || !(function->flags & CHB_FUNCTION_METHOD));
}

static void add_parameter(chb_text *text, const chb_parameter *parameter) {
    const uint32_t flags = parameter->flags;
    chb_text_add(text, chb_spell_type(text->arena, parameter->type, flags));
    if (flags & CHB_BY_ADDRESS) chb_text_add(text, flags & CHB_OUT ? " &out" : flags & CHB_IN_OUT ? " &inout" : " &in");
    if (parameter->name && *parameter->name) chb_text_format(text, " %s", parameter->name);
    if (parameter->default_text) chb_text_format(text, " = %s", parameter->default_text);
}

const char *chb_spell_function(chb_arena *arena, const chb_function *function) {
    if (function->declaration) return function->declaration;
    chb_text text = {.arena = arena};
    const chb_parameter *result = &function->result;
    if (function->flags & CHB_FUNCTION_CONSTRUCTOR)
        chb_text_format(&text, "%s(", function->owner->name);
    else
        chb_text_format(&text, "%s %s%s(", chb_spell_type(arena, result->type, result->flags),
                        result->flags & CHB_BY_ADDRESS ? "&" : "", function->name);
    for (uint32_t i = 0, written = 0; i < function->parameter_count; i++) {
        if (!chb_parameter_is_written(function, i)) continue;
        if (written++) chb_text_add(&text, ", ");
        add_parameter(&text, &function->parameters[i]);
    }
    const bool is_const = function->flags & CHB_FUNCTION_METHOD && function->parameters[0].flags & CHB_CONST;
    chb_text_add(&text, is_const ? ") const" : ")");
    return text.data;
}
