/* Classes, structs and enums, and their fields. */
#include "lang/c/model.h"
#include "support/characters.h"

#include <cherub/runtime.h>

#include <string.h>

static const chb_type *runtime_type(const c_declaration *declaration) {
    static const struct {
        const char *name;
        const chb_type *type;
    } types[] = {{"chb_string", &chb_string_type}, {"chb_vec2", &chb_vec2_type},     {"chb_vec3", &chb_vec3_type},
                 {"chb_fixed", &chb_fixed_type},   {"chb_fixed2", &chb_fixed2_type}, {"chb_fixed3", &chb_fixed3_type},
                 {"chb_object", &chb_object_type}};
    for (size_t i = 0; i < CHB_COUNT(types); i++)
        if (strcmp(declaration->name, types[i].name) == 0) return types[i].type;
    return NULL;
}

bool c_refuse_type(c_model *model, const c_declaration *user, const char *role, const char *reason) {
    return c_error(model, user, "the %s '%s' has the unsupported type '%s': %s", role, user->name, user->type.spelling,
                   reason);
}

const chb_type *c_resolve(c_model *model, const c_declaration *user, const char *role) {
    const c_use *use = &user->type;
    const char *problem = use->problem;
    if (!problem && use->pointer_count > 1) problem = "scripts have no pointers to pointers";
    if (!problem && use->pointer_count && use->primitive == &chb_void_type) problem = "what it points to has no type";
    if (!problem && use->pointer_count && use->is_char)
        problem = "nothing says who owns the text or how long it may be; use chb_string";
    if (!problem && use->primitive) return use->primitive;
    if (!problem && use->named->annotation == C_ENUM && !*use->named->name) problem = "the enum has no name";
    if (!problem && strcmp(use->named->name, "chb_array") == 0) return c_array_of(model, user, role);
    if (!problem) {
        const c_type *annotated = c_type_of(model, use->named);
        const chb_type *type = annotated ? &annotated->descriptor : runtime_type(use->named);
        if (annotated && annotated->declaration != use->named && !use->pointer_count) {
            c_refuse_type(model, user, role, "it has a Resolver, so scripts hold its id, and C takes a pointer");
            return NULL;
        }
        if (type && (use->pointer_count || !chb_type_is_object(type))) return type;
        problem =
            type ? "a class is always held by a pointer" : "it is not defined with CHB_CLASS or CHB_STRUCT in a header";
    }
    c_refuse_type(model, user, role, problem);
    return NULL;
}

/* An enumerator cannot be given a Name, so it keeps a prefix that it needs, as KEY_0 does. */
static const char *enumerator_name(c_model *model, const char *name, const char *prefix) {
    const char *rest = prefix && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
    return c_unreserved(model->arena, chb_is_name_start(*rest) ? rest : name);
}

static void add_enumerators(c_model *model, c_type *type) {
    const c_declaration *declaration = type->declaration;
    const char *prefix = c_text_attribute(model, declaration, "Prefix");
    chb_enumerator *enumerators = NEW_ARRAY(model->arena, chb_enumerator, declaration->members.count);
    bool fits = declaration->size == sizeof(int32_t);
    FOR_EACH (i, declaration->members) {
        const c_declaration *member = declaration->members.items[i];
        const char *name = c_script_name(model, member, enumerator_name(model, member->name, prefix), false);
        enumerators[i] = (chb_enumerator){name, (int32_t)member->value};
        fits &= member->value >= INT32_MIN && member->value <= UINT32_MAX;
    }
    if (!fits) c_error(model, declaration, "the enum '%s' must take exactly 32 bits", declaration->name);
    type->descriptor.c_name = "int32_t";
    type->descriptor.enumerators = enumerators;
    type->descriptor.enumerator_count = declaration->members.count;
}

static void find_parent(c_model *model, c_type *type) {
    const c_declaration *declaration = type->declaration;
    const c_declaration *first = declaration->members.count ? declaration->members.items[0] : NULL;
    const c_declaration *parent = first && !first->type.pointer_count ? first->type.named : NULL;
    type->descriptor.parent = &chb_base_type;
    type->descriptor.flags |= c_flag(declaration, "Abstract", CHB_TYPE_ABSTRACT);
    if (!c_attribute(declaration, "Blueprintable")) type->descriptor.flags |= CHB_TYPE_FINAL;
    if (parent && strcmp(parent->name, "chb_base") == 0) return;
    if (!parent || parent->annotation != C_CLASS) {
        c_error(model, declaration,
                "the first member of the class '%s' must be its parent: chb_behaviour, another CHB_CLASS, or chb_base",
                declaration->name);
        return;
    }
    type->parent = c_type_of(model, parent);
    type->descriptor.parent = &type->parent->descriptor;
    if (type->descriptor.parent->flags & CHB_TYPE_FINAL)
        c_error(model, first, "'%s' cannot extend '%s', which is not Blueprintable", declaration->name, parent->name);
}

c_type *c_type_of(c_model *model, const c_declaration *declaration) {
    c_type *type = chb_map_get_pointer(&model->types_by_declaration, declaration);
    const c_annotation annotation = declaration->annotation;
    if (type || annotation == C_PLAIN || annotation == C_CALLBACK) return type;
    const c_declaration *resolver = chb_map_get_pointer(&model->resolvers, declaration);
    if (resolver && resolver->type.named == declaration)
        return c_type_of(model, resolver->members.items[1]->type.named);
    const bool is_interface = annotation == C_CLASS && c_attribute(declaration, "Interface");
    const bool is_host = annotation == C_CLASS && !is_interface && c_attribute(declaration, "Host");
    type = NEW(model->arena, c_type);
    chb_map_set_pointer(model->arena, &model->types_by_declaration, declaration, type);
    type->declaration = declaration;
    type->descriptor = (chb_type){.kind = is_interface            ? CHB_KIND_INTERFACE
                                          : annotation == C_CLASS ? CHB_KIND_CLASS
                                          : annotation == C_ENUM  ? CHB_KIND_ENUM
                                                                  : CHB_KIND_VALUE,
                                  .flags = c_flag(declaration, "Addition", CHB_TYPE_ADDITION),
                                  .size = declaration->size,
                                  .alignment = declaration->alignment,
                                  .name = c_script_name(model, declaration, declaration->name, true),
                                  .c_name = declaration->spelling,
                                  .symbol = c_symbol(model, declaration->name, "type"),
                                  .provider = "c",
                                  .metadata = c_metadata(model, declaration, "type")};
    c_claim(model, declaration, type->descriptor.name,
            chb_arena_format(model->arena, "the name '%s'", type->descriptor.name));
    if (declaration->alignment > sizeof(uint64_t) && !is_host)
        c_error(model, declaration, "'%s' is aligned to %u bytes, and scripts' memory only to 8", declaration->name,
                declaration->alignment);
    if (annotation == C_STRUCT && !declaration->size)
        c_error(model, declaration, "'%s' is empty, and a value needs a size; give it a member", declaration->name);
    if (annotation == C_ENUM) add_enumerators(model, type);
    if (is_host || resolver)
        c_add_target(model, type, resolver ? resolver->type.named : declaration);
    else if (type->descriptor.kind == CHB_KIND_CLASS)
        find_parent(model, type);
    APPEND(model->arena, model->types, type);
    return type;
}

/* The struct of an object of the host's is a value too, but no script has a copy of one. */
static bool is_copied(const c_type *type) { return type->descriptor.kind == CHB_KIND_VALUE && !type->is_target; }

/* The optimiser and saves take two fields never to share their bytes. */
static bool overlaps_a_field(const c_type *owner, const c_declaration *member) {
    FOR_EACH (i, owner->fields) {
        const chb_field *other = &owner->fields.items[i];
        if (other->offset < member->offset + member->size &&
            member->offset < other->offset + chb_type_stored_size(other->type))
            return true;
    }
    return false;
}

static const chb_type *field_type(c_model *model, const c_type *owner, const c_declaration *member) {
    const chb_type *type = c_resolve(model, member, "field");
    const char *problem = NULL;
    if (!type) return NULL;
    const c_type *held = member->type.named ? c_type_of(model, member->type.named) : NULL;
    if (owner->descriptor.kind == CHB_KIND_INTERFACE)
        problem = "an Interface has no fields";
    else if (type->kind == CHB_KIND_ARRAY && owner->descriptor.kind != CHB_KIND_CLASS)
        problem = "only a counted class can have an array";
    else if (member->type.pointer_count && held && held->target)
        problem = "the host may end that object at any time; give scripts an Accessor";
    else if (member->type.pointer_count && !chb_type_is_object(type))
        problem = "a field can point only to a CHB_CLASS, whose lifetime is known";
    else if (is_copied(owner) && chb_type_is_counted(type) && strchr(owner->descriptor.c_name, ' '))
        problem = "a CHB_STRUCT needs a typedef in order to hold a reference";
    else if (member->is_overlaid && !member->data.shape)
        problem = "it is in a union, where only plain numbers are safe";
    else if (member->is_overlaid && overlaps_a_field(owner, member))
        problem = "it shares its bytes with another property; annotate only one view of a union";
    else if (member->offset % chb_type_stored_alignment(type))
        problem = "it is packed, so it is not aligned";
    return problem && !c_refuse_type(model, member, "field", problem) ? NULL : type;
}

static void claim_field_name(c_model *model, const c_type *owner, const c_declaration *member, const char *name) {
    const char *key = chb_arena_format(model->arena, "%s.%s", owner->descriptor.symbol, name);
    for (const c_type *ancestor = owner->parent; ancestor; ancestor = ancestor->parent) {
        const char *inherited = chb_arena_format(model->arena, "%s.%s", ancestor->descriptor.symbol, name);
        if (chb_map_get_text(&model->claims, inherited)) key = inherited;
    }
    c_claim(model, member, key, chb_arena_format(model->arena, "the name '%s'", name));
}

static void add_field(c_model *model, c_type *owner, const c_declaration *member) {
    const chb_type *type = field_type(model, owner, member);
    if (!type) return;
    chb_field field = {.name = c_script_name(model, member, member->name, false),
                       .c_name = member->name,
                       .owner = &owner->descriptor,
                       .type = type,
                       .flags = c_flag(member, "ReadOnly", CHB_READ_ONLY) | c_flag(member, "Private", CHB_PRIVATE) |
                                c_flag(member, "Protected", CHB_PROTECTED),
                       .offset = member->offset,
                       .metadata = c_metadata(model, member, owner->descriptor.name)};
    if (chb_type_is_object(type) && type->kind != CHB_KIND_ARRAY) field.flags |= CHB_HANDLE;
    if (member->type.is_const) field.flags |= chb_type_is_object(type) ? CHB_CONST : CHB_READ_ONLY;
    if (owner->descriptor.kind == CHB_KIND_CLASS)
        field.default_value = c_default_value(model, member, type);
    else if (c_attribute(member, "Default"))
        c_error(model, member, "a CHB_STRUCT starts as zeros, so '%s' cannot have a Default; write a Constructor",
                member->name);
    const c_type *held = member->type.named ? c_type_of(model, member->type.named) : NULL;
    owner->holds_handles |= chb_type_is_object(type) || (held && held->holds_handles);
    /* The real hooks are generated: until then, any will say that there are some. */
    if (is_copied(owner) && chb_type_is_counted(type)) owner->descriptor.release = chb_string_type.release;
    claim_field_name(model, owner, member, field.name);
    APPEND(model->arena, owner->fields, field);
}

void c_add_members(c_model *model, c_type *type) {
    if (type->descriptor.kind == CHB_KIND_ENUM) return;
    if (type->target) type = type->target;
    FOR_EACH (i, type->declaration->members) {
        const c_declaration *member = type->declaration->members.items[i];
        if (member->annotation == C_PROPERTY) add_field(model, type, member);
    }
    if (is_copied(type) && type->descriptor.release && type->descriptor.size > CHB_COUNTED_SIZE_LIMIT)
        c_error(model, type->declaration, "'%s' holds references, so it can take at most %d bytes; make it a CHB_CLASS",
                type->declaration->name, CHB_COUNTED_SIZE_LIMIT);
    type->descriptor.fields = type->fields.items;
    type->descriptor.field_count = type->fields.count;
}
