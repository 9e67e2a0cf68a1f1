/* The functions that are generated between a module's C and its descriptors. */
#include "emit/spelling.h"
#include "lang/c/model.h"

#include <string.h>

const char *c_argument_name(chb_arena *arena, const chb_function *function, uint32_t index) {
    return !index && (function->flags & CHB_FUNCTION_METHOD) ? "self" : chb_arena_format(arena, "argument_%u", index);
}

const char *c_any_member(chb_arena *arena, const c_declaration *owner, const c_declaration *member) {
    return chb_arena_format(arena, "((%s *)0)->%s", owner->spelling, member->name);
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

/* As `long` is, which may be narrower elsewhere. */
static bool is_wide(const c_use *use) {
    return use->primitive == &chb_int64_type || use->primitive == &chb_uint64_type;
}

static void check_width(chb_text *out, const char *expression, const char *owner, const char *name) {
    chb_text_format(
        out, "_Static_assert(sizeof %s == 8, \"%s%s%s is not 64 bits on this target: use int32_t or int64_t\");\n",
        expression, owner, *name ? "." : "", name);
}

static void check_widths(chb_text *out, const c_declaration *owner) {
    if (owner->annotation == C_VARIABLE && is_wide(&owner->type)) check_width(out, owner->name, owner->name, "");
    FOR_EACH (i, owner->members) {
        const c_declaration *member = owner->members.items[i];
        if (!is_wide(&member->type)) continue;
        if (owner->annotation < C_FUNCTION && member->annotation)
            check_width(out, c_any_member(out->arena, owner, member), owner->name, member->name);
        else if (owner->annotation >= C_FUNCTION && member->type.pointer_count)
            check_width(out, chb_arena_format(out->arena, "*(%s)0", member->type.spelling), owner->name, member->name);
    }
}

/* The tool, which lists members, also compiles what it has read for another target, but never runs that. */
void c_write_width_checks(chb_text *out, c_declarations declarations) {
    chb_text checks = {.arena = out->arena};
    FOR_EACH (i, declarations)
        if (!declarations.items[i]->is_imported) check_widths(&checks, declarations.items[i]);
    if (checks.size) chb_text_format(out, "\n#ifndef CHB_LISTS_MEMBERS\n%s#endif\n", checks.data);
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
