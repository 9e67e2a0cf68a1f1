/* Scenes, templates and images as constant C. Every name and text is written as a string literal. */
#include "emit/descriptors.h"
#include "emit/spelling.h"
#include "export/export.h"

#include <inttypes.h>
#include <string.h>

/* Each list is a variable that is defined before what holds it, so that no initialiser nests deeply. */
typedef struct writer {
    export_game *game;
    const emit_printer *printer;
    chb_arena *arena;
    chb_map fields; /* to the names of their variables */
    uint32_t variable_count;
} writer;

static const char *define_list(writer *self, const char *c_type, const chb_text *items) {
    if (!items->size) return "NULL";
    const char *name = chb_arena_format(self->arena, "chb_data_%u", ++self->variable_count);
    chb_text_format(self->printer->out, "static %s const %s[] = {\n%s};\n", c_type, name, items->data);
    return name;
}

static const char *type_address(writer *self, const chb_type *type) {
    return self->printer->type_address(self->printer->user, type);
}

static void add_value(writer *self, chb_text *out, const chb_type *type, const void *value) {
    emit_printer printer = *self->printer;
    printer.out = out;
    emit_initialiser(&printer, type, value);
}

/* A descriptor's own list of fields has no constant address, and the world reads only these two members. */
static const char *field_address(writer *self, const chb_field *field) {
    const char *name = chb_map_get_pointer(&self->fields, field);
    if (name) return name;
    chb_text item = {.arena = self->arena};
    chb_text_format(&item, "    {.type = %s, .offset = %s},\n", type_address(self, field->type),
                    emit_field_offset(self->printer, field));
    name = define_list(self, "chb_field", &item);
    chb_map_set_pointer(self->arena, &self->fields, field, name);
    return name;
}

static const char *define_data(writer *self, const chb_datum *data, uint32_t count, const chb_type *item_type);

static void add_content(writer *self, chb_text *out, const chb_datum *datum, const chb_type *type) {
    if (datum->kind == CHB_DATUM_BYTES) {
        chb_text_format(out, ", .bytes = (%s const[]){", emit_c_type(type));
        add_value(self, out, type, datum->bytes);
        chb_text_add(out, "}");
    } else if (datum->kind == CHB_DATUM_TEXT) {
        chb_text_format(out, ", .bytes = %s",
                        emit_string_literal(self->arena, (chb_bytes){datum->bytes, datum->count}));
    } else if (datum->items && datum->count) {
        const chb_type *item_type = datum->kind == CHB_DATUM_KEY ? type->from_key->parameters[0].type : type->element;
        chb_text_format(out, ", .items = %s", define_data(self, datum->items, datum->count, item_type));
    }
}

static const char *define_data(writer *self, const chb_datum *data, uint32_t count, const chb_type *item_type) {
    static const char *const kinds[] = {"NULL",    "BYTES",  "TEXT", "LIST",     "DICTIONARY",
                                        "MEMBERS", "SHARED", "KEY",  "REFERENCE"};
    chb_text items = {.arena = self->arena};
    for (uint32_t i = 0; i < count; i++) {
        const chb_datum *datum = &data[i];
        chb_text_format(&items, "    {.kind = CHB_DATUM_%s", kinds[datum->kind]);
        if (datum->count) chb_text_format(&items, ", .count = %u", datum->count);
        if (datum->number) chb_text_format(&items, ", .number = %u", datum->number);
        if (datum->field) chb_text_format(&items, ", .field = %s", field_address(self, datum->field));
        if (datum->key) chb_text_format(&items, ", .key = %s", emit_quoted(self->arena, datum->key));
        if (datum->entry_type) chb_text_format(&items, ", .entry_type = %s", type_address(self, datum->entry_type));
        if (datum->created_class)
            chb_text_format(&items, ", .created_class = %s", type_address(self, datum->created_class));
        add_content(self, &items, datum,
                    datum->field        ? datum->field->type
                    : datum->entry_type ? datum->entry_type
                                        : item_type);
        chb_text_add(&items, "},\n");
    }
    return define_list(self, "chb_datum", &items);
}

static void add_entity(writer *self, chb_text *out, const chb_entity_data *entity) {
    chb_text parts = {.arena = self->arena};
    for (uint32_t i = 0; i < entity->part_count; i++) {
        const chb_part_data *part = &entity->parts[i];
        const char *fields = define_data(self, part->fields, part->field_count, NULL);
        chb_text_format(&parts, "    {%s, %s, %u},\n", type_address(self, part->type), fields, part->field_count);
    }
    chb_text_format(out,
                    "    {.name = %s, .name_length = %u, .parent = %u, .id = UINT64_C(%" PRIu64 "), .has_id = %d, "
                    ".is_switched_off = %d,\n     .parts = %s, .part_count = %u",
                    emit_string_literal(self->arena, (chb_bytes){entity->name, entity->name_length}),
                    entity->name_length, entity->parent, entity->id, entity->has_id, entity->is_switched_off,
                    define_list(self, "chb_part_data", &parts), entity->part_count);
    static const char *const names[] = {"position", "rotation", "scale"};
    const chb_vector *vectors[] = {&entity->position, &entity->rotation, &entity->scale};
    for (size_t i = 0; i < CHB_COUNT(names); i++) {
        chb_text_format(out, ",\n     .%s = ", names[i]);
        add_value(self, out, chb_vector_type, vectors[i]);
    }
    chb_text_add(out, "},\n");
}

static const char *define_scene(writer *self, const chb_scene_data *scene) {
    chb_text entities = {.arena = self->arena}, item = {.arena = self->arena};
    for (uint32_t i = 0; i < scene->entity_count; i++) add_entity(self, &entities, &scene->entities[i]);
    chb_text_format(&item, "    {%s, %s, %u, %u},\n", emit_quoted(self->arena, scene->name),
                    define_list(self, "chb_entity_data", &entities), scene->entity_count, scene->shared_count);
    return define_list(self, "chb_scene_data", &item);
}

static const char *define_scenes(writer *self, const export_scene *scenes, uint32_t count) {
    chb_text items = {.arena = self->arena};
    for (uint32_t i = 0; i < count; i++)
        chb_text_format(&items, "    {%s, %s},\n", emit_quoted(self->arena, scenes[i].path),
                        define_scene(self, scenes[i].data));
    chb_text_add(&items, "    {NULL, NULL},\n");
    return define_list(self, "chb_game_scene", &items);
}

static const char *define_classes(writer *self) {
    const export_game *game = self->game;
    chb_text types = {.arena = self->arena}, module = {.arena = self->arena};
    FOR_EACH (i, game->named_classes)
        chb_text_format(&types, "    %s,\n", type_address(self, game->named_classes.items[i]));
    if (types.size)
        chb_text_format(&module, "    {.types = %s, .type_count = %u},\n",
                        define_list(self, "const chb_type *", &types), game->named_classes.count);
    return define_list(self, "chb_module", &module);
}

void export_add_data(void *user, const emit_printer *printer) {
    export_game *game = user;
    writer self = {.game = game, .printer = printer, .arena = printer->out->arena};
    const chb_config *config = &game->program->config;
    const chb_project_c *project = chb_program_project_c(game->program);
    chb_text_add(printer->out, "#include \"../platform/game.h\"\n#include \"chb_modules.h\"\n\n");
    const char *scenes = define_scenes(&self, game->scenes.items, game->scenes.count);
    const char *templates = define_scenes(&self, game->templates.items, game->templates.count);
    const char *classes = define_classes(&self);
    chb_text_format(printer->out,
                    "\nconst chb_game chb_exported_game = {\n    .modules = {%s%s&" EMIT_MODULE_SYMBOL "},\n"
                    "    .named_classes = %s,\n    .scenes = %s,\n    .templates = %s,\n"
                    "    .timeout_ms = %u,\n    .width = %u,\n    .height = %u,\n};\n\n",
                    project->module ? "&" CHB_PROJECT_MODULE_SYMBOL ", " : "",
                    project->bindings_module ? "&" CHB_BINDINGS_MODULE_SYMBOL ", " : "", classes, scenes, templates,
                    config->timeout_ms, config->window.width, config->window.height);
}

chb_bytes export_spell_display(chb_arena *arena, const export_game *game) {
    const chb_config *config = &game->program->config;
    chb_text text = {.arena = arena};
    chb_text_format(&text,
                    EMIT_BANNER " It holds what a display needs. */\n#include \"../platform/game.h\"\n\n"
                                "const char *const chb_game_title = %s;\n\nconst chb_key_binding chb_game_keys[] = {\n",
                    emit_quoted(arena, config->window.title ? config->window.title : ""));
    FOR_EACH (i, config->keys) {
        const chb_key_binding *key = &config->keys.items[i];
        chb_text_format(&text, "    {%s, %s},\n", emit_quoted(arena, key->control),
                        key->source ? emit_quoted(arena, key->source) : "NULL");
    }
    chb_text_add(&text, "    {NULL, NULL},\n};\n\nconst chb_game_image chb_game_images[] = {\n");
    FOR_EACH (i, game->images) {
        const export_image *image = &game->images.items[i];
        chb_text_format(&text, "    {%s, %u, %u, (const uint8_t *)%s},\n", emit_quoted(arena, image->name),
                        image->width, image->height, emit_string_literal(arena, image->pixels));
    }
    chb_text_add(&text, "    {NULL, 0, 0, NULL},\n};\n");
    return (chb_bytes){text.data, text.size};
}
