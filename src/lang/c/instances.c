/* The types that a declaration makes by using them: arrays, and the funcdefs of callbacks. */
#include "lang/c/model.h"

#include <cherub/runtime.h>

#include <string.h>

static const chb_type *element_named(const c_model *model, const char *name) {
    static const chb_type *const built_in[] = {&chb_bool_type,   &chb_int8_type,  &chb_int16_type,  &chb_int32_type,
                                               &chb_int64_type,  &chb_uint8_type, &chb_uint16_type, &chb_uint32_type,
                                               &chb_uint64_type, &chb_float_type, &chb_double_type, &chb_string_type,
                                               &chb_vec2_type,   &chb_vec3_type};
    FOR_EACH (i, model->types)
        if (strcmp(model->types.items[i]->descriptor.name, name) == 0) return &model->types.items[i]->descriptor;
    for (size_t i = 0; i < CHB_COUNT(built_in); i++)
        if (strcmp(built_in[i]->name, name) == 0) return built_in[i];
    return NULL;
}

const chb_type *c_array_of(c_model *model, const c_declaration *user, const char *role) {
    const char *name = c_text_attribute(model, user, "Element");
    const chb_type *element = name ? element_named(model, name) : NULL;
    if (!element || user->type.pointer_count != 1) {
        c_refuse_type(model, user, role,
                      "an array is a `chb_array *` that names a script's type, as in Element = \"int\"");
        return NULL;
    }
    FOR_EACH (i, model->arrays)
        if (model->arrays.items[i]->element == element) return model->arrays.items[i];
    const bool is_handle = chb_type_is_object(element);
    chb_type *array = NEW(model->arena, chb_type);
    *array = (chb_type){
        .kind = CHB_KIND_ARRAY,
        .flags = chb_type_is_number(element) ? 0 : CHB_TYPE_CYCLIC,
        .name = chb_arena_format(model->arena, "array<%s%s>", name, is_handle ? "@" : ""),
        .c_name = "chb_array",
        .symbol = chb_arena_format(model->arena, "%s_array_%u", model->options->module_symbol, model->arrays.count),
        .instance_of = &chb_array_type,
        .element = element,
        .element_flags = is_handle ? CHB_HANDLE : 0,
        .element_kind = element->kind};
    APPEND(model->arena, model->arrays, array);
    return array;
}

const chb_type *c_callback_of(c_model *model, const c_declaration *declaration) {
    c_type *type = chb_map_get_pointer(&model->types_by_declaration, declaration);
    if (type) return &type->descriptor;
    type = NEW(model->arena, c_type);
    chb_map_set_pointer(model->arena, &model->types_by_declaration, declaration, type);
    type->declaration = declaration;
    type->descriptor = (chb_type){.kind = CHB_KIND_DELEGATE,
                                  .flags = CHB_TYPE_CYCLIC,
                                  .name = c_script_name(model, declaration, declaration->name, true),
                                  .c_name = "chb_delegate",
                                  .symbol = c_symbol(model, declaration->name, "type"),
                                  .provider = "c",
                                  .metadata = c_metadata(model, declaration, "type")};
    type->descriptor.signature = c_add_signature(model, declaration);
    APPEND(model->arena, model->types, type);
    return &type->descriptor;
}
