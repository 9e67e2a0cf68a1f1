#include "overrides.h"

#include "support/text.h"

#include <cherub/registry.h>

#include <string.h>

typedef struct cli_origin {
    uint32_t generation;
    const char *list; /* "\nCLASS FIELD\n" for each name and id of both */
} cli_origin;

typedef struct aliases {
    const char *items[8];
    uint32_t count;
} aliases;

static aliases aliases_of(const char *name, const chb_metadata *metadata) {
    aliases self = {{name, chb_metadata_id(metadata)}, chb_metadata_id(metadata) ? 2 : 1};
    for (uint32_t i = 0; metadata && i < metadata->attribute_count && self.count < CHB_COUNT(self.items); i++) {
        const chb_attribute *attribute = &metadata->attributes[i];
        if (!strcmp(attribute->name, "FormerName") && attribute->argument_count && attribute->arguments[0].text)
            self.items[self.count++] = attribute->arguments[0].text;
    }
    return self;
}

static void add_lines(chb_text *list, const chb_type *type, const chb_field *field) {
    const aliases classes = aliases_of(type->name, type->metadata), fields = aliases_of(field->name, field->metadata);
    FOR_EACH (i, classes)
        FOR_EACH (j, fields) chb_text_format(list, "%s %s\n", classes.items[i], fields.items[j]);
}

void cli_overrides_note(cli_overrides *self, chb_entity entity, const chb_entity_data *data) {
    chb_text list = {.arena = &self->scratch};
    chb_text_add(&list, "\n");
    for (const chb_part_data *part = data->parts; part < data->parts + data->part_count; part++)
        for (uint32_t i = 0; i < part->field_count; i++) add_lines(&list, part->type, part->fields[i].field);
    const char *shared = chb_map_get_text(&self->lists, list.data);
    if (!shared) {
        shared = chb_arena_text(&self->arena, list.data, list.size);
        chb_map_set_text(&self->arena, &self->lists, shared, shared);
    }
    while (self->origins.count <= entity.index) APPEND(&self->arena, self->origins, (cli_origin){0});
    self->origins.items[entity.index] = (cli_origin){entity.generation, shared};
    chb_arena_reset(&self->scratch);
}

static chb_entity entity_of(const chb_object *object) {
    if (chb_type_is_a(object->type, &chb_behaviour_type)) return ((const chb_behaviour *)object)->entity;
    return chb_type_is_a(object->type, &chb_component_type) ? ((const chb_component *)object)->owner : (chb_entity){0};
}

bool cli_overrides_have(cli_overrides *self, const chb_object *object, const chb_field *field) {
    const chb_entity entity = entity_of(object);
    const cli_origin origin = entity.index < self->origins.count ? self->origins.items[entity.index] : (cli_origin){0};
    if (!origin.list || origin.generation != entity.generation) return false;
    const aliases classes = aliases_of(object->type->name, object->type->metadata);
    const aliases fields = aliases_of(field->name, field->metadata);
    bool is_listed = false;
    FOR_EACH (i, classes)
        FOR_EACH (j, fields)
            is_listed |= strstr(origin.list, chb_arena_format(&self->scratch, "\n%s %s\n", classes.items[i],
                                                              fields.items[j])) != NULL;
    chb_arena_reset(&self->scratch);
    return is_listed;
}

void cli_overrides_free(cli_overrides *self) {
    chb_arena_free(&self->arena);
    chb_arena_free(&self->scratch);
    *self = (cli_overrides){0};
}
