/* Whether a C type is only numbers, so that a save game can hold its bytes, and how they are laid out. */
#include "unit.h"

#include "core/engine_state.h"

enum { DEEPEST = 16 };

typedef struct survey {
    extract_unit *unit;
    c_data data;
    uint32_t depth;
    bool is_data;
} survey;

static void note(survey *self, const char *text, long long number) {
    self->data.shape = chb_hash_text(self->data.shape, chb_arena_format(self->unit->arena, "%s %lld;", text, number));
}

static void visit_type(survey *self, CXType type);

static enum CXVisitorResult visit_field(CXCursor field, CXClientData user) {
    survey *self = user;
    note(self, extract_text(self->unit, clang_getCursorSpelling(field)), clang_Cursor_getOffsetOfField(field));
    visit_type(self, clang_getCursorType(field));
    return self->is_data ? CXVisit_Continue : CXVisit_Break;
}

static void visit_type(survey *self, CXType type) {
    type = clang_getCanonicalType(type);
    const long long size = clang_Type_getSizeOf(type);
    if (type.kind == CXType_ConstantArray) {
        note(self, "array", size);
        visit_type(self, clang_getArrayElementType(type));
    } else if (type.kind == CXType_Record && self->depth < DEEPEST) {
        self->depth++;
        clang_Type_visitFields(type, visit_field, self);
        self->depth--;
    } else if (type.kind == CXType_Enum || extract_primitive(type)) {
        /* Not by name, since targets differ in which type is int64_t, and in the sign of char. */
        note(self, type.kind == CXType_Float || type.kind == CXType_Double ? "real" : "whole", size);
        self->data.word = self->data.word && self->data.word != size ? 1 : (uint32_t)size;
    } else {
        self->is_data = false;
    }
}

c_data extract_data(extract_unit *unit, CXType type) {
    survey self = {.unit = unit, .is_data = true};
    visit_type(&self, type);
    return self.is_data && self.data.word ? (c_data){self.data.shape | 1, self.data.word} : (c_data){0};
}
