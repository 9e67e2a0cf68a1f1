/* Typed Lua stores a function as a code. That of one with no name depends on its order among its neighbours, so after
 * an edit each is first sought by its text. */
#include "core/state/lua.h"

#include <cherub/array.h>

typedef struct image_recoding {
    struct image_recoding *next;
    int32_t old, fresh;
} recoding;

static const chb_attribute *functions_of(const image_program *program) {
    const chb_attribute *directory = chb_image_lua_directory(program);
    return directory && directory[NAMELESS_ATTRIBUTE].argument_count ? &directory[NAMELESS_ATTRIBUTE] : NULL;
}

static void write_functions(chb_context *cx, chb_image_writer *writer) {
    (void)cx;
    const chb_attribute *functions = functions_of(&writer->program);
    writer->drops_part = !functions;
    if (!functions) return;
    chb_image_put_number(writer, functions->argument_count / NAMELESS_ROW);
    for (uint32_t i = 0; i < functions->argument_count; i++)
        chb_image_put_number(writer, (uint64_t)functions->arguments[i].integer);
}

static void add_recoding(chb_image_reader *reader, int32_t old, int32_t fresh) {
    recoding *added = IMAGE_NEW(reader, recoding, 1);
    if (!added) return;
    *added = (recoding){reader->recodings, old, fresh};
    reader->recodings = added;
}

static void read_functions(chb_context *cx, chb_image_reader *reader, void *staged) {
    (void)staged;
    const chb_attribute *functions = functions_of(&reader->program);
    for (uint32_t count = chb_image_get_count(reader); count && !cx->failed; count--) {
        const int64_t key = (int64_t)chb_image_get_number(reader, UINT32_MAX);
        const int32_t old = (int32_t)chb_image_get_number(reader, INT32_MAX);
        for (uint32_t i = 0; functions && i < functions->argument_count; i += NAMELESS_ROW) {
            const chb_argument *row = &functions->arguments[i];
            if (row[NAMELESS_KEY].integer == key && row[NAMELESS_CODE].integer != old)
                add_recoding(reader, old, (int32_t)row[NAMELESS_CODE].integer);
        }
    }
}

const chb_state_part chb_lua_functions_part = {
    .name = "typed Lua's functions", .is_optional = true, .write = write_functions, .read = read_functions};

/* A function whose place another has moved to is gone, and no function has the code zero. */
static void recode(const chb_image_reader *reader, int32_t *code) {
    const int32_t old = *code;
    for (const recoding *each = reader->recodings; each; each = each->next) {
        if (each->fresh == old) *code = 0;
        if (each->old != old) continue;
        *code = each->fresh;
        return;
    }
}

static bool holds_codes(const image_member *member) {
    return member->field && chb_metadata_find_attribute(member->field->metadata, CHB_VARIANT_ATTRIBUTE) &&
           chb_image_lua_part(member->field->metadata->id) == PART_CODE;
}

void chb_image_recode_member(const chb_image_reader *reader, const image_member *member, char *fields) {
    if (reader->recodings && holds_codes(member) && member->field->type == &chb_int32_type)
        recode(reader, (int32_t *)(void *)(fields + member->field->offset));
}

void chb_image_recode_columns(const chb_image_reader *reader) {
    for (uint32_t n = 0; reader->recodings && n < reader->arrival_count; n++) {
        const image_kind *kind = reader->arrivals[n].kind;
        const char *holder = (const char *)reader->arrivals[n].object;
        if (!holder || kind->form != IMAGE_CLASS || kind->is_gone) continue;
        for (const image_member *member = kind->members; member < kind->members + kind->member_count; member++) {
            if (!holds_codes(member) || member->field->type->element != &chb_int32_type) continue;
            const chb_array *column = *(chb_array *const *)(const void *)(holder + member->field->offset);
            for (size_t i = 0; column && i < column->length; i++) recode(reader, (int32_t *)column->items + i);
        }
    }
}
