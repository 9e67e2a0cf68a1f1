/* Names, ids and metadata. */
#include "lang/c/model.h"
#include "support/reserved_words.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

const char *c_symbol(c_model *model, const char *name, const char *kind) {
    /* Only Cherub's own names can take a suffix without the risk of meeting another name of the user's. */
    if (strncmp(name, "chb_", 4) == 0) return chb_arena_format(model->arena, "%s_%s", name, kind);
    return chb_arena_format(model->arena, "chb_%s_of_%s", kind, name);
}

bool c_is_reserved(const char *name) { return chb_is_reserved_word(name, strlen(name)); }

const char *c_unreserved(chb_arena *arena, const char *name) {
    return c_is_reserved(name) ? chb_arena_format(arena, "%s_", name) : name;
}

/* Only generated files include <cherub/translated.h>, so a host that includes the module's header keeps its macros. */
void c_undefine_macros(chb_text *out, const char *const *macros, uint32_t count) {
    bool has_any = false;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = macros[i];
        const bool is_c = !strcmp(name, "bool") || !strcmp(name, "true") || !strcmp(name, "false");
        if (*name < 'a' || *name > 'z' || is_c) continue;
        chb_text_format(out, "%s#undef %s\n", has_any ? "" : "#ifdef CHERUB_TRANSLATED_H\n", name);
        has_any = true;
    }
    if (has_any) chb_text_add(out, "#endif\n\n");
}

const char *c_text_attribute(c_model *model, const c_declaration *declaration, const char *name) {
    const chb_attribute *attribute = c_attribute(declaration, name);
    if (!attribute) return NULL;
    const chb_argument *value = attribute->arguments;
    if (attribute->argument_count == 1 && value->kind == CHB_ARGUMENT_STRING && *value->text) return value->text;
    c_error(model, declaration, "%s needs one string: %s = \"...\"", name, name);
    return NULL;
}

static void check_name(c_model *model, const c_declaration *declaration, const char *name, bool is_global) {
    for (const char *part = name; part;) {
        const size_t length = strspn(part, LETTERS "0123456789");
        const char *rest = part + length;
        if (!strspn(part, LETTERS) || (*rest && (!is_global || strncmp(rest, "::", 2)))) {
            c_error(model, declaration, "scripts cannot use '%s' as a name; choose another with Name = \"...\"", name);
            return;
        }
        if (c_is_reserved(chb_arena_text(model->arena, part, length)))
            c_error(model, declaration, "'%.*s' is a reserved word in scripts; choose another with Name = \"...\"",
                    (int)length, part);
        part = *rest ? rest + 2 : NULL;
    }
}

const char *c_script_name(c_model *model, const c_declaration *declaration, const char *usual, bool is_global) {
    const char *chosen = c_text_attribute(model, declaration, "Name"), *name = chosen ? chosen : usual;
    const char *space = c_text_attribute(model, declaration, "Namespace");
    if (space && is_global) name = chb_arena_format(model->arena, "%s::%s", space, name);
    if (space && !is_global) c_error(model, declaration, "'%s' is a member, so it cannot have a Namespace", name);
    const size_t length = strcspn(name, "<");
    const bool is_specialised = declaration->annotation == C_FUNCTION && name[length] && name[strlen(name) - 1] == '>';
    check_name(model, declaration, is_specialised ? chb_arena_text(model->arena, name, length) : name, is_global);
    return name;
}

void c_claim(c_model *model, const c_declaration *declaration, const char *key, const char *what) {
    const c_declaration *first = chb_map_get_text(&model->claims, key);
    /* What a project declares hides an addition of the same name. */
    if (first && c_flag(first, "Addition", 1) != c_flag(declaration, "Addition", 1)) first = NULL;
    if (first)
        c_error(model, declaration, "%s is already taken, by '%s' at %s:%u", what, first->name, first->location.file,
                first->location.line);
    else
        chb_map_set_text(model->arena, &model->claims, key, declaration);
}

const chb_metadata *c_metadata(c_model *model, const c_declaration *declaration, const char *scope) {
    chb_metadata *metadata = NEW(model->arena, chb_metadata);
    const char *id = c_text_attribute(model, declaration, "Id"), *root = model->options->location_root;
    if (id)
        c_claim(model, declaration, chb_arena_format(model->arena, "id %s %s", scope, id),
                chb_arena_format(model->arena, "the Id \"%s\"", id));
    *metadata = (chb_metadata){id ? id : declaration->usr, declaration->documentation, declaration->location,
                               declaration->attributes.items, declaration->attributes.count};
    const char *file = metadata->location.file;
    if (root && strncmp(file, root, strlen(root)) == 0 && file[strlen(root)] == '/')
        metadata->location.file += strlen(root) + 1;
    return metadata;
}
