/* Which type, field or function of the new program each of an image's has become. */
#include "core/state/image.h"

#include <cherub/array.h>
#include <cherub/delegate.h>
#include <cherub/frame.h>

static uint32_t element_flags(const image_kind *kind) {
    return (kind->flags & IMAGE_HANDLE ? CHB_HANDLE : 0u) | (kind->flags & IMAGE_CONST ? CHB_CONST : 0u);
}

static bool can_stand_for(const chb_type *type, const image_kind *kind) {
    if (type->flags & CHB_TYPE_TEMPLATE || type->element || type->kind == CHB_KIND_VOID) return false;
    if (kind->form == IMAGE_DICTIONARY) return type == &chb_dictionary_type;
    if (kind->form != IMAGE_CLASS) return chb_image_form(type) == kind->form;
    if (type->kind != CHB_KIND_CLASS || type == &chb_frame_type || type == &chb_object_type) return false;
    if (type->parent == &chb_frame_type) return chb_image_fingerprint(type) == kind->fingerprint;
    return !(kind->flags & IMAGE_FRAME) && !(chb_type_is_scripted(type) && chb_class_is_abstract(type));
}

/* The module of the same name settles a tie. */
static int rank(const image_link *link, const image_kind *kind, int likeness) {
    return likeness ? 2 * likeness + (link->module && chb_same_text(link->module->name, kind->module)) : 0;
}

static const chb_type *find_named(const chb_image_reader *reader, const image_kind *kind) {
    const char *const keys[] = {kind->id, kind->name};
    const chb_type *best = NULL;
    int best_rank = 0;
    for (size_t i = 0; i < CHB_COUNT(keys); i++)
        for (const image_link *link = chb_image_links(&reader->program.types, keys[i]); link; link = link->next) {
            const chb_type *type = link->item;
            const int own_rank = rank(link, kind, chb_image_likeness(type->name, type->metadata, kind->name, kind->id));
            if (own_rank > best_rank && can_stand_for(type, kind)) best = type, best_rank = own_rank;
        }
    return best;
}

static const chb_type *template_of(const image_kind *kind) {
    if (kind->form != IMAGE_WEAK) return &chb_array_type;
    return chb_same_text(kind->name, chb_weakref_type.name) ? &chb_weakref_type : &chb_const_weakref_type;
}

static const chb_type *find_instance(const chb_image_reader *reader, const image_kind *kind) {
    const chb_type *element = kind->element->type;
    if (!element || (kind->form != IMAGE_ARRAY && kind->form != IMAGE_REFERENCE && kind->form != IMAGE_WEAK))
        return NULL;
    for (const image_link *link = chb_image_links(&reader->program.types, element->name); link; link = link->next) {
        const chb_type *type = link->item;
        if (type->instance_of == template_of(kind) && chb_type_same(type->element, element) &&
            (type->element_flags & (CHB_HANDLE | CHB_CONST)) == element_flags(kind))
            return type;
    }
    return NULL;
}

/* It has just enough to hold a value in the attic, and to be written under its old name. */
static chb_type *make_stand_in(chb_image_reader *reader, const image_kind *kind, chb_type model) {
    image_arena *arena = &reader->attic.arena;
    chb_type *type = chb_image_take(reader->cx, arena, 1, sizeof *type);
    chb_metadata *metadata = chb_image_take(reader->cx, arena, 1, sizeof *metadata);
    if (!metadata) return NULL;
    metadata->id = chb_image_copy_text(reader->cx, arena, kind->id);
    *type = model;
    type->name = chb_image_copy_text(reader->cx, arena, kind->name);
    type->metadata = metadata;
    return type;
}

static const chb_type *stand_in_instance(chb_image_reader *reader, const image_kind *kind) {
    const chb_type *element = kind->element->type;
    if (!element) return NULL;
    chb_type model = *template_of(kind);
    model.flags = kind->form != IMAGE_WEAK && chb_type_is_counted(element) ? CHB_TYPE_CYCLIC : 0;
    model.instance_of = template_of(kind);
    model.element = element;
    model.element_flags = element_flags(kind);
    model.element_size = chb_type_stored_size(element);
    model.element_kind = element->kind;
    return make_stand_in(reader, kind, model);
}

static const chb_type *stand_in_enum(chb_image_reader *reader, const image_kind *kind) {
    chb_enumerator *enumerators =
        chb_image_take(reader->cx, &reader->attic.arena, kind->member_count, sizeof *enumerators);
    for (uint32_t i = 0; enumerators && i < kind->member_count; i++)
        enumerators[i] = (chb_enumerator){chb_image_copy_text(reader->cx, &reader->attic.arena, kind->members[i].name),
                                          kind->members[i].value};
    return make_stand_in(reader, kind,
                         (chb_type){.kind = CHB_KIND_ENUM,
                                    .size = sizeof(int32_t),
                                    .alignment = _Alignof(int32_t),
                                    .enumerators = enumerators,
                                    .enumerator_count = kind->member_count});
}

static const chb_type *stand_in(chb_image_reader *reader, const image_kind *kind) {
    if (kind->element) return stand_in_instance(reader, kind);
    if (kind->form == IMAGE_ENUM) return stand_in_enum(reader, kind);
    if ((kind->form != IMAGE_CLASS && kind->form != IMAGE_REFERENCE) || kind->flags & IMAGE_FRAME) return NULL;
    return make_stand_in(reader, kind,
                         (chb_type){.kind = CHB_KIND_CLASS,
                                    .flags = CHB_TYPE_STAND_IN,
                                    .size = sizeof(chb_object),
                                    .alignment = _Alignof(chb_object)});
}

static void raise_unbound(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    (void)function, (void)arguments, (void)result;
    chb_raise_fault(cx, CHB_FAULT_UNBOUND);
}

void chb_image_stand_in_function(chb_image_reader *reader, image_kind *kind) {
    chb_context *cx = reader->cx;
    image_arena *arena = &reader->attic.arena;
    image_lost_function *lost = chb_image_take(cx, arena, 1, sizeof *lost);
    kind->type = make_stand_in(reader, kind->funcdef,
                               (chb_type){.kind = CHB_KIND_DELEGATE,
                                          .flags = CHB_TYPE_STAND_IN | CHB_TYPE_CYCLIC,
                                          .size = sizeof(chb_delegate),
                                          .alignment = _Alignof(chb_delegate)});
    if (!kind->type) return;
    lost->function = (chb_function){.invoke = raise_unbound,
                                    .name = chb_image_copy_text(cx, arena, kind->name),
                                    .module = &lost->module,
                                    .result = {.type = &chb_void_type},
                                    .metadata = &lost->metadata};
    lost->module.name = chb_image_copy_text(cx, arena, kind->module);
    lost->metadata.id = chb_image_copy_text(cx, arena, kind->id);
    lost->signature = kind->fingerprint;
    kind->function = &lost->function;
}

void chb_image_match_kind(chb_image_reader *reader, image_kind *kind) {
    if (kind->form == IMAGE_DELEGATE || kind->form == IMAGE_GLOBALS) return;
    kind->type = kind->element ? find_instance(reader, kind) : find_named(reader, kind);
    if (kind->form == IMAGE_CLASS && !reader->is_live && kind->type &&
        (kind->flags & IMAGE_BOUND || chb_image_is_bound(kind->type))) {
        kind->type = NULL;
        kind->next_bound = reader->bound_kinds;
        reader->bound_kinds = kind;
    }
    kind->is_gone = !kind->type;
    if (kind->is_gone && reader->is_live) kind->type = stand_in(reader, kind);
    if (kind->type && (kind->form == IMAGE_CLASS || kind->form == IMAGE_STRUCT))
        chb_image_match_members(reader, kind,
                                chb_image_fields(reader->cx, &reader->arena, &reader->program, kind->type));
}

bool chb_image_suits(const image_kind *kind, const chb_type *type) {
    const image_form form = chb_image_form(type);
    if (kind->form <= IMAGE_ENUM) return form <= IMAGE_ENUM && (form == IMAGE_BOOL) == (kind->form == IMAGE_BOOL);
    if (kind->form == IMAGE_STRUCT) return kind->type == type;
    if (kind->form == IMAGE_ARRAY || (kind->form == IMAGE_REFERENCE && kind->element))
        return type == &chb_object_type ||
               (type->kind == CHB_KIND_ARRAY && chb_image_suits(kind->element, type->element));
    return form == kind->form;
}

/* Most fields have not moved, so the search starts just after the last one that was found. */
static void pair_up(image_kind *kind, image_fields fields, int likeness, bool *is_taken) {
    uint32_t next = 0;
    for (image_member *member = kind->members; member < kind->members + kind->member_count; member++)
        for (uint32_t n = 0; !member->field && n < fields.count && (*member->id || likeness != IMAGE_BY_ID); n++) {
            const uint32_t i = (next + n) % fields.count;
            const chb_field *field = fields.items[i];
            if (is_taken[i] || chb_image_likeness(field->name, field->metadata, member->name, member->id) < likeness)
                continue;
            member->field = field;
            is_taken[i] = true;
            member->place = i;
            next = i + 1;
        }
}

void chb_image_match_members(chb_image_reader *reader, image_kind *kind, image_fields fields) {
    bool *is_taken = IMAGE_NEW(reader, bool, fields.count);
    kind->fields = fields;
    kind->fresh = (image_fields){IMAGE_NEW(reader, const chb_field *, fields.count), 0};
    if (!kind->fresh.items) return;
    for (int likeness = IMAGE_BY_ID; likeness; likeness--) pair_up(kind, fields, likeness, is_taken);
    for (image_member *member = kind->members; member < kind->members + kind->member_count; member++) {
        member->is_retyped = member->field && !chb_image_suits(member->kind, member->field->type);
        if (!member->is_retyped) continue;
        is_taken[member->place] = false;
        member->field = NULL;
    }
    for (uint32_t i = 0; i < fields.count; i++)
        if (!is_taken[i]) kind->fresh.items[kind->fresh.count++] = fields.items[i];
    chb_image_match_tags(kind);
}

/* The scheduler's own funcdefs also take a function that wants its argument by reference. */
static bool parameter_fits(const chb_parameter *taken, const chb_parameter *given, bool is_lenient) {
    const chb_type *own = taken->type ? taken->type : &chb_void_type,
                   *other = given->type ? given->type : &chb_void_type;
    if (other != &chb_any_type && !chb_type_same(own, other)) return false;
    if (is_lenient) return !(taken->flags & CHB_BY_ADDRESS) || taken->flags & CHB_CONST;
    return !((taken->flags ^ given->flags) & (CHB_BY_ADDRESS | CHB_OUT));
}

bool chb_image_function_fits(const chb_function *function, const chb_type *funcdef) {
    const chb_function *signature = funcdef->signature;
    const uint32_t first = function->flags & CHB_FUNCTION_METHOD ? 1 : 0;
    if (!signature || function->parameter_count - first != signature->parameter_count) return false;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (!parameter_fits(&function->parameters[first + i], &signature->parameters[i],
                            funcdef->flags & CHB_TYPE_ADDITION))
            return false;
    return parameter_fits(&function->result, &signature->result, false);
}

typedef struct function_search {
    const image_kind *kind;
    const chb_type *funcdef, *class;
    const chb_function *best;
    int best_rank;
} function_search;

static void consider(function_search *search, const chb_function *function, const image_link *link) {
    const image_kind *kind = search->kind;
    const int likeness = chb_image_likeness(function->name, function->metadata, kind->name, kind->id);
    const bool is_method = function->flags & CHB_FUNCTION_METHOD;
    if (!likeness || is_method != (search->class != NULL) || !chb_image_function_fits(function, search->funcdef))
        return;
    if (is_method && !chb_type_is_a(search->class, function->parameters[0].type)) return;
    if (link && !chb_same_text(link->key, likeness == IMAGE_BY_ID ? kind->id : kind->name)) return;
    const int own_rank =
        2 * (link ? rank(link, kind, likeness) : 2 * likeness) + (chb_image_signature(function) == kind->fingerprint);
    if (own_rank > search->best_rank) search->best = function, search->best_rank = own_rank;
}

static bool is_left_with_host(const chb_image_reader *reader, const image_kind *class) {
    const image_kind *bound = reader->bound_kinds;
    while (bound && !chb_same_text(bound->name, class->name)) bound = bound->next_bound;
    return bound != NULL;
}

const chb_function *chb_image_find_function(const chb_image_reader *reader, const image_kind *kind,
                                            const chb_type *funcdef) {
    if (kind->element && (kind->element->is_gone || is_left_with_host(reader, kind->element))) return NULL;
    function_search search = {kind, funcdef, kind->element ? kind->element->type : NULL, NULL, 0};
    const char *const keys[] = {kind->id, kind->name};
    for (size_t i = 0; i < CHB_COUNT(keys); i++)
        for (const image_link *link = chb_image_links(&reader->program.functions, keys[i]); link; link = link->next)
            consider(&search, link->item, link);
    for (const chb_type *class = search.class; class; class = class->parent)
        for (uint32_t i = 0; i < class->function_count; i++) consider(&search, class->functions[i], NULL);
    const chb_function *found = search.best && search.class ? chb_type_resolve(search.class, search.best) : search.best;
    /* A script's own funcdef reaches C only through a wrapper. */
    return found && !found->entry && !found->code && !funcdef->symbol ? NULL : found;
}
