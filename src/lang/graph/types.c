/* The library's types: finding, comparing and spelling them. */
#include "lang/angelscript/imports.h"
#include "lang/graph/model.h"
#include "support/attributes.h"
#include "support/integers.h"
#include "support/reserved_words.h"

#include <cherub/array.h>
#include <cherub/fixed.h>
#include <cherub/registry.h>
#include <cherub/string.h>
#include <cherub/vector.h>

bool graph_is_name(const char *text) {
    const size_t size = text ? strspn(text, GRAPH_NAME_CHARACTERS) : 0;
    return size && size <= GRAPH_MAX_NAME && !text[size] && text[0] > '9' && !chb_is_reserved_word(text, size) &&
           !graph_same_text(text, "this") && !graph_same_text(text, "super");
}

const char *graph_id_of(const chb_metadata *metadata) {
    return chb_metadata_find_attribute(metadata, "Id") ? metadata->id : NULL;
}

static void index_type(graph_library *self, const chb_type *type) {
    if (type->instance_of) return;
    const char *id = graph_id_of(type->metadata), *former = chb_attribute_text(type->metadata, "FormerName");
    chb_map_set(self->arena, &self->types_by_name, type->name, strcspn(type->name, "<"), type);
    if (id) chb_map_set_text(self->arena, &self->types_by_id, id, type);
    if (former) chb_map_set_text(self->arena, &self->types_by_former_name, former, type);
    if (!(type->flags & CHB_TYPE_TEMPLATE)) APPEND(self->arena, self->types, type);
}

static void drop_hidden_types(graph_library *self) {
    uint32_t kept = 0;
    FOR_EACH (i, self->types) {
        const chb_type *type = self->types.items[i];
        const bool is_replaced = graph_settle_type(self, type, NULL) != type;
        if (!is_replaced) self->types.items[kept++] = type;
    }
    self->types.count = kept;
}

/* As in a scene, a name may leave out its namespace if no other type then has that name. */
static void index_short_names(graph_library *self) {
    FOR_EACH (i, self->types) {
        const chb_type *type = self->types.items[i];
        const char *colon = strrchr(type->name, ':');
        if (!colon) continue;
        const bool is_shared = chb_map_get_text(&self->types_by_short_name, colon + 1);
        chb_map_set_text(self->arena, &self->types_by_short_name, colon + 1, is_shared ? &chb_any_type : type);
    }
}

/* Whether seconds are `float` or `fixed` is the choice of whoever declared the timers. */
static void choose_numbers(graph_library *self) {
    self->scalar = &chb_float_type;
    for (uint32_t i = 0; i < self->module_count; i++)
        for (uint32_t j = 0; j < self->modules[i]->function_count; j++) {
            const chb_function *function = self->modules[i]->functions[j];
            if (graph_same_text(function->name, "Timer::After") && as_is_cherubs(function->c_name))
                self->scalar = function->parameters[0].type;
        }
    self->vector = self->scalar == &chb_fixed_type ? &chb_fixed3_type : &chb_vec3_type;
}

graph_library *graph_library_create(chb_arena *arena, const chb_module *const *modules, uint32_t module_count,
                                    graph_class *const *graphs, uint32_t graph_count) {
    static const chb_type *const primitives[] = {&chb_bool_type,   &chb_int32_type, &chb_float_type,  &chb_uint32_type,
                                                 &chb_double_type, &chb_int64_type, &chb_uint64_type, &chb_int8_type,
                                                 &chb_uint8_type,  &chb_int16_type, &chb_uint16_type};
    graph_library *self = NEW(arena, graph_library);
    *self = (graph_library){.arena = arena, .modules = modules, .module_count = module_count};
    for (size_t i = 0; i < CHB_COUNT(primitives); i++) index_type(self, primitives[i]);
    for (uint32_t i = 0; i < module_count; i++)
        for (uint32_t j = 0; j < modules[i]->type_count; j++) index_type(self, modules[i]->types[j]);
    choose_numbers(self);
    for (uint32_t i = 0; i < graph_count; i++) {
        graph_describe_class(self, graphs[i]);
        index_type(self, graphs[i]->type);
    }
    drop_hidden_types(self);
    index_short_names(self);
    for (uint32_t i = 0; i < graph_count; i++) graph_describe_parent(graphs[i]);
    for (uint32_t i = 0; i < graph_count; i++) graph_describe_members(graphs[i]);
    return self;
}

static const chb_type *instance_of(graph_library *self, const chb_type *template, const chb_type *element) {
    const bool is_handle =
        template->kind == CHB_KIND_ARRAY && chb_type_is_object(element) && !graph_is_container(element);
    chb_type *type = chb_arena_copy(self->arena, template, sizeof *template);
    type->flags &= ~(uint32_t)CHB_TYPE_TEMPLATE;
    type->instance_of = template;
    type->element = element;
    type->element_flags = is_handle ? CHB_HANDLE : 0;
    type->name = chb_arena_format(self->arena, "%.*s<%s%s>", (int)strcspn(template->name, "<"), template->name,
                                  element->name, is_handle ? "@" : "");
    return type;
}

const chb_type *graph_array_of(graph_library *library, const chb_type *element) {
    return instance_of(library, &chb_array_type, element);
}

static const chb_type *parse_type(graph_library *self, chb_bytes text, uint32_t depth) {
    if (text.size && text.data[text.size - 1] == '@') text.size--;
    const char *opening = memchr(text.data, '<', text.size);
    const size_t name_size = opening ? (size_t)(opening - text.data) : text.size;
    const chb_type *type = chb_map_get(&self->types_by_name, text.data, name_size);
    if (!type) type = chb_map_get(&self->types_by_former_name, text.data, name_size);
    if (!type && (type = chb_map_get(&self->types_by_short_name, text.data, name_size)) == &chb_any_type) return NULL;
    if (!type || !opening != !(type->flags & CHB_TYPE_TEMPLATE)) return NULL;
    if (!opening) return type;
    if (depth == GRAPH_MAX_NESTING || text.data[text.size - 1] != '>') return NULL;
    const chb_type *element = parse_type(self, (chb_bytes){opening + 1, text.size - name_size - 2}, depth + 1);
    return element ? instance_of(self, type, element) : NULL;
}

const chb_type *graph_find_type(graph_library *library, const char *name, const char *id) {
    const chb_type *type = id ? chb_map_get_text(&library->types_by_id, id) : NULL;
    return type || !name ? type : parse_type(library, (chb_bytes){name, strlen(name)}, 0);
}

const char *graph_missing_type(graph_library *library, const char *name) {
    uint32_t depth = 0;
    for (const char *at = name; *at; at++) depth += *at == '<';
    return depth > GRAPH_MAX_NESTING
               ? chb_arena_format(library->arena, "types may nest at most %d deep", GRAPH_MAX_NESTING)
               : chb_arena_format(library->arena, "there is no type '%s'", name);
}

/* The scripts' descriptors point to a graph's class as it was declared for them. */
const chb_type *graph_settle_type(graph_library *library, const chb_type *declared, const chb_type *owner) {
    if (declared == &chb_instance_type) return owner && owner->instance_of ? owner : &chb_any_type;
    if (declared == &chb_element_type) declared = owner && owner->instance_of ? owner->element : &chb_any_type;
    const chb_type *current = graph_same_text(declared->provider, GRAPH_PROVIDER) && !declared->instance_of
                                  ? chb_map_get_text(&library->types_by_name, declared->name)
                                  : NULL;
    return current ? current : declared;
}

const chb_type *graph_parent_of(graph_library *library, const chb_type *type) {
    return type->parent ? graph_settle_type(library, type->parent, NULL) : NULL;
}

bool graph_same_type(graph_library *library, const chb_type *a, const chb_type *b) {
    if (!a->instance_of || !b->instance_of)
        return graph_settle_type(library, a, NULL) == graph_settle_type(library, b, NULL);
    return a->instance_of == b->instance_of && !((a->element_flags ^ b->element_flags) & CHB_HANDLE) &&
           graph_same_type(library, a->element, b->element);
}

bool graph_is_a(graph_library *library, const chb_type *type, const chb_type *base) {
    if (base == &chb_object_type) return chb_type_is_object(type);
    for (; type; type = graph_parent_of(library, type)) {
        if (graph_same_type(library, type, base)) return true;
        for (uint32_t i = 0; i < type->interface_count; i++)
            if (chb_type_is_a(type->interfaces[i].interface_type, base)) return true;
    }
    return false;
}

bool graph_is_number(const chb_type *type) {
    return chb_type_is_number(type) && type->kind != CHB_KIND_BOOL && type->kind != CHB_KIND_ENUM;
}

bool graph_is_container(const chb_type *type) {
    return type->kind == CHB_KIND_ARRAY || type->kind == CHB_KIND_DICTIONARY;
}

uint32_t graph_distance(graph_library *library, const chb_type *from, const chb_type *to) {
    if (graph_same_type(library, from, to)) return 0;
    if (to == &chb_any_type) return 8;
    if (chb_type_is_object(from)) return graph_is_a(library, from, to) ? 1 : GRAPH_NO_FIT;
    if (!graph_is_number(from)) return GRAPH_NO_FIT;
    if (chb_type_is_real(from)) return chb_type_is_real(to) ? (to->size > from->size ? 1 : 3) : GRAPH_NO_FIT;
    if (to == library->scalar) return 4;
    if (chb_type_is_real(to) || to == &chb_fixed_type) return 5;
    if (!graph_is_number(to) || to->size < from->size) return GRAPH_NO_FIT;
    return chb_type_is_unsigned(from) == chb_type_is_unsigned(to) ? 1 : 2;
}

bool graph_converts(const chb_type *from, const chb_type *to) {
    const bool is_numeric = chb_type_is_number(from) || from == &chb_fixed_type;
    if (to == &chb_string_type) return is_numeric || from == to || chb_type_is_vector(from);
    return is_numeric && (chb_type_is_number(to) || to == &chb_fixed_type);
}

const char *graph_spell_type(graph_library *library, const chb_type *type) {
    if (type->instance_of)
        return chb_arena_format(library->arena, "%.*s<%s%s>", (int)strcspn(type->name, "<"), type->name,
                                graph_spell_type(library, type->element), type->element_flags & CHB_HANDLE ? "@" : "");
    const chb_type *namesake = chb_map_get_text(&library->types_by_name, type->name);
    const bool has_moved = (type->flags & CHB_TYPE_ADDITION) && namesake && namesake != type;
    return has_moved ? as_qualify(library->arena, AS_MOVED_SPACE, type->name) : type->name;
}

const char *graph_spell_holder(graph_library *library, const chb_type *type, bool owns) {
    const char *name = graph_spell_type(library, type);
    const bool is_handle = chb_type_is_object(type) && !(owns && graph_is_container(type));
    return is_handle ? chb_arena_format(library->arena, "%s@", name) : name;
}
