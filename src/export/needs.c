/* What a game reaches by name, which no linker can see. */
#include "build/c_text.h"
#include "export/export.h"

#include <string.h>

#define LOOKUPS                                                                                      \
    "chb_entity_get_script chb_entity_add_script chb_entity_get_component chb_entity_add_component " \
    "chb_entity_remove_component"

typedef struct search {
    chb_arena *arena;
    export_game *game;
    chb_names lookups;
    chb_map listed;
    bool names_any_class;
} search;

static void list_class(search *self, const chb_type *type) {
    if (!type || chb_map_get_pointer(&self->listed, type)) return;
    chb_map_set_pointer(self->arena, &self->listed, type, type);
    APPEND(self->arena, self->game->named_classes, type);
}

static void examine_call(search *self, const ir_instruction *call) {
    const char *c_name = call->callee->c_name;
    if (!c_name) return;
    self->game->needs_reflection |= !strcmp(c_name, "chb_save_write") || !strcmp(c_name, "chb_save_load");
    FOR_EACH (i, self->lookups) {
        if (strcmp(c_name, self->lookups.items[i]) != 0) continue;
        const ir_operand *name = &call->operands[1];
        const chb_type *type = name->kind == IR_TEXT
                                   ? chb_registry_resolve_type(self->game->registry, name->text->data, name->text->size)
                                   : NULL;
        /* A name that finds nothing may be one that several classes end with. */
        self->names_any_class |= !type;
        list_class(self, type);
    }
}

static void examine_c(search *self, chb_names files) {
    static const char *const reflection[] = {"metadata",      "function_count", "type_count", "chb_registry_",
                                             "chb_field_is_", "chb_save_",      "chb_state_"};
    FOR_EACH (i, files) {
        chb_bytes text;
        if (chb_file_read(self->arena, files.items[i], &text)) continue;
        self->names_any_class |= chb_c_find_use(files.items[i], text.data, self->lookups).line != 0;
        for (size_t j = 0; j < CHB_COUNT(reflection); j++)
            self->game->needs_reflection |= strstr(text.data, reflection[j]) != NULL;
    }
}

void export_find_needs(chb_arena *arena, export_game *game) {
    search self = {.arena = arena, .game = game};
    chb_names_add_words(arena, &self.lookups, LOOKUPS);
    const ir_module *module = game->program->ir;
    FOR_EACH (i, module->functions)
        IR_EACH_BLOCK (block, module->functions.items[i])
            IR_EACH_INSTRUCTION (instruction, block)
                if (instruction->op == IR_CALL) examine_call(&self, instruction);
    const chb_project_c *project = chb_program_project_c(game->program);
    examine_c(&self, project->sources);
    examine_c(&self, project->headers);
    if (!self.names_any_class && !game->needs_reflection) return;
    for (uint32_t i = 0; i < chb_registry_type_count(game->registry); i++) {
        const chb_type *type = chb_registry_type_at(game->registry, i);
        if (type->provider && (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE))
            list_class(&self, type);
    }
}
