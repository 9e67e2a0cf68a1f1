#include "state/identity.h"

#include "state/catalogue.h"
#include "state/numbers.h"
#include "state/requirements.h"
#include "state/scene_plan.h"

#include <string.h>

/* A provider's version goes up when it gives its classes' saved values a new meaning. */
static const struct {
    const char *name;
    int version;
} providers[] = {{"angelscript", 1}, {"c", 1}, {"lua", 1}, {"graph", 1}};

/* Zero if this build does not have it. */
static int provider_version(const char *name) {
    for (size_t i = 0; name && i < CHB_COUNT(providers); i++)
        if (!strcmp(providers[i].name, name)) return providers[i].version;
    return 0;
}

static bool same_text(const char *a, const char *b) { return a && b && !strcmp(a, b); }

/* An id that no Id attribute gave is a USR of C, or ends with the name. It says no more than the name does. */
static bool is_derived(const char *id, const char *name) {
    const size_t length = strlen(id), name_length = strlen(name);
    if (!strncmp(id, "c:", 2) && strchr(id, '@')) return true;
    return length >= name_length && !strcmp(id + length - name_length, name) &&
           (length == name_length || id[length - name_length - 1] == ':');
}

static bool check_provider(chb_codec *codec, json_object *behaviour, const chb_type *type) {
    json_object *provider = chb_json_get(behaviour, "provider");
    if (!provider) return true;
    const char *name = chb_json_text(behaviour, "provider");
    const int version = provider_version(name);
    if (!version && !(type && same_text(type->provider, name)))
        return chb_codec_refuse(codec, "its provider %s is not available in this version of Cherub",
                                chb_json_quote(&codec->arena, provider));
    const int needed = json_object_get_int(chb_json_get(behaviour, "providerVersion"));
    return !version || needed <= version ||
           chb_codec_refuse(codec, "it needs version %d of the provider \"%s\", and this Cherub has version %d", needed,
                            name, version);
}

bool chb_check_attachable(chb_codec *codec, const chb_type *type, bool as_component) {
    const char *obstacle = as_component ? chb_component_obstacle(type) : chb_behaviour_obstacle(type);
    if (!obstacle) return true;
    chb_text missing = {.arena = &codec->arena};
    for (uint32_t slot = 0; slot < type->vtable_count; slot++)
        if (type->vtable[slot] && type->vtable[slot]->flags & CHB_FUNCTION_ABSTRACT)
            chb_text_format(&missing, "%s%s", missing.size ? ", " : ": it must implement ",
                            chb_spell_function(&codec->arena, type->vtable[slot]));
    return chb_codec_refuse(codec, "the class '%s' %s%s", type->name, obstacle, missing.size ? missing.data : "");
}

static const chb_type *identify_type(chb_codec *codec, json_object *behaviour, const chb_type **namesake) {
    const chb_registry *registry = codec->registry;
    const char *name = chb_json_text(behaviour, "name"), *id = chb_json_text(behaviour, "id");
    const chb_type *by_id = registry && id ? chb_registry_find_type_by_id(registry, id) : NULL;
    const chb_type *type = by_id || !registry ? by_id : chb_find_saved_type(registry, name);
    *namesake = NULL;
    if (!check_provider(codec, behaviour, type)) return NULL;
    if (!type) {
        chb_codec_refuse(codec, "there is no class named '%s'", name);
        return NULL;
    }
    if (!by_id && id && !is_derived(id, name)) {
        *namesake = type;
        chb_codec_refuse(codec, "no class has the Id \"%s\": %s has another, which `cherub scene migrate` adopts", id,
                         type->name);
        return NULL;
    }
    return type;
}

const chb_type *chb_identify_class(chb_codec *codec, json_object *behaviour, const chb_type **namesake) {
    const chb_type *type = identify_type(codec, behaviour, namesake);
    return type && chb_check_attachable(codec, type, false) ? type : NULL;
}

const chb_type *chb_identify_component(chb_codec *codec, json_object *component, const chb_type **namesake) {
    const chb_type *type = identify_type(codec, component, namesake);
    return type && chb_check_attachable(codec, type, true) ? type : NULL;
}

/* What a value of the type looks like when it is saved. It names no class or enum, so that those can be renamed. */
static const char *saved_form(chb_arena *arena, const chb_type *type) {
    if (chb_type_is_numeric(type)) return type->kind == CHB_KIND_ENUM ? "enum" : type->name;
    if (type->kind == CHB_KIND_ARRAY) return chb_arena_format(arena, "array<%s>", saved_form(arena, type->element));
    if (chb_scene_covers(type)) return "Entity";
    const bool is_nested = type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE ||
                           (type->kind == CHB_KIND_VALUE && type->field_count && !chb_type_is_vector(type) &&
                            !chb_type_is_class_reference(type));
    return is_nested ? "object" : type->name;
}

chb_standing chb_identify_field(chb_codec *codec, const chb_type *type, json_object *entry, const chb_field **field) {
    const char *name = chb_json_text(entry, "name"), *id = chb_json_text(entry, "id");
    const chb_field *by_id = id ? chb_registry_find_field_by_id(codec->registry, type, id) : NULL;
    const chb_field *found = by_id ? by_id : chb_find_saved_field(codec->registry, type, name);
    *field = found && chb_field_is_saved(found) ? found : NULL;
    if (!*field) {
        if (found)
            chb_codec_refuse(codec, "the field is not saved: mark it Serialize or EditAnywhere");
        else
            chb_codec_refuse(codec, "%s has no field '%s'", type->name, name);
        return CHB_UNCLAIMED;
    }
    if (!by_id && id && !is_derived(id, name)) {
        chb_codec_refuse(codec, "the value was saved for the Id \"%s\", which the field no longer has", id);
        return CHB_REIDENTIFIED;
    }
    const char *form = chb_json_text(entry, "type");
    if (!form || !strcmp(form, saved_form(&codec->arena, found->type))) return CHB_BOUND;
    chb_codec_refuse(codec, "the value was saved as %s, and the field's type is now %s", form,
                     chb_spell_type(&codec->arena, found->type, found->flags));
    return CHB_RETYPED;
}

static bool stamp(json_object *object, const char *key, const char *text, const char *next_key) {
    if (!text || same_text(chb_json_text(object, key), text)) return false;
    chb_json_put_before(object, key, json_object_new_string(text), next_key);
    return true;
}

bool chb_stamp_class(json_object *behaviour, const chb_type *type) {
    bool changed = stamp(behaviour, "name", type->name, "fields");
    changed |= stamp(behaviour, "id", chb_metadata_id(type->metadata), "fields");
    changed |= stamp(behaviour, "provider", type->provider, "fields");
    const int version = provider_version(type->provider);
    if (version && version != json_object_get_int(chb_json_get(behaviour, "providerVersion")))
        chb_json_put_before(behaviour, "providerVersion", json_object_new_int(version), "fields");
    return changed;
}

bool chb_stamp_field(json_object *entry, const chb_field *field) {
    bool changed = stamp(entry, "name", field->name, "value");
    changed |= stamp(entry, "id", chb_metadata_id(field->metadata), "value");
    chb_arena arena = {0};
    stamp(entry, "type", saved_form(&arena, field->type), "value");
    chb_arena_free(&arena);
    return changed;
}
