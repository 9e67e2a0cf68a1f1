/* Lets a save game hold the members of a class that scripts do not see. Each gets a value type with no fields, which
 * is saved as its bytes. They are the fields of an annex: see src/core/state/program.c. */
#include "emit/spelling.h"
#include "lang/c/model.h"

#include <string.h>

/* Beside an address or a destructor, a number may be a count or a handle, which must not outlive what it describes.
 * Cherub's own classes are saved by the parts that own them. */
static bool is_only_data(const c_type *type) {
    const c_declaration *declaration = type->declaration;
    if (declaration->is_imported || !type->descriptor.initialise || !strncmp(declaration->name, "chb_", 4))
        return false;
    for (const chb_type *each = &type->descriptor; each; each = each->parent)
        if (each->destructor && strncmp(each->c_name, "chb_", 4) != 0) return false;
    FOR_EACH (i, declaration->members) {
        const c_declaration *member = declaration->members.items[i];
        if (i && !member->annotation && (!member->data.shape || !*member->name)) return false;
    }
    return true;
}

typedef struct lister {
    chb_text *out;
    chb_map by_name;
    LIST(const chb_type *) types;
} lister;

static const char *list_type(lister *self, const char *symbol) {
    chb_type *type = NEW(self->out->arena, chb_type);
    type->symbol = symbol;
    APPEND(self->out->arena, self->types, type);
    return symbol;
}

/* Its name is its layout, so that a save never gives its bytes another meaning. The size is left to the compiler, whose
 * target may not be the one that the headers were read for. */
static const char *data_type(lister *self, const c_declaration *owner, const c_declaration *member) {
    chb_arena *arena = self->out->arena;
    const char *symbol = chb_arena_format(arena, "chb_data_%u_%08x", member->size, member->data.shape);
    const char *operand = c_any_member(arena, owner, member), *first = chb_map_get_text(&self->by_name, symbol);
    if (first) {
        chb_text_format(self->out,
                        "#ifndef CHB_LISTS_MEMBERS\n_Static_assert(sizeof %s == sizeof %s, \"use int32_t or int64_t "
                        "for long\");\n#endif\n",
                        operand, first);
        return symbol;
    }
    chb_map_set_text(arena, &self->by_name, symbol, operand);
    chb_text_format(self->out,
                    "static const chb_type %s = {\n"
                    "    .kind = CHB_KIND_VALUE, .size = sizeof %s,\n"
                    "    .alignment = sizeof %s == %u ? %u : 1, .name = \"%s\"};\n",
                    symbol, operand, operand, member->size, member->data.word, symbol);
    return list_type(self, symbol);
}

static void write_annex(lister *self, const c_type *type) {
    const chb_type *class = &type->descriptor;
    chb_arena *arena = self->out->arena;
    chb_text fields = {.arena = arena};
    uint32_t count = 0;
    FOR_EACH (i, type->declaration->members) {
        const c_declaration *member = type->declaration->members.items[i];
        if (!i || member->annotation) continue;
        chb_text_format(&fields, "        {.name = %s, .owner = &%s, .type = &%s, .offset = offsetof(%s, %s)},\n",
                        emit_quoted(arena, member->name), class->symbol, data_type(self, type->declaration, member),
                        class->c_name, member->name);
        count++;
    }
    if (!count) return;
    chb_text_format(self->out,
                    "static const chb_type %s = {\n"
                    "    .name = %s, .parent = &%s, .field_count = %u,\n    .fields = (const chb_field[]){\n%s}};\n\n",
                    list_type(self, chb_arena_format(arena, "%s_annex", class->symbol)),
                    emit_quoted(arena, class->name), class->symbol, count, fields.data);
}

void c_write_saved_data(chb_text *out, const c_model *model, chb_module *module) {
    lister self = {.out = &(chb_text){.arena = out->arena}};
    FOR_EACH (i, model->types)
        if (is_only_data(model->types.items[i])) write_annex(&self, model->types.items[i]);
    if (self.types.count) chb_text_format(out, "#ifndef CHB_NO_REFLECTION\n%s#endif\n\n", self.out->data);
    module->unlisted_types = self.types.items;
    module->unlisted_type_count = self.types.count;
}
