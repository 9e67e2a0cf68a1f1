/* What scripts and generated C call things. A name that scripts cannot have gets an underscore after it. */
#include "lang/c/bind/binder.h"
#include "lang/c/model.h"

static void add_to_set(binder *b, chb_map *set, const char *name) { chb_map_set_text(b->arena, set, name, name); }

static const char *qualified(binder *b, const bind_entry *entry, const char *name) {
    return entry && entry->space ? bind_format(b, "%s::%s", entry->space, name) : name;
}

void bind_reserve_names(binder *b) {
    const chb_module *standard = &chb_standard_module;
    for (uint32_t i = 0; i < standard->type_count; i++) {
        const char *name = standard->types[i]->name;
        add_to_set(b, &b->taken, chb_arena_text(b->arena, name, strcspn(name, "<")));
    }
    for (uint32_t i = 0; i < standard->function_count; i++) {
        const chb_function *function = standard->functions[i];
        bound_functions *overloads = chb_map_get_text(&b->standard_names, function->name);
        if (!overloads)
            chb_map_set_text(b->arena, &b->standard_names, function->name, overloads = NEW(b->arena, bound_functions));
        APPEND(b->arena, *overloads, function);
    }
    FOR_EACH (i, b->library->taken) add_to_set(b, &b->taken, b->library->taken.items[i]);
    FOR_EACH (i, b->library->items) {
        const bind_item *item = b->library->items.items[i];
        if (item->kind >= BIND_ITEM_FUNCTION && !item->problem)
            add_to_set(b, &b->ordinary, qualified(b, item->entry, item->name));
    }
}

const char *bind_new_id(binder *b, const char *wanted) {
    char *base = bind_format(b, "%s", wanted);
    for (char *colon; (colon = strchr(base, ':'));) *colon = '_';
    const char *id = base;
    for (uint32_t number = 2; chb_map_get_text(&b->ids, id); number++) id = bind_format(b, "%s_%u", base, number);
    add_to_set(b, &b->ids, id);
    return id;
}

const char *bind_member_name(binder *b, const char *name, bind_hints hints) {
    const char *chosen = bind_hint_text(hints, "Name");
    return c_unreserved(b->arena, chosen ? chosen : name);
}

/* Within a namespace the compiler would take `array` and `string` for the library's, so these stay renamed. */
static bool is_taken(binder *b, const char *name, const char *bare, bool is_type) {
    if (is_type && (chb_map_get_text(&b->ordinary, name) || !strcmp(bare, "array") || !strcmp(bare, "string")))
        return true;
    return chb_map_get_text(&b->taken, name) || chb_map_get_text(&b->standard_names, name);
}

const char *bind_global_name(binder *b, const bind_entry *entry, const char *name, bool is_type) {
    name = bind_member_name(b, name, (bind_hints){0});
    while (is_taken(b, qualified(b, entry, name), name, is_type)) name = bind_format(b, "%s_", name);
    name = qualified(b, entry, name);
    add_to_set(b, &b->taken, name);
    return name;
}

const char *bind_alias_name(binder *b, const bind_entry *entry, const char *name) {
    if (c_is_reserved(name) || is_taken(b, qualified(b, entry, name), name, true)) return NULL;
    return bind_global_name(b, entry, name, true);
}

static bool takes_the_same(const chb_function *a, const chb_function *b) {
    uint32_t same = 0;
    while (same < a->parameter_count && same < b->parameter_count &&
           chb_type_same(a->parameters[same].type, b->parameters[same].type))
        same++;
    const chb_function *longer = a->parameter_count > b->parameter_count ? a : b;
    return same == longer->parameter_count || longer->parameters[same].default_text;
}

static bool is_function_taken(binder *b, const char *name, const chb_function *signature) {
    const bound_functions *overloads = chb_map_get_text(&b->standard_names, name);
    for (uint32_t i = 0; overloads && i < overloads->count; i++)
        if (takes_the_same(overloads->items[i], signature)) return true;
    return chb_map_get_text(&b->taken, name);
}

const char *bind_function_name(binder *b, const bind_item *item, const chb_function *signature) {
    const char *name =
        qualified(b, item->entry, bind_member_name(b, item->name, bind_hints_of(b, item->name, NULL, BIND_ON_NAME)));
    while (is_function_taken(b, name, signature)) name = bind_format(b, "%s_", name);
    add_to_set(b, &b->taken, name);
    return name;
}

const chb_metadata *bind_metadata(binder *b, const bind_item *item) {
    if (!item || !*item->name) return NULL;
    const char *documentation = item->documentation && *item->documentation ? item->documentation : NULL;
    const chb_metadata metadata = {bind_format(b, "c:%s", item->name), documentation, item->location, NULL, 0};
    return chb_arena_copy(b->arena, &metadata, sizeof metadata);
}

void bind_skip(binder *b, const bind_item *item, const char *name, const char *problem) {
    char *file = bind_format(b, "%s", item->location.file ? item->location.file : "");
    for (char *separator; (separator = strpbrk(file, "\t\n"));) *separator = ' ';
    chb_text_format(&b->skipped, "%s\t%s\t%u\t%s\n", name, file, item->location.line, problem);
}
