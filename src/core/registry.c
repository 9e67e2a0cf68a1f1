#include "core/engine_state.h"
#include "runtime/freestanding.h"

/* One hash table answers every question. Its key is the question, the type that it is about, and a name or id. */
typedef enum question {
    TYPE_BY_NAME,
    TYPE_BY_ENDING,
    TYPE_BY_ID,
    FIELD_BY_NAME,
    FIELD_BY_ID,
    FUNCTION_BY_NAME,
    FUNCTION_BY_ID,
    OVERLOAD,
    FIRST_CHILD,
    NEXT_SIBLING
} question;

typedef struct key {
    question question;
    uint32_t length;
    const chb_type *owner;
    const char *text;
} key;

typedef struct entry {
    key key; /* free if it has no text */
    const void *answer;
} entry;

struct chb_registry {
    chb_context *context;
    size_t size;
    const chb_type **types;
    uint32_t type_count, capacity;
    entry entries[];
};

static key make_key(question asked, const chb_type *owner, const char *text) {
    key made = {asked, 0, owner, text};
    while (text[made.length]) made.length++;
    return made;
}

static uint32_t hash_key(key sought) {
    uint32_t hash = (uint32_t)((uintptr_t)sought.owner >> 3) * 16 + sought.question;
    for (uint32_t i = 0; i < sought.length; i++) hash = hash * 31 + (unsigned char)sought.text[i];
    hash *= 0x9E3779B1u;
    return hash ^ hash >> 16;
}

static bool same_key(key a, key b) {
    return a.question == b.question && a.owner == b.owner && a.length == b.length && !memcmp(a.text, b.text, a.length);
}

/* Where the key is, or else where it belongs. */
static uint32_t place_of(const chb_registry *registry, key sought) {
    const uint32_t mask = registry->capacity - 1;
    uint32_t place = hash_key(sought) & mask;
    while (registry->entries[place].key.text && !same_key(registry->entries[place].key, sought))
        place = (place + 1) & mask;
    return place;
}

static const void *find(const chb_registry *registry, key sought) {
    return registry->entries[place_of(registry, sought)].answer;
}

static const void *find_inherited(const chb_registry *registry, key sought) {
    for (;; sought.owner = sought.owner->parent) {
        const void *answer = find(registry, sought);
        if (answer || !sought.owner || !sought.owner->parent) return answer;
    }
}

static void put(chb_registry *registry, question asked, const chb_type *owner, const char *text, const void *answer) {
    if (!text) return;
    const key added = make_key(asked, owner, text);
    registry->entries[place_of(registry, added)] = (entry){added, answer};
}

static void put_fields(chb_registry *registry, const chb_type *owner, const chb_field *fields, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        put(registry, FIELD_BY_NAME, owner, fields[i].name, &fields[i]);
        put(registry, FIELD_BY_ID, owner, chb_metadata_id(fields[i].metadata), &fields[i]);
    }
}

/* Backwards, so that the first overload is the one that stays. */
static void put_functions(chb_registry *registry, const chb_type *owner, const chb_function *const *functions,
                          uint32_t count) {
    while (count--) {
        const char *name = functions[count]->name;
        if (name && !owner && chb_registry_find_function(registry, NULL, name))
            put(registry, OVERLOAD, NULL, name, functions[count]);
        put(registry, FUNCTION_BY_NAME, owner, name, functions[count]);
        put(registry, FUNCTION_BY_ID, owner, chb_metadata_id(functions[count]->metadata), functions[count]);
    }
}

/* What follows the next `::`, or null. */
static const char *next_ending(const char *name) {
    for (; *name; name++)
        if (name[0] == ':' && name[1] == ':') return name + 2;
    return NULL;
}

/* An ending that two types share keeps its entry, with no answer. An addition gives way to any other type. */
static void put_endings(chb_registry *registry, const chb_type *type) {
    for (const char *ending = type->name; (ending = next_ending(ending));) {
        const key added = make_key(TYPE_BY_ENDING, NULL, ending);
        entry *place = &registry->entries[place_of(registry, added)];
        const chb_type *rival = place->answer;
        const bool is_addition = type->flags & CHB_TYPE_ADDITION;
        if (rival && is_addition != ((rival->flags & CHB_TYPE_ADDITION) != 0))
            place->answer = is_addition ? rival : type;
        else
            *place = (entry){added, place->key.text ? NULL : type};
    }
}

static void put_module(chb_registry *registry, const chb_module *module) {
    put_fields(registry, NULL, module->globals, module->global_count);
    put_functions(registry, NULL, module->functions, module->function_count);
    for (uint32_t i = 0; i < module->type_count; i++) {
        const chb_type *type = module->types[i];
        registry->types[registry->type_count++] = type;
        put(registry, TYPE_BY_NAME, NULL, type->name, type);
        put_endings(registry, type);
        put(registry, TYPE_BY_ID, NULL, chb_metadata_id(type->metadata), type);
        put_fields(registry, type, type->fields, type->field_count);
        put_functions(registry, type, type->functions, type->function_count);
    }
}

static void put_hierarchy(chb_registry *registry) {
    for (uint32_t i = registry->type_count; i--;) {
        const chb_type *type = registry->types[i];
        if (!type->parent) continue;
        put(registry, NEXT_SIBLING, type, "", chb_registry_first_child(registry, type->parent));
        put(registry, FIRST_CHILD, type->parent, "", type);
    }
}

/* Each declaration has an id, and a name or else an overload. A type also has its endings, and two links in the
 * hierarchy. */
static size_t count_keys(const chb_module *module) {
    size_t count = 2 * ((size_t)module->global_count + module->function_count);
    for (uint32_t i = 0; i < module->type_count; i++) {
        const chb_type *type = module->types[i];
        count += 2 * (2 + (size_t)type->field_count + type->function_count);
        for (const char *ending = type->name; (ending = next_ending(ending));) count++;
    }
    return count;
}

chb_registry *chb_registry_create(chb_context *cx, const chb_module *const *modules, uint32_t module_count) {
    size_t type_count = 0, key_count = 0;
    for (uint32_t i = 0; i < module_count; i++) {
        type_count += modules[i]->type_count;
        key_count += count_keys(modules[i]);
    }
    uint32_t capacity = 1;
    while (capacity <= key_count + key_count / 3) capacity *= 2;

    const size_t size = sizeof(chb_registry) + capacity * sizeof(entry) + type_count * sizeof(chb_type *);
    chb_registry *registry = chb_host_reallocate(cx, NULL, 0, size);
    if (!registry) return NULL;
    memset(registry, 0, size);
    registry->context = cx;
    registry->size = size;
    registry->capacity = capacity;
    registry->types = (const chb_type **)(registry->entries + capacity);
    for (uint32_t i = 0; i < module_count; i++) put_module(registry, modules[i]);
    put_hierarchy(registry);
    return registry;
}

void chb_registry_destroy(chb_registry *registry) {
    if (registry) chb_host_reallocate(registry->context, registry, registry->size, 0);
}

uint32_t chb_registry_type_count(const chb_registry *registry) { return registry->type_count; }

const chb_type *chb_registry_type_at(const chb_registry *registry, uint32_t index) {
    return index < registry->type_count ? registry->types[index] : NULL;
}

const chb_type *chb_registry_find_type(const chb_registry *registry, const char *name) {
    return find(registry, make_key(TYPE_BY_NAME, NULL, name));
}

const chb_type *chb_registry_resolve_type(const chb_registry *registry, const char *name, size_t length) {
    const chb_type *type = find(registry, (key){TYPE_BY_NAME, (uint32_t)length, NULL, name});
    return type ? type : find(registry, (key){TYPE_BY_ENDING, (uint32_t)length, NULL, name});
}

const chb_type *chb_registry_find_type_by_id(const chb_registry *registry, const char *id) {
    return find(registry, make_key(TYPE_BY_ID, NULL, id));
}

const chb_field *chb_registry_find_field(const chb_registry *registry, const chb_type *owner, const char *name) {
    return find_inherited(registry, make_key(FIELD_BY_NAME, owner, name));
}

const chb_field *chb_registry_find_field_by_id(const chb_registry *registry, const chb_type *owner, const char *id) {
    return find_inherited(registry, make_key(FIELD_BY_ID, owner, id));
}

const chb_function *chb_registry_find_function(const chb_registry *registry, const chb_type *owner, const char *name) {
    return find_inherited(registry, make_key(FUNCTION_BY_NAME, owner, name));
}

const chb_function *chb_registry_find_function_by_id(const chb_registry *registry, const chb_type *owner,
                                                     const char *id) {
    return find_inherited(registry, make_key(FUNCTION_BY_ID, owner, id));
}

const chb_field *chb_registry_own_field(const chb_registry *registry, const chb_type *owner, chb_span name) {
    return find(registry, (key){FIELD_BY_NAME, (uint32_t)name.size, owner, name.text});
}

const chb_function *chb_registry_global_function(const chb_registry *registry, chb_span name, bool *has_overloads) {
    *has_overloads = find(registry, (key){OVERLOAD, (uint32_t)name.size, NULL, name.text}) != NULL;
    return find(registry, (key){FUNCTION_BY_NAME, (uint32_t)name.size, NULL, name.text});
}

const chb_type *chb_registry_first_child(const chb_registry *registry, const chb_type *parent) {
    return find(registry, make_key(FIRST_CHILD, parent, ""));
}

const chb_type *chb_registry_next_sibling(const chb_registry *registry, const chb_type *child) {
    return find(registry, make_key(NEXT_SIBLING, child, ""));
}
