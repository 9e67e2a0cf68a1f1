/* Joins what the source said of a declaration, such as its attributes, to its descriptor. */
#include "lang/angelscript/bind.h"

#include <stdlib.h>

static const as_file *file_of(const as_unit *unit, saved_place place) {
    if (!place.section || place.section[0] < '0' || place.section[0] > '9') return NULL;
    unsigned long index = strtoul(place.section, NULL, 10);
    return index < unit->files.count ? unit->files.items[index] : NULL;
}

const as_origin *as_origin_of(const as_unit *unit, saved_place place) {
    static const as_origin unknown;
    if (!place.section || !as_same_text(place.section, AS_STUB_SECTION)) return NULL;
    return place.line - 1 < unit->imports->stub_lines.count ? &unit->imports->stub_lines.items[place.line - 1]
                                                            : &unknown;
}

const as_line_origin *as_generated_origin(const as_unit *unit, saved_place place) {
    return as_origin_of_line(file_of(unit, place), place.line);
}

chb_location as_locate(const as_unit *unit, saved_place place) {
    const as_file *file = file_of(unit, place);
    if (file) return as_file_location(file, place.line, as_original_column(file, place.line, place.column));
    const as_origin *origin = as_origin_of(unit, place);
    return origin && origin->metadata ? origin->metadata->location : (chb_location){0};
}

const as_token *as_token_at(const as_unit *unit, saved_place place) {
    const as_file *file = file_of(unit, place);
    if (!file) return NULL;
    const uint32_t column = as_original_column(file, place.line, place.column);
    uint32_t low = 0, high = file->token_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const as_token *token = &file->tokens[middle];
        if (token->line == place.line && token->column == column) return token;
        if (token->line < place.line || (token->line == place.line && token->column < column))
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const char *as_without_stub_suffix(chb_arena *arena, const char *text) {
    for (const char *found; (found = strstr(text, AS_STUB_SUFFIX));)
        text = chb_arena_format(arena, "%.*s%s", (int)(found - text), text, found + strlen(AS_STUB_SUFFIX));
    const char *joint = strstr(text, AS_SPECIALISED), *argument = joint ? joint + strlen(AS_SPECIALISED) : NULL;
    if (!joint) return text;
    const size_t size = strcspn(argument, "('");
    return chb_arena_format(arena, "%.*s<%.*s>%s", (int)(joint - text), text, (int)size, argument, argument + size);
}

/* The compiler keeps only this much of a column. */
enum { COLUMN_MASK = 0xFFF };

void as_index_positions(as_binder *b) {
    FOR_EACH (i, b->unit->declarations) {
        const as_declaration *declaration = b->unit->declarations.items[i];
        const as_token *first = declaration->first;
        uintptr_t key[] = {(uintptr_t)declaration->file->path, first->line, first->column & COLUMN_MASK};
        if (declaration->kind == AS_DECLARES_FUNCTION)
            chb_map_set(b->arena, &b->by_position, key, sizeof key, declaration);
    }
}

/* An interface's method has no place, so it is known by its turn among those of its name. */
static const as_declaration *declaration_of_abstract(const as_binder *b, const saved_function *method) {
    const as_declaration *declaration = as_declaration_of_member(b, method->owner->name, method->name);
    saved_function *const *other = method->owner->declaration->methods.items;
    for (; *other != method && declaration; other++)
        if ((*other)->name == method->name) declaration = declaration->overload;
    return declaration;
}

const as_declaration *as_declaration_of(const as_binder *b, const saved_function *function) {
    if (!function->body) return declaration_of_abstract(b, function);
    const saved_place place = function->body->place;
    const as_file *file = file_of(b->unit, place);
    if (!file) return NULL;
    uintptr_t key[] = {(uintptr_t)file->path, place.line, as_original_column(file, place.line, place.column)};
    return chb_map_get(&b->by_position, key, sizeof key);
}

const as_declaration *as_declaration_of_member(const as_binder *b, const char *owner, const char *name) {
    const chb_map *declared = &b->unit->declared;
    const as_declaration *member = chb_map_get_text(declared, as_qualify(b->arena, owner, name));
    const as_declaration *class = member ? NULL : chb_map_get_text(declared, owner);
    for (uint32_t i = 0; class && !member && i < class->bases.count; i++) {
        const char *base = as_resolve_name(b->arena, declared, class->space, class->bases.items[i].name);
        if (base) member = chb_map_get_text(declared, as_qualify(b->arena, base, name));
    }
    return member;
}

const chb_metadata *as_metadata(as_binder *b, const as_declaration *declaration, const char *name) {
    chb_metadata *metadata = NEW(b->arena, chb_metadata);
    if (declaration) *metadata = declaration->metadata;
    if (!metadata->id) metadata->id = name;
    return metadata;
}

/* The types of the parameters keep overloads apart. */
const chb_metadata *as_function_metadata(as_binder *b, const as_declaration *declaration, const as_binding *binding) {
    const chb_function *function = binding->descriptor;
    chb_text id = {.arena = b->arena};
    chb_text_add(&id, binding->title);
    chb_text_add(&id, "(");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (!as_parameter_is_written(function, i)) continue;
        chb_text_add(&id, function->parameters[i].type->name);
        if (i + 1 < function->parameter_count) chb_text_add(&id, ", ");
    }
    chb_text_add(&id, as_method_is_const(function) ? ") const" : ")");
    return as_metadata(b, declaration, id.data);
}

static void claim_id(as_binder *b, chb_map *ids, const chb_metadata *metadata) {
    if (!metadata || !metadata->id) return;
    const chb_metadata *first = chb_map_get_text(ids, metadata->id);
    if (!first) {
        chb_map_set_text(b->arena, ids, metadata->id, metadata);
        return;
    }
    as_bind_error(b, metadata->location, "the Id \"%s\" is already used at %s:%u; give this one its own", metadata->id,
                  first->location.file ? first->location.file : "an imported module", first->location.line);
}

static bool has_explicit_field_id(const as_binder *b, const chb_type *type) {
    for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const as_declaration *declaration = as_declaration_of_member(b, type->name, field->name);
        if (field->metadata->attribute_count && declaration && declaration->metadata.id) return true;
    }
    return false;
}

static void claim_field_ids(as_binder *b, chb_map *ids, const chb_type *type) {
    if (type->parent) claim_field_ids(b, ids, type->parent);
    for (uint32_t i = 0; i < type->field_count; i++) claim_id(b, ids, type->fields[i].metadata);
}

/* Members of one class, and globals of one namespace, must differ. */
static void check_member_ids(as_binder *b) {
    chb_map scopes = {0};
    FOR_EACH (i, b->unit->declarations) {
        const as_declaration *declaration = b->unit->declarations.items[i];
        if (!declaration->metadata.id || declaration->kind == AS_DECLARES_TYPE) continue;
        const char *scope = as_space_of(b->arena, declaration->name);
        chb_map *ids = chb_map_get_text(&scopes, scope);
        if (!ids) chb_map_set_text(b->arena, &scopes, scope, ids = NEW(b->arena, chb_map));
        claim_id(b, ids, &declaration->metadata);
    }
}

/* A type's id is unique in the program, and a field's among all the fields of an object. */
void as_check_ids(as_binder *b) {
    check_member_ids(b);
    chb_map type_ids = {0};
    FOR_EACH (i, b->unit->imports->types) claim_id(b, &type_ids, b->unit->imports->types.items[i]->type->metadata);
    FOR_EACH (i, b->listed_types) {
        const chb_type *type = b->listed_types.items[i];
        if (type->instance_of) continue;
        claim_id(b, &type_ids, type->metadata);
        chb_map field_ids = {0};
        if (!b->has_failed && has_explicit_field_id(b, type)) claim_field_ids(b, &field_ids, type);
    }
}
