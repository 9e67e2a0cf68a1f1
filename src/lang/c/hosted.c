/* Types that only name an object of the host's: a Host class, by a proxy, and the id that a Resolver takes. */
#include "lang/c/model.h"

#include <string.h>

void c_note_resolver(c_model *model, const c_declaration *function) {
    if (function->annotation != C_FUNCTION || !c_attribute(function, "Resolver")) return;
    const c_declaration *target = function->type.pointer_count == 1 ? function->type.named : NULL;
    const c_declarations parameters = function->members;
    const c_use *id =
        parameters.count == 2 && c_is_context(&parameters.items[0]->type) ? &parameters.items[1]->type : NULL;
    if (!target || target->annotation != C_STRUCT || !id || id->pointer_count || !id->named ||
        id->named->annotation != C_STRUCT || id->named == target) {
        c_error(model, function, "a Resolver must be `Target *(chb_context *cx, Id id)`, of two CHB_STRUCTs");
    } else if (chb_map_get_pointer(&model->resolvers, target) || chb_map_get_pointer(&model->resolvers, id->named)) {
        c_error(model, function, "'%s' and '%s' can each have only one Resolver", target->name, id->named->name);
    } else {
        chb_map_set_pointer(model->arena, &model->resolvers, target, function);
        chb_map_set_pointer(model->arena, &model->resolvers, id->named, function);
    }
}

/* A struct that is opaque or empty stands as one byte. */
void c_add_target(c_model *model, c_type *type, const c_declaration *declaration) {
    c_type *target = type->target = NEW(model->arena, c_type);
    target->declaration = declaration;
    target->is_target = true;
    target->descriptor = (chb_type){.kind = CHB_KIND_VALUE,
                                    .size = declaration->size ? declaration->size : 1,
                                    .alignment = declaration->size ? declaration->alignment : 1,
                                    .name = type->descriptor.name,
                                    .c_name = declaration->size ? declaration->spelling : "char",
                                    .symbol = c_symbol(model, declaration->name, "target"),
                                    .provider = "c"};
    if (type->descriptor.kind != CHB_KIND_CLASS) return;
    type->retain = c_text_attribute(model, declaration, "Retain");
    type->release = c_text_attribute(model, declaration, "Release");
    if (type->retain && !type->release)
        c_error(model, declaration, "'%s' has a Retain, so it needs a Release", declaration->name);
    type->descriptor.flags |= CHB_TYPE_FINAL;
    type->descriptor.c_name = "chb_proxy";
}

static chb_function *add_derived(c_model *model, c_type *type, const char *verb, const char *name, uint32_t count) {
    chb_function *function = c_add_hook(model, type, verb);
    const uint32_t flags = CHB_CONST | (type->descriptor.kind == CHB_KIND_VALUE ? CHB_BY_ADDRESS : 0);
    const chb_parameter operands[] = {{"self", &type->descriptor, flags, NULL},
                                      {"other", &type->descriptor, flags, NULL}};
    function->name = name;
    function->flags |= CHB_FUNCTION_METHOD | CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED;
    function->parameters = chb_arena_copy(model->arena, operands, sizeof operands);
    function->parameter_count = count;
    function->result.type = &chb_bool_type;
    return function;
}

static bool has_function(const c_type *type, const char *name) {
    FOR_EACH (i, type->functions)
        if (strcmp(type->functions.items[i]->name, name) == 0) return true;
    return false;
}

void c_finish_hosted(c_model *model, c_type *type) {
    chb_function *resolve = add_derived(model, type, "resolve", "resolve", 1);
    resolve->result = (chb_parameter){.type = &type->target->descriptor, .flags = CHB_BY_ADDRESS};
    type->descriptor.resolve = resolve;
    chb_function *is_valid = add_derived(model, type, "is_valid", "get_valid", 1);
    is_valid->flags |= CHB_FUNCTION_ACCESSOR;
    if (!has_function(type, "get_valid")) APPEND(model->arena, type->functions, is_valid);
    if (type->descriptor.kind == CHB_KIND_VALUE && !has_function(type, "opEquals") && !has_function(type, "=="))
        APPEND(model->arena, type->functions, add_derived(model, type, "same", "opEquals", 2));
}

static void write_proxy_code(chb_text *out, const c_type *type) {
    const char *name = type->declaration->name, *target = type->declaration->spelling;
    const char *retain = type->retain, *release = type->release;
    chb_text_format(
        out,
        "static inline %s *chb_resolve_%s(chb_context *cx, const void *self) { return chb_proxy_target(cx, self); }\n"
        "static inline bool chb_is_valid_%s(chb_context *cx, const chb_proxy *self) { return (void)cx, self->target != "
        "NULL; }\n",
        target, name, name);
    if (release) chb_text_format(out, "static inline void chb_let_go_%s(void *self) { %s(self); }\n", name, release);
    chb_text_format(out, "static inline chb_object *chb_wrap_%s(chb_context *cx, const %s *self, bool is_given) {\n",
                    name, target);
    if (retain) chb_text_format(out, "    if (self && !is_given) %s((%s *)self);\n", retain, target);
    const char *hook =
        !release ? "((void)is_given, NULL)"
                 : chb_arena_format(out->arena, retain ? "chb_let_go_%s" : "is_given ? chb_let_go_%s : NULL", name);
    chb_text_format(out, "    return chb_proxy_of(cx, &%s, self, %s);\n}\n\n", type->descriptor.symbol, hook);
}

void c_write_hosted(const c_model *model, chb_text *out, const c_type *type) {
    const c_declaration *resolver = chb_map_get_pointer(&model->resolvers, type->declaration);
    const char *name = type->declaration->name, *id = type->declaration->spelling,
               *target = type->target->descriptor.c_name;
    chb_text_format(out, "CHB_API const chb_type %s;\n", type->target->descriptor.symbol);
    if (!resolver) {
        write_proxy_code(out, type);
        return;
    }
    chb_text_format(out,
                    "static inline %s *chb_resolve_%s(chb_context *cx, const %s *self) {\n"
                    "    %s *found = %s(cx, *self);\n"
                    "    return found ? found : chb_raise_gone(cx, &%s);\n}\n",
                    target, name, id, target, resolver->name, type->descriptor.symbol);
    chb_text_format(
        out,
        "static inline bool chb_is_valid_%s(chb_context *cx, const %s *self) { return %s(cx, *self) != NULL; }\n"
        "static inline bool chb_same_%s(chb_context *cx, const %s *a, const %s *b) {\n"
        "    return (void)cx, chb_same_bytes(a, b, sizeof *a);\n}\n\n",
        name, id, resolver->name, name, id, id);
}
