/* What to write instead, for the mistakes that people bring from other languages. */
#include "lang/angelscript/imports.h"
#include "support/search.h"

#include <ctype.h>

#define JOIN_IT "it takes one string, which a number or vector can be joined to: \"\" + value"

static const struct {
    const char *message, *advice;
} by_message[] = {
    {"No matching signatures to 'print(", JOIN_IT},
    {"No matching signatures to 'println(", JOIN_IT},
    {"Can't implicitly convert from '<null handle>' to 'Entity", "for no entity, write Entity()"},
    {"Both operands must be handles",
     "only a handle, such as Enemy@, can be null. Compare a value with ==, and ask an Entity whether it is `valid`"},
    {"Object handle is not supported", "a value, such as an Entity, a vec3 or a string, is written without @"},
    {"Compound assignments with property accessors on value types",
     "write it out, as in entity.name = entity.name + text"},
    {"Invalid operation on method", "a method is called with brackets, as in length()"},
    {"No matching signatures to 'StartCoroutine()", "name the function, and do not call it: Routine(this.Patrol)"}};

enum { LONGEST_NAME = 63 };

/* The letters to add, remove, replace or swap, whatever their case. */
static size_t distance_between(chb_bytes a, chb_bytes b) {
    uint8_t costs[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.size; i++)
        for (size_t j = 0; j <= b.size; j++) {
            size_t least = i + j;
            if (i && j) {
                least = costs[i - 1][j - 1] + (size_t)(tolower(a.data[i - 1]) != tolower(b.data[j - 1]));
                if (costs[i - 1][j] < least) least = costs[i - 1][j] + 1u;
                if (costs[i][j - 1] < least) least = costs[i][j - 1] + 1u;
            }
            const bool is_swap = i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1];
            costs[i][j] = (uint8_t)(is_swap && costs[i - 2][j - 2] < least ? costs[i - 2][j - 2] + 1u : least);
        }
    return costs[a.size][b.size];
}

typedef struct guess {
    const char *written;
    chb_bytes bare;
    const char *best;
    size_t distance;
} guess;

/* The same name in another place, such as `Scene::Find` for `Find`, counts as the nearest. */
static void consider(guess *self, const char *name) {
    const char *bare = as_bare_name(name);
    const size_t size = strlen(bare);
    if (size > LONGEST_NAME || size + self->distance <= self->bare.size || self->bare.size + self->distance <= size)
        return;
    const size_t distance = distance_between(self->bare, (chb_bytes){bare, size});
    if (distance >= self->distance || as_same_text(name, self->written)) return;
    self->best = name;
    self->distance = distance;
}

static void consider_function(guess *self, chb_arena *arena, const chb_function *function) {
    if (!function->name || function->flags & (CHB_FUNCTION_CONSTRUCTOR | CHB_FUNCTION_PRIVATE)) return;
    const char *name = function->name + (function->flags & CHB_FUNCTION_ACCESSOR ? strlen("get_") : 0);
    consider(self, as_qualify(arena, function->owner ? function->owner->name : "", name));
}

static const char *nearest_name(const as_unit *unit, const char *written) {
    const char *bare = as_bare_name(written);
    const size_t size = strlen(bare);
    if (size > LONGEST_NAME) return NULL;
    guess self = {written, {bare, size}, NULL, size < 4 ? 1 : size < 8 ? 2 : 3};
    FOR_EACH (i, unit->declarations) consider(&self, unit->declarations.items[i]->name);
    for (uint32_t i = 0; i < unit->options.import_count; i++) {
        const chb_module *module = unit->options.imports[i];
        for (uint32_t j = 0; j < module->function_count; j++)
            consider_function(&self, unit->arena, module->functions[j]);
    }
    FOR_EACH (i, unit->imports->types) {
        const as_import *import = unit->imports->types.items[i];
        consider(&self, import->name);
        FOR_EACH (j, import->functions) consider_function(&self, unit->arena, import->functions.items[j]);
        for (uint32_t j = 0; j < import->type->field_count; j++)
            consider(&self, as_qualify(unit->arena, import->name, import->type->fields[j].name));
    }
    return self.best;
}

static bool is_namespace(const as_unit *unit, const char *name) {
    const char *start = chb_arena_format(unit->arena, "%s::", name);
    for (uint32_t i = 0; i < unit->options.import_count; i++)
        for (uint32_t j = 0; j < unit->options.imports[i]->function_count; j++)
            if (chb_starts_with(unit->options.imports[i]->functions[j]->name, start)) return true;
    return false;
}

static bool is_a_type(const as_unit *unit, const char *name) {
    const as_declaration *own = chb_map_get_text(&unit->declared, name);
    return own ? own->kind <= AS_DECLARES_MIXIN : chb_map_get_text(&unit->imports->by_name, name) != NULL;
}

const char *as_advice_for(const as_unit *unit, const char *message) {
    chb_arena *arena = unit->arena;
    for (size_t i = 0; i < CHB_COUNT(by_message); i++)
        if (chb_starts_with(message, by_message[i].message)) return by_message[i].advice;
    if (!chb_starts_with(message, "No matching symbol '") && !strstr(message, "' is not a member of") &&
        !strstr(message, "' is not a data type"))
        return NULL;
    const char *start = strchr(message, '\'') + 1, *written = chb_arena_text(arena, start, strcspn(start, "'"));
    if (is_namespace(unit, written))
        return chb_arena_format(arena, "'%s' is a namespace, whose members are written %s::Name", written, written);
    const char *nearest = nearest_name(unit, written);
    if (!nearest) return NULL;
    const char *owner = as_space_of(arena, nearest);
    return is_a_type(unit, owner) ? chb_arena_format(arena, "%s has a member '%s'", owner, as_bare_name(nearest))
                                  : chb_arena_format(arena, "did you mean '%s'?", nearest);
}
