/* For each offset, libclang walks all the fields of the struct and of the structs in it, and remembers nothing. A few
 * lines of C can make that billions, so they are counted first. */
#include "unit.h"

enum { MOST_FIELDS = 100000, MOST_OWN_FIELDS = 10000 };

typedef struct tally {
    extract_unit *unit;
    uint32_t count, own_count;
} tally;

static uint32_t count_fields(extract_unit *unit, CXType type);

static enum CXVisitorResult add_field(CXCursor field, CXClientData user) {
    tally *self = user;
    self->own_count++;
    self->count += 1 + count_fields(self->unit, clang_getCursorType(field));
    if (self->own_count > MOST_OWN_FIELDS) self->count = MOST_FIELDS + 1;
    return self->count > MOST_FIELDS ? CXVisit_Break : CXVisit_Continue;
}

/* It stops once it has passed the limit. */
static uint32_t count_fields(extract_unit *unit, CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_ConstantArray) return count_fields(unit, clang_getArrayElementType(type));
    if (type.kind != CXType_Record) return 0;
    const void *identity = type.data[0]; /* as in clang_equalTypes */
    tally *known = chb_map_get_pointer(&unit->field_counts, identity);
    if (known) return known->count;
    known = chb_arena_copy(unit->arena, &(tally){.unit = unit}, sizeof *known);
    clang_Type_visitFields(type, add_field, known);
    chb_map_set_pointer(unit->arena, &unit->field_counts, identity, known);
    return known->count;
}

bool extract_check_fields(extract_unit *unit, CXCursor record) {
    const CXType type = clang_getCursorType(record);
    return count_fields(unit, type) <= MOST_FIELDS ||
           chb_diagnose_error(
               unit->diagnostics, extract_location(unit, clang_getCursorLocation(record), NULL),
               "'%s' has more than %d fields, or %d with those of the structs in it; use arrays or pointers",
               extract_text(unit, clang_getTypeSpelling(type)), MOST_OWN_FIELDS, MOST_FIELDS);
}
