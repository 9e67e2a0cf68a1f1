/* The functions that are generated between a module's C and its descriptors. */
#include "emit/spelling.h"
#include "lang/c/model.h"

#include <string.h>

const char *c_argument_name(chb_arena *arena, const chb_function *function, uint32_t index) {
    return !index && (function->flags & CHB_FUNCTION_METHOD) ? "self" : chb_arena_format(arena, "argument_%u", index);
}

static void write_initialise_head(chb_text *out, const chb_type *type) {
    chb_text_format(out, "void %s(chb_context *cx, %s *self)", type->initialise->c_name, type->c_name);
}

static void write_create_head(chb_text *out, const chb_type *type) {
    chb_text_format(out, "%s *%s(chb_context *cx)", type->c_name, type->create->c_name);
}

void c_write_hook_prototypes(chb_text *out, const chb_type *type) {
    chb_text_add(out, "CHB_API ");
    write_initialise_head(out, type);
    if (type->create) {
        chb_text_add(out, ";\nCHB_API ");
        write_create_head(out, type);
    }
    chb_text_add(out, ";\n");
}

void c_write_hooks(chb_text *out, const c_type *class_type) {
    const chb_type *type = &class_type->descriptor;
    write_initialise_head(out, type);
    if (class_type->parent)
        chb_text_format(out, " {\n    %s(cx, (%s *)self);\n", type->parent->initialise->c_name, type->parent->c_name);
    else
        chb_text_add(out, " {\n    ((chb_base *)self)->context = cx;\n");
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].type->kind == CHB_KIND_ARRAY)
            chb_text_format(out, "    self->%s = (chb_array *)chb_array_create(cx, &%s);\n", type->fields[i].c_name,
                            type->fields[i].type->symbol);
        else if (type->fields[i].default_value)
            chb_text_format(out,
                            "    chb_copy_bytes((void *)&self->%s, %s.fields[%u].default_value, sizeof self->%s);\n",
                            type->fields[i].c_name, type->symbol, i, type->fields[i].c_name);
    chb_text_add(out, "}\n\n");
    if (!type->create) return;
    write_create_head(out, type);
    chb_text_format(
        out, " {\n    %s *self = (%s *)chb_object_new(cx, &%s);\n    if (self) %s(cx, self);\n    return self;\n}\n\n",
        type->c_name, type->c_name, type->symbol, type->initialise->c_name);
}

void c_write_plain_members(chb_text *out, const c_model *model) {
    chb_text rows = {.arena = out->arena};
    FOR_EACH (i, model->types) {
        const c_type *type = model->types.items[i];
        if (type->declaration->is_imported || !type->descriptor.initialise) continue;
        FOR_EACH (j, type->declaration->members) {
            const c_declaration *member = type->declaration->members.items[j];
            if (!j || member->annotation || !member->size) continue;
            /* The spelling of a type with no name has its file and line. */
            const chb_bytes spelling = {member->spelling, strstr(member->spelling, "(unnamed")
                                                              ? strcspn(member->spelling, "(")
                                                              : strlen(member->spelling)};
            chb_text_format(&rows, "    {&%s, %s, %s, %u, %u},\n", type->descriptor.symbol,
                            emit_quoted(out->arena, member->name), emit_string_literal(out->arena, spelling),
                            member->offset, member->size);
        }
    }
    if (!rows.size) return;
    chb_text_format(out,
                    "\n#ifdef CHB_LISTS_MEMBERS\n#include <cherub/plain_members.h>\n\n"
                    "const chb_plain_member %s_plain_members[] = {\n%s    {0}};\n#endif\n",
                    model->options->module_symbol, rows.data);
}

void c_write_counting(chb_text *out, const chb_type *type) {
    chb_text release = {.arena = out->arena};
    chb_text_format(out, "static inline void %s_retain(const %s *self) {\n", type->c_name, type->c_name);
    chb_text_format(&release, "static inline void %s_release(chb_context *cx, %s *self) {\n", type->c_name,
                    type->c_name);
    for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const char *member = field->c_name, *c_name = field->type->c_name;
        if (chb_type_is_object(field->type)) {
            chb_text_format(out, "    chb_retain((chb_object *)self->%s);\n", member);
            chb_text_format(&release, "    chb_release(cx, (chb_object *)self->%s);\n", member);
        } else if (chb_type_is_counted(field->type)) {
            chb_text_format(out, "    %s_retain(&self->%s);\n", c_name, member);
            chb_text_format(&release, "    %s_release(cx, (%s *)&self->%s);\n", c_name, c_name, member);
        }
    }
    chb_text_format(out, "}\n%s}\n\n", release.data);
}
