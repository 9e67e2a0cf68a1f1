/* The values of `Default = ...`. */
#include "lang/c/model.h"

#include <cherub/fixed.h>

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct filling {
    c_model *model;
    const c_declaration *field;
    const chb_attribute *values;
    uint32_t used;
} filling;

static bool refuse(filling *self, const chb_argument *value, const char *problem, const chb_type *type) {
    return c_error(self->model, self->field, "the Default of '%s', %s, %s %s", self->field->name, value->text, problem,
                   type->name);
}

static bool fits(const chb_argument *value, const chb_type *type) {
    /* Above INT64_MAX, `integer` holds the bits and only `number` has the right sign. */
    const bool is_negative = value->number < 0;
    const uint32_t bits = 8 * type->size;
    const uint64_t magnitude = is_negative ? ~(uint64_t)value->integer : (uint64_t)value->integer;
    if (type->kind == CHB_KIND_BOOL) return !is_negative && magnitude <= 1;
    const bool is_unsigned = type->kind >= CHB_KIND_UINT8 && type->kind <= CHB_KIND_UINT64;
    if (is_negative && is_unsigned) return false;
    const bool uses_top_bit = is_unsigned || (type->kind == CHB_KIND_ENUM && !is_negative);
    return magnitude <= UINT64_MAX >> (64 - bits + !uses_top_bit);
}

static bool fill_number(filling *self, const chb_argument *value, const chb_type *type, void *target) {
    chb_slot slot;
    const bool is_whole = value->kind == CHB_ARGUMENT_INTEGER || value->kind == CHB_ARGUMENT_BOOL;
    if (!is_whole && (value->kind != CHB_ARGUMENT_NUMBER || !chb_type_is_real(type)))
        return refuse(self, value, "is not of the type", type);
    if (chb_type_is_integer(type) && !fits(value, type)) return refuse(self, value, "does not fit the type", type);
    if (type->kind == CHB_KIND_FLOAT && isfinite(value->number) && fabs(value->number) > FLT_MAX)
        return refuse(self, value, "does not fit the type", type);
    if (type->kind == CHB_KIND_FLOAT)
        slot.f32 = (float)value->number;
    else if (type->kind == CHB_KIND_DOUBLE)
        slot.f64 = value->number;
    else if (type->size == 1)
        slot.u8 = (uint8_t)value->integer;
    else if (type->size == 2)
        slot.u16 = (uint16_t)value->integer;
    else if (type->size == 4)
        slot.u32 = (uint32_t)value->integer;
    else
        slot.i64 = value->integer;
    memcpy(target, &slot, type->size);
    return true;
}

static bool fill_fixed(filling *self, const chb_argument *value, void *target) {
    if (value->kind != CHB_ARGUMENT_INTEGER && value->kind != CHB_ARGUMENT_NUMBER)
        return refuse(self, value, "is not of the type", &chb_fixed_type);
    if (!chb_fixed_can_hold(value->number)) return refuse(self, value, "does not fit the type", &chb_fixed_type);
    *(chb_fixed *)target = chb_fixed_from_double(value->number);
    return true;
}

static uint32_t count_values(const chb_type *type) {
    if (type->kind != CHB_KIND_VALUE || type == &chb_string_type) return 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->field_count; i++) count += count_values(type->fields[i].type);
    return count;
}

static bool fill(filling *self, const chb_type *type, char *target) {
    if (type == &chb_fixed_type) return fill_fixed(self, &self->values->arguments[self->used++], target);
    if (type->kind == CHB_KIND_VALUE && type != &chb_string_type) {
        for (uint32_t i = 0; i < type->field_count; i++)
            if (!fill(self, type->fields[i].type, target + type->fields[i].offset)) return false;
        return true;
    }
    const chb_argument *value = &self->values->arguments[self->used++];
    if (chb_type_is_object(type))
        return strcmp(value->text, "NULL") == 0 || strcmp(value->text, "0") == 0 ||
               refuse(self, value, "must be NULL, as it points to a", type);
    if (type != &chb_string_type) return fill_number(self, value, type, target);
    if (value->kind != CHB_ARGUMENT_STRING) return refuse(self, value, "is not of the type", type);
    const chb_string text = chb_string_constant(value->text, strlen(value->text));
    memcpy(target, &text, sizeof text);
    return true;
}

const void *c_default_value(c_model *model, const c_declaration *field, const chb_type *type) {
    filling self = {model, field, c_attribute(field, "Default"), 0};
    if (!self.values) return NULL;
    const uint32_t expected = count_values(type);
    if (self.values->argument_count != expected) {
        c_error(model, field, "the Default of '%s' needs %u value%s, not %u", field->name, expected,
                expected == 1 ? "" : "s", self.values->argument_count);
        return NULL;
    }
    char *value = chb_arena_allocate(model->arena, type->size);
    return fill(&self, type, value) && !chb_type_is_object(type) ? value : NULL;
}
